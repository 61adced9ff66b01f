//! Rewrites the fields of an entry that another program exported into the shape that an author would have typed,
//! for the default templates. Formulas and other templates see the data unchanged.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use crate::book::publish::is_private_field;
use crate::data::{Key, Node, NodeKind, normalize_name, split_identifier};
use crate::formula::Value;
use crate::rules::Entry;
use crate::source::Span;

/// The fields that contain an entry's main text, regardless of length.
pub(super) const MAIN_TEXT_FIELDS: [&str; 5] = ["text", "desc", "description", "body", "content"];

/// The keys of a Foundry document that are never for readers.
const FOUNDRY_KEYS: &str = "img flags folder sort ownership permission prototypetoken token identifier chat chatflavor \
    unidentified";

/// The keys that hold automation or the state of play in Foundry, unless they have words.
const FOUNDRY_AUTOMATION_KEYS: &str = "effects rules activities advancement publication source identified equipped \
    attuned prepared preparation migration schema selected override consume consumption scaling overlays heightening \
    spent temp tempmax bonuses container containerid location calc contiguous prompt format kinds";

/// The keys that select a variant of a schema, or that hold the state of an application.
const SCHEMA_KEYS: [&str; 6] =
    ["option_type", "option_set_type", "field_type", "multiattack_type", "roll_type", "enabled"];

/// The keys of an amount. The first two are its value even without a unit or a type, and the last needs a unit.
const AMOUNT_KEYS: [&str; 8] = ["value", "dice", "formula", "quantity", "amount", "cost", "times", "size"];
const UNIT_KEYS: [&str; 3] = ["unit", "units", "denomination"];

/// The maximum length of a value that is joined with others into a phrase.
const MAX_PHRASE_PART_BYTES: usize = 40;

/// Whether the field `name` identifies or locates a record for a program.
pub(super) fn is_internal_field(name: &str) -> bool {
    name.starts_with(['_', '$'])
        || name.ends_with("_id")
        || name.ends_with("_url")
        || name.starts_with("document__")
        || ["id", "index", "url", "slug", "updated_at"].contains(&normalize_name(name).as_str())
}

/// The kind of program that wrote an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ExportKind {
    /// Foundry VTT.
    Foundry,
    /// A database or an API, whose records have ids.
    Database,
    /// Other JSON, which may be typed by hand. No value is omitted from it.
    Json,
}

type Pair = (Key, Node);

/// Returns `fields`, the visible fields of `entry`, in a readable shape.
pub(super) fn simplify_exported_fields(
    entry: &Entry,
    kind: ExportKind,
    fields: Vec<(EcoString, Value)>,
) -> Vec<(EcoString, Value)> {
    let pairs: FxHashMap<_, _> = entry.node.pairs().iter().map(|pair| (&pair.0.normalized, pair)).collect();
    let simplify_field = |(name, value): (EcoString, Value)| match pairs.get(&normalize_name(&name)) {
        Some((key, node))
            if !node.is_null() && key.normalized != "grants" && !entry.is_typed_field(&key.normalized) =>
        {
            let mut pairs = Vec::new();
            kind.append_field(key, node, 0, &mut pairs);
            pairs
                .into_iter()
                .map(|(key, node)| (key.text.clone(), Value::from_node(&node, &key.text)))
                .collect()
        }
        _ => vec![(name, value)],
    };
    let mut fields: Vec<_> = fields.into_iter().flat_map(simplify_field).collect();
    // After a list of actions, the main text would seem to continue the last one.
    fields.sort_by_key(|(name, _)| kind == ExportKind::Json || !MAIN_TEXT_FIELDS.contains(&name.as_str()));
    fields
}

