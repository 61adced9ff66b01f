//! Where the book shows each entry. Definitions take their text from here, not from the data.

use crate::book::Chapter;
use crate::document::{
    Block, BlockKind, GroupKind, Inline, InlineKind, Row, blocks_to_plain_text, visit_blocks,
    visit_inline_sequences,
};
use crate::resolve::Card;
use crate::source::Span;

/// One rendering of an entry.
#[derive(Debug, Clone, Copy)]
pub(in crate::resolve) enum Appearance<'a> {
    /// An entry block, or a term of the glossary.
    Block(&'a [Block]),
    /// A row of a generated table.
    Row { header: &'a Row, row: &'a Row },
    /// The text under a heading with the entry's name.
    Section(&'a [Block]),
    /// A card or a sheet.
    Card(&'a Card),
}

/// Every entry block, generated row and card in reading order, each with the span of its entry.
pub(in crate::resolve) fn find_appearances<'a>(
    chapters: &'a [Chapter],
    cards: impl Iterator<Item = &'a Card>,
) -> Vec<(Span, Appearance<'a>)> {
    let mut appearances = Vec::new();
    for blocks in chapters.iter().flat_map(Chapter::block_lists) {
        visit_blocks(blocks, &mut |block| match &block.kind {
            BlockKind::Group(group) if matches!(group.kind, GroupKind::Entry | GroupKind::Plain) => {
                // A term of the glossary is a plain group with the span of its entry.
                let is_entry = |span: &Span| group.kind == GroupKind::Entry || *span == block.span;
                let span = find_leading_anchor(&group.blocks).filter(is_entry);
                appearances.extend(span.map(|span| (span, Appearance::Block(&group.blocks))));
            }
            BlockKind::Table(table)
                if table.is_generated
                    && let [header, rows @ ..] = &table.rows[..] =>
            {
                appearances.extend(rows.iter().map(|row| (row.span, Appearance::Row { header, row })));
            }
            _ => {}
        });
    }
    appearances.extend(cards.map(|card| (card.span, Appearance::Card(card))));
    appearances
}

/// The span of the anchor that starts the first non-empty inline list of `blocks`.
fn find_leading_anchor(blocks: &[Block]) -> Option<Span> {
    let mut first_inline = None;
    visit_inline_sequences(blocks, &mut |inlines| first_inline = first_inline.or(inlines.first()));
    match first_inline? {
        Inline { kind: InlineKind::Anchor(_), span } => Some(*span),
        _ => None,
    }
}

impl Appearance<'_> {
    /// All of its text, without styles.
    pub(in crate::resolve) fn to_plain_text(self) -> String {
        match self {
            Self::Block(blocks) | Self::Section(blocks) => blocks_to_plain_text(blocks),
            Self::Row { row, .. } => {
                row.cells.iter().map(|cell| blocks_to_plain_text(&cell.blocks)).collect::<Vec<_>>().join(" ")
            }
            Self::Card(card) => [&card.front, &card.back].map(|face| blocks_to_plain_text(face)).join(" "),
        }
    }
}
