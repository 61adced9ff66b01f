//! The built-in functions of the formula language.

use std::fmt;
use std::ops::RangeInclusive;

use super::operators::coerce_to_dice;
use super::syntax::Expr;
use super::{BAD_FORMULA, EvalError, EvalResult, Evaluator, Scope, Value};
use crate::data::normalize_text;
use crate::dice::Dice;
use crate::dice::{DiceNode, Modifier};
use crate::locale::is_placeholder;
use crate::number::Arithmetic;
use crate::number::OVERFLOW_MESSAGE;
use crate::number::{Number, Rounding};
use crate::source::Span;

/// A function of the formula language.
pub(super) struct Function {
    /// The signature shown in error messages, starting with the function's name.
    pub(super) usage: &'static str,
    pub(super) arity: RangeInclusive<usize>,
    body: fn(&mut CallContext<'_, '_>) -> EvalResult<Value>,
}

const VARIADIC: RangeInclusive<usize> = 1..=usize::MAX;

const fn define_function(
    usage: &'static str,
    arity: RangeInclusive<usize>,
    body: fn(&mut CallContext<'_, '_>) -> EvalResult<Value>,
) -> Function {
    Function { usage, arity, body }
}

static FUNCTIONS: &[Function] = &[
    define_function("if(test, then, otherwise)", 2..=3, evaluate_if),
    define_function("min(a, b, …)", VARIADIC, |call| evaluate_extremum(call, false)),
    define_function("max(a, b, …)", VARIADIC, |call| evaluate_extremum(call, true)),
    define_function("sum(a, b, …)", VARIADIC, |call| {
        call.evaluate_numeric_list().and_then(|operands| compute_sum(call, operands))
    }),
    define_function("average(a, b, …)", VARIADIC, evaluate_average),
    define_function("count(list)", VARIADIC, evaluate_count),
    define_function("floor(x)", 1..=1, |call| evaluate_round(call, Rounding::Down)),
    define_function("ceil(x)", 1..=1, |call| evaluate_round(call, Rounding::Up)),
    define_function("round(x, places)", 1..=2, |call| evaluate_round(call, get_declared_rounding(call)?)),
    define_function("abs(x)", 1..=1, evaluate_abs),
    define_function("mod(x, divisor)", 2..=2, evaluate_mod),
    define_function("all(tests)", VARIADIC, |call| {
        Ok(Value::Bool(!call.evaluate_booleans()?.contains(&false)))
    }),
    define_function("any(tests)", VARIADIC, |call| {
        Ok(Value::Bool(call.evaluate_booleans()?.contains(&true)))
    }),
    define_function("first(list)", VARIADIC, |call| {
        Ok(call.evaluate_all()?.into_iter().next().unwrap_or_default())
    }),
    define_function("last(list)", VARIADIC, |call| Ok(call.evaluate_all()?.pop().unwrap_or_default())),
    define_function("unique(list)", VARIADIC, evaluate_unique),
    define_function("inputs(formula)", 1..=1, evaluate_inputs),
    define_function("chance(event)", 1..=1, |call| {
        Ok(call.evaluator.evaluate_chance(&call.arguments[0], call.scope)?.into())
    }),
    define_function("highest(dice, how_many)", 1..=2, |call| keep_dice(call, Modifier::KeepHighest)),
    define_function("lowest(dice, how_many)", 1..=2, |call| keep_dice(call, Modifier::KeepLowest)),
    define_function("results(dice)", 1..=1, evaluate_results),
    define_function("percent(x, places)", 1..=2, |call| {
        let percentage = call.evaluate_number(0)?.format_percent(call.evaluate_decimal_places(1)?);
        Ok(Value::from_text(call.evaluator.get_locale().comma().localize_digits(&percentage)))
    }),
    define_function("signed(x)", 1..=1, |call| {
        call.evaluate_number(0)
            .map(|number| Value::Number(number.clone(), Some(number.format_signed().into())))
    }),
    define_function("join(list, between, before_last)", 1..=3, evaluate_join),
    define_function("lower(text)", 1..=1, |call| {
        let text = call.evaluate_text(0)?;
        Ok(Value::from_text(call.evaluator.get_locale().to_lowercase(&text)))
    }),
    define_function("upper(text)", 1..=1, |call| {
        let text = call.evaluate_text(0)?;
        Ok(Value::from_text(call.evaluator.get_locale().to_uppercase(&text)))
    }),
    define_function("contains(text, part)", 2..=2, |call| {
        Ok(Value::Bool(contains_text(&call.evaluate_text(0)?, &call.evaluate_text(1)?)))
    }),
    define_function("words(text)", 1..=1, |call| {
        Ok(count_to_value(call.evaluate_text(0)?.split_whitespace().count()))
    }),
    define_function("sentences(text)", 1..=1, |call| {
        Ok(count_to_value(count_sentences(&call.evaluate_text(0)?)))
    }),
];

