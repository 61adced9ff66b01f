//! Enumerates the valid sets of picks, in ascending order of size.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::SearchCoverage;
use super::reach::InputProjector;
use crate::finding::Finding;
use crate::formula::{EvalError, EvalResult, Evaluator, Formula, Scope, Value};
use crate::rules::build::choices::{ChoiceMode, ChoiceResolver, ResolvedGrants};
use crate::rules::build::pick::Pick;
use crate::rules::build::sheet::SheetDependencies;
use crate::rules::build::{Build, Sheet, slot};
use crate::rules::{Entry, Rules};
use crate::source::{Span, limits};

/// The number of attempts, including invalid sets, that are allowed for each set in the budget.
const ATTEMPTS_PER_SET: usize = 8;

/// An option in a slot, with all or a subset of the variants of its choices.
pub(super) struct OptionVariants {
    /// Shared by all variant subsets of this option in this slot.
    pub(super) id: usize,
    pub(super) slot: Option<usize>,
    pub(super) option: Value,
    pub(super) variants: Vec<Arc<ResolvedGrants>>,
    repeat_limit: usize,
    requirements: Arc<[Formula]>,
}

/// A set of picks in which every combination of variants is a valid character. If validity depends on choices, one
/// set is split into several cases.
pub(super) struct SearchCase {
    set_id: usize,
    pub(super) base: usize,
    /// Indexes into `SearchSpace::options`. The first is the base.
    pub(super) option_indexes: SmallVec<u32, 8>,
}

pub(super) struct SearchSpace {
    build: Arc<Build>,
    bases: Vec<Option<Arc<Entry>>>,
    pub(super) options: Vec<OptionVariants>,
    pub(super) cases: Vec<SearchCase>,
    /// The pick count at which the budget was exhausted, if it was.
    cutoff_pick_count: Option<usize>,
}

impl SearchSpace {
    pub(super) fn enumerate(build: &Arc<Build>, rules: &Rules, budget: usize) -> Result<Self, Vec<Finding>> {
        let bases = build
            .bases
            .as_ref()
            .map_or(vec![None], |bases| bases.entries().iter().cloned().map(Some).collect());
        let space = Self {
            build: Arc::clone(build),
            bases,
            options: Vec::new(),
            cases: Vec::new(),
            cutoff_pick_count: None,
        };
        let (sets, ids, option_cache, findings) = Default::default();
        let remaining_attempts = budget.saturating_mul(ATTEMPTS_PER_SET);
        let mut enumerator = SpaceEnumerator {
            space,
            evaluator: rules.evaluator(),
            rules,
            budget,
            remaining_attempts,
            base: 0,
            has_larger_set: false,
            sets,
            ids,
            option_cache,
            findings,
        };
        for pick_count in 0.. {
            enumerator.has_larger_set = false;
            match (0..enumerator.space.bases.len())
                .try_for_each(|base| enumerator.enumerate_base(base, pick_count))
            {
                Err(StopReason::InvalidRules) => return Err(enumerator.findings),
                Err(StopReason::BudgetExhausted) => enumerator.space.cutoff_pick_count = Some(pick_count),
                Ok(()) if !enumerator.has_larger_set => break,
                Ok(()) => {
                    enumerator.space.cutoff_pick_count =
                        (pick_count == limits::MAX_EXPLORED_PICKS).then_some(pick_count + 1)
                }
            }
            if enumerator.space.cutoff_pick_count.is_some() {
                break;
            }
        }
        Ok(enumerator.space)
    }

    /// Creates the sheet for `selections`, which are pairs of an option index and a variant index.
    pub(super) fn create_sheet(
        &self,
        base: usize,
        selections: impl Iterator<Item = (u32, usize)>,
        filled_slot_count: usize,
    ) -> Sheet {
        let create_pick = |(option_index, variant_index): (u32, usize)| {
            let OptionVariants { slot, option, variants, .. } = &self.options[option_index as usize];
            Pick {
                slot: *slot,
                option: option.clone(),
                grants: Arc::clone(&variants[variant_index]),
                alias: None,
                span: Span::DETACHED,
            }
        };
        Sheet {
            picks: selections.map(create_pick).collect(),
            filled_slot_count,
            ..Sheet::new(&self.build, self.bases[base].clone())
        }
    }

