//! Spelling suggestions for unknown names.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Returns the candidate with the smallest edit distance to `name_text`, if that is at most a third of its length
/// (rounded up) and at most 4.
pub fn find_closest_name<S: AsRef<str>>(
    name_text: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    let name_text = name_text.to_lowercase();
    let length = name_text.chars().count();
    let max_distance = length.div_ceil(3).min(4);
    // One edit introduces at most one new letter, so comparing letter masks rejects most candidates before the edit
    // distance is computed.
    let letter_mask = compute_letter_mask(&name_text);
    candidates
        .into_iter()
        .filter(|name| name.as_ref().chars().count().abs_diff(length) <= max_distance)
        .filter(|name| {
            let candidate_mask = self::compute_letter_mask(name.as_ref());
            (letter_mask & !candidate_mask).count_ones().max((candidate_mask & !letter_mask).count_ones())
                as usize
                <= max_distance
        })
        .map(|name| (strsim::osa_distance(&name_text, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= max_distance && *distance < length)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// Returns a case-insensitive bit mask of the ASCII letters in `name`.
fn compute_letter_mask(name: &str) -> u32 {
    name.bytes().filter(u8::is_ascii_alphabetic).fold(0, |mask, letter| mask | 1 << (letter % 32))
}

/// Limits the total number of comparisons for suggestions. Each suggestion scans every candidate, so a misspelling
/// that recurs for many entries would otherwise take quadratic time.
#[derive(Debug, Default)]
pub struct SuggestionBudget(AtomicUsize);

impl SuggestionBudget {
    const MAX_COMPARISON_COUNT: usize = 300_000;

    /// Returns the result of `list_candidates` and charges its length to the budget. Returns no candidates once the
    /// budget is exhausted.
    pub fn take_candidates<S>(&self, list_candidates: impl FnOnce() -> Vec<S>) -> Vec<S> {
        let candidates = if self.0.load(Ordering::Relaxed) < Self::MAX_COMPARISON_COUNT {
            list_candidates()
        } else {
            Vec::new()
        };
        self.0.fetch_add(candidates.len(), Ordering::Relaxed);
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::find_closest_name;

    #[test]
    fn suggests_only_names_within_the_edit_distance() {
        assert_eq!(find_closest_name("titel", ["title", "table"]), Some("title"));
        assert_eq!(find_closest_name("swim", ["title", "table"]), None);
    }
}
