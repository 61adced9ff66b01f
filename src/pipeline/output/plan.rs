//! Computes the changes to the output directory, and rejects those to files that Rulesmith did not write.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::record::{self, OutputRecord, Producer, RecordedFile, compute_checksum};
use crate::pipeline::cards::SELECTION_DIRECTORY;
use crate::pipeline::{BuildOptions, Compilation, CompiledBook, Error, Output};

pub(super) struct WritePlan<'a> {
    pub(super) output_directory: &'a Path,
    pub(super) record_name: &'a str,
    pub(super) old_record: OutputRecord,
    pub(super) new_record: OutputRecord,
    /// The files that are new or different.
    pub(super) changed: BTreeMap<String, &'a [u8]>,
    /// Files that Rulesmith wrote, that nobody has changed since, and that the book no longer has.
    pub(super) stale: BTreeSet<String>,
    /// The `changed` files that the user has modified since Rulesmith wrote them.
    pub(super) modified: Vec<String>,
    /// Files that the book no longer has, and that stay because the user has modified them.
    pub(super) modified_orphans: Vec<String>,
    /// The outputs that were not requested, and whose files were built from other sources.
    pub(super) outdated_outputs: BTreeSet<Output>,
}

/// What happens at the path of a new file.
#[derive(PartialEq)]
enum WriteAction {
    /// The path belongs to the user, and is not recorded.
    Skip,
    Keep,
    Write,
    BackUpAndWrite,
}

