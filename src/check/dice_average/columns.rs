//! Finds the averages in a table column headed "Average", each with the dice in its row.

use super::pairs::StatedAverage;
use crate::check::lines::{is_listed, split_words};
use crate::dice::{SearchMode, find_dice};
use crate::document::{Cell, Row, Table};
use crate::locale::{Comma, VOCABULARY};
use crate::source::Span;

/// The number of columns of averages that are checked in one table.
const MAX_COLUMN_COUNT: usize = 8;

/// Returns each column of averages in `table`, with the span of each number.
pub(super) fn find_average_columns(table: &Table, comma: Comma) -> Vec<Vec<(StatedAverage, Span)>> {
    let (header_rows, rows) = table.rows.split_at(table.header_row_count);
    let Some(header) = header_rows.last().filter(|_| !table.is_generated) else { return Vec::new() };
    let is_average =
        |cell: &Cell| split_words(&cell.to_text()).any(|word| is_listed(word, VOCABULARY.average_headers));
    let read_column = |column: usize| {
        let parse_row = |row: &Row, dice_column: usize| {
            let (cell, dice_text) = (row.cells.get(column)?, row.cells.get(dice_column)?.to_text());
            let mut matches = find_dice(&dice_text, SearchMode::Expected);
            let dice = matches.next().filter(|_| matches.next().is_none())?.dice.ok()?;
            Some((StatedAverage::new(&cell.to_text(), dice, comma)?, cell.span))
        };
        let iter_rows = || rows.iter().filter(|row| row.cells.len() == header.cells.len());
        // The dice are in the column that fits best. An average with a bonus or a chance to hit fits none.
        let candidates =
            (0..header.cells.len()).filter(|&dice_column| dice_column != column).map(|dice_column| {
                let averages: Vec<_> = iter_rows().filter_map(|row| parse_row(row, dice_column)).collect();
                (averages.iter().filter(|(average, _)| average.is_near_mean()).count(), averages)
            });
        let (near_count, averages) = candidates.max_by_key(|(near_count, _)| *near_count)?;
        let wrong_count = averages.len() - near_count;
        (near_count > 0 && wrong_count <= (near_count / 3).max(1)).then_some(averages)
    };
    (0..header.cells.len())
        .filter(|&column| is_average(&header.cells[column]))
        .take(MAX_COLUMN_COUNT)
        .filter_map(read_column)
        .collect()
}
