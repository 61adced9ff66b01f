//! Creates a book in a temporary directory, and runs the binary on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::output_text::list_files;

pub(crate) struct Sandbox(TempDir);

/// In `stdout` and `stderr`, the path of the temporary directory is replaced by `[TEMP]`.
pub(crate) struct CommandOutput {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    /// An empty directory named `book`.
    pub(crate) fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir(sandbox.path("")).unwrap();
        sandbox
    }

    /// A copy of `directory`, which is relative to the repository root.
    pub(crate) fn from_directory(directory: &str) -> Self {
        let source = get_repository_path(directory);
        list_files(&source).iter().fold(Self::new(), |sandbox, path| {
            sandbox.with_file(path.strip_prefix(&source).unwrap().to_str().unwrap(), fs::read(path).unwrap())
        })
    }

    pub(crate) fn path(&self, relative_path: &str) -> PathBuf {
        self.0.path().join("book").join(relative_path)
    }

    pub(crate) fn with_file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    #[cfg(unix)]
    pub(crate) fn with_symlink(self, path: &str, target: &str) -> Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    /// Replaces the first occurrence of `old` in the file at `path`.
    #[track_caller]
    pub(crate) fn with_edit(self, path: &str, old: &str, new: &str) -> Self {
        let text = self.read_file(path);
        assert!(text.contains(old), "{path} does not contain {old:?}");
        self.with_file(path, text.replacen(old, new, 1))
    }

    pub(crate) fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// The files in `out` whose raw bytes contain `text`. To assert that text is unpublished, use
    /// `find_files_containing`, which also decodes PDFs.
    pub(crate) fn grep_outputs(&self, text: &str) -> Vec<String> {
        let contains_text =
            |path: &PathBuf| memchr::memmem::find(&fs::read(path).unwrap(), text.as_bytes()).is_some();
        list_files(&self.path("out"))
            .into_iter()
            .filter(contains_text)
            .map(|path| path.display().to_string())
            .collect()
    }

    /// The binary, with the book as its working directory.
    pub(crate) fn create_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulesmith"));
        command.args(arguments).current_dir(self.path(""));
        command
    }

    /// Runs the binary, and asserts that it does not crash.
    pub(crate) fn run(&self, arguments: &[&str]) -> CommandOutput {
        let output = self.create_command(arguments).output().unwrap();
        let decode =
            |bytes| String::from_utf8(bytes).unwrap().replace(self.0.path().to_str().unwrap(), "[TEMP]");
        let (stdout, stderr) = (decode(output.stdout), decode(output.stderr));
        let status = output.status.code().filter(|status| *status <= 2);
        let status = status.unwrap_or_else(|| panic!("{arguments:?}: {}\n{stderr}", output.status));
        CommandOutput { status, stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn run_with_status(&self, arguments: &[&str], expected_status: i32) -> CommandOutput {
        let output = self.run(arguments);
        assert_eq!(
            output.status, expected_status,
            "{arguments:?}: {:.2000}{:.2000}",
            output.stdout, output.stderr
        );
        output
    }

    /// Builds into `out`, and asserts success.
    #[track_caller]
    pub(crate) fn build(&self, options: &[&str]) -> CommandOutput {
        self.run_with_status(&[&["build", "."], options].concat(), 0)
    }

    /// The value that `eval` prints.
    #[track_caller]
    pub(crate) fn eval(&self, formula: &str) -> String {
        self.run_with_status(&["eval", ".", formula], 0).stdout.lines().last().unwrap().to_owned()
    }

    /// The findings of `check --format json`.
    pub(crate) fn check(&self, options: &[&str]) -> Vec<Value> {
        let output = self.run(&[&["check", ".", "--format", "json"], options].concat());
        let report: Value =
            serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr));
        report["findings"].as_array().unwrap().clone()
    }

    /// Asserts the exact list of findings, each as `CODE FILE:LINE`, and returns their messages for a snapshot.
    #[track_caller]
    pub(crate) fn assert_findings(&self, expected: &[&str]) -> String {
        let findings = self.check(&[]);
        let messages = format_messages(&findings);
        assert_eq!(format_locations(&findings), expected, "\n{messages}");
        messages
    }
}

pub(crate) fn get_repository_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative_path)
}

/// Each finding as `CODE FILE:LINE`.
pub(crate) fn format_locations(findings: &[Value]) -> Vec<String> {
    let format_location = |finding: &Value| {
        let [code, file] = ["code", "file"].map(|key| finding[key].as_str().unwrap());
        format!("{code} {file}:{}", finding["line"])
    };
    findings.iter().map(format_location).collect()
}

/// Each finding's code, message and help. Omits the location and source excerpt, so that a snapshot of a sample or
/// of a generated input stays short and stable.
pub(crate) fn format_messages(findings: &[Value]) -> String {
    let format_message = |finding: &Value| {
        let [code, message] = ["code", "message"].map(|key| finding[key].as_str().unwrap());
        let help = finding["help"].as_str().map(|help| format!("  help: {help}\n")).unwrap_or_default();
        format!("{code}: {message}\n{help}")
    };
    findings.iter().map(format_message).collect()
}
