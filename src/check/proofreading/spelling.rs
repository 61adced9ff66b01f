//! Misspelled words. A rulebook is full of invented words, so being in no dictionary is not enough: a word is
//! reported only if the evidence that it is a typing error for a known word outweighs the evidence that it is meant.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::dictionary::Rank;
use super::edits::{EditKind, MAX_WORD_BYTES, classify_edit, is_vowel};
use super::manuscript::{Gap, Manuscript, Word};
use super::tokens::Case;
use crate::check::defect::Defect;
use crate::finding::{Code, Finding, Severity};

/// A misspelled word or term.
pub(in crate::check) static SPELLING: Code = Code {
    name: "spelling",
    severity: Severity::Note,
    explanation: "A word looks like a typing error: it is in no dictionary, the book seldom uses it, and it is close \
        to a word that the book or the dictionary has, as `lantren` is to `lantern`. A rare variant of one of the \
        book's terms, such as `Rigor Points` among many `Vigor Points`, and a word with a missing or an extra \
        space are reported too.\n\n\
        If the word is right, list it under `spelling.words` in `book.yaml`.",
};

/// The score from which a word is reported.
const MIN_SCORE: i32 = 3;
/// The number of dictionary searches in one book. Further words are compared only with the book's own.
const MAX_SEARCH_COUNT: usize = 5_000;
const PREFIXES: [&str; 22] = [
    "anti", "arch", "auto", "bio", "co", "counter", "cyber", "de", "demi", "dis", "exo", "inter", "mega",
    "mis", "multi", "non", "over", "pre", "re", "semi", "sub", "un",
];
const SUFFIXES: [&str; 22] = [
    "s", "es", "ed", "ing", "er", "ers", "or", "ly", "y", "ish", "ness", "less", "ful", "like", "able",
    "ling", "lings", "ian", "ist", "ists", "oid", "ward",
];

/// English words that in a rulebook are nearly always typing errors, each with the intended word.
const MISTYPED_WORDS: [(&str, &str); 15] = [
    ("accidently", "accidentally"),
    ("incidently", "incidentally"),
    ("publically", "publicly"),
    ("wether", "whether"),
    ("rouge", "rogue"),
    ("rouges", "rogues"),
    ("wont", "won't"),
    ("preform", "perform"),
    ("casted", "cast"),
    ("payed", "paid"),
    ("loosing", "losing"),
    ("calvary", "cavalry"),
    ("dieing", "dying"),
    ("theses", "these"),
    ("stoped", "stopped"),
];

/// How the book writes a word, from the least to the most likely to be a typing error.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    /// Only where no word is checked.
    Unchecked,
    Acronym,
    Name,
    /// Capitalised, at the start of a heading, a cell or an item that is not in a list of names.
    Label,
    SentenceStart,
    Lowercase,
}

pub(super) fn check_spelling(manuscript: &Manuscript) -> Vec<Finding> {
    let mut usages = vec![Usage::Unchecked; manuscript.words.len()];
    for (index, token) in manuscript.tokens.iter().enumerate() {
        if manuscript.get_word(token).rank >= Rank::Name {
            usages[token.word_id] = usages[token.word_id].max(classify_usage(manuscript, index));
        }
    }
    let suspects: Vec<_> =
        (0..usages.len()).filter(|&id| is_suspect(&manuscript.words[id], usages[id])).collect();
    let corrections = suspects.par_iter().enumerate().filter_map(|(index, &id)| {
        Some((id, find_correction(manuscript, &manuscript.words[id], usages[id], index < MAX_SEARCH_COUNT)?))
    });
    let mut corrections: FxHashMap<_, _> = corrections.collect();
    corrections.extend(MISTYPED_WORDS.iter().filter_map(|&(typed, intended)| {
        let id = manuscript.find_word_id(typed).filter(|_| manuscript.is_english)?;
        let word = &manuscript.words[id];
        (!word.is_in_name && word.count <= manuscript.count_word(intended).max(1))
            .then(|| (id, intended.to_owned()))
    }));
    manuscript.check_tokens(&SPELLING, |index| {
        let token = &manuscript.tokens[index];
        let correction = corrections.get(&token.word_id)?;
        let (typed, suggestion) = (manuscript.get_typed_text(token, token), token.case.apply_to(correction));
        let defect =
            Defect::new(token.range.clone(), format!("`{typed}` looks like a misspelling of `{suggestion}`"));
        Some(defect.with_help(format!(
            "write `{suggestion}`, or list `{typed}` under `spelling.words` in book.yaml"
        )))
    })
}

