//! The `spelling` key.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::Spanned;

/// The words that proofreading accepts.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpellingSettings {
    /// The book's own words, in any letter case. They are never reported as misspelled.
    pub words: Vec<String>,
    /// The path of a Hunspell `.dic` file in the book, with its `.aff` file beside it. It replaces the English word
    /// list.
    pub dictionary: Option<Spanned<String>>,
}
