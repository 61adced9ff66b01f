//! The state that the Markdown and HTML parsers share.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::ops::Range;

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::TreeBuilder;
use super::html::{ElementTree, SkippedElement, VisibilityRule};
use super::preprocess::NormalizedText;
use super::{BAD_MARKUP, Document, comments};
use crate::document::{Block, collect_footnotes};
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::source::{MappedText, SourceFile, Span, limits};
use crate::style::Pt;

/// The state of parsing one text.
pub(super) struct MarkupParser<'a> {
    pub(super) source_text: &'a MappedText<'a>,
    pub(super) normalized: NormalizedText,
    pub(super) findings: &'a mut Vec<Finding>,
    pub(super) tree: TreeBuilder,
    /// Whether the text is a template's output, and not a manuscript.
    pub(super) is_template: bool,
    /// Whether `style` attributes set colours, sizes and positions, as they do in a brew.
    pub(super) reads_inline_styles: bool,
    /// The source of the template, if the text is the output of one that has a file.
    pub(super) template: Option<&'a SourceFile>,
    /// The hidden or unsupported element whose content is being skipped.
    pub(super) skipped: Option<SkippedElement>,
    /// The open elements that a page break follows.
    pub(super) pending_breaks: Vec<super::html::PendingBreak>,
    /// How many elements have been skipped, including that one.
    pub(super) skipped_count: usize,
    /// Whether the tag being read is inside a Markdown paragraph, heading or cell.
    pub(super) is_in_inline_html: bool,
    /// The rules of the text's `<style>` elements that affect visibility.
    pub(super) visibility_rules: Vec<VisibilityRule>,
    /// The elements that `visibility_rules` are matched against. Empty while there are no rules.
    pub(super) elements: ElementTree,
    /// The spans of content that was reported as omitted, which a waiver may refer to.
    pub(super) omitted_spans: Vec<Span>,
    /// The `height` of a template's open table row.
    pub(super) row_height: Option<Pt>,
    /// The names of the text's end tags, computed lazily.
    pub(super) end_tags: Option<FxHashSet<String>>,
    /// The labels of referenced footnotes, each with the span of its first reference.
    pub(super) footnote_references: IndexMap<EcoString, Span>,
    /// The labels of the text's footnote definitions, once a reference outside a Markdown block needs them.
    pub(super) footnote_labels: Option<FxHashSet<String>>,
    /// The source ranges of the comments.
    pub(super) comments: Vec<Range<usize>>,
}

/// The text that an offset is relative to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OffsetSpace {
    Source,
    Normalized,
}

impl<'a> MarkupParser<'a> {
    pub(super) fn new(
        source_text: &'a MappedText<'a>,
        mut normalized: NormalizedText,
        findings: &'a mut Vec<Finding>,
    ) -> Self {
        let delimiter_errors = normalized.delimiter_errors.drain(..);
        findings
            .extend(delimiter_errors.map(|(range, error)| error.to_finding(source_text.map_range(range))));
        Self {
            source_text,
            comments: std::mem::take(&mut normalized.comments),
            normalized,
            findings,
            tree: TreeBuilder::new(),
            is_template: false,
            reads_inline_styles: false,
            template: None,
            skipped: None,
            pending_breaks: Vec::new(),
            skipped_count: 0,
            is_in_inline_html: false,
            visibility_rules: Vec::new(),
            elements: ElementTree::default(),
            omitted_spans: Vec::new(),
            row_height: None,
            end_tags: None,
            footnote_references: IndexMap::new(),
            footnote_labels: None,
        }
    }

    pub(super) fn to_source_range(&self, range: Range<usize>, offset_space: OffsetSpace) -> Range<usize> {
        match offset_space {
            OffsetSpace::Source => range,
            OffsetSpace::Normalized => {
                self.normalized.to_source_offset(range.start)..self.normalized.to_source_offset(range.end)
            }
        }
    }

    pub(super) fn to_span(&self, range: Range<usize>, offset_space: OffsetSpace) -> Span {
        self.source_text.map_range(self.to_source_range(range, offset_space))
    }

    /// Replaces each mark in `text` with its source text, for code, URLs and attributes.
    pub(super) fn restore_source<'t>(&self, mut text: &'t str) -> Cow<'t, str> {
        let mut restored = String::new();
        while let Some((before, mark_index, after)) = self.normalized.split_at_mark(text) {
            restored.extend([before, &self.source_text.text()[self.normalized.marks[mark_index].1.clone()]]);
            text = after;
        }
        if restored.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(restored + text) }
    }

    /// Calls `parse_text`. A style sheet also applies to the elements before it, so a text with one is parsed twice.
    pub(super) fn parse_with_styles(&mut self, parse_text: impl Fn(&mut Self)) {
        let (finding_count, comment_count) = (self.findings.len(), self.comments.len());
        parse_text(self);
        if !self.visibility_rules.is_empty() {
            self.findings.truncate(finding_count);
            self.comments.truncate(comment_count);
            self.omitted_spans.clear();
            self.footnote_references.clear();
            self.skipped = None;
            self.elements = ElementTree::default();
            self.tree = TreeBuilder::new();
            parse_text(self);
        }
    }

    pub(super) fn finish(mut self) -> Document {
        self.report_unclosed_element();
        let mut blocks = self.tree.finish();
        if let Some(span) = self.tree.nesting_overflow_span {
            let message =
                format!("the nesting depth exceeds the limit of {} levels", limits::MAX_NESTING_DEPTH);
            self.findings.push(
                BAD_MARKUP.create_finding(span, message).with_help("look for tags that are never closed"),
            );
        }
        self.findings.append(&mut self.tree.findings);
        let footnotes = collect_footnotes(&mut blocks, &self.take_referenced_footnotes());
        let mut document = Document { blocks, footnotes, ..Document::default() };
        comments::attach_compare_comments(&self.comments, self.source_text, &mut document);
        document.waivers = comments::parse_waivers(
            &self.comments,
            self.source_text,
            &document,
            &self.omitted_spans,
            self.findings,
        );
        document
    }

    /// Returns the definition of each label in `footnote_references`.
    fn take_referenced_footnotes(&mut self) -> Vec<Vec<Block>> {
        let mut definitions = FxHashMap::default();
        for (label, note) in std::mem::take(&mut self.tree.footnotes) {
            if let Entry::Vacant(vacant) = definitions.entry(label.clone()) {
                vacant.insert(note);
            } else if let Some(block) = note.first().filter(|_| self.footnote_references.contains_key(&label))
            {
                let message = format!("the footnote `[^{label}]` is already defined, so this one is omitted");
                self.findings.push(
                    OMITTED_CONTENT.create_finding(block.span, message).with_help("give it another label"),
                );
            }
        }
        let take_definition = |(label, span): (&EcoString, &Span)| {
            definitions.remove(label).unwrap_or_else(|| {
                let message =
                    format!("the definition of the footnote `[^{label}]` is hidden, so it is omitted");
                self.findings.push(OMITTED_CONTENT.create_finding(*span, message));
                Vec::new()
            })
        };
        self.footnote_references.iter().map(take_definition).collect()
    }
}
