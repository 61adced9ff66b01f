//! Paragraphs, headings and cells as a reader sees them, for the checks on markup and for proofreading.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::defect::Defect;
use super::segments::SegmentMap;
use crate::document::{Block, BlockKind, Inline, InlineKind, Style, Target};
use crate::finding::{Code, Finding};
use crate::source::{Sources, Span};

/// Replaces content that is not prose, such as code, an image or a computed value.
pub(super) const OBJECT: &str = "\u{1a}";

/// The kind of element that holds a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A heading, a caption or the title of a box.
    Title,
    Paragraph,
    Item,
    Cell,
}

/// The position of a text in the document.
#[derive(Clone, Copy)]
pub(super) struct TextContext {
    pub(super) role: Role,
    /// Equal for the items of one list, for the cells of one column, and for all paragraphs.
    pub(super) series: (Span, usize),
    /// Whether a list or a code block follows, in which the text's sentence may continue.
    pub(super) introduces_block: bool,
}

/// Calls `visit` for each non-empty inline sequence of `blocks`, in reading order.
pub(super) fn visit_texts<'a>(blocks: &'a [Block], visit: &mut impl FnMut(&'a [Inline], TextContext)) {
    visit_series(blocks, Role::Paragraph, (Span::DETACHED, 0), &mut |inlines, context| {
        if !inlines.is_empty() {
            visit(inlines, context);
        }
    });
}

fn visit_series<'a>(
    blocks: &'a [Block],
    role: Role,
    series: (Span, usize),
    visit: &mut impl FnMut(&'a [Inline], TextContext),
) {
    for (index, block) in blocks.iter().enumerate() {
        let introduces_block = blocks
            .get(index + 1)
            .is_some_and(|next| matches!(next.kind, BlockKind::List(_) | BlockKind::Code(_)));
        let context = TextContext { role, series, introduces_block };
        let title_context = TextContext { role: Role::Title, ..context };
        match &block.kind {
            BlockKind::Paragraph(inlines) => visit(inlines, context),
            BlockKind::Heading(heading) => visit(&heading.content, title_context),
            BlockKind::List(list) => {
                list.items.iter().for_each(|item| visit_series(item, Role::Item, (block.span, 0), visit));
            }
            BlockKind::Table(table) => {
                visit(&table.caption, title_context);
                for (column_index, cell) in table.rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
                    visit_series(&cell.blocks, Role::Cell, (block.span, column_index), visit);
                }
            }
            BlockKind::Group(group) => {
                visit(&group.title, title_context);
                visit_series(&group.blocks, role, series, visit);
            }
            _ => {}
        }
    }
}

/// Calls `visit` with the text and the span of each segment of `inlines`.
pub(super) fn visit_segments<'a>(inlines: &'a [Inline], visit: &mut impl FnMut(&'a str, Span)) {
    for inline in inlines {
        match &inline.kind {
            InlineKind::Text(text) => visit(text, inline.span),
            InlineKind::Break => visit("\n", inline.span),
            InlineKind::Anchor(_) | InlineKind::Footnote(_) => {}
            InlineKind::Styled(Style::Superscript | Style::Subscript | Style::Strike | Style::Badge, _) => {
                visit(OBJECT, inline.span);
            }
            InlineKind::Styled(_, content) => visit_segments(content, visit),
            InlineKind::Span(inner) => visit_segments(&inner.content, visit),
            // Its finding already covers a misspelled name.
            InlineKind::Link(link) if link.target == Target::Broken => visit(OBJECT, inline.span),
            InlineKind::Link(link) => visit_segments(&link.content, visit),
            InlineKind::Value(value) if value.claim.is_some() => visit_segments(&value.content, visit),
            _ => visit(OBJECT, inline.span),
        }
    }
}

/// Returns the text around `offset` that has no whitespace, up to a length that keeps repeated calls linear.
pub(super) fn get_chunk_at(text: &str, offset: usize) -> &str {
    const MAX_DISTANCE: usize = 200;
    let window_start = text.ceil_char_boundary(offset.saturating_sub(MAX_DISTANCE));
    let before = text[window_start..offset].rsplit(char::is_whitespace).next().unwrap_or_default();
    let after =
        text[offset..text.floor_char_boundary(offset + MAX_DISTANCE)].split(char::is_whitespace).next();
    &text[offset - before.len()..offset + after.map_or(0, str::len)]
}

