//! The lexer for one dice term, such as `4d6kh3`.

use ecow::EcoString;

use super::{Die, Modifier, Pool};
use crate::locale::{Locale, VOCABULARY};
use crate::source::limits;

/// The side counts for which a local letter denotes a die even without a count, as in `W6`.
const COMMON_SIDES: [u32; 9] = [4, 6, 8, 10, 12, 20, 66, 100, 666];

/// The maximum side count of a die with a local letter that is not in `COMMON_SIDES`.
const MAX_UNCOMMON_SIDES: u32 = 30;

/// The side counts that denote [`Die::Digits`].
const DIGIT_DICE: [u32; 10] = [33, 44, 46, 66, 68, 88, 444, 666, 888, 6666];

/// Builds a modifier from the number that follows its name, which defaults to 1.
type ModifierConstructor = fn(u32) -> Modifier;

/// The supported modifiers by name. Any other suffix makes the whole term [`NotationError::Unsupported`].
const MODIFIERS: [(&str, ModifierConstructor); 2] =
    [("kh", Modifier::KeepHighest), ("kl", Modifier::KeepLowest)];

/// Builds a case-insensitive regular expression for candidate dice expressions, to embed in a larger one. It only
/// delimits a candidate; the parser interprets it.
pub fn build_candidate_pattern() -> String {
    let term = format!("[0-9]*[d{}][0-9%]+", String::from_iter(VOCABULARY.local_die_letters));
    let leading_operands = "(?:[0-9]+ ?[-+−–×*x] ?)*";
    let trailing_operands = format!("(?: ?[-+−–×*x] ?(?:{term}[0-9a-z!%]*|[0-9]+(?:,[0-9]{{3}})*))*");
    format!("{leading_operands}(?:{term}|[0-9]*df|[0-9]+d)[0-9a-z!%]*{trailing_operands}")
}

/// An error in parsing or evaluating dice notation.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    /// The text has a modifier or an operation that the parser does not implement.
    #[error("the dice notation `{0}` is not supported")]
    Unsupported(EcoString),
    /// A dash in the text could be a minus sign or punctuation.
    #[error("the dash in `{0}` could be a minus sign or punctuation; write `−` to subtract")]
    AmbiguousDash(EcoString),
    /// The count exceeds [`limits::MAX_DICE_COUNT`].
    #[error("at most {} dice can be rolled together", limits::MAX_DICE_COUNT)]
    DiceCount,
    /// The number of sides is 0 or exceeds [`limits::MAX_DICE_SIDES`].
    #[error("a die must have from 1 to {} sides", limits::MAX_DICE_SIDES)]
    SideCount,
    /// An operation in the expression fails, or the expression is too large.
    #[error("{0}")]
    Evaluation(String),
}

/// One dice term at the start of some text.
#[derive(Debug, Clone)]
pub struct Term {
    /// The parsed pool, or the notation error.
    pub pool: Result<Pool, NotationError>,
    /// The length in bytes. It includes an unsupported suffix, so that no caller parses only a prefix of the term.
    pub length: usize,
    /// The letter that abbreviates "die".
    pub letter: char,
    /// Whether a count precedes the letter.
    pub has_count: bool,
    /// Whether the sides follow the letter. `2D` has none, and means `2d6`.
    pub has_sides: bool,
}

impl Term {
    /// Parses the term at the start of `text`, if there is one.
    pub fn parse(text: &str) -> Option<Self> {
        let (count, rest) = split_integer(text);
        let letter = rest.chars().next().filter(|&letter| is_die_letter(letter))?;
        let after_letter = &rest[letter.len_utf8()..];
        let (die, mut rest) = parse_die(count, letter, after_letter)?;
        let has_sides = rest.len() < after_letter.len();
        let mut pool = Pool::new(count.unwrap_or(1), die);
        while let Some((modifier, after_modifier)) = parse_modifier(rest) {
            pool.modifiers.push(modifier);
            rest = after_modifier;
        }
        let suffix = &rest[..measure_suffix(rest)];
        let length = text.len() - rest.len() + suffix.len();
        let pool = match suffix {
            "" => pool.check_limits(),
            // A plural, as in "two d6s".
            "s" => return None,
            // An ordinary word, as in "2days" or "3dfx".
            _ if suffix.starts_with(char::is_alphabetic)
                && (!has_sides || die == Die::Fate && !suffix.contains(char::is_numeric)) =>
            {
                return None;
            }
            _ => Err(NotationError::Unsupported(text[..length].into())),
        };
        Some(Self { pool, length, letter, has_count: count.is_some(), has_sides })
    }