impl ExportKind {
    /// Classifies the entry `node`. Returns `None` if it is not an export.
    pub(super) fn detect(node: &Node, is_json: impl FnOnce() -> bool) -> Option<Self> {
        let has_key = |name: &str| node.pairs().iter().any(|(key, _)| key.text == name);
        let has_system_data = node.get("system").is_some_and(|system| !system.pairs().is_empty());
        let has_document_key = ["_id", "_stats", "img"].into_iter().any(has_key);
        if has_document_key
            && (has_system_data
                || node.get("flags").is_some_and(|flags| matches!(flags.kind, NodeKind::Map(_))))
        {
            Some(Self::Foundry)
        } else if ["_id", "$id", "_source", "document__slug"].into_iter().any(has_key)
            || has_key("index") && has_key("url")
        {
            Some(Self::Database)
        } else {
            is_json().then_some(Self::Json)
        }
    }

    /// Appends the fields that replace the field `key`. `depth` counts the mappings between the field and its entry or document.
    fn append_field(self, key: &Key, node: &Node, depth: usize, pairs: &mut Vec<Pair>) {
        let name = key.normalized.as_str();
        let is_foundry = self == Self::Foundry;
        let is_group = depth == 0
            && !node.pairs().is_empty()
            && (is_system_key(key) || matches!(name, "attributes" | "details"));
        let is_hidden = is_internal_field(&key.text)
            || is_private_field(&key.text)
            || self != Self::Json && SCHEMA_KEYS.contains(&name)
            || is_foundry && is_foundry_setting(name, node);
        if is_foundry && is_group {
            node.pairs().iter().for_each(|(key, node)| self.append_field(key, node, 0, pairs));
        } else if !is_hidden {
            pairs.extend(self.simplify_value(key, node, depth).map(|node| (key.clone(), node)));
        }
    }

    /// Returns `None` if nothing of `node`, the value of the field `key`, is for readers.
    fn simplify_value(self, key: &Key, node: &Node, depth: usize) -> Option<Node> {
        let kind = match &node.kind {
            NodeKind::Null | NodeKind::Bool(false) => return None,
            NodeKind::Text(text) if text.trim().is_empty() || self != Self::Json && is_record_path(text) => {
                return None;
            }
            NodeKind::Text(text) if self != Self::Json && is_snake_case(text) => {
                return Some(create_text(&text.replace("_", " ")));
            }
            NodeKind::List(items) => {
                let items: Vec<_> =
                    items.iter().filter_map(|item| self.simplify_value(key, item, depth)).collect();
                NodeKind::List(Some(items).filter(|items| !items.is_empty())?.into())
            }
            NodeKind::Map(_) => return self.simplify_mapping(key, node, depth),
            kind => kind.clone(),
        };
        Some(Node { kind, span: node.span })
    }

    fn simplify_mapping(self, parent_key: &Key, node: &Node, depth: usize) -> Option<Node> {
        let is_document = Self::detect(node, || false) == Some(Self::Foundry);
        let text = MAIN_TEXT_FIELDS.iter().find_map(|name| node.get(name)?.as_text());
        let mut pairs = Vec::new();
        let mut reference_key = None;
        for (key, value) in node.pairs() {
            let is_restated = self != Self::Json
                && !is_main_text(key)
                && text.is_some_and(|text| is_restated_by(value, text));
            let repeats_key = key.normalized == "label"
                && value.as_text().map(normalize_name).as_ref() == Some(&parent_key.normalized);
            if !is_restated && !repeats_key {
                let key = strip_key_prefix(key, parent_key, node);
                reference_key = reference_key.or(is_reference(value).then(|| key.normalized.clone()));
                self.append_field(&key, value, if is_document { 0 } else { depth + 1 }, &mut pairs);
            }
        }
        if is_document && pairs.iter().any(|(key, _)| is_main_text(key)) {
            // The description of an actor's item states its rules.
            pairs.retain(|(key, _)| key.normalized == "name" || is_main_text(key));
        }
        // Foundry stores a list as a mapping from indices.
        if self == Self::Foundry
            && node.get("0").is_some_and(|item| !item.pairs().is_empty())
            && !pairs.is_empty()
        {
            let items = pairs.into_iter().map(|(_, item)| item).collect();
            return Some(Node { kind: NodeKind::List(items), span: node.span });
        }
        let is_value = |(key, _): &Pair| key.normalized == "value";
        if !pairs.iter().all(is_value)
            && !pairs.iter().any(|(key, _)| key.normalized == "name" || is_main_text(key))
        {
            let is_prose = |node: &Node| matches!(node.kind, NodeKind::Text(_)) && !is_phrase_part(node);
            match pairs.iter_mut().find(|pair| is_value(pair) && is_prose(&pair.1)) {
                Some((key, _)) => *key = Key::new("text", key.span),
                None => join_phrase(&mut pairs, reference_key.as_deref(), self),
            }
        }
        match &pairs[..] {
            [] => None,
            // A name is literal text.
            [(key, name)] if key.normalized == "name" && matches!(name.kind, NodeKind::Text(_)) => {
                name.as_text().map(create_text)
            }
            [pair] if is_value(pair) || is_main_text(parent_key) && is_main_text(&pair.0) => {
                Some(pair.1.clone())
            }
            _ => Some(Node { kind: NodeKind::Map(pairs.into()), span: node.span }),
        }
    }
}

