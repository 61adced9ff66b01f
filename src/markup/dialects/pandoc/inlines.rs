//! Cross-references, superscripts, subscripts and dashes, and the inline syntax that cannot be lowered.

use crate::finding::{OMITTED_CONTENT, UNPARSED_MARKUP};
use crate::markup::dialects::annotations::{Annotation, EmbedKind};
use crate::markup::dialects::delimited::lower_scripts;
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::ScannedText;
use crate::markup::dialects::{Dialect, DialectContext};

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, context| {
        context.is_pandoc()
            || memchr::memchr_iter(b'@', text.as_bytes())
                .any(|offset| parse_label(&text[offset + 1..]).is_some())
    },
    lower: lower_inlines,
};

/// The prefixes of the identifiers that Quarto and pandoc-crossref number.
const LABEL_KINDS: [&str; 13] =
    ["sec", "fig", "tbl", "lst", "eq", "def", "exm", "exr", "tip", "nte", "wrn", "imp", "cau"];

/// How far back a dash is tested for being part of a URL or an attribute.
const MAX_WORD_BYTES: usize = 200;

fn lower_inlines(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    lower_cross_references(rewriter, &scanned, context);
    if context.is_pandoc() {
        lower_scripts(rewriter, &scanned);
        lower_dashes(rewriter, &scanned);
        lower_escaped_spaces(rewriter, &scanned);
        for (range, code) in scanned.iter_code_spans() {
            if ["{r} ", "{python} ", "{julia} ", "r "].iter().any(|prefix| code.starts_with(prefix)) {
                let message = "inline code is never run, so its value is omitted";
                rewriter.report(
                    &OMITTED_CONTENT,
                    range.clone(),
                    message,
                    "type the value, or write `= formula`",
                );
                rewriter.remove(range);
            }
        }
    }
}

/// Returns the identifier that `text` starts with, such as `tbl-weapons` or `fig:map`, and the name in it.
fn parse_label(text: &str) -> Option<(&str, &str)> {
    let kind = LABEL_KINDS
        .iter()
        .find(|kind| text.get(..kind.len()).is_some_and(|start| start.eq_ignore_ascii_case(kind)))?;
    let rest = text[kind.len()..].strip_prefix(['-', ':'])?;
    let name =
        rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next()?.trim_end_matches(['-', '_']);
    (!name.is_empty()).then(|| (&text[..kind.len() + 1 + name.len()], name))
}

fn lower_cross_references(rewriter: &mut Rewriter, scanned: &ScannedText, context: &DialectContext) {
    // Outside Pandoc, `@fig-tree` is a user name, unless the text defines such identifiers.
    let has_labels = context.is_pandoc()
        || ["{#", "id=\""].iter().any(|opener| {
            scanned
                .text
                .match_indices(opener)
                .any(|(offset, _)| parse_label(&scanned.text[offset + opener.len()..]).is_some())
        });
    for offset in scanned.find_in_prose("@").filter(|_| has_labels) {
        let (before, rest) = (&scanned.text[..offset], &scanned.get_line_rest(offset)[1..]);
        if before.ends_with(|c: char| c.is_alphanumeric() || c == '/') {
            continue;
        }
        let Some((id, name)) = parse_label(rest) else {
            if before.ends_with('[')
                && context.is_pandoc()
                && rest.split_once(']').is_some_and(|(_, after)| !after.starts_with('('))
            {
                let message = "a citation is printed as typed, because bibliographies are not read";
                rewriter.report(&UNPARSED_MARKUP, offset..offset + 1, message, "name the source in words");
            }
            continue;
        };
        let mut range = offset..offset + 1 + id.len();
        if let Some(outside) = before.strip_suffix('[').or_else(|| before.strip_suffix("[-"))
            && rest[id.len()..].starts_with(']')
        {
            range = outside.len()..range.end + 1;
        }
        rewriter.annotate(range.clone(), Annotation::Embed(EmbedKind::CrossReference(id.into())));
        rewriter.replace(range, format!("[[#{id}|{}]]", name.replace(['-', '_'], " ")));
    }
}

/// Converts `--` and `---` in prose to dashes.
fn lower_dashes(rewriter: &mut Rewriter, scanned: &ScannedText) {
    for start in scanned.find_in_prose("--").filter(|&start| !scanned.text[..start].ends_with(['-', '!'])) {
        let (line, line_rest) = (scanned.get_line(start), scanned.get_line_rest(start));
        let after = line_rest.trim_start_matches('-');
        let dash = match line_rest.len() - after.len() {
            2 => "–",
            3 => "—",
            _ => continue,
        };
        let before =
            &scanned.text[scanned.text.floor_char_boundary(start.saturating_sub(MAX_WORD_BYTES))..start];
        let word_start = before.rsplit([' ', '\n']).next().unwrap_or_default();
        let is_markup =
            word_start.contains(['/', '#', '=']) || word_start.contains("](") || after.starts_with('>');
        if !is_markup && line.content.contains(char::is_alphanumeric) {
            rewriter.replace(start..start + line_rest.len() - after.len(), dash);
        }
    }
}

/// Converts each escaped space to a no-break space.
fn lower_escaped_spaces(rewriter: &mut Rewriter, scanned: &ScannedText) {
    scanned.find_in_prose("\\ ").for_each(|start| rewriter.replace(start..start + 2, "\u{a0}"));
}
