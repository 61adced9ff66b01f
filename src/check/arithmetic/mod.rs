//! Checks arithmetic in prose: `(CO 10 + PC 7)/2 + 8 = 16+`.

mod expression;
mod tokens;

use rayon::prelude::*;

use expression::ProseExpression;
use tokens::{ProseToken, ProseTokenKind, tokenize};

use super::{CheckOutput, Prose};
use crate::finding::{Code, Severity};
use crate::locale::Comma;
use crate::number::{Number, Rounding};

/// An equation in prose is incorrect.
pub(super) static ARITHMETIC: Code = Code {
    name: "arithmetic",
    severity: Severity::Warning,
    explanation: "An arithmetic expression in the text does not equal the result after its `=`, as in \
        `(Might 10 + Wits 7)/2 + 8 = 18`.\n\n\
        A fraction may be rounded either way, unless the sentence says \"rounded up\" or \"rounded down\", or \
        `rules.yaml` declares `rounding`. Correct the equation, or put `<!-- waive arithmetic: why -->` after it.",
};

pub(super) fn check_arithmetic(prose: &Prose, output: &mut CheckOutput) {
    let passages = prose.passages.par_iter().enumerate();
    let candidates =
        passages.filter(|(_, passage)| passage.text.contains('=') || passage.text.contains("equals"));
    *output = candidates
        .map(|(index, _)| check_passage(prose, index))
        .reduce(CheckOutput::default, CheckOutput::merge);
}

fn check_passage(prose: &Prose, passage_index: usize) -> CheckOutput {
    let mut output = CheckOutput::default();
    let tokens = tokenize(&prose.passages[passage_index].text);
    for equals_index in (0..tokens.len()).filter(|&index| tokens[index].kind == ProseTokenKind::Equals) {
        // The comma in `1,500` is ambiguous, so an equation is accepted if either interpretation is correct.
        let parse_equation =
            |comma| Equation::parse(&tokens, equals_index, comma, prose.book.rules.file.rounding);
        let Some(equation) = parse_equation(Comma::Thousands) else { continue };
        let is_correct = equation.is_correct()
            || parse_equation(Comma::Decimal).is_some_and(|alternative| alternative.is_correct());
        if !is_correct && equation.is_likely_false_positive() {
            continue;
        }
        let result = equation.result_token();
        output.example_count += 1;
        output
            .verified_ranges
            .push((passage_index, tokens[equation.left.tokens.start].range.start..result.range.end));
        if !is_correct {
            let (message, working) = equation.format_error();
            let span = prose.resolve_span(passage_index, result.range.clone());
            output.findings.push(ARITHMETIC.create_finding(span, message).with_working([working]));
        }
    }
    output
}

/// An expression, an equals sign, and the stated result.
struct Equation<'a> {
    tokens: &'a [ProseToken<'a>],
    left: ProseExpression,
    right: ProseExpression,
    comma: Comma,
    rounding: Option<Rounding>,
}

