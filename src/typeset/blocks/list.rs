//! Bulleted and numbered lists.

use super::prose::MAX_SHORT_TEXT_LEN;
use super::{Area, BlockFlow};
use crate::document::{Align, Block, BlockKind, InlineKind, List, blocks_to_plain_text};
use crate::source::Span;
use crate::style::{Element, Pt};
use crate::typeset::galley::{BreakPenalty, FlowItem};
use crate::typeset::{Frame, Point, Size, StructureRole, TextStyle};

impl BlockFlow<'_> {
    /// Returns the width reserved for the bullets or numbers of `list`.
    pub(super) fn compute_list_indent(&self, list: &List, style: &TextStyle) -> Pt {
        let lengths = style.create_length_context(style, style.size * 20.0);
        let indent = self.typesetter.get_style(Element::List, style).padding_left;
        let indent = indent.map_or(Pt::ZERO, |indent| indent.resolve(&lengths));
        let count_characters = |start: u64| {
            let numbers = (0..list.items.len() as u64).map(|index| start.saturating_add(index));
            numbers.map(|number| list.marker.format_number(number).len()).max().unwrap_or(1)
        };
        // A digit is about 0.55 em wide, and the full stop is narrower than a bullet.
        indent + style.size * list.start.map_or(0.0, |start| 0.55 * count_characters(start) as f32 - 0.2)
    }

    pub(super) fn layout_list(&mut self, list: &List, area: &Area) {
        let properties = self.typesetter.get_style(Element::List, &area.style);
        let list_style = self.typesetter.compute_text_style(properties, &area.style, area.width);
        let lengths = list_style.create_length_context(&area.style, area.width);
        let margins =
            [(properties.margin_top, 0.8), (properties.margin_bottom, 1.0)].map(|(margin, gap_ratio)| {
                match margin {
                    _ if area.is_tight => area.style.size * 0.12,
                    Some(margin) => margin.resolve(&lengths),
                    None => area.style.paragraph_gap() * gap_ratio,
                }
            });
        let bullets = properties.list_style_type.as_deref().unwrap_or_default();
        let text_len: usize =
            list.items.iter().map(|item| blocks_to_plain_text(&item[..item.len().min(1)]).len()).sum();
        let style = TextStyle {
            is_justified: list_style.is_justified && text_len > MAX_SHORT_TEXT_LEN * list.items.len(),
            ..list_style
        };
        let list_area = Area {
            style,
            list_depth: area.list_depth + 1,
            is_tight: list.is_tight,
            ..area.with_role(StructureRole::List)
        };
        let body_area = list_area.with_indent(self.compute_list_indent(list, &area.style), Pt::ZERO);
        let first_index = self.items.len();
        self.request_gap(margins[0]);
        for (index, blocks) in list.items.iter().enumerate() {
            let item_area = body_area.with_role(StructureRole::ListItem);
            let item_index = self.items.len();
            // A single item at the bottom or top of a column is penalized like an orphan or a widow.
            if index == 1 || index > 0 && index + 1 == list.items.len() {
                self.raise_break_penalty(BreakPenalty::Medium);
            }
            if list.start.is_none() && is_task(blocks) {
                self.layout_blocks(
                    blocks,
                    &Area {
                        x: list_area.x,
                        width: list_area.width,
                        ..item_area.with_role(StructureRole::ListBody)
                    },
                );
                continue;
            }
            self.layout_blocks(blocks, &item_area.with_role(StructureRole::ListBody));
            if self.items.len() == item_index {
                self.push_padding(area.style.line_height(), &item_area);
            }
            let label = match list.start {
                Some(start) => list.marker.format_number(start.saturating_add(index as u64)) + ".",
                None => {
                    bullets.get(area.list_depth % bullets.len().max(1)).map(String::from).unwrap_or_default()
                }
            };
            self.attach_label(&label, item_index, body_area.x - area.x, &item_area);
        }
        self.keep_together(first_index, BreakPenalty::Low, area.style.line_height() * 8.0);
        self.request_gap(margins[1]);
    }

    /// Adds `label` in the left margin of the flow item at `index`, on its baseline.
    fn attach_label(&mut self, label: &str, index: usize, indent: Pt, item_area: &Area) {
        let base_style = item_area.style;
        let style =
            self.typesetter.compute_element_text(Element::ListMarker, &base_style).with_align(Align::Right);
        let label_width = style.size * (0.7 * label.len() as f32 + 1.0);
        let area = item_area.to_detached(label_width).with_style(style).with_role(StructureRole::Label);
        let label = self
            .layout_nested(|flow| {
                flow.layout_lines(&area, |builder| builder.push_text(label, Span::DETACHED))
            })
            .pop();
        let (Some(label), Some(flow_item)) = (label, self.items.get_mut(index)) else { return };
        let FlowItem { frame, x, float_indent, baseline, .. } = flow_item;
        let label_right = item_area.x + *float_indent - *x - (base_style.size * 0.45).min(indent * 0.45);
        let y = if *baseline > Pt::ZERO { *baseline - label.baseline } else { Pt::ZERO };
        let mut combined_frame = Frame::new(Size::new(frame.size.width, frame.size.height));
        combined_frame.items.reserve_exact(2);
        combined_frame.push(Point::new(label_right - label_width, y), label.frame);
        combined_frame.push(Point::ZERO, std::mem::take(frame));
        *frame = combined_frame;
    }
}

/// Whether a list item starts with a checkbox, which replaces its bullet.
fn is_task(blocks: &[Block]) -> bool {
    matches!(blocks.first().map(|block| &block.kind), Some(BlockKind::Paragraph(inlines))
        if matches!(inlines.first().map(|inline| &inline.kind), Some(InlineKind::Checkbox(_))))
}
