//! Rewrites syntax that pulldown-cmark would parse incorrectly, and maps the new offsets to source offsets.
//!
//! Each syntax extension becomes a [`SyntaxMark`]: an index between two noncharacters, which the parser passes
//! through as text. Tables are separated from adjacent blocks and padded to their widest row.

mod delimiter_rows;
mod dialects;
mod indented_code;
mod inline;
mod line;
mod tables;

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use ecow::{EcoString, eco_format};

use super::attribute_list::AttributeList;
use crate::document::BreakKind;

pub(super) use indented_code::IndentedCode;
pub(super) use inline::measure_code_span;
pub(super) use line::MarkdownLine;

const MARK_START: char = '\u{FDD0}';
const MARK_END: char = '\u{FDD1}';

/// A syntax extension to CommonMark. Ranges are in the source text.
#[derive(Debug, Clone)]
pub(super) enum SyntaxMark {
    /// `[content](= formula)`.
    Claim { content: Range<usize>, formula: Range<usize> },
    /// `](=` without the rest of a claim.
    BrokenClaim,
    /// `[[name|label]]`, or `![[name|label]]`.
    Wiki { name: Range<usize>, label: Option<Range<usize>>, is_embedded: bool },
    /// `^id` at the end of a block.
    BlockId,
    /// A character that is not markup in its context, such as the asterisk of `2d6*10`.
    Literal,
    /// `==content==`.
    Highlight(Range<usize>),
    /// `[!name] title` at the start of a quote.
    Callout { name: Range<usize>, title: Range<usize> },
    /// `::: name title`.
    BoxStart { name: Range<usize>, title: Range<usize> },
    /// An attribute list, with its braces, after an image or a link.
    Attributes,
    /// `\newpage` or `\newcolumn`.
    Break(BreakKind),
    /// `:::`.
    BoxEnd,
}

/// The marks and the offset mapping of a preprocessed text.
#[derive(Debug, Default)]
pub(super) struct NormalizedText {
    /// The marks, each with the range that it replaced.
    pub(super) marks: Vec<(SyntaxMark, Range<usize>)>,
    /// Comments that were removed from between the rows of a table.
    pub(super) comments: Vec<Range<usize>>,
    /// The repaired delimiter rows, each with the range at which to report it.
    pub(super) delimiter_errors: Vec<(Range<usize>, delimiter_rows::DelimiterError)>,
    /// The lines of tables that have fewer cells than the widest, each with its own count.
    short_rows: Vec<(Range<usize>, usize)>,
    /// Pairs of a normalized offset and its source offset. The mapping is linear between pairs.
    offset_map: Vec<(usize, usize)>,
    /// The index of the pair after the last offset that was mapped. The next offset is usually before the same pair.
    next_pair_index: Cell<usize>,
}

impl NormalizedText {
    /// Maps `offset` in the normalized text to the source text.
    pub(super) fn to_source_offset(&self, offset: usize) -> usize {
        let is_before = |&(normalized_offset, _): &(usize, usize)| normalized_offset <= offset;
        let (before, after) = self.offset_map.split_at(self.next_pair_index.get());
        if !before.last().is_none_or(is_before) || after.first().is_some_and(is_before) {
            self.next_pair_index.set(self.offset_map.partition_point(is_before));
        }
        let next_index = self.next_pair_index.get();
        let (normalized_offset, source_offset) =
            next_index.checked_sub(1).map_or((0, 0), |index| self.offset_map[index]);
        (source_offset + offset - normalized_offset)
            .min(self.offset_map.get(next_index).map_or(usize::MAX, |next| next.1))
    }

    /// Returns the source cell count of the row at the source `offset`, if the parser pads that row.
    pub(super) fn get_source_cell_count(&self, offset: usize) -> Option<usize> {
        let (line, count) =
            self.short_rows.get(self.short_rows.partition_point(|(line, _)| line.end < offset))?;
        (line.start <= offset).then_some(*count)
    }

    /// Splits `text` at its first mark into the prefix, the mark's index and the suffix.
    pub(super) fn split_at_mark<'t>(&self, text: &'t str) -> Option<(&'t str, usize, &'t str)> {
        if self.marks.is_empty() {
            return None;
        }
        let (before, rest) = text.split_once(MARK_START)?;
        let (index, after) = rest.split_once(MARK_END)?;
        Some((before, index.parse().ok().filter(|&index| index < self.marks.len())?, after))
    }
}

/// The preprocessing state.
struct Preprocessor<'a> {
    source: &'a str,
    /// The replacement for each range. The ranges do not overlap.
    edits: Vec<(Range<usize>, EcoString)>,
    /// The offset up to which the source has been scanned. It may be on a later line.
    scanned_until: usize,
    /// The square brackets that are open in this paragraph.
    open_brackets: Vec<usize>,
    /// The fences of the ` ```ad- ` boxes that are open.
    box_fences: Vec<&'a str>,
    /// A claim that starts before this offset is known to be unclosed.
    unclosed_until: usize,
    result: NormalizedText,
}