    pub(super) fn slot_count(&self) -> usize {
        self.build.slots.len()
    }

    /// Returns the number of distinct sets that `cases` belong to.
    pub(super) fn count_sets(&self, cases: impl IntoIterator<Item = usize>) -> usize {
        cases.into_iter().map(|case| self.cases[case].set_id).collect::<FxHashSet<_>>().len()
    }

    /// Returns the coverage of a search of the first `case_count` cases.
    pub(super) fn compute_coverage(&self, case_count: usize) -> SearchCoverage {
        let complete_below_picks = self
            .cases
            .get(case_count)
            .map(|next_case| next_case.option_indexes.len() - 1)
            .or(self.cutoff_pick_count);
        // Set IDs are assigned in order of first occurrence.
        let set_count = self.cases[..case_count].iter().map(|case| case.set_id + 1).max().unwrap_or(0);
        SearchCoverage { sets: set_count, complete: complete_below_picks.is_none(), complete_below_picks }
    }
}

/// Calls `evaluate` on `sheet`, and returns its result and the inputs that it read.
pub(super) fn evaluate_with_tracking<T>(
    sheet: Sheet,
    evaluator: &mut Evaluator<'_>,
    evaluate: impl FnOnce(&Arc<Sheet>, &mut Evaluator<'_>) -> T,
) -> (T, SheetDependencies) {
    let tracker = Arc::new(Mutex::default());
    let result =
        evaluate(&Arc::new(Sheet { dependency_tracker: Some(Arc::clone(&tracker)), ..sheet }), evaluator);
    evaluator.clear_memoized_values();
    (result, std::mem::take(&mut tracker.lock().unwrap_or_else(PoisonError::into_inner)))
}

enum StopReason {
    BudgetExhausted,
    InvalidRules,
}

type EnumerationResult = Result<(), StopReason>;

struct SpaceEnumerator<'a> {
    space: SearchSpace,
    evaluator: Evaluator<'a>,
    rules: &'a Rules,
    budget: usize,
    remaining_attempts: usize,
    base: usize,
    /// Whether some set exceeds the pick count that is currently being enumerated.
    has_larger_set: bool,
    /// Each set as its sorted option IDs, followed by its base index.
    sets: IndexSet<SmallVec<u32, 8>, FxBuildHasher>,
    ids: IndexSet<(Option<usize>, (Span, String)), FxBuildHasher>,
    /// Maps a base index and an option ID to the index of the option with all of its variants.
    option_cache: FxHashMap<(usize, usize), u32>,
    findings: Vec<Finding>,
}

