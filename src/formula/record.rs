//! The two basic [`Object`] implementations: a data mapping and a named value.

use std::sync::Arc;

use ecow::EcoString;

use super::{EvalResult, Evaluator, Object, Value};
use crate::data::Node;
use crate::number::Number;
use crate::source::Span;

/// A data mapping. Its items are its values, each named by its key.
#[derive(Debug)]
pub struct Record {
    node: Node,
    name: EcoString,
}

impl Record {
    /// Wraps the mapping `node`. `name` is the default for a mapping that has no `name` key.
    pub fn new(node: Node, name: &str) -> Self {
        Self { name: node.get("name").and_then(Node::as_text).unwrap_or(name).into(), node }
    }
}

impl Object for Record {
    fn name(&self) -> EcoString {
        self.name.clone()
    }

    fn span(&self) -> Span {
        self.node.span
    }

    fn get_field(self: Arc<Self>, name: &str, _: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        let pair = self.node.pairs().iter().find(|(key, _)| key.normalized == name);
        let get_record_name =
            || (name == "name" && !self.name.is_empty()).then(|| Value::from_text(self.name.clone()));
        Ok(get_record_name().or_else(|| pair.map(|(key, value)| Value::from_node(value, &key.text))))
    }

    fn list_field_names(self: Arc<Self>, _: &mut Evaluator<'_>) -> Vec<EcoString> {
        self.node.pairs().iter().map(|(key, _)| key.text.clone()).collect()
    }

    fn items(self: Arc<Self>) -> Option<Arc<[Value]>> {
        let items = self.node.pairs().iter().map(|(key, node)| match Value::from_node(node, &key.text) {
            value @ Value::Object(_) => value,
            value => Value::from_object(NamedValue {
                name: key.text.clone(),
                value,
                span: key.span.union(node.span),
            }),
        });
        Some(items.collect())
    }

    /// Matches keys verbatim, because normalization would equate `-1` and `1`. Numeric keys also match by value, so
    /// `0.25` finds `1/4`.
    fn look_up_key(self: Arc<Self>, key: &Value) -> EvalResult<Option<Value>> {
        let text = key.to_string();
        let number =
            if let Value::Number(number, _) = key { Some(number.clone()) } else { text.parse().ok() };
        let pair = self.node.pairs().iter().find(|(key, _)| {
            key.text == text || (number.is_some() && key.text.parse::<Number>().ok() == number)
        });
        Ok(pair.map(|(key, value)| Value::from_node(value, &key.text)))
    }

    fn node(&self) -> Option<&Node> {
        Some(&self.node)
    }
}

/// A named value. It evaluates to `value`, and the working shows both `name` and `value`.
#[derive(Debug)]
pub struct NamedValue {
    /// The name.
    pub name: EcoString,
    /// The value.
    pub value: Value,
    /// The source span of the name and the value.
    pub span: Span,
}

impl Object for NamedValue {
    fn name(&self) -> EcoString {
        self.name.clone()
    }

    fn span(&self) -> Span {
        self.span
    }

    fn get_field(self: Arc<Self>, name: &str, _: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        Ok(match name {
            "name" => Some(Value::from_text(self.name.clone())),
            "value" => Some(self.value.clone()),
            _ => None,
        })
    }

    fn list_field_names(self: Arc<Self>, _: &mut Evaluator<'_>) -> Vec<EcoString> {
        vec!["name".into(), "value".into()]
    }
}
