//! Splits a property value by CSS's rules.

/// Splits `text` at each separator that is outside parentheses and quotes, and omits empty parts.
fn split_top_level(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut parts = Vec::new();
    let (mut start, mut depth, mut quote, mut previous) = (0, 0usize, None, ' ');
    for (offset, character) in text.char_indices() {
        match (quote, character) {
            (Some(open), _) => quote = (open != character).then_some(open),
            // An apostrophe inside a file name opens no string.
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(character),
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            _ if depth == 0 && is_separator(character) => {
                parts.push(text[start..offset].trim());
                start = offset + character.len_utf8();
            }
            _ => {}
        }
        previous = character;
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

pub(super) fn split_words(text: &str) -> Vec<&str> {
    split_top_level(text, char::is_whitespace)
}

/// Splits `text` at each comma that is outside parentheses and quotes.
pub fn split_list(text: &str) -> Vec<&str> {
    split_top_level(text, |character| character == ',')
}

pub(super) fn strip_quotes(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

/// Returns the name and the argument text of `name(arguments)`.
pub(super) fn split_function(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix(')')?.split_once('(')
}

/// Returns the value of the keyword `text` in `keywords`.
pub(super) fn parse_keyword<T: Copy>(text: &str, keywords: &[(&str, T)]) -> Result<T, String> {
    let matching = keywords.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(text));
    matching.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = keywords.iter().map(|(keyword, _)| *keyword).collect();
        format!("expected one of {}, found `{text}`", names.join(", "))
    })
}

/// Parses a finite number followed by `suffix`.
pub(super) fn parse_number(text: &str, suffix: &str) -> Option<f32> {
    text.strip_suffix(suffix)?.trim().parse().ok().filter(|number: &f32| number.abs() < 1e5)
}
