//! Finds the header row.

use super::SAMPLE_ROWS;
use super::TableRow;
use crate::data::{BAD_DATA, Node};
use crate::finding::Finding;
use crate::locale::is_placeholder;
use crate::number::Number;

/// Returns the index of the header in `rows`: 0, unless a later row is clearly a header under a title. Skipping a
/// header that only lacks some names would lose the entries above the row chosen instead.
pub(in crate::data) fn find_header(rows: &[TableRow]) -> usize {
    let rows = &rows[..rows.len().min(SAMPLE_ROWS)];
    let is_wider_than_title =
        |index: &usize| get_max_filled_count(&rows[..*index]) < rows[*index].count_filled_cells();
    let table_width = get_max_filled_count(rows);
    let first_wide_row = rows.iter().position(|row| row.count_filled_cells() * 2 > table_width);
    (rows.iter().position(has_name_column).filter(is_wider_than_title))
        .or_else(|| first_wide_row.filter(|&index| is_header_under_title(rows, index)))
        .unwrap_or(0)
}

/// Fails if `header` contains data values, because using it as column names would lose an entry.
pub(super) fn reject_data_row(header: &TableRow, first_entry: Option<&TableRow>) -> Result<(), Finding> {
    let value = find_non_series_number(header).or_else(|| find_data_like_cell(header, first_entry?));
    match value.filter(|_| !has_name_column(header)) {
        Some(cell) => Err(BAD_DATA
            .create_finding(
                cell.span,
                format!("the first row must name the columns, but has the value {}", cell.describe()),
            )
            .with_help("add a header row; if this is the header, give it a column called `name`")),
        None => Ok(()),
    }
}

/// A cell of `header` with the form of the one below it: both are sentences, or both are quantities such as `1d8`
/// or `5 gp` that differ only in their digits.
fn find_data_like_cell<'a>(header: &'a TableRow, entry: &TableRow) -> Option<&'a Node> {
    let is_sentence = |text: &str| text.ends_with(['.', '!']) && text.split_whitespace().nth(2).is_some();
    let get_unit = |text: &str| {
        let unit = text.replace(|c: char| c.is_ascii_digit(), "");
        (text.starts_with(|c: char| c.is_ascii_digit()) && unit.contains(char::is_alphabetic)).then_some(unit)
    };
    header.get_filled_cells().find_map(|(column, cell)| {
        let (header_text, entry_text) = (cell.as_text()?, entry.get_cell(column)?.as_text()?);
        let has_same_unit = get_unit(header_text).is_some_and(|unit| Some(unit) == get_unit(entry_text));
        (has_same_unit || is_sentence(header_text) && is_sentence(entry_text)).then_some(cell)
    })
}

fn get_max_filled_count(rows: &[TableRow]) -> usize {
    rows.iter().map(TableRow::count_filled_cells).max().unwrap_or(0)
}

fn has_name_column(row: &TableRow) -> bool {
    row.get_texts().any(|text| text.eq_ignore_ascii_case("name"))
}

/// The first number in `row`, unless its numbers form a series, as in `Level,1,2,3`.
fn find_non_series_number(row: &TableRow) -> Option<&Node> {
    let numbers = row.cells.iter().filter_map(|cell| Some((cell, cell.as_text()?.parse::<Number>().ok()?)));
    let (cells, numbers): (Vec<_>, Vec<_>) = numbers.unzip();
    let is_series = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b)
        || numbers.len() > 2 && numbers.is_sorted_by(|a, b| a > b);
    cells.first().copied().filter(|_| !is_series)
}

/// Whether the rows above `index` are narrower than the table, and the row at `index` is identifiable as a header: it
/// follows an empty row, or has a word above a column of numbers.
fn is_header_under_title(rows: &[TableRow], index: usize) -> bool {
    let (title, header, body) = (&rows[..index], &rows[index], &rows[index + 1..]);
    let get_first_column = |row: &TableRow| row.get_filled_cells().next().map(|(column, _)| column);
    let is_numeric = |text: &str| text.trim_start_matches(['+', '-', '−']).starts_with(char::is_numeric);
    let is_numeric_column_name = |(column, name): (usize, &Node)| {
        let texts = body.iter().filter_map(|row| row.get_cell(column)?.as_text());
        let mut values =
            texts.filter(|&text| !is_placeholder(text) && Some(text) != name.as_text()).peekable();
        name.as_text().is_some_and(|name| name.starts_with(char::is_alphabetic) && !is_placeholder(name))
            && values.peek().is_some()
            && values.all(is_numeric)
    };
    let title_width = get_max_filled_count(title);
    title.first().is_some_and(|first| get_first_column(first) <= get_first_column(header))
        && body.iter().filter(|row| row.count_filled_cells() > title_width).count() * 2 > body.len()
        && find_non_series_number(header).is_none()
        && (header.follows_empty_row || header.get_filled_cells().any(is_numeric_column_name))
}
