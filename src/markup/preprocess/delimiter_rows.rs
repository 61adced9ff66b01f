//! Finds pipe tables whose delimiter row is missing or has another width, which other tools print as text.

use std::ops::Range;

use ecow::eco_format;

use super::tables::{count_pipes, ends_with_pipe, is_delimiter_row};
use super::{MarkdownLine, Preprocessor};
use crate::finding::{Finding, UNPARSED_MARKUP};
use crate::markup::RAGGED_ROW;
use crate::source::Span;

/// A defect of a table's delimiter row, which the preprocessor repairs.
#[derive(Debug)]
pub(in crate::markup) enum DelimiterError {
    Missing,
    /// The cell counts of the delimiter row and of the header.
    Width(usize, usize),
}

impl DelimiterError {
    pub(in crate::markup) fn to_finding(&self, span: Span) -> Finding {
        let finding = match self {
            Self::Missing => UNPARSED_MARKUP.create_finding(
                span,
                "this table has no delimiter row, such as `|---|---|`, under its header",
            ),
            Self::Width(count, header_count) => RAGGED_ROW.create_finding(
                span,
                format!("the delimiter row has {count} cells, but the header has {header_count}"),
            ),
        };
        finding.with_help("Rulesmith prints a table, but GitHub and most other tools print the pipes")
    }
}

fn get_content_range(line: &MarkdownLine) -> Range<usize> {
    line.content_start()..line.content_start() + line.content.len()
}

/// Whether `lines` start with two or more rows that are enclosed in pipes and have no delimiter row among them.
pub(super) fn lacks_delimiter_row(previous: Option<&MarkdownLine>, lines: &[MarkdownLine]) -> bool {
    let is_row = |line: &MarkdownLine| line.content.starts_with('|') && ends_with_pipe(line);
    let [header, row, ..] = lines else { return false };
    // After `+---+`, the rows belong to a grid table or a diagram.
    is_row(header)
        && !previous.is_some_and(|line| line.content.starts_with(['|', '+']))
        && is_row(row)
        && !row.starts_item()
        && row.quote_depth() == header.quote_depth()
        && count_pipes(header.content) > 2
        && count_pipes(header.content) == count_pipes(row.content)
        && !lines.iter().take_while(|line| line.content.starts_with('|')).any(is_delimiter_row)
}

impl Preprocessor<'_> {
    /// Inserts a delimiter row of `cell_count` cells under `header`.
    pub(super) fn insert_delimiter_row(
        &mut self,
        header: &MarkdownLine,
        next: &MarkdownLine,
        cell_count: usize,
    ) {
        let prefix = next.prefix;
        self.insert_text(header.end(), eco_format!("\n{prefix}|{}", "-|".repeat(cell_count)));
        self.result.delimiter_errors.push((get_content_range(header), DelimiterError::Missing));
    }

    /// Records an error if the delimiter row, the second of `rows`, is the one whose cell count is wrong. A header that
    /// differs from the body has its own finding.
    pub(super) fn check_delimiter_width(&mut self, rows: &[(&MarkdownLine, usize)]) {
        if let [(_, header_count), (line, count), body @ ..] = rows
            && count != header_count
            && body.first().is_none_or(|(_, body_count)| body_count == header_count)
        {
            self.result
                .delimiter_errors
                .push((get_content_range(line), DelimiterError::Width(*count, *header_count)));
        }
    }
}
