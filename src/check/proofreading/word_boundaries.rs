//! A word that a space or a hyphen splits, and words that lack the space between them.

use super::dictionary::Rank;
use super::edits::MAX_WORD_BYTES;
use super::manuscript::{Gap, Manuscript, Token, Word};
use super::punctuation::COORDINATORS;
use super::spelling::SPELLING;
use super::tokens::Case;
use crate::check::defect::Defect;
use crate::finding::Finding;

/// English words that never form a compound.
const FUNCTION_WORDS: [&str; 36] = [
    "the", "of", "to", "and", "you", "your", "is", "are", "that", "this", "with", "from", "can", "if", "for",
    "has", "have", "they", "their", "when", "each", "must", "which", "may", "does", "was", "were", "will",
    "than", "these", "those", "its", "but", "not", "any", "into",
];
/// English phrases that are often typed as one word, which a dictionary may have in another sense.
const JOINED_PHRASES: [&str; 14] = [
    "a lot",
    "as well",
    "at least",
    "each other",
    "every time",
    "in case",
    "in fact",
    "in front",
    "in order",
    "in spite",
    "no one",
    "of course",
    "up to",
    "a bit",
];
/// Prefixes that may stand before a hyphen.
const PREFIXES: [&str; 16] = [
    "anti", "arch", "bio", "co", "de", "demi", "inter", "mis", "multi", "non", "pre", "pseudo", "re", "semi",
    "sub", "un",
];

pub(super) fn check_word_boundaries(manuscript: &Manuscript) -> Vec<Finding> {
    manuscript.check_tokens(&SPELLING, |index| {
        find_split_word(manuscript, index)
            .or_else(|| find_joined_words(manuscript, index))
            .or_else(|| find_misplaced_capital(manuscript, index))
    })
}

/// `crea ture`, `crea-ture` and `crea- ture`, as text copied from a PDF has them.
fn find_split_word(manuscript: &Manuscript, index: usize) -> Option<Defect> {
    let (first, second) = (&manuscript.tokens[index], manuscript.tokens.get(index + 1)?);
    let words = [manuscript.get_word(first), manuscript.get_word(second)];
    let is_fragment = |word: &Word| word.rank > Rank::Uncommon && word.count <= 3 && !word.is_in_name;
    if first.text_index != second.text_index || second.case != Case::Lower || !manuscript.has_dictionary() {
        return None;
    }
    let gap = &manuscript.texts[first.text_index].text[first.range.end..second.range.start];
    let is_split = match gap {
        " " | "-" => words.into_iter().any(is_fragment) && !PREFIXES.contains(&words[0].text.as_str()),
        "- " => !COORDINATORS.contains(&words[1].text.as_str()),
        _ => false,
    };
    if !is_split || manuscript.is_among_unknown_words(index) {
        return None;
    }
    let joined = format!("{}{}", words[0].text, words[1].text);
    let rank = manuscript.dictionary.get_rank(&joined);
    (rank <= Rank::Common || manuscript.count_word(&joined) > 1).then(|| {
        let message =
            format!("`{}` looks like one word that was split", manuscript.get_typed_text(first, second));
        Defect::new(first.range.start..second.range.end, message)
            .with_suggestion(&first.case.apply_to(&joined))
    })
}

