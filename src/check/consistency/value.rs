//! Parses and compares the short values in cells and labelled fields.

use ecow::EcoString;

use crate::check::lines::{is_listed, split_words};
use crate::dice::{SearchMode, find_dice, is_die_letter};
use crate::locale::{Comma, Locale, VOCABULARY, is_placeholder};
use crate::number::Number;

/// The maximum length in bytes of a [`Quantity`]'s unit.
const MAX_UNIT_LENGTH: usize = 12;

/// The maximum length in bytes of a value that is compared.
pub(super) const MAX_VALUE_LENGTH: usize = 80;

/// The maximum word count of a value without numbers that is compared. Longer text is often paraphrased.
const MAX_WORD_COUNT: usize = 3;

/// The minimum length in bytes of a word that matches a longer one, as `Str` does `Strength`.
const MIN_ABBREVIATION_LENGTH: usize = 3;

/// The maximum number of characters of a numeral.
const MAX_NUMERAL_LENGTH: usize = 32;

pub(super) const SIGNS: [char; 4] = ['+', '-', '−', '–'];

/// One number with an optional unit: `+2`, `1,500 gp`, `3rd`, or the count of `4d6`.
#[derive(Debug, Clone)]
pub(super) struct Quantity {
    pub(super) value: f64,
    pub(super) is_signed: bool,
    /// In lower case and without a plural `s`. Empty for an ordinal.
    pub(super) unit: EcoString,
}

impl Quantity {
    /// Parses `text` if it is one quantity and nothing else, apart from a footnote mark.
    pub(super) fn parse(text: &str, comma: Comma) -> Option<Self> {
        let text = text.trim_start_matches(['$', '€', '£', '¥', '×']);
        let (value, rest) = split_number(text, comma)?;
        let unit = rest.trim_start().trim_end_matches(['*', '†', '‡', '.']);
        let is_die = unit.strip_prefix(is_die_letter).is_some_and(|sides| sides.parse::<u32>().is_ok());
        if unit.len() > MAX_UNIT_LENGTH || !is_die && unit.contains(char::is_numeric) {
            return None;
        }
        let unit = if is_listed(unit, VOCABULARY.ordinal_suffixes) { "" } else { unit };
        let unit = EcoString::from(unit.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(unit));
        Some(Self { value, is_signed: text.starts_with(SIGNS), unit: unit.to_lowercase() })
    }
}

/// Whether `character` can be part of an unsigned numeral.
pub(super) fn is_numeral_character(character: char) -> bool {
    character.is_ascii_digit() || matches!(character, ',' | '.' | '/' | '½' | '¼' | '¾' | '\u{202f}')
}

/// Returns the number that starts `text`, and the remaining text.
pub(super) fn split_number(text: &str, comma: Comma) -> Option<(f64, &str)> {
    let unsigned = text.strip_prefix(SIGNS).unwrap_or(text);
    if !unsigned.starts_with(char::is_numeric) {
        return None;
    }
    let digits =
        unsigned.chars().take(MAX_NUMERAL_LENGTH).take_while(|character| is_numeral_character(*character));
    let length = text.len() - unsigned.len() + digits.map(char::len_utf8).sum::<usize>();
    let numeral = text[..length].trim_end_matches(|character: char| !character.is_numeric());
    let value = match numeral.parse::<i32>() {
        Ok(integer) => f64::from(integer),
        Err(_) => Number::parse_with_format(numeral, comma).or_else(|| numeral.parse().ok())?.to_f64(),
    };
    Some((value, &text[numeral.len()..]))
}

/// Parses `word` if it spells a number from 1 to 20 in `locale`.
pub(super) fn parse_number_word(word: &str, locale: Locale) -> Option<i64> {
    let (words, word) = (locale.load_number_words()?, word.to_lowercase());
    (1..=20).find(|value| words.spell_value(&value.to_string()) == Some(&word))
}

/// Whether `a` and `b` are equal, apart from floating-point error.
pub(super) fn are_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(1.0)
}

/// Formats `value` without floating-point error.
pub(super) fn format_number(value: f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

/// The result of [`compare_values`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Agreement {
    Same,
    DifferentNumber,
    DifferentText,
    /// The values are missing, long, or in different units.
    Unknown,
}

/// A number or a dice expression in a value.
#[derive(PartialEq)]
enum Amount {
    Number(f64),
    Dice(String),
}

