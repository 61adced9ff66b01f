//! The imposition of cards on sheets, and the print shop, PNG and Tabletop Simulator exports.

use std::fs;

use tiny_skia::Rect;

use crate::support::pdf::{
    PdfPage, assert_near, find_enclosing_rect, get_first_page, get_page_box, load_pages, load_pdf,
};
use crate::support::sandbox::Sandbox;

const POINTS_PER_MM: f32 = 72.0 / 25.4;

/// Builds the deck `d`, whose cards have the texts `Front<index>x` and, if `has_backs`, `Back<index>x`.
fn build_deck(settings: &str, card_count: usize, has_backs: bool) -> Sandbox {
    let format_row = |index| {
        format!("Front{index}x,Words.,{}\n", if has_backs { format!("Back{index}x") } else { String::new() })
    };
    let sandbox = Sandbox::new()
        .with_file("book.yaml", format!("decks:\n  d: {{ from: things, {settings} }}\n"))
        .with_file(
            "data/things.csv",
            format!("name,text,back\n{}", (0..card_count).map(format_row).collect::<String>()),
        );
    sandbox.build(&["--only", "cards"]);
    sandbox
}

fn get_edges(rect: Rect) -> [f32; 4] {
    [rect.left(), rect.top(), rect.right(), rect.bottom()]
}

fn load_image(sandbox: &Sandbox, path: &str) -> tiny_skia::Pixmap {
    tiny_skia::Pixmap::load_png(sandbox.path(&format!("out/cards/d/{path}"))).unwrap()
}

#[test]
fn cards_have_their_nominal_size_and_fill_the_printable_area() {
    for (settings, width, height, cards_per_sheet) in [
        ("size: poker", 63.5, 88.9, 9),
        ("size: poker, paper: a4", 63.5, 88.9, 9),
        ("size: Poker, orientation: landscape", 88.9, 63.5, 9),
        ("size: bridge", 57.15, 88.9, 9),
        ("size: tarot", 69.85, 120.65, 4),
        ("size: index", 76.2, 127.0, 4),
        ("size: large index", 101.6, 152.4, 2),
        ("size: A6, paper: a4", 105.0, 148.0, 2),
        ("size: a5, paper: a4", 148.0, 210.0, 1),
        ("size: half-letter", 139.7, 215.9, 1),
        ("size: 68 x 44 mm", 68.0, 44.0, 12),
    ] {
        let page = load_pages(&build_deck(settings, 13, false), "cards/d.pdf").swap_remove(0);
        assert_eq!(page.stroked_rects.len(), cards_per_sheet, "{settings}");
        for card in &page.stroked_rects {
            assert_near([card.width(), card.height()], [width * POINTS_PER_MM, height * POINTS_PER_MM]);
        }
        let corners = page
            .stroked_rects
            .iter()
            .flat_map(|rect| [(rect.left(), rect.top()), (rect.right(), rect.bottom())]);
        for (x, y) in corners.chain(page.line_endpoints.iter().map(|end| (end.x, end.y))) {
            assert!(x.min(y).min(page.width - x).min(page.height - y) > 17.95, "{settings}: {x}, {y}");
        }
    }
}

#[test]
fn with_bleed_six_poker_cards_fit_letter_and_eight_fit_a4() {
    for (paper, card_count) in [("letter", 6), ("a4", 8)] {
        let page =
            load_pages(&build_deck(&format!("bleed: 0.125in, paper: {paper}"), 9, false), "cards/d.pdf")
                .swap_remove(0);
        assert_eq!(page.text().matches("Front").count(), card_count);
        let band = find_enclosing_rect(page.find_run("Front0x"), &page.filled_rects);
        assert_near([band.width()], [198.0]);
        let is_marked = |x: f32| page.line_endpoints.iter().any(|end| (end.x - x).abs() < 0.05);
        assert!(is_marked(band.left() + 9.0) && is_marked(band.right() - 9.0));
    }
}

/// The edges of `card` in the coordinates of the reverse side, when `page` is flipped on `edge`.
fn mirror_edges(card: Rect, page: &PdfPage, edge: &str) -> [f32; 4] {
    let [left, bottom, right, top] = get_edges(card);
    if (edge == "long-edge") == (page.width < page.height) {
        [page.width - right, bottom, page.width - left, top]
    } else {
        [left, page.height - top, right, page.height - bottom]
    }
}

#[test]
fn backs_align_with_fronts_for_both_flip_edges_and_a_partial_sheet() {
    for (edge, orientation) in
        ["long-edge", "short-edge"].into_iter().flat_map(|edge| [(edge, "portrait"), (edge, "landscape")])
    {
        let pages = load_pages(
            &build_deck(&format!("duplex: {edge}, orientation: {orientation}"), 13, true),
            "cards/d.pdf",
        );
        assert_eq!(pages.len(), 4);
        for index in 0..13 {
            let (front, back) = (&pages[index / 9 * 2], &pages[index / 9 * 2 + 1]);
            let card = find_enclosing_rect(front.find_run(&format!("Front{index}x")), &front.stroked_rects);
            let back_run = back.find_run(&format!("Back{index}x"));
            assert_near(
                get_edges(find_enclosing_rect(back_run, &back.filled_rects)),
                mirror_edges(card, front, edge),
            );
            // Backs are rotated by 180° when the sheet is flipped vertically.
            assert_eq!(back_run.is_upright, (edge == "long-edge") == (front.width < front.height));
        }
    }
}

