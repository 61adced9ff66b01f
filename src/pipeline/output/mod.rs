//! Updates the output directory without data loss.
//!
//! 1. A file lock excludes concurrent builds.
//! 2. `plan` diffs the new files against the directory and its `record`, and rejects changes to other files.
//! 3. `backup` copies each user-modified output that is about to be replaced.
//! 4. `replace` stages all new files before moving them in, so a full disk changes nothing.

mod backup;
mod plan;
mod record;
mod replace;

pub use record::Producer;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use super::{BuildOptions, Compilation, Error, Output};
use crate::source::SourceDirectory;
use plan::WritePlan;

const LOCK_FILE_NAME: &str = ".rulesmith-lock";
/// The record's file name in a directory that also contains sources, which [`SourceDirectory::OUTPUT_MARKER`] would hide.
const RECORD_AMONG_SOURCES: &str = ".rulesmith-written";

/// The result of [`write_output_directory`]. Paths are relative to the output directory.
#[derive(Debug, Default)]
pub struct WriteReport {
    /// Each output that the user had modified and that was replaced, with the path of its backup.
    pub backups: Vec<(String, String)>,
    /// The outputs that are no longer made, and were not removed because the user has modified them.
    pub modified_orphans: Vec<String>,
    /// The outputs that were not requested, and whose files were built from other sources.
    pub outdated_outputs: BTreeSet<Output>,
}

/// A PDF that an earlier build wrote and that is unmodified.
#[derive(Debug, Clone)]
pub struct ExistingPdf {
    /// Its path from the output directory.
    pub path: String,
    /// The fingerprint of the sources that it was built from.
    pub fingerprint: u32,
}

/// Updates the outputs that `options` selects in `output_directory`. Rejects a directory of another `producer`.
pub fn write_output_directory(
    compilation: &Compilation,
    options: &BuildOptions,
    producer: Producer,
    output_directory: &Path,
) -> Result<WriteReport, Error> {
    fs::create_dir_all(output_directory).map_err(Error::wrap_io("create", output_directory))?;
    let output_directory =
        &output_directory.canonicalize().map_err(Error::wrap_io("open", output_directory))?;
    let _lock = acquire_lock(&output_directory.join(LOCK_FILE_NAME))?;
    let is_shared = !output_directory.join(SourceDirectory::OUTPUT_MARKER).exists()
        && (output_directory.join(RECORD_AMONG_SOURCES).exists()
            || contains_sources(output_directory, compilation));
    let record_name = if is_shared { RECORD_AMONG_SOURCES } else { SourceDirectory::OUTPUT_MARKER };
    let record = record::read_record(&output_directory.join(record_name));
    check_producer(&record, producer, compilation, output_directory)?;
    let plan = WritePlan::new(output_directory, record_name, record, compilation, options, producer)?;
    let backups = backup::create_backups(&plan)?;
    replace::apply_plan(&plan, is_shared)?;
    Ok(WriteReport {
        backups,
        modified_orphans: plan.modified_orphans,
        outdated_outputs: plan.outdated_outputs,
    })
}

fn check_producer(
    record: &record::OutputRecord,
    producer: Producer,
    compilation: &Compilation,
    output_directory: &Path,
) -> Result<(), Error> {
    // `diff` names every one of its books `changes`.
    let has_book_named_changes = producer == Producer::Build
        && compilation.books.iter().any(|candidate| candidate.book.name == "changes");
    let content = match record::get_producer(record, has_book_named_changes)
        .filter(|candidate| *candidate != producer)
    {
        None => return Ok(()),
        Some(Producer::Build) => "the output of `rulesmith build`",
        Some(Producer::Release) => "the output of `rulesmith release`",
        Some(Producer::Diff) => "a change sheet from `rulesmith diff`",
    };
    Err(Error::InvalidRequest(format!(
        "{} contains {content}, which this command would delete; give `--out` another directory",
        output_directory.display()
    )))
}

/// The PDFs in `output_directory` that a build with `options` keeps, and that its site could link to.
pub fn list_existing_pdfs(output_directory: &Path, options: &BuildOptions) -> Vec<ExistingPdf> {
    if options.selected_outputs.is_empty() || !options.includes_output(Output::Html) {
        return Vec::new();
    }
    let records = [SourceDirectory::OUTPUT_MARKER, RECORD_AMONG_SOURCES]
        .map(|name| record::read_record(&output_directory.join(name)));
    let pdfs = records.into_iter().flatten().filter(|recorded_file| {
        !options.includes_output(recorded_file.output)
            && recorded_file.path.ends_with(".pdf")
            && plan::read_checksum(output_directory, &recorded_file.path) == Some(recorded_file.checksum)
    });
    pdfs.filter_map(|recorded_file| {
        Some(ExistingPdf { fingerprint: recorded_file.fingerprint?, path: recorded_file.path })
    })
    .collect()
}

/// Blocks until the lock on `path` is acquired. The OS releases it when the process exits.
fn acquire_lock(path: &Path) -> Result<File, Error> {
    if path.is_symlink() {
        return Err(Error::InvalidRequest(format!("{} is a symbolic link; delete it", path.display())));
    }
    let file = File::options()
        .append(true)
        .read(true)
        .create(true)
        .open(path)
        .map_err(Error::wrap_io("write", path))?;
    file.lock().map_err(Error::wrap_io("lock", path))?;
    Ok(file)
}

fn contains_sources(output_directory: &Path, compilation: &Compilation) -> bool {
    compilation.books.iter().any(|compiled| {
        let book = &compiled.book;
        let root = book.directory.root();
        let Ok(relative_path) = output_directory.strip_prefix(root) else {
            return root.starts_with(output_directory);
        };
        let chapters = book.chapters.iter().map(|chapter| chapter.source.as_str());
        let mut source_paths = chapters.chain(book.images.iter().map(|image| image.path.as_str()));
        let is_source_directory = |first_component: &std::ffi::OsStr| {
            ["data", "templates", "text"].iter().any(|name| first_component.eq_ignore_ascii_case(name))
        };
        relative_path.iter().next().is_none_or(is_source_directory)
            || source_paths.any(|path| Path::new(path).starts_with(relative_path))
    })
}