fn classify_usage(manuscript: &Manuscript, index: usize) -> Usage {
    let token = &manuscript.tokens[index];
    let (before, after) = manuscript.split_around(token);
    // `wolf(ves)` and `'em` are fragments, and `incl.` in the middle of a sentence is an abbreviation.
    let is_fragment = before.strip_suffix('(').is_some_and(|before| before.ends_with(char::is_alphabetic))
        || after.starts_with('-') && PREFIXES.contains(&manuscript.get_word(token).text.as_str())
        || after.starts_with(['\'', '’']) && manuscript.get_word(token).text.ends_with("in")
        || after
            .strip_prefix(". ")
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_lowercase() || c.is_numeric()));
    match token.case {
        _ if is_fragment || manuscript.is_among_unknown_words(index) => Usage::Unchecked,
        Case::Lower => Usage::Lowercase,
        Case::Capitalized
            if token.gap == Gap::SentenceStart
                && manuscript.get_next_token(index).is_some_and(|next| next.case == Case::Lower) =>
        {
            Usage::SentenceStart
        }
        Case::Capitalized
            if token.gap == Gap::SentenceStart && manuscript.count_obscure_neighbors(index) == 0 =>
        {
            Usage::Label
        }
        Case::Capitalized => Usage::Name,
        Case::Upper => Usage::Acronym,
        Case::Other => Usage::Unchecked,
    }
}

fn is_suspect(word: &Word, usage: Usage) -> bool {
    let is_correct_name = word.rank == Rank::Name && word.lowercase_count == 0;
    usage != Usage::Unchecked
        && !word.is_listed
        && !is_correct_name
        && (3..=MAX_WORD_BYTES).contains(&word.text.len())
}

/// Returns the most likely intended word, if its score reaches [`MIN_SCORE`].
fn find_correction(
    manuscript: &Manuscript,
    word: &Word,
    usage: Usage,
    searches_dictionary: bool,
) -> Option<String> {
    let text = word.text.as_str();
    let stem = manuscript.is_english.then(|| find_stem(manuscript, text)).flatten();
    let is_compound = manuscript.is_english && is_compound(manuscript, text);
    let word_score = score_word(word, usage);
    let find_best = |candidates: Vec<String>| {
        let scored = candidates.into_iter().filter_map(|candidate| {
            let score = score_candidate(manuscript, word, usage, stem.as_deref(), &candidate)?;
            let count = manuscript.count_word(&candidate);
            let compound_penalty =
                if is_compound && (stem.is_some() || count < 5 * word.count) { 2 } else { 0 };
            // Letters are dropped more often than added, so the longer candidate wins a tie.
            Some((score - compound_penalty, candidate.len(), count, std::cmp::Reverse(candidate)))
        });
        scored.max().filter(|(score, ..)| word_score + score >= MIN_SCORE).map(|(.., candidate)| candidate.0)
    };
    let search = |edit_count| match searches_dictionary {
        true => manuscript.dictionary.list_similar_words(text, edit_count),
        false => Vec::new(),
    };
    let book_words = manuscript.similar_words.find_ids(text).map(|id| manuscript.words[id].text.to_string());
    let allows_two_edits = usage == Usage::Lowercase
        && text.len() >= 7
        && word.rank == Rank::Unknown
        && stem.is_none()
        && !is_compound;
    let is_one_edit = |candidate: &String| classify_edit(text, candidate).is_some();
    let candidates =
        book_words.chain(search(1)).filter(|candidate| allows_two_edits || is_one_edit(candidate));
    find_best(candidates.collect()).or_else(|| allows_two_edits.then(|| find_best(search(2))).flatten())
}

/// Scores the evidence in `word` itself: few long words are near another by chance.
fn score_word(word: &Word, usage: Usage) -> i32 {
    let length_score = match word.text.chars().count() {
        ..=3 => -2,
        4 => -1,
        5 | 6 => 0,
        7 | 8 => 1,
        _ => 2,
    };
    let usage_score = match usage {
        Usage::Lowercase => 0,
        Usage::SentenceStart => -1,
        Usage::Label if length_score >= 0 => -2,
        // Short invented names are often near a word.
        Usage::Name | Usage::Label if length_score < 1 => -4,
        _ => -3,
    };
    let rank_score = match word.rank {
        Rank::Rare => -4,
        Rank::Name => -3,
        _ => 0,
    };
    length_score + usage_score + rank_score - if word.is_in_name { 3 } else { 0 }
}

