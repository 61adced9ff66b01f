//! The sample books: their computed values, and the findings after they are edited.

use insta::assert_snapshot;
use regex::Regex;

use crate::support::output_text::list_files;
use crate::support::pdf::load_pages;
use crate::support::sandbox::{Sandbox, format_locations, format_messages};
use crate::support::site::assert_links_resolve;

const ONLY_HTML: &[&str] = &["--only", "html"];

fn copy_foresight() -> Sandbox {
    Sandbox::from_directory("content/foresight")
}

fn get_line_number(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

#[test]
fn the_samples_are_clean_and_build_every_output() {
    let project = Sandbox::from_directory("content");
    project.assert_findings(&[]);
    project.build(&[]);
    for path in ["index.html", "foresight/index.html", "foresight/foresight.pdf", "playbooks/playbooks.pdf"] {
        assert!(project.path("out").join(path).is_file(), "{path}");
    }
    assert_links_resolve(&project);
    for path in ["low-water.pdf", "cards/encounters/png/toll-crab.png", "cards/tokens.pdf", "cards/flats.pdf"]
    {
        assert!(project.path("out/low-water").join(path).is_file(), "{path}");
    }
    assert_eq!(load_pages(&project, "low-water/handouts/playbooks.pdf").len(), 3);

    let character_sheet = load_pages(&project, "foresight/handouts/characters.pdf")[0].text();
    assert!(character_sheet.contains("Firearms (CO+PC)/2 10 8 16"), "{character_sheet}");
    assert!(load_pages(&project, "foresight/cards/archetypes.pdf")[0].text().contains("Melee 9 10"));
    assert!(
        load_pages(&project, "playbooks/cards/playbooks.pdf")[1].find_run("or 1 supply").font_size >= 9.0
    );
}

#[test]
fn every_sheet_has_the_expected_values() {
    let rows = [
        ("search", "1, 7, 7, 6, 9, 7, 8"),
        ("initiative", "0, 6, 7, 6, 9, 7, 8"),
        ("athletics melee", "2, 11, 10, 9, 6, 6, 7"),
        ("stealth heavy_weapons", "2, 10, 10, 8, 7, 7, 9"),
        ("firearms", "8, 16, 10, 8, 7, 7, 9"),
        ("archery drive_pilot riding", "0, 8, 10, 8, 7, 7, 9"),
        ("theory", "0, 3, 9, 3, 5, 3, 3"),
        ("repair", "0, 8, 10, 8, 8, 6, 7"),
        ("charm perform", "0, 5, 7, 6, 7, 9, 9"),
        ("confidence", "0, 6, 8, 6, 6, 8, 7"),
    ];
    let columns = "\"@\", vasquez.@.level, vasquez.@.score, vasquez.@.cap, athlete.@.score, scholar.@.score, \
        socialite.@.score, artist.@.score";
    let skills = rows.iter().flat_map(|(skills, values)| skills.split(' ').map(move |skill| (skill, values)));
    let (formulas, expected): (Vec<_>, Vec<_>) =
        skills.map(|(skill, values)| (columns.replace('@', skill), format!("{skill}, {values}"))).unzip();
    let book = copy_foresight();
    assert_eq!(book.eval(&format!("[{}]", formulas.join(", "))), expected.join(", "));
    assert_eq!(
        book.eval("[vasquez.st, vasquez.en, vasquez.co, vasquez.in, vasquez.pc, vasquez.wp, vasquez.ap]"),
        "9, 10, 10, 6, 7, 8, 4"
    );
}

#[test]
fn changing_any_archetype_attribute_fails_at_that_entry() {
    const ATTRIBUTE_COUNT: usize = 7;
    let (mut book, path) = (copy_foresight(), "data/archetypes.yaml");
    let original = book.read_file(path);
    let numbers: Vec<_> = Regex::new(r"\d+").unwrap().find_iter(&original).collect();
    assert_eq!(numbers.len(), 4 * ATTRIBUTE_COUNT);
    // The archetypes are independent, so one run covers one attribute of all four.
    for attribute_index in 0..ATTRIBUTE_COUNT {
        let (mut text, mut expected) = (original.clone(), Vec::new());
        for number in numbers.iter().skip(attribute_index).step_by(ATTRIBUTE_COUNT).rev() {
            text.replace_range(number.range(), if number.as_str() == "7" { "8" } else { "7" });
            expected.push(format!("rule-violation {path}:{}", get_line_number(&original, number.start())));
        }
        book = book.with_file(path, text);
        let actual = format_locations(&book.check(ONLY_HTML));
        assert!(
            expected.iter().all(|location| actual.contains(location)),
            "expected {expected:?} in {actual:?}"
        );
    }
}

#[test]
fn changing_the_number_in_any_claim_fails_at_that_claim() {
    let claim_pattern = Regex::new(r"\[([^\[\]]*)\]\(=").unwrap();
    for sample in ["content/foresight", "content/playbooks"] {
        let (mut book, mut expected) = (Sandbox::from_directory(sample), Vec::new());
        for directory in ["data", "text"] {
            for file in list_files(&book.path(directory)) {
                let path = format!("{directory}/{}", file.file_name().unwrap().display());
                let text = book.read_file(&path);
                let line_numbers =
                    claim_pattern.find_iter(&text).map(|claim| get_line_number(&text, claim.start()));
                expected.extend(line_numbers.map(|line_number| format!("stale-claim {path}:{line_number}")));
                book = book.with_file(&path, &*claim_pattern.replace_all(&text, "[99](="));
            }
        }
        let mut actual = format_locations(&book.check(ONLY_HTML));
        actual.sort();
        expected.sort();
        assert!(expected.len() > 15);
        assert_eq!(actual, expected);
    }
}

#[test]
fn changing_the_rounding_mode_makes_claims_stale() {
    let book = copy_foresight().with_edit("rules.yaml", "rounding: down", "rounding: nearest");
    let findings = book.check(ONLY_HTML);
    assert_eq!(findings.len(), 2);
    assert_snapshot!(format_messages(&findings));
}

#[test]
fn changing_a_grant_makes_claims_stale_and_a_draft_shows_the_new_values() {
    let book = copy_foresight().with_edit("data/factors.yaml", "Firearms: 3", "Firearms: 2");
    let findings = book.check(ONLY_HTML);
    assert_eq!(findings.len(), 5);
    assert_snapshot!(format_messages(&findings));

    book.build(&["--draft", "--only", "html"]);
    let table_page = book.read_file("out/03-background-factors.html");
    assert!(table_page.contains("Firearms\u{a0}+2") && !table_page.contains("Firearms\u{a0}+3"));
    assert!(book.read_file("out/04-example.html").contains("<strong>14</strong>"));
}

/// Applies each `(path, old, new, code)` alone. Asserts one finding with `code`, and that `build` fails without
/// changing the output. Returns the messages.
fn assert_each_edit_fails(sample: &str, edits: &[(&str, &str, &str, &str)]) -> String {
    let book = Sandbox::from_directory(sample);
    book.build(ONLY_HTML);
    let home_page = book.read_file("out/index.html");
    let mut book = book.with_edit("book.yaml", "title: ", "title: New ");
    let mut messages = String::new();
    for (path, old, new, code) in edits {
        let original = book.read_file(path);
        book = book.with_edit(path, old, new);
        let findings = book.check(&[]);
        assert!(findings.len() == 1 && findings[0]["code"] == *code, "{new}: {findings:#?}");
        book.run_with_status(&["build", "."], 1);
        assert_eq!(book.read_file("out/index.html"), home_page);
        messages += &format_messages(&findings);
        book = book.with_file(path, original);
    }
    messages
}

#[test]
fn each_error_in_foresight_is_one_finding() {
    let (characters, last_pick) = ("data/characters.yaml", "    - Trauma Survivor: { skill: Firearms }\n");
    let edits = [
        (characters, "waive:\n    creation band (AP):", "summary:", "rule-violation"),
        (characters, last_pick, &format!("{last_pick}    - Mooch\n    - Homeless\n"), "rule-violation"),
        (characters, last_pick, &format!("{last_pick}    - Abandoned & Self-Sufficient\n"), "rule-violation"),
        (characters, "skill: Firearms", "skill: Fierarms", "unknown-name"),
        ("data/factors.yaml", "Firearms: 3", "Guns: 3", "unknown-name"),
        ("rules.yaml", "level: granted", "level: score - 1", "bad-formula"),
        ("data/skills.yaml", "IN/2", "IN/0", "bad-formula"),
    ];
    assert_snapshot!(assert_each_edit_fails("content/foresight", &edits));
}

#[test]
fn each_error_in_playbooks_is_one_finding() {
    let edits = [
        ("data/playbooks.yaml", "  edge: in a stand-up fight\n", "", "rule-violation"),
        ("data/playbooks.yaml", "  lean: Might\n", "  lean: Might\n  hoard: gold\n", "unknown-name"),
        ("data/characters.yaml", "picks: Ghost", "picks: Edge Mastery", "rule-violation"),
        ("data/characters.yaml", "picks: Ghost", "picks: Bulwark", "rule-violation"),
    ];
    assert_snapshot!(assert_each_edit_fails("content/playbooks", &edits));
}
