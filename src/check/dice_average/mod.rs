//! Checks dice averages: `13 (2d8 + 4)`, `2d8 + 4 (13)` in a book that uses that order, and "Average" columns.

mod columns;
mod labels;
mod pairs;

use rayon::prelude::*;

use super::{CheckOutput, Prose};
use crate::finding::{Code, Finding, Severity};
use crate::number::Rounding;
use crate::source::Span;
use labels::{ScoreIndex, has_quantity_word, is_scale_step};
use pairs::{AveragePair, StatedAverage, find_pairs};

/// A number adjacent to a dice expression is not its average.
pub(super) static DICE_AVERAGE: Code = Code {
    name: "dice-average",
    severity: Severity::Warning,
    explanation: "The number next to a dice expression is not its average: `341 (22d20 + 10)` should be 241. Either \
        the number or the dice was changed alone.\n\n\
        A half may be rounded either way, unless `rules.yaml` declares `rounding` or the book nearly always \
        rounds one way. If the number is something else, put `<!-- waive dice-average: why -->` after it.",
};

/// The number of pairs that establish a convention of the book.
const MIN_CONVENTION_COUNT: usize = 8;

pub(super) fn check_dice_averages(prose: &Prose, output: &mut CheckOutput) {
    let comma = prose.book.rules.locale.comma();
    let passages = prose.passages.par_iter().enumerate();
    let pairs: Vec<_> =
        passages.flat_map_iter(|(index, passage)| find_pairs(index, &passage.text, comma)).collect();
    let get_text = |pair: &AveragePair| &*prose.passages[pair.passage_index].text;
    let declared_rounding = prose.book.rules.file.rounding.map(|rounding| vec![rounding]);
    let half_roundings = declared_rounding.clone().unwrap_or_else(|| infer_half_roundings(&pairs));
    let other_roundings = declared_rounding.unwrap_or_else(|| vec![Rounding::Down, Rounding::Up]);
    let select_roundings =
        |average: &StatedAverage| if average.has_half_mean() { &half_roundings } else { &other_roundings };
    let count_near_and_total = |is_dice_first: bool| {
        let iter_pairs = || pairs.iter().filter(move |pair| pair.is_dice_first == is_dice_first);
        (iter_pairs().filter(|pair| pair.average.is_near_mean()).count(), iter_pairs().count())
    };
    // A number before its dice is an average by default; a number after them, only if the book has that convention.
    let is_convention = [
        matches!(count_near_and_total(false), (near_count, total_count) if total_count < MIN_CONVENTION_COUNT || near_count * 2 >= total_count),
        matches!(count_near_and_total(true), (near_count, total_count) if near_count >= 3 && near_count * 4 >= total_count * 3),
    ];
    let has_averages = pairs.iter().any(|pair| pair.average.is_near_mean());
    let has_shorthand_averages = pairs.iter().any(|pair| pair.is_shorthand && pair.average.is_near_mean());
    let scores = ScoreIndex::new(&pairs, get_text);
    for (index, pair) in pairs.iter().enumerate() {
        let text = get_text(pair);
        let is_quantity = has_quantity_word(text, pair);
        // The number in `Ammo 6 (d10)` or `Map 2 (3D)` is ambiguous unless the book has averages of that form.
        let has_precedent = match pair.average.dice.as_plain_pool() {
            Some(_) if pair.is_shorthand => has_shorthand_averages,
            Some(pool) if pool.count == 1 => has_averages,
            _ => true,
        };
        let is_inferred =
            is_convention[usize::from(pair.is_dice_first)] && has_precedent && !scores.contains(text, pair);
        if !(is_quantity || is_inferred) || is_scale_step(&pairs, index, text, is_quantity) {
            continue;
        }
        output.example_count += 1;
        output.verified_ranges.push((pair.passage_index, pair.range.clone()));
        let roundings = select_roundings(&pair.average);
        if !pair.average.matches_mean(roundings) {
            let span = prose.resolve_span(pair.passage_index, pair.number_range.clone());
            output.findings.push(report_average(&pair.average, roundings, span));
        }
    }
    for table in &prose.tables {
        for (average, span) in columns::find_average_columns(table.table, comma).into_iter().flatten() {
            output.checked_tables.push(table.span);
            let roundings = select_roundings(&average);
            output.findings.extend(
                (!average.matches_mean(roundings)).then(|| report_average(&average, roundings, span)),
            );
        }
    }
}

fn report_average(average: &StatedAverage, roundings: &[Rounding], span: Span) -> Finding {
    let StatedAverage { stated, dice, mean, .. } = average;
    let mut expected: Vec<_> = roundings.iter().map(|&rounding| mean.round(rounding).to_string()).collect();
    expected.dedup();
    let message = format!("the average of {dice} is {}, not {stated}", expected.join(" or "));
    DICE_AVERAGE.create_finding(span, message).with_working([format!("{dice} averages {mean}")])
}

/// Returns the direction in which the book nearly always rounds a half, or both directions if there is none.
fn infer_half_roundings(pairs: &[AveragePair]) -> Vec<Rounding> {
    let iter_rounded_pairs =
        || pairs.iter().filter(|pair| pair.average.has_half_mean() && pair.average.is_near_mean());
    let down_count = iter_rounded_pairs().filter(|pair| pair.average.stated < pair.average.mean).count();
    let up_count = iter_rounded_pairs().filter(|pair| pair.average.stated > pair.average.mean).count();
    if down_count >= MIN_CONVENTION_COUNT && up_count * 5 <= down_count {
        vec![Rounding::Down]
    } else if up_count >= MIN_CONVENTION_COUNT && down_count * 5 <= up_count {
        vec![Rounding::Up]
    } else {
        vec![Rounding::Down, Rounding::Up]
    }
}