/// Scores the evidence that `candidate` was intended: how usual the error is, and how usual the candidate.
fn score_candidate(
    manuscript: &Manuscript,
    word: &Word,
    usage: Usage,
    stem: Option<&str>,
    candidate: &str,
) -> Option<i32> {
    let (count, rank) = (manuscript.count_word(candidate), manuscript.dictionary.get_rank(candidate));
    let edit = classify_edit(&word.text, candidate);
    let kind = edit.map(|edit| edit.kind);
    let is_slip = matches!(kind, Some(EditKind::Transposition | EditKind::Doubling));
    let is_dominant = count >= 3 * word.count;
    if candidate == word.text || candidate.len() < 3 || rank > Rank::Uncommon && !is_dominant {
        return None;
    }
    if !manuscript.has_dictionary() {
        // Any other edit may be an inflection or another word of the language.
        let is_inner_swap = edit
            .is_some_and(|edit| edit.kind == EditKind::Transposition && !edit.is_at_start && !edit.is_at_end);
        let has_triple_letter =
            word.text.as_bytes().windows(3).any(|run| run[0] == run[1] && run[1] == run[2]);
        // Length is grammatical in Finnish and its relatives, and in many endings.
        let is_inner_doubling = kind == Some(EditKind::Doubling)
            && !["fi", "et", "hu"].contains(&manuscript.book.settings.language_id().language.as_str())
            && word.text.chars().rev().take(3).eq(candidate.chars().rev().take(3));
        let is_error = is_inner_doubling && candidate.len() >= 9
            || is_inner_swap && candidate.len() >= 7 && count >= 5
            || has_triple_letter && is_slip;
        return (is_error && word.count == 1).then_some(2 * MIN_SCORE);
    }
    let edit_score = match kind {
        // An acronym is near many others.
        _ if usage == Usage::Acronym && word.text.len() < 6 => {
            return (kind == Some(EditKind::Transposition) && count >= 8 * word.count).then_some(8);
        }
        Some(EditKind::Transposition | EditKind::Doubling) => 4,
        Some(EditKind::Omission | EditKind::WrongVowel) => 3,
        Some(EditKind::Insertion | EditKind::NearLetter) => 2,
        Some(EditKind::WrongLetter) => 1,
        None => 0,
    };
    let start_penalty = if edit.is_some_and(|edit| edit.is_at_start) && !is_slip { 1 } else { 0 };
    let book_score = if count >= 10 * word.count {
        4
    } else if is_dominant {
        3
    } else {
        i32::from(count > 0)
    };
    let rank_score = match rank {
        Rank::Frequent => 2,
        Rank::Common => 1,
        _ => 0,
    };
    let repetition_penalty = match word.count {
        1 => 0,
        _ if count >= 10 * word.count && (is_slip || word.text.len() > 5) => 1,
        2 if word.text.len() > 5 => 1,
        2..=4 => 3,
        _ => 5,
    };
    // `stoped` and `truely` attach an ending wrongly, whereas `skyward` and `wyverns` are new forms.
    let is_wrong_inflection = stem.is_some_and(|stem| {
        let shared = stem.trim_end_matches(['e', 'y']);
        candidate.starts_with(shared)
            && candidate.len() > stem.len()
            && rank <= Rank::Common
            && edit.is_some_and(|edit| !edit.is_at_end)
            && (is_slip || candidate.len() < word.text.len() || stem.ends_with(['y', 'o']))
    });
    let derivation_penalty = match stem {
        Some(stem) if stem == candidate && !is_slip => return None,
        Some(_) if is_slip || is_wrong_inflection => 1,
        Some(stem) if word.text.strip_suffix('s') == Some(stem) => 5,
        Some(_) => 3,
        None => 0,
    };
    // The candidate may be derived from the word: `wyverns`, `shapechanger`.
    let ending = candidate.strip_prefix(word.text.as_str());
    if ending == Some("s") && rank > Rank::Common
        || ending == Some("r") && word.text.ends_with('e') && rank > Rank::Frequent
    {
        return None;
    }
    // An invented word inflects freely: `magus`, `magi`.
    let has_other_ending = edit.is_some_and(|edit| edit.is_at_end)
        && candidate.ends_with(is_vowel)
        && matches!(kind, Some(EditKind::WrongVowel | EditKind::Omission));
    if has_other_ending && rank > Rank::Common {
        return None;
    }
    let frequency_score = book_score.max(rank_score) + i32::from(book_score > 0 && rank_score > 0);
    Some(edit_score + frequency_score - start_penalty - repetition_penalty - derivation_penalty)
}

fn is_known_stem(manuscript: &Manuscript, stem: &str) -> bool {
    stem.len() >= 3
        && (manuscript.dictionary.get_rank(stem) <= Rank::Uncommon || manuscript.count_word(stem) > 1)
}

/// Returns the known word from which an English affix derives `word`.
fn find_stem(manuscript: &Manuscript, word: &str) -> Option<String> {
    let without_suffix = SUFFIXES.iter().filter_map(|suffix| Some((word.strip_suffix(suffix)?, suffix)));
    let without_suffix = without_suffix.flat_map(|(stem, suffix)| {
        [Some(stem.to_owned()), suffix.starts_with(is_vowel).then(|| format!("{stem}e"))]
            .into_iter()
            .flatten()
    });
    let without_prefix =
        PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix)).filter(|stem| stem.len() > 3);
    without_suffix.chain(without_prefix.map(str::to_owned)).find(|stem| is_known_stem(manuscript, stem))
}

/// Whether `word` joins two ordinary words, as invented names do: `Deadrock`.
fn is_compound(manuscript: &Manuscript, word: &str) -> bool {
    let is_part = |part: &str| {
        manuscript.dictionary.get_rank(part) <= if part.len() > 3 { Rank::Common } else { Rank::Frequent }
    };
    (3..word.len().saturating_sub(2))
        .filter_map(|index| word.split_at_checked(index))
        .any(|(first, second)| is_part(first) && is_part(second))
}
