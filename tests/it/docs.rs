//! Runs the examples in the docs.
//!
//! A fenced block whose first line is a comment with a path writes that file, or appends to it if the comment ends
//! with ", at the end". A `diff` block edits a file. In a `console` block each `$` line is run, and its output must
//! contain the lines below it. Each row of a table with the header "formula | value" is evaluated.

use std::fs;
use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;
use rulesmith::book::Settings;
use rulesmith::rules::RulesFile;
use rulesmith::source::{MappedText, Sources};
use rulesmith::{book, data};

use crate::support::git::create_git_command;
use crate::support::sandbox::{Sandbox, get_repository_path};

fn read_page(name: &str) -> String {
    fs::read_to_string(get_repository_path("docs").join(name)).unwrap().replace("\r\n", "\n")
}

fn list_pages() -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(get_repository_path("docs")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).chain([get_repository_path("README.md")])
}

/// The language and text of each fenced code block.
fn parse_code_blocks(page: &str) -> Vec<(String, String)> {
    let mut events = Parser::new(page);
    let mut blocks = Vec::new();
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event {
            let lines = events
                .by_ref()
                .map_while(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None });
            blocks.push((language.to_string(), lines.collect()));
        }
    }
    blocks
}

fn run_examples(page_name: &str) {
    let (page, mut book, mut working_directory) = (read_page(page_name), Sandbox::new(), String::new());
    let path_comment = Regex::new(r"^(?:#|<!--) (\S+\.(?:yaml|md))(, at the end)?(?: -->)?\n").unwrap();
    let mut assertion_count = 0;
    for (language, text) in parse_code_blocks(&page) {
        if let Some(comment) = path_comment.captures(&text) {
            let path = format!("{working_directory}{}", &comment[1]);
            let existing_text = comment.get(2).map_or(String::new(), |_| book.read_file(&path));
            book = book.with_file(&path, existing_text + &text[comment[0].len()..]);
        } else if language == "diff" {
            let (header, hunk) = text.split_once('\n').unwrap();
            let select_lines =
                |sign| hunk.lines().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n");
            book = book.with_edit(
                &format!("{working_directory}{}", &header[4..]),
                &select_lines('-'),
                &select_lines('+'),
            );
        } else if language == "console" {
            for step in format!("\n{text}").split("\n$ ").skip(1) {
                run_console_step(step, &book, &mut working_directory);
                assertion_count += 1;
            }
        }
    }
    let row_pattern = Regex::new(r"^\| `([^`]+)` \| `([^`]+)` \|").unwrap();
    for table in page.split("| formula | value |").skip(1) {
        for row in table.lines().skip(2).take_while(|line| line.starts_with('|')) {
            let cells =
                row_pattern.captures(row).unwrap_or_else(|| panic!("expected a formula and a value: {row}"));
            assert_eq!(book.eval(&cells[1]), &cells[2], "{}", &cells[1]);
            assertion_count += 1;
        }
    }
    assert_ne!(assertion_count, 0, "{page_name} has no runnable example");
}

/// `step` is a command line, followed by the expected lines of its output.
fn run_console_step(step: &str, book: &Sandbox, working_directory: &mut String) {
    let (command_line, expected) = step.split_once('\n').unwrap_or((step, ""));
    let argument_pattern = Regex::new(r#""[^"]*"|\S+"#).unwrap();
    let arguments: Vec<_> = argument_pattern
        .find_iter(command_line)
        .map(|argument| argument.as_str().trim_matches('"'))
        .collect();
    let mut command = match arguments[0] {
        "cd" => return working_directory.push_str(&format!("{}/", arguments[1])),
        "git" => create_git_command(),
        _ => book.create_command(&[]),
    };
    let output = command.args(&arguments[1..]).current_dir(book.path(working_directory)).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run `{}`: {error}", arguments[0]));
    let actual = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), !expected.contains("error["), "{command_line}:\n{actual}");
    for line in expected.lines() {
        assert!(actual.contains(line), "expected {line:?} in the output of `{command_line}`:\n{actual}");
    }
}

#[test]
fn tutorial_examples_run() {
    run_examples("tutorial.md");
}

#[test]
fn reference_examples_run() {
    ["data.md", "formulas.md", "tables.md", "characters.md"].into_iter().for_each(run_examples);
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn playtest_examples_run() {
    run_examples("playtest.md");
}

#[test]
fn every_settings_example_deserializes_without_findings() {
    let [book_keys, rules_keys] = ["book", "rules"].map(|name| {
        let schema = Sandbox::new().run(&["schema", name]).stdout;
        serde_json::from_str::<serde_json::Value>(&schema).unwrap()["properties"].take()
    });
    let blocks = list_pages().flat_map(|path| parse_code_blocks(&fs::read_to_string(path).unwrap()));
    let mut example_count = 0;
    for (_, text) in blocks.filter(|(language, _)| language == "yaml") {
        let (file, mut findings) = (Sources::default().add_file("example", text), Vec::new());
        let node = data::parse_yaml(&MappedText::from_file(&file), &mut findings).unwrap_or_default();
        example_count += match node.pairs().first().map(|(key, _)| key.text.as_str()) {
            Some(key) if book_keys.get(key).is_some() => {
                data::deserialize_node::<Settings>(&node, &mut findings).iter().count()
            }
            Some(key) if rules_keys.get(key).is_some() => {
                data::deserialize_node::<RulesFile>(&node, &mut findings).iter().count()
            }
            _ => 0,
        };
        assert_eq!(findings, [], "{}", file.text);
    }
    assert!(example_count > 10);
}

#[test]
fn the_findings_page_equals_the_output_of_explain() {
    assert!(
        read_page("findings.md") == Sandbox::new().run(&["explain"]).stdout,
        "run `rulesmith explain > docs/findings.md`"
    );
}

#[test]
fn every_link_between_pages_resolves() {
    for path in list_pages() {
        for event in
            Parser::new_ext(&fs::read_to_string(&path).unwrap(), pulldown_cmark::Options::ENABLE_TABLES)
        {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            let (file, fragment) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            if !file.contains("://") {
                let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
                let text = fs::read_to_string(&target).unwrap_or_default();
                let is_target_heading = |line: &str| {
                    line.starts_with('#') && book::anchors::slugify(line.trim_start_matches('#')) == fragment
                };
                assert!(
                    target.exists() && (fragment.is_empty() || text.lines().any(is_target_heading)),
                    "{}: {dest_url}",
                    path.display()
                );
            }
        }
    }
}
