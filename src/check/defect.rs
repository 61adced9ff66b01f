//! A mistake in a text, before it is located in the source.

use std::ops::Range;

use indexmap::IndexMap;

use crate::finding::{Code, Finding};
use crate::source::Span;

/// The number of further occurrences that a merged finding shows.
const MAX_RELATED_SPANS: usize = 3;

/// A mistake at a byte range of a text.
pub(super) struct Defect {
    pub(super) range: Range<usize>,
    message: String,
    help: Option<String>,
    fix: Option<String>,
}

impl Defect {
    pub(super) fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, message: message.into(), help: None, fix: None }
    }

    pub(super) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers `replacement` for the range in the help text.
    pub(super) fn with_suggestion(self, replacement: &str) -> Self {
        self.with_help(format!("did you mean `{replacement}`?"))
    }

    /// Lets `--fix` replace the range with `replacement`, which must be certain.
    pub(super) fn with_fix(self, replacement: impl Into<String>) -> Self {
        let replacement = replacement.into();
        let help = if replacement.is_empty() { "delete it".into() } else { format!("write `{replacement}`") };
        Self { fix: Some(replacement), ..self.with_help(help) }
    }

    /// Creates the finding at `span`, where the output has the text `printed`.
    pub(super) fn into_finding(self, code: &'static Code, span: Span, printed: &str) -> Finding {
        let mut finding = code.create_finding(span, self.message);
        finding.details.help = self.help;
        match self.fix {
            Some(replacement) => finding.with_fix(printed, replacement),
            None => finding,
        }
    }
}

/// Merges the findings that have the same file and message into one, if there are more than `max_count`. Findings
/// with a fix stay separate, so that `--fix` applies each.
pub(super) fn merge_repeated_findings(findings: Vec<Finding>, max_count: usize) -> Vec<Finding> {
    let (mut merged, unfixable): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|finding| finding.details.replacement.is_some());
    let mut groups: IndexMap<_, Vec<Finding>> = IndexMap::new();
    for finding in unfixable {
        groups.entry((finding.span.file, finding.message.clone())).or_default().push(finding);
    }
    for mut group in groups.into_values() {
        group.sort_by_key(|finding| finding.span);
        group.dedup_by_key(|finding| finding.span);
        if group.len() <= max_count {
            merged.append(&mut group);
            continue;
        }
        let mut first = group.remove(0);
        first.message += &format!(" ({} times in this file)", group.len() + 1);
        let related = group.iter().take(MAX_RELATED_SPANS);
        merged.push(related.fold(first, |first, other| first.with_related_span(other.span, "also here")));
    }
    merged
}
