//! `rulesmith build`.

use std::path::PathBuf;

use clap::Args;

use super::{CommandStatus, InputArgs, omissions, terminal, write};
use crate::pipeline::{self, BuildOptions, Error, Output, Producer};

/// Check a book, then write its site, PDF and cards
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  rulesmith build my-game\n  rulesmith build my-game --only cards --out handouts\n  \
    rulesmith build my-game --card Fireball --card monsters/Ogre"
)]
pub(super) struct BuildCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The output directory
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// Build this target of book.yaml
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Build only these outputs
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    only: Vec<Output>,
    /// Print only this card, deck or handout (NAME or DECK/NAME), into selection/; may be repeated
    #[arg(long = "card", value_name = "NAME")]
    cards: Vec<String>,
    /// Write the outputs despite errors, with every page marked as a draft
    #[arg(long)]
    draft: bool,
}

impl BuildCommand {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let only = if self.cards.is_empty() { self.only } else { vec![Output::Cards] };
        let mut options = BuildOptions {
            selected_outputs: only,
            cards: self.cards,
            draft: self.draft,
            target: self.target.clone().into(),
            ..BuildOptions::default()
        };
        options.existing_pdfs = pipeline::list_existing_pdfs(&self.out, &options);
        let compilation = terminal::run_with_spinner("Building", || {
            let shelf = self.input.open_shelf().and_then(|shelf| shelf.select_target(self.target.as_deref()));
            shelf.map(|shelf| pipeline::compile_shelf(&shelf, &options))
        })?;
        terminal::print_diagnostic(&terminal::render_reports(compilation.iter_reports()));
        terminal::print_diagnostic(&omissions::format_summary(&compilation));
        let finding_summary = terminal::format_finding_summary(&compilation);
        if compilation.has_errors() && !self.draft {
            terminal::print_diagnostic(&format!(
                "{finding_summary}. Nothing was written; `--draft` writes what it can.\n"
            ));
            return Ok(CommandStatus::Findings);
        }
        compilation.require_cards(&options)?;
        let confirmation = write::write_outputs(&compilation, &options, Producer::Build, &self.out)?;
        terminal::print_diagnostic(&format!("{finding_summary}. {confirmation}"));
        // Skip deallocation, which is slow for a large book: the process is about to exit.
        std::mem::forget(compilation);
        Ok(CommandStatus::Success)
    }
}
