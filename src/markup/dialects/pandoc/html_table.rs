//! Writes a table that pipe syntax cannot express as an HTML table with Markdown in its cells.

use std::ops::Range;

use crate::markup::dialects::block_writer::{BlockWriter, PARAGRAPH_START};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::preprocess::MarkdownLine;

/// A cell whose content is still source text.
pub(super) struct SourceCell<'a> {
    /// Slices of the source, at least one.
    pub(super) lines: Vec<&'a str>,
    pub(super) column_span: usize,
    pub(super) row_span: usize,
    pub(super) is_header: bool,
    /// The value of the `align` attribute.
    pub(super) align: Option<&'static str>,
}

impl<'a> SourceCell<'a> {
    pub(super) fn new(lines: Vec<&'a str>, is_header: bool, align: Option<&'static str>) -> Self {
        Self { lines, column_span: 1, row_span: 1, is_header, align }
    }
}

/// Returns the alignment that the colons of `delimiter` give, as in `:---:`.
pub(super) fn parse_delimiter_alignment(delimiter: &str) -> Option<&'static str> {
    match (delimiter.trim().starts_with(':'), delimiter.trim().ends_with(':')) {
        (true, true) => Some("center"),
        (true, false) => Some("left"),
        (false, true) => Some("right"),
        (false, false) => None,
    }
}

/// Replaces `range` with a table of `rows`, in the containers of `line`.
pub(super) fn replace_with_table(
    rewriter: &mut Rewriter,
    range: Range<usize>,
    line: &MarkdownLine,
    rows: &[Vec<SourceCell>],
) {
    let mut writer = BlockWriter::replace(rewriter, range.clone(), line);
    writer.write("<table>\n");
    for row in rows {
        if let Some(first_cell) = row.first() {
            writer.origin = writer.rewriter.get_range(first_cell.lines[0]);
        }
        writer.write("<tr>");
        row.iter().for_each(|cell| write_cell(&mut writer, cell));
        writer.write("</tr>\n");
    }
    writer.origin = range;
    writer.write("</table>\n");
}

fn write_cell(writer: &mut BlockWriter, cell: &SourceCell) {
    let SourceCell { lines, column_span, row_span, is_header, align } = cell;
    let filled_lines = lines.iter().filter(|line| !line.trim().is_empty());
    writer.origin = writer.rewriter.get_range(filled_lines.clone().next().unwrap_or(&lines[0]).trim());
    let name = if *is_header { "th" } else { "td" };
    let align = align.map(|align| format!(" align={align}")).unwrap_or_default();
    writer.write(&format!("<{name} colspan={column_span} rowspan={row_span}{align}>\n\n"));
    if filled_lines.clone().count() == 1 {
        writer.write(PARAGRAPH_START);
        writer.copy(writer.origin.clone());
        writer.write("\n");
    } else {
        let measure_indentation = |line: &&str| line.len() - line.trim_start_matches(' ').len();
        let indentation = filled_lines.map(measure_indentation).min().unwrap_or(0);
        for line in lines {
            let content = line.trim_end();
            writer.copy(writer.rewriter.get_range(&content[indentation.min(content.len())..]));
            writer.write("\n");
        }
    }
    writer.write(&format!("\n</{name}>"));
}
