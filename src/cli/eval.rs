//! `rulesmith eval`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::stdio::{self, to_single_line};
use super::{CommandStatus, terminal};
use crate::book::load_rules;
use crate::finding::Finding;
use crate::formula::{EvalError, Formula, Scope};
use crate::pipeline::{Error, Report, Shelf};
use crate::source::{MappedText, Sources};

/// Evaluate a formula: print the working, then the value on the last line
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  rulesmith eval my-game 'count(skills where cost = 2)'\n  \
    rulesmith eval . 'percent(chance(2d6 + 1 >= 10))'")]
pub(super) struct Eval {
    /// The book whose names the formula uses
    path: PathBuf,
    /// The formula; quote it for the shell
    #[arg(allow_hyphen_values = true)]
    formula: String,
}

impl Eval {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let shelf = Shelf::open(&self.path)?;
        let sources = Arc::new(Sources::default());
        let mut findings = Vec::new();
        let rules = load_rules(&shelf.require_single_book()?.1, &sources, &mut findings);
        let formula_source = sources.add_file("formula", self.formula);
        let (result, working) = match Formula::parse(&MappedText::from_file(&formula_source)) {
            Ok(formula) => rules.evaluator().explain(&formula, &Scope::Book),
            Err(finding) => (Err(finding.into()), Vec::new()),
        };
        let print_findings = |findings: &[Finding]| {
            terminal::print_diagnostic(&terminal::render_reports(
                findings.iter().map(|finding| Report::new(finding, &sources, "")),
            ))
        };
        match result {
            Ok(value) => {
                // Load errors may have affected `value`, so report them too.
                print_findings(&findings);
                let value = value.to_string();
                let lines = working.iter().map(String::as_str).chain([value.trim_end()]);
                stdio::print_text(&lines.map(|line| to_single_line(line) + "\n").collect::<String>())?;
                return Ok(CommandStatus::from_has_findings(!findings.is_empty()));
            }
            Err(EvalError::Unreported(finding)) => findings = vec![finding],
            Err(EvalError::Reported) => rules.verify(&mut findings),
        }
        print_findings(&findings);
        Ok(CommandStatus::Findings)
    }
}
