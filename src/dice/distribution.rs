//! The exact probability distribution of a dice expression.

use std::collections::BTreeMap;
use std::ops::Range;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::{Dice, DiceNode, Die, Pool, RollRange};
use crate::number::{Arithmetic, Number, OVERFLOW_MESSAGE};
use crate::source::limits;

/// The number of equally likely outcomes that give each result.
#[derive(Debug, Clone)]
pub struct Distribution {
    /// Invariant: not empty, and no weight is zero.
    weights: BTreeMap<Number, BigUint>,
    total_weight: BigUint,
}

/// Counts the computation steps for one expression against [`limits::MAX_DISTRIBUTION_STEPS`].
#[derive(Debug, Default)]
pub struct StepBudget {
    /// The steps taken so far.
    pub step_count: u64,
}

impl StepBudget {
    /// Adds the product of `factors` to the step count.
    fn add_steps(&mut self, factors: &[u64]) -> Result<(), String> {
        let added_step_count = factors.iter().fold(1u64, |product, factor| product.saturating_mul(*factor));
        self.step_count = self.step_count.saturating_add(added_step_count);
        if self.step_count > limits::MAX_DISTRIBUTION_STEPS {
            return Err(format!(
                "dice expression has too many outcomes: its distribution exceeds the limit of {} steps",
                limits::MAX_DISTRIBUTION_STEPS
            ));
        }
        Ok(())
    }
}

impl Distribution {
    /// Computes the distribution of `dice`, or returns an error message.
    pub fn new(dice: &Dice, budget: &mut StepBudget) -> Result<Self, String> {
        match dice.node() {
            DiceNode::Constant(number) => Ok(Self::from_weights([(number.clone(), BigUint::one())])),
            DiceNode::Pool(pool) => {
                let kept_count = pool.compute_kept_ranks().len();
                let weights = if kept_count == pool.count as usize && !matches!(pool.die, Die::Digits(_)) {
                    compute_sum_weights(pool, budget)?
                } else {
                    compute_kept_sum_weights(pool, budget)?
                };
                let min_sum = kept_count as i64 * pool.die.min_face();
                Ok(Self::from_weights((min_sum..).map(Number::from).zip(weights)))
            }
            DiceNode::SuccessCount(pool, comparison, target) => {
                let face_count = pool.die.face_count();
                let binomial_step_count = u64::from(pool.count) * count_weight_words(pool).pow(2) / 16;
                budget.add_steps(&[u64::from(face_count) + binomial_step_count])?;
                let is_success = |face: &i64| comparison.matches_ordering(Number::from(*face).cmp(target));
                let success_count = pool.die.iter_faces().filter(is_success).count() as u32;
                let (success_weight, failure_weight) =
                    (BigUint::from(success_count), BigUint::from(face_count - success_count));
                let weights = (0..).zip(compute_binomials(pool.count)).map(|(k, binomial)| {
                    binomial * success_weight.pow(k) * failure_weight.pow(pool.count - k)
                });
                Ok(Self::from_weights((0..).map(Number::from).zip(weights)))
            }
            DiceNode::Arithmetic(operator, a, b) => Self::convolve(a, b, budget, |a, b| operator.apply(a, b)),
            DiceNode::Max(a, b) => Self::convolve(a, b, budget, |a, b| Ok(a.max(b).clone())),
            DiceNode::Min(a, b) => Self::convolve(a, b, budget, |a, b| Ok(a.min(b).clone())),
            DiceNode::Rounded(rounding, inner) => {
                Ok(Self::new(inner, budget)?.map_results(|result| result.round(*rounding)))
            }
            DiceNode::Abs(inner) => Ok(Self::new(inner, budget)?.map_results(Number::abs)),
        }
    }

    fn from_weights(weights: impl IntoIterator<Item = (Number, BigUint)>) -> Self {
        let mut distribution = Self { weights: BTreeMap::new(), total_weight: BigUint::zero() };
        weights.into_iter().for_each(|(result, weight)| distribution.add_weight(result, weight));
        distribution
    }

