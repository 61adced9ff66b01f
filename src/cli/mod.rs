//! The command-line interface, with one module per subcommand.

mod build;
mod check;
mod completions;
mod diff;
mod eval;
mod explain;
mod explore;
mod github;
mod init;
mod omissions;
mod release;
mod schema;
mod serve;
mod stdio;
mod terminal;
mod write;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::pipeline::{self, Error, Shelf};
use crate::source::limits;

/// A compiler for tabletop rulebooks: checked rules in; a site, a PDF book and cards out.
#[derive(Debug, Parser)]
#[command(name = "rulesmith", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  rulesmith init my-game          create a small example book
  rulesmith check rules.md        find errors in a manuscript
  rulesmith build my-game         write the site, the book and the cards to out/
  rulesmith serve my-game         preview while you write
  rulesmith release my-game       write every edition to release/, ready to upload
  rulesmith diff v0.1 .           see what changed since a git tag

Exit status: 0 success, 1 findings, 2 could not run.";

#[derive(Debug, Subcommand)]
enum Command {
    Init(init::Init),
    Build(build::BuildCommand),
    Check(check::CheckCommand),
    Release(release::ReleaseCommand),
    Eval(eval::Eval),
    Explain(explain::Explain),
    Serve(serve::Serve),
    Diff(diff::Diff),
    Explore(explore::Explore),
    Schema(schema::PrintSchema),
    Completions(completions::Completions),
}

impl Command {
    /// Commands that evaluate formulas run on the rayon pool, whose stack size allows the maximum formula depth.
    fn run(self) -> Result<CommandStatus, Error> {
        match self {
            Self::Init(command) => command.run(),
            Self::Build(command) => rayon::scope(|_| command.run()),
            Self::Check(command) => rayon::scope(|_| command.run()),
            Self::Release(command) => rayon::scope(|_| command.run()),
            Self::Eval(command) => rayon::scope(|_| command.run()),
            Self::Explain(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Diff(command) => rayon::scope(|_| command.run()),
            Self::Explore(command) => rayon::scope(|_| command.run()),
            Self::Schema(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
enum ReportFormat {
    /// Human-readable text
    #[default]
    Human,
    /// One JSON object, for scripts
    Json,
}

/// The result of a command, which determines the exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum CommandStatus {
    Success,
    Findings,
    /// Part of the work failed, and the failure has been reported.
    Failed,
}

impl CommandStatus {
    fn from_has_findings(has_findings: bool) -> Self {
        if has_findings { Self::Findings } else { Self::Success }
    }
}

#[derive(Debug, Args)]
struct InputArgs {
    /// A book directory, one Markdown file, or a shelf of books [default: `.` if it has a book.yaml, else `content`
    /// if that exists, else `.`]
    path: Option<PathBuf>,
}

impl InputArgs {
    fn resolve_path(&self) -> PathBuf {
        self.path.clone().unwrap_or_else(pipeline::find_default_path)
    }

    fn open_shelf(&self) -> Result<Shelf, Error> {
        let (path, shelf) = (self.resolve_path(), Shelf::open(&self.resolve_path())?);
        // A mistyped path, or a directory of files in other formats, must not be reported as having no findings.
        match &shelf.books[..] {
            [(_, directory)] if !crate::book::has_sources(directory) => Err(Error::InvalidRequest(format!(
                "{} contains no book: it has no Markdown file, `data/` directory or book.yaml; `rulesmith init` creates one",
                path.display()
            ))),
            _ => Ok(shelf),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    match parse_and_run() {
        Ok(CommandStatus::Success) => ExitCode::SUCCESS,
        Ok(CommandStatus::Findings) => ExitCode::from(1),
        Ok(CommandStatus::Failed) => ExitCode::from(2),
        // A reader such as `head` closes the pipe deliberately, so a message would be noise.
        Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => ExitCode::from(2),
        Err(error) => {
            terminal::print_error(&error);
            ExitCode::from(2)
        }
    }
}

fn parse_and_run() -> Result<CommandStatus, Error> {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(usage_error) if usage_error.use_stderr() => {
            stdio::print_to_stderr(&usage_error.render().ansi().to_string());
            return Ok(CommandStatus::Failed);
        }
        Err(help) => {
            return stdio::print_verbatim(&help.render().ansi().to_string()).map(|()| CommandStatus::Success);
        }
    };
    let pool_result = rayon::ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build_global();
    pool_result.map_err(|error| Error::InvalidRequest(format!("cannot start threads: {error}")))?;
    command.run()
}
