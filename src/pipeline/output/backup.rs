//! Keeps an output that the user has modified, such as a filled-in sheet, under another name.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::plan::WritePlan;
use crate::pipeline::Error;

/// Copies each modified file of `plan`, and returns its path with the path of the copy.
pub(super) fn create_backups(plan: &WritePlan) -> Result<Vec<(String, String)>, Error> {
    let back_up = |path: &String| match create_backup(plan, path) {
        Ok(backup_path) => Ok((path.clone(), backup_path)),
        Err(error) => Err(Error::wrap_io("back up", plan.output_directory.join(path))(error)),
    };
    plan.modified.iter().map(back_up).collect()
}

/// `sheet.pdf` is copied to the first free name of `sheet.edited.pdf`, `sheet.edited-2.pdf`, and so on.
fn create_backup(plan: &WritePlan, path: &str) -> io::Result<String> {
    let original = plan.output_directory.join(path);
    let content = fs::read(&original)?;
    let extension_length = Path::new(path).extension().map_or(0, |extension| extension.len() + 1);
    let (stem, extension) = path.split_at(path.len() - extension_length);
    let mut number = 0;
    loop {
        number += 1;
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let backup_path = format!("{stem}.edited{suffix}{extension}");
        let backup = plan.output_directory.join(&backup_path);
        if plan
            .old_record
            .iter()
            .chain(&plan.new_record)
            .any(|recorded_file| recorded_file.path == backup_path)
        {
            continue;
        }
        match backup.symlink_metadata() {
            // A build that failed after this step has already made the copy.
            Ok(metadata) if metadata.is_file() && fs::read(&backup)? == content => return Ok(backup_path),
            Ok(_) => {}
            Err(_) => {
                let mut file = NamedTempFile::new_in(backup.parent().unwrap_or(plan.output_directory))?;
                file.write_all(&content)?;
                file.as_file().set_permissions(original.metadata()?.permissions())?;
                file.as_file().sync_all()?;
                file.persist_noclobber(backup)?;
                return Ok(backup_path);
            }
        }
    }
}
