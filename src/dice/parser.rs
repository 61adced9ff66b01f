//! The parser for arithmetic on dice and numbers, standalone or embedded in prose.

use super::term::{is_die_letter, is_word_character};
use super::{Dice, Die, NotationError, Pool, SearchMode, StepBudget, Term};
use crate::locale::Comma;
use crate::number::{Arithmetic, Number};
use crate::source::limits;

/// The minus sign, and the dashes that are accepted as substitutes for it.
pub(super) const MINUS_SIGNS: [char; 4] = ['−', '-', '–', '‑'];

/// The thousands separators of all languages.
const GROUP_SEPARATORS: [char; 6] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\u{2009}'];

/// The length in bytes after which a numeral accepts no more digit groups, so that a long list of numbers is parsed
/// in linear time.
const MAX_NUMERAL_LENGTH: usize = 32;

/// The interpretation of a dash between two operands.
enum DashMeaning {
    Subtraction,
    Punctuation,
    Ambiguous,
}

/// A recursive-descent parser. It is cloned to backtrack.
#[derive(Clone)]
pub(super) struct DiceParser<'a> {
    text: &'a str,
    /// `None` if all of `text` must be a single expression.
    mode: Option<SearchMode>,
    start: usize,
    pub(super) position: usize,
    depth: usize,
    operand_count: usize,
    /// The first error. Parsing continues after it, so that `position` advances past the whole expression.
    error: Option<NotationError>,
}

impl Dice {
    /// Parses all of `text` as one expression of dice and numbers, such as `2d8 + 4`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::try_parse(text)?.ok()
    }

    /// Like [`Self::parse`], but distinguishes invalid dice notation (`Some(Err(_))`) from non-dice text (`None`).
    pub fn try_parse(text: &str) -> Option<Result<Self, NotationError>> {
        let mut parser = DiceParser::new(text, 0, None);
        let dice = parser.parse_sum().filter(|dice| dice.as_constant().is_none())?;
        parser.remaining_text().trim().is_empty().then(|| parser.finish(dice))
    }
}

impl<'a> DiceParser<'a> {
    pub(super) fn new(text: &'a str, start: usize, mode: Option<SearchMode>) -> Self {
        Self { text, mode, start, position: start, depth: 0, operand_count: 0, error: None }
    }

    /// Returns `dice`, unless parsing it recorded an error.
    pub(super) fn finish(self, dice: Dice) -> Result<Dice, NotationError> {
        self.error.map_or(Ok(dice), Err)
    }

    fn remaining_text(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn peek_after_spaces(&self) -> &'a str {
        self.remaining_text()
            .trim_start_matches(|character: char| character.is_whitespace() && character != '\n')
    }

    /// Advances `position` past whitespace other than newlines. Returns whether any was skipped.
    fn skip_spaces(&mut self) -> bool {
        let length = self.remaining_text().len() - self.peek_after_spaces().len();
        self.position += length;
        length > 0
    }

    /// Consumes one of `signs` and the spaces around it. Returns it, and whether a space precedes and follows it.
    fn consume_sign(&mut self, signs: &[char]) -> Option<(char, bool, bool)> {
        let sign = self.peek_after_spaces().chars().next().filter(|sign| signs.contains(sign))?;
        let has_space_before = self.skip_spaces();
        self.position += sign.len_utf8();
        Some((sign, has_space_before, self.skip_spaces()))
    }

