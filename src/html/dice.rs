//! Finds dice expressions in text, and serializes them for `templates/site/scripts/dice.js`.

use std::ops::Range;

use serde_json::{Value, json};

use crate::dice::{Dice, DiceNode, Die, Modifier, SearchMode, find_dice};
use crate::document::{Inline, InlineKind, to_plain_text};
use crate::number::Arithmetic;

/// The bytes at the start and at the end of an inline that belong to an expression which continues in its
/// neighbour, as in `**1d6** × 10`. They are not marked, since they are only part of a roll.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct SplitDice {
    prefix_length: usize,
    suffix_length: usize,
}

impl SplitDice {
    /// The bytes that either `self` or `other` excludes.
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            prefix_length: self.prefix_length.max(other.prefix_length),
            suffix_length: self.suffix_length.max(other.suffix_length),
        }
    }

    /// The value for each of `inlines`. Empty if no operator is at a boundary between them.
    pub(super) fn find_all(inlines: &[Inline], has_local_letters: bool) -> Vec<Self> {
        const OPERATORS: [char; 8] = ['+', '−', '-', '–', '×', '*', 'x', '/'];
        let has_edge_operator = |inline: &Inline| {
            matches!(&inline.kind, InlineKind::Text(text)
                if text.trim_start().starts_with(OPERATORS) || text.trim_end().ends_with(OPERATORS))
        };
        if inlines.len() < 2 || !inlines.iter().any(has_edge_operator) {
            return Vec::new();
        }
        let texts: Vec<_> = inlines.chunks(1).map(to_plain_text).collect();
        let joined_text = texts.concat();
        let matches = find_dice(&joined_text, SearchMode::Prose { has_local_letters });
        let ranges: Vec<_> = matches.map(|dice_match| dice_match.range).collect();
        let find_range_across = |offset: usize| {
            ranges
                .get(ranges.partition_point(|range| range.end <= offset))
                .filter(|range| range.start < offset)
        };
        let mut end = 0;
        let measure_split = |text: &String| {
            let start = end;
            end += text.len();
            Self {
                prefix_length: find_range_across(start).map_or(0, |range| range.end - start),
                suffix_length: find_range_across(end).map_or(0, |range| end - range.start),
            }
        };
        texts.iter().map(measure_split).collect()
    }
}

/// Returns the range and the `data-roll` attribute of each expression in `text` that the script fully supports.
pub(super) fn find_rolls(
    text: &str,
    has_local_letters: bool,
    split: SplitDice,
) -> impl Iterator<Item = (Range<usize>, String)> {
    let matches = find_dice(text, SearchMode::Prose { has_local_letters });
    let max_end = text.len().saturating_sub(split.suffix_length);
    matches
        .filter(move |dice_match| {
            dice_match.range.start >= split.prefix_length && dice_match.range.end <= max_end
        })
        .filter_map(|dice_match| {
            // Single quotes need no escapes in this JSON, which contains none of the author's text.
            Some((dice_match.range, format!(" data-roll='{}'", serialize_roll(&dice_match.dice.ok()?)?)))
        })
}

/// `dice` as the script's `Roll`. `None` unless it only adds, subtracts and multiplies pools and integers.
pub(super) fn serialize_roll(dice: &Dice) -> Option<Value> {
    match dice.node() {
        DiceNode::Constant(number) => number.to_i64().map(Value::from),
        DiceNode::Pool(pool) => {
            let mut json = match pool.die {
                Die::Numbered(sides) => json!({ "count": pool.count, "sides": sides }),
                Die::Fate => json!({ "count": pool.count, "sides": 3, "lowest": -1 }),
                Die::Digits(_) => {
                    json!({ "count": pool.count, "digits": Value::from_iter(pool.die.iter_digit_sides()) })
                }
            };
            if !pool.modifiers.is_empty() {
                json["modifiers"] = Value::from_iter(pool.modifiers.iter().map(|modifier| match modifier {
                    Modifier::KeepHighest(count) => json!({ "keep": "highest", "count": count }),
                    Modifier::KeepLowest(count) => json!({ "keep": "lowest", "count": count }),
                }));
            }
            Some(json)
        }
        DiceNode::Arithmetic(
            operator @ (Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply),
            left,
            right,
        ) => Some(
            json!({ "operator": operator.symbol(), "left": serialize_roll(left)?, "right": serialize_roll(right)? }),
        ),
        _ => None,
    }
}
