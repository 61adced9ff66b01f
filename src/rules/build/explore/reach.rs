//! Computes the combinations of selected inputs that a set's choices can produce.
//!
//! Projected onto a few inputs, most options contribute nothing and many are equivalent. The combinations for a set
//! plus one option are therefore computed once and memoized for all equivalent sets.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::space::{OptionVariants, SearchCase, SearchSpace};
use crate::rules::build::choices::ResolvedGrants;
use crate::rules::build::sheet::SheetDependencies;

/// The projection of a character onto the inputs that a formula reads.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ProjectedInputs {
    /// The total granted to each line that is read.
    totals: SmallVec<i64, 4>,
    /// A sorted list with one ID for each pick whose identity, choices or gains are read.
    markers: SmallVec<u32, 4>,
}

impl ProjectedInputs {
    fn combine_with(&self, other: &Self) -> Self {
        let mut markers: SmallVec<_, _> = self.markers.iter().chain(&other.markers).copied().collect();
        markers.sort_unstable();
        Self { totals: self.totals.iter().zip(&other.totals).map(|(a, b)| a + b).collect(), markers }
    }

    fn subtract(&self, other: &Self) -> Option<Self> {
        let mut markers = self.markers.clone();
        for marker in &other.markers {
            markers.remove(markers.binary_search(marker).ok()?);
        }
        Some(Self { totals: self.totals.iter().zip(&other.totals).map(|(a, b)| a - b).collect(), markers })
    }
}

/// Projects a variant of an option onto the inputs in `dependencies`.
pub(super) struct InputProjector<'a> {
    dependencies: &'a SheetDependencies,
    markers: IndexSet<(usize, String), FxBuildHasher>,
}

impl<'a> InputProjector<'a> {
    pub(super) fn new(dependencies: &'a SheetDependencies) -> Self {
        Self { dependencies, markers: IndexSet::default() }
    }

    pub(super) fn project(&mut self, option: &OptionVariants, variant: &ResolvedGrants) -> ProjectedInputs {
        let is_read = option.slot.is_some_and(|slot| self.dependencies.slots.contains(&slot));
        let mut detail = String::new();
        if self.dependencies.uses_choices && (is_read || option.slot.is_none()) {
            detail.extend(
                variant.choices.iter().map(|(name, selection)| format!("{}={selection};", name.normalized)),
            );
        }
        if self.dependencies.uses_gains {
            detail.extend(variant.gains.iter().map(|gain| format!("{};", gain.span.start)));
        }
        let marker =
            (is_read || !detail.is_empty()).then(|| self.markers.insert_full((option.id, detail)).0 as u32);
        ProjectedInputs {
            totals: self.dependencies.lines.iter().map(|&line| variant.sum_granted(line)).collect(),
            markers: marker.into_iter().collect(),
        }
    }
}

/// A sorted list of reachable inputs.
type ReachableInputs = Vec<ProjectedInputs>;

pub(super) struct ReachabilityCache<'a> {
    space: &'a SearchSpace,
    projector: InputProjector<'a>,
    /// The interned reachable inputs of options and of sets of picks. Index 0 is that of the empty set.
    interned_sets: IndexSet<ReachableInputs, FxBuildHasher>,
    /// For each option, its lazily computed index in `interned_sets`.
    set_ids_by_option: Vec<Option<u32>>,
    sums: FxHashMap<(u32, u32), u32>,
}

impl<'a> ReachabilityCache<'a> {
    pub(super) fn new(space: &'a SearchSpace, dependencies: &'a SheetDependencies) -> Self {
        let empty_inputs = ProjectedInputs {
            totals: dependencies.lines.iter().map(|_| 0).collect(),
            markers: SmallVec::new(),
        };
        let interned_sets = [vec![empty_inputs]].into_iter().collect();
        Self {
            space,
            projector: InputProjector::new(dependencies),
            interned_sets,
            set_ids_by_option: vec![None; space.options.len()],
            sums: FxHashMap::default(),
        }
    }

    pub(super) fn get_inputs(&self, set_id: u32) -> &[ProjectedInputs] {
        &self.interned_sets[set_id as usize]
    }

    fn intern_set(&mut self, mut reachable: ReachableInputs) -> u32 {
        reachable.sort_unstable();
        reachable.dedup();
        reachable.shrink_to_fit();
        self.interned_sets.insert_full(reachable).0 as u32
    }

    /// Returns the ID of the inputs reachable with one more pick, or `None` if the cost exceeds `remaining_steps`.
    fn add_pick(&mut self, previous_id: u32, option_index: u32, remaining_steps: &mut usize) -> Option<u32> {
        let option_set_id = self.set_ids_by_option[option_index as usize].unwrap_or_else(|| {
            let option = &self.space.options[option_index as usize];
            let reachable =
                option.variants.iter().map(|variant| self.projector.project(option, variant)).collect();
            self.intern_set(reachable)
        });
        self.set_ids_by_option[option_index as usize] = Some(option_set_id);
        if option_set_id == 0 {
            return Some(previous_id);
        }
        if let Some(&sum_id) = self.sums.get(&(previous_id, option_set_id)) {
            return Some(sum_id);
        }
        let (previous_inputs, option_inputs) = (self.get_inputs(previous_id), self.get_inputs(option_set_id));
        *remaining_steps =
            remaining_steps.checked_sub(previous_inputs.len().saturating_mul(option_inputs.len()))?;
        let sum_id = self.intern_set(
            option_inputs
                .iter()
                .flat_map(|option_inputs| {
                    previous_inputs.iter().map(|previous_inputs| previous_inputs.combine_with(option_inputs))
                })
                .collect(),
        );
        self.sums.insert((previous_id, option_set_id), sum_id);
        Some(sum_id)
    }

    /// Returns the IDs of the reachable inputs before each pick of `case` and after the last.
    pub(super) fn compute_path(
        &mut self,
        case: &SearchCase,
        remaining_steps: &mut usize,
    ) -> Option<SmallVec<u32, 9>> {
        let mut path: SmallVec<_, _> = [0].into_iter().collect();
        for (index, &option_index) in case.option_indexes.iter().enumerate() {
            path.push(self.add_pick(path[index], option_index, remaining_steps)?);
        }
        Some(path)
    }

    /// Returns a variant index for each pick of `case`, such that the variants sum to `target_inputs`.
    pub(super) fn find_variants(
        &mut self,
        case: &SearchCase,
        path: &[u32],
        mut target_inputs: ProjectedInputs,
    ) -> SmallVec<usize, 8> {
        let mut variant_indexes: SmallVec<_, _> = case.option_indexes.iter().map(|_| 0).collect();
        for (index, &option_index) in case.option_indexes.iter().enumerate().rev() {
            let (option, previous_inputs) =
                (&self.space.options[option_index as usize], &self.interned_sets[path[index] as usize]);
            let remainders = option
                .variants
                .iter()
                .map(|variant| target_inputs.subtract(&self.projector.project(option, variant)));
            let variant_match = remainders.enumerate().find_map(|(variant_index, remainder)| {
                Some((
                    variant_index,
                    remainder.filter(|remainder| previous_inputs.binary_search(remainder).is_ok())?,
                ))
            });
            (variant_indexes[index], target_inputs) = variant_match.unwrap_or_default();
        }
        variant_indexes
    }
}
