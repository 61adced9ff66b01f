//! Builds the tree from open and close events. Markdown and HTML use the same builder, so either may contain the
//! other, and unbalanced events still produce a well-formed tree.

use std::mem::take;

use ecow::EcoString;

use super::inline_text::{link_urls, may_contain_url, take_heading_attributes, trim_inlines};
use super::table::{check_table_size, count_columns, normalize_table, take_caption};
use crate::document::*;
use crate::finding::Finding;
use crate::source::{Span, limits};

/// An open element that accumulates content.
#[derive(Debug)]
pub(super) enum OpenElement {
    /// Appends its blocks to its parent.
    Section,
    Group(Group),
    Footnote(EcoString),
    List(List),
    Item,
    Table(Table),
    Row(Vec<Cell>),
    Cell(Cell),
    /// The title of the parent group, or the caption of the parent table.
    Title,
    Heading(Heading),
    Preformatted,
    Styled(Style),
    Span(StyleOverrides),
    Code,
    Link(Target),
    Image(Image),
    Claim(ComputedValue),
}

impl OpenElement {
    pub(super) fn is_inline(&self) -> bool {
        matches!(
            self,
            Self::Styled(_) | Self::Span(_) | Self::Code | Self::Link(_) | Self::Image(_) | Self::Claim(_)
        )
    }

    fn is_block_container(&self) -> bool {
        !self.is_inline() && !matches!(self, Self::Title | Self::Heading(..) | Self::Preformatted)
    }
}

/// Identifies an opened element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct OpenElementId(usize);

#[derive(Debug)]
struct ElementFrame {
    element: OpenElement,
    /// The tag that closes it. Empty for Markdown, whose elements are closed by their [`OpenElementId`].
    tag: EcoString,
    id: OpenElementId,
    span: Span,
    blocks: Vec<Block>,
    inlines: Vec<Inline>,
}

/// The stack of open elements, with their content.
#[derive(Debug)]
pub(super) struct TreeBuilder {
    top: ElementFrame,
    ancestors: Vec<ElementFrame>,
    opened_count: usize,
    /// Buffers adjacent text, so that it becomes one inline.
    pending_text: String,
    pending_span: Span,
    /// The definitions of footnotes, by label.
    pub(super) footnotes: Vec<(EcoString, Vec<Block>)>,
    /// The span of the first element that exceeded the nesting limit. Only its content is kept.
    pub(super) nesting_overflow_span: Option<Span>,
    /// The findings about closed elements, such as a table that is omitted for its size.
    pub(super) findings: Vec<Finding>,
}

impl ElementFrame {
    fn new(element: OpenElement, tag: &str, id: OpenElementId, span: Span) -> Self {
        Self { element, tag: tag.into(), id, span, blocks: Vec::new(), inlines: Vec::new() }
    }

    fn end_paragraph(&mut self) {
        trim_inlines(&mut self.inlines);
        let (Some(first), Some(last)) = (self.inlines.first(), self.inlines.last()) else { return };
        let span = first.span.union(last.span);
        let kind = match first.kind {
            InlineKind::Placeholder(index) if self.inlines.len() == 1 => BlockKind::Placeholder(index),
            _ => BlockKind::Paragraph(take(&mut self.inlines)),
        };
        self.inlines.clear();
        push_compact(&mut self.blocks, kind.at(span));
    }
}

/// Pushes `item` with an initial capacity of 1, not 4: most cells have one block, and most paragraphs one inline.
fn push_compact<T>(items: &mut Vec<T>, item: T) {
    if items.capacity() == 0 {
        items.reserve_exact(1);
    }
    items.push(item);
}

impl TreeBuilder {
    pub(super) fn new() -> Self {
        Self {
            top: ElementFrame::new(OpenElement::Section, "", OpenElementId(0), Span::DETACHED),
            ancestors: Vec::new(),
            opened_count: 0,
            pending_text: String::new(),
            pending_span: Span::DETACHED,
            footnotes: Vec::new(),
            nesting_overflow_span: None,
            findings: Vec::new(),
        }
    }

