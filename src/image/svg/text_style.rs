//! The inherited properties of HTML text in a `foreignObject`.

use std::rc::Rc;

use resvg::usvg::roxmltree::Node;

use super::computed_style::ComputedStyle;
use super::names::HTML_BLOCK_ELEMENTS;
use super::viewport::{DEFAULT_FONT_SIZE, parse_length};
use super::xml::{XHTML_NAMESPACE, get_namespace, write_attribute};

const NORMAL_LINE_HEIGHT: f64 = 1.15;

#[derive(Clone, Copy)]
enum LineHeight {
    /// A multiple of the font size.
    Relative(f64),
    Pixels(f64),
}

#[derive(Clone)]
pub(super) struct SvgTextStyle {
    pub(super) family: Rc<str>,
    /// In pixels.
    pub(super) size: f64,
    pub(super) is_bold: bool,
    pub(super) is_italic: bool,
    /// The fraction of a line's free width that is on its left: 0 is left-aligned, 1 is right-aligned.
    pub(super) alignment: f64,
    pub(super) wraps: bool,
    pub(super) preserves_spaces: bool,
    pub(super) preserves_newlines: bool,
    /// The background colour of the nearest inline element that has one.
    pub(super) inline_background: Option<Rc<str>>,
    color: Rc<str>,
    decoration: &'static str,
    baseline_shift: &'static str,
    line_height: LineHeight,
}

impl Default for SvgTextStyle {
    fn default() -> Self {
        Self {
            family: "serif".into(),
            size: DEFAULT_FONT_SIZE,
            is_bold: false,
            is_italic: false,
            alignment: 0.0,
            wraps: true,
            preserves_spaces: false,
            preserves_newlines: false,
            inline_background: None,
            color: "black".into(),
            decoration: "none",
            baseline_shift: "baseline",
            line_height: LineHeight::Relative(NORMAL_LINE_HEIGHT),
        }
    }
}

impl SvgTextStyle {
    /// The style of the child `element`, whose own properties are `style`.
    pub(super) fn inherit(&self, element: Node, style: &ComputedStyle) -> Self {
        let mut text_style = self.clone();
        let is_html = get_namespace(element) == XHTML_NAMESPACE;
        if is_html {
            text_style.apply_element_defaults(element.tag_name().name());
        }
        let get_value = |property, html_attribute| {
            style.get(property).or(element.attribute(html_attribute)).filter(|value| *value != "inherit")
        };
        if let Some(family) = get_value("font-family", "face") {
            text_style.family = family.into();
        }
        if let Some(color) = get_value("color", "color") {
            text_style.color = color.into();
        }
        if let Some(size) =
            style.get("font-size").and_then(|size| parse_length(size, self.size, Some(self.size)))
        {
            text_style.size = size;
        }
        match get_value("text-align", "align") {
            Some("center") => text_style.alignment = 0.5,
            Some("right" | "end") => text_style.alignment = 1.0,
            Some(_) => text_style.alignment = 0.0,
            None => {}
        }
        for (property, value) in style.properties.iter().filter(|(_, value)| value != "inherit") {
            match (*property, &**value) {
                ("font-weight", _) => {
                    text_style.is_bold =
                        value.starts_with("bold") || value.parse::<f32>().is_ok_and(|weight| weight >= 600.0)
                }
                ("font-style", _) => text_style.is_italic = value != "normal",
                ("text-decoration", _) if value.contains("underline") => text_style.decoration = "underline",
                ("text-decoration", _) if value.contains("line-through") => {
                    text_style.decoration = "line-through"
                }
                ("white-space", value) => text_style.set_white_space(value),
                ("line-height", _) if let Ok(factor) = value.parse() => {
                    text_style.line_height = LineHeight::Relative(factor)
                }
                ("line-height", _) => {
                    text_style.line_height = parse_length(value, text_style.size, Some(text_style.size))
                        .map_or(LineHeight::Relative(NORMAL_LINE_HEIGHT), LineHeight::Pixels)
                }
                _ => {}
            }
        }
        let is_inline = is_html && !HTML_BLOCK_ELEMENTS.contains(element.tag_name().name());
        text_style.inline_background = style
            .get("background-color")
            .map(Rc::from)
            .or(text_style.inline_background)
            .filter(|_| is_inline);
        text_style
    }

    /// Applies the browser's default style for the HTML element `name`.
    fn apply_element_defaults(&mut self, name: &str) {
        self.is_bold |= matches!(name, "b" | "strong" | "th" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6");
        match name {
            "i" | "em" | "cite" | "var" => self.is_italic = true,
            "u" | "ins" => self.decoration = "underline",
            "s" | "strike" | "del" => self.decoration = "line-through",
            "code" | "kbd" | "samp" | "tt" => self.family = "monospace".into(),
            "pre" => {
                self.family = "monospace".into();
                self.set_white_space("pre");
            }
            "center" => self.alignment = 0.5,
            "sub" => self.baseline_shift = "sub",
            "sup" => self.baseline_shift = "super",
            _ => {}
        }
        self.size *= match name {
            "h1" => 2.0,
            "h2" => 1.5,
            "h3" | "big" => 1.17,
            "h5" | "small" | "sub" | "sup" => 0.83,
            "h6" => 0.67,
            _ => 1.0,
        };
    }

    fn set_white_space(&mut self, value: &str) {
        self.wraps = !matches!(value, "nowrap" | "pre");
        self.preserves_spaces = matches!(value, "pre" | "pre-wrap" | "break-spaces");
        self.preserves_newlines = self.preserves_spaces || value == "pre-line";
    }

    pub(super) fn get_line_height(&self) -> f64 {
        match self.line_height {
            LineHeight::Relative(factor) => factor * self.size,
            LineHeight::Pixels(height) => height,
        }
    }

    /// Writes the equivalent attributes of a `tspan`.
    pub(super) fn write_attributes(&self, output: &mut String) {
        let attributes = [
            ("font-family", &*self.family),
            ("font-size", &self.size.to_string()),
            ("font-weight", if self.is_bold { "bold" } else { "normal" }),
            ("font-style", if self.is_italic { "italic" } else { "normal" }),
            ("fill", &self.color),
            ("text-decoration", self.decoration),
            ("baseline-shift", self.baseline_shift),
        ];
        attributes.into_iter().for_each(|(name, value)| write_attribute(output, name, value));
    }
}
