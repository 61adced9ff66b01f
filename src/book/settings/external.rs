//! The `external` key.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::{Node, Spanned};

/// Names defined in another book: a list, or a mapping from each name to a note on where it is defined.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(from = "Node")]
#[schemars(!from)]
pub struct ExternalNames(#[schemars(with = "Node")] pub IndexMap<String, Spanned<String>>);

impl From<Node> for ExternalNames {
    fn from(node: Node) -> Self {
        let to_note = |node: &Node, text: Option<&str>| Spanned {
            value: text.unwrap_or_default().to_owned(),
            span: node.span,
        };
        let mut names = IndexMap::new();
        for item in node.items() {
            names.extend(item.as_text().map(|name| (name.to_owned(), to_note(item, None))));
            names.extend(
                item.pairs()
                    .iter()
                    .map(|(name, value)| (name.text.to_string(), to_note(value, value.as_text()))),
            );
        }
        Self(names)
    }
}
