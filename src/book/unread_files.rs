//! Reports files in a book's directory that look like content but are not read.

use rustc_hash::FxHashSet;

use super::file_names::strip_markdown_extension;
use super::publish::{FileFilter, OmissionReason};
use crate::data::{DataFormat, is_settings_file};
use crate::finding::{Code, Finding, Severity};
use crate::source::{SourceDirectory, Sources};

/// A file that looks like content is not read.
pub(super) static UNREAD_FILE: Code = Code {
    name: "unread-file",
    severity: Severity::Warning,
    explanation: "A file in the book's directory looks like content, but is not read: an `.xls` file in \
        `data/` or a word processor's file in `text/` with no export beside it, a copy such as \
        `spells (conflicted copy).csv`, a broken symbolic link, a directory that cannot be opened, or another book.\n\n\
        Save it as `.xlsx`, CSV or Markdown, rename it, or move it away. To keep it where it is, list it under \
        `exclude` in `book.yaml`.",
};

/// Reports each unread file that the author has not explicitly omitted or listed.
pub(super) fn report_unread_files(
    source_directory: &SourceDirectory,
    file_filter: &FileFilter,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) {
    use OmissionReason::{DraftsDirectory, Excluded, GitIgnored, Notes, OtherBook};

    let is_readable =
        |path: &&String| strip_markdown_extension(path).is_some() || DataFormat::from_path(path).is_some();
    let readable_stems: FxHashSet<_> =
        source_directory.files().iter().filter(is_readable).map(|path| get_lowercase_stem(path)).collect();
    let is_listed_chapter = |path| FileFilter::is_prose(path) && file_filter.get_omission(path).is_none();
    let skipped = source_directory
        .skipped()
        .iter()
        .filter(|skipped| !(skipped.is_copy && is_listed_chapter(&skipped.path)));
    let skipped = skipped.map(|skipped| (&skipped.path, skipped.reason.clone()));
    let unread = source_directory
        .files()
        .iter()
        .filter_map(|path| Some((path, get_unread_reason(path, source_directory, &readable_stems)?)));
    let other_books = source_directory.files().iter().filter_map(|path| {
        let (directory, _) = path.rsplit_once('/').filter(|(_, name)| is_settings_file(name, "book"))?;
        let mut chapters = source_directory
            .files()
            .iter()
            .filter(|nested_path| nested_path.starts_with(&path[..=directory.len()]));
        let has_omitted_chapter =
            chapters.any(|nested_path| file_filter.get_omission(nested_path) == Some(OtherBook));
        has_omitted_chapter
            .then(|| (path, "its directory is another book, which must be built separately".into()))
    });
    for (path, reason) in skipped.chain(unread).chain(other_books) {
        if !matches!(file_filter.get_omission(path), Some(Excluded | GitIgnored | DraftsDirectory | Notes)) {
            findings.push(create_unread_file_finding(path, &reason, sources));
        }
    }
}

/// Returns the finding for the unread file or directory at `path`.
pub(super) fn create_unread_file_finding(path: &str, reason: &str, sources: &Sources) -> Finding {
    let finding =
        UNREAD_FILE.create_finding(sources.add_file(path, "").span(), format!("{path} is omitted: {reason}"));
    finding.with_help("if this is intended, list it under `exclude` in book.yaml")
}

fn get_lowercase_stem(path: &str) -> String {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem).to_lowercase()
}

/// Returns why `path` is not read. A file whose stem is in `readable_stems`, such as a spreadsheet beside its export,
/// is not reported.
fn get_unread_reason(
    path: &str,
    source_directory: &SourceDirectory,
    readable_stems: &FxHashSet<String>,
) -> Option<String> {
    let lowercase_path = path.to_lowercase();
    let (name, extension) = lowercase_path.rsplit_once('.')?;
    if matches!(name, "book" | "rules") && is_settings_file(path, name) {
        let preferred_path = crate::data::find_settings_file(source_directory, name)
            .filter(|preferred_path| *preferred_path != path)?;
        return Some(format!("{preferred_path} is read instead"));
    }
    let is_note = name.ends_with("/readme") || name.ends_with("/license");
    let reason =
        match (lowercase_path.split_once('/').map_or("", |(top_directory, _)| top_directory), extension) {
            _ if readable_stems.contains(name) || is_note => return None,
            (_, "txt")
                if DataFormat::from_path(name).is_some() || strip_markdown_extension(name).is_some() =>
            {
                "its name ends in `.txt`"
            }
            (
                "data",
                "xls" | "xlsb" | "fods" | "numbers" | "toml" | "jsonl" | "ndjson" | "json5" | "jsonc" | "xml"
                | "tab" | "txt",
            ) => "data is read from YAML, JSON, CSV, `.xlsx` and `.ods`",
            ("text", "txt" | "docx" | "doc" | "odt" | "rtf" | "pages") => {
                "chapters are read from `.md` files"
            }
            _ => return None,
        };
    Some(reason.into())
}
