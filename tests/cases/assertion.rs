//! Evaluates the lines of a case's `-- expect --` section.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::output_text::{
    extract_delimited_text, extract_html_text, extract_pdf_text, find_files_containing, has_extension,
    list_files, normalize_pdf_text,
};
use crate::support::sandbox::{CommandOutput, Sandbox};

pub(crate) struct AssertionRunner<'a> {
    sandbox: &'a Sandbox,
    /// A book with errors is built with `--draft`.
    has_errors: bool,
    /// The arguments and output of the last `run`.
    last_run: Option<(String, CommandOutput)>,
    /// The text that `fails` and `matches snapshot` have recorded.
    pub(crate) snapshots: Vec<String>,
}

impl<'a> AssertionRunner<'a> {
    pub(crate) fn new(sandbox: &'a Sandbox, has_errors: bool) -> Self {
        Self { sandbox, has_errors, last_run: None, snapshots: Vec::new() }
    }

    pub(crate) fn evaluate(&mut self, line: &str) -> Result<(), String> {
        let (subject, predicate) = line.split_once(' ').ok_or("expected a subject and a predicate")?;
        match (subject, predicate.rsplit_once(" => "), predicate.split_once(' ')) {
            ("eval", Some((formula, expected)), _) => {
                let output = self.sandbox.run(&["eval", ".", formula]);
                ensure(output.status == 0 && output.stdout.lines().last() == Some(expected), || {
                    describe_output(&output)
                })
            }
            ("eval", ..) if let Some(formula) = predicate.strip_suffix(" fails") => {
                let output = self.sandbox.run(&["eval", ".", formula]);
                self.record_snapshot(&format!("eval {formula:.100}"), &output.stderr);
                ensure(output.status == 1 && output.stdout.is_empty(), || describe_output(&output))
            }
            ("run", Some((arguments, expected)), _) => {
                let output = self.sandbox.run(&split_arguments(arguments));
                let (_, output) = self.last_run.insert((arguments.to_owned(), output));
                ensure(output.status.to_string() == expected, || describe_output(output))
            }
            ("count", Some((operands, expected)), _) => {
                let (subject, text) =
                    operands.split_once(' ').ok_or("expected `count SUBJECT TEXT => NUMBER`")?;
                let (count, content) = self.count_occurrences(subject, text)?;
                ensure(count.to_string() == expected, || format!("found {count} in {content}"))
            }
            ("output", _, Some(("lacks", marker))) => {
                let files = find_files_containing(&self.build_once(), marker);
                ensure(files.is_empty(), || format!("found in {files:?}"))
            }
            (_, _, Some((verb @ ("has" | "lacks"), text))) => {
                let (count, content) = self.count_occurrences(subject, text)?;
                ensure((count > 0) == (verb == "has"), || format!("found {content}"))
            }
            _ if predicate == "matches snapshot" => {
                let content = self.read_subject(subject)?;
                let title = match (subject, &self.last_run) {
                    ("stdout" | "stderr", Some((arguments, _))) => format!("{subject} of {arguments}"),
                    _ => subject.to_owned(),
                };
                self.record_snapshot(&title, &content);
                Ok(())
            }
            _ if matches!(predicate, "exists" | "is absent") => {
                let files = list_files(&self.build_once());
                let exists = self.sandbox.path(subject).exists();
                ensure(exists == (predicate == "exists"), || format!("found {files:?}"))
            }
            _ => Err("unknown assertion; see tests/cases/README.md".into()),
        }
    }

    fn record_snapshot(&mut self, title: &str, content: &str) {
        self.snapshots.push(format!("-- {title} --\n{}", content.trim_end()));
    }

    /// Returns the output directory, after building the book if no earlier assertion has.
    fn build_once(&self) -> PathBuf {
        let output_directory = self.sandbox.path("out");
        if !output_directory.exists() {
            self.sandbox.build(if self.has_errors { &["--draft"] } else { &[] });
        }
        output_directory
    }

    /// Returns the number of occurrences of `text`, and the content that was searched.
    fn count_occurrences(&self, subject: &str, text: &str) -> Result<(usize, String), String> {
        let content = self.read_subject(subject)?;
        let is_pdf = matches!(subject, "pdf" | "cards") || subject.ends_with(".pdf");
        let text = if is_pdf { normalize_pdf_text(text) } else { text.to_owned() };
        Ok((content.matches(&text).count(), content))
    }

    fn read_subject(&self, subject: &str) -> Result<String, String> {
        let read_outputs = |extension: &str, filter: fn(bool) -> bool, extract: fn(&Path) -> String| {
            let root = self.build_once();
            let mut files = list_files(&root);
            files.retain(|path| has_extension(path, extension) && filter(path.parent() == Some(&root)));
            ensure(!files.is_empty(), || format!("the build wrote no `{subject}`"))?;
            Ok(files.iter().map(|path| extract(path)).collect::<Vec<_>>().join("\n"))
        };
        let last_output =
            self.last_run.as_ref().map(|(_, output)| output).ok_or("expected a `run` line first");
        if subject.starts_with("out/") {
            self.build_once();
        }
        match subject {
            "stdout" => Ok(last_output?.stdout.clone()),
            "stderr" => Ok(last_output?.stderr.clone()),
            "site" => read_outputs("html", |_| true, extract_html_text),
            "tables" => read_outputs("html", |_| true, |path| extract_delimited_text(path, " | ")),
            "contents" => Ok(format_contents(&self.read_subject("out/contents.html")?)),
            "pdf" => read_outputs("pdf", |is_top_level| is_top_level, extract_pdf_text),
            "cards" => read_outputs("pdf", |is_top_level| !is_top_level, extract_pdf_text),
            _ if let Some(page) = subject.strip_suffix("#main") => {
                Ok(extract_html_text(&self.sandbox.path(page)))
            }
            _ if subject.ends_with(".pdf") => Ok(extract_pdf_text(&self.sandbox.path(subject))),
            _ => fs::read_to_string(self.sandbox.path(subject)).map_err(|error| error.to_string()),
        }
    }
}

/// The nested list in the `main` element of the contents page, as one indented `TITLE (URL)` line per link.
fn format_contents(html: &str) -> String {
    let main_element = &html[html.find("<main").unwrap()..html.rfind("</main>").unwrap()];
    let (mut depth, mut lines) = (0_usize, String::new());
    for token in Regex::new(r#"</?ol>|<a href="([^"]*)">([^<]*)"#).unwrap().captures_iter(main_element) {
        match &token[0] {
            "<ol>" => depth += 1,
            "</ol>" => depth -= 1,
            _ => lines += &format!("{}{} ({})\n", "  ".repeat(depth - 1), &token[2], &token[1]),
        }
    }
    lines
}

fn describe_output(output: &CommandOutput) -> String {
    format!("found status {}\n{}{}", output.status, output.stdout, output.stderr)
}

fn ensure(condition: bool, describe_failure: impl FnOnce() -> String) -> Result<(), String> {
    if condition { Ok(()) } else { Err(describe_failure()) }
}

/// Splits at spaces outside single quotes.
fn split_arguments(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}
