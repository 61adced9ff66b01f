//! Checks claims: authored text that must match a computed value.

mod numerals;
mod spelled;

use std::ops::Range;

use super::ResolveWorker;
use crate::data::tokenize_text;
use crate::dice::Dice;
use crate::dice::{SearchMode, find_dice};
use crate::document::{ComputedValue, InlineKind, to_plain_text, visit_inlines};
use crate::finding::{Code, Severity};
use crate::formula::{Formula, Scope, Value};
use crate::locale::Locale;
use crate::number::Number;
use crate::source::Span;
use numerals::find_numerals;

/// A claim disagrees with the rules.
pub static STALE_CLAIM: Code = Code {
    name: "stale-claim",
    severity: Severity::Error,
    explanation: "A claim such as `[16](= hero.climb.score)` differs from the value that the rules compute. \
        Usually a rule changed and the example did not.\n\n\
        The finding shows the working. If the rules are right, `rulesmith check --fix` rewrites the claim; \
        reread the sentence around it afterwards.",
};

impl ResolveWorker<'_> {
    pub(super) fn check_claim(
        &mut self,
        claim: &ComputedValue,
        formula: &Formula,
        value: &Value,
        scope: &Scope<'_>,
    ) {
        let text = to_plain_text(&claim.content);
        let locale = self.resolver.rules.locale;
        let Some((mismatch_range, expected)) = find_mismatch(&text, value, locale) else { return };
        let source_span = find_source_span(claim, &text, &mismatch_range);
        let span = source_span.or(claim.claim).unwrap_or(claim.formula_span);
        let mut finding = STALE_CLAIM.create_finding(
            span,
            format!("the text says {}, the rules give {expected}", &text[mismatch_range]),
        );
        let origin = self.evaluator.find_origin(formula, scope);
        finding = finding.with_related_span(origin, "the rule").with_working(claim.working.iter().cloned());
        // `--fix` could delete the author's text if the numeral to replace is ambiguous.
        let is_unambiguous = match value {
            Value::Number(number, _) => {
                find_numerals(&text, 1, locale).is_some_and(|numerals| numerals[0].is_replaceable(number))
            }
            Value::Range(bounds) => {
                find_numerals(&text, 2, locale).is_some_and(|numerals| numerals[0].is_replaceable(&bounds.0))
            }
            _ => true,
        } || !text.contains(char::is_alphabetic);
        finding.details.replacement = source_span
            .filter(|_| is_unambiguous && !expected.is_empty() && !expected.contains(['\n', '[', ']', '|']))
            .map(|_| expected);
        self.findings.push(finding);
    }
}

/// Returns the byte range of `text` that differs from `value`, and its replacement in the same notation.
fn find_mismatch(text: &str, value: &Value, locale: Locale) -> Option<(Range<usize>, String)> {
    let numbers = match value {
        Value::Number(number, _) => vec![number.clone()],
        Value::Range(bounds) => vec![bounds.0.clone(), bounds.1.clone()],
        // An ambiguous comma is interpreted the same way in the value and in the claim.
        Value::Text(value_text, _) => Number::parse_localized(value_text, locale)
            .ok()
            .or(Number::parse_with_format(value_text, locale.comma()))
            .into_iter()
            .collect(),
        _ => Vec::new(),
    };
    if !numbers.is_empty()
        && find_dice(text, SearchMode::Prose { has_local_letters: false }).next().is_none()
        && let Some(numerals) = find_numerals(text, numbers.len(), locale)
    {
        let rewritten = numerals
            .iter()
            .zip(&numbers)
            .map(|(numeral, number)| (numeral.range.clone(), numeral.rewrite(number, locale)));
        return match rewritten
            .filter_map(|(range, replacement)| Some((range, replacement?)))
            .collect::<Vec<_>>()
            .as_slice()
        {
            [] => None,
            [single] => Some(single.clone()),
            [(first, low), .., (last, high)] => {
                Some((first.start..last.end, format!("{low}{}{high}", &text[first.end..last.start])))
            }
        };
    }
    let formatted = value.to_string();
    if let Some(expected) = Dice::parse(&formatted)
        && let [dice_match] = find_dice(text, SearchMode::Expected).collect::<Vec<_>>().as_slice()
    {
        let dice_text = &text[dice_match.range.clone()];
        let is_unspaced = dice_text.contains(['+', '-', '−']) && !dice_text.contains(' ');
        let replacement =
            if is_unspaced { expected.to_string().replace(' ', "") } else { expected.to_string() };
        return (dice_match.dice.as_ref().ok() != Some(&expected))
            .then(|| (dice_match.range.clone(), replacement));
    }
    let is_match = match (value, Dice::parse(&formatted)) {
        (Value::Bool(expected_value), _) => locale.parse_boolean(text) == Some(*expected_value),
        (Value::Formula(..), _) => text.replace(' ', "").eq_ignore_ascii_case(&formatted.replace(' ', "")),
        (_, Some(dice)) => Dice::parse(text) == Some(dice),
        (Value::List(_), _) => {
            let tokenize_list = |list_text| {
                let mut tokens = tokenize_text(list_text);
                tokens.retain(|token| {
                    !matches!(token.as_str(), "and" | "or" | "&") && !locale.is_conjunction(token)
                });
                tokens
            };
            tokenize_list(text) == tokenize_list(&formatted)
        }
        _ => numbers.is_empty() && tokenize_text(text) == tokenize_text(&formatted),
    };
    (!is_match).then_some((0..text.len(), formatted))
}

