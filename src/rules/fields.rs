//! Declared fields: their types, their validation, and their conversion to formula values.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Entry, RULE_VIOLATION, Rules};
use crate::data::{BAD_DATA, DataFormat, Key, Node, NodeKind, Shorthand, Spanned, normalize_name};
use crate::dice::Dice;
use crate::finding::{Finding, UNKNOWN_NAME, find_closest_name};
use crate::formula::{EvalError, EvalResult, Globals, Object, Value, parse_boolean_text};
use crate::number::{Number, ParseNumberError};

/// The declaration of one field. The shorthand is the type alone: `cost: number`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FieldSpec {
    /// `text`, `number`, `whole`, `boolean`, `dice`, `formula`, `any`, or the name of the collection that it
    /// references.
    r#type: Option<Spanned<String>>,
    /// Whether every entry must have the field.
    required: bool,
    /// Whether the field is a list of values of this type.
    list: bool,
    /// A collection. The field maps the name of each of its entries to a value of this type.
    per: Option<Spanned<String>>,
    /// The allowed values.
    one_of: Vec<String>,
    /// The value for an entry that omits the field.
    default: Option<Node>,
    /// The words that tables, cards and entries print for the field's name.
    label: Option<String>,
}

impl FieldSpec {
    /// Whether the declaration has a label and constrains nothing.
    pub(super) fn has_only_label(&self) -> bool {
        let Self { r#type: None, required: false, list: false, per: None, one_of, default: None, label } =
            self
        else {
            return false;
        };
        one_of.is_empty() && label.is_some()
    }
}

impl Shorthand for FieldSpec {
    const KEY: &'static [&'static str] = &["type"];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum FieldType {
    Any,
    Text,
    Number,
    Integer,
    Boolean,
    Dice,
    Formula,
    Reference,
}

const FIELD_TYPES: [(&str, FieldType); 9] = [
    ("integer", FieldType::Integer),
    ("string", FieldType::Text),
    ("any", FieldType::Any),
    ("text", FieldType::Text),
    ("number", FieldType::Number),
    ("whole", FieldType::Integer),
    ("boolean", FieldType::Boolean),
    ("dice", FieldType::Dice),
    ("formula", FieldType::Formula),
];

/// A declared field.
#[derive(Debug)]
pub(super) struct DeclaredField {
    pub(super) name: Key,
    kind: FieldType,
    spec: FieldSpec,
}

impl DeclaredField {
    pub(super) fn new(name: &Spanned<String>, spec: &FieldSpec) -> Self {
        let type_name = spec.r#type.as_ref().map_or("any".into(), |type_name| normalize_name(type_name));
        let kind = FIELD_TYPES
            .iter()
            .find(|(name, _)| *name == type_name)
            .map_or(FieldType::Reference, |(_, kind)| *kind);
        Self { name: Key::new(name, name.span), kind, spec: spec.clone() }
    }

    pub(super) fn has_only_label(&self) -> bool {
        self.spec.has_only_label()
    }

    pub(super) fn get_label(&self) -> Option<&str> {
        self.spec.label.as_deref()
    }

    pub(super) fn is_required_text(&self) -> bool {
        self.spec.required
            && matches!(self.kind, FieldType::Text | FieldType::Any)
            && self.name.normalized != "name"
    }

    pub(super) fn validates_keys(&self) -> bool {
        self.spec.per.is_some()
    }

    pub(super) fn is_formula(&self) -> bool {
        self.kind == FieldType::Formula
    }

    /// Returns this field's value in `entry`. The error is identical for every caller, so it is reported once.
    pub(super) fn read_value(&self, entry: &Arc<Entry>) -> EvalResult<Value> {
        let stored_node = entry.node.get(&self.name.normalized).filter(|node| !node.is_null());
        let is_amount = matches!(self.kind, FieldType::Number | FieldType::Integer | FieldType::Dice);
        let stored_node = stored_node.filter(|node| !(is_amount && Value::from_node(node, "").is_dash()));
        match stored_node.or(self.spec.default.as_ref()) {
            None if self.spec.required => Err(self.create_missing_field_error(entry)),
            None if self.spec.list => Ok(Value::from_iter([])),
            None => Ok(Value::Blank),
            Some(node) if self.spec.list && is_spreadsheet_cell(node, entry)? => {
                node.split_cell().iter().map(|part| self.parse_value(part, entry)).collect()
            }
            Some(node) if self.spec.list => {
                node.items().iter().map(|item| self.parse_value(item, entry)).collect()
            }
            Some(node) if let Some(collection_name) = &self.spec.per => {
                self.parse_per_entry_values(node, collection_name, entry)
            }
            Some(node) => self.parse_value(node, entry),
        }
    }

    fn create_missing_field_error(&self, entry: &Entry) -> EvalError {
        let is_declared =
            |key: &&Key| entry.schema.fields.iter().any(|field| field.name.normalized == key.normalized);
        let undeclared_keys = entry.node.pairs().iter().map(|(key, _)| key).filter(|key| !is_declared(key));
        if entry.schema.is_closed
            && find_closest_name(&self.name.normalized, undeclared_keys.map(|key| &key.normalized)).is_some()
        {
            return EvalError::Reported;
        }
        let finding = RULE_VIOLATION.create_finding(
            entry.span(),
            format!("{} is missing the required field `{}`", entry.display_name(), self.name.text),
        );
        finding.with_related_span(self.name.span, "required here").into()
    }

