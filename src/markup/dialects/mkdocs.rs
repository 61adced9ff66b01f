//! MkDocs, with the extensions of Python-Markdown and PyMdown: admonitions, tabs, blocks and snippets.

use std::ops::Range;

use super::block_writer::{format_box_start, remove_indentation, replace_with_block};
use super::components::include_file;
use super::delimited::{lower_delimited, lower_scripts};
use super::rewriter::Rewriter;
use super::scanned_text::{ScannedText, get_indentation, has_line, is_blank, measure_columns};
use super::{Dialect, DialectContext, ProjectTool};
use crate::finding::OMITTED_CONTENT;
use crate::markup::preprocess::MarkdownLine;
use crate::source::contains_any;

/// Admonitions and tabs, whose content is indented.
pub(super) const BOXES: Dialect = Dialect {
    detect: |text, _| has_line(text, |line| strip_box_marker(line).is_some()),
    lower: lower_indented_boxes,
};

/// The syntax that takes a whole line, and icons.
pub(super) const EXTENSIONS: Dialect = Dialect {
    detect: |text, _| {
        has_line(text, |line| ["--8<--", "/// ", "*[", "[TOC]"].iter().any(|marker| line.starts_with(marker)))
            || contains_any(text, &ICON_PREFIXES)
    },
    lower: lower_extensions,
};

/// The inline syntax that is prose outside a MkDocs project.
pub(super) const INLINES: Dialect = Dialect {
    detect: |text, context| {
        context.project_tool == Some(ProjectTool::MkDocs) && (contains_any(text, &["^", "~", "++"]))
    },
    lower: |rewriter, _| {
        let scanned = ScannedText::new(rewriter);
        lower_delimited(rewriter, &scanned, "^^", "u", |_| true);
        lower_delimited(rewriter, &scanned, "++", "kbd", |keys| !keys.contains(' '));
        lower_scripts(rewriter, &scanned);
    },
};

const ADMONITION_MARKERS: [&str; 3] = ["!!! ", "??? ", "???+ "];
const TAB_MARKERS: [&str; 4] = ["=== \"", "===! \"", "===+ \"", "===!+ \""];
const ICON_PREFIXES: [&str; 4] = [":material-", ":fontawesome-", ":octicons-", ":simple-"];
const SNIPPET_MARKER: &str = "--8<--";

/// The columns by which the content of a box is indented.
const CONTENT_INDENTATION: usize = 4;

/// An admonition or a tab whose last line has not been found yet.
struct OpenBox {
    first_line_index: usize,
    /// The column of its marker in the source.
    column: usize,
    /// The indentation of its content, relative to `column`.
    content_width: usize,
    /// The sum of `content_width` over the boxes that contain it.
    outer_width: usize,
}

/// Returns the name and the title text of the box that `content` may open.
fn strip_box_marker(content: &str) -> Option<(&str, &str)> {
    if !content.starts_with(['!', '?', '=']) {
        return None;
    }
    if let Some(marker) = TAB_MARKERS.iter().find(|marker| content.starts_with(**marker)) {
        return Some(("tab", &content[marker.len() - 1..]));
    }
    let header = ADMONITION_MARKERS.iter().find_map(|marker| content.strip_prefix(marker))?;
    Some(header.split_once(' ').unwrap_or((header, "")))
}

/// Returns the name and the title of the box that `line` opens. Unless it `has_body`, it must have only a name and a
/// quoted title, so that `!!! run, cried the guide` is prose.
fn parse_box_header<'a>(line: &MarkdownLine<'a>, has_body: bool) -> Option<(&'a str, &'a str)> {
    let (name, rest) = strip_box_marker(line.content).filter(|_| line.quote_depth() == 0)?;
    let rest = rest.trim();
    // Classes such as `inline end` may precede the title.
    let quoted_title = rest.strip_suffix('"').and_then(|rest| rest.split_once('"')).map(|(_, title)| title);
    let title = quoted_title.or(matches!(rest, "" | "inline" | "inline end").then_some(""));
    let is_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let is_box = has_body || name.starts_with(char::is_lowercase) && name != "tab" && title.is_some();
    (is_name && is_box).then(|| (name, title.unwrap_or(rest)))
}

fn lower_indented_boxes(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let lines = &scanned.lines;
    let filled_indices: Vec<_> = (0..lines.len()).filter(|&index| !is_blank(&lines[index])).collect();
    let (mut open_boxes, mut regions) = (Vec::<OpenBox>::new(), Vec::new());
    for (position, &index) in filled_indices.iter().enumerate() {
        let line = &lines[index];
        let next_column = filled_indices
            .get(position + 1)
            .map_or(0, |&next_index| measure_columns(get_indentation(&lines[next_index])));
        let column = measure_columns(line.prefix);
        if scanned.is_prose_line(index)
            && let Some((name, title)) = parse_box_header(line, next_column > column)
        {
            rewriter.replace(line.content_start()..line.end(), format_box_start(name, title));
            open_boxes.push(OpenBox {
                first_line_index: index + 1,
                column,
                content_width: next_column.saturating_sub(column).min(CONTENT_INDENTATION),
                outer_width: open_boxes.last().map_or(0, |outer| outer.outer_width + outer.content_width),
            });
        }
        while let Some(open_box) = open_boxes.pop_if(|open_box| next_column <= open_box.column) {
            let indentation = " ".repeat(open_box.column.saturating_sub(open_box.outer_width));
            rewriter.insert(line.end(), format!("\n{indentation}:::"));
            regions.push((open_box.first_line_index..index + 1, open_box.content_width));
        }
    }
    remove_indentation(rewriter, lines, regions);
}

