//! The style attributes that a source gives to one element.

use ecow::{EcoString, EcoVec};

use crate::style::{Color, Pt};

/// The style attributes of an element. A property that is `None` is inherited.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StyleOverrides {
    /// `class`: the names of the styles that apply, in lower case. A later one overrides an earlier one.
    pub classes: EcoVec<EcoString>,
    /// `color`: overrides the accent color inside the element.
    pub color: Option<Color>,
    /// `align`.
    pub align: Option<Align>,
    /// `size`: the font size multiplier.
    pub scale: Option<f32>,
    /// `width`: in a row, the element's width.
    pub width: Option<Width>,
    /// `height`: the minimum height.
    pub height: Option<Pt>,
    /// `fit`: how an image is scaled to its zone, or to its `width` and `height`.
    pub fit: Option<ImageFit>,
    /// `float`: the side of the column that the element takes, with the text beside it.
    pub float: Option<Side>,
    /// `wrap`: the shape that the text beside a float follows.
    pub wrap: Wrap,
    /// `position`: where the element goes on the page, outside the flow of the text.
    pub position: Option<PagePosition>,
    /// `span=all`: whether the element is as wide as all columns together.
    pub spans_columns: bool,
    /// The distances from the page's edges, for [`PagePosition::Absolute`].
    pub insets: Option<Box<Insets>>,
}

/// How an image is scaled to a box, as in CSS's `object-fit`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageFit {
    /// It fills the box, and the excess is cropped.
    Cover,
    /// All of it is inside the box.
    Contain,
    /// It is stretched to the box.
    Fill,
}

/// A side of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The left side.
    Left,
    /// The right side.
    Right,
}

/// The shape that text follows beside a float.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The bounding box.
    #[default]
    Box,
    /// The opaque pixels of the image.
    Contour,
}

/// A position on the page, outside the flow of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PagePosition {
    /// Across the top of the page.
    Top,
    /// Across the bottom of the page.
    Bottom,
    /// A page of its own.
    Page,
    /// Two facing pages of its own.
    Spread,
    /// At the [`Insets`] that were chosen for another tool's page.
    Absolute,
}

/// CSS's `top`, `right`, `bottom` and `left`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Insets {
    /// The distance from the top edge.
    pub top: Option<Pt>,
    /// The distance from the right edge.
    pub right: Option<Pt>,
    /// The distance from the bottom edge.
    pub bottom: Option<Pt>,
    /// The distance from the left edge.
    pub left: Option<Pt>,
}

/// The width of one element of a row, a field or an image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Width {
    /// A length, such as `20mm`.
    Fixed(Pt),
    /// A weight for distributing the remaining width, such as `2`. The default is 1. Outside a row,
    /// a fraction of the available width.
    Flex(f32),
    /// `fit`: as wide as the content.
    Fit,
}

/// Horizontal alignment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    /// Flush left.
    Left,
    /// Centred.
    Center,
    /// Flush right.
    Right,
}
