//! The schema of `rules.yaml`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::CheckSpec;
use super::build::{BuildSpec, GrantWordOverrides};
use super::fields::FieldSpec;
use super::pattern::PatternSpec;
use crate::data::{MaybeShorthand, Spanned, normalize_name};
use crate::number::Rounding;

/// `rules.yaml`: a game's rule system. Every key is optional.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RulesFile {
    /// The rounding mode of `round()`. There is no default.
    pub rounding: Option<Rounding>,
    /// Named numbers and formulas that the whole book can reference.
    pub(super) values: IndexMap<Spanned<String>, Spanned<String>>,
    /// Conditions that must be true for the book as a whole.
    pub(super) checks: Vec<MaybeShorthand<CheckSpec>>,
    /// The declaration of each collection, by collection name.
    pub(super) collections: IndexMap<Spanned<String>, CollectionSpec>,
    /// The character builds, by the name of the collection that contains their example characters.
    pub(super) builds: IndexMap<Spanned<String>, BuildSpec>,
    /// Text patterns, such as a stat block's lines, each with a condition that every match must satisfy.
    pub(super) patterns: Vec<PatternSpec>,
    /// The text templates for printing grants.
    pub(super) words: GrantWordOverrides,
}

/// The declaration of one collection.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CollectionSpec {
    /// The title shown to readers. Defaults to the collection's name.
    pub(super) title: Option<String>,
    /// The path of the data file, if its name differs from the collection's, or of a directory with a file for each entry.
    pub(super) file: Option<Spanned<String>>,
    /// The name of the sheet in a workbook, if it differs from the collection's or the sheet is hidden.
    pub(super) sheet: Option<Spanned<String>>,
    /// The dot-separated path of keys to the entries inside the file. `*` matches every key or item.
    pub(super) at: Option<Spanned<String>>,
    /// The field that names an entry. Defaults to `name`.
    pub(super) key: Option<String>,
    /// The fields that an entry may have. If any is declared, an undeclared field is an error.
    pub(super) fields: IndexMap<Spanned<String>, MaybeShorthand<FieldSpec>>,
    /// Whether an entry may also have fields that are not declared.
    pub(super) other_fields: bool,
    /// Formulas that add computed fields to each entry.
    pub(super) derived: IndexMap<Spanned<String>, Spanned<String>>,
    /// Conditions that must be true for each entry.
    pub(super) checks: Vec<MaybeShorthand<CheckSpec>>,
}

impl CollectionSpec {
    /// Whether an undeclared field is an error.
    pub(super) fn is_closed(&self) -> bool {
        !self.other_fields && self.fields.values().any(|field| !field.has_only_label())
    }

    /// Returns a copy in which an entry may have the field `name`.
    pub(super) fn with_allowed_field(&self, name: &str) -> Self {
        let mut spec = self.clone();
        if self.is_closed() && !self.fields.keys().any(|field| normalize_name(field) == name) {
            spec.fields
                .insert(Spanned { value: name.into(), ..Spanned::default() }, MaybeShorthand::default());
        }
        spec
    }
}
