//! Parses an arithmetic expression in which each number may have a label: `(CO 10 + PC 7)/2 + 8 levels`.
//!
//! Ambiguous input is rejected: a term without a number, dice, or two numbers with no operator between them.

use std::ops::Range;

use super::tokens::{ProseToken, ProseTokenKind};
use crate::locale::Comma;
use crate::number::Number;

/// The maximum number of words in one label, and of tokens in one expression.
const MAX_LABEL_WORDS: usize = 5;
const MAX_EXPRESSION_TOKENS: usize = 120;

/// An evaluated expression.
#[derive(Debug, Clone)]
pub(super) struct ProseExpression {
    pub(super) value: Number,
    /// The range of its token indexes.
    pub(super) tokens: Range<usize>,
    /// Its text without labels.
    pub(super) display_text: String,
    pub(super) operator_count: usize,
}

/// Parses the expression that ends immediately before the token at `end`.
pub(super) fn parse_ending_at(tokens: &[ProseToken], end: usize, comma: Comma) -> Option<ProseExpression> {
    let mut depth = 0;
    let is_boundary = |token: &ProseToken| {
        depth += i32::from(token.kind == ProseTokenKind::CloseBracket)
            - i32::from(token.kind == ProseTokenKind::OpenBracket);
        depth < 0 || depth == 0 && matches!(token.kind, ProseTokenKind::Delimiter | ProseTokenKind::Equals)
    };
    let start = match tokens[..end].iter().rev().take(MAX_EXPRESSION_TOKENS).position(is_boundary) {
        Some(distance) => end - distance,
        None if end <= MAX_EXPRESSION_TOKENS => 0,
        None => return None,
    };
    // No delimiter precedes the first term, so it is the last number before the first operator.
    let first_index = (start..end).find(|&index| is_expression_start(tokens, start, index))?;
    let preceding_tokens = &tokens[first_index.saturating_sub(3)..first_index];
    let is_ambiguous = match preceding_tokens {
        [.., last] if last.kind == ProseTokenKind::Number => true,
        // The last of several numbers, as in "rolls 3, 4 + 2", may represent the whole list.
        [.., number, last]
            if number.kind == ProseTokenKind::Number && [",", "and", "of"].contains(&last.text) =>
        {
            !preceding_tokens.first().is_some_and(|label| label.text.chars().all(char::is_uppercase))
        }
        [number, conjunction, _] if number.kind == ProseTokenKind::Number && conjunction.text == "and" => {
            true
        }
        [.., last] if last.kind == ProseTokenKind::Unknown => true,
        [.., unknown, last] => {
            unknown.kind == ProseTokenKind::Unknown
                && last.kind == ProseTokenKind::Word
                && !unknown.text.contains(char::is_numeric)
        }
        _ => false,
    };
    let has_unknown_term =
        tokens[start..first_index].iter().any(|token| matches!(token.kind, ProseTokenKind::Operator(_)));
    let mut parser = ExpressionParser {
        tokens: &tokens[..end],
        position: first_index,
        comma,
        display_text: String::new(),
        operator_count: 0,
    };
    parser
        .parse_expression(first_index)
        .filter(|expression| expression.tokens.end == end && !is_ambiguous && !has_unknown_term)
}

/// Whether the token at `index` can be the first term of an expression.
fn is_expression_start(tokens: &[ProseToken], start: usize, index: usize) -> bool {
    let is_operator_next = |start_index: usize| {
        let mut rest = tokens[start_index..].iter();
        let mut depth = 0;
        let next = rest.find(|token| {
            depth += i32::from(token.kind == ProseTokenKind::OpenBracket)
                - i32::from(token.kind == ProseTokenKind::CloseBracket);
            depth <= 0 && !matches!(token.kind, ProseTokenKind::Word | ProseTokenKind::CloseBracket)
        });
        next.is_some_and(|token| matches!(token.kind, ProseTokenKind::Operator(_) | ProseTokenKind::Equals))
    };
    match tokens[index].kind {
        ProseTokenKind::Number => is_operator_next(index + 1),
        ProseTokenKind::OpenBracket => {
            is_operator_next(index)
                && find_closing_bracket(tokens, index).is_some_and(|close_index| {
                    tokens[index..close_index].iter().any(|token| token.kind == ProseTokenKind::Number)
                })
        }
        // In "a bonus of +3 + 2" the first plus is unary. In "roll +3 +2" it may be binary.
        ProseTokenKind::Operator('+' | '-') => {
            let is_attached_to_number = |index: usize| {
                tokens
                    .get(index + 1)
                    .is_some_and(|next| next.kind == ProseTokenKind::Number && !next.has_leading_space)
            };
            let next = (index + 2..tokens.len()).find(|&index| {
                matches!(tokens[index].kind, ProseTokenKind::Operator(_) | ProseTokenKind::Equals)
            });
            is_attached_to_number(index)
                && (index == start
                    || tokens[index].has_leading_space
                        && tokens[index - 1].kind == ProseTokenKind::Word
                        && next.is_some_and(|next| !is_attached_to_number(next)))
        }
        _ => false,
    }
}

fn find_closing_bracket(tokens: &[ProseToken], open_index: usize) -> Option<usize> {
    let mut depth = 0;
    let is_closing = |token: &ProseToken| {
        depth += i32::from(token.kind == ProseTokenKind::OpenBracket)
            - i32::from(token.kind == ProseTokenKind::CloseBracket);
        depth == 0
    };
    Some(open_index + tokens[open_index..].iter().take(MAX_EXPRESSION_TOKENS).position(is_closing)?)
}

