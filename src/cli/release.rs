//! `rulesmith release`.

use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes;

use super::stdio::to_single_line;
use super::{CommandStatus, InputArgs, omissions, terminal, write};
use crate::pipeline::{self, BuildOptions, Compilation, CompiledBook, Error, Producer};

/// Check a book once, then write every target, ready to upload
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  rulesmith release my-game\n  rulesmith release my-game --out v1.2")]
pub(super) struct ReleaseCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The output directory, which gets a directory for each target
    #[arg(long, value_name = "DIR", default_value = "release")]
    out: PathBuf,
}

impl ReleaseCommand {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let options = BuildOptions { archives_site: true, ..BuildOptions::default() };
        let compilation = terminal::run_with_spinner("Building", || {
            self.input.open_shelf().map(|shelf| pipeline::compile_all_targets(&shelf, &options))
        })?;
        terminal::print_diagnostic(&terminal::render_reports(compilation.iter_reports()));
        terminal::print_diagnostic(&omissions::format_summary(&compilation));
        let finding_summary = terminal::format_finding_summary(&compilation);
        if compilation.has_errors() {
            terminal::print_diagnostic(&format!("{finding_summary}. Nothing was written.\n"));
            return Ok(CommandStatus::Findings);
        }
        let confirmation = write::write_outputs(&compilation, &options, Producer::Release, &self.out)?;
        let targets: String =
            compilation.books.iter().map(|compiled| format_target(compiled, &compilation)).collect();
        terminal::print_diagnostic(&format!("{targets}{finding_summary}. {confirmation}"));
        // Skip deallocation, which is slow for a large book: the process is about to exit.
        std::mem::forget(compilation);
        Ok(CommandStatus::Success)
    }
}

/// One line with the directory of `compiled`, its restricted audiences, and its files with their sizes.
fn format_target(compiled: &CompiledBook, compilation: &Compilation) -> String {
    let mut sizes = indexmap::IndexMap::<String, usize>::new();
    for (_, path, bytes) in compilation.iter_files() {
        if let Some(name) =
            path.strip_prefix(&compiled.output_prefix).and_then(|path| path.split_inclusive('/').next())
        {
            *sizes.entry(name.into()).or_default() += bytes.len();
        }
    }
    let files: Vec<_> =
        sizes.iter().map(|(name, size)| format!("{name} ({})", DecimalBytes(*size as u64))).collect();
    let audiences = match &compiled.book.settings.selected_audiences.included[..] {
        [] => String::new(),
        names => format!(" (includes {})", names.join(", ")),
    };
    let files = if files.is_empty() { "no files".into() } else { files.join(", ") };
    to_single_line(&format!("{}{audiences}: {files}", compiled.output_prefix)) + "\n"
}
