//! Splits a file into rows of text cells, with their spans.

use std::ops::Range;

use csv::ReaderBuilder;
use ecow::EcoString;
use rustc_hash::FxHashMap;

use crate::data::table::TableRow;
use crate::data::{Node, NodeKind};
use crate::source::{SourceFile, Span};

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Unquoted,
    Enclosed,
    /// Text follows the closing quote, as in `"Bite" is its name`.
    Partial,
    Unclosed,
}

struct CsvField {
    /// The content as decoded by the CSV reader.
    content: EcoString,
    /// The byte range in the file, including any quotes.
    range: Range<usize>,
    quoting: Quoting,
}

impl CsvField {
    /// The field that starts at offset `start` of `text`. The CSV reader gives positions for records only.
    fn locate(content: &str, text: &str, start: usize, has_quoting: bool) -> Self {
        let (quoting, length) = match text[start..].strip_prefix('"').filter(|_| has_quoting) {
            None => (Quoting::Unquoted, content.len()),
            Some(quoted) => match find_closing_quote(quoted) {
                None => (Quoting::Unclosed, 1 + quoted.len()),
                Some((offset, escape_count)) => {
                    let is_enclosed = content[offset - escape_count..].trim().is_empty();
                    (
                        if is_enclosed { Quoting::Enclosed } else { Quoting::Partial },
                        content.len() + escape_count + 2,
                    )
                }
            },
        };
        Self { content: content.into(), range: start..start + length, quoting }
    }

    /// Whether a literal quote at its start made the CSV reader run past the end of the cell.
    fn has_overrun(&self, delimiter: u8) -> bool {
        let has_line_break = || self.content.contains(['\n', '\r']);
        let has_tab = || delimiter == b'\t' && self.content.contains('\t');
        match self.quoting {
            Quoting::Unquoted => false,
            Quoting::Enclosed => has_tab() && has_line_break(),
            Quoting::Partial => has_tab() || has_line_break(),
            Quoting::Unclosed => true,
        }
    }

    fn has_literal_quote(&self) -> bool {
        self.quoting == Quoting::Partial || self.quoting == Quoting::Unquoted && self.content.contains('"')
    }
}

/// The offset in `quoted` of the first quote that is not doubled, and the number of doubled ones before it.
fn find_closing_quote(quoted: &str) -> Option<(usize, usize)> {
    let mut quotes = memchr::memchr_iter(b'"', quoted.as_bytes());
    for escape_count in 0.. {
        let offset = quotes.next()?;
        if !quoted[offset + 1..].starts_with('"') {
            return Some((offset, escape_count));
        }
        quotes.next();
    }
    None
}

/// Up to `limit` rows from offset `start`, and the span of a quote that is never closed.
///
/// Tab-separated files come in two dialects: Excel quotes cells as in CSV, and Google Sheets never does. So between
/// tabs, quotes are syntax only where a writer would have needed them, or in a column whose text is all quoted.
pub(super) fn read_rows(
    file: &SourceFile,
    start: usize,
    delimiter: u8,
    max_row_count: usize,
) -> (Vec<TableRow>, Option<Span>) {
    let find_overrun = |records: &[CsvRecord]| {
        let field =
            records.iter().flat_map(|record| &record.fields).find(|field| field.has_overrun(delimiter))?;
        Some(Span::new(file.id, field.range.start..field.range.start + 1))
    };
    let is_tab_separated = delimiter == b'\t';
    let mut records = read_records(&file.text, start, delimiter, true, max_row_count);
    let mut overrun = find_overrun(&records);
    if overrun.take_if(|_| is_tab_separated).is_some() {
        records = read_records(&file.text, start, delimiter, false, max_row_count);
    }
    let iter_fields = || records.iter().flat_map(|record| record.fields.iter().enumerate());
    let has_literal_quotes = is_tab_separated && iter_fields().any(|(_, field)| field.has_literal_quote());
    let special_characters: &[char] =
        if has_literal_quotes { &['"', '\t', '\n', '\r'] } else { &['"', '\t', '\n', '\r', ',', ';'] };
    let mut unquoted_counts = FxHashMap::<_, usize>::default();
    for (column, field) in iter_fields().filter(|_| is_tab_separated) {
        let is_unquoted_text =
            field.quoting == Quoting::Unquoted && field.content.contains(char::is_alphabetic);
        *unquoted_counts.entry(column).or_default() += usize::from(is_unquoted_text);
    }
    // One unquoted cell is the header.
    let is_quoted_column =
        |column| !has_literal_quotes && unquoted_counts.get(&column).is_none_or(|count| *count <= 1);
    let build_cell = |(column, CsvField { content, range, quoting }): (usize, CsvField)| {
        let is_quoted = quoting == Quoting::Enclosed
            && (is_quoted_column(column) || content.is_empty() || content.contains(special_characters));
        let (text, range) = match is_quoted {
            true => (content.trim(), range.start + 1..file.text.floor_char_boundary(range.end - 1)),
            false => (file.text[range.clone()].trim(), range),
        };
        let kind = match text {
            "" => NodeKind::Null,
            _ if text.contains('\r') => NodeKind::Text(text.replace("\r\n", "\n").into()),
            _ if text.len() == content.len() => NodeKind::Text(content.clone()),
            _ => NodeKind::Text(text.into()),
        };
        Node { kind, span: Span::new(file.id, range) }
    };
    let build_row = |CsvRecord { fields, follows_empty_row }| TableRow {
        cells: fields.into_iter().enumerate().map(build_cell).collect(),
        follows_empty_row,
    };
    (records.into_iter().map(build_row).collect(), overrun)
}

struct CsvRecord {
    fields: Vec<CsvField>,
    follows_empty_row: bool,
}

/// Reads up to `max_row_count` non-empty records from offset `start`, skipping Markdown code fences.
fn read_records(
    text: &str,
    start: usize,
    delimiter: u8,
    has_quoting: bool,
    max_row_count: usize,
) -> Vec<CsvRecord> {
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .quoting(has_quoting)
        .has_headers(false)
        .flexible(true)
        .from_reader(&text.as_bytes()[start..]);
    let (mut records, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut end, mut follows_empty_row) = (start, false);
    // A flexible reader over in-memory text cannot fail.
    while records.len() < max_row_count && reader.read_record(&mut record).unwrap_or(false) {
        let mut offset = text.len() - text[end..].trim_start_matches(['\r', '\n']).len();
        follows_empty_row |= !matches!(&text[end..offset], "" | "\n" | "\r" | "\r\n");
        let locate_field = |content: &str| {
            let field = CsvField::locate(content, text, offset, has_quoting);
            (end, offset) = (field.range.end, field.range.end + 1);
            field
        };
        let fields = record.iter().map(locate_field).collect();
        if record.as_slice().trim().is_empty() {
            follows_empty_row = true;
        } else if !(record.len() == 1 && record[0].starts_with("```")) {
            records.push(CsvRecord { fields, follows_empty_row: std::mem::take(&mut follows_empty_row) });
        }
    }
    records
}
