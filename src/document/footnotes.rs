//! Selects and numbers the footnotes that visible text references.

use indexmap::IndexSet;

use super::{Block, InlineKind, visit_inline_sequences_mut, visit_inlines_mut};

/// Returns the `notes` that `blocks` reference, directly or through another note, in the order of their first
/// references. Renumbers the references to match.
pub fn collect_footnotes(blocks: &mut [Block], notes: &[Vec<Block>]) -> Vec<Vec<Block>> {
    let mut referenced = IndexSet::new();
    if !notes.is_empty() {
        renumber_references(blocks, &mut referenced);
    }
    let mut collected = Vec::new();
    while let Some(&index) = referenced.get_index(collected.len()) {
        let mut note = notes[index].clone();
        renumber_references(&mut note, &mut referenced);
        collected.push(note);
    }
    collected
}

fn renumber_references(blocks: &mut [Block], referenced: &mut IndexSet<usize>) {
    visit_inline_sequences_mut(blocks, &mut |inlines| {
        visit_inlines_mut(inlines, &mut |inline| {
            if let InlineKind::Footnote(index) = &mut inline.kind {
                *index = referenced.insert_full(*index).0;
            }
        });
    });
}
