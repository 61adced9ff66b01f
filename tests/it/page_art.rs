//! Art on the page, forced breaks, columns and landscape pages.

use tiny_skia::Rect;

use crate::support::layout::Layout;

const PRINT_PAGE: &str = "size: 6x9, edition: print";
/// The width and the height of `PRINT_PAGE` with its bleed.
const SHEET: (f32, f32) = (450.0, 666.0);
const PARAGRAPH: &str =
    "The ferry leaves when the last lamp on the quay has gone out, and nobody waits for it.\n\n";

fn round_edges(rect: Rect) -> [f32; 4] {
    [rect.left(), rect.top(), rect.right(), rect.bottom()].map(f32::round)
}

fn find_image_pages(layout: &Layout) -> Vec<usize> {
    (1..=layout.pages.len()).filter(|page_number| !layout.pages[page_number - 1].images.is_empty()).collect()
}

#[test]
fn a_page_of_art_fills_the_bleed_and_the_text_continues_before_it() {
    let text = format!(
        "# Title\n\nBefore\n\n![Map](tall.svg){{position=page}}\n\nAfter\n\n{}",
        PARAGRAPH.repeat(20)
    );
    let layout = Layout::from_chapter(PRINT_PAGE, &text);
    assert_eq!((layout.find_words("After")[0].0, find_image_pages(&layout)), (1, vec![2]));
    assert_eq!(round_edges(layout.pages[1].images[0].bounds), [0.0, 0.0, SHEET.0, SHEET.1]);
    assert_eq!(layout.get_page_text(2), "");
}

#[test]
fn a_wide_image_turns_its_page_rather_than_being_cropped() {
    let text = "# Title\n\nText\n\n![Map](wide.svg){position=page}";
    assert_eq!(Layout::from_chapter("size: 6x9", text).pages[1].get_size(), (648.0, 432.0));
    let print_layout = Layout::from_chapter(PRINT_PAGE, text);
    assert_eq!(round_edges(print_layout.pages[1].images[0].bounds), [0.0, 0.0, SHEET.0, SHEET.1]);
}

#[test]
fn a_spread_starts_on_a_left_hand_page() {
    for paragraph_count in [1, 20, 45] {
        for trailing_count in [0, 60] {
            let (before, after) = (PARAGRAPH.repeat(paragraph_count), PARAGRAPH.repeat(trailing_count));
            let layout = Layout::from_chapter(
                PRINT_PAGE,
                &format!("# Title\n\n{before}![Bay](wide.svg){{position=spread}}\n\n{after}"),
            );
            let [left, right] = find_image_pages(&layout)[..] else { panic!("expected two pages of art") };
            assert_eq!((left % 2, right), (0, left + 1));
            let alt_texts =
                [left, right].map(|page_number| layout.pages[page_number - 1].images[0].alt.as_deref());
            assert_eq!(alt_texts, [Some("Bay"), None]);
        }
    }
}

#[test]
fn art_at_the_top_and_the_bottom_is_on_the_page_of_its_anchor() {
    for (position, edge_index, edge) in [("top", 1, 0.0), ("bottom", 3, SHEET.1)] {
        let text = format!(
            "# Title\n\n\\newpage\n\nAnchor\n\n![Bay](wide.svg){{position={position} credit=Credit}}\n\n{}",
            PARAGRAPH.repeat(20)
        );
        let layout = Layout::from_chapter(PRINT_PAGE, &text);
        assert_eq!(["Anchor", "Credit"].map(|text| layout.find_words(text)[0].0), [2, 2]);
        let edges = round_edges(layout.pages[1].images[0].bounds);
        assert_eq!([edges[0], edges[2], edges[edge_index]], [0.0, SHEET.0, edge]);
    }
}

#[test]
fn art_at_the_top_of_a_chapter_is_above_its_title() {
    let layout = Layout::from_chapter(PRINT_PAGE, "# Title\n\n![Bay](wide.svg){position=top}\n\nText");
    let bounds = layout.pages[0].images[0].bounds;
    assert!(bounds.top().abs() < 0.01 && layout.find_words("Title")[0].1.bounds.top() > bounds.bottom());
    assert_eq!(layout.pages.len(), 1);
}

