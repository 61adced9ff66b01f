//! Finds the pairs of numbers in a book: `14 (+2)`, `1/4 (50 XP)`, and a score beside its modifier in a table.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::BookModel;
use super::value::{SIGNS, format_number, is_numeral_character, split_number};
use crate::locale::Comma;
use crate::source::Span;

/// The text that all pairs of one kind share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum PairForm<'a> {
    /// `{value} unit ({prefix} {result} suffix)`.
    Parenthesized { unit: &'a str, prefix: &'a str, suffix: &'a str, is_signed: bool },
    /// An unsigned and a signed number in adjacent columns with these labels.
    Columns(&'a str, &'a str),
}

pub(super) struct Pair<'a> {
    pub(super) form: PairForm<'a>,
    /// The word before the pair, or an empty string.
    pub(super) label: &'a str,
    pub(super) value: f64,
    pub(super) result: f64,
    pub(super) location: PairLocation,
}

pub(super) enum PairLocation {
    /// The index of a passage, and the range in it.
    Passage(usize, Range<usize>),
    Cells(Span),
}

pub(super) fn find_pairs<'a>(model: &'a BookModel) -> Vec<Pair<'a>> {
    let passages = model.prose.passages.par_iter().enumerate();
    let mut pairs: Vec<_> = passages
        .flat_map_iter(|(index, passage)| {
            let offsets = memchr::memchr_iter(b'(', passage.text.as_bytes());
            offsets.filter_map(move |offset| parse_pair(&passage.text, offset, index, model.comma))
        })
        .collect();
    // A text in data recurs wherever it is printed.
    let mut seen_locations = FxHashSet::default();
    pairs.retain(|pair| match &pair.location {
        PairLocation::Passage(_, range) => {
            seen_locations.insert((pair.get_container_span(model), range.start))
        }
        PairLocation::Cells(_) => true,
    });
    collect_column_pairs(model, &mut pairs);
    pairs
}

/// Splits off the word at the start of `text`, with its abbreviation point, and the spaces around it.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_alphabetic() || c == '%');
    let rest = rest.strip_prefix('.').unwrap_or(rest);
    (&text[..text.len() - rest.len()], rest.trim_start())
}

/// Parses the pair whose opening parenthesis is at `offset` in `text`.
fn parse_pair(text: &str, offset: usize, passage_index: usize, comma: Comma) -> Option<Pair<'_>> {
    let (prefix, numeral) = split_word(&text[offset + 1..]);
    let (result, rest) = split_number(numeral, comma)?;
    let (suffix, rest) = split_word(rest);
    if !rest.starts_with([')', ';', ',']) {
        return None;
    }
    let before_parenthesis = text[..offset].trim_end();
    let before_unit =
        before_parenthesis.trim_end_matches('.').trim_end_matches(char::is_alphabetic).trim_end();
    let start = before_unit.trim_end_matches(is_numeral_character).len();
    let (value, _) = split_number(&before_unit[start..], comma).filter(|(_, rest)| rest.is_empty())?;
    // The number is a part of dice or a range, or it is a bonus, whose total depends on other things.
    if text[..start].ends_with(char::is_alphanumeric)
        || text[..start].ends_with(SIGNS)
        || text[..start].ends_with("+ ")
    {
        return None;
    }
    let before_value = text[..start].trim_end_matches([' ', '\u{a0}', ':']);
    let unit = before_parenthesis[before_unit.len()..].trim_start();
    Some(Pair {
        form: PairForm::Parenthesized { unit, prefix, suffix, is_signed: numeral.starts_with(SIGNS) },
        label: &before_value[before_value.trim_end_matches(char::is_alphabetic).len()..],
        value,
        result: result + 0.0,
        location: PairLocation::Passage(
            passage_index,
            start..text.len() - rest.len() + usize::from(rest.starts_with(')')),
        ),
    })
}

fn collect_column_pairs<'a>(model: &'a BookModel, pairs: &mut Vec<Pair<'a>>) {
    for table in model.tables.iter().filter(|table| !table.is_roll_column(0)) {
        for row in &table.rows {
            for column in (1..row.len()).filter(|&column| !table.labels[column].is_empty()) {
                if let (Some(left), Some(right)) = (&row[column - 1].quantity, &row[column].quantity)
                    && !left.is_signed
                    && right.is_signed
                    && !row[column].is_computed
                {
                    let label = column.checked_sub(2).map_or("", |column| &*row[column].text);
                    pairs.push(Pair {
                        form: PairForm::Columns(&table.labels[column - 1], &table.labels[column]),
                        label: if label.chars().all(char::is_alphabetic) { label } else { "" },
                        value: left.value,
                        result: right.value + 0.0,
                        location: PairLocation::Cells(row[column - 1].span.union(row[column].span)),
                    });
                }
            }
        }
    }
}

impl Pair<'_> {
    /// A span that is in the same table as the pair, and is cheaper to compute than [`Self::resolve_span`].
    pub(super) fn get_container_span(&self, model: &BookModel) -> Span {
        match self.location {
            PairLocation::Passage(index, _) => model.prose.passages[index].inlines[0].span,
            PairLocation::Cells(span) => span,
        }
    }

    pub(super) fn resolve_span(&self, model: &BookModel) -> Span {
        match &self.location {
            PairLocation::Passage(index, range) => model.prose.resolve_span(*index, range.clone()),
            PairLocation::Cells(span) => *span,
        }
    }

    pub(super) fn format_result(&self, result: f64) -> String {
        let is_signed = !matches!(self.form, PairForm::Parenthesized { is_signed: false, .. });
        format!("{}{}", if is_signed && result >= 0.0 { "+" } else { "" }, format_number(result))
    }

    /// The `match` of a pattern for this pair's form. `None` if it would also match unrelated cells.
    pub(super) fn format_template(&self) -> Option<String> {
        let join = |parts: [&str; 3]| parts.join(" ").trim().to_owned();
        match self.form {
            PairForm::Parenthesized { unit, prefix, suffix, is_signed } => {
                let result = if is_signed { "{result:signed}" } else { "{result}" };
                let has_words = !prefix.is_empty() || !suffix.is_empty();
                // With a word beside the result, the form is distinct without its closing parenthesis.
                let end = if has_words { "" } else { ")" };
                Some(format!("{} ({}{end}", join(["", "{value}", unit]), join([prefix, result, suffix])))
            }
            PairForm::Columns(..) => {
                (!self.label.is_empty()).then(|| "| {:word} | {value} | {result:signed} |".into())
            }
        }
    }
}
