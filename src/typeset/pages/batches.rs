//! Splits a section into batches of blocks, and lays out each batch as flow items.

use super::PageLayouter;
use super::sections::BlockSequence;
use crate::document::{
    Block, BlockKind, Group, GroupKind, Inline, InlineKind, LANDSCAPE_CLASS, StyleOverrides,
    blocks_to_plain_text,
};
use crate::finding::Finding;
use crate::style::{Element, Pt};
use crate::typeset::blocks::{Area, clears_floats, should_keep_with_next};
use crate::typeset::galley::{BreakPenalty, FlowItem};
use crate::typeset::page_art::PageArt;

/// The approximate number of blocks in one parallel layout task.
const BATCH_BLOCK_COUNT: usize = 150;
/// A paragraph that is further from the chapter's title gets no drop cap.
const MAX_BLOCKS_BEFORE_DROP_CAP: usize = 4;
/// A batch with a float ends at the next float after this many blocks, because delaying a float repeats its layout.
const FLOAT_BATCH_BLOCK_COUNT: usize = 16;

/// Blocks that are laid out independently of the others.
pub(super) struct Batch<'s> {
    pub(super) sequence: &'s BlockSequence<'s>,
    pub(super) blocks: &'s [Block],
    pub(super) is_sequence_start: bool,
    pub(super) is_landscape: bool,
    /// Whether every block spans the columns.
    pub(super) is_full_width: bool,
    /// Whether the first paragraph follows a chapter's title.
    pub(super) follows_opener: bool,
    /// Whether a paragraph precedes the batch, so that its first paragraph is indented.
    pub(super) follows_paragraph: bool,
}

/// A laid-out batch.
pub(super) struct BatchLayout {
    pub(super) items: Vec<FlowItem>,
    pub(super) findings: Vec<Finding>,
    /// The penalty that the batch requests before the next item.
    pub(super) trailing_penalty: BreakPenalty,
    /// The indices of the delayed floats that have too little text beside them.
    pub(super) stranded_float_indices: Vec<u32>,
}

impl PageLayouter<'_> {
    /// Lays out `batch` at column width. A block that requests the full width is laid out again at that width,
    /// together with its heading. `float_delays` pairs the index of a float with the height of the text that passes it.
    pub(super) fn layout_batch(&self, batch: &Batch, float_delays: &[(u32, Pt)]) -> BatchLayout {
        let mut flow = self.create_flow(batch.sequence, batch.is_sequence_start);
        let column_area = Area::new(self.geometry.column_width(), self.style);
        let full_width_area = Area::new(self.geometry.text_area_size().width, self.style);
        flow.page_area = (!self.geometry.is_turned).then(|| Box::new(full_width_area.clone()));
        flow.pending.follows_paragraph = batch.follows_paragraph;
        flow.floats.delays = float_delays.to_vec();
        if batch.follows_opener {
            flow.drop_cap_line_count =
                self.typesetter.get_style(Element::Chapter, &self.style).drop_cap.unwrap_or(0);
        }
        let mut block_count = 0;
        let has_columns = self.geometry.column_count > 1;
        let spans_columns = |block: &Block| matches!(&block.kind, BlockKind::Heading(heading) if heading.style_overrides.spans_columns);
        for block_group in
            batch.blocks.chunk_by(|block, next| should_keep_with_next(block, next) && !spans_columns(block))
        {
            if block_count >= MAX_BLOCKS_BEFORE_DROP_CAP {
                flow.drop_cap_line_count = 0;
            }
            block_count += block_group.len();
            let checkpoint = flow.create_checkpoint();
            (flow.can_request_full_width, flow.needs_full_width) =
                (has_columns, has_columns && batch.is_full_width);
            if !flow.needs_full_width {
                flow.layout_blocks(block_group, &column_area);
            }
            if flow.needs_full_width {
                flow.restore_checkpoint(checkpoint);
                flow.clear_floats(Some(&column_area));
                flow.can_request_full_width = false;
                let first_index = flow.items.len();
                flow.layout_blocks(block_group, &full_width_area);
                flow.clear_floats(Some(&full_width_area));
                flow.items[first_index..].iter_mut().for_each(|item| item.is_full_width = true);
            }
            if matches!(block_group, [.., Block { kind: BlockKind::Heading(_), .. }]) {
                flow.raise_break_penalty(BreakPenalty::Max);
            }
        }
        flow.clear_floats(None);
        let trailing_penalty = flow.pending.break_penalty;
        let (art, stranded_float_indices) =
            (std::mem::take(&mut flow.art), std::mem::take(&mut flow.floats.stranded_indices));
        let mut galley = flow.into_galley(column_area.width);
        // Pages have no fixed remaining height, so a template's fill items do not expand.
        galley.items.iter_mut().for_each(|item| item.is_fill = false);
        anchor_art(art, &mut galley.items, trailing_penalty);
        BatchLayout {
            items: galley.items,
            findings: galley.findings,
            trailing_penalty,
            stranded_float_indices,
        }
    }
}

