//! Findings with their spans resolved to files, lines and columns.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::finding::{Finding, STRAY_CHARACTER, Severity};
use crate::formula::BAD_FORMULA;
use crate::source::{LineColumn, SourceFile, Sources, Span};

/// A finding as `--format json` prints it.
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    /// The code's name.
    pub code: &'static str,
    /// The finding's severity.
    pub severity: Severity,
    /// The finding's message.
    pub message: &'a str,
    /// The primary location.
    #[serde(flatten)]
    pub location: ReportLocation<'a>,
    /// The related locations.
    pub related: Vec<ReportLocation<'a>>,
    /// The evaluation steps, one per line.
    pub working: &'a [String],
    /// The suggested fix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<&'a str>,
    /// The name of the declared check that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
}

/// A location in a file. A book-level finding is located at line 1 of `book.yaml`.
#[derive(Debug, Serialize)]
pub struct ReportLocation<'a> {
    /// The path relative to the input directory, with `/` separators.
    pub file: String,
    /// The 1-based line number.
    pub line: usize,
    /// The 1-based column, in characters.
    pub column: usize,
    /// In a workbook, the name of the sheet. `line` and `column` are then the numbers of the cell's row and column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// In a workbook, the address of the cell, such as `C5`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
    /// The description of a related location.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub label: &'a str,
    /// The text and the range in it, for showing the line.
    #[serde(skip)]
    pub source: Option<(Arc<SourceFile>, Span)>,
}

impl<'a> Report<'a> {
    /// Resolves the spans of `finding`. `prefix` is prepended to each path.
    pub fn new(finding: &'a Finding, sources: &Sources, prefix: &str) -> Self {
        let details = &finding.details;
        Self {
            code: finding.code.name,
            severity: finding.severity,
            message: &finding.message,
            location: ReportLocation::new(finding.span, "", sources, prefix),
            related: details
                .related
                .iter()
                .map(|(span, label)| ReportLocation::new(*span, label, sources, prefix))
                .collect(),
            working: &details.working,
            help: details.help.as_deref(),
            rule: details.rule.as_deref(),
        }
    }
}

impl<'a> ReportLocation<'a> {
    /// Looks up a span. `prefix` is put before its path.
    pub fn new(span: Span, label: &'a str, sources: &Sources, prefix: &str) -> Self {
        let Some(source) = sources.get_file(span) else {
            let file = format!("{prefix}book.yaml");
            return Self { file, line: 1, column: 1, sheet: None, cell: None, label, source: None };
        };
        let file = format!("{prefix}{}", source.path);
        let address = source.sheet.as_ref().map(|sheet| sheet.find_cell(span.start));
        let LineColumn { line, column } = match address {
            Some(address) => {
                LineColumn { line: address.row as usize + 1, column: address.column as usize + 1 }
            }
            None => source.compute_position(span.start as usize),
        };
        let sheet = source.sheet.as_ref().map(|sheet| sheet.name.clone());
        let cell = address.map(|address| address.to_string());
        Self { file, line, column, sheet, cell, label, source: Some((source, span)) }
    }
}

/// Formats as `rules.yaml:3:7` or `data/game.xlsx:Gear!C5`.
impl fmt::Display for ReportLocation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sheet.as_ref().zip(self.cell.as_ref()) {
            Some((sheet, cell)) => write!(f, "{}:{sheet}!{cell}", self.file),
            None => write!(f, "{}:{}:{}", self.file, self.line, self.column),
        }
    }
}

/// Sorts `findings` by path and offset, and removes the duplicates from text that is rendered more than once.
pub(super) fn sort_and_dedup_findings(findings: &mut Vec<Finding>, sources: &Sources) {
    let build_sort_key = |finding: &Finding| {
        let path = sources
            .get_file(finding.span)
            .map(|file| (file.path.clone(), file.sheet.as_ref().map(|sheet| sheet.name.clone())));
        // A check and the typesetter may describe the same character differently.
        let message = (*finding.code != STRAY_CHARACTER).then(|| finding.message.clone());
        (path, finding.span.start, finding.code.name, message)
    };
    findings.sort_by_cached_key(build_sort_key);
    findings.dedup_by(|current, previous| {
        let is_duplicate =
            current.span.start == previous.span.start && build_sort_key(current) == build_sort_key(previous);
        // A formula that fails for several entries names the first few.
        for related in current.details.related.iter().filter(|_| is_duplicate && *current.code == BAD_FORMULA)
        {
            if previous.details.related.len() < 4
                && previous.details.related.iter().all(|(_, label)| *label != related.1)
            {
                previous.details.related.push(related.clone());
            }
        }
        is_duplicate
    });
}