impl<'a> WritePlan<'a> {
    pub(super) fn new(
        output_directory: &'a Path,
        record_name: &'a str,
        old_record: OutputRecord,
        compilation: &'a Compilation,
        options: &BuildOptions,
        producer: Producer,
    ) -> Result<Self, Error> {
        let files: BTreeMap<String, (Output, &[u8])> =
            compilation.iter_files().map(|(output, path, bytes)| (path, (output, bytes))).collect();
        if let Some(path) = files.keys().find(|path| !record::is_safe_relative_path(path)) {
            return Err(Error::InvalidRequest(format!(
                "`{path}` is not a valid path inside the output directory"
            )));
        }
        // After an interrupted build, a path has both its old and its new checksum.
        let mut recorded_checksums = BTreeMap::<&str, Vec<u32>>::new();
        for recorded_file in &old_record {
            recorded_checksums.entry(&recorded_file.path).or_default().push(recorded_file.checksum);
        }
        let find_book =
            |path: &str| compilation.books.iter().find(|book| path.starts_with(&book.output_prefix));
        let get_fingerprint = |path: &str| find_book(path).and_then(|book| book.fingerprint);
        let list_audiences = |path: &str| -> Vec<String> {
            let audiences =
                find_book(path).into_iter().flat_map(|book| &book.book.settings.selected_audiences.included);
            audiences.map(ToString::to_string).collect()
        };

        let (mut new_record, mut stale) = (OutputRecord::new(), BTreeSet::new());
        let (mut modified_orphans, mut outdated_outputs) = (Vec::new(), BTreeSet::new());
        for recorded_file in
            old_record.iter().filter(|recorded_file| !files.contains_key(&recorded_file.path))
        {
            let path = &recorded_file.path;
            let is_selection = find_book(path)
                .is_some_and(|book| path[book.output_prefix.len()..].starts_with(SELECTION_DIRECTORY));
            // Printing a few cards leaves the whole decks as they are.
            let is_unselected =
                !options.includes_output(recorded_file.output) || !(options.cards.is_empty() || is_selection);
            // The directory is uploaded as a whole, so it must not keep the files of a more revealing target.
            let is_restricted =
                recorded_file.audiences.iter().any(|audience| !list_audiences(path).contains(audience));
            if is_unselected && !is_restricted {
                if recorded_file.fingerprint != get_fingerprint(path) && output_directory.join(path).is_file()
                {
                    outdated_outputs.insert(recorded_file.output);
                }
                new_record.insert(recorded_file.clone());
            } else if let Some(checksum) = read_checksum(output_directory, path) {
                if recorded_checksums[&**path].contains(&checksum) {
                    stale.insert(path.clone());
                } else {
                    modified_orphans.push(path.clone());
                    new_record.insert(recorded_file.clone());
                }
            }
        }
        modified_orphans.dedup();

        let create_conflict_error = |path: &str| {
            Error::InvalidRequest(format!(
                "{} already exists, and Rulesmith did not write it; move it, or give `--out` another directory",
                output_directory.join(path).display()
            ))
        };
        let mut missing_directories = BTreeSet::new();
        for directory in files.keys().flat_map(|path| iter_parent_directories(path)).collect::<BTreeSet<_>>()
        {
            match output_directory.join(directory).symlink_metadata() {
                Ok(metadata) if metadata.is_dir() => {}
                Ok(_) if !stale.contains(directory) => return Err(create_conflict_error(directory)),
                _ => drop(missing_directories.insert(directory)),
            }
        }
        // On a case-insensitive file system, a path that changed only in case resolves to the stale file.
        let stale_by_lowercase_path: BTreeMap<_, _> =
            stale.iter().map(|path| (path.to_lowercase(), path)).collect();
        let is_stale_alias = |path: &str| {
            stale_by_lowercase_path.get(&path.to_lowercase()).is_some_and(|old| {
                read_regular_file(output_directory, old) == read_regular_file(output_directory, path)
            })
        };
        let choose_action = |path: &str, bytes: &[u8]| {
            let is_new = iter_parent_directories(path)
                .any(|directory| missing_directories.contains(directory))
                || is_stale_alias(path);
            let Some(metadata) = output_directory.join(path).symlink_metadata().ok().filter(|_| !is_new)
            else {
                return Ok(WriteAction::Write);
            };
            if !metadata.is_file() {
                return Err(create_conflict_error(path));
            }
            let existing = fs::read(output_directory.join(path))
                .map_err(Error::wrap_io("read", output_directory.join(path)))?;
            match recorded_checksums.get(path) {
                Some(_) if existing == bytes => Ok(WriteAction::Keep),
                Some(checksums) if checksums.contains(&compute_checksum(&existing)) => Ok(WriteAction::Write),
                Some(_) => Ok(WriteAction::BackUpAndWrite),
                None if existing == bytes => Ok(WriteAction::Skip),
                None if find_book(path).is_some_and(|book| is_source_image(book, output_directory, path)) => {
                    Ok(WriteAction::Skip)
                }
                None => Err(create_conflict_error(path)),
            }
        };
        let compared = files.par_iter().map(|(path, &(output, bytes))| {
            let (producer, fingerprint) = (Some(producer), get_fingerprint(path));
            let recorded_file = RecordedFile {
                path: path.clone(),
                output,
                checksum: compute_checksum(bytes),
                producer,
                fingerprint,
                audiences: list_audiences(path),
            };
            (choose_action(path, bytes), recorded_file, bytes)
        });
        let (mut changed, mut modified) = (BTreeMap::new(), Vec::new());
        for (action, recorded_file, bytes) in compared.collect::<Vec<_>>() {
            let action = action?;
            if action == WriteAction::BackUpAndWrite {
                modified.push(recorded_file.path.clone());
            }
            if matches!(action, WriteAction::Write | WriteAction::BackUpAndWrite) {
                changed.insert(recorded_file.path.clone(), bytes);
            }
            if action != WriteAction::Skip {
                new_record.insert(recorded_file);
            }
        }
        Ok(Self {
            output_directory,
            record_name,
            old_record,
            new_record,
            changed,
            stale,
            modified,
            modified_orphans,
            outdated_outputs,
        })
    }
}

/// Whether the output at `path` would replace the image that it was made from, as it does in a book that is its
/// own output directory.
fn is_source_image(compiled: &CompiledBook, output_directory: &Path, path: &str) -> bool {
    let Some(source_path) = path.strip_prefix(&compiled.output_prefix) else { return false };
    compiled.book.directory.root().join(source_path) == output_directory.join(path)
        && compiled.book.images.iter().any(|image| image.path == source_path)
}

/// The parent directories of `path`, outermost first.
pub(super) fn iter_parent_directories(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(offset, _)| &path[..offset])
}

/// The checksum of the regular file at `path` under `output_directory`.
pub(super) fn read_checksum(output_directory: &Path, path: &str) -> Option<u32> {
    read_regular_file(output_directory, path).map(|bytes| compute_checksum(&bytes))
}

/// Reads `path` if it is a regular file and none of its components is a symbolic link.
fn read_regular_file(output_directory: &Path, path: &str) -> Option<Vec<u8>> {
    let get_file_type =
        |path| output_directory.join(path).symlink_metadata().map(|metadata| metadata.file_type());
    let is_regular_file = iter_parent_directories(path)
        .all(|directory| get_file_type(directory).is_ok_and(|file_type| file_type.is_dir()))
        && get_file_type(path).ok()?.is_file();
    is_regular_file.then(|| fs::read(output_directory.join(path)).ok()).flatten()
}