/// `ofthe`, and `hitpoints` in a book that writes `hit points`.
fn find_joined_words(manuscript: &Manuscript, index: usize) -> Option<Defect> {
    let token = &manuscript.tokens[index];
    let word = manuscript.get_word(token);
    let is_phrase = |phrase: &&&str| phrase.bytes().filter(|&byte| byte != b' ').eq(word.text.bytes());
    if word.rank >= Rank::Uncommon
        && manuscript.is_english
        && !word.is_in_name
        && let Some(phrase) = JOINED_PHRASES.iter().find(is_phrase)
    {
        return Some(report_joined_words(manuscript, token, &token.case.apply_to(phrase)));
    }
    if word.rank != Rank::Unknown
        || word.count > 2
        || word.is_in_name
        || !manuscript.is_english
        || !(4..=MAX_WORD_BYTES).contains(&word.text.len())
    {
        return None;
    }
    let typed = manuscript.get_typed_text(token, token);
    let (offset, separator) = (1..word.text.len() - 1).find_map(|offset| {
        let (first, second) = word.text.split_at_checked(offset)?;

        let has_function_word = FUNCTION_WORDS.contains(&first) || FUNCTION_WORDS.contains(&second);
        let ids = manuscript.find_word_id(first).zip(manuscript.find_word_id(second));
        let count_pair = |gap| ids.map_or(0, |(first, second)| manuscript.count_pair(first, gap, second));
        let is_short = first.len() < 3 || second.len() < 3;
        if count_pair(Gap::Hyphen) >= 2 * word.count {
            return Some((offset, '-'));
        }
        let is_phrase = count_pair(Gap::Space)
            >= if has_function_word {
                1
            } else if is_short {
                5
            } else {
                3 * word.count
            };
        // The first part of a compound is not inflected.
        let is_inflected = first.len() > 4
            && ["al", "ic", "est", "ed", "ly", "ous", "ive"].iter().any(|ending| first.ends_with(ending));
        let is_ordinary = |part: &str| part.len() > 2 && manuscript.dictionary.get_rank(part) <= Rank::Common;
        let fits_sentence = || {
            let neighbors = manuscript.get_previous_token(index).zip(manuscript.get_next_token(index));
            ids.zip(neighbors).is_some_and(|((first, second), (previous, next))| {
                manuscript.count_pair(previous.word_id, Gap::Space, first) > 0
                    && manuscript.count_pair(second, Gap::Space, next.word_id) > 0
            })
        };
        let is_unlike_compound = token.case == Case::Lower
            && word.count == 1
            && (has_function_word
                && word.text.len() > 5
                && [first, second].iter().all(|part| is_ordinary(part) || FUNCTION_WORDS.contains(part))
                || is_ordinary(first)
                    && is_ordinary(second)
                    && (is_inflected && second.len() > 3 || word.text.len() > 10 && fits_sentence()));
        (is_phrase || is_unlike_compound).then_some((offset, ' '))
    })?;
    let (first, second) = typed.split_at_checked(offset)?;
    (!manuscript.is_among_unknown_words(index))
        .then(|| report_joined_words(manuscript, token, &format!("{first}{separator}{second}")))
}

fn report_joined_words(manuscript: &Manuscript, token: &Token, suggestion: &str) -> Defect {
    let message =
        format!("`{}` looks like two words that were joined", manuscript.get_typed_text(token, token));
    Defect::new(token.range.clone(), message).with_suggestion(suggestion)
}

/// `THe`, `goblinS` and `kjDuration`.
fn find_misplaced_capital(manuscript: &Manuscript, index: usize) -> Option<Defect> {
    let token = &manuscript.tokens[index];
    if token.case != Case::Other {
        return None;
    }
    let (word, typed) = (manuscript.get_word(token), manuscript.get_typed_text(token, token));
    let (offset, _) = typed.char_indices().skip(1).find(|(_, letter)| letter.is_uppercase())?;
    let (first, second) = typed.split_at(offset);
    let is_ordinary =
        |part: &str| part.len() > 2 && manuscript.dictionary.get_rank(&part.to_lowercase()) <= Rank::Common;
    // `PCs` is an acronym's plural, and `NPCs` has a third capital.
    let has_one_inner_capital = Case::detect(second) == Case::Capitalized && second.get(1..) != Some("s");
    let suggestion = if !has_one_inner_capital || word.is_in_name {
        return None;
    } else if word.rank <= Rank::Common
        && (offset == 1 || second.len() == 1)
        && word.text.len() > 2
        && word.count > 2
    {
        Case::detect(first).apply_to(&word.text)
    } else if word.count == 1 && Case::detect(first) == Case::Lower && first.len() > 1 && is_ordinary(second)
    {
        format!("{first} {second}")
    } else {
        return None;
    };
    Some(
        Defect::new(token.range.clone(), format!("`{typed}` has a capital letter inside it"))
            .with_suggestion(&suggestion),
    )
}
