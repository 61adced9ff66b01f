//! Identifies a table, so that what is computed about it can be stored outside the tree.

use super::{Block, BlockKind, visit_blocks_mut};

/// Identifies a table among those that one call of [`assign_table_ids`] numbered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TableId(usize);

/// Gives a different id, never the default one, to every table in `flows` at any depth.
pub fn assign_table_ids<'a>(flows: impl IntoIterator<Item = &'a mut Vec<Block>>) {
    let mut table_count = 0;
    for blocks in flows {
        visit_blocks_mut(blocks, &mut |block| {
            if let BlockKind::Table(table) = &mut block.kind {
                table_count += 1;
                table.id = TableId(table_count);
            }
        });
    }
}
