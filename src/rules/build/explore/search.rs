//! Searches the space for one value or one check.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::reach::ReachabilityCache;
use super::space::{SearchSpace, evaluate_with_tracking};
use crate::data::Key;
use crate::formula::{EvalError, Evaluator, Object, Scope, Value};
use crate::number::Number;
use crate::rules::build::Sheet;
use crate::rules::build::sheet::SheetDependencies;
use crate::rules::{Check, Rules};

/// The number of additions that one search may perform for each set in the budget, and the cost of one evaluation in
/// additions.
const STEPS_PER_SET: usize = 16;
const STEPS_PER_EVALUATION: usize = 12;

/// A value or a check, of one line or of the whole sheet.
#[derive(Clone, Copy)]
pub(super) struct SearchTarget<'a> {
    pub(super) line: Option<usize>,
    pub(super) query: SearchQuery<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum SearchQuery<'a> {
    Value(&'a Key),
    Check(&'a Check),
}

enum QueryResult {
    Number(Number),
    /// The check fails, or the formula fails to evaluate.
    Failed,
    Ignored,
}

/// A sheet that demonstrates an extreme value or a failure.
pub(super) struct Witness {
    pub(super) sheet: Arc<Sheet>,
    pub(super) value: Option<Number>,
    pub(super) failure_reason: Option<String>,
}

#[derive(Default)]
pub(super) struct SearchResult {
    /// The number of fully searched cases.
    pub(super) case_count: usize,
    pub(super) lowest: Option<Witness>,
    pub(super) highest: Option<Witness>,
    /// The indexes of the cases that fail for some choice. `first_failure` is a witness for the first.
    pub(super) failing_cases: Vec<usize>,
    pub(super) first_failure: Option<Witness>,
}

impl SearchTarget<'_> {
    /// A conditional formula may read new inputs in any case. The search then restarts with the extended
    /// dependencies.
    pub(super) fn search(self, space: &SearchSpace, rules: &Rules, budget: usize) -> SearchResult {
        let (mut dependencies, mut evaluator) = (SheetDependencies::default(), rules.evaluator());
        loop {
            match self.search_with_dependencies(
                &dependencies,
                space,
                &mut evaluator,
                budget.saturating_mul(STEPS_PER_SET).max(100_000),
            ) {
                Ok(result) => return result,
                Err(extended_dependencies) => dependencies = extended_dependencies,
            }
        }
    }

    fn search_with_dependencies(
        self,
        dependencies: &SheetDependencies,
        space: &SearchSpace,
        evaluator: &mut Evaluator<'_>,
        mut remaining_steps: usize,
    ) -> Result<SearchResult, SheetDependencies> {
        let (mut reachability, mut result, mut seen_dependencies) =
            (ReachabilityCache::new(space, dependencies), SearchResult::default(), dependencies.clone());
        // Failure caches, keyed by a base and a reachable set, and by a base and one combination of inputs.
        let (mut failures_by_reachable, mut failures_by_inputs) =
            (FxHashMap::default(), FxHashMap::default());
        for (index, case) in space.cases.iter().enumerate() {
            let Some(path) = reachability.compute_path(case, &mut remaining_steps) else { break };
            let reachable = path[case.option_indexes.len()];
            let mut has_failed = false;
            if let Some(&cached_failure) = failures_by_reachable.get(&(case.base, reachable)) {
                has_failed = cached_failure;
            } else {
                for input_index in 0..reachability.get_inputs(reachable).len() {
                    let key = (case.base, reachability.get_inputs(reachable)[input_index].clone());
                    if let Some(&cached_failure) = failures_by_inputs.get(&key) {
                        has_failed |= cached_failure;
                        continue;
                    }
                    let Some(next_remaining_steps) = remaining_steps.checked_sub(STEPS_PER_EVALUATION) else {
                        return Ok(result);
                    };
                    remaining_steps = next_remaining_steps;
                    let variant_indexes = reachability.find_variants(case, &path, key.1.clone());
                    let create_sheet = || {
                        space.create_sheet(
                            case.base,
                            case.option_indexes.iter().copied().zip(variant_indexes.iter().copied()),
                            space.slot_count(),
                        )
                    };
                    let (query_result, new_dependencies) =
                        evaluate_with_tracking(create_sheet(), evaluator, |sheet, evaluator| {
                            self.evaluate(sheet, evaluator)
                        });
                    if seen_dependencies.merge(&new_dependencies) {
                        return Err(seen_dependencies);
                    }
                    has_failed |= matches!(query_result, QueryResult::Failed);
                    failures_by_inputs.insert(key, matches!(query_result, QueryResult::Failed));
                    self.record_result(query_result, create_sheet, &mut result, evaluator);
                }
                failures_by_reachable.insert((case.base, reachable), has_failed);
            }
            result.failing_cases.extend(has_failed.then_some(index));
            result.case_count = index + 1;
        }
        Ok(result)
    }

    fn get_subject(self, sheet: &Arc<Sheet>) -> Value {
        self.line.map_or(sheet.to_value(), |line| sheet.get_line_value(line))
    }

    /// Evaluates the query on `sheet`. A formula that requires a field which only example characters define is
    /// ignored.
    fn evaluate(self, sheet: &Arc<Sheet>, evaluator: &mut Evaluator<'_>) -> QueryResult {
        let subject = self.get_subject(sheet);
        let (query_result, is_tainted) = evaluator.track_taint(|evaluator| match self.query {
            SearchQuery::Check(check) => check
                .find_failures(evaluator, &Scope::from_item(&subject))
                .map(|failures| if failures.is_empty() { QueryResult::Ignored } else { QueryResult::Failed }),
            SearchQuery::Value(name) => {
                let value = evaluator.get_field(&subject, &name.normalized)?.unwrap_or_default();
                Ok(if let Value::Number(number, _) = evaluator.resolve_value(value)? {
                    QueryResult::Number(number)
                } else {
                    QueryResult::Ignored
                })
            }
        });
        if is_tainted { QueryResult::Ignored } else { query_result.unwrap_or(QueryResult::Failed) }
    }

    fn record_result(
        self,
        query_result: QueryResult,
        create_sheet: impl Fn() -> Sheet,
        result: &mut SearchResult,
        evaluator: &mut Evaluator<'_>,
    ) {
        match query_result {
            QueryResult::Number(number) => {
                let create_witness = || {
                    Some(Witness {
                        sheet: create_sheet().into(),
                        value: Some(number.clone()),
                        failure_reason: None,
                    })
                };
                if result.lowest.as_ref().is_none_or(|lowest| Some(&number) < lowest.value.as_ref()) {
                    result.lowest = create_witness();
                }
                if result.highest.as_ref().is_none_or(|highest| Some(&number) > highest.value.as_ref()) {
                    result.highest = create_witness();
                }
            }
            QueryResult::Failed if result.first_failure.is_none() => {
                let sheet = Arc::new(create_sheet());
                result.first_failure = Some(Witness {
                    failure_reason: self.explain_failure(&sheet, evaluator),
                    sheet,
                    value: None,
                });
            }
            _ => {}
        }
    }

    /// Returns the reason why the query fails on `sheet`, or `None` if it succeeds.
    pub(super) fn explain_failure(self, sheet: &Arc<Sheet>, evaluator: &mut Evaluator<'_>) -> Option<String> {
        let subject = self.get_subject(sheet);
        let scope = Scope::from_item(&subject);
        let evaluation = match self.query {
            SearchQuery::Value(name) => evaluator.get_field(&subject, &name.normalized).map(|_| None),
            SearchQuery::Check(check) => check.find_failures(evaluator, &scope).map(|items| {
                items.first().map(|item| check.explain_failure(evaluator, &scope, item).summary)
            }),
        };
        let reason = evaluation.unwrap_or_else(|error| {
            if let EvalError::Unreported(finding) = error { Some(finding.message) } else { None }
        })?;
        Some(
            self.line
                .map_or(reason.clone(), |line| format!("{}: {reason}", sheet.build.lines[line].1.name())),
        )
    }
}
