//! File and directory names that identify Markdown as the author's private notes.

use crate::data::normalize_name;

/// Normalized names that mark notes at any depth. The whole name must match, so `09-notes` and `Designer's Notes` are
/// chapters.
const NOTES_NAMES: &[&str] = &["notes", "todo", "todos", "to_do", "todo_list", "notes_to_self", "scratchpad"];

/// Names that mark notes only at the book's top level. In a subdirectory, `Scratch` may be a move and `Private` a
/// rank.
const TOP_LEVEL_NOTES_NAMES: &[&str] = &["ideas", "scratch", "private", "drafts", "wip"];

/// Prefixes for which `<prefix> notes` identifies private notes.
const NOTES_QUALIFIERS: &[&str] = &["gm", "gm_s", "dm", "dm_s", "my", "private", "secret", "personal", "dev"];

/// Second extensions, as in `combat.notes.md`.
const NOTES_EXTENSIONS: &[&str] = &["notes", "draft", "private"];

/// The names of top-level repository files, matched case-insensitively.
const REPOSITORY_NAMES: &[&str] =
    &["readme", "license", "licence", "changelog", "contributing", "code_of_conduct"];

/// Names that identify repository files only in uppercase, since a chapter may have the same name.
const UPPERCASE_REPOSITORY_NAMES: &[&str] = &["AUTHORS", "CHANGES", "NOTICE", "SECURITY"];

/// The instruction files of coding agents, which may be in any directory. Letter case must match.
const AGENT_INSTRUCTIONS_NAMES: &[&str] =
    &["AGENTS", "AGENTS.override", "CLAUDE", "CLAUDE.local", "GEMINI", "QWEN", "copilot-instructions"];

/// Normalized substrings that mark notes in any name that does not start with a chapter number.
const GM_NOTES_MARKERS: &[&str] = &["_gm_notes_", "_gm_s_notes_", "_dm_notes_", "_dm_s_notes_"];

/// Whether `stem`, a directory name or a file name without its extension, marks notes.
pub(super) fn is_notes_name(stem: &str, is_top_level: bool) -> bool {
    let normalized = normalize_name(stem);
    // A date or a counter may follow, as in `notes-2024-05-01`.
    let name = normalized.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let qualifier = name.strip_suffix("notes").map(|qualifier| qualifier.trim_end_matches('_'));
    let extension = stem.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
    let is_gm_notes = !stem.starts_with(|c: char| c.is_ascii_digit())
        && normalized.contains("notes")
        && GM_NOTES_MARKERS.iter().any(|marker| format!("_{normalized}_").contains(marker));
    // A subject may follow, as in `Private notes - Act 1`.
    let is_titled_notes = stem
        .split_once(" - ")
        .is_some_and(|(prefix, _)| normalize_name(prefix) != "notes" && is_notes_name(prefix, false));
    NOTES_NAMES.contains(&name)
        || is_gm_notes
        || is_titled_notes
        || is_top_level && TOP_LEVEL_NOTES_NAMES.contains(&name)
        || qualifier.is_some_and(|qualifier| NOTES_QUALIFIERS.contains(&qualifier))
        || extension.is_some_and(|extension| NOTES_EXTENSIONS.contains(&extension.as_str()))
}

/// Whether `stem`, a path without its extension, names a file about the repository, such as `README`.
pub(super) fn is_repository_name(stem: &str) -> bool {
    REPOSITORY_NAMES.iter().any(|name| stem.eq_ignore_ascii_case(name))
        || UPPERCASE_REPOSITORY_NAMES.contains(&stem)
}

/// Whether `stem`, a file name without its extension, names a coding agent's instructions.
pub(super) fn is_agent_instructions_name(stem: &str) -> bool {
    AGENT_INSTRUCTIONS_NAMES.contains(&stem)
}

/// Whether `name` is `_drafts` or `_draft`, ignoring case.
pub(super) fn is_drafts_directory(name: &str) -> bool {
    ["_drafts", "_draft"].iter().any(|drafts_name| name.eq_ignore_ascii_case(drafts_name))
}