    fn iter_frames(&self) -> impl Iterator<Item = &ElementFrame> {
        std::iter::once(&self.top).chain(self.ancestors.iter().rev())
    }

    /// The innermost open element.
    pub(super) fn current_element_mut(&mut self) -> &mut OpenElement {
        &mut self.top.element
    }

    /// Whether the innermost open element was opened by a tag.
    pub(super) fn is_in_tag(&self) -> bool {
        !self.top.tag.is_empty()
    }

    /// Whether the innermost open element is a `<row>`.
    pub(super) fn is_in_row(&self) -> bool {
        matches!(&self.top.element, OpenElement::Group(group) if group.kind == GroupKind::Row)
    }

    /// Whether any open element satisfies `predicate`.
    pub(super) fn is_inside(&self, predicate: impl Fn(&OpenElement) -> bool) -> bool {
        self.iter_frames().any(|frame| predicate(&frame.element))
    }

    /// The inline that directly precedes the current position, unless that is text.
    pub(super) fn last_inline_mut(&mut self) -> Option<&mut Inline> {
        self.top.inlines.last_mut().filter(|_| self.pending_text.is_empty())
    }

    pub(super) fn is_after_break(&self) -> bool {
        self.pending_text.is_empty()
            && self.top.inlines.last().is_some_and(|last| last.kind == InlineKind::Break)
    }

    /// Marks the enclosing list as loose, because the open item contains a paragraph.
    pub(super) fn mark_list_loose(&mut self) {
        if let Some(OpenElement::List(list)) = self.ancestors.last_mut().map(|frame| &mut frame.element) {
            list.is_tight = false;
        }
    }

    /// Whether a space at the current position would be visible.
    fn is_space_significant(&self) -> bool {
        match (self.pending_text.is_empty(), self.top.inlines.last()) {
            (false, _) => !self.pending_text.ends_with(' '),
            (true, Some(last)) => last.kind != InlineKind::Break,
            (true, None) => self.top.element.is_inline(),
        }
    }

    pub(super) fn push_text(&mut self, text: &str, span: Span) {
        if !text.is_empty() {
            self.pending_span =
                if self.pending_text.is_empty() { span } else { self.pending_span.union(span) };
            self.pending_text.push_str(text);
        }
    }

    pub(super) fn push_space(&mut self, span: Span) {
        if self.is_space_significant() {
            self.push_text(" ", span);
        }
    }

    fn flush_text(&mut self) {
        if self.pending_text.is_empty() {
            return;
        }
        let is_literal = |element: &OpenElement| {
            matches!(
                element,
                OpenElement::Link(_) | OpenElement::Code | OpenElement::Preformatted | OpenElement::Image(_)
            )
        };
        if may_contain_url(&self.pending_text) && !self.is_inside(is_literal) {
            link_urls(&self.pending_text, self.pending_span, &mut self.top.inlines);
        } else {
            push_compact(&mut self.top.inlines, Inline::text(self.pending_text.as_str(), self.pending_span));
        }
        self.pending_text.clear();
    }

    pub(super) fn push_inline(&mut self, kind: InlineKind, span: Span) {
        if kind == InlineKind::Break {
            self.pending_text.truncate(self.pending_text.trim_end_matches(' ').len());
        }
        self.flush_text();
        push_compact(&mut self.top.inlines, kind.at(span));
    }

    /// Ends the paragraph, and closes every open element that can contain only inlines.
    pub(super) fn end_paragraph(&mut self) {
        while !self.top.element.is_block_container() {
            self.pop();
        }
        self.flush_text();
        self.top.end_paragraph();
    }

    pub(super) fn push_block(&mut self, kind: BlockKind, span: Span) {
        self.end_paragraph();
        self.top.blocks.push(kind.at(span));
    }

