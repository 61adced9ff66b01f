//! Data as a flat list of named values, in which the order of keys and the layout of text do not count.

use indexmap::IndexMap;

use super::Change;
use super::text::StyledText;
use super::words::collapse_whitespace;
use crate::data::{Node, NodeKind, normalize_name};
use crate::locale::Locale;
use crate::number::Number;
use crate::rules::{Entry, Rules};

/// One value: its name for readers, its text, and that text in the form that is compared.
#[derive(Debug, Clone)]
pub(super) struct FlatField {
    name: String,
    text: String,
    is_markdown: bool,
    pub(super) normalized_text: String,
}

impl FlatField {
    /// The text on one line, without its markup.
    fn get_plain_text(&self) -> String {
        if self.is_markdown {
            StyledText::from_markdown(&self.text).as_str().into()
        } else {
            collapse_whitespace(&self.text)
        }
    }
}

/// Fields by normalized path.
#[derive(Debug, Default)]
pub(super) struct FlatFields(pub(super) IndexMap<String, FlatField>);

/// The keys that identify a list item independently of its index.
const IDENTITY_KEYS: [&str; 4] = ["name", "title", "message", "that"];

impl FlatFields {
    pub(super) fn from_node(node: &Node, locale: Locale) -> Self {
        let mut fields = Self::default();
        fields.add_node(&mut Vec::new(), node, false, locale);
        fields
    }

    /// The fields of `entry`, excluding its name. Grants are compared as rendered text, so their syntax is ignored.
    pub(super) fn from_entry(entry: &Entry, rules: &Rules) -> Self {
        let mut fields = Self::default();
        if entry.node.pairs().is_empty() && entry.node.span != crate::formula::Object::span(entry) {
            fields.add_node(&mut Vec::new(), &entry.node, false, rules.locale);
        }
        for (key, value) in entry
            .node
            .pairs()
            .iter()
            .filter(|(key, _)| key.normalized != "waive" && !entry.is_key_field(&key.normalized))
        {
            let field_count = fields.0.len();
            match (key.normalized == "grants").then(|| rules.format_grant_phrases(value)).flatten() {
                Some(phrases) => {
                    phrases.iter().for_each(|phrase| fields.add_grant(&collapse_whitespace(phrase)))
                }
                None => fields.add_node(
                    &mut vec![key.text.to_string()],
                    value,
                    entry.is_formula_field(&key.normalized),
                    rules.locale,
                ),
            }
            if let Some(label) = entry.find_field_label(&key.text) {
                let name = key.text.replace("_", " ");
                for field in fields.0[field_count..].values_mut() {
                    field.name = field.name.replacen(name.as_str(), label, 1);
                }
            }
        }
        fields
    }

    /// Adds "Climb +2" as the field "Climb". Any other grant is keyed by `phrase` without its numbers.
    fn add_grant(&mut self, phrase: &str) {
        let (name, text) = phrase
            .rsplit_once(' ')
            .filter(|(_, amount)| amount.parse::<Number>().is_ok())
            .unwrap_or(("grants", phrase));
        let path =
            format!("grants/{}", phrase.replace(|c: char| c.is_ascii_digit() || matches!(c, '+' | '−'), ""));
        self.insert(
            path,
            FlatField {
                name: name.into(),
                text: text.into(),
                is_markdown: true,
                normalized_text: text.into(),
            },
        );
    }

    fn insert(&mut self, mut path: String, field: FlatField) {
        while self.0.contains_key(&path) {
            path.push('\'');
        }
        self.0.insert(path, field);
    }

