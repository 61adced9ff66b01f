//! Keeps what a target leaves out off its change sheet.
//!
//! Content that the old version published and the new one restricts would be printed again as struck-out text. It may
//! have been reworded as it moved, so it is recognised by the words and phrases that only the restricted content has.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::published::index_cards;
use super::sections::{GeneratedText, read_card_passages, read_sections};
use super::{ChangeKind, EditKind, ProseChange, PublishedChanges, StyledText};
use crate::resolve::Book;

/// The number of consecutive words that identify a text, even if each of them is common.
const PHRASE_WORD_COUNT: usize = 3;

/// Removes from `changes` whatever is in `complete`, the new version with every audience, and not in `target`.
pub(super) fn remove_restricted_content(changes: &mut PublishedChanges, target: &Book, complete: &Book) {
    let (public, mut restricted) = (collect_fingerprints(target), collect_fingerprints(complete));
    restricted.retain(|fingerprint| !public.contains(fingerprint));
    let is_restricted =
        |text: &str| list_fingerprints(text).iter().any(|fingerprint| restricted.contains(fingerprint));
    let complete_sections = read_sections(complete, None, GeneratedText::Full);
    let complete_headings: FxHashSet<_> =
        complete_sections.iter().map(|section| (section.chapter, section.heading.as_str())).collect();
    let is_restricted_section = |section: &ProseChange| {
        section.change == ChangeKind::Removed
            && (complete_headings.contains(&(section.chapter.as_str(), section.heading.as_str()))
                || is_restricted(&section.heading)
                || is_restricted(&section.chapter))
    };
    for sections in [&mut changes.chapters, &mut changes.cards] {
        sections.retain(|section| !is_restricted_section(section));
        for section in sections {
            section.old_heading.take_if(|heading| is_restricted(heading));
            let segments = section.passages.iter_mut().flatten();
            for segment in segments.filter(|segment| segment.edit == EditKind::Removed) {
                if is_restricted(segment.text.as_str()) {
                    segment.text = StyledText::from_plain("…");
                }
            }
        }
    }
    let (target_cards, complete_cards) = (index_cards(target), index_cards(complete));
    changes.reprints.retain(|reprint| {
        let key = (reprint.is_handout, reprint.deck.as_str(), reprint.slug.as_str());
        target_cards.contains_key(&key)
            || !(complete_cards.contains_key(&key) || is_restricted(&reprint.card))
    });
}

/// Returns the fingerprints of all text in the chapters and on the cards of `book`.
fn collect_fingerprints(book: &Book) -> FxHashSet<u64> {
    let mut fingerprints = FxHashSet::default();
    for section in read_sections(book, None, GeneratedText::Full) {
        let texts =
            section.passages.iter().map(StyledText::as_str).chain([section.chapter, &section.heading]);
        fingerprints.extend(texts.flat_map(list_fingerprints));
    }
    for card in index_cards(book).into_values() {
        let passages = read_card_passages(book, card);
        fingerprints.extend(
            passages.iter().map(StyledText::as_str).chain([card.name.as_str()]).flat_map(list_fingerprints),
        );
    }
    fingerprints
}

/// Returns a hash of each word of `text` that has a letter, and of each phrase. Case and punctuation do not count.
fn list_fingerprints(text: &str) -> Vec<u64> {
    let lowercase_text = text.to_lowercase();
    let words: Vec<_> =
        lowercase_text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let single_words = words.chunks(1).filter(|word| word[0].contains(char::is_alphabetic));
    single_words
        .chain(words.windows(PHRASE_WORD_COUNT))
        .map(|phrase| FxBuildHasher.hash_one(phrase))
        .collect()
}
