//! The values of front matter that a text prints.

use std::ops::Range;

use super::rewriter::Rewriter;
use crate::data::{Node, NodeKind, normalize_name};
use crate::finding::OMITTED_CONTENT;
use crate::markup::{FrontMatter, remove_hidden_text};
use crate::source::{MappedText, Sources};

/// Parses the front matter of `text`. The spans of its nodes are offsets in that text.
pub(super) fn parse_front_matter(text: &str) -> Node {
    let file = Sources::default().add_file("", text);
    FrontMatter::parse(&MappedText::from_file(&file), &mut Vec::new()).0.to_node()
}

/// Returns the value at `path` in `root`, such as `stats.str` or `stats[0]`, as one line of Markdown.
pub fn format_field(root: &Node, path: &str) -> Option<String> {
    let mut keys = path.split(['.', '[', ']']).filter(|key| !key.is_empty());
    let node = keys.try_fold(root, |node, key| match (&node.kind, key.parse::<usize>()) {
        (NodeKind::List(items), Ok(index)) => items.get(index),
        _ => node.get(&normalize_name(key)),
    })?;
    Some(format_value(node)?.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Returns `None` for a mapping, whose private fields must not be printed.
fn format_value(node: &Node) -> Option<String> {
    match &node.kind {
        _ if let Some(name) = get_unquoted_link(node) => Some(format!("[[{}]]", name.as_text()?)),
        NodeKind::Map(_) => None,
        NodeKind::List(items) => Some(items.iter().map(format_value).collect::<Option<Vec<_>>>()?.join(", ")),
        _ => Some(remove_hidden_text(node.as_text().unwrap_or_default()).into_owned()),
    }
}

/// Returns the name in an unquoted `[[Name]]`, which YAML reads as a list in a list.
pub(super) fn get_unquoted_link(node: &Node) -> Option<&Node> {
    let NodeKind::List(outer_items) = &node.kind else { return None };
    let [Node { kind: NodeKind::List(inner_items), .. }] = &outer_items[..] else { return None };
    inner_items.first().filter(|name| inner_items.len() == 1 && name.as_text().is_some())
}

/// Replaces `range` with the field at `path` in `front_matter`, or reports that there is none.
pub(super) fn substitute_field(
    rewriter: &mut Rewriter,
    range: Range<usize>,
    front_matter: &Node,
    path: &str,
) {
    let value = format_field(front_matter, path);
    if value.is_none() {
        let message = format!("the front matter has no value for `{path}`, so none is printed");
        rewriter.report(&OMITTED_CONTENT, range.clone(), &message, "add the key, or type the value");
    }
    rewriter.substitute(range, &value.unwrap_or_default());
}
