//! The colours and the body text of the site's pages.

use super::CssWriter;
use super::colors::{ColorFormat, get_scheme_keyword, is_dark};
use super::declarations::Declarations;
use super::values::LengthFormat;
use crate::html::palette::LIGHTEST_DARK_BACKGROUND;
use crate::style::{
    BLACK, Color, ColorContext, Element, MIN_CONTRAST, StyleProperties, Unit, WHITE, compute_contrast,
    ensure_contrast, mix_colors, mute_color, select_text_color,
};

impl CssWriter<'_> {
    /// Sets the site's colour variables from the `page` and `body` styles.
    pub(super) fn write_page(&mut self) {
        let [page, body] =
            [Element::Page, Element::Body].map(|element| self.styles.compute_changes(element, false));
        let mut root = Declarations::default();
        let layers = page.background.as_deref().unwrap_or_default();
        let paper = self.composite_background(layers, &self.page_colors.clone());
        let context =
            ColorContext { paper, background: paper, text: select_text_color(paper), ..self.page_colors };
        let color = body.color.as_ref().or(page.color.as_ref());
        let ink =
            color.map(|color| (color.resolve(&context).composite_over(paper), color.span.is_detached()));
        let ink =
            ink.filter(|&(ink, is_built_in)| !is_built_in || compute_contrast(ink, paper) >= MIN_CONTRAST);
        self.page_colors = ColorContext { text: ink.map_or(context.text, |ink| ink.0), ..context };
        if !layers.is_empty() {
            self.push_page_palette(&mut root);
        } else if let Some((ink, _)) = ink {
            root.push(
                "--ink",
                format!(
                    "light-dark({ink}, {})",
                    ensure_contrast(mix_colors(ink, WHITE, 0.85), LIGHTEST_DARK_BACKGROUND)
                ),
            );
        }
        if !root.0.is_empty() {
            self.css.push_str("\n@media screen {");
            self.push_rule(":root, :root[data-scheme]", &root.0);
            if !layers.is_empty() {
                let colors =
                    ColorFormat { context: self.page_colors, is_pinned: true, accent: "var(--fill)" };
                let background = self.format_background(layers, &colors, LengthFormat::PARENT);
                let mut declarations = Declarations::default();
                declarations.push("background", background);
                declarations.push("background-attachment", "fixed");
                self.push_rule("body", &declarations.0);
                // The page has one colour, so there is no scheme to choose.
                self.push_rule(".tool.scheme", "  display: none;\n");
            }
            self.css.push_str("}\n");
        }
        let text = StyleProperties {
            font_family: body.font_family,
            font_variant_numeric: body.font_variant_numeric,
            letter_spacing: body.letter_spacing,
            text_indent: body.text_indent,
            // A size in points is for paper. A relative one corrects for the font's apparent size.
            font_size: body.font_size.filter(|size| size.value.1 == Unit::Em),
            line_height: body.line_height,
            text_align: body.text_align,
            hyphens: body.hyphens,
            paragraph_spacing: body.paragraph_spacing,
            ..StyleProperties::default()
        };
        self.write_style("main", &text);
    }

    /// Derives the colours of the site's own parts from the page. The other scheme serves boxes of opposite lightness.
    fn push_page_palette(&self, root: &mut Declarations) {
        let ColorContext { paper, text, accent, .. } = self.page_colors;
        let opposite_paper = mix_colors(select_text_color(paper), paper, 0.08);
        let derive_palette = |paper: Color, text: Color, tint: Option<Color>| {
            let panel = tint.unwrap_or(mix_colors(paper, text, 0.05));
            let marked =
                mix_colors(paper, Color::from_rgb(0xff, 0xc8, 0x28), if is_dark(paper) { 0.18 } else { 0.3 });
            [
                ("--paper", paper),
                ("--panel", panel),
                ("--raised", mix_colors(paper, WHITE, if is_dark(paper) { 0.05 } else { 0.5 })),
                ("--ink", text),
                ("--quiet", ensure_contrast(mute_color(text, paper, 0.3), marked)),
                ("--line", mix_colors(paper, text, 0.18)),
                ("--marked", marked),
                ("--accent", ensure_contrast(ensure_contrast(accent, marked), mix_colors(paper, text, 0.12))),
            ]
        };
        let tint = self.page_colors.tint.filter(|&tint| compute_contrast(tint, text) >= MIN_CONTRAST);
        let opposite_text = if is_dark(paper) { BLACK } else { WHITE };
        let palettes = derive_palette(paper, text, tint).into_iter().zip(derive_palette(
            opposite_paper,
            opposite_text,
            None,
        ));
        root.push("color-scheme", get_scheme_keyword(paper));
        for ((name, own), (_, opposite)) in palettes {
            let (light, dark) = if is_dark(paper) { (opposite, own) } else { (own, opposite) };
            root.push(name, format!("light-dark({light}, {dark})"));
        }
    }
}
