//! Compares handwritten tables with the data, cell by cell.

mod binding;
mod compare;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use binding::{BoundColumn, ColumnSource, TableBinding};
use compare::{CellComparison, compare_cell};

use super::{CheckOutput, Prose};
use crate::document::{Cell, GridSlot, InlineKind, visit_inline_sequences, visit_inlines};
use crate::finding::{Code, Finding, Severity, find_closest_name};
use crate::formula::{self, Evaluator, Object, Scope, Value};
use crate::locale::is_total_label;
use crate::rules::Entry;
use crate::source::Span;

/// A handwritten table differs from the data.
pub(super) static TABLE_MISMATCH: Code = Code {
    name: "table-mismatch",
    severity: Severity::Error,
    explanation: "A handwritten table lists the entries of a collection and differs from their data: a \
        cell has another value, a row names no entry, or an entry has no row in any such table.\n\n\
        Correct the table or the data, or generate the table with a `table` block. Above a table that is \
        about something else, write `<!-- compare: none -->`. For one that shows only some entries, write\n\n\
        ```markdown\n<!-- compare: skills\npartial: true -->\n```",
};

/// The maximum number of missing entries that one finding lists.
const MAX_LISTED_ENTRIES: usize = 8;

pub(super) fn check_handwritten_tables(prose: &Prose, output: &mut CheckOutput) {
    let book = prose.book;
    let mut evaluator = book.rules.evaluator();
    let mut seen_spans = FxHashSet::default();
    let handwritten_tables = prose.tables.iter().filter(|located_table| {
        !located_table.table.is_generated && !book.rules.is_empty() && seen_spans.insert(located_table.span)
    });
    let bindings: Vec<_> = handwritten_tables
        .filter_map(|located_table| {
            binding::bind_table(located_table, book, &mut evaluator, &mut output.findings)
        })
        .collect();
    for binding in &bindings {
        output.checked_tables.push(binding.span);
        for (index, column) in
            binding.columns.iter().enumerate().filter(|(index, _)| *index != binding.key_column)
        {
            check_column(binding, index, column, &mut evaluator, output);
        }
    }
    for collection in book.rules.collections() {
        let tables: Vec<_> =
            bindings.iter().filter(|binding| Arc::ptr_eq(&binding.collection, collection)).collect();
        check_rows(&tables, &mut output.findings);
    }
}

/// Whether more than half of the cells that `binding` compares equal the data.
fn mostly_matches_data(binding: &TableBinding, evaluator: &mut Evaluator) -> bool {
    let (mut equal_count, mut cell_count) = (0, 0);
    for (index, column) in binding.columns.iter().enumerate() {
        let comparisons = compare_column(binding, index, column, evaluator, &mut CheckOutput::default());
        equal_count +=
            comparisons.iter().filter(|(comparison, ..)| *comparison == CellComparison::Equal).count();
        cell_count += comparisons.len();
    }
    equal_count * 2 > cell_count
}

/// Compares each cell of the column at `index` with its entry's value.
fn compare_column<'a>(
    binding: &'a TableBinding,
    index: usize,
    column: &BoundColumn,
    evaluator: &mut Evaluator,
    output: &mut CheckOutput,
) -> Vec<(CellComparison, &'a Cell, &'a Arc<Entry>, Value)> {
    let mut comparisons = Vec::new();
    for (row, entry) in binding.rows.iter().filter_map(|row| Some((row, row.entry.as_ref()?))) {
        let Some(&GridSlot { cell, .. }) =
            row.cells.iter().find(|slot| slot.column == index && !has_value(slot.cell))
        else {
            continue;
        };
        let owner = Value::Object(Arc::clone(entry) as _);
        // Skip tainted values, which would duplicate an already reported error.
        match column
            .source
            .as_ref()
            .map(|source| evaluator.track_taint(|evaluator| evaluate_source(source, &owner, evaluator)))
        {
            Some((Ok(value), false)) => comparisons.push((
                compare_cell(&cell.to_text(), &value, &owner, evaluator),
                cell,
                entry,
                value,
            )),
            Some((Err(error), _)) if matches!(column.source, Some(ColumnSource::Formula(_))) => {
                error.report(&mut output.findings)
            }
            _ if cell.to_text().contains(char::is_numeric) => {
                output.unparsed_items.push(describe_unparsed_cell(cell, column))
            }
            _ => {}
        }
    }
    comparisons
}

fn check_column(
    binding: &TableBinding,
    index: usize,
    column: &BoundColumn,
    evaluator: &mut Evaluator,
    output: &mut CheckOutput,
) {
    let comparisons = compare_column(binding, index, column, evaluator, output);
    let equal_count =
        comparisons.iter().filter(|(comparison, ..)| *comparison == CellComparison::Equal).count();
    let matches_data = equal_count * 2 >= comparisons.len() && equal_count > 1;
    for (comparison, cell, entry, value) in comparisons {
        match comparison {
            CellComparison::Equal => {}
            CellComparison::Different => {
                output.findings.push(create_mismatch_finding(cell, column, entry, value, evaluator))
            }
            CellComparison::WordingDiffers if matches_data => {
                output.findings.push(create_mismatch_finding(cell, column, entry, value, evaluator))
            }
            CellComparison::WordingDiffers | CellComparison::Unparsed => {
                output.unparsed_items.push(describe_unparsed_cell(cell, column))
            }
        }
    }
}

