//! The layers of a `background`.

use std::sync::Arc;

use ecow::EcoString;

use super::tokens::{parse_number, split_function, split_list, split_words, strip_quotes};
use super::{Color, ColorContext, ColorValue, Dimension, Length, Rgba, Unit, mix_colors};
use crate::image::has_image_extension;
use crate::source::Span;

/// An image that a style names.
#[derive(Debug, Clone, PartialEq)]
pub struct ImageReference {
    /// A path in the book's directory, or `builtin:` and a path under `templates/presets/`.
    pub path: EcoString,
    /// The span of the property value.
    pub span: Span,
}

impl ImageReference {
    /// Parses `url(PATH)`, or a path with the extension of an image.
    pub(super) fn parse(text: &str, span: Span) -> Option<Self> {
        let path = match split_function(text) {
            Some(("url", path)) => strip_quotes(path.trim()),
            _ => Some(strip_quotes(text)).filter(|path| path.contains('.') && has_image_extension(path))?,
        };
        Some(Self { path: path.into(), span })
    }
}

/// One layer of a background.
#[derive(Debug, Clone, PartialEq)]
pub enum BackgroundLayer {
    /// A flat colour.
    Color(ColorValue),
    /// A gradient, and each colour with its offset from 0 to 1.
    Gradient(GradientShape, Vec<(ColorValue, f32)>),
    /// An image.
    Image(ImageReference, ImagePlacement),
    /// `hexagons(RADIUS, to right | to bottom, COLOR[, HIGHLIGHT])`: a grid that fades in. Without a highlight, the
    /// hexagons are outlines.
    Hexagons {
        /// The distance from a hexagon's centre to a vertex.
        radius: Length,
        /// Whether the density increases downwards, and not to the right.
        is_vertical: bool,
        /// The colour at the highest density.
        color: ColorValue,
        /// The colour of a few hexagons.
        highlight: Option<ColorValue>,
    },
}

impl BackgroundLayer {
    /// Returns the one colour that best represents this layer painted over `backdrop`.
    pub fn composite_over(
        &self,
        backdrop: Color,
        colors: &ColorContext,
        get_mean_color: impl FnOnce(&ImageReference) -> Option<Rgba>,
    ) -> Color {
        let composite = |color: &ColorValue| color.resolve(colors).composite_over(backdrop);
        match self {
            Self::Color(color) => composite(color),
            Self::Gradient(_, stops) => {
                // The mean of the segments between the stops, each weighted by its length.
                let last_stop = stops.last().map(|(color, _)| (color, 1.0));
                let points = stops.iter().map(|(color, offset)| (color, *offset)).chain(last_stop);
                let first_color = stops.first().map_or(backdrop, |(color, _)| composite(color));
                let (mut mean, mut previous) = (first_color, (first_color, 0.0));
                for (color, offset) in points.map(|(color, offset)| (composite(color), offset)) {
                    let weight = (offset - previous.1) / offset.max(f32::EPSILON);
                    mean = mix_colors(mean, mix_colors(previous.0, color, 0.5), weight);
                    previous = (color, offset);
                }
                mean
            }
            Self::Image(image, placement) if placement.fills_box() => {
                get_mean_color(image).map_or(backdrop, |color| color.composite_over(backdrop))
            }
            Self::Image(..) | Self::Hexagons { .. } => backdrop,
        }
    }
}

/// The geometry of a gradient.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GradientShape {
    /// Along a line, at this many degrees clockwise from upwards.
    Linear(f32),
    /// An ellipse from the centre to the corners.
    Radial,
}

/// The size, position and repetition of a background image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ImagePlacement {
    /// The size of one copy.
    pub size: ImageSize,
    /// For x and y: the alignment (0, 0.5 or 1), and the distance from that edge.
    pub position: [(f32, Option<Length>); 2],
    /// For x and y: whether the image is tiled.
    pub repeats: [bool; 2],
}

impl ImagePlacement {
    fn fills_box(&self) -> bool {
        let ImageSize::Explicit(lengths) = self.size else { return true };
        let is_full = |length: Length| length.value == Dimension(100.0, Unit::Percent);
        (0..2).all(|axis| self.repeats[axis] || lengths[axis].is_some_and(is_full))
    }
}

/// The size of a background image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ImageSize {
    /// The smallest size that covers the box.
    Cover,
    /// The largest size that fits in the box.
    Contain,
    /// The width and the height. `None` keeps the aspect ratio, or the intrinsic size if both are `None`.
    Explicit([Option<Length>; 2]),
}

/// Parses layers separated by commas, the topmost first.
pub(super) fn parse_background(text: &str, span: Span) -> Result<Arc<[BackgroundLayer]>, String> {
    let layers = split_list(text).into_iter().filter(|layer| *layer != "none");
    layers.map(|layer| parse_layer(layer, span)).collect()
}

