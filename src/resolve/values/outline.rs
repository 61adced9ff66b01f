//! Splits an entry into facts and passages, for the default templates.

use std::cell::LazyCell;
use std::sync::Arc;

use ecow::EcoString;

use super::ResolveWorker;
use super::export::{ExportKind, MAIN_TEXT_FIELDS, is_internal_field, simplify_exported_fields};
use crate::book::publish::strip_hidden_fields;
use crate::data::{self, DataFormat, normalize_name};
use crate::document;
use crate::formula::{NamedValue, Record, Value};
use crate::locale::Locale;
use crate::markup;
use crate::rules::Entry;
use crate::source::{MappedText, Span};

/// A value longer than this, in characters, is a passage.
const MAX_FACT_LENGTH: usize = 60;
/// A value longer than this is classified as a passage without being parsed.
const MAX_SHORT_MARKUP_BYTES: usize = 8 * MAX_FACT_LENGTH;

/// An entry's fields except its name, in source order.
#[derive(Debug, Default)]
pub(in crate::resolve) struct Outline {
    /// The entry, if the item is one.
    pub(in crate::resolve) entry: Option<Arc<Entry>>,
    /// The short fields, with their names in source spelling.
    pub(in crate::resolve) facts: Vec<(EcoString, Value)>,
    /// The long fields.
    pub(in crate::resolve) passages: Vec<EntryPassage>,
}

#[derive(Debug)]
pub(in crate::resolve) struct EntryPassage {
    /// Its field's name; empty for the main text, and for each item of a list but the first.
    pub(in crate::resolve) field: EcoString,
    /// The name of an item in a list, such as one of a monster's actions.
    pub(in crate::resolve) title: EcoString,
    /// Text, or a list of paragraphs.
    pub(in crate::resolve) text: Value,
}

/// Whether the field `name` is metadata for other programs or for Rulesmith, and is not displayed.
pub(in crate::resolve) fn is_metadata_field(name: &str) -> bool {
    is_internal_field(name)
        || ["waive", "back", "aliases", "summary"].contains(&normalize_name(name).as_str())
}

/// The printed name of the field `name` of `entry`.
pub(super) fn format_field_label(entry: Option<&Entry>, name: &str, locale: Locale) -> String {
    entry
        .and_then(|entry| entry.find_field_label(name))
        .map_or_else(|| data::format_field_label(name, locale), str::to_owned)
}

fn is_main_text(name: &str) -> bool {
    MAIN_TEXT_FIELDS.contains(&normalize_name(name).as_str())
}

/// Normalizes `text` for comparison, removing emphasis markers and trailing periods.
fn normalize_text(text: &Value) -> String {
    data::normalize_text(text.to_string().replace(['*', '_'], "").trim_end_matches(['.', '…', ' ', '\n']))
}

fn is_long(value: &Value) -> bool {
    let Value::Text(text, span) = value else { return false };
    let exceeds_limit = |text: &str| text.chars().nth(MAX_FACT_LENGTH).is_some();
    // Markup does not count, so `*x*` and `<em>x</em>` give one layout. A formula's result is not known yet.
    let has_markup = || {
        text.len() <= MAX_SHORT_MARKUP_BYTES
            && text.contains(['*', '_', '<', '[', '&'])
            && !text.contains('`')
    };
    let strip_markup = || {
        document::to_plain_text(&markup::parse_inlines(
            &MappedText::from_generated(text.as_str(), *span),
            &mut Vec::new(),
        ))
    };
    text.trim().contains('\n') || exceeds_limit(text) && (!has_markup() || exceeds_limit(&strip_markup()))
}

/// Whether `value` is prose, which must not be joined into a comma-separated list.
fn is_prose(value: &Value) -> bool {
    is_long(value)
        || matches!(value, Value::Text(text, _) if text.contains(['*', '`', '[']) || text.contains("</") || is_sentence(text))
}

/// Whether `text` ends with a period and does not start with a digit, as "40 ft." does.
fn is_sentence(text: &str) -> bool {
    text.ends_with('.') && !text.starts_with(|c: char| c.is_ascii_digit())
}

