//! Path traversal, symbolic links and injection: a book cannot read outside its directory, write outside the output
//! directory, or inject markup and control sequences.

use insta::assert_snapshot;

use crate::support::output_text::find_files_containing;
use crate::support::sandbox::{Sandbox, format_messages};

/// An empty book, with the word `CANARY` in files that it must not read.
fn create_book_beside_secrets() -> Sandbox {
    Sandbox::new()
        .with_file("../secret.yaml", "- name: CANARY")
        .with_file(
            "../secret.svg",
            "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>CANARY</text></svg>",
        )
        .with_file("../secrets/a.md", "CANARY")
        .with_file(".git/config", "- name: CANARY")
}

#[track_caller]
fn assert_no_leak(book: &Sandbox) {
    let output = book.build(&["--draft"]);
    assert!(!output.stderr.contains("CANARY"), "{}", output.stderr);
    let leaks = find_files_containing(&book.path("out"), "CANARY");
    assert!(leaks.is_empty(), "{leaks:?}");
}

#[test]
fn paths_to_external_or_hidden_files_are_rejected() {
    let book = create_book_beside_secrets();
    let absolute_path = book.path("../secret.yaml").display().to_string();
    let rules = format!(
        "collections:\n  a: {{ file: ../secret.yaml }}\n  b: {{ file: .git/config }}\n  c: {{ file: '{absolute_path}' }}"
    );
    let book = book
        .with_file("rules.yaml", rules)
        .with_file(
            "book.yaml",
            "theme:\n  fonts:\n    body: ../absent.ttf\nhandouts:\n  h: { template: ../../secret.yaml }",
        )
        .with_file(
            "a.md",
            "![](../secret.svg)\n![](%2e%2e/secret.svg)\n[a](../secret.yaml)\n[a](.git/config)\n",
        );
    assert_snapshot!(book.assert_findings(&[
        "broken-link a.md:1",
        "broken-link a.md:2",
        "broken-link a.md:3",
        "broken-link a.md:4",
        "unreadable-file book.yaml:3",
        "bad-template book.yaml:5",
        "unreadable-file rules.yaml:2",
        "unreadable-file rules.yaml:3",
        "unreadable-file rules.yaml:4",
    ]));
    assert_no_leak(&book);
}

#[cfg(unix)]
#[test]
fn symlinks_to_external_or_hidden_files_are_rejected() {
    let book = create_book_beside_secrets()
        .with_file("a.md", "![](map.svg)\n[a](notes.txt)\n")
        .with_symlink("map.svg", "../secret.svg")
        .with_symlink("notes.txt", ".git/config")
        .with_symlink("b.md", ".git/config")
        .with_symlink("more", "../secrets")
        .with_symlink("data/a.yaml", "../../secret.yaml")
        .with_symlink("templates/site/a.css", "../../../secret.yaml")
        .with_symlink("templates/site/a.txt", "../../.git/config");
    assert_snapshot!(book.assert_findings(&[
        "broken-link a.md:1",
        "broken-link a.md:2",
        "unreadable-file b.md:1",
        "unreadable-file data/a.yaml:1",
        "unread-file more:1",
        "unreadable-file templates/site/a.css:1",
        "unreadable-file templates/site/a.txt:1",
    ]));
    assert_no_leak(&book);
}

#[cfg(unix)]
#[test]
fn symlinks_inside_the_project_are_followed_unless_dangling_or_cyclic() {
    let project = Sandbox::new()
        .with_file("one/book.yaml", "")
        .with_file("one/text/a.md", "[2](= rope.cost)")
        .with_file("common/gear.csv", "name,cost\nRope,2")
        .with_symlink("one/data", "../common")
        .with_symlink("one/text/gone.md", "nothing.md")
        .with_symlink("one/text/loop", "..");
    assert_snapshot!(
        project.assert_findings(&["unread-file one/text/gone.md:1", "unread-file one/text/loop:1"])
    );
}

#[test]
fn deck_and_card_names_cannot_write_outside_the_output_directory() {
    let book = Sandbox::new()
        .with_file("data/a.yaml", "- name: ../../../card")
        .with_file("book.yaml", "decks:\n  a: {}\n  ../../deck: { from: a }");
    book.assert_findings(&["bad-data book.yaml:3"]);
    book.build(&["--draft"]);
    let count_entries = |directory| book.path(directory).read_dir().unwrap().count();
    assert_eq!((count_entries(".."), count_entries("")), (1, 3));
}

#[test]
fn data_is_escaped_in_html_and_in_terminal_output() {
    let data = r#"
- name: "<img src=x onerror=boom()>\e]0;title\a\n::error::boom"
  text: "<script>boom()</script><b onclick='boom()'>a</b> [a](JavaScript:boom()) <a href='java&#9;script:boom()'>b</a>"
"#;
    let book = Sandbox::new()
        .with_file("data/a.yaml", data)
        .with_file("rules.yaml", "collections:\n  a:\n    checks: name = \"b\"\n    derived: { c: 1 / 0 }")
        .with_file("book.yaml", "title: </title><script>boom()</script>\ndecks:\n  a: {}")
        .with_file("a.md", "```table\nfrom: a\n```\n\n```entry\nfrom: a\n```");
    let mut unsafe_links = book.check(&[]);
    unsafe_links.retain(|finding| finding["code"] == "broken-link");
    assert_eq!(unsafe_links.len(), 2);
    assert_snapshot!(format_messages(&unsafe_links));

    book.build(&["--draft"]);
    for markup in ["<img src=x", "<script>boom", "onclick='boom", "onclick=\"boom", "cript:boom"] {
        let pages: Vec<_> =
            book.grep_outputs(markup).into_iter().filter(|path| path.ends_with(".html")).collect();
        assert_eq!(pages, [""; 0], "{markup}");
    }
    for arguments in [&["check", "."][..], &["check", ".", "--format", "github"], &["eval", ".", "a.name"]] {
        let output = book.create_command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("]0;title") && !text.contains("\x1b]"), "{arguments:?}: {text:?}");
        assert!(arguments[0] == "eval" || !text.contains("\n::error::"), "{arguments:?}: {text:?}");
    }
}