/// Whether `node` is a short plain scalar, or a list of them, which can be a part of a phrase.
fn is_phrase_part(node: &Node) -> bool {
    let is_plain = |text: &str| text.len() <= MAX_PHRASE_PART_BYTES && !text.contains(['<', '*', '`', '[']);
    node.items()
        .iter()
        .all(|item| !matches!(item.kind, NodeKind::Bool(_)) && item.as_text().is_some_and(is_plain))
}

/// Returns the index of the first of the fields `names` that can be a part of a phrase.
fn find_phrase_part(pairs: &[Pair], names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| pairs.iter().position(|(key, node)| key.normalized == *name && is_phrase_part(node)))
}

/// Replaces the amount in `pairs`, and the fields that say what it measures, with a phrase such as `2 gp`, `1 action`
/// or `Candle ×5`. The phrase is the mapping's `name`. `reference_key` is that of a field that names another record.
fn join_phrase(pairs: &mut Vec<Pair>, reference_key: Option<&str>, kind: ExportKind) {
    let has_part = |names| find_phrase_part(pairs, names).is_some();
    let is_measure = has_part(&AMOUNT_KEYS) && has_part(&UNIT_KEYS)
        || kind != ExportKind::Json && has_part(&AMOUNT_KEYS[..7]) && has_part(&["type"]);
    let has_main_part = has_part(&AMOUNT_KEYS[..2]) || has_part(&UNIT_KEYS) && pairs.len() == 1;
    if !(is_measure || reference_key.is_some() || kind != ExportKind::Json && has_main_part) {
        return append_unit(pairs);
    }
    let mut take_part = |names: &[&str]| {
        let (_, node) = pairs.remove(find_phrase_part(pairs, names)?);
        Some(node.items().iter().filter_map(Node::as_text).collect::<Vec<_>>().join(", "))
    };
    let amount = take_part(if is_measure { &AMOUNT_KEYS } else { &AMOUNT_KEYS[..2] });
    let (unit, subject) = (take_part(&UNIT_KEYS), take_part(reference_key.as_slice()));
    let count = subject.as_ref().and_then(|_| take_part(&["quantity", "count"])).filter(|count| count != "1");
    let count = count.map(|count| format!("×{count}"));
    let parts = match take_part(&["type"]) {
        Some(type_name) => {
            [amount, unit, Some(type_name), subject.map(|subject| format!("({subject})")), count]
        }
        None if reference_key == Some("type") => [amount, unit, subject, count, None],
        None => [subject, amount, unit, count, None],
    };
    let phrase = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
    if !phrase.is_empty() {
        pairs.insert(0, (Key::new("name", Span::DETACHED), create_text(&phrase)));
    }
}

/// Replaces `{ walk: 30, fly: 60, units: ft }` with `{ walk: 30 ft, fly: 60 ft }`.
fn append_unit(pairs: &mut Vec<Pair>) {
    let is_number = |(_, node): &Pair| matches!(node.kind, NodeKind::Number(..));
    let Some(index) = find_phrase_part(pairs, &UNIT_KEYS) else { return };
    if let Some(unit) = pairs[index].1.as_text().map(str::to_owned)
        && !is_number(&pairs[index])
        && pairs.iter().filter(|pair| is_number(pair)).count() + 1 == pairs.len()
    {
        pairs.remove(index);
        for (_, node) in pairs {
            *node = create_text(&format!("{} {unit}", node.as_text().unwrap_or_default()));
        }
    }
}

