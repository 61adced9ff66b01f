//! Parses the number that starts a heading or an item: `3.`, `2.4`, `Step 3:`, `Appendix B`, `Part IV`.

use ecow::{EcoString, eco_format};

use super::value::parse_number_word;
use crate::check::lines::is_listed;
use crate::locale::{Locale, VOCABULARY};

/// The maximum number of words before the number.
const MAX_WORD_COUNT: usize = 2;

/// The maximum length in bytes of the words before the number.
const MAX_NAME_LENGTH: usize = 24;

/// The numbered start of a text.
#[derive(Debug, Clone)]
pub(super) struct NumberedLabel<'a> {
    /// The lower-case words before the number. May be empty.
    pub(super) name: EcoString,
    pub(super) number: LabelNumber<'a>,
    /// The text after the number.
    pub(super) rest: &'a str,
}

/// The number of a label.
#[derive(Debug, Clone, Copy)]
pub(super) struct LabelNumber<'a> {
    /// As written.
    pub(super) text: &'a str,
    /// The `2.` of `2.4`.
    pub(super) parent: &'a str,
    pub(super) value: i64,
    /// The end of a range such as `3–5`, else `value`.
    pub(super) last_value: i64,
    /// Whether it is a letter that counts from A.
    pub(super) is_letter: bool,
    /// Whether a letter follows it, as in `4b`.
    pub(super) has_suffix: bool,
}

/// Whether `name` is a word such as "chapter" or "table", by which the text refers to a part of the book.
pub(super) fn is_division_name(name: &str) -> bool {
    [VOCABULARY.chapter_labels, VOCABULARY.appendix_labels, VOCABULARY.caption_labels, VOCABULARY.part_labels]
        .iter()
        .any(|labels| is_listed(name, labels))
}

impl<'a> NumberedLabel<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_start();
        let mut rest = text;
        for _ in 0..=MAX_WORD_COUNT {
            let name = text[..text.len() - rest.len()].trim_end();
            if name.len() > MAX_NAME_LENGTH {
                return None;
            }
            if let Some((number, rest)) = LabelNumber::parse(rest.strip_prefix('#').unwrap_or(rest), name) {
                return Some(Self { name: EcoString::from(name).to_lowercase(), number, rest });
            }
            rest =
                rest.strip_prefix(char::is_alphabetic)?.trim_start_matches(char::is_alphabetic).trim_start();
        }
        None
    }

    /// The text after the number and its punctuation.
    pub(super) fn get_title(&self) -> &'a str {
        self.rest.trim_matches(|character: char| !character.is_alphanumeric())
    }

    /// Whether punctuation or the end of the text follows the number, which distinguishes it from a quantity.
    pub(super) fn is_delimited(&self) -> bool {
        self.rest.trim_start().chars().next().is_none_or(|next| ".:)-–—(|".contains(next))
    }
}

impl<'a> LabelNumber<'a> {
    /// Parses the number that starts `text` and follows the word `name`. Also returns the remaining text.
    pub(super) fn parse(text: &'a str, name: &str) -> Option<(Self, &'a str)> {
        let split_digits = |text: &'a str| text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let (mut digits, mut rest) = split_digits(text);
        if digits.is_empty() {
            return Self::parse_letters(text, name);
        }
        // `Table 2-1` is the first table of chapter 2, whereas `3-4` is two rooms.
        let is_separator =
            |c: char| c == '.' || matches!(c, '-' | '–') && is_listed(name, VOCABULARY.caption_labels);
        while let Some(next) =
            rest.strip_prefix(is_separator).map(split_digits).filter(|next| !next.0.is_empty())
        {
            (digits, rest) = next;
        }
        let parent = &text[..text.len() - rest.len() - digits.len()];
        let value = i64::from(digits.parse::<u16>().ok()?);
        let range_end = rest.strip_prefix(['-', '–']).map(split_digits);
        let range_end =
            range_end.and_then(|(digits, rest)| Some((i64::from(digits.parse::<u16>().ok()?), rest)));
        let (last_value, rest) = range_end.unwrap_or((value, rest));
        let after_suffix = rest.strip_prefix(|c: char| c.is_ascii_alphabetic());
        let (has_suffix, rest) = (after_suffix.is_some(), after_suffix.unwrap_or(rest));
        let text = &text[..text.len() - rest.len()];
        let number = Self { text, parent, value, last_value, is_letter: false, has_suffix };
        (!rest.starts_with(|c: char| c.is_alphanumeric() || "+%/".contains(c))).then_some((number, rest))
    }

    /// Parses the letter of an appendix, a Roman numeral, or a capitalized English number word.
    fn parse_letters(text: &'a str, name: &str) -> Option<(Self, &'a str)> {
        let (letters, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        if name.is_empty()
            || !letters.starts_with(char::is_uppercase)
            || rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
            || rest.starts_with(|c: char| c.is_alphanumeric() || "'’".contains(c))
        {
            return None;
        }
        if !(is_division_name(name) || is_listed(name, VOCABULARY.sequence_labels)) {
            return None;
        }
        let is_appendix = is_listed(name, VOCABULARY.appendix_labels);
        let roman_value = parse_roman(letters).filter(|_| letters.len() > 1 || !is_appendix);
        let letter_value =
            if let &[letter] = letters.as_bytes() { Some(i64::from(letter - b'A') + 1) } else { None };
        let value = roman_value.or(letter_value).or_else(|| parse_number_word(letters, Locale::default()))?;
        let is_letter = roman_value.is_none() && letter_value.is_some();
        Some((
            Self { text: letters, parent: "", value, last_value: value, is_letter, has_suffix: false },
            rest,
        ))
    }

    /// Formats `value` as another number of the same series.
    pub(super) fn format_sibling(&self, value: i64) -> EcoString {
        match u8::try_from(value) {
            Ok(position @ 1..=26) if self.is_letter => char::from(b'A' + position - 1).into(),
            _ => eco_format!("{}{value}", self.parent),
        }
    }
}

/// Parses a Roman numeral below 40.
fn parse_roman(letters: &str) -> Option<i64> {
    let ones = letters.trim_start_matches('X');
    let position =
        ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"].iter().position(|form| *form == ones)?;
    i64::try_from((letters.len() - ones.len()) * 10 + position).ok()
}
