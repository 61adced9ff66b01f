//! Replacing the output directory: stale outputs are removed, and the user's files are preserved.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use crate::support::output_text::list_files;
use crate::support::sandbox::Sandbox;

const ONLY_HTML: &[&str] = &["--only", "html"];

fn create_book() -> Sandbox {
    Sandbox::new().with_file("a.md", "# A\n").with_file("deep/er/b.md", "# B\n")
}

fn read_directory(directory: &Path) -> BTreeMap<String, Vec<u8>> {
    let to_relative = |path: &Path| path.strip_prefix(directory).unwrap().display().to_string();
    list_files(directory).iter().map(|path| (to_relative(path), fs::read(path).unwrap())).collect()
}

#[test]
fn stale_outputs_are_removed_and_user_files_are_kept() {
    // With many user files the directory is updated in place, and with few through a staging directory.
    for user_file_count in [1, 50] {
        let book = create_book().with_file("c.md", "# C\n").with_file("out/.gitignore", "*\n");
        let book = (0..user_file_count)
            .fold(book, |book, index| book.with_file(&format!("out/mine/{index}.txt"), "mine"));
        book.build(ONLY_HTML);
        let book = book.with_file("out/c.html", "edited by hand");
        fs::remove_dir_all(book.path("deep")).unwrap();
        fs::remove_file(book.path("c.md")).unwrap();
        book.build(ONLY_HTML);
        assert!(!book.path("out/deep").exists());
        assert!(!book.read_file("out/contents.html").contains("b.html"));
        assert_eq!(
            ["out/.gitignore", "out/mine/0.txt", "out/c.html"].map(|name| book.read_file(name)),
            ["*\n", "mine", "edited by hand"]
        );
        assert_eq!(book.path("").read_dir().unwrap().count(), 2, "expected only a.md and out");
        assert!(!read_directory(&book.path("out")).keys().any(|path| path.contains("staging")));
    }
}

#[test]
fn a_user_file_is_never_overwritten() {
    let book = create_book().with_file("out/index.html", "my own");
    insta::assert_snapshot!(book.run_with_status(&["build", ".", "--only", "html"], 2).stderr);
    assert_eq!(book.read_file("out/index.html"), "my own");
    assert!(!book.path("out/a.html").exists());
}

#[test]
fn the_output_directory_may_contain_sources() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#;
    for output_path in [".", "deep"] {
        let book = create_book().with_file("map.svg", svg).with_file("a.md", "# A\n\n![Map](map.svg)\n");
        book.build(&["--only", "html", "--out", output_path]);
        let book = book.with_file("a.md", "# A\n");
        book.build(&["--only", "html", "--out", output_path]);
        assert_eq!(book.read_file("map.svg"), svg);
        assert!(
            book.read_file(&format!("{output_path}/contents.html")).contains("b.html"),
            "a chapter is missing with --out {output_path}"
        );
    }
}

#[test]
fn building_one_output_keeps_the_others() {
    let book = create_book();
    book.build(&[]);
    let before = read_directory(&book.path("out"));
    book.build(&["--only", "cards"]);
    assert_eq!(read_directory(&book.path("out")), before);
    book.build(ONLY_HTML);
    assert!(read_directory(&book.path("out")).keys().eq(before.keys()));
}

#[test]
fn a_build_with_errors_changes_nothing() {
    let book = create_book();
    book.build(ONLY_HTML);
    let before = read_directory(&book.path("out"));
    let book = book.with_file("book.yaml", "titel: New\n");
    assert_eq!(book.run(&["build", "."]).status, 1);
    assert_eq!(read_directory(&book.path("out")), before);
}

#[test]
fn a_record_cannot_delete_files_outside_the_output_directory() {
    let format_record = |path: &str| format!("{{\"path\":\"{path}\",\"output\":\"html\",\"checksum\":0}}\n");
    let book = create_book().with_file("empty.txt", "").with_file("out/.keep", "");
    let book = book.with_file(
        "out/.rulesmith-output",
        ["../empty.txt", ".keep", "up/empty.txt"].map(format_record).concat(),
    );
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", book.path("out/up")).unwrap();
    book.build(ONLY_HTML);
    assert!(book.path("empty.txt").exists() && book.path("out/.keep").exists());
}

#[test]
#[cfg(unix)]
fn nothing_is_written_through_a_symlink() {
    let book = create_book().with_file("out/.gitignore", "").with_file(".elsewhere/keep", "");
    std::os::unix::fs::symlink("../.elsewhere", book.path("out/deep")).unwrap();
    assert_eq!(book.run(&["build", ".", "--only", "html"]).status, 2);
    assert_eq!(read_directory(&book.path(".elsewhere")).len(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn killed_and_concurrent_builds_leave_a_complete_output() {
    use std::os::unix::fs::MetadataExt;

    let book =
        (0..150).fold(Sandbox::new(), |book, index| book.with_file(&format!("{index}.md"), "# Page\n"));
    let spawn_build = |is_draft: bool| {
        let mut command = book.create_command(&["build", ".", "--only", "html"]);
        command.args(is_draft.then_some("--draft")).stderr(Stdio::null()).spawn().unwrap()
    };
    let build_and_read = |is_draft| {
        assert!(spawn_build(is_draft).wait().unwrap().success());
        read_directory(&book.path("out"))
    };
    let final_output = build_and_read(false);
    let inode = book.path("out").metadata().unwrap().ino();
    let start_time = Instant::now();
    let complete_outputs = [final_output, build_and_read(true)];
    let build_duration = start_time.elapsed();
    assert_eq!(book.path("out").metadata().unwrap().ino(), inode);

    let mut current_output = complete_outputs[1].clone();
    for step in 4..16 {
        let mut build = spawn_build(current_output == complete_outputs[0]);
        std::thread::sleep(build_duration * step / 16);
        build.kill().and_then(|()| build.wait()).unwrap();
        current_output = read_directory(&book.path("out"));
        assert!(complete_outputs.contains(&current_output));
    }
    for mut build in [true, false, true, false].map(spawn_build) {
        assert!(build.wait().unwrap().success());
    }
    assert!(complete_outputs.contains(&read_directory(&book.path("out"))));
}
