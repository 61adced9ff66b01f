//! Compares the pages and cards of `tests/books/showcase` with the images in `tests/reference-images`.
//!
//! `UPDATE_REFERENCE_IMAGES=1 cargo test --test it reference_images` rewrites the images.

use std::fs;
use std::path::Path;

use image::RgbImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use crate::support::layout::Layout;
use crate::support::sandbox::{Sandbox, get_repository_path};

const DPI: f32 = 72.0;

/// Floating-point rounding on another platform can change the antialiasing of a few edge pixels. A changed digit
/// or a changed background colour exceeds these tolerances.
const OUTLIER_THRESHOLD: u8 = 48;
const MAX_OUTLIER_COUNT: usize = 3;
const MAX_MEAN_DIFFERENCE: f64 = 0.02;

/// Describes the difference between two images if it exceeds the tolerances.
fn compare_images(actual: &RgbImage, expected: &RgbImage) -> Result<(), String> {
    if actual.dimensions() != expected.dimensions() {
        return Err(format!("expected size {:?}, found {:?}", expected.dimensions(), actual.dimensions()));
    }
    let differences: Vec<u8> = (actual.pixels().zip(expected.pixels()))
        .map(|(actual, expected)| {
            (0..3).map(|channel| actual[channel].abs_diff(expected[channel])).max().unwrap()
        })
        .collect();
    let outlier_count = differences.iter().filter(|&&difference| difference > OUTLIER_THRESHOLD).count();
    let mean = differences.iter().copied().map(f64::from).sum::<f64>() / differences.len() as f64;
    if outlier_count > MAX_OUTLIER_COUNT || mean > MAX_MEAN_DIFFERENCE {
        return Err(format!(
            "{outlier_count} pixels differ by more than {OUTLIER_THRESHOLD}; mean difference {mean:.3}"
        ));
    }
    Ok(())
}

fn check_reference_image(name: &str, png: &[u8]) -> Result<(), String> {
    let actual = image::load_from_memory(png).unwrap().into_rgb8();
    let reference_path = get_repository_path(&format!("tests/reference-images/{name}.png"));
    let expected = image::open(&reference_path).map_err(|error| error.to_string());
    let Err(message) = expected.and_then(|expected| compare_images(&actual, &expected.into_rgb8())) else {
        return Ok(());
    };
    if std::env::var_os("UPDATE_REFERENCE_IMAGES").is_some() {
        let file = fs::File::create(reference_path).unwrap();
        let encoder = PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::NoFilter);
        return actual.write_with_encoder(encoder).map_err(|error| error.to_string());
    }
    let actual_path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    fs::write(&actual_path, png).unwrap();
    Err(format!("{name}: {message}; the actual image is {}", actual_path.display()))
}

#[test]
fn pages_and_cards_match_their_reference_images() {
    let book = Sandbox::from_directory("tests/books/showcase");
    // Any use of an installed font is a finding, so the images depend only on the bundled fonts.
    let layout = Layout::without_findings(&book);
    let [cover, contents, first_chapter, second_chapter, index] = &layout.pages[..] else {
        panic!("expected 5 pages, found {}", layout.pages.len())
    };
    let card_sheet =
        layout.card_pages.iter().find(|page| page.words.iter().any(|word| word.text == "Harpoon")).unwrap();
    let pages = [
        ("cover", cover),
        ("contents", contents),
        ("chapter-text", first_chapter),
        ("chapter-tables", second_chapter),
        ("index", index),
        ("card-sheet", card_sheet),
        ("handout", layout.card_pages.last().unwrap()),
    ];
    book.build(&["--only", "cards"]);
    let cards = [("card-front", "harpoon"), ("card-back", "back.common")]
        .map(|(name, stem)| (name, fs::read(book.path(&format!("out/cards/gear/png/{stem}.png"))).unwrap()));
    let images = pages.into_iter().map(|(name, page)| (name, page.render_png(DPI))).chain(cards);
    let failures: Vec<_> = images.filter_map(|(name, png)| check_reference_image(name, &png).err()).collect();
    assert!(
        failures.is_empty(),
        "{}\nIf this is intended, set UPDATE_REFERENCE_IMAGES=1.",
        failures.join("\n")
    );
}

#[test]
fn presets_match_their_reference_images() {
    let check_preset = |preset| {
        let theme = format!("preset: {preset}");
        let book = Sandbox::from_directory("tests/books/showcase").with_edit(
            "book.yaml",
            "accent: \"#1f4e5f\"",
            &theme,
        );
        let png = Layout::without_findings(&book).pages[2].render_png(DPI);
        check_reference_image(&format!("preset-{preset}"), &png).err()
    };
    let failures: Vec<_> =
        ["parchment", "minimal", "terminal"].into_iter().filter_map(check_preset).collect();
    assert!(
        failures.is_empty(),
        "{}\nIf this is intended, set UPDATE_REFERENCE_IMAGES=1.",
        failures.join("\n")
    );
}

#[test]
fn one_changed_digit_exceeds_the_tolerances() {
    let [three, eight] = [3, 8].map(|digit| {
        let layout = Layout::from_chapter("size: a5", &format!("# Title\n\nA rope costs {digit} coins."));
        image::load_from_memory(&layout.pages[0].render_png(DPI)).unwrap().into_rgb8()
    });
    assert!(compare_images(&three, &three).is_ok() && compare_images(&three, &eight).is_err());
}
