//! Converts a sheet to the rows of a table, and to a text in which findings can locate its cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::archive::WorkbookResult;
use super::grid::{CellBudget, CellContent, CellRange, Grid};
use crate::data::table::{Table, TableRow};
use crate::data::{BAD_DATA, Node, NodeKind, normalize_name};
use crate::finding::Finding;
use crate::source::{CellAddress, SheetMap, SourceFile, Sources, Span};

const CELL_SEPARATOR: &str = " | ";

/// Joins a header of two rows into one, so that `Range` merged over `Short` and `Long` names the columns
/// `Range Short` and `Range Long`. If the lower row names every column, only its repeated names get a prefix.
pub(super) fn join_header_rows(grid: &mut Grid) {
    let is_same_row = |(left, right): &(&CellAddress, &CellAddress)| left.row == right.row;
    let first_wide_row = grid.cells.keys().zip(grid.cells.keys().skip(1)).find(is_same_row);
    let Some((row, lower_row)) = first_wide_row.map(|(first, _)| (first.row, first.row.saturating_add(1)))
    else {
        return;
    };
    let merged_ranges: BTreeMap<_, _> = (grid.merged_ranges.iter())
        .filter(|range| range.rows.start == row)
        .map(|range| (range.columns.start, range))
        .collect();
    let iter_lower_cells = |range: &CellRange| {
        let [start, end] = [range.columns.start, range.columns.end.max(range.columns.start)]
            .map(|column| CellAddress { row: lower_row, column });
        grid.cells.range(start..end)
    };
    let (mut names, mut grouped_names, mut previous_end) = (Vec::new(), Vec::new(), 0);
    let upper_cells =
        grid.cells.range(CellAddress { row, column: 0 }..CellAddress { row: lower_row, column: 0 });
    for (address, content) in upper_cells {
        match merged_ranges.get(&address.column) {
            _ if address.column < previous_end => {}
            Some(range) if range.rows.len() == 1 && iter_lower_cells(range).nth(1).is_some() => {
                let cells = iter_lower_cells(range);
                grouped_names.extend(
                    cells.map(|(address, name)| (address.column, content.get_text(), name.get_text())),
                );
                previous_end = range.columns.end;
            }
            Some(range) if range.rows.len() > 1 => names.push((address.column, content.get_text().into())),
            _ if !grid.cells.contains_key(&CellAddress { row: lower_row, ..*address }) => {
                names.push((address.column, content.get_text().into()));
            }
            _ => return,
        }
    }
    if !grouped_names.is_empty() {
        let mut name_counts = FxHashMap::<_, usize>::default();
        grouped_names.iter().for_each(|(.., name)| *name_counts.entry(*name).or_default() += 1);
        let is_lower_row_complete = names.is_empty();
        names.extend(grouped_names.iter().map(|&(column, group, name)| {
            match is_lower_row_complete && name_counts[name] == 1 {
                true => (column, name.to_owned()),
                false => (column, format!("{group:.100} {name}")),
            }
        }));
        grid.merged_ranges.retain(|range| range.rows.start != row);
        grid.cells.retain(|address, _| address.row != row);
        for (column, name) in names {
            grid.cells.extend(
                CellContent::from_text(&name).map(|name| (CellAddress { row: lower_row, column }, name)),
            );
        }
    }
}

