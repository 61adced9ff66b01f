//! `rulesmith check`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::stdio::{self, to_single_line};
use super::terminal::format_count;
use super::{CommandStatus, InputArgs, github, omissions, terminal};
use crate::check::{CoverageCounts, CoverageDetail};
use crate::finding::Severity;
use crate::pipeline::{self, BuildOptions, Compilation, Error, Fix, FixReport, Output, ReportLocation};

/// Report every finding, and write no output
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  rulesmith check rules.md\n  rulesmith check my-game --fix\n  \
    rulesmith check my-game --only html --format json")]
pub(super) struct CheckCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Check only this target of book.yaml [default: all of them]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Check the layout of only these outputs
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    only: Vec<Output>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: CheckFormat,
    /// Apply the fixes that are certain, such as the right value of a stale claim
    #[arg(long)]
    fix: bool,
    /// Record today's warnings and notes in the baseline, so that only new ones are reported
    #[arg(long, conflicts_with_all = ["only", "no_baseline", "target"])]
    update_baseline: bool,
    /// Also report the findings that the baseline records
    #[arg(long)]
    no_baseline: bool,
    /// Also list the tables and numbers that nothing checks
    #[arg(long)]
    unchecked: bool,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
enum CheckFormat {
    /// Human-readable text, with source lines
    #[default]
    Human,
    /// One JSON object, for scripts
    Json,
    /// Annotations for GitHub Actions
    Github,
}

impl CheckCommand {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let coverage = if self.unchecked { CoverageDetail::Locations } else { CoverageDetail::Counts };
        let options = BuildOptions {
            selected_outputs: self.only.clone(),
            target: self.target.clone().into(),
            findings_only: true,
            includes_notes: true,
            ignores_baseline: self.update_baseline || self.no_baseline,
            coverage,
            ..BuildOptions::default()
        };
        let shelf = self.input.open_shelf()?.select_target(self.target.as_deref())?;
        let check_shelf =
            if self.target.is_some() { pipeline::compile_shelf } else { pipeline::check_all_targets };
        let mut compilation = terminal::run_with_spinner("Checking", || check_shelf(&shelf, &options));
        let FixReport { fixes, failures } =
            if self.fix { pipeline::apply_fixes(&compilation) } else { FixReport::default() };
        if !fixes.is_empty() {
            compilation = check_shelf(&shelf, &options);
        }
        if self.update_baseline {
            compilation.books.iter_mut().try_for_each(pipeline::update_baseline)?;
        }
        self.print_report(&compilation, &fixes)?;
        failures.iter().for_each(terminal::print_error);
        let has_findings = compilation.iter_reports().any(|report| report.severity != Severity::Note);
        let status = if failures.is_empty() {
            CommandStatus::from_has_findings(has_findings)
        } else {
            CommandStatus::Failed
        };
        // Skip deallocation, which is slow for a large book: the process is about to exit.
        std::mem::forget(compilation);
        Ok(status)
    }

    fn print_report(&self, compilation: &Compilation, fixes: &[Fix]) -> Result<(), Error> {
        let counts: CoverageCounts = compilation.books.iter().map(|compiled| compiled.coverage.counts).sum();
        let unchecked = collect_unchecked_locations(compilation);
        let summary = format!(
            "{}. {}\n",
            terminal::format_finding_summary(compilation),
            self.format_coverage_summary(counts)
        );
        match self.format {
            CheckFormat::Human => {
                let format_line = |location: &ReportLocation| {
                    format_located_line(location, &format!("unchecked {}", location.label))
                };
                let findings = terminal::render_reports(compilation.iter_reports());
                let unchecked = unchecked.iter().map(format_line).collect();
                let omission_summary = omissions::format_summary(compilation);
                stdio::print_text(
                    &[format_fixes(fixes), findings, unchecked, omission_summary, summary].concat(),
                )
            }
            CheckFormat::Json => {
                let mut report =
                    json!({ "findings": compilation.iter_reports().collect::<Vec<_>>(), "checked": counts });
                report["omitted"] = omissions::to_json(compilation);
                if self.fix {
                    report["fixed"] = json!(fixes);
                }
                if self.unchecked {
                    report["unchecked"] = json!(unchecked);
                }
                stdio::print_json(&report)
            }
            CheckFormat::Github => {
                let base_directory = self.compute_base_directory();
                let fixed = fixes.iter().map(|fix| {
                    github::format_notice("fixed", &fix.location, &format_replacement(fix), &base_directory)
                });
                let findings =
                    compilation.iter_reports().map(|report| github::format_finding(&report, &base_directory));
                let unchecked = unchecked.iter().map(|location| {
                    github::format_notice("unchecked", location, location.label, &base_directory)
                });
                stdio::print_verbatim(
                    &fixed
                        .chain(findings)
                        .chain(unchecked)
                        .chain([omissions::format_summary(compilation), summary])
                        .collect::<String>(),
                )
            }
        }
    }

    /// The directory that the findings' paths are relative to.
    fn compute_base_directory(&self) -> PathBuf {
        let mut path = self.input.resolve_path();
        if path.is_file() {
            path.pop();
        }
        let working_directory = std::env::current_dir().unwrap_or_default();
        path.strip_prefix(working_directory).map_or(path.clone(), PathBuf::from)
    }

    fn format_coverage_summary(&self, counts: CoverageCounts) -> String {
        let CoverageCounts { tables, claims, links, examples, unchecked_tables, unchecked_numbers } = counts;
        let [tables, claims, links, examples] =
            [(tables, "table"), (claims, "claim"), (links, "link"), (examples, "example")]
                .map(|(count, noun)| format_count(count, noun));
        let checked = format!("Checked {tables}, {claims}, {links} and {examples}.");
        let unchecked_summary = format!(
            "{} and {}",
            format_count(unchecked_tables, "table"),
            format_count(unchecked_numbers, "number")
        );
        match unchecked_tables + unchecked_numbers {
            0 => checked,
            _ if self.unchecked => format!("{checked} Nothing checks {unchecked_summary}."),
            _ => format!("{checked} Nothing checks {unchecked_summary}; `--unchecked` lists them."),
        }
    }
}

fn collect_unchecked_locations(compilation: &Compilation) -> Vec<ReportLocation<'_>> {
    let books = compilation.books.iter();
    let locations = books.flat_map(|compiled| {
        let unchecked = compiled.coverage.unchecked.iter();
        unchecked
            .map(|(span, label)| ReportLocation::new(*span, label, &compiled.book.sources, &compiled.prefix))
    });
    let mut locations: Vec<_> = locations.collect();
    locations.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    locations
}

fn format_fixes(fixes: &[Fix]) -> String {
    fixes
        .iter()
        .map(|fix| format_located_line(&fix.location, &format!("fixed {}", format_replacement(fix))))
        .collect()
}

fn format_replacement(fix: &Fix) -> String {
    format!("{} -> {}", fix.old, fix.new)
}

fn format_located_line(location: &ReportLocation, message: &str) -> String {
    to_single_line(&format!("{location}: {message}")) + "\n"
}
