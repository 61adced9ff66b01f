//! Uses the words around a number and its dice to distinguish an average from a level or a score.

use rustc_hash::FxHashSet;

use super::pairs::AveragePair;
use crate::check::lines::{is_listed, split_words};
use crate::locale::VOCABULARY;
use crate::number::Number;

/// The maximum distance in bytes between two pairs of one list.
const MAX_LIST_GAP: usize = 20;

/// The maximum number of words before the first pair of a list item.
const MAX_LABEL_WORDS: usize = 2;

/// The maximum number of pairs on either side of a pair that are examined as its list.
const MAX_LIST_LENGTH: usize = 40;

/// The maximum length in bytes of the start of a line that is searched for a score label.
const MAX_LINE_PREFIX: usize = 400;

/// The word that precedes `pair` in its line and clause.
fn find_label<'a>(text: &'a str, pair: &AveragePair) -> Option<&'a str> {
    let preceding_text = text[..pair.range.start].trim_end_matches([' ', '\u{a0}', ':', '=', '(']);
    let label = &preceding_text[preceding_text.trim_end_matches(char::is_alphanumeric).len()..];
    (!label.is_empty()).then_some(label)
}

/// Whether a word of the clause that contains `pair` identifies its number as a quantity.
pub(super) fn has_quantity_word(text: &str, pair: &AveragePair) -> bool {
    let following_text = &text[pair.range.end..];
    let rest =
        following_text.trim_start_matches(|c: char| c.is_alphabetic() || matches!(c, ' ' | '\u{a0}' | '-'));
    let phrase = following_text[..following_text.len() - rest.len()].trim_start();
    // In "Might 5 (2d6) Hit Points: 22", the words that follow label the next field.
    let is_next_label = phrase.starts_with(char::is_uppercase)
        && rest.starts_with(|next: char| next == ':' || next.is_ascii_digit());
    let following_words = split_words(phrase).take(if is_next_label { 0 } else { 2 });
    !pair.is_dice_first
        && find_label(text, pair)
            .into_iter()
            .chain(following_words)
            .any(|word| is_listed(word, VOCABULARY.quantity_labels))
}

/// The scores of a book that gives each score its dice: `Agility 2 (1d6), Energy 5 (2d6)`.
#[derive(Default)]
pub(super) struct ScoreIndex<'a> {
    labels: FxHashSet<&'a str>,
    /// Each number with the mean of the dice that it grants.
    grants: FxHashSet<(&'a Number, &'a Number)>,
}

impl<'a> ScoreIndex<'a> {
    /// Collects the pairs in lists of scores. `get_text` returns the text of a pair's passage.
    pub(super) fn new(pairs: &'a [AveragePair], get_text: impl Fn(&AveragePair) -> &'a str) -> Self {
        // A score has a name and dice with no modifier, and its number is not their average.
        let find_score_name = |pair: &AveragePair| {
            let text = get_text(pair);
            let is_candidate = !pair.is_dice_first
                && pair.average.dice.as_plain_pool().is_some()
                && !pair.average.is_near_mean();
            find_label(text, pair).filter(|label| {
                is_candidate
                    && label.starts_with(char::is_uppercase)
                    && !has_quantity_word(text, pair)
                    && !line_starts_with(text, pair, VOCABULARY.attack_labels)
            })
        };
        let are_adjacent =
            |pair: &AveragePair, next: &AveragePair| match next.passage_index - pair.passage_index {
                0 => next.range.start.saturating_sub(pair.range.end) <= MAX_LIST_GAP,
                // Items of a list, or cells of a table.
                1 => {
                    get_text(pair).len() - pair.range.end + next.range.start <= MAX_LIST_GAP
                        && split_words(&get_text(next)[..next.range.start]).count() <= MAX_LABEL_WORDS
                        && !get_text(next)[..next.range.start].trim_end_matches([' ', ':']).contains(':')
                }
                _ => false,
            };
        let mut index = Self::default();
        for (position, pair) in pairs.iter().enumerate() {
            let Some(name) = find_score_name(pair) else { continue };
            let previous = pairs[..position].last().filter(|previous| are_adjacent(previous, pair));
            let next = pairs.get(position + 1).filter(|next| are_adjacent(pair, next));
            let has_neighbor = previous
                .into_iter()
                .chain(next)
                .filter_map(find_score_name)
                .any(|neighbor_name| neighbor_name != name);
            if has_neighbor || line_starts_with(get_text(pair), pair, VOCABULARY.score_labels) {
                index.labels.insert(name);
                index.grants.insert((&pair.average.stated, &pair.average.mean));
            }
        }
        index
    }

    /// Whether `pair`, in `text`, has the name of a known score, or the same number and dice as one.
    pub(super) fn contains(&self, text: &str, pair: &AveragePair) -> bool {
        pair.average.dice.as_plain_pool().is_some()
            && !line_starts_with(text, pair, VOCABULARY.attack_labels)
            && (self.grants.contains(&(&pair.average.stated, &pair.average.mean))
                || find_label(text, pair).is_some_and(|label| self.labels.contains(label)))
    }
}

/// Whether the first word of the line or sentence that contains `pair` is one of `labels`.
fn line_starts_with(text: &str, pair: &AveragePair, labels: &[&str]) -> bool {
    let preceding_text =
        &text[text.floor_char_boundary(pair.range.start.saturating_sub(MAX_LINE_PREFIX))..pair.range.start];
    let line = preceding_text.rsplit(['\n', '.']).next().unwrap_or(preceding_text);
    split_words(line).next().is_some_and(|word| is_listed(word, labels))
}

/// Whether `pairs[index]` is a step on a scale: its list follows a scale label, or it increases monotonically with
/// its neighbors and `is_quantity` is false.
pub(super) fn is_scale_step(pairs: &[AveragePair], index: usize, text: &str, is_quantity: bool) -> bool {
    let are_in_list = |window: &&[AveragePair]| {
        window[0].passage_index == window[1].passage_index
            && window[1].range.start.saturating_sub(window[0].range.end) <= MAX_LIST_GAP
            && window[0].average.stated < window[1].average.stated
    };
    let preceding_count =
        pairs[..=index].windows(2).rev().take(MAX_LIST_LENGTH).take_while(are_in_list).count();
    let following_count = pairs[index..].windows(2).take(MAX_LIST_LENGTH).take_while(are_in_list).count();
    let list = &pairs[index - preceding_count..=index + following_count];
    let preceding_text = &text[..list[0].range.start];
    if !preceding_text.trim_end().ends_with(['.', ')'])
        && split_words(preceding_text)
            .next_back()
            .is_some_and(|word| is_listed(word, VOCABULARY.scale_labels))
    {
        return true;
    }
    let is_rising = |window: &[AveragePair]| {
        !window.iter().any(|pair| pair.average.is_near_mean())
            && window[0].average.stated < window[1].average.stated
            && window[0].average.mean < window[1].average.mean
    };
    let neighbors = &pairs[index.saturating_sub(2)..pairs.len().min(index + 3)];
    let has_several_steps = list.iter().filter(|pair| !pair.average.is_near_mean()).count() > 1;
    !is_quantity && (has_several_steps || neighbors.windows(3).any(|window| window.windows(2).all(is_rising)))
}
