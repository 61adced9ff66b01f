//! The attribute lists of Pandoc, kramdown and Python-Markdown on spans, code, emphasis, figures and paragraphs.

use std::ops::Range;

use super::blocks::check_hidden;
use crate::finding::OMITTED_CONTENT;
use crate::markup::attribute_list::AttributeList;
use crate::markup::dialects::block_writer::{BlockWriter, escape_attribute, format_anchor};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{
    MAX_LOOKAHEAD_BYTES, ScannedText, find_closing_bracket, is_blank,
};
use crate::markup::dialects::{Dialect, DialectContext};

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, context| {
        let opens_list = |offset: usize| {
            text[offset + 1..].trim_start_matches(' ').starts_with(['.', '#', ':', '-', '='])
                || text[..offset].ends_with(']')
        };
        context.is_pandoc() || memchr::memchr_iter(b'{', text.as_bytes()).any(opens_list)
    },
    lower: lower_attribute_lists,
};

/// The classes of spans that Pandoc defines, with the equivalent elements.
const STYLE_CLASSES: [(&str, &str); 4] =
    [("smallcaps", "caps"), ("underline", "u"), ("ul", "u"), ("mark", "mark")];

fn lower_attribute_lists(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    for start in scanned.find_in_prose("{") {
        let Some((inner, after)) = scanned.get_line_rest(start)[1..].split_once('}') else { continue };
        let (line, before) = (scanned.get_line(start), &scanned.text[..start]);
        let range = start..start + inner.len() + "{}".len();
        let ends_heading = line.content.starts_with('#') && after.trim().is_empty() && !before.ends_with(']');
        if ends_heading {
            // `-` is short for `.unnumbered`.
            if inner == "-" {
                rewriter.remove(range);
            } else if inner.starts_with("- ") {
                rewriter.remove(start + 1..start + 3);
            }
        } else if let Some(format) = inner.strip_prefix('=').filter(|_| before.ends_with('`')) {
            lower_raw_inline(rewriter, &scanned, range, format);
        } else if let Some(attributes) =
            AttributeList::parse(inner).filter(|_| !line.content.starts_with(":::"))
        {
            let has_selector = attributes.get("id").or(attributes.get("class")).is_some();
            let fills_line = start == line.content_start() && after.trim().is_empty();
            if let Some(opening_offset) = find_span_start(before) {
                if has_selector || context.is_pandoc() || inner.contains('"') {
                    lower_span(rewriter, opening_offset, range, &attributes);
                }
            } else if before.ends_with(')') || before.ends_with(']') {
                // The parser applies the attributes of images and links.
            } else if inner.starts_with(':')
                || has_selector && (fills_line || before.ends_with(['`', '*', '_']))
            {
                rewriter.replace(range, attributes.get("id").map(format_anchor).unwrap_or_default());
            }
        }
    }
    for (index, _) in scanned.iter_prose_lines().filter(|(_, line)| line.content.starts_with("![")) {
        lower_figure(rewriter, &scanned, index, context);
    }
}

/// Returns the offset of the `[` of the bracketed span that `before` ends with.
fn find_span_start(before: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let distance = before.strip_suffix(']')?.bytes().rev().take(MAX_LOOKAHEAD_BYTES).position(|byte| {
        let is_opening = byte == b'[' && depth == 0;
        depth = (depth + usize::from(byte == b']')).saturating_sub(usize::from(byte == b'['));
        is_opening
    })?;
    let offset = before.len() - distance - "[]".len();
    let is_link = before[..offset].ends_with(['!', ']', '\\'])
        || before[offset..].starts_with("[[") && before.ends_with("]]");
    (!is_link).then_some(offset)
}

fn lower_span(
    rewriter: &mut Rewriter,
    opening_offset: usize,
    list_range: Range<usize>,
    attributes: &AttributeList,
) {
    if check_hidden(rewriter, attributes, opening_offset..list_range.end) {
        return rewriter.remove(opening_offset..list_range.end);
    }
    let classes: Vec<_> =
        attributes.0.iter().filter(|(key, _)| *key == "class").map(|(_, class)| *class).collect();
    let name =
        STYLE_CLASSES.iter().find(|(class, _)| classes.contains(class)).map_or("span", |(_, name)| name);
    let mut start_tag = attributes.get("id").map(format_anchor).unwrap_or_default() + "<" + name;
    for (key, value) in
        [("class", &*classes.join(" ")), ("style", attributes.get("style").unwrap_or_default())]
    {
        if !value.is_empty() {
            start_tag += &format!(" {key}=\"{}\"", escape_attribute(value));
        }
    }
    rewriter.replace(opening_offset..opening_offset + 1, start_tag + ">");
    rewriter.replace(list_range.start - 1..list_range.end, format!("</{name}>"));
}

/// Lowers the code span before `list_range`, which is markup in `format`.
fn lower_raw_inline(rewriter: &mut Rewriter, scanned: &ScannedText, list_range: Range<usize>, format: &str) {
    let code_end = list_range.start - 1;
    let Some(start) = scanned.text[..code_end].rfind('`') else { return };
    if format.starts_with("html") {
        rewriter.remove(start..start + 1);
        rewriter.remove(code_end..list_range.end);
    } else {
        let message = format!("raw `{format}` is omitted");
        rewriter.report(&OMITTED_CONTENT, start..list_range.end, &message, "write its content in Markdown");
        rewriter.remove(start..list_range.end);
    }
}

/// Adds the caption and the anchor of the image that is alone on the line `index`. In Pandoc, the alternative text
/// of such an image is its caption.
fn lower_figure(rewriter: &mut Rewriter, scanned: &ScannedText, index: usize, context: &DialectContext) {
    let line = &scanned.lines[index];
    let (image, id) = match AttributeList::split_suffix(line.content) {
        Some((image, attributes)) => (image, attributes.get("id")),
        None => (line.content, None),
    };
    let Some(length) = find_closing_bracket(&image[1..], *b"[]") else { return };
    let (caption, destination) = (&image[2..=length], &image[length + 2..]);
    let is_figure = destination.starts_with('(')
        && find_closing_bracket(destination, *b"()") == Some(destination.len() - 1)
        && scanned.lines.get(index + 1).is_none_or(|next| is_blank(next) || next.content.starts_with(":::"));
    let has_caption =
        !caption.is_empty() && (context.is_pandoc() || id.is_some_and(|id| id.starts_with("fig")));
    if is_figure && (has_caption || id.is_some()) {
        let mut writer = BlockWriter::replace(rewriter, line.end()..line.end(), line);
        writer.origin = writer.rewriter.get_range(caption);
        writer.write(&format!("\n\n{}", id.map(format_anchor).unwrap_or_default()));
        if has_caption {
            writer.write("<i>");
            writer.copy(writer.origin.clone());
            writer.write("</i>");
        }
    }
}
