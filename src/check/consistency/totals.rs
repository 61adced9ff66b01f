//! A row or a column headed "Total" that is not the sum of its values.

use super::tables::{TextCell, TextTable};
use super::value::{are_equal, format_number};
use super::{BookModel, CheckOutput, INCONSISTENT_VALUE};
use crate::check::lines::split_words;
use crate::finding::Finding;
use crate::locale::{is_placeholder, is_total_label};

/// The maximum number of columns before a total column that are tried as its terms.
const MAX_TERM_COUNT: usize = 16;

/// The maximum length in bytes of a label such as "Total weight".
const MAX_LABEL_LENGTH: usize = 24;

pub(super) fn check_totals(model: &BookModel, output: &mut CheckOutput) {
    for table in &model.tables {
        let has_total_word =
            |text: &str| text.len() <= MAX_LABEL_LENGTH && split_words(text).any(is_total_label);
        for column in (1..table.labels.len()).filter(|&column| has_total_word(&table.labels[column])) {
            check_total_column(table, column, output);
        }
        // One wrong term breaks the totals of both its row and its column.
        if output.findings.last().is_none_or(|finding| !table.span.contains(finding.span)) {
            check_total_rows(table, output);
        }
    }
}

/// Returns the value of `cell` as a term of `total`: zero if it is blank, and `None` if it has another unit.
fn get_term(cell: &TextCell, total: &TextCell) -> Option<f64> {
    match (&cell.quantity, &total.quantity) {
        (Some(term), Some(total)) => {
            (term.unit == total.unit || term.unit.is_empty() || total.unit.is_empty()).then_some(term.value)
        }
        _ => (cell.text.is_empty() || is_placeholder(&cell.text)).then_some(0.0),
    }
}

fn report_total(total: &TextCell, expected: f64, working: String) -> Finding {
    let message = format!("expected the total {}, found {}", format_number(expected), total.text);
    INCONSISTENT_VALUE.create_finding(total.span, message).with_working([working])
}

fn check_total_rows(table: &TextTable, output: &mut CheckOutput) {
    let mut start = 0;
    for (index, row) in table.rows.iter().enumerate().skip(1) {
        let label = row[0].text.trim_end_matches(':');
        let is_exact_label = label.len() <= MAX_LABEL_LENGTH && is_total_label(label);
        let is_last = index + 1 == table.rows.len();
        // "Total cost" may also be one attribute among others, so it must be last.
        if !(is_exact_label || is_last && split_words(label).next().is_some_and(is_total_label)) {
            continue;
        }
        let rows = &table.rows[start..index];
        // After a subtotal, a total may include the earlier rows.
        let earlier_rows =
            if is_last { &table.rows[..start] } else { &table.rows[start.saturating_sub(1)..start] };
        start = index + 1;
        let sums: Vec<_> = (1..row.len())
            .filter(|&column| !row[column].is_computed)
            .filter_map(|column| ColumnSum::new(rows, earlier_rows, &row[column], column))
            .collect();
        let has_correct_column = sums.iter().any(|sum| sum.is_correct);
        for ColumnSum { total, terms, is_correct } in sums {
            let (sum, stated) = (terms.iter().sum::<f64>(), total.get_value().unwrap_or_default());
            // "Total" is also a degree, as of cover, whose bonus is not a sum.
            let is_degree =
                terms.len() < 3 && total.quantity.as_ref().is_some_and(|quantity| quantity.is_signed);
            let is_near = (sum - stated).abs() <= sum.abs() / 2.0 && terms.iter().all(|term| *term < stated);
            if is_correct || is_near && (has_correct_column || !is_degree) {
                output.checked_tables.push(table.span);
                let working = terms.iter().map(|term| format_number(*term)).collect::<Vec<_>>().join(" + ");
                output.findings.extend((!is_correct).then(|| report_total(total, sum, working)));
            }
        }
    }
}

/// A cell of a total row with the values above it.
struct ColumnSum<'a> {
    total: &'a TextCell<'a>,
    terms: Vec<f64>,
    is_correct: bool,
}

