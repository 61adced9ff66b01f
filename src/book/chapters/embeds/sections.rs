//! The parts of a note that an embed can name: the section under a heading, and a block with an `^id`.

use ecow::{EcoString, eco_format};
use rustc_hash::FxHashMap;

use crate::book::to_fuzzy_key;
use crate::document::{Block, BlockKind, GroupKind, InlineKind, to_plain_text, visit_inline_sequences};

/// The blocks under each name. The first of several equal names applies.
pub(super) struct SectionIndex<'a>(FxHashMap<EcoString, &'a [Block]>);

impl<'a> SectionIndex<'a> {
    pub(super) fn new(blocks: &'a [Block]) -> Self {
        let mut index = Self(FxHashMap::default());
        index.add_blocks(blocks);
        index
    }

    /// Returns the section whose heading is `name`, or the block whose id is `name` if that starts with `^`.
    pub(super) fn find(&self, name: &str) -> Option<&'a [Block]> {
        self.0.get(&create_key(name.trim())).copied()
    }

    fn add(&mut self, name: &str, blocks: &'a [Block]) {
        self.0.entry(create_key(name)).or_insert(blocks);
    }

    fn add_blocks(&mut self, blocks: &'a [Block]) {
        for (index, block) in blocks.iter().enumerate() {
            match &block.kind {
                BlockKind::Heading(heading) => {
                    let is_inside = |block: &&Block| !matches!(&block.kind, BlockKind::Heading(next) if next.level <= heading.level);
                    let section =
                        &blocks[index..=index + blocks[index + 1..].iter().take_while(is_inside).count()];
                    self.add(&to_plain_text(&heading.content), section);
                    if !heading.anchor.is_empty() {
                        self.add(&heading.anchor, section);
                    }
                }
                // An id on a line of its own names the preceding block.
                BlockKind::Paragraph(inlines) if inlines.len() == 1 && index > 0 => {
                    self.add_ids(block, &blocks[index - 1..index])
                }
                BlockKind::List(list) => list.items.iter().for_each(|item| self.add_blocks(item)),
                BlockKind::Group(group) if matches!(group.kind, GroupKind::Quote | GroupKind::Callout(_)) => {
                    // An id at the end of a quote names the whole quote.
                    if let Some(last @ Block { kind: BlockKind::Paragraph(_), .. }) = group.blocks.last() {
                        self.add_ids(last, &blocks[index..=index]);
                    }
                    self.add_blocks(&group.blocks);
                }
                BlockKind::Group(group) => self.add_blocks(&group.blocks),
                _ => self.add_ids(block, &blocks[index..=index]),
            }
        }
    }

    /// Adds `target` under each block id in `block`.
    fn add_ids(&mut self, block: &Block, target: &'a [Block]) {
        visit_inline_sequences(std::slice::from_ref(block), &mut |inlines| {
            if let Some(InlineKind::Anchor(id)) = inlines.last().map(|inline| &inline.kind) {
                self.add(id, target);
            }
        });
    }
}

fn create_key(name: &str) -> EcoString {
    if name.starts_with('^') { eco_format!("^{}", to_fuzzy_key(name)) } else { to_fuzzy_key(name) }
}
