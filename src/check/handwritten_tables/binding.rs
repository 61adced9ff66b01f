//! Binds a handwritten table to a collection, and each of its columns to a field.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::check::table_shape;
use crate::data::{self, Spanned, normalize_name};
use crate::document::{Cell, CompareComment, GridSlot, TableGrid, TableWithContext};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::formula::{Evaluator, Formula, Object, Value};
use crate::number::Number;
use crate::resolve::Book;
use crate::rules::{self, Collection, Entry};
use crate::source::{MappedText, Span};

/// The comment above a table: `<!-- compare: skills -->`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct CompareSpec {
    /// A collection, or `none`.
    compare: Spanned<String>,
    /// The heading of the column that names the entries.
    key: Option<Spanned<String>>,
    /// A formula for each heading that is not the name of a field.
    #[serde(default)]
    columns: IndexMap<Spanned<String>, Spanned<String>>,
    /// Whether the table intentionally omits entries.
    #[serde(default)]
    partial: bool,
}

/// A table bound to a collection.
pub(super) struct TableBinding<'a> {
    pub(super) span: Span,
    pub(super) collection: Arc<Collection>,
    /// Whether a `compare` comment requested the binding.
    pub(super) is_explicit: bool,
    pub(super) is_partial: bool,
    pub(super) rows: Vec<BoundRow<'a>>,
    pub(super) key_column: usize,
    pub(super) columns: Vec<BoundColumn>,
}

pub(super) struct BoundRow<'a> {
    pub(super) name_cell: &'a Cell,
    pub(super) entry: Option<Arc<Entry>>,
    pub(super) cells: Vec<GridSlot<'a>>,
}

pub(super) struct BoundColumn {
    pub(super) heading: String,
    pub(super) source: Option<ColumnSource>,
}

/// The source of a column's expected values.
pub(super) enum ColumnSource {
    /// A path of nested fields, as normalized names.
    Path(Vec<String>),
    Formula(Formula),
}

/// The number of leading columns that are candidates for the key column.
const KEY_COLUMN_CANDIDATE_COUNT: usize = 2;

pub(super) fn bind_table<'a>(
    located_table: &TableWithContext<'a>,
    book: &Book,
    evaluator: &mut Evaluator,
    findings: &mut Vec<Finding>,
) -> Option<TableBinding<'a>> {
    let spec = match &located_table.table.compare_comment {
        Some(directive) => Some(parse_spec(directive, book, findings)?),
        None => None,
    };
    let mut rows = TableGrid::new(located_table.table).rows;
    let body: Vec<_> = rows
        .split_off(located_table.table.header_row_count)
        .into_iter()
        .filter(|cells| !is_subheading(cells))
        .collect();
    let headings = collect_headings(located_table, rows.last().map_or(&[], Vec::as_slice));
    let find_column =
        |heading: &Spanned<String>, findings: &mut Vec<Finding>| {
            let column =
                headings.iter().position(|candidate| normalize_name(candidate) == normalize_name(heading));
            let message = format!("the table has no column with the heading `{}`", heading.value);
            findings.extend(column.is_none().then(|| {
                UNKNOWN_NAME.create_finding(heading.span, message).with_suggestion(heading, &headings)
            }));
            column
        };
    let collections = match &spec {
        Some(spec) => vec![
            book.rules
                .require_collection(&spec.compare, spec.compare.span)
                .map_err(|error| error.report(findings))
                .ok()?,
        ],
        None => book.rules.collections().to_vec(),
    };
    let key_columns = match spec.as_ref().and_then(|spec| spec.key.as_ref()) {
        Some(key) => find_column(key, findings).map(|key| key..key + 1)?,
        None => 0..KEY_COLUMN_CANDIDATE_COUNT,
    };
    let mut candidates = Vec::new();
    for collection in collections {
        let rows_by_key = key_columns
            .clone()
            .rev()
            .map(|key_column| (key_column, bind_rows(&body, key_column, &collection)));
        let count_matched_rows = |rows: &[BoundRow]| rows.iter().filter(|row| row.entry.is_some()).count();
        let (key_column, rows) = rows_by_key.max_by_key(|(_, rows)| count_matched_rows(rows))?;
        if spec.is_none() && count_matched_rows(&rows) * 2 <= body.len() {
            continue;
        }
        let sample_entry = rows.iter().find_map(|row| row.entry.clone());
        let fields = sample_entry.map_or_else(Vec::new, |entry| collect_field_paths(entry, evaluator));
        let create_column = |(index, heading): (usize, &String)| BoundColumn {
            source: find_field_for_heading(heading, &fields)
                .filter(|_| index != key_column)
                .map(ColumnSource::Path),
            heading: heading.clone(),
        };
        let columns = headings.iter().enumerate().map(create_column).collect();
        let is_partial = spec.as_ref().is_some_and(|spec| spec.partial);
        candidates.push(TableBinding {
            span: located_table.span,
            collection,
            is_explicit: spec.is_some(),
            is_partial,
            rows,
            key_column,
            columns,
        });
    }
    let Some(spec) = spec else {
        candidates.retain(|binding| {
            binding.columns.iter().any(|column| column.source.is_some())
                && (has_identifying_key(binding) || super::mostly_matches_data(binding, evaluator))
        });
        return candidates.pop().filter(|_| candidates.is_empty());
    };
    let mut binding = candidates.pop()?;
    for (heading, formula) in &spec.columns {
        if let Some(column) = find_column(heading, findings) {
            binding.columns[column].source =
                rules::parse_formula(formula, &book.sources, findings).map(ColumnSource::Formula);
        }
    }
    Some(binding)
}

