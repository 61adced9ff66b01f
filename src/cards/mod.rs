//! Lays out card faces and handouts, and imposes cards on sheets.
//!
//! 1. `fit` finds the largest font size at which blocks fit, and splits them if none does.
//! 2. `face` adds the `title` band, the `zones` and the `footer`, and `deck_layout` pairs fronts with backs.
//! 3. `sheets` imposes the faces in a `packing` with `marks`. `single_faces`, `printers`, `tabletop` and `drawing`
//!    output them for other destinations.

mod calibration;
mod card_face;
mod content;
mod deck;
mod deck_layout;
mod drawing;
mod face;
mod fit;
mod footer;
mod grid;
mod handout;
mod handout_columns;
mod marks;
mod outline;
mod packing;
mod paint;
mod preflight;
mod printers;
mod sheets;
mod single_faces;
mod tabletop;
mod title;
mod zones;

pub use drawing::{CardDrawing, FaceDrawing, draw_deck, draw_handout};

use crate::book::settings::{Duplex, FontSize};
use crate::document::{AnchorLocation, InlineKind, Target, visit_inline_sequences, visit_inlines};
use crate::finding::Finding;
use crate::resolve::{Book, Card};
use crate::style::Pt;
use crate::typeset::{Frame, OutputPage, PageNumbers, Size, TextStyle, Typesetter};

/// A predicate that selects cards to print. Its arguments are the deck or handout name and the card.
pub type CardFilter<'a> = &'a (dyn Fn(&str, &Card) -> bool + Sync);

/// An output file that is laid out but not yet encoded.
#[derive(Debug)]
pub struct PrintFile {
    /// Relative to the book's output directory.
    pub path: String,
    /// The laid-out content.
    pub content: PrintContent,
}

/// The content of a `PrintFile`.
#[derive(Debug)]
pub enum PrintContent {
    /// The pages of a PDF.
    Pages {
        /// The title of the deck or handout.
        title: String,
        /// The pages in print order.
        pages: Vec<OutputPage>,
        /// The flip edge, if the sheets are printed double-sided.
        duplex: Option<Duplex>,
        /// Whether the file must be PDF/X-1a, whatever the book's `color` setting.
        needs_pdf_x: bool,
    },
    /// An image.
    Image {
        /// The content of the image.
        frame: Frame,
        /// The resolution in pixels per inch.
        dpi: f32,
    },
}

/// Returns the location of the entry for `card` in an authored chapter. Generated listings are excluded, since they
/// only repeat the card.
fn find_entry_location<'a>(book: &'a Book, card: &Card) -> Option<&'a AnchorLocation> {
    let location = book.topics[card.topic?.0].location.as_ref();
    location.filter(|location| !book.chapters[location.chapter].source.is_empty())
}

/// Whether any card or handout references a page number, in which case `book` must be paginated first.
pub fn has_page_references(book: &Book) -> bool {
    let has_entry_location = |card: &Card| find_entry_location(book, card).is_some();
    let has_link = |card: &Card| {
        let mut has_internal_link = false;
        visit_inline_sequences(&card.front, &mut |inlines| {
            visit_inlines(inlines, &mut |inline| {
                has_internal_link |= matches!(&inline.kind, InlineKind::Link(link)
                    if matches!(link.target, Target::Location(_) | Target::Topic(_)));
            });
        });
        has_internal_link
    };
    let decks = book.decks.iter().filter(|deck| deck.settings.page_references != Some(false));
    let handouts = book.handouts.iter().filter(|handout| handout.settings.page_references != Some(false));
    decks.flat_map(|deck| &deck.cards).any(has_entry_location)
        || handouts
            .flat_map(|handout| &handout.sheets)
            .any(|sheet| has_entry_location(sheet) || has_link(sheet))
}

/// Lays out the cards and sheets that `card_filter` selects. A deck or handout with no selected card produces no
/// file.
pub fn layout_print_files(
    typesetter: &Typesetter,
    page_numbers: &PageNumbers,
    card_filter: CardFilter,
    findings: &mut Vec<Finding>,
) -> Vec<PrintFile> {
    let mut print_files = Vec::new();
    for deck in &typesetter.book.decks {
        let cards: Vec<_> = deck.cards.iter().filter(|card| card_filter(&deck.name, card)).collect();
        if !cards.is_empty() {
            let typesetter = typesetter.with_ink_saving(deck.settings.ink_saving);
            print_files.extend(deck::layout_deck(&typesetter, page_numbers, deck, &cards, findings));
        }
    }
    for handout in &typesetter.book.handouts {
        let sheets: Vec<_> =
            handout.sheets.iter().filter(|sheet| card_filter(&handout.name, sheet)).collect();
        if !sheets.is_empty() {
            let typesetter = typesetter.with_ink_saving(handout.settings.ink_saving);
            print_files.push(handout::layout_handout(&typesetter, page_numbers, handout, &sheets, findings));
        }
    }
    print_files
}

/// Returns the style that a card or a page of `viewport` inherits. Its size is `size`, or `default_size` if unset,
/// raised to at least `min_size`.
fn build_text_style(
    typesetter: &Typesetter,
    size: Option<FontSize>,
    min_size: Option<FontSize>,
    default_size: Pt,
    viewport: Size,
) -> TextStyle {
    const DEFAULT_MIN_FONT_SIZE: Pt = Pt(7.0);
    let size = size.map_or(default_size, |size| size.0);
    let min_size = min_size.map_or(DEFAULT_MIN_FONT_SIZE.min(size), |min_size| min_size.0);
    TextStyle { min_size, viewport, ..typesetter.create_text_style(size.max(min_size)) }
}
