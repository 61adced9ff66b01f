//! The dice notation parser, exact distributions, and roll tables.
//!
//! Formulas, data, prose checks, roll tables and the site all parse dice through this module, so an expression has
//! the same semantics in each.

mod distribution;
mod expression;
mod parser;
mod pool;
mod range;
mod search;
pub mod table;
mod term;
#[cfg(test)]
mod tests;

pub use distribution::{Distribution, StepBudget};
pub use expression::{Dice, DiceNode};
pub use pool::{Die, Modifier, Pool};
pub use range::RollRange;
pub use search::{DiceMatch, SearchMode, find_dice};
pub use term::{NotationError, Term, build_candidate_pattern, is_die_letter, is_roll_and_keep};
