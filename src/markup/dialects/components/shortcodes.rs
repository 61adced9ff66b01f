//! The shortcodes of Hugo and Quarto, `{{< name >}}` and `{{% name %}}`, and the tags of Jekyll and GitBook,
//! `{% name %}`.

use std::cell::LazyCell;

use super::roles::lower_component;
use super::{Component, ComponentTag, TagKind, align_content, include_file, pair_tags};
use crate::markup::dialects::annotations::{Annotation, EmbedKind};
use crate::markup::dialects::fields::{parse_front_matter, substitute_field};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::ScannedText;
use crate::markup::dialects::{Dialect, DialectContext};
use crate::source::contains_any;

/// Removes the indentation inside shortcodes.
pub(in crate::markup::dialects) const LAYOUT: Dialect = Dialect {
    detect: has_shortcodes,
    lower: |rewriter, _| {
        let scanned = ScannedText::new(rewriter);
        align_content(rewriter, &scanned, &find_components(&scanned));
    },
};

pub(in crate::markup::dialects) const DIALECT: Dialect =
    Dialect { detect: has_shortcodes, lower: lower_shortcodes };

const DELIMITERS: [(&str, &str); 3] = [("{{<", ">}}"), ("{{%", "%}}"), ("{%", "%}")];

/// The delimiters around a path in the includes of mdBook and of Markdown-Include.
const INCLUDE_DELIMITERS: [(&str, &str); 2] = [("{{#include ", "}}"), ("{!", "!}")];

/// The Liquid tags that render content. Any other `{%` is text.
const LIQUID_TAGS: [&str; 15] = [
    "include",
    "include-markdown",
    "include_relative",
    "hint",
    "tabs",
    "tab",
    "stepper",
    "step",
    "columns",
    "column",
    "content-ref",
    "embed",
    "file",
    "highlight",
    "raw",
];

fn has_shortcodes(text: &str, _: &DialectContext) -> bool {
    contains_any(text, &["{{<", "{%", "{{#include ", "{!"])
}

/// Splits `text` into `name=value` pairs and positional arguments, which have an empty name.
fn parse_arguments(text: &str) -> Vec<(&str, &str)> {
    let (mut arguments, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let key_length = rest.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).unwrap_or(rest.len());
        let (key, after) =
            rest[key_length..].strip_prefix('=').map_or(("", rest), |after| (&rest[..key_length], after));
        let value;
        (value, rest) = match after.strip_prefix(['"', '\'', '`']) {
            Some(quoted) => quoted.split_once(&after[..1]).unwrap_or((quoted, "")),
            None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
        };
        arguments.push((key, value));
        rest = rest.trim_start();
    }
    arguments
}

fn parse_shortcode<'a>(scanned: &ScannedText<'a>, start: usize) -> Option<ComponentTag<'a>> {
    let lookahead = scanned.get_lookahead(start);
    let (opener, closer) = DELIMITERS.into_iter().find(|(opener, _)| lookahead.starts_with(opener))?;
    // `{{{< … >}}}` is Quarto's escape.
    let (inner, _) =
        lookahead[opener.len()..].split_once(closer).filter(|_| !scanned.text[..start].ends_with('{'))?;
    let range = start..start + opener.len() + inner.len() + closer.len();
    let is_liquid = opener == "{%";
    let inner = inner.trim_matches('-').trim();
    let (kind, inner) = match inner.strip_prefix(if is_liquid { "end" } else { "/" }) {
        Some(rest) => (TagKind::End, rest.trim_start()),
        None if inner.ends_with(" /") || inner.ends_with("\"/") => {
            (TagKind::SelfClosing, &inner[..inner.len() - 1])
        }
        None => (TagKind::Start, inner),
    };
    let (name, arguments) = inner.split_once(char::is_whitespace).unwrap_or((inner, ""));
    let is_tag = match is_liquid {
        true => LIQUID_TAGS.contains(&name),
        false => name.starts_with(char::is_alphabetic),
    };
    is_tag.then(|| ComponentTag { name, arguments: parse_arguments(arguments), kind, range })
}

fn find_components<'a>(scanned: &ScannedText<'a>) -> Vec<Component<'a>> {
    let mut tags: Vec<ComponentTag> = Vec::new();
    for offset in scanned.find_in_prose("{") {
        let is_raw = tags.last().is_some_and(|tag| tag.name == "raw" && tag.kind == TagKind::Start);
        if tags.last().is_none_or(|tag| tag.range.end <= offset) {
            tags.extend(parse_shortcode(scanned, offset).filter(|tag| !is_raw || tag.name == "raw"));
        }
    }
    pair_tags(tags)
}

fn lower_shortcodes(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let front_matter = LazyCell::new(|| parse_front_matter(scanned.text));
    for component in find_components(&scanned) {
        let (name, range) = (component.tag.name, component.tag.range.clone());
        let argument = component.get_argument(&["", "file", "path", "page", "url", "src"]);
        let is_liquid = scanned.text[range.start..].starts_with("{%");
        match (name, argument) {
            ("ref" | "relref", Some(path)) => {
                rewriter.replace(range, path.replace(' ', "%20"));
            }
            ("include" | "include-markdown" | "include_relative" | "readfile" | "insert", Some(path)) => {
                include_file(rewriter, &scanned, range, path, context);
            }
            ("param" | "meta", Some(path)) => substitute_field(rewriter, range, &front_matter, path),
            ("var", Some(path)) if !context.path.is_empty() => {
                rewriter.annotate(range.clone(), Annotation::Embed(EmbedKind::Variable(path.into())));
                rewriter.replace(range, "[[variable]]");
            }
            _ => {
                let description = format!("the {} `{name}`", if is_liquid { "tag" } else { "shortcode" });
                lower_component(rewriter, &scanned, &component, &description, None);
            }
        }
    }
    for (opener, closer) in INCLUDE_DELIMITERS {
        for start in scanned.find_in_prose(opener) {
            if let Some((path, _)) = scanned.get_line_rest(start)[opener.len()..].split_once(closer)
                && path.trim_end().ends_with(".md")
            {
                let range = start..start + opener.len() + path.len() + closer.len();
                include_file(rewriter, &scanned, range, path.trim(), context);
            }
        }
    }
    // The separator inside `{{< columns >}}`.
    for (_, line) in scanned.iter_prose_lines().filter(|(_, line)| line.content.starts_with("<--->")) {
        rewriter.remove(line.content_start()..line.content_start() + "<--->".len());
    }
}
