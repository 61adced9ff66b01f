//! Applies a plan so that an interrupted build leaves a complete output.
//!
//! If possible, a complete staging directory is atomically exchanged with the output directory. The original is then
//! updated and exchanged back, because a shell, a server or a container may have it open. Otherwise, staged files are
//! renamed into the directory, which is fast and needs no extra space.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::plan::{WritePlan, iter_parent_directories};
use super::record;
use crate::pipeline::Error;

const STAGING_NAME: &str = ".rulesmith-staging";
/// A directory with more unrecorded files than this is never exchanged.
const MAX_FOREIGN_FILES: usize = 32;

/// A temporary directory that is removed on drop. Creating it removes the remains of a killed build.
struct ScratchDirectory(PathBuf);

impl ScratchDirectory {
    fn new(path: PathBuf) -> Result<Self, Error> {
        drop(Self(path.clone()));
        fs::create_dir(&path).map_err(Error::wrap_io("create", &path))?;
        Ok(Self(path))
    }
}

impl Drop for ScratchDirectory {
    fn drop(&mut self) {
        // The directory is usually absent. If removal fails, the next build retries.
        let _ = fs::remove_dir_all(&self.0);
    }
}

pub(super) fn apply_plan(plan: &WritePlan, contains_sources: bool) -> Result<(), Error> {
    let sibling_path = plan
        .output_directory
        .file_name()
        .map(|name| plan.output_directory.with_file_name(format!(".{}{STAGING_NAME}", name.display())));
    drop(ScratchDirectory(plan.output_directory.join(STAGING_NAME)));
    drop(sibling_path.clone().map(ScratchDirectory));
    if plan.changed.is_empty()
        && plan.stale.is_empty()
        && plan.old_record == plan.new_record
        && plan.output_directory.join(plan.record_name).exists()
    {
        return Ok(());
    }
    if let Some(sibling_path) = sibling_path.filter(|_| !contains_sources && !plan.old_record.is_empty())
        && let Some(staging) = create_staging_directory(plan, sibling_path)?
        && exchange_paths(plan.output_directory, &staging.0).is_ok()
    {
        // The new output is complete. If a later step fails, the staged copy remains the output directory.
        let link_file = |path: &str| {
            let target = staging.0.join(path);
            fs::create_dir_all(target.parent().unwrap_or(&target))?;
            fs::remove_file(&target).or_else(ignore_not_found)?;
            fs::hard_link(plan.output_directory.join(path), target)
        };
        let mut paths = plan.changed.keys().map(String::as_str).chain([plan.record_name]);
        if remove_stale_files(plan, &staging.0).is_ok() && paths.try_for_each(link_file).is_ok() {
            let _ = exchange_paths(plan.output_directory, &staging.0);
        }
        return Ok(());
    }
    apply_by_renaming(plan)
}

/// Builds a complete updated copy at `path`. Returns `None` if the directory or file system does not allow one.
fn create_staging_directory(plan: &WritePlan, path: PathBuf) -> Result<Option<ScratchDirectory>, Error> {
    let Some(unchanged_entries) = list_unchanged_entries(plan) else { return Ok(None) };
    let Ok(copy) = ScratchDirectory::new(path) else { return Ok(None) };
    let linked = unchanged_entries.iter().try_for_each(|(path, is_directory)| match is_directory {
        true => fs::create_dir(copy.0.join(path)),
        false => fs::hard_link(plan.output_directory.join(path), copy.0.join(path)),
    });
    if linked
        .and_then(|()| fs::set_permissions(&copy.0, plan.output_directory.metadata()?.permissions()))
        .is_err()
    {
        return Ok(None);
    }
    stage_files(plan, &copy.0)?;
    remove_empty_directories(plan, &copy.0);
    Ok(Some(copy))
}

