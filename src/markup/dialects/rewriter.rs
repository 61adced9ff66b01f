//! Edits to a text that keep its source spans, and the findings for what a dialect cannot lower.

use std::ops::Range;

use ecow::EcoString;
use indexmap::IndexMap;

use super::annotations::Annotation;
use crate::finding::{Code, Finding};
use crate::markup::BAD_MARKUP;
use crate::markup::preprocess::{IndentedCode, MarkdownLine};
use crate::source::limits::MAX_EMBEDDED_BYTES;
use crate::source::{MappedText, Span, TextPiece};

/// Collects edits in any order, and applies them at once. All ranges are in [`Self::text`].
pub(super) struct Rewriter<'a> {
    source_text: &'a MappedText<'a>,
    start: usize,
    edits: Vec<(Range<usize>, Replacement)>,
    /// The first finding of each kind, with the number of later occurrences.
    reports: IndexMap<EcoString, (Finding, usize)>,
    pub(super) annotations: Vec<(Span, Annotation)>,
    /// The total length of the values that were substituted.
    substituted_bytes: usize,
}

enum Replacement {
    Text(EcoString),
    /// Text that maps to the span of another range.
    Mapped(EcoString, Range<usize>),
    Copy(Range<usize>),
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(source_text: &'a MappedText<'a>, start: usize) -> Self {
        Self {
            source_text,
            start,
            edits: Vec::new(),
            reports: IndexMap::new(),
            annotations: Vec::new(),
            substituted_bytes: 0,
        }
    }

    /// The whole text before any edit, including its front matter.
    pub(super) fn text(&self) -> &'a str {
        self.source_text.text()
    }

    /// Returns the lines after the front matter.
    pub(super) fn split_lines(&self) -> Vec<MarkdownLine<'a>> {
        MarkdownLine::split(self.text(), self.start)
    }

    /// Returns the range of `part`, which must be a slice of [`Self::text`].
    pub(super) fn get_range(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text().as_ptr().addr();
        start..start + part.len()
    }

    /// Replaces `range` with `text`, which maps to the span of `range`. An edit that starts inside the range of
    /// another is dropped.
    pub(super) fn replace(&mut self, range: Range<usize>, text: impl Into<EcoString>) {
        self.edits.push((range, Replacement::Text(text.into())));
    }

    pub(super) fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    /// Inserts `text` at `offset`: after earlier insertions there, and before a replacement that starts there.
    pub(super) fn insert(&mut self, offset: usize, text: impl Into<EcoString>) {
        self.replace(offset..offset, text);
    }

    /// Inserts the unedited text of `range` at `offset`, where it keeps its own spans.
    pub(super) fn insert_copy(&mut self, offset: usize, range: Range<usize>) {
        self.edits.push((offset..offset, Replacement::Copy(range)));
    }

    /// Inserts `text` at `offset`, where it maps to the span of `origin`.
    pub(super) fn insert_mapped(&mut self, offset: usize, text: impl Into<EcoString>, origin: Range<usize>) {
        self.edits.push((offset..offset, Replacement::Mapped(text.into(), origin)));
    }

    /// Replaces `range` with the `value` of a field, which may be in a table's cell.
    pub(super) fn substitute(&mut self, range: Range<usize>, value: &str) {
        self.substituted_bytes += value.len();
        if self.substituted_bytes > MAX_EMBEDDED_BYTES {
            let message =
                format!("the substituted values exceed the limit of {} MB", MAX_EMBEDDED_BYTES >> 20);
            return self.report(&BAD_MARKUP, range, &message, "use shorter values");
        }
        self.replace(range, value.replace("\\|", "|").replace('|', "\\|"));
    }

    /// Records the meaning of the element that will be parsed from `range`.
    pub(super) fn annotate(&mut self, range: Range<usize>, annotation: Annotation) {
        self.annotations.push((self.source_text.map_range(range), annotation));
    }

    /// Reports `range`. Reports with the same `message` are one kind, and become one finding at the first of them.
    pub(super) fn report(&mut self, code: &'static Code, range: Range<usize>, message: &str, help: &str) {
        if let Some((_, repeat_count)) = self.reports.get_mut(message) {
            return *repeat_count += 1;
        }
        let finding = code.create_finding(self.source_text.map_range(range), message).with_help(help);
        self.reports.insert(message.into(), (finding, 0));
    }

    /// Appends the reports to `findings`, and returns the edited text if there are edits.
    pub(super) fn finish(mut self, findings: &mut Vec<Finding>) -> Option<MappedText<'static>> {
        findings.extend(self.reports.into_values().map(|(mut finding, repeat_count)| {
            if repeat_count > 0 {
                finding.message = format!("{} (and {repeat_count} more in this file)", finding.message);
            }
            finding
        }));
        if self.edits.is_empty() {
            return None;
        }
        self.edits.sort_by_key(|(range, _)| (range.start, !range.is_empty(), usize::MAX - range.end));
        let (mut pieces, mut copied_until) = (Vec::with_capacity(self.edits.len() * 2 + 1), 0);
        for (range, replacement) in &self.edits {
            if range.start < copied_until {
                continue;
            }
            if range.start > copied_until {
                pieces.push(TextPiece::Copied(copied_until..range.start));
            }
            match replacement {
                Replacement::Text(text) | Replacement::Mapped(text, _) if text.is_empty() => {}
                Replacement::Mapped(text, origin) => pieces.push(TextPiece::Generated(text, origin.clone())),
                Replacement::Text(text) => pieces.push(TextPiece::Generated(text, range.clone())),
                Replacement::Copy(copied_range) => pieces.push(TextPiece::Copied(copied_range.clone())),
            }
            copied_until = range.end;
        }
        pieces.push(TextPiece::Copied(copied_until..self.source_text.text().len()));
        Some(self.source_text.concatenate(pieces))
    }
}

/// Lines that a dialect handles as a unit.
pub(super) enum LineGroup<'l, 'a> {
    /// The line with this index, which is not code.
    Text(usize),
    /// A fenced code block, with its opening fence and its closing fence if it has one.
    Fenced(&'l [MarkdownLine<'a>]),
}

/// Iterates over the `lines` of `text`, skipping indented code and grouping fenced code.
pub(super) fn group_lines<'l, 'a>(
    text: &'l str,
    lines: &'l [MarkdownLine<'a>],
) -> impl Iterator<Item = LineGroup<'l, 'a>> {
    let indented_code = IndentedCode::new(text, lines);
    let mut index = 0;
    // The fences of the open ` ```ad- ` boxes, whose content is not code.
    let mut box_fences = Vec::new();
    std::iter::from_fn(move || {
        while index < lines.len()
            && let Some(line_count) = indented_code.count_lines(index)
        {
            index += line_count;
        }
        let start = index;
        let line = lines.get(start)?;
        box_fences.extend(line.content.split("ad-").next().filter(|_| line.opens_fenced_box()));
        let is_box_fence =
            line.opens_fenced_box() || box_fences.pop_if(|fence| *fence == line.content).is_some();
        let fenced_line_count =
            if is_box_fence { None } else { line.count_fenced_lines(&lines[start + 1..]) };
        index += 1 + fenced_line_count.unwrap_or(0);
        Some(fenced_line_count.map_or(LineGroup::Text(start), |_| LineGroup::Fenced(&lines[start..index])))
    })
}
