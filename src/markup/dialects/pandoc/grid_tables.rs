//! Grid tables, which are drawn with `+`, `-`, `=` and `|`. Their cells may span and may hold blocks.

use std::collections::BTreeSet;

use super::find_column_offsets;
use super::html_table::{SourceCell, parse_delimiter_alignment, replace_with_table};
use crate::finding::UNPARSED_MARKUP;
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{ScannedText, has_line};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::markup::preprocess::MarkdownLine;

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, _| {
        has_line(text, |line| matches!(line.as_bytes(), [b'+', b'-' | b'=' | b':', b'-' | b'=', ..]))
    },
    lower: lower_grid_tables,
};

/// A line of a table, divided at the boundaries of the columns.
struct GridLine<'a> {
    content: &'a str,
    /// The byte offset in `content` of each boundary.
    offsets: Vec<usize>,
}

impl<'a> GridLine<'a> {
    /// Returns `None` if `content` does not end at the last of `boundaries`.
    fn new(content: &'a str, boundaries: &[usize]) -> Option<Self> {
        let is_aligned = |offsets: &Vec<usize>| {
            offsets[offsets.len() - 1] + 1 == content.len()
                && offsets.is_sorted_by(|left, right| left < right)
        };
        // An edited row is often misaligned, but has one pipe for each boundary.
        let pipe_offsets: Vec<_> = content.match_indices('|').map(|(offset, _)| offset).collect();
        let offsets = Some(pipe_offsets)
            .filter(|offsets| offsets.len() == boundaries.len() && offsets[0] == 0)
            .into_iter()
            .chain([true, false].into_iter().map(|is_wide| find_column_offsets(content, boundaries, is_wide)))
            .find(is_aligned)?;
        content.ends_with(['|', '+']).then_some(Self { content, offsets })
    }

    fn has_boundary(&self, index: usize) -> bool {
        self.content[self.offsets[index]..].starts_with(['|', '+'])
    }

    /// The text between the boundaries `start` and `end`.
    fn get_segment(&self, start: usize, end: usize) -> &'a str {
        &self.content[self.offsets[start] + usize::from(self.has_boundary(start))..self.offsets[end]]
    }

    /// Whether the line is a horizontal border in `column`.
    fn has_border(&self, column: usize) -> bool {
        let is_border_byte = |byte: &u8| b"-=:+".contains(byte);
        self.content.as_bytes()[self.offsets[column]..=self.offsets[column + 1]].iter().all(is_border_byte)
    }
}

fn is_full_border(line: &MarkdownLine) -> bool {
    line.content.len() > 3
        && line.content.starts_with('+')
        && line.content.ends_with('+')
        && line.content.contains(['-', '='])
        && line.content.bytes().all(|byte| b"+-=:".contains(&byte))
}

fn lower_grid_tables(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let mut end = 0;
    for (start, line) in scanned.iter_prose_lines() {
        if start < end || !is_full_border(line) {
            continue;
        }
        end = start
            + scanned.lines[start..].iter().take_while(|line| line.content.starts_with(['+', '|'])).count();
        let lines = &scanned.lines[start..end];
        match parse_grid(lines) {
            Some(rows) => {
                replace_with_table(rewriter, line.content_start()..scanned.lines[end - 1].end(), line, &rows)
            }
            None if lines.len() > 2 => rewriter.report(
                &UNPARSED_MARKUP,
                line.content_start()..line.end(),
                "the lines of this grid table are not aligned, so it is printed as text",
                "end the table with a border, and align each `|` with a `+`",
            ),
            None => {}
        }
    }
}

fn parse_grid<'a>(lines: &[MarkdownLine<'a>]) -> Option<Vec<Vec<SourceCell<'a>>>> {
    let corners =
        lines.iter().filter(|line| is_full_border(line)).flat_map(|line| line.content.match_indices('+'));
    let boundaries: Vec<_> = corners.map(|(column, _)| column).collect::<BTreeSet<_>>().into_iter().collect();
    let column_count = boundaries.len() - 1;
    let grid: Vec<_> =
        lines.iter().map(|line| GridLine::new(line.content, &boundaries)).collect::<Option<_>>()?;
    // The line index of the top of each row, and of the bottom of the table.
    let borders: Vec<_> = (0..grid.len())
        .filter(|&index| (0..column_count).any(|column| grid[index].has_border(column)))
        .collect();
    if !is_full_border(lines.last()?)
        || borders.len() < 2
        || borders.windows(2).any(|pair| pair[0] + 1 == pair[1])
    {
        return None;
    }
    let row_count = borders.len() - 1;
    let is_header_border =
        |row: &usize| is_full_border(&lines[borders[*row]]) && lines[borders[*row]].content.contains('=');
    let header_row_count = (1..row_count).find(is_header_border).unwrap_or(0);
    let alignment_line = &grid[borders[header_row_count]];
    // For each column, the first row that no earlier cell covers.
    let mut free_rows = vec![0; column_count];
    let mut rows = Vec::with_capacity(row_count);
    for row in 0..row_count {
        let mut cells = Vec::new();
        for column in 0..column_count {
            if free_rows[column] > row {
                continue;
            }
            let first_line = &grid[borders[row] + 1];
            let end_column = (column + 1..=column_count).find(|&index| first_line.has_boundary(index))?;
            let end_row = (row + 1..=row_count).find(|&index| grid[borders[index]].has_border(column))?;
            free_rows[column..end_column].fill(end_row);
            let cell_lines = grid[borders[row] + 1..borders[end_row]].iter();
            let align = parse_delimiter_alignment(alignment_line.get_segment(column, column + 1));
            cells.push(SourceCell {
                column_span: end_column - column,
                row_span: end_row - row,
                ..SourceCell::new(
                    cell_lines.map(|line| line.get_segment(column, end_column)).collect(),
                    row < header_row_count,
                    align.filter(|_| end_column == column + 1),
                )
            });
        }
        rows.push(cells);
    }
    Some(rows)
}