fn describe_unparsed_cell(cell: &Cell, column: &BoundColumn) -> (Span, String) {
    (
        get_text_span(cell),
        format!("cell: “{}” under {}", cell.to_text().chars().take(60).collect::<String>(), column.heading),
    )
}

fn get_text_span(cell: &Cell) -> Span {
    cell.blocks.first().map_or(cell.span, |block| block.span)
}

/// Whether `cell` contains a claim or a computed value, which is checked separately.
fn has_value(cell: &Cell) -> bool {
    let mut has_match = false;
    visit_inline_sequences(&cell.blocks, &mut |run| {
        visit_inlines(run, &mut |inline| has_match |= matches!(inline.kind, InlineKind::Value(_)))
    });
    has_match
}

fn evaluate_source(
    source: &ColumnSource,
    entry: &Value,
    evaluator: &mut Evaluator,
) -> formula::EvalResult<Value> {
    match source {
        ColumnSource::Formula(formula) => evaluator.evaluate(formula, &Scope::from_item(entry)),
        ColumnSource::Path(path) => path.iter().try_fold(entry.clone(), |owner, name| {
            Ok(evaluator.get_field(&owner, name)?.unwrap_or_default())
        }),
    }
}

fn create_mismatch_finding(
    cell: &Cell,
    column: &BoundColumn,
    entry: &Arc<Entry>,
    value: Value,
    evaluator: &mut Evaluator,
) -> Finding {
    let quote_text = |text: &str| if text.is_empty() { "nothing".into() } else { format!("`{text}`") };
    let expected_text = evaluator.resolve_printable(value).unwrap_or_default().to_string();
    let message = format!(
        "{} of {}: the table has {}, but the data has {}",
        column.heading,
        entry.name(),
        quote_text(&cell.to_text()),
        quote_text(&expected_text)
    );
    let finding = TABLE_MISMATCH.create_finding(get_text_span(cell), message);
    match &column.source {
        Some(ColumnSource::Formula(formula)) => {
            let (_, working) =
                evaluator.explain(formula, &Scope::from_item(&Value::Object(Arc::clone(entry) as _)));
            finding.with_related_span(entry.span(), "the entry").with_working(working)
        }
        Some(ColumnSource::Path(path))
            if let Some(node) = path.iter().try_fold(&entry.node, |node, name| node.get(name)) =>
        {
            finding.with_related_span(node.span, "the data")
        }
        _ => finding.with_related_span(entry.span(), "the entry"),
    }
}

/// Reports the rows that match no entry, and the entries that are missing from all of `tables`.
fn check_rows(tables: &[&TableBinding], findings: &mut Vec<Finding>) {
    let Some(first_table) = tables.first() else { return };
    let iter_rows = || tables.iter().flat_map(|binding| &binding.rows);
    let listed_indexes: FxHashSet<_> =
        iter_rows().filter_map(|row| row.entry.as_ref().map(|entry| entry.index)).collect();
    let mut missing_entries: Vec<_> = first_table
        .collection
        .entries()
        .iter()
        .filter(|entry| !listed_indexes.contains(&entry.index))
        .collect();
    let collection = first_table.collection.name();
    // Tables that match only a few entries of a large collection are not treated as exhaustive.
    let is_exhaustive =
        tables.iter().any(|binding| binding.is_explicit) || listed_indexes.len() > missing_entries.len();
    let is_total = |name: &Cell| is_total_label(&name.to_text());
    let unmatched_rows: Vec<_> =
        iter_rows().filter(|row| row.entry.is_none() && !is_total(row.name_cell)).collect();
    let renamed_entry = missing_entries
        .first()
        .filter(|_| is_exhaustive && missing_entries.len() == 1 && unmatched_rows.len() == 1)
        .map(|entry| entry.name());
    for row in unmatched_rows {
        let name = row.name_cell.to_text();
        let finding = TABLE_MISMATCH
            .create_finding(get_text_span(row.name_cell), format!("`{collection}` has no entry `{name}`"));
        // A misspelled or renamed entry is one error, rather than an extra row and a missing row.
        let suggestion = find_closest_name(
            binding::strip_annotation(&name),
            missing_entries.iter().map(|entry| entry.name()),
        )
        .or(renamed_entry.clone());
        missing_entries.retain(|entry| Some(entry.name()) != suggestion);
        match suggestion {
            Some(suggestion) => findings.push(finding.with_help(format!("did you mean `{suggestion}`?"))),
            None => findings.extend(is_exhaustive.then_some(finding)),
        }
    }
    let exhaustive_tables = tables.iter().filter(|binding| is_exhaustive && !binding.is_partial);
    if let (Some(largest_table), Some(entry)) =
        (exhaustive_tables.max_by_key(|binding| binding.rows.len()), missing_entries.first())
    {
        let names: Vec<_> =
            missing_entries.iter().take(MAX_LISTED_ENTRIES).map(|entry| entry.name()).collect();
        let omitted_suffix = if missing_entries.len() > MAX_LISTED_ENTRIES {
            format!(" and {} more", missing_entries.len() - MAX_LISTED_ENTRIES)
        } else {
            String::new()
        };
        let message =
            format!("no table of `{collection}` has a row for {}{omitted_suffix}", names.join(", "));
        let help = format!(
            "if the table lists only some entries, put `<!-- compare: {collection}` and `partial: true -->` on two lines above it"
        );
        findings.push(
            TABLE_MISMATCH
                .create_finding(largest_table.span, message)
                .with_related_span(entry.span(), "the entry")
                .with_help(help),
        );
    }
}
