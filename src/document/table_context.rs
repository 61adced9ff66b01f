//! Tables with their surrounding blocks, which often describe their purpose.

use super::{Block, BlockKind, Table, visit_blocks};
use crate::source::Span;

/// A table with its sibling blocks.
#[derive(Debug)]
pub struct TableWithContext<'a> {
    /// The table.
    pub table: &'a Table,
    /// The source span.
    pub span: Span,
    /// The blocks before it, from the last heading on.
    pub preceding_blocks: &'a [Block],
    /// The block after it.
    pub following_block: Option<&'a Block>,
}

impl<'a> TableWithContext<'a> {
    /// Returns every table in `blocks`, at any depth. Tables of the same group, item or cell are adjacent.
    pub fn collect_all(blocks: &'a [Block]) -> Vec<Self> {
        let mut tables = Vec::new();
        find_tables(blocks, &mut tables);
        visit_blocks(blocks, &mut |block| match &block.kind {
            BlockKind::Group(group) => find_tables(&group.blocks, &mut tables),
            BlockKind::List(list) => list.items.iter().for_each(|item| find_tables(item, &mut tables)),
            BlockKind::Table(table) => {
                let cells = table.rows.iter().flat_map(|row| &row.cells);
                cells.for_each(|cell| find_tables(&cell.blocks, &mut tables));
            }
            _ => {}
        });
        tables
    }
}

fn find_tables<'a>(blocks: &'a [Block], tables: &mut Vec<TableWithContext<'a>>) {
    let mut section_start = 0;
    for (index, block) in blocks.iter().enumerate() {
        match &block.kind {
            BlockKind::Heading(_) => section_start = index,
            BlockKind::Table(table) => {
                tables.push(TableWithContext {
                    table,
                    span: block.span,
                    preceding_blocks: &blocks[section_start..index],
                    following_block: blocks.get(index + 1),
                });
            }
            _ => {}
        }
    }
}
