//! Parses the `styles` mapping of a book or a preset.

use std::borrow::Cow;

use ecow::EcoString;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, json};

use super::{Element, StyleProperties};
use crate::data::{BAD_DATA, Key, Node, NodeKind, Spanned};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::source::Span;

/// The keys whose properties apply only in some contexts, with their descriptions.
const VARIANT_KEYS: [(&str, &str); 3] = [
    ("compact", "Properties that apply inside a box, a table or a card."),
    (
        "ink_saving",
        "Properties that apply in an ink-saving edition, which has only the backgrounds given here.",
    ),
    ("site", "Properties that apply on the site."),
];

/// What one file says about one style.
#[derive(Debug, Default)]
pub(super) struct StyleDefinition {
    /// The span of its name.
    pub(super) span: Span,
    pub(super) extends: Option<Spanned<EcoString>>,
    pub(super) base: Box<StyleProperties>,
    pub(super) compact: Option<Box<StyleProperties>>,
    pub(super) ink_saving: Option<Box<StyleProperties>>,
    pub(super) site: Option<Box<StyleProperties>>,
}

impl StyleDefinition {
    /// Parses `node`, the value of the style `name`. An invalid property is reported and omitted.
    pub(super) fn parse(name: &Key, node: &Node, findings: &mut Vec<Finding>) -> Self {
        let mut definition = Self { span: name.span, ..Self::default() };
        for (key, value) in require_mapping(node, "properties to values", findings) {
            let variant = match key.normalized.as_str() {
                "compact" => &mut definition.compact,
                "ink_saving" => &mut definition.ink_saving,
                "site" => &mut definition.site,
                "extends" => {
                    let parent = read_value(value).map_err(|finding| findings.push(finding)).ok();
                    definition.extends = parent.map(|name| Spanned { value: name.into(), span: value.span });
                    continue;
                }
                _ => {
                    let other_keys = ["extends", "compact", "ink_saving", "site"];
                    findings.extend(set_property(&mut definition.base, key, value, &other_keys).err());
                    continue;
                }
            };
            for (key, value) in require_mapping(value, "properties to values", findings) {
                findings.extend(set_property(variant.get_or_insert_default(), key, value, &[]).err());
            }
        }
        definition
    }

    pub(super) fn list_variants(&self) -> impl Iterator<Item = &StyleProperties> {
        let variants = [&self.compact, &self.ink_saving, &self.site].into_iter().flatten();
        variants.chain([&self.base]).map(Box::as_ref)
    }
}

pub(super) fn require_mapping<'n>(
    node: &'n Node,
    content: &str,
    findings: &mut Vec<Finding>,
) -> &'n [(Key, Node)] {
    if !matches!(node.kind, NodeKind::Map(_) | NodeKind::Null) {
        let message = format!("expected a mapping of {content}, found {}", node.describe());
        findings.push(BAD_DATA.create_finding(node.span, message));
    }
    node.pairs()
}

/// Returns the text of a scalar, or the items of a list joined by commas.
fn read_value(node: &Node) -> Result<Cow<'_, str>, Finding> {
    let join_items = || Some(node.items().iter().map(Node::as_text).collect::<Option<Vec<_>>>()?.join(", "));
    let text = node.as_text().map(Cow::from).or_else(|| join_items().map(Cow::from));
    text.ok_or_else(|| {
        BAD_DATA.create_finding(node.span, "expected a value or a list of values, found a mapping")
    })
}

fn set_property(
    properties: &mut StyleProperties,
    key: &Key,
    value: &Node,
    other_keys: &[&str],
) -> Result<(), Finding> {
    // As in other settings, a key without a value is absent.
    if value.is_null() {
        return Ok(());
    }
    let span = value.span;
    let result = read_value(value).and_then(|text| {
        properties.set(&key.normalized, &text, span).map_err(|message| {
            let finding = BAD_DATA.create_finding(span, format!("invalid `{}`: {message}", key.text));
            match text.matches('(').count() > text.matches(')').count() {
                true => {
                    finding.with_help("inside `{ }` or `[ ]`, enclose a value that has a comma in quotes")
                }
                false => finding,
            }
        })
    });
    result.map_err(|finding| {
        let names =
            StyleProperties::list_properties().map(|(name, _)| name).chain(other_keys.iter().copied());
        if names.clone().any(|name| name == key.normalized) {
            return finding;
        }
        UNKNOWN_NAME
            .create_finding(key.span, format!("unknown style property `{}`", key.text))
            .with_help(format!("expected one of: {}", names.clone().collect::<Vec<_>>().join(", ")))
            .with_suggestion(&key.text, names)
    })
}

/// The schema of the `styles` key.
pub struct StylesSchema;

/// The schema of one style.
struct StyleSchema;

impl JsonSchema for StylesSchema {
    fn schema_name() -> Cow<'static, str> {
        "Styles".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let style = generator.subschema_for::<StyleSchema>();
        let describe = |&(_, name, description): &(Element, &str, &str)| {
            (name.to_owned(), json!({ "description": description, "allOf": [style] }))
        };
        let properties: Map<_, _> = Element::ALL.iter().map(describe).collect();
        json_schema!({ "type": "object", "properties": properties, "additionalProperties": style })
    }
}

impl JsonSchema for StyleSchema {
    fn schema_name() -> Cow<'static, str> {
        "Style".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let style = generator.subschema_for::<Self>();
        let extends = ("extends", "The name of the style whose properties this one starts from.");
        let values = StyleProperties::list_properties().chain([extends]).map(|(name, description)| {
            (name.to_owned(), json!({ "description": description, "type": ["string", "number", "array"] }))
        });
        let variants = VARIANT_KEYS.map(|(name, description)| {
            (name.to_owned(), json!({ "description": description, "allOf": [style] }))
        });
        let properties: Map<_, _> = values.chain(variants).collect();
        json_schema!({ "type": "object", "properties": properties, "additionalProperties": false })
    }
}
