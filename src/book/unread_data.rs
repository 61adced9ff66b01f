//! Reports data files that no collection reads.

use rustc_hash::FxHashSet;

use super::unread_files::create_unread_file_finding;
use crate::data::{self, DataFormat, NodeKind};
use crate::finding::Finding;
use crate::rules::Rules;
use crate::source::{SourceDirectory, Sources, Span};

/// Reports each data file that `rules` did not load. `directory` lists no excluded file.
pub(super) fn report_unread_data(
    directory: &SourceDirectory,
    rules: &Rules,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) {
    for (path, reason) in rules.get_shadowed_files() {
        findings.push(create_unread_file_finding(path, reason, sources));
    }
    let loaded_paths: FxHashSet<_> = rules.files().iter().map(|(path, _)| path).collect();
    for path in directory.files().iter().filter(|path| is_outside_data(path) && !loaded_paths.contains(path))
    {
        // A file that the book names is the target of a link, or a collection's `file` that failed to load.
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_named = || [name, &name.replace(' ', "%20")].iter().any(|name| sources.contains_text(name));
        if has_entries(path, directory, rules) && !is_named() {
            let reason = "data is read from data/, or from a collection's `file` in rules.yaml";
            findings.push(create_unread_file_finding(path, reason, sources));
        }
    }
}

/// Whether `path` has a data format, and is outside the directories that Rulesmith or a site generator (`_data/`) reads.
fn is_outside_data(path: &str) -> bool {
    let top_directory = path.split_once('/').map_or("", |(top, _)| top);
    DataFormat::from_path(path).is_some()
        && !path.starts_with('_')
        && !["data", "templates"].iter().any(|name| top_directory.eq_ignore_ascii_case(name))
        && !["book", "rules"].iter().any(|stem| data::is_settings_file(path, stem))
}

/// Whether `path` is a CSV file or contains named entries. Other YAML and JSON is assumed to be tool
/// configuration.
fn has_entries(path: &str, directory: &SourceDirectory, rules: &Rules) -> bool {
    let Some((format, stem)) = DataFormat::from_path(path) else { return false };
    let stem = stem.rsplit('/').next().unwrap_or(stem);
    let load_node = || {
        data::load_data_file(
            directory,
            path,
            Span::DETACHED,
            rules.locale,
            &Sources::default(),
            &mut Vec::new(),
        )
    };
    // A workbook outside `data/` is usually the source of an export, or a designer's calculations.
    format == DataFormat::Csv
        || format != DataFormat::Workbook && (rules.require_collection(stem, Span::DETACHED).is_ok()
        || load_node().is_some_and(|node| {
            matches!(&node.kind, NodeKind::List(items) if !items.is_empty() && items.iter().all(|item| item.get("name").is_some()))
        }))
}
