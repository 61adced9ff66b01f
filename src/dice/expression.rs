//! Dice expression trees, which represent discrete random variables.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::{Die, Distribution, Pool, StepBudget};
use crate::number::{Arithmetic, Comparison, Number, Rounding};
use crate::source::limits;

/// An expression tree over pools and numbers. Its pools are rolled independently.
#[derive(Debug, Clone)]
pub struct Dice {
    node: Arc<DiceNode>,
    /// The number of nodes, which bounds the cost of every traversal.
    node_count: usize,
}

/// The root of a [`Dice`] expression.
#[derive(Debug, PartialEq)]
pub enum DiceNode {
    /// A number.
    Constant(Number),
    /// The sum of a pool.
    Pool(Pool),
    /// The number of dice in an unmodified pool whose face satisfies the comparison with the target.
    SuccessCount(Pool, Comparison, Number),
    /// A binary operation.
    Arithmetic(Arithmetic, Dice, Dice),
    /// The greater of two rolls.
    Max(Dice, Dice),
    /// The lesser of two rolls.
    Min(Dice, Dice),
    /// A roll, rounded to an integer.
    Rounded(Rounding, Dice),
    /// The absolute value of a roll.
    Abs(Dice),
}

/// The number of dice of each kind in a sum, keyed by whether they are added and by the die.
type DieCounts = BTreeMap<(bool, Die), u32>;

impl Dice {
    /// Creates the expression with the root `node`. Returns an error message if its node count exceeds
    /// `MAX_FORMULA_TOKENS`.
    pub fn new(node: DiceNode) -> Result<Self, String> {
        let node_count = 1 + match &node {
            DiceNode::Constant(_) | DiceNode::Pool(_) | DiceNode::SuccessCount(..) => 0,
            DiceNode::Arithmetic(_, a, b) | DiceNode::Max(a, b) | DiceNode::Min(a, b) => {
                a.node_count + b.node_count
            }
            DiceNode::Rounded(_, inner) | DiceNode::Abs(inner) => inner.node_count,
        };
        if node_count > limits::MAX_FORMULA_TOKENS {
            return Err(format!(
                "dice expression has {node_count} nodes; the limit is {}",
                limits::MAX_FORMULA_TOKENS
            ));
        }
        Ok(Self { node: node.into(), node_count })
    }

    /// Applies `operator` to `left` and `right`. Constants are folded, so that `5d8 + -1` is `5d8 − 1`.
    pub fn apply_operator(operator: Arithmetic, left: Self, right: Self) -> Result<Self, String> {
        let (roll, addend) = match (operator, left.as_constant(), right.as_constant()) {
            (_, Some(a), Some(b)) => return operator.apply(a, b).map(Self::from),
            (Arithmetic::Divide, _, Some(divisor)) if divisor.is_zero() => {
                return operator.apply(divisor, divisor).map(Self::from);
            }
            (Arithmetic::Add, _, Some(number)) => (left, number.clone()),
            (Arithmetic::Add, Some(number), _) => (right, number.clone()),
            (Arithmetic::Subtract, _, Some(number)) => (left, number.negate()),
            _ => return Self::new(DiceNode::Arithmetic(operator, left, right)),
        };
        let (roll, addend) = match roll.node() {
            DiceNode::Arithmetic(Arithmetic::Add, inner, inner_addend)
                if let Some(inner_addend) = inner_addend.as_constant() =>
            {
                (inner.clone(), Arithmetic::Add.apply(inner_addend, &addend)?)
            }
            _ => (roll, addend),
        };
        if addend.is_zero() {
            Ok(roll)
        } else {
            Self::new(DiceNode::Arithmetic(Arithmetic::Add, roll, addend.into()))
        }
    }

    /// The root of the expression.
    pub fn node(&self) -> &DiceNode {
        &self.node
    }

    /// The number, if the expression has no dice.
    pub fn as_constant(&self) -> Option<&Number> {
        if let DiceNode::Constant(number) = self.node() { Some(number) } else { None }
    }

    /// The pool, if the expression is one pool without modifiers.
    pub fn as_plain_pool(&self) -> Option<&Pool> {
        match self.node() {
            DiceNode::Pool(pool) if pool.modifiers.is_empty() => Some(pool),
            _ => None,
        }
    }

