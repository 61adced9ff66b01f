//! Applies the `findings` setting, which changes the severity of warnings and notes.

use super::list_codes;
use crate::book::settings::{FindingLevel, Settings};
use crate::data::{BAD_DATA, normalize_name};
use crate::finding::{Code, Finding, Severity, UNKNOWN_NAME};

/// The severity that a book sets for each code. `None` turns the code off.
pub(super) struct SeverityOverrides(Vec<(&'static Code, Option<Severity>)>);

impl SeverityOverrides {
    /// Looks up the codes in `settings`, and reports those that are unknown or are errors.
    pub(super) fn resolve(settings: &Settings, findings: &mut Vec<Finding>) -> Self {
        let mut overrides = Vec::new();
        for (name, level) in &settings.findings {
            let codes = list_codes();
            let Some(&code) = codes.iter().find(|code| normalize_name(code.name) == normalize_name(name))
            else {
                let finding =
                    UNKNOWN_NAME.create_finding(name.span, format!("unknown finding code `{}`", **name));
                let finding = finding.with_help("`rulesmith explain` lists the codes");
                findings.push(finding.with_suggestion(name, codes.iter().map(|code| code.name)));
                continue;
            };
            let severity = match level {
                FindingLevel::Error => Some(Severity::Error),
                FindingLevel::Warning => Some(Severity::Warning),
                FindingLevel::Note => Some(Severity::Note),
                FindingLevel::Off => None,
            };
            if code.severity != Severity::Error {
                overrides.push((code, severity));
            } else if severity != Some(Severity::Error) {
                let message =
                    format!("`{}` is an error, and `findings` changes only warnings and notes", code.name);
                findings.push(
                    BAD_DATA
                        .create_finding(name.span, message)
                        .with_help("waive each finding where it occurs"),
                );
            }
        }
        Self(overrides)
    }

    /// Whether a note is set to a warning or an error, which a build must then look for.
    pub(super) fn raises_note(&self) -> bool {
        self.0.iter().any(|(code, severity)| {
            code.severity == Severity::Note && severity.is_some_and(|severity| severity != Severity::Note)
        })
    }

    /// Sets the severity of `findings`, and removes those that are off. Unless `includes_notes`, notes are removed too.
    pub(super) fn apply(&self, includes_notes: bool, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| {
            match self.0.iter().find(|(code, _)| code.name == finding.code.name) {
                Some((_, None)) => return false,
                Some(&(_, Some(severity))) => finding.severity = severity,
                None => {}
            }
            includes_notes || finding.severity != Severity::Note
        });
    }
}
