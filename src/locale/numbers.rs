//! Decimal and grouping separators.

use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;
use icu_decimal::options::GroupingStrategy;
use icu_locale_core::LanguageIdentifier;

use super::Locale;

/// Grouping separators that are a decimal separator in no language.
const UNAMBIGUOUS_GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// The function of a comma in a number. A period has the other function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comma {
    /// `1,5` is one and a half, and `1.500` is fifteen hundred.
    Decimal,
    /// `1,500` is fifteen hundred, and `1.5` is one and a half.
    Thousands,
}

impl Comma {
    /// Converts `digits` from English separators to this format.
    pub fn localize_digits(self, digits: &str) -> String {
        let swap_separator = |character| match (character, self) {
            ('.', Self::Decimal) => ',',
            (',', Self::Decimal) => '.',
            _ => character,
        };
        digits.chars().map(swap_separator).collect()
    }

    /// The unsigned decimal `text` as its integer and fraction digits, if it is valid in this format.
    pub fn split_digits(self, text: &str) -> Option<(String, &str)> {
        let (decimal_separator, grouping_separator) =
            if self == Self::Decimal { (',', '.') } else { ('.', ',') };
        let (integer, fraction) = text.split_once(decimal_separator).unwrap_or((text, ""));
        let is_digits = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
        let mut groups = integer.split(|c| c == grouping_separator || UNAMBIGUOUS_GROUPING.contains(&c));
        let first_group = groups.next()?;
        let may_be_grouped = (1..=3).contains(&first_group.len()) && !first_group.starts_with('0');
        let is_valid = is_digits(first_group)
            && is_digits(fraction)
            && text.ends_with(|c: char| c.is_ascii_digit())
            && groups.all(|group| may_be_grouped && group.len() == 3 && is_digits(group));
        is_valid.then(|| (integer.chars().filter(char::is_ascii_digit).collect(), fraction))
    }
}

/// A number such as `1.200`, whose only separator is valid both as a decimal and as a grouping separator.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "is ambiguous: {as_decimal} if `{separator}` is a decimal separator, {as_grouped} if it separates thousands"
)]
pub struct AmbiguousNumber {
    /// `.` or `,`.
    pub separator: char,
    /// The value if `separator` is a decimal separator, without trailing zeros.
    pub as_decimal: String,
    /// The value if `separator` is a grouping separator.
    pub as_grouped: String,
}

impl AmbiguousNumber {
    /// The two interpretations of a `text` that is valid in both [`Comma`] formats. `None` if it has no separator.
    pub fn new(text: &str) -> Option<Self> {
        let separator = text.chars().find(|c| matches!(c, '.' | ','))?;
        Some(Self {
            separator,
            as_decimal: text.replace(',', ".").trim_end_matches('0').trim_end_matches('.').into(),
            as_grouped: text.replace(separator, ""),
        })
    }
}

/// A language's separators, from CLDR.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Separators {
    decimal: char,
    grouping: char,
}

impl Separators {
    /// Formats a sample, because the symbols themselves are outside ICU4X's stable API.
    pub(super) fn load(language: &LanguageIdentifier) -> Option<Self> {
        let formatter = DecimalFormatter::try_new(language.into(), GroupingStrategy::Always.into()).ok()?;
        let sample = formatter.format(&Decimal::try_from_str("12345.6").ok()?).to_string();
        let mut symbols = sample.chars().filter(|c| !c.is_numeric());
        Some(Self { grouping: symbols.next()?, decimal: symbols.next()? })
    }
}

impl Locale {
    /// The function of a comma in the language's numbers. Defaults to `Comma::Thousands` if the language is unknown.
    pub fn comma(self) -> Comma {
        if self.separators.is_some_and(|separators| separators.decimal == ',') {
            Comma::Decimal
        } else {
            Comma::Thousands
        }
    }

    /// The format of a number whose only `separator` is ambiguous. `None` if the language is unknown, or uses
    /// `separator` neither for decimals nor for grouping, such as `.` in French.
    pub fn resolve_separator(self, separator: char) -> Option<Comma> {
        self.separators
            .filter(|separators| [separators.decimal, separators.grouping].contains(&separator))
            .map(|_| self.comma())
    }

    /// The decimal and the grouping separator. Those of English if the language is unknown.
    pub fn get_separators(self) -> (char, char) {
        self.separators.map_or(('.', ','), |separators| (separators.decimal, separators.grouping))
    }

    /// Whether the language is declared or detected, so that its separators are known.
    pub fn has_number_format(self) -> bool {
        self.separators.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_follow_language_and_region() {
        let resolve_separators =
            |tag| ['.', ','].map(|separator| Locale::from_tag(tag).resolve_separator(separator));
        assert_eq!(resolve_separators(Some("de")), [Some(Comma::Decimal); 2]);
        assert_eq!(resolve_separators(Some("es_MX")), [Some(Comma::Thousands); 2]);
        assert_eq!(resolve_separators(Some("de-CH")), [Some(Comma::Thousands), None]);
        assert_eq!(resolve_separators(Some("fr")), [None, Some(Comma::Decimal)]);
        assert_eq!(resolve_separators(None), [None; 2]);
    }
}
