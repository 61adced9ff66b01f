//! The checks on prose. Each is one module and one item of `CHECKS`.

mod arithmetic;
mod consistency;
mod coverage;
mod defect;
mod dice_average;
mod dice_notation;
mod handwritten_tables;
mod lines;
mod markup;
mod patterns;
mod printed_text;
mod proofreading;
mod prose;
mod roll_lists;
mod roll_sentences;
mod roll_tables;
mod segments;
mod table_shape;
mod unused_styles;

use std::ops::Range;

use rayon::prelude::*;

pub use coverage::{CheckCoverage, CoverageCounts};
use prose::Prose;

use crate::finding::{Code, Finding};
use crate::resolve::Book;
use crate::source::Span;

/// Every check.
static CHECKS: &[fn(&Prose, &mut CheckOutput)] = &[
    roll_tables::check_roll_tables,
    table_shape::check_table_shapes,
    dice_average::check_dice_averages,
    arithmetic::check_arithmetic,
    handwritten_tables::check_handwritten_tables,
    patterns::check_patterns,
    unused_styles::check_unused_styles,
    consistency::check_consistency,
    dice_notation::check_dice_notation,
    markup::check_markup,
];

/// The checks that give only notes, which a build does not run.
static NOTE_CHECKS: &[fn(&Prose, &mut CheckOutput)] = &[proofreading::proofread_book];

/// The codes that this module declares.
pub static CODES: &[&Code] = &[
    &roll_tables::ROLL_GAP,
    &roll_tables::ROLL_OVERLAP,
    &roll_tables::ROLL_OUT_OF_RANGE,
    &roll_tables::ROLL_DATE,
    &table_shape::SHIFTED_HEADER,
    &dice_average::DICE_AVERAGE,
    &dice_notation::DICE_NOTATION,
    &arithmetic::ARITHMETIC,
    &consistency::INCONSISTENT_VALUE,
    &consistency::NUMBERING,
    &consistency::DUPLICATE_ROW,
    &handwritten_tables::TABLE_MISMATCH,
    &patterns::UNUSED_PATTERN,
    &proofreading::SPELLING,
    &proofreading::INCONSISTENT_SPELLING,
    &proofreading::DOUBLED_WORD,
    &proofreading::GRAMMAR,
    &proofreading::PUNCTUATION,
    &proofreading::STRAY_TEXT,
    &unused_styles::UNUSED_STYLE,
];

/// The warnings that explain a wrong value better than a comparison with other values does.
static VALUE_CODES: &[&Code] = &[
    &roll_tables::ROLL_GAP,
    &roll_tables::ROLL_OVERLAP,
    &roll_tables::ROLL_OUT_OF_RANGE,
    &crate::markup::RAGGED_ROW,
    &dice_average::DICE_AVERAGE,
    &dice_notation::DICE_NOTATION,
];

/// The level of detail of the coverage report.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CoverageDetail {
    /// No report.
    #[default]
    None,
    /// The counts of checked and unchecked items.
    Counts,
    /// The counts, and the location of each unchecked item.
    Locations,
}

/// The findings and the coverage of one check.
#[derive(Debug, Default)]
struct CheckOutput {
    findings: Vec<Finding>,
    /// The spans of the tables whose content it checked.
    checked_tables: Vec<Span>,
    /// The number of worked examples that it checked.
    example_count: usize,
    /// The passage index and the byte range of each checked number or expression.
    verified_ranges: Vec<(usize, Range<usize>)>,
    /// The span and a short description of each item that it could not parse.
    unparsed_items: Vec<(Span, String)>,
}

impl CheckOutput {
    fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.checked_tables.extend(other.checked_tables);
        self.example_count += other.example_count;
        self.verified_ranges.extend(other.verified_ranges);
        self.unparsed_items.extend(other.unparsed_items);
        self
    }
}

/// Runs the checks on `book`, appends to `findings`, and returns the coverage.
pub fn run_checks(
    book: &Book,
    detail: CoverageDetail,
    includes_notes: bool,
    findings: &mut Vec<Finding>,
) -> CheckCoverage {
    let prose = Prose::new(book, findings);
    let outputs = CHECKS.par_iter().chain(if includes_notes { NOTE_CHECKS } else { &[] }).map(|check| {
        let mut output = CheckOutput::default();
        check(&prose, &mut output);
        output
    });
    let mut output = outputs.reduce(CheckOutput::default, CheckOutput::merge);
    consistency::remove_explained_findings(&mut output.findings);
    let mut new_findings = std::mem::take(&mut output.findings);
    let coverage = (detail != CoverageDetail::None)
        .then(|| coverage::measure_coverage(&prose, output, detail == CoverageDetail::Locations));
    findings.append(&mut new_findings);
    coverage.unwrap_or_default()
}
