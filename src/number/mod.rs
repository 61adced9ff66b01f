//! Exact rational numbers.

mod operator;
mod text;

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::{BigRational, Rational64};
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, Signed, ToPrimitive};
use schemars::JsonSchema;
use serde::Deserialize;

pub use operator::{Arithmetic, Comparison, OVERFLOW_MESSAGE};
pub use text::ParseNumberError;

use crate::source::limits;

/// An exact rational number. An operation fails if its result exceeds [`limits::MAX_NUMBER_BITS`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Number(NumberRepr);

/// Invariant: a value representable as `Small` always uses it, so that the derived `Eq` and `Hash` are correct.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum NumberRepr {
    Small(Rational64),
    /// Required for probabilities: 100d6 has 6^100 outcomes.
    Big(Arc<BigRational>),
}

/// The rounding mode of `round()`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rounding {
    /// Round down to an integer.
    Down,
    /// Round up to an integer.
    Up,
    /// Round to the nearest integer; halves round up.
    Nearest,
}

impl Number {
    /// Zero.
    pub const ZERO: Self = Self(NumberRepr::Small(Rational64::ZERO));

    /// Converts `big`. Returns `None` if it exceeds [`limits::MAX_NUMBER_BITS`].
    pub fn from_big(big: BigRational) -> Option<Self> {
        match (big.numer().to_i64(), big.denom().to_i64()) {
            (Some(numer), Some(denom)) if numer != i64::MIN => {
                Some(Self(NumberRepr::Small(Rational64::new_raw(numer, denom))))
            }
            _ => (big.numer().bits().max(big.denom().bits()) <= limits::MAX_NUMBER_BITS)
                .then(|| Self(NumberRepr::Big(big.into()))),
        }
    }

    /// This number as a big rational.
    pub fn to_big(&self) -> BigRational {
        match &self.0 {
            NumberRepr::Small(small) => {
                BigRational::new_raw((*small.numer()).into(), (*small.denom()).into())
            }
            NumberRepr::Big(big) => (**big).clone(),
        }
    }

    fn apply_binary(
        &self,
        other: &Self,
        small_operation: impl FnOnce(&Rational64, &Rational64) -> Option<Rational64>,
        big_operation: impl FnOnce(BigRational, BigRational) -> BigRational,
    ) -> Option<Self> {
        if let (NumberRepr::Small(a), NumberRepr::Small(b)) = (&self.0, &other.0)
            && let Some(result) = small_operation(a, b).filter(|result| *result.numer() != i64::MIN)
        {
            return Some(Self(NumberRepr::Small(result)));
        }
        Self::from_big(big_operation(self.to_big(), other.to_big()))
    }

    /// Returns `self + other`, or `None` on overflow.
    pub fn checked_add(&self, other: &Self) -> Option<Self> {
        let add_small = |a: &Rational64, b: &Rational64| match a.is_integer() && b.is_integer() {
            true => i64::checked_add(*a.numer(), *b.numer()).map(Rational64::from_integer),
            false => a.checked_add(b),
        };
        self.apply_binary(other, add_small, |a, b| a + b)
    }

    /// Returns `self - other`, or `None` on overflow.
    pub fn checked_sub(&self, other: &Self) -> Option<Self> {
        self.checked_add(&other.negate())
    }

    /// Returns `self * other`, or `None` on overflow.
    pub fn checked_mul(&self, other: &Self) -> Option<Self> {
        self.apply_binary(other, CheckedMul::checked_mul, |a, b| a * b)
    }

    /// Returns `self / other`, or `None` on overflow or if `other` is zero.
    pub fn checked_div(&self, other: &Self) -> Option<Self> {
        if other.is_zero() { None } else { self.apply_binary(other, CheckedDiv::checked_div, |a, b| a / b) }
    }

    /// Raises `self` to `exponent`. Returns `None` on overflow or division by zero.
    pub fn checked_pow(&self, exponent: i64) -> Option<Self> {
        let big = self.to_big();
        let bit_count = big.numer().bits().max(big.denom().bits()).saturating_sub(1);
        if bit_count.saturating_mul(exponent.unsigned_abs()) > limits::MAX_NUMBER_BITS
            || (self.is_zero() && exponent < 0)
        {
            return None;
        }
        Self::from_big(big.pow(i32::try_from(exponent).ok()?))
    }

    /// Returns `-self`.
    pub fn negate(&self) -> Self {
        Self(match &self.0 {
            NumberRepr::Small(small) => NumberRepr::Small(-small),
            NumberRepr::Big(big) => NumberRepr::Big((-&**big).into()),
        })
    }

    /// Returns the absolute value.
    pub fn abs(&self) -> Self {
        if self.is_negative() { self.negate() } else { self.clone() }
    }

    /// Rounds to an integer in the mode `rounding`.
    pub fn round(&self, rounding: Rounding) -> Self {
        match (&self.0, rounding) {
            (_, Rounding::Up) => self.negate().round(Rounding::Down).negate(),
            (NumberRepr::Small(small), Rounding::Down) => small.numer().div_euclid(*small.denom()).into(),
            (_, Rounding::Down) => Self::from_big_integer(self.to_big().floor().to_integer()),
            (_, Rounding::Nearest) => Self::from_big_integer(
                (self.to_big() + BigRational::new(1.into(), 2.into())).floor().to_integer(),
            ),
        }
    }

    /// Rounds to `decimal_places` in the mode `rounding`. Returns `None` on overflow.
    pub fn round_to_decimals(&self, decimal_places: u8, rounding: Rounding) -> Option<Self> {
        let scale = Self::from(10).checked_pow(decimal_places.into())?;
        self.checked_mul(&scale)?.round(rounding).checked_div(&scale)
    }

    fn from_big_integer(big: BigInt) -> Self {
        let big = BigRational::from_integer(big);
        Self::from_big(big.clone()).unwrap_or(Self(NumberRepr::Big(big.into())))
    }

    /// Returns the evaluation steps that arithmetic on this number costs. Reducing a fraction is quadratic in its
    /// length.
    pub(crate) fn compute_step_cost(&self) -> usize {
        match &self.0 {
            NumberRepr::Small(_) => 0,
            NumberRepr::Big(big) => (big.numer().bits().max(big.denom().bits()) as usize / 64 + 4).pow(2),
        }
    }

    /// Whether the number is zero.
    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    /// Whether the number is less than zero.
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            NumberRepr::Small(small) => small.is_negative(),
            NumberRepr::Big(big) => big.is_negative(),
        }
    }

    /// Whether the number is an integer.
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            NumberRepr::Small(small) => small.is_integer(),
            NumberRepr::Big(big) => big.is_integer(),
        }
    }

    /// Returns the number if it is an integer in the range of `i64`.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.0 {
            NumberRepr::Small(small) if small.is_integer() => Some(*small.numer()),
            _ => None,
        }
    }

    /// Returns the nearest `f64`, which may be inexact.
    pub fn to_f64(&self) -> f64 {
        self.to_big().to_f64().unwrap_or(f64::NAN)
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        if integer == i64::MIN {
            Self::from_big_integer(integer.into())
        } else {
            Self(NumberRepr::Small(Rational64::from_integer(integer)))
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (NumberRepr::Small(a), NumberRepr::Small(b)) => a.cmp(b),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
