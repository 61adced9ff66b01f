//! Normalization of names and text for comparison.

use std::borrow::Cow;

use ecow::EcoString;
use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::{GeneralCategory, VariationSelector};
use icu_properties::{CodePointMapData, CodePointSetData};

use crate::locale::Locale;

/// Returns the form of `name` used in comparisons and formulas: lower case, with each sequence of spaces and
/// punctuation replaced by one `_`. `Drive/Pilot` becomes `drive_pilot`.
pub fn normalize_name(name: &str) -> EcoString {
    let composed = compose_nfc(name);
    let mut normalized = EcoString::new();
    for word in composed.split(|c: char| !is_letter(c)).filter(|word| !word.is_empty()) {
        if !normalized.is_empty() {
            normalized.push('_');
        }
        if word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
            normalized.push_str(word);
        } else {
            normalized.extend(word.chars().flat_map(char::to_lowercase));
        }
    }
    if normalized.is_empty() { name.trim().into() } else { normalized }
}

/// Returns the form of `text` used in comparisons: lower case, NFC, with whitespace collapsed. Unlike
/// [`normalize_name`], it keeps punctuation.
pub fn normalize_text(text: &str) -> String {
    let mut normalized = String::with_capacity(text.len());
    for word in compose_nfc(text).split_whitespace() {
        normalized.extend([if normalized.is_empty() { "" } else { " " }, word]);
    }
    normalized.to_lowercase()
}

fn compose_nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { ComposingNormalizerBorrowed::new_nfc().normalize(text) }
}

/// Whether `c` is retained in a normalized name. Combining marks count as letters, because some scripts write vowels
/// with them and their words would otherwise be split.
pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || !c.is_ascii() && is_letter_mark(c)
}

/// Whether `character` is a combining mark of a script. Variation selectors and enclosing marks belong to emoji.
fn is_letter_mark(character: char) -> bool {
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    matches!(category, GeneralCategory::NonspacingMark | GeneralCategory::SpacingMark)
        && !CodePointSetData::new::<VariationSelector>().contains(character)
}

/// Parses `word`, such as `Yes` or `off`, as the value of a boolean setting.
pub fn parse_boolean_setting(word: &str) -> Option<bool> {
    Locale::default().parse_boolean(word)
}

/// Formats `key` as a display label: `hit_points` becomes "Hit points", and `hp` becomes "HP". A key that contains
/// upper case keeps its case.
pub fn format_label(key: &str) -> String {
    let text = key.replace('_', " ");
    let mut characters = text.trim().chars();
    match characters.next() {
        _ if text.len() == 2 && text.ends_with(['p', 'c', 'd', 'r', 'v']) => text.to_uppercase(),
        Some(first) if !text.contains(char::is_uppercase) => first.to_uppercase().chain(characters).collect(),
        _ => text,
    }
}

/// Formats the field name `key` as [`format_label`] does, with the words of an identifier separated:
/// `castingTime` becomes "Casting time", `maxHP` "Max HP" and `tier1` "Tier 1".
pub fn format_field_label(key: &str, locale: Locale) -> String {
    let words = split_identifier(key);
    let mut words = words.iter();
    let mut label = words.next().map_or_default(|word| match word.len() {
        2 => format_label(word),
        _ => format_label(&locale.capitalize(word)),
    });
    words.for_each(|word| label.extend([" ", word]));
    label
}

/// Splits `key` at the word boundaries of camel case, and before a number that follows a word. Each word but the
/// first is in lower case, unless it is an abbreviation. A `key` with a space, or a name such as `DoT`, is one word.
pub fn split_identifier(key: &str) -> Vec<Cow<'_, str>> {
    let (mut words, mut start) = (Vec::<Cow<str>>::new(), 0);
    let is_identifier = key.chars().all(|c| c.is_alphanumeric() || c == '_');
    for (offset, character) in key.char_indices().filter(|_| is_identifier) {
        let word = &key[start..offset];
        let count_letters = || word.chars().rev().take_while(|c| c.is_alphabetic()).take(3).count();
        let starts_word = character.is_uppercase()
            && (key.starts_with(char::is_lowercase) || count_letters() == 3)
            || character.is_ascii_digit() && count_letters() == 3;
        if starts_word && word.ends_with(char::is_lowercase) {
            words.push(word.into());
            start = offset;
        }
    }
    words.push(key[start..].into());
    for word in words.iter_mut().skip(1).filter(|word| word.chars().nth(1).is_some_and(char::is_lowercase)) {
        *word = word.to_lowercase().replace('_', " ").into();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalization_ignores_case_punctuation_and_unicode_composition() {
        assert_eq!(normalize_name(" Abandoned & Self-Sufficient "), "abandoned_self_sufficient");
        assert_eq!(normalize_name("E\u{301}lan"), normalize_name("élan"));
        assert_ne!(normalize_name("+"), normalize_name("-"));
    }

    #[test]
    fn normalization_keeps_letter_marks_and_drops_emoji_marks() {
        // Devanagari and Khmer words, each with a consonant-joining mark that is not alphabetic.
        for word in ["शक्ति", "កម្លាំង"] {
            assert_eq!(normalize_name(word), word);
        }
        assert_eq!(normalize_name("शक्ति।"), "शक्ति");
        assert_eq!(normalize_name("⚔\u{fe0f} Attack 1\u{fe0f}\u{20e3}"), "attack_1");
    }
}
