//! The lexical syntax of JSX: tags, and expressions in braces.

use super::{ComponentTag, TagKind};

/// The maximum length of a tag or an expression, which keeps a scan linear. A stat block may be written as attributes.
const MAX_EXPRESSION_BYTES: usize = 20_000;

/// Returns the length of the expression in braces that `text` starts with.
pub(super) fn measure_expression(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut previous) = (0_usize, None, b' ');
    let position = text.bytes().take(MAX_EXPRESSION_BYTES).position(|byte| {
        match (quote, byte) {
            _ if previous == b'\\' => {}
            (Some(b'"' | b'\''), b'\n') => quote = None,
            (Some(_), _) => quote = quote.filter(|&quote| quote != byte),
            // An apostrophe in the text of a nested element opens no string.
            (None, b'"' | b'\'' | b'`') if !previous.is_ascii_alphanumeric() => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        previous = byte;
        depth == 0
    });
    position.map(|position| position + 1)
}

/// Returns the content of `expression` if it is a string literal.
pub(super) fn parse_string(expression: &str) -> Option<&str> {
    let quote = expression.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    expression[1..].strip_suffix(quote).filter(|content| !content.contains(quote) && !content.contains("${"))
}

/// Iterates over the contents of the string literals in `expression`.
pub(super) fn iter_strings(mut expression: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = &expression[expression.find(['"', '\''])?..];
        let content;
        (content, expression) = rest[1..].split_once(&rest[..1])?;
        Some(content)
    })
}

/// Parses the tag at `start` in `text`. `evaluate` converts the expression of an attribute to its value.
pub(super) fn parse_tag<'a>(
    text: &'a str,
    start: usize,
    evaluate: impl Fn(&'a str) -> &'a str,
) -> Option<ComponentTag<'a>> {
    let split_name = |text: &'a str| {
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && !"._-:".contains(c)).unwrap_or(text.len()))
    };
    let source = &text[start..text.floor_char_boundary(start + MAX_EXPRESSION_BYTES)];
    let mut kind = if source.starts_with("</") { TagKind::End } else { TagKind::Start };
    let (name, mut rest) = split_name(source[1..].trim_start_matches('/'));
    if !name.starts_with(char::is_alphabetic) && !(name.is_empty() && rest.starts_with('>'))
        || name.contains(':')
    {
        return None;
    }
    let mut arguments = Vec::new();
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix("/>") {
            (kind, rest) = (TagKind::SelfClosing, after);
            break;
        } else if let Some(after) = rest.strip_prefix('>') {
            rest = after;
            break;
        } else if rest.starts_with('{') {
            rest = &rest[measure_expression(rest)?..];
            continue;
        }
        let (key, after) = Some(split_name(rest)).filter(|(key, _)| !key.is_empty())?;
        let value;
        (value, rest) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
            None => (&key[..0], after),
            Some(after) if after.starts_with('{') => {
                let (expression, rest) = after.split_at(measure_expression(after)?);
                (evaluate(expression[1..expression.len() - 1].trim()), rest)
            }
            Some(after) if after.starts_with(['"', '\'']) => after[1..].split_once(&after[..1])?,
            Some(_) => return None,
        };
        arguments.push((key, value));
    }
    Some(ComponentTag { name, arguments, kind, range: start..start + source.len() - rest.len() })
}