impl Function {
    pub(super) fn find_by_name(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name() == name)
    }

    pub(super) fn list_names() -> impl Iterator<Item = &'static str> {
        FUNCTIONS.iter().map(Self::name)
    }

    pub(super) fn name(&self) -> &'static str {
        self.usage.split_once('(').map_or(self.usage, |(name, _)| name)
    }

    pub(super) fn call(
        &self,
        evaluator: &mut Evaluator<'_>,
        arguments: &[Expr],
        scope: &Scope<'_>,
    ) -> EvalResult<Value> {
        (self.body)(&mut CallContext { evaluator, arguments, scope })
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.usage)
    }
}

/// The context of one function call. The parser has checked the arity; `arguments` are evaluated lazily.
struct CallContext<'a, 'g> {
    evaluator: &'a mut Evaluator<'g>,
    arguments: &'a [Expr],
    scope: &'a Scope<'a>,
}

impl CallContext<'_, '_> {
    fn evaluate_numeric(&mut self, index: usize) -> EvalResult<Value> {
        self.evaluator.evaluate_operand(&self.arguments[index], self.scope, Evaluator::coerce_to_numeric)
    }

    fn evaluate_number(&mut self, index: usize) -> EvalResult<Number> {
        self.evaluator.evaluate_operand(&self.arguments[index], self.scope, Evaluator::coerce_to_number)
    }

    fn evaluate_text(&mut self, index: usize) -> EvalResult<String> {
        Ok(self
            .evaluator
            .evaluate_operand(&self.arguments[index], self.scope, Evaluator::resolve_printable)?
            .to_string())
    }

    /// Evaluates the optional argument at `index` as an integer in the range of `T`. Returns `default` if it is
    /// absent.
    fn evaluate_integer<T: TryFrom<i64>>(&mut self, index: usize, default: T) -> EvalResult<T> {
        let Some(argument) = self.arguments.get(index) else { return Ok(default) };
        let number = self.evaluate_number(index)?;
        let converted = number.to_i64().and_then(|integer| T::try_from(integer).ok());
        converted.ok_or_else(|| {
            EvalError::new(format!("expected a small non-negative integer, found {number}"))
                .with_default_span(argument.span)
        })
    }

    fn evaluate_decimal_places(&mut self, index: usize) -> EvalResult<u8> {
        self.evaluate_integer(index, 0)
    }

    fn evaluate_all(&mut self) -> EvalResult<Vec<Value>> {
        self.evaluator.evaluate_flattened(self.arguments, self.scope)
    }

    fn evaluate_numeric_list(&mut self) -> EvalResult<Vec<Value>> {
        let mut items = self.evaluate_all()?;
        items.retain(|item| !item.is_dash());
        self.evaluator.run_untraced(|evaluator| {
            items.into_iter().map(|item| evaluator.coerce_to_numeric(item)).collect()
        })
    }

    /// Evaluates all arguments as booleans. Unlike [`Self::evaluate_all`], keeps blanks, which are false.
    fn evaluate_booleans(&mut self) -> EvalResult<Vec<bool>> {
        let mut booleans = Vec::new();
        for argument in self.arguments {
            let value = self.evaluator.evaluate_expr(argument, self.scope)?;
            self.evaluator.reject_roll_as_condition(&value, argument, self.scope)?;
            let items = if let Value::Blank = value {
                [value].into()
            } else {
                self.evaluator.collect_items(value)?
            };
            for item in items.iter() {
                booleans.push(self.evaluator.coerce_to_bool(item.clone())?);
            }
        }
        Ok(booleans)
    }
}

fn count_to_value(count: usize) -> Value {
    (count as i64).into()
}

fn evaluate_if(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    let branch =
        if call.evaluator.evaluate_branch_condition(&call.arguments[0], call.scope)? { 1 } else { 2 };
    call.arguments
        .get(branch)
        .map_or(Ok(Value::Blank), |branch| call.evaluator.evaluate_expr(branch, call.scope))
}

