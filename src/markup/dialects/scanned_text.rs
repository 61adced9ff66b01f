//! A text divided into prose and code, so that a dialect rewrites nothing that is printed verbatim.

use std::ops::Range;

use super::rewriter::{LineGroup, Rewriter, group_lines};
use crate::markup::hidden::skip_code_element;
use crate::markup::preprocess::{MarkdownLine, measure_code_span};

/// The lookahead limit for a closing delimiter, which keeps a scan linear.
pub(super) const MAX_LOOKAHEAD_BYTES: usize = 2000;

/// The lines of a text after its front matter, and the positions of its code.
pub(super) struct ScannedText<'a> {
    pub(super) text: &'a str,
    pub(super) lines: Vec<MarkdownLine<'a>>,
    /// The range of line indices of each fenced code block, including its fences.
    fences: Vec<Range<usize>>,
    /// For each line, whether it is outside code blocks.
    is_prose: Vec<bool>,
    /// The code spans and the HTML code elements, in order.
    inline_code_ranges: Vec<Range<usize>>,
}

/// A fenced code block.
pub(super) struct Fence<'s, 'a> {
    pub(super) opening_line: &'s MarkdownLine<'a>,
    /// The text after the opening fence.
    pub(super) info: &'a str,
    pub(super) body: &'s [MarkdownLine<'a>],
    /// From the opening fence to the end of the closing one.
    pub(super) range: Range<usize>,
}

impl Fence<'_, '_> {
    /// Removes the fences, so that the body is parsed as Markdown.
    pub(super) fn remove_delimiters(&self, rewriter: &mut Rewriter) {
        rewriter.remove(self.range.start..self.opening_line.end());
        rewriter.remove(self.body.last().unwrap_or(self.opening_line).end()..self.range.end);
    }
}

impl<'a> ScannedText<'a> {
    pub(super) fn new(rewriter: &Rewriter<'a>) -> Self {
        let (text, lines) = (rewriter.text(), rewriter.split_lines());
        let (mut fences, mut inline_code_ranges) = (Vec::new(), Vec::<Range<usize>>::new());
        let mut is_prose = vec![false; lines.len()];
        for group in group_lines(text, &lines) {
            match group {
                LineGroup::Text(index) => {
                    is_prose[index] = true;
                    find_inline_code(text, &lines[index], &mut inline_code_ranges);
                }
                LineGroup::Fenced(fenced_lines) => {
                    let index = lines.partition_point(|line| line.start < fenced_lines[0].start);
                    fences.push(index..index + fenced_lines.len());
                }
            }
        }
        Self { text, lines, fences, is_prose, inline_code_ranges }
    }

    /// Whether the line `index` is outside code blocks and code elements.
    pub(super) fn is_prose_line(&self, index: usize) -> bool {
        let line = &self.lines[index];
        self.is_prose[index]
            && (line.content.starts_with('`') || !self.is_in_inline_code(line.content_start()))
    }

    /// Iterates over the lines outside code, with their indices.
    pub(super) fn iter_prose_lines(&self) -> impl Iterator<Item = (usize, &MarkdownLine<'a>)> {
        self.lines.iter().enumerate().filter(|(index, _)| self.is_prose_line(*index))
    }

    pub(super) fn iter_fences(&self) -> impl Iterator<Item = Fence<'_, 'a>> {
        self.fences.iter().map(|indices| {
            let (opening_line, rest) =
                (&self.lines[indices.start], &self.lines[indices.start + 1..indices.end]);
            let is_closed = rest.last().is_some_and(|line| {
                line.content.len() > 2 && line.content.bytes().all(|byte| matches!(byte, b'`' | b'~'))
            });
            Fence {
                opening_line,
                info: opening_line.content.trim_start_matches(['`', '~']).trim(),
                body: &rest[..rest.len() - usize::from(is_closed)],
                range: opening_line.content_start()..self.lines[indices.end - 1].end(),
            }
        })
    }

