//! Finds indented code blocks, in which nothing is rewritten.

use std::cell::OnceCell;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::MarkdownLine;

/// The line starts after which indented text is content: MkDocs' boxes and tabs, shortcodes, and HTML.
const CONTAINER_PREFIXES: [&str; 7] = ["!!! ", "???", "===", "/// ", "{{<", "{{%", "<"];

/// The indented code blocks of a text. It is parsed only once a line could start one.
pub(in crate::markup) struct IndentedCode<'a> {
    text: &'a str,
    lines: &'a [MarkdownLine<'a>],
    /// Ranges of line indices.
    blocks: OnceCell<Vec<Range<usize>>>,
}

impl<'a> IndentedCode<'a> {
    pub(in crate::markup) fn new(text: &'a str, lines: &'a [MarkdownLine<'a>]) -> Self {
        Self { text, lines, blocks: OnceCell::new() }
    }

    /// Returns the number of lines of the code block that starts at the line `index`, if one does.
    pub(in crate::markup) fn count_lines(&self, index: usize) -> Option<usize> {
        let prefix = self.lines[index].prefix;
        let ends_block =
            |line: &MarkdownLine| line.content.is_empty() || line.content.starts_with(['#', '`', '~']);
        if !(prefix.contains("    ") || prefix.contains('\t'))
            || !self.lines[..index].last().is_none_or(ends_block)
        {
            return None;
        }
        let blocks = self.blocks.get_or_init(|| self.find_blocks());
        Some(blocks[blocks.binary_search_by_key(&index, |block| block.start).ok()?].len())
    }

    fn find_blocks(&self) -> Vec<Range<usize>> {
        let start = self.lines.first().map_or(0, |line| line.start);
        let get_line_index =
            |offset: usize| self.lines.partition_point(|line| line.start <= start + offset) - 1;
        let (mut blocks, mut scanned_count) = (Vec::new(), 0);
        let (mut is_in_container, mut has_html) = (false, false);
        let has_end_tag = self.text.contains("</");
        for (event, range) in
            Parser::new_ext(&self.text[start..], Options::ENABLE_FOOTNOTES).into_offset_iter()
        {
            if event != Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) {
                continue;
            }
            let block = get_line_index(range.start)..get_line_index(range.end - 1) + 1;
            for line in &self.lines[scanned_count..block.start] {
                // An indented tag opens a container only if the text closes one.
                has_html |= line.content.starts_with('<') && (line.prefix.is_empty() || has_end_tag);
                if line.prefix.is_empty() && !line.content.is_empty() {
                    is_in_container =
                        CONTAINER_PREFIXES.iter().any(|prefix| line.content.starts_with(prefix));
                }
            }
            scanned_count = block.end;
            let continues_html = has_html && self.lines[block.start].content.starts_with('<');
            if !is_in_container && !continues_html {
                blocks.push(block);
            }
        }
        blocks
    }
}
