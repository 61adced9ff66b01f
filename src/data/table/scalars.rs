//! Infers the types of text cells: number or boolean.

use rustc_hash::FxHashSet;

use super::TableRow;
use crate::data::{BAD_DATA, Node, NodeKind, NumberSource};
use crate::finding::Finding;
use crate::locale::{AmbiguousNumber, Comma, Locale, parse_spreadsheet_boolean};

/// Converts each text cell of `rows` that is a decimal number. Fails at the first one whose value is ambiguous.
pub(super) fn infer_numbers(
    rows: &mut [TableRow],
    delimiter: Option<u8>,
    locale: Locale,
) -> Result<(), Finding> {
    let (mut ambiguous_cells, mut formats) = (Vec::new(), Vec::new());
    for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
        let NodeKind::Text(text) = &cell.kind else { continue };
        let digits = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
        if !digits.starts_with(|c: char| c.is_ascii_digit()) {
            continue;
        }
        let mut valid_formats = [Comma::Thousands, Comma::Decimal]
            .into_iter()
            .filter(|candidate| candidate.split_digits(digits).is_some());
        let Some(format) = valid_formats.next() else { continue };
        match AmbiguousNumber::new(text) {
            Some(ambiguity) if valid_formats.next().is_some() => {
                ambiguous_cells.push((cell, ambiguity));
                continue;
            }
            Some(_) if !formats.contains(&format) => formats.push(format),
            _ => {}
        }
        set_number(cell, format);
    }
    let file_format = if let [format] = formats[..] { Some(format) } else { None };
    for (cell, ambiguity) in ambiguous_cells {
        let language_format = locale.resolve_separator(ambiguity.separator);
        match resolve_format(ambiguity.separator, file_format, delimiter, locale) {
            Some(format) => set_number(cell, format),
            // It stays text, which the evaluator also finds ambiguous if it is used as a number.
            None if ambiguity.separator == ',' && language_format.is_none() => {}
            None => {
                let help = match locale.has_number_format() {
                    true => {
                        "write the file's numbers as the book's language does, or without thousands separators"
                    }
                    false => "set `language` in book.yaml, or export without thousands separators",
                };
                return Err(BAD_DATA
                    .create_finding(cell.span, format!("{} {ambiguity}", cell.describe()))
                    .with_help(help));
            }
        }
    }
    Ok(())
}

fn set_number(cell: &mut Node, format: Comma) {
    if let NodeKind::Text(text) = &cell.kind {
        cell.kind = NodeKind::Number(text.clone(), NumberSource::Text(format));
    }
}

/// The format of a number such as `1.200`, if the language, the file's other numbers and its delimiter agree on one.
///
/// A spreadsheet's locale need not be the book's, and one that writes decimal commas avoids the comma as a delimiter.
fn resolve_format(
    separator: char,
    file_format: Option<Comma>,
    delimiter: Option<u8>,
    locale: Locale,
) -> Option<Comma> {
    let is_plain_csv = delimiter == Some(b',') && !locale.has_number_format();
    match (file_format, locale.resolve_separator(separator)) {
        (Some(Comma::Decimal), _) if delimiter != Some(b',') => file_format,
        (Some(Comma::Decimal), None) if is_plain_csv => None,
        (Some(format), language_format) => {
            language_format.is_none_or(|candidate| candidate == format).then_some(format)
        }
        (None, Some(Comma::Thousands)) if delimiter == Some(b';') => None,
        (None, None) => (is_plain_csv && separator == '.').then_some(Comma::Thousands),
        (None, language_format) => language_format,
    }
}

/// Converts the cells that contain a spreadsheet's localized TRUE or FALSE. In a column with other text, `Faux` or
/// `True` may be a name, so only `TRUE`, `FALSE`, `true` and `false` are converted there.
pub(super) fn infer_booleans(rows: &mut [TableRow]) {
    let mut text_columns = FxHashSet::default();
    for (column, cell) in rows.iter().flat_map(TableRow::get_filled_cells) {
        if !text_columns.contains(&column) && cell.as_text().and_then(parse_spreadsheet_boolean).is_none() {
            text_columns.insert(column);
        }
    }
    for (column, cell) in rows.iter_mut().flat_map(|row| row.cells.iter_mut().enumerate()) {
        let is_boolean = |text: &&str| {
            matches!(*text, "TRUE" | "FALSE" | "true" | "false") || !text_columns.contains(&column)
        };
        if let Some(value) = cell.as_text().filter(is_boolean).and_then(parse_spreadsheet_boolean) {
            cell.kind = NodeKind::Bool(value);
        }
    }
}
