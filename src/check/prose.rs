//! The input of the checks: chapters, and the Markdown in data at any depth.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::segments::SegmentMap;
use crate::document::{
    Block, BlockKind, GroupKind, Inline, InlineKind, Style, TableWithContext, visit_inline_sequences,
    visit_inlines,
};
use crate::finding::Finding;
use crate::resolve::Book;
use crate::source::{Sources, Span};

/// A book's text, extracted once and shared by all checks.
pub(super) struct Prose<'a> {
    pub(super) book: &'a Book,
    /// The findings of the earlier stages.
    pub(super) earlier_findings: &'a [Finding],
    /// The blocks of each chapter and footnote, and then of each text in data.
    pub(super) flows: Vec<&'a Vec<Block>>,
    /// Every inline sequence that contains a digit, in reading order.
    pub(super) passages: Vec<ProsePassage<'a>>,
    /// For each of `flows`, the index of its first passage.
    pub(super) first_passage_indexes: Vec<usize>,
    /// The number of leading `passages` that come from chapters. The rest come from data.
    pub(super) chapter_passage_count: usize,
    /// Every table, in reading order.
    pub(super) tables: Vec<TableWithContext<'a>>,
}

/// A paragraph, a heading or a cell as plain text.
pub(super) struct ProsePassage<'a> {
    /// A forced line break is `\n`.
    pub(super) text: Cow<'a, str>,
    pub(super) inlines: &'a [Inline],
    /// Whether it is outside any table, heading and entry block.
    pub(super) is_body_text: bool,
    /// Computed when a span is first requested.
    segments: OnceLock<SegmentMap<'a>>,
}

impl<'a> Prose<'a> {
    pub(super) fn new(book: &'a Book, earlier_findings: &'a [Finding]) -> Self {
        let flows: Vec<_> =
            book.chapters.iter().flat_map(|chapter| chapter.block_lists()).chain(&book.data_texts).collect();
        let extract_flow = |blocks: &&'a Vec<Block>| {
            let mut passages = Vec::new();
            collect_passages(blocks, &mut passages);
            (passages, TableWithContext::collect_all(blocks))
        };
        let (passages, tables): (Vec<Vec<_>>, Vec<_>) = flows.par_iter().map(extract_flow).unzip();
        let chapter_passage_count =
            passages[..flows.len() - book.data_texts.len()].iter().map(Vec::len).sum();
        let first_passage_indexes = passages
            .iter()
            .scan(0, |count, passages| Some(std::mem::replace(count, *count + passages.len())))
            .collect();
        Self {
            book,
            earlier_findings,
            flows,
            first_passage_indexes,
            chapter_passage_count,
            passages: passages.into_iter().flatten().collect(),
            tables: tables.into_iter().flatten().collect(),
        }
    }

    /// Returns the source span of `range` in the passage at `passage_index`.
    pub(super) fn resolve_span(&self, passage_index: usize, range: Range<usize>) -> Span {
        self.passages[passage_index].resolve_span(range, &self.book.sources)
    }
}

/// Appends the passages of `blocks` in the order of [`visit_inline_sequences`].
fn collect_passages<'a>(blocks: &'a [Block], passages: &mut Vec<ProsePassage<'a>>) {
    for block in blocks {
        match &block.kind {
            BlockKind::Paragraph(inlines) => passages.extend(ProsePassage::new(inlines, true)),
            BlockKind::List(list) => list.items.iter().for_each(|item| collect_passages(item, passages)),
            BlockKind::Group(group) if group.kind != GroupKind::Entry => {
                passages.extend(ProsePassage::new(&group.title, true));
                collect_passages(&group.blocks, passages);
            }
            _ => visit_inline_sequences(std::slice::from_ref(block), &mut |inlines| {
                passages.extend(ProsePassage::new(inlines, false))
            }),
        }
    }
}

/// Whether `inlines` contains a digit, and therefore forms a passage.
pub(super) fn is_passage(inlines: &[Inline]) -> bool {
    let mut has_digit = false;
    visit_inlines(inlines, &mut |inline| {
        has_digit = has_digit || get_direct_text(inline).bytes().any(|byte| byte.is_ascii_digit())
    });
    has_digit
}

/// Returns the text that `inline` contributes to a passage, excluding its children.
pub(super) fn get_direct_text(inline: &Inline) -> &str {
    match &inline.kind {
        InlineKind::Text(text) => text,
        InlineKind::Break => "\n",
        // Rules are often formatted as inline code: `2d6 + 3`.
        InlineKind::Code(code) => code,
        // An icon is a unit, as in `2 :coin: + 3 :gem:`.
        InlineKind::Icon(_) => "\u{fffc}",
        // Prevents an exponent or a footnote marker from merging with the preceding number.
        InlineKind::Styled(Style::Superscript | Style::Subscript, _) => "^",
        _ => "",
    }
}

impl<'a> ProsePassage<'a> {
    fn new(inlines: &'a [Inline], is_body_text: bool) -> Option<Self> {
        is_passage(inlines).then(|| {
            let mut text = Cow::Borrowed("");
            visit_inlines(inlines, &mut |inline| text += get_direct_text(inline));
            Self { text, inlines, is_body_text, segments: OnceLock::new() }
        })
    }

    fn resolve_span(&self, range: Range<usize>, sources: &Sources) -> Span {
        let segments = self.segments.get_or_init(|| {
            let mut segments = Vec::new();
            visit_inlines(self.inlines, &mut |inline| segments.push((get_direct_text(inline), inline.span)));
            SegmentMap::new(segments, sources)
        });
        segments.resolve_span(range)
    }
}