/// Returns the source span of `mismatch_range` in `text`, if that text appears verbatim in the source.
fn find_source_span(claim: &ComputedValue, text: &str, mismatch_range: &Range<usize>) -> Option<Span> {
    let (mut offset, mut source_span) = (0, None);
    visit_inlines(&claim.content, &mut |inline| {
        if let InlineKind::Text(inline_text) | InlineKind::Code(inline_text) = &inline.kind {
            let is_verbatim = inline.span.range().len() == inline_text.len()
                && text.get(offset..offset + inline_text.len()) == Some(inline_text);
            if is_verbatim
                && offset <= mismatch_range.start
                && mismatch_range.end <= offset + inline_text.len()
            {
                let start = inline.span.range().start + mismatch_range.start - offset;
                source_span = Some(Span::new(inline.span.file, start..start + mismatch_range.len()));
            }
            offset += inline_text.len();
        }
    });
    source_span
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply_fix(text: &str, value: &str) -> String {
        let value = match value.split_once("..") {
            Some((low, high)) => Value::Range((low.parse().unwrap(), high.parse().unwrap()).into()),
            None => value.parse::<Number>().map_or(Value::from_text(value), Value::from),
        };
        let mut text = text.to_owned();
        if let Some((mismatch_range, replacement)) = find_mismatch(&text, &value, Locale::default()) {
            text.replace_range(mismatch_range, &replacement);
        }
        text
    }

    #[test]
    fn accepts_equivalent_notations() {
        let numbers = [
            ("16+", "16"),
            ("WP 7", "7"),
            ("+6", "6"),
            ("−2", "-2"),
            ("Three", "3"),
            ("twice", "2"),
            ("8,5", "8.5"),
            ("8,400", "8400"),
        ];
        let other_cases = [
            ("42%", "5/12"),
            ("41.7 %", "5/12"),
            ("6–10", "6..10"),
            ("3 to 5", "3..5"),
            ("2d6+1", "1 + 2d6"),
            ("might", "Might"),
        ];
        for (text, value) in numbers.into_iter().chain(other_cases) {
            assert_eq!(apply_fix(text, value), text);
        }
    }

    #[test]
    fn fix_preserves_notation() {
        assert_eq!(apply_fix("Climb +6", "4"), "Climb +4");
        assert_eq!(apply_fix("+1", "-1"), "−1");
        assert_eq!(apply_fix("Three", "4"), "Four");
        assert_eq!(apply_fix("twice", "5"), "5 times");
        assert_eq!(apply_fix("41%", "5/12"), "42%");
        assert_eq!(apply_fix("8", "8.5"), "8.5");
        assert_eq!(apply_fix("6–10", "5..11"), "5–11");
        assert_eq!(apply_fix("2d6", "2d8"), "2d8");
        assert_eq!(apply_fix("1d8+4 damage", "1d10 + 4"), "1d10+4 damage");
        assert_eq!(apply_fix("2nd-level", "3"), "3rd-level");
        assert_eq!(apply_fix("3rd", "11"), "11th");
        assert_eq!(apply_fix("1,200 coins", "1500"), "1,500 coins");
        assert_eq!(apply_fix("1,200 coins", "1,200"), "1,200 coins");
        assert_eq!(apply_fix("two hundred coins", "2"), "two coins");
        assert_eq!(apply_fix("5k gold", "5"), "5 gold");
        assert_eq!(apply_fix("Climb +2", "Climb -2"), "Climb -2");
    }
}
