//! Deserializes a [`Node`] into any serde type, with a finding at the span of each error.

use std::fmt::{self, Display};

use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};

use super::wrappers::{NODE_MARKER, PENDING_NODE, SHORTHAND_MARKER, SPANNED_MARKER};
use super::{BAD_DATA, Key, Node, NodeKind, normalize_name, parse_boolean_setting};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::number::{Number, ParseNumberError};
use crate::source::Span;

/// The maximum number of errors reported for one file.
const MAX_ERROR_COUNT: usize = 100;

/// Deserializes `node` as a `T`, and appends any errors to `findings`.
///
/// Keys and keywords match case-insensitively, any scalar deserializes as a string, and a single value as a one-item
/// list. serde stops at its first error, so the invalid value is skipped and deserialization is retried.
pub fn deserialize_node<T: DeserializeOwned>(node: &Node, findings: &mut Vec<Finding>) -> Option<T> {
    let mut skipped_spans = Vec::new();
    while skipped_spans.len() < MAX_ERROR_COUNT {
        let DeserializeError { finding, is_missing_key } =
            match T::deserialize(NodeDeserializer { node, skipped_spans: &skipped_spans }) {
                Ok(value) => return Some(value),
                Err(error) => error,
            };
        let span = finding.span.or(node.span);
        // A required key that was skipped is already reported.
        if !(is_missing_key && skipped_spans.iter().any(|&skipped_span| span.contains(skipped_span))) {
            findings.push(Finding { span, ..finding });
        }
        if skipped_spans.contains(&span) || span == node.span {
            break;
        }
        skipped_spans.push(span);
    }
    None
}

#[derive(Debug)]
struct DeserializeError {
    finding: Finding,
    is_missing_key: bool,
}

impl DeserializeError {
    /// Sets the span if it is detached, so that an error has the span of the innermost node.
    fn with_default_span(mut self, span: Span) -> Self {
        self.finding.span = self.finding.span.or(span);
        self
    }

    fn from_unknown_name(kind: &str, name_text: &str, valid_names: &[&str]) -> Self {
        let finding = UNKNOWN_NAME.create_finding(Span::DETACHED, format!("unknown {kind} `{name_text}`"));
        finding
            .with_help(format!("expected one of: {}", valid_names.join(", ")))
            .with_suggestion(name_text, valid_names)
            .into()
    }
}

impl From<Finding> for DeserializeError {
    fn from(finding: Finding) -> Self {
        Self { finding, is_missing_key: false }
    }
}

impl Display for DeserializeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.finding.message)
    }
}

impl std::error::Error for DeserializeError {}

impl de::Error for DeserializeError {
    fn custom<T: Display>(message: T) -> Self {
        BAD_DATA.create_finding(Span::DETACHED, message.to_string()).into()
    }

    fn unknown_field(name_text: &str, valid_names: &'static [&'static str]) -> Self {
        Self::from_unknown_name("key", name_text, valid_names)
    }

    fn unknown_variant(name_text: &str, valid_names: &'static [&'static str]) -> Self {
        Self::from_unknown_name("value", name_text, valid_names)
    }

    fn missing_field(key: &'static str) -> Self {
        Self { is_missing_key: true, ..Self::custom(format!("missing required key `{key}`")) }
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::custom(format!("duplicate key `{key}`"))
    }
}

#[derive(Clone, Copy)]
struct NodeDeserializer<'a> {
    node: &'a Node,
    skipped_spans: &'a [Span],
}

impl NodeDeserializer<'_> {
    fn create_type_error(self, expected: &str) -> DeserializeError {
        let finding = BAD_DATA
            .create_finding(self.node.span, format!("expected {expected}, found {}", self.node.describe()));
        let may_need_quotes = expected == "text" && !self.node.is_null();
        if may_need_quotes {
            finding.with_help("if the value is a single string or formula, enclose it in quotes")
        } else {
            finding
        }
        .into()
    }

    fn parse<T: std::str::FromStr>(self, expected: &str) -> Result<T, DeserializeError> {
        // `1,000` may be one or a thousand.
        let is_unambiguous =
            |text: &&str| !matches!(text.parse::<Number>(), Err(ParseNumberError::Ambiguous(_)));
        let parsed = self
            .node
            .as_text()
            .filter(is_unambiguous)
            .and_then(|text| text.trim().replace(',', ".").parse().ok());
        parsed.ok_or_else(|| self.create_type_error(expected))
    }

    fn deserialize_child<'de, S: DeserializeSeed<'de>>(
        self,
        node: &Node,
        seed: S,
    ) -> Result<S::Value, DeserializeError> {
        seed.deserialize(NodeDeserializer { node, skipped_spans: self.skipped_spans })
            .map_err(|error| error.with_default_span(node.span))
    }

    fn visit_items<'de, V: Visitor<'de>>(
        self,
        items: &[&Node],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        visitor.visit_seq(NodeSeqAccess { deserializer: self, items: items.iter() })
    }

    /// Visits a mapping. `keys` are the fields of a struct, or empty for a map. They match after normalization, and a
    /// field with a null value is treated as absent.
    fn visit_pairs<'de, V: Visitor<'de>>(
        self,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        if !matches!(self.node.kind, NodeKind::Map(_) | NodeKind::Null) {
            let example = if keys.is_empty() { String::new() } else { format!(" ({})", keys.join(", ")) };
            return Err(self.create_type_error(&format!("a mapping of keys to values{example}")));
        }
        visitor.visit_map(NodeMapAccess {
            deserializer: self,
            pairs: self.node.pairs().iter(),
            keys,
            value: self.node,
        })
    }
}

