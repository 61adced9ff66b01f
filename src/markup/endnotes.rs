//! Converts a parsed document's footnotes to endnotes.

use super::Document;
use crate::document::{
    Block, BlockKind, Inline, InlineKind, Style, visit_inline_sequences_mut, visit_inlines_mut,
};

impl Document {
    /// Returns the blocks followed by the footnotes, for a card or a cell, which has no page footer.
    pub fn into_blocks_with_endnotes(self) -> Vec<Block> {
        let Self { mut blocks, footnotes, .. } = self;
        let create_marker = |index: usize, span| {
            InlineKind::Styled(Style::Superscript, vec![Inline::text((index + 1).to_string(), span)])
        };
        if footnotes.is_empty() {
            return blocks;
        }
        for (index, mut note) in footnotes.into_iter().enumerate() {
            if let Some(Block { kind: BlockKind::Paragraph(inlines), span }) = note.first_mut() {
                inlines.splice(..0, [create_marker(index, *span).at(*span), Inline::text(" ", *span)]);
            }
            blocks.append(&mut note);
        }
        visit_inline_sequences_mut(&mut blocks, &mut |inlines| {
            visit_inlines_mut(inlines, &mut |inline| {
                if let InlineKind::Footnote(index) = inline.kind {
                    inline.kind = create_marker(index, inline.span);
                }
            });
        });
        blocks
    }
}
