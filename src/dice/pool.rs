//! A pool of identical dice and its modifiers: `2d6`, `4d6kh3`, `4dF`, `d66`.

use std::fmt;
use std::ops::Range;

use ecow::EcoVec;

use super::NotationError;
use crate::source::limits;

/// One kind of die. The faces of every kind are equally likely, and symmetric about their mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Die {
    /// Faces from 1 to this number.
    Numbered(u32),
    /// Faces −1, 0 and 1.
    Fate,
    /// One die for each decimal digit of this number, read as the digits of the result: 66 for a d66.
    Digits(u32),
}

impl Die {
    /// The lowest face.
    pub fn min_face(self) -> i64 {
        match self {
            Self::Numbered(_) => 1,
            Self::Fate => -1,
            Self::Digits(_) => self.iter_digit_sides().fold(0, |face, _| face * 10 + 1),
        }
    }

    /// The highest face.
    pub fn max_face(self) -> i64 {
        match self {
            Self::Numbered(face) | Self::Digits(face) => face.into(),
            Self::Fate => 1,
        }
    }

    /// The number of distinct faces.
    pub fn face_count(self) -> u32 {
        match self {
            Self::Numbered(sides) => sides,
            Self::Fate => 3,
            Self::Digits(_) => self.iter_digit_sides().product(),
        }
    }

    /// The faces, in ascending order.
    pub fn iter_faces(self) -> impl DoubleEndedIterator<Item = i64> {
        (self.min_face()..=self.max_face()).filter(move |&face| {
            let digits = std::iter::successors(Some(face), |rest| Some(rest / 10)).map(|rest| rest % 10);
            self.iter_digit_sides()
                .rev()
                .zip(digits)
                .all(|(sides, digit)| (1..=sides.into()).contains(&digit))
        })
    }

    /// The sides of the die for each digit, most significant first. Empty unless `self` is [`Self::Digits`].
    pub fn iter_digit_sides(self) -> impl DoubleEndedIterator<Item = u32> {
        let digits = if let Self::Digits(digits) = self { digits } else { 0 };
        let digit_count = digits.checked_ilog10().map_or(0, |exponent| exponent + 1);
        (0..digit_count).rev().map(move |exponent| digits / 10u32.pow(exponent) % 10)
    }
}

/// An operation on the rolled dice of a pool, applied before they are summed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Modifier {
    /// `kh3`
    KeepHighest(u32),
    /// `kl1`
    KeepLowest(u32),
}

/// Identical dice that are rolled together and summed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pool {
    /// The number of dice.
    pub count: u32,
    /// The kind of die.
    pub die: Die,
    /// Applied in source order.
    pub modifiers: EcoVec<Modifier>,
}

impl Pool {
    /// A pool without modifiers.
    pub fn new(count: u32, die: Die) -> Self {
        Self { count, die, modifiers: EcoVec::new() }
    }

    /// Returns `self` if `count` is within `MAX_DICE_COUNT` and the face count is within `1..=MAX_DICE_SIDES`.
    pub fn check_limits(self) -> Result<Self, NotationError> {
        if self.count > limits::MAX_DICE_COUNT {
            Err(NotationError::DiceCount)
        } else if !(1..=limits::MAX_DICE_SIDES).contains(&self.die.face_count()) {
            Err(NotationError::SideCount)
        } else {
            Ok(self)
        }
    }

    /// Returns the index range of the dice that are summed, with the dice sorted in descending order.
    pub(super) fn compute_kept_ranks(&self) -> Range<u32> {
        self.modifiers.iter().fold(0..self.count, |ranks, modifier| match *modifier {
            Modifier::KeepHighest(count) => ranks.start..ranks.end.min(ranks.start.saturating_add(count)),
            Modifier::KeepLowest(count) => ranks.start.max(ranks.end.saturating_sub(count))..ranks.end,
        })
    }
}

/// The alternate form, `{:#}`, omits a count of 1.
impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count != 1 || !f.alternate() {
            write!(f, "{}", self.count)?;
        }
        match self.die {
            Die::Numbered(sides) | Die::Digits(sides) => write!(f, "d{sides}"),
            Die::Fate => f.write_str("dF"),
        }?;
        self.modifiers.iter().try_for_each(|modifier| match modifier {
            Modifier::KeepHighest(count) => write!(f, "kh{count}"),
            Modifier::KeepLowest(count) => write!(f, "kl{count}"),
        })
    }
}
