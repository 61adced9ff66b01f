//! Pipe tables as vaults write them: a lone `|` as the empty header of an infobox, and the merged cells of Table
//! Extended (`||`, `^^`) and Sheets Extended (`<`, `^`).

use crate::markup::dialects::annotations::Annotation;
use crate::markup::dialects::block_writer::format_line_break;
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{ScannedText, has_line};
use crate::markup::dialects::table_spans::{HEADER_ROW, MERGE_LEFT, MERGE_UP};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::markup::preprocess::MarkdownLine;
use crate::source::contains_any;

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, _| {
        has_line(text, |line| {
            line.starts_with("-tx-")
                || line.starts_with("```tx")
                || line
                    .strip_prefix('|')
                    .is_some_and(|rest| rest.trim_start_matches(' ').starts_with(['\r', '\n']))
        }) || contains_any(text, &["| < ", "| ^ ", "|<|", "|^|"])
    },
    lower: lower_tables,
};

/// Syntax that only a note written in Obsidian has. Without it, `<` and `^` in a cell are symbols.
const VAULT_MARKERS: [&str; 5] = ["[[", "> [!", "dice:", "cssclass", "obsidianUIMode"];

/// The cells of a table of symbols, in which `<` and `^` are symbols too.
const SYMBOLS: [&str; 9] = [">", "=", "<=", ">=", "≤", "≥", "v", "*", "/"];

fn lower_tables(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    for fence in scanned.iter_fences().filter(|fence| fence.info == "tx") {
        fence.remove_delimiters(rewriter);
        lower_extended_table(rewriter, fence.body);
    }
    let is_vault_note = VAULT_MARKERS.iter().any(|marker| scanned.text.contains(marker));
    let mut end = 0;
    for (index, line) in scanned.iter_prose_lines() {
        if index < end {
            continue;
        }
        if line.content == "-tx-" {
            let is_table_line =
                |line: &&MarkdownLine| line.content.contains('|') || line.content.starts_with('[');
            end = index + 1 + scanned.lines[index + 1..].iter().take_while(is_table_line).count();
            rewriter.remove(line.content_start()..line.end());
            lower_extended_table(rewriter, &scanned.lines[index + 1..end]);
        } else if line.content == "|"
            && scanned.lines.get(index + 1..=index + 1).and_then(find_delimiter_row).is_some()
        {
            rewriter.insert(line.end(), " |");
        } else if is_vault_note && line.content.starts_with('|') {
            end = index
                + scanned.lines[index..].iter().take_while(|line| line.content.starts_with('|')).count();
            lower_sheet(rewriter, &scanned.lines[index..end]);
        }
    }
}

fn find_delimiter_row(lines: &[MarkdownLine]) -> Option<usize> {
    lines.iter().position(|line| {
        line.content.contains('-') && line.content.bytes().all(|byte| b"|-: ".contains(&byte))
    })
}

/// The cells of `line`, and an empty text after its last pipe.
fn split_cells<'a>(line: &MarkdownLine<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    line.content.strip_prefix('|').unwrap_or(line.content).split('|')
}

fn lower_extended_table(rewriter: &mut Rewriter, lines: &[MarkdownLine]) {
    let Some(delimiter_index) = find_delimiter_row(lines) else { return };
    let first_index = lines.iter().position(|line| line.content.contains('|')).unwrap_or(0);
    let (first_row, delimiter_row) = (&lines[first_index], &lines[delimiter_index]);
    rewriter.annotate(first_row.content_start()..first_row.end(), Annotation::MergedCells);
    for (index, line) in lines.iter().enumerate().filter(|(index, _)| *index != delimiter_index) {
        if let Some(caption) = line.content.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let (range, line_break) = (rewriter.get_range(caption), format_line_break(line));
            rewriter.replace(line.content_start()..range.start, format!("{line_break}: "));
            rewriter.replace(range.end..line.end(), line_break);
            continue;
        }
        for (column, cell) in split_cells(line).enumerate() {
            let range = rewriter.get_range(cell);
            if cell.trim() == "^^" {
                rewriter.replace(range.clone(), MERGE_UP);
            } else if cell.is_empty() && column > 0 && range.end < line.content_start() + line.content.len() {
                rewriter.insert(range.start, MERGE_LEFT);
            }
            if column == 0 && (first_index + 1..delimiter_index).contains(&index) {
                rewriter.insert(range.end, HEADER_ROW);
            }
        }
    }
    // A pipe table has one row above its delimiter row.
    if delimiter_index > first_index + 1 {
        rewriter.insert(first_row.end(), format_line_break(first_row) + delimiter_row.content);
        rewriter.remove(lines[delimiter_index - 1].end()..delimiter_row.end());
    }
}

fn lower_sheet(rewriter: &mut Rewriter, lines: &[MarkdownLine]) {
    let iter_cells = || lines.iter().flat_map(|line| split_cells(line).map(str::trim).enumerate());
    let has_symbols = iter_cells()
        .any(|(column, cell)| SYMBOLS.contains(&cell) || (column, cell) == (0, "<"))
        || lines.iter().take(3).flat_map(split_cells).any(|cell| cell.trim() == "^");
    if has_symbols || find_delimiter_row(lines) != Some(1) {
        return;
    }
    rewriter.annotate(lines[0].content_start()..lines[0].end(), Annotation::MergedCells);
    for (_, cell) in iter_cells().filter(|(_, cell)| matches!(*cell, "<" | "^")) {
        rewriter.replace(rewriter.get_range(cell), if cell == "<" { MERGE_LEFT } else { MERGE_UP });
    }
}
