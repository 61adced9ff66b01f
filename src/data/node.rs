//! The spanned value tree of a data file.

use std::sync::Arc;

use ecow::EcoString;

use super::normalize_name;
use crate::locale::Comma;
use crate::number::Number;
use crate::source::Span;

/// A value from a data file. Cloning is cheap.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    /// The value.
    pub kind: NodeKind,
    /// The source span.
    pub span: Span,
}

/// The type and content of a [`Node`]. Scalars retain their source text, so that `+1` and `1.10` print verbatim.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum NodeKind {
    /// An absent or null value.
    #[default]
    Null,
    /// `true` or `false`. `yes` and `no` are text.
    Bool(bool),
    /// An unquoted number as it is printed, and the source of its value.
    Number(EcoString, NumberSource),
    /// Any other scalar.
    Text(EcoString),
    /// A sequence.
    List(Arc<[Node]>),
    /// A mapping, in source order.
    Map(Arc<[(Key, Node)]>),
}

/// Where the value of a [`NodeKind::Number`] comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NumberSource {
    /// From its text, which has these separators.
    Text(Comma),
    /// From a workbook, in which the text may have a currency or a unit.
    Cell {
        /// Stands for the shortest decimal that identifies it.
        numerator: f64,
        /// 1, unless the value has no finite decimal form.
        denominator: u16,
    },
}

/// The key of a mapping.
#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    /// The source text, trimmed.
    pub text: EcoString,
    /// The form used for comparison: see [`normalize_name`].
    pub normalized: EcoString,
    /// The source span.
    pub span: Span,
}

impl Key {
    /// Creates a key from its source `text`.
    pub fn new(text: &str, span: Span) -> Self {
        Self { text: text.trim().into(), normalized: normalize_name(text), span }
    }
}

impl NodeKind {
    /// Returns the text of a scalar, or `None` for null, a list or a mapping.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Number(text, _) | Self::Text(text) => Some(text),
            Self::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }
}

impl Node {
    /// See [`NodeKind::as_text`].
    pub fn as_text(&self) -> Option<&str> {
        self.kind.as_text()
    }

    /// Parses a number node, including the YAML forms `0x1F`, `0o17`, `5.` and `5.e3`.
    pub fn to_number(&self) -> Option<Number> {
        let (text, number_format) = match &self.kind {
            NodeKind::Number(text, NumberSource::Text(number_format)) => (text, number_format),
            NodeKind::Number(_, NumberSource::Cell { numerator, denominator }) => {
                return Number::parse_with_format(&format!("{numerator}/{denominator}"), Comma::Thousands);
            }
            _ => return None,
        };
        let parse_radix = |prefix, radix| i64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
        Number::parse_with_format(text, *number_format)
            .or_else(|| parse_radix("0x", 16).or_else(|| parse_radix("0o", 8)).map(Number::from))
            .or_else(|| {
                Number::parse_with_format(
                    text.replace(".e", "e").replace(".E", "e").trim_end_matches('.'),
                    *number_format,
                )
            })
    }

    /// Whether the value is absent or null.
    pub fn is_null(&self) -> bool {
        matches!(self.kind, NodeKind::Null)
    }

    /// The items of a list. Null has no items, and any other value is a single item.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            NodeKind::List(items) => items,
            NodeKind::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// Splits the text of a spreadsheet cell at commas and semicolons, omitting empty parts.
    pub fn split_cell(&self) -> Vec<Self> {
        let parts = self
            .as_text()
            .into_iter()
            .flat_map(|text| text.split([',', ';']))
            .map(str::trim)
            .filter(|part| !part.is_empty());
        parts.map(|part| Self { kind: NodeKind::Text(part.into()), span: self.span }).collect()
    }

    /// The key-value pairs of a mapping. Empty for any other value.
    pub fn pairs(&self) -> &[(Key, Self)] {
        if let NodeKind::Map(pairs) = &self.kind { pairs } else { &[] }
    }

    /// Returns the value for `normalized_key`, which must already be normalized.
    pub fn get(&self, normalized_key: &str) -> Option<&Self> {
        self.pairs().iter().find(|(key, _)| key.normalized == normalized_key).map(|(_, value)| value)
    }

    /// Returns the pairs whose value is a non-empty list of mappings with a `name`, as in the export `{ "meta": …,
    /// "data": […] }`.
    pub fn find_wrapped_lists(&self) -> impl Iterator<Item = &(Key, Self)> {
        self.pairs().iter().filter(|(_, list)| {
            matches!(&list.kind, NodeKind::List(items) if !items.is_empty() && items.iter().all(|item| item.get("name").is_some()))
        })
    }

    /// Calls `visit` for this node and its descendants, in pre-order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            NodeKind::List(items) => items.iter().for_each(|item| item.walk(visit)),
            NodeKind::Map(pairs) => pairs.iter().for_each(|(_, value)| value.walk(visit)),
            _ => {}
        }
    }

    /// Describes the value for an error message: "a list", or a scalar in backticks.
    pub fn describe(&self) -> String {
        match (&self.kind, self.as_text()) {
            (_, Some(text)) => format!("`{}`", text.lines().next().unwrap_or_default()),
            (NodeKind::List(_), _) => "a list".into(),
            (NodeKind::Map(_), _) => "a mapping".into(),
            _ => "an empty value".into(),
        }
    }
}
