//! `diff` between a sample game and an edited copy.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::sandbox::{Sandbox, get_repository_path};

fn run_diff(sample: &str, new: &Sandbox, options: &[&str]) -> String {
    let old_directory = get_repository_path(&format!("content/{sample}"));
    new.run_with_status(&[&["diff", old_directory.to_str().unwrap(), "."], options].concat(), 0).stdout
}

fn copy_foresight() -> Sandbox {
    Sandbox::from_directory("content/foresight")
}

#[test]
fn a_changed_grant_lists_its_effects_and_reprints_the_affected_cards() {
    let new = copy_foresight().with_edit("data/factors.yaml", "Firearms: 3", "Firearms: 2").with_edit(
        "book.yaml",
        "\"0.1\"",
        "\"0.2\"",
    );
    assert_snapshot!(run_diff("foresight", &new, &["--out", "changes"]));

    let report: Value = serde_json::from_str(&run_diff("foresight", &new, &["--format", "json"])).unwrap();
    let cards =
        report["books"][0]["reprint"].as_array().unwrap().iter().map(|card| card["card"].as_str().unwrap());
    assert_eq!(cards.collect::<Vec<_>>(), ["Active Duty", "Rules reference", "Vasquez", "The Field Surgeon"]);

    assert!(new.read_file("changes/index.html").contains("<strong>+2</strong>"));
    assert!(new.path("changes/changes.pdf").is_file() && !new.path("changes/cards/archetypes.pdf").exists());
    let character_sheets = lopdf::Document::load(new.path("changes/handouts/characters.pdf")).unwrap();
    assert_eq!(character_sheets.get_pages().len(), 2);
}

#[test]
fn formatting_key_order_comments_and_file_names_are_not_changes() {
    let new = copy_foresight()
        .with_edit("book.yaml", "\"0.1\"", "\"0.2\"")
        .with_edit(
            "data/factors.yaml",
            "grants: { Charm: 2, Confidence: 1 }",
            "grants:\n    # A comment.\n    - Charm: +2\n    - Confidence: 1",
        )
        .with_edit("data/skills.yaml", "  limit: 1\n  cost: 1\n", "  cost: 1\n  limit: 1\n")
        .with_edit("data/factors.yaml", "an audience.\n    Empathy", "an\n    audience. Empathy")
        .with_edit("rules.yaml", "base + granted", "base+granted")
        .with_edit("text/02-skills.md", "Drop any half", "Drop\nany <!-- a note --> half");
    std::fs::rename(new.path("text/04-example.md"), new.path("text/04-vasquez.md")).unwrap();
    let report = run_diff("foresight", &new, &[]);
    assert_eq!(report.lines().count(), 1, "{report}");
    assert_snapshot!(report);
}

#[test]
fn entries_are_added_removed_and_renamed() {
    let new = Sandbox::from_directory("content/playbooks")
        .with_edit("data/moves.yaml", "name: Ghost\n  stress: 1", "name: Vanish\n  stress: 2")
        .with_edit("data/playbooks.yaml", "Ghost", "Vanish")
        .with_edit("data/characters.yaml", "Ghost", "Vanish")
        .with_edit("data/glossary.yaml", "name: Rung\n  text: One optional layer of rules on top of the base engine. Playbooks are one rung.", "name: Gold\n  text: A good die.")
        .with_edit("rules.yaml", "most_dice: 5", "most_dice: 6");
    let report = run_diff("playbooks", &new, &[]);
    assert!(!report.contains("Sneak: "), "a reference to a renamed entry is not a change: {report}");
    assert_snapshot!(report);
}

#[test]
fn prose_is_compared_word_by_word_under_its_heading() {
    let new = copy_foresight()
        .with_edit(
            "text/02-skills.md",
            "Magic is a system of several skills",
            "Magic is a web of several skills",
        )
        .with_edit("text/01-making-a-character.md", "## In half a minute", "## Quickly");
    assert_snapshot!(run_diff("foresight", &new, &[]));
}

#[test]
fn entries_of_an_unparsable_file_are_not_reported_as_removed() {
    let new = copy_foresight().with_edit("data/factors.yaml", "name: Gifted", "name: [Gifted");
    let mut report: Value =
        serde_json::from_str(&run_diff("foresight", &new, &["--format", "json"])).unwrap();
    let changes = report["books"][0].take();
    assert!(
        changes["entries"].as_array().unwrap().iter().all(|entry| entry["name"] != "Mooch"),
        "{changes:#}"
    );
    assert_snapshot!(format!("{:#}", changes["caveats"]));
}

#[test]
fn a_changed_value_is_shown_in_generated_text() {
    let new = copy_foresight().with_edit("rules.yaml", "ltf_bonus: 1", "ltf_bonus: 2");
    assert_snapshot!(run_diff("foresight", &new, &[]));
}
