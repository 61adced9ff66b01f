//! Cell spans and several header rows in pipe tables. A dialect marks the cells in the text, and the marks are
//! applied to the parsed table.

use std::mem::take;
use std::ops::Range;

use crate::document::{BlockKind, Cell, Inline, InlineKind, Table};
use crate::markup::inline_text::trim_inlines;

/// Ends a cell that belongs to the cell on its left.
pub(super) const MERGE_LEFT: &str = "\u{FDD2}";
/// Ends a cell that belongs to the cell above it.
pub(super) const MERGE_UP: &str = "\u{FDD3}";
/// Ends the first cell of a header row that follows the delimiter row, after any other mark.
pub(super) const HEADER_ROW: &str = "\u{FDD4}";

/// The characters of the three marks.
pub(super) const CELL_MARKS: [char; 3] = ['\u{FDD2}', '\u{FDD3}', '\u{FDD4}'];

/// Merges the marked cells of `table`, whose cells have no spans yet, and removes the marks.
pub(super) fn merge_marked_cells(table: &mut Table) {
    // For each start column, the row index, cell index and end column of the lowest cell.
    let mut lowest_cells: Vec<Option<(usize, usize, usize)>> = Vec::new();
    for mut row in take(&mut table.rows) {
        let row_index = table.rows.len();
        let is_header = row.cells.first_mut().is_some_and(|cell| take_mark(cell, HEADER_ROW));
        let mut upper_cells = Vec::new();
        for (mut cell, columns) in merge_row(take(&mut row.cells)) {
            cell.is_header |= is_header;
            lowest_cells.resize(lowest_cells.len().max(columns.end), None);
            let is_mergeable = |&(upper_row_index, cell_index, end): &(usize, usize, usize)| {
                let upper_cell: &Cell = &table.rows[upper_row_index].cells[cell_index];
                end == columns.end
                    && upper_row_index + usize::from(upper_cell.row_span) == row_index
                    && upper_cell.is_header == cell.is_header
                    && upper_cell.row_span < u16::MAX
            };
            let upper_cell = lowest_cells[columns.start].filter(is_mergeable);
            if take_mark(&mut cell, MERGE_UP)
                && let Some((upper_row_index, cell_index, _)) = upper_cell
            {
                append_content(&mut table.rows[upper_row_index].cells[cell_index], cell);
                upper_cells.push((upper_row_index, cell_index));
            } else {
                lowest_cells[columns.start] = Some((row_index, row.cells.len(), columns.end));
                row.cells.push(cell);
            }
        }
        // A row without a cell of its own only continues the text of the previous one.
        if row.cells.is_empty() && !upper_cells.is_empty() {
            continue;
        }
        for (upper_row_index, cell_index) in upper_cells {
            table.rows[upper_row_index].cells[cell_index].row_span += 1;
        }
        if is_header {
            table.header_row_count = row_index + 1;
        }
        table.rows.push(row);
    }
}

/// Applies [`MERGE_LEFT`], and returns each remaining cell with its columns.
fn merge_row(cells: Vec<Cell>) -> Vec<(Cell, Range<usize>)> {
    let mut merged_cells: Vec<(Cell, Range<usize>)> = Vec::with_capacity(cells.len());
    for (column, mut cell) in cells.into_iter().enumerate() {
        if take_mark(&mut cell, MERGE_LEFT)
            && let Some((left_cell, columns)) = merged_cells.last_mut()
        {
            left_cell.column_span += 1;
            columns.end += 1;
            append_content(left_cell, cell);
        } else {
            merged_cells.push((cell, column..column + 1));
        }
    }
    merged_cells
}

/// Removes `mark` from the end of `cell`. Returns whether it was there.
fn take_mark(cell: &mut Cell, mark: &str) -> bool {
    if let Some(BlockKind::Paragraph(inlines)) = cell.blocks.last_mut().map(|block| &mut block.kind)
        && let Some(InlineKind::Text(text)) = inlines.last_mut().map(|inline| &mut inline.kind)
        && text.ends_with(mark)
    {
        text.truncate(text.len() - mark.len());
        trim_inlines(inlines);
        if inlines.is_empty() {
            cell.blocks.pop();
        }
        return true;
    }
    false
}

/// Continues the last paragraph of `target` with the content of `source`.
fn append_content(target: &mut Cell, source: Cell) {
    for block in source.blocks {
        match (target.blocks.last_mut().map(|last| &mut last.kind), block.kind) {
            (Some(BlockKind::Paragraph(inlines)), BlockKind::Paragraph(continuation)) => {
                inlines.push(Inline::text(" ", block.span));
                inlines.extend(continuation);
            }
            (_, kind) => target.blocks.push(kind.at(block.span)),
        }
    }
}
