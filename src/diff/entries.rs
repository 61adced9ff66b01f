//! Entries that were added, removed, renamed or changed.

use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::FlatFields;
use super::pairing::Pairing;
use super::{ChangeKind, EntryChange};
use crate::data::{self, normalize_name};
use crate::formula::{Globals, Object};
use crate::rules::{Entry, Rules};

/// An entry, or a data file that is one value.
struct DiffItem {
    name: EcoString,
    entry: Option<Arc<Entry>>,
    fields: FlatFields,
}

/// The items of one collection or file, under its title.
type TitledItems = (String, Vec<DiffItem>);

/// The same entry in the old version and in the new.
pub(super) type EntryPair = (Arc<Entry>, Arc<Entry>);

/// The collections, then the single-value files, keyed by normalized name and occurrence index.
fn collect_items(rules: &Rules) -> IndexMap<(EcoString, usize), TitledItems> {
    let create_item = |entry: &Arc<Entry>| DiffItem {
        name: entry.name(),
        fields: FlatFields::from_entry(entry, rules),
        entry: Some(Arc::clone(entry)),
    };
    let collections = rules.collections().iter().map(|collection| {
        (
            collection.name(),
            collection.title().to_owned(),
            collection.entries().par_iter().map(create_item).collect(),
        )
    });
    let files = rules.plain_files().map(|(name, node)| {
        let title = data::format_label(name);
        (
            name.into(),
            title.clone(),
            vec![DiffItem {
                name: title.into(),
                entry: None,
                fields: FlatFields::from_node(node, rules.locale),
            }],
        )
    });
    let mut items_by_key = IndexMap::new();
    for (name, title, items) in collections.chain(files) {
        let unused_key = (0..)
            .map(|occurrence| (normalize_name(&name), occurrence))
            .find(|key| !items_by_key.contains_key(key));
        items_by_key.extend(unused_key.map(|key| (key, (title, items))));
    }
    items_by_key
}

pub(super) fn compare_entries(old_rules: &Rules, new_rules: &Rules) -> (Vec<EntryChange>, Vec<EntryPair>) {
    let (mut old, new) = rayon::join(|| collect_items(old_rules), || collect_items(new_rules));
    let mut sides: Vec<_> = new
        .into_iter()
        .map(|(key, (title, new))| (title, old.shift_remove(&key).map(|(_, items)| items), Some(new)))
        .collect();
    sides.extend(old.into_values().map(|(title, old)| (title, Some(old), None)));
    // Entries missing because of a load error are not reported as added or removed.
    sides.retain(|(_, old, new)| {
        (old.is_some() || !old_rules.is_incomplete()) && (new.is_some() || !new_rules.is_incomplete())
    });
    let paired = sides.into_iter().map(|(title, old, new)| {
        let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
        (title, match_items(&old, &new), old, new)
    });
    let paired: Vec<_> = paired.collect();

    let iter_matched_items = || {
        paired.iter().flat_map(|(_, pairing, old, new)| {
            new.iter()
                .zip(&pairing.old_indices)
                .filter_map(|(new, old_index)| Some((&old[(*old_index)?], new)))
        })
    };
    let new_names: FxHashMap<_, _> = iter_matched_items()
        .filter(|(old, new)| old.name != new.name)
        .map(|(old, new)| (old.name.as_str(), new.name.as_str()))
        .collect();
    let apply_renames = |text: &str| {
        let rename_part = |part: &str| {
            let name = Some(part)
                .filter(|part| new_names.contains_key(part))
                .or(part.split(" (").next())
                .unwrap_or(part);
            new_names.get(name).map_or(part.to_owned(), |new| part.replacen(name, new, 1))
        };
        text.split(", ").map(rename_part).collect::<Vec<_>>().join(", ")
    };

    let mut changes = Vec::new();
    for (title, pairing, old, new) in &paired {
        let change = |item: &DiffItem, change, old_name, fields| EntryChange {
            collection: title.clone(),
            name: get_display_name(item),
            old_name,
            change,
            fields,
        };
        for (item, old_index) in new.iter().zip(&pairing.old_indices) {
            let old_item = old_index.map(|old_index| &old[old_index]);
            let fields = old_item
                .map_or(&FlatFields::default(), |old_item| &old_item.fields)
                .diff_fields(&item.fields, &apply_renames);
            changes.extend(match old_item {
                None => Some(change(item, ChangeKind::Added, None, fields)),
                Some(old_item) if old_item.name != item.name => {
                    Some(change(item, ChangeKind::Renamed, Some(get_display_name(old_item)), fields))
                }
                Some(_) => (!fields.is_empty()).then(|| change(item, ChangeKind::Changed, None, fields)),
            });
        }
        changes.extend(
            pairing
                .iter_unmatched_old()
                .map(|old_index| change(&old[old_index], ChangeKind::Removed, None, Vec::new())),
        );
    }
    (
        changes,
        iter_matched_items().filter_map(|(old, new)| old.entry.clone().zip(new.entry.clone())).collect(),
    )
}

/// The name of `item`, or the first 40 characters of its first value if it has no name.
fn get_display_name(item: &DiffItem) -> String {
    let first = item.fields.0.values().next().filter(|_| item.name.is_empty());
    first.map_or(item.name.to_string(), |first| first.normalized_text.chars().take(40).collect())
}

fn match_items(old: &[DiffItem], new: &[DiffItem]) -> Pairing {
    fn list_values(item: &DiffItem) -> Vec<(&str, &str)> {
        let mut values: Vec<_> = item
            .fields
            .0
            .iter()
            .map(|(path, field)| (path.as_str(), field.normalized_text.as_str()))
            .collect();
        values.sort_unstable();
        values
    }
    /// One feature per word, so that an entry that was both renamed and edited still matches.
    fn collect_features(item: &DiffItem) -> FxHashSet<(&str, &str)> {
        list_values(item)
            .into_iter()
            .flat_map(|(path, text)| text.split(' ').map(move |word| (path, word)))
            .collect()
    }
    let mut pairing = Pairing::new(old.len(), new.len());
    pairing.match_by_key(old, new, |item| Some((&item.name, list_values(item))));
    pairing.match_by_key(old, new, |item| (!item.name.is_empty()).then(|| normalize_name(&item.name)));
    pairing.match_by_similarity(old, new, collect_features);
    pairing.match_by_key(old, new, |item| item.name.is_empty().then_some(()));
    pairing
}