    pub(super) fn open(&mut self, element: OpenElement, tag: &str, span: Span) -> OpenElementId {
        if element.is_inline() {
            self.flush_text();
        } else {
            self.end_paragraph();
        }
        self.opened_count += 1;
        let id = OpenElementId(self.opened_count);
        if self.ancestors.len() < limits::MAX_NESTING_DEPTH {
            self.ancestors.push(std::mem::replace(&mut self.top, ElementFrame::new(element, tag, id, span)));
        } else {
            self.nesting_overflow_span.get_or_insert(span);
        }
        id
    }

    /// Closes the element `id` and its descendants, unless it is already closed.
    pub(super) fn close(&mut self, id: OpenElementId) {
        let depth = self.iter_frames().position(|frame| frame.id == id);
        for _ in 0..depth.map_or(0, |depth| depth + 1) {
            self.pop();
        }
    }

    /// Closes the element `id` and drops its content.
    pub(super) fn discard(&mut self, id: OpenElementId) {
        let Some(depth) = self.iter_frames().position(|frame| frame.id == id) else { return };
        self.pending_text.clear();
        self.ancestors.truncate(self.ancestors.len() - depth);
        if let Some(parent) = self.ancestors.pop() {
            self.top = parent;
        }
    }

    /// Returns the innermost element opened by one of `tags`. The search stops at one of `boundary_tags` or a
    /// Markdown block.
    pub(super) fn find_open_tag(&self, tags: &[&str], boundary_tags: &[&str]) -> Option<OpenElementId> {
        let is_boundary = |frame: &ElementFrame| {
            boundary_tags.contains(&frame.tag.as_str())
                || frame.tag.is_empty() && frame.element.is_block_container()
        };
        let is_match = |frame: &ElementFrame| tags.contains(&frame.tag.as_str());
        let nearest_frame = self.iter_frames().find(|frame| is_match(frame) || is_boundary(frame))?;
        is_match(nearest_frame).then_some(nearest_frame.id)
    }

    /// Closes the result of [`find_open_tag`](Self::find_open_tag), extending its span to `end`. Returns whether
    /// there was one.
    pub(super) fn close_tag(&mut self, tags: &[&str], boundary_tags: &[&str], end: Span) -> bool {
        let Some(id) = self.find_open_tag(tags, boundary_tags) else { return false };
        while self.top.id != id {
            self.pop();
        }
        self.top.span = self.top.span.union(end);
        self.pop();
        true
    }

    /// Closes all open elements and returns the blocks.
    pub(super) fn finish(&mut self) -> Vec<Block> {
        while !self.ancestors.is_empty() {
            self.pop();
        }
        self.end_paragraph();
        take(&mut self.top.blocks)
    }

    fn pop(&mut self) {
        self.flush_text();
        let Some(parent) = self.ancestors.pop() else { return };
        let mut frame = std::mem::replace(&mut self.top, parent);
        if frame.element.is_block_container() {
            frame.end_paragraph();
        } else if !frame.element.is_inline() {
            trim_inlines(&mut frame.inlines);
        }
        let ElementFrame { element, mut span, blocks, inlines, .. } = frame;
        span = blocks.last().map_or(span, |last| span.union(last.span));
        span = inlines.last().map_or(span, |last| span.union(last.span));
        let is_column = self.is_in_row() && !element.is_inline() && !matches!(element, OpenElement::Title);
        let block_count = self.top.blocks.len();
        if element.is_block_container() {
            self.attach_blocks(element, blocks, span);
        } else {
            self.attach_inlines(element, inlines, span);
        }
        if is_column {
            self.group_as_column(block_count, span);
        }
    }

    /// Makes the blocks from `start` on one column of the open `<row>`, even if there are none or several.
    fn group_as_column(&mut self, start: usize, span: Span) {
        let blocks = &mut self.top.blocks;
        let start = start.min(blocks.len());
        if !matches!(&blocks[start..], [block] if !matches!(block.kind, BlockKind::Placeholder(_))) {
            let column = Group::new(GroupKind::Plain, blocks.split_off(start));
            blocks.push(BlockKind::Group(Box::new(column)).at(span));
        }
    }

