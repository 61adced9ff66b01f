//! Runs git in a test's own repository.

use std::process::Command;

/// A git command with a fixed identity.
pub(crate) fn create_git_command() -> Command {
    let settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
    let mut command = Command::new("git");
    command.args(settings.iter().flat_map(|setting| ["-c", setting]));
    // A hook that runs the tests sets these to the project's own repository.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command
}
