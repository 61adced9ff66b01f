//! Finds the numbers in a claim's text, and rewrites them in the same notation.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::spelled;
use crate::locale::{Comma, Locale, NumberWords, is_east_asian};
use crate::number::Number;
use crate::resolve::values::text::replace_minus_sign;

/// A number in digits (group 1) or in full-width digits (group 2), a Chinese character, or a word.
static TOKEN_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let magnitude =
        r"(?-u:\b)[0-9]+(?:[.,/][0-9]+|[ \u{a0}\u{202f}][0-9]{3}(?-u:\b))*[½¼¾⅓⅔]?|\B\.[0-9]+|[½¼¾⅓⅔]";
    let pattern = format!(
        r"((?:(?-u:\B)[+−–-])?(?:{magnitude})(?:\s?%|(?:st|nd|rd|th|k|K)\b)?)|([０-９]+)|\p{{Han}}|\b[\p{{L}}--\p{{Han}}]+\b"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// One number in a claim's text.
pub(super) struct Numeral<'a> {
    pub(super) range: Range<usize>,
    text: &'a str,
    notation: Notation,
    /// Whether the text has another number word, which may be the one that the author meant.
    has_ignored_neighbor: bool,
}

enum Notation {
    Digits,
    FullWidth(Number),
    /// Digits with a multiplier, such as `5k` or `2 million`.
    Scaled(Number),
    Spelled(Number, &'static NumberWords),
    /// The word at `index` of a language's ordinals or frequencies.
    Indexed {
        index: usize,
        list: &'static [String],
        is_frequency: bool,
    },
}

/// The numerals of `text`, if there are exactly `expected_count`. Words are read in the book's language, else in
/// English. A word for one or a half is ignored where there are too many, since it may be an article.
pub(super) fn find_numerals(text: &str, expected_count: usize, locale: Locale) -> Option<Vec<Numeral<'_>>> {
    let languages = [locale.load_number_words(), Locale::default().load_number_words()];
    let scans = languages.into_iter().flatten().map(|words| scan_numerals(text, words, locale));
    let mut numerals = scans.into_iter().find(|numerals| numerals.len() >= expected_count)?;
    if numerals.len() > expected_count {
        numerals.iter_mut().for_each(|numeral| numeral.has_ignored_neighbor = true);
        numerals.retain(|numeral| !matches!(&numeral.notation, Notation::Spelled(value, _) if !value.is_zero() && value.abs() <= 1.into()));
    }
    (numerals.len() == expected_count).then_some(numerals)
}

fn scan_numerals<'a>(text: &'a str, words: &'static NumberWords, locale: Locale) -> Vec<Numeral<'a>> {
    let mut numerals: Vec<Numeral<'_>> = Vec::new();
    for captures in TOKEN_PATTERN.captures_iter(text) {
        let token = captures.get_match();
        // Only East Asian text puts a number directly after a word.
        let is_inside_word = text[..token.start()]
            .ends_with(|c: char| c.is_alphabetic() && !is_east_asian(c))
            && !token.as_str().starts_with(is_east_asian);
        if is_inside_word || numerals.last().is_some_and(|previous| token.start() < previous.range.end) {
            continue;
        }
        let parse_digits = |digits| Number::parse_candidates(digits, locale).into_iter().next();
        let (notation, end) = if captures.get(1).is_some() {
            let thousands = token.as_str().strip_suffix(['k', 'K']).and_then(parse_digits);
            let with_multiplier = parse_digits(token.as_str())
                .and_then(|digits| spelled::parse_prefix(&text[token.end()..], Some(digits), words));
            match (thousands.and_then(|count| count.checked_mul(&1000.into())), with_multiplier) {
                (Some(value), _) => (Notation::Scaled(value), token.end()),
                (_, Some((value, length))) => (Notation::Scaled(value), token.end() + length),
                _ => (Notation::Digits, token.end()),
            }
        } else if captures.get(2).is_some() {
            let Ok(value) = convert_digits(token.as_str(), '０', '0').parse() else { continue };
            (Notation::FullWidth(value), token.end())
        } else if let Some((value, length)) = spelled::parse_prefix(&text[token.start()..], None, words) {
            (Notation::Spelled(value, words), token.start() + length)
        } else {
            let find_notation = |(list, is_frequency): (&'static Vec<String>, bool)| {
                let index = list.iter().position(|word| word.eq_ignore_ascii_case(token.as_str()))?;
                Some(Notation::Indexed { index, list, is_frequency })
            };
            let languages = std::iter::once(words).chain(Locale::default().load_number_words());
            let mut lists =
                languages.flat_map(|words| [(&words.ordinals, false), (&words.frequencies, true)]);
            let Some(notation) = lists.find_map(find_notation) else { continue };
            (notation, token.end())
        };
        numerals.push(Numeral {
            range: token.start()..end,
            text: &text[token.start()..end],
            notation,
            has_ignored_neighbor: false,
        });
    }
    numerals
}

