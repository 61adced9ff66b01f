//! Runs each `.txt` file under this directory as a test. README.md describes the format.

#[path = "../support"]
#[expect(dead_code, reason = "the `it` binary uses the rest")]
mod support {
    pub(crate) mod output_text;
    pub(crate) mod sandbox;
}

mod assertion;
mod case_file;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};

use assertion::AssertionRunner;
use case_file::{Variant, parse_case};
use support::output_text::{has_extension, list_files};
use support::sandbox::{format_locations, get_repository_path};

fn main() -> ExitCode {
    let root = get_repository_path("tests/cases");
    // A snapshot without a case file is a trial too, which fails.
    let mut paths = list_files(&root);
    paths.retain(|path| {
        has_extension(path, "txt") || has_extension(path, "snap") && !path.with_extension("txt").exists()
    });
    let trials = paths.into_iter().map(|path| {
        let name = path.strip_prefix(&root).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
        Trial::test(name, move || run_case(&path.with_extension("txt")))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn run_case(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let (mut snapshots, mut failures) = (Vec::new(), Vec::new());
    for variant in parse_case(&text)? {
        let heading = variant.name.as_ref().map(|name| format!("== {name} ==\n")).unwrap_or_default();
        match run_variant(&variant) {
            Ok(snapshot) if snapshot.is_empty() => {}
            Ok(snapshot) => snapshots.push(heading + &snapshot),
            Err(message) => failures.push(heading + &message),
        }
    }
    if !failures.is_empty() {
        return Err(failures.join("\n").into());
    }
    if !snapshots.is_empty() {
        assert_snapshot(path, &snapshots.join("\n\n"));
    } else if path.with_extension("snap").exists() {
        return Err("the case has nothing to snapshot; delete its `.snap` file".into());
    }
    Ok(())
}

/// Returns the text to snapshot: the rendered diagnostics, and then the output that the assertions recorded.
fn run_variant(variant: &Variant) -> Result<String, String> {
    let (sandbox, mut expected) = variant.create_sandbox();
    let options: Vec<_> = variant.selected_outputs.iter().flat_map(|outputs| ["--only", outputs]).collect();
    let findings = sandbox.check(&options);
    let mut actual = format_locations(&findings);
    actual.sort();
    expected.sort();
    let diagnostics = (!findings.is_empty())
        .then(|| strip_summary(&sandbox.run(&[&["check", "."], &options[..]].concat()).stdout));
    if actual != expected {
        return Err(format!(
            "expected {expected:?}\n   found {actual:?}\n\n{}",
            diagnostics.unwrap_or_default()
        ));
    }

    let has_errors = findings.iter().any(|finding| finding["severity"] == "error");
    let mut runner = AssertionRunner::new(&sandbox, has_errors);
    let evaluate =
        |line: &String| runner.evaluate(line).err().map(|message| format!("{line}\n    {message}"));
    let failures: Vec<_> = variant.assertions.iter().filter_map(evaluate).collect();
    if !failures.is_empty() {
        return Err(failures.join("\n"));
    }
    Ok(diagnostics.into_iter().chain(runner.snapshots).collect::<Vec<_>>().join("\n\n"))
}

/// Removes the last line of the output of `check`.
fn strip_summary(stdout: &str) -> String {
    stdout.trim_end().rsplit_once('\n').map_or(stdout, |(diagnostics, _)| diagnostics).trim_end().to_owned()
}

/// Compares `text` with the `.snap` file beside the case.
fn assert_snapshot(case_path: &Path, text: &str) {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(case_path.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let name = case_path.file_stem().unwrap().to_string_lossy().into_owned();
    settings.bind(|| insta::assert_snapshot!(name, text));
}
