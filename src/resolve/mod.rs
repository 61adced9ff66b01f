//! The resolve stage: evaluates the values, claims, generated tables, templates, links and decks of a loaded book.

mod data_texts;
mod decks;
mod disclosure;
mod generated;
mod icons;
pub mod images;
pub mod links;
mod model;
mod name_search;
mod passes;
pub mod templates;
mod topic;
mod topics;
pub mod values;

pub use decks::EMPTY_DECK;
pub use decks::{Card, Deck, Handout, contains_zone};
pub use generated::resolve_generated_document;
pub use model::Book;
pub use passes::{ResolveOptions, resolve_book};
pub use topic::Topic;
pub use values::STALE_CLAIM;

use crate::finding::Code;

/// The codes that this module declares.
pub static CODES: &[&Code] =
    &[&values::STALE_CLAIM, &values::EMPTY_SELECTION, &templates::BAD_TEMPLATE, &decks::EMPTY_DECK];
