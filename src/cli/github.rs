//! Findings as GitHub Actions' workflow commands, which it shows beside the lines of a pull request.

use std::path::Path;

use super::stdio::to_single_line;
use crate::finding::Severity;
use crate::pipeline::{Report, ReportLocation};

/// Formats `report` as an annotation. `base_directory` is the input directory, relative to the working directory (the
/// repository root in a workflow).
pub(super) fn format_finding(report: &Report, base_directory: &Path) -> String {
    let related = report
        .related
        .iter()
        .map(|location| format!("{}:{}: {}", location.file, location.line, location.label));
    let working = report.working.iter().map(|line| format!("working: {line}"));
    let lines = [report.message.to_owned()]
        .into_iter()
        .chain(report.location.cell.is_some().then(|| report.location.to_string()))
        .chain(related)
        .chain(working)
        .chain(report.help.map(str::to_owned));
    let level = if report.severity == Severity::Note { "notice" } else { report.severity.name() };
    format_annotation(
        level,
        report.code,
        &report.location,
        &lines.collect::<Vec<_>>().join("\n"),
        base_directory,
    )
}

/// Formats an informational annotation, which is not a finding.
pub(super) fn format_notice(
    title: &str,
    location: &ReportLocation,
    message: &str,
    base_directory: &Path,
) -> String {
    format_annotation("notice", title, location, message, base_directory)
}

fn format_annotation(
    level: &str,
    title: &str,
    location: &ReportLocation,
    message: &str,
    base_directory: &Path,
) -> String {
    let path = base_directory.join(&location.file);
    let path =
        path.strip_prefix(".").unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let file = escape_command_data(&path).replace(':', "%3A").replace(',', "%2C");
    format!(
        "::{level} file={file},line={},col={},title={title}::{}\n",
        location.line,
        location.column,
        escape_command_data(message)
    )
}

/// Percent-encodes line breaks in `text`, which could otherwise inject a workflow command.
fn escape_command_data(text: &str) -> String {
    to_single_line(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}
