//! `rulesmith completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, CommandStatus, stdio};
use crate::pipeline::Error;

/// Print a script that completes Rulesmith's commands in a shell
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  rulesmith completions bash >> ~/.bash_completion")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "rulesmith", &mut script);
        stdio::print_verbatim(&String::from_utf8_lossy(&script))?;
        Ok(CommandStatus::Success)
    }
}
