//! Detects the rows in which a spreadsheet sums its columns.

use super::TableRow;
use crate::data::{Key, Node, TOTAL_ROW, normalize_name};
use crate::finding::Finding;
use crate::locale::{Locale, is_placeholder, is_total_label};
use crate::number::Number;

/// The classification of a row by its first cell.
#[derive(Clone, Copy, PartialEq)]
enum RowLabelKind {
    Entry,
    /// `Total`, or `Total` with a column's name.
    Total,
    /// A name that contains such a word, as `Weapons total` and `Total Defense` both do.
    ContainsTotal,
    /// In the last row, no name although every other row has one.
    Missing,
}

/// Removes each total and subtotal that contains only sums of the entries. A row that only resembles one remains an
/// entry and is reported. An entry may be named "Total" without being a sum.
pub(super) fn remove_total_rows(
    rows: &mut Vec<TableRow>,
    keys: &[Option<Key>],
    locale: Locale,
    findings: &mut Vec<Finding>,
) {
    let labels: Vec<_> = (0..rows.len()).map(|index| classify_label(rows, index, keys)).collect();
    if labels.iter().all(|label| *label == RowLabelKind::Entry) {
        return;
    }
    let iter_entries =
        || rows.iter().zip(&labels).filter(|(_, label)| **label == RowLabelKind::Entry).map(|(row, _)| row);
    let is_text =
        |cell: &Node| get_amount(cell, locale).is_none() && !cell.as_text().is_some_and(is_placeholder);
    let text_columns: Vec<_> = (0..keys.len())
        .filter(|&column| iter_entries().all(|row| row.get_cell(column).is_some_and(is_text)))
        .collect();
    let (mut table, mut section) = (ColumnSums::new(keys.len()), ColumnSums::new(keys.len()));
    iter_entries().for_each(|row| table.add_row(row, locale));

    let mut labels = labels.into_iter();
    let mut summed_section: Option<ColumnSums> = None;
    rows.retain(|row| {
        let label = labels.next().unwrap_or(RowLabelKind::Entry);
        if label == RowLabelKind::Entry {
            if summed_section.take().is_some_and(|summed| summed.has_means(row, locale)) {
                findings.push(create_total_row_finding(row));
            }
            section.add_row(row, locale);
            return true;
        }
        let section = std::mem::replace(&mut section, ColumnSums::new(keys.len()));
        let iter_values = || row.get_filled_cells().skip(usize::from(label != RowLabelKind::Missing));
        // Zero is the sum of any empty column, so it is no evidence.
        let amounts: Vec<_> = iter_values()
            .filter_map(|(column, cell)| {
                Some((column, get_amount(cell, locale).filter(|amount| amount.value != 0.0)?))
            })
            .collect();
        let count_sums = |sums: &ColumnSums| {
            amounts.iter().filter(|(column, amount)| sums.matches(*column, *amount)).count()
        };
        let sum_count = count_sums(&section).max(count_sums(&table));
        let is_all_sums =
            sum_count > 0 && sum_count == amounts.len() && !iter_values().any(|(_, cell)| is_text(cell));
        let lacks_text =
            !amounts.is_empty() && text_columns.iter().any(|&column| row.get_cell(column).is_none());
        let is_ambiguous = match label {
            RowLabelKind::Total | RowLabelKind::Missing if is_all_sums => {
                summed_section = Some(section);
                return false;
            }
            RowLabelKind::Total => sum_count > 0 || lacks_text,
            _ => is_all_sums,
        };
        findings.extend(is_ambiguous.then(|| create_total_row_finding(row)));
        true
    });
}

fn create_total_row_finding(row: &TableRow) -> Finding {
    let finding = TOTAL_ROW
        .create_finding(row.get_span(), "the row resembles a total or an average, but is parsed as an entry");
    finding.with_help("if it summarises other rows, delete it; if it is an entry, waive the finding")
}

fn classify_label(rows: &[TableRow], index: usize, keys: &[Option<Key>]) -> RowLabelKind {
    let label = rows[index].get_texts().next().unwrap_or_default();
    if is_total_label(label) {
        return RowLabelKind::Total;
    }
    if index < 2 {
        return RowLabelKind::Entry;
    }
    let normalized = normalize_name(label);
    let is_column_word = |word: &str| {
        keys.iter().flatten().any(|key| key.normalized.split('_').any(|key_word| key_word == word))
    };
    let name_column = keys.iter().position(Option::is_some).unwrap_or(0);
    let is_unnamed = |row: &TableRow| row.get_cell(name_column).is_none();
    if index + 1 == rows.len() && rows.iter().position(is_unnamed) == Some(index) {
        RowLabelKind::Missing
    } else if !normalized.split('_').any(is_total_label) {
        RowLabelKind::Entry
    } else if normalized.split('_').all(|word| is_total_label(word) || is_column_word(word)) {
        RowLabelKind::Total
    } else {
        RowLabelKind::ContainsTotal
    }
}

/// A spreadsheet exports a fraction as it displays it, rounded, but sums the exact values.
#[derive(Clone, Copy, Default)]
struct RoundedAmount {
    value: f64,
    rounding_error: f64,
}

/// The number in a cell, ignoring a currency symbol before it and a one-word unit after it.
fn get_amount(cell: &Node, locale: Locale) -> Option<RoundedAmount> {
    let text = cell.as_text()?.trim_start_matches(['$', '€', '£', '¥']);
    let text = text.trim_end_matches(|c: char| !c.is_numeric() && !c.is_whitespace()).trim_end();
    let number = (cell.to_number())
        .or_else(|| Number::parse_localized(text, locale).ok())
        .or_else(|| Number::parse_with_format(text, locale.comma()))?;
    let decimal_places = text.rsplit_once(['.', ',']).map_or(9, |(_, fraction)| fraction.len() as i32);
    let rounding_error = if number.is_integer() { 0.0 } else { 0.5 * 10_f64.powi(-decimal_places) };
    Some(RoundedAmount { value: number.to_f64(), rounding_error })
}

struct ColumnSums {
    sums: Vec<RoundedAmount>,
    row_count: u32,
}

impl ColumnSums {
    fn new(column_count: usize) -> Self {
        Self { sums: vec![RoundedAmount::default(); column_count], row_count: 0 }
    }

    fn add_row(&mut self, row: &TableRow, locale: Locale) {
        self.row_count += 1;
        for (sum, cell) in self.sums.iter_mut().zip(&row.cells) {
            let amount = get_amount(cell, locale).unwrap_or_default();
            sum.value += amount.value;
            sum.rounding_error += amount.rounding_error;
        }
    }

    /// Whether `row` has numbers, and each is the mean of its column.
    fn has_means(&self, row: &TableRow, locale: Locale) -> bool {
        let count = f64::from(self.row_count);
        let to_total = |mean: RoundedAmount| RoundedAmount {
            value: mean.value * count,
            rounding_error: mean.rounding_error * count,
        };
        let mut amounts = row
            .get_filled_cells()
            .filter_map(|(column, cell)| Some((column, get_amount(cell, locale)?)))
            .peekable();
        self.row_count > 1
            && amounts.peek().is_some()
            && amounts.all(|(column, mean)| self.matches(column, to_total(mean)))
    }

    fn matches(&self, column: usize, total: RoundedAmount) -> bool {
        let is_equal = |sum: &RoundedAmount| {
            (total.value - sum.value).abs() <= total.rounding_error + sum.rounding_error
        };
        self.sums.get(column).is_some_and(is_equal)
    }
}