impl SpaceEnumerator<'_> {
    fn report_and_stop<T>(&mut self, result: EvalResult<T>) -> Result<T, StopReason> {
        result.map_err(|error| {
            error.report(&mut self.findings);
            StopReason::InvalidRules
        })
    }

    fn enumerate_base(&mut self, base: usize, pick_count: usize) -> EnumerationResult {
        self.base = base;
        let base_option_index = self.intern_option(None, &self.base_value())?;
        self.fill_slots(&mut vec![base_option_index], 0, pick_count)
    }

    fn base_value(&self) -> Value {
        self.space.bases[self.base].clone().map_or(Value::Blank, |base| Value::Object(base))
    }

    fn intern_option(&mut self, slot: Option<usize>, option: &Value) -> Result<u32, StopReason> {
        let id = self.ids.insert_full((slot, slot::get_option_identity(option))).0;
        if let Some(&option_index) = self.option_cache.get(&(self.base, id)) {
            return Ok(option_index);
        }
        let (build, base) = (&self.space.build, &self.base_value());
        let (variants, has_failed) = ChoiceResolver {
            build,
            rules: self.rules,
            option,
            base,
            mode: ChoiceMode::Exhaustive,
            evaluator: &mut self.evaluator,
            findings: &mut self.findings,
        }
        .resolve();
        self.report_and_stop(if has_failed { Err(EvalError::Reported) } else { Ok(()) })?;
        // An option with no valid variant cannot be picked.
        let repeat_limit =
            if variants.is_empty() { 0 } else { self.report_and_stop(slot::get_repeat_limit(option))? };
        let requirements = self.report_and_stop(slot::parse_requirements(option, self.rules))?.into();
        self.space.options.push(OptionVariants {
            id,
            slot,
            option: option.clone(),
            variants: variants.into_iter().map(Arc::new).collect(),
            repeat_limit,
            requirements,
        });
        let option_index = self.space.options.len() as u32 - 1;
        self.option_cache.insert((self.base, id), option_index);
        Ok(option_index)
    }

    /// Fills `slot` and all later slots with exactly `remaining_pick_count` more picks.
    fn fill_slots(
        &mut self,
        picked_options: &mut Vec<u32>,
        slot: usize,
        remaining_pick_count: usize,
    ) -> EnumerationResult {
        self.remaining_attempts =
            self.remaining_attempts.checked_sub(1).ok_or(StopReason::BudgetExhausted)?;
        if picked_options
            .iter()
            .any(|&option_index| self.space.options[option_index as usize].variants.is_empty())
        {
            return Ok(());
        }
        let build = Arc::clone(&self.space.build);
        let Some(slot_definition) = build.slots.get(slot) else {
            return if remaining_pick_count == 0 { self.record_case(picked_options) } else { Ok(()) };
        };
        let evaluate_slot = |sheet: &Arc<Sheet>, evaluator: &mut Evaluator<'_>| {
            Ok((
                slot_definition.evaluate_options(sheet, evaluator)?,
                slot_definition.evaluate_count_range(sheet, evaluator)?,
            ))
        };
        let (slot_result, dependencies) = evaluate_with_tracking(
            self.create_sheet(picked_options, slot),
            &mut self.evaluator,
            evaluate_slot,
        );
        if self.split_by_dependencies(picked_options, &dependencies, |enumerator, picked_options| {
            enumerator.fill_slots(picked_options, slot, remaining_pick_count)
        })? {
            return Ok(());
        }
        let (options, count_range) = self.report_and_stop(slot_result)?;
        let mut available_options = Vec::new();
        for option in &options {
            let option_index = self.intern_option(Some(slot), option)?;
            let all_options = &self.space.options;
            let is_same_option = |earlier_index: &&u32| {
                matches!(option, Value::Object(_))
                    && slot::get_option_identity(&all_options[**earlier_index as usize].option)
                        == slot::get_option_identity(option)
            };
            available_options.push((
                option_index,
                all_options[option_index as usize]
                    .repeat_limit
                    .saturating_sub(picked_options.iter().filter(is_same_option).count()),
            ));
        }
        available_options.retain(|(_, remaining_repeats)| *remaining_repeats > 0);
        let max_count = available_options
            .iter()
            .fold(0usize, |sum, (_, remaining_repeats)| sum.saturating_add(*remaining_repeats))
            .min(*count_range.end());
        self.has_larger_set |= max_count > remaining_pick_count && count_range.contains(&max_count);
        let min_count = if slot + 1 == build.slots.len() {
            remaining_pick_count.max(*count_range.start())
        } else {
            *count_range.start()
        };
        (min_count..=max_count.min(remaining_pick_count)).try_for_each(|count| {
            self.pick_options(picked_options, &available_options, count, slot, remaining_pick_count - count)
        })
    }

    /// Enumerates `count` picks from `available_options`, which pairs each option index with its remaining repeats.
    fn pick_options(
        &mut self,
        picked_options: &mut Vec<u32>,
        available_options: &[(u32, usize)],
        count: usize,
        slot: usize,
        remaining_pick_count: usize,
    ) -> EnumerationResult {
        if count == 0 {
            return self.fill_slots(picked_options, slot + 1, remaining_pick_count);
        }
        for (index, &(option_index, remaining_repeats)) in available_options.iter().enumerate() {
            let later_options = &available_options[index + 1..];
            let remaining_capacity = later_options
                .iter()
                .take(count)
                .fold(0usize, |sum, (_, remaining_repeats)| sum.saturating_add(*remaining_repeats));
            let initial_length = picked_options.len();
            for repeat_count in (1..=remaining_repeats.min(count)).rev() {
                if count - repeat_count <= remaining_capacity {
                    picked_options.resize(initial_length + repeat_count, option_index);
                    self.pick_options(
                        picked_options,
                        later_options,
                        count - repeat_count,
                        slot,
                        remaining_pick_count,
                    )?;
                    picked_options.truncate(initial_length);
                }
            }
        }
        Ok(())
    }

    fn create_sheet(&self, picked_options: &[u32], filled_slot_count: usize) -> Sheet {
        self.space.create_sheet(
            self.base,
            picked_options.iter().map(|&option_index| (option_index, 0)),
            filled_slot_count,
        )
    }

    /// If a pick's variants differ in `dependencies`, calls `visit` for each equivalence class and returns true.
    /// Otherwise the result for the first variant applies to all.
    fn split_by_dependencies(
        &mut self,
        picked_options: &mut Vec<u32>,
        dependencies: &SheetDependencies,
        visit: impl Fn(&mut Self, &mut Vec<u32>) -> EnumerationResult,
    ) -> Result<bool, StopReason> {
        let mut projector = InputProjector::new(dependencies);
        for pick_index in 0..picked_options.len() {
            let original_index = picked_options[pick_index];
            let option_variants = &self.space.options[original_index as usize];
            let mut classes = IndexMap::<_, Vec<_>>::new();
            option_variants.variants.iter().for_each(|variant| {
                classes
                    .entry(projector.project(option_variants, variant))
                    .or_default()
                    .push(Arc::clone(variant))
            });
            if classes.len() > 1 {
                for variants in classes.into_values() {
                    let option_variants = &self.space.options[original_index as usize];
                    let subset = OptionVariants {
                        variants,
                        option: option_variants.option.clone(),
                        requirements: Arc::clone(&option_variants.requirements),
                        ..*option_variants
                    };
                    picked_options[pick_index] = self.space.options.len() as u32;
                    self.space.options.push(subset);
                    visit(self, picked_options)?;
                }
                picked_options[pick_index] = original_index;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Records a complete set as a case, if the prerequisites of every pick are satisfied.
    fn record_case(&mut self, picked_options: &mut Vec<u32>) -> EnumerationResult {
        for index in 0..picked_options.len() {
            for requirement in
                Arc::clone(&self.space.options[picked_options[index] as usize].requirements).iter()
            {
                let mut sheet = self.create_sheet(picked_options, self.space.slot_count());
                sheet.picks.remove(index);
                let (is_satisfied, dependencies) =
                    evaluate_with_tracking(sheet, &mut self.evaluator, |sheet, evaluator| {
                        evaluator.evaluate_as_bool(requirement, &Scope::from_item(&sheet.to_value()))
                    });
                if self.split_by_dependencies(
                    picked_options,
                    &dependencies,
                    |enumerator, picked_options| {
                        enumerator.fill_slots(picked_options, enumerator.space.slot_count(), 0)
                    },
                )? || !self.report_and_stop(is_satisfied)?
                {
                    return Ok(());
                }
            }
        }
        let mut key: SmallVec<_, _> = picked_options
            .iter()
            .map(|&option_index| self.space.options[option_index as usize].id as u32)
            .collect();
        key.sort_unstable();
        key.push(self.base as u32);
        if self.sets.len() == self.budget && !self.sets.contains(&key) {
            return Err(StopReason::BudgetExhausted);
        }
        self.space.cases.push(SearchCase {
            set_id: self.sets.insert_full(key).0,
            base: self.base,
            option_indexes: picked_options.as_slice().into(),
        });
        Ok(())
    }
}
