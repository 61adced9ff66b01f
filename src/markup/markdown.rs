//! Converts pulldown-cmark's events to the document tree.

use std::cell::LazyCell;
use std::ops::Range;

use ecow::{EcoString, eco_format};
use pulldown_cmark::{Alignment, Event, LinkType, Options, Parser, RefDefs, Tag, TagEnd};
use rustc_hash::FxHashSet;

use super::builder::{OpenElement, OpenElementId};
use super::dialects::{DialectContext, apply_annotations, homebrewery, lower_dialects};
use super::hidden::{CommentSyntax, remove_comments};
use super::html::get_html_name;
use super::inline_text::may_contain_url;
use super::parser::{MarkupParser, OffsetSpace};
use super::preprocess::normalize_markdown;
use super::{Document, FrontMatter, PublicationStatus};
use crate::document::*;
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::source::{MappedText, Span};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// Parses Markdown, such as a long field of an entry.
pub fn parse_markdown(source_text: &MappedText, findings: &mut Vec<Finding>) -> Document {
    parse_from_offset(source_text, 0, &DialectContext::default(), findings)
}

/// Parses a Markdown file, which may start with front matter. Findings in the body of an unpublished file are
/// dropped.
pub fn parse_chapter(
    source_text: &MappedText,
    context: &DialectContext,
    findings: &mut Vec<Finding>,
) -> (FrontMatter, Document) {
    let (front_matter, length) = FrontMatter::parse(source_text, findings);
    let document = match front_matter.get_status() {
        PublicationStatus::Published => parse_from_offset(source_text, length, context, findings),
        PublicationStatus::Draft | PublicationStatus::Invalid => {
            parse_from_offset(source_text, length, context, &mut Vec::new())
        }
    };
    (front_matter, document)
}

/// Parses a short field as inline content, in which `- 1` is not a list and `# 3` is not a heading.
pub fn parse_inlines(source_text: &MappedText, findings: &mut Vec<Finding>) -> Vec<Inline> {
    let source = source_text.text();
    if is_plain(source) && !source.contains(['%', '=', '/']) && !may_contain_url(source) {
        let text = Some(source.trim_ascii()).filter(|text| !text.is_empty());
        return text
            .map(|text| Inline::text(text, source_text.map_range(0..source.len())))
            .into_iter()
            .collect();
    }
    // Definitions are blocks: parsed as inline content, an unreferenced one would be printed.
    if source.contains("]:")
        && source.lines().any(|line| line.starts_with('[') && line.contains("]:"))
        && source.contains('\n')
    {
        return join_blocks(
            parse_markdown(source_text, findings).into_blocks_with_endnotes(),
            source_text.full_span(),
        );
    }
    parse_inline_markup(source_text, findings).0
}

/// Returns `source_text` parsed as inline content, and whether an element was skipped.
pub(super) fn parse_inline_markup(
    source_text: &MappedText,
    findings: &mut Vec<Finding>,
) -> (Vec<Inline>, bool) {
    let source_text = remove_comments(source_text, 0, CommentSyntax::Markdown, findings);
    let (text, normalized) = normalize_markdown(source_text.text(), 0, false);
    let mut parser = MarkupParser::new(&source_text, normalized, findings);
    parser.parse_inline_text(&text, 0, OffsetSpace::Normalized);
    let has_skipped = parser.skipped_count > 0;
    (join_blocks(parser.finish().blocks, source_text.full_span()), has_skipped)
}

/// Concatenates the inlines of `blocks`, with a line break at `span` between blocks.
fn join_blocks(mut blocks: Vec<Block>, span: Span) -> Vec<Inline> {
    visit_blocks_mut(&mut blocks, &mut |block| {
        if let BlockKind::Code(code) = &block.kind {
            block.kind = BlockKind::Paragraph(vec![InlineKind::Code(code.clone()).at(block.span)]);
        }
    });
    let mut inlines = Vec::new();
    visit_inline_sequences_mut(&mut blocks, &mut |block_inlines| {
        if !inlines.is_empty() && !block_inlines.is_empty() {
            inlines.push(InlineKind::Break.at(span));
        }
        inlines.append(block_inlines);
    });
    inlines
}

