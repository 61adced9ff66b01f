//! Parses the attributes of `<zone>`.

use ecow::EcoString;

use super::StartTag;
use crate::document::{Group, GroupKind, StyleOverrides, Zone, ZoneExtent, ZoneLength, ZoneMask};
use crate::markup::BAD_MARKUP;
use crate::markup::parser::MarkupParser;
use crate::markup::style_attributes::{add_classes, parse_keyword, set_style_attribute};
use crate::source::Span;
use crate::style::{BLACK, Color, FontSelection, Pt, StyleProperties};

/// The attributes that `<zone>` supports, besides the global ones.
pub(super) const ZONE_ATTRIBUTES: &[&str] = &[
    "x",
    "y",
    "width",
    "height",
    "right",
    "bottom",
    "rotate",
    "align",
    "valign",
    "size",
    "color",
    "fit",
    "focus",
    "mask",
    "outline",
    "overflow",
    "min-font-size",
    "background",
    "border",
    "radius",
    "padding",
    "box-shadow",
    "font-family",
    "font-size",
    "font-weight",
    "font-style",
    "line-height",
    "letter-spacing",
    "text-transform",
];

const DEFAULT_OUTLINE_WIDTH: Pt = Pt(0.75);

impl MarkupParser<'_> {
    /// Returns the group for `tag`, and reports each invalid attribute.
    pub(super) fn create_zone(&mut self, tag: &StartTag) -> Group {
        let (mut zone, mut style_overrides) = (Zone::default(), StyleOverrides::default());
        add_classes(&mut style_overrides, tag.get("class").unwrap_or_default());
        for &name in ZONE_ATTRIBUTES {
            if let Some(value) = tag.get(name)
                && let Err(message) = set_zone_attribute(&mut zone, &mut style_overrides, name, value)
            {
                self.findings.push(BAD_MARKUP.create_finding(self.locate_markup(tag, name), message));
            }
        }
        for (extent, names) in
            [(zone.horizontal, ["x", "width", "right"]), (zone.vertical, ["y", "height", "bottom"])]
        {
            if let (ZoneExtent { start: Some(_), size: Some(_), end: Some(_) }, [start, size, end]) =
                (extent, names)
            {
                let message =
                    format!("a zone takes at most two of `{start}`, `{size}` and `{end}`, found all three");
                self.findings.push(BAD_MARKUP.create_finding(self.locate_markup(tag, end), message));
            }
        }
        Group { style_overrides, ..Group::new(GroupKind::Zone(Box::new(zone)), Vec::new()) }
    }
}

fn set_zone_attribute(
    zone: &mut Zone,
    style_overrides: &mut StyleOverrides,
    name: &str,
    value: &str,
) -> Result<(), String> {
    let parse_extent = || parse_zone_length(name, value).map(Some);
    match name {
        "x" => zone.horizontal.start = parse_extent()?,
        "width" => zone.horizontal.size = parse_extent()?,
        "right" => zone.horizontal.end = parse_extent()?,
        "y" => zone.vertical.start = parse_extent()?,
        "height" => zone.vertical.size = parse_extent()?,
        "bottom" => zone.vertical.end = parse_extent()?,
        "rotate" => {
            let angle = value.trim_end_matches("deg").trim_end_matches('°').parse::<f32>().ok();
            zone.angle = angle.filter(|angle| angle.abs() <= 360.0).ok_or_else(|| {
                format!("`rotate` must be an angle from -360 to 360 degrees, found `{value}`")
            })?;
        }
        "valign" => {
            let alignments = [("top", 0.0), ("middle", 0.5), ("center", 0.5), ("bottom", 1.0)];
            zone.vertical_align = parse_keyword(name, value, &alignments)?;
        }
        "focus" => zone.focus = Some(parse_focus(value)?),
        "mask" => zone.mask = Some(parse_mask(value)?),
        "outline" => zone.text_outline = Some(parse_outline(value)?),
        "overflow" => {
            zone.can_continue = parse_keyword(name, value, &[("continue", true), ("error", false)])?
        }
        "min-font-size" => {
            let size = value.parse().ok().filter(|size| (Pt(3.0)..=Pt(200.0)).contains(size));
            zone.min_font_size =
                Some(size.ok_or_else(|| {
                    format!("`{name}` must be a length from 3pt to 200pt, found `{value}`")
                })?);
        }
        "align" | "size" | "color" | "fit" => set_style_attribute(style_overrides, name, value)?,
        _ => zone.declarations.push(parse_declaration(name, value)?),
    }
    Ok(())
}