    fn attach_blocks(&mut self, element: OpenElement, mut blocks: Vec<Block>, span: Span) {
        let parent = &mut self.top;
        match (element, &mut parent.element) {
            (OpenElement::Group(group), _) => {
                parent.blocks.push(BlockKind::Group(Box::new(Group { blocks, ..group })).at(span));
            }
            (OpenElement::Footnote(label), _) => self.footnotes.push((label, blocks)),
            (OpenElement::Item, OpenElement::List(list)) => {
                // HTML often has a nested list between two items. It belongs to the first.
                list.items.last_mut().unwrap_or(&mut blocks).append(&mut parent.blocks);
                list.items.push(blocks);
                parent.span = parent.span.union(span);
            }
            (OpenElement::List(mut list), _) => match list.items.last_mut() {
                Some(last) => {
                    last.append(&mut blocks);
                    parent.blocks.push(BlockKind::List(list).at(span));
                }
                None => parent.blocks.append(&mut blocks),
            },
            (OpenElement::Cell(cell), OpenElement::Row(cells)) => {
                cells.push(Cell { blocks, span, ..cell });
                parent.span = parent.span.union(span);
            }
            (OpenElement::Row(cells), OpenElement::Table(table)) => {
                table.rows.push(Row { cells, span });
                parent.blocks.append(&mut blocks);
                parent.span = parent.span.union(span);
            }
            // As in a browser, a row outside a table is replaced by its content.
            (OpenElement::Row(cells), _) => {
                parent
                    .blocks
                    .extend(blocks.into_iter().chain(cells.into_iter().flat_map(|cell| cell.blocks)));
            }
            (OpenElement::Table(mut table), _) => {
                // As in a browser, content in a table but outside any cell is moved before the table.
                parent.blocks.append(&mut blocks);
                normalize_table(&mut table);
                take_caption(&mut table, &mut parent.blocks);
                if let Some(finding) = check_table_size(table.rows.len(), count_columns(&table), span) {
                    self.findings.push(finding);
                } else if !table.rows.is_empty() {
                    parent.blocks.push(BlockKind::Table(Box::new(table)).at(span));
                } else if !table.caption.is_empty() {
                    parent.blocks.push(BlockKind::Paragraph(table.caption).at(span));
                }
            }
            _ => parent.blocks.append(&mut blocks),
        }
    }

    fn attach_inlines(&mut self, element: OpenElement, content: Vec<Inline>, span: Span) {
        let parent = &mut self.top;
        let inline = match (element, &mut parent.element) {
            (OpenElement::Image(image), _) => {
                InlineKind::Image(Box::new(image.with_label(&to_plain_text(&content))))
            }
            (OpenElement::Claim(claim), _) => InlineKind::Value(Box::new(ComputedValue { content, ..claim })),
            _ if content.is_empty() => return,
            (OpenElement::Styled(style), _) => InlineKind::Styled(style, content),
            (OpenElement::Span(style_overrides), _) => {
                InlineKind::Span(Box::new(InlineSpan { style_overrides, content }))
            }
            (OpenElement::Code, _) => InlineKind::Code(to_plain_text(&content).into()),
            (OpenElement::Link(target), _) => InlineKind::Link(Box::new(Link { target, content })),
            (
                OpenElement::Title,
                OpenElement::Group(Group { title, .. }) | OpenElement::Table(Table { caption: title, .. }),
            ) if title.is_empty() => {
                return *title = content;
            }
            (OpenElement::Heading(heading), _) => {
                let mut heading = Heading { content, ..heading };
                take_heading_attributes(&mut heading, &mut self.findings);
                return parent.blocks.push(BlockKind::Heading(heading).at(span));
            }
            (OpenElement::Preformatted, _) => {
                return parent
                    .blocks
                    .push(BlockKind::Code(to_plain_text(&content).trim_matches('\n').into()).at(span));
            }
            _ => return parent.blocks.push(BlockKind::Paragraph(content).at(span)),
        };
        push_compact(&mut parent.inlines, inline.at(span));
    }
}
