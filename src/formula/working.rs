//! The working: the trace of an evaluation, as steps that a designer can read.
//!
//! A step is a formula's source text with each name followed by its value. Each derived value and each rounding is a
//! separate step, which precedes the step that uses it.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::syntax::{Expr, ExprKind, Operator};
use super::{EvalResult, Evaluator, Formula, ObjectRef, Scope, Value};
use crate::number::Comparison;
use crate::source::Span;

/// The maximum number of derived values, and of items per list, that a working shows.
const MAX_TRACED_VALUES: usize = 16;
const MAX_LISTED_ITEMS: usize = 16;

/// The state of the working being recorded.
#[derive(Debug)]
pub(super) struct Trace<K> {
    pub(super) is_enabled: bool,
    steps: Vec<String>,
    traced_keys: FxHashSet<K>,
    /// The span of the most recently used rule or data value.
    pub(super) origin: Span,
}

impl<K> Default for Trace<K> {
    fn default() -> Self {
        Self {
            is_enabled: false,
            steps: Vec::new(),
            traced_keys: FxHashSet::default(),
            origin: Span::DETACHED,
        }
    }
}

impl<K: Hash + Eq> Trace<K> {
    /// Marks the derived value `key` as traced. Returns true if tracing is enabled, `key` is new and fewer than
    /// `MAX_TRACED_VALUES` values are traced.
    pub(super) fn mark_traced(&mut self, key: K) -> bool {
        self.is_enabled && self.traced_keys.len() < MAX_TRACED_VALUES && self.traced_keys.insert(key)
    }

    fn push_step(&mut self, step: String) {
        // Collapse the runs of spaces that replace line breaks and indentation in a multi-line formula.
        let step =
            if step.contains("  ") { step.split_whitespace().collect::<Vec<_>>().join(" ") } else { step };
        if !self.steps.contains(&step) {
            self.steps.push(step);
        }
    }
}

/// The explanation of a failed check.
#[derive(Debug, Clone, Default)]
pub struct FailureExplanation {
    /// One clause, such as "`sum(attributes)` is 48, 2 less than 50".
    pub summary: String,
    /// The steps of the working.
    pub working: Vec<String>,
}

