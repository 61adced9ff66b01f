//! Splits a text into words, skipping addresses, identifiers and dice.

use std::ops::Range;

/// The endings of file names and domain names.
const EXTENSIONS: [&str; 44] = [
    "app", "bat", "blog", "co", "com", "css", "csv", "de", "dev", "doc", "docx", "edu", "epub", "exe", "fi",
    "fr", "games", "gg", "gif", "gov", "htm", "html", "info", "io", "jpeg", "jpg", "js", "json", "md", "mdx",
    "net", "org", "pdf", "png", "py", "svg", "toml", "txt", "uk", "webp", "xlsx", "yaml", "yml", "zip",
];

/// The words whose `'s` is a verb, and stays part of the token.
const CONTRACTING_WORDS: [&str; 9] = ["it", "he", "she", "let", "who", "that", "there", "here", "what"];

/// The letter case of a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Lower,
    Capitalized,
    Upper,
    /// `McCoy`, and the scripts that have no case.
    Other,
}

impl Case {
    pub(super) fn detect(word: &str) -> Self {
        let mut letters = word.chars();
        let Some(first) = letters.next() else { return Self::Other };
        let rest = letters.as_str();
        match (first.is_uppercase(), rest.contains(char::is_uppercase)) {
            (false, false) if first.is_lowercase() => Self::Lower,
            (true, false) => Self::Capitalized,
            (true, true) if !rest.contains(char::is_lowercase) => Self::Upper,
            _ => Self::Other,
        }
    }

    /// Returns the lower-case `word` in this case.
    pub(super) fn apply_to(self, word: &str) -> String {
        match self {
            Self::Upper => word.to_uppercase(),
            Self::Capitalized => {
                let mut letters = word.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            }
            Self::Lower | Self::Other => word.into(),
        }
    }
}

/// Iterates over the parts of `text` between whitespace that are prose, each with its offset.
fn iter_prose_chunks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let chunks = text.split_whitespace().filter(|chunk| !is_technical(chunk));
    chunks.map(|chunk| (chunk.as_ptr().addr() - text.as_ptr().addr(), chunk))
}

/// Whether `chunk` is an address, a file name, an identifier or markup.
pub(super) fn is_technical(chunk: &str) -> bool {
    if chunk.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return false;
    }
    let has_extension = || {
        let suffixes =
            chunk.split('.').skip(1).filter_map(|suffix| suffix.split(|c: char| !c.is_alphanumeric()).next());
        suffixes.into_iter().any(|suffix| EXTENSIONS.contains(&suffix))
    };
    chunk.contains(['@', '\\', '{', '}', '=', '|', '#', '<', '>', '$', '&'])
        || chunk.trim_matches(|c: char| !c.is_alphanumeric()).contains(['_', '%'])
        || chunk.starts_with(['/', ':']) && chunk.len() > 2
        || chunk.contains('/')
            && (chunk.contains("//") || chunk.starts_with("r/") || chunk.trim_end_matches(':').contains(':'))
        || chunk.matches(':').count() > 1 && !chunk.ends_with(':')
        || has_extension()
}

/// Calls `visit` with the range of each word of `text` that has no digit, without a possessive `'s`.
pub(super) fn visit_words(text: &str, mut visit: impl FnMut(Range<usize>)) {
    let is_apostrophe = |c: char| matches!(c, '\'' | '’');
    // The soft hyphen and the combining accents are part of a word.
    let is_separator =
        |c: char| !(c.is_alphanumeric() || is_apostrophe(c) || matches!(c, '\u{ad}' | '\u{300}'..='\u{36f}'));
    for (chunk_offset, chunk) in iter_prose_chunks(text) {
        for part in chunk.split(is_separator) {
            let word = part.trim_matches(|c| is_apostrophe(c) || c == '\u{ad}');
            let stem = word.strip_suffix(['s', 'S']).and_then(|word| word.strip_suffix(is_apostrophe));
            let owner =
                stem.filter(|stem| !CONTRACTING_WORDS.iter().any(|word| stem.eq_ignore_ascii_case(word)));
            let word = owner.unwrap_or(word);
            if !word.is_empty() && !word.contains(char::is_numeric) {
                let start = chunk_offset + word.as_ptr().addr() - chunk.as_ptr().addr();
                visit(start..start + word.len());
            }
        }
    }
}

/// Replaces the content of `normalized` with the form of `word` under which it is counted and looked up.
pub(super) fn normalize_word(word: &str, normalized: &mut String) {
    normalized.clear();
    if word.is_ascii() {
        normalized.push_str(word);
        normalized.make_ascii_lowercase();
    } else {
        let lowercase = word.replace('’', "'").replace('\u{ad}', "").to_lowercase();
        normalized.push_str(&icu_normalizer::ComposingNormalizerBorrowed::new_nfc().normalize(&lowercase));
    }
}