    /// Runs `parse`, and restores the state if it returns `None`.
    fn try_or_backtrack<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let checkpoint = self.clone();
        let result = parse(self);
        if result.is_none() {
            *self = checkpoint;
        }
        result
    }

    fn record_error(&mut self, error: NotationError) {
        self.error.get_or_insert(error);
    }

    fn combine_operands(&mut self, operator: Arithmetic, left: &Dice, right: Dice) -> Dice {
        let fallback = if left.as_constant().is_some() { right.clone() } else { left.clone() };
        Dice::apply_operator(operator, left.clone(), right).unwrap_or_else(|message| {
            self.record_error(NotationError::Evaluation(message));
            fallback
        })
    }

    pub(super) fn parse_sum(&mut self) -> Option<Dice> {
        let mut sum = self.parse_product()?;
        while let Some(extended_sum) = self.try_or_backtrack(|parser| parser.parse_addend(&sum)) {
            sum = extended_sum;
        }
        Some(sum)
    }

    fn parse_addend(&mut self, left: &Dice) -> Option<Dice> {
        let (sign, has_space_before, has_space_after) =
            self.consume_sign(&['+']).or_else(|| self.consume_sign(&MINUS_SIGNS))?;
        // `--` is a dash in plain text.
        if self.mode.is_some() && sign == '-' && !has_space_after && self.remaining_text().starts_with('-') {
            return None;
        }
        let right = self.parse_product()?;
        // In `1d6 + 2 × level` and `1d6 + 1/level`, the number alone is not the addend.
        if self.has_unknown_factor() {
            return None;
        }
        if sign == '+' {
            return Some(self.combine_operands(Arithmetic::Add, left, right));
        }
        let meaning = self.classify_dash(sign, has_space_before && has_space_after, left, &right);
        match meaning {
            DashMeaning::Punctuation => return None,
            DashMeaning::Ambiguous => {
                self.record_error(NotationError::AmbiguousDash(self.text[self.start..self.position].into()));
            }
            DashMeaning::Subtraction => {}
        }
        Some(self.combine_operands(Arithmetic::Subtract, left, right))
    }

    /// Whether the remaining text multiplies or divides by an operand that is neither dice nor a number.
    fn has_unknown_factor(&self) -> bool {
        let rest = self.peek_after_spaces();
        let is_rate =
            rest.strip_prefix('/').is_some_and(|divisor| Term::parse(divisor.trim_start()).is_none());
        is_rate || ["×", "* ", "x "].iter().any(|sign| rest.starts_with(sign))
    }

    /// Classifies `dash`, between `left` and the just-parsed operand `right`, as subtraction or punctuation.
    fn classify_dash(&self, dash: char, is_spaced: bool, left: &Dice, right: &Dice) -> DashMeaning {
        let (is_left_number, is_right_number) = (left.as_constant().is_some(), right.as_constant().is_some());
        // The range `1d4–1d8`.
        if dash == '–' && !is_spaced && !is_left_number && !is_right_number {
            return DashMeaning::Punctuation;
        }
        let Some(mode) = self.mode.filter(|_| dash != '−' && self.depth == 0) else {
            return DashMeaning::Subtraction;
        };
        let starts_range = self
            .remaining_text()
            .strip_prefix(MINUS_SIGNS)
            .is_some_and(|rest| is_spaced && rest.starts_with(|c: char| c.is_ascii_digit()));
        if starts_range || is_left_number && is_right_number && !is_spaced {
            return DashMeaning::Punctuation;
        }
        let next_letter = self.peek_after_spaces().chars().next().filter(|c| c.is_alphabetic());
        let starts_phrase = is_spaced && next_letter.is_some();
        if !starts_phrase && !is_left_number {
            return DashMeaning::Subtraction;
        }
        let difference = Dice::apply_operator(Arithmetic::Subtract, left.clone(), right.clone());
        let Ok((min, max)) = difference.and_then(|dice| dice.compute_bounds(&mut StepBudget::default()))
        else {
            return DashMeaning::Subtraction;
        };
        // A difference that is never positive is not a quantity: "2d6 – 12 goblins appear".
        if max <= Number::ZERO {
            return DashMeaning::Punctuation;
        }
        if is_left_number {
            // The number labels a row or a title, as in "Room 12 – 2d6 goblins", unless it continues a sentence.
            let previous_word = self.text[..self.start].split_whitespace().next_back();
            let is_label = !previous_word.is_some_and(|word| word.chars().all(char::is_lowercase));
            let follows_word = previous_word.is_some_and(|word| word.ends_with(char::is_alphabetic));
            return match (is_label, starts_phrase) {
                (true, true) => DashMeaning::Punctuation,
                (true, false) if follows_word && mode == SearchMode::Expected => DashMeaning::Punctuation,
                (true, false) if follows_word && is_spaced => DashMeaning::Ambiguous,
                (false, true) => DashMeaning::Ambiguous,
                (_, false) => DashMeaning::Subtraction,
            };
        }
        if !min.is_negative() {
            DashMeaning::Subtraction
        } else if mode == SearchMode::Expected && next_letter.is_some_and(char::is_uppercase) {
            DashMeaning::Punctuation
        } else if dash == '–' {
            DashMeaning::Ambiguous
        } else {
            DashMeaning::Subtraction
        }
    }

    fn parse_product(&mut self) -> Option<Dice> {
        let mut product = self.parse_power()?;
        while let Some((operator, factor)) = self.try_or_backtrack(Self::parse_factor) {
            product = self.combine_operands(operator, &product, factor);
        }
        Some(product)
    }

    fn parse_factor(&mut self) -> Option<(Arithmetic, Dice)> {
        let (sign, has_space_before, has_space_after) = self.consume_sign(&['×', '*', 'x', 'X', '/', '÷'])?;
        let factor = self.parse_power()?;
        match sign {
            // A slash before dice separates alternatives: `1d6/1d8`, `0/1d4`.
            '/' | '÷' => factor.as_constant().is_some().then_some((Arithmetic::Divide, factor)),
            // A footnote mark: "1d6* 3 times".
            '*' if self.mode.is_some() && has_space_after && !has_space_before => None,
            _ => Some((Arithmetic::Multiply, factor)),
        }
    }

    fn parse_power(&mut self) -> Option<Dice> {
        let base = self.parse_operand()?;
        let exponent =
            self.try_or_backtrack(|parser| parser.consume_sign(&['^']).and_then(|_| parser.parse_operand()));
        Some(match exponent {
            Some(exponent) => self.combine_operands(Arithmetic::Power, &base, exponent),
            None => base,
        })
    }

    fn parse_operand(&mut self) -> Option<Dice> {
        self.skip_spaces();
        self.operand_count += 1;
        if self.operand_count > limits::MAX_FORMULA_TOKENS {
            let message =
                format!("a dice expression may have at most {} operands", limits::MAX_FORMULA_TOKENS);
            self.record_error(NotationError::Evaluation(message));
        }
        if self.consume_sign(&MINUS_SIGNS).is_some() {
            return Some(self.parse_number()?.negate().into());
        }
        self.consume_sign(&['+']);
        if self.depth < limits::MAX_NESTING_DEPTH && self.consume_sign(&['(']).is_some() {
            self.depth += 1;
            let inner = self.parse_sum()?;
            self.depth -= 1;
            self.position = self.text.len() - self.peek_after_spaces().strip_prefix(')')?.len();
            return Some(inner);
        }
        match Term::parse(self.remaining_text()) {
            Some(term) => self.consume_term(term),
            None => self.parse_number().map(Dice::from),
        }
    }

    fn consume_term(&mut self, term: Term) -> Option<Dice> {
        let term_start = self.position;
        let (preceding_text, following_text) =
            (&self.text[..term_start], &self.remaining_text()[term.length..]);
        if self.mode.is_some_and(|mode| !mode.accepts_term(&term, preceding_text, following_text)) {
            return None;
        }
        self.position += term.length;
        let pool = term.pool.unwrap_or_else(|error| {
            self.record_error(error);
            Pool::new(1, Die::Fate)
        });
        if self.mode.is_some()
            && let Some(length) = measure_detached_modifier(following_text, pool.count)
        {
            self.position += length;
            self.record_error(NotationError::Unsupported(self.text[term_start..self.position].into()));
        }
        Some(pool.into())
    }

    fn parse_number(&mut self) -> Option<Number> {
        let text = self.remaining_text();
        let count_digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let mut length = count_digits(text);
        let mut comma = Comma::Thousands;
        while (1..MAX_NUMERAL_LENGTH).contains(&length)
            && let Some(separator) =
                text[length..].chars().next().filter(|character| GROUP_SEPARATORS.contains(character))
        {
            let rest = &text[length + separator.len_utf8()..];
            let group = &rest[..count_digits(rest)];
            let is_thousands = match separator {
                // The next number in `1d6 + 2 100 ft.` is separate.
                ' ' => group == "000",
                // A decimal has no trailing zeros here, so `1.000` is a thousand in any language.
                '.' => group.len() == 3 && group.ends_with("00"),
                _ => group.len() == 3,
            };
            let is_next_item = separator == ',' && Term::parse(rest).is_some();
            if group.is_empty() || is_next_item || !is_thousands && separator.is_whitespace() {
                break;
            }
            if separator == if is_thousands { '.' } else { ',' } {
                comma = Comma::Decimal;
            }
            length += separator.len_utf8() + group.len();
        }
        // In prose, a percent sign is a unit.
        let is_suffix = |character: &char| {
            matches!(character, '½' | '⅓' | '⅔' | '¼' | '¾') || *character == '%' && self.mode.is_none()
        };
        length += text[length..].chars().next().filter(is_suffix).map_or(0, char::len_utf8);
        // A unit may follow, as in `10gp` or `10x2`, but the number must not be a count of dice.
        let is_count = Term::parse(text).is_some()
            || text[length..].strip_prefix(is_die_letter).is_some_and(|sides| count_digits(sides) > 0);
        if length == 0 || is_count {
            return None;
        }
        let number = Number::parse_with_format(&text[..length], comma)?;
        self.position += length;
        Some(number)
    }
}

/// Returns the byte length of an unsupported modifier at the start of `text`, which follows a term of `dice_count`
/// dice in prose as a separate token: `4d6-L`, `5d10>7`, `4d6 kh3`, `4d6 drop lowest`.
fn measure_detached_modifier(text: &str, dice_count: u32) -> Option<usize> {
    let separator = text.chars().next().filter(|_| dice_count > 1)?;
    let rest = text[separator.len_utf8()..].trim_start_matches('=');
    let word = &rest[..rest.len() - rest.trim_start_matches(is_word_character).len()];
    let name = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_modifier = match separator {
        '<' | '>' => name.is_empty() && !word.is_empty(),
        ' ' => matches!(name, "kh" | "kl" | "dl" | "dh" | "drop" | "keep"),
        _ => MINUS_SIGNS.contains(&separator) && matches!(word, "L" | "H"),
    };
    is_modifier.then_some(text.len() - rest.len() + word.len())
}
