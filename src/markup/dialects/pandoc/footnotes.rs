//! The inline footnotes of Pandoc and Obsidian: `^[A note.]`.

use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{ScannedText, find_closing_bracket};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::source::contains_any;

pub(in crate::markup::dialects) const DIALECT: Dialect =
    Dialect { detect: |text, _| contains_any(text, &["^["]), lower: lower_inline_footnotes };

fn lower_inline_footnotes(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let (text_end, mut end) = (scanned.text.len(), 0);
    for start in scanned.find_in_prose("^[") {
        let lookahead = scanned.get_lookahead(start + 1);
        let Some(length) = find_closing_bracket(lookahead, *b"[]").filter(|_| start >= end) else { continue };
        let (note, after) = (&lookahead[1..length], &lookahead[length + 1..]);
        // `2^[level]` and `2^[level + 1]` are powers, and `^[a](b)` is a link.
        let is_prose = note.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count() > 1;
        if !(is_prose || context.is_pandoc())
            || after.starts_with(['(', '[', '{', '^'])
            || note.starts_with('[') && note.ends_with(']')
            || note.lines().any(|line| line.trim().is_empty())
        {
            continue;
        }
        end = start + length + "^]".len();
        rewriter.replace(start..end, format!("[^inline-{start}]"));
        rewriter.insert_mapped(text_end, format!("\n\n[^inline-{start}]: "), start..end);
        for line in note.lines() {
            rewriter.insert_copy(text_end, rewriter.get_range(line.trim_start_matches([' ', '\t', '>'])));
            rewriter.insert_mapped(text_end, " ", start..end);
        }
    }
}
