//! Rejects conditions that depend on the result of a roll. Outside `chance()`, such a condition has no truth value.

use super::syntax::{Expr, ExprKind, Operator};
use super::{BAD_FORMULA, EvalError, EvalResult, Evaluator, Scope, Value};
use crate::dice::Dice;
use crate::dice::RollRange;
use crate::number::{Comparison, Number};
use crate::source::Span;

impl Evaluator<'_> {
    /// Evaluates the condition of `if()`, where the roll guard also applies to fields.
    pub(super) fn evaluate_branch_condition(&mut self, expr: &Expr, scope: &Scope<'_>) -> EvalResult<bool> {
        match &expr.strip_parentheses().kind {
            ExprKind::Not(inner) => Ok(!self.evaluate_branch_condition(inner, scope)?),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let is_true = self.evaluate_branch_condition(left, scope)?;
                let is_decided = is_true == (*operator == Operator::Or);
                if is_decided { Ok(is_true) } else { self.evaluate_branch_condition(right, scope) }
            }
            ExprKind::Binary(
                operator @ (Operator::Compare(_) | Operator::In | Operator::NotIn),
                left,
                right,
            ) => self
                .evaluate_comparison(*operator, [left, right], scope, true)
                .map_err(|error| error.with_default_span(expr.span)),
            _ => self.evaluate_condition(expr, scope),
        }
    }

    /// Evaluates a comparison, `in` or `not in`. A filter such as `weapons where damage = 1` compares a field's
    /// notation, so a field that contains dice is exempt from the guard unless `is_branch_condition`.
    pub(super) fn evaluate_comparison(
        &mut self,
        operator: Operator,
        operands: [&Expr; 2],
        scope: &Scope<'_>,
        is_branch_condition: bool,
    ) -> EvalResult<bool> {
        let (left, right) =
            (self.evaluate_expr(operands[0], scope)?, self.evaluate_expr(operands[1], scope)?);
        let is_guarded = operands.map(|operand| is_branch_condition || !is_field(operand, scope));
        let create_error =
            |dice: &Dice| create_roll_condition_error(dice, operands[0].span.union(operands[1].span));
        match operator {
            Operator::Compare(comparison @ (Comparison::Equal | Comparison::Unequal)) => {
                // `if(d6 = d6, …)` is intended as a test for doubles: comparing the notation of two literals is
                // pointless.
                if let (Value::Dice(dice), Value::Dice(_)) = (&left, &right)
                    && is_branch_condition
                    && operands.iter().all(|operand| !mentions_name(operand))
                {
                    return Err(create_error(dice));
                }
                let is_equal = self.is_equal(left.clone(), right.clone())?;
                if !is_equal && is_guarded.contains(&true) {
                    let (left, right) = (self.resolve_value(left)?, self.resolve_value(right)?);
                    for (is_guarded, roll, target) in
                        [(is_guarded[0], &left, &right), (is_guarded[1], &right, &left)]
                    {
                        if is_guarded && let Some(dice) = self.find_roll_that_may_match(roll, target)? {
                            return Err(create_error(&dice));
                        }
                    }
                }
                Ok(is_equal == (comparison == Comparison::Equal))
            }
            Operator::Compare(comparison) => self.compare_values(comparison, left, right),
            _ => {
                let is_member = self.is_member(left.clone(), right.clone())?;
                for (is_guarded, roll, target) in
                    [(is_guarded[0], &left, &right), (is_guarded[1], &right, &left)]
                {
                    if !is_member
                        && is_guarded
                        && let Some(dice) = self.find_roll_that_may_match(roll, target)?
                    {
                        return Err(create_error(&dice));
                    }
                }
                Ok(is_member == (operator == Operator::In))
            }
        }
    }

    /// Rejects `value`, the value of the condition `expr`, if it is a roll that may be zero. A field is exempt:
    /// `if(damage, …)` tests whether it is blank.
    pub(super) fn reject_roll_as_condition(
        &mut self,
        value: &Value,
        expr: &Expr,
        scope: &Scope<'_>,
    ) -> EvalResult<()> {
        if matches!(value, Value::Dice(_) | Value::List(_))
            && !is_field(expr, scope)
            && let Some(dice) = self.find_roll_that_may_match(value, &0.into())?
        {
            return Err(create_roll_condition_error(&dice, expr.span));
        }
        Ok(())
    }

    /// Rejects `list`, the value of `expr`, if it is a roll where `for` or `where` needs the items of a list.
    pub(super) fn reject_roll_as_list(list: &[Value], expr: &Expr) -> EvalResult<()> {
        match (list, &expr.strip_parentheses().kind) {
            ([Value::Dice(dice)], ExprKind::Dice(..)) => Err(BAD_FORMULA
                .create_finding(expr.span, format!("the roll {dice} is one value, not a list of dice"))
                .with_help(format!(
                    "write `count({dice} >= 5)` to count successes, or `results({dice})` for its results"
                ))
                .into()),
            _ => Ok(()),
        }
    }

    /// The roll in `roll`, if some number in `target` is within its bounds. Either may be a list.
    fn find_roll_that_may_match(&mut self, roll: &Value, target: &Value) -> EvalResult<Option<Dice>> {
        let dice = match roll {
            Value::Dice(dice) => dice.clone(),
            Value::Text(text, _) if let Some(dice) = Dice::parse(text) => dice,
            Value::List(items) => {
                let mut rolls =
                    items.iter().filter_map(|item| self.find_roll_that_may_match(item, target).transpose());
                return rolls.next().transpose();
            }
            _ => return Ok(None),
        };
        let (min, max) = self.with_step_budget(|budget| dice.compute_bounds(budget))?;
        Ok(overlaps_interval(target, &min, &max).then_some(dice))
    }
}

/// Whether `value` is or contains a number in `min..=max`, or is range text that overlaps it.
fn overlaps_interval(value: &Value, min: &Number, max: &Number) -> bool {
    match value {
        Value::Number(number, _) => min <= number && number <= max,
        Value::List(items) => items.iter().any(|item| overlaps_interval(item, min, max)),
        Value::Text(text, _) if Dice::parse(text).is_none() => {
            RollRange::parse_list(text).is_some_and(|ranges| {
                ranges.iter().any(|range| Number::from(range.low) <= *max && *min <= range.high.into())
            })
        }
        _ => false,
    }
}

/// Whether `expr` reads a field of an entry, as opposed to a literal, a computation or a global value.
fn is_field(expr: &Expr, scope: &Scope<'_>) -> bool {
    match (&expr.strip_parentheses().kind, scope) {
        (_, Scope::Tracked(_, outer)) => is_field(expr, outer),
        (ExprKind::Identifier(_), Scope::Book) => false,
        _ => expr.strip_parentheses().is_path(),
    }
}

fn mentions_name(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Identifier(_)) || expr.children().into_iter().any(mentions_name)
}

fn create_roll_condition_error(dice: &Dice, span: Span) -> EvalError {
    BAD_FORMULA
        .create_finding(span, format!("this condition depends on the result of the roll {dice}, so it is neither true nor false"))
        .with_help(
            "write conditions on rolls directly inside `chance()`, joined by `and` and `or`, as in \
            `chance(d6 = 6 and 6 + d6 >= 9)`; to test the dice themselves, use `min()`, `max()` or `results()`",
        )
        .into()
}
