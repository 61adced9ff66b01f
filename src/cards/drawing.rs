//! Faces for the site, which draws those that HTML cannot lay out alike.

use tiny_skia::Path;

use super::card_face::{CardFace, create_uniform_bleed};
use super::deck_layout::DeckLayout;
use super::handout::HandoutLayouter;
use super::outline::SAFE_MARGIN;
use crate::resolve::{Card, Deck, Handout};
use crate::style::Pt;
use crate::typeset::{Frame, PageNumbers, Typesetter};

/// One face of a card, or one page of a handout.
pub struct FaceDrawing {
    /// Has the trimmed size, and is painted into the bleed.
    pub frame: Frame,
    /// The cut line.
    pub trim: Option<Path>,
    /// The edge of the area that an inexact cut cannot reach.
    pub safe_area: Option<Path>,
    /// The edges of each zone.
    pub zone_outlines: Vec<Path>,
}

/// The faces of one card, or the pages of one sheet.
pub struct CardDrawing {
    /// There is at least one.
    pub fronts: Vec<FaceDrawing>,
    /// Empty if the card has the common back.
    pub backs: Vec<FaceDrawing>,
}

impl From<CardFace> for FaceDrawing {
    fn from(mut face: CardFace) -> Self {
        let outline = face.outline;
        Self {
            trim: outline.build_path(Pt::ZERO),
            safe_area: outline.build_path(-SAFE_MARGIN),
            zone_outlines: std::mem::take(&mut face.zone_outlines),
            frame: face.into_frame(create_uniform_bleed(SAFE_MARGIN)),
        }
    }
}

/// Returns each card of `deck`, and its common back. The print outputs report the findings.
pub fn draw_deck(typesetter: &Typesetter, deck: &Deck) -> (Vec<CardDrawing>, FaceDrawing) {
    let cards: Vec<&Card> = deck.cards.iter().collect();
    let typesetter = typesetter.with_ink_saving(Some(false));
    let layout = DeckLayout::new(&typesetter, &PageNumbers::default(), deck, &cards, &mut Vec::new());
    let drawings = layout.cards.into_iter().map(|(card, physical_cards)| {
        let mut drawing = CardDrawing { fronts: Vec::new(), backs: Vec::new() };
        for physical_card in physical_cards {
            drawing.fronts.push(physical_card.front.into());
            let faces = if card.back.is_empty() { &mut drawing.fronts } else { &mut drawing.backs };
            faces.extend(physical_card.back.map(FaceDrawing::from));
        }
        drawing
    });
    (drawings.collect(), layout.common_back.into())
}

/// Returns each sheet of `handout`.
pub fn draw_handout(typesetter: &Typesetter, handout: &Handout) -> Vec<CardDrawing> {
    let typesetter = typesetter.with_ink_saving(Some(false));
    let layouter = HandoutLayouter::new(&typesetter, None, handout, &mut Vec::new());
    let draw_sheet = |sheet| {
        let pages = layouter.layout_sheet(sheet, &mut Vec::new());
        CardDrawing { fronts: pages.into_iter().map(FaceDrawing::from).collect(), backs: Vec::new() }
    };
    handout.sheets.iter().map(draw_sheet).collect()
}
