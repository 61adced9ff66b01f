//! Finds where a marked element starts and ends in the source text.

use std::ops::Range;

use crate::markup::preprocess::MarkdownLine;

/// The maximum distance from an attribute list back to the start of its span.
const MAX_SPAN_BYTES: usize = 1 << 16;

/// The lines of a text. A `Range` of lines is a range of indices.
pub(super) struct LineIndex<'a> {
    pub(super) lines: Vec<MarkdownLine<'a>>,
    /// For each line, whether it is in a fenced code block or closes a fence.
    pub(super) code_flags: Vec<bool>,
    text_length: usize,
}

impl<'a> LineIndex<'a> {
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        let lines = MarkdownLine::split(text, start);
        let mut code_flags = vec![false; lines.len()];
        for (index, line) in lines.iter().enumerate() {
            if !code_flags[index]
                && let Some(count @ 1..) = line.count_fenced_lines(&lines[index + 1..])
            {
                // The content of an `ad-` box is Markdown.
                let first_index = if line.opens_fenced_box() { index + count } else { index + 1 };
                code_flags[first_index..=index + count].fill(true);
            }
        }
        Self { lines, code_flags, text_length: text.len() }
    }

    /// The bytes of the lines in `range`, with their line endings.
    pub(super) fn to_byte_range(&self, range: Range<usize>) -> Range<usize> {
        self.lines[range.start].start..self.lines.get(range.end).map_or(self.text_length, |line| line.start)
    }

    /// The index of the line that contains `offset`.
    pub(super) fn find_line(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset).saturating_sub(1)
    }

    /// The index of the first line after `index` that satisfies `is_end`, or the line count.
    fn find_end(&self, index: usize, mut is_end: impl FnMut(usize, &MarkdownLine) -> bool) -> usize {
        (index + 1..self.lines.len())
            .find(|&next| is_end(next, &self.lines[next]))
            .unwrap_or(self.lines.len())
    }

    /// The lines of the `:::` box that opens at `index`, or `None` if it is not closed.
    pub(super) fn find_box(&self, index: usize) -> Option<Range<usize>> {
        let (quote_depth, mut depth) = (self.lines[index].quote_depth(), 1);
        let end = self.find_end(index, |next, line| {
            if !self.code_flags[next] && line.quote_depth() == quote_depth {
                depth += get_box_depth_change(line);
            }
            depth == 0
        });
        (depth == 0).then_some(index..end + 1)
    }

    /// The lines of the quote that starts at `index`, with its lazy continuation lines.
    pub(super) fn find_quote(&self, index: usize) -> Range<usize> {
        let quote_depth = self.lines[index].quote_depth();
        index..self.find_end(index, |next, line| {
            line.quote_depth() < quote_depth
                && (self.lines[next - 1].content.is_empty() || self.is_boundary(next) || line.starts_item())
        })
    }

    /// The line `index` with the lines that continue it or are indented under it.
    pub(super) fn find_indented_block(&self, index: usize) -> Range<usize> {
        let indent = measure_indent(&self.lines[index]);
        let mut end = self.find_end(index, |next, line| {
            !line.content.is_empty()
                && measure_indent(line) <= indent
                && (self.lines[next - 1].content.is_empty() || self.is_boundary(next) || line.starts_item())
        });
        while end > index + 1 && self.lines[end - 1].content.is_empty() {
            end -= 1;
        }
        index..end
    }

    /// The level of the heading on the line `index`, if it has one.
    pub(super) fn get_heading_level(&self, index: usize) -> Option<usize> {
        let line = &self.lines[index];
        let title = line.content.trim_start_matches('#');
        let underline = self.lines.get(index + 1).filter(|_| !line.content.is_empty() && !line.starts_item());
        let is_underlined = |byte: u8| {
            underline
                .is_some_and(|next| next.content.len() > 1 && next.content.bytes().all(|other| other == byte))
        };
        match (line.content.len() - title.len(), line.content.as_bytes()) {
            _ if self.code_flags[index] => None,
            (level @ 1..=6, _) if title.starts_with(char::is_whitespace) => Some(level),
            (_, [b'<', b'h' | b'H', digit @ b'1'..=b'6', ..]) => Some(usize::from(digit - b'0')),
            _ if is_underlined(b'=') => Some(1),
            _ => (is_underlined(b'-') && !line.content.starts_with(['|', ':', '-', '<'])).then_some(2),
        }
    }

    /// The heading at `index` and its section, which ends at a heading of the same or a higher level, or with the
    /// container that the heading is in.
    pub(super) fn find_section(&self, index: usize, level: usize) -> Range<usize> {
        let (heading, mut depth) = (&self.lines[index], 0);
        index..self.find_end(index, |next, line| {
            if self.code_flags[next] {
                return false;
            }
            let count = |pattern: &str| line.content.matches(pattern).count() as isize;
            let is_peer = depth == 0
                && line.quote_depth() == heading.quote_depth()
                && !line.starts_item()
                && self.get_heading_level(next).is_some_and(|next_level| next_level <= level);
            depth += get_box_depth_change(line) + count("{{") - count("}}") + count("<div") - count("</div");
            let closes_container = depth < 0 && (self.is_boundary(next) || line.content == "}}");
            depth = depth.max(0);
            is_peer
                || closes_container
                || line.quote_depth() < heading.quote_depth() && line.content.is_empty()
        })
    }

    /// Whether the line `index` cannot be part of a paragraph.
    pub(super) fn is_boundary(&self, index: usize) -> bool {
        let content = self.lines[index].content;
        content.is_empty()
            || content == "}}"
            || content.starts_with("{{") && !content.contains("}}")
            || [":::", "```", "~~~", "<div", "</div", "[!"].iter().any(|prefix| content.starts_with(prefix))
            || self.get_heading_level(index).is_some()
    }

    /// The paragraph, table or list item that contains the line `index`.
    pub(super) fn find_block(&self, index: usize) -> Range<usize> {
        let is_first =
            |&index: &usize| index == 0 || self.lines[index].starts_item() || self.is_boundary(index - 1);
        let start = (0..=index).rev().find(is_first).unwrap_or(0);
        match self.lines[start].starts_item() {
            true => self.find_indented_block(start),
            false => start..self.find_end(index, |next, line| self.is_boundary(next) || line.starts_item()),
        }
    }

    /// What a mark that fills the line `index` applies to: its block, or the whole list if it is beside an item and
    /// is not indented under it.
    pub(super) fn find_marked_block(&self, index: usize) -> Range<usize> {
        let mut range = self.find_block(index);
        let indent = measure_indent(&self.lines[index]);
        let is_item = |index: usize| {
            self.lines.get(index).is_some_and(|line| line.starts_item() && measure_indent(line) == indent)
        };
        if is_item(range.start) {
            let is_in_list = |&other: &usize| {
                let line = &self.lines[other];
                is_item(other)
                    || line.content.is_empty()
                    || measure_indent(line) > indent
                    || other > 0
                        && !line.starts_item()
                        && !self.is_boundary(other)
                        && !self.is_boundary(other - 1)
            };
            let items = (0..range.start).rev().take_while(is_in_list).filter(|&other| is_item(other));
            range.start = items.last().unwrap_or(range.start);
        } else if range.len() == 1 {
            let skip_blank_lines = |end: usize| self.find_end(end - 1, |_, line| !line.content.is_empty());
            while is_item(skip_blank_lines(range.end)) {
                range.end = self.find_indented_block(skip_blank_lines(range.end)).end;
            }
        }
        range
    }

    /// Whether the line `index` is a row of a pipe table.
    pub(super) fn is_table_row(&self, index: usize) -> bool {
        let has_pipe = |index: usize| self.lines[index].content.contains('|');
        self.lines[index].content.starts_with('|')
            || has_pipe(index) && !self.lines[index].starts_item() && index > 0 && has_pipe(index - 1)
    }

    /// Whether the line `index` is the header of a pipe table.
    pub(super) fn is_table_header(&self, index: usize) -> bool {
        self.lines.get(index + 1).is_some_and(|next| {
            next.content.contains('|') && next.content.bytes().all(|byte| b"|-: \t".contains(&byte))
        })
    }

    /// The byte ranges of the column that contains `offset` in the table whose header is the line `index`.
    pub(super) fn list_column_cells(&self, index: usize, offset: usize) -> Vec<Range<usize>> {
        let header_cells = split_cells(&self.lines[index]);
        let column = header_cells.iter().position(|cell| offset < cell.end).unwrap_or(0);
        let end = self.find_end(index, |next, _| self.is_boundary(next));
        let select_cells = |line| {
            let cells = split_cells(line);
            // An unescaped `|` makes the columns of a row ambiguous, so all that may be the marked one are selected.
            let extra_count = cells.len().saturating_sub(header_cells.len());
            cells.into_iter().skip(column).take(1 + extra_count)
        };
        self.lines[index..end].iter().flat_map(select_cells).collect()
    }
}

