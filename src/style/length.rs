//! Lengths that are relative to the font, the container or the page.

use std::str::FromStr;

use super::Pt;
use super::tokens::{parse_number, split_function, split_list, split_words};

/// The unit of a [`Dimension`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Points. Every absolute unit is converted to it.
    Point,
    /// `em`: the element's font size.
    Em,
    /// `pem`: the font size of the surrounding text.
    ParentEm,
    /// `%`: of the container's width, or in `font_size` of the surrounding font size.
    Percent,
    /// `cqw`: a hundredth of the container's width.
    ContainerWidth,
    /// `vw`: a hundredth of the page's width.
    ViewportWidth,
    /// `vh`: a hundredth of the page's height.
    ViewportHeight,
    /// `vmin`: a hundredth of the page's shorter side.
    ViewportMin,
    /// `auto`, which resolves to 0.
    Auto,
}

/// A number and its unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dimension(pub f32, pub Unit);

/// A dimension, with the bounds that `min()`, `max()` or `clamp()` give it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Length {
    /// The preferred value.
    pub value: Dimension,
    /// The lower bound.
    pub min: Option<Dimension>,
    /// The upper bound.
    pub max: Option<Dimension>,
}

/// The lengths that relative units refer to.
#[derive(Debug, Clone, Copy)]
pub struct LengthContext {
    /// The element's font size.
    pub em: Pt,
    /// The font size of the surrounding text.
    pub parent_em: Pt,
    /// The length of `100%`.
    pub percent_basis: Pt,
    /// The width of the container.
    pub container_width: Pt,
    /// The width and height of the page or card.
    pub viewport: [Pt; 2],
}

/// One value for each side of a box.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sides<T> {
    /// The top side.
    pub top: T,
    /// The right side.
    pub right: T,
    /// The bottom side.
    pub bottom: T,
    /// The left side.
    pub left: T,
}

impl<T> Sides<T> {
    /// Returns the values in CSS's order: top, right, bottom, left.
    pub fn into_array(self) -> [T; 4] {
        [self.top, self.right, self.bottom, self.left]
    }
}

impl<T> From<[T; 4]> for Sides<T> {
    fn from([top, right, bottom, left]: [T; 4]) -> Self {
        Self { top, right, bottom, left }
    }
}

impl Dimension {
    fn resolve(self, context: &LengthContext) -> Pt {
        let (Self(number, unit), [width, height]) = (self, context.viewport);
        match unit {
            Unit::Point => Pt(number),
            Unit::Em => context.em * number,
            Unit::ParentEm => context.parent_em * number,
            Unit::Percent => context.percent_basis * (number / 100.0),
            Unit::ContainerWidth => context.container_width * (number / 100.0),
            Unit::ViewportWidth => width * (number / 100.0),
            Unit::ViewportHeight => height * (number / 100.0),
            Unit::ViewportMin => width.min(height) * (number / 100.0),
            Unit::Auto => Pt::ZERO,
        }
    }
}

impl FromStr for Dimension {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (_, suffix) = text.split_at(text.find(|c: char| c.is_alphabetic() || c == '%').unwrap_or(0));
        let (factor, unit) = match suffix {
            "auto" if text == suffix => return Ok(Self(0.0, Unit::Auto)),
            "em" => (1.0, Unit::Em),
            "pem" => (1.0, Unit::ParentEm),
            "%" => (1.0, Unit::Percent),
            "cqw" => (1.0, Unit::ContainerWidth),
            "vw" => (1.0, Unit::ViewportWidth),
            "vh" => (1.0, Unit::ViewportHeight),
            "vmin" => (1.0, Unit::ViewportMin),
            "px" => (0.75, Unit::Point),
            _ => return text.parse().map(|Pt(points)| Self(points, Unit::Point)),
        };
        let number = parse_number(text, suffix).ok_or_else(|| format!("`{text}` is not a length"))?;
        Ok(Self(number * factor, unit))
    }
}

impl Length {
    /// Converts the length to points.
    pub fn resolve(&self, context: &LengthContext) -> Pt {
        let value = self.value.resolve(context);
        let value = self.max.map_or(value, |max| value.min(max.resolve(context)));
        self.min.map_or(value, |min| value.max(min.resolve(context)))
    }

    /// Whether it was written as `auto`.
    pub fn is_auto(&self) -> bool {
        self.value.1 == Unit::Auto
    }

    pub(super) fn parse_non_negative(text: &str) -> Result<Self, String> {
        let length: Self = text.parse()?;
        match [Some(length.value), length.min, length.max].iter().flatten().all(|part| part.0 >= 0.0) {
            true => Ok(length),
            false => Err(format!("expected a length that is not negative, found `{text}`")),
        }
    }
}

impl From<Dimension> for Length {
    fn from(value: Dimension) -> Self {
        Self { value, min: None, max: None }
    }
}

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((name, arguments)) = split_function(text) else {
            return text.parse::<Dimension>().map(Self::from);
        };
        let arguments: Vec<_> =
            split_list(arguments).into_iter().map(str::parse).collect::<Result<_, _>>()?;
        match (name, &arguments[..]) {
            ("min", &[value, max]) => Ok(Self { value, min: None, max: Some(max) }),
            ("max", &[value, min]) => Ok(Self { value, min: Some(min), max: None }),
            ("clamp", &[min, value, max]) => Ok(Self { value, min: Some(min), max: Some(max) }),
            _ => Err(format!("expected `min(a, b)`, `max(a, b)` or `clamp(a, b, c)`, found `{text}`")),
        }
    }
}

/// Expands the one to four words of `margin` or `padding` to top, right, bottom and left.
pub(super) fn expand_sides(text: &str) -> Result<[&str; 4], String> {
    match split_words(text)[..] {
        [all] => Ok([all; 4]),
        [vertical, horizontal] => Ok([vertical, horizontal, vertical, horizontal]),
        [top, horizontal, bottom] => Ok([top, horizontal, bottom, horizontal]),
        [top, right, bottom, left] => Ok([top, right, bottom, left]),
        _ => Err(format!("expected one to four lengths, found `{text}`")),
    }
}
