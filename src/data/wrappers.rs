//! Types that get data outside serde's data model from [`deserialize_node`](super::deserialize_node).

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, SeqAccess, Visitor};

use super::Node;
use crate::source::Span;

/// The marker struct names by which the deserializer recognizes these types.
pub(super) const NODE_MARKER: &str = "$Node";
pub(super) const SPANNED_MARKER: &str = "$Spanned";
pub(super) const SHORTHAND_MARKER: &str = "$Short";

thread_local! {
    /// Passes a node out of band, because a visitor accepts only the types of serde's data model.
    pub(super) static PENDING_NODE: Cell<Option<Node>> = const { Cell::new(None) };
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(NODE_MARKER, &[], IgnoredAny)?;
        PENDING_NODE
            .take()
            .ok_or_else(|| D::Error::custom("`Node` can only be deserialized by `deserialize_node`"))
    }
}

impl JsonSchema for Node {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Any".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({})
    }
}

/// A setting with its source span.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(with = "T", inline)]
pub struct Spanned<T> {
    /// The setting.
    pub value: T,
    /// The source span.
    pub span: Span,
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(SPANNED_MARKER, &[], SpannedVisitor(PhantomData))
    }
}

/// Visits a sequence that contains the same node twice: first for its span, then to deserialize as a `T`.
struct SpannedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for SpannedVisitor<T> {
    type Value = Spanned<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Spanned<T>, A::Error> {
        match (sequence.next_element::<Node>()?, sequence.next_element()?) {
            (Some(node), Some(value)) => Ok(Spanned { value, span: node.span }),
            _ => Err(A::Error::custom("expected a sequence of 2 elements for `Spanned`")),
        }
    }
}

/// A struct that may be written as the value of its main key alone.
pub trait Shorthand {
    /// The main key, as a one-element slice.
    const KEY: &'static [&'static str];
}

/// Deserializes a [`Shorthand`] struct from either form: `- a = b` or `- that: a = b`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MaybeShorthand<T>(pub T);

impl<T> Deref for MaybeShorthand<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'de, T: Deserialize<'de> + Shorthand> Deserialize<'de> for MaybeShorthand<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_struct(SHORTHAND_MARKER, T::KEY, SpannedVisitor(PhantomData))
            .map(|spanned| Self(spanned.value))
    }
}

impl<T: JsonSchema> JsonSchema for MaybeShorthand<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": ["string", "number", "boolean", "array"] }, generator.subschema_for::<T>()] })
    }
}
