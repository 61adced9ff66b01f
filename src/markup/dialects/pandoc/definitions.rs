//! The lines that start with a colon: table captions, and the definitions of a definition list.

use crate::markup::attribute_list::AttributeList;
use crate::markup::dialects::annotations::Annotation;
use crate::markup::dialects::block_writer::{
    PARAGRAPH_START, format_anchor, format_line_break, remove_indentation,
};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{
    ScannedText, get_indentation, has_line, is_blank, measure_columns,
};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::markup::preprocess::MarkdownLine;

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, context| context.is_pandoc() || has_line(text, |line| strip_colon(line).is_some()),
    lower: lower_colon_lines,
};

/// A longer line above a colon is wrapped prose, as in French, and not a term.
const MAX_TERM_LENGTH: usize = 60;

fn strip_colon(content: &str) -> Option<&str> {
    content.strip_prefix(':')?.strip_prefix([' ', '\t'])
}

fn is_table_line(line: &MarkdownLine) -> bool {
    line.content.starts_with('|')
        || line.content.contains(" | ")
        || matches!(line.content, "<table>" | "</table>")
}

fn lower_colon_lines(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let lines = &scanned.lines;
    let mut regions = Vec::new();
    // The index of the line after the latest definition.
    let mut definition_end = None;
    for (index, line) in scanned.iter_prose_lines().filter(|(_, line)| !line.starts_item()) {
        let named_caption = line.content.strip_prefix("Table: ").filter(|_| context.is_pandoc());
        let Some(content) = strip_colon(line.content).or(named_caption).map(str::trim_start) else {
            continue;
        };
        let previous_index = lines[..index].iter().rposition(|line| !is_blank(line));
        let is_continuation = |line: &&MarkdownLine| !is_blank(line) && strip_colon(line.content).is_none();
        let paragraph_end = index + 1 + lines[index + 1..].iter().take_while(is_continuation).count();
        let precedes_table = scanned.follows_blank_line(index)
            && lines[paragraph_end..].iter().find(|line| !is_blank(line)).is_some_and(is_table_line);
        let term_index = previous_index.filter(|&term_index| is_term(&scanned, term_index, index, context));
        if previous_index.is_some_and(|index| is_table_line(&lines[index]))
            || precedes_table && term_index.is_none()
        {
            lower_caption(rewriter, line, content, &lines[paragraph_end - 1]);
        } else if named_caption.is_none() {
            let marker_range = line.content_start()..rewriter.get_range(content).start;
            if previous_index.is_some_and(|index| Some(index + 1) == definition_end) {
                rewriter.replace(marker_range, format_line_break(line));
            } else if let Some(term) = term_index.map(|index| &lines[index]) {
                rewriter.insert(term.content_start(), "<b>");
                let term_end = term.content_start() + term.content.len();
                rewriter.replace(term_end..marker_range.end, format!("</b>\\{}", format_line_break(line)));
            } else {
                continue;
            }
            // Further blocks of the definition are indented.
            let column = measure_columns(line.prefix);
            let measure_indentation =
                |line: &MarkdownLine| measure_columns(get_indentation(line)).saturating_sub(column);
            let is_inside = |line: &&MarkdownLine| {
                is_blank(line) || measure_indentation(line) > 0 && strip_colon(line.content).is_none()
            };
            let count = lines[paragraph_end..].iter().take_while(is_inside).count();
            let indented_lines = &lines[paragraph_end..paragraph_end + count];
            let end = paragraph_end
                + indented_lines.iter().rposition(|line| !is_blank(line)).map_or(0, |index| index + 1);
            let width =
                lines[index + 1..end].iter().find(|line| !is_blank(line)).map_or(0, measure_indentation);
            regions.push((index + 1..end, width));
            definition_end = Some(end);
        }
    }
    remove_indentation(rewriter, lines, regions);
}

/// Whether the line `index` is the term of the definition on the line `definition_index`.
fn is_term(scanned: &ScannedText, index: usize, definition_index: usize, context: &DialectContext) -> bool {
    let term = &scanned.lines[index];
    let starts_block =
        scanned.follows_blank_line(index) || scanned.lines[index - 1].content.starts_with(['#', ':']);
    let is_short = term.content.chars().count() <= MAX_TERM_LENGTH || context.is_pandoc();
    starts_block
        && is_short
        && definition_index - index <= 2
        && scanned.is_prose_line(index)
        && !term.content.starts_with(['#', ':', '|'])
        && !term.content.ends_with('.')
}

/// Lowers the caption that starts with `content` on `first_line`, and may end with an attribute list.
fn lower_caption(
    rewriter: &mut Rewriter,
    first_line: &MarkdownLine,
    content: &str,
    last_line: &MarkdownLine,
) {
    let marker_range = first_line.content_start()..rewriter.get_range(content).start;
    rewriter.annotate(marker_range.end..marker_range.end, Annotation::Caption);
    let mut id = None;
    if let Some((text, attributes)) = AttributeList::split_suffix(last_line.content) {
        id = attributes.get("id");
        rewriter.remove(rewriter.get_range(text).end..last_line.end());
    }
    let start = id.map_or_else(|| PARAGRAPH_START.into(), format_anchor);
    rewriter.replace(marker_range, format_line_break(first_line) + &start);
}
