//! The formula language: parser, evaluator and generation of the working.

mod access;
mod chance;
mod compare;
mod condition;
mod error;
mod eval;
mod functions;
mod lex;
mod operators;
mod parse;
mod private_fields;
mod reads;
mod record;
mod roll_guards;
mod syntax;
mod value;
mod working;

pub use condition::parse_boolean_text;
pub use error::{EvalError, EvalResult};
pub use eval::{Evaluator, Globals, Scope};
pub use private_fields::{
    is_private_field, mentions_private_field, strip_hidden_fields, strip_private_fields,
};
pub use reads::FieldRead;
pub use record::{NamedValue, Record};
pub use syntax::{Formula, Identifier};
pub use value::{Object, ObjectRef, Value};
pub use working::FailureExplanation;

use crate::finding::{Code, Severity};

/// A formula fails to parse or to evaluate.
pub static BAD_FORMULA: Code = Code {
    name: "bad-formula",
    severity: Severity::Error,
    explanation: "A formula or a claim has a syntax error or fails to evaluate: it divides by zero, depends \
        on itself, overflows, does arithmetic on text, tests the result of a roll outside `chance()`, or \
        uses `round()` in a book that does not set `rounding`.\n\nThe finding points at the expression \
        that fails. To guard a division, write `if(cost = 0, 0, 10 / cost)`. If YAML truncates a \
        formula, enclose it in quotes.",
};

/// The codes that this module declares.
pub static CODES: &[&Code] = &[&BAD_FORMULA];
