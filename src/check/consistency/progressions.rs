//! One number that breaks a progression in a column, a row or a sentence: 20, 25, 30, 34, 39.

use super::tables::{TextCell, TextTable};
use super::value::{are_equal, format_number, split_number};
use super::{BookModel, CheckOutput, INCONSISTENT_VALUE};
use crate::finding::Finding;
use crate::source::Span;

/// The number of values that establish a progression beside evenly spaced numbers, such as levels.
const MIN_INDEXED_LENGTH: usize = 5;

/// The number of values that establish a progression elsewhere. Sorted prices are often nearly regular by chance.
const MIN_LENGTH: usize = 7;

/// The number of values that establish that a column never decreases, or never increases.
const MIN_MONOTONIC_LENGTH: usize = 8;

/// The first value that breaks a progression.
struct Break {
    index: usize,
    /// `None` if only the direction of the progression is known.
    expected: Option<f64>,
    /// A clause that describes the other values.
    rule: String,
}

/// The result of analyzing a series that is a progression.
enum Progression {
    Regular,
    Broken(Break),
}

pub(super) fn check_progressions(model: &BookModel, output: &mut CheckOutput) {
    for table in model.tables.iter().filter(|table| !table.is_roll_column(0)) {
        if table.rows.len() >= MIN_INDEXED_LENGTH {
            let keys: Vec<_> = table.iter_column(0).collect();
            // The first column is its own key.
            check_series(table, &keys, &[], output);
            for column in (1..table.labels.len()).filter(|&column| !table.is_roll_column(column)) {
                check_series(table, &table.iter_column(column).collect::<Vec<_>>(), &keys, output);
            }
        }
        // A transposed table has its levels in the header.
        if table.labels.len() > MIN_INDEXED_LENGTH
            && table.headings[1..].iter().all(|cell| cell.quantity.is_some())
        {
            let keys: Vec<_> = table.headings[1..].iter().collect();
            for row in &table.rows {
                check_series(table, &row[1..].iter().collect::<Vec<_>>(), &keys, output);
            }
        }
    }
    // A cell of a two-way table is in a column and in a row.
    output.findings.sort_by_key(|finding| finding.span);
    output.findings.dedup_by_key(|finding| finding.span);
    check_sentences(model, output);
}

/// Checks each run of `cells` that has one unit. `keys` label the cells, or are empty.
fn check_series(table: &TextTable, cells: &[&TextCell], keys: &[&TextCell], output: &mut CheckOutput) {
    let have_same_unit = |a: &&TextCell, b: &&TextCell| {
        a.quantity.as_ref().zip(b.quantity.as_ref()).is_some_and(|(a, b)| a.unit == b.unit)
    };
    let mut end = 0;
    for run in cells.chunk_by(have_same_unit) {
        end += run.len();
        if run.len() < MIN_INDEXED_LENGTH {
            continue;
        }
        let values: Vec<_> = run.iter().filter_map(|cell| cell.get_value()).collect();
        let run_keys = keys.get(end - run.len()..end).unwrap_or_default();
        let key_values: Vec<_> = run_keys.iter().filter_map(|cell| cell.get_value()).collect();
        let has_numeric_keys = key_values.len() == values.len();
        let key_steps = compute_steps(&key_values);
        let is_indexed =
            has_numeric_keys && key_steps.iter().all(|step| *step == key_steps[0] && *step != 0.0);
        // Beside uneven keys, uneven steps are expected. A key that counts in ones is numbering.
        let is_numbering =
            keys.is_empty() && compute_steps(&values).iter().filter(|step| step.abs() == 1.0).count() > 1;
        let progression = match has_numeric_keys && !is_indexed {
            _ if is_numbering => None,
            true if key_steps.iter().all(|step| *step > 0.0) => analyze_direction(&values),
            true => None,
            false => analyze_steps(&values, is_indexed)
                .or_else(|| analyze_direction(&values).filter(|_| is_indexed)),
        };
        output.checked_tables.extend(progression.is_some().then_some(table.span));
        if let Some(Progression::Broken(error)) = progression
            && !run[error.index].is_computed
        {
            output.findings.push(error.to_finding(&values, run[error.index].span));
        }
    }
}

