//! The page boxes, spine and images of the files for print shops.

use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use lopdf::{Document, Object};

use crate::support::pdf::{assert_near, get_page_box, load_pages, load_pdf};
use crate::support::sandbox::Sandbox;

const PRESETS: [&str; 4] = ["standard", "parchment", "minimal", "terminal"];
const PARAGRAPH: &str = "The ferry leaves when the last lamp on the quay has gone out, and nobody waits for it. \
    Whoever holds the tiller names the price, which is never the same on two nights.\n\n";

/// A 6 × 9 in book of exactly `page_count` pages, before any blank ones.
fn create_book(settings: &str, page_count: usize) -> Sandbox {
    let pages: Vec<_> = (2..=page_count).map(|number| format!("Leaf{number}x\n\n")).collect();
    let text = format!("# Crossing\n\n[Outside](https://example.com)\n\n{}", pages.join("\\newpage\n\n"));
    let page = "page: { size: 6x9, contents: 0, index: false }";
    Sandbox::new()
        .with_file("book.yaml", format!("{settings}\ntitle: Tidewater\nauthors: Ann\n{page}\n"))
        .with_file("a.md", text)
}

fn build_book(settings: &str, page_count: usize) -> Sandbox {
    let sandbox = create_book(settings, page_count);
    sandbox.build(&["--only", "pdf"]);
    sandbox
}

fn read_box(pdf: &Document, page_number: u32, name: &str) -> [f32; 4] {
    get_page_box(pdf.get_dictionary(pdf.get_pages()[&page_number]).unwrap(), name).try_into().unwrap()
}

fn encode_png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::new(width, height).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn create_deck(settings: &str) -> Sandbox {
    Sandbox::new()
        .with_file("book.yaml", format!("decks:\n  gear: {{ {settings} }}\n"))
        .with_file("data/gear.csv", "name,copies,back\nRope,2,\nLamp,1,Secret\n")
}

#[test]
fn only_lulu_has_bleed_at_the_spine() {
    for (printer, width, odd_left, even_left) in
        [("lulu", 450.0, 9.0, 9.0), ("kdp", 441.0, 0.0, 9.0), ("drivethru", 441.0, 0.0, 9.0)]
    {
        let pdf = load_pdf(&build_book(&format!("printer: {printer}"), 3), "book.pdf");
        for (page_number, left) in [(1, odd_left), (2, even_left), (3, odd_left)] {
            assert_near(read_box(&pdf, page_number, "MediaBox"), [0.0, 0.0, width, 666.0]);
            assert_near(read_box(&pdf, page_number, "BleedBox"), [0.0, 0.0, width, 666.0]);
            assert_near(read_box(&pdf, page_number, "TrimBox"), [left, 9.0, left + 432.0, 657.0]);
        }
    }
}

#[test]
fn the_spine_follows_the_padded_page_count() {
    for (settings, page_count, spine_inches) in [
        ("printer: lulu", 42, 42.0 / 444.0 + 0.06),
        ("printer: kdp", 42, 42.0 * 0.002252),
        ("printer: kdp\nstock: cream", 42, 42.0 * 0.0025),
        ("printer: drivethru\nspine: 0.31in", 42, 0.31),
    ] {
        let sandbox = build_book(settings, 41);
        assert_eq!(load_pdf(&sandbox, "book.pdf").get_pages().len(), page_count, "{settings}");
        let (cover, width) = (load_pdf(&sandbox, "cover.pdf"), (12.25 + spine_inches) * 72.0);
        assert_eq!(cover.get_pages().len(), 1);
        assert_near(read_box(&cover, 1, "MediaBox"), [0.0, 0.0, width, 666.0]);
        assert_near(read_box(&cover, 1, "TrimBox"), [9.0, 9.0, width - 9.0, 657.0]);
    }
}

#[test]
fn a_drivethru_interior_ends_with_a_blank_page_of_a_whole_signature() {
    for (size, expected_count) in [("6x9", 18), ("letter", 16)] {
        let sandbox = create_book("printer: drivethru", 12).with_edit("book.yaml", "6x9", size);
        sandbox.build(&["--only", "pdf"]);
        let pages = load_pages(&sandbox, "book.pdf");
        assert_eq!((pages.len(), pages[expected_count - 1].text()), (expected_count, String::new()));
    }
}

#[test]
fn links_and_bookmarks_are_removed_where_the_shop_refuses_them() {
    for (printer, is_allowed) in [("lulu", true), ("kdp", false), ("drivethru", false)] {
        let pdf = load_pdf(&build_book(&format!("printer: {printer}"), 3), "book.pdf");
        let has_key =
            |key: &[u8]| pdf.objects.values().flat_map(Object::as_dict).any(|entries| entries.has(key));
        assert_eq!([has_key(b"Rect"), has_key(b"First")], [is_allowed; 2], "{printer}");
    }
}

#[test]
fn every_shop_keeps_the_pages_of_the_screen_edition() {
    for size in ["half-letter", "a5", "6x9", "letter"] {
        let list_page_texts = |settings: &str| {
            let sandbox = Sandbox::new()
                .with_file("book.yaml", format!("title: Tidewater\n{settings}\npage: {{ size: {size} }}\n"))
                .with_file("a.md", format!("# Crossing\n\n{}", PARAGRAPH.repeat(45)));
            sandbox.build(&["--only", "pdf"]);
            let texts = load_pages(&sandbox, "book.pdf").into_iter().map(|page| page.text());
            texts.skip(1).filter(|text| !text.is_empty()).collect::<Vec<_>>()
        };
        let expected = list_page_texts("");
        for printer in ["lulu", "kdp"] {
            assert_eq!(list_page_texts(&format!("printer: {printer}")), expected, "{printer} at {size}");
        }
    }
}

