//! Converts colours and backgrounds to CSS that stays legible in the light and the dark scheme.

use super::CssWriter;
use super::values::LengthFormat;
use crate::html::palette::{DARKEST_LIGHT_BACKGROUND, LIGHTEST_DARK_BACKGROUND};
use crate::style::{
    BackgroundLayer, Color, ColorContext, ColorValue, GradientShape, Rgba, WHITE, ensure_contrast,
    select_text_color,
};

/// Converts the colours of one style.
#[derive(Debug, Clone, Copy)]
pub(super) struct ColorFormat {
    /// The colours around the element in print.
    pub(super) context: ColorContext,
    /// Whether `paper` and `tint` keep their printed colours, and do not follow the reader's colour scheme.
    pub(super) is_pinned: bool,
    /// The CSS for `accent`.
    pub(super) accent: &'static str,
}

pub(super) fn is_dark(color: Color) -> bool {
    select_text_color(color) == WHITE
}

pub(super) fn get_scheme_keyword(background: Color) -> &'static str {
    if is_dark(background) { "dark" } else { "light" }
}

impl ColorFormat {
    pub(super) fn format_color(&self, value: &ColorValue) -> String {
        match value {
            ColorValue::Accent if !self.accent.is_empty() => self.accent.into(),
            ColorValue::Text => "currentcolor".into(),
            ColorValue::Tint if !self.is_pinned => "var(--panel)".into(),
            ColorValue::Paper | ColorValue::Background if !self.is_pinned => "var(--paper)".into(),
            ColorValue::Mix(colors, ratio) => {
                let [first, second] = colors.each_ref().map(|color| self.format_color(color));
                format!("color-mix(in srgb, {first}, {second} {}%)", (ratio * 1000.0).round() / 10.0)
            }
            _ => match value.resolve(&self.context) {
                Rgba(color, 1.0) => color.to_string(),
                Rgba(color, alpha) => format!("{color}{:02x}", (alpha * 255.0).round() as u8),
            },
        }
    }

    /// Formats the colour of text whose background depends on the colour scheme.
    pub(super) fn format_adaptive_text_color(&self, value: &ColorValue) -> String {
        if matches!(value, ColorValue::Accent | ColorValue::Text) {
            return self.format_color(value);
        }
        if let ColorValue::Legible(colors) = value
            && matches!(colors[0], ColorValue::Mix(..))
            && is_adaptive(&colors[0])
        {
            return "var(--quiet)".into();
        }
        let color = value.resolve(&self.context).composite_over(self.context.background);
        let [on_light, on_dark] = [DARKEST_LIGHT_BACKGROUND, LIGHTEST_DARK_BACKGROUND].map(|background| {
            // The scheme of the printed page shows the colour as it is given.
            let is_like_print = is_dark(background) == is_dark(self.context.background);
            ensure_contrast(color, if is_like_print { self.context.background } else { background })
        });
        format!("light-dark({on_light}, {on_dark})")
    }
}

/// Whether `value` lets the colour of the page through, so that it suits either colour scheme.
pub(super) fn is_adaptive(value: &ColorValue) -> bool {
    match value {
        ColorValue::Literal(Rgba(_, alpha)) => *alpha <= 0.25,
        ColorValue::Tint | ColorValue::Paper | ColorValue::Background => true,
        ColorValue::Mix(colors, ratio) => {
            is_adaptive(&colors[0]) && *ratio <= 0.3 || is_adaptive(&colors[1]) && *ratio >= 0.2
        }
        _ => false,
    }
}

impl CssWriter<'_> {
    /// Returns the one colour that best represents `layers` on the page.
    pub(super) fn composite_background(
        &mut self,
        layers: &[BackgroundLayer],
        context: &ColorContext,
    ) -> Color {
        layers.iter().rev().fold(context.background, |backdrop, layer| {
            layer.composite_over(backdrop, context, |image| self.load_image(image)?.mean_color)
        })
    }

    pub(super) fn format_background(
        &mut self,
        layers: &[BackgroundLayer],
        colors: &ColorFormat,
        lengths: LengthFormat,
    ) -> String {
        let format_layer = |(index, layer): (usize, &BackgroundLayer)| match layer {
            BackgroundLayer::Color(color) if index + 1 == layers.len() => Some(colors.format_color(color)),
            // CSS allows a colour only as the bottom layer.
            BackgroundLayer::Color(color) => {
                Some(format!("linear-gradient({} 0 0)", colors.format_color(color)))
            }
            BackgroundLayer::Gradient(shape, stops) => {
                let format_stop = |(color, offset): &(ColorValue, f32)| {
                    format!("{} {}%", colors.format_color(color), (offset * 1000.0).round() / 10.0)
                };
                let stops = stops.iter().map(format_stop).collect::<Vec<_>>().join(", ");
                Some(match shape {
                    GradientShape::Linear(degrees) => format!("linear-gradient({degrees}deg, {stops})"),
                    GradientShape::Radial => format!("radial-gradient({stops})"),
                })
            }
            BackgroundLayer::Image(image, placement) => {
                Some(format!("{} {}", self.format_image_url(image)?, lengths.format_placement(placement)))
            }
            BackgroundLayer::Hexagons { .. } => None,
        };
        let layers: Vec<_> = layers.iter().enumerate().filter_map(format_layer).collect();
        if layers.is_empty() { "none".into() } else { layers.join(", ") }
    }
}
