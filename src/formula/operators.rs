//! Arithmetic and logical operators, and the type coercions of their operands.

use std::sync::Arc;

use super::syntax::{Expr, Operator};
use super::{BAD_FORMULA, EvalError, EvalResult, Evaluator, Scope, Value};
use crate::dice::Dice;
use crate::number::Arithmetic;
use crate::number::{Number, ParseNumberError};
use crate::source::limits;

impl Arithmetic {
    /// Applies the operator to `a` and `b`, which must be [numeric](Evaluator::coerce_to_numeric).
    pub(super) fn apply_to_values(self, a: Value, b: Value) -> EvalResult<Value> {
        match (a, b) {
            (Value::Number(a, _), Value::Number(b, _)) => Ok(self.apply(&a, &b)?.into()),
            (a, b) => Ok(Dice::apply_operator(self, coerce_to_dice(a), coerce_to_dice(b))?.into()),
        }
    }
}

/// Converts a [numeric](Evaluator::coerce_to_numeric) value to a roll. A number becomes a constant roll.
pub(super) fn coerce_to_dice(numeric: Value) -> Dice {
    match numeric {
        Value::Dice(dice) => dice,
        Value::Number(number, _) => number.into(),
        _ => Number::ZERO.into(),
    }
}

impl Evaluator<'_> {
    /// Resolves `value` recursively: a formula to its result, and an object to its `value` field if it has one.
    pub fn resolve_value(&mut self, mut value: Value) -> EvalResult<Value> {
        for _ in 0..limits::MAX_NESTING_DEPTH {
            value = match value {
                Value::Formula(formula, owner) => {
                    self.evaluate_derived(Some(&owner), (Arc::as_ptr(&owner).addr(), 0), "", &formula)?
                }
                Value::Object(object) => match Arc::clone(&object).get_field("value", self)? {
                    Some(value) => value,
                    None => return Ok(Value::Object(object)),
                },
                value => return Ok(value),
            };
        }
        Err(EvalError::new(format!(
            "`value` refers to itself, or exceeds the limit of {} nested references",
            limits::MAX_NESTING_DEPTH
        )))
    }

    /// Resolves `value` for display: a sheet line displays its `value`, an entry its name, and a formula its source
    /// text. The private fields of a mapping are omitted.
    pub fn resolve_printable(&mut self, value: Value) -> EvalResult<Value> {
        match super::strip_private_fields(value) {
            Value::Object(object) if object.node().is_none() && object.clone().items().is_none() => {
                self.resolve_value(Value::Object(object))
            }
            Value::Object(object) if let Some(items) = object.clone().items() => {
                let is_plain_data = object.node().is_some_and(|node| node.get("name").is_none());
                if object.node().is_some() && !is_plain_data {
                    return Ok(Value::Object(object));
                }
                let format_item =
                    |format_item: &Value| match (self.resolve_printable(format_item.clone())?, format_item) {
                        (value @ Value::Object(_), _) => Ok(value),
                        (value, name) => {
                            Ok(Value::from_text(format!("{} {value}", format_key(name.to_string()))))
                        }
                    };
                let is_printed = |item: &&Value| !is_plain_data || !item.to_string().starts_with('_');
                items.iter().filter(is_printed).map(format_item).collect()
            }
            Value::List(items) => items
                .iter()
                .filter(|item| !item.is_empty())
                .map(|item| self.resolve_printable(item.clone()))
                .collect(),
            value => Ok(value),
        }
    }

    /// Coerces `value` to a number or a roll. Text is parsed as either.
    pub fn coerce_to_numeric(&mut self, value: Value) -> EvalResult<Value> {
        match self.resolve_value(value)? {
            numeric @ (Value::Number(..) | Value::Dice(_)) => Ok(numeric),
            Value::Text(text, span) => match Number::parse_stat(&text, self.globals.locale()) {
                Ok(number) => Ok(number.into()),
                Err(ParseNumberError::Invalid)
                    if crate::dice::is_roll_and_keep(&text, self.globals.locale()) =>
                {
                    let message = format!("`{text}` is roll-and-keep notation, which is not supported");
                    let help =
                        "write it as in `6d10kh4`; if `k` stands for \"die\", set `language` in book.yaml";
                    Err(BAD_FORMULA.create_finding(span, message).with_help(help).into())
                }
                Err(ParseNumberError::Invalid) if let Some(dice) = Dice::try_parse(&text) => {
                    Ok(dice.map_err(|error| BAD_FORMULA.create_finding(span, error.to_string()))?.into())
                }
                Err(error) => Err(BAD_FORMULA
                    .create_finding(span, format!("{} {error}", Value::Text(text, span).describe()))
                    .into()),
            },
            actual => Err(EvalError::new(format!("expected a number, found {}", actual.describe()))),
        }
    }

    /// Coerces `value` to a number. Fails for a roll.
    pub fn coerce_to_number(&mut self, value: Value) -> EvalResult<Number> {
        match self.coerce_to_numeric(value)? {
            Value::Number(number, _) => Ok(number),
            roll => {
                let finding = BAD_FORMULA.create_finding(
                    Default::default(),
                    format!("expected a number, found {}", roll.describe()),
                );
                Err(finding.with_help("use `average()`, `min()`, `max()` or `chance()`").into())
            }
        }
    }

    /// Coerces `value` to a boolean. It is true unless it is false, zero, [empty](Value::is_empty), or text that
    /// [parses](super::parse_boolean_text) as one of those.
    pub fn coerce_to_bool(&mut self, value: Value) -> EvalResult<bool> {
        Ok(match self.resolve_value(value)? {
            Value::Bool(value) => value,
            Value::Number(number, _) => !number.is_zero(),
            Value::Text(text, span) => self.test_text(&text, span)?,
            value => !value.is_empty(),
        })
    }

    /// Evaluates `expr` and applies `convert` to its value. A conversion error without a span gets the span of
    /// `expr`.
    pub(super) fn evaluate_operand<T>(
        &mut self,
        expr: &Expr,
        scope: &Scope<'_>,
        convert: impl FnOnce(&mut Self, Value) -> EvalResult<T>,
    ) -> EvalResult<T> {
        let value = self.evaluate_expr(expr, scope)?;
        convert(self, value).map_err(|error| {
            error
                .with_default_span(expr.span)
                .map_finding(|finding| finding.with_related_span(expr.span, "used here"))
        })
    }

    pub(super) fn evaluate_condition(&mut self, expr: &Expr, scope: &Scope<'_>) -> EvalResult<bool> {
        self.evaluate_operand(expr, scope, |evaluator, value| {
            evaluator.reject_roll_as_condition(&value, expr, scope)?;
            evaluator.coerce_to_bool(value)
        })
    }

    pub(super) fn evaluate_negation(&mut self, operand: &Expr, scope: &Scope<'_>) -> EvalResult<Value> {
        Arithmetic::Subtract
            .apply_to_values(0.into(), self.evaluate_operand(operand, scope, Self::coerce_to_numeric)?)
    }

    pub(super) fn evaluate_binary(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        scope: &Scope<'_>,
    ) -> EvalResult<Value> {
        Ok(match operator {
            Operator::And => {
                Value::Bool(self.evaluate_condition(left, scope)? && self.evaluate_condition(right, scope)?)
            }
            Operator::Or => {
                Value::Bool(self.evaluate_condition(left, scope)? || self.evaluate_condition(right, scope)?)
            }
            Operator::Arithmetic(operator) => {
                let a = self.evaluate_operand(left, scope, Self::coerce_to_numeric)?;
                let b = self.evaluate_operand(right, scope, Self::coerce_to_numeric)?;
                operator.apply_to_values(a, b)?
            }
            Operator::Compare(_) | Operator::In | Operator::NotIn => {
                Value::Bool(self.evaluate_comparison(operator, [left, right], scope, false)?)
            }
            Operator::Range => Value::Range(
                (
                    self.evaluate_operand(left, scope, Self::coerce_to_number)?,
                    self.evaluate_operand(right, scope, Self::coerce_to_number)?,
                )
                    .into(),
            ),
            Operator::Concatenate => {
                let parts = [
                    self.evaluate_operand(left, scope, Self::resolve_printable)?,
                    self.evaluate_operand(right, scope, Self::resolve_printable)?,
                ];
                self.concatenate_values(&parts)?
            }
        })
    }

    /// Concatenates the printable values `parts`. If any part is Markdown that contains markup characters, the result
    /// is Markdown and the other parts are escaped.
    pub(super) fn concatenate_values(&mut self, parts: &[Value]) -> EvalResult<Value> {
        let is_markup = |c: char| "*_`[]<&\\~\n".contains(c);
        let get_markdown_span = |part: &Value| {
            if let Value::Text(text, span) = part {
                Some(*span).filter(|span| !span.is_detached() && text.contains(is_markup))
            } else {
                None
            }
        };
        let markdown_span = parts.iter().find_map(get_markdown_span);
        let mut text = String::new();
        for part in parts {
            let is_escaped = markdown_span.is_some() && get_markdown_span(part).is_none();
            text.extend(
                part.localize(self.globals.locale())
                    .to_string()
                    .chars()
                    .flat_map(|c| (is_escaped && is_markup(c)).then_some('\\').into_iter().chain([c])),
            );
            if text.len() > limits::MAX_FORMULA_ITEMS {
                return Err(EvalError::new(format!(
                    "the formula's text result exceeds the limit of {} bytes",
                    limits::MAX_FORMULA_ITEMS
                )));
            }
        }
        self.consume_steps(text.len() / 8)?;
        Ok(Value::Text(text.into(), markdown_span.unwrap_or_default()))
    }
}

/// Separates the words of a key such as `hit_points` or `castingTime`. Any other key prints as typed.
fn format_key(key: String) -> String {
    match key.starts_with(char::is_lowercase) && !key.contains(' ') {
        true => crate::data::split_identifier(&key).join(" ").replace('_', " "),
        false => key,
    }
}
