//! The arithmetic and the number formats of `$[…]`.

use ecow::EcoString;

use crate::document::ListMarker;
use crate::formula::{EvalResult, Evaluator, Formula, Globals, Identifier, Scope, Value};
use crate::locale::{Comma, Locale};
use crate::number::{Number, Rounding};
use crate::source::{MappedText, Span};

const OPERATORS: [char; 8] = ['+', '-', '*', '/', '^', '(', ')', ','];

/// A scope without names: the values of variables are substituted before the formula is parsed, because their names
/// may contain spaces and are case-sensitive.
struct EmptyGlobals;

impl Globals for EmptyGlobals {
    fn resolve_name(&self, _: &Identifier, _: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        Ok(None)
    }

    fn list_names(&self) -> Vec<EcoString> {
        Vec::new()
    }

    fn rounding(&self) -> Option<Rounding> {
        Some(Rounding::Nearest)
    }

    fn locale(&self) -> Locale {
        Locale::default()
    }

    fn validate_presence_test(&self, _: Span, _: bool) -> EvalResult<()> {
        Ok(())
    }

    fn is_incomplete(&self) -> bool {
        false
    }
}

/// Returns the text of `expression`, or `None` if it is invalid or `get_value` has no number for one of its names.
pub(super) fn evaluate_expression(
    expression: &str,
    get_value: &mut impl FnMut(&str) -> Option<EcoString>,
) -> Option<String> {
    let call = expression.strip_suffix(')').and_then(|call| call.split_once('('));
    match call.map(|(function, argument)| (function.trim(), argument)) {
        Some((function, argument)) if function.starts_with("to") || function.starts_with("sign") => {
            format_number(function, &evaluate_number(argument, get_value)?)
        }
        _ => Some(evaluate_number(expression, get_value)?.to_string()),
    }
}

fn evaluate_number(
    expression: &str,
    get_value: &mut impl FnMut(&str) -> Option<EcoString>,
) -> Option<Number> {
    let mut formula = String::new();
    for part in expression.split_inclusive(OPERATORS) {
        let operand = part.trim_end_matches(OPERATORS);
        let operator = &part[operand.len()..];
        if operand.trim().is_empty() || operator == "(" {
            formula.push_str(part);
        } else {
            let parse_number = |text: &str| Number::parse_with_format(text, Comma::Thousands);
            let number = parse_number(operand).or_else(|| parse_number(&get_value(operand.trim())?))?;
            formula.push_str(&format!("({number}){operator}"));
        }
    }
    let formula = Formula::parse(&MappedText::from_generated(formula, Span::DETACHED)).ok()?;
    match Evaluator::new(&EmptyGlobals).evaluate(&formula, &Scope::Book) {
        Ok(Value::Number(number, _)) => Some(number),
        _ => None,
    }
}

fn format_number(function: &str, number: &Number) -> Option<String> {
    let letter_case = ["Upper", "Lower", "Caps"].into_iter().find(|suffix| function.ends_with(suffix));
    let integer = number.to_i64().and_then(|integer| u64::try_from(integer).ok());
    let text = match function.strip_suffix(letter_case.unwrap_or_default())? {
        "sign" => if number.is_negative() { "-" } else { "+" }.into(),
        "signed" => number.format_signed(),
        "toRomans" => ListMarker::UpperRoman.format_number(integer?),
        "toChar" => ListMarker::UpperAlpha.format_number(integer?),
        "toWords" => spell_integer(integer?)?,
        _ => return None,
    };
    let capitalize = |word: &str| word[..1].to_uppercase() + &word[1..];
    Some(match letter_case {
        Some("Upper") => text.to_uppercase(),
        Some("Lower") => text.to_lowercase(),
        Some(_) => text.split_inclusive(' ').map(capitalize).collect(),
        None => text,
    })
}

/// Spells `integer` in English, as Homebrewery does in a brew of any language.
fn spell_integer(integer: u64) -> Option<String> {
    let words = Locale::from_tag(Some("en")).load_number_words()?;
    if let Some(word) = words.spell_value(&integer.to_string()) {
        return Some(word.into());
    }
    if integer < 100 {
        return Some(format!("{}-{}", spell_integer(integer / 10 * 10)?, spell_integer(integer % 10)?));
    }
    let unit = [1_000_000_000, 1_000_000, 1000, 100].into_iter().find(|unit| *unit <= integer)?;
    let text = format!("{} {}", spell_integer(integer / unit)?, words.spell_multiplier(&unit.to_string())?);
    Some(match integer % unit {
        0 => text,
        remainder @ ..100 => format!("{text} and {}", spell_integer(remainder)?),
        remainder => format!("{text} {}", spell_integer(remainder)?),
    })
}
