//! Restricted words reach the targets that include their audience, and no byte of any other output.

use std::fs::File;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::generate_placements;
use super::generator::{CHAPTER_COUNT, CONTAINERS, GeneratedBook, Placement};
use super::positions::{Visibility, list_audience_positions};
use crate::support::output_text::{extract_all_content, has_extension, list_files};
use crate::support::sandbox::Sandbox;

/// Everything that can be read from the files under `directory`, with their paths and the content of `site.zip`.
fn read_outputs(sandbox: &Sandbox, directory: &str) -> String {
    let directory = sandbox.path(directory);
    if let Ok(archive) = File::open(directory.join("site.zip")) {
        zip::ZipArchive::new(archive).unwrap().extract(directory.join("unpacked")).unwrap();
    }
    let paths = list_files(&directory).into_iter().filter(|path| !has_extension(path, "woff2"));
    paths.map(|path| format!("{}{}", path.display(), extract_all_content(&path))).collect()
}

/// Releases the book and describes each marker that is lost or leaks.
fn find_violations(placements: &[Placement], uses_crlf: bool) -> Vec<String> {
    let mut book = GeneratedBook::new(&list_audience_positions(), placements);
    book.append_text("book.yaml#audiences", "- gm\n");
    book.append_text("book.yaml#targets", "players: {}\nreferee: { include: [gm] }\n");
    let sandbox = book.write_files(uses_crlf);
    sandbox.run_with_status(&["release", "."], 0);
    let [players, referee] =
        ["release/players", "release/referee"].map(|directory| read_outputs(&sandbox, directory));

    let mut violations = Vec::new();
    for (marker, visibility, source) in &book.markers {
        let expected = match visibility {
            Visibility::Shown | Visibility::ShownOrReported => [true, true],
            Visibility::Restricted => [false, true],
            Visibility::Hidden => [false, false],
        };
        let actual = [players.contains(marker), referee.contains(marker)];
        if actual != expected {
            violations.push(format!(
                "{marker} in [players, referee] is {actual:?}, expected {expected:?}: {source}"
            ));
        }
    }
    violations
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        max_shrink_iters: 10,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_releases_show_restricted_markers_only_to_their_audience(
        placements in generate_placements(list_audience_positions().len()),
        uses_crlf: bool,
    ) {
        let violations = find_violations(&placements, uses_crlf);
        prop_assert!(violations.is_empty(), "{violations:#?}");
    }
}

#[test]
fn every_audience_mark_works_in_every_container() {
    let find_in_container = |container| {
        let to_placement = |position_index| Placement {
            position_index,
            chapter_index: position_index % CHAPTER_COUNT,
            container,
        };
        let placements: Vec<_> = (0..list_audience_positions().len()).map(to_placement).collect();
        find_violations(&placements, false)
            .into_iter()
            .map(move |violation| format!("{container:?}: {violation}"))
    };
    let violations: Vec<_> = CONTAINERS.into_iter().flat_map(find_in_container).collect();
    assert!(violations.is_empty(), "{violations:#?}");
}