/// The unchanged entries as `(path, is_directory)`, each directory before its content.
fn list_unchanged_entries(plan: &WritePlan) -> Option<Vec<(String, bool)>> {
    let recorded_paths: BTreeSet<_> = plan
        .new_record
        .iter()
        .flat_map(|file| iter_parent_directories(&file.path).chain([&*file.path]))
        .collect();
    let mut unchanged_entries = Vec::new();
    let mut foreign_count = 0;
    for entry in WalkDir::new(plan.output_directory).min_depth(1) {
        let entry = entry.ok().filter(|entry| entry.file_type().is_dir() || entry.file_type().is_file())?;
        let path = entry.path().strip_prefix(plan.output_directory).ok()?.to_str()?;
        if !plan.changed.contains_key(path) && !plan.stale.contains(path) && path != plan.record_name {
            foreign_count += usize::from(!recorded_paths.contains(path));
            unchanged_entries.push((path.to_owned(), entry.file_type().is_dir()));
        }
        if foreign_count > MAX_FOREIGN_FILES {
            return None;
        }
    }
    Some(unchanged_entries)
}

fn apply_by_renaming(plan: &WritePlan) -> Result<(), Error> {
    let staging = ScratchDirectory::new(plan.output_directory.join(STAGING_NAME))?;
    stage_files(plan, &staging.0)?;
    // Until the last rename, the record lists both the old and the new files.
    let (merged_record_path, record) =
        (staging.0.join(STAGING_NAME), plan.output_directory.join(plan.record_name));
    fs::write(&merged_record_path, record::serialize_record(plan.old_record.union(&plan.new_record)))
        .and_then(|()| fs::rename(&merged_record_path, &record))
        .map_err(Error::wrap_io("write", &record))?;
    remove_stale_files(plan, plan.output_directory)
        .map_err(Error::wrap_io("remove old files from", plan.output_directory))?;

    // A new directory is moved with a single rename.
    let all_directories: BTreeSet<_> =
        plan.changed.keys().flat_map(|path| iter_parent_directories(path)).collect();
    let new_directories: BTreeSet<_> =
        all_directories.into_iter().filter(|path| !plan.output_directory.join(path).exists()).collect();
    let moves = plan.changed.keys().map(|path| {
        iter_parent_directories(path).find(|path| new_directories.contains(path)).unwrap_or(path)
    });
    for path in moves.collect::<BTreeSet<_>>().into_iter().chain([plan.record_name]) {
        let target = plan.output_directory.join(path);
        fs::rename(staging.0.join(path), &target).map_err(Error::wrap_io("replace", target))?;
    }
    Ok(())
}

/// Writes the changed files and the new record under `directory`.
fn stage_files(plan: &WritePlan, directory: &Path) -> Result<(), Error> {
    let map_write_error = |path: &str| Error::wrap_io("write", plan.output_directory.join(path));
    for path in plan
        .changed
        .keys()
        .flat_map(|path| iter_parent_directories(path).next_back())
        .collect::<BTreeSet<_>>()
    {
        fs::create_dir_all(directory.join(path)).map_err(map_write_error(path))?;
    }
    let write_file = |path: &str, bytes: &[u8]| {
        fs::write(directory.join(path), bytes).map_err(|error| map_write_error(path)(error))
    };
    write_file(plan.record_name, record::serialize_record(&plan.new_record).as_bytes())?;
    plan.changed.par_iter().try_for_each(|(path, bytes)| write_file(path, bytes))
}

fn remove_stale_files(plan: &WritePlan, directory: &Path) -> io::Result<()> {
    plan.stale.iter().try_for_each(|path| fs::remove_file(directory.join(path)).or_else(ignore_not_found))?;
    remove_empty_directories(plan, directory);
    Ok(())
}

/// Removes the directories that contained only stale files.
fn remove_empty_directories(plan: &WritePlan, directory: &Path) {
    for path in plan
        .stale
        .iter()
        .flat_map(|path| iter_parent_directories(path))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .rev()
    {
        // Fails for a non-empty directory, as intended.
        let _ = fs::remove_dir(directory.join(path));
    }
}

fn ignore_not_found(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange_paths(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange_paths(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
