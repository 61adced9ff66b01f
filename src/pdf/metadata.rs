//! The document information and viewer preferences of a PDF.

use super::color::ColorMode;
use crate::book::settings::Duplex;
use crate::resolve::Book;

/// The document information and print preferences of a PDF.
#[derive(Debug, Clone)]
pub struct Metadata {
    /// The document title, displayed in the title bar of the PDF viewer.
    pub title: String,
    /// The authors' names.
    pub authors: Vec<String>,
    /// A one-line description, written as the `Subject` entry.
    pub subject: String,
    /// The language of the text, as a BCP 47 tag.
    pub language: String,
    /// The resolution to which larger images are reduced, or `None` to embed the originals.
    pub image_ppi: Option<f32>,
    /// Whether to disable print scaling through the `PrintScaling` viewer preference.
    pub is_actual_size: bool,
    /// The duplex mode for the `Duplex` viewer preference.
    pub duplex: Option<Duplex>,
    /// The colour space, and whether transparency is flattened.
    pub color_mode: ColorMode,
}

impl Metadata {
    /// Creates the metadata for the main PDF of `book`.
    pub fn from_book(book: &Book) -> Self {
        Self {
            title: book.title.clone(),
            authors: book.settings.authors.clone(),
            subject: book.settings.subtitle.clone().unwrap_or_default(),
            language: book.settings.language_id().to_string(),
            image_ppi: book.settings.get_book_ppi(),
            is_actual_size: false,
            duplex: None,
            color_mode: ColorMode::from_settings(&book.settings),
        }
    }
}
