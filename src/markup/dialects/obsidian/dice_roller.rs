//! The Dice Roller plug-in. A roll is printed as its formula, and a roll on a table as a link to that table.

use crate::dice::{SearchMode, StepBudget, find_dice};
use crate::finding::UNPARSED_MARKUP;
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::ScannedText;
use crate::number::{Number, Rounding};

const PREFIXES: [&str; 4] = ["dice:", "dice+:", "dice-:", "dice-mod:"];

pub(super) fn lower_rolls(rewriter: &mut Rewriter, scanned: &ScannedText) {
    for (range, code) in scanned.iter_code_spans() {
        let Some(roll) = PREFIXES.iter().find_map(|prefix| code.strip_prefix(prefix)).map(str::trim) else {
            continue;
        };
        let (formula, flags) = roll.split_once('|').unwrap_or((roll, ""));
        let formula = formula.trim_end_matches(['\\', ' ']);
        let label =
            flags.split_once("text(").and_then(|(_, rest)| rest.rsplit_once(')')).map(|(label, _)| label);
        if let Some((target, _)) = roll.split_once("[[").and_then(|(_, rest)| rest.split_once("]]")) {
            let target = if target.contains("#^") { target.into() } else { target.replace('^', "#^") };
            rewriter.replace(range, format!("[[{target}]]"));
        } else if label.is_none()
            && flags.contains("avg")
            && let Some(average) = compute_average(formula)
        {
            rewriter.replace(range, average.to_string());
        } else if let Some(text) = label.or(Some(formula).filter(|formula| has_dice(formula))) {
            let text_range = rewriter.get_range(text);
            rewriter.remove(range.start..text_range.start);
            rewriter.remove(text_range.end..range.end);
        } else if formula.starts_with('#') {
            let message = "a roll on the notes with a tag is printed as code";
            rewriter.report(&UNPARSED_MARKUP, range, message, "replace it with a table");
        }
    }
    // The header of a lookup table gives its roll without backticks.
    for offset in scanned.find_in_prose(PREFIXES[0]) {
        let (line, line_rest) = (scanned.get_line(offset), scanned.get_line_rest(offset));
        let roll = line_rest[PREFIXES[0].len()..].trim_start();
        let starts_row = line.content.trim_start_matches(['|', ' ']).as_ptr() == line_rest.as_ptr();
        if starts_row && roll.split_once('|').is_some_and(|(formula, _)| has_dice(formula)) {
            rewriter.remove(offset..rewriter.get_range(roll).start);
        } else if let Some((length, average)) = measure_annotated_roll(roll) {
            rewriter.remove(offset..rewriter.get_range(roll).start + length);
            average.into_iter().for_each(|average| rewriter.insert(offset, format!("{average} ")));
        }
    }
}

/// A stat block may give a roll without backticks before the text that it stands for, as in `dice: 1d4|avg (1d4)` or
/// `dice: d20+6 (+6)`. Returns the length up to the parenthesis, and the average if it is requested.
fn measure_annotated_roll(text: &str) -> Option<(usize, Option<Number>)> {
    let (roll, rest) = text.split_once(" (")?;
    let (formula, flags) = roll.split_once('|').unwrap_or((roll, ""));
    let average = compute_average(formula.trim_end_matches('\\'))?;
    let is_average = flags.starts_with("avg") && !flags.contains(' ');
    let repeats_bonus = flags.is_empty()
        && formula.strip_prefix("d20").is_some_and(|bonus| !bonus.is_empty() && rest.starts_with(bonus));
    (is_average || repeats_bonus).then(|| (roll.len() + 1, is_average.then_some(average)))
}

/// The plug-in rounds an average down.
fn compute_average(formula: &str) -> Option<Number> {
    let dice_match =
        find_dice(formula, SearchMode::Expected).next().filter(|found| found.range.len() == formula.len())?;
    Some(dice_match.dice.ok()?.compute_mean(&mut StepBudget::default()).ok()?.round(Rounding::Down))
}

fn has_dice(formula: &str) -> bool {
    formula.as_bytes().windows(2).any(|pair| matches!(pair, [b'd' | b'D', b'0'..=b'9' | b'%' | b'F' | b'[']))
}
