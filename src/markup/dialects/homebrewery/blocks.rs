//! Lowers the syntax that takes whole lines: pages, `{{` blocks, block injectors, spacing and code fences.

use std::ops::Range;

use super::attributes::CurlyAttributes;
use super::{Renderer, Rewriter};
use crate::finding::UNPARSED_MARKUP;
use crate::markup::preprocess::{IndentedCode, MarkdownLine};

/// The marks that start an aligned paragraph.
const ALIGNMENT_MARKS: [(&str, &str); 3] = [(":-: ", "center"), ("-: ", "right"), (":- ", "left")];

/// The state of the scan.
pub(super) struct BrewScanner<'r, 'a> {
    pub(super) rewriter: &'r mut Rewriter<'a>,
    pub(super) renderer: Renderer,
    /// The offset up to which the text has been scanned. A tag may end on a later line.
    pub(super) scanned_until: usize,
    /// The number of open `<div>` elements on this page.
    pub(super) div_depth: usize,
    page_number: usize,
    /// The ranges of the openers of the open `{{` blocks, each with the start of its line.
    open_blocks: Vec<(Range<usize>, usize)>,
    /// The number of open `::: name` boxes, inside which `:::` is not spacing.
    box_depth: usize,
    /// The start of the last block, to which an injector applies.
    block_start: Option<usize>,
    /// Whether the next line of text continues that block.
    is_in_block: bool,
    /// The indentation of the open list, in bytes.
    list_indentation: Option<usize>,
    /// The quote prefix of the open aligned paragraph.
    aligned_prefix: Option<String>,
    /// Whether the previous line has a `::`.
    follows_definition: bool,
    has_content: bool,
}

/// Lowers everything except variables.
pub(super) fn lower_blocks(rewriter: &mut Rewriter, renderer: Renderer) {
    let lines = rewriter.split_lines();
    let Some(first_line) = lines.first() else { return };
    let indented_code = IndentedCode::new(rewriter.text(), &lines);
    let mut scanner = BrewScanner {
        rewriter,
        renderer,
        scanned_until: 0,
        div_depth: 0,
        page_number: 1,
        open_blocks: Vec::new(),
        box_depth: 0,
        block_start: None,
        is_in_block: false,
        list_indentation: None,
        aligned_prefix: None,
        follows_definition: false,
        has_content: false,
    };
    let page_tag = scanner.format_page_tag(CurlyAttributes::default());
    scanner.rewriter.insert(first_line.start, page_tag);
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        let is_nested = scanner.div_depth > 0 || !scanner.open_blocks.is_empty();
        let may_be_code = !is_nested && !line.content.starts_with(['<', '{', '\\', '|']);
        index += if line.start < scanner.scanned_until {
            scanner.scan_inlines(line, scanner.scanned_until.min(line.end())..line.end(), false);
            1
        } else if may_be_code && let Some(line_count) = indented_code.count_lines(index) {
            line_count
        } else {
            scanner.scan_lines(lines[..index].last(), &lines[index..])
        };
    }
    scanner.report_unclosed_blocks();
}

/// Returns `tag` as an HTML block of its own, for any position in `line`.
pub(super) fn isolate_tag(line: &MarkdownLine, tag: &str) -> String {
    let line_break = format!("\n{}", line.quote_prefix());
    format!("{line_break}{line_break}{tag}{line_break}{line_break}")
}