/// Moves each piece of `art` to the item with its index. Art after the last item gets an empty one.
fn anchor_art(art: Vec<(usize, PageArt)>, items: &mut Vec<FlowItem>, trailing_penalty: BreakPenalty) {
    for (index, art) in art {
        if index == items.len() {
            items.push(FlowItem { break_penalty: trailing_penalty, ..FlowItem::default() });
        }
        items[index].art.push(art);
    }
}

/// Splits `sequence` into batches, at boundaries where the layout of the next block does not depend on the previous
/// one. If `has_opener` is true, its first block is left out.
pub(super) fn split_into_batches<'s>(
    sequence: &'s BlockSequence<'s>,
    has_opener: bool,
) -> impl Iterator<Item = Batch<'s>> {
    let blocks = &sequence.blocks[usize::from(has_opener)..];
    // A heading goes to the landscape page of the block that it names.
    let is_landscape_at = move |index: usize| {
        is_landscape(&blocks[index])
            || matches!(blocks[index].kind, BlockKind::Heading(_))
                && blocks.get(index + 1).is_some_and(is_landscape)
    };
    let (mut block_count, mut next_index, mut first_index) = (0, 0, 0);
    let mut has_float = false;
    let chunks = blocks.chunk_by(move |block, next_block| {
        (block_count, next_index) = (block_count + 1, next_index + 1);
        has_float |= is_float(block);
        let is_boundary = match (&block.kind, &next_block.kind) {
            _ if is_float(block) => false,
            (BlockKind::Paragraph(inlines), _) if inlines.iter().all(Inline::is_detached_or_blank) => false,
            (_, BlockKind::Heading(heading))
                if has_float && clears_floats(heading, sequence.heading_level_offset) =>
            {
                true
            }
            (BlockKind::Paragraph(_), _) if is_float(next_block) => {
                has_float && block_count >= FLOAT_BATCH_BLOCK_COUNT
            }
            (_, BlockKind::Heading(_)) => block_count >= BATCH_BLOCK_COUNT,
            (BlockKind::Paragraph(_), BlockKind::Paragraph(_)) => block_count >= BATCH_BLOCK_COUNT * 4,
            _ => false,
        };
        let is_same_batch = (!is_boundary || should_keep_with_next(block, next_block))
            && !is_landscape_at(next_index - 1)
            && !is_landscape_at(next_index);
        has_float &= is_same_batch;
        block_count *= usize::from(is_same_batch);
        is_same_batch
    });
    let all_blocks = blocks;
    chunks.enumerate().map(move |(index, blocks)| {
        let is_landscape = is_landscape_at(first_index);
        let follows_paragraph = first_index > 0
            && !is_landscape
            && matches!(all_blocks[first_index - 1].kind, BlockKind::Paragraph(_));
        first_index += blocks.len();
        let content = match &blocks[0].kind {
            BlockKind::Group(group) if is_landscape && is_only_container(group) => Some(&group.blocks[..]),
            _ => None,
        };
        Batch {
            sequence,
            blocks: content.unwrap_or(blocks),
            is_sequence_start: index == 0 && !has_opener,
            is_landscape,
            is_full_width: is_landscape && content.is_none_or(|content| !content.iter().any(is_prose)),
            follows_paragraph,
            follows_opener: index == 0 && has_opener,
        }
    })
}

/// Returns the attributes of a box, a table or the image that starts a paragraph.
fn get_style_overrides(block: &Block) -> Option<&StyleOverrides> {
    match &block.kind {
        BlockKind::Group(group) => Some(&group.style_overrides),
        BlockKind::Table(table) => Some(&table.style_overrides),
        BlockKind::Paragraph(inlines) if let InlineKind::Image(image) = &inlines.first()?.kind => {
            Some(&image.style_overrides)
        }
        _ => None,
    }
}

fn is_landscape(block: &Block) -> bool {
    get_style_overrides(block).is_some_and(|overrides| overrides.has_class(LANDSCAPE_CLASS))
}

fn is_float(block: &Block) -> bool {
    get_style_overrides(block).is_some_and(|overrides| overrides.float.is_some())
}

/// Whether `group` has no purpose but to mark its blocks as landscape.
fn is_only_container(group: &Group) -> bool {
    group.kind == GroupKind::Plain
        && group.title.is_empty()
        && group.style_overrides.classes.iter().all(|class| class == LANDSCAPE_CLASS)
}

/// Whether `block` has text that would be hard to read in lines as long as a landscape page.
fn is_prose(block: &Block) -> bool {
    const MIN_PROSE_LEN: usize = 300;
    !matches!(block.kind, BlockKind::Table(_))
        && blocks_to_plain_text(std::slice::from_ref(block)).len() >= MIN_PROSE_LEN
}
