//! Skipped and repeated numbers in headings, labelled items, captions and the first column of a table.

use ecow::EcoString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::numbered_labels::{NumberedLabel, is_division_name};

use super::sections::visit_lines;
use super::sequence::{SequenceError, SequenceErrorKind, find_sequence_errors};
use super::tables::TextTable;
use super::{BookModel, CheckOutput};
use crate::check::lines::{compute_line_span, get_leading_text, is_listed};
use crate::dice::RollRange;
use crate::document::Block;
use crate::finding::{Code, Finding, Severity};
use crate::locale::VOCABULARY;
use crate::source::Span;

/// A sequence skips or repeats a number.
pub(in crate::check) static NUMBERING: Code = Code {
    name: "numbering",
    severity: Severity::Warning,
    explanation: "Numbered headings, items, captions or table rows skip or repeat a number: the steps 1, 2 and 4, \
        or two items called \"Rank 2\".\n\n\
        Renumber them, or restore the missing one. Levels and ranks may have gaps. If the numbering is \
        intended, put `<!-- waive numbering: why -->` on the line above.",
};

/// The number of rows that show a table's first column to be a sequence.
const MIN_ROW_COUNT: usize = 6;

/// The number of rows that show a table to have a row for every number, and not only for notable ones.
const MIN_EXHAUSTIVE_ROW_COUNT: usize = 9;

/// The number of regular series that show that the book does not repeat a label such as "Level 3".
const MIN_REGULAR_SERIES_COUNT: usize = 5;

/// A heading, a line or a caption that starts with a number.
#[derive(Clone)]
pub(super) struct NumberedItem<'a> {
    pub(super) label: NumberedLabel<'a>,
    pub(super) span: Span,
    /// The index of its section, if it is a heading.
    pub(super) section_index: Option<usize>,
}

impl<'a> NumberedItem<'a> {
    pub(super) fn new(label: NumberedLabel<'a>, span: Span) -> Self {
        Self { label, span, section_index: None }
    }
}

pub(super) fn check_numbering(model: &BookModel, output: &mut CheckOutput) {
    let (mut groups, line_groups): (_, Vec<_>) = rayon::join(
        || group_headings(model),
        || {
            model
                .sections
                .par_iter()
                .map(|section| collect_numbered_lines(section.get_own_blocks(), false))
                .collect()
        },
    );
    let is_caption = |item: &NumberedItem| is_listed(&item.label.name, VOCABULARY.caption_labels);
    groups.extend(line_groups);
    groups.iter_mut().for_each(|group| group.retain(|item| !is_caption(item)));
    groups.push(model.captions.clone());
    let all_series: Vec<_> = groups.into_iter().flat_map(split_series).collect();
    // For each name, the count of its series and of those that repeat a number.
    let mut series_counts: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for series in &all_series {
        let counts = series_counts.entry(&series[0].label.name).or_default();
        counts.0 += 1;
        counts.1 += usize::from(
            series.windows(2).any(|pair| pair[0].label.number.value == pair[1].label.number.value),
        );
    }
    for series in &all_series {
        check_series(series, series_counts[series[0].label.name.as_str()], model, output);
    }
    model.tables.iter().for_each(|table| check_first_column(table, output));
}

/// Returns the numbered headings, grouped by their parent heading.
fn group_headings<'a>(model: &'a BookModel) -> Vec<Vec<NumberedItem<'a>>> {
    let (mut groups, mut open_groups) = (Vec::new(), Vec::<Vec<NumberedItem>>::new());
    let mut previous_parts = None;
    for (index, section) in model.sections.iter().enumerate() {
        let parts = Some(&model.prose.book.chapters[section.chapter].parts);
        let depth =
            if std::mem::replace(&mut previous_parts, parts) == parts { section.level.into() } else { 0 };
        groups.extend(open_groups.drain(depth.min(open_groups.len())..).filter(|group| group.len() > 1));
        open_groups.resize_with(section.level.into(), Vec::new);
        if let (Some(label), Some(group)) = (NumberedLabel::parse(&section.title), open_groups.last_mut()) {
            group.push(NumberedItem { label, span: section.span, section_index: Some(index) });
        }
    }
    groups.append(&mut open_groups);
    groups
}