impl<'a> BrewScanner<'_, 'a> {
    /// Scans the first of `lines`, and returns the number of lines that belong to it.
    fn scan_lines(&mut self, previous: Option<&MarkdownLine<'a>>, lines: &[MarkdownLine<'a>]) -> usize {
        let line = &lines[0];
        let follows_definition = std::mem::take(&mut self.follows_definition);
        if line.content.is_empty() && !line.starts_item() {
            self.end_block(line.start);
            return 1;
        }
        if let Some(line_count) = self.scan_fence(lines) {
            return line_count;
        }
        self.has_content = true;
        self.remove_indentation(line);
        if !line.starts_item() && self.scan_layout_line(line) {
            return 1;
        }
        if let Some(line_count) = self.scan_table(lines) {
            self.end_block(line.start);
            self.block_start = Some(line.start);
            return line_count;
        }
        let is_heading = self.scan_heading(line);
        let is_rule = line.content.len() > 2 && line.content.bytes().all(|byte| byte == b'_');
        if is_heading || is_rule {
            self.end_block(line.start);
        }
        let starts_block = !self.is_in_block;
        if starts_block {
            self.block_start = Some(line.start);
        }
        self.is_in_block = !is_heading && !is_rule;
        let start = self.scan_alignment(line).unwrap_or(line.content_start());
        let separator = self.scan_inlines(line, start..line.content_start() + line.content.len(), false);
        if let Some(separator) = separator.filter(|_| !is_heading) {
            self.lower_definition(line, start..separator);
        } else if self.renderer == Renderer::V3
            && lines.get(1).is_some_and(|next| next.content.starts_with("::"))
            && lines[1].content.contains(|c| c != ':')
        {
            self.emphasize_term(start..line.content_start() + line.content.len());
        }
        if let Some(previous) =
            previous.filter(|_| !starts_block && (follows_definition || self.follows_definition))
        {
            self.rewriter.insert(previous.end(), "  ");
        }
        if starts_block
            && is_html_block(line)
            && lines.get(1).is_some_and(|next| !next.content.starts_with('<'))
        {
            // CommonMark reads the lines up to the next blank one as HTML.
            self.rewriter.insert(line.end(), format!("\n{}", line.quote_prefix()));
            self.is_in_block = false;
        }
        1
    }

    /// Ends the current paragraph, list or table at `offset`.
    pub(super) fn end_block(&mut self, offset: usize) {
        self.is_in_block = false;
        if let Some(prefix) = self.aligned_prefix.take() {
            self.rewriter.insert(offset, format!("\n{prefix}\n{prefix}</div>\n{prefix}\n"));
        }
    }

    /// Ends the current block at `offset`, before a tag that opens or closes a container.
    pub(super) fn end_container_content(&mut self, offset: usize) {
        self.end_block(offset);
        (self.list_indentation, self.block_start) = (None, None);
    }

    /// Authors indent the content of containers, which must not turn it into code. Only lists keep their nesting.
    pub(super) fn remove_indentation(&mut self, line: &MarkdownLine) {
        let indentation = line.prefix.len() - line.prefix.trim_start().len();
        if line.starts_item() {
            self.list_indentation =
                Some(self.list_indentation.map_or(indentation, |base| base.min(indentation)));
        } else if !self.is_in_block && self.list_indentation.is_some_and(|base| indentation <= base) {
            self.list_indentation = None;
        }
        let length = self.list_indentation.map_or(indentation, |base| base.min(indentation));
        // The content of a `!!!` box is indented by its syntax.
        if length > 0
            && (self.div_depth > 0 || !self.open_blocks.is_empty() || line.content.starts_with(['<', '|']))
        {
            self.rewriter.remove(line.start..line.start + length);
        }
    }

    /// Scans the code fence that starts `lines`, if there is one, and returns its line count.
    fn scan_fence(&mut self, lines: &[MarkdownLine<'a>]) -> Option<usize> {
        let lines = &lines[..=lines[0].count_fenced_lines(&lines[1..])?];
        let (first, last) = (&lines[0], &lines[lines.len() - 1]);
        self.end_block(first.start);
        self.block_start = Some(first.start);
        let [_, content @ .., _] = lines else { return Some(1) };
        if first.content == "```metadata" {
            self.rewriter.remove(first.start..last.end());
            self.has_content = false;
        } else if first.content == "```css" && !self.has_content && last.content == "```" {
            // The style tab, whose rules may hide content.
            self.rewriter.replace(first.start..first.end(), "<style>");
            self.rewriter.replace(last.start..last.end(), "</style>");
        } else if content.iter().all(|line| line.content.is_empty()) {
            self.replace_column_break(first, first.content_start()..last.end());
        } else {
            self.has_content = true;
        }
        Some(lines.len())
    }

    /// Scans `line` if it has only layout syntax. Returns whether it does.
    fn scan_layout_line(&mut self, line: &MarkdownLine<'a>) -> bool {
        let (content, range) = (line.content, line.content_start()..line.end());
        let is_v3 = self.renderer == Renderer::V3;
        if content == "@=====" || content == "======" && !self.is_in_block && !is_v3 {
            self.replace_page_break(range, CurlyAttributes::default());
        } else if content.starts_with(":::") && content.contains(|c| c != ':') {
            self.box_depth += 1;
            self.end_container_content(line.start);
        } else if content.starts_with(":::") && self.box_depth > 0 {
            self.box_depth -= 1;
            self.end_container_content(line.start);
        } else if content.bytes().all(|byte| byte == b':') {
            self.end_block(line.start);
            self.rewriter.remove(range);
        } else if let Some((attributes, "")) =
            content.strip_prefix("{{").map(|rest| CurlyAttributes::parse(rest, true))
        {
            self.open_block(line, range, &attributes);
        } else if let Some((attributes, "}")) =
            content.strip_prefix('{').map(|rest| CurlyAttributes::parse(rest, true))
            && is_v3
            && attributes.is_injector()
            && !content.starts_with("{:")
        {
            self.inject_block(line, &attributes);
        } else {
            return false;
        }
        true
    }

    /// Wraps the last block in a `<div>` with the `attributes` of the injector on `line`.
    fn inject_block(&mut self, line: &MarkdownLine, attributes: &CurlyAttributes) {
        self.end_block(line.start);
        let Some(start) = self.block_start.take() else {
            return self.rewriter.remove(line.content_start()..line.end());
        };
        let prefix = line.quote_prefix();
        self.rewriter
            .insert(start, format!("{prefix}\n{prefix}{}\n{prefix}\n", attributes.format_tag("div", None)));
        self.rewriter.replace(line.content_start()..line.end(), isolate_tag(line, "</div>"));
        self.list_indentation = None;
    }

    pub(super) fn open_block(
        &mut self,
        line: &MarkdownLine,
        range: Range<usize>,
        attributes: &CurlyAttributes,
    ) {
        self.end_container_content(line.start);
        self.report_unsupported_class(range.clone(), attributes);
        self.rewriter.replace(range.clone(), isolate_tag(line, &attributes.format_tag("div", None)));
        self.open_blocks.push((range, line.start));
    }

    /// Replaces the `}}` at `range`. Returns whether a block was open.
    pub(super) fn close_block(&mut self, line: &MarkdownLine, range: Range<usize>) -> bool {
        let Some((_, start)) = self.open_blocks.pop() else { return false };
        self.end_container_content(range.start);
        self.rewriter.replace(range, isolate_tag(line, "</div>"));
        self.block_start = Some(start);
        true
    }

    fn report_unclosed_blocks(&mut self) {
        for (range, _) in std::mem::take(&mut self.open_blocks) {
            let message = "this `{{` block is never closed, so it ends with its page";
            self.rewriter.report(&UNPARSED_MARKUP, range, message, "add a line of `}}` after its content");
        }
    }

    /// Each page is parsed on its own, so its end closes every element.
    pub(super) fn replace_page_break(&mut self, range: Range<usize>, attributes: CurlyAttributes) {
        self.end_container_content(range.start);
        let end_tags = "</div>".repeat(self.open_blocks.len());
        self.report_unclosed_blocks();
        self.div_depth = 0;
        self.page_number += 1;
        // Rulesmith's own boxes, which may restrict an audience, continue across pages.
        let replacement = match self.box_depth {
            0 => format!("\n\n{end_tags}</main>\n\n{}", self.format_page_tag(attributes)),
            _ => format!("\n\n{end_tags}<div id=\"p{}\"></div>\n\n", self.page_number),
        };
        self.rewriter.replace(range, replacement);
    }

    /// The classes and the id are those that the brew's style sheet selects.
    fn format_page_tag(&self, mut attributes: CurlyAttributes) -> String {
        attributes.classes = if self.renderer == Renderer::V3 { vec!["page"] } else { vec!["phb", "gmb"] };
        attributes.format_tag("main", Some(&format!("p{}", self.page_number))) + "\n\n"
    }

    pub(super) fn replace_column_break(&mut self, line: &MarkdownLine, range: Range<usize>) {
        self.end_container_content(range.start);
        self.rewriter.replace(range, isolate_tag(line, "<div class=\"columnSplit\"></div>"));
    }

    /// Returns whether `line` is a heading. The legacy renderer needs no space after the `#`.
    fn scan_heading(&mut self, line: &MarkdownLine) -> bool {
        let title = line.content.trim_start_matches('#');
        let level = line.content.len() - title.len();
        if !(1..=6).contains(&level) {
            return false;
        }
        if title.is_empty() || title.starts_with(char::is_whitespace) {
            return true;
        }
        let is_heading =
            self.renderer == Renderer::Legacy && (level > 1 || title.starts_with(char::is_uppercase));
        if is_heading {
            self.rewriter.insert(line.content_start() + level, " ");
        }
        is_heading
    }

    /// Opens an aligned paragraph if `line` starts with its mark, and returns the offset after the mark.
    fn scan_alignment(&mut self, line: &MarkdownLine) -> Option<usize> {
        let (mark, alignment) = ALIGNMENT_MARKS.iter().find(|(mark, _)| line.content.starts_with(mark))?;
        let text = line.content[mark.len()..].trim_start();
        let end = self.rewriter.get_range(text).start;
        if line.starts_item() {
            self.rewriter.remove(line.content_start()..end);
            return Some(end);
        }
        self.end_block(line.start);
        self.rewriter
            .replace(line.content_start()..end, isolate_tag(line, &format!("<div align=\"{alignment}\">")));
        (self.aligned_prefix, self.is_in_block) = (Some(line.quote_prefix()), true);
        Some(end)
    }

    /// Removes the `::` after `term` and the padding around it.
    fn lower_definition(&mut self, line: &MarkdownLine, term: Range<usize>) {
        let text = self.rewriter.text();
        let term_end = term.start + text[term.clone()].trim_end().len();
        let definition_start = line.end() - text[term.end + "::".len()..line.end()].trim_start().len();
        self.emphasize_term(term.start..term_end);
        self.rewriter.replace(term_end..definition_start, if term_end > term.start { " " } else { "" });
        self.follows_definition = true;
    }

    /// Makes `term` bold, as a `<dt>` is, unless it has markup of its own.
    fn emphasize_term(&mut self, term: Range<usize>) {
        if !term.is_empty()
            && !self.rewriter.text()[term.clone()].contains(['*', '_', '<', '{', '}', '#', '\\'])
        {
            self.rewriter.insert(term.start, "<b>");
            self.rewriter.insert(term.end, "</b>");
        }
    }
}

/// Whether `line` has only tags and their content, and CommonMark reads it as the start of an HTML block.
fn is_html_block(line: &MarkdownLine) -> bool {
    let Some(tag) = line.content.strip_prefix('<').filter(|_| line.content.ends_with('>')) else {
        return false;
    };
    let name =
        tag.trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    !matches!(name, "style" | "script" | "pre") && (!tag.contains('<') || crate::markup::html::is_block(name))
}
