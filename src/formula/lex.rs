//! The formula tokenizer.

use std::ops::Range;

use super::syntax::Operator;
use crate::dice::{NotationError, Pool, Term};
use crate::locale::Comma;
use crate::number::Number;
use crate::number::{Arithmetic, Comparison};
use crate::source::limits;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token<'a> {
    Number(Number),
    Dice(Pool),
    /// An identifier or a keyword. Only the parser can distinguish the attribute `IN` from the operator `in`.
    Word(&'a str),
    Text(&'a str),
    Operator(Operator),
    /// One of `( ) [ ] , .`
    Punctuation(char),
    End,
}

/// An error message and its byte range in the formula's text.
pub(super) type LexError = (String, Range<usize>);

/// Longer spellings come before their prefixes.
const OPERATORS: &[(&[&str], Operator)] = &[
    (&[".."], Operator::Range),
    (&["!=", "<>", "≠"], Operator::Compare(Comparison::Unequal)),
    (&["<=", "≤"], Operator::Compare(Comparison::AtMost)),
    (&[">=", "≥"], Operator::Compare(Comparison::AtLeast)),
    (&["==", "="], Operator::Compare(Comparison::Equal)),
    (&["<"], Operator::Compare(Comparison::Less)),
    (&[">"], Operator::Compare(Comparison::Greater)),
    (&["+"], Operator::Arithmetic(Arithmetic::Add)),
    (&["-", "−", "–"], Operator::Arithmetic(Arithmetic::Subtract)),
    (&["*", "×"], Operator::Arithmetic(Arithmetic::Multiply)),
    (&["/", "÷"], Operator::Arithmetic(Arithmetic::Divide)),
    (&["^"], Operator::Arithmetic(Arithmetic::Power)),
    (&["&"], Operator::Concatenate),
];

pub(super) fn tokenize(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, LexError> {
    let mut tokens: Vec<(Token<'_>, Range<usize>)> = Vec::new();
    let mut offset = 0;
    loop {
        let rest = text[offset..].trim_start();
        let start = text.len() - rest.len();
        let Some(first_char) = rest.chars().next() else {
            tokens.push((Token::End, offset..offset));
            return Ok(tokens);
        };
        if tokens.len() == limits::MAX_FORMULA_TOKENS {
            return Err((
                format!(
                    "the formula exceeds the limit of {} names, numbers and operators",
                    limits::MAX_FORMULA_TOKENS
                ),
                0..text.len(),
            ));
        }
        let (token, length) = lex_token(rest, first_char, tokens.last().map(|(token, _)| token))
            .map_err(|(message, range)| (message, start + range.start..start + range.end))?;
        offset = start + length;
        tokens.push((token, start..offset));
    }
}

fn lex_token<'a>(
    rest: &'a str,
    first_char: char,
    previous: Option<&Token<'_>>,
) -> Result<(Token<'a>, usize), LexError> {
    let word = &rest[..rest.find(|c: char| !is_word_char(c)).unwrap_or(rest.len())];
    if previous == Some(&Token::Punctuation('.')) && !word.is_empty() {
        return Ok((Token::Word(word), word.len()));
    }
    let follows_operand =
        matches!(previous, Some(Token::Dice(_) | Token::Number(_) | Token::Punctuation(')')));
    if follows_operand && starts_with_times_sign(rest) {
        return Ok((Token::Operator(Operator::Arithmetic(Arithmetic::Multiply)), 1));
    }
    if let Some(term) = Term::parse(rest)
        && (term.length >= word.len() || starts_with_times_sign(&rest[term.length..]))
    {
        // `T4` and `d6_table` may be identifiers. Name resolution parses them as dice if they are undefined.
        let may_be_name = !follows_operand
            && term.length == word.len()
            && (term.is_identifier() || matches!(term.pool, Err(NotationError::Unsupported(_))));
        if !may_be_name {
            let pool = term.pool.map_err(|error| (error.to_string(), 0..term.length))?;
            return Ok((Token::Dice(pool), term.length));
        }
    }
    let follows_value = matches!(previous, Some(Token::Word(_) | Token::Punctuation(')' | ']')));
    if word.bytes().all(|byte| byte.is_ascii_digit()) && (first_char != '.' || !follows_value) {
        let decimal_count = rest[word.len()..]
            .strip_prefix('.')
            .map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        let length = word.len() + if decimal_count > 0 { decimal_count + 1 } else { 0 };
        if length > 0 {
            let length = length + usize::from(rest[length..].starts_with('%'));
            let number = Number::parse_with_format(&rest[..length], Comma::Thousands).ok_or((
                format!("the number literal of {length} characters exceeds the size limit"),
                0..length,
            ))?;
            return Ok((Token::Number(number), length));
        }
    }
    if !word.is_empty() {
        let fraction = word.starts_with(char::is_numeric).then(|| word.parse().ok()).flatten();
        return Ok((fraction.map_or(Token::Word(word), Token::Number), word.len()));
    }
    for (spellings, operator) in OPERATORS {
        if let Some(spelling) = spellings.iter().find(|spelling| rest.starts_with(**spelling)) {
            return Ok((Token::Operator(*operator), spelling.len()));
        }
    }
    let closing_quotes: &[char] = match first_char {
        '(' | ')' | '[' | ']' | ',' | '.' => return Ok((Token::Punctuation(first_char), 1)),
        // Spreadsheets separate arguments with `;` in locales that use a decimal comma.
        ';' => return Ok((Token::Punctuation(','), 1)),
        '"' => &['"'],
        '“' | '”' | '„' => &['”', '“'],
        '\'' | '‘' => &['\'', '’'],
        _ => {
            return Err((
                format!("unexpected character `{first_char}` in formula"),
                0..first_char.len_utf8(),
            ));
        }
    };
    let quoted_text = &rest[first_char.len_utf8()..];
    let (end, closing_quote) = quoted_text
        .match_indices(closing_quotes)
        .next()
        .ok_or((format!("the opening quote `{first_char}` has no closing quote"), 0..rest.len()))?;
    Ok((Token::Text(&quoted_text[..end]), first_char.len_utf8() + end + closing_quote.len()))
}

/// Whether `text` starts with an `x` used as a multiplication sign, as in `2d6x10` and `1d10 x 10`.
fn starts_with_times_sign(text: &str) -> bool {
    text.strip_prefix(['x', 'X'])
        .is_some_and(|rest| rest.trim_start().starts_with(|next: char| next.is_ascii_digit() || next == '('))
}

fn is_word_char(c: char) -> bool {
    c == '_' || crate::data::is_letter(c)
}