impl<'a> Equation<'a> {
    fn parse(
        tokens: &'a [ProseToken<'a>],
        equals_index: usize,
        comma: Comma,
        declared_rounding: Option<Rounding>,
    ) -> Option<Self> {
        let left = expression::parse_ending_at(tokens, equals_index, comma)
            .filter(|left| left.operator_count > 0)?;
        let right = expression::parse_starting_at(tokens, equals_index + 1, comma)?;
        let mut equation = Self { tokens, left, right, comma, rounding: declared_rounding };
        let stated_rounding =
            equation.iter_context_words().skip_while(|word| !word.starts_with("round")).take(4).find_map(
                |word| match word.as_str() {
                    "down" => Some(Rounding::Down),
                    "up" => Some(Rounding::Up),
                    "nearest" => Some(Rounding::Nearest),
                    _ => None,
                },
            );
        equation.rounding = stated_rounding.or(declared_rounding);
        Some(equation)
    }

    /// Returns the lowercase words of the equation and of the rest of its sentence.
    fn iter_context_words(&self) -> impl Iterator<Item = String> {
        let context_tokens = self.tokens[self.left.tokens.start..].iter().take(self.left.tokens.len() + 16);
        context_tokens.take_while(|token| token.text != ".").map(|token| token.text.to_lowercase())
    }

    /// The first number after the equals sign.
    fn result_token(&self) -> &ProseToken<'a> {
        let right = &self.tokens[self.right.tokens.clone()];
        right.iter().find(|token| token.kind == ProseTokenKind::Number).unwrap_or(&right[0])
    }

    fn is_correct(&self) -> bool {
        let result_text = self.result_token().text;
        // In a chained calculation, `2 + 3 = 5 × 2 = 10`, each result is the first operand of the next step.
        let first_number =
            Number::parse_with_format(result_text, self.comma).filter(|_| self.right.operator_count > 0);
        let decimal_separator = if self.comma == Comma::Decimal { ',' } else { '.' };
        let fraction_digit_count = result_text
            .split_once(decimal_separator)
            .map_or(0, |(_, digits)| digits.trim_end_matches('%').len());
        let decimal_places =
            u8::try_from(fraction_digit_count + if result_text.ends_with('%') { 2 } else { 0 })
                .unwrap_or(u8::MAX);
        let roundings = match self.rounding {
            Some(rounding) if decimal_places == 0 => vec![rounding],
            _ => vec![Rounding::Down, Rounding::Up],
        };
        let matches_value = |stated: &Number| {
            *stated == self.left.value
                || roundings.iter().any(|&mode| {
                    self.left.value.round_to_decimals(decimal_places, mode).as_ref() == Some(stated)
                })
        };
        matches_value(&self.right.value) || first_number.as_ref().is_some_and(matches_value)
    }

    /// Whether an incorrect equation is more likely other notation that resembles one.
    fn is_likely_false_positive(&self) -> bool {
        let has_trailing_operand = self.tokens.get(self.right.tokens.end).is_some_and(|next| {
            next.kind == ProseTokenKind::Number
                || next.kind == ProseTokenKind::Unknown && !next.has_leading_space
        });
        has_trailing_operand
            || self.is_range_label()
            || self.is_conversion()
            || self.is_clamped()
            || self.mixes_percentages()
    }

    fn left_tokens(&self) -> &[ProseToken<'a>] {
        &self.tokens[self.left.tokens.clone()]
    }

    /// Whether the left side labels die results, as in `1-3 = 1 wound` and `4/5 = 2 ticks`.
    fn is_range_label(&self) -> bool {
        let iter_operators = || {
            self.left_tokens().windows(2).filter(|pair| matches!(pair[0].kind, ProseTokenKind::Operator(_)))
        };
        let is_slash_separated = iter_operators()
            .all(|pair| pair[0].text == "/" && !pair[1].has_leading_space)
            && self.left_tokens().iter().all(|token| token.kind != ProseTokenKind::OpenBracket);
        self.left.value.is_negative() && self.left.operator_count == 1 && !self.right.value.is_negative()
            || is_slash_separated && (self.left.operator_count > 1 || self.left.value < 2.into())
    }

    /// Whether the equation is a unit conversion, `2 × 30 minutes = 1 hour`, or a table lookup, `8 + 6 = +2`. In
    /// both, the two sides differ widely.
    fn is_conversion(&self) -> bool {
        let right = &self.tokens[self.right.tokens.clone()];
        let (left_units, unit) = (collect_units(self.left_tokens()), collect_units(right).into_iter().next());
        let has_other_unit = unit.is_some_and(|unit| {
            left_units.is_empty() || left_units.iter().any(|left_unit| *left_unit != unit)
        });
        let (value, stated) = (self.left.value.to_f64(), self.right.value.to_f64());
        let has_large_deviation = !(0.6..=1.6).contains(&(stated / value));
        has_large_deviation
            && (has_other_unit || right[0].kind != ProseTokenKind::Number && (stated - value).abs() > 2.0)
    }

    /// Whether the result is clamped: `2 − 5 = 0`, or the sentence mentions a minimum or a maximum.
    fn is_clamped(&self) -> bool {
        let is_limit_keyword = |word: String| {
            word != "minus"
                && ["min", "max", "cap", "least", "most"].iter().any(|keyword| word.starts_with(keyword))
        };
        self.iter_context_words().any(is_limit_keyword)
            || self.left.value.is_negative() && self.right.value.is_zero()
    }

    /// Whether percentages are mixed with plain numbers, as in `200 + 10% = 220` and `55 + 20 = 75%`.
    fn mixes_percentages(&self) -> bool {
        let iter_numbers = || self.left_tokens().iter().filter(|token| token.kind == ProseTokenKind::Number);
        match iter_numbers().filter(|number| number.text.ends_with('%')).count() {
            0 => {
                self.result_token().text.ends_with('%')
                    && (self.left.value.to_f64() - self.right.value.to_f64() * 100.0).abs() < 1.0
            }
            percentage_count => {
                percentage_count < iter_numbers().count() && self.left.display_text.contains(['+', '−'])
            }
        }
    }

    /// Returns the finding's message and its working.
    fn format_error(&self) -> (String, String) {
        let Self { left, right, rounding, .. } = self;
        let is_percentage = left.display_text.contains('%') && right.display_text.ends_with('%');
        let rounded =
            rounding.filter(|_| !is_percentage).map_or(left.value.clone(), |mode| left.value.round(mode));
        let format_number = |number: &Number| match number.checked_mul(&100.into()).filter(|_| is_percentage)
        {
            Some(percent) => format!("{percent}%"),
            None => number.to_string(),
        };
        let direction = if rounded < left.value { "down" } else { "up" };
        let note =
            if rounded == left.value { String::new() } else { format!(", rounded {direction} to {rounded}") };
        let message =
            format!("the expression evaluates to {}, not {}", format_number(&rounded), right.display_text);
        (message, format!("{} = {}{note}", left.display_text, format_number(&left.value)))
    }
}

/// Returns the lowercase word after each number in `tokens`.
fn collect_units(tokens: &[ProseToken]) -> Vec<String> {
    let labeled_numbers = tokens
        .windows(2)
        .filter(|pair| pair[0].kind == ProseTokenKind::Number && pair[1].kind == ProseTokenKind::Word);
    labeled_numbers.map(|pair| pair[1].text.to_lowercase()).collect()
}
