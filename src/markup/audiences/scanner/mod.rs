//! Finds the audience marks in Markdown and HTML, and splits the text by them.

mod removal;

use std::ops::Range;

use ecow::{EcoString, eco_format};

use super::extents::{LineIndex, find_curly_end, find_end_tag, find_inline_start, get_tag_name};
use super::{Access, Audiences, UNKNOWN_AUDIENCE};
use crate::finding::Finding;
use crate::markup::hidden::{CommentSyntax, remove_comments};
use crate::source::{MappedText, Span, TextPiece};

/// The maximum length of a start tag or an attribute list.
const MAX_TAG_BYTES: usize = 4096;

/// The elements that have no end tag.
const VOID_ELEMENTS: [&str; 8] = ["img", "br", "hr", "input", "col", "fill", "tick", "field"];

/// The language of a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextSyntax {
    /// Markdown, with the HTML in it.
    Markdown,
    /// The output of a template.
    Html,
}

/// A text, split by audience.
#[derive(Debug)]
pub struct RestrictedText {
    /// What the target publishes.
    pub visible: MappedText<'static>,
    /// What it leaves out, with a blank line after each part.
    pub removed: MappedText<'static>,
}

impl Audiences {
    /// Splits `source` from the offset `start`. Returns `None` if the target publishes it unchanged.
    pub fn restrict_text(
        &self,
        source: &MappedText,
        start: usize,
        syntax: TextSyntax,
        findings: &mut Vec<Finding>,
    ) -> Option<RestrictedText> {
        if self.declared.is_empty() || !source.text().contains(['<', '{', ':', '!', '?', '`']) {
            return None;
        }
        // A mark in a comment must neither open nor close anything.
        let comment_syntax =
            if syntax == TextSyntax::Html { CommentSyntax::Html } else { CommentSyntax::Markdown };
        let mut comment_findings = Vec::new();
        let source = remove_comments(source, start, comment_syntax, &mut comment_findings);
        let lines = LineIndex::new(source.text(), start);
        let mut scanner = Scanner {
            audiences: self,
            source: &source,
            lines: &lines,
            syntax,
            findings,
            edits: Vec::new(),
            scanned_until: start,
        };
        (0..lines.lines.len()).for_each(|index| scanner.scan_line(index));
        let mut edits = Some(scanner.edits).filter(|edits| !edits.is_empty())?;
        findings.append(&mut comment_findings);

        edits.sort_by_key(|edit| (edit.range.start, std::cmp::Reverse(edit.range.end)));
        let (mut visible, mut removed, mut copied_until) = (Vec::new(), Vec::new(), 0);
        for Edit { range, replacement, is_restricted } in &edits {
            if range.start >= copied_until {
                visible.push(TextPiece::Copied(copied_until..range.start));
                visible.extend(
                    (!replacement.is_empty()).then(|| TextPiece::Generated(replacement, range.clone())),
                );
            }
            if *is_restricted && range.end > copied_until {
                let part = range.start.max(copied_until)..range.end;
                removed.extend([TextPiece::Copied(part.clone()), TextPiece::Generated("\n\n", part)]);
            }
            copied_until = copied_until.max(range.end);
        }
        visible.push(TextPiece::Copied(copied_until..source.text().len()));
        Some(RestrictedText { visible: source.concatenate(visible), removed: source.concatenate(removed) })
    }
}

struct Edit {
    range: Range<usize>,
    replacement: EcoString,
    /// Whether `range` is restricted content, and not only a mark.
    is_restricted: bool,
}

struct Scanner<'a> {
    audiences: &'a Audiences,
    source: &'a MappedText<'a>,
    lines: &'a LineIndex<'a>,
    syntax: TextSyntax,
    findings: &'a mut Vec<Finding>,
    /// They may overlap.
    edits: Vec<Edit>,
    scanned_until: usize,
}

