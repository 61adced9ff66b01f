//! Notes for links that Rulesmith resolves, but that GitHub and most editors would not follow.

use super::Links;
use crate::book::{ParsedAddress, join_path, strip_markdown_extension};
use crate::document::{Inline, InlineKind, Target};
use crate::finding::{Code, Finding, Severity};

/// A link resolves only by a fallback.
pub(super) static NONPORTABLE_LINK: Code = Code {
    name: "nonportable-link",
    severity: Severity::Note,
    explanation: "A link's path is not the path from its own file to the chapter: `rules/gear.md` inside `rules/`, \
        `gear.html` for `gear.md`, or another letter case. Rulesmith finds the chapter, but GitHub and most \
        editors do not.\n\nWrite the path that the note suggests. A book with many such links follows another \
        tool's convention, and gets one note for all.",
};

/// A book with more such links than this gets one note.
const MAX_NOTE_COUNT: usize = 10;

impl Links {
    /// Returns the note for `inline`, if it is a link that names a chapter's file by an inexact path.
    pub(super) fn check_portability(&self, inline: &Inline) -> Option<Finding> {
        let Inline { kind: InlineKind::Link(link), span } = inline else { return None };
        let (Target::Unresolved(address), span) = (&link.target, *span) else { return None };
        let has_extension = address.contains(".md") || address.contains(".html");
        // A path from the root, or without an extension, is written for a site and not for its sources.
        let ParsedAddress::Local { path, .. } = has_extension.then(|| ParsedAddress::parse(address))? else {
            return None;
        };
        let base_path = self.get_source_path(span);
        strip_markdown_extension(&base_path).filter(|_| !path.is_empty() && !path.starts_with('/'))?;
        let source = &self.pages.find_by_path(&path, &base_path)?.source;
        (join_path(&base_path, &path) != *source).then(|| {
            let message = format!("`{path}` is read as `{source}`, but GitHub would not follow it");
            let help = format!("write `{}`", compute_relative_path(&base_path, source).replace(' ', "%20"));
            NONPORTABLE_LINK.create_finding(span, message).with_help(help)
        })
    }
}

/// Reduces `notes` to the first, if they are numerous.
pub(super) fn merge_notes(mut notes: Vec<Finding>) -> Vec<Finding> {
    if notes.len() > MAX_NOTE_COUNT {
        let other_count = notes.drain(1..).count();
        notes[0].details.working.push(format!("{other_count} more links are like this"));
    }
    notes
}

/// Returns the path from the directory of the file `base_path` to `target_path`.
fn compute_relative_path(base_path: &str, target_path: &str) -> String {
    let (mut base, mut target) = (base_path, target_path);
    while let Some((base_directory, base_rest)) = base.split_once('/')
        && let Some((directory, rest)) = target.split_once('/')
        && directory == base_directory
    {
        (base, target) = (base_rest, rest);
    }
    "../".repeat(base.matches('/').count()) + target
}
