//! Layout shared by all boxes.

use std::sync::Arc;

use super::{Area, BlockFlow};
use crate::document::{Align, Inline};
use crate::style::{BoxWidth, Element, Length, Pt, StyleProperties};
use crate::typeset::galley::{BreakPenalty, FlowItem, compute_total_height};
use crate::typeset::panels::Panel;
use crate::typeset::text::ParagraphBuilder;
use crate::typeset::{ComputedStyle, Frame, Point, Size, StructureRole, TextStyle};

impl<'a> BlockFlow<'a> {
    /// Computes the style of `element` in `area`.
    pub(in crate::typeset) fn compute_style(&self, element: Element, area: &Area) -> ComputedStyle<'a> {
        self.typesetter.compute_element_style(element, &area.style, area.width)
    }

    /// Runs `layout_content` in a box of `style` with its margins. A vertical margin that the style does not set is
    /// the space between paragraphs. Returns the index of the box's first item.
    pub(in crate::typeset) fn layout_spaced_box(
        &mut self,
        style: &ComputedStyle,
        min_height: Pt,
        area: &Area,
        layout_content: impl FnOnce(&mut Self, &Area),
    ) -> usize {
        let [top, bottom] = style.resolve_vertical_margins(area.style.paragraph_gap());
        let first_index = self.items.len();
        self.request_margin(top);
        self.layout_box(style, min_height, area, layout_content);
        self.request_margin(bottom);
        first_index
    }

    /// Requests at least `margin` before the next item, or overlaps the previous one if `margin` is negative.
    pub(super) fn request_margin(&mut self, margin: Pt) {
        if margin < Pt::ZERO { self.set_fixed_gap(margin) } else { self.request_gap(margin) }
    }

    /// Runs `layout_content` in a box of `style` that fills the width of `area`.
    pub(in crate::typeset) fn layout_box(
        &mut self,
        style: &ComputedStyle,
        min_height: Pt,
        area: &Area,
        layout_content: impl FnOnce(&mut Self, &Area),
    ) {
        let padding = style.padding;
        let break_padding = padding.top.max(padding.bottom);
        let panel = Some(Arc::new(Panel {
            parent: area.panel.clone(),
            x: area.x,
            width: area.width,
            padding: break_padding,
            decoration: style.decoration.clone(),
        }));
        let text_area = area.with_style(style.text);
        let horizontal_padding = padding.left + padding.right;
        // A box that is as wide as a short text is narrow by choice, so its padding is not reduced.
        let text_area = if style.properties.width == Some(BoxWidth::FitContent)
            && horizontal_padding < area.width * 0.7
        {
            Area { x: area.x + padding.left, width: area.width - horizontal_padding, ..text_area }
        } else {
            text_area.with_indent(padding.left, padding.right)
        };
        let content_area =
            Area { panel: panel.clone(), inset: area.inset + break_padding, is_tight: false, ..text_area };
        let first_index = self.items.len();
        self.push_padding(padding.top, &Area { panel, ..area.clone() });
        self.set_fixed_gap(Pt::ZERO);
        self.raise_break_penalty(BreakPenalty::Max);
        layout_content(self, &content_area);
        self.set_fixed_gap(Pt::ZERO);
        self.raise_break_penalty(BreakPenalty::Max);
        self.push_padding(padding.bottom, &content_area);
        self.expand_items(first_index, min_height.max(style.resolve_length(style.properties.min_height)));
    }

    /// Expands the items from `first_index` on to `min_height`, by enlarging the first fill item or else the last
    /// item.
    pub(super) fn expand_items(&mut self, first_index: usize, min_height: Pt) {
        let items = &mut self.items[first_index..];
        let extra_height = min_height - compute_total_height(items);
        if extra_height <= Pt::ZERO {
            return;
        }
        let index = items.iter().position(|item| item.is_fill).unwrap_or(items.len().saturating_sub(1));
        if let Some(item) = items.get_mut(index) {
            item.frame.size.height += extra_height;
        }
    }

    /// Returns the part of `area` that the `width` and the horizontal margins of `style` leave for its box.
    pub(in crate::typeset) fn position_box(
        &self,
        style: &ComputedStyle,
        area: &Area,
        measure_content: impl FnOnce() -> Pt,
    ) -> Area {
        let width = match style.properties.width {
            Some(BoxWidth::Length(length)) if !length.is_auto() => Some(length.resolve(&style.lengths)),
            // The extra tenth of a point keeps rounding from wrapping the last word.
            Some(BoxWidth::FitContent) => {
                Some(measure_content() + style.padding.left + style.padding.right + Pt(0.1))
            }
            _ => None,
        };
        Self::align_box(style, area, width)
    }

    /// Returns the part of `area` for a box of `width`, or for one that fills the space between its margins.
    pub(super) fn align_box(style: &ComputedStyle, area: &Area, width: Option<Pt>) -> Area {
        let (properties, area) = (style.properties, area.with_indent(style.margin.left, style.margin.right));
        let free_width = width.map_or(Pt::ZERO, |width| (area.width - width).max(Pt::ZERO));
        let is_auto = |margin: Option<Length>| margin.is_some_and(|margin| margin.is_auto());
        let left_share =
            match (is_auto(properties.margin_left), is_auto(properties.margin_right), style.text.align) {
                (true, true, _) | (false, false, Align::Center) => 0.5,
                (true, false, _) | (false, false, Align::Right) => 1.0,
                _ => 0.0,
            };
        Area { x: area.x + free_width * left_share, width: area.width - free_width, ..area }
    }

    /// Lays out `inlines` as a heading or a title in `style`, without its vertical margins.
    pub(in crate::typeset) fn layout_styled_line(
        &mut self,
        inlines: &[Inline],
        style: &ComputedStyle,
        area: &Area,
    ) {
        let measure_content =
            || self.measure_inlines(inlines, &TextStyle { has_page_references: false, ..style.text }).max;
        let area = self.position_box(style, area, measure_content);
        self.layout_decorated_lines(style, &area, |builder| builder.push_inlines(inlines));
    }

    /// Lays out one paragraph without page references, with the padding, background and borders of `style`.
    pub(in crate::typeset) fn layout_decorated_lines(
        &mut self,
        style: &ComputedStyle,
        area: &Area,
        build: impl FnOnce(&mut ParagraphBuilder),
    ) {
        let text = TextStyle { has_page_references: false, ..style.text };
        let layout_text = |flow: &mut Self, area: &Area| flow.layout_lines(&area.with_style(text), build);
        let padding = style.padding;
        let has_padding = [padding.top, padding.left, padding.right] != [Pt::ZERO; 3];
        if has_padding || style.properties.min_height.is_some() || !style.decoration.is_underline_only() {
            return self.layout_box(style, Pt::ZERO, area, layout_text);
        }
        // Without a panel, the first item is a line, whose baseline aligns with those beside it in a row.
        layout_text(self, area);
        if padding.bottom > Pt::ZERO {
            let mut frame = Frame::new(Size::new(area.width, padding.bottom));
            style.decoration.paint_borders(Point::ZERO, frame.size, &mut frame);
            self.push_item(FlowItem { frame, break_penalty: BreakPenalty::Max, ..FlowItem::default() }, area);
        }
    }

    /// Lays out the `title` of a box or a table in the style of `element`, and keeps it with the next item.
    pub(in crate::typeset) fn layout_title(
        &mut self,
        title: &[Inline],
        element: Element,
        role: StructureRole,
        area: &Area,
    ) {
        self.layout_title_in_style(title, self.typesetter.get_style(element, &area.style), role, area);
    }

    pub(super) fn layout_title_in_style(
        &mut self,
        title: &[Inline],
        properties: &StyleProperties,
        role: StructureRole,
        area: &Area,
    ) {
        if title.is_empty() {
            return;
        }
        let style = self.typesetter.compute_style(properties, &area.style, area.width);
        self.request_margin(style.margin.top);
        self.layout_styled_line(title, &style, &area.with_role(role));
        self.set_fixed_gap(style.margin.bottom);
        self.raise_break_penalty(BreakPenalty::Max);
    }
}
