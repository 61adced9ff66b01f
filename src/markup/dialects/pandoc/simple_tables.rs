//! Simple and multiline tables, whose columns are given by a ruler: groups of dashes separated by spaces.

use std::ops::Range;

use super::find_column_offsets;
use super::html_table::{SourceCell, replace_with_table};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{ScannedText, has_line, is_blank};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::markup::preprocess::MarkdownLine;
use crate::source::limits::MAX_TABLE_COLUMNS;

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, _| {
        has_line(text, |line| line.starts_with("--") && line.lines().next().is_some_and(is_ruler))
    },
    lower: lower_simple_tables,
};

/// The line indices of the parts of a table.
struct TableLines {
    /// The whole table, with its borders.
    all: Range<usize>,
    header: Range<usize>,
    body: Range<usize>,
    /// Whether blank lines separate the rows.
    is_multiline: bool,
}

fn is_border(content: &str) -> bool {
    content.starts_with("--") && content.bytes().all(|byte| matches!(byte, b'-' | b' '))
}

fn is_ruler(content: &str) -> bool {
    is_border(content) && content.contains(" -")
}

fn lower_simple_tables(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let mut end = 0;
    for (index, line) in scanned.iter_prose_lines().filter(|(_, line)| is_ruler(line.content)) {
        if index >= end
            && line.prefix.bytes().all(|byte| byte == b' ')
            && let Some(table) = locate_table(&scanned.lines, end, index)
            && let Some(rows) = parse_rows(&scanned, &table, line)
        {
            let first_line = &scanned.lines[table.all.start];
            end = table.all.end;
            // A right-aligned header is indented further than the table.
            let range = first_line.start + first_line.prefix.len().min(line.prefix.len())
                ..scanned.lines[end - 1].end();
            replace_with_table(rewriter, range, line, &rows);
        }
    }
}

/// Finds the parts of the table whose ruler is the line `ruler_index`. It starts at or after `minimum_index`.
fn locate_table(lines: &[MarkdownLine], minimum_index: usize, ruler_index: usize) -> Option<TableLines> {
    let is_text = |line: &&MarkdownLine| !is_blank(line) && !is_border(line.content);
    let header =
        ruler_index - lines[minimum_index..ruler_index].iter().rev().take_while(is_text).count()..ruler_index;
    let has_top_border =
        !header.is_empty() && header.start > minimum_index && is_border(lines[header.start - 1].content);
    let first_row = ruler_index + 1;
    let paragraph_end = first_row + lines[first_row..].iter().take_while(is_text).count();
    if paragraph_end == first_row || header.len() > 1 && !has_top_border {
        return None;
    }
    let body_end = match has_top_border || header.is_empty() {
        true => first_row + lines[first_row..].iter().position(|line| is_border(line.content))?,
        false => paragraph_end,
    };
    let has_bottom_border = lines.get(body_end).is_some_and(|line| is_border(line.content));
    Some(TableLines {
        all: header.start - usize::from(has_top_border)..body_end + usize::from(has_bottom_border),
        header,
        body: first_row..body_end,
        is_multiline: body_end > paragraph_end,
    })
}

/// Returns `None` if a word crosses the start of a column, or only one column is used: the ruler is then a thematic
/// break.
fn parse_rows<'a>(
    scanned: &ScannedText<'a>,
    table: &TableLines,
    ruler: &MarkdownLine,
) -> Option<Vec<Vec<SourceCell<'a>>>> {
    let starts = ruler.content.match_indices(" -").map(|(offset, _)| ruler.prefix.len() + offset + 1);
    let columns: Vec<_> = [0].into_iter().chain(starts).chain([usize::MAX]).collect();
    if columns.len() > MAX_TABLE_COLUMNS.into() {
        return None;
    }
    let parse_row = |lines: &[MarkdownLine], is_header: bool| {
        let mut cells: Vec<_> =
            columns[1..].iter().map(|_| SourceCell::new(Vec::new(), is_header, None)).collect();
        for line in lines {
            let text = &scanned.text[line.start..line.end()];
            let offsets = find_column_offsets(text, &columns, true);
            for (cell, bounds) in cells.iter_mut().zip(offsets.windows(2)) {
                if bounds[1] < text.len() && !text[..bounds[1]].ends_with(' ') {
                    return None;
                }
                cell.lines.push(text[bounds[0]..bounds[1]].trim());
            }
        }
        Some(cells)
    };
    let header = Some(&scanned.lines[table.header.clone()]).filter(|lines| !lines.is_empty());
    let body = &scanned.lines[table.body.clone()];
    let body_rows: Vec<_> = match table.is_multiline {
        true => body.split(is_blank).filter(|lines| !lines.is_empty()).collect(),
        false => body.chunks(1).collect(),
    };
    let header_row = header.map(|lines| parse_row(lines, true));
    let rows: Vec<_> = header_row
        .into_iter()
        .chain(body_rows.into_iter().map(|lines| parse_row(lines, false)))
        .collect::<Option<_>>()?;
    rows[0][1..].iter().flat_map(|cell| &cell.lines).any(|line| !line.is_empty()).then_some(rows)
}
