//! Numbers and dates as a spreadsheet displays them.

use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::grid::CellContent;
use crate::data::{NodeKind, NumberSource};
use crate::locale::{Comma, Locale};

/// The format of a date whose own format depends on the settings of the reader's computer.
pub(super) const DATE_FORMAT: &str = "yyyy-mm-dd";
pub(super) const DATE_TIME_FORMAT: &str = "yyyy-mm-dd hh:mm";

/// The serial number of the day after 31 December 9999, the last that a spreadsheet displays.
const MAX_DATE_SERIAL: f64 = 2_958_466.0;

/// The largest denominator of a fraction that is recovered from a float.
const MAX_DENOMINATOR: u16 = 1000;

/// Formats numbers with the separators of a book's language. A workbook does not record those of its author.
pub(super) struct CellFormatter {
    locale: Locale,
    options: FormatOptions,
}

impl CellFormatter {
    pub(super) fn new(locale: Locale, date_system: DateSystem) -> Self {
        let (decimal_separator, thousands_separator) = locale.get_separators();
        let symbols = ssfmt::Locale { decimal_separator, thousands_separator, ..ssfmt::Locale::en_us() };
        Self { locale, options: FormatOptions { date_system, locale: symbols } }
    }

    /// Formats `value` with `format`, or else with the General format. Returns `None` if that displays nothing.
    pub(super) fn format_number(&self, value: f64, format: Option<&NumberFormat>) -> Option<CellContent> {
        match format.filter(|format| !format.is_text_format()) {
            Some(format) if format.is_date_format() && !(0.0..MAX_DATE_SERIAL).contains(&value) => {
                Some(CellContent::Error("#####".into()))
            }
            Some(format) if format.is_date_format() => {
                CellContent::from_text(&format.format(value, &self.options))
            }
            Some(format) => parse_displayed_number(&format.format(value, &self.options), value),
            None => Some(self.format_general(value)),
        }
    }

    /// A typed decimal keeps all its digits, and one that does not end gets as many as a spreadsheet shows.
    fn format_general(&self, value: f64) -> CellContent {
        let text = to_finite_decimal(value).map_or_else(
            || ssfmt::format_default(value, "General").unwrap_or_else(|_| value.to_string()),
            |decimal| decimal.to_string(),
        );
        let source =
            if value.fract() == 0.0 { NumberSource::Text(Comma::Thousands) } else { to_exact_number(value) };
        CellContent::Value(NodeKind::Number(self.locale.comma().localize_digits(&text).into(), source))
    }

    /// Formats the text of a cell with `format`, which may add to it or hide it.
    pub(super) fn format_text(&self, text: &str, format: Option<&NumberFormat>) -> Option<CellContent> {
        match format {
            Some(format) if !text.trim().is_empty() => {
                CellContent::from_text(&format.format_text(text, &self.options))
            }
            _ => CellContent::from_text(text),
        }
    }
}

fn round_to_digits(value: f64, digit_count: usize) -> f64 {
    // Adding 0 removes the sign of a negative zero.
    format!("{value:.0$e}", digit_count - 1).parse().unwrap_or(value) + 0.0
}

/// Returns `value` without the error of binary arithmetic, unless its digits do not end.
fn to_finite_decimal(value: f64) -> Option<f64> {
    let rounded = round_to_digits(value, 15);
    (rounded.fract() == 0.0 || rounded == round_to_digits(value, 13)).then_some(rounded)
}

/// Returns `value` as a decimal, or as the fraction that it approximates, so that three thirds add up to 1.
fn to_exact_number(value: f64) -> NumberSource {
    let find_fraction = || {
        (2..=MAX_DENOMINATOR).find_map(|denominator| {
            let product = value * f64::from(denominator);
            let is_integer = (product - product.round()).abs() < product.abs() * 1e-14;
            is_integer.then_some((product.round(), denominator))
        })
    };
    let (numerator, denominator) =
        (to_finite_decimal(value).map(|decimal| (decimal, 1)).or_else(find_fraction))
            .unwrap_or_else(|| (round_to_digits(value, 15), 1));
    NumberSource::Cell { numerator, denominator }
}

/// Formats an ISO 8601 date and time, omitting a time of midnight.
pub(super) fn format_iso_date(text: &str) -> Option<CellContent> {
    let text = text.trim_end_matches('Z').trim_end_matches(".000").trim_end_matches("T00:00:00");
    CellContent::from_text(&text.replace('T', " "))
}

/// Returns the content of a cell that stores `stored_value` and displays `text`. Its value is the displayed one, so
/// that the book's sums agree with the numbers that it prints.
pub(super) fn parse_displayed_number(text: &str, stored_value: f64) -> Option<CellContent> {
    // Accounting and fraction formats pad with spaces.
    let text = text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let is_digit = |c: char| c.is_ascii_digit();
    // A format such as `0"d6"` or `"T"0` makes a roll or a code.
    let is_code = text
        .match_indices(is_digit)
        .any(|(offset, _)| text[..offset].ends_with(|c: char| c.is_ascii_alphabetic()));
    let (Some(start), Some(last), false) = (text.find(is_digit), text.rfind(is_digit), is_code) else {
        return CellContent::from_text(&text);
    };
    let digits = &text[start..=last];
    let is_exact_integer = text.parse::<i64>().is_ok_and(|integer| integer as f64 == stored_value);
    let is_fraction = text == digits && digits.contains('/') && !digits.contains(' ');
    let source = if is_exact_integer || is_fraction {
        NumberSource::Text(Comma::Thousands)
    } else {
        let exponent = if text.contains('%') { "e-2" } else { "" };
        let measure_error = |value: &f64| (value - stored_value).abs();
        let max_error = if text.contains('%') { 0.01 } else { 1.0 };
        let displayed_value = [Comma::Thousands, Comma::Decimal]
            .into_iter()
            .filter_map(|comma| {
                let (integer, fraction) = comma.split_digits(digits)?;
                Some(format!("{integer}.{fraction}{exponent}").parse::<f64>().ok()?.copysign(stored_value))
            })
            .filter(|value| measure_error(value) < max_error)
            .min_by(|left, right| measure_error(left).total_cmp(&measure_error(right)));
        to_exact_number(displayed_value.unwrap_or(stored_value))
    };
    Some(CellContent::Value(NodeKind::Number(text.into(), source)))
}
