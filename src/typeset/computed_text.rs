//! Computes the text properties of a named style, and keeps the text legible.

use std::sync::PoisonError;

use super::{LOW_CONTRAST, Size, TextStyle, Typesetter};
use crate::data::Spanned;
use crate::document::Align;
use crate::finding::Finding;
use crate::style::{
    BLACK, Color, ColorValue, Element, Length, LengthContext, MIN_CONTRAST, Pt, StyleProperties, TextAlign,
    WHITE, compute_contrast, ensure_contrast, select_text_color,
};

/// The WCAG AA contrast ratio for text of at least 18pt, or 14pt in bold.
const MIN_LARGE_TEXT_CONTRAST: f32 = 3.0;

/// Below this ratio a colour was meant for the opposite kind of background, and no shade of it looks intended.
const MIN_ADJUSTABLE_CONTRAST: f32 = 2.0;

impl Typesetter<'_> {
    /// Creates an unjustified style of `size` in the body font on white, with compact headings and no page references.
    pub fn create_text_style(&self, size: Pt) -> TextStyle {
        let paper = self.book.settings.page.size;
        let initial = TextStyle::new(size, self.palette.accent, Size::new(paper.width, paper.height));
        let bodies = [false, true]
            .map(|is_compact| self.get_style(Element::Body, &TextStyle { is_compact, ..initial }));
        let mut style = initial;
        self.apply_font(bodies[1], &mut style, &initial, paper.width);
        let lengths = initial.create_length_context(&initial, paper.width);
        TextStyle {
            color: bodies[1]
                .color
                .as_ref()
                .map_or(initial.color, |color| self.select_color(color, &initial, true)),
            leading: initial.leading,
            indent: 0.0,
            paragraph_spacing: bodies
                .map(|body| body.paragraph_spacing.map_or(0.0, |gap| gap.resolve(&lengths) / size)),
            ..style
        }
    }

    /// Returns the style of the text of `element`, which has no box, inside text of the style `parent`.
    pub fn compute_element_text(&self, element: Element, parent: &TextStyle) -> TextStyle {
        self.compute_text_style(self.get_style(element, parent), parent, parent.viewport.width)
    }

    /// Returns `parent` with the text properties of `properties` applied, in a container of `width`.
    pub fn compute_text_style(
        &self,
        properties: &StyleProperties,
        parent: &TextStyle,
        width: Pt,
    ) -> TextStyle {
        let mut style = *parent;
        if let Some(size) = properties.font_size {
            let context =
                LengthContext { percent_basis: parent.size, ..parent.create_length_context(parent, width) };
            style.size =
                size.resolve(&context).max(parent.min_size.min(parent.size)).max(Pt(1.0)).min(Pt(1000.0));
        }
        self.apply_font(properties, &mut style, parent, width);
        style = match properties.text_align {
            Some(TextAlign::Left) => TextStyle { align: Align::Left, is_justified: false, ..style },
            Some(TextAlign::Center) => style.with_align(Align::Center),
            Some(TextAlign::Right) => style.with_align(Align::Right),
            Some(TextAlign::Justify) => {
                TextStyle { align: Align::Left, is_justified: true, is_hyphenated: true, ..style }
            }
            None => style,
        };
        style.is_justified &= properties.text_justify != Some(false);
        style.is_hyphenated = properties.hyphens.unwrap_or(style.is_hyphenated);
        self.apply_colors(properties, &mut style);
        style
    }

    fn apply_font(&self, properties: &StyleProperties, style: &mut TextStyle, parent: &TextStyle, width: Pt) {
        let lengths =
            LengthContext { percent_basis: style.size, ..style.create_length_context(parent, width) };
        let to_ems = |length: Length| length.resolve(&lengths) / lengths.em;
        let (face, digits) = (&mut style.face, properties.font_variant_numeric.unwrap_or_default());
        face.family =
            properties.font_family.as_ref().map_or(face.family, |fonts| self.styles.select_family(fonts));
        face.is_bold = properties.font_weight.unwrap_or(face.is_bold);
        face.is_italic = properties.font_style.unwrap_or(face.is_italic);
        face.is_small_caps = properties.font_variant.unwrap_or(face.is_small_caps);
        face.is_tabular = digits.is_tabular.unwrap_or(face.is_tabular);
        face.is_lining = digits.is_lining.unwrap_or(face.is_lining);
        face.case = properties.text_transform.unwrap_or(face.case);
        if let Some(spacing) = properties.letter_spacing {
            face.letter_spacing = (to_ems(spacing).clamp(-0.2, 2.0) * 1000.0).round() as i16;
        }
        style.leading = properties.line_height.map_or(style.leading, |height| to_ems(height).max(0.5));
        style.decoration = properties.text_decoration.unwrap_or(style.decoration);
        style.indent = properties.text_indent.map_or(style.indent, to_ems);
        if let Some(spacing) = properties.paragraph_spacing {
            style.paragraph_spacing = [to_ems(spacing); 2];
        }
    }

    fn apply_colors(&self, properties: &StyleProperties, style: &mut TextStyle) {
        if let Some(accent) = &properties.accent_color {
            style.accent = accent.resolve(&self.create_color_context(style)).composite_over(style.background);
        }
        let is_on_outer_band = style.is_on_band && !properties.has_background();
        if let Some(layers) = properties.background.as_ref().filter(|layers| !layers.is_empty()) {
            let colors = self.create_color_context(style);
            let composite = |backdrop| {
                layers
                    .iter()
                    .rev()
                    .fold(backdrop, |backdrop, layer| self.composite_layer(layer, backdrop, &colors))
            };
            // Art is hidden if the result is about the same whatever colour is behind the layers.
            style.is_over_art = style.is_over_art
                && compute_contrast(composite(BLACK), composite(WHITE)) > MIN_LARGE_TEXT_CONTRAST;
            style.background = composite(style.background);
            style.is_on_band = style.background == style.accent;
            if !style.is_over_art && compute_contrast(style.color, style.background) < MIN_CONTRAST {
                style.color = select_text_color(style.background);
            }
        }
        if let Some(color) = &properties.color {
            // An author chooses a colour for the usual background, not for a band or for an ink-saving edition.
            let may_adjust = color.span.is_detached() || self.palette.saves_ink || is_on_outer_band;
            style.color = self.select_color(color, style, may_adjust);
        }
    }

    /// Evaluates `value` for text of `style`. An illegible colour is adjusted if `may_adjust`, and else reported.
    fn select_color(&self, value: &Spanned<ColorValue>, style: &TextStyle, may_adjust: bool) -> Color {
        if value.value == ColorValue::Accent && !style.is_over_art {
            return style.select_accent_color();
        }
        let color = value.resolve(&self.create_color_context(style)).composite_over(style.background);
        let is_large = style.size >= Pt(if style.face.is_bold { 14.0 } else { 18.0 });
        let min_contrast = if is_large { MIN_LARGE_TEXT_CONTRAST } else { MIN_CONTRAST };
        let contrast = compute_contrast(color, style.background);
        if style.is_over_art || contrast >= min_contrast {
            return color;
        }
        if may_adjust {
            return if contrast < MIN_ADJUSTABLE_CONTRAST {
                style.color
            } else {
                ensure_contrast(color, style.background)
            };
        }
        let mut reports = self.low_contrasts.lock().unwrap_or_else(PoisonError::into_inner);
        let report = LowContrast { contrast, min_contrast, color, background: style.background };
        // The worst use is reported, whichever thread reaches it first.
        let worst = reports.entry(value.span).or_insert(report);
        if report.get_rank() < worst.get_rank() {
            *worst = report;
        }
        color
    }

    /// Returns a finding for each colour of the book's styles that layout has used illegibly so far.
    pub fn list_low_contrast_findings(&self) -> Vec<Finding> {
        let reports = self.low_contrasts.lock().unwrap_or_else(PoisonError::into_inner);
        let create_finding = |(&span, report): (_, &LowContrast)| {
            let LowContrast { contrast, min_contrast, color, background } = *report;
            let contrast = (contrast * 10.0).floor() / 10.0;
            let message = format!(
                "text in {color} on {background} has a contrast of {contrast:.1}, expected at least {min_contrast}"
            );
            let help = format!("the nearest legible colour is \"{}\"", ensure_contrast(color, background));
            LOW_CONTRAST.create_finding(span, message).with_help(help)
        };
        reports.iter().map(create_finding).collect()
    }
}

/// An illegible use of a colour.
#[derive(Debug, Clone, Copy)]
pub(super) struct LowContrast {
    contrast: f32,
    min_contrast: f32,
    color: Color,
    background: Color,
}

impl LowContrast {
    fn get_rank(&self) -> (f32, f32, [u8; 3]) {
        (self.contrast, -self.min_contrast, self.background.to_rgb())
    }
}