impl Evaluator<'_> {
    /// Returns the [printable](Self::resolve_printable) value of `formula`, and its working.
    pub fn explain(&mut self, formula: &Formula, scope: &Scope<'_>) -> (EvalResult<Value>, Vec<String>) {
        self.run_traced(|evaluator| {
            let value = evaluator.evaluate(formula, scope)?;
            let value = evaluator
                .resolve_printable(value)
                .map_err(|error| error.with_default_span(formula.span()))?;
            if !formula.is_path() {
                evaluator.record_formula_step(None, "", formula, scope, &value);
            } else if evaluator.trace.steps.is_empty() {
                let step = format!(
                    "{} = {}",
                    evaluator.format_readable_path(&formula.root, formula, scope),
                    evaluator.format_value(value.clone())
                );
                evaluator.trace.push_step(step);
            }
            Ok(value)
        })
    }

    /// Returns the span of the rule or data value from which the value of `formula` originates.
    pub fn find_origin(&mut self, formula: &Formula, scope: &Scope<'_>) -> Span {
        let trace_origin = |evaluator: &mut Self| {
            let _ = evaluator.evaluate(formula, scope).and_then(|value| evaluator.resolve_printable(value));
            evaluator.trace.origin
        };
        self.run_traced(trace_origin).0
    }

    /// Explains why `formula`, which must evaluate to false in `scope`, is false.
    pub fn explain_failure(&mut self, formula: &Formula, scope: &Scope<'_>) -> FailureExplanation {
        let (summary, working) =
            self.run_traced(|evaluator| evaluator.describe_failure(&formula.root, formula, scope));
        FailureExplanation { summary: summary.unwrap_or_default(), working }
    }

    /// Appends the result of `create_step` to the working, if tracing is enabled.
    pub fn record_step(&mut self, create_step: impl FnOnce() -> Option<String>) {
        if let Some(step) = self.trace.is_enabled.then(create_step).flatten() {
            self.trace.push_step(step);
        }
    }

    /// Runs `task` with tracing disabled, so that per-item steps do not dominate the working.
    pub fn run_untraced<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> T {
        let was_enabled = std::mem::take(&mut self.trace.is_enabled);
        let result = task(self);
        self.trace.is_enabled = was_enabled;
        result
    }

    fn run_traced<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> (T, Vec<String>) {
        let outer_trace = std::mem::replace(&mut self.trace, Trace { is_enabled: true, ..Trace::default() });
        let result = task(self);
        (result, std::mem::replace(&mut self.trace, outer_trace).steps)
    }

    /// Records the step for `formula`. Skips a formula-valued field (empty `name`, with an `owner`), which is inlined
    /// where it is used.
    pub(super) fn record_formula_step(
        &mut self,
        owner: Option<&ObjectRef>,
        name: &str,
        formula: &Formula,
        scope: &Scope<'_>,
        value: &Value,
    ) {
        if !self.trace.is_enabled
            || (name.is_empty() && owner.is_some())
            || formula.as_number_literal().is_some()
        {
            return;
        }
        let (formatted, result) =
            (self.format_expr(&formula.root, formula, scope), self.format_value(value.clone()));
        let mut parts = match owner.map(|owner| owner.name()) {
            Some(owner) if name == "value" => vec![owner.to_string()],
            Some(owner) => vec![format!("{owner} {}", name.replace('_', " ")).trim().into()],
            None => vec![name.replace('_', " ")],
        };
        let is_redundant = |formatted: &str| {
            formatted == result || (formula.is_path() && formatted.ends_with(&format!(" {result}")))
        };
        parts.extend([formatted].into_iter().filter(|formatted| !is_redundant(formatted)));
        parts.retain(|part| !part.is_empty());
        if !parts.is_empty() {
            self.trace.push_step(format!(
                "{} = {}",
                parts.join(" = "),
                add_decimal_approximation(value, result)
            ));
        }
    }

    /// Formats `value` for the working, abbreviating long lists and text.
    fn format_value(&mut self, value: Value) -> String {
        let value = self.run_untraced(|evaluator| evaluator.resolve_printable(value)).unwrap_or_default();
        self.record_name_reads(&value);
        match value {
            Value::Blank => "blank".into(),
            Value::List(items) if items.len() > MAX_LISTED_ITEMS => format!("[{} items]", items.len()),
            list @ Value::List(_) => format!("[{list}]"),
            Value::Text(text, _) if text.len() > 40 => {
                format!("\"{}…\"", &text[..text.floor_char_boundary(40)])
            }
            Value::Text(text, _) if crate::dice::Dice::parse(&text).is_none() => format!("\"{text}\""),
            value => value.to_string(),
        }
    }

    fn format_expr(&mut self, expr: &Expr, formula: &Formula, scope: &Scope<'_>) -> String {
        let source_text = &formula.text[expr.range.clone()];
        let Ok(value) = self.evaluate_expr(expr, scope) else { return source_text.into() };
        match (&expr.kind, &value) {
            (_, Value::Formula(inner, owner)) => {
                self.format_expr(&inner.root, inner, &Scope::from_item(&Value::Object(owner.clone())))
            }
            _ if expr.is_path() => match self.resolve_printable(value) {
                Ok(Value::Object(_) | Value::List(_)) | Err(_) => source_text.into(),
                Ok(value) => format!(
                    "{} {}",
                    self.format_readable_path(expr, formula, scope),
                    self.format_value(value)
                ),
            },
            (ExprKind::Comprehension { .. }, _) => source_text.into(),
            (ExprKind::Call(function, arguments), _) => match (function.name(), arguments.as_slice()) {
                (name @ ("round" | "floor" | "ceil"), [argument]) => {
                    self.format_rounding(name, argument, &value, formula, scope)
                }
                (name @ ("sum" | "min" | "max" | "average"), [list])
                    if let Some(items) = self.format_items(list, scope) =>
                {
                    match name {
                        "sum" if expr.id == formula.root.id => items.join(" + "),
                        "sum" => self.record_intermediate_step(items.join(" + "), &value),
                        _ => format!("{name}({})", items.join(", ")),
                    }
                }
                ("count" | "sentences" | "words", _) if expr.id != formula.root.id => {
                    self.record_intermediate_step(source_text.into(), &value)
                }
                _ => self.format_subexpressions(expr, formula, scope),
            },
            _ => self.format_subexpressions(expr, formula, scope),
        }
    }

    /// Formats `path` for readers: `skills.climb.base_cost` becomes "Climb base cost".
    fn format_readable_path(&mut self, path: &Expr, formula: &Formula, scope: &Scope<'_>) -> String {
        let mut get_object_name =
            |expr: &Expr| match self.run_untraced(|evaluator| evaluator.evaluate_expr(expr, scope)) {
                Ok(Value::Object(object)) if object.node().is_some() || object.parent().is_some() => {
                    Some(object.name()).filter(|name| !name.is_empty())
                }
                _ => None,
            };
        match &path.kind {
            ExprKind::Identifier(name) => name.text.replace("_", " ").into(),
            ExprKind::Field(owner, field) if let Some(owner) = get_object_name(owner) => {
                format!("{owner} {}", get_object_name(path).unwrap_or_else(|| field.text.replace("_", " ")))
            }
            _ => formula.text[path.range.clone()].into(),
        }
    }

    /// Returns the source text of `expr` with each subexpression replaced by its formatted form.
    fn format_subexpressions(&mut self, expr: &Expr, formula: &Formula, scope: &Scope<'_>) -> String {
        let (mut formatted, mut offset) = (String::new(), expr.range.start);
        for child in expr.children() {
            // Add spaces around the operator in `a+b`, so that the terms stay distinct after values are inserted.
            match &formula.text[offset..child.range.start] {
                sign @ ("+" | "-" | "−") if !formatted.is_empty() => formatted += &format!(" {sign} "),
                gap_text => formatted += &gap_text.replace('*', "×"),
            }
            let part = self.format_expr(child, formula, scope);
            let is_inlined_sum =
                matches!(expr.kind, ExprKind::Binary(Operator::Arithmetic(_), ..) | ExprKind::Negate(_))
                    && matches!(self.evaluate_expr(child, scope), Ok(Value::Formula(..)));
            formatted += &if is_inlined_sum { format!("({part})") } else { part };
            offset = child.range.end;
        }
        formatted + &formula.text[offset..expr.range.end]
    }

    /// Records `formatted = value` as a separate step, and returns the formatted `value` to substitute for it.
    fn record_intermediate_step(&mut self, formatted: String, value: &Value) -> String {
        let result = self.format_value(value.clone());
        if formatted != result {
            self.trace.push_step(format!("{formatted} = {result}"));
        }
        result
    }

    fn format_rounding(
        &mut self,
        name: &str,
        argument: &Expr,
        value: &Value,
        formula: &Formula,
        scope: &Scope<'_>,
    ) -> String {
        let formatted = self.format_expr(argument, formula, scope);
        match (self.evaluate_operand(argument, scope, Self::coerce_to_number), value) {
            (Ok(exact), Value::Number(rounded, _)) if exact != *rounded => {
                let direction = if *rounded < exact { "down" } else { "up" };
                let exact =
                    if formatted == exact.to_string() { String::new() } else { format!(" = {exact}") };
                self.trace.push_step(format!("{formatted}{exact}, rounded {direction} to {rounded}"));
                rounded.to_string()
            }
            (Ok(_), _) => self.record_intermediate_step(formatted, value),
            (Err(_), _) => format!("{name}({formatted})"),
        }
    }

    /// Formats the items of `list`, with their names. Returns `None` unless it is a list of 1 to `MAX_LISTED_ITEMS`
    /// items.
    fn format_items(&mut self, list: &Expr, scope: &Scope<'_>) -> Option<Vec<String>> {
        let items = self.evaluate_flattened(std::slice::from_ref(list), scope).ok()?;
        let is_list = !matches!(
            self.evaluate_expr(list, scope).ok()?,
            Value::Text(..) | Value::Dice(_) | Value::Number(..)
        );
        let format_item = |item: Value| match &item {
            Value::Object(object) => {
                let numeric = self
                    .run_untraced(|evaluator| evaluator.coerce_to_numeric(item.clone()))
                    .unwrap_or_default();
                format!("{} {numeric}", object.name())
            }
            _ => self.format_value(item),
        };
        (is_list && (1..=MAX_LISTED_ITEMS).contains(&items.len()))
            .then(|| items.into_iter().map(format_item).collect())
    }

    fn describe_failure(&mut self, expr: &Expr, formula: &Formula, scope: &Scope<'_>) -> EvalResult<String> {
        let get_source_text = |expr: &Expr| &formula.text[expr.range.clone()];
        let (operator, left, right) = match &expr.strip_parentheses().kind {
            ExprKind::Binary(Operator::And, left, right) => {
                let false_operand =
                    if self.run_untraced(|evaluator| evaluator.evaluate_condition(left, scope))? {
                        right
                    } else {
                        left
                    };
                return self.describe_failure(false_operand, formula, scope);
            }
            ExprKind::Binary(operator @ (Operator::Compare(_) | Operator::In), left, right) => {
                (*operator, left, right)
            }
            _ => {
                let formatted = self.format_expr(expr, formula, scope);
                self.trace
                    .steps
                    .extend([formatted].into_iter().filter(|formatted| formatted != get_source_text(expr)));
                return Ok(format!("`{}` is false", get_source_text(expr)));
            }
        };
        let mut evaluate_side = |evaluate_side: &Expr| -> EvalResult<(Value, String)> {
            let value = self.evaluate_expr(evaluate_side, scope)?;
            let name = match (&value, &evaluate_side.kind) {
                (Value::Object(object), ExprKind::Identifier(name)) if name.normalized == "it" => {
                    object.name().to_string()
                }
                _ => get_source_text(evaluate_side).into(),
            };
            let value = self.resolve_value(value)?;
            if !evaluate_side.is_path() && !matches!(value, Value::List(_) | Value::Range(_)) {
                let formatted = self.format_expr(evaluate_side, formula, scope);
                self.record_intermediate_step(formatted, &value);
            }
            Ok((value, name))
        };
        let ((actual, name), (expected, expected_name)) = (evaluate_side(left)?, evaluate_side(right)?);
        let (actual_text, expected_text) =
            (self.format_value(actual.clone()), self.format_value(expected.clone()));
        let subject =
            if name == actual_text { format!("{name} is") } else { format!("{name} is {actual_text},") };
        let expected_label =
            if right.is_path() { format!("{expected_name} {expected_text}") } else { expected_text };
        let difference = self
            .coerce_to_number(actual)
            .ok()
            .zip(self.coerce_to_number(expected.clone()).ok())
            .and_then(|(a, b)| a.checked_sub(&b));
        Ok(match (operator, difference.filter(|difference| !difference.is_zero())) {
            (Operator::In, _) if matches!(expected, Value::Range(_)) => {
                format!("{subject} outside {}", self.format_value(expected))
            }
            (Operator::In, _) => {
                format!(
                    "{subject} not among {}",
                    if right.is_path() { &expected_name } else { &expected_label }
                )
            }
            (_, Some(difference)) => format!(
                "{subject} {} {} than {expected_label}",
                difference.abs(),
                if difference.is_negative() { "less" } else { "more" }
            ),
            (Operator::Compare(Comparison::Equal), _) => format!("{subject} not {expected_label}"),
            _ => format!("{subject} the same as {expected_label}"),
        })
    }
}

/// Appends a decimal approximation if `result` is a fraction such as 5/12. A fraction over 24 bytes is replaced by
/// it.
fn add_decimal_approximation(value: &Value, result: String) -> String {
    match value {
        Value::Number(number, None) if result.contains('/') && result.len() > 24 => {
            format!("about {}", number.format_fixed(6))
        }
        Value::Number(number, None) if result.contains('/') => {
            format!("{result}, about {}", number.format_fixed(4))
        }
        _ => result,
    }
}
