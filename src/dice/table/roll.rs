//! The roll of a table, and its extraction from a header or a sentence.

use std::fmt;
use std::sync::Arc;

use crate::dice::{
    Dice, DiceMatch, Die, Distribution, NotationError, Pool, RollRange, SearchMode, StepBudget, find_dice,
};
use crate::locale::VOCABULARY;
use crate::number::Number;

/// The largest magnitude of a table's result, which keeps arithmetic on ranges from overflowing.
const MAX_RESULT: u64 = 1 << 40;

/// A dice expression with integer results.
#[derive(Debug, Clone, PartialEq)]
pub struct TableRoll {
    /// The expression.
    pub dice: Dice,
    /// The lowest and the highest result.
    pub bounds: RollRange,
    /// The results in ascending order, if they may have gaps: a d66 never gives 17.
    sparse_results: Option<Arc<[i64]>>,
}

/// The roll specified in a header or a sentence.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedRoll {
    /// The roll.
    pub roll: TableRoll,
    /// Whether it has a non-constant modifier, as in `d6+` or `2d6 + Wits`.
    pub has_unknown_modifier: bool,
    /// Whether the text contains only the dice, "roll" and its synonyms.
    pub is_whole_text: bool,
}

impl TableRoll {
    /// Returns `None` unless the results of `dice` are integers that can be computed.
    pub(super) fn new(dice: Dice) -> Option<Self> {
        let to_result =
            |number: &Number| number.to_i64().filter(|result| result.unsigned_abs() <= MAX_RESULT);
        let budget = &mut StepBudget::default();
        if dice.is_contiguous() {
            let (low, high) = dice.compute_bounds(budget).ok()?;
            let bounds = RollRange { low: to_result(&low)?, high: to_result(&high)? };
            return Some(Self { dice, bounds, sparse_results: None });
        }
        let distribution = Distribution::new(&dice, budget).ok()?;
        let results: Arc<[i64]> = distribution.iter_results().map(to_result).collect::<Option<_>>()?;
        let bounds = RollRange { low: *results.first()?, high: *results.last()? };
        Some(Self { dice, bounds, sparse_results: Some(results) })
    }

    /// The sum of `count` dice with `sides` sides, if that is within the limits.
    pub fn from_sides(count: i64, sides: i64) -> Option<Self> {
        let pool = Pool::new(count.try_into().ok()?, Die::Numbered(sides.try_into().ok()?));
        Self::new(pool.check_limits().ok()?.into())
    }

    /// One [`Die::Digits`].
    pub(super) fn from_digits(digits: u32) -> Self {
        let die = Die::Digits(digits);
        Self {
            dice: Pool::new(1, die).into(),
            bounds: RollRange { low: die.min_face(), high: die.max_face() },
            sparse_results: Some(die.iter_faces().collect()),
        }
    }

    /// Shrinks `range` so that its ends are not in a gap of the results. `None` if nothing remains.
    pub(super) fn trim_range(&self, range: RollRange) -> Option<RollRange> {
        let Some(results) = &self.sparse_results else { return (range.low <= range.high).then_some(range) };
        let start = results.partition_point(|&result| result < range.low);
        let results_in_range = results.get(start..results.partition_point(|&result| result <= range.high))?;
        Some(RollRange { low: *results_in_range.first()?, high: *results_in_range.last()? })
    }
}

impl fmt::Display for TableRoll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.dice)
    }
}

impl NamedRoll {
    /// Returns the roll in `text`, if it has exactly one dice expression; an error if that expression is invalid.
    pub(super) fn find(text: &str) -> Option<Result<Self, NotationError>> {
        let mut matches = find_dice(text, SearchMode::Expected);
        let DiceMatch { range, dice } = matches.next().filter(|_| matches.next().is_none())?;
        let (preceding_text, following_text) =
            (text[..range.start].to_lowercase(), text[range.end..].to_lowercase());
        if following_text.trim_start().starts_with(['×', '*', '/']) || following_text.starts_with(" x ") {
            return None;
        }
        let roll = dice.and_then(|dice| {
            let has_selection = VOCABULARY.selection_cues.iter().any(|cue| following_text.contains(cue));
            let notation = if has_selection { &text[range.start..] } else { &text[range.clone()] };
            TableRoll::new(dice)
                .filter(|_| !has_selection)
                .ok_or_else(|| NotationError::Unsupported(notation.into()))
        });
        let roll = match roll {
            // `0d6` and `d1` are constant, so they cannot select a row.
            Ok(roll) if roll.bounds.low == roll.bounds.high => return None,
            Ok(roll) => roll,
            Err(error) => return Some(Err(error)),
        };
        let has_unknown_modifier = following_text.trim_start().starts_with(['-', '−', '±'])
            || VOCABULARY
                .unknown_modifier_cues
                .iter()
                .chain(&["+"])
                .any(|cue| preceding_text.contains(cue) || following_text.contains(cue));
        let is_whole_text = [&preceding_text, &following_text]
            .into_iter()
            .flat_map(|part| part.split(|character: char| !character.is_alphanumeric()))
            .all(|word| matches!(word, "" | "result") || VOCABULARY.roll_headers.contains(&word));
        Some(Ok(Self { roll, has_unknown_modifier, is_whole_text }))
    }
}