/// Evaluates `max()` if `is_max`, else `min()`. A single roll yields its highest or lowest result; a roll with other
/// values yields a roll.
fn evaluate_extremum(call: &mut CallContext<'_, '_>, is_max: bool) -> EvalResult<Value> {
    let operands = call.evaluate_numeric_list()?;
    // A list argument yields a roll even if it contains only one item.
    if let ([Value::Dice(dice)], [argument]) = (operands.as_slice(), call.arguments)
        && !matches!(
            call.evaluator.run_untraced(|evaluator| evaluator.evaluate_expr(argument, call.scope))?,
            Value::List(_)
        )
    {
        let (min, max) = call.evaluator.with_step_budget(|budget| dice.compute_bounds(budget))?;
        return Ok(if is_max { max } else { min }.into());
    }
    let mut operands = operands.into_iter();
    let first = operands.next().ok_or_else(|| {
        EvalError::new("`min()` and `max()` require at least one value, found an empty list")
    })?;
    operands.try_fold(first, |extremum, next| match (&extremum, &next) {
        (Value::Number(a, _), Value::Number(b, _)) => {
            Ok(if (b > a) == is_max && b != a { next } else { extremum })
        }
        _ if is_max => Ok(Dice::new(DiceNode::Max(coerce_to_dice(extremum), coerce_to_dice(next)))?.into()),
        _ => Ok(Dice::new(DiceNode::Min(coerce_to_dice(extremum), coerce_to_dice(next)))?.into()),
    })
}

fn compute_sum(call: &mut CallContext<'_, '_>, operands: Vec<Value>) -> EvalResult<Value> {
    operands.into_iter().try_fold(0.into(), |sum: Value, operand| {
        call.evaluator.consume_steps(sum.compute_step_cost())?;
        Arithmetic::Add.apply_to_values(sum, operand)
    })
}

fn evaluate_average(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    let operands = call.evaluate_numeric_list()?;
    let compute_mean = |operand| match operand {
        Value::Dice(dice) => Ok(call.evaluator.with_step_budget(|budget| dice.compute_mean(budget))?.into()),
        number => Ok(number),
    };
    let means = operands.into_iter().map(compute_mean).collect::<EvalResult<Vec<_>>>()?;
    match means.len() {
        0 => Err(EvalError::new("`average()` requires at least one value, found an empty list")),
        count => Arithmetic::Divide.apply_to_values(compute_sum(call, means)?, count_to_value(count)),
    }
}

fn evaluate_count(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    if let [condition] = call.arguments
        && let Some(success_count) = call.evaluator.count_successes(condition, call.scope)?
    {
        return Ok(success_count);
    }
    let items = call.evaluate_all()?;
    if let [list] = call.arguments {
        Evaluator::reject_roll_as_list(&items, list)?;
    }
    // A column that contains only boolean words is treated as a list of booleans.
    let locale = call.evaluator.get_locale();
    let to_boolean = |item: &Value| match item {
        Value::Bool(value) => Some(*value),
        Value::Text(text, _) => locale.parse_boolean(text).or(is_placeholder(text).then_some(false)),
        _ => None,
    };
    Ok(count_to_value(match items.iter().map(to_boolean).collect::<Option<Vec<_>>>() {
        Some(booleans) => booleans.into_iter().filter(|value| *value).count(),
        None => items.iter().filter(|item| !matches!(item, Value::Bool(false))).count(),
    }))
}

fn get_declared_rounding(call: &CallContext<'_, '_>) -> EvalResult<Rounding> {
    let globals = call.evaluator.globals;
    globals.rounding().ok_or_else(|| match globals.is_incomplete() {
        true => EvalError::Reported,
        false => BAD_FORMULA
            .create_finding(Span::DETACHED, "`round()` requires the `rounding` setting, which is not set")
            .with_help("set `rounding: down`, `up` or `nearest` in rules.yaml, or use `floor()` or `ceil()`")
            .into(),
    })
}

fn evaluate_round(call: &mut CallContext<'_, '_>, rounding: Rounding) -> EvalResult<Value> {
    match (call.evaluate_numeric(0)?, call.evaluate_decimal_places(1)?) {
        (Value::Number(number, _), 0) => Ok(number.round(rounding).into()),
        (Value::Dice(dice), 0) => Ok(Dice::new(DiceNode::Rounded(rounding, dice))?.into()),
        (_, decimal_places) => Ok(call
            .evaluate_number(0)?
            .round_to_decimals(decimal_places, rounding)
            .ok_or_else(|| EvalError::new(OVERFLOW_MESSAGE))?
            .into()),
    }
}

fn evaluate_abs(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    Ok(match call.evaluate_numeric(0)? {
        Value::Number(number, _) => number.abs().into(),
        roll => Dice::new(DiceNode::Abs(coerce_to_dice(roll)))?.into(),
    })
}