    /// Iterates over the code spans between single backticks: the range of each, and its trimmed content.
    pub(super) fn iter_code_spans(&self) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        self.inline_code_ranges.iter().filter_map(|range| {
            let code = self.text[range.clone()].strip_prefix('`')?.strip_suffix('`')?;
            (!code.is_empty() && !code.starts_with('`')).then(|| (range.clone(), code.trim()))
        })
    }

    /// Iterates over the offsets of `needle` that are outside code and not escaped.
    pub(super) fn find_in_prose(&self, needle: &'static str) -> impl Iterator<Item = usize> {
        let start = self.lines.first().map_or(self.text.len(), |line| line.start);
        let offsets = memchr::memmem::find_iter(&self.text.as_bytes()[start..], needle);
        offsets.map(move |distance| start + distance).filter(|&offset| {
            self.is_prose[self.get_line_index(offset)]
                && !self.is_in_inline_code(offset)
                && !self.text[..offset].ends_with('\\')
        })
    }

    /// The index of the line that contains `offset`.
    pub(super) fn get_line_index(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset).saturating_sub(1)
    }

    /// The line that contains `offset`.
    pub(super) fn get_line(&self, offset: usize) -> &MarkdownLine<'a> {
        &self.lines[self.get_line_index(offset)]
    }

    /// The text from `offset` to the end of its line, up to the lookahead limit.
    pub(super) fn get_line_rest(&self, offset: usize) -> &'a str {
        let end = self.get_line(offset).end().clamp(offset, offset + MAX_LOOKAHEAD_BYTES);
        &self.text[offset..self.text.floor_char_boundary(end)]
    }

    /// The text from `offset` on, up to the lookahead limit.
    pub(super) fn get_lookahead(&self, offset: usize) -> &'a str {
        &self.text[offset..self.text.floor_char_boundary(offset + MAX_LOOKAHEAD_BYTES)]
    }

    /// Whether the line `index` is the first of the text or follows a blank line.
    pub(super) fn follows_blank_line(&self, index: usize) -> bool {
        self.lines[..index].last().is_none_or(|line| line.content.is_empty())
    }

    fn is_in_inline_code(&self, offset: usize) -> bool {
        let index = self.inline_code_ranges.partition_point(|range| range.end <= offset);
        self.inline_code_ranges.get(index).is_some_and(|range| range.contains(&offset))
    }
}

/// Appends the code spans and code elements that start on `line` to `ranges`.
fn find_inline_code(text: &str, line: &MarkdownLine, ranges: &mut Vec<Range<usize>>) {
    let mut offset = line.content_start().max(ranges.last().map_or(0, |range| range.end));
    while let Some(rest) = text.as_bytes().get(offset..line.end())
        && let Some(distance) = memchr::memchr3(b'`', b'<', b'\\', rest)
    {
        offset += distance;
        let length = match rest[distance] {
            b'`' => Some(measure_code_span(&text[offset..line.end()])),
            b'<' => skip_code_element(&text[offset..]),
            _ => None,
        };
        ranges.extend(length.map(|length| offset..offset + length));
        offset += length.unwrap_or(if rest[distance] == b'\\' { 2 } else { 1 });
    }
}

/// Whether `predicate` accepts the text after the indentation and quote markers of any line of `text`.
pub(super) fn has_line(text: &str, predicate: impl Fn(&str) -> bool) -> bool {
    let mut starts =
        std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset + 1));
    starts.any(|start| {
        let indentation =
            text[start..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count();
        predicate(&text[start + indentation..])
    })
}

/// Returns the offset of the bracket that closes the one that `text` starts with. `brackets` are the opening and
/// the closing byte.
pub(super) fn find_closing_bracket(text: &str, brackets: [u8; 2]) -> Option<usize> {
    let mut depth = 0_usize;
    text.bytes().position(|byte| {
        depth = (depth + usize::from(byte == brackets[0])).saturating_sub(usize::from(byte == brackets[1]));
        depth == 0
    })
}

/// The width of `prefix` in columns, with tab stops four columns apart.
pub(super) fn measure_columns(prefix: &str) -> usize {
    prefix.bytes().fold(0, |column, byte| if byte == b'\t' { column / 4 * 4 + 4 } else { column + 1 })
}

/// The whitespace that starts `line`.
pub(super) fn get_indentation<'a>(line: &MarkdownLine<'a>) -> &'a str {
    &line.prefix[..line.prefix.len() - line.prefix.trim_ascii_start().len()]
}

/// Whether `line` has no text, not even a list marker.
pub(super) fn is_blank(line: &MarkdownLine) -> bool {
    line.content.is_empty() && !line.starts_item()
}
