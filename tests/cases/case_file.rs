//! Parses a case file into variants, each with a book's files, expected findings and assertions.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::support::sandbox::{Sandbox, get_repository_path};

const ANNOTATION_PREFIX: &str = "//~ ";

#[derive(Default, Clone)]
pub(crate) struct Variant {
    /// `None` in a case without `== NAME ==` lines.
    pub(crate) name: Option<String>,
    /// The argument of `-- copy DIRECTORY --`.
    fixture_directory: Option<String>,
    /// The argument of `-- only OUTPUTS --`.
    pub(crate) selected_outputs: Option<String>,
    /// The lines of each file, including annotations.
    files: BTreeMap<String, Vec<String>>,
    /// The `CODE FILE:LINE` of each `finding` line.
    listed_findings: Vec<String>,
    pub(crate) assertions: Vec<String>,
}

pub(crate) fn parse_case(text: &str) -> Result<Vec<Variant>, String> {
    let (mut shared, mut variants) = (Variant::default(), Vec::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(name) = parse_header(line, "==") {
            variants.push(Variant { name: Some(name.to_owned()), ..shared.clone() });
        } else if let Some(header) = parse_header(line, "--") {
            let is_content = |line: &&str| parse_header(line, "==").or(parse_header(line, "--")).is_none();
            let body = std::iter::from_fn(|| lines.next_if(is_content)).map(str::to_owned).collect();
            variants.last_mut().unwrap_or(&mut shared).add_section(header, body)?;
        }
    }
    if variants.is_empty() {
        variants.push(shared);
    }
    if variants.iter().any(|variant| variant.files.is_empty() && variant.fixture_directory.is_none()) {
        return Err("expected at least one `-- PATH --` or `-- copy DIRECTORY --` section".into());
    }
    Ok(variants)
}

/// The text of `line` between two `delimiter`s.
fn parse_header<'a>(line: &'a str, delimiter: &str) -> Option<&'a str> {
    line.strip_prefix(delimiter)?.strip_prefix(' ')?.strip_suffix(delimiter)?.strip_suffix(' ')
}

fn unescape(text: &str) -> String {
    static CODE_POINT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\u\{([0-9a-f]{1,6})\}").unwrap());
    let decode = |captures: &Captures<'_>| {
        char::from_u32(u32::from_str_radix(&captures[1], 16).unwrap()).unwrap().to_string()
    };
    CODE_POINT.replace_all(text, decode).replace('␍', "\r").replace('␉', "\t").replace("␄\n", "")
}

impl Variant {
    fn add_section(&mut self, header: &str, body: Vec<String>) -> Result<(), String> {
        match header.split_once(' ') {
            Some(("copy", directory)) => self.fixture_directory = Some(directory.to_owned()),
            Some(("only", outputs)) => self.selected_outputs = Some(outputs.to_owned()),
            Some(("edit", path)) => self.apply_edit(&unescape(path), &body)?,
            None if header == "expect" => {
                for line in body.iter().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                    match line.strip_prefix("finding ") {
                        Some(location) => self.listed_findings.push(unescape(location)),
                        None => self.assertions.push(unescape(line)),
                    }
                }
            }
            _ => drop(self.files.insert(unescape(header), body)),
        }
        Ok(())
    }

    /// Applies a hunk of a unified diff at the first match of its context and removed lines.
    fn apply_edit(&mut self, path: &str, hunk: &[String]) -> Result<(), String> {
        let (mut old_lines, mut new_lines) = (Vec::new(), Vec::new());
        for line in hunk {
            match line.split_at_checked(1).unwrap_or((" ", line)) {
                (" ", context) => [&mut old_lines, &mut new_lines]
                    .into_iter()
                    .for_each(|lines| lines.push(context.to_owned())),
                ("-", removed) => old_lines.push(removed.to_owned()),
                ("+", added) => new_lines.push(added.to_owned()),
                _ if line.starts_with(ANNOTATION_PREFIX) => new_lines.push(line.clone()),
                _ => return Err(format!("expected a space, `-`, `+` or `//~` at the start of `{line}`")),
            }
        }
        if !self.files.contains_key(path) {
            let directory = self.fixture_directory.as_ref().ok_or(format!("no file `{path}` to edit"))?;
            let text = fs::read_to_string(get_repository_path(directory).join(path));
            let text = text.map_err(|error| format!("{directory}/{path}: {error}"))?;
            self.files.insert(path.to_owned(), text.lines().map(str::to_owned).collect());
        }
        let lines = self.files.get_mut(path).unwrap();
        let start = (0..=lines.len()).find(|&index| lines[index..].starts_with(&old_lines));
        let start = start.ok_or(format!("`{path}` does not contain the lines {old_lines:?}"))?;
        lines.splice(start..start + old_lines.len(), new_lines);
        Ok(())
    }

    /// Writes the files without their annotations. Also returns each expected finding as `CODE FILE:LINE`.
    pub(crate) fn create_sandbox(&self) -> (Sandbox, Vec<String>) {
        let mut sandbox =
            self.fixture_directory.as_deref().map_or_else(Sandbox::new, Sandbox::from_directory);
        let mut findings = self.listed_findings.clone();
        for (path, lines) in &self.files {
            let mut text = String::new();
            for line in lines {
                match line.strip_prefix(ANNOTATION_PREFIX) {
                    Some(code) => findings.push(format!("{code} {path}:{}", text.lines().count().max(1))),
                    None => text.extend([line, "\n"]),
                }
            }
            sandbox = sandbox.with_file(path, unescape(&text));
        }
        (sandbox, findings)
    }
}
