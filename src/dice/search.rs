//! Finds complete dice expressions in prose.

use std::ops::Range;

use super::parser::{DiceParser, MINUS_SIGNS};
use super::term::is_word_character;
use super::{Dice, NotationError, Term, is_die_letter};
use crate::source::find_byte;

/// The kind of text being searched. It determines whether ambiguous terms such as `2D` and `K10` match, and never
/// changes the value of a term.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchMode {
    /// A header, a title or a claim, where all dice notation matches.
    Expected,
    /// Arbitrary sentences.
    Prose {
        /// Whether the language of the text may abbreviate "die" with another letter than `d`.
        has_local_letters: bool,
    },
}

impl SearchMode {
    /// Whether `term` matches as dice between `preceding_text` and `following_text`.
    pub(super) fn accepts_term(self, term: &Term, preceding_text: &str, following_text: &str) -> bool {
        let is_lowercase_letter = term.letter.is_lowercase();
        match self {
            // `DF` is a common abbreviation; Fate dice are `dF`.
            _ if term.is_identifier() && !term.has_local_letter() => is_lowercase_letter,
            Self::Expected => true,
            // "3D map" and the bonus die "+1d" are not rolls; "roll 2D" and "3D+1" are.
            Self::Prose { .. } if !term.has_sides => {
                let is_roll_keyword = |word: &str| {
                    ["roll", "rolls", "throw"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
                };
                let has_addend = following_text
                    .trim_start()
                    .strip_prefix(['+', '−', '×'])
                    .or_else(|| following_text.strip_prefix(MINUS_SIGNS))
                    .is_some_and(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()));
                !is_lowercase_letter
                    && (has_addend
                        || preceding_text.split_whitespace().next_back().is_some_and(is_roll_keyword))
            }
            // In English, "K10" is a room label and "6k4" is roll-and-keep notation.
            Self::Prose { has_local_letters: false } if term.has_local_letter() => {
                term.has_count && !matches!(term.letter, 'k' | 'K')
            }
            Self::Prose { .. } => true,
        }
    }
}

/// One whole dice expression in a text.
#[derive(Debug, Clone)]
pub struct DiceMatch {
    /// The byte range of the expression.
    pub range: Range<usize>,
    /// The parsed expression, or the notation error.
    pub dice: Result<Dice, NotationError>,
}

/// The dice expressions in `text`, in order. Each includes the numbers and operators on both sides of its dice.
pub fn find_dice(text: &str, mode: SearchMode) -> impl Iterator<Item = DiceMatch> {
    let mut position = if may_contain_dice(text) { 0 } else { text.len() };
    std::iter::from_fn(move || {
        while let Some(start) = find_candidate_start(text, position) {
            let first_char = text[start..].chars().next()?;
            position = start + first_char.len_utf8();
            if !can_start_expression(&text[..start], first_char, &text[start..]) {
                continue;
            }
            let mut parser = DiceParser::new(text, start, Some(mode));
            let Some(dice) = parser.parse_sum() else { continue };
            if first_char == '(' && !is_multiplied_group(&text[start..parser.position]) {
                continue;
            }
            position = parser.position;
            if dice.as_constant().is_none() {
                return Some(DiceMatch { range: start..position, dice: parser.finish(dice) });
            }
        }
        None
    })
}

/// The offset of the first `(` or digit from `position` on, or of a die letter just before a digit, `%` or `F`.
fn find_candidate_start(text: &str, position: usize) -> Option<usize> {
    let rest = &text[position..];
    let is_anchor = |(_, byte): &(usize, u8)| matches!(byte, b'0'..=b'9' | b'(' | b'%' | b'F' | b'f');
    rest.bytes().enumerate().filter(is_anchor).find_map(|(index, byte)| {
        let letter_offset = rest[..index].strip_suffix(is_die_letter).filter(|_| byte != b'(').map(str::len);
        letter_offset.or(matches!(byte, b'0'..=b'9' | b'(').then_some(index)).map(|start| position + start)
    })
}

/// A fast prefilter, since most text has no dice: whether a die letter in `text` is adjacent to a digit, `%` or `F`.
fn may_contain_dice(text: &str) -> bool {
    let is_anchor = |byte: u8| byte.is_ascii_digit() | (byte == b'%') | (byte == b'F');
    let mut position = 0;
    while let Some(distance) = find_byte(&text.as_bytes()[position..], is_anchor) {
        let (before, rest) = text.split_at(position + distance);
        if before.ends_with(is_die_letter)
            || rest.as_bytes()[0].is_ascii_digit() && rest[1..].starts_with(['d', 'D'])
        {
            return true;
        }
        position += distance + 1;
    }
    false
}

/// Whether an expression can start at `rest`, which starts with `first_char` and follows `preceding_text`.
fn can_start_expression(preceding_text: &str, first_char: char, rest: &str) -> bool {
    if first_char == '(' {
        return true;
    }
    if !(first_char.is_ascii_digit() || is_die_letter(first_char))
        || preceding_text.ends_with(is_word_character)
    {
        return false;
    }
    if Term::parse(rest).is_some() {
        // The count is not an integer literal in `(level)d6`, `½d6` and `1.5d6`.
        let follows_decimal_mark = preceding_text
            .strip_suffix('.')
            .is_some_and(|integer_part| integer_part.ends_with(char::is_numeric));
        return !(follows_decimal_mark
            || !first_char.is_ascii_digit() && preceding_text.ends_with([')', ']', '}', '½']));
    }
    // In `Wits − 2 + 1d6`, the number is an operand of the operator before it.
    let preceding_text = preceding_text.trim_end();
    first_char.is_ascii_digit()
        && !preceding_text.ends_with(['−', '-', '–', '×', '*', '/', '^'])
        && !preceding_text.ends_with(" x")
}

/// Whether the parenthesis that starts `expression` groups a factor, as in `(1d4 + 1) × 10`. Otherwise it is
/// punctuation, as in `7 (2d6) + 3 (1d6)`.
fn is_multiplied_group(expression: &str) -> bool {
    let mut depth = 0;
    let is_group_end = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    };
    expression
        .split_once(is_group_end)
        .is_some_and(|(_, rest)| rest.trim_start().starts_with(['×', '*', 'x', 'X', '/', '÷', '^']))
}