fn parse_from_offset(
    source_text: &MappedText,
    start: usize,
    context: &DialectContext,
    findings: &mut Vec<Finding>,
) -> Document {
    let mut source_text = remove_comments(source_text, start, CommentSyntax::Markdown, findings);
    let (mut annotations, finding_count) = (Vec::new(), findings.len());
    let body = &source_text.text()[start..];
    let brew_syntax = homebrewery::detect_brew_syntax(body);
    let brew_renderer = homebrewery::select_renderer(body, brew_syntax, context.brew_syntax);
    if let Some(renderer) = brew_renderer {
        source_text = homebrewery::lower_brew(source_text, start, renderer, findings);
    }
    let source_text = lower_dialects(source_text, start, context, &mut annotations, findings);
    let omitted_spans: Vec<_> = findings[finding_count..].iter().map(|finding| finding.span).collect();
    let (text, normalized) = normalize_markdown(source_text.text(), start, true);
    let mut parser = MarkupParser::new(&source_text, normalized, findings);
    parser.reads_inline_styles = brew_renderer.is_some();
    parser.parse_with_styles(|parser| {
        let mut events = Parser::new_ext(&text, OPTIONS).into_offset_iter();
        let mut state = MarkdownState::new(OffsetSpace::Normalized);
        let has_end_tag = LazyCell::new(|| text.contains("</"));
        while let Some((event, range)) = events.next() {
            match event {
                Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock)) => {
                    let lines = events.by_ref().take_while(|(event, _)| !matches!(event, Event::End(_)));
                    // Indented HTML that continues after a blank line is still HTML, in a text that closes its tags.
                    let continues_html = parser.tree.is_in_tag()
                        && text[range.clone()].trim_start().starts_with('<')
                        && *has_end_tag;
                    parser.parse_verbatim_block(&tag, lines, &text, range, continues_html);
                }
                event => parser.handle_event(event, range, &mut state),
            }
        }
        parser.report_prose_definitions(events.reference_definitions(), &state.link_labels);
    });
    parser.omitted_spans.extend(omitted_spans);
    let mut document = parser.finish();
    apply_annotations(&mut document, annotations);
    if let Some(renderer) = brew_renderer {
        homebrewery::restructure_brew(&mut document, renderer, source_text.text());
    }
    Document { brew_syntax, ..document }
}

/// Whether the parser would return `text` unchanged.
pub(super) fn is_plain(text: &str) -> bool {
    !text
        .bytes()
        .any(|byte| matches!(byte, b'*' | b'_' | b'`' | b'[' | b'<' | b'&' | b'\\' | b'~' | b'\n' | b'\r'))
}

/// The state of one pulldown-cmark event stream.
struct MarkdownState {
    offset_space: OffsetSpace,
    /// Each element, with the reader's `skipped_count` if it started inside a skipped element.
    open_elements: Vec<(OpenElementId, Option<usize>)>,
    /// The labels that reference links use, in lower case.
    link_labels: FxHashSet<String>,
    alignments: Vec<Alignment>,
    is_in_header: bool,
}

impl MarkdownState {
    fn new(offset_space: OffsetSpace) -> Self {
        Self {
            offset_space,
            open_elements: Vec::new(),
            link_labels: FxHashSet::default(),
            alignments: Vec::new(),
            is_in_header: false,
        }
    }
}

