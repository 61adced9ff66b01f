//! The notations of numbered lists.

use super::ListMarker;

const ROMAN_NUMERALS: [(u64, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

impl ListMarker {
    /// Parses the `type` attribute of `<ol>`.
    pub fn from_html_type(name: &str) -> Self {
        let markers = [Self::LowerAlpha, Self::UpperAlpha, Self::LowerRoman, Self::UpperRoman];
        markers.into_iter().find(|marker| marker.format_number(1) == name).unwrap_or_default()
    }

    /// Formats `number` as a browser does: in decimal if the notation cannot express it.
    pub fn format_number(self, mut number: u64) -> String {
        let mut text = String::new();
        match self {
            Self::LowerAlpha | Self::UpperAlpha if number > 0 => {
                while number > 0 {
                    text.insert(0, char::from(b'a' + ((number - 1) % 26) as u8));
                    number = (number - 1) / 26;
                }
            }
            Self::LowerRoman | Self::UpperRoman if (1..4000).contains(&number) => {
                for (value, numeral) in ROMAN_NUMERALS {
                    text += &numeral.repeat((number / value) as usize);
                    number %= value;
                }
            }
            _ => return number.to_string(),
        }
        if matches!(self, Self::UpperAlpha | Self::UpperRoman) { text.to_uppercase() } else { text }
    }
}
