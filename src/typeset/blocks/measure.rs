//! Measures the intrinsic widths of blocks.

use super::group::GroupStyles;
use super::{Area, BlockFlow};
use crate::document::{Block, BlockKind, Group, GroupKind, Inline, Width};
use crate::style::{Element, Pt, StyleProperties};
use crate::typeset::TextStyle;
use crate::typeset::text::IntrinsicWidth;

impl BlockFlow<'_> {
    /// Returns the minimum and maximum content widths of `blocks`, without modifying this flow.
    pub(in crate::typeset) fn measure_blocks(&self, blocks: &[Block], style: &TextStyle) -> IntrinsicWidth {
        blocks
            .iter()
            .map(|block| self.measure_block(block, style))
            .fold(IntrinsicWidth::default(), IntrinsicWidth::max)
    }

    fn measure_block(&self, block: &Block, style: &TextStyle) -> IntrinsicWidth {
        let em = style.size;
        match &block.kind {
            BlockKind::Paragraph(inlines) => self.measure_inlines(inlines, style),
            BlockKind::Heading(heading) => {
                let element = Element::HEADINGS[usize::from(heading.level.clamp(1, 6)) - 1];
                self.measure_title(&heading.content, self.typesetter.get_style(element, style), style)
            }
            BlockKind::List(list) => {
                let items = list.items.iter().map(|item| self.measure_blocks(item, style));
                items
                    .fold(IntrinsicWidth::default(), IntrinsicWidth::max)
                    .add_width(self.compute_list_indent(list, style))
            }
            BlockKind::Table(table) => self.measure_table(table, style),
            BlockKind::Code(code) => {
                let max_line_len = code.lines().map(|line| line.chars().count()).max().unwrap_or(0);
                IntrinsicWidth { min: em * 4.0, max: em * (0.51 * max_line_len as f32) }.add_width(em)
            }
            BlockKind::Group(group) => {
                let style = &style.with_overrides(&group.style_overrides);
                let styles = self.select_group_styles(group, style);
                let container = self.typesetter.compute_style(&styles.container, style, Pt::ZERO);
                let group_width = self
                    .measure_group_content(group, &styles, &container.text)
                    .add_width(container.padding.left + container.padding.right);
                match group.style_overrides.width {
                    Some(Width::Fixed(width)) => {
                        IntrinsicWidth { min: group_width.min, max: group_width.min.max(width) }
                    }
                    _ => group_width,
                }
            }
            BlockKind::Rule
            | BlockKind::Break(_)
            | BlockKind::Fill
            | BlockKind::Directive(_)
            | BlockKind::Placeholder(_) => IntrinsicWidth::default(),
        }
    }

    /// Measures the title and the blocks of `group`, whose text has `style`.
    pub(super) fn measure_group_content(
        &self,
        group: &Group,
        styles: &GroupStyles,
        style: &TextStyle,
    ) -> IntrinsicWidth {
        let child_widths = group.blocks.iter().map(|block| self.measure_block(block, style));
        let content = match group.kind {
            GroupKind::Row => child_widths.fold(IntrinsicWidth::default(), |sum, child_width| {
                IntrinsicWidth { min: sum.min + child_width.min, max: sum.max + child_width.max }
                    .add_width(style.size * 0.8)
            }),
            _ => child_widths.fold(IntrinsicWidth::default(), IntrinsicWidth::max),
        };
        if group.title.is_empty() {
            content
        } else {
            content.max(self.measure_title(&group.title, &styles.title, style))
        }
    }

    fn measure_title(
        &self,
        title: &[Inline],
        properties: &StyleProperties,
        parent: &TextStyle,
    ) -> IntrinsicWidth {
        let style = self.typesetter.compute_style(properties, parent, Pt::ZERO);
        let extra_width = style.padding.left + style.padding.right + style.margin.left + style.margin.right;
        self.measure_inlines(title, &style.text).add_width(extra_width.max(Pt::ZERO))
    }

    pub(in crate::typeset) fn measure_inlines(
        &self,
        inlines: &[Inline],
        style: &TextStyle,
    ) -> IntrinsicWidth {
        let mut scratch_flow = BlockFlow::new(self.typesetter, self.height);
        scratch_flow.first_footnote_number = self.first_footnote_number;
        // Images and fields expand to the available width, which is limited to 14 ems here.
        let area = Area::new((style.size * 14.0).max(Pt(1.0)), *style);
        scratch_flow.build_paragraph(&area, |builder| builder.push_inlines(inlines)).measure_width()
    }
}
