//! Converts the rows of a CSV file or a worksheet to a list of entries.

mod header;
mod scalars;
mod totals;

pub(super) use header::find_header;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BAD_DATA, Key, Node, NodeKind};
use crate::finding::Finding;
use crate::locale::Locale;
use crate::source::Span;

/// How many rows are examined to find the delimiter and the header.
pub(super) const SAMPLE_ROWS: usize = 50;

/// A row with at least one value.
#[derive(Default)]
pub(super) struct TableRow {
    pub(super) cells: Vec<Node>,
    pub(super) follows_empty_row: bool,
}

impl TableRow {
    /// The cell in `column`, unless it is empty.
    pub(super) fn get_cell(&self, column: usize) -> Option<&Node> {
        self.cells.get(column).filter(|cell| !cell.is_null())
    }

    /// The cells that are not empty, with their column indices.
    pub(super) fn get_filled_cells(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_null())
    }

    pub(super) fn get_texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter_map(Node::as_text)
    }

    pub(super) fn count_filled_cells(&self) -> usize {
        self.get_filled_cells().count()
    }

    pub(super) fn get_span(&self) -> Span {
        self.cells.iter().fold(Span::DETACHED, |span, cell| span.union(cell.span))
    }
}

/// A header and the rows under it.
pub(super) struct Table {
    pub(super) header: TableRow,
    pub(super) rows: Vec<TableRow>,
}

impl Table {
    /// Finds the header in `rows`, and discards any title above it.
    pub(super) fn from_rows(rows: Vec<TableRow>) -> Result<Self, Finding> {
        let header_index = find_header(&rows);
        let mut rows = rows.into_iter().skip(header_index).peekable();
        let header = rows.next().unwrap_or_default();
        header::reject_data_row(&header, rows.peek())?;
        // Concatenated exports repeat their header.
        let is_header =
            |row: &TableRow| row.count_filled_cells() > 1 && row.get_texts().eq(header.get_texts());
        let rows = rows.filter(|row| !is_header(row)).collect();
        Ok(Self { header, rows })
    }

    /// Converts each row to a mapping from the header's names to its cells, with number and boolean types inferred.
    /// `delimiter` is that of a CSV file.
    pub(super) fn into_entries(
        self,
        delimiter: Option<u8>,
        locale: Locale,
        findings: &mut Vec<Finding>,
    ) -> Option<NodeKind> {
        let Self { header, mut rows } = self;
        scalars::infer_numbers(&mut rows, delimiter, locale)
            .map_err(|finding| findings.push(finding))
            .ok()?;
        scalars::infer_booleans(&mut rows);
        let keys: Vec<_> =
            header.cells.iter().map(|cell| Some(Key::new(cell.as_text()?, cell.span))).collect();
        let finding_count = findings.len();
        report_duplicate_columns(&keys, findings);
        report_unnamed_columns(&header, &rows, delimiter.is_some(), findings);
        if findings.len() > finding_count {
            return None;
        }
        totals::remove_total_rows(&mut rows, &keys, locale, findings);
        Some(NodeKind::List(rows.into_iter().map(|row| build_entry(&keys, row)).collect()))
    }
}

fn report_duplicate_columns(keys: &[Option<Key>], findings: &mut Vec<Finding>) {
    let mut spans = FxHashMap::default();
    for key in keys.iter().flatten() {
        if let Some(first_span) = spans.insert(&key.normalized, key.span) {
            let finding = BAD_DATA.create_finding(key.span, format!("two columns are named `{}`", key.text));
            findings.push(finding.with_related_span(first_span, "first column with this name"));
        }
    }
}

/// Reports each unnamed column at its first value. A row with an unquoted delimiter is reported once.
fn report_unnamed_columns(
    header: &TableRow,
    rows: &[TableRow],
    is_delimited: bool,
    findings: &mut Vec<Finding>,
) {
    let mut reported_columns = FxHashSet::default();
    for row in rows {
        let mut unnamed_cells =
            row.get_filled_cells().filter(|(column, _)| header.get_cell(*column).is_none());
        let Some((column, cell)) = unnamed_cells.find(|(column, _)| !reported_columns.contains(column))
        else {
            continue;
        };
        reported_columns.extend(unnamed_cells.map(|(column, _)| column).chain([column]));
        let message = format!("{} is in a column with no name (column {})", cell.describe(), column + 1);
        let mut help = String::from("name the column in the header, or ");
        help += if is_delimited { "quote a cell that contains the delimiter" } else { "hide it" };
        if header.count_filled_cells() * 2 <= row.count_filled_cells() {
            help += "; if the first row is a title, delete it or put an empty row under it";
        }
        findings.push(
            BAD_DATA
                .create_finding(cell.span, message)
                .with_related_span(header.get_span(), "the header")
                .with_help(help),
        );
    }
}

fn build_entry(keys: &[Option<Key>], row: TableRow) -> Node {
    let span = row.get_span();
    let pairs = keys.iter().zip(row.cells);
    let pairs = pairs.filter_map(|(key, cell)| Some((Key { span: cell.span, ..key.clone()? }, cell)));
    Node { kind: NodeKind::Map(pairs.collect()), span }
}
