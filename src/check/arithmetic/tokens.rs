//! Tokenizes a sentence into numbers, operators and words.

use std::ops::Range;

use crate::dice::Term;
use crate::locale::VOCABULARY;

/// One token of a sentence.
#[derive(Debug, Clone)]
pub(super) struct ProseToken<'a> {
    pub(super) kind: ProseTokenKind,
    pub(super) text: &'a str,
    pub(super) range: Range<usize>,
    /// Whether whitespace precedes it.
    pub(super) has_leading_space: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ProseTokenKind {
    Number,
    /// An operator, normalized to `+`, `-`, `*` or `/`.
    Operator(char),
    Equals,
    OpenBracket,
    CloseBracket,
    Word,
    /// An unsupported operand or operation, such as dice, an exponent or "half".
    Unknown,
    /// Punctuation that terminates an expression.
    Delimiter,
}

pub(super) fn tokenize(text: &str) -> Vec<ProseToken<'_>> {
    let mut tokens: Vec<ProseToken> = Vec::new();
    let mut offset = 0;
    while let Some(first_char) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let (kind, length) = match first_char {
            _ if first_char.is_whitespace() && first_char != '\n' => {
                offset += first_char.len_utf8();
                continue;
            }
            _ if let Some(term) = Term::parse(rest) => (ProseTokenKind::Unknown, term.length),
            _ if first_char.is_numeric() => scan_number(rest),
            'x' | 'X' if rest[1..].trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '(') => {
                (ProseTokenKind::Operator('*'), 1)
            }
            _ if rest.starts_with("of ")
                && tokens
                    .last()
                    .is_some_and(|last| last.kind == ProseTokenKind::Number && last.text.ends_with('%')) =>
            {
                (ProseTokenKind::Operator('*'), 2)
            }
            _ if first_char.is_alphabetic() => scan_word(rest),
            _ if rest.starts_with("->") || rest.starts_with("=>") || rest.starts_with("--") => {
                (ProseTokenKind::Delimiter, 2)
            }
            // The periods in "30 ft. + 10 ft. = 40 ft." do not end a sentence.
            '.' if [". + ", ". − ", ". - ", ". × ", ". x ", ". / ", ". = "]
                .iter()
                .any(|operator_text| rest.starts_with(operator_text)) =>
            {
                (ProseTokenKind::Word, 1)
            }
            _ => (classify_symbol(first_char), first_char.len_utf8()),
        };
        let has_leading_space = text[..offset].ends_with(char::is_whitespace);
        tokens.push(ProseToken {
            kind,
            text: &rest[..length],
            range: offset..offset + length,
            has_leading_space,
        });
        offset += length;
    }
    tokens
}

fn classify_symbol(symbol: char) -> ProseTokenKind {
    match symbol {
        '+' => ProseTokenKind::Operator('+'),
        '-' | '−' | '–' => ProseTokenKind::Operator('-'),
        '*' | '×' | '·' | '⋅' | '✕' => ProseTokenKind::Operator('*'),
        '/' | '÷' | '⁄' => ProseTokenKind::Operator('/'),
        '=' => ProseTokenKind::Equals,
        '(' | '[' => ProseTokenKind::OpenBracket,
        ')' | ']' => ProseTokenKind::CloseBracket,
        '$' | '£' | '€' | '\'' | '’' | '"' | '“' | '”' | '&' | '_' => ProseTokenKind::Word,
        '^' | '√' | '%' | '<' | '>' | '≤' | '≥' | '±' | '⌊' | '⌋' | '⌈' | '⌉' | '~' | '…' | '\\' => {
            ProseTokenKind::Unknown
        }
        _ => ProseTokenKind::Delimiter,
    }
}

fn scan_number(text: &str) -> (ProseTokenKind, usize) {
    let continues_token = |&(offset, c): &(usize, char)| {
        c.is_numeric()
            || ".,\u{202f}".contains(c)
                && text[offset + c.len_utf8()..].starts_with(|c: char| c.is_ascii_digit())
    };
    let length =
        text.char_indices().find(|next| !continues_token(next)).map_or(text.len(), |(offset, _)| offset);
    let rest = &text[length..];
    let suffix_length = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
    match &rest[..suffix_length] {
        _ if rest.starts_with('%') => (ProseTokenKind::Number, length + 1),
        "st" | "nd" | "rd" | "th" => (ProseTokenKind::Word, length + suffix_length),
        suffix
            if !suffix.starts_with('x')
                && (suffix.contains(char::is_numeric) || ["k", "K"].contains(&suffix)) =>
        {
            (ProseTokenKind::Unknown, length + suffix_length)
        }
        _ => (ProseTokenKind::Number, length),
    }
}

fn scan_word(text: &str) -> (ProseTokenKind, usize) {
    let continues_token = |&(offset, c): &(usize, char)| {
        c.is_alphanumeric() || c == '-' && text[offset + 1..].starts_with(char::is_alphabetic)
    };
    let length =
        text.char_indices().find(|next| !continues_token(next)).map_or(text.len(), |(offset, _)| offset);
    let scan_by_operator = |operator| {
        if text[length..].starts_with(" by ") {
            (ProseTokenKind::Operator(operator), length + 3)
        } else {
            (ProseTokenKind::Unknown, length)
        }
    };
    match text[..length].to_lowercase().as_str() {
        "plus" => (ProseTokenKind::Operator('+'), length),
        "minus" => (ProseTokenKind::Operator('-'), length),
        "times" => (ProseTokenKind::Operator('*'), length),
        "multiplied" => scan_by_operator('*'),
        "divided" => scan_by_operator('/'),
        "equals" => (ProseTokenKind::Equals, length),
        word if word.contains(char::is_numeric) || VOCABULARY.unsupported_operations.contains(&word) => {
            (ProseTokenKind::Unknown, length)
        }
        _ => (ProseTokenKind::Word, length),
    }
}
