//! Substitutes typographic quotes for ASCII quotes. Only the glyphs change: copy and search use the source text.

/// Prefixed to text that follows other text without a space, so that a leading quote is a closing quote.
pub(super) const WORD_JOINER: &str = "\u{2060}";

/// Returns the character to render for `character`, which is at `offset` in `word`.
pub(super) fn substitute_quote(word: &str, offset: usize, character: char, quotes: [char; 2]) -> char {
    if !matches!(character, '"' | '\'') {
        return character;
    }
    let (prefix, suffix) = (&word[..offset], &word[offset + 1..]);
    let is_opening = prefix.chars().all(|c| "([{—–/\"'“‘".contains(c));
    // After a digit, a quote may denote feet or inches, unless it is a possessive or closes a quote in `prefix`.
    let is_unit_mark = prefix.ends_with(|c: char| c.is_ascii_digit())
        && !suffix.starts_with('s')
        && !prefix.contains(character);
    match character {
        _ if is_unit_mark => character,
        '"' => quotes[usize::from(!is_opening)],
        _ if is_opening && !suffix.starts_with(|c: char| c.is_ascii_digit()) && quotes[0] == '“' => '‘',
        _ => '’',
    }
}

#[cfg(test)]
mod tests {
    use super::{WORD_JOINER, substitute_quote};
    use crate::locale::Locale;

    #[test]
    fn substitutes_quotes_and_preserves_unit_marks() {
        let convert_quotes = |word: &str, language| -> String {
            let quotes = Locale::from_tag(Some(language)).load_quotes();
            word.char_indices().map(|(offset, c)| substitute_quote(word, offset, c, quotes)).collect()
        };
        assert_eq!(convert_quotes("(\"don't\")", "en"), "(“don’t”)");
        assert_eq!(convert_quotes("\"ja\"", "de"), "„ja“");
        assert_eq!(convert_quotes("5'10\"", "en"), "5'10\"");
        assert_eq!(convert_quotes("d20's", "en"), "d20’s");
        assert_eq!(convert_quotes(&format!("{WORD_JOINER}'s"), "en"), format!("{WORD_JOINER}’s"));
    }
}
