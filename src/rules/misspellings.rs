//! Finds stored values whose key misspells the name of a derived value, and which are therefore never compared with
//! it.

use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Entry, Rules};
use crate::data::{Key, Node, is_letter, normalize_name};
use crate::finding::{Finding, UNKNOWN_NAME};

impl Rules {
    /// Returns one finding for each misspelled key in `entries`, if their collection allows undeclared fields.
    pub(super) fn find_misspelled_fields(&self, entries: &[Arc<Entry>]) -> Vec<Finding> {
        let Some(first_entry) = entries.first().filter(|entry| !entry.schema.is_closed) else {
            return Vec::new();
        };
        let builds = self.builds.iter().filter(|build| build.has_character(first_entry));
        let derived = first_entry.schema.derived.iter().chain(builds.flat_map(|build| build.get_derived()));
        let derived: Vec<_> = derived.map(|derived| &derived.name).collect();
        let mut misspellings = IndexMap::new();
        for key in first_entry.schema.known_fields.keys() {
            let Some(name) = derived.iter().find(|name| is_misspelling(key, &name.normalized)) else {
                continue;
            };
            // If an entry has both keys, they are distinct fields.
            if !entries
                .iter()
                .any(|entry| entry.node.get(key).is_some() && entry.node.get(&name.normalized).is_some())
            {
                misspellings.insert(key, *name);
            }
        }
        if misspellings.is_empty() {
            return Vec::new();
        }
        let used_names = self.node.as_ref().map_or_default(collect_words);
        let keys = entries.iter().flat_map(|entry| entry.node.pairs()).map(|(key, _)| key);
        let report_key = |key: &Key| {
            let name = misspellings.swap_remove(&key.normalized)?;
            (!self.is_allowed_field(first_entry, key) && !used_names.contains(&key.normalized)).then(|| {
                UNKNOWN_NAME
                    .create_finding(
                        key.span,
                        format!("`{}` is not a field of {}", key.text, first_entry.schema.name),
                    )
                    .with_related_span(name.span, "derived here")
                    .with_help(format!("did you mean `{}`? If not, declare it under `fields`", name.text))
            })
        };
        keys.filter_map(report_key).collect()
    }
}

/// Whether `key` is a misspelling of `name`. Excludes pairs that are intentionally similar: short names such as `hp`
/// and `mp`, rhymes such as `might` and `light`, and numbered names such as `tier1` and `tier2`.
fn is_misspelling(key: &str, name: &str) -> bool {
    let is_letter_swap = || {
        let sort_letters = |text: &str| {
            let mut letters: Vec<_> = text.chars().collect();
            letters.sort_unstable();
            letters
        };
        sort_letters(key) == sort_letters(name)
    };
    let get_letters = |text: &str| text.replace(char::is_numeric, "");
    key.len().abs_diff(name.len()) <= 4
        && strsim::osa_distance(key, name) == 1
        && get_letters(key) != get_letters(name)
        && match name.chars().count() {
            ..3 => false,
            3 => is_letter_swap(),
            _ => {
                is_letter_swap()
                    || key.chars().next() == name.chars().next() && !differs_in_short_word(key, name)
            }
        }
}

/// Whether `key` and `name` differ in an abbreviation, as `max_hp` and `max_mp` do.
fn differs_in_short_word(key: &str, name: &str) -> bool {
    key.split('_').zip(name.split('_')).any(|(a, b)| a != b && a.len() == b.len() && b.len() <= 3)
}

/// Returns the normalized words in the values of `rules`, which include every name that its formulas use.
fn collect_words(rules: &Node) -> FxHashSet<EcoString> {
    let mut words = FxHashSet::default();
    rules.walk(&mut |node| {
        words.extend(
            node.as_text().unwrap_or_default().split(|c| c != '_' && !is_letter(c)).map(normalize_name),
        );
    });
    words
}
