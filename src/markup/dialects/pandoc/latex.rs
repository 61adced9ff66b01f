//! The LaTeX commands inside a paragraph of Pandoc's Markdown.

use crate::finding::UNPARSED_MARKUP;
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{ScannedText, find_closing_bracket};
use crate::markup::dialects::{Dialect, DialectContext};

pub(in crate::markup::dialects) const DIALECT: Dialect =
    Dialect { detect: |text, context| context.is_pandoc() && text.contains('\\'), lower: lower_commands };

/// The commands that style their argument, with the equivalent start and end tags.
const STYLE_COMMANDS: [(&str, &str, &str); 7] = [
    ("textbf", "<b>", "</b>"),
    ("textit", "<i>", "</i>"),
    ("emph", "<i>", "</i>"),
    ("underline", "<u>", "</u>"),
    ("textsuperscript", "<sup>", "</sup>"),
    ("textsc", "<caps>", "</caps>"),
    ("mbox", "", ""),
];

/// The commands that print nothing where they are typed.
const INVISIBLE_COMMANDS: [&str; 6] = ["index", "label", "hspace", "vspace", "markright", "needspace"];

fn lower_commands(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    for start in scanned.find_in_prose("\\") {
        let command = &scanned.get_line_rest(start)[1..];
        let rest = command.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let name = &command[..command.len() - rest.len()];
        if name.is_empty() || !rest.starts_with('{') {
            continue;
        }
        let Some(length) = find_closing_bracket(rest, *b"{}") else { continue };
        let opener = start + 1 + name.len();
        if let Some((_, start_tag, end_tag)) = STYLE_COMMANDS.iter().find(|(known, ..)| *known == name) {
            rewriter.replace(start..opener + 1, *start_tag);
            rewriter.replace(opener + length..opener + length + 1, *end_tag);
        } else if INVISIBLE_COMMANDS.contains(&name) {
            rewriter.remove(start..opener + length + 1);
        } else {
            let message = "a LaTeX command is never run, so it is printed as typed";
            rewriter.report(&UNPARSED_MARKUP, start..opener, message, "replace it with Markdown");
        }
    }
}
