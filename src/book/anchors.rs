//! Assigns the anchors that the link check, the site and the PDF share.

use ecow::{EcoString, eco_format};
use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, VariationSelector};
use icu_properties::{CodePointMapData, CodePointSetData};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Chapter;
use crate::document::{
    BlockKind, InlineKind, to_plain_text, visit_blocks_mut, visit_inline_sequences_mut, visit_inlines_mut,
};

/// Converts `text` to a GitHub-style anchor: lower case, no punctuation, and `-` for each space.
pub fn slugify(text: &str) -> EcoString {
    let text = ComposingNormalizerBorrowed::new_nfc().normalize(text.trim());
    let characters =
        text.chars().filter(|&c| is_slug_character(c)).map(|c| if c.is_whitespace() { '-' } else { c });
    characters.flat_map(char::to_lowercase).collect()
}

/// GitHub keeps letters, combining marks and decimal digits, but no other numbers, such as `½`.
fn is_slug_character(c: char) -> bool {
    if c.is_alphabetic() || c.is_whitespace() || matches!(c, '-' | '_') {
        return true;
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    // A variation selector belongs to the emoji before it.
    let is_mark = GeneralCategoryGroup::Mark.contains(category)
        && !CodePointSetData::new::<VariationSelector>().contains(c);
    is_mark || category == GeneralCategory::DecimalNumber
}

/// Assigns an anchor to every heading, unique within its file through a suffix `-1`, `-2` and so on. Existing anchors
/// take precedence, so the function is idempotent.
pub fn assign_anchors(chapters: &mut [Chapter]) {
    chapters.par_chunk_by_mut(is_same_file).for_each(|file| {
        let mut used_names = UniqueNames::default();
        for blocks in file.iter_mut().flat_map(Chapter::block_lists_mut) {
            visit_blocks_mut(blocks, &mut |block| match &mut block.kind {
                BlockKind::Heading(heading) if !heading.anchor.is_empty() => {
                    heading.anchor = used_names.allocate_name(slugify(&heading.anchor));
                }
                _ => {}
            });
            visit_inline_sequences_mut(blocks, &mut |inlines| {
                visit_inlines_mut(inlines, &mut |inline| {
                    if let InlineKind::Anchor(anchor) = &mut inline.kind {
                        *anchor = used_names.allocate_name(slugify(anchor));
                    }
                });
            });
        }
        for blocks in file.iter_mut().flat_map(Chapter::block_lists_mut) {
            visit_blocks_mut(blocks, &mut |block| match &mut block.kind {
                BlockKind::Heading(heading) if heading.anchor.is_empty() => {
                    heading.anchor = used_names.allocate_name(slugify(&to_plain_text(&heading.content)));
                }
                _ => {}
            });
        }
    });
}

/// Whether `first` and `second` were split from the same source file.
pub(crate) fn is_same_file(first: &Chapter, second: &Chapter) -> bool {
    first.source == second.source && !first.source.is_empty()
}

/// The allocated names, each with its collision count.
#[derive(Debug, Default)]
pub(crate) struct UniqueNames(FxHashMap<EcoString, usize>);

impl UniqueNames {
    /// Returns `base_name`, with a numeric suffix if it is already allocated (case-insensitively).
    pub(crate) fn allocate_name(&mut self, base_name: EcoString) -> EcoString {
        let base_name = if base_name.is_empty() { "section".into() } else { base_name };
        let mut name = base_name.clone();
        while self.0.contains_key(&name.to_lowercase()) {
            let repeat_count = self.0.entry(base_name.to_lowercase()).or_default();
            *repeat_count += 1;
            name = eco_format!("{base_name}-{repeat_count}");
        }
        self.0.insert(name.to_lowercase(), 0);
        name
    }
}
