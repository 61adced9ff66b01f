//! Adapts a table of the document tree to the plain grid in which [`crate::dice::table`] finds roll tables.

use super::{
    Block, BlockKind, GridSlot, Inline, InlineKind, Style, TableGrid, TableWithContext, blocks_to_plain_text,
    to_plain_text,
};
use crate::dice::table::{ContextBlock, Grid, GridCell, GridContext};

impl TableWithContext<'_> {
    /// The texts of this table. `index` identifies the table in the segments that are found in the grid.
    pub fn to_grid(&self, index: usize) -> Grid<'_> {
        let convert_row = |cells: Vec<_>| cells.into_iter().map(convert_cell).collect();
        Grid {
            index,
            span: self.span,
            header_row_count: self.table.header_row_count,
            rows: TableGrid::new(self.table).rows.into_iter().map(convert_row).collect(),
            context: self,
        }
    }

    /// The grid of each of `tables`, identified by its index.
    pub fn to_grids(tables: &[Self]) -> Vec<Grid<'_>> {
        tables.iter().enumerate().map(|(index, table)| table.to_grid(index)).collect()
    }
}

fn convert_cell(GridSlot { cell, column, column_span, .. }: GridSlot<'_>) -> GridCell<'_> {
    let text = cell.to_text();
    let mut unmarked_length = text.len();
    if let [Block { kind: BlockKind::Paragraph(inlines), .. }] = &cell.blocks[..]
        && let [.., Inline { kind: InlineKind::Styled(Style::Superscript, superscript), .. }] = &inlines[..]
        && let Some(unmarked) = text.strip_suffix(to_plain_text(superscript).trim())
    {
        unmarked_length = unmarked.trim_end().len();
    }
    let is_indented = matches!(cell.blocks.first(), Some(Block { kind: BlockKind::Paragraph(inlines), .. })
        if matches!(inlines.first(), Some(Inline { kind: InlineKind::Text(text), .. })
            if text.starts_with(|c: char| c.is_whitespace() && !c.is_ascii())));
    GridCell {
        text,
        unmarked_length,
        column,
        column_span,
        is_empty: cell.blocks.is_empty(),
        is_indented,
        span: cell.span,
    }
}

fn convert_block(block: &Block) -> ContextBlock {
    let (text, is_title) = match &block.kind {
        BlockKind::Heading(heading) => (to_plain_text(&heading.content), true),
        BlockKind::Table(_) => (String::new(), false),
        _ => (blocks_to_plain_text(std::slice::from_ref(block)), false),
    };
    ContextBlock { text, is_title, span: block.span }
}

impl GridContext for TableWithContext<'_> {
    fn get_caption(&self) -> String {
        to_plain_text(&self.table.caption)
    }

    fn get_preceding_block(&self, distance: usize) -> Option<ContextBlock> {
        self.preceding_blocks.iter().rev().nth(distance).map(convert_block)
    }

    fn get_following_block(&self) -> Option<ContextBlock> {
        self.following_block.map(convert_block)
    }
}