impl Numeral<'_> {
    /// Whether replacing this numeral with `expected` certainly keeps the meaning of the text around it.
    pub(super) fn is_replaceable(&self, expected: &Number) -> bool {
        let is_ordinal = matches!(self.notation, Notation::Indexed { .. })
            || self.text.ends_with(['t', 'd', 'h']) && matches!(self.notation, Notation::Digits);
        !self.has_ignored_neighbor && (expected.is_integer() || !is_ordinal)
    }

    /// `expected` in this numeral's notation, or None if the numeral already has that value.
    pub(super) fn rewrite(&self, expected: &Number, locale: Locale) -> Option<String> {
        let format_digits = || locale.comma().localize_digits(&replace_minus_sign(&expected.to_string()));
        let match_case = |word: &str| {
            if self.text.starts_with(char::is_uppercase) { locale.capitalize(word) } else { word.into() }
        };
        match &self.notation {
            Notation::Digits => rewrite_digits(self.text, expected, locale),
            Notation::FullWidth(value) => {
                (value != expected).then(|| convert_digits(&format_digits(), '0', '０'))
            }
            Notation::Scaled(value) => (value != expected).then(format_digits),
            Notation::Spelled(value, words) => (value != expected)
                .then(|| words.spell_value(&expected.to_string()).map_or_else(format_digits, match_case)),
            // "A third" is also a fraction.
            Notation::Indexed { index: index @ 3.., is_frequency: false, .. }
                if expected.checked_mul(&(*index as i64).into()) == Some(1.into()) =>
            {
                None
            }
            Notation::Indexed { index, list, is_frequency } => match expected
                .to_i64()
                .and_then(|integer| usize::try_from(integer).ok())
            {
                Some(expected_index) if expected_index == *index => None,
                Some(expected_index) if let Some(word) = list.get(expected_index) => Some(match_case(word)),
                _ if *is_frequency => Some(format!("{expected} times")),
                _ => Some(format_digits() + get_ordinal_suffix(expected)),
            },
        }
    }
}

/// Formats `expected` like `source`. Only a percentage is rounded, to the decimal places of `source`.
fn rewrite_digits(source: &str, expected: &Number, locale: Locale) -> Option<String> {
    if let Some(digits) = ["st", "nd", "rd", "th"].iter().find_map(|suffix| source.strip_suffix(suffix)) {
        return rewrite_digits(digits, expected, locale).map(|digits| digits + get_ordinal_suffix(expected));
    }
    let readings = Number::parse_candidates(source, locale);
    if readings.contains(expected) {
        return None;
    }
    let is_source_format =
        |comma: &Comma| Number::parse_with_format(source, *comma).as_ref() == readings.first();
    let comma = [locale.comma(), Comma::Thousands, Comma::Decimal].into_iter().find(is_source_format);
    let comma = comma.unwrap_or(locale.comma());
    let digits = match source.strip_suffix('%').map(str::trim_end) {
        Some(digits) => {
            let decimal_places = digits
                .rsplit_once(['.', ','])
                .map_or(0, |(_, decimal_places)| decimal_places.len().min(20) as u8);
            // A value above 1 is a percentage already.
            let percent = if expected.abs() > 1.into() {
                expected.clone()
            } else {
                expected.checked_mul(&100.into())?
            };
            percent.format_fixed(decimal_places) + &source[digits.len()..]
        }
        None if source.contains(if comma == Comma::Decimal { '.' } else { ',' }) => expected.format_grouped(),
        None => expected.to_string(),
    };
    let digits = comma.localize_digits(&digits);
    let digits = if source.starts_with('-') { digits } else { replace_minus_sign(&digits) };
    let is_signed = source.starts_with(['+', '-', '−', '–']) && !expected.is_negative();
    Some(if is_signed { format!("+{digits}") } else { digits }).filter(|digits| digits != source)
}

/// Replaces the ten digits that start at `from_zero` with those that start at `to_zero`.
fn convert_digits(text: &str, from_zero: char, to_zero: char) -> String {
    let convert = |c: char| (to_zero..).nth((from_zero..).take(10).position(|digit| digit == c)?);
    text.chars().map(|c| convert(c).unwrap_or(c)).collect()
}

fn get_ordinal_suffix(number: &Number) -> &'static str {
    match number.to_i64().map(|integer| (integer % 10, integer % 100 / 10)) {
        None => "",
        Some((1, tens)) if tens != 1 => "st",
        Some((2, tens)) if tens != 1 => "nd",
        Some((3, tens)) if tens != 1 => "rd",
        _ => "th",
    }
}
