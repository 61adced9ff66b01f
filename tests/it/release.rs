//! The files of `release`, and `diff --target`.

use std::fs;
use std::io::{Cursor, Read};

use crate::support::sandbox::Sandbox;

fn create_book() -> Sandbox {
    Sandbox::new()
        .with_file(
            "book.yaml",
            "audiences: [gm]\ndecks: { gear: {} }\ntargets: { players: {}, referee: { include: [gm] } }",
        )
        .with_file("data/gear.csv", "name,cost\nRope,2")
        .with_file("rules.md", "# Rules\n\nRoll.\n\n::: gm\nThe door is locked.\n:::\n")
}

#[test]
fn site_archive_is_reproducible_and_has_the_files_that_its_pages_link_to() {
    let [bytes, other_bytes] = [create_book(), create_book()].map(|book| {
        book.run_with_status(&["release", "."], 0);
        fs::read(book.path("release/players/site.zip")).unwrap()
    });
    assert!(bytes == other_bytes);
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut home_page = String::new();
    archive.by_name("index.html").unwrap().read_to_string(&mut home_page).unwrap();
    assert!(home_page.contains("book.pdf"));
    for name in ["book.pdf", "cards/gear.pdf"] {
        assert_eq!(archive.by_name(name).unwrap().last_modified(), Some(zip::DateTime::DEFAULT));
    }
}

#[test]
fn deleted_target_is_removed_and_other_files_are_kept() {
    let book = create_book();
    book.run_with_status(&["release", "."], 0);
    let book = book.with_file("release/notes.txt", "Mine").with_edit(
        "book.yaml",
        ", referee: { include: [gm] }",
        "",
    );
    book.run_with_status(&["release", "."], 0);
    assert!(!book.path("release/referee").exists() && book.path("release/players/book.pdf").exists());
    assert_eq!(book.read_file("release/notes.txt"), "Mine");
}

#[test]
fn site_with_more_than_1000_files_is_reported() {
    let book = Sandbox::new().with_file("book.yaml", "targets: { web: { outputs: [html] } }");
    let book = (0..1000).fold(book, |book, index| book.with_file(&format!("{index}.md"), "# Room"));
    assert!(book.run_with_status(&["release", "."], 0).stderr.contains("site-limit"));
}

#[test]
fn diff_shows_restricted_changes_only_for_a_target_that_includes_them() {
    let (old, new) = (create_book(), create_book().with_edit("rules.md", "locked", "trapped"));
    let old_path = old.path("");
    let has_change = |options: &[&str]| {
        let arguments = [&["diff", old_path.to_str().unwrap(), "."], options].concat();
        new.run_with_status(&arguments, 0).stdout.contains("trapped")
    };
    assert_eq!(
        [&[][..], &["--target", "players"], &["--target", "referee"]].map(has_change),
        [false, false, true]
    );
}