impl Scanner<'_> {
    fn get_line_span(&self, index: usize) -> Span {
        let line = &self.lines.lines[index];
        self.source.map_range(line.content_start()..line.content_start() + line.content.len())
    }

    fn scan_line(&mut self, index: usize) {
        let (line, text) = (&self.lines.lines[index], self.source.text());
        let is_markdown = self.syntax == TextSyntax::Markdown;
        if is_markdown && line.start >= self.scanned_until {
            let (lines, span) = (&self.lines.lines[index..], self.get_line_span(index));
            for range in self.audiences.find_excluded_statistics(lines, span, self.findings) {
                self.remove_range(range, EcoString::new());
            }
        }
        if is_markdown && self.lines.code_flags[index] {
            return;
        }
        let has_box_header = is_markdown && line.start >= self.scanned_until && self.scan_box_header(index);
        let edit_count = self.edits.len();
        let mut offset = line.content_start().max(self.scanned_until);
        while let Some(distance) =
            text.get(offset..line.end()).and_then(|rest| rest.find(['<', '{', '`', '\\']))
        {
            offset += distance;
            let rest = &text[offset..line.end()];
            let length = match rest.as_bytes() {
                [b'<', ..] => self.scan_tag(offset),
                _ if !is_markdown => 1,
                [b'\\', b'<' | b'{' | b'`' | b'\\', ..] => 2,
                [b'`', ..] => {
                    let (fence, code) = rest.split_at(rest.len() - rest.trim_start_matches('`').len());
                    fence.len() + code.find(fence).map_or(0, |length| length + fence.len())
                }
                [b'{', b'{', ..] => self.scan_curly_block(offset),
                [b'{', ..] if !has_box_header || text[..offset].ends_with(']') => {
                    self.scan_attribute_list(index, offset)
                }
                _ => 1,
            };
            offset = (offset + length).max(self.scanned_until);
        }
        if is_markdown && self.edits.len() > edit_count && line.content.starts_with('|') {
            self.remove_empty_row(index, edit_count);
        }
    }

    /// Scans the line `index` if it opens a box, a callout or a fence. Returns whether it does.
    fn scan_box_header(&mut self, index: usize) -> bool {
        let (lines, line) = (self.lines, &self.lines.lines[index]);
        let content = line.content;
        let header = match content.as_bytes() {
            [b':', b':', b':', ..] => content.trim_start_matches(':'),
            [b'[', b'!', ..] if line.quote_depth() > 0 => &content[2..],
            [b'!', b'!', b'!', ..] | [b'?', b'?', b'?', ..] => content.trim_start_matches(['!', '?', '+']),
            _ if line.opens_fenced_box() => &content.trim_start_matches('`')["ad-".len()..],
            [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] if line.count_fenced_lines(&[]).is_some() => {
                &content[content.find('{').unwrap_or(content.len())..]
            }
            _ => return false,
        };
        let header = header.trim_start();
        let names = match header.strip_prefix('[') {
            Some(bracketed) => bracketed.trim_start_matches('!'),
            None => header,
        };
        // `[!gm only]` has a name of several words, whereas the words after `::: gm` are a title.
        let name_ends: &[char] = if content.starts_with('[') { &[']'] } else { &[' ', '[', ']', '{', '"'] };
        let (names, span) = (names.split(name_ends).next().unwrap_or_default(), self.get_line_span(index));
        let list =
            header.strip_suffix('}').and_then(|rest| rest.rsplit_once('{')).map_or("", |(_, list)| list);
        let title = header.split_once(names).map_or("", |(_, rest)| rest).trim_start_matches([']', '+', '-']);
        let access = (self.audiences.classify_attributes(names, true, span, self.findings))
            .max(self.audiences.classify_box_title(title, content.starts_with(['!', '?'])))
            .max(self.audiences.classify_attributes(list, header.starts_with('{'), span, self.findings));
        if access == Access::Excluded {
            match content.as_bytes()[0] {
                b':' => match lines.find_box(index) {
                    Some(range) => self.remove_lines(range),
                    None => self.remove_unclosed(line.start, ":::", span),
                },
                b'[' => {
                    let outer_prefix = line.quote_prefix().replacen('>', " ", 1);
                    self.remove_range(
                        lines.to_byte_range(lines.find_quote(index)),
                        eco_format!("{outer_prefix}\n"),
                    );
                }
                b'!' | b'?' => self.remove_lines(lines.find_indented_block(index)),
                _ => {
                    let count = line.count_fenced_lines(&lines.lines[index + 1..]).unwrap_or(0);
                    self.remove_lines(index..index + 1 + count);
                }
            }
        }
        true
    }

    /// Scans the start tag at `start`, if there is one. Returns the number of bytes to skip.
    fn scan_tag(&mut self, start: usize) -> usize {
        let text = self.source.text();
        let name = get_tag_name(&text[start + 1..text.floor_char_boundary(start + 64)]);
        let mut is_quoted = false;
        let is_tag_end = |byte: u8| {
            is_quoted ^= byte == b'"';
            matches!(byte, b'>' | b'<') && !is_quoted
        };
        let length = text[start + 1..].bytes().take(MAX_TAG_BYTES).position(is_tag_end);
        let Some(end) = length.map(|length| start + length + 2).filter(|&end| text[..end].ends_with('>'))
        else {
            return 1;
        };
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return 1;
        }
        let (tag, span) = (&text[start + 1..end - 1], self.source.map_range(start..end));
        // `<GM>` without an end tag is a placeholder in prose.
        let name_access = Some(self.audiences.classify_field(name))
            .filter(|access| *access != Access::Public && find_end_tag(text, end, name).is_some());
        let attributes = tag[name.len()..].trim_end_matches('/');
        let access = self.audiences.classify_attributes(attributes, false, span, self.findings);
        match (access, name_access) {
            (Access::Excluded, _) if let Some(rest) = self.find_unmarked_column(name, start) => {
                let message =
                    format!("`<{name}>` does not restrict the cells of its column, so the table is left out");
                let help = "give the class to each `<td>` of the column too, or to a whole `<tr>`";
                self.findings.push(UNKNOWN_AUDIENCE.create_finding(span, message).with_help(help));
                self.remove_range(rest, EcoString::new());
            }
            (Access::Excluded, _) | (_, Some(Access::Excluded)) => {
                let is_void =
                    tag.ends_with('/') || VOID_ELEMENTS.iter().any(|void| void.eq_ignore_ascii_case(name));
                match if is_void { Some(start..end) } else { find_end_tag(text, end, name) } {
                    Some(end_tag) => self.remove_element(start..end_tag.end),
                    None => self.remove_unclosed(start, &format!("</{name}>"), span),
                }
            }
            (_, Some(Access::Included(audience))) => {
                self.remove_mark(start..end, &audience);
                let end_tag = find_end_tag(text, end, name);
                self.edits.extend(end_tag.map(|range| Edit {
                    range,
                    replacement: "".into(),
                    is_restricted: false,
                }));
            }
            _ => {}
        }
        1
    }

    /// If the restricted tag `name` at `start` heads a column, and no later cell is restricted, returns the rest of
    /// its table.
    fn find_unmarked_column(&self, name: &str, start: usize) -> Option<Range<usize>> {
        ["th", "col", "colgroup"].iter().find(|header| header.eq_ignore_ascii_case(name))?;
        let text = self.source.text();
        let end = find_end_tag(text, start, "table").map_or(text.len(), |end_tag| end_tag.start);
        let is_restricted = |cell: &str| {
            let attributes = cell.split('>').next().unwrap_or_default();
            self.audiences.classify_attributes(attributes, false, Span::DETACHED, &mut Vec::new())
                == Access::Excluded
        };
        (!text[start..end].split("<td").skip(1).any(is_restricted)).then_some(start..end)
    }

    /// Scans Homebrewery's `{{class,class …}}` at `start`. Returns the number of bytes to skip.
    fn scan_curly_block(&mut self, start: usize) -> usize {
        let text = self.source.text();
        let mut is_quoted = false;
        let is_end = |byte: u8| {
            is_quoted ^= byte == b'"';
            matches!(byte, b'\n' | b'\r' | b'{' | b'}') || byte == b' ' && !is_quoted
        };
        let content_start = text.len() - text[start + 2..].trim_start_matches(' ').len();
        let end = text[content_start..]
            .bytes()
            .position(is_end)
            .map_or(text.len(), |length| content_start + length);
        let span = self.source.map_range(start..end);
        // After `{{ `, a word is a class only if it ends the line, and is otherwise content.
        let has_classes = content_start == start + 2 || text[end..].starts_with(['\n', '\r']);
        let classes = if has_classes { &text[content_start..end] } else { "" };
        match self.audiences.classify_attributes(classes, true, span, self.findings) {
            Access::Excluded => match find_curly_end(text, start) {
                Some(end) => self.remove_element(start..end),
                None => self.remove_unclosed(start, "}}", span),
            },
            // A span alone does not identify its file as a brew, and the parser would print its braces.
            Access::Included(audience)
                if audience.eq_ignore_ascii_case(classes) && text[end..].starts_with(' ') =>
            {
                let line_end = self.lines.lines[self.lines.find_line(start)].end();
                if let Some(span_end) =
                    find_curly_end(&text[..line_end], start).filter(|&span_end| span_end > end + 2)
                {
                    let start_tag = eco_format!("<span class=\"{audience}\">");
                    let tags = [(start..end + 1, start_tag), (span_end - 2..span_end, "</span>".into())];
                    self.edits.extend(tags.map(|(range, replacement)| Edit {
                        range,
                        replacement,
                        is_restricted: false,
                    }));
                }
            }
            _ => {}
        }
        2
    }

    /// Scans the attribute list at `start` on the line `index`, if there is one. Returns the number of bytes to skip.
    fn scan_attribute_list(&mut self, index: usize, start: usize) -> usize {
        let (lines, text) = (self.lines, self.source.text());
        let line = &lines.lines[index];
        let rest = &text[start + 1..line.end().min(text.floor_char_boundary(start + MAX_TAG_BYTES))];
        let Some(length) = rest.find(['{', '}']).filter(|&length| rest[length..].starts_with('}')) else {
            return 1;
        };
        let (list, range) = (&rest[..length], start..start + length + 2);
        let fills_line = line.content.len() == range.len();
        let before = if fills_line { text[..start].trim_end() } else { &text[..start] };
        let may_follow_inline =
            before.ends_with(if fills_line { &['}'][..] } else { &[']', ')', '}', '*', '_', '`'] });
        // Homebrewery omits the `.`, but braces around a word in a sentence are text.
        let following_text = text[range.end..line.end()].trim_matches([' ', '\t', '|', '\\', '\r']);
        let ends_with_audience =
            following_text.is_empty() && self.audiences.classify_flag(&list.to_lowercase()) != Access::Public;
        let has_bare_classes =
            (fills_line || may_follow_inline || ends_with_audience) && !list.trim().contains(' ');
        let span = self.source.map_range(range.clone());
        let access = self.audiences.classify_attributes(list, has_bare_classes, span, self.findings);
        if access == Access::Public {
            return 1;
        }
        let inline_start = may_follow_inline.then(|| find_inline_start(before)).flatten();
        let is_parsed =
            list.contains('.') && (inline_start.is_some() || lines.get_heading_level(index).is_some());
        match (access, inline_start) {
            (Access::Included(_), _) if is_parsed => {}
            (Access::Included(audience), _) => self.remove_mark(range.clone(), &audience),
            (_, Some(inline_start)) => self.remove_element(inline_start..range.end),
            _ if fills_line => self.remove_adjacent_block(index, span),
            _ => {
                let is_continued = lines
                    .lines
                    .get(index + 1)
                    .is_some_and(|next| !next.starts_item() && !next.content.is_empty())
                    && !lines.is_table_row(index)
                    && lines.find_block(index).end > index + 1;
                if (!following_text.is_empty() || is_continued)
                    && lines.get_heading_level(index).is_none()
                    && !lines.is_table_header(index)
                {
                    let message = "the audience mark is in the middle of a paragraph or a row, so all of that is left out";
                    let help = "move the mark to the end, or restrict only some words with `[words]{.gm}`";
                    self.findings.push(UNKNOWN_AUDIENCE.create_finding(span, message).with_help(help));
                }
                self.remove_block(index, start);
            }
        }
        range.len()
    }
}
