//! A value that is typed twice: in two tables, in a summary table and its section, or in two copies of a section.
//!
//! A difference is reported only if the other rows of the two columns agree, which shows that both state one fact.

use rustc_hash::{FxHashMap, FxHashSet};

use super::records::{Record, RecordSource, SUBTITLE_LABEL, group_records};
use super::sections::Field;
use super::value::{Agreement, compare_values, contains_words};
use super::{BookModel, CheckOutput, INCONSISTENT_VALUE};
use crate::finding::Finding;
use crate::source::Span;

/// The number of earlier tables with which a row is compared.
const MAX_PARTNER_COUNT: usize = 3;

/// The number of agreeing values for each difference, if there are several differences.
const AGREEMENTS_PER_DIFFERENCE: usize = 5;

/// The number of agreeing values that show two sections, or two tables of levels, to be copies.
const MIN_COPY_AGREEMENTS: usize = 5;

/// The maximum number of distinct agreeing values that are kept for a pair of columns.
const MAX_DISTINCT_VALUES: usize = 32;

/// The maximum number of ways to pair the fields of two records for which renamed columns are sought.
const MAX_RENAMING_COUNT: usize = 128;

/// A column of a table, or the fields of all sections that have one label.
type Column<'a> = (RecordSource, &'a str);

/// Two fields of one name that differ.
struct Difference<'a> {
    record: &'a Record<'a>,
    fields: [&'a Field<'a>; 2],
    is_text: bool,
}

/// The comparison of two columns.
#[derive(Default)]
struct ColumnComparison<'a> {
    agreement_count: usize,
    agreed_values: Vec<&'a str>,
    differences: Vec<Difference<'a>>,
}

pub(super) fn check_repeated_values(model: &BookModel, output: &mut CheckOutput) {
    let groups = group_records(model);
    let mut comparisons: FxHashMap<[Column; 2], ColumnComparison> = FxHashMap::default();
    let mut differences = Vec::new();
    for group in &groups {
        let section_count = group.partition_point(|record| record.source == RecordSource::Sections);
        if let [first, second] = &group[..section_count] {
            differences.extend(compare_sections(first, second, model));
        }
        for (index, row) in group.iter().enumerate().skip(section_count) {
            let earlier_rows = group[section_count..index].iter().rev().take(MAX_PARTNER_COUNT);
            for partner in group[..section_count].iter().chain(earlier_rows) {
                compare_records(partner, row, model, &mut comparisons);
            }
        }
    }
    // Tables that give the same rows different values, one for each class or region, are variants and not copies.
    let variant_columns: FxHashSet<_> = (comparisons.iter())
        .filter(|([a, b], comparison)| {
            a.1 == b.1
                && a.0 != RecordSource::Sections
                && comparison.differences.len() > comparison.agreement_count.max(1)
        })
        .flat_map(|(columns, _)| *columns)
        .collect();
    let mut difference_counts: FxHashMap<_, usize> = FxHashMap::default();
    for ([a, b], comparison) in comparisons.iter().filter(|([a, b], _)| a.1 == b.1) {
        *difference_counts.entry((a.0, b.0)).or_default() += comparison.differences.len();
    }
    for (columns @ [a, b], comparison) in &comparisons {
        let is_variant =
            a.0 != RecordSource::Sections && columns.iter().any(|column| variant_columns.contains(column));
        if is_variant || !comparison.shows_same_fact(columns) {
            continue;
        }
        for (source, _) in columns {
            if let RecordSource::Table(index) = source {
                output.checked_tables.push(model.tables[*index].span);
            }
        }
        let is_copy = difference_counts.get(&(a.0, b.0)) == Some(&1);
        let reportable =
            comparison.differences.iter().filter(|difference| comparison.is_reportable(difference));
        differences.extend(reportable.map(|difference| Candidate {
            name: difference.record.name,
            fields: difference.fields,
            agreement_count: comparison.agreement_count,
            needs_majority: difference.record.is_numbered && a.0 != RecordSource::Sections && !is_copy,
        }));
    }
    output.findings.extend(report_differences(differences));
}

