//! A pair of numbers that disagrees with the other pairs of its form: `14 (+4)` among many `14 (+2)`.
//!
//! The second number is either a formula of the first, or the same wherever the first recurs.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pair_formula::PairFormula;
use super::pair_search::{Pair, PairForm, PairLocation, find_pairs};
use super::pair_tables::compare_with_tables;
use super::value::format_number;
use super::{BookModel, CheckOutput, INCONSISTENT_VALUE};

/// The number of identical pairs that establish a result.
const MIN_AGREEMENT_COUNT: usize = 8;

/// The same, in a form whose pairs are numerous and nearly all agree.
const MIN_AGREEMENT_COUNT_IN_STRICT_FORM: usize = 3;

/// The share of pairs that must agree.
const MIN_AGREEMENT_PERCENT: usize = 85;

/// The share of pairs that agree in a strict form.
const STRICT_AGREEMENT_PERCENT: usize = 96;

/// The number of agreeing pairs in a strict form.
const MIN_STRICT_PAIR_COUNT: usize = 30;

/// The number of distinct results that establish a formula.
const MIN_FORMULA_RESULT_COUNT: usize = 4;

/// The number of most frequent values through which formulas are fitted.
const FITTED_VALUE_COUNT: usize = 4;

/// The pairs with one value.
struct ValueGroup<'a> {
    pairs: &'a [&'a Pair<'a>],
    /// Those with the most frequent result. Not empty.
    majority: &'a [&'a Pair<'a>],
}

pub(super) fn check_pairs(model: &BookModel, output: &mut CheckOutput) {
    let pairs = find_pairs(model);
    let mut pairs_by_form: FxHashMap<_, Vec<_>> = FxHashMap::default();
    pairs.iter().for_each(|pair| pairs_by_form.entry(pair.form).or_default().push(pair));
    let mut table_spans: Vec<_> = model.tables.iter().map(|table| table.span).collect();
    table_spans.sort_unstable();
    for pairs in pairs_by_form.values_mut().filter(|pairs| pairs.len() >= MIN_AGREEMENT_COUNT) {
        pairs.sort_by(|a, b| a.value.total_cmp(&b.value).then(a.result.total_cmp(&b.result)));
        for pair in check_form(pairs, model, output) {
            let span = pair.get_container_span(model);
            let count =
                table_spans.partition_point(|table| (table.file, table.start) <= (span.file, span.start));
            output.checked_tables.extend(table_spans[..count].last().filter(|table| table.contains(span)));
            output.example_count += 1;
            if let PairLocation::Passage(index, range) = &pair.location {
                output.verified_ranges.push((*index, range.clone()));
            }
        }
        compare_with_tables(&pairs.chunk_by(|a, b| a.value == b.value).collect::<Vec<_>>(), model, output);
    }
    // A pair may contradict both the other pairs and a table.
    output.findings.sort_by_key(|finding| finding.span);
    output.findings.dedup_by_key(|finding| finding.span);
}

