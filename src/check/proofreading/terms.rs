//! A correctly spelled word in the wrong phrase: `Rigor Points` in a book of `Vigor Points`, `hit pints`, `on you
//! turn`. The evidence is the book's own phrases, so it needs no dictionary.

use rustc_hash::FxHashMap;

use super::edits::{EditKind, classify_edit};
use super::manuscript::{Gap, Manuscript, Token, WordId};
use super::spelling::SPELLING;
use super::tokens::Case;
use crate::check::defect::Defect;
use crate::check::printed_text::Role;
use crate::finding::Finding;

/// The number of uses from which a phrase is a term.
const MIN_TERM_COUNT: u32 = 3;

/// English words that are typed for each other however often the book uses both.
const CONFUSED_WORDS: [(&str, &str); 28] = [
    ("you", "your"),
    ("form", "from"),
    ("then", "than"),
    ("to", "too"),
    ("there", "their"),
    ("loose", "lose"),
    ("looses", "loses"),
    ("effect", "affect"),
    ("effects", "affects"),
    ("effected", "affected"),
    ("it's", "its"),
    ("were", "where"),
    ("role", "roll"),
    ("roles", "rolls"),
    ("chose", "choose"),
    ("breath", "breathe"),
    ("though", "through"),
    ("thought", "through"),
    ("weather", "whether"),
    ("quite", "quiet"),
    ("site", "sight"),
    ("you're", "your"),
    ("who's", "whose"),
    ("they're", "their"),
    ("fro", "for"),
    ("lightening", "lightning"),
    ("they", "the"),
    ("an", "and"),
];

pub(super) fn check_terms(manuscript: &Manuscript) -> Vec<Finding> {
    let mut confusions: FxHashMap<WordId, Vec<WordId>> = FxHashMap::default();
    for (first, second) in CONFUSED_WORDS.iter().filter(|_| manuscript.is_english) {
        if let Some((first, second)) = manuscript.find_word_id(first).zip(manuscript.find_word_id(second)) {
            confusions.entry(first).or_default().push(second);
            confusions.entry(second).or_default().push(first);
        }
    }
    manuscript.check_tokens(&SPELLING, |index| {
        let token = &manuscript.tokens[index];
        let word = manuscript.get_word(token);
        let confused_ids = confusions.get(&token.word_id);
        let is_in_title = token.case == Case::Capitalized && word.count <= MIN_TERM_COUNT
|| token.case == Case::Upper && word.count - word.lowercase_count <= MIN_TERM_COUNT;
        if word.is_listed || confused_ids.is_none() && word.count > 1 && !is_in_title {
            return None;
        }
        let context = Context { manuscript, previous: manuscript.get_previous_token(index), next: manuscript.get_next_token(index) };
        let own_counts = context.count_pairs(token.word_id);
        if own_counts == [None, None] || own_counts.iter().flatten().any(|&count| count > 1) {
            return None;
        }
        let is_usual = |id: &WordId| matches!(context.count_pairs(*id), [Some(before), Some(after)] if before >= 2 && after >= 2 && before + after >= 8);
        let intended_id = confused_ids.into_iter().flatten().copied().find(is_usual).or_else(|| {
            let mut similar_ids = manuscript.similar_words.find_ids(&word.text);
            similar_ids.find(|&id| context.is_near_miss(token, id))
        })?;
        let (first, last) = (context.previous.unwrap_or(token), context.next.unwrap_or(token));
        let text = &manuscript.texts[token.text_index].text;
        let (before, after) = (&text[first.range.start..token.range.start], &text[token.range.end..last.range.end]);
        let intended = token.case.apply_to(&manuscript.words[intended_id].text);
        let message = format!("`{}` differs from the book's usual wording", manuscript.get_typed_text(first, last));
        Some(Defect::new(token.range.clone(), message).with_suggestion(&format!("{before}{intended}{after}")))
    })
}

/// The words beside a token.
struct Context<'a, 'book> {
    manuscript: &'a Manuscript<'book>,
    previous: Option<&'a Token>,
    next: Option<&'a Token>,
}

impl Context<'_, '_> {
    /// How often the book has `word_id` after the previous word, and before the next.
    fn count_pairs(&self, word_id: WordId) -> [Option<u32>; 2] {
        [
            self.previous.map(|previous| self.manuscript.count_pair(previous.word_id, Gap::Space, word_id)),
            self.next.map(|next| self.manuscript.count_pair(word_id, Gap::Space, next.word_id)),
        ]
    }

    /// Whether `token` is one typing error from `intended_id`, which forms a term with a word beside it.
    fn is_near_miss(&self, token: &Token, intended_id: WordId) -> bool {
        let manuscript = self.manuscript;
        let (word, intended) = (manuscript.get_word(token), &manuscript.words[intended_id]);
        let counts = self.count_pairs(intended_id);
        if word.text.len() < 3
            || intended.text.len() < 3
            || counts.iter().flatten().all(|&count| count < MIN_TERM_COUNT)
        {
            return false;
        }
        let Some(edit) = classify_edit(&word.text, &intended.text) else { return false };
        let is_slip = matches!(edit.kind, EditKind::Transposition | EditKind::Doubling);
        let is_inflection = edit.is_at_end
            && !is_slip
            && (!manuscript.is_english
                || [&word.text, &intended.text].iter().any(|text| text.ends_with(['s', 'd', 'r', 'y'])));
        // `WILL save` for `WIL save`.
        if token.case == Case::Upper {
            return is_slip && intended.lowercase_count == 0 && intended.count >= 8;
        }
        if is_inflection {
            return false;
        }
        [self.previous, self.next].into_iter().zip(counts).any(|(neighbor, count)| {
            let Some((neighbor, count)) = neighbor.zip(count) else { return false };
            let neighbor_word = manuscript.get_word(neighbor);
            // The pair must account for much of both words' use, which a pair with "the" does not.
            let is_collocation = count * 4 >= intended.count && count * 10 >= neighbor_word.count;
            let is_capitalized = token.case == Case::Capitalized && neighbor.case == Case::Capitalized;
            // A heading, a cell or an entry's name introduces another thing: `Giant Bat` beside `Giant Rat`.
            let is_definition =
                word.is_in_name || manuscript.texts[token.text_index].context.role == Role::Title && !is_slip;
            match is_capitalized {
                true => {
                    count >= MIN_TERM_COUNT * word.count
                        && !is_definition
                        && word.text.len() > 3
                        && neighbor_word.text.len() > 3 - usize::from(manuscript.is_english)
                        && neighbor_word.text != "the"
                }
                false => {
                    manuscript.is_english
                        && word.count == 1
                        && (count >= 20 && is_collocation
                            || is_slip && counts.iter().all(|&count| count > Some(1)))
                }
            }
        })
    }
}
