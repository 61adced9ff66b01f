//! Roll tables: every result of the die has exactly one row.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::roll_lists::{find_roll_lists, find_sub_rolls};
use super::roll_sentences::find_roll_sentences;
use super::{CheckOutput, Prose};
use crate::dice::table::{CoverageError, RollTable, Segment, TableRoll};
use crate::finding::{Code, Finding, Severity};

/// A result with no row.
pub(super) static ROLL_GAP: Code = Code {
    name: "roll-gap",
    severity: Severity::Warning,
    explanation: "A roll table has no row for some result of its die. With the rows `01–97` and `99–00`, \
        the d100 result 98 matches no row.\n\nExtend a row's range, or correct the die in the header. If \
        the gap is intentional, put `<!-- waive roll-gap: why -->` on the line above the table.",
};

/// A result with two rows.
pub(super) static ROLL_OVERLAP: Code = Code {
    name: "roll-overlap",
    severity: Severity::Warning,
    explanation: "Two rows of a roll table cover the same result, as `21–30` and `21–40` do.\n\n\
        Correct one of them. If both are intended to apply, put `<!-- waive roll-overlap: why -->` on the \
        line above the table.",
};

/// A row outside the range of the die.
pub(super) static ROLL_OUT_OF_RANGE: Code = Code {
    name: "roll-out-of-range",
    severity: Severity::Warning,
    explanation: "A row of a roll table lists a result that its die cannot produce, such as 1 on 2d6.\n\n\
        Correct the row or the die. If the roll has a modifier, include it in the header, as in \
        `d6 + Luck`, or leave the last row open, as in `7+`.",
};

/// A range that a spreadsheet converted to a date.
pub(super) static ROLL_DATE: Code = Code {
    name: "roll-date",
    severity: Severity::Warning,
    explanation: "A roll table has a date where a range of results is expected. Spreadsheets convert `1-2` \
        to `01-Feb` or `2-Jan` on entry, or when they open a CSV file, and the book would print the \
        date.\n\nFormat the column as text and enter the ranges again. `1 to 2` and `1–2`, with an en \
        dash, are never converted to dates.",
};

/// The maximum number of additional errors that a table's finding shows.
const MAX_RELATED_COUNT: usize = 6;

pub(super) fn check_roll_tables(prose: &Prose, output: &mut CheckOutput) {
    let grids: Vec<_> =
        prose.tables.par_iter().enumerate().map(|(index, table)| table.to_grid(index)).collect();
    let candidates: Vec<_> = grids.par_iter().flat_map_iter(RollTable::find_in_grid).collect();
    let mut list_grids: Vec<_> =
        prose.flows.par_iter().flat_map_iter(|blocks| find_roll_lists(blocks)).collect();
    list_grids.extend(grids.iter().flat_map(|grid| find_sub_rolls(prose, grid)));
    list_grids.par_extend(
        (0..prose.passages.len()).into_par_iter().flat_map_iter(|index| find_roll_sentences(prose, index)),
    );
    // A list neither continues a table nor is continued by one.
    let lists = list_grids.iter().flat_map(|grid| RollTable::find_in_grids(std::slice::from_ref(grid)));
    let mut reported_spans = FxHashSet::default();
    for table in RollTable::merge_continuations(candidates).into_iter().chain(lists) {
        let Some((roll, mut coverage)) = table.check_coverage() else { continue };
        output.checked_tables.extend(table.segments.iter().map(|segment| segment.grid.span));
        output.findings.extend(table.segments.iter().filter_map(report_dates));
        let find_segment_index = |error: &CoverageError| {
            table.segments.iter().position(|segment| segment.grid.span.contains(error.span())).unwrap_or(0)
        };
        // A mistyped number also leaves a gap, but the overlap is at the typo.
        coverage.errors.sort_by_cached_key(|error| {
            (find_segment_index(error), !matches!(error, CoverageError::Overlap(..)))
        });
        // A wrong die is one error, regardless of the table's segment count.
        let has_wrong_die = table.find_exact_roll().is_some();
        for errors in
            coverage.errors.chunk_by(|a, b| has_wrong_die || find_segment_index(a) == find_segment_index(b))
        {
            if reported_spans.insert(table.segments[find_segment_index(&errors[0])].grid.span) {
                output.findings.push(report_errors(&table, roll.as_ref(), errors));
            }
        }
    }
}

/// Returns one finding for all the dates in the roll column of `segment`.
fn report_dates(segment: &Segment) -> Option<Finding> {
    let mut dates = segment.column.cells.iter().filter(|cell| cell.is_date);
    let first_date = dates.next()?;
    let message = format!(
        "expected the range {}, found a date that a spreadsheet converted it to",
        first_date.ranges[0]
    );
    let finding = ROLL_DATE
        .create_finding(first_date.span, message)
        .with_help("format the column as text, and enter the ranges again");
    Some(
        dates
            .take(MAX_RELATED_COUNT)
            .fold(finding, |finding, cell| finding.with_related_span(cell.span, cell.ranges[0].to_string())),
    )
}

/// Returns one finding for `errors`, which must not be empty.
fn report_errors(table: &RollTable, roll: Option<&TableRoll>, errors: &[CoverageError]) -> Finding {
    let roll = roll.map_or("the roll".into(), TableRoll::to_string);
    let to_finding = |error: &CoverageError| match *error {
        CoverageError::Gap(range, span) => {
            ROLL_GAP.create_finding(span, format!("no row covers {range} on {roll}"))
        }
        CoverageError::Overlap(range, later_span, earlier_span) => ROLL_OVERLAP
            .create_finding(later_span, format!("two rows cover {range} on {roll}"))
            .with_related_span(earlier_span, "the other row"),
        CoverageError::OutOfRange(range, span) => {
            ROLL_OUT_OF_RANGE.create_finding(span, format!("{roll} cannot produce {range}"))
        }
    };
    let mut finding = to_finding(&errors[0]);
    if let Some(exact_roll) = table.find_exact_roll() {
        let message = format!("the header specifies {roll}, but the rows cover {}", table.extent);
        let help = format!("the rows match {exact_roll} exactly, so the die in the header is probably wrong");
        return finding
            .code
            .create_finding(table.header_span, message)
            .with_related_span(finding.span, finding.message)
            .with_help(help);
    }
    for related in errors[1..].iter().take(MAX_RELATED_COUNT).map(to_finding) {
        finding = match related.span == finding.span {
            true => finding.with_working([related.message]),
            false => finding.with_related_span(related.span, related.message),
        };
    }
    let omitted_count = errors.len().saturating_sub(MAX_RELATED_COUNT + 1);
    finding.with_working((omitted_count > 0).then(|| format!("and {omitted_count} more in this table")))
}
