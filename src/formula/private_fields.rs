//! Private fields, which are rendered only where a template, a column or a formula references them explicitly.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Object, Record, Value};
use crate::data::{Node, NodeKind};

/// Prefixes of non-private words that start with `secret` or `private`.
const PUBLIC_WORD_PREFIXES: [&str; 6] =
    ["secretar", "secretair", "secretion", "secretive", "secretor", "privateer"];
const PUBLIC_WORDS: [&str; 4] = ["secrete", "secretes", "secreted", "secreting"];

/// Names that address the game master, such as `DM Notes`, `Notes (GM)` and `Notes for GM`. The role alone is not
/// enough, because `DM` is also a dice modifier and `gm` a gram.
static GM_PHRASE: LazyLock<Regex> = LazyLock::new(|| {
    let separator = "[^a-z0-9]*";
    let role = format!(r"(?:[gd]\.?m|(?:game|dungeon){separator}master|referee)(?:{separator}s)?");
    let subject = "(?:note|info|secret|tip|hint|comment|text|description)s?";
    let alternatives = [
        format!("{role}{separator}(?:{subject}|only|eyes)(?:[^a-z]|$)"),
        format!(
            "(?:{subject}|for){separator}(?:(?:for|to){separator})?(?:the{separator})?{role}{separator}$"
        ),
        format!("notes?{separator}(?:secret|private){separator}$"),
    ];
    Regex::new(&format!("(?i-u)(?:^|[^a-z])(?:{})", alternatives.join("|"))).expect("the pattern is valid")
});

/// Whether the field `name` is private, in any letter case and with any separators.
pub fn is_private_field(name: &str) -> bool {
    // Most books have no such name, and compiling `GM_PHRASE` takes about a millisecond.
    let contains = |part: &str| {
        name.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
    };
    let may_match = || ["gm", "dm", ".m", "master", "referee", "secret", "private"].into_iter().any(contains);
    has_private_prefix(name) || may_match() && GM_PHRASE.is_match(name.as_bytes())
}

/// Whether `name` is `gm…`, `secret…` or `private…`.
fn has_private_prefix(name: &str) -> bool {
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    let has_prefix = |prefix: &str| {
        name.get(..prefix.len()).is_some_and(|name_prefix| name_prefix.eq_ignore_ascii_case(prefix))
    };
    if !["gm", "g.m.", "secret", "private"].into_iter().any(has_prefix) {
        return false;
    }
    let word = get_first_word(name).to_lowercase();
    match word.strip_prefix("gm") {
        // A short suffix makes an abbreviation such as `GMT`; a longer one is a word, as in `gmnotes`.
        Some(suffix) => matches!(suffix, "" | "s") || suffix.len() > 3,
        None => {
            !PUBLIC_WORDS.contains(&word.as_str())
                && !PUBLIC_WORD_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        }
    }
}

/// Whether a word of `text`, such as a formula or its working, is a private field name.
pub fn mentions_private_field(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(is_private_field)
}

/// `value` without the private fields of its mappings, at any depth.
pub fn strip_private_fields(value: Value) -> Value {
    strip_hidden_fields(value, &is_private_field)
}

/// `value` without those private fields of its mappings whose names satisfy `is_hidden`.
pub fn strip_hidden_fields(value: Value, is_hidden: &dyn Fn(&str) -> bool) -> Value {
    match &value {
        _ if !has_private_fields(&value) => value,
        Value::List(items) => items.iter().map(|item| strip_hidden_fields(item.clone(), is_hidden)).collect(),
        Value::Object(record) if let Some(node) = record.node() => {
            Value::from_node(&strip_node(node, is_hidden), &record.name())
        }
        _ => value,
    }
}

fn has_private_fields(value: &Value) -> bool {
    if let Value::List(items) = value {
        return items.iter().any(has_private_fields);
    }
    let mut has_private_key = false;
    if let Some(node) = value.downcast::<Record>().as_deref().and_then(Record::node) {
        node.walk(&mut |node| {
            has_private_key |= node.pairs().iter().any(|(key, _)| is_private_field(&key.text))
        });
    }
    has_private_key
}

fn strip_node(node: &Node, is_hidden: &dyn Fn(&str) -> bool) -> Node {
    let kind = match &node.kind {
        NodeKind::List(items) => {
            NodeKind::List(items.iter().map(|item| strip_node(item, is_hidden)).collect())
        }
        NodeKind::Map(pairs) => {
            let public_pairs = pairs.iter().filter(|(key, _)| !is_hidden(&key.text));
            NodeKind::Map(
                public_pairs.map(|(key, value)| (key.clone(), strip_node(value, is_hidden))).collect(),
            )
        }
        scalar => scalar.clone(),
    };
    Node { kind, span: node.span }
}

/// The letters of `name` up to the first separator, digit or camel-case boundary.
fn get_first_word(name: &str) -> &str {
    let mut previous_char = ' ';
    let boundary = name.char_indices().find(|&(index, character)| {
        let is_before_lowercase = name[index + character.len_utf8()..].starts_with(char::is_lowercase);
        let starts_word = character.is_uppercase()
            && (previous_char.is_lowercase()
                || previous_char.is_uppercase() && is_before_lowercase && index > 1);
        previous_char = character;
        starts_word || !character.is_alphabetic()
    });
    &name[..boundary.map_or(name.len(), |(index, _)| index)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_names_match_in_any_spelling() {
        let names = "gm_notes|GM Notes|gmNotes|GMNotes|GMTip|gmnotes|GM's notes|G.M. notes|gm|_gm-only|Secrets|\
            SECRET_DOOR|secretArea|secret2|secretnotes|Private|privateNotes|DM Notes|dmNotes|DM’s notes|Notes (GM)|Notes for GM|\
            notes_for_the_dm|Loot (DM only)|Referee notes|Notes (private)";
        for name in names.split('|') {
            assert!(is_private_field(name), "{name}");
        }
    }

    #[test]
    fn words_with_the_same_prefix_are_public() {
        for name in
            "secretary|Secretaries|secretions|secretes|privateer|PRIVATEERS|GMT|gmail|magma|größe|DM|Range DM|Weight (gm)|Last GM|admin notes|".split('|')
        {
            assert!(!is_private_field(name), "{name}");
        }
    }
}
