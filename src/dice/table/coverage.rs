//! Compares the ranges of a roll table with the results of its roll.

use super::TableRoll;
use crate::dice::RollRange;
use crate::source::Span;

/// One mismatch between the ranges and the roll.
#[derive(Debug)]
pub enum CoverageError {
    /// Results that no cell lists, and the adjacent cell.
    Gap(RollRange, Span),
    /// Results that two cells list: the later cell, and the earlier one.
    Overlap(RollRange, Span, Span),
    /// Results that the roll cannot produce, and their cell.
    OutOfRange(RollRange, Span),
}

impl CoverageError {
    /// The cell at which to report the error.
    pub fn span(&self) -> Span {
        match *self {
            Self::Gap(_, span) | Self::Overlap(_, span, _) | Self::OutOfRange(_, span) => span,
        }
    }
}

/// The coverage of a roll's results by a list of ranges.
#[derive(Debug, Default)]
pub struct RangeCoverage {
    /// In ascending order of results.
    pub errors: Vec<CoverageError>,
    /// The number of boundaries: between two ranges, or between a range and an end of the roll.
    pub(super) boundary_count: usize,
    /// The number of boundaries with a gap or an overlap.
    pub(super) invalid_boundary_count: usize,
}

impl RangeCoverage {
    /// Compares sorted `ranges` with `roll`. Unless `is_bounded`, they only have to be adjacent to each other.
    pub(super) fn new(ranges: &[(RollRange, Span)], roll: &TableRoll, is_bounded: bool) -> Self {
        let mut coverage = Self { boundary_count: ranges.len() + 1, ..Self::default() };
        let bounds = if is_bounded { roll.bounds } else { RollRange { low: i64::MIN, high: i64::MAX } };
        let clamp_to_roll = |low: i64, high: i64| {
            roll.trim_range(RollRange { low: low.max(bounds.low), high: high.min(bounds.high) })
        };
        // The highest result so far, and its cell.
        let mut max_covered: Option<(i64, Span)> = None;
        let mut is_previous_enclosed = false;
        for &(range, span) in ranges {
            let error = match max_covered {
                Some((high, covering_span)) if range.low <= high => {
                    let (later_span, earlier_span) = if span.start < covering_span.start {
                        (covering_span, span)
                    } else {
                        (span, covering_span)
                    };
                    Some(CoverageError::Overlap(
                        RollRange { high: high.min(range.high), ..range },
                        later_span,
                        earlier_span,
                    ))
                }
                _ => max_covered
                    .map(|(high, _)| high + 1)
                    .or(is_bounded.then_some(bounds.low))
                    .and_then(|low| clamp_to_roll(low, range.low.saturating_sub(1)))
                    .map(|gap| CoverageError::Gap(gap, span)),
            };
            // An oversized range that encloses many others counts as one error.
            coverage.invalid_boundary_count += usize::from(error.is_some() && !is_previous_enclosed);
            coverage.errors.extend(error);
            is_previous_enclosed = max_covered.is_some_and(|(high, _)| high > range.high);
            if is_bounded {
                let unreachable_range = match clamp_to_roll(range.low, range.high) {
                    None => Some(range),
                    _ if range.high > bounds.high => Some(RollRange { low: bounds.high + 1, ..range }),
                    _ if range.low < bounds.low => Some(RollRange { high: bounds.low - 1, ..range }),
                    _ => None,
                };
                coverage.errors.extend(unreachable_range.map(|range| CoverageError::OutOfRange(range, span)));
            }
            max_covered = max_covered.filter(|(high, _)| *high > range.high).or(Some((range.high, span)));
        }
        if let Some((high, span)) = max_covered.filter(|_| is_bounded) {
            let gap = clamp_to_roll(high.saturating_add(1), bounds.high);
            coverage.errors.extend(gap.map(|gap| CoverageError::Gap(gap, span)));
            coverage.invalid_boundary_count += usize::from(high != bounds.high);
        }
        coverage
    }
}
