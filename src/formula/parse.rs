//! Parses tokens into a syntax tree by precedence climbing.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::BAD_FORMULA;
use super::functions::Function;
use super::lex::{self, Token};
use super::syntax::{Expr, ExprKind, Formula, Identifier, Operator};
use crate::data::normalize_name;
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::number::{Arithmetic, Comparison};
use crate::source::{MappedText, limits};

type ParseResult = Result<Expr, Finding>;

/// Operator precedence levels. A higher level binds tighter.
const OR_PRECEDENCE: u8 = 1;
const NOT_PRECEDENCE: u8 = 3;
const COMPARISON_PRECEDENCE: u8 = 4;
const UNARY_PRECEDENCE: u8 = 9;

/// Spreadsheet function names, each with its equivalent in the formula language.
const SPREADSHEET_EQUIVALENTS: &[(&[&str], &str)] = &[
    (&["rounddown", "int", "trunc"], "floor(x)"),
    (&["roundup", "ceiling"], "ceil(x)"),
    (&["and"], "a and b"),
    (&["or"], "a or b"),
    (&["vlookup", "hlookup", "xlookup", "lookup", "index"], "collection[name].field"),
    (&["countif", "countifs"], "count(list where test)"),
    (&["sumif", "sumifs", "sumproduct"], "sum(value for list where test)"),
    (&["concat", "concatenate"], "a & b"),
    (&["power"], "a ^ b"),
];

impl Operator {
    fn precedence(self) -> u8 {
        match self {
            Self::Or => OR_PRECEDENCE,
            Self::And => 2,
            Self::Compare(_) | Self::In | Self::NotIn => COMPARISON_PRECEDENCE,
            Self::Concatenate => 5,
            Self::Range => 6,
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => 7,
            Self::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide) => 8,
            Self::Arithmetic(Arithmetic::Power) => 10,
        }
    }
}

impl Formula {
    /// Parses a formula. A leading `=`, as in a spreadsheet, is allowed.
    pub fn parse(source: &MappedText<'_>) -> Result<Self, Finding> {
        let tokens = lex::tokenize(source.text())
            .map_err(|(message, range)| BAD_FORMULA.create_finding(source.map_range(range), message))?;
        let mut parser = FormulaParser { source, tokens, next_index: 0, depth: 0 };
        parser.consume_token(&Token::Operator(Operator::Compare(Comparison::Equal)));
        let root = parser.parse_expression()?;
        if parser.peek() != &Token::End {
            return Err(parser.create_unexpected_token_error("an operator"));
        }
        Ok(Self { text: source.text().trim_end().into(), root })
    }
}

struct FormulaParser<'a> {
    source: &'a MappedText<'a>,
    /// Ends with [`Token::End`], which is never consumed.
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next_index: usize,
    depth: usize,
}