impl<'a> ColumnSum<'a> {
    /// `rows` follow the previous total, and `earlier_rows` end with it.
    fn new(
        rows: &[Vec<TextCell>],
        earlier_rows: &[Vec<TextCell>],
        total: &'a TextCell<'a>,
        column: usize,
    ) -> Option<Self> {
        let quantity = total.quantity.as_ref()?;
        let list_terms = |rows: &[Vec<TextCell>], is_subtotal: bool| {
            let rows =
                rows.iter().filter(|row| is_total_label(row[0].text.trim_end_matches(':')) == is_subtotal);
            rows.map(|row| get_term(&row[column], total)).collect::<Option<Vec<_>>>()
        };
        let (mut terms, subtotals) = (list_terms(rows, false)?, list_terms(earlier_rows, true)?);
        let sum: f64 = terms.iter().sum();
        // Shares are rounded separately.
        let tolerance = if quantity.unit == "%"
            && quantity.value == 100.0
            && sum != 100.0
            && terms.iter().any(|term| term % 5.0 != 0.0)
        {
            1.0
        } else {
            0.0
        };
        let is_total = |sum: f64| are_equal(sum, quantity.value) || (sum - quantity.value).abs() <= tolerance;
        // Each row may have a count beside its price or weight.
        let is_weighted_sum = |count_column: usize| {
            let products = rows
                .iter()
                .zip(&terms)
                .map(|(row, term)| term * row[count_column].get_value().unwrap_or(1.0));
            count_column != column && is_total(products.sum())
        };
        let is_correct = is_total(sum)
            || is_total(sum + subtotals.iter().sum::<f64>())
            || subtotals.last().is_some_and(|subtotal| is_total(sum + subtotal))
            || (0..rows.first().map_or(0, Vec::len).min(MAX_TERM_COUNT)).any(is_weighted_sum);
        if terms.is_empty() {
            terms = subtotals;
        }
        terms.retain(|term| *term != 0.0);
        (terms.len() > 1).then_some(Self { total, terms, is_correct })
    }
}

/// How a total column may be computed.
#[derive(Clone, Copy)]
enum TotalRule {
    /// The sum of the columns from this index up to the total.
    Sum(usize),
    /// The product of the two columns before the total.
    Product,
    /// The previous row's total plus this row's value in this column.
    Cumulative(usize),
}

impl TotalRule {
    /// Returns the operands of the total at `row_index` and `column`.
    fn list_operands(self, table: &TextTable, row_index: usize, column: usize) -> Option<Vec<f64>> {
        let row = &table.rows[row_index];
        match self {
            Self::Sum(start) => row[start..column].iter().map(|cell| get_term(cell, &row[column])).collect(),
            Self::Product => row[column.checked_sub(2)?..column].iter().map(TextCell::get_value).collect(),
            Self::Cumulative(term_column) => Some(vec![
                table.rows[row_index.checked_sub(1)?][column].get_value()?,
                get_term(&row[term_column], &row[column])?,
            ]),
        }
    }
}

fn check_total_column(table: &TextTable, column: usize, output: &mut CheckOutput) {
    let sums = (column.saturating_sub(MAX_TERM_COUNT)..column - 1).map(TotalRule::Sum);
    let neighbors = [column - 1, column + 1].into_iter().filter(|&column| column < table.labels.len());
    let evaluate_rule = |rule: TotalRule| {
        let (mut agreement_count, mut errors) = (0, Vec::<(usize, f64, Vec<f64>)>::new());
        for (row_index, total) in table.iter_column(column).enumerate() {
            let Some((stated, operands)) =
                total.get_value().zip(rule.list_operands(table, row_index, column))
            else {
                continue;
            };
            let expected: f64 = if matches!(rule, TotalRule::Product) {
                operands.iter().product()
            } else {
                operands.iter().sum()
            };
            // A wrong cumulative total is also an operand of the next row.
            let follows_error = matches!(rule, TotalRule::Cumulative(_))
                && errors.last().is_some_and(|(index, corrected, _)| {
                    index + 1 == row_index && are_equal(corrected + operands[1], stated)
                });
            if are_equal(expected, stated) || follows_error {
                agreement_count += 1;
            } else if !total.is_computed {
                errors.push((row_index, expected, operands));
            }
        }
        (rule, agreement_count, errors)
    };
    let rules = sums.chain([TotalRule::Product]).chain(neighbors.map(TotalRule::Cumulative));
    let best_rule = rules.map(evaluate_rule).max_by_key(|(_, agreement_count, _)| *agreement_count);
    let Some((rule, agreement_count, errors)) = best_rule else { return };
    if agreement_count < 2 || errors.len() > 1 && errors.len() * 4 > agreement_count {
        return;
    }
    output.checked_tables.push(table.span);
    for (row_index, expected, operands) in errors {
        let operator = if matches!(rule, TotalRule::Product) { " × " } else { " + " };
        let working = operands.into_iter().map(format_number).collect::<Vec<_>>().join(operator);
        output.findings.push(report_total(&table.rows[row_index][column], expected, working));
    }
}