/// Rewrites `source` from the offset `start`. Unless `has_blocks`, it is scanned as inline content.
pub(super) fn normalize_markdown(
    source: &str,
    start: usize,
    has_blocks: bool,
) -> (Cow<'_, str>, NormalizedText) {
    let mut scanner = Preprocessor {
        source,
        edits: Vec::new(),
        scanned_until: start,
        open_brackets: Vec::new(),
        box_fences: Vec::new(),
        unclosed_until: 0,
        result: NormalizedText { offset_map: vec![(0, start)], ..NormalizedText::default() },
    };
    if has_blocks {
        scanner.scan_lines(&MarkdownLine::split(source, start));
    } else {
        scanner.scan_inlines(start..source.len(), false);
    }
    scanner.apply_edits(start)
}

impl<'a> Preprocessor<'a> {
    fn scan_lines(&mut self, lines: &[MarkdownLine<'a>]) {
        let indented_code = IndentedCode::new(self.source, lines);
        let mut index = 0;
        while let Some(line) = lines.get(index) {
            let previous = index.checked_sub(1).map(|index| &lines[index]);
            index += 1;
            if line.start < self.scanned_until {
                self.scan_inlines(self.scanned_until.min(line.end())..line.end(), true);
                continue;
            }
            if line.content.is_empty() {
                self.open_brackets.clear();
            } else if let Some(count) = indented_code.count_lines(index - 1) {
                index += count - 1;
            } else if let Some(range) = dialects::find_layout_hint(line, lines.get(index)) {
                self.edits.push((range, EcoString::new()));
            } else if let Some(line_count) = self.scan_fenced_box(line, &lines[index..]) {
                index += line_count;
            } else if let Some(line_count) = line.count_fenced_lines(&lines[index..]) {
                index += line_count;
            } else if let Some(line_count) = self.scan_table(previous, &lines[index - 1..]) {
                index += line_count - 1;
            } else if !self.scan_box_line(line, previous) {
                self.normalize_marker_space(line);
                self.scan_labeled_line(line, previous);
                self.scan_inlines(line.content_start()..line.end(), true);
                self.scan_block_id(line, lines.get(index));
            }
        }
    }

    /// Scans `line` if it opens or closes a box or a callout, or is a break. Returns whether it does.
    fn scan_box_line(&mut self, line: &MarkdownLine, previous: Option<&MarkdownLine>) -> bool {
        let mark = if line.content.starts_with(":::") {
            let rest = line.content.trim_matches([':', ' ']).trim_start_matches(['{', '.']);
            if rest.is_empty() { SyntaxMark::BoxEnd } else { self.parse_box_start(rest) }
        } else if line.content == "\\newpage" {
            SyntaxMark::Break(BreakKind::Page)
        } else if line.content == "\\newcolumn" {
            SyntaxMark::Break(BreakKind::Column)
        } else if let Some((name, title)) =
            line.content.strip_prefix("[!").and_then(|rest| rest.split_once(']'))
            && previous.map_or(0, MarkdownLine::quote_depth) < line.quote_depth()
            && !name.contains('[')
        {
            let title = title.strip_prefix(['+', '-']).unwrap_or(title).trim();
            let name = name.split('|').next().unwrap_or(name);
            SyntaxMark::Callout { name: self.get_source_range(name), title: self.get_source_range(title) }
        } else {
            return false;
        };
        if !matches!(mark, SyntaxMark::Callout { .. }) && previous.is_some() {
            self.insert_blank_line_before(line);
        }
        self.mark(mark, line.content_start()..line.end());
        self.insert_blank_line_after(line);
        true
    }

    /// Scans a line that opens or closes one of Obsidian's ` ```ad-note ` boxes. Returns the number of `following`
    /// lines that are its settings.
    fn scan_fenced_box(&mut self, line: &MarkdownLine<'a>, following: &[MarkdownLine<'a>]) -> Option<usize> {
        let info = line.content.trim_start_matches('`');
        let fence = Some(&line.content[..line.content.len() - info.len()]).filter(|fence| fence.len() > 2)?;
        let is_setting = |line: &&MarkdownLine| {
            ["title:", "collapse:", "icon:", "color:"].iter().any(|key| line.content.starts_with(key))
        };
        let mut settings = &following[..0];
        let mark = if let Some(name) = info.strip_prefix("ad-") {
            self.box_fences.push(fence);
            settings = &following[..following.iter().take_while(is_setting).count()];
            let title =
                settings.iter().find_map(|line| line.content.strip_prefix("title:")).unwrap_or(&name[..0]);
            SyntaxMark::BoxStart {
                name: self.get_source_range(name),
                title: self.get_source_range(title.trim()),
            }
        } else {
            self.box_fences.pop_if(|open_fence| *open_fence == line.content)?;
            SyntaxMark::BoxEnd
        };
        let last_line = settings.last().unwrap_or(line);
        self.insert_blank_line_before(line);
        self.mark(mark, line.content_start()..last_line.end());
        self.insert_blank_line_after(last_line);
        Some(settings.len())
    }

