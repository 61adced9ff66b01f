//! The chapters' text, compared under each heading.

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::pairing::Pairing;
use super::sections::{GeneratedText, ProseSection, read_sections};
use super::text::StyledText;
use super::words::{DiffSegment, compare_words};
use super::{ChangeKind, ProseChange};
use crate::formula::Globals;
use crate::resolve::Book;

pub(super) fn compare_chapters(old: &Book, new: &Book, generated_text: GeneratedText) -> Vec<ProseChange> {
    fn collect_vocabulary<'a>(section: &'a ProseSection<'_>) -> FxHashSet<&'a str> {
        section.passages.iter().flat_map(|passage| passage.as_str().split(' ')).collect()
    }
    let is_incomplete = old.rules.is_incomplete() || new.rules.is_incomplete();
    let generated_text = if is_incomplete { GeneratedText::Omitted } else { generated_text };
    let new_sources: FxHashSet<_> = new.chapters.iter().map(|chapter| chapter.source.as_str()).collect();
    let (old, new) =
        (read_sections(old, None, generated_text), read_sections(new, Some(old), generated_text));
    let mut pairing = Pairing::new(old.len(), new.len());
    pairing.match_by_key(&old, &new, |section| Some((&section.heading, &section.passages)));
    pairing.match_by_key(&old, &new, |section| Some((section.chapter, &section.heading)));
    pairing.match_by_similarity(&old, &new, collect_vocabulary);
    pairing.match_by_key(&old, &new, |section| Some(&section.heading));

    let create_change = |section: &ProseSection<'_>, change, old_heading, passages| ProseChange {
        chapter: section.chapter.into(),
        heading: section.heading.clone(),
        old_heading,
        change,
        passages,
        location: section.location.clone().filter(|_| change != ChangeKind::Removed),
        is_chapter_withdrawn: !new_sources.contains(section.source),
    };
    let current_changes = new.iter().zip(&pairing.old_indices).filter_map(|(section, old_index)| {
        let old_section = old_index.map(|index| &old[index]);
        let passages =
            compare_passages(old_section.map_or(&[], |old_section| &old_section.passages), &section.passages);
        match old_section {
            None => Some(create_change(section, ChangeKind::Added, None, passages)),
            Some(old_section) if old_section.heading != section.heading => {
                Some(create_change(section, ChangeKind::Renamed, Some(old_section.heading.clone()), passages))
            }
            Some(_) => {
                (!passages.is_empty()).then(|| create_change(section, ChangeKind::Changed, None, passages))
            }
        }
    });
    let removed = pairing.iter_unmatched_old().map(|index| &old[index]);
    let removed = removed.map(|section| {
        create_change(section, ChangeKind::Removed, None, compare_passages(&section.passages, &[]))
    });
    current_changes.chain(removed).collect()
}

/// Each passage that differs, word by word.
pub(super) fn compare_passages(old: &[StyledText], new: &[StyledText]) -> Vec<Vec<DiffSegment>> {
    fn list_texts(passages: &[StyledText]) -> Vec<&str> {
        passages.iter().map(StyledText::as_str).collect()
    }
    let operations = capture_diff_slices(Algorithm::Myers, &list_texts(old), &list_texts(new));
    let edits = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    edits.flat_map(|edit| compare_replacement(&old[edit.old_range()], &new[edit.new_range()])).collect()
}

/// Compares consecutive passages with those that replaced them. Passages with the same label correspond.
fn compare_replacement(old: &[StyledText], new: &[StyledText]) -> Vec<Vec<DiffSegment>> {
    if StyledText::concatenate(&Vec::from_iter(old)) == StyledText::concatenate(&Vec::from_iter(new)) {
        return Vec::new();
    }
    let mut pairing = Pairing::new(old.len(), new.len());
    pairing.match_by_key(old, new, StyledText::get_label);
    let (mut pairs, mut added) = (Vec::new(), Vec::new());
    for (passage, old_index) in new.iter().zip(&pairing.old_indices) {
        match old_index {
            Some(index) => pairs.push((&old[*index], passage)),
            None => added.push(passage),
        }
    }
    let removed: Vec<_> = pairing.iter_unmatched_old().map(|index| &old[index]).collect();
    let (empty, joined);
    if removed.len() == added.len() {
        pairs.extend(removed.into_iter().zip(added));
    } else if removed.is_empty()
        || added.is_empty()
        || added.iter().all(|passage| passage.get_label().is_some())
    {
        empty = StyledText::default();
        pairs.extend(
            removed
                .iter()
                .map(|passage| (*passage, &empty))
                .chain(added.iter().map(|passage| (&empty, *passage))),
        );
    } else {
        // Paragraphs were split or merged, so their boundaries do not count.
        joined = [StyledText::concatenate(&removed), StyledText::concatenate(&added)];
        pairs.push((&joined[0], &joined[1]));
    }
    pairs.into_iter().filter(|(old, new)| old != new).map(|(old, new)| compare_words(old, new)).collect()
}