/// Registers the text of `grid`, with a line for each row, and returns it with the rows. Reports each cell that has
/// no value to read.
pub(super) fn build_rows(
    grid: &Grid,
    path: &str,
    sources: &Sources,
    budget: &mut CellBudget,
    findings: &mut Vec<Finding>,
) -> WorkbookResult<(Arc<SourceFile>, Vec<TableRow>)> {
    let mut row_indices: Vec<_> = grid.cells.keys().map(|address| address.row).collect();
    row_indices.dedup();
    let column_count = grid.cells.keys().map(|address| address.column + 1).max().unwrap_or(0);
    budget.charge(row_indices.len().saturating_mul(column_count as usize) - grid.cells.len(), 0)?;

    let (mut text, mut cell_starts) = (String::new(), Vec::new());
    for &row in &row_indices {
        for address in (0..column_count).map(|column| CellAddress { row, column }) {
            cell_starts.push((text.len() as u32, address));
            text += grid.cells.get(&address).map_or("", CellContent::get_text);
            text += if address.column + 1 < column_count { CELL_SEPARATOR } else { "\n" };
        }
    }
    let file = sources.add_sheet(path, text, SheetMap { name: grid.name.clone(), cell_starts });

    let mut uncalculated_spans = Vec::new();
    let mut build_cell = |&(start, address): &(u32, CellAddress)| {
        let content = grid.cells.get(&address);
        let span = Span {
            file: file.id,
            start,
            end: start + content.map_or(0, |content| content.get_text().len()) as u32,
        };
        match content {
            Some(CellContent::Value(kind)) => return Node { kind: kind.clone(), span },
            Some(CellContent::Error(error)) => {
                let finding = BAD_DATA
                    .create_finding(span, format!("the cell has the error `{error}` instead of a value"));
                findings.push(finding.with_help("correct its formula, or hide its row or column"));
            }
            Some(CellContent::Uncalculated(_)) => uncalculated_spans.push(span),
            None => {}
        }
        Node { kind: NodeKind::Null, span }
    };
    let mut next_row = row_indices.first().copied().unwrap_or(0);
    let build_row = |cells: &[(u32, CellAddress)]| {
        let row = cells[0].1.row;
        let follows_empty_row = std::mem::replace(&mut next_row, row + 1) < row;
        TableRow { cells: cells.iter().map(&mut build_cell).collect(), follows_empty_row }
    };
    let cell_starts = file.sheet.as_ref().map_or(&[][..], |sheet| &sheet.cell_starts);
    let rows = cell_starts.chunks(column_count.max(1) as usize).map(build_row).collect();
    if let [span, other_spans @ ..] = &uncalculated_spans[..] {
        let finding = BAD_DATA
            .create_finding(*span, "the workbook does not store the result of this formula")
            .with_working(
                (!other_spans.is_empty())
                    .then(|| format!("{} cells of the sheet have no result", other_spans.len() + 1)),
            )
            .with_help("open the workbook in a spreadsheet program, recalculate it and save it");
        findings.push(finding);
    }
    Ok((file, rows))
}

/// Repeats the value of a cell that is merged across named columns in each of them. Removes a row whose only cell
/// is merged across all of them, which is a section heading or a footnote.
pub(super) fn expand_merged_columns(table: &mut Table, grid: &Grid, sheet: &SheetMap) {
    let wide_ranges = grid.merged_ranges.iter().filter(|range| range.columns.len() > 1);
    let end_columns: BTreeMap<_, _> =
        wide_ranges.map(|range| (range.get_origin(), range.columns.end as usize)).collect();
    if end_columns.is_empty() {
        return;
    }
    let Table { header, rows } = table;
    let named_columns: Vec<_> = header.get_filled_cells().map(|(column, _)| column).collect();
    rows.retain_mut(|row| {
        let filled_columns: Vec<_> = row.get_filled_cells().map(|(column, _)| column).collect();
        for (index, &column) in filled_columns.iter().enumerate() {
            let cell = row.cells[column].clone();
            let Some(&end_column) = end_columns.get(&sheet.find_cell(cell.span.start)) else { continue };
            let [start, end] =
                [column + 1, end_column].map(|bound| named_columns.partition_point(|named| *named < bound));
            if filled_columns.len() == 1 && start <= 1 && start < end && end == named_columns.len() {
                return false;
            }
            // The first cell is a name or a label such as `Total`.
            if index > 0 {
                named_columns[start..end.max(start)]
                    .iter()
                    .for_each(|&covered| row.cells[covered] = cell.clone());
            }
        }
        true
    });
}

/// Gives the cells their bold and italic runs, except in the columns that name the entries, which print as typed.
pub(super) fn apply_emphasis(table: &mut Table, grid: &Grid, sheet: &SheetMap) {
    if grid.marked_up_texts.is_empty() {
        return;
    }
    let Table { header, rows } = table;
    let is_name = |(_, cell): &(usize, &Node)| {
        cell.as_text().is_some_and(|name| matches!(normalize_name(name).as_str(), "name" | "title"))
    };
    let name_column = header.get_filled_cells().find(is_name).or(header.get_filled_cells().next());
    for (column, cell) in rows.iter_mut().flat_map(|row| row.cells.iter_mut().enumerate()) {
        if let NodeKind::Text(text) = &mut cell.kind
            && name_column.is_none_or(|(name_column, _)| name_column != column)
            && text.contains(char::is_alphabetic)
            && let Some(markup) = grid.marked_up_texts.get(&sheet.find_cell(cell.span.start))
        {
            *text = markup.clone();
        }
    }
}
