//! Two texts compared word by word.

use std::ops::Range;

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Change;
use super::text::StyledText;

/// How many unchanged words are kept on each side of a change.
const CONTEXT_WORD_COUNT: usize = 8;

/// A value of more words than this is shown word by word, and not as a whole before and after.
const MAX_SHORT_VALUE_WORDS: usize = 8;

/// Consecutive words with the same edit kind.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct DiffSegment {
    /// The edit kind.
    pub edit: EditKind,
    /// The words. `…` replaces omitted unchanged words.
    pub text: StyledText,
}

/// The edit kind of a segment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EditKind {
    /// It is in both texts.
    Same,
    /// It is only in the old text.
    Removed,
    /// It is only in the new text.
    Added,
}

/// Replaces each whitespace sequence in `text` with one space, so that rewrapping is not a change.
pub(super) fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The words of a text, with their byte offsets.
struct WordIndex<'a> {
    source: &'a StyledText,
    words: Vec<&'a str>,
    /// The start offset of each word, followed by a sentinel offset.
    offsets: Vec<usize>,
}

impl<'a> WordIndex<'a> {
    fn split_text(source: &'a StyledText) -> Self {
        let words: Vec<_> = source.as_str().split_whitespace().collect();
        let mut offsets = vec![0];
        words.iter().for_each(|word| offsets.push(offsets[offsets.len() - 1] + word.len() + 1));
        Self { source, words, offsets }
    }

    fn copy_words(&self, indices: Range<usize>, destination: &mut StyledText) {
        if !indices.is_empty() {
            destination.push_slice(self.source, self.offsets[indices.start]..self.offsets[indices.end] - 1);
        }
    }
}

/// The edits from `old` to `new`, with the label of `new` and `CONTEXT_WORD_COUNT` words around each edit.
pub(super) fn compare_words(old: &StyledText, new: &StyledText) -> Vec<DiffSegment> {
    let label_word_count = new.get_label().map_or(0, |label| label.split(' ').count());
    let (old, new) = (WordIndex::split_text(old), WordIndex::split_text(new));
    let operations = capture_diff_slices(Algorithm::Myers, &old.words, &new.words);
    let mut segments = Vec::new();
    for (index, operation) in operations.iter().enumerate() {
        let range = operation.new_range();
        let create_segment = |edit, words: &WordIndex, indices| {
            let mut text = StyledText::default();
            words.copy_words(indices, &mut text);
            DiffSegment { edit, text }
        };
        let head_count = if index == 0 { label_word_count } else { CONTEXT_WORD_COUNT };
        let tail_count = if index + 1 == operations.len() { 0 } else { CONTEXT_WORD_COUNT };
        if operation.tag() != DiffTag::Equal {
            segments.push(create_segment(EditKind::Removed, &old, operation.old_range()));
            segments.push(create_segment(EditKind::Added, &new, range));
        } else if range.len() > head_count + tail_count + 3 {
            let mut segment = create_segment(EditKind::Same, &new, range.start..range.start + head_count);
            segment.text.push_str(" …");
            new.copy_words(range.end - tail_count..range.end, &mut segment.text);
            segments.push(segment);
        } else {
            segments.push(create_segment(EditKind::Same, &new, range));
        }
    }
    segments.retain(|segment| !segment.text.as_str().is_empty());
    segments
}

/// Returns the name of the row or the term that `segments` is a change of.
pub(super) fn get_passage_name(segments: &[DiffSegment]) -> Option<&str> {
    segments.first()?.text.get_label()
}

impl Change {
    /// The word diff, if both values exist and either exceeds `MAX_SHORT_VALUE_WORDS`.
    pub fn compute_word_diff(&self) -> Option<Vec<DiffSegment>> {
        let (old, new) = (self.old.as_ref()?, self.new.as_ref()?);
        [old, new]
            .iter()
            .any(|text| text.split(' ').count() > MAX_SHORT_VALUE_WORDS)
            .then(|| compare_words(&StyledText::from_plain(old), &StyledText::from_plain(new)))
    }
}
