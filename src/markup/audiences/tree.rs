//! Removes the restricted boxes and spans that a dialect produces from syntax that the scanner does not read, such
//! as an MDX component.

use super::{Access, Audiences};
use crate::document::*;
use crate::markup::Document;
use crate::source::Span;

impl Audiences {
    /// Removes the groups and spans of excluded audiences from `document`. Returns whether there were any.
    pub fn remove_excluded_nodes(&self, document: &mut Document) -> bool {
        if !self.excludes_any() {
            return false;
        }
        let block_lists = std::iter::once(&mut document.blocks).chain(&mut document.footnotes);
        let removed_count: usize = block_lists.map(|blocks| self.filter_nodes(blocks)).sum();
        if removed_count > 0 {
            document.footnotes = collect_footnotes(&mut document.blocks, &document.footnotes);
        }
        removed_count > 0
    }

    /// Returns the number of nodes that it removed.
    fn filter_nodes(&self, blocks: &mut Vec<Block>) -> usize {
        let is_excluded =
            |name: &str| self.classify_class(name, Span::DETACHED, &mut Vec::new()) == Access::Excluded;
        let has_excluded_class =
            |overrides: &StyleOverrides| overrides.classes.iter().any(|class| is_excluded(class));
        let mut removed_count = 0;
        let mut filter_blocks = |blocks: &mut Vec<Block>| {
            let is_restricted = |block: &mut Block| {
                matches!(&block.kind, BlockKind::Group(group) if has_excluded_class(&group.style_overrides)
                    || matches!(&group.kind, GroupKind::Callout(name) if is_excluded(name)))
            };
            removed_count += blocks.extract_if(.., is_restricted).count();
        };
        filter_blocks(blocks);
        visit_blocks_mut(blocks, &mut |block| visit_children_mut(&mut block.kind, &mut filter_blocks));
        visit_inline_sequences_mut(blocks, &mut |inlines| {
            visit_inlines_mut(inlines, &mut |inline| {
                if matches!(&inline.kind, InlineKind::Span(span) if has_excluded_class(&span.style_overrides))
                {
                    inline.kind = InlineKind::Text("".into());
                    removed_count += 1;
                }
            });
        });
        removed_count
    }
}
