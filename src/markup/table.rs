//! Post-processing of a parsed table: header detection, caption and size limits.

use super::BAD_MARKUP;
use crate::document::{Block, BlockKind, Row, Table, TableGrid, to_plain_text};
use crate::finding::{Code, Finding, Severity};
use crate::source::Span;
use crate::source::limits::{MAX_TABLE_CELLS, MAX_TABLE_COLUMNS};

/// A row with more or fewer cells than the header.
pub static RAGGED_ROW: Code = Code {
    name: "ragged-row",
    severity: Severity::Warning,
    explanation: "A row of a table has more cells than the header, or lacks one that every other row has, so \
        its values appear under the wrong headings. Rulesmith prints every cell; most other tools drop the \
        extra cells.\n\n\
        The usual cause is a `|` inside a cell. Write it as `\\|`. The `|---|` row under the header must \
        also have one cell for each heading.",
};

/// The exclusive upper limit on the length of a caption paragraph, in bytes.
const MAX_CAPTION_LENGTH: usize = 120;

/// The finding for a table of `row_count` by `column_count` cells, if that exceeds the limits.
pub fn check_table_size(row_count: usize, column_count: usize, span: Span) -> Option<Finding> {
    (column_count > MAX_TABLE_COLUMNS.into() || row_count.saturating_mul(column_count) > MAX_TABLE_CELLS)
        .then(|| {
            let message =
                format!("a table may have at most {MAX_TABLE_COLUMNS} columns and {MAX_TABLE_CELLS} cells");
            BAD_MARKUP.create_finding(span, message)
        })
}

/// The column count to pass to [`check_table_size`], or `usize::MAX` if the cells' total area exceeds the limit.
pub(super) fn count_columns(table: &Table) -> usize {
    let iter_cells = || table.rows.iter().flat_map(|row| &row.cells);
    let sum_spans = |row: &Row| row.cells.iter().map(|cell| usize::from(cell.column_span)).sum();
    if iter_cells().all(|cell| cell.row_span == 1) {
        return table.rows.iter().map(sum_spans).max().unwrap_or(0);
    }
    // Placement takes time proportional to this area.
    if iter_cells().map(|cell| usize::from(cell.column_span) * usize::from(cell.row_span)).sum::<usize>()
        > MAX_TABLE_CELLS
    {
        return usize::MAX;
    }
    TableGrid::new(table).column_count
}

/// Sets `header_row_count`, removes a blank header and clamps the row spans.
pub(super) fn normalize_table(table: &mut Table) {
    let is_header = |row: &&Row| {
        row.cells.iter().any(|cell| cell.is_header)
            && row.cells.iter().all(|cell| cell.is_header || cell.blocks.is_empty())
    };
    table.header_row_count = table.rows.iter().take_while(is_header).count();
    table.clamp_row_spans();
    table.remove_blank_header();
}

/// Moves the last paragraph of `preceding_blocks` into the caption if it starts with "Table:", as Pandoc does.
pub(super) fn take_caption(table: &mut Table, preceding_blocks: &mut Vec<Block>) {
    // Captions may also follow their tables.
    let follows_table = matches!(&preceding_blocks[..],
        [.., Block { kind: BlockKind::Table(previous_table), .. }, _] if previous_table.caption.is_empty());
    if let Some(Block { kind: BlockKind::Paragraph(inlines), span }) = preceding_blocks.last_mut()
        && table.caption.is_empty()
        && !follows_table
        && span.range().len() < MAX_CAPTION_LENGTH
        && to_plain_text(inlines).starts_with("Table:")
    {
        table.caption = std::mem::take(inlines);
        preceding_blocks.pop();
    }
}
