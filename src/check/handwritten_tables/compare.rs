//! Compares the text of one cell with a value.

use ecow::EcoString;

use crate::data::tokenize_text;
use crate::dice::Dice;
use crate::formula::{Evaluator, Formula, Identifier, Scope, Value};
use crate::locale::Locale;
use crate::number::Number;
use crate::source::{MappedText, Span};

/// The result of comparing a cell with its expected value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CellComparison {
    Equal,
    Different,
    /// A short phrase that differs. This is an error only if the rest of the column matches the data verbatim.
    WordingDiffers,
    /// Not a comparable value: a paraphrase, or an annotation instead of a number.
    Unparsed,
}

/// The maximum word count of a phrase. Longer text is a sentence, which may be paraphrased.
const MAX_PHRASE_WORDS: usize = 4;

/// The number of sample assignments on which two formulas must agree.
const SAMPLE_COUNT: i64 = 8;

pub(super) fn compare_cell(
    cell_text: &str,
    value: &Value,
    entry: &Value,
    evaluator: &mut Evaluator,
) -> CellComparison {
    let cell_text = cell_text.trim_end_matches(['*', '†', '‡']).trim();
    let to_comparison = |is_equal| if is_equal { CellComparison::Equal } else { CellComparison::Different };
    let is_dash = cell_text.chars().all(|c| "-–—".contains(c));
    if let Value::Formula(formula, _) = value {
        return compare_formulas(cell_text, formula, entry, evaluator)
            .map_or(CellComparison::Unparsed, to_comparison);
    }
    let Ok(printable) = evaluator.resolve_printable(value.clone()) else { return CellComparison::Unparsed };
    let (expected_text, locale) = (printable.to_string(), evaluator.get_locale());
    match (&printable, evaluator.coerce_to_numeric(printable.clone())) {
        _ if expected_text == cell_text => CellComparison::Equal,
        (Value::Bool(expected), _) => {
            let actual = if is_dash { Some(false) } else { locale.parse_boolean(cell_text) };
            actual.map_or(CellComparison::Unparsed, |actual| to_comparison(actual == *expected))
        }
        (blank, _) if blank.is_empty() && is_dash => CellComparison::Equal,
        (blank, _) if blank.is_empty() => compare_text(cell_text, ""),
        (_, Ok(Value::Number(number, _))) => compare_numbers(cell_text, &number, is_dash, locale),
        (_, Ok(Value::Dice(dice))) => match Dice::parse(cell_text) {
            Some(actual) => to_comparison(actual == dice),
            None if cell_text.parse::<Number>().is_ok() => CellComparison::Different,
            None => CellComparison::Unparsed,
        },
        _ => {
            let formula = parse_formula(&expected_text).filter(|_| {
                expected_text.contains(['+', '(', '*', '/']) && expected_text.contains(char::is_numeric)
            });
            formula
                .and_then(|formula| compare_formulas(cell_text, &formula, entry, evaluator))
                .map_or_else(|| compare_text(cell_text, &expected_text), to_comparison)
        }
    }
}

fn compare_numbers(cell_text: &str, number: &Number, is_dash: bool, locale: Locale) -> CellComparison {
    let parse_candidates = |text| Number::parse_candidates(text, locale).into_iter();
    let digits = cell_text.trim_matches(|c: char| c.is_alphabetic() || " .×$£€%".contains(c));
    if parse_candidates(cell_text).chain(parse_candidates(digits)).any(|actual| actual == *number)
        || is_dash && number.is_zero()
    {
        CellComparison::Equal
    } else if parse_candidates(cell_text).next().is_some() || Dice::parse(cell_text).is_some() {
        CellComparison::Different
    } else if is_dash || parse_candidates(digits).next().is_some() {
        // The cell may use a different unit from the data.
        CellComparison::WordingDiffers
    } else {
        CellComparison::Unparsed
    }
}

/// Compares the items of two lists, and the words of each item, in any order and letter case, so that
/// `+1 Might, Wits +2` matches `Wits +2, Might +1`.
fn compare_text(cell_text: &str, expected_text: &str) -> CellComparison {
    let (actual, expected) = (tokenize_items(cell_text), tokenize_items(expected_text));
    let count_tokens = |items: &[ListItemTokens]| {
        items.iter().map(|(words, numbers)| words.len() + numbers.len()).sum::<usize>()
    };
    if actual == expected {
        CellComparison::Equal
    } else if actual.len() > 1
        && actual.iter().map(|(words, _)| words).eq(expected.iter().map(|(words, _)| words))
    {
        CellComparison::Different
    } else if count_tokens(&actual).max(count_tokens(&expected)) <= MAX_PHRASE_WORDS {
        CellComparison::WordingDiffers
    } else {
        CellComparison::Unparsed
    }
}

/// The sorted words of one item of a list, and its numbers.
type ListItemTokens = (Vec<EcoString>, Vec<Number>);

fn tokenize_items(text: &str) -> Vec<ListItemTokens> {
    let tokenize_item = |text: &str| {
        let mut item = ListItemTokens::default();
        for word in text.split_whitespace().map(|word| word.trim_matches(['(', ')', '.', ':'])) {
            match word.parse() {
                Ok(number) => item.1.push(number),
                Err(_) => item.0.extend(tokenize_text(word)),
            }
        }
        item.0.sort_unstable();
        item
    };
    let mut items: Vec<_> = text.split(", ").flat_map(|part| part.split("; ")).map(tokenize_item).collect();
    items.sort_unstable();
    items
}

fn parse_formula(text: &str) -> Option<Formula> {
    Formula::parse(&MappedText::from_generated(text, Span::DETACHED)).ok()
}

/// Whether `cell_text` is equivalent to `formula`, tested on sample values of their unbound names. Returns `None` if
/// either cannot be evaluated.
fn compare_formulas(
    cell_text: &str,
    formula: &Formula,
    entry: &Value,
    evaluator: &mut Evaluator,
) -> Option<bool> {
    let cell_formula = parse_formula(cell_text)?;
    let scope = Scope::from_item(entry);
    // A single word, such as "varies", is a formula only if it is a defined name.
    let is_known = |name: &&Identifier| {
        evaluator.resolve_name(name, &scope).is_ok()
            || formula
                .collect_root_names()
                .iter()
                .any(|formula_name| formula_name.normalized == name.normalized)
    };
    if cell_formula.is_path() && !cell_formula.collect_root_names().iter().all(is_known) {
        return None;
    }
    let mut unknowns: Vec<_> =
        cell_formula.collect_root_names().into_iter().chain(formula.collect_root_names()).collect();
    unknowns.retain(|name| {
        evaluator.resolve_name(name, &scope).and_then(|value| evaluator.coerce_to_numeric(value)).is_err()
    });
    for sample in 1..=SAMPLE_COUNT {
        // Pseudorandom values of varying magnitude expose differences in `min` and rounding.
        let generate_value = |index: i64| {
            Value::from(2 + (index * index * 31 + index * sample * 17 + sample * 7) % (sample * 12 + 1))
        };
        let values: Vec<_> = unknowns
            .iter()
            .zip(1..)
            .map(|(name, index)| (name.normalized.clone(), generate_value(index)))
            .collect();
        let scope = Scope::Bindings(&values, &scope);
        let (actual, expected) =
            (evaluator.evaluate(&cell_formula, &scope).ok()?, evaluator.evaluate(formula, &scope).ok()?);
        if !evaluator.is_equal(actual, expected).ok()? {
            return Some(false);
        }
    }
    Some(true)
}