/// Reports the exceptions among the sorted `pairs` of one form, and returns the pairs that a rule covers.
fn check_form<'a>(
    pairs: &'a [&'a Pair<'a>],
    model: &BookModel,
    output: &mut CheckOutput,
) -> Vec<&'a Pair<'a>> {
    let create_group = |pairs: &'a [&'a Pair<'a>]| {
        let majority = pairs.chunk_by(|a, b| a.result == b.result).max_by_key(|run| run.len())?;
        Some(ValueGroup { pairs, majority })
    };
    let mut groups: Vec<_> = pairs.chunk_by(|a, b| a.value == b.value).filter_map(create_group).collect();
    groups.sort_by_key(|group| Reverse(group.majority.len()));
    let iter_repeated = || groups.iter().filter(|group| group.pairs.len() > 1);
    let agreement_count: usize = iter_repeated().map(|group| group.majority.len()).sum();
    let repeated_count: usize = iter_repeated().map(|group| group.pairs.len()).sum();
    let is_strict = agreement_count >= MIN_STRICT_PAIR_COUNT
        && agreement_count * 100 >= repeated_count * STRICT_AGREEMENT_PERCENT
        && count_results(iter_repeated().map(|group| group.majority[0])) >= MIN_FORMULA_RESULT_COUNT;
    let formula = fit_formula(&groups, pairs);
    let is_lookup = is_strict
        || matches!(pairs[0].form, PairForm::Parenthesized { .. })
            && agreement_count * 100 >= repeated_count * MIN_AGREEMENT_PERCENT;
    let (mut covered_pairs, mut exceptions) = (Vec::new(), Vec::new());
    for group @ ValueGroup { majority, .. } in &groups {
        let Pair { value, result, .. } = *majority[0];
        // A value whose own pairs agree against the formula is a special case of the rule.
        let formula = formula.filter(|formula| majority.len() == 1 || formula.accepts(value, result));
        let has_majority = majority.len() >= MIN_AGREEMENT_COUNT
            && majority.len() * 100 >= group.pairs.len() * MIN_AGREEMENT_PERCENT
            || is_strict
                && majority.len() >= MIN_AGREEMENT_COUNT_IN_STRICT_FORM
                && majority.len() + 1 >= group.pairs.len();
        // Zero stands for "none" or "less than one", and so may have several results.
        if formula.is_some() || is_lookup && has_majority && value != 0.0 {
            covered_pairs.extend(group.pairs.iter().copied());
            let is_exception = |pair: &&&Pair| {
                formula.map_or(pair.result != result, |formula| !formula.accepts(value, pair.result))
            };
            exceptions
                .extend(group.pairs.iter().filter(is_exception).map(|pair| (*pair, *majority, formula)));
        }
    }
    // Another quantity may have the same form: "Level 5 (+3)" among attribute scores.
    let mut label_counts: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    covered_pairs.iter().for_each(|pair| label_counts.entry(pair.label).or_default().0 += 1);
    exceptions.iter().for_each(|(pair, ..)| label_counts.entry(pair.label).or_default().1 += 1);
    let are_labels_names = label_counts.len() * 2 > covered_pairs.len();
    for (pair, majority, formula) in exceptions {
        let (pair_count, exception_count) = label_counts[pair.label];
        if exception_count * 2 > pair_count && !are_labels_names {
            continue;
        }
        let expected = formula.map_or(majority[0].result, |formula| formula.evaluate(pair.value));
        let [value, found, expected_text] =
            [format_number(pair.value), pair.format_result(pair.result), pair.format_result(expected)];
        let (evidence, rule) = match formula {
            Some(formula) => (
                format!("the book's other pairs follow {formula}"),
                format!("that: \"{}\"", formula.format_rule()),
            ),
            None => (
                format!("{} other pairs give {expected_text} for {value}", majority.len()),
                format!("when: \"value = {value}\", that: \"result = {}\"", format_number(expected)),
            ),
        };
        let message = format!("expected {expected_text} with {value}, found {found}");
        let mut finding =
            INCONSISTENT_VALUE.create_finding(pair.resolve_span(model), message).with_working([evidence]);
        if majority[0].result == expected {
            finding = finding.with_related_span(majority[0].resolve_span(model), "the usual pair");
        }
        if let Some(template) = pair.format_template() {
            finding = finding.with_help(format!(
                "to enforce this, add under `patterns:` in rules.yaml: - {{ match: \"{template}\", {rule} }}"
            ));
        }
        output.findings.push(finding);
    }
    covered_pairs
}

fn count_results<'a>(pairs: impl Iterator<Item = &'a Pair<'a>>) -> usize {
    pairs.map(|pair| pair.result.to_bits()).collect::<FxHashSet<_>>().len()
}

/// Returns the formula that nearly all `pairs` follow. `groups` are in descending order of frequency.
fn fit_formula(groups: &[ValueGroup], pairs: &[&Pair]) -> Option<PairFormula> {
    let points: Vec<_> = groups
        .iter()
        .take(FITTED_VALUE_COUNT)
        .map(|group| (group.majority[0].value, group.majority[0].result))
        .collect();
    let has_units = matches!(pairs[0].form, PairForm::Parenthesized { unit, suffix, .. } if !unit.is_empty() && !suffix.is_empty());
    let candidates =
        points.windows(2).flat_map(|points| PairFormula::list_candidates(points[0], points[1], has_units));
    let iter_accepted = |formula: PairFormula| {
        pairs.iter().copied().filter(move |pair| formula.accepts(pair.value, pair.result))
    };
    let formula = candidates.min_by_key(|formula| Reverse(iter_accepted(*formula).count()))?;
    let accepted_count = iter_accepted(formula).count();
    // A table of results often is regular in the middle of its range and steeper at the ends.
    let is_dominant = accepted_count * 100 >= pairs.len() * STRICT_AGREEMENT_PERCENT
        || accepted_count + 1 == pairs.len() && accepted_count >= 2 * MIN_AGREEMENT_COUNT;
    // The rows of a single table are a progression, which has its own check.
    let has_repeats = pairs.len() * 2 >= groups.len() * 3;
    (is_dominant && has_repeats && count_results(iter_accepted(formula)) >= MIN_FORMULA_RESULT_COUNT)
        .then_some(formula)
}
