//! Tokenizes text for comparison, ignoring letter case and sentence punctuation but not operators.

use ecow::EcoString;

use super::name::{is_letter, normalize_name};

/// Splits `text` into normalized words and significant symbols, so that `STR+2` differs from `STR-2` and `<5` from
/// `>5`, while `Jury-Rig` equals `jury rig`.
pub fn tokenize_text(text: &str) -> Vec<EcoString> {
    let mut tokens = Vec::new();
    let (mut rest, mut previous) = (text, None);
    while let Some(first_char) = rest.chars().next() {
        let word_length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
        let (token, tail) = rest.split_at(word_length.max(first_char.len_utf8()));
        if word_length > 0 {
            tokens.push(normalize_name(token));
        } else {
            tokens.extend(normalize_symbol(previous, first_char, tail.chars().next()).map(EcoString::from));
        }
        (rest, previous) = (tail, token.chars().next_back());
    }
    tokens
}

/// Returns the canonical form of `symbol`, or `None` if it is only punctuation between `previous` and `next`.
fn normalize_symbol(previous: Option<char>, symbol: char, next: Option<char>) -> Option<char> {
    let is_digit = |neighbor: Option<char>| neighbor.is_some_and(|c| c.is_ascii_digit());
    let joins_words = previous.is_some_and(is_letter) && next.is_some_and(char::is_alphabetic);
    match symbol {
        '-' | '‐' | '‑' | '–' | '/' if joins_words => None,
        '-' | '‐' | '‑' | '–' | '−' => Some('-'),
        '.' | ',' if is_digit(previous) && is_digit(next) => Some('.'),
        '!' | '"' | '\'' if is_digit(previous) => Some(symbol),
        '”' | '″' if is_digit(previous) => Some('"'),
        '’' | '′' if is_digit(previous) => Some('\''),
        '×' => Some('*'),
        _ if symbol.is_whitespace()
            || ".,;:!?¡¿…—_()[]{}\"'‘’“”„«»`、。，：；！？「」（）\u{ad}".contains(symbol) =>
        {
            None
        }
        _ => Some(symbol),
    }
}
