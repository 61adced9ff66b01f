//! Parses numbers that are spelled with words, such as "two hundred" or "1.5 million".

use crate::locale::{Morpheme, NumberWords, is_east_asian};
use crate::number::Number;

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// Parses the number at the start of `text`. `digits` is the value of the digits just before `text`, which a
/// multiplier may scale. Returns the number and the length in bytes of the words that it used.
pub(super) fn parse_prefix(
    text: &str,
    digits: Option<Number>,
    words: &NumberWords,
) -> Option<(Number, usize)> {
    let mut parser =
        SpelledNumberParser { terms: digits.into_iter().collect(), ..SpelledNumberParser::default() };
    let (mut parsed, mut offset) = (None, 0);
    loop {
        let rest = text[offset..].trim_start_matches(|c: char| c.is_whitespace() || c == '-');
        // No space ends a Chinese or Japanese number.
        let ends_word = |c: char| {
            !c.is_alphabetic() || is_east_asian(c) && words.segment_word(c.encode_utf8(&mut [0; 4])).is_none()
        };
        let word = rest.split(ends_word).next().unwrap_or_default();
        // Ukrainian has an apostrophe inside words, which is typed in three ways.
        let longer_word =
            rest.split(|c| ends_word(c) && !APOSTROPHES.contains(&c)).next().unwrap_or_default();
        // The lower case of Turkish `İ` has a combining dot in every other language.
        let segment =
            |word: &str| words.segment_word(&word.replace('İ', "i").replace(APOSTROPHES, "ʼ").to_lowercase());
        let (word, morphemes) =
            [longer_word, word].into_iter().find_map(|word| Some((word, segment(word)?))).unwrap_or_default();
        let is_compound = morphemes.len() > 1;
        if morphemes.is_empty()
            || !morphemes.iter().all(|morpheme| parser.push(*morpheme, is_compound).is_some())
        {
            return parsed;
        }
        offset = text.len() - rest.len() + word.len();
        if matches!(morphemes.last(), Some(Morpheme::Value(_) | Morpheme::Multiplier(_))) {
            parsed = Some((parser.compute_total()?, offset));
        }
    }
}

#[derive(Default)]
struct SpelledNumberParser {
    /// The addends so far: 2000, 300 and 5 for "two thousand three hundred and five".
    terms: Vec<Number>,
    /// The exclusive upper bound of the next addend. None before the first word.
    addend_limit: Option<Number>,
    is_negative: bool,
    follows_conjunction: bool,
}

impl SpelledNumberParser {
    /// Returns None if `morpheme` cannot continue the number.
    fn push(&mut self, morpheme: Morpheme<'_>, is_compound: bool) -> Option<()> {
        let follows_conjunction =
            std::mem::replace(&mut self.follows_conjunction, morpheme == Morpheme::Conjunction);
        match morpheme {
            Morpheme::Minus if self.terms.is_empty() => self.is_negative = true,
            Morpheme::Conjunction if !self.terms.is_empty() => {}
            Morpheme::Minus | Morpheme::Conjunction => return None,
            Morpheme::Value(value) => {
                let value: Number = value.parse().ok()?;
                if !value.is_integer() && value < 1.into() && !self.terms.is_empty() {
                    // "Two and a half" adds, and "one half" multiplies.
                    let total = sum_terms(&self.terms)?;
                    let is_sum = follows_conjunction || is_compound;
                    (is_sum || total == 1.into()).then_some(())?;
                    self.terms = vec![if is_sum { total.checked_add(&value)? } else { value }];
                    self.addend_limit = Some(Number::ZERO);
                    return Some(());
                }
                // Chinese marks a skipped digit with a zero.
                if value.is_zero() && is_compound && !self.terms.is_empty() {
                    return Some(());
                }
                let limit = match value.to_i64() {
                    Some(100..) => 100,
                    // French counts on from sixty to seventy-nine, and from ten to nineteen.
                    Some(60) => 20,
                    Some(tens @ 10..) if tens % 10 == 0 => 10,
                    _ => 1,
                };
                // German and Dutch put the units first, inside one word.
                let follows_units = is_compound && limit > 1 && self.addend_limit == Some(1.into());
                let is_below_limit = self.addend_limit.as_ref().is_some_and(|limit| value < *limit);
                (self.terms.is_empty() || is_below_limit || follows_units).then_some(())?;
                self.terms.push(value);
                self.addend_limit = Some(limit.into());
            }
            Morpheme::Multiplier(factor) => {
                // "3 and a dozen" is two numbers.
                (!follows_conjunction).then_some(())?;
                let factor: Number = factor.parse().ok()?;
                let scales_all = factor < 1.into() || self.addend_limit.is_none();
                let larger_count =
                    self.terms.iter().take_while(|term| !scales_all && **term >= factor).count();
                let scaled = self.terms.split_off(larger_count);
                self.terms.push(if scaled.is_empty() {
                    factor.clone()
                } else {
                    sum_terms(&scaled)?.checked_mul(&factor)?
                });
                self.addend_limit = Some(factor);
            }
        }
        Some(())
    }

    fn compute_total(&self) -> Option<Number> {
        sum_terms(&self.terms).map(|total| if self.is_negative { total.negate() } else { total })
    }
}

fn sum_terms(terms: &[Number]) -> Option<Number> {
    terms.iter().try_fold(Number::ZERO, |total, term| total.checked_add(term))
}
