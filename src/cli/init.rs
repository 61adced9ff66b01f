//! `rulesmith init`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::schema::SettingsFile;
use super::stdio::to_single_line;
use super::{CommandStatus, terminal};
use crate::pipeline::Error;
use crate::resolve::templates::Templates;

/// Create a small example book
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  rulesmith init my-game && rulesmith serve my-game")]
pub(super) struct Init {
    /// The directory to create it in. Existing files are never overwritten
    dir: PathBuf,
}

impl Init {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let starter_files =
            Templates::list_built_in_files("starter").map(|(name, bytes)| (name.to_owned(), bytes.to_vec()));
        let schemas = [("book", SettingsFile::Book), ("rules", SettingsFile::Rules)];
        let schemas = schemas
            .map(|(name, file)| (format!(".schemas/{name}.json"), file.generate_schema().into_bytes()));
        let files: Vec<_> =
            starter_files.chain(schemas).map(|(name, bytes)| (self.dir.join(name), bytes)).collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(Error::InvalidRequest(format!(
                "{} exists, so nothing was written; specify a new directory",
                path.display()
            )));
        }
        for (path, bytes) in &files {
            let parent_directory = path.parent().unwrap_or(&self.dir);
            fs::create_dir_all(parent_directory).map_err(Error::wrap_io("create", parent_directory))?;
            File::create_new(path)
                .and_then(|mut file| file.write_all(bytes))
                .map_err(Error::wrap_io("write", path))?;
        }
        // An existing `.gitignore` is not overwritten.
        let _ = File::create_new(self.dir.join(".gitignore")).and_then(|mut file| file.write_all(b"/out/\n"));
        let dir = to_single_line(&self.dir.to_string_lossy());
        terminal::print_diagnostic(&format!(
            "Started a book in {dir}. From that directory:\n  \
            rulesmith serve    preview it while you write\n  \
            rulesmith build    write the site, the book and the cards to out/\n"
        ));
        Ok(CommandStatus::Success)
    }
}
