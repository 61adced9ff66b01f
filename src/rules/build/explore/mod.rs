//! Searches all valid characters of a build for checks that can fail, and for each value's minimum and maximum.
//!
//! [`space`] enumerates the sets of picks, but not their choices, which are too numerous. For each value or check,
//! [`search`] then records which inputs the evaluator reads, and [`reach`] computes the few combinations of those
//! inputs that a set's choices can produce.

mod example;
mod reach;
mod search;
mod space;

pub use example::ExampleCharacter;

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use self::search::{SearchQuery, SearchResult, SearchTarget};
use self::space::SearchSpace;
use super::Build;
use super::sheet::format_line_label;
use crate::finding::Finding;
use crate::formula::Object;
use crate::rules::{Check, Rules};
use crate::source::Span;

/// The result of searching one build.
#[derive(Debug, Serialize)]
pub struct Exploration {
    /// The build's name.
    pub build: String,
    /// The enumerated sets of picks, each with a base.
    #[serde(flatten)]
    pub covered: SearchCoverage,
    /// Every check of the build and its sheet.
    pub checks: Vec<CheckReport>,
    /// Every numeric value of the sheet.
    pub values: Vec<ValueReport>,
}

/// The part of the search space that a result applies to. Sets are searched in ascending order of size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct SearchCoverage {
    /// The number of sets searched, each with every combination of its choices.
    pub sets: usize,
    /// Whether the search was exhaustive.
    pub complete: bool,
    /// For an incomplete search, the pick count below which every set was searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete_below_picks: Option<usize>,
}

/// The search result for one check.
#[derive(Debug, Serialize)]
pub struct CheckReport {
    /// Its formula.
    pub check: String,
    /// Its message.
    pub message: Option<String>,
    /// The span of its formula.
    #[serde(skip)]
    pub span: Span,
    /// The sets that this report applies to.
    pub covered: SearchCoverage,
    /// The number of those sets that fail the check for some choice.
    pub breaking_sets: usize,
    /// For a check on sheet lines, the number of lines that it applies to.
    pub lines_checked: usize,
    /// The lines on which it can fail, each with the number of failing sets.
    pub lines: Vec<(String, usize)>,
    /// A failing character with the fewest picks.
    pub smallest: Option<ExampleCharacter>,
}

/// The range of a value.
#[derive(Debug, Serialize)]
pub struct ValueReport {
    /// The value's label, such as "Climb score".
    pub name: String,
    /// The sets that this report applies to.
    pub covered: SearchCoverage,
    /// A character with the minimum value.
    pub lowest: Option<ExampleCharacter>,
    /// A character with the maximum value.
    pub highest: Option<ExampleCharacter>,
    /// A character for which the value fails to evaluate.
    pub fails: Option<ExampleCharacter>,
}

impl Build {
    /// Searches up to `budget` sets of picks. Fails with the errors in `rules` that prevent their enumeration.
    pub fn explore(self: &Arc<Self>, rules: &Rules, budget: usize) -> Result<Exploration, Vec<Finding>> {
        let space = SearchSpace::enumerate(self, rules, budget)?;
        let run_search = |line, query| SearchTarget { line, query }.search(&space, rules, budget);

        let line_values = self.lines.iter().enumerate().flat_map(|(index, (section, entry))| {
            self.sections[*section]
                .values
                .iter()
                .map(move |value| (format_line_label(entry, &value.name), Some(index), &value.name))
        });
        let values: Vec<_> = self
            .derived
            .iter()
            .map(|value| (value.name.text.to_string(), None, &value.name))
            .chain(line_values)
            .collect();
        let values = values.into_par_iter().filter_map(|(name, line, key)| {
            let SearchResult { case_count, lowest, highest, first_failure: failure, .. } =
                run_search(line, SearchQuery::Value(key));
            let to_example = |witness: Option<search::Witness>| {
                witness.map(|witness| ExampleCharacter::new(&witness, rules))
            };
            (lowest.is_some() || failure.is_some()).then(|| ValueReport {
                name,
                covered: space.compute_coverage(case_count),
                lowest: to_example(lowest),
                highest: to_example(highest),
                fails: to_example(failure),
            })
        });

        let sheet_checks = self.checks.iter().map(|check| (check, vec![None]));
        let line_checks = self.sections.iter().flat_map(|section| {
            section.checks.iter().map(|check| (check, section.lines.clone().map(Some).collect()))
        });
        let checks = line_checks.chain(sheet_checks).map(|(check, lines): (&Check, Vec<_>)| {
            let results: Vec<_> =
                lines.par_iter().map(|&line| (line, run_search(line, SearchQuery::Check(check)))).collect();
            self.create_check_report(check, &results, &space, rules)
        });
        let (checks, values) = (checks.collect(), values.collect());
        Ok(Exploration {
            build: self.name.text.to_string(),
            covered: space.compute_coverage(space.cases.len()),
            checks,
            values,
        })
    }

    fn create_check_report(
        &self,
        check: &Check,
        results: &[(Option<usize>, SearchResult)],
        space: &SearchSpace,
        rules: &Rules,
    ) -> CheckReport {
        let case_count =
            results.iter().map(|(_, result)| result.case_count).min().unwrap_or(space.cases.len());
        let list_failing_cases = |result: &'_ SearchResult| {
            result.failing_cases.iter().filter(|case| **case < case_count).copied().collect::<Vec<_>>()
        };
        let set_counts_by_line = results.iter().filter_map(|(line, result)| {
            Some((self.lines[(*line)?].1.name().to_string(), space.count_sets(list_failing_cases(result))))
        });
        let smallest_failure = results
            .iter()
            .filter_map(|(_, result)| Some((result.failing_cases.first()?, result.first_failure.as_ref()?)))
            .min_by_key(|(case, _)| **case);
        CheckReport {
            check: check.condition.text.to_string(),
            message: check.message.clone(),
            span: check.condition.span(),
            covered: space.compute_coverage(case_count),
            breaking_sets: space
                .count_sets(results.iter().flat_map(|(_, result)| list_failing_cases(result))),
            lines_checked: results.iter().filter(|(line, _)| line.is_some()).count(),
            lines: set_counts_by_line.filter(|(_, set_count)| *set_count > 0).collect(),
            smallest: smallest_failure.map(|(_, witness)| ExampleCharacter::new(witness, rules)),
        }
    }
}