/// Returns the amounts in `text`, and the word after the first one.
fn parse_amounts(text: &str, comma: Comma) -> (Vec<Amount>, String) {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) && text.is_ascii() {
        return Default::default();
    }
    let mut dice_matches = find_dice(text, SearchMode::Expected).peekable();
    let (mut amounts, mut unit, mut offset) = (Vec::new(), String::new(), 0);
    while let Some(character) = text[offset..].chars().next() {
        let is_range_dash = SIGNS.contains(&character) && text[..offset].ends_with(char::is_alphanumeric);
        if let Some(dice_match) = dice_matches.next_if(|dice_match| dice_match.range.start <= offset) {
            amounts.extend(dice_match.dice.map(|dice| Amount::Dice(dice.to_string())));
            offset = offset.max(dice_match.range.end);
        } else if let Some((number, rest)) = split_number(&text[offset..], comma).filter(|_| !is_range_dash) {
            if amounts.is_empty() {
                unit = rest.trim_start().chars().take_while(|c| c.is_alphabetic()).collect();
            }
            amounts.push(Amount::Number(number));
            offset = text.len() - rest.len();
        } else {
            offset += character.len_utf8();
        }
    }
    (amounts, unit.to_lowercase())
}

/// Compares two statements of one value. Either may add detail, as `1d8 per level` does to `d8`.
pub(super) fn compare_values(a: &str, b: &str, comma: Comma) -> Agreement {
    if [a, b].iter().any(|text| text.is_empty() || text.len() > MAX_VALUE_LENGTH || is_placeholder(text)) {
        return Agreement::Unknown;
    }
    if a == b {
        return Agreement::Same;
    }
    if let (Ok(a), Ok(b)) = (a.parse::<i32>(), b.parse::<i32>()) {
        return if a == b { Agreement::Same } else { Agreement::DifferentNumber };
    }
    let ((a_amounts, a_unit), (b_amounts, b_unit)) = (parse_amounts(a, comma), parse_amounts(b, comma));
    match (a_amounts.first(), b_amounts.first()) {
        (Some(Amount::Dice(_)), Some(Amount::Number(_)))
        | (Some(Amount::Number(_)), Some(Amount::Dice(_))) => Agreement::Unknown,
        (Some(_), Some(_)) => {
            let has_same_amounts = a_amounts.iter().zip(&b_amounts).all(|(a, b)| a == b);
            let has_same_unit = a_unit.starts_with(&b_unit) || b_unit.starts_with(&a_unit);
            // `gp` and `sp` are two units, whereas `ft` and `feet` may be one.
            let has_other_unit = !has_same_unit && a_unit.len() == 2 && b_unit.len() == 2;
            let is_aligned = a_amounts.len() == b_amounts.len()
                || [a, b].iter().all(|text| !text.starts_with(char::is_alphabetic));
            match has_same_amounts {
                true if has_other_unit => Agreement::DifferentNumber,
                true => Agreement::Same,
                false if is_aligned && (has_same_unit || is_abbreviation(&a_unit, &b_unit)) => {
                    Agreement::DifferentNumber
                }
                false => Agreement::Unknown,
            }
        }
        (a_amount, b_amount) => {
            let is_short = |text: &str| (1..=MAX_WORD_COUNT).contains(&split_words(text).count());
            if !(a_amount.is_none() && is_short(a) || b_amount.is_none() && is_short(b)) {
                Agreement::Unknown
            } else if contains_words(a, b) || contains_words(b, a) {
                Agreement::Same
            } else {
                Agreement::DifferentText
            }
        }
    }
}

/// Whether one unit is the first and the last letter of the other, as `ft` is of `feet`.
fn is_abbreviation(a: &str, b: &str) -> bool {
    a.chars().next() == b.chars().next() && a.chars().next_back() == b.chars().next_back()
}

/// Whether each word of `part` is or abbreviates a word of `text`, in any letter case.
pub(super) fn contains_words(text: &str, part: &str) -> bool {
    let (text, part) = (text.to_lowercase(), part.to_lowercase());
    split_words(&part).all(|prefix| {
        split_words(&text)
            .any(|word| word == prefix || prefix.len() >= MIN_ABBREVIATION_LENGTH && word.starts_with(prefix))
    })
}
