//! Formats findings and summaries for the terminal.
//!
//! anstream strips the colours for a pipe or under `NO_COLOR`.

use std::time::Duration;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use super::stdio::{self, to_single_line};
use crate::finding::Severity;
use crate::pipeline::{Compilation, Error, Report, ReportLocation};

/// The number of bytes of a long line that are shown after the start of a span.
const CONTEXT_BYTES: usize = 400;

/// Prints `text` to stderr.
pub(super) fn print_diagnostic(text: &str) {
    stdio::print_to_stderr(text);
}

pub(super) fn print_error(error: &Error) {
    let message = to_single_line(&error.to_string());
    print_diagnostic(
        &(Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(&message))]) + "\n"),
    );
}

/// Renders each report with its source lines, working and help.
pub(super) fn render_reports<'a>(reports: impl IntoIterator<Item = Report<'a>>) -> String {
    let renderer = Renderer::styled().term_width(120);
    reports.into_iter().map(|report| renderer.render(&build_report_groups(&report)) + "\n\n").collect()
}

fn build_report_groups<'a>(report: &'a Report<'_>) -> Vec<Group<'a>> {
    let mut groups = Vec::new();
    let level = match report.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(to_single_line(report.message)).id(report.code));
    group = add_snippet(&mut groups, group, &report.location, AnnotationKind::Primary);
    for related in &report.related {
        group = add_snippet(&mut groups, group, related, AnnotationKind::Context);
    }
    let working =
        report.working.iter().map(|line| Level::NOTE.with_name("working").message(to_single_line(line)));
    groups.push(
        group.elements(working).elements(report.help.map(|help| Level::HELP.message(to_single_line(help)))),
    );
    groups
}

/// Adds the first source line of a span to `group`. That line identifies an entry or a table, so the rest is omitted.
/// Returns the group to continue, after appending `group` to `groups` if that is a new one.
fn add_snippet<'a>(
    groups: &mut Vec<Group<'a>>,
    group: Group<'a>,
    location: &'a ReportLocation<'_>,
    kind: AnnotationKind,
) -> Group<'a> {
    let build_origin = || Origin::path(to_single_line(&location.to_string()));
    let Some((file, span)) = &location.source else { return group.element(build_origin()) };
    let line_range = file.find_line_range(span.start as usize);
    let (line_start, line) = (line_range.start, file.text[line_range].trim_end());
    let start = line.floor_char_boundary((span.start as usize).saturating_sub(line_start));
    if line.is_empty() || start > 10 * CONTEXT_BYTES {
        return group.element(build_origin());
    }
    let line = &line[..line.floor_char_boundary(start + CONTEXT_BYTES)];
    let end = line.ceil_char_boundary((span.end as usize).saturating_sub(line_start)).max(start);
    let annotation =
        kind.span(start..end).label(Some(to_single_line(location.label)).filter(|label| !label.is_empty()));
    let snippet = Snippet::source(line).line_start(location.line).annotation(annotation);
    match location.cell {
        // A snippet with a path prints a line and a column, and one without prints an empty path unless it is first.
        Some(_) => {
            groups.push(group.element(build_origin()));
            Group::with_level(Level::NOTE).element(snippet)
        }
        None => group.element(snippet.path(to_single_line(&location.file))),
    }
}

/// Formats the finding counts, such as "1 error, 2 warnings (1 waived)".
pub(super) fn format_finding_summary(compilation: &Compilation) -> String {
    let iter_findings = || compilation.books.iter().flat_map(|compiled| &compiled.findings);
    let counts = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| {
        (iter_findings().filter(|finding| finding.severity == severity).count(), severity.name())
    });
    let parts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, noun)| format_count(count, noun))
        .collect();
    let summary = if parts.is_empty() { "No findings".into() } else { parts.join(", ") };
    let hidden_counts: [(usize, _); 2] = [
        (compilation.books.iter().map(|compiled| compiled.waived_count).sum(), "waived"),
        (compilation.books.iter().map(|compiled| compiled.baseline_count).sum(), "in the baseline"),
    ];
    let hidden: Vec<_> = hidden_counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, reason)| format!("{} {reason}", format_thousands(count)))
        .collect();
    if hidden.is_empty() { summary } else { format!("{summary} ({})", hidden.join(", ")) }
}

/// Formats `count` with `noun`, pluralized: "1 table", "2 tables".
pub(super) fn format_count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", format_thousands(count), if count == 1 { "" } else { "s" })
}

/// Formats `count` with thousands separators: "21,656".
pub(super) fn format_thousands(count: usize) -> String {
    HumanCount(count as u64).to_string()
}

/// Shows a spinner with `message` while `task` runs. indicatif draws nothing unless stderr is a terminal.
pub(super) fn run_with_spinner<T>(message: &str, task: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = ProgressBar::new_spinner()
        .with_style(style)
        .with_message(message.to_owned())
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    task()
}