/// The width of the indentation and the quote markers of `line`.
fn measure_indent(line: &MarkdownLine) -> usize {
    let length = line.prefix.len() - line.prefix.trim_start_matches([' ', '\t', '>']).len();
    length + 3 * line.prefix[..length].matches('\t').count()
}

/// 1 if `line` opens a `:::` box, -1 if it closes one, and otherwise 0.
fn get_box_depth_change(line: &MarkdownLine) -> isize {
    match line.content.strip_prefix(":::").map(|rest| rest.trim_matches([':', ' '])) {
        None => 0,
        Some("") => -1,
        Some(_) => 1,
    }
}

/// The byte range of each cell of the row `line`, with the `|` after it.
fn split_cells(line: &MarkdownLine) -> Vec<Range<usize>> {
    let (content, base) = (line.content, line.content_start());
    let (mut cells, mut start, mut is_in_link) = (Vec::new(), usize::from(content.starts_with('|')), false);
    for (offset, byte) in content.bytes().enumerate().skip(start) {
        match byte {
            b'[' if content[offset..].starts_with("[[") => is_in_link = true,
            b']' => is_in_link = false,
            b'|' if !is_in_link && !content[..offset].ends_with('\\') => {
                cells.push(base + start..base + offset + 1);
                start = offset + 1;
            }
            _ => {}
        }
    }
    cells.extend((start < content.len()).then_some(base + start..base + content.len()));
    cells
}