fn parse_layer(text: &str, span: Span) -> Result<BackgroundLayer, String> {
    let words = split_words(text);
    // An unquoted path can contain spaces.
    let whole_path = ImageReference::parse(text, span).filter(|_| !text.starts_with("url("));
    if let Some(image) = whole_path {
        return Ok(BackgroundLayer::Image(image, parse_placement(&[])?));
    }
    if let Some(image) = ImageReference::parse(words[0], span) {
        let placement = words[1..].join(" ").replace('/', " / ");
        return Ok(BackgroundLayer::Image(image, parse_placement(&split_words(&placement))?));
    }
    match split_function(text).map(|(name, arguments)| (name, split_list(arguments))) {
        Some(("linear-gradient", arguments)) => {
            let angle = arguments.first().and_then(|direction| parse_direction(direction));
            let stops = parse_stops(&arguments[usize::from(angle.is_some())..])?;
            Ok(BackgroundLayer::Gradient(GradientShape::Linear(angle.unwrap_or(180.0)), stops))
        }
        Some(("radial-gradient", arguments)) => {
            Ok(BackgroundLayer::Gradient(GradientShape::Radial, parse_stops(&arguments)?))
        }
        Some(("hexagons", arguments)) => match arguments[..] {
            [radius, direction @ ("to right" | "to bottom"), color, ref highlight @ ..]
                if highlight.len() < 2 =>
            {
                Ok(BackgroundLayer::Hexagons {
                    radius: Length::parse_non_negative(radius)?,
                    is_vertical: direction == "to bottom",
                    color: ColorValue::parse(color)?,
                    highlight: highlight.first().map(|color| ColorValue::parse(color)).transpose()?,
                })
            }
            _ => Err(format!("expected a value such as `hexagons(1em, to right, accent)`, found `{text}`")),
        },
        _ => ColorValue::parse(text)
            .map(BackgroundLayer::Color)
            .map_err(|_| format!("`{text}` is not a colour, a gradient or the path of an image")),
    }
}

fn parse_direction(text: &str) -> Option<f32> {
    let mut words = split_words(text);
    words.sort_unstable();
    Some(match words[..] {
        ["to", "top"] => 0.0,
        ["right", "to", "top"] => 45.0,
        ["right", "to"] => 90.0,
        ["bottom", "right", "to"] => 135.0,
        ["bottom", "to"] => 180.0,
        ["bottom", "left", "to"] => 225.0,
        ["left", "to"] => 270.0,
        ["left", "to", "top"] => 315.0,
        _ => parse_number(text, "deg")?,
    })
}

/// Parses colour stops. Those without an offset are spaced evenly between their neighbours.
fn parse_stops(arguments: &[&str]) -> Result<Vec<(ColorValue, f32)>, String> {
    if arguments.len() < 2 {
        return Err(format!("expected at least 2 colours in a gradient, found {}", arguments.len()));
    }
    let stops: Vec<_> =
        arguments.iter().map(|stop| ColorValue::parse_with_percentage(stop)).collect::<Result<_, _>>()?;
    let mut offset = 0f32;
    let resolve_stop = |(index, (color, explicit_offset)): (usize, &(ColorValue, Option<f32>))| {
        let next_explicit = stops[index..].iter().enumerate().find_map(|(step, stop)| Some((step, stop.1?)));
        let (step_count, next_offset) = next_explicit.unwrap_or((stops.len() - 1 - index, 1.0));
        if index > 0 || explicit_offset.is_some() {
            offset += (next_offset - offset).max(0.0) / (step_count + 1) as f32;
        }
        (color.clone(), offset)
    };
    Ok(stops.iter().enumerate().map(resolve_stop).collect())
}

/// Parses `[POSITION] [/ SIZE] [REPEAT]`.
fn parse_placement(words: &[&str]) -> Result<ImagePlacement, String> {
    let (mut position, mut repeats, mut size) = ([(0.5, None); 2], [false; 2], None);
    let (mut axis, mut size_lengths) = (None, None::<Vec<Length>>);
    for &word in words {
        match (word, &mut size_lengths, axis.take()) {
            ("/", ..) => size_lengths = Some(Vec::new()),
            ("cover", ..) => size = Some(ImageSize::Cover),
            ("contain", ..) => size = Some(ImageSize::Contain),
            ("repeat" | "repeat-x" | "repeat-y" | "no-repeat", ..) => {
                repeats = ["repeat-x", "repeat-y"].map(|keyword| word == keyword || word == "repeat");
            }
            ("center", ..) => {}
            ("left" | "right" | "top" | "bottom", ..) => {
                let index = usize::from(matches!(word, "top" | "bottom"));
                position[index] = (f32::from(matches!(word, "right" | "bottom")), None);
                axis = Some(index);
            }
            (_, Some(lengths), _) if lengths.len() < 2 => lengths.push(Length::parse_non_negative(word)?),
            (_, None, Some(index)) => position[index].1 = Some(word.parse()?),
            _ => {
                return Err(format!(
                    "expected a position, `/ SIZE` or `repeat` after the image, found `{word}`"
                ));
            }
        }
    }
    let size = size.unwrap_or_else(|| match size_lengths {
        None if repeats == [false; 2] => ImageSize::Cover,
        lengths => {
            let mut lengths = lengths.unwrap_or_default();
            lengths.resize(2, Dimension(0.0, Unit::Auto).into());
            ImageSize::Explicit([0, 1].map(|index| Some(lengths[index]).filter(|length| !length.is_auto())))
        }
    });
    Ok(ImagePlacement { size, position, repeats })
}