#[test]
fn a_thick_kdp_book_has_a_wider_gutter() {
    let pages = load_pages(&build_book("printer: kdp", 702), "book.pdf");
    assert_near([pages[2].find_run("Leaf3x").start.x], [0.875 * 72.0]);
}

#[test]
fn the_defaults_of_every_preset_pass_preflight() {
    for preset in PRESETS {
        for size in ["half-letter", "letter"] {
            let settings =
                format!("printer: lulu\nversion: '2'\nspine: 0.4in\ntheme: {{ preset: {preset} }}");
            create_book(&settings, 32).with_edit("book.yaml", "6x9", size).assert_findings(&[]);
        }
    }
}

#[test]
fn the_cover_has_the_back_text_the_spine_text_and_a_barcode_area() {
    let settings = "printer: kdp\nspine: 0.5in\nprint_cover: { back_text: Blurb, spine_text: TIDE }";
    let cover = load_pages(&build_book(settings, 80), "cover.pdf").remove(0);
    let (spine_left, spine_right) = (441.0, 477.0);
    assert!(
        cover.find_run("Blurb").start.x < spine_left && cover.find_run("Tidewater").start.x > spine_right
    );
    let spine_text = cover.find_run("TIDE");
    assert!(
        spine_text.start.x > spine_left + 4.5
            && spine_text.start.x + spine_text.font_size * 0.7 < spine_right - 4.5
    );
    let barcode = cover.filled_rects.last().unwrap();
    assert_near(
        [barcode.right(), barcode.top(), barcode.width(), barcode.height()],
        [423.0, 27.0, 144.0, 86.4],
    );
}

#[test]
fn only_the_proof_has_guides() {
    let sandbox = build_book("printer: lulu\nspine: 0.5in", 4);
    let proof = load_pages(&sandbox, "proof.pdf");
    let has_guide = |page_index: usize, left: f32, width: f32| {
        let is_near =
            |rect: &tiny_skia::Rect| (rect.left() - left).abs() < 1.0 && (rect.width() - width).abs() < 1.0;
        proof[page_index].stroked_rects.iter().any(is_near)
    };
    assert_eq!(proof.len(), 5);
    assert!(has_guide(0, 9.0, 900.0) && has_guide(0, 441.0, 36.0) && has_guide(0, 261.0, 144.0));
    assert!(has_guide(1, 9.0, 432.0) && has_guide(1, 59.4, 345.6) && has_guide(2, 45.0, 345.6));
    assert!(load_pages(&sandbox, "book.pdf").iter().all(|page| page.stroked_rects.is_empty()));
}

#[test]
fn low_resolution_is_reported_at_the_largest_use_in_print_only() {
    let text = "# Maps\n\n![Small](map.png){width=1in}\n\n![Large](map.png){width=3in}\n\n![Sharp](icon.png){width=1in}\n";
    let create_sandbox = |settings: &str| {
        Sandbox::new()
            .with_file("book.yaml", settings)
            .with_file("a.md", text)
            .with_file("map.png", encode_png(300, 100))
            .with_file("icon.png", encode_png(300, 30))
    };
    let messages = create_sandbox("page: { edition: print }").assert_findings(&["low-resolution a.md:5"]);
    assert!(messages.contains("100 ppi") && messages.contains("900 × 300"), "{messages}");
    create_sandbox("page: { edition: screen }").assert_findings(&[]);
    create_sandbox("page: { edition: ink-saving }").assert_findings(&[]);
}

#[test]
fn low_resolution_is_reported_for_cover_art_and_for_the_cards_of_a_shop() {
    create_book("printer: kdp\nprint_cover:\n  art: art.png", 24)
        .with_file("art.png", encode_png(120, 90))
        .assert_findings(&["low-resolution book.yaml:3"]);
    let create_sandbox = |also: &str| {
        create_deck(&format!("back: art.png, also: [{also}]")).with_file("art.png", encode_png(50, 70))
    };
    create_sandbox("game-crafter").assert_findings(&["low-resolution book.yaml:2"]);
    create_sandbox("tabletop-simulator").assert_findings(&[]);
}

#[test]
fn drivethrucards_has_each_back_before_its_front_on_a_portrait_page() {
    for orientation in ["portrait", "landscape"] {
        let sandbox = create_deck(&format!("orientation: {orientation}, bleed: 1mm, also: drivethrucards"));
        sandbox.build(&["--only", "cards"]);
        let path = "cards/gear/drivethrucards.pdf";
        let pages = load_pages(&sandbox, path);
        let expected_texts = ["Gear", "Rope", "Gear", "Rope", "Secret", "Lamp"];
        assert_eq!(pages.len(), expected_texts.len());
        for (page, expected) in pages.iter().zip(expected_texts) {
            page.find_run(expected);
        }
        assert_near(read_box(&load_pdf(&sandbox, path), 1, "MediaBox"), [0.0, 0.0, 198.0, 270.0]);
        assert_near(read_box(&load_pdf(&sandbox, path), 1, "TrimBox"), [9.0, 9.0, 189.0, 261.0]);
    }
}

#[test]
fn game_crafter_images_have_the_shops_size_whatever_the_decks_resolution() {
    let sandbox = create_deck("orientation: landscape, dpi: 72, also: game-crafter");
    sandbox.build(&["--only", "cards"]);
    for stem in ["rope[face,2]", "lamp[face,1]", "lamp[back]", "back"] {
        let path = sandbox.path(&format!("out/cards/gear/game-crafter/{stem}.png"));
        assert_eq!(image::image_dimensions(path).unwrap(), (825, 1125), "{stem}");
    }
}
