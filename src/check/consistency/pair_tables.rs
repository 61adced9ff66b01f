//! Compares pairs such as `Threat 3 (90 XP)` with the table that lists the result for each value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pair_search::{Pair, PairForm};
use super::tables::TextCell;
use super::value::format_number;
use super::{BookModel, CheckOutput, INCONSISTENT_VALUE};

/// The number of distinct results on which a column and the pairs must agree.
const MIN_RESULT_COUNT: usize = 4;

/// The number of agreeing values for each one that differs.
const AGREEMENTS_PER_DIFFERENCE: usize = 4;

/// Checks `groups`, each of which has the pairs of one value, against the columns that mostly agree with them.
pub(super) fn compare_with_tables(groups: &[&[&Pair]], model: &BookModel, output: &mut CheckOutput) {
    if groups.len() < MIN_RESULT_COUNT || matches!(groups[0][0].form, PairForm::Columns(..)) {
        return;
    }
    let groups_by_value: FxHashMap<_, _> =
        groups.iter().map(|pairs| (pairs[0].value.to_bits(), *pairs)).collect();
    for table in model.tables.iter().filter(|table| table.rows.len() >= MIN_RESULT_COUNT) {
        let find_pairs = |row: &[TextCell]| {
            let value = row[0].get_value().filter(|value| *value != 0.0)?;
            groups_by_value.get(&value.to_bits()).copied()
        };
        let rows: Vec<_> = table.rows.iter().filter_map(|row| Some((row, find_pairs(row)?))).collect();
        for column in (1..table.labels.len()).filter(|_| rows.len() >= MIN_RESULT_COUNT) {
            let cells =
                rows.iter().filter_map(|(row, pairs)| Some((&row[column], row[column].get_value()?, *pairs)));
            let (agreeing, differing): (Vec<_>, Vec<_>) =
                cells.partition(|(_, result, pairs)| pairs.iter().any(|pair| pair.result == *result));
            let results: FxHashSet<_> = agreeing.iter().map(|(_, result, _)| result.to_bits()).collect();
            let iter_pairs = || {
                agreeing.iter().flat_map(|(_, result, pairs)| pairs.iter().map(move |pair| (pair, *result)))
            };
            let labels: FxHashSet<_> = iter_pairs()
                .filter(|(pair, result)| pair.result == *result)
                .map(|(pair, _)| pair.label)
                .collect();
            let exception_count = iter_pairs().filter(|(pair, result)| pair.result != *result).count();
            if results.len() < MIN_RESULT_COUNT
                || agreeing.len() < differing.len() * AGREEMENTS_PER_DIFFERENCE
                || iter_pairs().count() < exception_count * (AGREEMENTS_PER_DIFFERENCE + 1)
            {
                continue;
            }
            output.checked_tables.push(table.span);
            for &(cell, result, pairs) in agreeing.iter().chain(&differing) {
                let value = format_number(pairs[0].value);
                let exceptions: Vec<_> = pairs
                    .iter()
                    .filter(|pair| pair.result != result && labels.contains(pair.label))
                    .collect();
                let is_cell_wrong = exceptions.len() == pairs.len()
                    && matches!(pairs, [first, .., last] if first.result == last.result);
                if is_cell_wrong {
                    let expected = pairs[0].format_result(pairs[0].result);
                    let message = format!("expected {expected} with {value}, found {}", cell.text);
                    let finding = INCONSISTENT_VALUE.create_finding(cell.span, message);
                    output
                        .findings
                        .push(finding.with_related_span(pairs[0].resolve_span(model), "the usual pair"));
                    continue;
                }
                for pair in exceptions {
                    let message = format!(
                        "expected {} with {value}, found {}",
                        cell.text,
                        pair.format_result(pair.result)
                    );
                    let finding = INCONSISTENT_VALUE.create_finding(pair.resolve_span(model), message);
                    output.findings.push(finding.with_related_span(cell.span, "the table's value"));
                }
            }
        }
    }
}