fn lower_extensions(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let mut is_in_snippet_list = false;
    for (_, line) in scanned.iter_prose_lines() {
        let range = line.content_start()..line.end();
        if line.content == SNIPPET_MARKER {
            is_in_snippet_list = !is_in_snippet_list;
            rewriter.remove(range);
        } else if let Some(argument) = line.content.strip_prefix(SNIPPET_MARKER) {
            lower_snippet(rewriter, &scanned, range, argument.trim().trim_matches(['"', '\'']), context);
        } else if is_in_snippet_list && strip_snippet_path(line.content).is_some() {
            lower_snippet(rewriter, &scanned, range, line.content, context);
        } else if line.content == "[TOC]" || is_abbreviation(line.content) {
            rewriter.remove(range);
        }
    }
    lower_blocks(rewriter, &scanned);
    ICON_PREFIXES.iter().for_each(|prefix| remove_icons(rewriter, &scanned, prefix));
}

/// Returns the path in a line of a snippet list, which `;` disables.
fn strip_snippet_path(content: &str) -> Option<&str> {
    let path = content.trim_start_matches([';', ' ']);
    (path.contains('.') && !path.contains(' ')).then_some(path)
}

fn lower_snippet(
    rewriter: &mut Rewriter,
    scanned: &ScannedText,
    range: Range<usize>,
    path: &str,
    context: &DialectContext,
) {
    if path.starts_with([';', '[']) {
        rewriter.remove(range);
    } else if path.contains(':') {
        let help = "move the part to a file of its own, and include that";
        rewriter.report(
            &OMITTED_CONTENT,
            range.clone(),
            "a snippet of a URL or of a part of a file is omitted",
            help,
        );
        rewriter.remove(range);
    } else {
        include_file(rewriter, scanned, range, path, context);
    }
}

/// Whether `content` defines a tooltip, as `*[HP]: Hit Points` does.
fn is_abbreviation(content: &str) -> bool {
    let definition = content.strip_prefix("*[").and_then(|rest| rest.split_once("]:"));
    definition.is_some_and(|(name, text)| !name.contains(']') && !text.contains('*'))
}

/// Lowers each `/// name | title` that a line of slashes closes.
fn lower_blocks(rewriter: &mut Rewriter, scanned: &ScannedText) {
    let mut open_blocks = Vec::new();
    for (index, line) in scanned.iter_prose_lines().filter(|(_, line)| line.content.starts_with("///")) {
        let header = line.content.trim_start_matches('/');
        if !header.is_empty() {
            let (name, title) = header.split_once('|').unwrap_or((header, ""));
            open_blocks.extend((!name.trim().contains(' ')).then_some((index, name.trim(), title)));
        } else if let Some((opening_index, mut name, title)) = open_blocks.pop() {
            let opening_line = &scanned.lines[opening_index];
            let is_option = |line: &&MarkdownLine| {
                line.prefix.len() >= opening_line.prefix.len() + CONTENT_INDENTATION
                    && line.content.contains(':')
            };
            let options = scanned.lines[opening_index + 1..index].iter().take_while(is_option);
            if let Some(kind) = options.clone().find_map(|line| line.content.strip_prefix("type:")) {
                name = kind;
            }
            let (start, end) = match matches!(name, "html" | "define") || name.ends_with("caption") {
                true => (String::new(), ""),
                false => (format_box_start(name, title), ":::"),
            };
            let header_range = opening_line.content_start()..options.last().unwrap_or(opening_line).end();
            replace_with_block(rewriter, scanned, header_range, &start, opening_line);
            replace_with_block(rewriter, scanned, line.content_start()..line.end(), end, opening_line);
        }
    }
}

/// Removes the icons of the Material theme whose codes start with `prefix`, with their attribute lists.
fn remove_icons(rewriter: &mut Rewriter, scanned: &ScannedText, prefix: &'static str) {
    for offset in scanned.find_in_prose(prefix) {
        let line_rest = scanned.get_line_rest(offset);
        let after_name = line_rest[1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        let Some(rest) = after_name.strip_prefix(':') else { continue };
        let rest =
            rest.strip_prefix('{').and_then(|list| list.split_once('}')).map_or(rest, |(_, rest)| rest);
        // A space after a list marker would change the indentation of the item's content.
        let starts_text = scanned.text[..offset].ends_with([' ', '\n', '[']);
        let rest = if starts_text { rest.trim_start_matches(' ') } else { rest };
        let range = offset..offset + line_rest.len() - rest.len();
        let help = "save it as `icons/NAME.svg` and write `:NAME:`, or delete it";
        rewriter.report(&OMITTED_CONTENT, range.clone(), "an icon of the Material theme is omitted", help);
        rewriter.remove(range);
    }
}
