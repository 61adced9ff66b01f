//! Matches the items of the new version with those of the old version.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// A feature shared by more old items than this is too common to select candidates.
const MAX_ITEMS_PER_FEATURE: usize = 50;

/// Maps each new item to the index of its matching old item.
pub(super) struct Pairing {
    pub(super) old_indices: Vec<Option<usize>>,
    is_old_matched: Vec<bool>,
}

impl Pairing {
    pub(super) fn new(old_count: usize, new: usize) -> Self {
        Self { old_indices: vec![None; new], is_old_matched: vec![false; old_count] }
    }

    /// The indices of the unmatched old items.
    pub(super) fn iter_unmatched_old(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.is_old_matched.len()).filter(|&old_index| !self.is_old_matched[old_index])
    }

    fn list_unmatched_new(&self) -> Vec<usize> {
        (0..self.old_indices.len()).filter(|&new_index| self.old_indices[new_index].is_none()).collect()
    }

    fn record_match(&mut self, old_index: usize, new_index: usize) {
        (self.old_indices[new_index], self.is_old_matched[old_index]) = (Some(old_index), true);
    }

    /// Matches the unmatched items with equal keys, in order. Items for which `get_key` returns `None` are skipped.
    pub(super) fn match_by_key<'a, T, K: Hash + Eq>(
        &mut self,
        old: &'a [T],
        new: &'a [T],
        get_key: impl Fn(&'a T) -> Option<K>,
    ) {
        let mut old_indices_by_key = FxHashMap::<K, VecDeque<usize>>::default();
        for (key, index) in self.iter_unmatched_old().filter_map(|index| Some((get_key(&old[index])?, index)))
        {
            old_indices_by_key.entry(key).or_default().push_back(index);
        }
        for index in self.list_unmatched_new() {
            if let Some(old_index) =
                get_key(&new[index]).and_then(|key| old_indices_by_key.get_mut(&key)?.pop_front())
            {
                self.record_match(old_index, index);
            }
        }
    }

    /// Matches the unmatched items that share more than half of their features, in descending order of similarity.
    pub(super) fn match_by_similarity<'a, T, K: Hash + Eq>(
        &mut self,
        old: &'a [T],
        new: &'a [T],
        get_features: impl Fn(&'a T) -> FxHashSet<K>,
    ) {
        let (mut old_indices_by_feature, mut feature_counts) =
            (FxHashMap::<K, Vec<usize>>::default(), FxHashMap::default());
        for index in self.iter_unmatched_old() {
            let features = get_features(&old[index]);
            feature_counts.insert(index, features.len());
            features
                .into_iter()
                .for_each(|feature| old_indices_by_feature.entry(feature).or_default().push(index));
        }
        let mut candidates = Vec::new();
        for index in self.list_unmatched_new() {
            let features = get_features(&new[index]);
            let index_lists: Vec<_> =
                features.iter().filter_map(|feature| old_indices_by_feature.get(feature)).collect();
            let candidate_indices: FxHashSet<_> = index_lists
                .iter()
                .filter(|list| list.len() <= MAX_ITEMS_PER_FEATURE)
                .flat_map(|list| list.iter())
                .collect();
            for &old_index in candidate_indices {
                let shared_count =
                    index_lists.iter().filter(|list| list.binary_search(&old_index).is_ok()).count();
                let feature_count = features.len().max(feature_counts[&old_index]);
                candidates.extend((2 * shared_count > feature_count).then(|| {
                    (1000 - 1000 * shared_count / feature_count, old_index.abs_diff(index), old_index, index)
                }));
            }
        }
        candidates.sort_unstable();
        for (_, _, old_index, new_index) in candidates {
            if !self.is_old_matched[old_index] && self.old_indices[new_index].is_none() {
                self.record_match(old_index, new_index);
            }
        }
    }
}