    /// Whether the letter is other than `d`.
    pub fn has_local_letter(&self) -> bool {
        VOCABULARY.local_die_letters.contains(&self.letter)
    }

    /// Whether the term is also a plausible identifier or label: `W6`, `T4`, `DF`.
    pub fn is_identifier(&self) -> bool {
        !self.has_count
            && (self.has_local_letter() || self.pool.as_ref().is_ok_and(|pool| pool.die == Die::Fate))
    }
}

/// Whether `text` starts with a term such as `6k4` that is roll-and-keep notation, unless `locale` writes "die" as `k`.
pub fn is_roll_and_keep(text: &str, locale: Locale) -> bool {
    let (roll_count, rest) = split_integer(text.trim_start());
    let keep_count = rest.strip_prefix(['k', 'K']).and_then(|rest| split_integer(rest).0);
    roll_count.zip(keep_count).is_some_and(|(roll_count, keep_count)| keep_count <= roll_count)
        && !locale.has_die_letter('k')
}

/// Whether `letter` abbreviates "die" in any supported language.
pub fn is_die_letter(letter: char) -> bool {
    matches!(letter, 'd' | 'D') || VOCABULARY.local_die_letters.contains(&letter)
}

/// Whether `character` continues a word that contains dice. Scripts without letter case put no space around dice.
pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_digit() || character == '_' || character.is_lowercase() || character.is_uppercase()
}

/// The integer that starts `text`, saturated, and the remaining text.
fn split_integer(text: &str) -> (Option<u32>, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    ((!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX)), rest)
}

/// Parses the die at the start of `text`, which follows `letter`. Also returns the remaining text.
fn parse_die(count: Option<u32>, letter: char, text: &str) -> Option<(Die, &str)> {
    let is_local = VOCABULARY.local_die_letters.contains(&letter);
    let (sides, rest) = match split_integer(text) {
        (Some(0), rest) if text.len() - rest.len() == 2 => (100, rest),
        (Some(sides), rest) => (sides, rest),
        _ if let Some(rest) = text.strip_prefix('%') => (100, rest),
        _ if is_local => return None,
        _ if let Some(rest) = text.strip_prefix(['F', 'f']) => return Some((Die::Fate, rest)),
        _ => (count.map(|_| 6)?, text),
    };
    // `5k3` is roll-and-keep notation, in which the second number never exceeds the first.
    let is_uncommon_die =
        |count| (2..=MAX_UNCOMMON_SIDES).contains(&sides) && (!matches!(letter, 'k' | 'K') || count < sides);
    let die = if DIGIT_DICE.contains(&sides) { Die::Digits(sides) } else { Die::Numbered(sides) };
    (!is_local || COMMON_SIDES.contains(&sides) || count.is_some_and(is_uncommon_die)).then_some((die, rest))
}

fn parse_modifier(text: &str) -> Option<(Modifier, &str)> {
    let has_prefix =
        |name: &str| text.get(..name.len()).is_some_and(|prefix| prefix.eq_ignore_ascii_case(name));
    let (name, constructor) = MODIFIERS.iter().find(|(name, _)| has_prefix(name))?;
    let (argument, rest) = split_integer(&text[name.len()..]);
    Some((constructor(argument.unwrap_or(1)), rest))
}

/// Returns the byte length of the non-operator suffix that starts `text`, directly after a term: `!`, `dl1`, `r<2`,
/// `.5`.
fn measure_suffix(text: &str) -> usize {
    let is_attached = |&(index, character): &(usize, char)| {
        let rest = &text[index + character.len_utf8()..];
        let precedes_digit = rest.starts_with(|c: char| c.is_ascii_digit());
        match character {
            // Multiplication, as in `2d6x10`.
            'x' | 'X' if index == 0 => {
                !(rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '(')
                    || rest.starts_with(['d', 'D']))
            }
            '!' => !rest.starts_with('='),
            '%' => true,
            '.' => index == 0 && precedes_digit,
            '<' | '>' => index > 0 && precedes_digit && !text.starts_with('_'),
            _ => is_word_character(character),
        }
    };
    text.char_indices().find(|indexed_char| !is_attached(indexed_char)).map_or(text.len(), |(index, _)| index)
}
