//! The schema of a build in `rules.yaml`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::{self, MaybeShorthand, Node, Shorthand, Spanned};
use crate::finding::Finding;
use crate::rules::CheckSpec;

/// The rules for creating one type of character.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::rules) struct BuildSpec {
    /// The collection from which a character selects its base.
    pub(super) base: Option<Spanned<String>>,
    /// The picks of a character, in order. A later pick may depend on an earlier one.
    pub(super) picks: IndexMap<Spanned<String>, MaybeShorthand<SlotSpec>>,
    /// The sections of the sheet. Each has one line for each entry of the collection of the same name (or the
    /// collection under `from`), formulas for that line's values, and `checks`.
    pub(super) sheet: IndexMap<Spanned<String>, IndexMap<Spanned<String>, Node>>,
    /// Formulas for values of the whole character.
    pub(super) derived: IndexMap<Spanned<String>, Spanned<String>>,
    /// Conditions that must be true for every character.
    pub(super) checks: Vec<MaybeShorthand<CheckSpec>>,
}

/// One type of pick. The shorthand is the count alone.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SlotSpec {
    /// The options: a formula, or a list of names. Defaults to the collection with the pick's name.
    pub(super) from: Option<Node>,
    /// The number of picks: a number, a range such as `3..5`, or a formula. Unlimited by default.
    pub(super) count: Option<Spanned<String>>,
}

impl Shorthand for SlotSpec {
    const KEY: &'static [&'static str] = &["count"];
}

/// A section of the sheet. Every key other than `from` and `checks` defines a value.
#[derive(Default)]
pub(super) struct SectionSpec {
    pub(super) from: Option<Spanned<String>>,
    pub(super) checks: Vec<MaybeShorthand<CheckSpec>>,
    pub(super) values: IndexMap<Spanned<String>, Spanned<String>>,
}

impl SectionSpec {
    pub(super) fn parse(keys: &IndexMap<Spanned<String>, Node>, findings: &mut Vec<Finding>) -> Self {
        let mut section = Self::default();
        for (key, node) in keys {
            match data::normalize_name(key).as_str() {
                "from" => section.from = data::deserialize_node(node, findings),
                "checks" => section.checks = data::deserialize_node(node, findings).unwrap_or_default(),
                _ => section
                    .values
                    .extend(data::deserialize_node(node, findings).map(|formula| (key.clone(), formula))),
            }
        }
        section
    }
}
