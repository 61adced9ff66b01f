//! The catalogue section with the words that spell numbers.

use indexmap::IndexMap;
use serde::Deserialize;

use super::Locale;

/// One language's number words. Each string is a space-separated list of lower-case forms, the usual one first.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NumberWords {
    /// Words that add, keyed by their value, such as `20` or `1/2`.
    values: IndexMap<String, String>,
    /// Words that scale the preceding value, such as "hundred", keyed likewise.
    multipliers: IndexMap<String, String>,
    conjunctions: String,
    minus: String,
    /// One ordinal for each integer from 0.
    #[serde(default)]
    pub ordinals: Vec<String>,
    /// One adverb such as "twice" for each integer from 0.
    #[serde(default)]
    pub frequencies: Vec<String>,
}

/// The meaning of a number word, or of one part of a compound such as "einundzwanzig".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Morpheme<'a> {
    /// Adds this integer or fraction.
    Value(&'a str),
    /// Scales the preceding value by this integer or fraction.
    Multiplier(&'a str),
    /// Joins two parts, as "and" does.
    Conjunction,
    /// Negates the number that follows.
    Minus,
}

/// An upper bound on the length of a number word, which limits the backtracking in [`NumberWords::segment_word`].
const MAX_WORD_BYTES: usize = 80;

impl NumberWords {
    /// The canonical word for `value`, if it is a single word.
    pub fn spell_value(&self, value: &str) -> Option<&str> {
        self.values.get(value)?.split(' ').next()
    }

    /// The canonical word that scales by `value`, such as "hundred".
    pub fn spell_multiplier(&self, value: &str) -> Option<&str> {
        self.multipliers.get(value)?.split(' ').next()
    }

    /// Splits the lower-case `word` into morphemes. `None` if any part of it is unrecognized.
    pub fn segment_word(&self, word: &str) -> Option<Vec<Morpheme<'_>>> {
        if word.is_empty() || word.len() > MAX_WORD_BYTES {
            return word.is_empty().then(Vec::new);
        }
        let values = self.values.iter().map(|(value, forms)| (Morpheme::Value(value), forms));
        let multipliers = self.multipliers.iter().map(|(value, forms)| (Morpheme::Multiplier(value), forms));
        let particles = [(Morpheme::Conjunction, &self.conjunctions), (Morpheme::Minus, &self.minus)];
        let forms = values.chain(multipliers).chain(particles);
        let mut prefixes: Vec<_> = forms
            .flat_map(|(morpheme, forms)| forms.split(' ').map(move |form| (morpheme, form)))
            .filter_map(|(morpheme, form)| Some((morpheme, word.strip_prefix(form)?)))
            .collect();
        prefixes.sort_by_key(|(_, suffix)| suffix.len());
        prefixes
            .into_iter()
            .find_map(|(morpheme, suffix)| Some([vec![morpheme], self.segment_word(suffix)?].concat()))
    }
}

impl Locale {
    /// Whether the lower-case `word` is the language's "and".
    pub fn is_conjunction(self, word: &str) -> bool {
        self.load_number_words().is_some_and(|words| words.conjunctions.split(' ').next() == Some(word))
    }

    /// The language's number words, if Rulesmith has them.
    pub fn load_number_words(self) -> Option<&'static NumberWords> {
        self.load_catalog()?.number_words.as_ref()
    }
}
