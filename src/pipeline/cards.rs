//! Selects and serializes cards and handouts.

use rayon::prelude::*;

use super::{BuildOptions, Compilation, Error};
use crate::artifact::Artifact;
use crate::cards::{PrintContent, PrintFile};
use crate::data::normalize_name;
use crate::finding::find_closest_name;
use crate::resolve::{Book, Card};
use crate::{pdf, png};

/// The output subdirectory for cards selected with `--card`, so that they never overwrite the full deck.
pub(super) const SELECTION_DIRECTORY: &str = "selection/";

/// Serializes `printouts` to artifacts whose paths start with `directory`.
pub(super) fn serialize_printouts(book: &Book, printouts: Vec<PrintFile>, directory: &str) -> Vec<Artifact> {
    let build_artifact = |painter: &mut png::PngRenderer, PrintFile { path, content }| {
        let bytes = match content {
            PrintContent::Image { frame, dpi } => painter.render_png(&frame, dpi),
            PrintContent::Pages { title, pages, duplex, needs_pdf_x } => {
                let metadata = pdf::Metadata {
                    title,
                    image_ppi: book.settings.get_card_ppi(),
                    is_actual_size: true,
                    duplex,
                    color_mode: select_color_mode(book, needs_pdf_x),
                    ..pdf::Metadata::from_book(book)
                };
                pdf::render_pdf(&pages, &metadata)
            }
        };
        Artifact { path: format!("{directory}{path}"), bytes: bytes.into() }
    };
    printouts.into_par_iter().map_init(png::PngRenderer::default, build_artifact).collect()
}

/// Returns the colour mode of a deck's or a handout's PDF.
pub(super) fn select_color_mode(book: &Book, needs_pdf_x: bool) -> pdf::ColorMode {
    match needs_pdf_x {
        true => pdf::ColorMode::Cmyk(book.settings.color.create_converter()),
        // The book's printer does not print the cards and handouts, which must keep their form fields.
        false if book.settings.color.is_plain_rgb() => pdf::ColorMode::Rgb,
        false => pdf::ColorMode::from_settings(&book.settings),
    }
}

/// Whether `selector` names `card`, `deck`, or both as `deck/card`.
pub(super) fn matches_selector(selector: &str, deck: &str, card: &Card) -> bool {
    let is_card = |selector: &str| {
        [&card.name, &card.entry_name].iter().any(|name| normalize_name(selector) == normalize_name(name))
            || selector == card.slug
    };
    let is_deck = |selector: &str| normalize_name(selector) == normalize_name(deck);
    is_card(selector)
        || is_deck(selector)
        || selector
            .split_once('/')
            .is_some_and(|(deck_name, card_name)| is_deck(deck_name) && is_card(card_name))
}

impl Compilation {
    /// Returns an error if a selector in `options.cards` matches no card in any book.
    pub fn require_cards(&self, options: &BuildOptions) -> Result<(), Error> {
        let groups = self.books.iter().flat_map(|compiled| {
            let decks = compiled.book.decks.iter().map(|deck| (&deck.name, &deck.cards));
            decks.chain(compiled.book.handouts.iter().map(|handout| (&handout.name, &handout.sheets)))
        });
        let cards = groups.flat_map(|(deck, cards)| cards.iter().map(move |card| (deck, card)));
        let has_match =
            |selector: &&String| cards.clone().any(|(deck, card)| matches_selector(selector, deck, card));
        let Some(selector) = options.cards.iter().find(|selector| !has_match(selector)) else {
            return Ok(());
        };
        let names =
            cards.flat_map(|(deck, card)| [card.name.clone(), deck.clone(), format!("{deck}/{}", card.name)]);
        let hint = find_closest_name(selector, names)
            .map(|name| format!("; did you mean `{name}`?"))
            .unwrap_or_default();
        Err(Error::InvalidRequest(format!("unknown card, deck or handout `{selector}`{hint}")))
    }
}
