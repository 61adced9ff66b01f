//! Equality, order and membership.

use std::cmp::Ordering;

use super::{EvalResult, Evaluator, Value, parse_boolean_text};
use crate::data::{normalize_name, normalize_text};
use crate::dice::Dice;
use crate::number::{Comparison, Number};

impl Evaluator<'_> {
    pub(super) fn compare_values(&mut self, comparison: Comparison, a: Value, b: Value) -> EvalResult<bool> {
        match comparison {
            Comparison::Equal => self.is_equal(a, b),
            Comparison::Unequal => Ok(!self.is_equal(a, b)?),
            _ => Ok(comparison.matches_ordering(self.coerce_to_number(a)?.cmp(&self.coerce_to_number(b)?))),
        }
    }

    /// Whether `a` equals `b`. Text is compared case-insensitively, and equals the number, roll or entry that it
    /// denotes.
    pub fn is_equal(&mut self, a: Value, b: Value) -> EvalResult<bool> {
        self.consume_steps(1 + a.compute_step_cost() + b.compute_step_cost())?;
        match (&a, &b) {
            (Value::Object(a), Value::Object(b))
                if a.span() == b.span() && a.parent().is_none() && b.parent().is_none() =>
            {
                return Ok(true);
            }
            (Value::Object(object), Value::Text(text, _)) | (Value::Text(text, _), Value::Object(object))
                if normalize_name(&object.name()) == normalize_name(text) =>
            {
                return Ok(true);
            }
            _ => {}
        }
        Ok(match (self.resolve_value(a)?, self.resolve_value(b)?) {
            (Value::Number(a, _), Value::Number(b, _)) => a == b,
            (Value::Bool(a), Value::Text(text, span)) | (Value::Text(text, span), Value::Bool(a)) => {
                self.test_text(&text, span)? == a
                    && parse_boolean_text(&text, self.globals.locale()).is_some()
            }
            (Value::Bool(a), operand @ (Value::Bool(_) | Value::Blank | Value::Number(..)))
            | (operand @ (Value::Blank | Value::Number(..)), Value::Bool(a)) => match operand {
                Value::Number(number, _) => number == i64::from(a).into(),
                operand => a == self.coerce_to_bool(operand)?,
            },
            (Value::Dice(a), Value::Dice(b)) => a == b,
            (Value::Range(a), Value::Range(b)) => a == b,
            (Value::Object(a), Value::Object(b)) => a.span() == b.span(),
            (Value::Text(a, _), Value::Text(b, _)) if a == b => true,
            (Value::Text(a, _), Value::Text(b, _)) => {
                let (a, b) = (normalize_text(&a), normalize_text(&b));
                // Only these literals are treated as booleans, because names such as "Sim" and "Tak" also mean "yes".
                let is_literal = |text: &String| matches!(text.as_str(), "yes" | "no" | "true" | "false");
                let parse_boolean = |text| self.globals.locale().parse_boolean(text);
                a == b || (is_literal(&a) || is_literal(&b)) && parse_boolean(&a) == parse_boolean(&b)
            }
            (text @ Value::Text(..), Value::Number(number, _))
            | (Value::Number(number, _), text @ Value::Text(..)) => {
                match Number::parse_stat(&text.to_string(), self.globals.locale()) {
                    Err(crate::number::ParseNumberError::Invalid) => false,
                    _ => self.coerce_to_number(text)? == number,
                }
            }
            (Value::Text(text, _), Value::Dice(dice)) | (Value::Dice(dice), Value::Text(text, _)) => {
                Dice::parse(&text) == Some(dice)
            }
            (Value::List(a), Value::List(b)) if a.len() == b.len() => {
                for (a, b) in a.iter().zip(b.iter()) {
                    if !self.is_equal(a.clone(), b.clone())? {
                        return Ok(false);
                    }
                }
                true
            }
            (a, b) => a.is_empty() && b.is_empty(),
        })
    }

    /// Converts a printable `value` to a key for [`Value::compare_sort_keys`]. Numeric text becomes a number.
    pub fn to_sort_key(&mut self, value: Value) -> EvalResult<Value> {
        match &value {
            Value::Text(text, _)
                if Number::parse_stat(text, self.globals.locale())
                    != Err(crate::number::ParseNumberError::Invalid) =>
            {
                self.coerce_to_numeric(value)
            }
            _ => Ok(value),
        }
    }

    /// Evaluates `item in set`. If `item` is a list, all of its items must be members.
    pub fn is_member(&mut self, item: Value, set: Value) -> EvalResult<bool> {
        if let Value::List(items) = item {
            for item in items.iter() {
                if !self.is_member(item.clone(), set.clone())? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        if let Value::Range(bounds) = &set {
            let number = self.coerce_to_number(item)?;
            return Ok(bounds.0 <= number && number <= bounds.1);
        }
        // A spreadsheet cell encodes a list as delimited text: "heavy, loud".
        let set = match &set {
            Value::Text(text, _) => {
                text.split([',', ';']).map(Value::from_text).chain([set.clone()]).collect()
            }
            _ => set,
        };
        for member in self.collect_items(set)?.iter() {
            // Two entries are compared by identity, even if both have a numeric `value`.
            let is_match = match (&item, member) {
                (Value::Object(a), Value::Object(b)) => a.span() == b.span(),
                (Value::Number(number, _), Value::Text(text, _))
                    if let Some(is_in_range) = test_range_text(text, number) =>
                {
                    is_in_range
                }
                _ => self.is_equal(item.clone(), member.clone())?,
            };
            if is_match {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether `number` is in the range `text`, such as `5-6`, `4+` or `6-`. Returns `None` if `text` is not a range.
fn test_range_text(text: &str, number: &Number) -> Option<bool> {
    let text = text.trim();
    if let Some(low) = text.strip_suffix('+') {
        return Some(low.parse::<Number>().ok()? <= *number);
    }
    // The first character may be a sign.
    let search_start = text.ceil_char_boundary(1);
    let (low, high) =
        ["..", " to ", "–", "-"].iter().find_map(|separator| text[search_start..].split_once(separator))?;
    let low: Number = text[..search_start + low.len()].parse().ok()?;
    Some(match high.trim() {
        "" => *number <= low,
        "00" => (low..=100.into()).contains(number),
        high => (low..=high.parse().ok()?).contains(number),
    })
}

impl Value {
    /// Compares [sort keys](Evaluator::to_sort_key): numbers by value, then text by `collate`, then blanks.
    pub fn compare_sort_keys(&self, other: &Self, collate: impl Fn(&str, &str) -> Ordering) -> Ordering {
        let get_number = |value: &Self| match value {
            Self::Number(number, _) => Some(number.clone()),
            Self::Bool(value) => Some(i64::from(*value).into()),
            _ => None,
        };
        match (get_number(self), get_number(other), self, other) {
            (Some(a), Some(b), ..) => a.cmp(&b),
            (None, None, Self::Text(a, _), Self::Text(b, _)) if !self.is_empty() && !other.is_empty() => {
                collate(a, b)
            }
            (None, None, ..) => self
                .is_empty()
                .cmp(&other.is_empty())
                .then_with(|| collate(&self.to_string(), &other.to_string())),
            (a, b, ..) => a.is_none().cmp(&b.is_none()),
        }
    }
}
