//! Waivers, which mark a finding as intentional.

use super::{Code, Finding, Severity};
use crate::source::Span;

/// A waiver matches no finding.
pub static UNUSED_WAIVER: Code = Code {
    name: "unused-waiver",
    severity: Severity::Warning,
    explanation: "A waiver names a finding that does not occur in its scope.\n\nIf the error was fixed, \
        delete the waiver. Otherwise, correct the waiver's name or location. An unused waiver would \
        suppress the next real error there.",
};

/// Suppresses one kind of finding within one scope.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Waiver {
    /// A code, or the name of a declared check.
    pub name: String,
    /// Why the finding is deliberate. Never empty.
    pub reason: String,
    /// The span of the entry or block that must contain the finding.
    pub scope: Span,
    /// The span of the waiver itself.
    pub span: Span,
}

impl Waiver {
    /// Whether `finding` is in `scope`, and its code or rule matches `name`.
    pub fn applies_to(&self, finding: &Finding) -> bool {
        // `band (ST)` is the check `band` for one item. Both names match.
        let matches_name = |name: &str| {
            [name, name.split_once(" (").map_or(name, |(check, _)| check)]
                .iter()
                .any(|name| name.to_lowercase() == self.name.to_lowercase())
        };
        self.scope.contains(finding.span)
            && (matches_name(finding.code.name) || finding.details.rule.as_deref().is_some_and(matches_name))
    }
}