/// One inline sequence as plain text.
pub(super) struct PrintedText<'a> {
    /// A forced line break is `\n`.
    pub(super) text: Cow<'a, str>,
    pub(super) context: TextContext,
    /// From the first inline to the last one in the same file.
    pub(super) span: Span,
    /// Whether every word is styled or linked, as in a caption.
    pub(super) is_wholly_styled: bool,
    segments: Vec<(&'a str, Span)>,
    segment_map: OnceLock<SegmentMap<'a>>,
    sources: &'a Sources,
}

impl<'a> PrintedText<'a> {
    /// Joins `inlines`, replacing each segment whose span fails `is_included` with [`OBJECT`].
    pub(super) fn new(
        inlines: &'a [Inline],
        context: TextContext,
        sources: &'a Sources,
        is_included: impl Fn(Span) -> bool,
    ) -> Self {
        let (mut text, mut segments) = (Cow::Borrowed(""), Vec::with_capacity(inlines.len()));
        visit_segments(inlines, &mut |segment, span| {
            let segment = if is_included(span) { segment } else { OBJECT };
            text += segment;
            segments.push((segment, span));
        });
        let span = inlines.iter().fold(Span::DETACHED, |span, inline| span.union(inline.span));
        let is_wholly_styled =
            inlines.iter().all(|inline| !matches!(&inline.kind, InlineKind::Text(text) if text != " "));
        Self { text, context, span, is_wholly_styled, segments, segment_map: OnceLock::new(), sources }
    }

    fn get_segment_map(&self) -> &SegmentMap<'a> {
        self.segment_map.get_or_init(|| SegmentMap::new(self.segments.iter().copied(), self.sources))
    }

    /// Whether no style or link starts or ends inside the non-empty `range`.
    pub(super) fn is_in_one_segment(&self, range: Range<usize>) -> bool {
        self.segments.len() == 1 || {
            let map = self.get_segment_map();
            map.find_segment_index(range.start) == map.find_segment_index(range.end - 1)
        }
    }

    /// Whether the character at `offset` is the first of a line in the source, after any indentation.
    pub(super) fn starts_source_line(&self, offset: usize) -> bool {
        if offset == 0 || self.text[..offset].ends_with('\n') {
            return true;
        }
        self.text[..offset].ends_with(' ') && {
            let span = self.get_segment_map().resolve_span(offset..offset + 1);
            self.sources.get_file(span).is_some_and(|file| {
                let before = file.text.get(..span.start as usize).unwrap_or_default();
                before.trim_end_matches([' ', '\t', '>']).ends_with(['\n', '\r'])
            })
        }
    }

    /// Returns the span of `range`, unless the author did not type it there: its first character is generated, an
    /// entity, or escaped with a backslash, or hidden text interrupts it.
    pub(super) fn locate(&self, range: Range<usize>) -> Option<Span> {
        let printed = &self.text[range.clone()];
        let first = printed.chars().next()?;
        let span = self.get_segment_map().resolve_span(range);
        let file = self.sources.get_file(span)?;
        let (before, rest) = file.text.split_at_checked(span.start as usize)?;
        let is_escaped = first.is_ascii_punctuation() && before.ends_with('\\');
        let source = rest.get(..span.range().len())?;
        let has_hidden_text =
            ["{", "<!--", "%%"].iter().any(|opening| source.contains(opening) && !printed.contains(opening));
        (source.starts_with(first) && !is_escaped && !has_hidden_text).then_some(span)
    }

    /// Creates the finding for `defect`, if [`Self::locate`] finds its source.
    pub(super) fn create_finding(&self, code: &'static Code, defect: Defect) -> Option<Finding> {
        let span = self.locate(defect.range.clone())?;
        let printed = &self.text[defect.range.clone()];
        Some(defect.into_finding(code, span, printed))
    }
}
