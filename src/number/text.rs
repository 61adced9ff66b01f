//! Parsing and formatting of numbers.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

use super::{Number, Rounding};
use crate::locale::{AmbiguousNumber, Comma, Locale};

/// The reason that text failed to parse as a number.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseNumberError {
    /// The text is not numeric.
    #[error("is not a number")]
    Invalid,
    /// Such as `1,250`, where the book's language does not define the separator.
    #[error("{0}; write it without a thousands separator, or set `language` in book.yaml")]
    Ambiguous(Box<AmbiguousNumber>),
}

/// In bytes. Exceeds the digit count of any number within the size limit.
const MAX_TEXT_LENGTH: usize = 10_000;

const FRACTION_GLYPHS: [(char, i64, i64); 7] =
    [('½', 1, 2), ('⅓', 1, 3), ('⅔', 2, 3), ('¼', 1, 4), ('¾', 3, 4), ('⅛', 1, 8), ('⅕', 1, 5)];

impl Number {
    /// Parses `text` with the separators of `number_format`. Accepts a sign (`+3`, `−1`), thousands separators, a
    /// fraction (`1/4`, `1½`), an exponent or a `%`.
    pub fn parse_with_format(text: &str, number_format: Comma) -> Option<Self> {
        let text = text.trim();
        if text.len() > MAX_TEXT_LENGTH {
            return None;
        }
        match text.strip_prefix(['-', '−', '–']) {
            Some(magnitude) => Some(parse_unsigned(magnitude.trim_start(), number_format)?.negate()),
            None => parse_unsigned(text.strip_prefix('+').unwrap_or(text).trim_start(), number_format),
        }
    }

    /// [Parses](Self::parse_with_format) `text` in the only format in which it is valid. `locale` decides between two
    /// valid formats; if its language is unknown, a point is a decimal separator and a comma is ambiguous.
    pub fn parse_localized(text: &str, locale: Locale) -> Result<Self, ParseNumberError> {
        let Some(with_point) = Self::parse_with_format(text, Comma::Thousands) else {
            return Self::parse_with_format(text, Comma::Decimal).ok_or(ParseNumberError::Invalid);
        };
        let with_comma =
            text.contains(['.', ',']).then(|| Self::parse_with_format(text, Comma::Decimal)).flatten();
        let Some((with_comma, ambiguity)) =
            with_comma.and_then(|number| Some((number, AmbiguousNumber::new(text.trim())?)))
        else {
            return Ok(with_point);
        };
        match locale.resolve_separator(ambiguity.separator) {
            Some(Comma::Decimal) => Ok(with_comma),
            Some(Comma::Thousands) => Ok(with_point),
            None if ambiguity.separator == '.' && !locale.has_number_format() => Ok(with_point),
            None => Err(ParseNumberError::Ambiguous(ambiguity.into())),
        }
    }

    /// The values that `text` may have in prose: one, or two if `locale` does not define its separator.
    pub fn parse_candidates(text: &str, locale: Locale) -> Vec<Self> {
        let parse_both_formats = || {
            [Comma::Thousands, Comma::Decimal]
                .into_iter()
                .filter_map(|format| Self::parse_with_format(text, format))
        };
        Self::parse_localized(text, locale)
            .map_or_else(|_| parse_both_formats().collect(), |number| vec![number])
    }

    /// Parses a number in data, allowing the suffix of a target number (`4+`) or of a distance in inches (`6"`).
    pub fn parse_stat(text: &str, locale: Locale) -> Result<Self, ParseNumberError> {
        let text = text.trim_end();
        Self::parse_localized(text.strip_suffix(['+', '"', '″', '”']).unwrap_or(text), locale)
    }

    /// Formats with an explicit sign: `+3`, `+0`, `−1`.
    pub fn format_signed(&self) -> String {
        format!("{}{}", if self.is_negative() { '−' } else { '+' }, self.abs())
    }

    /// Formats with commas as thousands separators.
    pub fn format_grouped(&self) -> String {
        let mut text = self.to_string();
        let digits_start = usize::from(self.is_negative());
        let end = text.find(['.', '/']).unwrap_or(text.len());
        (digits_start + 1..end)
            .rev()
            .filter(|index| (end - index).is_multiple_of(3))
            .for_each(|index| text.insert(index, ','));
        text
    }

    /// Formats with exactly `decimal_places` decimals. Halves round up.
    pub fn format_fixed(&self, decimal_places: u8) -> String {
        let scaled = self.to_big() * BigInt::from(10).pow(decimal_places.into());
        let digits = Self::from_big(scaled.clone())
            .map_or(scaled, |number| number.round(Rounding::Nearest).to_big())
            .to_integer();
        let padded =
            format!("{:0>width$}", digits.abs().to_string(), width = usize::from(decimal_places) + 1);
        let (integer, fraction) = padded.split_at(padded.len() - usize::from(decimal_places));
        format!(
            "{}{integer}{}{fraction}",
            if digits.is_negative() { "-" } else { "" },
            if decimal_places > 0 { "." } else { "" }
        )
    }

