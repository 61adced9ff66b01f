//! Decks and handouts, resolved.

use crate::book::settings::{DeckExportTarget, DeckSettings, Duplex, HandoutSettings, Overflow};
use crate::document::{Block, BlockKind, GroupKind, Image, InlineKind, TopicId, visit_blocks};
use crate::source::Span;

/// A deck of cards.
#[derive(Debug, Clone)]
pub struct Deck {
    /// Its key in `book.yaml`, which is a valid file name.
    pub name: String,
    /// The display title.
    pub title: String,
    /// Where it is declared.
    pub span: Span,
    /// How it is printed.
    pub settings: DeckSettings,
    /// In order. There is at least one.
    pub cards: Vec<Card>,
    /// The back of the cards that have none of their own.
    pub back: Vec<Block>,
}

/// Pages for the table.
#[derive(Debug, Clone)]
pub struct Handout {
    /// Its key in `book.yaml`, which is a valid file name.
    pub name: String,
    /// The display title.
    pub title: String,
    /// Where it is declared.
    pub span: Span,
    /// How it is printed.
    pub settings: HandoutSettings,
    /// Each starts a page, and has no back. There is at least one.
    pub sheets: Vec<Card>,
}

/// The content of one card or sheet. It excludes the version and the page reference, which layout adds.
#[derive(Debug, Clone)]
pub struct Card {
    /// What outputs call it: `entry_name` if a face shows that, else the first words of its front.
    pub name: String,
    /// Its entry's name, which a template may hide. No output may print it.
    pub entry_name: String,
    /// Unique in its deck, and valid as a file name or an anchor.
    pub slug: String,
    /// The source span of its entry.
    pub span: Span,
    /// The topic of its entry, if there is one.
    pub topic: Option<TopicId>,
    /// How many copies the deck has, from 1.
    pub copy_count: usize,
    /// The front.
    pub front: Vec<Block>,
    /// Its own back. Empty if it has none.
    pub back: Vec<Block>,
}

impl Card {
    /// Returns the image that fills `face`, if that has only an image without an explicit size, in any `<div>`.
    pub fn find_full_face_image(face: &[Block]) -> Option<&Image> {
        Self::find_only_image(face)
            .filter(|image| image.style_overrides.width.is_none() && image.style_overrides.height.is_none())
    }

    /// Returns the image that is the only content of `blocks`, in any `<div>`.
    pub fn find_only_image(blocks: &[Block]) -> Option<&Image> {
        match blocks {
            [Block { kind: BlockKind::Group(group), .. }] if group.kind == GroupKind::Plain => {
                Self::find_only_image(&group.blocks)
            }
            [Block { kind: BlockKind::Paragraph(inlines), .. }] => {
                let mut kinds = inlines
                    .iter()
                    .map(|inline| &inline.kind)
                    .filter(|kind| !matches!(kind, InlineKind::Anchor(_)));
                let (Some(InlineKind::Image(image)), None) = (kinds.next(), kinds.next()) else {
                    return None;
                };
                (!image.has_caption()).then_some(image)
            }
            _ => None,
        }
    }

    /// Whether either face has a zone.
    pub fn has_zones(&self) -> bool {
        contains_zone(&self.front) || contains_zone(&self.back)
    }
}

/// Whether there is a zone at any depth of `blocks`.
pub fn contains_zone(blocks: &[Block]) -> bool {
    let mut has_zone = false;
    visit_blocks(blocks, &mut |block| {
        has_zone |=
            matches!(&block.kind, BlockKind::Group(group) if matches!(group.kind, GroupKind::Zone(_)));
    });
    has_zone
}

impl Deck {
    /// The path of its PDF of sheets, relative to the book's output directory.
    pub fn path(&self) -> String {
        format!("cards/{}.pdf", self.name)
    }

    /// The path of one of its other files.
    pub fn file_path(&self, file: &str) -> String {
        format!("cards/{}/{file}", self.name)
    }

    /// The path of its PDF for a print shop, if it has one.
    pub fn shop_path(&self) -> Option<String> {
        self.settings.also.contains(&DeckExportTarget::Shop).then(|| self.file_path("shop.pdf"))
    }

    /// Whether any of its files has backs.
    pub fn prints_backs(&self) -> bool {
        self.duplex().is_some()
            || self.settings.also.contains(&DeckExportTarget::TabletopSimulator)
            || self.settings.iter_printers().next().is_some()
    }

    /// How its backs are printed, if they are.
    pub fn duplex(&self) -> Option<Duplex> {
        let has_backs = self.settings.back.is_some()
            || self.settings.overflow == Overflow::Back
            || self.cards.iter().any(|card| !card.back.is_empty());
        self.settings.duplex.or(has_backs.then_some(Duplex::LongEdge))
    }
}

impl Handout {
    /// The path of its PDF, relative to the book's output directory.
    pub fn path(&self) -> String {
        format!("handouts/{}.pdf", self.name)
    }
}
