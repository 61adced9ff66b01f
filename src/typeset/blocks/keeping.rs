//! Decides which blocks stay together, and labels the continuations of those that do not.

use std::sync::Arc;

use super::prose::MAX_SHORT_TEXT_LEN;
use super::{Area, BlockFlow, figure};
use crate::document::{Block, BlockKind, CAPTION_CLASS, Group, Inline, InlineKind, Style, to_plain_text};
use crate::source::Span;
use crate::style::{Element, Pt};
use crate::typeset::galley::{BreakPenalty, FlowItem, compute_total_height};
use crate::typeset::{StructureRole, Tag};

/// The largest fraction of a column that a name and its statistics are kept together for.
const MAX_STATISTICS_HEIGHT_RATIO: f32 = 0.2;
/// The same, if they end with a table of scores.
const MAX_SCORES_HEIGHT_RATIO: f32 = 0.4;
/// A box that takes a smaller fraction of a column moves to the next one whole.
const MIN_SPLIT_BOX_HEIGHT_RATIO: f32 = 0.2;
/// A table with more rows is not a table of scores.
const MAX_SCORES_ROW_COUNT: usize = 8;

impl BlockFlow<'_> {
    /// Keeps a heading with the labelled values and the table of scores that follow it, as in a stat block that is
    /// written as plain Markdown. `block` was just laid out, from the item at `first_index` on.
    pub(super) fn keep_statistics_with_name(&mut self, block: &Block, first_index: usize, area: &Area) {
        let start_index = self.stat_block_start.take();
        if area.style.is_compact {
            return;
        }
        match (&block.kind, start_index) {
            (BlockKind::Heading(_), _) => self.stat_block_start = Some(first_index),
            (BlockKind::Table(table), Some(start_index)) if table.rows.len() <= MAX_SCORES_ROW_COUNT => {
                self.keep_together(start_index, BreakPenalty::High, self.height * MAX_SCORES_HEIGHT_RATIO);
            }
            (_, Some(start_index))
                if is_statistics(block)
                    && compute_total_height(&self.items[start_index..])
                        <= self.height * MAX_STATISTICS_HEIGHT_RATIO =>
            {
                self.keep_together(start_index, BreakPenalty::High, self.height);
                self.stat_block_start = Some(start_index);
            }
            _ => {}
        }
    }

    /// Repeats the `title` of a box, or else the heading that starts it, if the box is tall enough to be split. Its
    /// content starts at `first_index`.
    pub(super) fn repeat_box_title(
        &mut self,
        title: &[Inline],
        group: &Group,
        first_index: usize,
        area: &Area,
    ) {
        if compute_total_height(&self.items[first_index..]) > self.height * MIN_SPLIT_BOX_HEIGHT_RATIO {
            let title = match (title, group.blocks.first().map(|block| &block.kind)) {
                ([], Some(BlockKind::Heading(heading))) => &heading.content,
                _ => title,
            };
            self.repeat_title(&to_plain_text(title), first_index, area);
        }
    }

    /// Repeats `title` above each item from `first_index` on that starts a column, marked as a continuation.
    pub(in crate::typeset) fn repeat_title(&mut self, title: &str, first_index: usize, area: &Area) {
        let title = title.trim_end().trim_start_matches("Table:").trim_end_matches([':', '.']).trim();
        if title.is_empty()
            || self.items[first_index..].iter().all(|item| item.break_penalty == BreakPenalty::Max)
        {
            return;
        }
        let text = [Inline::text(self.typesetter.words.continued.replace("{title}", title), Span::DETACHED)];
        // The findings about the text were reported for the title itself.
        let (finding_count, is_cramped) = (self.findings.len(), self.is_cramped);
        let mut frame = self.layout_to_frame(area.width, |flow| {
            flow.layout_title(
                &text,
                Element::TableCaption,
                StructureRole::Paragraph,
                &area.to_detached(area.width),
            );
        });
        self.findings.truncate(finding_count);
        self.is_cramped = is_cramped;
        frame.size.height += self.compute_style(Element::TableCaption, area).margin.bottom.max(Pt::ZERO);
        if frame.size.height > self.height * 0.1 {
            return;
        }
        let frame = frame.with_tag(Tag::artifact());
        let label = Arc::new(FlowItem { frame, x: area.x, panel: area.panel.clone(), ..FlowItem::default() });
        // The rows of a table share their header, so its extended copy is shared too.
        let get_address = |item: &FlowItem| item.header.as_ref().map(Arc::as_ptr);
        for items in self.items[first_index..].chunk_by_mut(|a, b| get_address(a) == get_address(b)) {
            let header = extend_header(items[0].header.as_deref(), &label);
            items.iter_mut().for_each(|item| item.header = Some(header.clone()));
        }
    }
}

