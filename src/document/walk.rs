//! Tree traversal and conversion to plain text.

use super::{Block, BlockKind, Inline, InlineKind};

/// Defines a walk over shared references and its twin over mutable ones.
macro_rules! define_visitors {
    ($visit_blocks:ident, $visit_sequences:ident, $visit_inlines:ident $(, $mut:tt)?; $($lifetime:lifetime)?) => {
        /// Calls `visit` for every block, each before the blocks inside it.
        pub fn $visit_blocks<$($lifetime)?>(blocks: &$($lifetime)? $($mut)? [Block], visit: &mut impl FnMut(&$($lifetime)? $($mut)? Block)) {
            for block in blocks {
                visit(block);
                match &$($mut)? block.kind {
                    BlockKind::List(list) => {
                        for item in &$($mut)? list.items {
                            $visit_blocks(item, visit);
                        }
                    }
                    BlockKind::Table(table) => {
                        for row in &$($mut)? table.rows {
                            for cell in &$($mut)? row.cells {
                                $visit_blocks(&$($mut)? cell.blocks, visit);
                            }
                        }
                    }
                    BlockKind::Group(group) => $visit_blocks(&$($mut)? group.blocks, visit),
                    _ => {}
                }
            }
        }

        /// Calls `visit` for every inline sequence: each paragraph, heading, caption and title.
        pub fn $visit_sequences<$($lifetime)?>(blocks: &$($lifetime)? $($mut)? [Block], visit: &mut impl FnMut(&$($lifetime)? $($mut)? Vec<Inline>)) {
            $visit_blocks(blocks, &mut |block| match &$($mut)? block.kind {
                BlockKind::Heading(heading) => visit(&$($mut)? heading.content),
                BlockKind::Paragraph(content) => visit(content),
                BlockKind::Table(table) => visit(&$($mut)? table.caption),
                BlockKind::Group(group) => visit(&$($mut)? group.title),
                _ => {}
            });
        }

        /// Calls `visit` for every inline of an inline sequence, each before the inlines inside it.
        pub fn $visit_inlines<$($lifetime)?>(inlines: &$($lifetime)? $($mut)? [Inline], visit: &mut impl FnMut(&$($lifetime)? $($mut)? Inline)) {
            for inline in inlines {
                visit(inline);
                match &$($mut)? inline.kind {
                    InlineKind::Styled(_, content) => $visit_inlines(content, visit),
                    InlineKind::Span(inner) => $visit_inlines(&$($mut)? inner.content, visit),
                    InlineKind::Link(link) => $visit_inlines(&$($mut)? link.content, visit),
                    InlineKind::Value(value) => $visit_inlines(&$($mut)? value.content, visit),
                    _ => {}
                }
            }
        }
    };
}

define_visitors!(visit_blocks, visit_inline_sequences, visit_inlines; 'a);
define_visitors!(visit_blocks_mut, visit_inline_sequences_mut, visit_inlines_mut, mut;);

/// Calls `visit` for each sequence of blocks directly inside a block: its items, its cells or its content.
pub fn visit_children_mut(kind: &mut BlockKind, visit: &mut impl FnMut(&mut Vec<Block>)) {
    match kind {
        BlockKind::Group(group) => visit(&mut group.blocks),
        BlockKind::List(list) => list.items.iter_mut().for_each(visit),
        BlockKind::Table(table) => {
            table.rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|cell| visit(&mut cell.blocks))
        }
        _ => {}
    }
}

/// Returns the text of `inlines` without styles. Icons are omitted, unless there is no other text.
pub fn to_plain_text(inlines: &[Inline]) -> String {
    if let [Inline { kind: InlineKind::Text(text), .. }] = inlines {
        return text.as_str().into();
    }
    let mut length = 0;
    visit_inlines(inlines, &mut |inline| {
        length += if let InlineKind::Text(text) = &inline.kind { text.len() } else { 1 }
    });
    let (mut text, mut icon_text) = (String::with_capacity(length), String::new());
    let mut follows_icon = false;
    visit_inlines(inlines, &mut |inline| match &inline.kind {
        InlineKind::Text(content) | InlineKind::Code(content) => {
            let has_space = std::mem::take(&mut follows_icon) && (text.is_empty() || text.ends_with(' '));
            text.push_str(if has_space { content.trim_start() } else { content });
        }
        InlineKind::Icon(icon) => {
            icon_text.extend([if icon_text.is_empty() { "" } else { " " }, &icon.alt]);
            follows_icon = true;
        }
        InlineKind::Break => text.push(' '),
        _ => {}
    });
    if follows_icon {
        text.truncate(text.trim_end().len());
    }
    if text.is_empty() { icon_text } else { text }
}

/// Returns the text of `blocks`, with a space between inline sequences.
pub fn blocks_to_plain_text(blocks: &[Block]) -> String {
    let mut texts = Vec::new();
    visit_inline_sequences(blocks, &mut |inlines| texts.push(to_plain_text(inlines)));
    texts.retain(|text| !text.is_empty());
    texts.join(" ")
}
