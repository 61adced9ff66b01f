//! Arithmetic and comparison operators on exact numbers.

use std::cmp::Ordering;

use super::Number;

/// The error message for a result that exceeds the size limit.
pub const OVERFLOW_MESSAGE: &str = "number overflow: the result exceeds the limit of about 4,900 digits";

/// A binary arithmetic operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `^`
    Power,
}

impl Arithmetic {
    /// The result of `a` and `b` under this operator, or an error message.
    pub fn apply(self, a: &Number, b: &Number) -> Result<Number, String> {
        let result = match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide if b.is_zero() => return Err("division by zero".into()),
            Self::Divide => a.checked_div(b),
            Self::Power if !b.is_integer() => {
                return Err(format!("the exponent must be an integer, found {b}"));
            }
            Self::Power if a.is_zero() && b.is_negative() => return Self::Divide.apply(b, a),
            Self::Power => b.to_i64().and_then(|exponent| a.checked_pow(exponent)),
        };
        result.ok_or_else(|| OVERFLOW_MESSAGE.into())
    }

    /// The operator as printed.
    pub fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '−',
            Self::Multiply => '×',
            Self::Divide => '/',
            Self::Power => '^',
        }
    }
}

/// A comparison between two values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `!=`
    Unequal,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// Whether the comparison is true for two operands that compare as `ordering`.
    pub fn matches_ordering(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    /// The operator as printed.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Unequal => "≠",
            Self::Less => "<",
            Self::AtMost => "≤",
            Self::Greater => ">",
            Self::AtLeast => "≥",
        }
    }
}
