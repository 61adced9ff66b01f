//! The values of the properties that describe text.

use std::sync::Arc;

use super::tokens::{parse_keyword, parse_number, split_list, split_words, strip_quotes};
use super::{Dimension, Length, Unit};
use crate::data::Spanned;
use crate::source::Span;

/// The role of a font family in the theme.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum FontFamily {
    /// Running text.
    #[default]
    Body,
    /// Titles and headings.
    Heading,
    /// Tables, boxes and labels.
    Sans,
    /// Code.
    Code,
    /// The list with this index in [`StyleSheet::custom_fonts`](super::StyleSheet::custom_fonts).
    Custom(u16),
}

/// The value of `font_family`.
#[derive(Debug, Clone, PartialEq)]
pub enum FontSelection {
    /// One of the theme's fonts.
    Role(FontFamily),
    /// Font files or family names.
    Named(Arc<[Spanned<String>]>),
}

impl FontSelection {
    pub(super) fn parse(text: &str, span: Span) -> Self {
        let find_role = |name| match name {
            "body" | "serif" => Some(FontFamily::Body),
            "heading" => Some(FontFamily::Heading),
            "sans" | "sans-serif" => Some(FontFamily::Sans),
            "code" | "monospace" => Some(FontFamily::Code),
            _ => None,
        };
        find_role(text).map(Self::Role).unwrap_or_else(|| {
            // The bundled fonts are always the fallback, so a generic family at the end adds nothing.
            let names = split_list(text).into_iter().filter(|name| find_role(name).is_none());
            Self::Named(names.map(|name| Spanned { value: strip_quotes(name).into(), span }).collect())
        })
    }
}

/// The value of `text_transform`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum LetterCase {
    /// As written.
    #[default]
    Unchanged,
    /// Capitals.
    Upper,
    /// Lower case.
    Lower,
}

/// The value of `text_align`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextAlign {
    /// Flush left.
    Left,
    /// Centred.
    Center,
    /// Flush right.
    Right,
    /// Flush on both sides.
    Justify,
}

/// The value of `text_decoration`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TextDecoration {
    /// No line.
    #[default]
    None,
    /// A line under the text.
    Underline,
    /// A line through the text.
    LineThrough,
}

/// The value of `font_variant_numeric`. A feature that is `None` is inherited.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NumericVariant {
    /// Whether all digits have the same width.
    pub is_tabular: Option<bool>,
    /// Whether digits are as tall as capitals, in a font whose default digits are not.
    pub is_lining: Option<bool>,
}

impl NumericVariant {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let keywords = [
            ("normal", (Some(false), Some(false))),
            ("tabular-nums", (Some(true), None)),
            ("proportional-nums", (Some(false), None)),
            ("lining-nums", (None, Some(true))),
        ];
        split_words(text).into_iter().try_fold(Self::default(), |variant, word| {
            let (is_tabular, is_lining) = parse_keyword(word, &keywords)?;
            Ok(Self {
                is_tabular: is_tabular.or(variant.is_tabular),
                is_lining: is_lining.or(variant.is_lining),
            })
        })
    }
}

/// Returns whether the `font_weight` in `text` selects the bold font.
pub(super) fn parse_font_weight(text: &str) -> Result<bool, String> {
    match parse_number(text, "").filter(|weight| (1.0..=1000.0).contains(weight)) {
        Some(weight) => Ok(weight >= 550.0),
        None => parse_keyword(text, &[("normal", false), ("bold", true)]),
    }
}

pub(super) fn parse_font_size(text: &str) -> Result<Length, String> {
    let size = Length::parse_non_negative(text)?;
    if size.value.0 > 0.0 { Ok(size) } else { Err(format!("expected a size above 0, found `{text}`")) }
}

/// Parses a length, or a multiple of the font size.
pub(super) fn parse_line_height(text: &str) -> Result<Length, String> {
    match parse_number(text, "") {
        Some(ratio @ 0.5..=5.0) => Ok(Dimension(ratio, Unit::Em).into()),
        Some(_) => Err(format!("expected a length or a number from 0.5 to 5, found `{text}`")),
        None => parse_font_size(text),
    }
}

/// The leading of body text that has no `line_height`. Long lines and East Asian scripts need more.
pub fn select_body_leading(line_length_ems: f32, is_east_asian: bool) -> f32 {
    match (is_east_asian, line_length_ems > 30.0) {
        (true, _) => 1.6,
        (false, true) => 1.36,
        (false, false) => 1.28,
    }
}