/// Validates an attribute that is a style property. Only the files that `book.yaml` names are loaded for styles.
fn parse_declaration(attribute: &str, value: &str) -> Result<(EcoString, EcoString), String> {
    let (name, mut properties) = (attribute.replace('-', "_"), StyleProperties::default());
    properties
        .set(&name, value, Span::DETACHED)
        .map_err(|message| format!("invalid `{attribute}`: {message}"))?;
    if properties.list_images().next().is_some() {
        return Err(format!(
            "`{attribute}` of a zone cannot be an image, found `{value}`; put an `<img>` in the zone"
        ));
    }
    if let Some(FontSelection::Named(_)) = properties.font_family {
        return Err(format!(
            "`{attribute}` of a zone must be `body`, `heading`, `sans` or `code`, found `{value}`; give any other font in a class"
        ));
    }
    Ok((name.into(), value.into()))
}

fn parse_percentage(text: &str) -> Option<f32> {
    Some(
        text.strip_suffix('%')?.trim().parse::<f32>().ok().filter(|percent| percent.abs() <= 1000.0)? / 100.0,
    )
}

fn parse_zone_length(name: &str, value: &str) -> Result<ZoneLength, String> {
    let length =
        parse_percentage(value).map(ZoneLength::Fraction).or(value.parse().ok().map(ZoneLength::Absolute));
    length.ok_or_else(|| format!("`{name}` must be a length such as 5mm or a percentage, found `{value}`"))
}

/// Parses a position as CSS's `object-position` does: keywords in any order, or percentages from the left and the top.
fn parse_focus(value: &str) -> Result<[f32; 2], String> {
    let mut focus = [0.5; 2];
    for (index, word) in value.split_whitespace().enumerate() {
        let (axis, fraction) = match word {
            "left" => (0, 0.0),
            "right" => (0, 1.0),
            "top" => (1, 0.0),
            "bottom" => (1, 1.0),
            "center" | "centre" => continue,
            _ if index < 2
                && let Some(fraction @ 0.0..=1.0) = parse_percentage(word) =>
            {
                (index, fraction)
            }
            _ => {
                return Err(format!(
                    "`focus` must be a position such as `top` or `30% 10%`, found `{value}`"
                ));
            }
        };
        focus[axis] = fraction;
    }
    Ok(focus)
}

fn parse_mask(value: &str) -> Result<ZoneMask, String> {
    Ok(match value.to_ascii_lowercase().as_str() {
        "circle" | "ellipse" => ZoneMask::Ellipse,
        "hexagon" => ZoneMask::Hexagon,
        "diamond" => ZoneMask::Diamond,
        name if name.ends_with(".svg") || name.starts_with(':') => ZoneMask::Unresolved(value.into()),
        _ => {
            return Err(format!(
                "`mask` must be `circle`, `hexagon`, `diamond`, an icon such as `:shield:` or an SVG file, found `{value}`"
            ));
        }
    })
}

/// Parses a width and a colour, in either order. Each is optional.
fn parse_outline(value: &str) -> Result<(Pt, Color), String> {
    let (mut width, mut color) = (DEFAULT_OUTLINE_WIDTH, BLACK);
    for word in value.split_whitespace().filter(|word| *word != "solid") {
        match (word.parse(), word.parse()) {
            (Ok(length @ Pt(0.0..=20.0)), _) => width = length,
            (_, Ok(parsed_color)) => color = parsed_color,
            _ => {
                return Err(format!(
                    "`outline` must be a width and a colour such as `1pt black`, found `{value}`"
                ));
            }
        }
    }
    Ok((width, color))
}