    fn add_weight(&mut self, result: Number, weight: BigUint) {
        if !weight.is_zero() {
            self.total_weight += &weight;
            *self.weights.entry(result).or_default() += weight;
        }
    }

    fn map_results(self, transform: impl Fn(&Number) -> Number) -> Self {
        Self::from_weights(self.weights.into_iter().map(|(result, weight)| (transform(&result), weight)))
    }

    /// The distribution of `operation` on independent results of `left` and `right`.
    fn convolve(
        left: &Dice,
        right: &Dice,
        budget: &mut StepBudget,
        operation: impl Fn(&Number, &Number) -> Result<Number, String>,
    ) -> Result<Self, String> {
        let (left, right) = (Self::new(left, budget)?, Self::new(right, budget)?);
        budget.add_steps(&[
            left.weights.len() as u64,
            right.weights.len() as u64,
            4 + (left.total_weight.bits() + right.total_weight.bits()) / 128,
        ])?;
        let mut distribution = Self::from_weights([]);
        for (left_result, left_weight) in &left.weights {
            for (right_result, right_weight) in &right.weights {
                let result = operation(left_result, right_result)?;
                // Fractions are slow to sort.
                budget.add_steps(&[
                    result.compute_step_cost() as u64 + if result.is_integer() { 0 } else { 16 }
                ])?;
                distribution.add_weight(result, left_weight * right_weight);
            }
        }
        Ok(distribution)
    }

    /// The probability of a result that satisfies `predicate`.
    pub fn compute_probability(&self, predicate: impl Fn(&Number) -> bool) -> Result<Number, String> {
        self.normalize_weight(
            self.weights
                .iter()
                .filter(|(result, _)| predicate(result))
                .map(|weighted_result| weighted_result.1)
                .sum(),
        )
    }

    /// The probability of a result in any of `ranges`, which may overlap.
    pub fn compute_range_probability(&self, ranges: &[RollRange]) -> Result<Number, String> {
        let ranges = ranges.iter().filter(|range| range.low <= range.high);
        let weights: BTreeMap<_, _> = ranges
            .flat_map(|range| self.weights.range(Number::from(range.low)..=Number::from(range.high)))
            .collect();
        self.normalize_weight(weights.into_values().sum())
    }

    fn normalize_weight(&self, weight: BigUint) -> Result<Number, String> {
        Number::from_big(BigRational::new(weight.into(), self.total_weight.clone().into()))
            .ok_or_else(|| OVERFLOW_MESSAGE.into())
    }

    /// The possible results, in ascending order.
    pub fn iter_results(&self) -> impl DoubleEndedIterator<Item = &Number> {
        self.weights.keys()
    }

    pub(super) fn compute_bounds(&self) -> (Number, Number) {
        let unwrap_or_zero = |result: Option<&Number>| result.cloned().unwrap_or(Number::ZERO);
        (unwrap_or_zero(self.iter_results().next()), unwrap_or_zero(self.iter_results().next_back()))
    }

    pub(super) fn compute_mean(&self, budget: &mut StepBudget) -> Result<Number, String> {
        let to_number = |weight: &BigUint| Number::from_big(BigRational::from_integer(weight.clone().into()));
        let mut sum = Number::ZERO;
        for (result, weight) in &self.weights {
            budget.add_steps(&[sum.compute_step_cost() as u64])?;
            sum = to_number(weight)
                .and_then(|weight| sum.checked_add(&result.checked_mul(&weight)?))
                .ok_or(OVERFLOW_MESSAGE)?;
        }
        Arithmetic::Divide.apply(&sum, &to_number(&self.total_weight).ok_or(OVERFLOW_MESSAGE)?)
    }
}

/// The number of machine words in the total weight of `pool`.
fn count_weight_words(pool: &Pool) -> u64 {
    u64::from(pool.count) * u64::from(pool.die.face_count().ilog2() + 1) / 64
}

