//! CSS syntax: comments, declarations and functions.

use std::borrow::Cow;
use std::ops::Range;

/// The offset of the first of `delimiters` that is outside strings and brackets.
pub(super) fn find_delimiter(text: &str, delimiters: &[u8]) -> Option<usize> {
    let (mut depth, mut quote) = (0usize, None);
    let mut bytes = text.bytes().enumerate();
    while let Some((index, byte)) = bytes.next() {
        match (quote, byte) {
            (_, b'\\') => drop(bytes.next()),
            (Some(open_quote), _) => quote = quote.filter(|_| byte != open_quote),
            _ if depth == 0 && delimiters.contains(&byte) => return Some(index),
            (_, b'"' | b'\'') => quote = Some(byte),
            (_, b'(' | b'[' | b'{') => depth += 1,
            (_, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// Splits `text` at the first top-level `delimiter`. Both parts are trimmed.
pub(super) fn split_first(text: &str, delimiter: u8) -> (&str, Option<&str>) {
    match find_delimiter(text, &[delimiter]) {
        Some(index) => (text[..index].trim(), Some(text[index + 1..].trim())),
        None => (text.trim(), None),
    }
}

/// Splits `text` at every top-level `delimiter`.
pub(super) fn split_list(text: &str, delimiter: u8) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(split_first(text, delimiter)), move |(_, rest)| {
        Some(split_first((*rest)?, delimiter))
    })
    .map(|(item, _)| item)
}

pub(super) fn strip_comments(text: &str) -> Cow<'_, str> {
    if !text.contains("/*") {
        return text.into();
    }
    let mut output = Vec::with_capacity(text.len());
    let (mut rest, mut quote) = (text.as_bytes(), None);
    while let [byte, tail @ ..] = rest {
        rest = tail;
        match (quote, *byte) {
            (None, b'/') if let Some(comment) = tail.strip_prefix(b"*") => {
                rest = memchr::memmem::find(comment, b"*/").map_or(&[], |end| &comment[end + 2..]);
                continue;
            }
            (None, b'"' | b'\'') => quote = Some(*byte),
            (Some(open_quote), _) if open_quote == *byte && output.last() != Some(&b'\\') => quote = None,
            _ => {}
        }
        output.push(*byte);
    }
    String::from_utf8_lossy(&output).into_owned().into()
}

/// One `name: value` pair.
#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    pub(super) name: &'a str,
    pub(super) value: &'a str,
    pub(super) is_important: bool,
}

pub(super) fn parse_declarations(block: &str) -> impl Iterator<Item = Declaration<'_>> {
    split_list(block, b';').filter_map(|declaration| {
        let (name, value) = declaration.split_once(':')?;
        // `name` may follow a comment in a `style` attribute.
        let name = name.rsplit_once("*/").map_or(name, |(_, name)| name);
        let (value, priority) = split_first(value, b'!');
        let value = value
            .strip_suffix("*/")
            .and_then(|value| value.split_once("/*"))
            .map_or(value, |(value, _)| value.trim());
        Some(Declaration { name: name.trim(), value, is_important: priority.is_some() })
    })
}

/// The range and the arguments of each outermost call of `function`, a lower-case name.
pub(super) fn find_calls<'a>(
    text: &'a str,
    function: &'a str,
) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let open_offset = offset + text.get(offset..)?.find('(')?;
            offset = open_offset + 1;
            let start = open_offset.saturating_sub(function.len());
            if text.get(start..open_offset).is_some_and(|name| name.eq_ignore_ascii_case(function)) {
                let close_offset =
                    find_delimiter(&text[offset..], b")").map_or(text.len(), |length| offset + length);
                offset = text.len().min(close_offset + 1);
                return Some((start..offset, text[open_offset + 1..close_offset].trim()));
            }
        }
    })
}

/// Replaces each outermost call of `function` for which `replace`, given its arguments, returns a value.
pub(super) fn replace_calls<'a>(
    text: &'a str,
    function: &str,
    mut replace: impl FnMut(&str) -> Option<String>,
) -> Cow<'a, str> {
    let (mut output, mut copied_length) = (String::new(), 0);
    for (range, arguments) in find_calls(text, function) {
        if let Some(replacement) = replace(arguments) {
            output.extend([&text[copied_length..range.start], &replacement]);
            copied_length = range.end;
        }
    }
    if copied_length == 0 { text.into() } else { (output + &text[copied_length..]).into() }
}

pub(super) fn unquote(text: &str) -> &str {
    text.trim_matches(['"', '\'']).trim()
}

/// The `id` in each `url(#id)`.
pub(super) fn find_fragment_urls(text: &str) -> impl Iterator<Item = &str> {
    find_calls(text, "url").filter_map(|(_, url)| unquote(url).strip_prefix('#'))
}
