//! The list of the files that Rulesmith wrote in a directory.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::pipeline::Output;

/// The command that wrote a directory. Each removes the files that it no longer makes, so they cannot share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Producer {
    /// `rulesmith build`.
    Build,
    /// `rulesmith diff --out`.
    Diff,
    /// `rulesmith release`.
    Release,
}

/// One file, as it was written. A version 1 record has only `path`, `output` and `checksum`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RecordedFile {
    pub(super) path: String,
    pub(super) output: Output,
    pub(super) checksum: u32,
    pub(super) producer: Option<Producer>,
    /// The fingerprint of its book's sources. `None` for a file of the shelf.
    pub(super) fingerprint: Option<u32>,
    /// The restricted audiences that its target includes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) audiences: Vec<String>,
}

pub(super) type OutputRecord = BTreeSet<RecordedFile>;

pub(super) fn compute_checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Returns an empty record if `path` is unreadable. The content is untrusted, so unsafe paths are dropped.
pub(super) fn read_record(path: &Path) -> OutputRecord {
    let is_file = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
    let text = is_file.then(|| fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    let lines = text.lines().filter_map(|line| serde_json::from_str::<RecordedFile>(line).ok());
    lines.filter(|recorded_file| is_safe_relative_path(&recorded_file.path)).collect()
}

/// The command that wrote `record`, unless it is empty. A version 1 record does not say; there, a PDF named
/// `changes.pdf` is a change sheet unless `has_book_named_changes`.
pub(super) fn get_producer(record: &OutputRecord, has_book_named_changes: bool) -> Option<Producer> {
    let is_change_sheet = |recorded_file: &RecordedFile| {
        recorded_file.output == Output::Pdf && Path::new(&recorded_file.path).ends_with("changes.pdf")
    };
    match record.iter().find_map(|recorded_file| recorded_file.producer) {
        Some(producer) => Some(producer),
        None if record.is_empty() => None,
        None if !has_book_named_changes && record.iter().any(is_change_sheet) => Some(Producer::Diff),
        None => Some(Producer::Build),
    }
}

/// A line of JSON for each file.
pub(super) fn serialize_record<'a>(record: impl IntoIterator<Item = &'a RecordedFile>) -> String {
    record
        .into_iter()
        .filter_map(|recorded_file| serde_json::to_string(recorded_file).ok())
        .map(|line| line + "\n")
        .collect()
}

/// Whether `path` is relative, with no `..` and no hidden component such as `.git`.
pub(super) fn is_safe_relative_path(path: &str) -> bool {
    path.split(['/', '\\']).all(|name| !name.is_empty() && !name.starts_with('.'))
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}
