//! Pipe tables, with V3's cell spans, header rows and column widths.

use std::ops::Range;

use super::super::table_spans::{HEADER_ROW, MERGE_LEFT, MERGE_UP};
use super::Renderer;
use super::blocks::BrewScanner;
use crate::markup::preprocess::MarkdownLine;

/// The maximum number of rows above the delimiter row.
const MAX_HEADER_ROWS: usize = 8;

impl<'a> BrewScanner<'_, 'a> {
    /// If a table starts at the first of `lines`, scans it and returns its line count.
    pub(super) fn scan_table(&mut self, lines: &[MarkdownLine<'a>]) -> Option<usize> {
        let first = &lines[0];
        let is_row = |line: &&MarkdownLine| {
            line.content.contains('|')
                && line.quote_depth() == first.quote_depth()
                && !line.starts_item()
                && !line.content.starts_with("{{footnote")
                && !line.content.starts_with("<div")
                && !line.content.starts_with("##")
        };
        let max_header_count = if first.content.starts_with('|') { MAX_HEADER_ROWS } else { 1 };
        let header_count =
            lines.iter().take(max_header_count + 1).take_while(is_row).position(is_delimiter_row)?;
        let (delimiter_row, line_count) = (&lines[header_count], lines.iter().take_while(is_row).count());
        let delimiter = delimiter_row.content.replace(|c: char| c.is_ascii_digit() || c == '%', "-");
        let prefix = first.quote_prefix();
        if header_count == 0 {
            let blank_header = delimiter.replace(['-', ':'], " ");
            self.rewriter.insert(first.content_start(), format!("{blank_header}\n{prefix}"));
        }
        for (index, line) in lines[..line_count].iter().enumerate() {
            if index > 0 && index != header_count {
                self.remove_indentation(line);
            }
            if index != header_count {
                self.scan_row(line, (1..header_count).contains(&index));
            } else if header_count > 1 {
                self.rewriter.insert(first.end(), format!("\n{prefix}{delimiter}"));
                self.rewriter.remove(lines[index - 1].end()..line.end());
            } else {
                self.remove_indentation(line);
                self.rewriter.replace(line.content_start()..line.end(), &*delimiter);
            }
        }
        Some(line_count)
    }

    /// Scans the cells of `line`, and marks their spans. `is_extra_header` is true for a header row after the first.
    fn scan_row(&mut self, line: &MarkdownLine<'a>, is_extra_header: bool) {
        let text = self.rewriter.text();
        let has_spans = self.renderer == Renderer::V3 && line.content.contains(|c| !matches!(c, '|' | ' '));
        for (index, range) in split_cells(line).into_iter().enumerate() {
            let cell = text[range.clone()].trim_end();
            let mut end = range.start + cell.len();
            // Carets that pair up are superscripts.
            let is_row_span = has_spans && cell.ends_with('^') && cell.matches('^').count() % 2 == 1;
            if is_row_span {
                end -= 1;
            }
            self.scan_inlines(line, range.start..end, true);
            if is_row_span {
                self.rewriter.replace(end..end + 1, format!(" {MERGE_UP}"));
            } else if has_spans && range.is_empty() && index > 0 {
                self.rewriter.insert(end, MERGE_LEFT);
            }
            if is_extra_header && index == 0 {
                self.rewriter.insert(range.end, format!(" {HEADER_ROW}"));
            }
        }
    }
}

/// Returns the ranges between the unescaped pipes of `line`.
fn split_cells(line: &MarkdownLine) -> Vec<Range<usize>> {
    let (content, base) = (line.content, line.content_start());
    let pipes = content
        .match_indices('|')
        .map(|(offset, _)| offset)
        .filter(|&offset| !content[..offset].ends_with('\\'));
    let (mut cells, mut start) = (Vec::new(), 0);
    for offset in pipes {
        cells.extend((offset > 0).then_some(base + start..base + offset));
        start = offset + 1;
    }
    cells.extend((start < content.len()).then_some(base + start..base + content.len()));
    cells
}

/// Whether `line` is a delimiter row, in which a column may have a width such as `:-50%-:`.
fn is_delimiter_row(line: &MarkdownLine) -> bool {
    let is_delimiter = |cell: &str| {
        let cell = cell.trim();
        let rest = cell.trim_matches([':', '-', ' ']);
        let is_width = rest.strip_suffix('%').is_some_and(|width| width.parse::<u8>().is_ok());
        cell.contains('-') && (rest.is_empty() || is_width && cell.ends_with(['-', ':']))
    };
    line.content.trim_matches('|').split('|').all(is_delimiter)
}
