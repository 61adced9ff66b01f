//! The typing errors that turn one word into another.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::FxBuildHasher;

/// The length in bytes above which a token is not a word.
pub(super) const MAX_WORD_BYTES: usize = 48;
const KEYBOARD_ROWS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const SIMILAR_LETTERS: [&str; 8] = ["il", "cs", "ck", "sz", "dt", "gj", "mn", "bp"];

/// The kinds of error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum EditKind {
    /// `lantren`
    Transposition,
    /// `adress`, `lanttern`
    Doubling,
    /// `lanern`
    Omission,
    /// `lantrern`
    Insertion,
    /// `lanturn`
    WrongVowel,
    /// A neighbouring key, or a letter with a similar sound or shape: `lantetn`.
    NearLetter,
    /// `lanfern`
    WrongLetter,
}

/// One error.
#[derive(Debug, Clone, Copy)]
pub(super) struct Edit {
    pub(super) kind: EditKind,
    pub(super) is_at_start: bool,
    pub(super) is_at_end: bool,
}

pub(super) fn is_vowel(letter: char) -> bool {
    "aeiouy".contains(letter)
}

/// Returns the single error that turns `intended` into `typed`.
pub(super) fn classify_edit(typed: &str, intended: &str) -> Option<Edit> {
    let (typed, intended): (Vec<_>, Vec<_>) = (typed.chars().collect(), intended.chars().collect());
    let prefix_length = typed.iter().zip(&intended).take_while(|(a, b)| a == b).count();
    let (typed_rest, intended_rest) = (&typed[prefix_length..], &intended[prefix_length..]);
    let suffix_length =
        typed_rest.iter().rev().zip(intended_rest.iter().rev()).take_while(|(a, b)| a == b).count();
    let previous = typed[..prefix_length].last();
    let kind = match (
        &typed_rest[..typed_rest.len() - suffix_length],
        &intended_rest[..intended_rest.len() - suffix_length],
    ) {
        ([a, b], [c, d]) if (a, b) == (d, c) => EditKind::Transposition,
        ([letter], []) | ([], [letter]) if previous == Some(letter) => EditKind::Doubling,
        ([], [_]) => EditKind::Omission,
        ([_], []) => EditKind::Insertion,
        (&[a], &[b]) if is_vowel(a) && is_vowel(b) => EditKind::WrongVowel,
        (&[a], &[b]) if are_near_letters(a, b) => EditKind::NearLetter,
        ([_], [_]) => EditKind::WrongLetter,
        _ => return None,
    };
    Some(Edit { kind, is_at_start: prefix_length == 0, is_at_end: suffix_length == 0 })
}

fn are_near_letters(a: char, b: char) -> bool {
    let pairs =
        KEYBOARD_ROWS.iter().chain(&SIMILAR_LETTERS).flat_map(|row| row.chars().zip(row.chars().skip(1)));
    pairs.into_iter().any(|pair| pair == (a, b) || pair == (b, a))
}

/// Finds the words near a given one in logarithmic time: two words that are one edit apart are equal once at most
/// one letter is deleted from each. It holds the sorted hashes of those deletions, each with its word's id.
#[derive(Default)]
pub(super) struct SimilarWordIndex(Vec<(u64, usize)>);

impl SimilarWordIndex {
    pub(super) fn new<'a>(words: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let mut entries: Vec<_> =
            words.flat_map(|(id, word)| hash_deletions(word).map(move |hash| (hash, id))).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// Returns the ids of all words within one edit of `word`, and of some within two, with duplicates.
    pub(super) fn find_ids(&self, word: &str) -> impl Iterator<Item = usize> {
        /// Bounds the work in a generated vocabulary.
        const MAX_MATCHES_PER_DELETION: usize = 64;
        hash_deletions(word).flat_map(|hash| {
            let entries = &self.0[self.0.partition_point(|entry| entry.0 < hash)..];
            entries
                .iter()
                .take(MAX_MATCHES_PER_DELETION)
                .take_while(move |entry| entry.0 == hash)
                .map(|entry| entry.1)
        })
    }
}

/// Hashes `word`, and `word` without each of its letters.
fn hash_deletions(word: &str) -> impl Iterator<Item = u64> {
    let deletions = word.char_indices().map(|(offset, letter)| offset..offset + letter.len_utf8());
    deletions.chain(std::iter::once(0..0)).take_while(|_| word.len() <= MAX_WORD_BYTES).map(|deleted| {
        let mut hasher = FxBuildHasher.build_hasher();
        word[..deleted.start]
            .bytes()
            .chain(word[deleted.end..].bytes())
            .for_each(|byte| hasher.write_u8(byte));
        hasher.finish()
    })
}
