//! Cell placement: the columns and rows that each cell of a table covers.

use super::{Cell, Table};
use crate::source::Span;

/// The content of a slot for which the table has no cell.
static EMPTY_CELL: Cell = Cell {
    blocks: Vec::new(),
    is_header: false,
    column_span: 1,
    row_span: 1,
    align: None,
    span: Span::DETACHED,
};

/// A table's cells with their positions. No two slots overlap, and none extends past the grid.
#[derive(Debug)]
pub struct TableGrid<'a> {
    /// For each row of the table, the slots that start in it, from the left.
    pub rows: Vec<Vec<GridSlot<'a>>>,
    /// One more than the index of the last column in which a cell starts.
    pub column_count: usize,
    /// The number of leading rows that are headers.
    pub header_row_count: usize,
}

/// A cell and the rectangle that it covers.
#[derive(Debug, Clone, Copy)]
pub struct GridSlot<'a> {
    /// The content.
    pub cell: &'a Cell,
    /// The index of its first column.
    pub column: usize,
    /// The number of columns that it covers, from 1 to the cell's declared span.
    pub column_span: usize,
    /// The number of rows that it covers, from 1 to the cell's declared span.
    pub row_span: usize,
}

impl GridSlot<'_> {
    /// The index after its last column.
    pub fn end_column(&self) -> usize {
        self.column + self.column_span
    }
}

impl<'a> TableGrid<'a> {
    /// Places each cell in the first free column of its row. A column span ends at the first occupied column.
    pub fn new(table: &'a Table) -> Self {
        // For each column, the first row that no row span covers.
        let mut first_free_rows: Vec<usize> = Vec::new();
        let mut rows = Vec::with_capacity(table.rows.len());
        for (row_index, row) in table.rows.iter().enumerate() {
            let mut slots = Vec::with_capacity(row.cells.len());
            let mut column = 0;
            for cell in &row.cells {
                let is_free = |&index: &usize| first_free_rows.get(index).is_none_or(|&row| row <= row_index);
                while !is_free(&column) {
                    column += 1;
                }
                let column_span =
                    (column..column + usize::from(cell.column_span)).take_while(is_free).count();
                let slot = GridSlot { cell, column, column_span, row_span: cell.row_span.into() };
                column = slot.end_column();
                if slot.row_span > 1 {
                    first_free_rows.resize(first_free_rows.len().max(column), 0);
                    first_free_rows[slot.column..column].fill(row_index + slot.row_span);
                }
                slots.push(slot);
            }
            rows.push(slots);
        }
        let last_slots = rows.iter().filter_map(|slots| slots.last());
        let column_count = last_slots.map(|slot| slot.column + 1).max().unwrap_or(0);
        for slot in rows.iter_mut().filter_map(|slots| slots.last_mut()) {
            slot.column_span = slot.column_span.min(column_count - slot.column);
        }
        Self { rows, column_count, header_row_count: table.header_row_count }
    }

    /// Ends the header's row spans at its last row, so that it can repeat on each page, and adds an empty slot at
    /// every uncovered position.
    pub fn into_rectangular(mut self) -> Self {
        let mut first_free_rows = vec![0; self.column_count];
        for (row_index, slots) in self.rows.iter_mut().enumerate() {
            for slot in slots.iter_mut() {
                if row_index < self.header_row_count {
                    slot.row_span = slot.row_span.min(self.header_row_count - row_index);
                }
                first_free_rows[slot.column..slot.end_column()].fill(row_index + slot.row_span);
            }
            let create_slot = |column| GridSlot { cell: &EMPTY_CELL, column, column_span: 1, row_span: 1 };
            let gaps = (0..self.column_count).filter(|&column| first_free_rows[column] <= row_index);
            slots.extend(gaps.map(create_slot));
            slots.sort_unstable_by_key(|slot| slot.column);
        }
        self
    }

    /// The grid restricted to the ascending indexes in `columns`. A slot whose first column is excluded is empty.
    pub fn select_columns(&self, columns: &[usize]) -> Self {
        let map_index = |column: usize| columns.partition_point(|&selected| selected < column);
        let clip_slot = |slot: &GridSlot<'a>| {
            let (start, end) = (map_index(slot.column), map_index(slot.end_column()));
            let cell = if columns.get(start) == Some(&slot.column) { slot.cell } else { &EMPTY_CELL };
            (start < end).then_some(GridSlot { cell, column: start, column_span: end - start, ..*slot })
        };
        let rows = self.rows.iter().map(|slots| slots.iter().filter_map(clip_slot).collect()).collect();
        Self { rows, column_count: columns.len(), header_row_count: self.header_row_count }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::Row;

    /// `spans` contains the column span and the row span of each cell.
    fn create_table(spans: &[Vec<(u16, u16)>], header_row_count: usize) -> Table {
        let create_cell =
            |&(column_span, row_span): &(u16, u16)| Cell { column_span, row_span, ..EMPTY_CELL.clone() };
        let create_row =
            |spans: &Vec<_>| Row { cells: spans.iter().map(create_cell).collect(), ..Row::default() };
        let mut table =
            Table { header_row_count, rows: spans.iter().map(create_row).collect(), ..Table::default() };
        table.clamp_row_spans();
        table
    }

    /// The column, the column span and the row span of each slot.
    fn list_positions(slots: &[GridSlot]) -> Vec<[usize; 3]> {
        slots.iter().map(|slot| [slot.column, slot.column_span, slot.row_span]).collect()
    }

    #[test]
    fn column_span_ends_at_a_row_span_and_at_the_last_column() {
        let table = create_table(&[vec![(1, 1), (1, 2), (1, 1)], vec![(2, 1), (99, 1)]], 0);
        assert_eq!(list_positions(&TableGrid::new(&table).rows[1]), [[0, 1, 1], [2, 1, 1]]);
    }

    #[test]
    fn header_row_span_keeps_its_column_occupied_in_the_body() {
        let table = create_table(&[vec![(1, 2), (1, 1)], vec![(1, 1)]], 1);
        let grid = TableGrid::new(&table).into_rectangular();
        assert_eq!(list_positions(&grid.rows[0]), [[0, 1, 1], [1, 1, 1]]);
        assert!(std::ptr::eq(grid.rows[1][1].cell, &table.rows[1].cells[0]));
    }

    proptest! {
        #[test]
        fn rectangular_grid_covers_each_position_once(
            spans in prop::collection::vec(prop::collection::vec((1..5u16, 1..4u16), 0..4), 2..6),
            header_row_count in 0..3usize,
        ) {
            let table = create_table(&spans, header_row_count);
            let grid = TableGrid::new(&table).into_rectangular();
            let mut slot_counts = vec![vec![0; grid.column_count]; spans.len()];
            for (row_index, slots) in grid.rows.iter().enumerate() {
                for slot in slots {
                    for row in &mut slot_counts[row_index..row_index + slot.row_span] {
                        row[slot.column..slot.end_column()].iter_mut().for_each(|count| *count += 1);
                    }
                }
            }
            prop_assert!(slot_counts.iter().flatten().all(|&count| count == 1), "{slot_counts:?}");
        }
    }
}
