//! Borders, image frames, shadows and ornaments.

use super::tokens::{parse_keyword, parse_number, split_words};
use super::{ColorValue, Dimension, ImageReference, Length, Unit};
use crate::source::Span;

/// `WIDTH STYLE COLOR` in any order, or `none`.
#[derive(Debug, Clone, PartialEq)]
pub struct Border {
    /// The thickness.
    pub width: Length,
    /// `None` for `none`.
    pub style: Option<LineStyle>,
    /// The colour.
    pub color: ColorValue,
}

/// The pattern of a border.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineStyle {
    /// One line.
    Solid,
    /// Long dashes.
    Dashed,
    /// Square dots.
    Dotted,
    /// Two lines, each a third of the width.
    Double,
}

impl LineStyle {
    /// Each style's keyword.
    pub const KEYWORDS: [(&str, Self); 4] = [
        ("solid", Self::Solid),
        ("dashed", Self::Dashed),
        ("dotted", Self::Dotted),
        ("double", Self::Double),
    ];
}

impl Border {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (mut width, mut style, mut color) = (None, Some(LineStyle::Solid), None);
        for word in split_words(text) {
            if word == "none" {
                style = None;
            } else if let Ok(keyword) = parse_keyword(word, &LineStyle::KEYWORDS) {
                style = Some(keyword);
            } else if word.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-')) {
                width = Some(Length::parse_non_negative(word)?);
            } else if let (None, Ok(value)) = (&color, ColorValue::parse(word)) {
                color = Some(value);
            } else {
                return Err(format!(
                    "expected a width, a colour, or one of solid, dashed, dotted, double, none; found `{word}`"
                ));
            }
        }
        let width = width.unwrap_or(Dimension(1.0, Unit::Point).into());
        Ok(Self { width, style, color: color.unwrap_or(ColorValue::Text) })
    }
}

/// `IMAGE SLICE% / WIDTH [round]`: an image cut into four corners and four edges.
#[derive(Debug, Clone, PartialEq)]
pub struct BorderImage {
    /// The image.
    pub image: ImageReference,
    /// The fraction of the image's width and height that a corner takes.
    pub slice: f32,
    /// The printed size of a corner.
    pub width: Length,
    /// Whether the edges are tiled, and not stretched.
    pub is_tiled: bool,
}

impl BorderImage {
    pub(super) fn parse(text: &str, span: Span) -> Result<Option<Self>, String> {
        let create_error = || format!("expected a value such as `frame.png 25% / 12pt`, found `{text}`");
        let (image, slice, width, is_tiled) = match split_words(text)[..] {
            ["none"] => return Ok(None),
            [image, slice, "/", width] | [image, slice, "/", width, "stretch"] => {
                (image, slice, width, false)
            }
            [image, slice, "/", width, "round" | "repeat"] => (image, slice, width, true),
            _ => return Err(create_error()),
        };
        let slice = parse_number(slice, "%").filter(|percent| (1.0..50.0).contains(percent));
        Ok(Some(Self {
            image: ImageReference::parse(image, span).ok_or_else(create_error)?,
            slice: slice.ok_or_else(|| format!("expected a slice from 1% to 49%, found `{text}`"))? / 100.0,
            width: Length::parse_non_negative(width)?,
            is_tiled,
        }))
    }
}

/// `X Y COLOR`: an unblurred copy of the box behind it.
#[derive(Debug, Clone, PartialEq)]
pub struct Shadow {
    /// The horizontal and the vertical offset.
    pub offset: [Length; 2],
    /// The colour.
    pub color: ColorValue,
}

impl Shadow {
    pub(super) fn parse(text: &str) -> Result<Option<Self>, String> {
        match split_words(text)[..] {
            ["none"] => Ok(None),
            [x, y, color] | [x, y, "0", color] => {
                Ok(Some(Self { offset: [x.parse()?, y.parse()?], color: ColorValue::parse(color)? }))
            }
            _ => Err(format!("expected two offsets and a colour, such as `3pt 3pt black`, found `{text}`")),
        }
    }
}

/// `SHAPE HEIGHT [COLOR]`: the figure in the middle of a rule.
#[derive(Debug, Clone, PartialEq)]
pub struct Ornament {
    /// The figure.
    pub shape: OrnamentShape,
    /// Its height.
    pub height: Length,
    /// The colour of a polygon.
    pub color: ColorValue,
}

/// The figure of an ornament.
#[derive(Debug, Clone, PartialEq)]
pub enum OrnamentShape {
    /// A regular polygon with this many vertices, one of them at the top.
    Polygon(u8),
    /// An image.
    Image(ImageReference),
}

impl Ornament {
    pub(super) fn parse(text: &str, span: Span) -> Result<Option<Self>, String> {
        let (shape, height, color) = match split_words(text)[..] {
            ["none"] => return Ok(None),
            [shape, height] => (shape, height, ColorValue::Accent),
            [shape, height, color] => (shape, height, ColorValue::parse(color)?),
            _ => return Err(format!("expected a shape or an image and its height, found `{text}`")),
        };
        let shape = match ImageReference::parse(shape, span) {
            Some(image) => OrnamentShape::Image(image),
            None => OrnamentShape::Polygon(parse_keyword(
                shape,
                &[("triangle", 3), ("diamond", 4), ("pentagon", 5), ("hexagon", 6)],
            )?),
        };
        Ok(Some(Self { shape, height: Length::parse_non_negative(height)?, color }))
    }
}