fn evaluate_mod(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    let (dividend, divisor) = (call.evaluate_number(0)?, call.evaluate_number(1)?);
    let quotient = Arithmetic::Divide.apply(&dividend, &divisor)?.round(Rounding::Down);
    Ok(Arithmetic::Subtract.apply(&dividend, &Arithmetic::Multiply.apply(&quotient, &divisor)?)?.into())
}

fn evaluate_unique(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    let mut seen_keys = rustc_hash::FxHashSet::default();
    let is_new = |item: &Value| {
        seen_keys.insert(match item {
            Value::Object(object) => (object.span(), String::new()),
            Value::Number(number, _) => (Span::DETACHED, number.to_string()),
            value => (Span::DETACHED, normalize_text(&value.to_string())),
        })
    };
    Ok(call.evaluate_all()?.into_iter().filter(is_new).collect())
}

fn evaluate_inputs(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    match call.evaluator.evaluate_expr(&call.arguments[0], call.scope)? {
        Value::Formula(formula, owner) => {
            let owner = Value::Object(owner);
            let inputs = formula
                .collect_root_names()
                .into_iter()
                .map(|name| call.evaluator.resolve_name(name, &Scope::from_item(&owner)));
            let inputs = inputs.collect::<EvalResult<_>>()?;
            call.evaluator.create_list(inputs)
        }
        Value::Blank => Ok(Value::from_iter([])),
        actual => {
            let finding = BAD_FORMULA.create_finding(
                call.arguments[0].span,
                format!("`inputs()` requires a formula, found {}", actual.describe()),
            );
            Err(finding.with_help("declare the field as a `formula` under the collection's `fields`").into())
        }
    }
}

fn keep_dice(call: &mut CallContext<'_, '_>, create_modifier: fn(u32) -> Modifier) -> EvalResult<Value> {
    let mut pool = coerce_to_dice(call.evaluate_numeric(0)?).as_plain_pool().cloned().ok_or_else(|| {
        EvalError::new("expected a roll of identical dice, as in `highest(4d6, 3)`")
            .with_default_span(call.arguments[0].span)
    })?;
    pool.modifiers.push(create_modifier(call.evaluate_integer(1, 1)?));
    Ok(Dice::from(pool).into())
}

fn evaluate_results(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    let dice = coerce_to_dice(call.evaluate_numeric(0)?);
    Ok(call.evaluator.compute_distribution(&dice)?.iter_results().cloned().map(Value::from).collect())
}

fn evaluate_join(call: &mut CallContext<'_, '_>) -> EvalResult<Value> {
    let separator =
        Value::from_text(if call.arguments.len() > 1 { call.evaluate_text(1)? } else { ", ".into() });
    let last_separator =
        if call.arguments.len() > 2 { Value::from_text(call.evaluate_text(2)?) } else { separator.clone() };
    let items = call.evaluator.flatten_with(&call.arguments[..1], call.scope, super::strip_private_fields)?;
    let mut parts = items
        .into_iter()
        .map(|item| call.evaluator.resolve_printable(item))
        .collect::<EvalResult<Vec<_>>>()?;
    parts.retain(|part| !part.is_empty());
    let last_index = parts.len().saturating_sub(1);
    let interleaved = parts.into_iter().enumerate().flat_map(|(index, part)| {
        [if index == last_index { last_separator.clone() } else { separator.clone() }, part]
    });
    call.evaluator.concatenate_values(&interleaved.skip(1).collect::<Vec<_>>())
}

/// Whether the normalized `text` contains `substring`. Leading and trailing spaces are significant, so " art" does
/// not match "dart".
fn contains_text(text: &str, substring: &str) -> bool {
    let normalize_delimited = |text: &str| normalize_text(&format!("|{text}|"));
    let (text, substring) = (normalize_delimited(text), normalize_delimited(substring));
    text[1..text.len() - 1].contains(&substring[1..substring.len() - 1])
}

/// Counts the sentences in `text`. A terminator ends a sentence unless the next word starts in lower case, so "e.g.
/// this" is one sentence.
fn count_sentences(text: &str) -> usize {
    let words: Vec<_> = text.split_whitespace().collect();
    let ends_sentence =
        |word: &str| word.trim_end_matches(['"', '”', '’', ')', '*', '_']).ends_with(['.', '!', '?']);
    let starts_sentence =
        |word: &str| !word.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(char::is_lowercase);
    usize::from(!words.is_empty())
        + words.windows(2).filter(|pair| ends_sentence(pair[0]) && starts_sentence(pair[1])).count()
}