    fn add_node(&mut self, path: &mut Vec<String>, node: &Node, is_formula: bool, locale: Locale) {
        let mut add_child = |segment: String, node| {
            path.push(segment);
            self.add_node(path, node, is_formula, locale);
            path.pop();
        };
        match (&node.kind, format_single_line(node)) {
            (NodeKind::Null, _) => {}
            (_, Some(text)) => {
                let (normalized_text, is_markdown) =
                    match node.to_number().or_else(|| Number::parse_localized(text.trim(), locale).ok()) {
                        Some(number) => (number.to_string(), false),
                        None if is_formula => (text.replace(char::is_whitespace, ""), false),
                        None => (collapse_whitespace(&text), true),
                    };
                let key = path.iter().map(|segment| {
                    if segment.parse::<Number>().is_ok() {
                        segment.as_str().into()
                    } else {
                        normalize_name(segment)
                    }
                });
                let key = key.collect::<Vec<_>>().join("/");
                self.insert(key, FlatField { name: format_path(path), text, is_markdown, normalized_text });
            }
            (NodeKind::List(items), _) => {
                for (index, item) in items.iter().enumerate() {
                    let identity = IDENTITY_KEYS
                        .iter()
                        .find_map(|key| item.get(key)?.as_text())
                        .filter(|name| name.len() <= 60);
                    add_child(identity.map_or_else(|| (index + 1).to_string(), String::from), item);
                }
            }
            _ => node.pairs().iter().for_each(|(key, value)| add_child(key.text.to_string(), value)),
        }
    }

    /// The fields that differ in `new`. `apply_renames` maps old entry names to new ones, so that an updated
    /// reference is not a change.
    pub(super) fn diff_fields(&self, new: &Self, apply_renames: &dyn Fn(&str) -> String) -> Vec<Change> {
        let create_change = |name: &str, old: Option<&FlatField>, new: Option<&FlatField>| Change {
            name: name.into(),
            old: old.map(FlatField::get_plain_text),
            new: new.map(FlatField::get_plain_text),
        };
        let is_changed = |old: &FlatField, new: &FlatField| {
            old.normalized_text != new.normalized_text
                && apply_renames(&old.normalized_text) != new.normalized_text
                && old.get_plain_text() != new.get_plain_text()
        };
        let added_or_changed = new
            .0
            .iter()
            .map(|(path, field)| (self.0.get(path), field))
            .filter(|(old, new)| old.is_none_or(|old| is_changed(old, new)));
        let removed = self.0.iter().filter(|(path, _)| !new.0.contains_key(*path));
        added_or_changed
            .map(|(old, new)| create_change(&new.name, old, Some(new)))
            .chain(removed.map(|(_, old)| create_change(&old.name, Some(old), None)))
            .collect()
    }
}

/// Formats `path` for display, omitting the structural keys of `rules.yaml`.
fn format_path(path: &[String]) -> String {
    let segments = path
        .iter()
        .enumerate()
        .filter(|(index, segment)| *index == 0 || !["derived", "sheet", "that"].contains(&segment.as_str()));
    segments.map(|(_, segment)| segment.replace('_', " ")).collect::<Vec<_>>().join(" ")
}

/// A scalar, or a list that reads as one phrase: names, or picks with their choices.
fn format_single_line(node: &Node) -> Option<String> {
    let format_pick = |item: &Node| match item.pairs() {
        [(name, choices)] if !choices.pairs().is_empty() => {
            let mut choices = choices
                .pairs()
                .iter()
                .map(|(key, value)| Some(format!("{} {}", key.text, format_single_line(value)?)))
                .collect::<Option<Vec<_>>>()?;
            choices.sort();
            Some(format!("{} ({})", name.text, choices.join("; ")))
        }
        _ => item.as_text().map(String::from),
    };
    match &node.kind {
        NodeKind::List(items) => Some(items.iter().map(format_pick).collect::<Option<Vec<_>>>()?.join(", ")),
        _ => node.as_text().map(String::from),
    }
}

/// The changes in `rules.yaml`, nearly all of whose values are formulas.
pub(super) fn compare_rules(old: &Rules, new: &Rules) -> Vec<Change> {
    let [Some(old), Some(new)] = [old, new].map(|rules| {
        let mut fields = FlatFields::default();
        for (key, value) in rules.node.as_ref()?.pairs() {
            let is_heading = ["values", "collections", "builds"].contains(&key.normalized.as_str());
            fields.add_node(
                &mut if is_heading { Vec::new() } else { vec![key.text.to_string()] },
                value,
                true,
                rules.locale,
            );
        }
        Some(fields)
    }) else {
        return Vec::new();
    };
    old.diff_fields(&new, &str::to_owned)
}
