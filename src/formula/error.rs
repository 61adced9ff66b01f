//! Evaluation errors.

use super::{BAD_FORMULA, Value};
use crate::finding::Finding;
use crate::source::Span;

/// The result of an evaluation.
pub type EvalResult<T> = Result<T, EvalError>;

/// The reason that a formula failed to evaluate.
#[derive(Debug, Clone, PartialEq)]
pub enum EvalError {
    /// A finding to report. Its span is that of the root cause, whichever formula encountered it, so that one error
    /// yields one finding.
    Unreported(Finding),
    /// A dependency has an error that is already reported.
    Reported,
}

impl EvalError {
    /// Creates a `bad-formula` error with a detached span, which the evaluator replaces with that of the failing
    /// expression.
    pub fn new(message: impl Into<String>) -> Self {
        Self::Unreported(BAD_FORMULA.create_finding(Span::DETACHED, message))
    }

    /// Sets the finding's span to `span` if it is detached.
    pub fn with_default_span(self, span: Span) -> Self {
        self.map_finding(|finding| Finding { span: finding.span.or(span), ..finding })
    }

    /// Adds `item`, for which the formula failed, as a related span, unless the finding already has one.
    pub fn with_item_context(self, item: &Value) -> Self {
        self.map_finding(|finding| match item {
            Value::Object(object) if finding.details.related.is_empty() => {
                finding.with_related_span(object.span(), format!("evaluated for {}", object.name()))
            }
            _ => finding,
        })
    }

    /// Applies `transform` to the finding, if any.
    pub fn map_finding(self, transform: impl FnOnce(Finding) -> Finding) -> Self {
        match self {
            Self::Unreported(finding) => Self::Unreported(transform(finding)),
            Self::Reported => Self::Reported,
        }
    }

    /// Appends the finding, if any, to `findings`.
    pub fn report(self, findings: &mut Vec<Finding>) {
        if let Self::Unreported(finding) = self {
            findings.push(finding);
        }
    }
}

impl From<Finding> for EvalError {
    fn from(finding: Finding) -> Self {
        Self::Unreported(finding)
    }
}

impl From<String> for EvalError {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}
