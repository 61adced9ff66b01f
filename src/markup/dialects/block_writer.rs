//! Writes blocks of Markdown and HTML inside the quotes and list items that contain the replaced text.

use std::ops::Range;

use super::rewriter::Rewriter;
use super::scanned_text::{ScannedText, get_indentation, measure_columns};
use crate::markup::preprocess::MarkdownLine;
use crate::source::limits::MAX_NESTING_DEPTH;

/// Inserts a sequence of generated and copied pieces at one offset.
pub(super) struct BlockWriter<'r, 'a> {
    pub(super) rewriter: &'r mut Rewriter<'a>,
    offset: usize,
    line_break: String,
    /// The range that generated text maps to.
    pub(super) origin: Range<usize>,
}

impl<'r, 'a> BlockWriter<'r, 'a> {
    /// Removes `range`, and returns a writer for its replacement. New lines are in the containers of `line`.
    pub(super) fn replace(rewriter: &'r mut Rewriter<'a>, range: Range<usize>, line: &MarkdownLine) -> Self {
        rewriter.remove(range.clone());
        Self { rewriter, offset: range.start, line_break: format_line_break(line), origin: range }
    }

    /// Writes `text`, which may have several lines.
    pub(super) fn write(&mut self, text: &str) {
        self.rewriter.insert_mapped(self.offset, text.replace('\n', &self.line_break), self.origin.clone());
    }

    /// Writes the source text in `range`.
    pub(super) fn copy(&mut self, range: Range<usize>) {
        self.rewriter.insert_copy(self.offset, range);
    }
}

/// A line ending, with the prefix that continues the containers of `line`.
pub(super) fn format_line_break(line: &MarkdownLine) -> String {
    // A longer prefix exceeds the nesting limit, and would be repeated for each generated line.
    let prefix = line.prefix.chars().take(4 * MAX_NESTING_DEPTH);
    std::iter::once('\n').chain(prefix.map(|c| if matches!(c, '>' | '\t') { c } else { ' ' })).collect()
}

/// Replaces `range` with the blocks `text`, separated from the surrounding text by blank lines. They are in the
/// containers of `line`.
pub(super) fn replace_with_block(
    rewriter: &mut Rewriter,
    scanned: &ScannedText,
    range: Range<usize>,
    text: &str,
    line: &MarkdownLine,
) {
    let first_line = scanned.get_line(range.start);
    let before = match range.start == first_line.content_start() {
        true if first_line.starts_item() => "",
        true => "\n",
        false => "\n\n",
    };
    let rest = scanned.get_line_rest(range.end);
    let after = if rest.trim_ascii().is_empty() { "\n" } else { "\n\n" };
    let end = range.end + rest.len() - rest.trim_ascii_start().len();
    rewriter
        .replace(range.start..end, format!("{before}{text}{after}").replace('\n', &format_line_break(line)));
}

/// Removes columns of indentation from ranges of `lines`. The widths of nested `regions` add up.
pub(super) fn remove_indentation(
    rewriter: &mut Rewriter,
    lines: &[MarkdownLine],
    regions: impl IntoIterator<Item = (Range<usize>, usize)>,
) {
    let mut width_changes = vec![0_isize; lines.len() + 1];
    for (indices, width) in regions {
        width_changes[indices.start] += width.cast_signed();
        width_changes[indices.end] -= width.cast_signed();
    }
    let mut width = 0;
    for (line, width_change) in lines.iter().zip(width_changes) {
        width += width_change;
        let indentation = get_indentation(line);
        if width > 0 && !indentation.is_empty() {
            let remaining_width = measure_columns(indentation).saturating_sub(width.cast_unsigned());
            rewriter.replace(line.start..line.start + indentation.len(), " ".repeat(remaining_width));
        }
    }
}

/// The line that opens a box.
pub(super) fn format_box_start(name: &str, title: &str) -> String {
    let name: String = name.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect();
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("::: {} \"{title}\"", if name.is_empty() { "note" } else { &name })
}

/// An invisible link target.
pub(super) fn format_anchor(id: &str) -> String {
    format!("<a id=\"{}\"></a>", escape_attribute(id))
}

/// Escapes `value` for an HTML attribute in double quotes.
pub(super) fn escape_attribute(value: &str) -> String {
    value.replace('&', "&amp;").replace('"', "&quot;").replace(['\n', '\r'], " ")
}

/// An element without effect. At the start of a line, it keeps text such as `- 1` from starting a block.
pub(super) const PARAGRAPH_START: &str = "<wbr>";
