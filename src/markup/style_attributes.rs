//! The values of style attributes, which HTML tags and attribute lists share.

use crate::document::{Align, ImageFit, PagePosition, Side, StyleOverrides, Width, Wrap};
use crate::style::Pt;

/// The names that [`set_style_attribute`] accepts.
pub(super) const STYLE_ATTRIBUTES: [&str; 10] =
    ["color", "align", "size", "width", "height", "fit", "float", "wrap", "position", "span"];

/// Adds the whitespace-separated `classes` to `overrides`.
pub(super) fn add_classes(overrides: &mut StyleOverrides, classes: &str) {
    overrides.classes.extend(classes.split_whitespace().map(|class| class.to_lowercase().into()));
}

/// Sets the attribute `name`, one of [`STYLE_ATTRIBUTES`]. A bare number is a length in pixels.
pub(super) fn set_style_attribute(
    overrides: &mut StyleOverrides,
    name: &str,
    value: &str,
) -> Result<(), String> {
    use PagePosition::{Bottom, Page, Spread, Top};
    let parse_size = || parse_pixels(value).map_or_else(|| parse_length(value), Ok);
    let percentage = value.strip_suffix('%').and_then(parse_positive_number);
    match name {
        "color" => overrides.color = Some(value.parse()?),
        "align" => overrides.align = Some(parse_alignment(value)?),
        "size" => overrides.scale = Some(parse_scale(value)?),
        "width" | "height" if value == "auto" => {}
        "width" if value == "fit" => overrides.width = Some(Width::Fit),
        "width" if let Some(percentage) = percentage => {
            overrides.width = Some(Width::Flex(percentage.min(100.0) / 100.0));
        }
        "width" => overrides.width = Some(Width::Fixed(parse_size()?)),
        "height" => overrides.height = Some(parse_size()?),
        "fit" => {
            let fits = [("cover", ImageFit::Cover), ("contain", ImageFit::Contain), ("fill", ImageFit::Fill)];
            overrides.fit = Some(parse_keyword(name, value, &fits)?);
        }
        "float" => {
            let sides = [("left", Some(Side::Left)), ("right", Some(Side::Right)), ("none", None)];
            overrides.float = parse_keyword(name, value, &sides)?;
        }
        "wrap" => {
            overrides.wrap = parse_keyword(name, value, &[("box", Wrap::Box), ("contour", Wrap::Contour)])?
        }
        "position" => {
            let positions = [("top", Top), ("bottom", Bottom), ("page", Page), ("spread", Spread)];
            overrides.position = Some(parse_keyword(name, value, &positions)?);
        }
        "span" => overrides.spans_columns = parse_keyword(name, value, &[("all", true), ("none", false)])?,
        _ => return Err(format!("unknown attribute `{name}`")),
    }
    Ok(())
}

/// Looks up `value` in `keywords`, ignoring case. `name` is the attribute, for the error message.
pub(super) fn parse_keyword<T: Copy>(name: &str, value: &str, keywords: &[(&str, T)]) -> Result<T, String> {
    let found = keywords.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(value));
    found.map(|&(_, parsed)| parsed).ok_or_else(|| {
        let expected: Vec<_> = keywords.iter().map(|(keyword, _)| format!("`{keyword}`")).collect();
        format!("`{name}` must be one of {}, found `{value}`", expected.join(", "))
    })
}

/// Parses `text` as a length in CSS pixels.
pub(super) fn parse_pixels(text: &str) -> Option<Pt> {
    parse_positive_number(text.trim_end_matches("px")).map(|pixels| Pt(pixels * 0.75))
}

pub(super) fn parse_positive_number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number| (0.01..1e5).contains(number))
}

pub(super) fn parse_length(text: &str) -> Result<Pt, String> {
    text.parse().map(|length: Pt| length.max(Pt::ZERO))
}

pub(super) fn parse_alignment(text: &str) -> Result<Align, String> {
    match text.to_ascii_lowercase().as_str() {
        "left" => Ok(Align::Left),
        "center" | "centre" => Ok(Align::Center),
        "right" => Ok(Align::Right),
        _ => Err(format!("`align` must be `left`, `center` or `right`, found `{text}`")),
    }
}

fn parse_scale(text: &str) -> Result<f32, String> {
    let factor = text
        .strip_suffix('%')
        .map_or_else(|| parse_positive_number(text), |percent| Some(parse_positive_number(percent)? / 100.0));
    factor
        .filter(|factor| (0.1..=20.0).contains(factor))
        .ok_or_else(|| format!("`size` must be a factor from 0.1 to 20, such as 1.5, found `{text}`"))
}
