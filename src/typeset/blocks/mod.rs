//! Lays out blocks as a vertical sequence of flow items.

mod boxes;
mod figure;
mod float_context;
mod floats;
mod flow;
mod group;
mod heading;
mod keeping;
mod list;
mod measure;
mod placement;
mod prose;
mod row;
mod row_cells;
mod rule;

pub(super) use floats::clears_floats;
pub(super) use flow::{Area, BlockFlow};
pub(super) use keeping::should_keep_with_next;
pub(super) use row_cells::{RowCell, align_baselines, join_cells};

use super::galley::{BreakPenalty, FlowItem};
use super::{Frame, Size};
use crate::document::{Block, BlockKind, BreakKind, Inline};
use crate::style::Pt;

impl BlockFlow<'_> {
    pub(super) fn layout_blocks(&mut self, blocks: &[Block], area: &Area) {
        let (first_float_count, mut caption) = (self.floats.float_count, None);
        for (index, block) in blocks.iter().enumerate() {
            let (next, first_index) = (blocks.get(index + 1), self.items.len());
            // The paragraphs inside a block do not get the drop cap of the blocks around it.
            let outer_drop_cap = (!matches!(block.kind, BlockKind::Paragraph(_)))
                .then(|| std::mem::take(&mut self.drop_cap_line_count));
            self.span = block.span.or(self.span);
            match (&block.kind, next.map(|next| &next.kind)) {
                // A rule adjacent to a heading is redundant.
                (BlockKind::Rule, Some(BlockKind::Heading(_))) if !area.style.is_compact => continue,
                (BlockKind::Rule, _)
                    if !area.style.is_compact && index > 0 && is_heading(&blocks[index - 1]) =>
                {
                    continue;
                }
                (BlockKind::Paragraph(inlines), Some(BlockKind::Table(_))) if prose::is_caption(inlines) => {
                    caption = Some(&inlines[..]);
                    continue;
                }
                _ => self.layout_block(block, caption.take().unwrap_or_default(), area),
            }
            self.drop_cap_line_count = outer_drop_cap.unwrap_or(self.drop_cap_line_count);
            self.keep_statistics_with_name(block, first_index, area);
            if next.is_some_and(|next| should_keep_with_next(block, next)) {
                self.raise_break_penalty(BreakPenalty::Max);
            }
        }
        // A box contains its floats.
        if area.panel.is_some() && self.floats.float_count != first_float_count {
            self.clear_floats(Some(area));
        }
    }

    /// Lays out `block` in `area`, ignoring its placement. `caption` is the paragraph above a table that names it.
    fn layout_content(&mut self, block: &Block, caption: &[Inline], area: &Area) {
        match &block.kind {
            BlockKind::Heading(heading) => self.layout_heading(heading, area),
            BlockKind::Paragraph(inlines) => self.layout_paragraph_with_figures(inlines, area),
            BlockKind::List(list) => self.layout_list(list, area),
            BlockKind::Table(table) => self.layout_table(table, caption, area),
            BlockKind::Code(code) => self.layout_code(code, area),
            BlockKind::Group(group) => self.layout_group(group, area),
            BlockKind::Rule => self.layout_rule(area),
            BlockKind::Fill => {
                let frame = Frame::new(Size::new(area.width, Pt::ZERO));
                self.push_item(FlowItem { frame, is_fill: true, ..FlowItem::default() }, area);
            }
            BlockKind::Break(BreakKind::Page) => self.force_break(BreakPenalty::ForcedPage, area),
            BlockKind::Break(BreakKind::Column) => self.force_break(BreakPenalty::ForcedColumn, area),
            BlockKind::Break(BreakKind::SoftPage) | BlockKind::Directive(_) | BlockKind::Placeholder(_) => {}
        }
    }
}

fn is_heading(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Heading(_))
}
