//! Converts the properties of a style to CSS declarations.

use std::fmt::{Display, Write};

use super::CssWriter;
use super::colors::{ColorFormat, get_scheme_keyword, is_adaptive};
use super::values::LengthFormat;
use crate::html::palette::format_accent_properties;
use crate::style::{
    BackgroundLayer, Border, BoxWidth, ColorContext, ColorValue, Dimension, FontFamily, Length, LetterCase,
    LineStyle, MIN_CONTRAST, StyleProperties, TextAlign, TextDecoration, Unit, compute_contrast,
    select_text_color,
};

/// The body of a rule.
#[derive(Default)]
pub(super) struct Declarations(pub(super) String);

impl Declarations {
    pub(super) fn push(&mut self, name: &str, value: impl Display) {
        _ = writeln!(self.0, "  {name}: {value};");
    }

    fn push_optional(&mut self, name: &str, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.push(name, value));
    }

    fn push_keyword(&mut self, name: &str, flag: Option<bool>, [if_false, if_true]: [&str; 2]) {
        self.push_optional(name, flag.map(|flag| if flag { if_true } else { if_false }));
    }
}

impl CssWriter<'_> {
    pub(super) fn write_style(&mut self, selector: &str, properties: &StyleProperties) {
        let declarations = self.format_style(properties);
        self.push_rule(selector, &declarations.0);
    }

    pub(super) fn format_style(&mut self, properties: &StyleProperties) -> Declarations {
        let (mut output, lengths) = (Declarations::default(), LengthFormat::new(properties));
        self.push_font(properties, lengths, &mut output);
        let colors = self.push_colors(properties, lengths, &mut output);
        self.push_box(properties, &colors, lengths, &mut output);
        output
    }

    fn push_font(&self, properties: &StyleProperties, lengths: LengthFormat, output: &mut Declarations) {
        let format_length = |length: Option<Length>| length.map(|length| lengths.format_length(length));
        let family = properties.font_family.as_ref().map(|fonts| match self.styles.select_family(fonts) {
            FontFamily::Body => "var(--body)".into(),
            FontFamily::Heading => "var(--heading)".into(),
            FontFamily::Sans => "var(--sans)".into(),
            FontFamily::Code => "var(--mono)".into(),
            FontFamily::Custom(index) => format!("var(--font-{index})"),
        });
        output.push_optional("font-family", family);
        output.push_optional(
            "font-size",
            properties.font_size.map(|size| LengthFormat::PARENT.format_length(size)),
        );
        output.push_keyword("font-weight", properties.font_weight, ["400", "700"]);
        output.push_keyword("font-style", properties.font_style, ["normal", "italic"]);
        output.push_keyword("font-variant-caps", properties.font_variant, ["normal", "small-caps"]);
        let digits = properties.font_variant_numeric.unwrap_or_default();
        // The two features are inherited separately, so each needs a CSS property of its own.
        output.push_keyword("font-variant-numeric", digits.is_tabular, ["proportional-nums", "tabular-nums"]);
        output.push_keyword("font-feature-settings", digits.is_lining, ["normal", "\"lnum\""]);
        let case = properties.text_transform.map(|case| match case {
            LetterCase::Unchanged => "none",
            LetterCase::Upper => "uppercase",
            LetterCase::Lower => "lowercase",
        });
        output.push_optional("text-transform", case);
        output.push_optional("letter-spacing", format_length(properties.letter_spacing));
        match properties.line_height {
            Some(Length { value: Dimension(ratio, Unit::Em), min: None, max: None }) => {
                output.push("line-height", ratio)
            }
            height => output.push_optional("line-height", format_length(height)),
        }
        let align = properties.text_align.map(|align| match align {
            TextAlign::Left => "start",
            TextAlign::Center => "center",
            TextAlign::Right => "end",
            TextAlign::Justify => "justify",
        });
        output.push_optional("text-align", align);
        output.push_keyword("hyphens", properties.hyphens, ["manual", "auto"]);
        let decoration = properties.text_decoration.map(|decoration| match decoration {
            TextDecoration::None => "none",
            TextDecoration::Underline => "underline",
            TextDecoration::LineThrough => "line-through",
        });
        output.push_optional("text-decoration-line", decoration);
        output.push_optional("--indent", format_length(properties.text_indent));
        output.push_optional("--gap", format_length(properties.paragraph_spacing));
    }

    /// Pushes the accent, the background and the text colour. Returns the format for the colours of borders.
    fn push_colors(
        &mut self,
        properties: &StyleProperties,
        lengths: LengthFormat,
        output: &mut Declarations,
    ) -> ColorFormat {
        let mut colors = ColorFormat { context: self.page_colors, is_pinned: false, accent: "var(--accent)" };
        if let Some(accent) = properties.accent_color.as_ref().filter(|accent| **accent != ColorValue::Accent)
        {
            let accent = accent.resolve(&colors.context).composite_over(colors.context.background);
            colors.context = ColorContext { accent, tint: None, ..colors.context };
            _ = writeln!(output.0, "  {};", format_accent_properties(accent));
            output.push("--panel", "color-mix(in srgb, var(--paper), var(--fill) 8%)");
        }
        if properties.accent_color == Some(ColorValue::Accent) {
            output.push("--accent", "inherit");
            output.push("--panel", "inherit");
        }
        let layers = properties.background.as_deref().unwrap_or_default();
        let is_band = matches!(layers.last(), Some(BackgroundLayer::Color(ColorValue::Accent)));
        let background = self.composite_background(layers, &colors.context);
        colors.is_pinned = layers.iter().any(|layer| match layer {
            BackgroundLayer::Color(color) => !is_adaptive(color),
            BackgroundLayer::Gradient(_, stops) => !stops.iter().all(|(color, _)| is_adaptive(color)),
            BackgroundLayer::Image(..) => background != colors.context.background,
            BackgroundLayer::Hexagons { .. } => false,
        });
        if properties.background.is_some() {
            let fill_colors = ColorFormat { accent: "var(--fill)", ..colors };
            output.push("background", self.format_background(layers, &fill_colors, lengths));
        }
        let color = properties.color.as_ref();
        if !colors.is_pinned {
            output.push_optional("color", color.map(|color| colors.format_adaptive_text_color(color)));
            return colors;
        }
        // The background is the same in both colour schemes, so the text inside takes the scheme that suits it.
        output.push("color-scheme", get_scheme_keyword(background));
        let context = ColorContext { background, ..colors.context };
        let is_legible = |color: &ColorValue| {
            compute_contrast(color.resolve(&context).composite_over(background), background) >= MIN_CONTRAST
        };
        let text_color = match color {
            Some(color)
                if !matches!(
                    color.value,
                    ColorValue::Accent | ColorValue::Text | ColorValue::Contrast(_)
                ) && (!color.span.is_detached() || is_legible(color)) =>
            {
                ColorFormat { context, ..colors }.format_color(color)
            }
            _ if is_band => "var(--on-fill)".into(),
            Some(color) if color.value == ColorValue::Accent && is_legible(color) => "var(--accent)".into(),
            _ if compute_contrast(context.text, background) >= MIN_CONTRAST => context.text.to_string(),
            _ => select_text_color(background).to_string(),
        };
        output.push("color", text_color);
        if is_band {
            output.push("--accent", "var(--on-fill)");
            colors.accent = "var(--fill)";
        }
        colors
    }

    fn push_box(
        &mut self,
        properties: &StyleProperties,
        colors: &ColorFormat,
        lengths: LengthFormat,
        output: &mut Declarations,
    ) {
        let borders = [
            ("border", &properties.border),
            ("border-top", &properties.border_top),
            ("border-inline-end", &properties.border_right),
            ("border-bottom", &properties.border_bottom),
            ("border-inline-start", &properties.border_left),
        ];
        for (name, border) in borders {
            output.push_optional(name, border.as_ref().map(|border| format_border(border, colors, lengths)));
        }
        if let Some(border_image) = &properties.border_image {
            let value = border_image.as_ref().and_then(|border| {
                let (url, width) =
                    (self.format_image_url(&border.image)?, lengths.format_length(border.width));
                let repeat = if border.is_tiled { "round" } else { "stretch" };
                Some(format!("{url} {}% / {width} {repeat}", (border.slice * 1000.0).round() / 10.0))
            });
            output.push("border-image", value.as_deref().unwrap_or("none"));
        }
        if let Some(shadow) = &properties.box_shadow {
            let value = shadow.as_ref().map(|shadow| {
                let [x, y] = shadow.offset.map(|offset| lengths.format_length(offset));
                format!("{x} {y} {}", colors.format_color(&shadow.color))
            });
            output.push("box-shadow", value.as_deref().unwrap_or("none"));
        }
        output.push_keyword("corner-shape", properties.corner_shape, ["round", "bevel"]);
        let box_lengths = [
            ("border-radius", properties.radius),
            ("padding-top", properties.padding_top),
            ("padding-inline-end", properties.padding_right),
            ("padding-bottom", properties.padding_bottom),
            ("padding-inline-start", properties.padding_left),
            ("margin-top", properties.margin_top),
            ("margin-inline-end", properties.margin_right),
            ("margin-bottom", properties.margin_bottom),
            ("margin-inline-start", properties.margin_left),
            ("min-height", properties.min_height),
        ];
        for (name, length) in box_lengths {
            output.push_optional(name, length.map(|length| lengths.format_length(length)));
        }
        match properties.width {
            Some(BoxWidth::FitContent) => output.push("width", "fit-content"),
            Some(BoxWidth::Length(width)) if width.is_auto() => output.push("width", "auto"),
            Some(BoxWidth::Length(width)) => {
                output.push("width", format!("min({}, 100%)", lengths.format_length(width)))
            }
            None => {}
        }
    }
}

pub(super) fn format_border(border: &Border, colors: &ColorFormat, lengths: LengthFormat) -> String {
    let Some((keyword, style)) =
        LineStyle::KEYWORDS.into_iter().find(|(_, style)| Some(*style) == border.style)
    else {
        return "none".into();
    };
    let width = lengths.format_length(border.width);
    // A browser draws a thinner double line as one.
    let width = if style == LineStyle::Double { format!("max({width}, 3px)") } else { width };
    format!("{width} {keyword} {}", colors.format_color(&border.color))
}
