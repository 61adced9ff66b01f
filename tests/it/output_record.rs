//! What the record in an output directory protects: other commands' files, modified files, and valid links.

use std::fs;

use insta::assert_snapshot;

use crate::support::sandbox::Sandbox;

const ONLY_HTML: &[&str] = &["--only", "html"];

fn create_book() -> Sandbox {
    Sandbox::new()
        .with_file("book.yaml", "title: T\ndecks: { gear: {} }\n")
        .with_file("a.md", "# A\n\nFirst edition.\n")
        .with_file("data/gear.yaml", "- { name: Rope, cost: 1 }\n")
}

/// A book whose `out/` holds `fixture` as its record, and the files that the record lists.
fn create_version_1_output(fixture: &str) -> Sandbox {
    let add_file = |sandbox: Sandbox, line: &str| {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let path = record["path"].as_str().unwrap();
        sandbox.with_file(&format!("out/{path}"), format!("content of {path}"))
    };
    fixture.lines().fold(create_book().with_file("out/.rulesmith-output", fixture), add_file)
}

/// Asserts that a build prints the same as the first build of a new book.
#[track_caller]
fn assert_no_warning(sandbox: &Sandbox, options: &[&str]) {
    assert_eq!(sandbox.build(options).stderr, create_book().build(options).stderr);
}

fn has_link_to(sandbox: &Sandbox, path: &str) -> bool {
    sandbox.grep_outputs(&format!("{path}\"")).iter().any(|output| output.ends_with(".html"))
}

#[test]
fn build_and_diff_refuse_each_others_directory() {
    let sandbox = create_book();
    sandbox.build(&[]);
    for _ in 0..2 {
        assert_eq!(sandbox.run(&["diff", ".", ".", "--out", "changes"]).status, 0);
    }
    let commands: [&[&str]; 3] = [
        &["diff", ".", ".", "--out", "out"],
        &["build", ".", "--out", "changes"],
        &["build", ".", "--out", "changes", "--only", "html"],
    ];
    assert_snapshot!(commands.map(|arguments| sandbox.run_with_status(arguments, 2).stderr).concat());
    assert!(
        sandbox.path("out/book.pdf").exists() && sandbox.read_file("out/a.html").contains("First edition")
    );
    assert!(sandbox.read_file("changes/index.html").contains("What changed"));
}

#[test]
fn every_modified_version_of_an_output_is_kept() {
    let mut sandbox = create_book();
    let clean_stderr = sandbox.build(&[]).stderr;
    let backups = [("Ada", "out/cards/gear.edited.pdf"), ("Bo", "out/cards/gear.edited-2.pdf")];
    for (content, backup_path) in backups {
        sandbox = sandbox.with_file("out/cards/gear.pdf", content);
        let output = sandbox.build(&[]);
        assert!(output.stderr.replace('\\', "/").contains(backup_path), "{}", output.stderr);
        assert!(fs::read(sandbox.path("out/cards/gear.pdf")).unwrap().starts_with(b"%PDF"));
    }
    let sandbox = sandbox.with_edit("data/gear.yaml", "1", "2");
    assert_eq!(sandbox.build(&[]).stderr, clean_stderr);
    backups.iter().for_each(|(content, backup_path)| assert_eq!(sandbox.read_file(backup_path), *content));
}

#[test]
fn a_modified_output_that_is_no_longer_built_is_reported() {
    let sandbox = create_book().with_file("b.md", "# B\n");
    sandbox.build(ONLY_HTML);
    let sandbox =
        sandbox.with_file("out/b.html", "annotated").with_file("b.md", "---\ndraft: true\n---\n# B\n");
    assert_snapshot!(sandbox.build(ONLY_HTML).stderr);
    let sandbox = sandbox.with_file("b.md", "# B\n");
    sandbox.build(ONLY_HTML);
    assert_eq!(sandbox.read_file("out/b.edited.html"), "annotated");
}

#[test]
fn the_site_links_only_to_unmodified_pdfs_of_the_same_sources() {
    let sandbox = create_book();
    sandbox.build(&["--only", "pdf"]);
    sandbox.build(&["--only", "cards"]);
    let sandbox = sandbox.with_file("templates/site/extra.css", "p { color: red }");
    assert_no_warning(&sandbox, ONLY_HTML);
    assert!(has_link_to(&sandbox, "book.pdf") && has_link_to(&sandbox, "gear.pdf"));

    let sandbox = sandbox.with_file("out/cards/gear.pdf", "filled in");
    sandbox.build(ONLY_HTML);
    assert!(has_link_to(&sandbox, "book.pdf") && !has_link_to(&sandbox, "gear.pdf"));

    let sandbox = sandbox.with_edit("a.md", "First", "Second");
    for _ in 0..2 {
        assert_snapshot!("outdated_pdf_warning", sandbox.build(ONLY_HTML).stderr);
        assert!(!has_link_to(&sandbox, "book.pdf") && sandbox.path("out/book.pdf").exists());
    }
}

#[test]
fn a_modified_cover_outdates_the_pdf() {
    let cover = r#"<svg xmlns="http://www.w3.org/2000/svg" width="60" height="90"/>"#;
    let sandbox =
        create_book().with_file("book.yaml", "theme: { cover: cover.svg }\n").with_file("cover.svg", cover);
    sandbox.build(&[]);
    sandbox.build(ONLY_HTML);
    assert!(has_link_to(&sandbox, "book.pdf"));
    let sandbox = sandbox.with_edit("cover.svg", "60", "61");
    sandbox.build(ONLY_HTML);
    assert!(!has_link_to(&sandbox, "book.pdf"));
}

#[test]
fn a_final_site_does_not_link_to_a_draft_pdf() {
    let sandbox = create_book();
    sandbox.build(&["--draft"]);
    assert!(has_link_to(&sandbox, "book.pdf"));
    sandbox.build(ONLY_HTML);
    assert!(!has_link_to(&sandbox, "book.pdf"));
}

#[test]
fn printing_one_card_reports_the_outdated_site_and_keeps_every_deck() {
    let sandbox =
        create_book().with_file("book.yaml", "title: T\ndecks: { selection: { from: gear, also: [png] } }\n");
    sandbox.build(&[]);
    let sandbox = sandbox.with_edit("data/gear.yaml", "1", "2");
    assert_snapshot!(sandbox.build(&["--card", "Rope"]).stderr);
    assert_ne!(fs::read_dir(sandbox.path("out/cards/selection")).unwrap().count(), 0);
}

#[test]
fn a_version_1_record_of_a_build_is_migrated() {
    let sandbox = create_version_1_output(include_str!("../fixtures/output-record-v1-build.jsonl"));
    assert_eq!(sandbox.run(&["diff", ".", ".", "--out", "out"]).status, 2);
    assert_snapshot!(sandbox.build(ONLY_HTML).stderr);
    assert!(!sandbox.path("out/withdrawn.html").exists() && !has_link_to(&sandbox, "book.pdf"));
    assert_eq!(sandbox.grep_outputs("content of ").len(), 2, "expected the book PDF and the deck PDF");
    assert_no_warning(&sandbox, &[]);
    assert_eq!(sandbox.grep_outputs("content of "), [""; 0]);
}

#[test]
fn a_version_1_record_of_a_change_sheet_is_migrated() {
    let sandbox = create_version_1_output(include_str!("../fixtures/output-record-v1-diff.jsonl"));
    assert_eq!(sandbox.run(&["build", "."]).status, 2);
    assert_eq!(sandbox.run(&["diff", ".", ".", "--out", "out"]).status, 0);
    assert_eq!(sandbox.grep_outputs("content of "), [""; 0]);
}