/// The offset after the `}}` that matches the `{{` at `start`.
pub(super) fn find_curly_end(text: &str, start: usize) -> Option<usize> {
    let mut depth = 0;
    let length = text[start..].bytes().position(|byte| {
        depth += isize::from(byte == b'{') - isize::from(byte == b'}');
        depth == 0
    })?;
    Some(start + length + 1)
}

/// The range of the end tag that matches a start tag `name`, which ends at `start`.
pub(super) fn find_end_tag(text: &str, start: usize, name: &str) -> Option<Range<usize>> {
    let mut depth = 1;
    let (offset, _) = text[start..].match_indices('<').find(|(offset, _)| {
        let tag = &text[start + offset + 1..];
        if get_tag_name(tag.strip_prefix('/').unwrap_or(tag)).eq_ignore_ascii_case(name) {
            depth += if tag.starts_with('/') { -1 } else { 1 };
        }
        depth == 0
    })?;
    Some(start + offset..start + offset + text[start + offset..].find('>')? + 1)
}

/// The element name that `text` starts with.
pub(super) fn get_tag_name(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').next().unwrap_or_default()
}

/// The start of the span, link, image, code or emphasis that `before` ends with.
pub(super) fn find_inline_start(before: &str) -> Option<usize> {
    let find_opening = |text: &str, [opening, closing]: [u8; 2]| {
        let mut depth = 0;
        let bytes = text.as_bytes();
        (0..bytes.len())
            .rev()
            .take(MAX_SPAN_BYTES)
            .find(|&offset| {
                if !bytes[..offset].ends_with(b"\\") {
                    depth += isize::from(bytes[offset] == closing) - isize::from(bytes[offset] == opening);
                }
                depth == 0
            })
            .filter(|&offset| bytes[offset] == opening)
    };
    let find_label = |text: &str| text.ends_with(']').then(|| find_opening(text, *b"[]")).flatten();
    let start = match before.bytes().next_back()? {
        b']' => find_label(before).map(|start| find_label(&before[..start]).unwrap_or(start))?,
        b')' => find_label(&before[..find_opening(before, *b"()")?])?,
        b'}' if before.ends_with("}}") => find_opening(before, *b"{}")?,
        delimiter @ (b'`' | b'*' | b'_') => {
            let content = before.trim_end_matches(char::from(delimiter));
            let line_start = content.rfind('\n').map_or(0, |offset| offset + 1);
            line_start + content[line_start..].rfind(&before[content.len()..])?
        }
        _ => return None,
    };
    // A `!` after a word ends a sentence, unless an image follows.
    let is_image = before[..start].ends_with('!') && (!before.ends_with(']') || before.ends_with("]]"));
    Some(start - usize::from(is_image))
}