/// Row `n` of Pascal's triangle.
fn compute_binomials(n: u32) -> Vec<BigUint> {
    let mut row = vec![BigUint::one()];
    for k in 0..n {
        row.push(&row[k as usize] * (n - k) / (k + 1));
    }
    row
}

/// The weight of each sum of dice with consecutive faces, from the minimum. Each die is a sliding-window sum.
fn compute_sum_weights(pool: &Pool, budget: &mut StepBudget) -> Result<Vec<BigUint>, String> {
    let (dice_count, face_count) = (u64::from(pool.count), pool.die.face_count() as usize);
    budget.add_steps(&[dice_count * (dice_count + 1) / 2 + 4 * dice_count, face_count as u64])?;
    let mut weights = vec![BigUint::one()];
    for _ in 0..dice_count {
        let mut window = BigUint::zero();
        let advance_window = |sum: usize| {
            if let Some(incoming_weight) = weights.get(sum) {
                window += incoming_weight;
            }
            if let Some(outgoing_index) = sum.checked_sub(face_count) {
                window -= &weights[outgoing_index];
            }
            window.clone()
        };
        weights = (0..weights.len() + face_count - 1).map(advance_window).collect();
    }
    Ok(weights)
}

/// The weight of each sum of the kept dice, from the minimum.
///
/// Faces are assigned to dice in descending order. Once every kept rank has a face, the sum is final, and the
/// remaining dice may show that face or any lower one.
fn compute_kept_sum_weights(pool: &Pool, budget: &mut StepBudget) -> Result<Vec<BigUint>, String> {
    let (dice_count, Range { start, end }) = (pool.count as usize, pool.compute_kept_ranks());
    let (start, end) = (start as usize, end as usize);
    if start == end {
        return Ok(vec![BigUint::one()]);
    }
    // Faces are symmetric, so the lowest dice are computed as the highest, which takes fewer states.
    let is_mirrored = dice_count - start < end;
    let (start, end) = if is_mirrored { (dice_count - end, dice_count - start) } else { (start, end) };
    let (face_count, min_face) = (pool.die.face_count() as usize, pool.die.min_face());
    let sum_count = (end - start) * (pool.die.max_face() - min_face) as usize + 1;
    budget.add_steps(&[
        face_count as u64,
        end as u64,
        (sum_count * end / 8) as u64 + dice_count as u64 * (4 + count_weight_words(pool)),
    ])?;
    let mut final_weights = vec![BigUint::zero(); sum_count];
    let binomials: Vec<_> =
        (0..end).map(|assigned_count| compute_binomials((dice_count - assigned_count) as u32)).collect();
    // Indexed by the number of dice that have a face, and keyed by the sum of those that are kept.
    let mut partial_weights = vec![BTreeMap::<usize, BigUint>::new(); end];
    partial_weights[0].insert(0, BigUint::one());
    for (lower_face_count, face) in (0..face_count).rev().zip(pool.die.iter_faces().rev()) {
        let offset = (face - min_face) as usize;
        for assigned_count in (0..end).rev() {
            let (needed_count, remaining_count) = (end - assigned_count, dice_count - assigned_count);
            let compute_kept_sum = |added_count: usize| {
                (assigned_count + added_count).saturating_sub(assigned_count.max(start)) * offset
            };
            let completion_count: BigUint = (needed_count..=remaining_count)
                .map(|added_count| {
                    &binomials[assigned_count][added_count]
                        * BigUint::from(lower_face_count).pow((remaining_count - added_count) as u32)
                })
                .sum();
            let (current_weights, successor_weights) = partial_weights.split_at_mut(assigned_count + 1);
            for (sum, weight) in &current_weights[assigned_count] {
                final_weights[sum + compute_kept_sum(needed_count)] += weight * &completion_count;
                for added_count in 1..needed_count {
                    *successor_weights[added_count - 1]
                        .entry(sum + compute_kept_sum(added_count))
                        .or_default() += weight * &binomials[assigned_count][added_count];
                }
            }
        }
    }
    if is_mirrored {
        final_weights.reverse();
    }
    Ok(final_weights)
}
