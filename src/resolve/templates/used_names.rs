//! The names that a template mentions, which decide whether it may show a private field.

use ecow::EcoString;
use rustc_hash::FxHashSet;

use super::lexer::scan_tags;
use crate::data::normalize_name;

/// The normalized names that occur in the tags of a template.
#[derive(Debug, Default)]
pub(in crate::resolve) struct UsedNames {
    /// Bare identifiers, as in `{{ cost }}`.
    pub(in crate::resolve) variables: FxHashSet<EcoString>,
    /// Names after a dot or in a string, as in `entry.cost` and `entry["cost"]`.
    pub(in crate::resolve) members: FxHashSet<EcoString>,
}

impl UsedNames {
    pub(super) fn collect<'a>(sources: impl Iterator<Item = &'a str>) -> Self {
        let mut names = Self::default();
        for tag in sources.flat_map(scan_tags) {
            for (index, token) in tag.tokens.iter().enumerate() {
                if let Some(string) = token.as_string() {
                    names.members.extend(string.split('.').chain([string]).map(normalize_name));
                } else if index > 0 && tag.tokens[index - 1].text == "." {
                    names.members.insert(normalize_name(token.text));
                } else {
                    names.variables.insert(normalize_name(token.text));
                }
            }
        }
        names
    }
}