impl ResolveWorker<'_> {
    pub(in crate::resolve) fn build_outline(&mut self, item: &Value) -> Outline {
        let mut outline = Outline { entry: item.downcast(), ..Outline::default() };
        let mut fields = self.list_visible_fields(item);
        let export_kind = outline.entry.as_ref().and_then(|entry| self.detect_export(entry));
        if let Some((entry, kind)) = outline.entry.as_ref().zip(export_kind) {
            fields = simplify_exported_fields(entry, kind, fields);
        }
        let has_ids = export_kind.is_some_and(|kind| kind != ExportKind::Json);
        let normalized_main_text = LazyCell::new(|| {
            let main_field = fields.iter().find(|(name, _)| is_main_text(name));
            main_field.map(|(_, text)| normalize_text(text)).unwrap_or_default()
        });
        for (name, value) in fields.iter().cloned() {
            let is_main = is_main_text(&name);
            let field = if is_main { EcoString::new() } else { name.clone() };
            if self.contains_prose(&value) {
                let mut field = field;
                for (part, is_titled) in self.split_parts(&value) {
                    if is_main
                        || matches!(value, Value::List(_))
                        || !self.is_redundant(&part, &normalized_main_text, has_ids)
                    {
                        self.append_passages(&part, is_titled, &mut field, &mut outline.passages);
                    }
                }
            } else if let Some(items) = self.summarize_nested_lists(&value) {
                let mut field = field;
                let passages = items.into_iter().map(|(name, text)| EntryPassage {
                    field: std::mem::take(&mut field),
                    title: data::format_field_label(&name, self.resolver.rules.locale).into(),
                    text,
                });
                outline.passages.extend(passages);
            } else {
                let value = self.summarize_value(value);
                match &value {
                    _ if value.is_empty() || matches!(value, Value::Bool(false)) => {}
                    Value::List(items) if is_main || items.iter().any(is_long) => {
                        outline.passages.push(EntryPassage { field, title: "".into(), text: value })
                    }
                    _ if is_main || is_long(&value) => {
                        outline.passages.push(EntryPassage { field, title: "".into(), text: value })
                    }
                    Value::List(items) => outline.facts.push((name, join_fact_items(items).unwrap_or(value))),
                    _ => outline.facts.push((name, value)),
                }
            }
        }
        if let Some(entry) = outline.entry.clone()
            && let Ok(Some(sheet)) = entry.resolve_sheet(&mut self.evaluator)
        {
            for (name, text) in sheet.format_fields(&mut self.evaluator) {
                if self.resolver.rules.get_audiences().hides_field(&name) {
                    continue;
                }
                outline.facts.retain(|(field, _)| normalize_name(field) != normalize_name(&name));
                outline.passages.retain(|passage| normalize_name(&passage.field) != normalize_name(&name));
                outline.facts.push((name, Value::from_text(text)));
            }
        }
        outline
    }

    fn detect_export(&self, entry: &Entry) -> Option<ExportKind> {
        ExportKind::detect(&entry.node, || {
            let file = self.resolver.sources.get_file(entry.extent);
            file.is_some_and(|file| matches!(DataFormat::from_path(&file.path), Some((DataFormat::Json, _))))
        })
    }

    /// Summarizes each field of `value`, if it is a mapping of mappings that have lists. That is too deep for one line.
    fn summarize_nested_lists(&mut self, value: &Value) -> Option<Vec<(EcoString, Value)>> {
        let fields = self.is_unnamed_mapping(value).then(|| self.list_visible_fields(value))?;
        let mut has_list = false;
        for (_, field) in &fields {
            let children = self.is_unnamed_mapping(field).then(|| self.list_visible_fields(field))?;
            has_list |= children.iter().any(|(_, child)| matches!(child, Value::List(_)));
        }
        has_list
            .then(|| fields.into_iter().map(|(name, field)| (name, self.summarize_value(field))).collect())
    }

    /// Whether `part` only repeats a sentence of `main_text`. Some exports contain a rule both in full and in
    /// fragments. If the export `has_ids`, the other fields of such a part only encode that sentence.
    fn is_redundant(&mut self, part: &Value, main_text: &str, has_ids: bool) -> bool {
        let Some(sentence) = self.find_main_text(part).filter(|_| self.is_unnamed_mapping(part)) else {
            return false;
        };
        let sentence = normalize_text(&sentence);
        // Fewer than four words may match by coincidence.
        sentence.matches(' ').count() >= 3
            && (has_ids && main_text.contains(&sentence) || self.is_contained_in(part, main_text))
    }

    /// Whether `main_text` contains the text of every value that `value` would print, at any depth.
    fn is_contained_in(&mut self, value: &Value, main_text: &str) -> bool {
        match value {
            Value::List(items) => items.iter().all(|item| self.is_contained_in(item, main_text)),
            _ if self.is_mapping(value) => self
                .list_visible_fields(value)
                .iter()
                .all(|(_, field)| self.is_contained_in(field, main_text)),
            // A number or a boolean means nothing without its key.
            _ => {
                value.is_empty()
                    || matches!(value, Value::Text(..)) && main_text.contains(&normalize_text(value))
            }
        }
    }

    /// Whether a list or a mapping has, at any depth, a mapping with prose in it.
    fn contains_prose(&mut self, value: &Value) -> bool {
        match value {
            Value::List(items) => items.iter().any(|item| self.contains_prose(item)),
            _ if self.is_mapping(value) => self
                .list_visible_fields(value)
                .iter()
                .any(|(name, value)| is_main_text(name) || is_prose(value) || self.contains_prose(value)),
            _ => false,
        }
    }

    /// Splits a list or a mapping into parts, each with whether it is titled by its name.
    fn split_parts(&mut self, value: &Value) -> Vec<(Value, bool)> {
        let is_single_part =
            self.find_main_text(value).is_some() || self.is_mapping(value) && !self.is_unnamed_mapping(value);
        if is_single_part {
            return vec![(value.clone(), !self.is_unnamed_mapping(value))];
        }
        let items = self.evaluator.collect_items(value.clone()).unwrap_or_default();
        let is_visible = |item: &&Value| {
            !self.is_mapping(value) || !matches!(item, Value::Object(item) if is_internal_field(&item.name()))
        };
        items.iter().filter(is_visible).map(|item| (item.clone(), true)).collect()
    }

    /// Appends the passages of `part`: its name with its short fields in parentheses, its text, then its other long
    /// fields. The first passage takes `field`.
    fn append_passages(
        &mut self,
        part: &Value,
        is_titled: bool,
        field: &mut EcoString,
        passages: &mut Vec<EntryPassage>,
    ) {
        let (mut name, mut text, mut other_fields) = (String::new(), Value::Blank, Vec::new());
        if let Some(named) = part.downcast::<NamedValue>() {
            other_fields.extend((!named.value.is_empty()).then(|| (named.name.clone(), named.value.clone())));
        } else if self.is_mapping(part) {
            (text, other_fields) =
                (self.find_main_text(part).unwrap_or_default(), self.list_visible_fields(part));
            let main_field = MAIN_TEXT_FIELDS
                .iter()
                .find(|main_field| other_fields.iter().any(|(name, _)| normalize_name(name) == **main_field));
            other_fields
                .retain(|(name, _)| main_field.is_none_or(|main_field| normalize_name(name) != *main_field));
            name = if is_titled { part.to_string() } else { name };
        } else {
            text = self.summarize_value(part.clone());
        }
        let is_named = part.downcast::<NamedValue>().is_some();
        let is_short = |(_, value): &(EcoString, Value)| {
            let has_prose = |value: &Value| matches!(value, Value::List(items) if items.iter().any(is_prose));
            !(is_named || is_prose(value) || has_prose(value) || self.contains_prose(value))
        };
        let (short_fields, long_fields): (Vec<_>, Vec<_>) = other_fields.into_iter().partition(is_short);
        let name = if name.contains('_') && !name.contains(' ') { data::format_label(&name) } else { name };
        // Only a few words fit in a title.
        let (title, facts) = match self.format_fields_inline(short_fields) {
            facts if facts.is_empty() => (name, facts),
            facts if text.is_empty() || facts.chars().count() > MAX_FACT_LENGTH => (name, facts),
            facts if name.is_empty() => (facts, String::new()),
            facts => (format!("{name} ({facts})"), String::new()),
        };
        let mut add_passage = |title: String, text: Value, passages: &mut Vec<EntryPassage>| {
            if !(title.is_empty() && text.is_empty()) {
                passages.push(EntryPassage { field: std::mem::take(field), title: title.into(), text });
            }
        };
        if text.is_empty() {
            add_passage(title, Value::from_text(facts), passages);
        } else {
            add_passage(title, text, passages);
            add_passage(String::new(), Value::from_text(facts), passages);
        }
        for (mut name, value) in long_fields {
            if self.contains_prose(&value) {
                for (part, is_titled) in self.split_parts(&value) {
                    self.append_passages(&part, is_titled, &mut name, passages);
                }
            } else {
                add_passage(
                    data::format_field_label(&name, self.resolver.rules.locale),
                    self.summarize_value(value),
                    passages,
                );
            }
        }
    }

    fn format_fields_inline(&mut self, fields: Vec<(EcoString, Value)>) -> String {
        let is_nested = |value: &Value| matches!(value, Value::List(_)) || self.is_unnamed_mapping(value);
        let fields: Vec<_> =
            fields.into_iter().map(|(name, value)| (is_nested(&value), name, value)).collect();
        let separator = if fields.iter().any(|(is_nested, ..)| *is_nested) { "; " } else { ", " };
        let format_name = |name: &str| data::split_identifier(name).join(" ").replace('_', " ");
        let format_field = |(is_nested, name, value): (bool, EcoString, Value)| match (
            self.summarize_value(value),
            format_name(&name),
        ) {
            (Value::Bool(false), _) => None,
            (value, _) if value.is_empty() => None,
            (Value::Bool(true), name) => Some(name),
            (value, name) if matches!(name.as_str(), "value" | "val" | "type") => Some(value.to_string()),
            (value, name) if is_nested || name.ends_with(char::is_numeric) => {
                Some(format!("{name}: {value}"))
            }
            (value, name) => Some(format!("{name} {value}")),
        };
        fields.into_iter().filter_map(format_field).collect::<Vec<_>>().join(separator)
    }

    fn list_visible_fields(&mut self, item: &Value) -> Vec<(EcoString, Value)> {
        let Value::Object(object) = item else { return Vec::new() };
        let names = item.downcast::<Entry>().map_or_else(
            || object.clone().list_field_names(&mut self.evaluator),
            |entry| entry.list_populated_field_names(),
        );
        let entry = item.downcast::<Entry>();
        let is_name = |name: &str| {
            name == "name"
                || entry.as_ref().is_some_and(|entry| entry.is_key_field(name) && !entry.is_numbered())
        };
        let audiences = self.resolver.rules.get_audiences();
        let is_private_field = |name: &str| audiences.hides_field(name);
        let is_hidden = if self.is_mapping(item) { is_internal_field } else { is_metadata_field };
        let names = names
            .into_iter()
            .filter(|name| !is_hidden(name) && !is_private_field(name) && !is_name(&normalize_name(name)));
        let fields = names.filter_map(|name| {
            Some((name.clone(), self.evaluator.get_field(item, &normalize_name(&name)).ok()??))
        });
        let repeats_name = |name: &str, value: &Value| {
            name == "key" && normalize_name(&value.to_string()) == normalize_name(&object.name())
        };
        let fields = fields.filter(|(name, value)| !value.is_empty() && !repeats_name(name, value));
        fields.map(|(name, value)| (name, strip_hidden_fields(value, &is_private_field))).collect()
    }

    /// The main text of a mapping inside an entry. Another entry is only referred to.
    fn find_main_text(&mut self, value: &Value) -> Option<Value> {
        let Value::Object(object) = value else { return None };
        let node = object.node().filter(|_| self.find_entry(value).is_none())?;
        MAIN_TEXT_FIELDS
            .iter()
            .find_map(|name| node.get(name))
            .map(|text| Value::from_node(text, ""))
            .filter(|text| !text.is_empty())
    }

    /// Whether a value is a mapping inside an entry, and not another entry.
    fn is_mapping(&self, value: &Value) -> bool {
        value.downcast::<Record>().is_some() && self.find_entry(value).is_none()
    }

    fn is_unnamed_mapping(&self, value: &Value) -> bool {
        self.is_mapping(value) && get_key_text(value, "name").is_none()
    }

    /// Formats `value` briefly: a mapping becomes its `name`, else its `id`, followed by its other keys and values.
    fn summarize_value(&mut self, value: Value) -> Value {
        match &value {
            Value::List(items) => {
                let summaries: Vec<_> = items.iter().map(|item| self.summarize_value(item.clone())).collect();
                summaries.into_iter().filter(|item| !item.is_empty()).collect()
            }
            _ if self.is_mapping(&value) => {
                let fields = self.list_visible_fields(&value);
                let name = get_key_text(&value, "name").or_else(|| get_key_text(&value, "id"));
                Value::from_text(match (name, self.format_fields_inline(fields)) {
                    (Some(name), facts) if !facts.is_empty() => format!("{name} ({facts})"),
                    (name, facts) => name.map_or(facts, str::to_owned),
                })
            }
            _ => self.evaluator.resolve_printable(value).unwrap_or_default(),
        }
    }
}

/// The text under a key of a mapping.
fn get_key_text<'a>(mapping: &'a Value, key: &str) -> Option<&'a str> {
    let Value::Object(object) = mapping else { return None };
    object.node()?.get(key)?.as_text()
}

/// Joins `items` into one text if a plain list with commas would misprint them: if they have markup, or commas of
/// their own.
fn join_fact_items(items: &[Value]) -> Option<Value> {
    let texts: Vec<_> = items.iter().map(Value::to_string).collect();
    let has_commas = texts.iter().any(|text| text.contains(", "));
    let get_span = |item: &Value| {
        if let Value::Text(_, span) = item
            && !span.is_detached()
        {
            Some(*span)
        } else {
            None
        }
    };
    let source_span = (items.iter().try_fold(Span::DETACHED, |span, item| Some(span.union(get_span(item)?))))
        .filter(|_| {
            texts.iter().any(|text| text.contains("[[") || text.contains("](") || text.contains("**"))
        });
    (has_commas || source_span.is_some()).then(|| {
        Value::Text(texts.join(if has_commas { "; " } else { ", " }).into(), source_span.unwrap_or_default())
    })
}