#[test]
fn back_offset_moves_only_the_backs_and_adds_a_calibration_sheet() {
    for edge in ["long-edge", "short-edge"] {
        let sandbox =
            build_deck(&format!("duplex: {edge}, back_offset: {{ right: 2mm, down: -1mm }}"), 1, true);
        let pages = load_pages(&sandbox, "cards/d.pdf");
        assert_near(get_edges(pages[0].stroked_rects[0]), [36.0, 522.0, 216.0, 774.0]);
        let [left, bottom, ..] = mirror_edges(pages[0].stroked_rects[0], &pages[0], edge);
        assert_near(
            [pages[1].filled_rects[0].left(), pages[1].filled_rects[0].top()],
            [left + 2.0 * POINTS_PER_MM, bottom + POINTS_PER_MM],
        );
        let calibration = load_pages(&sandbox, "cards/d/calibration.pdf");
        assert!(calibration[0].text().contains(&edge.replace('-', " ")) && calibration.len() == 2);
        assert_near(
            [calibration[0].line_endpoints[1].x - calibration[0].line_endpoints[0].x],
            [100.0 * POINTS_PER_MM],
        );
    }
}

#[test]
fn an_entry_back_is_printed_without_a_duplex_setting() {
    assert!(load_pages(&build_deck("size: poker", 1, true), "cards/d.pdf")[1].text().contains("Back0x"));
    assert_eq!(load_pages(&build_deck("size: poker", 1, false), "cards/d.pdf").len(), 1);
}

#[test]
fn a_fold_over_card_has_its_back_joined_to_its_front() {
    let pages = load_pages(&build_deck("duplex: fold", 5, true), "cards/d.pdf");
    assert_eq!(pages.iter().map(|page| page.stroked_rects.len()).collect::<Vec<_>>(), [4, 1]);
    let [left, bottom, right, top] =
        get_edges(find_enclosing_rect(pages[1].find_run("Front4x"), &pages[1].stroked_rects));
    assert_near(
        get_edges(find_enclosing_rect(pages[1].find_run("Back4x"), &pages[1].filled_rects)),
        [left + 180.0, bottom, right, top],
    );

    let landscape_page =
        load_pages(&build_deck("duplex: fold, size: 6 x 4 in", 1, true), "cards/d.pdf").swap_remove(0);
    let [left, bottom, right, top] = get_edges(landscape_page.stroked_rects[0]);
    assert_near(
        get_edges(find_enclosing_rect(landscape_page.find_run("Back0x"), &landscape_page.filled_rects)),
        [left, bottom + 288.0, right, top],
    );
    assert!(!landscape_page.find_run("Back0x").is_upright);
}

#[test]
fn ink_saving_removes_filled_areas() {
    let pages = load_pages(&build_deck("ink_saving: true, crop_marks: false", 2, true), "cards/d.pdf");
    assert_eq!(pages.len(), 2);
    for page in pages {
        assert!(page.filled_rects.iter().all(|rect| rect.height() < 2.0) && page.stroked_rects.is_empty());
    }
}

#[test]
fn the_shop_pdf_has_one_face_per_page_with_bleed_and_trim_boxes() {
    let sandbox = build_deck("also: shop, count: 2", 2, true);
    let pdf = load_pdf(&sandbox, "cards/d/shop.pdf");
    let page = get_first_page(&pdf);
    assert_eq!(get_page_box(page, "BleedBox"), [0.0, 0.0, 198.0, 270.0]);
    assert_eq!(get_page_box(page, "TrimBox"), [9.0, 9.0, 189.0, 261.0]);
    let pages = load_pages(&sandbox, "cards/d/shop.pdf");
    assert_eq!(pages.len(), 8);
    assert_near([pages[4].find_run("Front1x").start.x], [18.0]);
    assert_near(
        get_edges(find_enclosing_rect(pages[5].find_run("Back1x"), &pages[5].filled_rects)),
        [0.0, 0.0, 198.0, 270.0],
    );
}

#[test]
fn png_size_follows_dpi() {
    let sandbox = build_deck("also: png", 1, true);
    let front = load_image(&sandbox, "png/front0x.png");
    assert_eq!((front.width(), front.height()), (825, 1125));
    let is_white = |x, y| front.pixel(x, y).unwrap().green() == 255;
    assert!(!is_white(0, 0) && is_white(0, 1124));
    assert!((75..300).any(|x| is_white(x, 105)), "expected white title pixels in the band");
    assert_ne!(load_image(&sandbox, "png/front0x.back.png"), front);
    let low_resolution =
        load_image(&build_deck("also: png, dpi: 100, bleed: 0", 1, false), "png/front0x.png");
    assert_eq!((low_resolution.width(), low_resolution.height()), (250, 350));
}

#[test]
fn tabletop_simulator_sheets_have_69_cards_and_the_hidden_face_last() {
    let sandbox = build_deck("also: tabletop-simulator, dpi: 40", 71, false);
    let entries = fs::read_dir(sandbox.path("out/cards/d/tabletop-simulator")).unwrap();
    let mut names: Vec<_> = entries.map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(
        names,
        ["1-backs-10x7-69.png", "1-faces-10x7-69.png", "2-backs-2x2-2.png", "2-faces-2x2-2.png"]
    );
    let faces = load_image(&sandbox, "tabletop-simulator/1-faces-10x7-69.png");
    assert_eq!((faces.width(), faces.height()), (1000, 980));
    assert_eq!([899, 999].map(|x| faces.pixel(x, 979).unwrap().green() == 255), [true, false]);
}
