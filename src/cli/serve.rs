//! `rulesmith serve`.

use clap::Args;

use super::{CommandStatus, InputArgs, stdio, terminal};
use crate::pipeline::Error;
use crate::serve::{self, PreviewEvent};

/// Preview a book in the browser, rebuilding on every save
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  rulesmith serve my-game\n  rulesmith serve rules.md --port 8000")]
pub(super) struct Serve {
    #[command(flatten)]
    input: InputArgs,
    /// The port to listen on, on this machine only [default: 4620, or any free one]
    #[arg(long)]
    port: Option<u16>,
    /// Start with this target of book.yaml [default: every audience, with restricted content labelled]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
}

impl Serve {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let print_address =
            |address: &str| stdio::print_text(&format!("Previewing at {address} (Ctrl-C stops it)\n"));
        serve::serve_preview(&self.input.resolve_path(), self.port, self.target, print_address, &|event| {
            match event {
                PreviewEvent::SiteBuilt(compilation, elapsed) => {
                    let (findings, finding_summary) = (
                        terminal::render_reports(compilation.iter_reports()),
                        terminal::format_finding_summary(compilation),
                    );
                    terminal::print_diagnostic(&format!(
                        "{findings}{finding_summary}. Compiled in {} ms.\n",
                        elapsed.as_millis()
                    ));
                }
                PreviewEvent::PrintBuilt(reports) if reports.is_empty() => {}
                PreviewEvent::PrintBuilt(reports) => {
                    let count = terminal::format_count(reports.len(), "more finding");
                    terminal::print_diagnostic(&format!(
                        "{}{count} from the PDF and the cards.\n",
                        terminal::render_reports(reports)
                    ));
                }
                PreviewEvent::LoadFailed(error) => terminal::print_error(error),
            }
        })?;
        Ok(CommandStatus::Success)
    }
}
