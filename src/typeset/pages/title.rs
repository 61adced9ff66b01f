//! The lines of the title blocks on the cover and in a chapter's opening.

use crate::document::Inline;
use crate::source::Span;
use crate::style::{Dimension, Element, Pt, StyleProperties, Unit};
use crate::typeset::blocks::{Area, BlockFlow};
use crate::typeset::{StructureRole, TextStyle};

/// How far a title may shrink, and how long it may be before it does.
#[derive(Clone, Copy)]
pub(super) struct TitleLimits {
    pub(super) min_size: Pt,
    /// The width of the unwrapped title, in lines.
    pub(super) line_count: f32,
}

/// Lays out `title` at the size of `properties`, or at the largest that breaks no word and keeps to `limits`.
pub(super) fn layout_fitted_title(
    flow: &mut BlockFlow,
    title: &[Inline],
    properties: &StyleProperties,
    limits: TitleLimits,
    area: &Area,
) {
    let style = flow.typesetter.compute_style(properties, &area.style, area.width);
    let extent = flow.measure_inlines(title, &TextStyle { has_page_references: false, ..style.text });
    let width = area.width - style.padding.left - style.padding.right;
    let scale =
        (width * 0.98 / extent.min.max(Pt(1.0))).min(width * limits.line_count / extent.max.max(Pt(1.0)));
    let size = (style.text.size * scale).max(limits.min_size).min(style.text.size);
    let properties =
        StyleProperties { font_size: Some(Dimension(size.0, Unit::Point).into()), ..properties.clone() };
    layout_line(flow, title, &properties, area);
}

/// Lays out `text` in the style of `element`.
pub(super) fn layout_label(flow: &mut BlockFlow, text: &str, element: Element, area: &Area) {
    let properties = flow.typesetter.get_style(element, &area.style);
    if !(text.is_empty() && (properties.has_background() || properties.has_border())) {
        let area = area.with_role(StructureRole::Paragraph);
        layout_line(flow, &[Inline::text(text, Span::DETACHED)], properties, &area);
    }
}

fn layout_line(flow: &mut BlockFlow, inlines: &[Inline], properties: &StyleProperties, area: &Area) {
    let style = flow.typesetter.compute_style(properties, &area.style, area.width);
    flow.request_gap(style.margin.top);
    flow.layout_styled_line(inlines, &style, area);
    flow.request_gap(style.margin.bottom);
}

/// Lays out the rule `element`, if its style draws anything.
pub(super) fn layout_optional_rule(flow: &mut BlockFlow, element: Element, area: &Area) {
    let style = flow.compute_style(element, area);
    if !style.decoration.is_empty() || matches!(style.properties.ornament, Some(Some(_))) {
        flow.request_gap(style.margin.top);
        flow.push_rule(&style, area);
        flow.request_gap(style.margin.bottom);
    }
}
