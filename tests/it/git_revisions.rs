//! `diff` against a git revision. These tests need git.

use std::fs;

use insta::assert_snapshot;
use regex::Regex;
use serde_json::{Value, json};

use crate::support::git::create_git_command;
use crate::support::sandbox::Sandbox;
use crate::support::workbook::create_xlsx;

const GEAR: &str = "- { name: Rope, cost: 1 }\n";
const SVG: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\"\n width=\"9\" height=\"9\">\n</svg>\n";

fn run_git(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let output = create_git_command()
        .args(arguments)
        .current_dir(sandbox.path(""))
        .output()
        .expect("git must be installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn commit_directory(sandbox: &Sandbox, directory: &str) {
    for arguments in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "fix: first version"]] {
        run_git(sandbox, &[&["-C", directory], arguments].concat());
    }
}

fn create_book() -> Sandbox {
    Sandbox::new().with_file("game/book.yaml", "title: T\n").with_file("game/data/gear.yaml", GEAR)
}

fn run_diff(sandbox: &Sandbox, old: &str, new: &str) -> String {
    sandbox.run_with_status(&["diff", old, new], 0).stdout
}

/// Asserts that the report equals the one for `new` compared with itself.
#[track_caller]
fn assert_unchanged(sandbox: &Sandbox, old: &str, new: &str) {
    let report = run_diff(sandbox, old, new);
    assert_eq!(report.lines().count(), 1, "{old}: {report}");
    assert_eq!(report, run_diff(sandbox, new, new), "{old}");
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn reading_a_revision_needs_no_temporary_directory_and_changes_no_file() {
    let sandbox = create_book().with_file(".gitattributes", "*.yaml export-ignore\n");
    commit_directory(&sandbox, ".");
    let sandbox = sandbox.with_edit("game/data/gear.yaml", "1", "2");
    let status = run_git(&sandbox, &["status", "--porcelain"]);
    let output = sandbox
        .create_command(&["diff", "HEAD", "game"])
        .env("TMPDIR", sandbox.path("absent"))
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Rope: cost 1 -> 2"), "{output:?}");
    assert!(run_diff(&sandbox, "game", "HEAD").contains("Rope: cost 2 -> 1"));
    assert_eq!(run_git(&sandbox, &["status", "--porcelain"]), status);
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn unknown_revisions_and_paths_are_refused() {
    let sandbox = create_book();
    commit_directory(&sandbox, ".");
    let errors = ["v9", "HEAD:x"].map(|old| sandbox.run_with_status(&["diff", old, "game"], 2).stderr);
    // The text in parentheses comes from git, and depends on its version and locale.
    assert_snapshot!(Regex::new(r"\(.*\)").unwrap().replace_all(&errors.concat(), "([GIT ERROR])"));
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn a_colon_separates_a_path_only_where_git_reads_one() {
    let sandbox = create_book().with_file("other.md", "# Other\n");
    commit_directory(&sandbox, ".");
    let revisions = [
        ":/fix: first",
        "HEAD^{/fix: first}",
        "HEAD@{2090-01-01 10:00:00}",
        "HEAD^{/fix:}:game",
        "HEAD:./game",
    ];
    for revision in revisions {
        assert_unchanged(&sandbox, revision, "game");
    }
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn git_environment_variables_do_not_redirect_the_comparison() {
    let sandbox = create_book().with_file("other/a.md", "# A\n");
    commit_directory(&sandbox, ".");
    commit_directory(&sandbox, "other");
    let expected = run_diff(&sandbox, "game", "game");
    let assert_variable_is_ignored = |git_directory: &std::path::Path| {
        let output =
            sandbox.create_command(&["diff", "HEAD", "game"]).env("GIT_DIR", git_directory).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{output:?}");
    };
    for git_directory in [".git".into(), sandbox.path(".git"), sandbox.path("other/.git")] {
        assert_variable_is_ignored(&git_directory);
    }
    fs::rename(sandbox.path(".git"), sandbox.path(".detached")).unwrap();
    assert_variable_is_ignored(".detached".as_ref());
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn a_submodule_is_read_at_its_recorded_commit() {
    let sandbox = create_book();
    commit_directory(&sandbox, "game/data");
    commit_directory(&sandbox, ".");
    assert_unchanged(&sandbox, "HEAD", "game");

    let sandbox = sandbox.with_edit("game/data/gear.yaml", "1", "2");
    commit_directory(&sandbox, "game/data");
    assert!(run_diff(&sandbox, "HEAD", "game").contains("Rope: cost 1 -> 2"));

    fs::remove_dir_all(sandbox.path("game/data/.git")).unwrap();
    assert_snapshot!(run_diff(&sandbox, "HEAD", "game"));
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn an_lfs_pointer_is_resolved_from_the_local_store_or_reported() {
    let digest = "ab".repeat(32);
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {}\n", SVG.len());
    let sandbox =
        create_book().with_file("game/a.md", "# A\n\n![Map](map.svg)\n").with_file("game/map.svg", pointer);
    commit_directory(&sandbox, ".");
    let sandbox = sandbox.with_file("game/map.svg", SVG);
    let report = sandbox.run(&["diff", "HEAD", "game", "--format", "json"]).stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["books"][0]["prose"], json!([]));
    assert_eq!(report["not_compared"][0]["path"], "game/map.svg");

    let sandbox = sandbox.with_file(&format!(".git/lfs/objects/ab/ab/{digest}"), SVG);
    assert_unchanged(&sandbox, "HEAD", "game");
    assert_snapshot!(run_diff(&sandbox.with_edit("game/map.svg", "\"9\"", "\"8\""), "HEAD", "game"));
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
#[cfg(unix)]
fn symbolic_links_resolve_inside_the_revision() {
    let sandbox = Sandbox::new()
        .with_file("game/book.yaml", "title: T\n")
        .with_file("shared/data/gear.yaml", GEAR)
        .with_file("shared/intro.txt", "# Intro\n\nWelcome.\n")
        .with_symlink("game/data", "../shared/data")
        .with_symlink("game/intro.md", "../alias/intro.txt")
        .with_symlink("alias", "shared")
        .with_symlink("game/cycle", "cycle");
    commit_directory(&sandbox, ".");
    assert_unchanged(&sandbox, "HEAD", ".");
    let sandbox = sandbox.with_edit("shared/data/gear.yaml", "1", "2").with_edit(
        "shared/intro.txt",
        "Welcome",
        "Hello",
    );
    let report = run_diff(&sandbox, "HEAD", ".");
    assert!(report.contains("Rope: cost 1 -> 2") && report.contains("[-Welcome.-]"), "{report}");
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn line_ending_and_ident_conversions_are_no_change() {
    let sandbox = create_book()
        .with_file(".gitattributes", "* text eol=crlf\n*.md ident\n")
        .with_file("game/book.yaml", "title: T\ndecks: { gear: {} }\n")
        .with_file("game/data/gear.yaml", "- name: Rope\n  text: |\n    Long.\n\n    ![Map](map.svg)\n")
        .with_file("game/a.md", "# A\n\nRevision $Id$\n\n![Map](map.svg)\n\n    one\n    two\n")
        .with_file("game/map.svg", SVG);
    commit_directory(&sandbox, ".");
    fs::remove_dir_all(sandbox.path("game")).unwrap();
    run_git(&sandbox, &["checkout", "-q", "."]);
    assert!(
        sandbox.read_file("game/map.svg").contains("\r\n")
            && sandbox.read_file("game/a.md").contains("$Id: ")
    );
    assert_unchanged(&sandbox, "HEAD", "game");
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn a_filter_driver_is_reported_and_never_run() {
    let sandbox = create_book().with_file(".gitattributes", "gear.yaml filter=cipher\n");
    commit_directory(&sandbox, ".");
    for key in ["filter.cipher.smudge", "filter.cipher.clean"] {
        run_git(&sandbox, &["config", key, "tee filter-ran"]);
    }
    let sandbox = sandbox.with_edit("game/data/gear.yaml", "Rope", "Ebcr");
    assert_snapshot!(run_diff(&sandbox, "HEAD", "game"));
    assert!(!sandbox.path("filter-ran").exists());
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn a_file_outside_a_sparse_checkout_is_not_reported_as_removed() {
    let sandbox = create_book().with_file("game/a.md", "# A\n").with_file("game/b.md", "# B\n");
    commit_directory(&sandbox, ".");
    run_git(&sandbox, &["update-index", "--skip-worktree", "game/b.md"]);
    fs::remove_file(sandbox.path("game/b.md")).unwrap();
    assert_snapshot!(run_diff(&sandbox, "HEAD", "game"));
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn a_single_chapter_is_compared_with_its_earlier_name() {
    let sandbox = Sandbox::new().with_file("old.md", "# Rules\n\nRoll once.\n");
    commit_directory(&sandbox, ".");
    assert_unchanged(&sandbox, "HEAD", "old.md");
    let sandbox = sandbox.with_file("new.md", "# Rules\n\nRoll twice.\n");
    assert!(run_diff(&sandbox, "HEAD:old.md", "new.md").contains("Roll [-once.-] {+twice.+}"));
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn a_published_file_that_git_ignores_is_listed_as_not_compared() {
    let sandbox = create_book()
        .with_file("game/book.yaml", "title: T\nchapters: [data/export.csv]\n")
        .with_file("game/.gitignore", "export.csv\nscratch.md\n")
        .with_file("game/scratch.md", "# Scratch\n")
        .with_file("game/data/export.csv", "name\nAxe\n");
    commit_directory(&sandbox, ".");
    let stdout = sandbox.run_with_status(&["diff", "HEAD", "game", "--format", "json"], 0).stdout;
    let report: serde_json::Value = serde_json::from_str(&stdout).unwrap();
    let paths: Vec<_> = report["not_compared"].as_array().unwrap().iter().map(|file| &file["path"]).collect();
    assert_eq!(paths, ["game/data/export.csv"]);
}

#[test]
#[cfg_attr(not(has_git), ignore = "requires git")]
fn a_workbook_is_compared_by_its_cells_under_their_labels() {
    let create_gear = |cost: u8| create_xlsx(&[("Gear", &format!("Name|gp\nRope|{cost}"), "")]);
    let sandbox = Sandbox::new()
        .with_file("game/rules.yaml", "collections: { gear: { fields: { gp: { label: Price } } } }")
        .with_file("game/data/game.xlsx", create_gear(1));
    commit_directory(&sandbox, ".");
    let sandbox = sandbox.with_file("game/data/game.xlsx", create_gear(2));
    assert!(run_diff(&sandbox, "HEAD", "game").contains("Rope: Price 1 -> 2"));
}