impl<'a> FormulaParser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next_index].0
    }

    fn consume_token(&mut self, token: &Token<'_>) -> bool {
        let is_match = self.peek() == token;
        self.next_index += usize::from(is_match);
        is_match
    }

    fn is_keyword(&self, lookahead: usize, keyword: &str) -> bool {
        matches!(self.tokens.get(self.next_index + lookahead), Some((Token::Word(word), _)) if word.eq_ignore_ascii_case(keyword))
    }

    fn consume_keyword(&mut self, keyword: &str) -> bool {
        let is_match = self.is_keyword(0, keyword);
        self.next_index += usize::from(is_match);
        is_match
    }

    fn peek_offset(&self) -> usize {
        self.tokens[self.next_index].1.start
    }

    fn finish_expr(&self, start: usize, kind: ExprKind) -> Expr {
        let range = start..self.tokens[self.next_index - 1].1.end;
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        Expr {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            kind,
            span: self.source.map_range(range.clone()),
            range,
        }
    }

    fn create_unexpected_token_error(&self, expected: &str) -> Finding {
        let (token, range) = &self.tokens[self.next_index];
        if *token == Token::End {
            let last_range =
                self.next_index.checked_sub(1).map_or(0..0, |last_range| self.tokens[last_range].1.clone());
            return BAD_FORMULA.create_finding(
                self.source.map_range(last_range),
                format!("expected {expected}, found the end of the formula"),
            );
        }
        let token_text = &self.source.text()[range.clone()];
        let finding = BAD_FORMULA.create_finding(
            self.source.map_range(range.clone()),
            format!("expected {expected}, found `{token_text}`"),
        );
        match (self.next_index.checked_sub(1).map(|previous_index| &self.tokens[previous_index].0), token) {
            (Some(Token::Word(first)), Token::Word(second)) => {
                finding.with_help(format!("replace the space in a name with `_`, as in `{first}_{second}`"))
            }
            (Some(Token::Number(_)), Token::Punctuation(',')) => {
                finding.with_help("in a formula, write decimals with a point")
            }
            _ => finding,
        }
    }

    fn expect_punctuation(&mut self, punctuation: char) -> Result<(), Finding> {
        if self.consume_token(&Token::Punctuation(punctuation)) {
            Ok(())
        } else {
            Err(self.create_unexpected_token_error(&format!("`{punctuation}`")))
        }
    }

    fn parse_identifier(&mut self) -> Result<Identifier, Finding> {
        let (Token::Word(word), range) = self.tokens[self.next_index].clone() else {
            return Err(self.create_unexpected_token_error("a name"));
        };
        self.next_index += 1;
        Ok(Identifier {
            text: word.into(),
            normalized: normalize_name(word),
            span: self.source.map_range(range),
        })
    }

    fn parse_expression(&mut self) -> ParseResult {
        let start = self.peek_offset();
        let first_expr = self.parse_binary(OR_PRECEDENCE)?;
        let (projection, variable, list) = if self.consume_keyword("for") {
            let variable = self.is_keyword(1, "in").then(|| self.parse_identifier()).transpose()?;
            self.next_index += usize::from(variable.is_some());
            (Some(first_expr.into()), variable, self.parse_binary(OR_PRECEDENCE)?)
        } else if self.is_keyword(0, "where") {
            (None, None, first_expr)
        } else {
            return Ok(first_expr);
        };
        let filter = self
            .consume_keyword("where")
            .then(|| self.parse_binary(OR_PRECEDENCE))
            .transpose()?
            .map(Box::new);
        Ok(self
            .finish_expr(start, ExprKind::Comprehension { projection, variable, list: list.into(), filter }))
    }

    /// Returns the next operator and its length in tokens.
    fn peek_operator(&self) -> Option<(Operator, usize)> {
        match self.peek() {
            Token::Operator(operator) => Some((*operator, 1)),
            _ if self.is_keyword(0, "and") => Some((Operator::And, 1)),
            _ if self.is_keyword(0, "or") => Some((Operator::Or, 1)),
            _ if self.is_keyword(0, "in") => Some((Operator::In, 1)),
            _ if self.is_keyword(0, "not") && self.is_keyword(1, "in") => Some((Operator::NotIn, 2)),
            _ => None,
        }
    }

    fn parse_binary(&mut self, min_precedence: u8) -> ParseResult {
        let start = self.peek_offset();
        self.depth += 1;
        if self.depth > limits::MAX_NESTING_DEPTH {
            let message =
                format!("formula nesting exceeds the limit of {} levels", limits::MAX_NESTING_DEPTH);
            return Err(
                BAD_FORMULA.create_finding(self.source.map_range(start..self.source.text().len()), message)
            );
        }
        let mut left = self.parse_prefix()?;
        while let Some((operator, token_count)) =
            self.peek_operator().filter(|(operator, _)| operator.precedence() >= min_precedence)
        {
            let precedence = operator.precedence();
            if precedence == COMPARISON_PRECEDENCE
                && matches!(left.kind, ExprKind::Binary(left_operator, ..) if left_operator.precedence() == COMPARISON_PRECEDENCE)
            {
                return Err(self
                    .create_unexpected_token_error("`and` or `or`")
                    .with_help("to test a range, write `x in 6..10`"));
            }
            self.next_index += token_count;
            let right = self.parse_binary(if precedence > UNARY_PRECEDENCE {
                UNARY_PRECEDENCE
            } else {
                precedence + 1
            })?;
            left = self.finish_expr(start, ExprKind::Binary(operator, left.into(), right.into()));
        }
        self.depth -= 1;
        Ok(left)
    }

    fn parse_prefix(&mut self) -> ParseResult {
        let start = self.peek_offset();
        let kind = if self.consume_token(&Token::Operator(Operator::Arithmetic(Arithmetic::Subtract))) {
            ExprKind::Negate(self.parse_binary(UNARY_PRECEDENCE)?.into())
        } else if self.consume_token(&Token::Operator(Operator::Arithmetic(Arithmetic::Add))) {
            return self.parse_binary(UNARY_PRECEDENCE);
        } else if self.consume_keyword("not") {
            ExprKind::Not(self.parse_binary(NOT_PRECEDENCE)?.into())
        } else {
            return self.parse_postfix();
        };
        Ok(self.finish_expr(start, kind))
    }

    fn parse_postfix(&mut self) -> ParseResult {
        let start = self.peek_offset();
        let mut value = self.parse_primary()?;
        loop {
            let kind = if self.consume_token(&Token::Punctuation('.')) {
                ExprKind::Field(value.into(), self.parse_identifier()?)
            } else if self.consume_token(&Token::Punctuation('[')) {
                let key = self.parse_expression()?;
                self.expect_punctuation(']')?;
                ExprKind::Index(value.into(), key.into())
            } else if let (ExprKind::Parenthesized(_), Token::Dice(pool)) = (&value.kind, self.peek().clone())
                && !self.source.text()[self.peek_offset()..].starts_with(|first: char| first.is_ascii_digit())
            {
                self.next_index += 1;
                ExprKind::Dice(Some(value.into()), pool)
            } else {
                return Ok(value);
            };
            value = self.finish_expr(start, kind);
        }
    }

    fn parse_primary(&mut self) -> ParseResult {
        let start = self.peek_offset();
        let token = self.peek().clone();
        if matches!(token, Token::End | Token::Operator(_) | Token::Punctuation(')' | ']' | ',' | '.')) {
            return Err(self.create_unexpected_token_error("a number or a name"));
        }
        if let Token::Word(_) = token {
            return self.parse_name_or_call(start);
        }
        self.next_index += 1;
        let kind = match token {
            Token::Number(number) => ExprKind::Number(number),
            Token::Dice(pool) => ExprKind::Dice(None, pool),
            Token::Text(text) => ExprKind::Text(text.into()),
            Token::Punctuation('[') => ExprKind::List(self.parse_items(']')?),
            _ => {
                let inner = self.parse_expression()?;
                self.expect_punctuation(')')?;
                ExprKind::Parenthesized(inner.into())
            }
        };
        Ok(self.finish_expr(start, kind))
    }

    fn parse_name_or_call(&mut self, start: usize) -> ParseResult {
        let name = self.parse_identifier()?;
        if !self.consume_token(&Token::Punctuation('(')) {
            return Ok(self.finish_expr(
                start,
                name.normalized.parse().map_or(ExprKind::Identifier(name), ExprKind::Bool),
            ));
        }
        let function = Function::find_by_name(&name.normalized).ok_or_else(|| {
            let finding = UNKNOWN_NAME.create_finding(name.span, format!("unknown function `{}`", name.text));
            match SPREADSHEET_EQUIVALENTS.iter().find(|(names, _)| names.contains(&name.normalized.as_str()))
            {
                Some((_, equivalent)) => finding.with_help(format!("write `{equivalent}`")),
                None => finding.with_suggestion(&name.text, Function::list_names()),
            }
        })?;
        let arguments = self.parse_items(')')?;
        let has_valid_arity = function.arity.contains(&arguments.len());
        let call = self.finish_expr(start, ExprKind::Call(function, arguments));
        if has_valid_arity {
            Ok(call)
        } else {
            Err(BAD_FORMULA.create_finding(
                call.span,
                format!("wrong number of arguments for `{}`: expected `{}`", function.name(), function.usage),
            ))
        }
    }

    fn parse_items(&mut self, closing_bracket: char) -> Result<Vec<Expr>, Finding> {
        let mut items = Vec::new();
        while !self.consume_token(&Token::Punctuation(closing_bracket)) {
            items.push(self.parse_expression()?);
            if !self.consume_token(&Token::Punctuation(',')) {
                self.expect_punctuation(closing_bracket)?;
                break;
            }
        }
        Ok(items)
    }
}
