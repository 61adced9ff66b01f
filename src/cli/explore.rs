//! `rulesmith explore`.

use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::stdio::{self, to_single_line};
use super::terminal::{self, format_count};
use super::{CommandStatus, InputArgs, ReportFormat};
use crate::book::load_rules;
use crate::finding::Finding;
use crate::pipeline::{Error, Report, ReportLocation};
use crate::rules::{CheckReport, ExampleCharacter, Exploration, SearchCoverage, ValueReport};
use crate::source::{Sources, limits};

/// Search all legal characters for failing checks and for each value's minimum and maximum
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  rulesmith explore my-game\n  rulesmith explore my-game --budget 5000000 --format json"
)]
pub(super) struct Explore {
    #[command(flatten)]
    input: InputArgs,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Stop after this many sets of picks, smallest first, and report the coverage
    #[arg(long, value_name = "SETS", default_value_t = limits::DEFAULT_EXPLORE_BUDGET)]
    budget: usize,
}

impl Explore {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let shelf = self.input.open_shelf()?;
        let (mut text, mut builds, mut outcome) = (String::new(), Vec::new(), CommandStatus::Success);
        for (name, directory) in &shelf.books {
            let (sources, prefix, mut findings) =
                (Arc::new(Sources::default()), shelf.format_prefix(name), Vec::new());
            let rules = load_rules(directory, &sources, &mut findings);
            for build in rules.builds().iter().take(if findings.iter().any(Finding::is_error) {
                0
            } else {
                usize::MAX
            }) {
                match terminal::run_with_spinner("Searching", || build.explore(&rules, self.budget)) {
                    Ok(exploration) => {
                        text += &format_exploration(&exploration, &sources, &prefix);
                        let mut object = json!(exploration);
                        object["book"] = json!(name);
                        builds.push(object);
                    }
                    Err(mut new_findings) => findings.append(&mut new_findings),
                }
            }
            terminal::print_diagnostic(&terminal::render_reports(
                findings.iter().map(|finding| Report::new(finding, &sources, &prefix)),
            ));
            outcome =
                CommandStatus::from_has_findings(!findings.is_empty() || outcome == CommandStatus::Findings);
        }
        if builds.is_empty() && outcome == CommandStatus::Success {
            return Err(Error::InvalidRequest(
                "there is nothing to explore: rules.yaml declares no `builds`".into(),
            ));
        }
        match self.format {
            ReportFormat::Human => stdio::print_text(&text)?,
            ReportFormat::Json => stdio::print_json(&json!({ "builds": builds }))?,
        }
        Ok(outcome)
    }
}

fn format_exploration(exploration: &Exploration, sources: &Sources, prefix: &str) -> String {
    let overall_coverage = exploration.covered;
    let mut text = format!(
        "{prefix}{}: searched {}, with every way to make their choices.\n",
        to_single_line(&exploration.build),
        format_coverage(overall_coverage)
    );
    if !overall_coverage.complete {
        text += "There are more, so what follows holds for these only. A larger --budget goes further.\n";
    }
    text += "Each base is taken as it is written, with no numbers changed.\n\n";
    for check in &exploration.checks {
        let location = ReportLocation::new(check.span, "", sources, prefix);
        text += &format!(
            "{} ({}:{})\n",
            to_single_line(check.message.as_deref().unwrap_or(&check.check)),
            to_single_line(&location.file),
            location.line
        );
        text += &format_check_report(check, overall_coverage);
    }
    exploration.values.iter().fold(text, |text, value| text + &format_value_report(value, overall_coverage))
        + "\n"
}

fn format_coverage(coverage: SearchCoverage) -> String {
    let sets = format_count(coverage.sets, "set");
    match coverage.complete_below_picks {
        None => format!("all {sets} of picks"),
        Some(pick_count) => format!(
            "the first {sets} of picks, which include every set of fewer than {}",
            format_count(pick_count, "pick")
        ),
    }
}

/// A note if `coverage` differs from `overall_coverage`, which happens when a value depends on too many choices.
fn format_budget_note(coverage: SearchCoverage, overall_coverage: SearchCoverage) -> String {
    if coverage == overall_coverage {
        String::new()
    } else {
        format!("  Stopped at the budget: this holds only for {}.\n", format_coverage(coverage))
    }
}

fn format_check_report(check: &CheckReport, overall_coverage: SearchCoverage) -> String {
    let mut text = format_budget_note(check.covered, overall_coverage);
    let Some(smallest) = &check.smallest else {
        return text
            + if check.covered.complete {
                "  No legal build breaks it.\n\n"
            } else {
                "  None of the sets searched breaks it.\n\n"
            };
    };
    text += &format!("  {} can break it", format_count(check.breaking_sets, "set"));
    if !check.lines.is_empty() {
        let lines: Vec<_> = check
            .lines
            .iter()
            .map(|(line, sets)| format!("{line} {}", terminal::format_thousands(*sets)))
            .collect();
        text += &format!(
            ", on {} of its {}: {}",
            lines.len(),
            format_count(check.lines_checked, "line"),
            to_single_line(&lines.join(", "))
        );
    }
    format!(
        "{text}.\n  A smallest example ({}):\n\n{}\n",
        to_single_line(smallest.why.as_deref().unwrap_or_default()),
        smallest.yaml.lines().map(|line| to_single_line(line) + "\n").collect::<String>()
    )
}

fn format_value_report(value: &ValueReport, overall_coverage: SearchCoverage) -> String {
    let get_value = |example: &Option<ExampleCharacter>| {
        example.as_ref().and_then(|example| example.value.clone()).unwrap_or_default()
    };
    let (lowest, highest) = (get_value(&value.lowest), get_value(&value.highest));
    let format_line = |line: String| to_single_line(&line) + "\n";
    let mut text = format_line(match lowest == highest {
        true => format!("{}: always {lowest}", value.name),
        false => format!("{}: {lowest} to {highest}", value.name),
    });
    text += &format_budget_note(value.covered, overall_coverage);
    for example in [&value.lowest, &value.highest].into_iter().flatten().filter(|_| lowest != highest) {
        let suffix = if example.passes_checks { "" } else { " (breaks a check)" };
        let number = example.value.as_deref().unwrap_or_default();
        text += &format_line(format!("  {number:>4}  {}{suffix}", example.summary));
    }
    if let Some(example) = &value.fails {
        let reason = example.why.as_deref().unwrap_or_default();
        text += &format_line(format!("  no value ({reason}) for {}", example.summary));
    }
    text
}