    /// The dice and the constant of a sum of pools without modifiers. `None` for any other expression.
    fn to_linear_form(&self) -> Option<(DieCounts, Number)> {
        match self.node() {
            DiceNode::Constant(number) => Some((BTreeMap::new(), number.clone())),
            DiceNode::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), left, right) => {
                let (mut counts, left_constant) = left.to_linear_form()?;
                let (right_counts, right_constant) = right.to_linear_form()?;
                for ((is_added, die), count) in right_counts {
                    *counts.entry((is_added == (*operator == Arithmetic::Add), die)).or_default() += count;
                }
                Some((counts, operator.apply(&left_constant, &right_constant).ok()?))
            }
            _ => self.as_plain_pool().map(|pool| ([((true, pool.die), pool.count)].into(), Number::ZERO)),
        }
    }

    /// The constant that is added to a sum of pools: 4 in `2d8 + 4`.
    pub fn compute_modifier(&self) -> Option<Number> {
        self.to_linear_form().map(|(_, constant)| constant)
    }

    /// The count and the die, if the expression is a sum of identical dice and a constant, such as `2d8 + 4`.
    pub fn to_count_and_die(&self) -> Option<(u32, Die)> {
        let (counts, _) = self.to_linear_form()?;
        counts.first_key_value().filter(|_| counts.len() == 1).map(|((_, die), count)| (*count, *die))
    }

    /// The expected value, or an error message.
    pub fn compute_mean(&self, budget: &mut StepBudget) -> Result<Number, String> {
        match self.node() {
            DiceNode::Constant(number) => Ok(number.clone()),
            DiceNode::Pool(pool) if pool.modifiers.is_empty() => {
                let doubled_mean = i64::from(pool.count) * (pool.die.min_face() + pool.die.max_face());
                Arithmetic::Divide.apply(&doubled_mean.into(), &2.into())
            }
            DiceNode::Arithmetic(operator, left, right)
                if *operator != Arithmetic::Power
                    && (*operator != Arithmetic::Divide || right.as_constant().is_some()) =>
            {
                operator.apply(&left.compute_mean(budget)?, &right.compute_mean(budget)?)
            }
            _ => Distribution::new(self, budget)?.compute_mean(budget),
        }
    }

    /// The lowest and the highest result, or an error message.
    pub fn compute_bounds(&self, budget: &mut StepBudget) -> Result<(Number, Number), String> {
        match self.node() {
            DiceNode::Constant(number) => Ok((number.clone(), number.clone())),
            DiceNode::Pool(pool) => {
                let kept_count = pool.compute_kept_ranks().len() as i64;
                Ok(((kept_count * pool.die.min_face()).into(), (kept_count * pool.die.max_face()).into()))
            }
            DiceNode::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), left, right) => {
                let ((left_min, left_max), (right_min, right_max)) =
                    (left.compute_bounds(budget)?, right.compute_bounds(budget)?);
                let (min_operand, max_operand) = if *operator == Arithmetic::Add {
                    (right_min, right_max)
                } else {
                    (right_max, right_min)
                };
                Ok((operator.apply(&left_min, &min_operand)?, operator.apply(&left_max, &max_operand)?))
            }
            _ => Ok(Distribution::new(self, budget)?.compute_bounds()),
        }
    }

    /// Whether the structure of the expression guarantees that its results are consecutive integers.
    pub(super) fn is_contiguous(&self) -> bool {
        match self.node() {
            DiceNode::Constant(number) => number.is_integer(),
            DiceNode::Pool(pool) => !matches!(pool.die, Die::Digits(_)),
            DiceNode::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, left, right) => {
                left.is_contiguous() && right.is_contiguous()
            }
            _ => false,
        }
    }

    fn precedence(&self) -> u8 {
        match self.node() {
            DiceNode::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, ..) => 1,
            DiceNode::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide, ..) => 2,
            DiceNode::Constant(number) if !number.is_integer() && number.to_string().contains('/') => 2,
            DiceNode::Arithmetic(Arithmetic::Power, ..) => 3,
            _ => 4,
        }
    }

    fn write_operand(&self, f: &mut fmt::Formatter<'_>, needs_parentheses: bool) -> fmt::Result {
        f.write_str(if needs_parentheses { "(" } else { "" })?;
        fmt::Display::fmt(self, f)?;
        f.write_str(if needs_parentheses { ")" } else { "" })
    }
}

impl From<Number> for Dice {
    fn from(number: Number) -> Self {
        Self { node: DiceNode::Constant(number).into(), node_count: 1 }
    }
}

impl From<Pool> for Dice {
    fn from(pool: Pool) -> Self {
        Self { node: DiceNode::Pool(pool).into(), node_count: 1 }
    }
}

/// Sums and products are equal in any order: `1d6 + 1 + 1d6` is `2d6 + 1`, and `10 × d4` is `d4 × 10`.
impl PartialEq for Dice {
    fn eq(&self, other: &Self) -> bool {
        if let Some((a, b)) = self.to_linear_form().zip(other.to_linear_form()) {
            return a == b;
        }
        match (self.node(), other.node()) {
            (
                DiceNode::Arithmetic(Arithmetic::Multiply, a, b),
                DiceNode::Arithmetic(Arithmetic::Multiply, c, d),
            ) if a.as_constant().is_some() != c.as_constant().is_some() => a == d && b == c,
            (a, b) => a == b,
        }
    }
}

/// The alternate form, `{:#}`, writes `d6` for `1d6`.
impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.node() {
            DiceNode::Constant(number) => f.write_str(&number.to_string().replace('-', "−")),
            DiceNode::Pool(pool) => fmt::Display::fmt(pool, f),
            DiceNode::SuccessCount(pool, comparison, target) => {
                write!(f, "count({pool} {} {target})", comparison.symbol())
            }
            DiceNode::Arithmetic(Arithmetic::Add, roll, addend)
                if let Some(addend) = addend.as_constant().filter(|addend| addend.is_negative()) =>
            {
                roll.write_operand(f, false)?;
                write!(f, " − {}", addend.abs())
            }
            DiceNode::Arithmetic(operator, left, right) => {
                let precedence = self.precedence();
                let is_right_associative = *operator == Arithmetic::Power;
                left.write_operand(f, left.precedence() < precedence + u8::from(is_right_associative))?;
                write!(f, " {} ", operator.symbol())?;
                right.write_operand(f, right.precedence() <= precedence && *operator != Arithmetic::Add)
            }
            DiceNode::Max(a, b) => write!(f, "max({a}, {b})"),
            DiceNode::Min(a, b) => write!(f, "min({a}, {b})"),
            DiceNode::Rounded(Rounding::Down, inner) => write!(f, "floor({inner})"),
            DiceNode::Rounded(Rounding::Up, inner) => write!(f, "ceil({inner})"),
            DiceNode::Rounded(Rounding::Nearest, inner) => write!(f, "round({inner})"),
            DiceNode::Abs(inner) => write!(f, "abs({inner})"),
        }
    }
}
