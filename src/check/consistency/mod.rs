//! Compares a book with itself. Each check infers a rule from the many places that agree, and reports the few that
//! do not.

mod breakdowns;
mod duplicate_rows;
mod list_counts;
mod listed_values;
mod numbered_labels;
mod numbering;
mod pair_formula;
mod pair_search;
mod pair_tables;
mod pairs;
mod progressions;
mod records;
mod references;
mod repeated_values;
mod sections;
mod sequence;
mod tables;
mod title_references;
mod totals;
mod value;

use rayon::prelude::*;

pub(super) use duplicate_rows::DUPLICATE_ROW;
pub(super) use numbering::NUMBERING;
use numbering::NumberedItem;
use sections::Section;
use tables::TextTable;

use super::{CheckOutput, Prose};
use crate::finding::{Code, Finding, Severity};
use crate::locale::Comma;

/// A value contradicts the rest of the book.
pub(super) static INCONSISTENT_VALUE: Code = Code {
    name: "inconsistent-value",
    severity: Severity::Warning,
    explanation: "A value contradicts a rule that the rest of the book follows:\n\n\
        - a row has another value in a second table or in its own section, although the other rows agree\n\
        - a pair such as `14 (+4)` differs from the other pairs with that number\n\
        - one number breaks a progression, as 34 does in 20, 25, 30, 34, 39\n\
        - a total is not the sum of its row or column\n\
        - `Rank: 1, 2, 4` stands above items for ranks 1, 2 and 3, or \"the following three\" above four items\n\n\
        Correct whichever value is wrong. If the exception is intended, put \
        `<!-- waive inconsistent-value: why -->` above the table or after the text. A finding for a pair \
        includes the inferred rule as a pattern for `rules.yaml`, which makes each exception an error.",
};

/// The tables and sections of a book, extracted once for all consistency checks.
struct BookModel<'a, 'book> {
    prose: &'a Prose<'book>,
    comma: Comma,
    /// The handwritten tables, each once.
    tables: Vec<TextTable<'a>>,
    /// The sections of all chapters, in reading order.
    sections: Vec<Section<'a>>,
    /// The numbered captions of tables and figures, in reading order.
    captions: Vec<NumberedItem<'a>>,
}

/// Where two checks report the same text, the earlier one in this list wins.
static CHECKS: &[fn(&BookModel, &mut CheckOutput)] = &[
    duplicate_rows::check_duplicate_rows,
    pairs::check_pairs,
    repeated_values::check_repeated_values,
    numbering::check_numbering,
    progressions::check_progressions,
    totals::check_totals,
    listed_values::check_listed_values,
    list_counts::check_list_counts,
    breakdowns::check_breakdowns,
    references::check_references,
    title_references::check_title_references,
];

pub(super) fn check_consistency(prose: &Prose, output: &mut CheckOutput) {
    let comma = prose.book.rules.locale.comma();
    let (tables, (sections, captions)) = rayon::join(
        || TextTable::collect_all(&prose.tables, comma),
        || (Section::collect_all(prose.book), references::collect_captions(prose.book)),
    );
    let model = BookModel { prose, comma, tables, sections, captions };
    let outputs = CHECKS.par_iter().map(|check| {
        let mut output = CheckOutput::default();
        check(&model, &mut output);
        output
    });
    *output = outputs.reduce(CheckOutput::default, |earlier, mut later| {
        remove_overlapping(&mut later.findings, earlier.findings.iter());
        earlier.merge(later)
    });
}

/// Removes the inconsistencies that a more specific finding already explains, so that one mistake gives one finding.
pub(super) fn remove_explained_findings(findings: &mut Vec<Finding>) {
    let is_inferred =
        |finding: &mut Finding| [&INCONSISTENT_VALUE, &NUMBERING, &DUPLICATE_ROW].contains(&finding.code);
    let mut inferred: Vec<_> = findings.extract_if(.., is_inferred).collect();
    let is_about_value =
        |finding: &&Finding| finding.is_error() || super::VALUE_CODES.contains(&finding.code);
    remove_overlapping(&mut inferred, findings.iter().filter(is_about_value));
    findings.append(&mut inferred);
}

/// Removes each of `findings` whose span overlaps that of one of `others`. If it contrasts exactly two values, the
/// span of either counts.
fn remove_overlapping<'a>(findings: &mut Vec<Finding>, others: impl Iterator<Item = &'a Finding>) {
    if findings.is_empty() {
        return;
    }
    let mut spans: Vec<_> = others.map(|finding| finding.span).collect();
    spans.sort_unstable();
    findings.retain(|finding| {
        let counterpart = if let [(span, _)] = &finding.details.related[..] { Some(*span) } else { None };
        !counterpart.into_iter().chain([finding.span]).any(|span| {
            let count = spans.partition_point(|other| (other.file, other.start) < (span.file, span.end));
            spans[..count].last().is_some_and(|other| other.file == span.file && other.end > span.start)
        })
    });
}
