//! Finds a repository and runs git on it, with no network access and no program from its configuration.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Git sets these for hooks and aliases. Each would redirect a command to the repository of the caller.
const REPOSITORY_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",
];

/// The failure of a git command.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    /// The process could not be started.
    #[error("cannot run git: {0}")]
    Io(#[from] io::Error),
    /// It exited with a failure status and this message.
    #[error("{0}")]
    Failed(String),
}

/// A git repository with a work tree.
#[derive(Debug, Clone)]
pub struct GitRepository {
    /// The canonical path of the root of the work tree.
    pub(super) work_tree: PathBuf,
    git_directory: PathBuf,
}

impl GitRepository {
    /// The repository whose work tree contains the canonical path `directory`. `GIT_DIR` selects one only where
    /// no ancestor of `directory` has a `.git`.
    pub fn discover(directory: &Path) -> Result<Self, GitError> {
        let uses_environment = std::env::var_os("GIT_DIR").is_some()
            && !directory.ancestors().any(|ancestor| ancestor.join(".git").exists());
        let query_path = |option: &str| {
            let mut command =
                if uses_environment { Command::new("git") } else { create_isolated_command(directory) };
            let output = capture_stdout(command.args(["rev-parse", option]))?;
            Ok::<_, GitError>(decode_path(output.strip_suffix(b"\n").unwrap_or(&output)))
        };
        let work_tree = query_path("--show-toplevel")?.canonicalize()?;
        if !directory.starts_with(&work_tree) {
            let (directory, work_tree) = (directory.display(), work_tree.display());
            return Err(GitError::Failed(format!("{directory} is outside the work tree {work_tree}")));
        }
        Ok(Self { work_tree, git_directory: query_path("--absolute-git-dir")? })
    }

    /// The canonical path of the top of the work tree.
    pub fn work_tree(&self) -> &Path {
        &self.work_tree
    }

    pub(super) fn create_command(&self) -> Command {
        let mut command = create_isolated_command(&self.work_tree);
        command.env("GIT_DIR", &self.git_directory).env("GIT_WORK_TREE", &self.work_tree);
        command
    }

    pub(super) fn run_git(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, GitError> {
        capture_stdout(self.create_command().args(arguments))
    }
}

fn create_isolated_command(directory: &Path) -> Command {
    let mut command = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    // `core.fsmonitor` can name a program, and a partial clone fetches the objects that it lacks.
    command.current_dir(directory).args(["-c", "core.fsmonitor=false"]).env("GIT_NO_LAZY_FETCH", "1");
    command
}

fn capture_stdout(command: &mut Command) -> Result<Vec<u8>, GitError> {
    let output = command.output()?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(GitError::Failed(String::from_utf8_lossy(&output.stderr).trim().to_owned()))
    }
}

#[cfg(unix)]
pub(super) fn decode_path(bytes: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub(super) fn decode_path(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
