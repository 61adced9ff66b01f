//! Localization: the catalog of output messages and input keywords, and number separators.

mod catalog;
mod cells;
mod number_words;
mod numbers;
mod output;
mod typography;
mod vocabulary;

pub use cells::{is_placeholder, is_total_label, parse_spreadsheet_boolean};
pub use number_words::{Morpheme, NumberWords};
pub use numbers::{AmbiguousNumber, Comma};
pub use output::{
    CalibrationMessages, ChangeSheetMessages, GrantMessages, PrintMessages, SiteMessages, TableMessages,
    fill_placeholders,
};
pub use typography::{is_east_asian, is_line_break_spaced};
pub use vocabulary::{VOCABULARY, Vocabulary};

use icu_locale_core::LanguageIdentifier;
use icu_locale_core::subtags::{Language, language};

use numbers::Separators;

/// The conventions of a book's language. The default is a book whose language is neither declared nor detected.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Locale {
    language: Option<Language>,
    separators: Option<Separators>,
}

impl Locale {
    /// The locale of a BCP 47 `tag`, such as `de` or `pt-BR`. An absent or malformed tag gives the default.
    pub fn from_tag(tag: Option<&str>) -> Self {
        let identifier = tag.and_then(|tag| tag.replace('_', "-").parse::<LanguageIdentifier>().ok());
        identifier.map_or_default(|identifier| Self {
            language: Some(identifier.language),
            separators: Separators::load(&identifier),
        })
    }

    /// The language subtag. English if the language is unknown.
    pub fn language(self) -> Language {
        self.language.unwrap_or(language!("en"))
    }

    /// Whether the language is written from right to left.
    pub fn is_right_to_left(self) -> bool {
        matches!(self.language().as_str(), "ar" | "fa" | "he" | "ps" | "ur" | "yi")
    }
}
