//! The cells of one sheet, as either file format gives them.

use std::collections::BTreeMap;
use std::ops::Range;

use ecow::EcoString;

use super::archive::{WorkbookError, WorkbookResult};
use crate::data::NodeKind;
use crate::source::{CellAddress, format_column_name, limits};

/// The content of a cell that is not empty.
#[derive(Debug, Clone)]
pub(super) enum CellContent {
    Value(NodeKind),
    /// An error value, such as `#DIV/0!`.
    Error(EcoString),
    /// The text of a formula whose result is not stored in the file.
    Uncalculated(EcoString),
}

impl CellContent {
    /// Returns `None` if `text` is blank.
    pub(super) fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n").into()
        } else {
            EcoString::from(text)
        };
        (!text.is_empty()).then_some(Self::Value(NodeKind::Text(text)))
    }

    pub(super) fn get_text(&self) -> &str {
        match self {
            Self::Value(kind) => kind.as_text().unwrap_or_default(),
            Self::Error(text) | Self::Uncalculated(text) => text,
        }
    }
}

/// A rectangle of cells.
#[derive(Debug, Clone)]
pub(super) struct CellRange {
    pub(super) rows: Range<u32>,
    pub(super) columns: Range<u32>,
}

impl CellRange {
    /// Parses a range such as `A1:C5`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        let (first, last) = (CellAddress::parse(first)?, CellAddress::parse(last)?);
        Some(Self { rows: first.row..last.row + 1, columns: first.column..last.column + 1 })
    }

    pub(super) fn get_origin(&self) -> CellAddress {
        CellAddress { row: self.rows.start, column: self.columns.start }
    }
}

/// A set of row or column indices.
#[derive(Debug, Default)]
pub(super) struct IndexSet(Vec<Range<u32>>);

impl IndexSet {
    pub(super) fn insert(&mut self, range: Range<u32>) {
        self.0.push(range);
    }

    /// Sorts the ranges and joins those that touch, which the other methods require.
    fn normalize(&mut self) {
        self.0.sort_unstable_by_key(|range| range.start);
        self.0.dedup_by(|next, previous| {
            let is_joined = next.start <= previous.end;
            previous.end = if is_joined { previous.end.max(next.end) } else { previous.end };
            is_joined
        });
    }

    fn find_range(&self, index: u32) -> Option<&Range<u32>> {
        self.0.get(self.0.partition_point(|range| range.end <= index)).filter(|range| range.contains(&index))
    }
}

/// What remains of a workbook's limits. A few bytes of XML can repeat a cell a million times.
pub(super) struct CellBudget {
    cell_count: usize,
    byte_count: usize,
}

impl CellBudget {
    pub(super) fn new() -> Self {
        Self { cell_count: limits::MAX_DATA_VALUES, byte_count: limits::MAX_FILE_BYTES as usize }
    }

    /// Deducts `cell_count` cells of `text_length` bytes each.
    pub(super) fn charge(&mut self, cell_count: usize, text_length: usize) -> WorkbookResult<()> {
        let remaining_bytes = self.byte_count.checked_sub(cell_count.saturating_mul(text_length));
        (self.cell_count, self.byte_count) = self
            .cell_count
            .checked_sub(cell_count)
            .zip(remaining_bytes)
            .ok_or(WorkbookError::SheetsTooLarge)?;
        Ok(())
    }
}

/// One sheet.
#[derive(Debug, Default)]
pub(super) struct Grid {
    pub(super) name: String,
    /// Whether the sheet is hidden and not requested by name, in which case it has no cells.
    pub(super) is_skipped: bool,
    pub(super) cells: BTreeMap<CellAddress, CellContent>,
    /// The text of each cell whose emphasis varies, with markup.
    pub(super) marked_up_texts: BTreeMap<CellAddress, EcoString>,
    pub(super) merged_ranges: Vec<CellRange>,
    pub(super) hidden_rows: IndexSet,
    pub(super) hidden_columns: IndexSet,
    /// The rows in which a filter is active. Those that it hides are also in `hidden_rows`.
    pub(super) filtered_rows: IndexSet,
}

/// What [`Grid::remove_hidden_cells`] removed.
#[derive(Default)]
pub(super) struct HiddenCells {
    /// The rows and columns that had content, such as `5:7` and `C:C`.
    pub(super) ranges: Vec<String>,
    /// Whether a filter hides any of them.
    pub(super) is_filtered: bool,
}

impl Grid {
    /// Sets every cell of `range` to `content`.
    pub(super) fn fill_range(
        &mut self,
        range: CellRange,
        content: &CellContent,
        budget: &mut CellBudget,
    ) -> WorkbookResult<()> {
        budget.charge(range.rows.len().saturating_mul(range.columns.len()), content.get_text().len())?;
        for row in range.rows {
            self.cells
                .extend(range.columns.clone().map(|column| (CellAddress { row, column }, content.clone())));
        }
        Ok(())
    }

    /// Removes the values that merged cells cover, and repeats the value of each in every row that it spans.
    pub(super) fn expand_merged_rows(&mut self, budget: &mut CellBudget) -> WorkbookResult<()> {
        let mut occupied_rows: Vec<_> = self.cells.keys().map(|address| address.row).collect();
        occupied_rows.dedup();
        for range in &self.merged_ranges {
            let content = self.cells.get(&range.get_origin()).cloned();
            let rows = &occupied_rows[occupied_rows.partition_point(|row| *row < range.rows.start)..];
            // A row that has no other value only adds height.
            for &row in rows.iter().take_while(|row| **row < range.rows.end) {
                budget.charge(1, content.as_ref().map_or(0, |content| content.get_text().len()))?;
                let [start, end] = [range.columns.start, range.columns.end.max(range.columns.start)]
                    .map(|column| CellAddress { row, column });
                self.cells.extract_if(start..end, |_, _| true).for_each(drop);
                self.cells.extend(content.clone().map(|content| (start, content)));
            }
        }
        Ok(())
    }

    pub(super) fn remove_hidden_cells(&mut self) -> HiddenCells {
        [&mut self.hidden_rows, &mut self.hidden_columns, &mut self.filtered_rows]
            .into_iter()
            .for_each(IndexSet::normalize);
        let (mut rows, mut columns, mut is_filtered) = (BTreeMap::new(), BTreeMap::new(), false);
        self.cells.retain(|address, _| {
            let row_range = self.hidden_rows.find_range(address.row);
            let column_range = self.hidden_columns.find_range(address.column);
            rows.extend(row_range.map(|range| (range.start, range.end)));
            columns.extend(column_range.map(|range| (range.start, range.end)));
            is_filtered |= row_range.is_some() && self.filtered_rows.find_range(address.row).is_some();
            row_range.is_none() && column_range.is_none()
        });
        let rows = rows.into_iter().map(|(start, end)| format!("{}:{end}", start + 1));
        let columns = columns
            .into_iter()
            .map(|(start, end)| format!("{}:{}", format_column_name(start), format_column_name(end - 1)));
        HiddenCells { ranges: columns.chain(rows).collect(), is_filtered }
    }
}