fn compare_records<'a>(
    earlier: &'a Record<'a>,
    row: &'a Record<'a>,
    model: &BookModel,
    comparisons: &mut FxHashMap<[Column<'a>; 2], ColumnComparison<'a>>,
) {
    let has_label = |record: &Record, label: &str| record.fields.iter().any(|field| field.label == label);
    let has_number = |field: &Field| field.text.bytes().any(|byte| byte.is_ascii_digit());
    for field in &row.fields {
        let has_counterpart = has_label(earlier, &field.label);
        // A column may be renamed, as from "Cost" to "Price". Its values then identify it.
        let may_be_renamed = |other: &Field| {
            !row.is_numbered
                && row.fields.len() * earlier.fields.len() <= MAX_RENAMING_COUNT
                && match other.label == SUBTITLE_LABEL {
                    // A subtitle's number has its label beside it: "Level 2 Evocation".
                    true => !has_number(field) || contains_words(&other.text, &field.label),
                    false => has_number(field) && has_number(other),
                }
                && !has_label(row, &other.label)
        };
        let is_counterpart =
            |other: &&Field| if has_counterpart { other.label == field.label } else { may_be_renamed(other) };
        for other in earlier.fields.iter().filter(is_counterpart) {
            let agreement = compare_values(&other.text, &field.text, model.comma);
            if agreement == Agreement::Unknown {
                continue;
            }
            let columns = [(earlier.source, other.label.as_str()), (row.source, field.label.as_str())];
            let comparison = comparisons.entry(columns).or_default();
            if agreement != Agreement::Same {
                let is_text = agreement == Agreement::DifferentText;
                comparison.differences.push(Difference { record: row, fields: [other, field], is_text });
                continue;
            }
            comparison.agreement_count += 1;
            let values = &mut comparison.agreed_values;
            if values.len() < MAX_DISTINCT_VALUES && !values.contains(&&*field.text) {
                values.push(&field.text);
            }
        }
    }
}

impl ColumnComparison<'_> {
    fn shows_same_fact(&self, [a, b]: &[Column; 2]) -> bool {
        let is_numbered = self.differences.first().is_some_and(|difference| difference.record.is_numbered);
        let (min_agreement_count, min_distinct_count) = match a.0 {
            _ if a.1 != b.1 => (4, 3),
            RecordSource::Sections => (2, 1),
            RecordSource::Table(_) if is_numbered => (MIN_COPY_AGREEMENTS, 2),
            RecordSource::Table(_) => (3, 1),
        };
        self.agreement_count >= min_agreement_count
            && self.agreed_values.len() >= min_distinct_count
            && (self.differences.len() <= 1
                || !is_numbered && self.agreement_count >= self.differences.len() * AGREEMENTS_PER_DIFFERENCE)
    }

    /// Different words may be synonyms, unless the column is a category and both are among its values.
    fn is_reportable(&self, difference: &Difference) -> bool {
        let is_category =
            |field: &&Field| self.agreed_values.iter().any(|value| contains_words(&field.text, value));
        !difference.is_text
            || !difference.record.is_numbered
                && self.agreement_count > self.agreed_values.len()
                && difference.fields.iter().any(is_category)
                && (difference.fields[0].label != SUBTITLE_LABEL || is_category(&difference.fields[0]))
    }
}

/// A difference with enough evidence to be reported.
struct Candidate<'a> {
    name: &'a str,
    fields: [&'a Field<'a>; 2],
    agreement_count: usize,
    /// Whether a second table must also contradict the value.
    needs_majority: bool,
}

/// Returns the only number that differs between two sections with the same heading.
fn compare_sections<'a>(
    first: &'a Record<'a>,
    second: &'a Record<'a>,
    model: &BookModel,
) -> Option<Candidate<'a>> {
    let (mut agreement_count, mut differences) = (0, Vec::new());
    for field in &second.fields {
        let Some(other) = first.fields.iter().find(|other| other.label == field.label) else { continue };
        match compare_values(&other.text, &field.text, model.comma) {
            Agreement::Same => agreement_count += 1,
            Agreement::Unknown => {}
            agreement => differences.push((agreement, [other, field])),
        }
    }
    let [(Agreement::DifferentNumber, fields)] = differences[..] else { return None };
    let candidate = Candidate { name: second.name, fields, agreement_count, needs_majority: false };
    (agreement_count >= MIN_COPY_AGREEMENTS).then_some(candidate)
}

/// Reports each difference at the field that more fields contradict, and each such field once.
fn report_differences(mut candidates: Vec<Candidate>) -> Vec<Finding> {
    candidates.sort_by_key(|candidate| candidate.fields.map(|field| field.span));
    let mut contradiction_counts: FxHashMap<Span, usize> = FxHashMap::default();
    for field in candidates.iter().flat_map(|candidate| candidate.fields) {
        *contradiction_counts.entry(field.span).or_default() += 1;
    }
    let mut reported_spans = FxHashSet::default();
    let report = |Candidate { name, fields: [earlier, later], agreement_count, needs_majority }| {
        let count_contradictions = |field: &Field| contradiction_counts[&field.span];
        let (field, other) = if count_contradictions(earlier) > count_contradictions(later) {
            (earlier, later)
        } else {
            (later, earlier)
        };
        if needs_majority && count_contradictions(field) < 2 || !reported_spans.insert(field.span) {
            return None;
        }
        let label = later.label.replace("_", " ");
        let message =
            format!("`{label}` of `{name}` is `{}` here, but `{}` elsewhere", field.text, other.text);
        let finding = INCONSISTENT_VALUE.create_finding(field.span, message);
        Some(
            finding
                .with_related_span(other.span, "the other value")
                .with_working([format!("{agreement_count} other values agree in both places")]),
        )
    };
    candidates.into_iter().filter_map(report).collect()
}
