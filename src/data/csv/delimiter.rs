//! Detects the cell delimiter.

use super::rows::read_rows;
use crate::data::BAD_DATA;
use crate::data::table::{SAMPLE_ROWS, find_header};
use crate::finding::Finding;
use crate::source::{SourceFile, Span};

/// In ascending priority. A comma also separates decimals and clauses, so a semicolon or a tab wins a tie.
const DELIMITERS: [u8; 4] = *b"|,;\t";

/// The delimiter, and the offset at which the rows start.
///
/// A first line of `sep=X` declares it. Otherwise it is the one that splits the header as it splits the most rows.
pub(super) fn find_delimiter(file: &SourceFile) -> Result<(u8, usize), Finding> {
    let text = file.text.trim_start_matches(['\u{feff}', '\r', '\n']);
    let start = file.text.len() - text.len();
    let line = text.split(['\r', '\n']).next().unwrap_or_default();
    if let Some((key, value)) = line.trim_matches('"').split_once('=')
        && key.eq_ignore_ascii_case("sep")
    {
        let end = start + line.len();
        return match value.as_bytes() {
            b"\\t" => Ok((b'\t', end)),
            // A spreadsheet that saves the line again pads it with delimiters.
            [delimiter, padding @ ..]
                if delimiter.is_ascii() && padding.iter().all(|byte| byte == delimiter || *byte == b' ') =>
            {
                Ok((*delimiter, end))
            }
            _ => {
                let message = format!("`sep=` must be followed by one ASCII character, found `{value}`");
                Err(BAD_DATA.create_finding(Span::new(file.id, start..end), message))
            }
        };
    }
    let scores = DELIMITERS
        .into_iter()
        .filter_map(|candidate| Some((score_delimiter(file, start, candidate)?, candidate)));
    let default = if file.path.to_ascii_lowercase().ends_with(".tsv") { b'\t' } else { b',' };
    Ok((scores.max_by_key(|(score, _)| *score).map_or(default, |(_, delimiter)| delimiter), start))
}

/// How many sampled rows have as many cells as the header. None if `delimiter` is only punctuation in some cells.
fn score_delimiter(file: &SourceFile, start: usize, delimiter: u8) -> Option<usize> {
    let (rows, _) = read_rows(file, start, delimiter, SAMPLE_ROWS);
    let widths: Vec<_> = rows[find_header(&rows)..].iter().map(|row| row.cells.len()).collect();
    match widths[..] {
        [width, ..] if width > 1 => Some(widths.iter().filter(|row_width| **row_width == width).count()),
        // Either a table under a title, or one column whose every value contains `delimiter`. Splitting it gets the
        // ambiguity reported, as columns with no name.
        _ if delimiter != b',' => {
            let body = &widths[widths.iter().position(|width| *width > 1)?..];
            (body.len() * 2 > widths.len() && body.iter().all(|width| *width == body[0])).then_some(0)
        }
        _ => None,
    }
}
