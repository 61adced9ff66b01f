//! Letter case and spacing, which depend on the language and the script.

use std::borrow::Cow;

use icu_casemap::CaseMapper;
use icu_casemap::options::{TitlecaseOptions, TrailingCase};
use icu_properties::CodePointMapData;
use icu_properties::props::{EastAsianWidth, Script};

use super::Locale;

/// Whether `character` uses the fixed grid of Chinese, Japanese and Korean text.
pub fn is_east_asian(character: char) -> bool {
    !character.is_ascii()
        && matches!(
            CodePointMapData::<EastAsianWidth>::new().get(character),
            EastAsianWidth::Wide | EastAsianWidth::Fullwidth | EastAsianWidth::Halfwidth
        )
}

/// Whether a line break in the source between `before` and `after` is printed as a space. Chinese and Japanese have
/// none between words, and Korean does.
pub fn is_line_break_spaced(before: char, after: char) -> bool {
    let is_unspaced =
        |c: char| is_east_asian(c) && CodePointMapData::<Script>::new().get(c) != Script::Hangul;
    // Wide punctuation includes its own spacing. Quotation marks and ellipses are shared with other scripts.
    let joins = |wide: char, other: char| {
        is_unspaced(wide) && (is_unspaced(other) || !wide.is_alphanumeric() || "“”‘’…—".contains(other))
    };
    !(joins(before, after) || joins(after, before))
}

impl Locale {
    /// Converts `text` to upper case: Turkish keeps the dot of `i`, and Greek drops accents.
    pub fn to_uppercase(self, text: &str) -> String {
        CaseMapper::new().uppercase_to_string(text, &self.language().into()).into_owned()
    }

    /// Converts `text` to lower case.
    pub fn to_lowercase(self, text: &str) -> String {
        CaseMapper::new().lowercase_to_string(text, &self.language().into()).into_owned()
    }

    /// Converts the first letter of `text` to title case, and keeps the case of the others.
    pub fn capitalize(self, text: &str) -> String {
        if !text.starts_with(char::is_lowercase) {
            return text.into();
        }
        let mut options = TitlecaseOptions::default();
        options.trailing_case = Some(TrailingCase::Unchanged);
        CaseMapper::new()
            .titlecase_segment_with_only_case_data_to_string(text, &self.language().into(), options)
            .into_owned()
    }

    /// In French, makes the spaces before `;:!?%»` and after `«` non-breaking. No space is added or removed.
    pub fn protect_punctuation_spaces(self, text: &str) -> Cow<'_, str> {
        if self.language().as_str() != "fr" || !text.contains(' ') {
            return Cow::Borrowed(text);
        }
        let characters = text.char_indices().map(|(offset, character)| match character {
            ' ' if text[offset + 1..].starts_with([';', '!', '?']) => '\u{202f}',
            ' ' if text[offset + 1..].starts_with([':', '%', '»', '›'])
                || text[..offset].ends_with(['«', '‹']) =>
            {
                '\u{a0}'
            }
            _ => character,
        });
        Cow::Owned(characters.collect())
    }
}
