//! Lays out a deck's faces and pairs fronts with backs.

use rayon::prelude::*;

use super::card_face::CardFace;
use super::content::FaceContent;
use super::face::CardLayouter;
use super::marks::CutLine;
use super::{build_text_style, find_entry_location};
use crate::book::settings::Overflow;
use crate::finding::Finding;
use crate::resolve::{Card, Deck};
use crate::style::Pt;
use crate::typeset::{FrameMark, OVERFLOW, PageNumbers, Point, Size, Typesetter};

/// One printed card. An entry that overflows produces several.
#[derive(Clone)]
pub(super) struct PhysicalCard {
    pub(super) front: CardFace,
    /// `None` selects the deck's common back.
    pub(super) back: Option<CardFace>,
}

/// The laid-out cards of a deck.
pub(super) struct DeckLayout<'a> {
    pub(super) deck: &'a Deck,
    /// The trimmed size of one card.
    pub(super) card_size: Size,
    pub(super) cards: Vec<(&'a Card, Vec<PhysicalCard>)>,
    pub(super) common_back: CardFace,
}

impl<'a> DeckLayout<'a> {
    pub(super) fn new(
        typesetter: &Typesetter,
        page_numbers: &PageNumbers,
        deck: &'a Deck,
        cards: &[&'a Card],
        findings: &mut Vec<Finding>,
    ) -> Self {
        let settings = &deck.settings;
        let outline = CutLine::new(typesetter).create_outline(settings);
        let card_size = outline.size;
        let default_font_size =
            if card_size.width.min(card_size.height) < Pt::inches(2.95) { Pt(9.0) } else { Pt(10.0) };
        let style = build_text_style(
            typesetter,
            settings.font_size,
            settings.min_font_size,
            default_font_size,
            card_size,
        );
        let layouter = CardLayouter::new(typesetter, settings, outline, style, deck.span, findings);
        let layout_card = |&card: &&'a Card| {
            let mut findings = Vec::new();
            let location = find_entry_location(typesetter.book, card)
                .filter(|_| settings.page_references != Some(false));
            let page_number = location.and_then(|location| page_numbers.find_location_page(location));
            let content = FaceContent {
                blocks: &card.front,
                name: &card.name,
                span: card.span,
                is_front: true,
                page_number,
            };
            let mut fronts = layouter.layout_faces(content, &mut findings);
            fronts[0].content.push(Point::ZERO, FrameMark::Heading(1, card.name.as_str().into()));
            let backs = match card.back.is_empty() {
                true => Vec::new(),
                false => layouter.layout_faces(
                    FaceContent { blocks: &card.back, is_front: false, ..content },
                    &mut findings,
                ),
            };
            let face_count = fronts.len().max(backs.len());
            if face_count > 1 && settings.overflow == Overflow::Error {
                findings.push(create_overflow_finding(deck, card, face_count, style.min_size));
            }
            ((card, pair_faces(fronts, backs, settings.overflow)), findings)
        };
        let (cards, card_findings): (_, Vec<_>) = cards.par_iter().map(layout_card).unzip();
        findings.extend(card_findings.into_iter().flatten());

        let back_content = FaceContent {
            blocks: &deck.back,
            name: &deck.title,
            span: deck.span,
            is_front: false,
            page_number: None,
        };
        let mut back_findings = Vec::new();
        let mut backs = layouter.layout_faces(back_content, &mut back_findings);
        if backs.len() > 1 {
            let finding = OVERFLOW
                .create_finding(deck.span, format!("the back of `{}` does not fit one card", deck.name));
            back_findings.push(
                finding.with_help("shorten its `title`, or design it in templates/cards/common-back.html"),
            );
        }
        if deck.prints_backs() {
            findings.append(&mut back_findings);
        }
        Self { deck, card_size, cards, common_back: backs.swap_remove(0).into_duplicate() }
    }

    /// Whether any card has no back of its own.
    pub(super) fn uses_common_back(&self) -> bool {
        self.cards.iter().flat_map(|(_, physical_cards)| physical_cards).any(|card| card.back.is_none())
    }

    /// Iterates over every physical card of the deck, including copies.
    pub(super) fn iter_physical_cards(&self) -> impl Iterator<Item = PhysicalCard> {
        self.cards
            .iter()
            .flat_map(|(card, physical_cards)| repeat_cards(physical_cards.clone(), card.copy_count))
    }
}

/// Returns `physical_cards` repeated `copy_count` times.
pub(super) fn repeat_cards(mut physical_cards: Vec<PhysicalCard>, copy_count: usize) -> Vec<PhysicalCard> {
    let original_count = physical_cards.len();
    for index in (0..original_count).cycle().take(original_count * (copy_count - 1)) {
        let PhysicalCard { front, back } = physical_cards[index].clone();
        physical_cards
            .push(PhysicalCard { front: front.into_duplicate(), back: back.map(CardFace::into_duplicate) });
    }
    physical_cards
}

/// Pairs `fronts` with `backs`. The shorter list is padded with its last face.
fn pair_faces(fronts: Vec<CardFace>, backs: Vec<CardFace>, overflow: Overflow) -> Vec<PhysicalCard> {
    if backs.is_empty() {
        let mut faces = fronts.into_iter();
        let next_card = || {
            let front = faces.next()?;
            Some(PhysicalCard { front, back: if overflow == Overflow::Back { faces.next() } else { None } })
        };
        return std::iter::from_fn(next_card).collect();
    }
    let face_count = fronts.len().max(backs.len());
    let pad_faces = |mut faces: Vec<CardFace>| {
        if let Some(last) = faces.last().filter(|_| faces.len() < face_count) {
            faces.resize(face_count, last.clone().into_duplicate());
        }
        faces
    };
    pad_faces(fronts)
        .into_iter()
        .zip(pad_faces(backs))
        .map(|(front, back)| PhysicalCard { front, back: Some(back) })
        .collect()
}

fn create_overflow_finding(deck: &Deck, card: &Card, face_count: usize, min_font_size: Pt) -> Finding {
    let message =
        format!("`{}` does not fit one card: it needs {face_count} at {}pt", card.name, min_font_size.0);
    OVERFLOW
        .create_finding(card.span, message)
        .with_related_span(deck.span, "the deck sets `overflow: error`")
        .with_help("shorten it, choose a larger `size`, lower `min_font_size`, or set `overflow: continue`")
}