/// Checks lists of numbers that are separated by commas.
fn check_sentences(model: &BookModel, output: &mut CheckOutput) {
    let passages = model.prose.passages[..model.prose.chapter_passage_count].iter().enumerate();
    let has_list = |text: &str| memchr::memchr_iter(b',', text.as_bytes()).count() + 1 >= MIN_LENGTH;
    for (passage_index, passage) in passages.filter(|(_, passage)| has_list(&passage.text)) {
        let text = &*passage.text;
        let mut rest = text;
        while let Some(offset) = rest.find(|c: char| c.is_ascii_digit()) {
            rest = &rest[offset..];
            let (mut values, mut ranges) = (Vec::new(), Vec::new());
            while let Some((value, after)) = split_number(rest, model.comma) {
                values.push(value);
                ranges.push(text.len() - rest.len()..text.len() - after.len());
                rest = after.strip_prefix(", ").unwrap_or(after);
            }
            rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let Some(progression) = analyze_steps(&values, false) else { continue };
            if let Progression::Broken(error) = progression {
                let span = model.prose.resolve_span(passage_index, ranges[error.index].clone());
                output.findings.push(error.to_finding(&values, span));
            }
            output.verified_ranges.extend(ranges.into_iter().map(|range| (passage_index, range)));
        }
    }
}

