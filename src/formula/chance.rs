//! `chance()` and `count()` of dice, in which a comparison is an event and not a boolean.

use super::operators::coerce_to_dice;
use super::syntax::{Expr, ExprKind, Operator};
use super::{BAD_FORMULA, EvalError, EvalResult, Evaluator, Scope, Value};
use crate::dice::Dice;
use crate::dice::{DiceNode, Distribution, Pool, RollRange, StepBudget};
use crate::number::Arithmetic;
use crate::number::Number;

impl Evaluator<'_> {
    /// Returns the probability of `event`. All rolls in it are independent.
    pub(super) fn evaluate_chance(&mut self, event: &Expr, scope: &Scope<'_>) -> EvalResult<Number> {
        self.reject_repeated_roll(event, scope, &mut Vec::new())?;
        self.compute_probability(event, scope)
    }

    fn compute_probability(&mut self, event: &Expr, scope: &Scope<'_>) -> EvalResult<Number> {
        let compute_complement = |probability: Number| Arithmetic::Subtract.apply(&1.into(), &probability);
        Ok(match &event.strip_parentheses().kind {
            ExprKind::Not(inner) => compute_complement(self.compute_probability(inner, scope)?)?,
            ExprKind::Binary(Operator::And, left, right) => Arithmetic::Multiply
                .apply(&self.compute_probability(left, scope)?, &self.compute_probability(right, scope)?)?,
            ExprKind::Binary(Operator::Or, left, right) => compute_complement(Arithmetic::Multiply.apply(
                &compute_complement(self.compute_probability(left, scope)?)?,
                &compute_complement(self.compute_probability(right, scope)?)?,
            )?)?,
            ExprKind::Binary(Operator::Compare(comparison), left, right) => {
                let (left, right) = (
                    self.evaluate_operand(left, scope, Self::coerce_to_numeric)?,
                    self.evaluate_operand(right, scope, Self::coerce_to_numeric)?,
                );
                let margin = coerce_to_dice(Arithmetic::Subtract.apply_to_values(left, right)?);
                self.compute_event_distribution(&margin, event, scope)?
                    .compute_probability(|margin| comparison.matches_ordering(margin.cmp(&Number::ZERO)))?
            }
            ExprKind::Binary(operator @ (Operator::In | Operator::NotIn), roll, set) => {
                let dice = coerce_to_dice(self.evaluate_operand(roll, scope, Self::coerce_to_numeric)?);
                let distribution = self.compute_event_distribution(&dice, roll, scope)?;
                let probability = self.evaluate_operand(set, scope, |evaluator, set| {
                    evaluator.compute_membership(&distribution, set)
                })?;
                if *operator == Operator::In { probability } else { compute_complement(probability)? }
            }
            _ => {
                return Err(BAD_FORMULA
                    .create_finding(event.span, "`chance()` requires a comparison, as in `chance(2d6 >= 7)`")
                    .into());
            }
        })
    }

    /// The probability of a result in `set`.
    fn compute_membership(&mut self, distribution: &Distribution, set: Value) -> EvalResult<Number> {
        let set = self.resolve_value(set)?;
        let mut ranges = Vec::new();
        for member in if let Value::List(members) = &set { &members[..] } else { std::slice::from_ref(&set) }
        {
            let is_roll = match member {
                Value::Text(text, _) => Dice::parse(text).is_some(),
                _ => matches!(member, Value::Dice(_)),
            };
            if is_roll {
                return Err(EvalError::new(format!(
                    "`in` requires numbers or ranges, found the roll {member}; compare two rolls with `=`, or write \
                    `results({member})`"
                )));
            }
            let Value::Text(text, _) = member else { continue };
            match RollRange::parse_list(text) {
                Some(parsed_ranges) => ranges.extend(parsed_ranges),
                // Words may change the meaning of the numbers, as in "4 or better".
                None if text.contains(char::is_alphabetic) && text.contains(char::is_numeric) => {
                    let description = member.describe();
                    return Err(EvalError::new(format!(
                        "{description} is not a range such as `5-6`, `4+` or `6-`"
                    )));
                }
                None => {}
            }
        }
        let mut members = Vec::new();
        for result in distribution.iter_results() {
            let is_listed =
                result.to_i64().is_some_and(|result| ranges.iter().any(|range| range.contains(result)));
            if is_listed || self.is_member(result.clone().into(), set.clone())? {
                members.push(result);
            }
        }
        Ok(distribution.compute_probability(|result| members.binary_search(&result).is_ok())?)
    }

    /// The distribution of `dice`, which is the value of `expr`.
    fn compute_event_distribution(
        &mut self,
        dice: &Dice,
        expr: &Expr,
        scope: &Scope<'_>,
    ) -> EvalResult<Distribution> {
        if dice.as_constant().is_some() {
            self.reject_roll_statistic(expr, scope)?;
        }
        self.compute_distribution(dice)
    }

    /// Rejects `min()`, `max()` or `average()` of a roll in `expr`. In `chance(max(3d6) >= 6)` the author intends the
    /// highest die, but `max(3d6)` is the constant 18.
    fn reject_roll_statistic(&mut self, expr: &Expr, scope: &Scope<'_>) -> EvalResult<()> {
        if let ExprKind::Call(function, arguments) = &expr.kind
            && let ("min" | "max" | "average", [argument]) = (function.name(), &arguments[..])
            && let Some(dice) = self.evaluate_as_roll(argument, scope)
        {
            let message = format!("`{}({dice})` is a constant, so this event rolls no dice", function.name());
            return Err(BAD_FORMULA
                .create_finding(expr.span, message)
                .with_help(
                    "for the highest or the lowest die of a roll, write `highest(3d6)` or `lowest(3d6)`",
                )
                .into());
        }
        expr.children().into_iter().try_for_each(|child| self.reject_roll_statistic(child, scope))
    }

    fn evaluate_as_roll(&mut self, expr: &Expr, scope: &Scope<'_>) -> Option<Dice> {
        let numeric =
            self.run_untraced(|evaluator| evaluator.evaluate_operand(expr, scope, Self::coerce_to_numeric));
        if let Ok(Value::Dice(dice)) = numeric { Some(dice) } else { None }
    }

    pub(super) fn compute_distribution(&mut self, dice: &Dice) -> EvalResult<Distribution> {
        self.with_step_budget(|budget| Distribution::new(dice, budget))
    }

    /// Runs `compute` with a new step budget, and adds half of the steps that it used to the evaluator's step count.
    pub(super) fn with_step_budget<T>(
        &mut self,
        compute: impl FnOnce(&mut StepBudget) -> Result<T, String>,
    ) -> EvalResult<T> {
        let mut budget = StepBudget::default();
        let result = compute(&mut budget)?;
        self.consume_steps(budget.step_count as usize / 2)?;
        Ok(result)
    }

    /// Rejects a roll that `expr` references twice. In `roll >= 7 and roll <= 9` the author intends one roll, and two
    /// independent rolls would silently give a wrong probability.
    fn reject_repeated_roll(
        &mut self,
        expr: &Expr,
        scope: &Scope<'_>,
        seen_paths: &mut Vec<String>,
    ) -> EvalResult<()> {
        let Some(path) = format_path(expr) else {
            return expr
                .children()
                .into_iter()
                .try_for_each(|child| self.reject_repeated_roll(child, scope, seen_paths));
        };
        if self.evaluate_as_roll(expr, scope).is_none() {
            return Ok(());
        }
        if seen_paths.contains(&path) {
            return Err(BAD_FORMULA
                .create_finding(
                    expr.span,
                    format!("`{path}` is used twice, which could mean one roll or two"),
                )
                .with_help(format!(
                    "for one roll, write `{path} in 7..9`; for two, use dice notation for each"
                ))
                .into());
        }
        seen_paths.push(path);
        Ok(())
    }

    /// Evaluates a call such as `count(5d6 >= 5)`. Returns `None` unless `condition` compares dice with a target.
    pub(super) fn count_successes(
        &mut self,
        condition: &Expr,
        scope: &Scope<'_>,
    ) -> EvalResult<Option<Value>> {
        let ExprKind::Binary(Operator::Compare(comparison), dice, target) =
            &condition.strip_parentheses().kind
        else {
            return Ok(None);
        };
        let Ok(Value::Dice(dice)) = self.evaluate_operand(dice, scope, Self::coerce_to_numeric) else {
            return Ok(None);
        };
        let pool = dice.as_plain_pool().ok_or_else(|| {
            EvalError::new("`count()` requires a roll of identical dice, as in `count(5d6 >= 5)`")
        })?;
        let target = self.evaluate_operand(target, scope, Self::coerce_to_number)?;
        Ok(Some(Dice::new(DiceNode::SuccessCount(pool.clone(), *comparison, target))?.into()))
    }

    /// The value of a dice term. `count` replaces the count of `pool`, as in `(level)d6`.
    pub(super) fn evaluate_pool(
        &mut self,
        count: Option<&Expr>,
        pool: &Pool,
        scope: &Scope<'_>,
    ) -> EvalResult<Value> {
        let mut pool = pool.clone();
        if let Some(count) = count {
            let count = self.evaluate_operand(count, scope, Self::coerce_to_number)?;
            let integer = count
                .to_i64()
                .filter(|count| *count >= 0)
                .ok_or_else(|| format!("the dice count must be a non-negative integer, found {count}"))?;
            pool.count = u32::try_from(integer).unwrap_or(u32::MAX);
        }
        Ok(Dice::from(pool.check_limits().map_err(|error| error.to_string())?).into())
    }
}

/// Returns the canonical form of `expr` if it is a path.
fn format_path(expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Identifier(name) => Some(name.normalized.to_string()),
        ExprKind::Field(owner, name) => Some(format!("{}.{}", format_path(owner)?, name.normalized)),
        ExprKind::Index(owner, key) => Some(match &key.kind {
            ExprKind::Text(name) => format!("{}.{}", format_path(owner)?, crate::data::normalize_name(name)),
            ExprKind::Number(index) => format!("{}[{index}]", format_path(owner)?),
            _ => format!("{}[{}]", format_path(owner)?, format_path(key)?),
        }),
        _ => None,
    }
}