fn create_text(text: &str) -> Node {
    Node { kind: NodeKind::Text(text.into()), span: Span::DETACHED }
}

/// Whether `key` holds the game's data in a Foundry document. Old versions call it `data`.
fn is_system_key(key: &Key) -> bool {
    key.text == "system" || key.text == "data"
}

/// Whether the field `name` of a Foundry document, with the value `node`, only controls the program.
fn is_foundry_setting(name: &str, node: &Node) -> bool {
    let is_listed = |keys: &str| keys.split(' ').any(|key| key == name);
    let has_words = || node.items().iter().any(|item| item.as_text().is_some_and(|text| text.contains(' ')));
    // Every possible field is stored, with 0 for those that do not apply.
    let is_unused = node.as_text() == Some("0") && !matches!(name, "value" | "level" | "mod" | "cr");
    let is_title_style = name == "title" && node.get("show").is_some();
    is_unused
        || is_title_style
        || is_listed(FOUNDRY_KEYS)
        || is_listed(FOUNDRY_AUTOMATION_KEYS) && !has_words()
}

fn is_main_text(key: &Key) -> bool {
    MAIN_TEXT_FIELDS.contains(&key.normalized.as_str())
}

/// Whether `node` only names and locates another record.
fn is_reference(node: &Node) -> bool {
    let mut keys = node.pairs().iter().map(|(key, _)| key);
    node.pairs().len() > 1
        && node.get("name").is_some()
        && keys.all(|key| key.normalized == "name" || is_internal_field(&key.text))
}

/// Whether `value` encodes for a program what the `text` beside it says: a modifier that `text` has, or a structure
/// of mappings that have no text of their own.
fn is_restated_by(value: &Node, text: &str) -> bool {
    let has_text = |node: &Node| node.pairs().iter().any(|(key, _)| is_main_text(key));
    let is_structure = |node: &Node| node.items().iter().any(|item| !item.pairs().is_empty());
    match &value.kind {
        NodeKind::Number(number, _) => text
            .split('+')
            .skip(1)
            .any(|rest| rest.strip_prefix(number.as_str()).is_some_and(|rest| rest.starts_with(' '))),
        NodeKind::List(items) => is_structure(value) && !items.iter().any(has_text),
        NodeKind::Map(pairs) => {
            let children = || pairs.iter().map(|(_, child)| child);
            children().any(is_structure) && !has_text(value) && !children().any(has_text)
        }
        _ => false,
    }
}

/// Shortens `damage_dice` or `damageDice` to `dice` in `mapping`, the value of `damage`.
fn strip_key_prefix(key: &Key, parent_key: &Key, mapping: &Node) -> Key {
    let words = split_identifier(&key.text).join("_");
    let suffix = words.strip_prefix(parent_key.text.as_str()).and_then(|rest| rest.strip_prefix('_'));
    // The key must still be recognized as internal or private.
    let suffix = suffix.filter(|suffix| {
        !suffix.is_empty()
            && mapping.get(suffix).is_none()
            && !is_internal_field(&key.text)
            && !is_private_field(&key.text)
    });
    suffix.map_or_else(|| key.clone(), |suffix| Key::new(suffix, key.span))
}

/// Whether `text` is the address of a record, such as `/api/classes/bard` or `core/moves/strike`.
fn is_record_path(text: &str) -> bool {
    text.matches('/').count() >= 2
        && text.contains(|c: char| c.is_ascii_lowercase())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"/_-*.".contains(&byte))
        && (text.starts_with(['/', '*']) || text.contains('_') || text.matches('/').count() > 2)
}

fn is_snake_case(text: &str) -> bool {
    text.trim_matches('_') == text
        && text.contains('_')
        && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}
