//! Extracts a table's roll and its modifiers from the surrounding text.

use super::{ContextBlock, Grid, NamedRoll, TableRoll};
use crate::dice::NotationError;
use crate::locale::VOCABULARY;

/// The number of blocks before a table that are searched for modifiers of its roll.
const CONTEXT_BLOCK_COUNT: usize = 8;

impl Grid<'_> {
    /// Yields the caption, and then up to `block_count` preceding blocks, nearest first.
    fn iter_preceding_blocks(&self, block_count: usize) -> impl Iterator<Item = ContextBlock> {
        let caption = ContextBlock { text: self.context.get_caption(), is_title: true, span: self.span };
        std::iter::once(caption)
            .chain((0..block_count).map_while(|distance| self.context.get_preceding_block(distance)))
    }

    /// Returns the roll specified in the caption, or in the heading or sentence directly above the table.
    pub(super) fn find_context_roll(&self) -> Option<Result<TableRoll, NotationError>> {
        self.iter_preceding_blocks(1).find_map(|block| {
            let sentence = block.text.trim_end_matches(['.', ' ']).rsplit(". ").next()?;
            let named_roll = NamedRoll::find(sentence)?;
            let is_modified = named_roll.as_ref().is_ok_and(|named_roll| named_roll.has_unknown_modifier);
            let refers_to_table = block.is_title || sentence.to_lowercase().contains("roll");
            (refers_to_table && !is_modified).then(|| named_roll.map(|named_roll| named_roll.roll))
        })
    }

    /// Whether the surrounding text specifies a modifier for the table's roll.
    pub(super) fn has_context_modifier(&self) -> bool {
        self.iter_preceding_blocks(CONTEXT_BLOCK_COUNT)
            .chain(self.context.get_following_block())
            .any(|block| block.text.to_lowercase().split(". ").any(modifies_roll))
    }
}

fn modifies_roll(sentence: &str) -> bool {
    let iter_words = || sentence.split(|character: char| !character.is_alphanumeric());
    let named_roll = NamedRoll::find(sentence);
    let mentions_roll = named_roll.is_some()
        || iter_words().any(|word| word.starts_with("roll") || VOCABULARY.roll_topics.contains(&word));
    let has_signed_number = sentence.split([' ', '(']).any(|word| {
        word.strip_prefix(['+', '-', '−', '–'])
            .is_some_and(|rest| rest.starts_with(|character: char| character.is_ascii_digit()))
    });
    let has_modifier_word = iter_words().any(|word| {
        VOCABULARY.modifier_words.contains(&word)
            || VOCABULARY.modifier_stems.iter().any(|stem| word.starts_with(stem))
    });
    let is_unrelated_roll = VOCABULARY.unrelated_rolls.iter().any(|phrase| sentence.contains(phrase));
    let has_unknown_modifier = matches!(named_roll, Some(Ok(named_roll)) if named_roll.has_unknown_modifier);
    mentions_roll && !is_unrelated_roll && (has_modifier_word || has_signed_number || has_unknown_modifier)
}
