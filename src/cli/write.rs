//! Writes the output directory for `build` and `diff`, and reports what was kept.

use std::path::Path;

use super::stdio::{self, to_single_line};
use super::terminal;
use crate::pipeline::{self, BuildOptions, Compilation, Error, Output, Producer};

/// Writes `compilation` to `output_directory`, and returns the line that confirms it.
pub(super) fn write_outputs(
    compilation: &Compilation,
    options: &BuildOptions,
    producer: Producer,
    output_directory: &Path,
) -> Result<String, Error> {
    let report = terminal::run_with_spinner("Writing", || {
        pipeline::write_output_directory(compilation, options, producer, output_directory)
    })?;
    let print_line = |line: String| stdio::print_to_stderr(&(to_single_line(&line) + "\n"));
    let format_path = |path: &str| output_directory.join(path).display().to_string();
    for (path, backup_path) in &report.backups {
        let (path, backup_path) = (format_path(path), format_path(backup_path));
        print_line(format!(
            "{path} was changed after it was written; your version is kept as {backup_path}."
        ));
    }
    for path in &report.modified_orphans {
        let path = format_path(path);
        print_line(format!(
            "{path} is no longer an output, and is kept because it was changed; move or delete it."
        ));
    }
    for output in &report.outdated_outputs {
        let description = match output {
            Output::Html => "The site was",
            Output::Pdf => "The PDF book was",
            Output::Cards => "The cards and handouts were",
        };
        let link_note =
            if options.includes_output(Output::Html) { ", so the site has no link there" } else { "" };
        print_line(format!(
            "{description} built from other sources{link_note}; a full build updates every output."
        ));
    }
    Ok(to_single_line(&format!("Written to {}.", output_directory.display())) + "\n")
}
