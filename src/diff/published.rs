//! The changes that a reader of the outputs can see.
//!
//! Only resolved chapters and cards are compared, never data or rules, so whatever the book does not show cannot
//! reach the change sheet.

use rustc_hash::FxHashMap;

use super::prose::{compare_chapters, compare_passages};
use super::sections::{GeneratedText, read_card_passages};
use super::words::get_passage_name;
use super::{ChangeKind, DiffSegment, EditKind, ProseChange, Reprint};
use crate::formula::Globals;
use crate::resolve::{Book, Card};

/// The content of a change sheet.
#[derive(Debug)]
pub(super) struct PublishedChanges {
    /// In the chapters.
    pub(super) chapters: Vec<ProseChange>,
    /// On cards and handouts, where `chapters` does not already have the change. `chapter` is the deck's name.
    pub(super) cards: Vec<ProseChange>,
    /// The cards and handouts to add, replace or discard.
    pub(super) reprints: Vec<Reprint>,
}

impl PublishedChanges {
    /// Compares the text of the chapters, and of the cards in `reprints`.
    pub(super) fn compare_books(old: &Book, new: &Book, reprints: Vec<Reprint>) -> Self {
        let mut chapters = compare_chapters(old, new, GeneratedText::Full);
        // A chapter that has become a draft must not be published again as struck-out text.
        for change in chapters.iter_mut().filter(|change| change.is_chapter_withdrawn) {
            change.passages.clear();
        }
        let is_incomplete = old.rules.is_incomplete() || new.rules.is_incomplete();
        let cards = if is_incomplete { Vec::new() } else { compare_cards(old, new, &reprints, &chapters) };
        Self { chapters, cards, reprints }
    }
}

fn compare_cards(old: &Book, new: &Book, reprints: &[Reprint], chapters: &[ProseChange]) -> Vec<ProseChange> {
    let listed_edits = index_edits_by_name(chapters);
    let (old_cards, new_cards) = (index_cards(old), index_cards(new));
    let compare_card = |reprint: &Reprint| {
        let key = (reprint.is_handout, reprint.deck.as_str(), reprint.slug.as_str());
        let new_passages = read_card_passages(new, new_cards.get(&key)?);
        let old_passages = old_cards.get(&key).map(|card| read_card_passages(old, card)).unwrap_or_default();
        let is_listed = |segment: &DiffSegment, name: &str| {
            let text = segment.text.as_str();
            segment.edit == EditKind::Same
                || text == reprint.card
                || listed_edits.get(name).into_iter().flatten().any(|listed_segment| {
                    listed_segment.edit == segment.edit && contains_words(listed_segment.text.as_str(), text)
                })
        };
        let mut passages = compare_passages(&old_passages, &new_passages);
        passages.retain(|segments| {
            let mut names = get_passage_name(segments).into_iter().chain([reprint.card.as_str()]);
            !names.any(|name| segments.iter().all(|segment| is_listed(segment, name)))
        });
        (!passages.is_empty()).then(|| ProseChange {
            chapter: reprint.deck.clone(),
            heading: reprint.card.clone(),
            old_heading: None,
            change: if old_cards.contains_key(&key) { ChangeKind::Changed } else { ChangeKind::Added },
            passages,
            location: None,
            is_chapter_withdrawn: false,
        })
    };
    reprints.iter().filter_map(compare_card).collect()
}

fn contains_words(text: &str, words: &str) -> bool {
    format!(" {text} ").contains(&format!(" {words} "))
}

/// The removed and added words under each heading, and after each passage's label.
fn index_edits_by_name(changes: &[ProseChange]) -> FxHashMap<&str, Vec<&DiffSegment>> {
    let mut edits = FxHashMap::<_, Vec<_>>::default();
    for change in changes {
        for segments in &change.passages {
            for name in get_passage_name(segments).into_iter().chain([change.heading.as_str()]) {
                edits
                    .entry(name)
                    .or_default()
                    .extend(segments.iter().filter(|segment| segment.edit != EditKind::Same));
            }
        }
    }
    edits
}

/// Each card by whether it is a handout's, the name of its deck, and its slug.
pub(super) fn index_cards(book: &Book) -> FxHashMap<(bool, &str, &str), &Card> {
    let decks = book.decks.iter().map(|deck| (false, deck.name.as_str(), &deck.cards));
    let handouts = book.handouts.iter().map(|handout| (true, handout.name.as_str(), &handout.sheets));
    let cards = decks.chain(handouts).flat_map(|(is_handout, name, cards)| {
        cards.iter().map(move |card| ((is_handout, name, card.slug.as_str()), card))
    });
    cards.collect()
}