    fn parse_per_entry_values(
        &self,
        node: &Node,
        collection_name: &Spanned<String>,
        entry: &Arc<Entry>,
    ) -> EvalResult<Value> {
        let collection =
            entry.schema.get_rules()?.require_collection(collection_name, collection_name.span)?;
        for (key, value) in node.pairs() {
            collection.require_entry(&key.text, key.span)?;
            self.parse_value(value, entry)?;
        }
        match collection.entries().iter().find(|key| node.get(&key.normalized_name).is_none()) {
            Some(key) if self.spec.required => {
                let finding = RULE_VIOLATION.create_finding(
                    node.span,
                    format!(
                        "{} is missing the key `{}` in `{}`",
                        entry.display_name(),
                        key.name(),
                        self.name.text
                    ),
                );
                Err(finding.with_related_span(self.name.span, "required here").into())
            }
            _ => Ok(Value::from_node(node, &self.name.text)),
        }
    }

    fn parse_value(&self, node: &Node, entry: &Arc<Entry>) -> EvalResult<Value> {
        let create_type_error = |expected: &str| {
            let finding = BAD_DATA.create_finding(
                node.span,
                format!("`{}` must be {expected}, found {}", self.name.text, node.describe()),
            );
            finding.with_related_span(self.name.span, "declared here")
        };
        let text = match node.as_text() {
            _ if self.kind == FieldType::Any && self.spec.one_of.is_empty() => {
                return Ok(Value::from_node(node, &self.name.text));
            }
            Some(text) => text,
            None => {
                return Err(create_type_error("a single value")
                    .with_help("if this is a single string or formula, quote this value")
                    .into());
            }
        };
        let choices = &self.spec.one_of;
        if !choices.is_empty() && !choices.iter().any(|choice| normalize_name(choice) == normalize_name(text))
        {
            return Err(Finding { code: &RULE_VIOLATION, ..create_type_error(&choices.join(" or ")) }
                .with_suggestion(text, choices)
                .into());
        }
        Ok(match self.kind {
            FieldType::Any => Value::from_node(node, &self.name.text),
            FieldType::Text => Value::Text(text.into(), node.span),
            FieldType::Number | FieldType::Integer => {
                match node.to_number().map_or_else(|| Number::parse_localized(text, entry.schema.locale), Ok)
                {
                    Ok(number) if self.kind == FieldType::Integer && !number.is_integer() => {
                        return Err(create_type_error("a whole number").into());
                    }
                    Ok(number) => Value::Number(number, Some(text.into())),
                    Err(ParseNumberError::Invalid) if text.contains(|c: char| c.is_ascii_digit()) => {
                        return Err(create_type_error("a number")
                            .with_help("move the unit to the field name, as in `Cost (gp)`")
                            .into());
                    }
                    Err(reason) => {
                        return Err(create_type_error("a number")
                            .with_help(format!("`{text}` {reason}"))
                            .into());
                    }
                }
            }
            FieldType::Boolean => {
                let is_flag = matches!(text, "0" | "1") || !text.contains(char::is_numeric);
                let value = parse_boolean_text(text, entry.schema.locale).filter(|_| is_flag);
                Value::Bool(value.ok_or_else(|| create_type_error("true or false"))?)
            }
            FieldType::Dice if matches!(node.kind, NodeKind::Number(..)) => Value::from_node(node, ""),
            FieldType::Dice => {
                let dice =
                    Dice::parse(text).filter(|_| !crate::dice::is_roll_and_keep(text, entry.schema.locale));
                Value::Dice(dice.ok_or_else(|| create_type_error("dice, such as 2d6 + 1"))?)
            }
            FieldType::Formula => {
                let parsed = entry
                    .formulas
                    .iter()
                    .find(|(span, _)| *span == node.span)
                    .map(|(_, parsed)| parsed.clone());
                let formula = match parsed {
                    Some(parsed) => parsed?,
                    None => {
                        super::parse_formula_text(text, node.span, &entry.schema.get_rules()?.sources)?.into()
                    }
                };
                Value::Formula(formula, Arc::clone(entry) as _)
            }
            FieldType::Reference => Value::Object(
                self.resolve_target_collection(&*entry.schema.get_rules()?)?
                    .require_entry(get_link_target(text), node.span)?,
            ),
        })
    }

    fn resolve_target_collection(&self, rules: &Rules) -> EvalResult<Arc<super::Collection>> {
        let type_name = self.spec.r#type.clone().unwrap_or_default();
        rules.require_collection(&type_name, type_name.span).map_err(|error| {
            error.map_finding(|finding| {
                let types = FIELD_TYPES.map(|(name, _)| name);
                UNKNOWN_NAME
                    .create_finding(
                        finding.span,
                        format!("`{}` is neither a type nor a collection", type_name.value),
                    )
                    .with_help(format!("the types are {}", types.join(", ")))
                    .with_suggestion(
                        &type_name,
                        rules.list_names().iter().map(|name| name.as_str()).chain(types),
                    )
            })
        })
    }
}

/// Returns the name in `text` if it is a wiki link such as `[[Schools/Fire|fire]]`, and otherwise `text`.
fn get_link_target(text: &str) -> &str {
    let target = text.strip_prefix("[[").and_then(|link| link.strip_suffix("]]")?.split('|').next());
    target.and_then(|target| target.rsplit('/').next()).unwrap_or(text)
}

/// Whether `node`, a field of `entry`, is the text of a cell in a CSV file or a workbook.
fn is_spreadsheet_cell(node: &Node, entry: &Entry) -> EvalResult<bool> {
    let file = entry.schema.get_rules()?.sources.get_file(node.span);
    Ok(file.is_some_and(|file| DataFormat::has_cells(&file.path)))
}

impl Entry {
    /// Returns the entry's name for use in messages.
    pub(super) fn display_name(&self) -> String {
        if self.name().is_empty() { "this entry".into() } else { self.name().into() }
    }
}