    fn parse_box_start(&self, text: &str) -> SyntaxMark {
        let (name, title) = text.split_at(text.find([' ', '[', '{', '}']).unwrap_or(text.len()));
        let title = title.trim();
        let title_attribute = title.split_once("title=\"").and_then(|(_, rest)| rest.split('"').next());
        let title = match title.as_bytes() {
            [b'"', .., b'"'] | [b'[', .., b']'] => &title[1..title.len() - 1],
            [.., b'}'] => title_attribute.unwrap_or_else(|| strip_attributes(title)),
            _ => title,
        };
        SyntaxMark::BoxStart { name: self.get_source_range(name), title: self.get_source_range(title) }
    }

    /// On a Mac, the key that types `#` on many layouts makes the next space a no-break space.
    fn normalize_marker_space(&mut self, line: &MarkdownLine) {
        let rest = line.content.strip_prefix(['-', '*']).unwrap_or(line.content.trim_start_matches('#'));
        if rest.len() < line.content.len() && rest.starts_with('\u{a0}') {
            self.edits.push((self.get_source_range(&rest[..'\u{a0}'.len_utf8()]), " ".into()));
        }
    }

    fn scan_block_id(&mut self, line: &MarkdownLine, next: Option<&MarkdownLine>) {
        let before = line.content.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        let id = &line.content[before.len()..];
        let start = line.content_start() + before.len().saturating_sub(1);
        let ends_block =
            next.is_none_or(|next| next.starts_item() || !next.content.starts_with(char::is_alphanumeric));
        let is_id = before == "^" || before.ends_with(" ^") && ends_block && !is_exponent(id);
        if is_id && id.len() > 2 && start >= self.scanned_until {
            self.mark(SyntaxMark::BlockId, start..line.content_start() + line.content.len());
        }
    }

    /// Returns the range of `part`, which must be a slice of `source`.
    fn get_source_range(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.source.as_ptr().addr();
        start..start + part.len()
    }

    fn mark(&mut self, mark: SyntaxMark, range: Range<usize>) {
        self.edits.push((range.clone(), eco_format!("{MARK_START}{}{MARK_END}", self.result.marks.len())));
        self.scanned_until = range.end;
        self.result.marks.push((mark, range));
    }

    fn insert_text(&mut self, offset: usize, text: EcoString) {
        self.edits.push((offset..offset, text));
    }

    fn insert_blank_line_before(&mut self, line: &MarkdownLine) {
        self.insert_text(line.start, eco_format!("{}\n", line.quote_prefix()));
    }

    fn insert_blank_line_after(&mut self, line: &MarkdownLine) {
        self.insert_text(line.end(), eco_format!("\n{} ", line.quote_prefix()));
    }

    fn apply_edits(mut self, start: usize) -> (Cow<'a, str>, NormalizedText) {
        if self.edits.is_empty() {
            return (Cow::Borrowed(&self.source[start..]), self.result);
        }
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = String::with_capacity(self.source.len() + self.edits.len() * 4);
        let mut copied_until = start;
        for (range, replacement) in &self.edits {
            if range.start >= copied_until {
                text.push_str(&self.source[copied_until..range.start]);
                text.push_str(replacement);
                copied_until = range.end;
                self.result.offset_map.push((text.len(), copied_until));
            }
        }
        text.push_str(&self.source[copied_until..]);
        (Cow::Owned(text), self.result)
    }
}

/// Whether `text` after a `^` is a number or a roll. Obsidian generates ids of six characters, which may all be digits.
fn is_exponent(text: &str) -> bool {
    let is_number =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let is_generated_id = text.len() == 6 && !text.contains('-') && !text.ends_with("000");
    text.splitn(2, 'd').all(is_number) && !is_generated_id
}

/// Removes Pandoc's `{.class #id}` from the end of a box's `title`. Other braces, as in `Cost {2}`, are text.
fn strip_attributes(title: &str) -> &str {
    match title.rsplit_once('{') {
        Some((text, attributes)) if attributes.starts_with(['.', '#']) || attributes.contains('=') => {
            let text = text.trim_end();
            text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text)
        }
        Some(_) => title,
        None => &title[..0],
    }
}