impl MarkupParser<'_> {
    /// Parses `text`, which starts at the offset `start`, as inline content.
    pub(super) fn parse_inline_text(&mut self, text: &str, start: usize, offset_space: OffsetSpace) {
        if is_plain(text) {
            return self.add_text(text, start..start + text.len(), offset_space);
        }
        // The title of a box is not preprocessed with the text around it.
        if offset_space == OffsetSpace::Source
            && matches!(self.tree.current_element_mut(), OpenElement::Title)
            && (text.contains("[[") || text.contains("](="))
        {
            let title = self.source_text.select_ranges(std::iter::once(start..start + text.len()));
            let inlines = parse_inlines(&title, self.findings);
            return inlines.into_iter().for_each(|inline| self.tree.push_inline(inline.kind, inline.span));
        }
        // A leading word prevents the line from starting a block.
        const SENTINEL_PREFIX: &str = "x ";
        let line = [SENTINEL_PREFIX, &text.replace(['\n', '\r'], " ")].concat();
        let mut state = MarkdownState::new(offset_space);
        // This parser has no access to the text's footnote definitions, and the old syntax needs none.
        for (event, range) in
            Parser::new_ext(&line, OPTIONS | Options::ENABLE_OLD_FOOTNOTES).into_offset_iter()
        {
            let to_original_offset = |offset: usize| start + offset.saturating_sub(SENTINEL_PREFIX.len());
            let event = match &event {
                Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => continue,
                Event::Text(content) if range.start == 0 => {
                    Event::Text(content.get(SENTINEL_PREFIX.len()..).unwrap_or("").into())
                }
                Event::FootnoteReference(label) if !self.is_footnote_defined(label) => {
                    Event::Text(line[range.clone()].into())
                }
                _ => event.clone(),
            };
            self.handle_event(
                event,
                to_original_offset(range.start)..to_original_offset(range.end),
                &mut state,
            );
        }
    }

    fn is_footnote_defined(&mut self, label: &str) -> bool {
        let labels = self.source_text.text().lines().filter_map(|line| {
            let (label, _) =
                line.trim_start_matches([' ', '\t', '>']).strip_prefix("[^")?.split_once("]:")?;
            Some(label.to_lowercase())
        });
        self.footnote_labels.get_or_insert_with(|| labels.collect()).contains(&label.to_lowercase())
    }

    /// Reports lines such as `[10+]: Success`, which CommonMark reads as link definitions and does not print.
    fn report_prose_definitions(&mut self, definitions: &RefDefs, used_labels: &FxHashSet<String>) {
        for (label, definition) in definitions.iter() {
            let word = definition.dest.trim_end_matches('.');
            if !word.is_empty()
                && !word.contains(['/', '.', '#', ':'])
                && !used_labels.contains(&label.to_lowercase())
            {
                let span = self.to_span(definition.span.clone(), OffsetSpace::Normalized);
                let finding = OMITTED_CONTENT
                    .create_finding(span, "this line is an unused link definition, so it is omitted");
                self.findings.push(finding.with_help("to print it, put a `\\` before the `[`"));
                self.omitted_spans.push(span);
            }
        }
    }

    fn handle_event(&mut self, event: Event, range: Range<usize>, state: &mut MarkdownState) {
        let offset_space = state.offset_space;
        match event {
            Event::Start(tag) => {
                if !self.visibility_rules.is_empty()
                    && let Some(name) = get_html_name(tag.to_end(), state.is_in_header)
                {
                    self.open_markdown_element(name, self.to_span(range.clone(), offset_space));
                }
                self.handle_markdown_start(tag, range, state);
            }
            Event::End(tag) => {
                self.handle_markdown_end(tag, range, state);
                if let Some(name) = get_html_name(tag, state.is_in_header) {
                    self.close_markdown_element(name);
                }
            }
            Event::InlineHtml(html) | Event::Html(html) => {
                self.is_in_inline_html = true;
                self.parse_html(&html, range.start, offset_space);
                self.is_in_inline_html = false;
            }
            _ if self.skipped.is_some() => {}
            Event::Text(text) | Event::InlineMath(text) | Event::DisplayMath(text) => {
                self.add_text(&text, range, offset_space)
            }
            Event::Code(code) => self.add_code_span(&code, self.to_source_range(range, offset_space)),
            Event::SoftBreak => self.add_soft_break(self.to_source_range(range, offset_space)),
            Event::HardBreak => self.add_line_break(self.to_span(range, offset_space)),
            Event::Rule => self.tree.push_block(BlockKind::Rule, self.to_span(range, offset_space)),
            Event::FootnoteReference(label) => {
                let span = self.to_span(range, offset_space);
                let entry = self.footnote_references.entry(label.to_lowercase().into());
                self.tree.push_inline(InlineKind::Footnote(entry.index()), span);
                entry.or_insert(span);
            }
            Event::TaskListMarker(is_checked) => {
                let span = self.to_span(range, offset_space);
                self.tree
                    .push_inline(InlineKind::Checkbox(Checkbox { is_checked, name: EcoString::new() }), span);
                self.tree.push_space(span);
            }
        }
    }

    /// `<br>` with two spaces after it is one break, not two.
    fn add_line_break(&mut self, span: Span) {
        if !self.tree.is_after_break() {
            self.tree.push_inline(InlineKind::Break, span);
        }
    }

    fn handle_markdown_start(&mut self, tag: Tag, range: Range<usize>, state: &mut MarkdownState) {
        let span = self.to_span(range, state.offset_space);
        if let Tag::Link { id, .. } | Tag::Image { id, .. } = &tag
            && !id.is_empty()
        {
            state.link_labels.insert(id.to_lowercase());
        }
        let element = match tag {
            Tag::Paragraph => {
                self.tree.end_paragraph();
                return self.tree.mark_list_loose();
            }
            Tag::Heading { level, .. } => OpenElement::Heading(Heading::new(level as u8, "", Vec::new())),
            Tag::BlockQuote(_) => OpenElement::Group(Group::new(GroupKind::Quote, Vec::new())),
            Tag::List(start) => OpenElement::List(List::new(start)),
            Tag::Item => OpenElement::Item,
            Tag::FootnoteDefinition(label) => OpenElement::Footnote(label.to_lowercase().into()),
            Tag::Table(alignments) => {
                state.alignments = alignments;
                OpenElement::Table(Table::default())
            }
            Tag::TableHead | Tag::TableRow => {
                state.is_in_header = tag == Tag::TableHead;
                OpenElement::Row(Vec::with_capacity(state.alignments.len()))
            }
            Tag::TableCell => {
                let column = if let OpenElement::Row(cells) = self.tree.current_element_mut() {
                    cells.len()
                } else {
                    0
                };
                let align = match state.alignments.get(column) {
                    Some(Alignment::Left) => Some(Align::Left),
                    Some(Alignment::Center) => Some(Align::Center),
                    Some(Alignment::Right) => Some(Align::Right),
                    _ => None,
                };
                OpenElement::Cell(Cell {
                    is_header: state.is_in_header,
                    align,
                    ..Cell::new(Vec::new(), span)
                })
            }
            Tag::Emphasis => OpenElement::Styled(Style::Emphasis),
            Tag::Strong => OpenElement::Styled(Style::Strong),
            Tag::Strikethrough => OpenElement::Styled(Style::Strike),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                OpenElement::Link(Target::Unresolved(eco_format!("mailto:{dest_url}")))
            }
            Tag::Link { dest_url, .. } => {
                OpenElement::Link(Target::Unresolved(self.restore_source(&dest_url).into()))
            }
            Tag::Image { dest_url, .. } => OpenElement::Image(Image::new(self.restore_source(&dest_url))),
            _ => OpenElement::Section,
        };
        state.open_elements.push((self.tree.open(element, "", span), self.get_skipped_id()));
    }

    /// Identifies the element that is being skipped, if any.
    fn get_skipped_id(&self) -> Option<usize> {
        self.skipped.as_ref().map(|_| self.skipped_count)
    }

    fn handle_markdown_end(&mut self, tag: TagEnd, range: Range<usize>, state: &mut MarkdownState) {
        let skipped_id = self.get_skipped_id();
        if matches!(tag, TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell) {
            self.end_skipping_with_block();
        }
        if tag == TagEnd::Paragraph {
            return self.tree.end_paragraph();
        }
        // The parser pads each row to the header's width, but the checks need the source cell count.
        if matches!(tag, TagEnd::TableHead | TagEnd::TableRow)
            && let Some(count) =
                self.normalized.get_source_cell_count(self.normalized.to_source_offset(range.start))
            && let OpenElement::Row(cells) = self.tree.current_element_mut()
        {
            while cells.len() > count && cells.pop_if(|cell| cell.blocks.is_empty()).is_some() {}
        }
        match state.open_elements.pop() {
            // A cell remains, so that the visible cells of its row stay in their columns.
            Some((element_id, id @ Some(_))) if id == skipped_id && tag != TagEnd::TableCell => {
                self.tree.discard(element_id)
            }
            Some((element_id, _)) => self.tree.close(element_id),
            None => {}
        }
    }
}
