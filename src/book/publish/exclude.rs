//! Detects an invalid `exclude`, `audiences` or `include` setting, which could publish what the author intended to
//! leave out.

use crate::data::Node;
use crate::finding::{Finding, find_closest_name};

/// The names of the equivalent setting in other tools.
const EXCLUDE_SYNONYMS: [&str; 8] =
    ["ignore", "ignored", "omit", "skip", "hide", "hidden", "private", "drafts"];

/// Whether the span of an error in `findings` is within one of those keys of `settings` or its value. Misspelled and
/// nested keys also match.
pub(in crate::book) fn has_exclude_error(settings: &Node, findings: &[Finding]) -> bool {
    let mut has_error = false;
    settings.walk(&mut |node| {
        for (key, value) in node.pairs() {
            let name = key.normalized.as_str();
            let is_exclude = ["exclu", "audien"].iter().any(|prefix| name.starts_with(prefix))
                || find_closest_name(name, ["audiences"]).is_some()
                || find_closest_name(name, ["exclude"]).is_some() && !name.starts_with("inclu")
                || name == "include" && settings.get("audiences").is_none() && !std::ptr::eq(node, settings)
                || std::ptr::eq(node, settings) && EXCLUDE_SYNONYMS.contains(&name);
            let is_in_setting = |finding: &Finding| key.span.union(value.span).contains(finding.span);
            has_error |=
                is_exclude && findings.iter().any(|finding| finding.is_error() && is_in_setting(finding));
        }
    });
    has_error
}