/// Returns the lines of `blocks` that start with a label such as `Rank 2:`. With `includes_sentences`, also those
/// such as "Rank 2 adds a die".
pub(super) fn collect_numbered_lines(blocks: &[Block], includes_sentences: bool) -> Vec<NumberedItem<'_>> {
    let mut items = Vec::new();
    visit_lines(blocks, &mut |line| {
        let label = get_leading_text(line).and_then(NumberedLabel::parse);
        let label =
            label.filter(|label| !label.name.is_empty() && (includes_sentences || label.is_delimited()));
        items.extend(label.map(|label| NumberedItem::new(label, compute_line_span(line))));
    });
    items
}

/// Splits `items` into series of two or more that have one name and do not restart.
fn split_series(items: Vec<NumberedItem<'_>>) -> Vec<Vec<NumberedItem<'_>>> {
    let mut all_series: Vec<Vec<NumberedItem>> = Vec::new();
    let mut open_indexes: FxHashMap<(EcoString, &str), usize> = FxHashMap::default();
    for item in items {
        let number = item.label.number;
        let index = open_indexes.entry((item.label.name.clone(), number.parent)).or_insert(usize::MAX);
        match all_series.get(*index).and_then(|series| series.last()).map(|last| last.label.number) {
            // `4a` and `4b` are parts of one item.
            Some(last) if last.value == number.value && (last.has_suffix || number.has_suffix) => {}
            Some(last) if number.value > 1 || number.value >= last.value => all_series[*index].push(item),
            _ => {
                *index = all_series.len();
                all_series.push(vec![item]);
            }
        }
    }
    all_series.retain(|series| series.len() > 1);
    all_series
}

fn check_series(
    series: &[NumberedItem],
    (series_count, repeating_count): (usize, usize),
    model: &BookModel,
    output: &mut CheckOutput,
) {
    let first = &series[0].label;
    let to_range =
        |item: &NumberedItem| RollRange { low: item.label.number.value, high: item.label.number.last_value };
    let numbers: Vec<_> = series.iter().map(to_range).collect();
    let is_sequence_name =
        is_division_name(&first.name) || is_listed(&first.name, VOCABULARY.sequence_labels);
    // "1 Point" and "2 Points" are quantities.
    let is_bare_sequence = first.name.is_empty()
        && (!first.number.parent.is_empty()
            || series.iter().all(|item| item.label.is_delimited())
            || series
                .windows(2)
                .all(|pair| pair[0].label.get_title().get(..3) != pair[1].label.get_title().get(..3)));
    let is_scale = !is_sequence_name && is_listed(&first.name, VOCABULARY.scale_labels);
    let counts_every_item = (is_sequence_name || is_bare_sequence)
        && (first.number.value <= 1 || numbers[1].low == 2 || series.len() > 3)
        || !is_scale && first.number.value == 1 && series.len() > 4;
    if !counts_every_item && first.name.is_empty() {
        return;
    }
    // A level may grant two features, so the book's other series must show that its numbers are unique.
    let has_unique_numbers = match is_listed(&first.name, VOCABULARY.rank_labels) {
        true => repeating_count <= (series_count / 5).max(2),
        false => series_count > MIN_REGULAR_SERIES_COUNT && repeating_count <= (series_count / 10).max(1),
    };
    let is_repeat = |index: usize| numbers[index] == numbers[index - 1];
    let errors = find_sequence_errors(&numbers).filter(|_| counts_every_item).unwrap_or_else(|| {
        // A scale may have gaps, so only its repeats are errors.
        let is_ascending = numbers.is_sorted();
        let repeats = (1..numbers.len()).filter(|&index| is_ascending && is_repeat(index));
        let errors: Vec<_> = repeats
            .map(|index| SequenceError {
                index,
                kind: SequenceErrorKind::Repeated,
                expected: numbers[index].high + 1,
            })
            .collect();
        if errors.len() == 1 && has_unique_numbers { errors } else { Vec::new() }
    });
    for error in errors {
        let (previous, item) = (&series[error.index - 1], &series[error.index]);
        // Two headings of one rank may differ in their titles.
        let may_repeat = !counts_every_item
            && series_count <= MIN_REGULAR_SERIES_COUNT
            && item.label.get_title() != previous.label.get_title()
            && item.section_index.is_some();
        let is_continuation =
            is_repeat(error.index) && item.label.get_title().to_lowercase().contains("cont");
        if may_repeat
            || is_continuation
            || error.kind == SequenceErrorKind::Skipped && has_heading_between(previous, item, error, model)
        {
            continue;
        }
        let expected = item.label.number.format_sibling(error.expected);
        let texts = [previous.label.number.text, item.label.number.text, &expected];
        output.findings.push(report_error(texts, previous.span, item.span));
    }
}

/// Whether the number that `error` expects is in a heading of another level between `previous` and `item`.
fn has_heading_between(
    previous: &NumberedItem,
    item: &NumberedItem,
    error: SequenceError,
    model: &BookModel,
) -> bool {
    let Some((start, end)) = previous.section_index.zip(item.section_index) else { return false };
    let mut labels =
        model.sections[start..end].iter().filter_map(|section| NumberedLabel::parse(&section.title));
    labels.any(|label| {
        (&label.name, label.number.parent, label.number.value)
            == (&item.label.name, item.label.number.parent, error.expected)
    })
}

fn report_error([previous, found, expected]: [&str; 3], previous_span: Span, span: Span) -> Finding {
    let message = match previous == found {
        true => format!("the number {found} is used twice"),
        false => format!("expected {expected} after {previous}, found {found}"),
    };
    NUMBERING.create_finding(span, message).with_related_span(previous_span, "the previous number")
}

/// Checks a first column of levels or of adjacent ranges. Roll columns have their own check.
fn check_first_column(table: &TextTable, output: &mut CheckOutput) {
    if table.rows.len() < MIN_ROW_COUNT || table.labels[0].is_empty() || table.is_roll_column(0) {
        return;
    }
    let numbers = table.iter_column(0).map(|cell| match &cell.quantity {
        Some(quantity) if quantity.unit.is_empty() && quantity.value.fract() == 0.0 => {
            Some(RollRange { low: quantity.value as i64, high: quantity.value as i64 })
        }
        _ => RollRange::parse_list(&cell.text).filter(|ranges| ranges.len() == 1)?.pop(),
    });
    let Some(numbers) = numbers.collect::<Option<Vec<_>>>() else { return };
    let Some(errors) = find_sequence_errors(&numbers).filter(|errors| errors.len() <= 1) else { return };
    output.checked_tables.push(table.span);
    let Some(&SequenceError { index, kind, expected }) = errors.first() else { return };
    let (previous_row, row) = (&table.rows[index - 1], &table.rows[index]);
    let has_ranges = numbers.iter().filter(|range| range.low < range.high).count() * 2 > numbers.len();
    let is_interior = index > 1 && index + 1 < numbers.len();
    let is_error = match kind {
        SequenceErrorKind::Misnumbered => true,
        _ if has_ranges => true,
        // A level may have two rows, or none.
        SequenceErrorKind::Repeated => false,
        SequenceErrorKind::Skipped => {
            is_interior
                && expected != 0
                && numbers.len() >= MIN_EXHAUSTIVE_ROW_COUNT
                && row[1..].iter().any(|cell| cell.quantity.is_some())
        }
    };
    if is_error && !row[0].is_computed {
        let texts = [&*previous_row[0].text, &*row[0].text, &expected.to_string()];
        output.findings.push(report_error(texts, previous_row[0].span, row[0].span));
    }
}
