//! Declared checks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{RULE_VIOLATION, parse_formula};
use crate::data::{MaybeShorthand, Shorthand, Spanned};
use crate::finding::Finding;
use crate::formula::{EvalResult, Evaluator, FailureExplanation, Formula, Scope, Value};
use crate::source::{Sources, Span};

/// A condition that must be true. The shorthand is the formula alone.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckSpec {
    /// The formula that must be true.
    pub(super) that: Spanned<String>,
    /// A description of the rule, shown in the finding.
    pub(super) message: Option<String>,
    /// A short name, for waivers.
    pub(super) name: Option<String>,
    /// A formula for a list. The check runs for each item, which is available as `it`.
    pub(super) each: Option<Spanned<String>>,
    /// A formula. The check applies only where it is true.
    pub(super) when: Option<Spanned<String>>,
}

impl Shorthand for CheckSpec {
    const KEY: &'static [&'static str] = &["that"];
}

/// A parsed check.
#[derive(Debug)]
pub struct Check {
    /// The formula that must be true.
    pub condition: Formula,
    /// A description of the rule.
    pub message: Option<String>,
    /// The name by which waivers reference it.
    pub name: Option<String>,
    item_list: Option<Formula>,
    guard: Option<Formula>,
}

impl Check {
    /// Parses `specs`. Checks with an invalid formula are reported in `findings` and omitted.
    pub fn parse_all(
        specs: &[MaybeShorthand<CheckSpec>],
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) -> Vec<Self> {
        let parse_check = |spec: &MaybeShorthand<CheckSpec>| {
            let mut parse_optional = |text: &Option<_>| {
                text.as_ref().map_or(Some(None), |text| parse_formula(text, sources, findings).map(Some))
            };
            let (item_list, guard) = (parse_optional(&spec.each), parse_optional(&spec.when));
            let condition = parse_formula(&spec.that, sources, findings)?;
            Some(Self {
                condition,
                message: spec.message.clone(),
                name: spec.name.clone(),
                item_list: item_list?,
                guard: guard?,
            })
        };
        specs.iter().filter_map(parse_check).collect()
    }

    /// Returns the items of `each` that fail the condition. Without `each`, returns one blank value on failure.
    pub fn find_failures(&self, evaluator: &mut Evaluator<'_>, scope: &Scope<'_>) -> EvalResult<Vec<Value>> {
        if let Some(guard) = &self.guard
            && !evaluator.evaluate_as_bool(guard, scope)?
        {
            return Ok(Vec::new());
        }
        let Some(item_list) = &self.item_list else {
            return Ok(if evaluator.evaluate_as_bool(&self.condition, scope)? {
                Vec::new()
            } else {
                vec![Value::Blank]
            });
        };
        let list = evaluator.evaluate(item_list, scope)?;
        let mut failures = Vec::new();
        for item in
            evaluator.collect_items(list).map_err(|error| error.with_default_span(item_list.span()))?.iter()
        {
            if !evaluator.evaluate_as_bool(&self.condition, &Scope::Item(item, scope))? {
                failures.push(item.clone());
            }
        }
        Ok(failures)
    }

    /// Explains why the check fails for `item`, a result of [`find_failures`](Self::find_failures).
    pub(super) fn explain_failure(
        &self,
        evaluator: &mut Evaluator<'_>,
        scope: &Scope<'_>,
        item: &Value,
    ) -> FailureExplanation {
        let item_scope = Scope::Item(item, scope);
        evaluator.explain_failure(&self.condition, if self.item_list.is_some() { &item_scope } else { scope })
    }

    /// Reports each failure for `subject`: at the failing item if `subject.extent` contains it, otherwise at
    /// `subject.span`. Failures that depend on an already reported error are omitted.
    pub fn run(
        &self,
        evaluator: &mut Evaluator<'_>,
        scope: &Scope<'_>,
        subject: &CheckSubject<'_>,
        findings: &mut Vec<Finding>,
    ) {
        let failures = match evaluator.track_taint(|evaluator| self.find_failures(evaluator, scope)) {
            (_, true) => return,
            (Ok(failures), _) => failures,
            (Err(error), _) => {
                return error.map_finding(|finding| subject.add_subject_context(finding)).report(findings);
            }
        };
        for item in &failures {
            let failure = self.explain_failure(evaluator, scope, item);
            let (item_name, item_span) = match item {
                Value::Object(object) => (object.name().to_string(), object.span()),
                Value::Text(text, span) => (text.to_string(), *span),
                value => (value.to_string(), Span::DETACHED),
            };
            let summary = match item_name.as_str() {
                name if name.is_empty() || failure.summary.starts_with(name) => failure.summary,
                name => format!("for {name}, {}", failure.summary),
            };
            let statement =
                self.message.as_ref().map_or(summary.clone(), |message| format!("{message}; here {summary}"));
            let message =
                if subject.name.is_empty() { statement } else { format!("{}: {statement}", subject.name) };
            let span = if subject.extent.contains(item_span) {
                item_span
            } else {
                subject.span.or(self.condition.span())
            };
            let mut finding = RULE_VIOLATION
                .create_finding(span, message)
                .with_related_span(self.condition.span(), "the rule")
                .with_working(failure.working);
            let qualifier =
                [subject.line_name, &item_name].into_iter().find(|qualifier| !qualifier.is_empty());
            finding.details.rule = self
                .name
                .as_ref()
                .map(|name| qualifier.map_or(name.clone(), |qualifier| format!("{name} ({qualifier})")));
            findings.push(finding);
        }
    }
}

/// The entry, sheet line or text that a check is run on.
#[derive(Debug, Clone, Copy, Default)]
pub struct CheckSubject<'a> {
    /// Its name in the finding.
    pub name: &'a str,
    /// The name of the sheet line, if the check applies to one. A waiver may reference it.
    pub line_name: &'a str,
    /// The default location of the finding.
    pub span: Span,
    /// The span of its entire source text.
    pub extent: Span,
}

impl CheckSubject<'_> {
    /// Adds the subject to `finding` as a related span, unless `finding` already identifies it.
    pub(super) fn add_subject_context(&self, finding: Finding) -> Finding {
        let has_context = self.extent.contains(finding.span) || !finding.details.related.is_empty();
        if has_context {
            finding
        } else {
            finding.with_related_span(self.span, format!("evaluated for {}", self.name))
        }
    }
}