/// Whether the key column identifies the collection. Any column of small integers matches entries that are named by
/// numbers, so for those the heading must name the collection or its key field.
fn has_identifying_key(binding: &TableBinding<'_>) -> bool {
    let heading = binding
        .columns
        .get(binding.key_column)
        .map(|column| normalize_name(strip_annotation(&column.heading)));
    let heading = heading.unwrap_or_default();
    let is_collection_heading =
        heading.trim_end_matches('s') == normalize_name(&binding.collection.name()).trim_end_matches('s');
    let is_identified =
        |entry: &Arc<Entry>| entry.name().parse::<Number>().is_err() || entry.is_key_field(&heading);
    is_collection_heading || binding.rows.iter().filter_map(|row| row.entry.as_ref()).any(is_identified)
}

fn parse_spec(directive: &CompareComment, book: &Book, findings: &mut Vec<Finding>) -> Option<CompareSpec> {
    let node = data::parse_yaml(
        &MappedText::from_decoded(directive.text.as_str(), directive.span, &book.sources),
        findings,
    )?;
    data::deserialize_node(&node, findings)
        .filter(|spec: &CompareSpec| !spec.compare.eq_ignore_ascii_case("none"))
}

fn is_subheading(cells: &[GridSlot]) -> bool {
    cells.iter().filter(|slot| !slot.cell.blocks.is_empty()).count() < 2
}

/// Returns the heading of each column. A shifted header has already been reported, and is realigned here.
fn collect_headings(located_table: &TableWithContext, header: &[GridSlot]) -> Vec<String> {
    let mut headings: Vec<_> =
        header.iter().flat_map(|slot| vec![slot.cell.to_text().into_owned(); slot.column_span]).collect();
    match headings.first() {
        Some(first) if first.is_empty() && table_shape::has_shifted_header(located_table) => {
            _ = headings.remove(0)
        }
        Some(_) if table_shape::has_shifted_header(located_table) => headings.insert(0, String::new()),
        _ => {}
    }
    headings
}

fn bind_rows<'a>(
    body: &[Vec<GridSlot<'a>>],
    key_column: usize,
    collection: &Collection,
) -> Vec<BoundRow<'a>> {
    let bind_row = |cells: &Vec<GridSlot<'a>>| {
        let name_cell =
            cells.iter().find(|slot| slot.column == key_column && !slot.cell.blocks.is_empty())?.cell;
        let text = name_cell.to_text();
        // A name may have an annotation, as in "Gifted (once)".
        let entry = [&text, strip_annotation(&text)]
            .into_iter()
            .find_map(|name| collection.find_entry(name).ok().flatten());
        // Normalization removes signs, but `−1` must not match the entry `1`.
        let entry = entry.filter(|entry| match (text.parse::<Number>(), entry.name().parse::<Number>()) {
            (Ok(actual), Ok(expected)) => actual == expected,
            _ => true,
        });
        Some(BoundRow { name_cell, entry, cells: cells.clone() })
    };
    body.iter().filter_map(bind_row).collect()
}

pub(super) fn strip_annotation(text: &str) -> &str {
    text.split(['(', '—', '–', ':', ',']).next().unwrap_or(text).trim()
}

/// Returns the paths of the fields of `entry`, followed by those of their nested fields.
fn collect_field_paths(entry: Arc<Entry>, evaluator: &mut Evaluator) -> Vec<Vec<String>> {
    let names = Arc::clone(&entry).list_field_names(evaluator);
    let mut paths: Vec<_> = names.iter().map(|name| vec![normalize_name(name).to_string()]).collect();
    for parent_name in names.iter().map(|name| normalize_name(name)) {
        if let Ok(Some(Value::Object(child))) = Arc::clone(&entry).get_field(&parent_name, evaluator)
            && child.node().is_some()
        {
            paths.extend(
                child
                    .list_field_names(evaluator)
                    .iter()
                    .map(|name| vec![parent_name.to_string(), normalize_name(name).into()]),
            );
        }
    }
    paths
}

/// Returns the field that `heading` matches: exactly, without its annotation, as a plural, by prefix or by initials.
fn find_field_for_heading(heading: &str, fields: &[Vec<String>]) -> Option<Vec<String>> {
    let (full_heading, short_heading) = (normalize_name(heading), normalize_name(strip_annotation(heading)));
    let get_initials =
        |name: &str| name.split('_').filter_map(|word| word.chars().next()).collect::<String>();
    let find_ignoring_plural = |expected: &str| {
        fields.iter().find(|path| {
            path.last().is_some_and(|name| name.trim_end_matches('s') == expected.trim_end_matches('s'))
        })
    };
    let mut abbreviation_matches = fields.iter().filter(|path| {
        matches!(&path[..], [name] if short_heading.chars().count() > 2 && name.starts_with(short_heading.as_str()) && !name.contains('_') || name.contains('_') && get_initials(name) == short_heading)
    });
    let exact_match = fields.iter().find(|path| path.last().is_some_and(|name| *name == full_heading));
    exact_match
        .or_else(|| find_ignoring_plural(&short_heading))
        .or_else(|| abbreviation_matches.next().filter(|_| abbreviation_matches.next().is_none()))
        .filter(|_| !full_heading.is_empty())
        .cloned()
}
