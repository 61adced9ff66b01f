//! Infers the formula that gives the second number of a pair from the first.

use std::fmt;

use super::value::{are_equal, format_number};

/// The largest divisor that is tried.
const MAX_DIVISOR: u8 = 10;

/// The relative error that is accepted in a conversion between units, which authors round.
const CONVERSION_TOLERANCE: f64 = 0.1;

/// A function from a pair's `value` to its `result`.
#[derive(Debug, Clone, Copy)]
pub(super) enum PairFormula {
    /// `value * factor + offset`. A conversion between units may be rounded.
    Linear { factor: f64, offset: f64, is_conversion: bool },
    /// `floor((value - origin) / divisor)`.
    Stepped { origin: f64, divisor: f64 },
}

impl PairFormula {
    /// Returns the formulas through `first` and `second`, which are pairs with different values.
    pub(super) fn list_candidates(
        first: (f64, f64),
        second: (f64, f64),
        has_units: bool,
    ) -> impl Iterator<Item = Self> {
        let factor = (second.1 - first.1) / (second.0 - first.0);
        let is_short_decimal = factor != 0.0 && are_equal((factor * 100.0).round(), factor * 100.0);
        let linear = is_short_decimal.then_some(Self::Linear {
            factor,
            offset: first.1 - first.0 * factor,
            is_conversion: has_units && factor.fract() != 0.0,
        });
        let stepped = (2..=MAX_DIVISOR).flat_map(move |divisor| {
            (0..divisor).map(move |remainder| Self::Stepped {
                origin: first.0 - first.1 * f64::from(divisor) - f64::from(remainder),
                divisor: divisor.into(),
            })
        });
        linear.into_iter().chain(stepped).filter(move |formula| formula.accepts(second.0, second.1))
    }

    pub(super) fn evaluate(self, value: f64) -> f64 {
        match self {
            Self::Linear { factor, offset, .. } => value * factor + offset,
            Self::Stepped { origin, divisor } => ((value - origin) / divisor).floor(),
        }
    }

    /// Formats the condition that [`Self::accepts`] tests, in the syntax of `rules.yaml`.
    pub(super) fn format_rule(self) -> String {
        match self {
            Self::Linear { is_conversion: true, .. } => {
                format!("abs(result - ({self})) <= max(0.5, abs({self}) * {CONVERSION_TOLERANCE})")
            }
            _ => format!("result = {self}"),
        }
    }

    pub(super) fn accepts(self, value: f64, result: f64) -> bool {
        let expected = self.evaluate(value);
        let is_conversion = matches!(self, Self::Linear { is_conversion: true, .. });
        are_equal(expected, result)
            || is_conversion && (expected - result).abs() <= (expected.abs() * CONVERSION_TOLERANCE).max(0.5)
    }
}

/// Writes the formula in the syntax of `rules.yaml`.
impl fmt::Display for PairFormula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format_addend = |addend: f64| match addend {
            _ if are_equal(addend, 0.0) => String::new(),
            ..0.0 => format!(" - {}", format_number(-addend)),
            _ => format!(" + {}", format_number(addend)),
        };
        match *self {
            Self::Linear { factor: 1.0, offset, .. } => write!(f, "value{}", format_addend(offset)),
            Self::Linear { factor, offset, .. } => {
                write!(f, "value * {}{}", format_number(factor), format_addend(offset))
            }
            Self::Stepped { origin: 0.0, divisor } => write!(f, "floor(value / {divisor})"),
            Self::Stepped { origin, divisor } => {
                write!(f, "floor((value{}) / {divisor})", format_addend(-origin))
            }
        }
    }
}