fn compute_steps(values: &[f64]) -> Vec<f64> {
    values.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// Analyzes `values` as a progression with a constant step, a constant factor, or a step that grows evenly.
fn analyze_steps(values: &[f64], is_indexed: bool) -> Option<Progression> {
    if values.len() < if is_indexed { MIN_INDEXED_LENGTH } else { MIN_LENGTH } {
        return None;
    }
    let find_local_break = || {
        // A long column may be regular only in part.
        values.windows(MIN_LENGTH).enumerate().find_map(|(start, window)| {
            match fit_curve(window, Curve::Linear)? {
                Progression::Broken(error) if error.index == MIN_LENGTH / 2 && is_indexed => {
                    Some(Progression::Broken(Break { index: start + error.index, ..error }))
                }
                _ => None,
            }
        })
    };
    [Curve::Linear, Curve::Geometric, Curve::Quadratic]
        .into_iter()
        .find_map(|curve| fit_curve(values, curve))
        .or_else(|| find_uneven_step(values).map(Progression::Broken))
        .or_else(find_local_break)
}

#[derive(Clone, Copy, PartialEq)]
enum Curve {
    Linear,
    Geometric,
    Quadratic,
}

/// Fits `curve` to `values`, of which one may deviate. The first and the last are often special on purpose.
fn fit_curve(values: &[f64], curve: Curve) -> Option<Progression> {
    let point_count = if curve == Curve::Quadratic { 3 } else { 2 };
    // Either the first or the last points exclude the one that deviates.
    [0, values.len() - point_count].into_iter().find_map(|start| {
        let (origin, step, factor) =
            (values[start], values[start + 1] - values[start], values[start + 1] / values[start]);
        let growth =
            if curve == Curve::Quadratic { values[start + 2] - values[start + 1] - step } else { 0.0 };
        let is_degenerate = match curve {
            Curve::Linear => step == 0.0,
            Curve::Geometric => !(factor.is_finite() && factor > 0.0 && factor != 1.0),
            Curve::Quadratic => growth <= 0.0 || values.len() < MIN_LENGTH,
        };
        if is_degenerate {
            return None;
        }
        let predict = |index: usize| {
            let distance = index as f64 - start as f64;
            match curve {
                Curve::Geometric => origin * factor.powf(distance),
                _ => origin + step * distance + growth * distance * (distance - 1.0) / 2.0,
            }
        };
        let mut deviations = (0..values.len()).filter(|&index| !are_equal(values[index], predict(index)));
        let Some(index) = deviations.next() else { return Some(Progression::Regular) };
        let expected = predict(index);
        // Designers round 128 to 125, and hold a small bonus for one level.
        let is_rounded = curve != Curve::Linear && values[index] % 5.0 == 0.0 && expected % 5.0 != 0.0;
        let is_plateau =
            step.abs() == 1.0 && (values[index] - expected).abs() == 1.0 && values.len() < MIN_LENGTH;
        if deviations.next().is_some() || index == 0 || index + 1 == values.len() || is_rounded || is_plateau
        {
            return None;
        }
        let rule = match curve {
            Curve::Linear => format!("the other values change by {} each time", format_number(step)),
            Curve::Geometric => {
                format!("the other values are multiplied by {} each time", format_number(factor))
            }
            Curve::Quadratic => format!("the other steps grow by {} each time", format_number(growth)),
        };
        Some(Progression::Broken(Break { index, expected: Some(expected), rule }))
    })
}

/// Finds the only step that differs, after which the later values are all shifted.
fn find_uneven_step(values: &[f64]) -> Option<Break> {
    let steps = compute_steps(values);
    let step = Some(steps[0]).filter(|step| *step != 0.0 && values.len() >= MIN_LENGTH)?;
    let mut uneven_indexes = (0..steps.len()).filter(|&index| !are_equal(steps[index], step));
    let index = uneven_indexes.next().filter(|_| uneven_indexes.next().is_none())? + 1;
    let ratio = steps[index - 1] / step;
    // A pause or a double step is a design, and so is a cap at a round number or just below one.
    let is_cap = index + 1 == values.len()
        && (values[index] % 5.0 == 0.0 || values[index] % 100.0 == 99.0 || step % 5.0 != 0.0);
    let rule = format!("every other step is {}", format_number(step));
    (!are_equal(ratio, ratio.round()) && ratio > 0.0 && !is_cap).then_some(Break {
        index,
        expected: Some(values[index - 1] + step),
        rule,
    })
}

/// Analyzes `values` as a series that only rises or only falls.
fn analyze_direction(values: &[f64]) -> Option<Progression> {
    if values.len() < MIN_MONOTONIC_LENGTH {
        return None;
    }
    let direction = (values[values.len() - 1] - values[0]).signum();
    let steps: Vec<_> = compute_steps(values).into_iter().map(|step| step * direction).collect();
    let mut reversals = (0..steps.len()).filter(|&index| steps[index] < 0.0);
    let change_count = steps.iter().filter(|step| **step > 0.0).count();
    let Some(reversal) = reversals.next() else { return (change_count >= 2).then_some(Progression::Regular) };
    if reversals.next().is_some() || change_count < 3 {
        return None;
    }
    // Either value of the reversed step is the outlier, if its neighbors are in order.
    let is_outlier =
        |&index: &usize| (1..steps.len()).contains(&index) && steps[index - 1] + steps[index] >= 0.0;
    let measure_deviation = |index: usize| (steps[index - 1] - steps[index]).abs();
    let index = [reversal, reversal + 1]
        .into_iter()
        .filter(is_outlier)
        .max_by(|&a, &b| measure_deviation(a).total_cmp(&measure_deviation(b)))?;
    let rule = format!("the other values never {}", if direction > 0.0 { "decrease" } else { "increase" });
    Some(Progression::Broken(Break { index, expected: None, rule }))
}

impl Break {
    fn to_finding(&self, values: &[f64], span: Span) -> Finding {
        let format_value = |index: usize| format_number(values[index]);
        let expected = match self.expected {
            Some(expected) => format!("{} after {}", format_number(expected), format_value(self.index - 1)),
            None => {
                format!("a value from {} to {}", format_value(self.index - 1), format_value(self.index + 1))
            }
        };
        let message = format!("expected {expected}, found {}", format_value(self.index));
        INCONSISTENT_VALUE.create_finding(span, message).with_working([self.rule.clone()])
    }
}
