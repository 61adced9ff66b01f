//! Reads a directory with a file for each entry: a Markdown note, YAML or JSON.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::collection::LoadContext;
use super::notes::{get_note_name, parse_note};
use crate::data::{self, DataFormat, Node, NodeKind};
use crate::finding::{Finding, UNREADABLE_FILE};
use crate::source::{SourceDirectory, Span, normalize_path};

/// Whether `path` is YAML or JSON. An export describes a directory in a file whose name starts with `_`.
fn is_data_file(path: &str) -> bool {
    matches!(DataFormat::from_path(path), Some((DataFormat::Yaml | DataFormat::Json, _)))
        && !path.rsplit('/').next().is_some_and(|name| name.starts_with('_'))
}

/// Returns the path, with its final `/`, of the directory that `requested_path` names, if it may have an entry.
pub(super) fn find_directory<'a>(directory: &'a SourceDirectory, requested_path: &str) -> Option<&'a str> {
    let requested_path = normalize_path(requested_path);
    let requested_path = requested_path.trim_matches('/');
    ["", "text/", "data/"].into_iter().find_map(|parent| {
        let prefix = format!("{parent}{requested_path}/");
        let mut paths =
            directory.files().iter().filter(|path| get_note_name(path).is_some() || is_data_file(path));
        let path = paths.find(|path| normalize_path(path).starts_with(&prefix))?;
        let (last_slash, _) = path.match_indices('/').nth(prefix.matches('/').count() - 1)?;
        Some(&path[..=last_slash])
    })
}

/// Returns the list of the entries under `prefix`, at any depth. `directory` lists no omitted file.
pub(super) fn load_entries(
    directory: &SourceDirectory,
    prefix: &str,
    reference_span: Span,
    LoadContext { locale, sources, .. }: LoadContext<'_>,
    findings: &mut Vec<Finding>,
) -> Option<Node> {
    // A note that is also a chapter keeps its spans, so that its findings and waivers are not duplicated.
    let loaded_files = sources.list_files();
    let loaded_files: FxHashMap<_, _> = loaded_files
        .iter()
        .filter(|file| !file.text.is_empty())
        .map(|file| (file.path.as_str(), file))
        .collect();
    let load_file = |path: &String| {
        let mut findings = Vec::new();
        let node = match loaded_files.get(path.as_str()) {
            _ if is_data_file(path) => {
                data::load_data_file(directory, path, Span::DETACHED, locale, sources, &mut findings)
            }
            Some(file) => parse_note(file, &mut findings),
            None => (directory.read_text(path, sources))
                .map_err(|error| {
                    findings.push(Finding::from_read_error(path, &error, Span::DETACHED, sources))
                })
                .ok()
                .and_then(|file| parse_note(&file, &mut findings)),
        };
        (node, findings)
    };
    let is_entry_file =
        |path: &&String| path.starts_with(prefix) && (get_note_name(path).is_some() || is_data_file(path));
    let files: Vec<_> = directory.files().par_iter().filter(is_entry_file).map(load_file).collect();
    if files.is_empty() {
        let message =
            format!("cannot read {prefix}: it does not exist, or has no published note, YAML or JSON");
        findings.push(UNREADABLE_FILE.create_finding(reference_span, message));
        return None;
    }
    let mut entries = Vec::new();
    for (node, mut file_findings) in files {
        findings.append(&mut file_findings);
        entries.extend(node.iter().flat_map(Node::items).cloned());
    }
    Some(Node { kind: NodeKind::List(entries.into()), span: reference_span })
}