    /// Formats as a percentage with `decimal_places` decimals. A value strictly between 0 and 1 never prints as 0% or
    /// 100%.
    pub fn format_percent(&self, decimal_places: u8) -> String {
        let hundred = Self::from(100);
        let value = self.checked_mul(&hundred).unwrap_or_else(|| self.clone());
        let step = Self::from(10).checked_pow(-i64::from(decimal_places)).unwrap_or(Self::ZERO);
        let formatted = value.format_fixed(decimal_places);
        if value > Self::ZERO && formatted == Self::ZERO.format_fixed(decimal_places) {
            format!("<{}%", step.format_fixed(decimal_places))
        } else if value < hundred && formatted == hundred.format_fixed(decimal_places) {
            format!(">{}%", hundred.checked_sub(&step).unwrap_or(value).format_fixed(decimal_places))
        } else {
            formatted + "%"
        }
    }
}

fn parse_unsigned(text: &str, number_format: Comma) -> Option<Number> {
    if text.bytes().all(|byte| byte.is_ascii_digit())
        && let Ok(integer) = text.parse::<i64>()
    {
        return Some(integer.into());
    }
    if let Some(percent) = text.strip_suffix('%') {
        return parse_decimal(percent.trim_end(), number_format)?.checked_div(&100.into());
    }
    if let Some(&(glyph, numer, denom)) = FRACTION_GLYPHS.iter().find(|(glyph, ..)| text.ends_with(*glyph)) {
        let integer = text[..text.len() - glyph.len_utf8()].trim_end();
        let integer = if integer.is_empty() { Number::ZERO } else { parse_decimal(integer, number_format)? };
        return integer.checked_add(&Number::from(numer).checked_div(&denom.into())?);
    }
    if let Some((numer, denom)) = text.split_once(['/', '⁄']) {
        return parse_decimal(numer.trim_end(), number_format)?
            .checked_div(&parse_decimal(denom.trim_start(), number_format)?);
    }
    match text.split_once(['e', 'E']) {
        Some((digits, exponent)) => parse_decimal(digits, number_format)?
            .checked_mul(&Number::from(10).checked_pow(exponent.parse().ok()?)?),
        None => parse_decimal(text, number_format),
    }
}

fn parse_decimal(text: &str, number_format: Comma) -> Option<Number> {
    let (integer, fraction) = number_format.split_digits(text)?;
    let scale = BigInt::from(10).pow(fraction.len() as u32);
    Number::from_big(BigRational::new((integer + fraction).parse().ok()?, scale))
}

/// Parses with the default locale, in which an ambiguous point is a decimal separator.
impl FromStr for Number {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Self, ParseNumberError> {
        Self::parse_localized(text, Locale::default())
    }
}

/// Formats exactly: as a decimal if at most 6 decimal places suffice, otherwise as a fraction.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(integer) = self.to_i64() {
            return write!(f, "{integer}");
        }
        match (0..=6).find(|&decimal_places| {
            self.round_to_decimals(decimal_places, Rounding::Down).as_ref() == Some(self)
        }) {
            Some(decimal_places) => f.write_str(&self.format_fixed(decimal_places)),
            None => write!(f, "{}", self.to_big()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_signs_separators_fractions_and_percentages() {
        let cases = [
            ("+3", "3"),
            ("−1", "-1"),
            ("1,5", "1.5"),
            ("0,125", "0.125"),
            ("1,000,000", "1000000"),
            ("1 200", "1200"),
        ];
        for (input, expected) in cases.into_iter().chain([
            ("1/3", "1/3"),
            ("1½", "1.5"),
            ("42%", "0.42"),
            ("010", "10"),
            (".5", "0.5"),
        ]) {
            assert_eq!(input.parse::<Number>().unwrap().to_string(), expected);
        }
        assert!(matches!("1,250".parse::<Number>(), Err(ParseNumberError::Ambiguous(_))));
        for text in ["", "-", "2d6", "1.2.3", "1/0", "5.", "e5", "1e99999"] {
            assert_eq!(text.parse::<Number>(), Err(ParseNumberError::Invalid), "{text}");
        }
    }

    #[test]
    fn percent_never_rounds_to_0_or_100() {
        let format_percent =
            |text: &str, decimal_places| text.parse::<Number>().unwrap().format_percent(decimal_places);
        assert_eq!(
            [format_percent("5/12", 0), format_percent("1/1000", 0), format_percent("9999/10000", 1)],
            ["42%", "<1%", ">99.9%"]
        );
    }
}
