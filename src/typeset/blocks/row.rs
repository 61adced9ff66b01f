//! A template's `<row>`.

use super::{Area, BlockFlow, RowCell, align_baselines, join_cells};
use crate::document::{Block, BlockKind, Group, GroupKind, Width};
use crate::style::Pt;
use crate::typeset::galley::{BreakPenalty, FlowItem, compute_total_height};

/// A row taller than this fraction of a column is sliced, since a heading or padding may reduce the available height.
const MAX_UNSLICED_HEIGHT: f32 = 0.75;

/// The fraction of a row's width reserved for flexible columns if their content needs it.
const FLEXIBLE_RESERVE: f32 = 0.2;

impl BlockFlow<'_> {
    pub(super) fn layout_row(&mut self, group: &Group, area: &Area) {
        let area = &area.with_style(area.style.without_justification());
        // Boxes need a smaller gutter, since their borders separate the text.
        let is_box =
            |block: &Block| matches!(&block.kind, BlockKind::Group(child) if child.kind == GroupKind::Box);
        let gutter = area.style.size * if group.blocks.iter().all(is_box) { 0.5 } else { 0.8 };
        let widths = self.compute_column_widths(&group.blocks, gutter, area);
        let mut x = Pt::ZERO;
        let mut cells = Vec::new();
        for (block, width) in group.blocks.iter().zip(widths) {
            let items = self.layout_nested(|flow| {
                flow.layout_blocks(std::slice::from_ref(block), &area.to_detached(width))
            });
            cells.push(RowCell { x, width, items, tag: None });
            x += width + gutter;
        }
        align_baselines(&mut cells, |cell| cell);
        // All boxes in a row have the same height.
        let row_height = cells
            .iter()
            .map(|cell| compute_total_height(&cell.items))
            .fold(group.style_overrides.height.unwrap_or_default(), Pt::max);
        let max_item_height = self.height * MAX_UNSLICED_HEIGHT;
        for cell in &mut cells {
            // `expand_items` enlarges the last item, and only a blank one can be split at a page break.
            if cell.items.last().is_none_or(|item| row_height > max_item_height && !item.is_blank()) {
                cell.items.push(FlowItem { break_penalty: BreakPenalty::Max, ..FlowItem::default() });
            }
            std::mem::swap(&mut self.items, &mut cell.items);
            self.expand_items(0, row_height);
            std::mem::swap(&mut self.items, &mut cell.items);
        }
        self.request_gap(area.style.paragraph_gap());
        self.layout_title(
            &group.title,
            crate::style::Element::Title,
            crate::typeset::StructureRole::Paragraph,
            area,
        );
        let first_index = self.items.len();
        join_cells(cells, area.width, max_item_height)
            .into_iter()
            .for_each(|item| self.push_item(item, area));
        self.keep_together(first_index, BreakPenalty::High, self.height);
        self.request_gap(area.style.paragraph_gap());
    }

    /// Allocates width to fixed columns first, then to `fit` columns, and divides the rest by shares.
    fn compute_column_widths(&self, blocks: &[Block], gutter: Pt, area: &Area) -> Vec<Pt> {
        let available = (area.width - gutter * blocks.len().saturating_sub(1) as f32).max(Pt::ZERO);
        let measure_block = |block| self.measure_blocks(std::slice::from_ref(block), &area.style);
        // For each column: its fixed width, its `fit` width and its shares. Only one is non-zero.
        let requests: Vec<[f32; 3]> = (blocks.iter())
            .map(|block| match get_width(block) {
                Width::Fixed(width) => [width.0.max(0.0), 0.0, 0.0],
                Width::Fit => [0.0, measure_block(block).max.0, 0.0],
                Width::Flex(share) => [0.0, 0.0, share.max(0.01)],
            })
            .collect();
        let totals = [0, 1, 2].map(|kind| requests.iter().map(|request| request[kind]).sum::<f32>());
        let mut reserve = available * FLEXIBLE_RESERVE;
        let mut fixed_width = Pt(totals[0]);
        if fixed_width > available - reserve {
            let flexible = blocks.iter().filter(|block| !matches!(get_width(block), Width::Fixed(_)));
            reserve = reserve.min(flexible.map(|block| measure_block(block).min).sum());
            fixed_width = fixed_width.min(available - reserve);
        }
        let remaining = available - fixed_width;
        let fit_width =
            Pt(totals[1]).min(if totals[2] > 0.0 { remaining * (1.0 - FLEXIBLE_RESERVE) } else { remaining });
        let allocations = [fixed_width, fit_width, remaining - fit_width];
        let compute_width = |request: &[f32; 3]| {
            (0..3)
                .filter(|&kind| request[kind] > 0.0)
                .map(|kind| allocations[kind] * (request[kind] / totals[kind]))
                .sum()
        };
        requests.iter().map(compute_width).collect()
    }
}

fn get_width(block: &Block) -> Width {
    let width = match &block.kind {
        BlockKind::Group(group) => group.style_overrides.width,
        BlockKind::Table(table) => table.style_overrides.width,
        BlockKind::Paragraph(inlines) => {
            super::figure::find_standalone_image(inlines).and_then(|image| image.style_overrides.width)
        }
        _ => None,
    };
    width.unwrap_or(Width::Flex(1.0))
}
