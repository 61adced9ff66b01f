//! `init`, `schema`, `completions`, `explain`, invalid paths and terminal colours.

use insta::assert_snapshot;

use crate::support::sandbox::Sandbox;

#[test]
fn init_creates_a_clean_book_with_schemas() {
    let book = Sandbox::new();
    book.run_with_status(&["init", "."], 0);
    book.assert_findings(&[]);
    assert!(book.read_file("book.yaml").starts_with("# yaml-language-server: $schema=.schemas/book.json"));
    assert_eq!(book.read_file(".schemas/rules.json"), book.run(&["schema", "rules"]).stdout);
}

#[test]
fn init_writes_nothing_if_any_target_file_exists() {
    let book = Sandbox::new().with_file("text/02-travellers.md", "Mine.");
    assert_snapshot!(book.run_with_status(&["init", "."], 2).stderr);
    assert!(book.read_file("text/02-travellers.md") == "Mine." && !book.path("book.yaml").exists());
}

#[test]
fn explain_normalizes_a_code_and_suggests_the_closest() {
    let book = Sandbox::new();
    assert!(book.run_with_status(&["explain", "Stale_Claim"], 0).stdout.contains("<!-- waive stale-claim: "));
    assert_snapshot!(book.run_with_status(&["explain", "stale-clam"], 2).stderr);
}

#[test]
fn every_command_has_examples_and_completions() {
    let book = Sandbox::new();
    let completions = book.run(&["completions", "bash"]).stdout;
    for command in
        ["init", "build", "check", "eval", "explain", "serve", "diff", "explore", "schema", "completions"]
    {
        assert!(
            book.run(&[command, "--help"]).stdout.contains(&format!("\n  rulesmith {command}")),
            "{command}"
        );
        assert!(completions.contains(&format!("rulesmith,{command})")), "{command}");
    }
}

#[test]
fn check_rejects_a_path_that_is_not_a_book() {
    let empty_directory = Sandbox::new().run_with_status(&["check", "."], 2);
    let text_file =
        Sandbox::new().with_file("rules.txt", "2 + 2 = 5").run_with_status(&["check", "rules.txt"], 2);
    let other_formats = Sandbox::new().with_file("rules.docx", "").with_file("package.json", "{}");
    assert_eq!(other_formats.run_with_status(&["check", "."], 2).stderr, empty_directory.stderr);
    assert_snapshot!(empty_directory.stderr + &text_file.stderr);
}

#[test]
fn color_output_follows_the_environment_variables() {
    let book = Sandbox::new().with_file("a.md", "[2](= 1)\n");
    let has_color = |variables: &[&str]| {
        let mut command = book.create_command(&["check", "--only", "html"]);
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_color),
        [false, true, false]
    );
}
