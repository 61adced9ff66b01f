//! The meanings that lowered text cannot express. They are recorded by source span, and applied to the parsed tree.

use std::collections::BTreeMap;

use ecow::EcoString;

use super::table_spans::merge_marked_cells;
use crate::document::{Block, BlockKind, GroupKind, ListMarker, visit_children_mut};
use crate::markup::Document;
use crate::source::Span;

/// The meaning of the element that is parsed from a range.
#[derive(Debug, Clone)]
pub(in crate::markup) enum Annotation {
    /// The list that starts here has this notation and first number.
    ListMarker(ListMarker, u64),
    /// The paragraph that contains this range is the caption of the adjacent table.
    Caption,
    /// The table that contains this range has the marks of [`merge_marked_cells`].
    MergedCells,
    /// The box that starts here is a stat block.
    StatBlock,
    /// The wiki link that starts here stands for content of another file.
    Embed(EmbedKind),
}

/// The content of another file that replaces a wiki link when the book is loaded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EmbedKind {
    /// `![[Note]]`: the note, section or block that the link names.
    Note,
    /// The first stat block of the note that the link names.
    StatBlock,
    /// The whole file at this path, as if it were typed in place of the link.
    Include(EcoString),
    /// The field at this path in the front matter of the note that the link names.
    Field(EcoString),
    /// The value at this path in Quarto's `_variables.yml`.
    Variable(EcoString),
    /// A link to the element with this identifier in any chapter, labelled with its heading or caption.
    CrossReference(EcoString),
}

/// Applies `annotations` to the blocks of `document`, and records its embeds.
pub(in crate::markup) fn apply_annotations(document: &mut Document, annotations: Vec<(Span, Annotation)>) {
    let mut block_annotations = BTreeMap::new();
    for (span, annotation) in annotations {
        match annotation {
            Annotation::Embed(kind) => document.embeds.push((span, kind)),
            _ => _ = block_annotations.insert(span.start, annotation),
        }
    }
    if !block_annotations.is_empty() {
        for blocks in std::iter::once(&mut document.blocks).chain(&mut document.footnotes) {
            annotate_blocks(blocks, &block_annotations);
        }
    }
}

/// `annotations` are keyed by their start in the source file.
fn annotate_blocks(blocks: &mut Vec<Block>, annotations: &BTreeMap<u32, Annotation>) {
    let mut caption_indices = Vec::new();
    for (index, Block { kind, span }) in blocks.iter_mut().enumerate() {
        match (annotations.range(span.start..).next(), &mut *kind) {
            // The span of a list may include its indentation.
            (Some((&start, &Annotation::ListMarker(marker, number))), BlockKind::List(list))
                if list.start.is_some()
                    && list.items.iter().flatten().next().is_some_and(|first| start < first.span.start) =>
            {
                (list.marker, list.start) = (marker, Some(number));
            }
            (Some((&start, Annotation::StatBlock)), BlockKind::Group(group)) if start == span.start => {
                group.kind = GroupKind::Entry;
                group.style_overrides.classes.push("statblock".into());
            }
            (Some((&start, Annotation::MergedCells)), BlockKind::Table(table)) if start < span.end => {
                merge_marked_cells(table)
            }
            (Some((&start, Annotation::Caption)), BlockKind::Paragraph(_)) if start < span.end => {
                caption_indices.push(index);
            }
            _ => {}
        }
        visit_children_mut(kind, &mut |children| annotate_blocks(children, annotations));
    }
    if !caption_indices.is_empty() {
        caption_indices.into_iter().for_each(|index| move_caption(blocks, index));
        blocks.retain(|block| !matches!(&block.kind, BlockKind::Paragraph(inlines) if inlines.is_empty()));
    }
}

/// Moves the content of the paragraph at `index` to the preceding table if that has no caption, else to the
/// following one.
fn move_caption(blocks: &mut [Block], index: usize) {
    for table_index in [index.wrapping_sub(1), index + 1] {
        if let Ok([paragraph, table]) = blocks.get_disjoint_mut([index, table_index])
            && let (BlockKind::Paragraph(inlines), BlockKind::Table(table)) =
                (&mut paragraph.kind, &mut table.kind)
            && table.caption.is_empty()
        {
            table.caption = std::mem::take(inlines);
        }
    }
}
