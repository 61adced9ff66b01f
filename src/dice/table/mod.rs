//! Infers roll tables from grids of text: the roll, and the results that select each row.

mod column;
mod context;
mod continuation;
mod coverage;
mod fit;
mod grid;
mod roll;

pub use column::{RollCell, RollColumn, RollHeader};
pub use coverage::{CoverageError, RangeCoverage};
pub use grid::{ContextBlock, Grid, GridCell, GridContext};
pub use roll::{NamedRoll, TableRoll};

use super::RollRange;
use crate::source::Span;

/// The rows that one roll selects among. They may be in one column, in adjacent columns, or in consecutive grids.
pub struct RollTable<'a> {
    /// The roll specified by its first header.
    pub header: RollHeader,
    /// The source span of that header.
    pub header_span: Span,
    /// The minimum and maximum finite bounds of `ranges`.
    pub extent: RollRange,
    /// Not empty.
    pub segments: Vec<Segment<'a>>,
    /// The roll specified in the text above the table, if the header specifies none.
    context_roll: Option<TableRoll>,
    has_text_cells: bool,
    /// Each range with the source span of its cell, in ascending order.
    ranges: Vec<(RollRange, Span)>,
}

/// The part of a roll table that is in one column, or one row, of one grid.
pub struct Segment<'a> {
    /// The grid.
    pub grid: &'a Grid<'a>,
    /// The column, with only the cells that belong to the roll table.
    pub column: RollColumn,
    /// Whether the results are in a row instead of a column.
    pub is_transposed: bool,
}

impl<'a> RollTable<'a> {
    /// The roll tables in consecutive `grids`.
    pub fn find_in_grids(grids: &'a [Grid<'a>]) -> Vec<Self> {
        Self::merge_continuations(grids.iter().flat_map(Self::find_in_grid))
    }

    /// The single-segment candidates in `grid`, for [`Self::merge_continuations`].
    pub fn find_in_grid(grid: &'a Grid<'a>) -> Vec<Self> {
        let percentile_rows = grid.find_percentile_rows();
        if percentile_rows.len() * 2 > grid.rows.len() - grid.header_row_count {
            return percentile_rows.iter().map(|row| Self::new(grid, row, &row.cells, true)).collect();
        }
        let (mut columns, mut is_transposed) = (grid.find_roll_columns(false), false);
        if columns.iter().all(|column| column.header == RollHeader::Blank) {
            if let Some(row) = grid.find_header_row() {
                (columns, is_transposed) = (vec![row], true);
            } else if columns.first().is_none_or(|first| first.column_index > 0) {
                (columns, is_transposed) = find_columns_for_context_roll(grid).unwrap_or((columns, false));
            }
        }
        let mut tables = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            let mut cells = column.cells.clone();
            // The outer roll of a nested table may be repeated beside each result of the inner roll.
            let inner_column = columns
                .get(index + 1)
                .filter(|inner_column| inner_column.column_index == column.column_index + 1);
            if inner_column.is_some_and(has_restart) {
                cells.dedup_by(|cell, previous| cell.ranges == previous.ranges);
            }
            let first_result = cells.first().map(RollCell::first_result);
            let max_result = column.header.roll().map(|roll| roll.bounds.high);
            let outer_column = columns[..index]
                .last()
                .filter(|outer_column| outer_column.column_index + 1 == column.column_index);
            let is_same_roll = |previous: &RollCell, cell: &RollCell| {
                let starts_group = outer_column.is_some_and(|outer_column| {
                    outer_column
                        .cells
                        .binary_search_by_key(&cell.row_index, |outer_cell| outer_cell.row_index)
                        .is_ok()
                });
                let is_complete = max_result.is_none_or(|max_result| previous.ranges[0].high >= max_result)
                    || starts_group
                    || cell.row_index > previous.row_index + 1;
                !(Some(cell.first_result()) == first_result
                    && previous.first_result() > cell.first_result()
                    && is_complete)
            };
            tables.extend(
                cells.chunk_by(is_same_roll).map(|cells| Self::new(grid, column, cells, is_transposed)),
            );
        }
        tables
    }

    fn new(grid: &'a Grid<'a>, column: &RollColumn, cells: &[RollCell], is_transposed: bool) -> Self {
        let ranges: Vec<_> =
            cells.iter().flat_map(|cell| cell.ranges.iter().map(|range| (*range, cell.span))).collect();
        let iter_finite_bounds = || {
            let bounds = ranges.iter().flat_map(|(range, _)| [range.low, range.high]);
            bounds.filter(|bound| ![i64::MIN, i64::MAX].contains(bound))
        };
        let has_no_header_dice = matches!(column.header, RollHeader::Generic | RollHeader::Blank);
        let (header, context_roll) = match has_no_header_dice.then(|| grid.find_context_roll()).flatten() {
            Some(Err(error)) if column.header == RollHeader::Generic => (RollHeader::Invalid(error), None),
            context_roll => (column.header.clone(), context_roll.and_then(Result::ok)),
        };
        let segment_column = RollColumn { cells: cells.to_vec(), header: column.header.clone(), ..*column };
        let mut table = Self {
            header,
            header_span: column.header_span,
            extent: RollRange {
                low: iter_finite_bounds().min().unwrap_or(0),
                high: iter_finite_bounds().max().unwrap_or(0),
            },
            segments: vec![Segment { grid, column: segment_column, is_transposed }],
            context_roll,
            has_text_cells: column.has_text_cells,
            ranges,
        };
        table.sort_ranges();
        table
    }

    fn sort_ranges(&mut self) {
        self.ranges.sort_by_key(|(range, span)| (*range, span.start));
    }

    fn is_in_first_column(&self) -> bool {
        self.segments[0].column.column_index == 0
    }

    /// Whether the surrounding text specifies a modifier for the table's roll.
    pub fn has_context_modifier(&self) -> bool {
        self.segments[0].grid.has_context_modifier()
    }
}

/// Whether the first result of `column` occurs again, as in the inner roll of a nested table.
fn has_restart(column: &RollColumn) -> bool {
    column.cells.iter().skip(2).any(|cell| cell.first_result() == column.cells[0].first_result())
}

/// Returns the result columns of a `grid` whose header has no dice, if they span the context roll, and whether they
/// are transposed.
fn find_columns_for_context_roll(grid: &Grid) -> Option<(Vec<RollColumn>, bool)> {
    let bounds = grid.find_context_roll()?.ok()?.bounds;
    let spans_roll = |(columns, _): &(Vec<RollColumn>, bool)| {
        let iter_ranges = || columns.iter().flat_map(|column| &column.cells).flat_map(|cell| &cell.ranges);
        columns.first().is_some_and(|first| first.column_index == 0)
            && iter_ranges().next().is_some_and(|first| first.low == bounds.low)
            && iter_ranges().map(|range| range.high).max() == Some(bounds.high)
    };
    [(grid.find_roll_columns(true), false), (Vec::from_iter(grid.find_results_row()), true)]
        .into_iter()
        .find(spans_roll)
}
