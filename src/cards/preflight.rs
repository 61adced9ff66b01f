//! Checks the faces of a deck that goes to a print shop.

use tiny_skia::Point;

use super::card_face::CardFace;
use super::deck_layout::DeckLayout;
use super::outline::SAFE_MARGIN;
use crate::finding::Finding;
use crate::style::Pt;
use crate::typeset::preflight::{
    DEFAULT_MIN_PPI, ResolutionCheck, UNSAFE_TEXT, format_inches, visit_text_extents,
};

/// How far text may cross the edge of the safe area, since letters are narrower than their advances.
const TOLERANCE: Pt = Pt(1.5);

/// Returns a finding for each image of too low a resolution, and one if any face has text outside the safe area.
pub(super) fn check_faces(layout: &DeckLayout) -> Vec<Finding> {
    let deck = layout.deck;
    let card_faces = layout.cards.iter().flat_map(|(card, physical_cards)| {
        let faces = physical_cards.iter().flat_map(|faces| std::iter::once(&faces.front).chain(&faces.back));
        faces.map(move |face| (face, "the card", &card.name, card.span))
    });
    let common_back = (deck.prints_backs() && layout.uses_common_back()).then_some((
        &layout.common_back,
        "the back of",
        &deck.name,
        deck.span,
    ));
    let mut resolution = ResolutionCheck::new(DEFAULT_MIN_PPI);
    let mut unsafe_text = None;
    for (face, kind, name, span) in card_faces.chain(common_back) {
        resolution.add_frame(&face.content, || format!("{kind} `{name}`"));
        unsafe_text = unsafe_text.or_else(|| {
            let (text, margin) = (find_unsafe_text(face)?, format_inches(SAFE_MARGIN));
            let message = format!("`{text}` on {kind} `{name}` is less than {margin} from the cut line");
            let finding =
                UNSAFE_TEXT.create_finding(span, message).with_related_span(deck.span, "in this deck");
            Some(finding.with_help("move its zone away from the edge, or enlarge the zone"))
        });
    }
    resolution.into_findings().into_iter().chain(unsafe_text).collect()
}

/// Returns the first words of the first text of `face` that is outside the safe area.
fn find_unsafe_text(face: &CardFace) -> Option<String> {
    let mut unsafe_text = None;
    visit_text_extents(&face.content, |text| {
        let [left, top, right, bottom] =
            [text.bounds.left(), text.bounds.top(), text.bounds.right(), text.bounds.bottom()];
        let is_safe = |(x, y)| face.outline.contains_point(Point::from_xy(x, y), TOLERANCE - SAFE_MARGIN);
        if unsafe_text.is_none()
            && ![(left, top), (right, top), (right, bottom), (left, bottom)].into_iter().all(is_safe)
        {
            unsafe_text = Some(text.quote_text());
        }
    });
    unsafe_text
}