#[test]
fn breaks_start_a_column_or_a_page_but_no_blank_page() {
    let text = "# Title\n\nOne\n\n\\newcolumn\n\nTwo\n\n\\newcolumn\n\nThree\n\n\\newpage\n\n\\newpage\n\nFour\n\n\\page\n\nFive\n\n\\newpage\n";
    let layout = Layout::from_chapter("columns: 3", text);
    let words = ["One", "Two", "Three", "Four", "Five"].map(|text| layout.find_words(text)[0]);
    assert_eq!(words.map(|word| word.0), [1, 1, 1, 2, 2]);
    assert_eq!(words.map(|word| (word.1.bounds.left() / 180.0) as usize)[..3], [0, 1, 2]);
    assert_eq!(layout.pages.len(), 2);
}

#[test]
fn a_block_spans_the_columns_between_balanced_text() {
    let (text, long_line) = (PARAGRAPH.repeat(4), "word ".repeat(18));
    let layout = Layout::from_chapter(
        "columns: 2",
        &format!("# Title\n\n{text}::: tip {{span=all}}\nFirst {long_line}last\n:::\n\n{text}"),
    );
    let [first, last] = ["First", "last"]
        .map(|text| *layout.find_words(text).iter().find(|word| word.1.font_size < 10.0).unwrap());
    assert!(first.1.baseline == last.1.baseline && last.1.bounds.left() > 400.0);
    let preceding_words =
        layout.find_words("ferry").into_iter().filter(|word| word.1.baseline < first.1.baseline);
    assert_eq!(
        preceding_words.map(|word| word.1.bounds.left() > 306.0).collect::<Vec<_>>(),
        [false, false, true, true]
    );
}

#[test]
fn a_landscape_block_takes_its_heading_to_its_own_page() {
    let text = "# Title\n\nBefore\n\n## Name\n\n::: landscape\n| A | B |\n|-|-|\n| c | d |\n:::\n\nAfter";
    let layout = Layout::from_chapter("", text);
    assert_eq!(layout.pages.iter().map(|page| page.get_size().0).collect::<Vec<_>>(), [612.0, 792.0, 612.0]);
    assert!(
        layout
            .find_words("Name")
            .iter()
            .any(|(page_number, word)| *page_number == 2 && word.is_in_subheading)
    );
    assert_eq!(Layout::from_chapter("orientation: landscape", text).pages[0].get_size(), (792.0, 612.0));
}

#[test]
fn css_forces_a_page_break() {
    for text in [
        "One\n\n<div style=\"page-break-before:always\"></div>\n\nTwo",
        "One\n\n<div style='page-break-after: always;'></div>\n\nTwo",
        "<div style='break-after: page'><div>Zero</div>One</div>\n\nTwo",
        "One\n\n<h2 style='break-before: page'>Name</h2>\n\nTwo",
        "One\n\n<div class='page-break'></div>\n\nTwo",
    ] {
        let layout = Layout::from_chapter(
            "",
            &format!("# Title\n\n{text}\n\n<p style='page-break-before: avoid'>Three</p>"),
        );
        assert_eq!(["One", "Two", "Three"].map(|word| layout.find_words(word)[0].0), [1, 2, 2], "{text}");
    }
}

#[test]
fn art_is_cropped_rather_than_push_the_last_lines_of_a_chapter_to_another_page() {
    let measure_art = |paragraph_count: usize| {
        let text = format!(
            "# Title\n\nText\n\n![Bay](wide.svg){{position=bottom}}\n\n{}",
            PARAGRAPH.repeat(paragraph_count)
        );
        let layout = Layout::from_chapter("size: 6x9", &text);
        (layout.pages.len(), layout.pages[0].images[0].bounds.height().round())
    };
    let results: Vec<_> = (1..16).map(measure_art).collect();
    let full_height = results[0].1;
    assert!(
        results.iter().any(|&(page_count, height)| page_count == 1 && height < full_height),
        "{results:?}"
    );
    assert!(
        results.iter().all(|&(page_count, height)| page_count == 1 || height == full_height),
        "{results:?}"
    );
    assert!(results.iter().all(|&(_, height)| height > full_height * 0.66), "{results:?}");
}