macro_rules! deserialize_numbers {
    ($($method:ident $visit:ident $what:literal,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
            visitor.$visit(self.parse($what)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for NodeDeserializer<'_> {
    type Error = DeserializeError;

    deserialize_numbers! {
        deserialize_u8 visit_u8 "an integer from 0 to 255",
        deserialize_u16 visit_u16 "an integer from 0 to 65535",
        deserialize_u32 visit_u32 "a non-negative integer",
        deserialize_u64 visit_u64 "a non-negative integer",
        deserialize_i32 visit_i32 "an integer",
        deserialize_i64 visit_i64 "an integer",
        deserialize_f32 visit_f32 "a number",
        deserialize_f64 visit_f64 "a number",
    }

    serde::forward_to_deserialize_any! { i8 i16 i128 u128 char bytes byte_buf unit unit_struct tuple_struct identifier }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        match &self.node.kind {
            NodeKind::Null => visitor.visit_unit(),
            NodeKind::Bool(value) => visitor.visit_bool(*value),
            NodeKind::Number(text, _) | NodeKind::Text(text) => visitor.visit_str(text),
            NodeKind::List(_) => self.deserialize_seq(visitor),
            NodeKind::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        visitor.visit_bool(
            self.node
                .as_text()
                .and_then(parse_boolean_setting)
                .ok_or_else(|| self.create_type_error("true or false"))?,
        )
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        visitor.visit_str(self.node.as_text().ok_or_else(|| self.create_type_error("text"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        let items: Vec<_> =
            self.node.items().iter().filter(|item| !self.skipped_spans.contains(&item.span)).collect();
        self.visit_items(&items, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        if self.node.items().len() != length {
            return Err(self.create_type_error(&format!("a list of {length} items")));
        }
        self.visit_items(&self.node.items().iter().collect::<Vec<_>>(), visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        self.visit_pairs(&[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        let node = self.node;
        match (name, keys) {
            (NODE_MARKER, _) => {
                PENDING_NODE.set(Some(node.clone()));
                visitor.visit_unit()
            }
            (SHORTHAND_MARKER, [key]) if !matches!(node.kind, NodeKind::Map(_) | NodeKind::Null) => {
                let long_form =
                    Node { kind: NodeKind::Map([(Key::new(key, node.span), node.clone())].into()), ..*node };
                self.visit_items(&[&long_form, &long_form], visitor)
            }
            (SPANNED_MARKER | SHORTHAND_MARKER, _) => self.visit_items(&[node, node], visitor),
            _ => self.visit_pairs(keys, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        let (name_text, content) = match (self.node.as_text(), self.node.pairs()) {
            (Some(text), _) => (text, self.node),
            (_, [(key, value)]) => (key.text.as_str(), value),
            _ => return Err(self.create_type_error(&format!("one of {}", variants.join(", ")))),
        };
        visitor.visit_enum(NodeEnumAccess {
            name: find_canonical_spelling(name_text, variants),
            deserializer: NodeDeserializer { node: content, ..self },
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        visitor.visit_unit()
    }
}

/// Returns the member of `valid_names` that equals `name_text` after normalization, or else `name_text`.
fn find_canonical_spelling<'a>(name_text: &'a str, valid_names: &[&'a str]) -> &'a str {
    let normalized = normalize_name(name_text);
    valid_names.iter().copied().find(|name| normalize_name(name) == normalized).unwrap_or(name_text)
}

struct NodeSeqAccess<'a> {
    deserializer: NodeDeserializer<'a>,
    items: std::slice::Iter<'a, &'a Node>,
}

impl<'de> SeqAccess<'de> for NodeSeqAccess<'_> {
    type Error = DeserializeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, DeserializeError> {
        self.items.next().map(|item| self.deserializer.deserialize_child(item, seed)).transpose()
    }
}

struct NodeMapAccess<'a> {
    deserializer: NodeDeserializer<'a>,
    pairs: std::slice::Iter<'a, (Key, Node)>,
    keys: &'static [&'static str],
    value: &'a Node,
}

impl<'de> MapAccess<'de> for NodeMapAccess<'_> {
    type Error = DeserializeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, DeserializeError> {
        let (skipped_spans, keys) = (self.deserializer.skipped_spans, self.keys);
        let is_present = |(key, value): &&(Key, Node)| {
            let is_blank_field = value.is_null() && keys.contains(&find_canonical_spelling(&key.text, keys));
            !is_blank_field && !skipped_spans.contains(&key.span) && !skipped_spans.contains(&value.span)
        };
        let Some((key, value)) = self.pairs.find(is_present) else { return Ok(None) };
        self.value = value;
        let name =
            Node { kind: NodeKind::Text(find_canonical_spelling(&key.text, keys).into()), span: key.span };
        self.deserializer.deserialize_child(&name, seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, DeserializeError> {
        self.deserializer.deserialize_child(self.value, seed)
    }
}

struct NodeEnumAccess<'a> {
    name: &'a str,
    deserializer: NodeDeserializer<'a>,
}

impl<'de, 'a> EnumAccess<'de> for NodeEnumAccess<'a> {
    type Error = DeserializeError;
    type Variant = NodeDeserializer<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, NodeDeserializer<'a>), DeserializeError> {
        Ok((seed.deserialize(StrDeserializer::<DeserializeError>::new(self.name))?, self.deserializer))
    }
}

impl<'de> VariantAccess<'de> for NodeDeserializer<'_> {
    type Error = DeserializeError;

    fn unit_variant(self) -> Result<(), DeserializeError> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, DeserializeError> {
        self.deserialize_child(self.node, seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, DeserializeError> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        self.visit_pairs(keys, visitor)
    }
}
