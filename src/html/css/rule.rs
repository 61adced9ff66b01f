//! Horizontal rules and their ornaments.

use super::CssWriter;
use super::colors::ColorFormat;
use super::declarations::format_border;
use super::values::LengthFormat;
use crate::style::{BoxWidth, Color, Element, Length, Medium, OrnamentShape, StyleProperties};

impl CssWriter<'_> {
    /// Writes a rule as background layers, which a pseudo-element can have too.
    pub(super) fn write_rule(&mut self, selector: &str, element: Element, is_compact: bool) {
        let rule = self.styles.get_style(element, Medium::Site, is_compact);
        let (colors, lengths) = (
            ColorFormat { context: self.page_colors, is_pinned: false, accent: "var(--accent)" },
            LengthFormat::PARENT,
        );
        let format_length =
            |length: Option<Length>| length.map_or("0px".into(), |length| lengths.format_length(length));
        let line = rule.border_top.as_ref().or(rule.border.as_ref()).filter(|line| line.style.is_some());
        let ornament = rule.ornament.iter().flatten().find_map(|ornament| {
            let (url, aspect_ratio) = match &ornament.shape {
                OrnamentShape::Image(image) => {
                    (self.format_image_url(image)?, self.load_image(image)?.aspect_ratio)
                }
                OrnamentShape::Polygon(vertex_count) => {
                    (format_polygon_url(*vertex_count, ornament.color.resolve(&colors.context).0), 1.0)
                }
            };
            let height = lengths.format_length(ornament.height);
            Some((url, format!("{height} * {aspect_ratio}"), height))
        });
        let box_properties =
            StyleProperties { border: None, border_top: None, min_height: None, ..rule.clone() };
        let mut declarations = self.format_style(&box_properties);
        declarations.push("border", "0");
        declarations.push("margin-inline", "auto");
        if is_compact && rule.margin_top.is_none() {
            declarations.push("margin-block", "0.6em");
        }
        let Some((url, width, height)) = ornament else {
            declarations
                .push("height", if line.is_some() { "0".into() } else { format_length(rule.min_height) });
            declarations
                .push("border-top", line.map_or("0".into(), |line| format_border(line, &colors, lengths)));
            if !rule.has_background() {
                declarations.push("background", "none");
            }
            if rule.width.is_none() {
                declarations.push("width", "auto");
            }
            return self.push_rule(selector, &declarations.0);
        };
        let middle = format!("{width} + 2 * {}", format_length(rule.gap));
        let mut layers = vec![format!("{url} center / contain no-repeat")];
        if let Some(line) = line {
            let (color, thickness) = (colors.format_color(&line.color), lengths.format_length(line.width));
            let size = format!("calc((100% - ({middle})) / 2) max({thickness}, 1px)");
            layers.extend(
                ["left", "right"]
                    .map(|side| format!("linear-gradient({color} 0 0) {side} / {size} no-repeat")),
            );
        }
        match rule.width {
            Some(BoxWidth::Length(length)) if !length.is_auto() => {
                declarations
                    .push("width", format!("min(2 * {} + {middle}, 100%)", lengths.format_length(length)));
            }
            _ => declarations.push("width", "auto"),
        }
        declarations.push("height", height);
        declarations.push("background", layers.join(", "));
        self.push_rule(selector, &declarations.0);
    }
}

fn format_polygon_url(vertex_count: u8, Color { red, green, blue, .. }: Color) -> String {
    let format_vertex = |index: u8| {
        let angle = std::f32::consts::TAU * f32::from(index) / f32::from(vertex_count);
        format!("{:.3},{:.3}", angle.sin(), -angle.cos())
    };
    let points = (0..vertex_count).map(format_vertex).collect::<Vec<_>>().join(" ");
    format!(
        "url(\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='-1 -1 2 2'>\
        <polygon points='{points}' fill='rgb({red},{green},{blue})'/></svg>\")"
    )
}
