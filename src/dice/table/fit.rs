//! Infers a table's roll from its ranges, and checks their coverage.

use super::{CoverageError, RangeCoverage, RollHeader, RollTable, TableRoll};
use crate::dice::{Dice, Die, Pool, RollRange};
use crate::number::{Arithmetic, Number};

impl RollTable<'_> {
    /// The roll whose results the ranges list, if the header, the context or the ranges determine it.
    pub fn infer_roll(&self) -> Option<TableRoll> {
        let find_spanning_roll = |roll: &TableRoll| {
            self.list_interpretations(roll).into_iter().find(|roll| roll.bounds == self.extent)
        };
        let stated_roll = match &self.header {
            RollHeader::Named(named_roll) => named_roll.roll.clone(),
            RollHeader::Invalid(_) => return None,
            _ => match (&self.context_roll, self.find_exact_roll()) {
                // The context specifies one roll and the ranges match another, so the roll is ambiguous.
                (Some(named_roll), Some(_)) if find_spanning_roll(named_roll).is_none() => return None,
                (named_roll, exact_roll) => named_roll.clone().or(exact_roll)?,
            },
        };
        Some(find_spanning_roll(&stated_roll).unwrap_or(stated_roll))
    }

    /// The stated roll, if any, and how the ranges cover it. `None` if they are too irregular for a roll table.
    pub fn check_coverage(&self) -> Option<(Option<TableRoll>, RangeCoverage)> {
        let named_roll =
            if let RollHeader::Named(named_roll) = &self.header { Some(named_roll) } else { None };
        let open_end_count = self
            .count_ranges(|range| range.low == i64::MIN)
            .max(self.count_ranges(|range| range.high == i64::MAX));
        // Rows such as `7+`, `10+` and `12+` are thresholds, and several apply at once.
        let repeats_open_end =
            self.has_repeated_range(|range| range.low == i64::MIN || range.high == i64::MAX);
        if open_end_count > 1 + usize::from(repeats_open_end) {
            return None;
        }
        let stated_roll = match named_roll {
            Some(named_roll) => Some(named_roll.roll.clone()),
            None => (self.context_roll.clone().or_else(|| self.infer_incomplete_d100()))
                .filter(|_| self.find_exact_roll().is_none()),
        };
        let candidates = match &stated_roll {
            Some(stated_roll) => self.list_interpretations(stated_roll),
            None => {
                let may_be_d66 = self.extent.low >= 11 && self.extent.high <= 66;
                TableRoll::from_sides(1, 100)
                    .into_iter()
                    .chain(may_be_d66.then(|| TableRoll::from_digits(66)))
                    .collect()
            }
        };
        let find_best_coverage = |is_bounded: bool| {
            let coverages =
                candidates.iter().map(|roll| (roll, RangeCoverage::new(&self.ranges, roll, is_bounded)));
            coverages.min_by_key(|(_, coverage)| coverage.errors.len())
        };
        let is_bounded = stated_roll.is_some()
            && open_end_count == 0
            && named_roll.is_none_or(|named_roll| !named_roll.has_unknown_modifier);
        let (roll, mut coverage) = find_best_coverage(is_bounded)?;
        let exceeds_roll = coverage.errors.iter().any(|error| matches!(error, CoverageError::OutOfRange(..)));
        if exceeds_roll && (named_roll.is_none() || self.has_context_modifier()) {
            coverage = find_best_coverage(false)?.1;
        }
        coverage.errors.retain(|error| match error {
            // In a table with `10+`, a row for 20 denotes the natural roll and is not an overlap.
            CoverageError::Overlap(RollRange { low, high }, ..) => {
                !(open_end_count > 0 && low == high && [roll.bounds.low, roll.bounds.high].contains(low))
            }
            CoverageError::Gap(..) => !self.has_text_cells,
            CoverageError::OutOfRange(..) => true,
        });
        // A dice-only header on the first column identifies a roll table. Other columns require a lower error rate.
        let has_wide_ranges = self.count_ranges(|range| range.low < range.high) > 0;
        let boundaries_per_error = match (
            self.is_in_first_column(),
            named_roll.is_some_and(|named_roll| named_roll.is_whole_text),
        ) {
            (true, true) => 2,
            (true, false) | (false, true) => 3,
            (false, false) => 4 + 3 * usize::from(!has_wide_ranges),
        };
        let is_regular = self.ranges.len() > 1
            && coverage.invalid_boundary_count * boundaries_per_error <= coverage.boundary_count;
        (is_regular && !self.is_sparse_selection(roll, &coverage))
            .then(|| (stated_roll.map(|_| roll.clone()), coverage))
    }

    /// A common roll that the ranges cover without an error.
    pub fn find_exact_roll(&self) -> Option<TableRoll> {
        let RollRange { low, high } = self.extent;
        let roll = match (low, high) {
            (11, 66) => TableRoll::from_digits(66),
            (1, 4 | 6 | 8 | 10 | 12 | 20 | 30 | 50) => TableRoll::from_sides(1, high)?,
            (1, _) if high % 100 == 0 => TableRoll::from_sides(1, high)?,
            (2..=4, _) if high % low == 0 && [4, 6, 8, 10, 12, 20].contains(&(high / low)) => {
                TableRoll::from_sides(low, high / low)?
            }
            _ => return None,
        };
        RangeCoverage::new(&self.ranges, &roll, true).errors.is_empty().then_some(roll)
    }

    fn count_ranges(&self, predicate: impl Fn(RollRange) -> bool) -> usize {
        self.ranges.iter().filter(|(range, _)| predicate(*range)).count()
    }

    /// Whether the first column lists a range twice that satisfies `predicate`, which no kind of table does on purpose.
    fn has_repeated_range(&self, predicate: impl Fn(RollRange) -> bool) -> bool {
        self.is_in_first_column()
            && self.ranges.windows(2).any(|pair| pair[0].0 == pair[1].0 && predicate(pair[0].0))
    }

    /// Returns a d100 for a table headed "Roll" whose ranges start at 1 and end in `70..100`, which matches no other
    /// die.
    fn infer_incomplete_d100(&self) -> Option<TableRoll> {
        let is_incomplete = self.extent.low == 1
            && (70..100).contains(&self.extent.high)
            && self.count_ranges(|range| range.low < range.high) * 2 > self.ranges.len();
        let is_d100 = self.header == RollHeader::Generic && is_incomplete && !self.has_context_modifier();
        TableRoll::from_sides(1, 100).filter(|_| is_d100)
    }

    /// Returns `stated_roll`, followed by the alternative interpretations of its dice that `extent` suggests.
    fn list_interpretations(&self, stated_roll: &TableRoll) -> Vec<TableRoll> {
        let RollRange { low, high } = self.extent;
        let shift_die = |sides: u32, offset: i64| {
            let die = Dice::from(Pool::new(1, Die::Numbered(sides)));
            TableRoll::new(Dice::apply_operator(Arithmetic::Add, die, Number::from(offset).into()).ok()?)
        };
        let alternative_roll =
            stated_roll.dice.as_plain_pool().and_then(|pool| match (pool.count, pool.die) {
                // Rows that are numbered from below 11 cannot be digits.
                (1, die @ Die::Digits(_)) if low < die.min_face() => TableRoll::from_sides(1, die.max_face()),
                (1, Die::Numbered(sides @ (10 | 100 | 1000))) if low == 0 => shift_die(sides, -1),
                (2, Die::Numbered(10)) if high > 90 => TableRoll::from_sides(1, 100),
                (count @ 2..=3, Die::Numbered(sides @ 2..=9)) if low > 10 => {
                    Some(TableRoll::from_digits(sides * if count == 2 { 11 } else { 111 }))
                }
                _ => None,
            });
        // With a column for each die, or a two-way table, the rows are for one die alone.
        let single_die_roll = stated_roll.dice.to_count_and_die().and_then(|(count, die)| {
            let (count, sides) = match die {
                Die::Digits(_) => (die.iter_digit_sides().count(), die.iter_digit_sides().next()?),
                Die::Numbered(100) if count == 1 => (10, 10),
                Die::Numbered(sides) => (count as usize, sides),
                Die::Fate => return None,
            };
            let column_count = self.segments[0].grid.rows.last().map_or(0, Vec::len);
            let is_per_die = count > 1 && column_count > count && high <= sides.into();
            is_per_die.then(|| shift_die(sides, low.min(1) - 1))?
        });
        std::iter::once(stated_roll.clone()).chain(alternative_roll).chain(single_die_roll).collect()
    }

    /// Whether the table lists only a few notable results, such as 1 and 20, and the others have no effect.
    fn is_sparse_selection(&self, roll: &TableRoll, coverage: &RangeCoverage) -> bool {
        let count_missing_results = |error: &CoverageError| match error {
            CoverageError::Gap(gap, _) if gap.low < self.extent.high => gap.high - gap.low + 1,
            _ => 0,
        };
        let result_count = self.extent.high - self.extent.low.min(roll.bounds.low) + 1;
        coverage.errors.iter().map(count_missing_results).sum::<i64>() * 2 >= result_count
            && self.ranges.len() < 6
            && !self.has_repeated_range(|_| true)
    }
}
