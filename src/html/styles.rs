//! Detects syntax errors in custom style sheets that make a browser silently discard the following rules.

use crate::finding::{Code, Finding, Severity};
use crate::source::{SourceFile, Span};

/// A style sheet has an unbalanced delimiter.
pub(super) static BAD_STYLE: Code = Code {
    name: "bad-style",
    severity: Severity::Error,
    explanation: "A style sheet in the book's `templates/site/` has an unclosed bracket, string or comment, \
        or an unmatched closing bracket. A browser would discard the rules after it.\n\nIn `h1 { color: \
        teal;` the `}` is missing. Add it.",
};

pub(super) fn check_style_sheet(file: &SourceFile) -> Result<(), Finding> {
    let text = &file.text;
    let create_error = |offset: usize, message: String| {
        Err(BAD_STYLE.create_finding(Span::new(file.id, offset..offset + 1), message))
    };
    let mut open_brackets = Vec::new();
    let mut quote = None;
    let mut bytes = text.bytes().enumerate().peekable();
    while let Some((offset, byte)) = bytes.next() {
        match (quote, byte) {
            (_, b'\\') => {
                bytes.next_if(|&(_, next_byte)| next_byte == b'\r');
                bytes.next();
            }
            (Some((_, quote_byte)), _) if byte == quote_byte => quote = None,
            (Some(_), b'\n') => break,
            (Some(_), _) => {}
            (None, b'"' | b'\'') => quote = Some((offset, byte)),
            (None, b'/') if text[offset..].starts_with("/*") => match text[offset + 2..].find("*/") {
                Some(length) => drop(bytes.nth(length + 2)),
                None => return create_error(offset, "unclosed comment: expected `*/`".into()),
            },
            (None, b'{') => open_brackets.push((offset, b'}')),
            (None, b'(') => open_brackets.push((offset, b')')),
            (None, b'[') => open_brackets.push((offset, b']')),
            (None, b'}' | b')' | b']') => match open_brackets.last() {
                Some(&(_, closing_byte)) if closing_byte == byte => drop(open_brackets.pop()),
                Some(_) if byte == b'}' => break,
                _ => return create_error(offset, format!("unmatched closing `{}`", char::from(byte))),
            },
            _ => {}
        }
    }
    match quote.or(open_brackets.pop()) {
        Some((offset, _)) => create_error(offset, format!("unclosed `{}`", &text[offset..=offset])),
        None => Ok(()),
    }
}
