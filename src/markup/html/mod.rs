//! Converts the HTML of manuscripts and templates to the document tree.
//!
//! Only the elements and attributes named in this module reach the tree, so no script, style or event handler can.

mod attributes;
mod css;
mod element_tree;
mod elements;
mod inline_style;
mod page_breaks;
mod skipping;
mod validation;
mod zone;

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use attributes::StartTag;
pub(super) use css::VisibilityRule;
pub(super) use element_tree::{ElementTree, get_html_name};
pub(super) use elements::is_block;
pub(super) use page_breaks::PendingBreak;
pub(super) use skipping::SkippedElement;

use super::builder::OpenElement;
use super::hidden::{CommentSyntax, remove_comments, remove_hidden_text};
use super::parser::{MarkupParser, OffsetSpace};
use super::preprocess::NormalizedText;
use crate::document::Block;
use crate::finding::Finding;
use crate::source::{MappedText, SourceFile};

/// Parses `source_text`, the output of `template`.
pub fn parse_template_output(
    source_text: &MappedText,
    template: Option<&SourceFile>,
    findings: &mut Vec<Finding>,
) -> Vec<Block> {
    let source_text = remove_comments(source_text, 0, CommentSyntax::Html, findings);
    let mut reader = MarkupParser::new(&source_text, NormalizedText::default(), findings);
    reader.is_template = true;
    reader.template = template;
    reader.parse_with_styles(|reader| reader.parse_html(source_text.text(), 0, OffsetSpace::Source));
    reader.finish().blocks
}

impl MarkupParser<'_> {
    /// Parses the fragment `html`, which starts at the offset `start` in `layer`.
    pub(super) fn parse_html(&mut self, html: &str, start: usize, layer: OffsetSpace) {
        let mut tag = StartTag::default();
        let mut tag_start = 0;
        // A text node extends from the end of one tag to the start of the next.
        let mut text_start = 0;
        let mut text_end = 0;
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent, event_span: Span<usize>| {
            let decode = String::from_utf8_lossy;
            let offset_range = |range: Range<usize>| start + range.start..start + range.end;
            match event {
                CallbackEvent::OpenStartTag { name } => {
                    tag = StartTag { name: decode(name).into(), ..StartTag::default() };
                    tag_start = event_span.start;
                }
                CallbackEvent::AttributeName { name } => {
                    // A space distinguishes `checked=""` from a bare `checked`. Values are trimmed when read.
                    let has_value =
                        html.get(event_span.end..).is_some_and(|rest| rest.trim_start().starts_with('='));
                    tag.attributes.push((decode(name).into(), if has_value { " " } else { "" }.into()));
                }
                CallbackEvent::AttributeValue { value } => {
                    if let Some(attribute) = tag.attributes.last_mut() {
                        attribute.1 = self.restore_source(&decode(value)).into();
                    }
                }
                CallbackEvent::CloseStartTag { self_closing } => {
                    tag.is_self_closing = self_closing;
                    tag.span = self.to_span(offset_range(tag_start..event_span.end), layer);
                    tag.end_offset = self.to_source_range(offset_range(tag_start..event_span.end), layer).end;
                    self.handle_start_tag(&tag, html.get(tag_start..event_span.end).unwrap_or_default());
                    text_start = event_span.end;
                }
                CallbackEvent::EndTag { name } => {
                    self.handle_end_tag(
                        &decode(name),
                        self.to_span(offset_range(event_span.start..event_span.end), layer),
                    );
                    text_start = event_span.end;
                }
                CallbackEvent::String { value } => {
                    let source = html.get(text_start..event_span.end).unwrap_or_default();
                    self.add_html_text(&decode(value), source, start + text_start, layer);
                    text_end = event_span.end;
                }
                CallbackEvent::Comment { .. } => {
                    if self.skipped.is_none() {
                        self.comments.push(
                            self.to_source_range(offset_range(event_span.start..event_span.end), layer),
                        );
                    }
                    text_start = event_span.end;
                }
                _ => {}
            }
            None::<()>
        });
        emitter.naively_switch_states(true);
        Tokenizer::new_with_emitter(html, emitter).for_each(drop);
        // The tokenizer drops a tag that has no `>`, with all the text after it.
        if tag_start >= text_start.max(text_end) && !tag.name.is_empty() && self.skipped.is_none() {
            let message = format!(
                "the tag `<{}` has no `>`, so the text up to the next blank line is omitted",
                tag.name
            );
            tag.span = self.to_span(start + tag_start..start + tag_start + 1, layer);
            self.report_omitted(&tag, "", message, "close the tag, or write `&lt;` to print the `<`");
        }
    }

    fn add_html_text(&mut self, text: &str, source: &str, start: usize, layer: OffsetSpace) {
        if let Some(skipped) = &self.skipped {
            if skipped.name == "style" {
                self.visibility_rules.extend(css::parse_visibility_rules(text));
            }
            return;
        }
        // A template prints a field without `markdown` verbatim, but not the comments in it.
        let text = &*if self.is_template { remove_hidden_text(text) } else { text.into() };
        let end = start + source.len();
        if self.tree.is_inside(|element| matches!(element, OpenElement::Preformatted | OpenElement::Code)) {
            return self.tree.push_text(&self.restore_source(text), self.to_span(start..end, layer));
        }
        let trimmed = source.trim_ascii();
        let trimmed_start = end - source.trim_ascii_start().len();
        if text.starts_with(|c: char| c.is_ascii_whitespace()) {
            self.tree.push_space(self.to_span(start..trimmed_start, layer));
        }
        if text.trim_ascii().is_empty() {
            return;
        }
        // Authors expect Markdown, especially claims, to be parsed inside HTML tables.
        if !self.is_template && trimmed.contains(['*', '_', '`', '[']) && !trimmed.contains('<') {
            self.parse_inline_text(trimmed, trimmed_start, layer);
        } else if text.trim_ascii().contains(['\n', '\r', '\t']) || text.contains("  ") {
            let collapsed = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            self.add_text(&collapsed, trimmed_start..trimmed_start + trimmed.len(), layer);
        } else {
            self.add_text(text.trim_ascii(), trimmed_start..trimmed_start + trimmed.len(), layer);
        }
        if text.ends_with(|c: char| c.is_ascii_whitespace()) {
            self.tree.push_space(self.to_span(trimmed_start + trimmed.len()..end, layer));
        }
    }

    /// Whether the source contains an end tag for `name`.
    fn has_end_tag(&mut self, name: &str) -> bool {
        let tags = self.source_text.text().split("</").skip(1);
        let parse_name =
            |rest: &str| rest.split(['>', ' ', '\t', '\r', '\n']).next().unwrap_or(rest).to_ascii_lowercase();
        self.end_tags.get_or_insert_with(|| tags.map(parse_name).collect()).contains(name)
    }
}
