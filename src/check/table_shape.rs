//! Checks table shape: each row has a cell for each heading, and each heading is aligned with its column.

use std::borrow::Cow;

use rayon::prelude::*;

use super::lines::split_words;
use super::{CheckOutput, Prose};
use crate::document::{Cell, CellKind, GridSlot, Row, TableGrid, TableWithContext};
use crate::finding::{Code, Finding, Severity};
use crate::locale::is_total_label;
use crate::markup::RAGGED_ROW;

/// A header that is offset by one column.
pub(super) static SHIFTED_HEADER: Code = Code {
    name: "shifted-header",
    severity: Severity::Warning,
    explanation: "A table's headings are offset by one column from their values:\n\n\
        ```markdown\n| Might | Wits | Will | |\n|---|---|---|---|\n| Scout | 2 | 3 | 1 |\n```\n\n\
        Here Might is above the names. Start the header with a cell for that column, even an empty one.",
};

/// The maximum number of ragged rows in one table that are reported separately. More are merged into one finding.
const MAX_SEPARATE_ROW_FINDINGS: usize = 3;

/// The maximum word count of a lone cell that names its row.
const MAX_NAME_WORD_COUNT: usize = 3;

/// A row and its widths in columns.
struct RowShape<'a> {
    row: &'a Row,
    /// The width including trailing empty cells.
    width: usize,
    /// The width up to the last non-empty cell.
    filled_width: usize,
}

pub(super) fn check_table_shapes(prose: &Prose, output: &mut CheckOutput) {
    output.findings.par_extend(
        prose
            .tables
            .par_iter()
            .filter(|located_table| !located_table.table.is_generated)
            .flat_map_iter(check_table),
    );
}

pub(super) fn has_shifted_header(located_table: &TableWithContext) -> bool {
    check_table(located_table).iter().any(|finding| *finding.code == SHIFTED_HEADER)
}

fn check_table(located_table: &TableWithContext) -> Vec<Finding> {
    let grid = TableGrid::new(located_table.table);
    let shapes = grid.rows.iter().zip(&located_table.table.rows).map(|(cells, row)| RowShape {
        row,
        width: cells.last().map_or(0, GridSlot::end_column),
        filled_width: cells.iter().rfind(|slot| !slot.cell.blocks.is_empty()).map_or(0, GridSlot::end_column),
    });
    let shapes: Vec<_> = shapes.collect();
    let (header_shapes, body) = shapes.split_at(located_table.table.header_row_count);
    // A single cell at the top is a title. Without a header, the expected width is the median row width.
    let header = header_shapes.iter().max_by_key(|shape| shape.width).filter(|header| header.width > 1);
    let mut widths: Vec<_> = body.iter().map(|shape| shape.width).collect();
    widths.sort_unstable();
    let Some(width) = header.map(|header| header.width).or(widths.get(widths.len() / 2).copied()) else {
        return Vec::new();
    };
    let has_spans = located_table
        .table
        .rows
        .iter()
        .flat_map(|row| &row.cells)
        .any(|cell| cell.row_span > 1 || cell.column_span > 1);
    if let ([header], false) = (header_shapes, has_spans)
        && let Some(finding) = detect_shifted_header(header, body)
    {
        return vec![finding];
    }
    let mut ragged_rows: Vec<_> = body.iter().filter(|shape| shape.filled_width > width).collect();
    if let Some(header) = header.filter(|_| !has_spans) {
        ragged_rows.extend(find_single_short_row(body, header));
    }
    let report_row = |shape: &&RowShape| {
        let reference_label = if header.is_some() { "the header has" } else { "the other rows have" };
        let finding = RAGGED_ROW.create_finding(
            shape.row.span,
            format!("this row has {} cells, but {reference_label} {width}", shape.width),
        );
        let finding = header
            .into_iter()
            .fold(finding, |finding, header| finding.with_related_span(header.row.span, "the header"));
        if shape.width > width { finding.with_help("escape a `|` inside a cell as `\\|`") } else { finding }
    };
    match ragged_rows.len() {
        ..=MAX_SEPARATE_ROW_FINDINGS => ragged_rows.iter().map(report_row).collect(),
        row_count => vec![report_row(&ragged_rows[0]).with_working([format!(
            "{} more rows of this table also have the wrong cell count",
            row_count - 1
        )])],
    }
}

