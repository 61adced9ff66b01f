//! Converts formula values to Tera values.

use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::outline::{Outline, format_field_label};
use crate::book::publish::is_private_field;
use crate::data::normalize_name;
use crate::formula::{Evaluator, NamedValue, Record, Value};
use crate::number::Number;
use crate::resolve::templates::UsedNames;
use crate::rules::Entry;
use crate::source::Span;

/// The maximum nesting depth of entries, sheets and lines in a template context. Deeper objects have only a name,
/// because entry references can form a cycle.
const MAX_DEPTH: usize = 3;

/// Converts values to Tera values, and records the metadata that those cannot represent.
#[derive(Debug, Default)]
pub(super) struct TeraConverter {
    /// The source span of each text.
    pub(super) spans_by_text: FxHashMap<EcoString, Span>,
    /// The value of each number that is passed to Tera as a string.
    pub(super) numbers: FxHashMap<String, Number>,
    /// Whether a value was left blank because of an error that is reported elsewhere.
    pub(super) has_suppressed_errors: bool,
    /// The names that the template uses. A private field is converted only if it is among them.
    pub(super) used_names: Arc<UsedNames>,
}

impl TeraConverter {
    pub(super) fn convert_value(
        &mut self,
        value: Value,
        depth: usize,
        evaluator: &mut Evaluator<'_>,
    ) -> tera::Value {
        match value {
            Value::Blank => tera::Value::none(),
            Value::Bool(value) => value.into(),
            // Only a canonical integer round-trips; other numbers become strings, so that `+1` and `1.10` keep their
            // spelling.
            Value::Number(ref number, ref source_text)
                if let Some(integer) = number.to_i64().filter(|integer| {
                    source_text.as_ref().is_none_or(|source_text| *source_text == integer.to_string())
                }) =>
            {
                integer.into()
            }
            Value::Number(ref number, _) => {
                let text = value.localize(evaluator.get_locale()).to_string();
                self.numbers.insert(text.clone(), number.clone());
                text.into()
            }
            Value::Text(text, span) => {
                let converted = text.as_str().into();
                self.spans_by_text
                    .entry(text)
                    .and_modify(|existing_span| *existing_span = existing_span.or(span))
                    .or_insert(span);
                converted
            }
            Value::List(items) => items
                .iter()
                .map(|item| self.convert_value(item.clone(), depth, evaluator))
                .collect::<Vec<_>>()
                .into(),
            Value::Object(ref object)
                if value.downcast::<Record>().is_none() && value.downcast::<NamedValue>().is_none() =>
            {
                match (object.clone().items(), object.node(), object.parent()) {
                    (Some(items), ..) => self.convert_value(Value::List(items), depth, evaluator),
                    // Grants convert to their text.
                    (_, None, None)
                        if let Ok(text @ Value::Text(..)) = evaluator.resolve_value(value.clone()) =>
                    {
                        self.convert_value(text, depth, evaluator)
                    }
                    _ => self.convert_fields(&value, depth + 1, evaluator).into(),
                }
            }
            Value::Object(_) => self.convert_fields(&value, depth, evaluator).into(),
            scalar => scalar.to_string().into(),
        }
    }

    /// Converts the fields of `value`, keyed by normalized name. Includes `name` unless it is a record.
    pub(super) fn convert_fields(
        &mut self,
        value: &Value,
        depth: usize,
        evaluator: &mut Evaluator<'_>,
    ) -> IndexMap<String, tera::Value> {
        let mut fields = IndexMap::new();
        let Value::Object(object) = value else { return fields };
        let is_record = value.downcast::<Record>().is_some();
        let names = match value.downcast::<Entry>() {
            _ if depth > MAX_DEPTH && !is_record => Vec::new(),
            Some(entry) if depth > 1 => entry.list_data_field_names(),
            _ => object.clone().list_field_names(evaluator),
        };
        for name in names {
            let normalized = normalize_name(&name);
            if is_private_field(&name) && !self.used_names.members.contains(&normalized) {
                continue;
            }
            // A mapping's keys may be listed and printed, so they keep their source spelling.
            let key = if is_record { name.to_string() } else { normalized.to_string() };
            fields.insert(key, self.convert_field(value, &normalized, depth, evaluator));
        }
        // In a glossary, `Slow: Cannot run.` gives a term its text.
        if let Some(text) =
            object.node().filter(|node| node.as_text().is_some() && node.span != object.span())
            && value.downcast::<Entry>().is_some()
        {
            fields.insert("text".into(), self.convert_value(Value::from_node(text, ""), depth, evaluator));
        }
        if !is_record {
            fields.insert("name".into(), object.name().as_str().into());
        }
        fields
    }

    /// The private fields of `item` that the template uses as variables, by their normalized names.
    pub(super) fn convert_private_variables(
        &mut self,
        item: &Value,
        evaluator: &mut Evaluator<'_>,
    ) -> Vec<(String, tera::Value)> {
        let used_names = Arc::clone(&self.used_names);
        let names = match item {
            Value::Object(object) if !used_names.variables.is_empty() => {
                object.clone().list_field_names(evaluator)
            }
            _ => return Vec::new(),
        };
        let private_names =
            names.iter().filter(|name| is_private_field(name)).map(|name| normalize_name(name));
        let used_private_names = private_names.filter(|name| used_names.variables.contains(name));
        used_private_names
            .map(|name| (name.to_string(), self.convert_field(item, &name, 1, evaluator)))
            .collect()
    }

    fn convert_field(
        &mut self,
        owner: &Value,
        name: &str,
        depth: usize,
        evaluator: &mut Evaluator<'_>,
    ) -> tera::Value {
        let field = evaluator.get_field(owner, name).unwrap_or_else(|_| {
            self.has_suppressed_errors = true;
            None
        });
        self.convert_value(field.unwrap_or_default(), depth, evaluator)
    }

    /// Converts `outline` to the template variables `facts` and `passages`.
    pub(super) fn convert_outline(
        &mut self,
        outline: Outline,
        evaluator: &mut Evaluator<'_>,
    ) -> [tera::Value; 2] {
        let locale = evaluator.get_locale();
        let mut build_item =
            |field: &str, extra_field: (&'static str, tera::Value), value: Value| -> tera::Value {
                let value = self.convert_value(value, MAX_DEPTH, evaluator);
                IndexMap::from([
                    ("field", normalize_name(field).as_str().into()),
                    ("label", format_field_label(outline.entry.as_deref(), field, locale).into()),
                    extra_field,
                    ("value", value),
                ])
                .into()
            };
        let facts: Vec<_> = (outline.facts.into_iter())
            .map(|(field, value)| match value {
                Value::Bool(_) => build_item(&field, ("is_flag", true.into()), Value::Blank),
                Value::Text(..) => build_item(&field, ("is_flag", false.into()), value),
                value => build_item(
                    &field,
                    ("is_flag", false.into()),
                    Value::from_text(value.localize(locale).to_string()),
                ),
            })
            .collect();
        let passages = outline.passages.into_iter().map(|passage| {
            build_item(&passage.field, ("title", passage.title.as_str().into()), passage.text)
        });
        [facts.into(), passages.collect::<Vec<_>>().into()]
    }
}
