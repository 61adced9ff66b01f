//! One word or term that the book spells in two ways.

use rustc_hash::FxHashMap;

use super::dictionary::Rank;
use super::manuscript::{Gap, Manuscript, Token, WordId};
use super::tokens::Case;
use crate::check::defect::Defect;
use crate::check::printed_text::Role;
use crate::finding::{Code, Finding, Severity};

/// A rare spelling of a word that the book usually spells otherwise.
pub(in crate::check) static INCONSISTENT_SPELLING: Code = Code {
    name: "inconsistent-spelling",
    severity: Severity::Note,
    explanation: "The book nearly always spells this word or term in another way: `armour` among many `armor`, \
        `spell-book` or `spell book` among many `spellbook`, or `Hit points` among many `Hit Points`.\n\n\
        Use the book's usual spelling. If both are meant, list the rare one under `spelling.words` in `book.yaml`.",
};

/// How many times as often the usual spelling must occur.
const MIN_RATIO: u32 = 3;
/// The same for capitals, which vary for more reasons.
const MIN_CAPITALIZATION_RATIO: u32 = 15;

/// The American and the British form of the parts in which words differ.
const DIALECT_PARTS: [(&str, &str); 12] = [
    ("or", "our"),
    ("iz", "is"),
    ("yz", "ys"),
    ("er", "re"),
    ("l", "ll"),
    ("ll", "l"),
    ("ense", "ence"),
    ("ay", "ey"),
    ("og", "ogue"),
    ("e", "ae"),
    ("ol", "oul"),
    ("ct", "xion"),
];

pub(super) fn check_variants(manuscript: &Manuscript) -> Vec<Finding> {
    let usual_dialect_ids = find_dialect_variants(manuscript);
    let joined_ids = index_compounds(manuscript);
    let mut capitalized_counts: FxHashMap<(WordId, WordId), [u32; 2]> = FxHashMap::default();
    for (first, second) in (1..manuscript.tokens.len()).filter_map(|index| get_term_pair(manuscript, index)) {
        let is_capitalized = first.case == Case::Capitalized && second.case == Case::Capitalized;
        capitalized_counts.entry((first.word_id, second.word_id)).or_default()
            [usize::from(is_capitalized)] += 1;
    }
    manuscript.check_tokens(&INCONSISTENT_SPELLING, |index| {
        let token = &manuscript.tokens[index];
        let report = |first: &Token, usual: String, count: u32| {
            let typed = manuscript.get_typed_text(first, token);
            let is_listed = manuscript.get_word(first).is_listed && manuscript.get_word(token).is_listed;
            let message = format!("`{typed}` is spelled `{usual}` {count} times elsewhere");
            (!is_listed)
                .then(|| Defect::new(first.range.start..token.range.end, message).with_suggestion(&usual))
        };
        if let Some(&usual_id) = usual_dialect_ids.get(&token.word_id) {
            let usual = &manuscript.words[usual_id];
            // A capital in the middle of a sentence may be a name: `Grey`.
            let is_name = token.case == Case::Capitalized
                && token.gap == Gap::Space
                && usual.lowercase_count == usual.count;
            return report(token, token.case.apply_to(&usual.text), usual.count).filter(|_| !is_name);
        }
        let previous = &manuscript.tokens[index.checked_sub(1)?];
        if matches!(token.gap, Gap::Space | Gap::Hyphen)
            && let Some(&joined_id) = joined_ids.get(&(previous.word_id, token.word_id))
        {
            let joined = &manuscript.words[joined_id];
            let is_rare =
                joined.count >= MIN_RATIO * manuscript.count_pair(previous.word_id, token.gap, token.word_id);
            // Two words often mean something other than their compound in the dictionary: `over land`.
            let is_same_term =
                token.gap == Gap::Hyphen || joined.rank > Rank::Common && previous.gap != Gap::Hyphen;
            return report(previous, previous.case.apply_to(&joined.text), joined.count)
                .filter(|_| is_rare && is_same_term);
        }
        let (first, second) = get_term_pair(manuscript, index)?;
        let [other_count, capitalized_count] = *capitalized_counts.get(&(first.word_id, second.word_id))?;
        let is_deviant = (first.case == Case::Lower || second.case == Case::Lower) && other_count <= 2;
        (is_deviant && capitalized_count >= MIN_CAPITALIZATION_RATIO * other_count).then(|| {
            let usual =
                [first, second].map(|token| Case::Capitalized.apply_to(&manuscript.get_word(token).text));
            report(first, usual.join(" "), capitalized_count)
        })?
    })
}

/// Returns the tokens at `index - 1` and `index`, if they may be a term in the middle of a sentence.
fn get_term_pair<'a>(manuscript: &'a Manuscript, index: usize) -> Option<(&'a Token, &'a Token)> {
    let (first, second) = (manuscript.get_previous_token(index)?, &manuscript.tokens[index]);
    let is_often_capitalized = |token: &Token| {
        let word = manuscript.get_word(token);
        word.count - word.lowercase_count >= MIN_CAPITALIZATION_RATIO
            && word.lowercase_count * 5 < word.count * 4
    };
    let is_in_sentence = || {
        manuscript.texts[first.text_index].context.role != Role::Title
            && manuscript.get_previous_token(index - 1).is_some_and(|before| before.case == Case::Lower)
    };
    (is_often_capitalized(first) && is_often_capitalized(second) && is_in_sentence())
        .then_some((first, second))
}

/// Maps each word to its spelling in the other dialect of English, if the book prefers that.
fn find_dialect_variants(manuscript: &Manuscript) -> FxHashMap<WordId, WordId> {
    let mut usual_ids = FxHashMap::default();
    for (american_id, american) in
        manuscript.words.iter().enumerate().filter(|(_, word)| manuscript.dictionary.is_american(&word.text))
    {
        for (american_part, british_part) in DIALECT_PARTS {
            for (offset, _) in american.text.match_indices(american_part) {
                let british =
                    [&american.text[..offset], british_part, &american.text[offset + american_part.len()..]]
                        .concat();
                let Some(british_id) =
                    manuscript.find_word_id(&british).filter(|_| manuscript.dictionary.is_british(&british))
                else {
                    continue;
                };
                let british_count = manuscript.words[british_id].count;
                if american.count >= 2 * british_count {
                    usual_ids.insert(british_id, american_id);
                } else if british_count >= 2 * american.count {
                    usual_ids.insert(american_id, british_id);
                }
            }
        }
    }
    usual_ids
}

/// Maps each pair of words to the recurring word that is their concatenation.
fn index_compounds(manuscript: &Manuscript) -> FxHashMap<(WordId, WordId), WordId> {
    let words = manuscript
        .words
        .iter()
        .enumerate()
        .filter(|(_, word)| word.count >= MIN_RATIO && word.text.len() <= super::edits::MAX_WORD_BYTES);
    let compounds = words.flat_map(|(word_id, word)| {
        (2..word.text.len().saturating_sub(2)).filter_map(move |offset| {
            let (first, second) = word.text.split_at_checked(offset)?;
            Some(((manuscript.find_word_id(first)?, manuscript.find_word_id(second)?), word_id))
        })
    });
    compounds.filter(|_| manuscript.is_english).collect()
}
