//! Recognises booleans, missing values and total labels in a cell's text.
//!
//! Words match in every language. Initials, which collide between languages, match only in the book's.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Locale, VOCABULARY};

const TRUE_MARKS: &[&str] = &["x", "✓", "✔", "✔️", "✅", "☑", "☑️", "●"];
const FALSE_MARKS: &[&str] = &["✗", "✘", "❌", "☐", "○"];
const MISSING_VALUE_MARKS: &[&str] = &["-", "--", "---", "–", "—", "−"];

/// An upper bound on keyword length, so that longer text is rejected before it is copied.
const MAX_WORD_BYTES: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
enum CellKeyword {
    SpreadsheetBoolean(bool),
    Answer(bool),
    Total,
}

fn iter_keywords() -> impl Iterator<Item = (&'static str, CellKeyword)> {
    let word_lists = [
        (VOCABULARY.spreadsheet_true, CellKeyword::SpreadsheetBoolean(true)),
        (VOCABULARY.spreadsheet_false, CellKeyword::SpreadsheetBoolean(false)),
        (VOCABULARY.yes, CellKeyword::Answer(true)),
        (VOCABULARY.no, CellKeyword::Answer(false)),
        (TRUE_MARKS, CellKeyword::Answer(true)),
        (FALSE_MARKS, CellKeyword::Answer(false)),
        (VOCABULARY.totals, CellKeyword::Total),
    ];
    word_lists.into_iter().flat_map(|(words, keyword)| words.iter().map(move |word| (*word, keyword)))
}

fn find_keyword(text: &str) -> Option<CellKeyword> {
    static KEYWORDS: LazyLock<FxHashMap<&str, CellKeyword>> = LazyLock::new(|| iter_keywords().collect());
    let word = text.trim().trim_end_matches(['.', ':', '!']).trim_end();
    if word.len() > MAX_WORD_BYTES { None } else { KEYWORDS.get(word.to_lowercase().as_str()).copied() }
}

impl Locale {
    /// Parses `text` as a boolean: a spreadsheet's TRUE or FALSE, yes or no, their initials, or a check mark.
    pub fn parse_boolean(self, text: &str) -> Option<bool> {
        match find_keyword(text) {
            Some(CellKeyword::SpreadsheetBoolean(value) | CellKeyword::Answer(value)) => Some(value),
            _ => self.parse_initial(text.trim()),
        }
    }

    fn parse_initial(self, text: &str) -> Option<bool> {
        let initial =
            text.parse::<char>().ok().filter(|character| character.is_alphabetic())?.to_lowercase().next()?;
        let answers = self.load_catalog()?.input.as_ref()?;
        let is_yes = answers.yes.first()?.starts_with(initial);
        (is_yes != answers.no.first()?.starts_with(initial)).then_some(is_yes)
    }
}

/// The boolean that a spreadsheet exports as `text`, such as `TRUE` or `FALSCH`.
pub fn parse_spreadsheet_boolean(text: &str) -> Option<bool> {
    if let CellKeyword::SpreadsheetBoolean(value) = find_keyword(text)? { Some(value) } else { None }
}

/// Whether `text` is the label of a total or subtotal row.
pub fn is_total_label(text: &str) -> bool {
    find_keyword(text) == Some(CellKeyword::Total)
}

/// Whether `text` marks a missing value, as a dash or `n/a` does.
pub fn is_placeholder(text: &str) -> bool {
    let text = text.trim();
    MISSING_VALUE_MARKS.iter().chain(VOCABULARY.missing_values).any(|word| text.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_maps_to_one_keyword_across_languages() {
        for (word, keyword) in iter_keywords() {
            assert_eq!(find_keyword(word), Some(keyword), "{word}");
        }
    }
}
