//! Parses a CSV or TSV file into a list of entries.

mod delimiter;
mod rows;

use super::table::Table;
use super::{BAD_DATA, Node};
use crate::finding::Finding;
use crate::locale::Locale;
use crate::source::{SourceFile, Span, limits};

/// Reads each row under the header as a mapping from the header's names to its cells.
pub(super) fn parse(file: &SourceFile, locale: Locale, findings: &mut Vec<Finding>) -> Option<Node> {
    let (table, delimiter) = read_table(file).map_err(|finding| findings.push(finding)).ok()?;
    Some(Node { kind: table.into_entries(Some(delimiter), locale, findings)?, span: file.span() })
}

/// Returns the table and its delimiter.
fn read_table(file: &SourceFile) -> Result<(Table, u8), Finding> {
    let (delimiter, start) = delimiter::find_delimiter(file)?;
    if memchr::memchr2_iter(delimiter, b'\n', file.text.as_bytes()).count() > limits::MAX_DATA_VALUES {
        let message = format!("the data file exceeds the limit of {} values", limits::MAX_DATA_VALUES);
        return Err(BAD_DATA.create_finding(Span::new(file.id, 0..0), message));
    }
    let (rows, unclosed_quote) = rows::read_rows(file, start, delimiter, usize::MAX);
    if let Some(span) = unclosed_quote {
        let finding = BAD_DATA.create_finding(span, "unclosed quote: the cell includes all following rows");
        return Err(finding.with_help("enclose the cell in quotes, and double each quote inside it"));
    }
    Ok((Table::from_rows(rows)?, delimiter))
}
