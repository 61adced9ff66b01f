//! Operations on a table's rows and cells that do not depend on cell placement.

use std::borrow::Cow;

use super::{Block, BlockKind, Cell, Inline, InlineKind, Row, Table, blocks_to_plain_text};

impl Table {
    /// Removes leading header rows that have no content. A Markdown table cannot omit its header, so authors
    /// leave it empty.
    pub(crate) fn remove_blank_header(&mut self) {
        let is_blank = |row: &&Row| row.cells.iter().all(|cell| cell.blocks.is_empty() && cell.row_span == 1);
        let blank_row_count = self.rows[..self.header_row_count].iter().take_while(is_blank).count();
        self.rows.drain(..blank_row_count);
        self.header_row_count -= blank_row_count;
    }

    /// Shortens each row span that extends past the last row.
    pub(crate) fn clamp_row_spans(&mut self) {
        for (rows_below, row) in self.rows.iter_mut().rev().enumerate() {
            for cell in &mut row.cells {
                cell.row_span = cell.row_span.min(u16::try_from(rows_below + 1).unwrap_or(u16::MAX));
            }
        }
    }
}

impl Cell {
    /// Returns the cell's text without styles.
    pub fn to_text(&self) -> Cow<'_, str> {
        if let [Block { kind: BlockKind::Paragraph(inlines), .. }] = &self.blocks[..]
            && let [Inline { kind: InlineKind::Text(content), .. }] = &inlines[..]
        {
            return Cow::Borrowed(content.trim());
        }
        Cow::Owned(blocks_to_plain_text(&self.blocks).trim().into())
    }
}