/// Authors omit trailing empty cells, so a short row is an error only if no other row is empty in that column.
/// Subheadings, and a final row of totals or of the remaining items of repeated columns, are exempt.
fn find_single_short_row<'a>(body: &'a [RowShape<'a>], header: &RowShape) -> Option<&'a RowShape<'a>> {
    let get_first_text =
        |shape: &RowShape<'a>| shape.row.cells.first().map(Cell::to_text).unwrap_or_default();
    // Nothing follows the last row, so one cell there is a note only if it is styled or long.
    let is_name = |shape: &RowShape<'a>| {
        let is_last = body.last().is_some_and(|last| std::ptr::eq(last, shape));
        is_last
            && matches!(get_first_text(shape), Cow::Borrowed(text) if text.starts_with(char::is_alphabetic) && split_words(text).count() <= MAX_NAME_WORD_COUNT)
    };
    let is_subheading = |shape: &RowShape<'a>| {
        shape.filled_width < 2 && !is_number(&get_first_text(shape)) && !is_name(shape)
    };
    let mut short_rows = body
        .iter()
        .enumerate()
        .filter(|(_, shape)| shape.filled_width < header.width && !is_subheading(shape));
    let (index, shape) = short_rows.next()?;
    let last_heading = header.row.cells.last()?.to_text();
    let is_remainder = last_heading.is_empty()
        || header.row.cells.iter().rev().skip(1).any(|cell| cell.to_text() == last_heading);
    let is_exempt =
        index + 1 == body.len() && (is_remainder || split_words(&get_first_text(shape)).any(is_total_label));
    let has_number = |cell: &Cell| is_number(&cell.to_text());
    // In a table of one or two rows, only numbers show that the last column is not optional.
    let is_column_required = match body {
        [only] => only.row.cells.iter().all(has_number),
        [_, _] => body.iter().any(|shape| shape.row.cells.get(header.width - 1).is_some_and(has_number)),
        _ => true,
    };
    let is_error =
        short_rows.next().is_none() && shape.width + 1 == header.width && is_column_required && !is_exempt;
    is_error.then_some(shape)
}

fn detect_shifted_header(header: &RowShape, body: &[RowShape]) -> Option<Finding> {
    let rows: Vec<_> = body.iter().filter(|shape| shape.filled_width > 1).collect();
    let headings: Vec<_> = header.row.cells[..header.filled_width].iter().map(Cell::to_text).collect();
    let is_column_uniform = |column: usize, expects_numbers: bool| {
        rows.iter().all(|shape| {
            shape.row.cells.get(column).is_some_and(|cell| is_number(&cell.to_text()) == expects_numbers)
        })
    };
    let first_heading = headings.first().filter(|_| !rows.is_empty() && headings.len() > 1)?;
    let (direction, help) = if first_heading.is_empty() {
        let is_shifted =
            rows.iter().all(|shape| shape.width + 1 == header.filled_width) && headings.len() > 2;
        is_shifted.then_some(("right", "remove the empty cell at the start of the header"))?
    } else {
        let have_same_kind =
            headings.iter().all(|heading| classify_heading(heading) == classify_heading(first_heading))
                && classify_heading(first_heading) != HeadingKind::Text;
        let lacks_heading = rows.iter().all(|shape| shape.filled_width == header.filled_width + 1)
            && headings.iter().all(|heading| !heading.is_empty());
        let is_shifted = lacks_heading
            && (1..=header.filled_width).all(|column| is_column_uniform(column, true))
            && (have_same_kind || is_column_uniform(0, false) && headings.len() > 2);
        is_shifted
            .then_some(("left", "start the header with a cell for the first column, even an empty one"))?
    };
    let column = usize::from(first_heading.is_empty());
    let message = format!(
        "the header is one column too far {direction}: `{}` is above `{}`",
        headings[column],
        rows[0].row.cells[column].to_text()
    );
    Some(
        SHIFTED_HEADER
            .create_finding(header.row.span, message)
            .with_related_span(rows[0].row.span, "the first row")
            .with_help(help),
    )
}

/// Whether `text` is a number, dice, or a dash that denotes no value.
fn is_number(text: &str) -> bool {
    !matches!(CellKind::classify(text), CellKind::Empty | CellKind::Symbol | CellKind::Text)
}

/// Headings of one kind form a series, such as attributes or levels, so none of them labels the name column.
#[derive(PartialEq, Eq)]
enum HeadingKind {
    Number,
    Abbreviation,
    Text,
}

fn classify_heading(heading: &str) -> HeadingKind {
    match heading {
        _ if is_number(heading) => HeadingKind::Number,
        _ if heading.chars().count() <= 3 && heading.chars().all(char::is_uppercase) => {
            HeadingKind::Abbreviation
        }
        _ => HeadingKind::Text,
    }
}
