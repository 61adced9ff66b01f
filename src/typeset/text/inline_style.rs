//! Applies named styles to runs of text.

use super::ParagraphBuilder;
use super::paragraph::{BreakOpportunity, InlineObject, RunStyle};
use crate::document::{Inline, InlineSpan};
use crate::style::{Element, Pt, StyleProperties, TextDecoration};
use crate::typeset::TextStyle;

impl ParagraphBuilder<'_, '_> {
    /// Returns the paragraph's style with the current run's properties.
    fn get_run_text_style(&self) -> TextStyle {
        let RunStyle { face, size, color, background, .. } = self.run_style;
        let style = self.paragraph.style;
        TextStyle { face, size, color, background, is_on_band: background == style.accent, ..style }
    }

    /// Runs `build` in the style of `element`.
    pub(super) fn with_element_style(&mut self, element: Element, build: impl FnOnce(&mut Self)) {
        let parent = self.get_run_text_style();
        self.with_properties(self.flow.typesetter.get_style(element, &parent), &parent, build);
    }

    fn with_properties(
        &mut self,
        properties: &StyleProperties,
        parent: &TextStyle,
        build: impl FnOnce(&mut Self),
    ) {
        let typesetter = self.flow.typesetter;
        let has_box = properties.has_background() || properties.has_border();
        let boxed_style = has_box.then(|| typesetter.compute_style(properties, parent, self.width));
        let TextStyle { face, size, color, background, .. } = (boxed_style.as_ref()).map_or_else(
            || typesetter.compute_text_style(properties, parent, self.width),
            |style| style.text,
        );
        let mut run_style = RunStyle { face, size, color, background, ..self.run_style };
        if let Some(decoration) = properties.text_decoration {
            run_style.is_underlined = decoration == TextDecoration::Underline;
            run_style.is_struck = decoration == TextDecoration::LineThrough;
        }
        let Some(style) = boxed_style else { return self.with_run_style(run_style, build) };
        run_style.box_index = Some(self.paragraph.boxes.len() as u32);
        self.paragraph.boxes.push(style.decoration);
        // Padding that suits a block would tear a line apart.
        let [left, right] = [style.padding.left, style.padding.right].map(|padding| padding.min(size * 0.6));
        self.with_run_style(run_style, |builder| {
            builder.push_padding(left);
            build(builder);
            builder.push_padding(right);
        });
    }

    fn push_padding(&mut self, width: Pt) {
        self.push_object(InlineObject::Spacer, width);
    }

    pub(super) fn push_span(&mut self, span: &InlineSpan) {
        let parent = self.get_run_text_style().with_overrides(&span.style_overrides);
        let base = StyleProperties::default();
        let properties = self.flow.typesetter.merge_classes(&base, &span.style_overrides, &parent);
        let color =
            if span.style_overrides.color.is_some() { parent.select_accent_color() } else { parent.color };
        self.with_properties(&properties, &parent.with_color(color), |builder| {
            builder.push_inlines(&span.content)
        });
    }

    pub(super) fn push_badge(&mut self, content: &[Inline]) {
        let element = if self.paragraph.style.is_on_band { Element::BandBadge } else { Element::Badge };
        // The smaller text is centred on the lower-case letters around it.
        let baseline_shift = self.run_style.baseline_shift + self.run_style.size * 0.05;
        self.with_run_style(RunStyle { baseline_shift, ..self.run_style }, |builder| {
            builder.with_element_style(element, |builder| {
                let first_index = builder.paragraph.segments.len();
                builder.push_inlines(content);
                let segments = &mut builder.paragraph.segments[first_index..];
                segments.iter_mut().for_each(|segment| segment.break_after = BreakOpportunity::Forbidden);
            });
        });
    }
}