/// Parses the expression or single number that starts at `start`.
pub(super) fn parse_starting_at(
    tokens: &[ProseToken],
    start: usize,
    comma: Comma,
) -> Option<ProseExpression> {
    let tokens = &tokens[..tokens.len().min(start + MAX_EXPRESSION_TOKENS)];
    ExpressionParser { tokens, position: start, comma, display_text: String::new(), operator_count: 0 }
        .parse_expression(start)
}

struct ExpressionParser<'a> {
    tokens: &'a [ProseToken<'a>],
    position: usize,
    comma: Comma,
    display_text: String,
    operator_count: usize,
}

impl ExpressionParser<'_> {
    fn parse_expression(&mut self, start: usize) -> Option<ProseExpression> {
        let value = self.parse_sum()?;
        Some(ProseExpression {
            value,
            tokens: start..self.position,
            display_text: std::mem::take(&mut self.display_text),
            operator_count: self.operator_count,
        })
    }

    fn peek_kind(&self, lookahead: usize) -> Option<ProseTokenKind> {
        self.tokens.get(self.position + lookahead).map(|token| token.kind)
    }

    /// Consumes the next token if it is one of the `expected` operators. The `+` of "16+" is a suffix, not an
    /// operator.
    fn consume_operator(&mut self, expected: [char; 2]) -> Option<char> {
        let ProseTokenKind::Operator(operator) = self.peek_kind(0)? else { return None };
        let is_suffix = !self.tokens[self.position].has_leading_space
            && self.tokens.get(self.position + 1).is_none_or(|next| {
                next.has_leading_space
                    || next.kind == ProseTokenKind::Delimiter
                    || next.kind == ProseTokenKind::CloseBracket
            });
        if !expected.contains(&operator) || is_suffix && operator == '+' {
            return None;
        }
        self.position += 1;
        self.operator_count += 1;
        self.display_text.extend([
            ' ',
            match operator {
                '-' => '−',
                '*' => '×',
                other => other,
            },
            ' ',
        ]);
        Some(operator)
    }

    fn parse_sum(&mut self) -> Option<Number> {
        let mut value = self.parse_product()?;
        while let Some(operator) = self.consume_operator(['+', '-']) {
            let term = self.parse_product()?;
            value = if operator == '+' { value.checked_add(&term) } else { value.checked_sub(&term) }?;
        }
        Some(value)
    }

    fn parse_product(&mut self) -> Option<Number> {
        let mut value = self.parse_term()?;
        while let Some(operator) = self.consume_operator(['*', '/']) {
            let factor = self.parse_term()?;
            value = if operator == '*' { value.checked_mul(&factor) } else { value.checked_div(&factor) }?;
        }
        Some(value)
    }

    fn parse_term(&mut self) -> Option<Number> {
        let start = self.position;
        self.skip_label(false);
        let sign = self.peek_kind(0).filter(|kind| matches!(kind, ProseTokenKind::Operator('+' | '-')));
        if sign.is_some() {
            // `10 + Dex +2` states that Dex is +2, but `10 + Dex + 2` leaves Dex unknown.
            let has_leading_space =
                |index: usize| self.tokens.get(index).is_some_and(|token| token.has_leading_space);
            if self.position > start
                && !(has_leading_space(start)
                    && has_leading_space(self.position)
                    && !has_leading_space(self.position + 1))
            {
                return None;
            }
            self.display_text.push_str(self.tokens[self.position].text);
            self.position += 1;
        }
        let token = self.tokens.get(self.position)?;
        self.position += 1;
        let value = match token.kind {
            ProseTokenKind::Number => {
                self.display_text.push_str(token.text);
                Number::parse_with_format(token.text, self.comma).or_else(|| token.text.parse().ok())?
            }
            ProseTokenKind::OpenBracket => {
                self.display_text.push('(');
                let value =
                    self.parse_sum().filter(|_| self.peek_kind(0) == Some(ProseTokenKind::CloseBracket))?;
                self.display_text.push(')');
                self.position += 1;
                value
            }
            _ => return None,
        };
        self.skip_label(true);
        Some(if sign == Some(ProseTokenKind::Operator('-')) { value.negate() } else { value })
    }

    /// Skips up to `MAX_LABEL_WORDS` words and bracketed annotations. Before a number, brackets that contain a number
    /// are the term itself.
    fn skip_label(&mut self, is_after_number: bool) {
        for _ in 0..MAX_LABEL_WORDS {
            match self.peek_kind(0) {
                Some(ProseTokenKind::Word) => self.position += 1,
                Some(ProseTokenKind::OpenBracket)
                    if let Some(close_index) = find_closing_bracket(self.tokens, self.position) =>
                {
                    let inner_tokens = &self.tokens[self.position + 1..close_index];
                    let has_kind = |kind| inner_tokens.iter().any(|token| token.kind == kind);
                    // `2(3 + 4)` is a product, and `4 (+1)` may be a score with its modifier.
                    let is_annotation = if is_after_number {
                        has_kind(ProseTokenKind::Word) || has_kind(ProseTokenKind::Unknown)
                    } else {
                        !has_kind(ProseTokenKind::Number) && !has_kind(ProseTokenKind::Unknown)
                    };
                    if !is_annotation {
                        return;
                    }
                    self.position = close_index + 1;
                }
                _ => return,
            }
        }
    }
}
