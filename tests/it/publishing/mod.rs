//! The publishing rule: every shown word reaches the site and the book, and no hidden word reaches any output.

mod audiences;
mod generator;
mod positions;

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use self::generator::{CHAPTER_COUNT, CONTAINERS, GeneratedBook, Placement};
use self::positions::{Visibility, list_positions};
use crate::support::output_text::{
    extract_all_content, extract_html_text, extract_pdf_text, has_extension, list_files,
};
use crate::support::sandbox::Sandbox;

/// A random subset of `count` positions in random order, each in a random chapter and container.
fn generate_placements(count: usize) -> impl Strategy<Value = Vec<Placement>> {
    let indexes = subsequence((0..count).collect::<Vec<_>>(), 1..=count).prop_shuffle();
    let contexts = prop::collection::vec((0..CHAPTER_COUNT, select(&CONTAINERS[..])), count);
    (indexes, contexts).prop_map(|(indexes, contexts)| {
        let to_placement = |(position_index, (chapter_index, container))| Placement {
            position_index,
            chapter_index,
            container,
        };
        indexes.into_iter().zip(contexts).map(to_placement).collect()
    })
}

/// Builds the book and describes each marker that is lost without a finding, or that leaks.
fn find_violations(placements: &[Placement], uses_crlf: bool) -> Vec<String> {
    let book = GeneratedBook::new(&list_positions(), placements);
    let sandbox = book.write_files(uses_crlf);
    let reported_lines: Vec<_> = (sandbox.check(&["--only", "html"]).iter())
        .filter_map(|finding| {
            let text = std::fs::read_to_string(sandbox.path(finding["file"].as_str()?)).ok()?;
            text.lines().nth(usize::try_from(finding["line"].as_u64()?).ok()? - 1).map(str::to_owned)
        })
        .collect();
    // Some positions are errors, and a draft must not leak either.
    sandbox.build(&["--draft"]);

    let paths = list_files(&sandbox.path("out"));
    let is_chapter_page =
        |path: &&std::path::PathBuf| has_extension(path, "html") && !path.ends_with("a-z.html");
    let site_text: String =
        paths.iter().filter(is_chapter_page).map(|path| extract_html_text(path)).collect();
    let pdf_paths = paths.iter().filter(|path| has_extension(path, "pdf"));
    let pdf_text: String = pdf_paths.map(|path| extract_pdf_text(path)).collect();
    let contents: Vec<_> = paths.iter().map(|path| (path, extract_all_content(path))).collect();

    let mut violations = Vec::new();
    for (marker, visibility, source) in &book.markers {
        let is_printed = site_text.contains(marker) && pdf_text.contains(marker);
        let is_reported = || reported_lines.iter().any(|line| line.contains(marker));
        match visibility {
            Visibility::Shown if !is_printed => violations.push(format!("lost: {source}")),
            Visibility::ShownOrReported if !is_printed && !is_reported() => {
                violations.push(format!("lost without a finding: {source}"));
            }
            Visibility::Hidden => {
                let leaks = contents.iter().filter(|(_, content)| content.contains(marker));
                violations.extend(leaks.map(|(path, _)| format!("leaked to {}: {source}", path.display())));
            }
            _ => {}
        }
    }
    violations
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        max_shrink_iters: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_books_show_every_shown_marker_and_no_hidden_one(placements in generate_placements(list_positions().len()), uses_crlf: bool) {
        let violations = find_violations(&placements, uses_crlf);
        prop_assert!(violations.is_empty(), "{violations:#?}");
    }
}

#[test]
fn every_position_obeys_the_rule_in_every_container() {
    for container in CONTAINERS {
        let to_placement = |position_index| Placement {
            position_index,
            chapter_index: position_index % CHAPTER_COUNT,
            container,
        };
        let placements: Vec<_> = (0..list_positions().len()).map(to_placement).collect();
        let violations = find_violations(&placements, false);
        assert!(violations.is_empty(), "{container:?}: {violations:#?}");
    }
}

fn create_book_in_repository(ignore_path: &str, pattern: &str) -> Sandbox {
    Sandbox::new()
        .with_file("../.git/HEAD", "")
        .with_file(ignore_path, pattern)
        .with_file("rules.md", "# Rules")
        .with_file("twist.md", "# Spoiler")
}

#[test]
fn ignore_rule_outside_the_book_is_an_error_until_the_book_decides() {
    for ignore_path in ["../.gitignore", "../.git/info/exclude"] {
        let book = create_book_in_repository(ignore_path, "twist.md");
        book.assert_findings(&["outer-gitignore twist.md:1"]);
        book.build(&["--draft", "--only", "html"]);
        assert_eq!(book.grep_outputs("Spoiler"), [""; 0]);
        book.with_file(".gitignore", "twist.md").assert_findings(&[]);
    }
}

#[test]
fn repository_that_ignores_the_whole_book_omits_nothing() {
    let book = create_book_in_repository("../.gitignore", "*");
    book.build(&["--only", "html"]);
    assert!(book.read_file("out/twist.html").contains("Spoiler"));
}

#[test]
fn project_of_cards_alone_has_no_book() {
    let book = Sandbox::new()
        .with_file("book.yaml", "decks: { gear: {} }")
        .with_file("data/gear.csv", "name,cost\nRope,2");
    book.build(&[]);
    let output_directory = book.path("out");
    let pdf_paths: Vec<_> =
        list_files(&output_directory).into_iter().filter(|path| has_extension(path, "pdf")).collect();
    assert_eq!(pdf_paths, [output_directory.join(Path::new("cards/gear.pdf"))]);
}

#[cfg(unix)]
#[test]
fn symlink_to_an_excluded_file_publishes_nothing() {
    let book = Sandbox::new()
        .with_file("book.yaml", "exclude: [plans/]\n")
        .with_file("plans/twist.md", "# Spoiler")
        .with_file("plans/map.txt", "Spoiler")
        .with_symlink("twist.md", "plans/twist.md")
        .with_symlink("map.txt", "plans/map.txt")
        .with_file("rules.md", "# Rules\n\n[Map](map.txt)\n");
    book.assert_findings(&["broken-link rules.md:3"]);
    book.build(&[]);
    assert_eq!(book.grep_outputs("Spoiler"), [""; 0]);
}
