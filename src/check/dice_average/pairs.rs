//! Finds a number adjacent to a dice expression: `13 (2d8 + 4)` and `2d8 + 4 (13)`.

use std::ops::Range;

use crate::dice::{Dice, SearchMode, StepBudget, Term, find_dice};
use crate::locale::Comma;
use crate::locale::VOCABULARY;
use crate::number::{Number, Rounding};

/// The maximum length in bytes of the dice expression of a pair.
const MAX_DICE_LENGTH: usize = 40;

/// A number and the adjacent dice expression.
pub(super) struct AveragePair {
    pub(super) passage_index: usize,
    pub(super) number_range: Range<usize>,
    /// The byte range from the start of the pair to its closing parenthesis.
    pub(super) range: Range<usize>,
    pub(super) average: StatedAverage,
    pub(super) is_dice_first: bool,
    /// Whether the dice are written without sides, as `3D` is.
    pub(super) is_shorthand: bool,
}

/// A number that is given as the average of some dice.
pub(super) struct StatedAverage {
    pub(super) stated: Number,
    /// The number of decimal places that `stated` is written with.
    decimal_places: u8,
    pub(super) dice: Dice,
    pub(super) mean: Number,
}

impl StatedAverage {
    /// Returns `None` unless `numeral` is a number and the mean of `dice` can be computed.
    pub(super) fn new(numeral: &str, dice: Dice, comma: Comma) -> Option<Self> {
        let parse_number = |text: &str| Number::parse_with_format(text, comma).or_else(|| text.parse().ok());
        let stated = match numeral.split_once(' ').filter(|(_, fraction)| fraction.contains('/')) {
            Some((integer, fraction)) => parse_number(integer)?.checked_add(&parse_number(fraction)?)?,
            None => parse_number(numeral)?,
        };
        let fraction = numeral.rsplit_once([',', '.']).filter(|_| !stated.is_integer());
        Some(Self {
            decimal_places: fraction.map_or(0, |(_, digits)| digits.len()).try_into().ok()?,
            stated,
            mean: dice.compute_mean(&mut StepBudget::default()).ok()?,
            dice,
        })
    }

    /// Whether the number is the mean, exactly or rounded in one of `roundings`.
    pub(super) fn matches_mean(&self, roundings: &[Rounding]) -> bool {
        let minimum_total = Number::from(1);
        let is_rounded_decimal = self.decimal_places > 0
            && self.mean.round_to_decimals(self.decimal_places, Rounding::Nearest).as_ref()
                == Some(&self.stated);
        // Games whose dice can total zero print a minimum of 1.
        self.stated == self.mean
            || self.mean < minimum_total && self.stated == minimum_total
            || is_rounded_decimal
            || roundings.iter().any(|&rounding| self.stated == self.mean.round(rounding))
    }

    pub(super) fn is_near_mean(&self) -> bool {
        self.matches_mean(&[Rounding::Down, Rounding::Up])
    }

    /// Whether the mean is midway between two integers.
    pub(super) fn has_half_mean(&self) -> bool {
        !self.mean.is_integer()
            && self.mean.checked_add(&self.mean).is_some_and(|doubled| doubled.is_integer())
    }
}

/// Returns the pairs in the `text` of one passage. `comma` determines how a number such as `1,250` is parsed.
pub(super) fn find_pairs(
    passage_index: usize,
    text: &str,
    comma: Comma,
) -> impl Iterator<Item = AveragePair> {
    text.match_indices('(').filter_map(move |(open_offset, _)| {
        let inner_text = find_parenthesized(
            &text[open_offset + 1..text.floor_char_boundary(open_offset + MAX_DICE_LENGTH)],
        )?;
        let preceding_text = text[..open_offset].trim_end_matches([' ', '\u{a0}']);
        let (number_range, dice_range, dice) = match Dice::parse(inner_text) {
            Some(dice) => (
                find_trailing_number(preceding_text)?,
                open_offset + 1..open_offset + 1 + inner_text.len(),
                dice,
            ),
            None => {
                let digits = inner_text.trim_end_matches("hp").trim_end();
                let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
                let (dice_range, dice) = is_integer.then(|| find_trailing_dice(preceding_text))??;
                (open_offset + 1..open_offset + 1 + digits.len(), dice_range, dice)
            }
        };
        // A slash may mean "per", and the rounding of a quotient is not stated.
        if text[dice_range.clone()].contains(['/', '÷']) {
            return None;
        }
        Some(AveragePair {
            passage_index,
            range: number_range.start.min(dice_range.start)..open_offset + inner_text.len() + 2,
            is_dice_first: dice_range.start < number_range.start,
            is_shorthand: Term::parse(&text[dice_range]).is_some_and(|term| !term.has_sides),
            average: StatedAverage::new(&text[number_range.clone()], dice, comma)?,
            number_range,
        })
    })
}

/// The start of `text`, which follows an opening parenthesis, up to the matching one or a semicolon.
fn find_parenthesized(text: &str) -> Option<&str> {
    let mut depth = 1;
    let is_end = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0 || character == ';'
    };
    text.split_once(is_end).map(|(inner_text, _)| inner_text)
}

/// The number that `text` ends with, unless it is a bonus, the end of a range or part of a word.
fn find_trailing_number(text: &str) -> Option<Range<usize>> {
    let numeral_start = text.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, ',' | '.')).len();
    let start = numeral_start + text[numeral_start..].find(|c: char| c.is_ascii_digit())?;
    let preceding_text = &text[..start];
    let is_attached = preceding_text.ends_with(|c: char| c.is_ascii_alphanumeric() || "+-−–/×#^".contains(c))
        || preceding_text.trim_end().ends_with(['+', '×']);
    let ends_with_digit = text.ends_with(|c: char| c.is_ascii_digit());
    (ends_with_digit && !is_attached && !is_range_start(preceding_text)).then_some(start..text.len())
}

/// Whether a number after `text` is the upper bound of a range, as in "levels 2 to 8 (2d4)".
fn is_range_start(text: &str) -> bool {
    let Some((preceding_text, connective)) = text.strip_suffix(' ').and_then(|text| text.rsplit_once(' '))
    else {
        return false;
    };
    let before_number = preceding_text.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_connective = match connective {
        "-" | "–" => true,
        "and" => before_number.ends_with("etween "),
        word => VOCABULARY.range_connectives.contains(&word),
    };
    is_connective && before_number.len() < preceding_text.len()
}

/// The dice expression that `text` ends with.
fn find_trailing_dice(text: &str) -> Option<(Range<usize>, Dice)> {
    // Twice the maximum length, so that the search sees what precedes the expression.
    let offset = text.floor_char_boundary(text.len().saturating_sub(2 * MAX_DICE_LENGTH));
    let dice_match = find_dice(&text[offset..], SearchMode::Expected).last()?;
    let range = offset + dice_match.range.start..offset + dice_match.range.end;
    (range.end == text.len() && range.len() <= MAX_DICE_LENGTH).then_some((range, dice_match.dice.ok()?))
}
