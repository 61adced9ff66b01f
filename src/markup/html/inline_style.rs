//! The CSS of a `style` attribute that has an equivalent in the document tree.

use crate::document::{Insets, PagePosition, StyleOverrides};
use crate::markup::style_attributes::set_style_attribute;
use crate::style::{Color, Pt, WHITE, compute_contrast};

/// The width and the height of US Letter, the page to which a brew's percentages refer.
const PAGE_SIZE: (Pt, Pt) = (Pt(612.0), Pt(792.0));

/// A text colour with less contrast against white was chosen for a background that is not kept.
const MIN_TEXT_CONTRAST: f32 = 3.0;

/// Sets the properties of `style` in `overrides`. As in a browser, an invalid declaration is ignored.
pub(super) fn apply_inline_style(overrides: &mut StyleOverrides, style: &str) {
    let (style, mut insets) = (style.to_ascii_lowercase(), Insets::default());
    for (property, value) in style.split(';').filter_map(|declaration| declaration.split_once(':')) {
        let value = value.trim_end().trim_end_matches("!important").trim();
        match property.trim() {
            "color" => {
                let is_legible = |color: &Color| compute_contrast(*color, WHITE) >= MIN_TEXT_CONTRAST;
                overrides.color = value.parse().ok().filter(is_legible);
            }
            "text-align" => _ = set_style_attribute(overrides, "align", value),
            "column-span" => _ = set_style_attribute(overrides, "span", value),
            name @ ("width" | "float") => _ = set_style_attribute(overrides, name, value),
            "height" => {
                overrides.height = parse_css_length(value, PAGE_SIZE.1).filter(|height| *height > Pt::ZERO)
            }
            "position" if value == "absolute" => overrides.position = Some(PagePosition::Absolute),
            "top" => insets.top = parse_css_length(value, PAGE_SIZE.1),
            "bottom" => insets.bottom = parse_css_length(value, PAGE_SIZE.1),
            "left" => insets.left = parse_css_length(value, PAGE_SIZE.0),
            "right" => insets.right = parse_css_length(value, PAGE_SIZE.0),
            _ => {}
        }
    }
    if overrides.position == Some(PagePosition::Absolute) && insets != Insets::default() {
        overrides.insets = Some(Box::new(insets));
    }
}

/// Parses a length that may be negative, or a percentage of `full_length`.
fn parse_css_length(text: &str, full_length: Pt) -> Option<Pt> {
    let parse_scaled = |number: &str, factor: f32| {
        number.parse::<f32>().ok().filter(|number| number.abs() < 1e5).map(|number| Pt(number * factor))
    };
    match (text.strip_suffix("px"), text.strip_suffix('%')) {
        (Some(pixels), _) => parse_scaled(pixels, 0.75),
        (_, Some(percentage)) => parse_scaled(percentage, full_length.0 / 100.0),
        _ => text.parse().ok(),
    }
}
