//! Coercion of text to a boolean in conditions and filters.

use super::syntax::{Expr, ExprKind, Operator};
use super::{EvalResult, Evaluator, Formula, Scope, Value};
use crate::locale::{Locale, is_placeholder};
use crate::number::Number;
use crate::source::Span;

/// Parses `text` as a boolean: a boolean word, a placeholder such as `n/a`, or a number. Returns `None` for other
/// text.
pub fn parse_boolean_text(text: &str, locale: Locale) -> Option<bool> {
    if text.trim().is_empty() || is_placeholder(text) {
        return Some(false);
    }
    locale
        .parse_boolean(text)
        .or_else(|| Number::parse_with_format(text, locale.comma()).map(|number| !number.is_zero()))
}

impl Evaluator<'_> {
    /// Whether the item in `scope` satisfies the `where` formula `filter`.
    pub fn test_filter(&mut self, filter: &Formula, scope: &Scope<'_>) -> EvalResult<bool> {
        self.evaluate_as_bool(filter, scope)
            .and_then(|is_match| self.validate_filter(&filter.root, scope).map(|()| is_match))
    }

    /// Fails if the filter `expr` only tests the presence of a field that every entry has.
    pub(super) fn validate_filter(&mut self, expr: &Expr, scope: &Scope<'_>) -> EvalResult<()> {
        match &expr.kind {
            ExprKind::Parenthesized(inner) | ExprKind::Not(inner) => self.validate_filter(inner, scope),
            ExprKind::Binary(Operator::And | Operator::Or, left, right) => {
                self.validate_filter(left, scope).and_then(|()| self.validate_filter(right, scope))
            }
            // An operand that fails here was short-circuited by `and` or `or`, or its error is already reported.
            ExprKind::Identifier(_) | ExprKind::Field(..) => match self.evaluate_expr(expr, scope) {
                Ok(Value::Text(text, span)) if parse_boolean_text(&text, self.globals.locale()).is_none() => {
                    let result = self.globals.validate_presence_test(span, true);
                    result.map_err(|error| {
                        error.map_finding(|finding| finding.with_related_span(expr.span, "used here"))
                    })
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    /// Whether `text`, located at `span`, is true. Text that does not parse as a boolean is a presence test of its
    /// field.
    pub(super) fn test_text(&self, text: &str, span: Span) -> EvalResult<bool> {
        match parse_boolean_text(text, self.globals.locale()) {
            Some(value) => Ok(value),
            None => self.globals.validate_presence_test(span, false).map(|()| true),
        }
    }
}