/// Returns `header` with `label` above it.
fn extend_header(header: Option<&FlowItem>, label: &Arc<FlowItem>) -> Arc<FlowItem> {
    header.map_or_else(
        || label.clone(),
        |header| {
            Arc::new(FlowItem {
                header: Some(extend_header(header.header.as_deref(), label)),
                ..header.clone()
            })
        },
    )
}

/// Whether `block` is a rule, or consists of short lines that each start with a label in bold or italics.
fn is_statistics(block: &Block) -> bool {
    match &block.kind {
        BlockKind::Rule => true,
        BlockKind::List(list) => list.items.iter().flatten().all(is_statistics),
        BlockKind::Paragraph(inlines) => {
            inlines.split(|inline| inline.kind == InlineKind::Break).all(|line| {
                let is_label = |inline: &Inline| {
                    matches!(inline.kind, InlineKind::Styled(Style::Strong | Style::Emphasis, _))
                };
                line.first().is_some_and(is_label) && to_plain_text(line).len() <= MAX_SHORT_TEXT_LEN
            })
        }
        _ => false,
    }
}

/// Whether `block` is a `<figcaption>` or a short line in italics.
fn is_image_caption(block: &Block) -> bool {
    match &block.kind {
        BlockKind::Group(group) => group.style_overrides.has_class(CAPTION_CLASS),
        BlockKind::Paragraph(inlines) => {
            let is_italic = |inline: &Inline| {
                matches!(inline.kind, InlineKind::Styled(Style::Emphasis, _) | InlineKind::Anchor(_))
            };
            inlines.iter().all(is_italic) && to_plain_text(inlines).len() <= MAX_SHORT_TEXT_LEN
        }
        _ => false,
    }
}

/// Whether `block` must stay with the start of `next`: it is a heading, a rule, a short introductory paragraph, an
/// image above its caption, or only an anchor.
pub(in crate::typeset) fn should_keep_with_next(block: &Block, next: &Block) -> bool {
    let inlines = match &block.kind {
        BlockKind::Paragraph(inlines)
            if figure::find_standalone_image(inlines).is_some() && is_image_caption(next) =>
        {
            return true;
        }
        BlockKind::Heading(_) => return true,
        BlockKind::Rule => return true,
        BlockKind::Paragraph(inlines) if inlines.len() <= 8 => inlines,
        _ => return false,
    };
    match (&inlines[..], &next.kind) {
        (_, BlockKind::Heading(_)) => {
            inlines.iter().all(|inline| matches!(inline.kind, InlineKind::Anchor(_)))
        }
        ([inline], _)
            if matches!(
                inline.kind,
                InlineKind::Styled(Style::Strong | Style::Emphasis | Style::SmallCaps, _)
            ) =>
        {
            to_plain_text(inlines).len() < 80
        }
        (_, BlockKind::Table(_) | BlockKind::List(_) | BlockKind::Code(_)) => {
            let text = to_plain_text(inlines);
            let text = text.trim_end();
            text.len() < 80
                && !text.ends_with(['.', '!', '?', '。'])
                && figure::find_standalone_image(inlines).is_none()
        }
        _ => false,
    }
}
