//! A word or a short phrase typed twice.

use super::manuscript::{Gap, Manuscript, Token};
use super::tokens::Case;
use crate::check::defect::Defect;
use crate::check::printed_text::Role;
use crate::finding::{Code, Finding, Severity};

/// A repeated word.
pub(in crate::check) static DOUBLED_WORD: Code = Code {
    name: "doubled-word",
    severity: Severity::Note,
    explanation: "A word or a short phrase is typed twice in a row, as in `open the the door`, often at the end of \
        one line and the start of the next.\n\nDelete the repetition. `--fix` does so for words such as `the`, \
        which are never repeated on purpose.",
};

const MAX_PHRASE_LENGTH: usize = 4;

/// Words whose repetition is grammatical in English, German, Dutch, French, Italian or Spanish.
const REPEATABLE_WORDS: [&str; 32] = [
    "had", "that", "very", "really", "long", "far", "many", "no", "so", "ha", "blah", "bye", "knock", "tsk",
    "her", "much", "die", "der", "das", "den", "sie", "dat", "je", "zijn", "nous", "vous", "piano", "via",
    "man", "poco", "muy", "det",
];
/// English words whose repetition is always a mistake.
const UNREPEATABLE_WORDS: [&str; 14] =
    ["the", "a", "an", "of", "and", "or", "with", "from", "your", "their", "its", "be", "are", "if"];

pub(super) fn check_doubled_words(manuscript: &Manuscript) -> Vec<Finding> {
    manuscript.check_tokens(&DOUBLED_WORD, |index| {
        (1..=MAX_PHRASE_LENGTH).find_map(|length| find_repetition(manuscript, index, length))
    })
}

/// Checks whether the `length` tokens from `index` occur again directly after them.
fn find_repetition(manuscript: &Manuscript, index: usize, length: usize) -> Option<Defect> {
    let tokens = manuscript.tokens.get(index..index + 2 * length)?;
    let (first, second) = tokens.split_at(length);
    let is_same = |(a, b): (&Token, &Token)| a.word_id == b.word_id;
    if !first.iter().zip(second).all(is_same) || tokens[1..].iter().any(|token| token.gap != Gap::Space) {
        return None;
    }
    let (start, end) = (&tokens[0], &tokens[2 * length - 1]);
    let (printed, word) = (&manuscript.texts[start.text_index], manuscript.get_word(start));
    let range = start.range.start..end.range.end;
    let is_certain = length == 1
        && manuscript.is_english
        && UNREPEATABLE_WORDS.contains(&word.text.as_str())
        && second[0].case == Case::Lower;
    let phrase = manuscript.get_typed_text(start, &first[length - 1]);
    let is_same_case = second.iter().zip(first).all(|(a, b)| a.case == b.case)
        || start.gap == Gap::SentenceStart && second[0].case == Case::Lower;
    // A name or a sound may be doubled, and so may a word whose second use starts a compound: `on on-hit effects`.
    let is_deliberate = REPEATABLE_WORDS.contains(&word.text.as_str()) && length == 1
        || word.text.chars().count() == 1 && !is_certain && length == 1
        || second[0].case != Case::Lower && (word.count < 10 || printed.context.role == Role::Cell)
        || start.case == Case::Other
        || start.gap == Gap::Hyphen
        || manuscript.tokens.get(index + 2 * length).is_some_and(|next| {
            next.gap == Gap::Hyphen && !is_certain
                || next.gap == Gap::Space && next.word_id == start.word_id && length == 1
        })
        || manuscript.get_previous_token(index).is_some_and(|previous| previous.word_id == end.word_id)
        || manuscript.split_around(end).1.starts_with(['\'', '’'])
        || length == 2
            && ["and", "by", "after", "upon", "to"]
                .iter()
                .any(|link| first.iter().any(|token| manuscript.get_word(token).text == *link))
            && manuscript.tokens.get(index + 4).is_some_and(|next| next.word_id == start.word_id)
        || length == 1
            && manuscript.count_pair(start.word_id, Gap::Space, start.word_id) > 2
            && !is_certain
            && word.count < 100;
    // A run-in heading may end with the word that starts its text.
    if is_deliberate || !is_same_case || !is_certain && !printed.is_in_one_segment(range.clone()) {
        return None;
    }
    let defect = Defect::new(range, format!("`{phrase}` is repeated"));
    Some(if is_certain { defect.with_fix(phrase) } else { defect.with_suggestion(phrase) })
}
