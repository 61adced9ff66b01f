//! A table row that is an exact copy of the row above it.

use super::tables::TextCell;
use super::{BookModel, CheckOutput};
use crate::finding::{Code, Severity};

/// A row repeats the previous row.
pub(in crate::check) static DUPLICATE_ROW: Code = Code {
    name: "duplicate-row",
    severity: Severity::Warning,
    explanation: "A table row has the same text as the row above it in every cell. It was probably copied as a \
        starting point and not edited.\n\n\
        Edit or delete it. If the repetition is intended, put `<!-- waive duplicate-row: why -->` on the line \
        above the row.",
};

/// The number of rows that show a table's rows to be distinct.
const MIN_ROW_COUNT: usize = 3;

pub(super) fn check_duplicate_rows(model: &BookModel, output: &mut CheckOutput) {
    for table in model.tables.iter().filter(|table| table.rows.len() >= MIN_ROW_COUNT) {
        let is_duplicate =
            |rows: &&[Vec<TextCell>]| rows[0].iter().zip(&rows[1]).all(|(a, b)| a.text == b.text);
        let mut duplicates = table.rows.windows(2).filter(is_duplicate);
        // Several duplicates are a form to fill in, a diagram or a weighted list.
        let (Some([previous, row]), None) = (duplicates.next(), duplicates.next()) else { continue };
        let has_words = row.iter().any(|cell| cell.text.contains(char::is_alphabetic));
        let has_values =
            row.iter().filter(|cell| !cell.text.is_empty()).count() > 1 && !row[0].text.is_empty();
        if has_values && (has_words || row[0].quantity.is_some() && !table.labels[0].is_empty()) {
            let finding = DUPLICATE_ROW.create_finding(row[0].span, "this row repeats the row above it");
            output.findings.push(finding.with_related_span(previous[0].span, "the same row"));
        }
    }
}
