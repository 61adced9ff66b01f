//! The widths of a `<row>`'s columns, and page breaks inside rows.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::layout::{Layout, PageItems, contains_point};
use crate::support::sandbox::Sandbox;

/// The width of the content of a landscape Letter handout, which starts at `MARGIN`.
const CONTENT_WIDTH: f32 = 720.0;
const MARGIN: f32 = 36.0;

fn layout_handout(settings: &str, template: &str) -> Vec<PageItems> {
    let sandbox = Sandbox::new()
        .with_file("book.yaml", format!("title: T\nhandouts: {{ aid: {{ {settings} }} }}\n"))
        .with_file("templates/handouts/aid.html", template);
    Layout::without_findings(&sandbox).card_pages
}

fn layout_landscape(template: &str) -> Vec<PageItems> {
    layout_handout("size: letter, orientation: landscape", template)
}

fn generate_words(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}

#[test]
fn a_row_that_fits_the_page_is_not_split() {
    let pages = layout_landscape(
        "<row><box height=\"6.9in\"><p>a0</p><p>a1</p></box><box><h2>b0</h2><p>b1</p><p>b2</p></box></row>",
    );
    let [page] = &pages[..] else { panic!("expected 1 page, found {}", pages.len()) };
    let heights: Vec<_> = page.borders.iter().map(|border| border.height().round()).collect();
    assert_eq!(heights, [497.0; 2]);
    let words: Vec<_> = page.words.iter().map(|word| word.text.as_str()).collect();
    assert_eq!(words, ["a0", "a1", "b0", "b1", "b2", "T"]);
}

#[test]
fn a_tall_table_row_moves_whole_to_the_next_page() {
    let text = generate_words("a", 25).join("<br>");
    let pages = layout_landscape(&format!(
        "<div height=\"4in\">Top</div><table><tr><td>b</td><td>c</td></tr><tr><td>{text}</td><td>d</td></tr></table>"
    ));
    let count_row_words =
        |page: &PageItems| page.words.iter().filter(|word| word.text.starts_with('a')).count();
    assert_eq!(pages.iter().map(count_row_words).collect::<Vec<_>>(), [0, 25]);
}

#[test]
fn a_fixed_width_is_kept_beside_any_flexible_column() {
    let long_text = generate_words("a", 80).join(" ");
    let fit_column = format!("<p width=\"fit\">{long_text}</p>");
    for (column, width) in
        [("<div></div>", 40.0), ("<div></div>", 680.0), ("<p>Name</p>", 660.0), (&fit_column, 100.0)]
    {
        let pages = layout_landscape(&format!("<row>{column}<box width=\"{width}pt\">x</box></row>"));
        let border = pages[0].borders[0];
        assert_eq!(
            [border.width(), border.right()].map(f32::round),
            [width, MARGIN + CONTENT_WIDTH],
            "{column}"
        );
    }
}

#[test]
fn each_child_of_a_row_is_one_column_even_if_empty() {
    for child in ["<p></p>", "<p> </p>", "<h3></h3>", "<ul></ul>", "<section><p>a</p><p>b</p></section>"] {
        let pages = layout_landscape(&format!("<row>{child}<box>x</box></row>"));
        // Two equal columns, with a gutter of 8pt.
        assert_eq!(pages[0].borders[0].left().round(), MARGIN + CONTENT_WIDTH / 2.0 + 4.0, "{child}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_split_row_keeps_every_word_inside_its_borders(
        word_counts in [1..300usize, 1..300usize, 1..300usize],
        scale in 0.7..1.5f32,
        container in 0..4usize,
    ) {
        let columns = [0, 1, 2].map(|index| generate_words(["a", "b", "c"][index], word_counts[index]));
        let [a, b, c] = columns.each_ref().map(|words| words.join(" "));
        let left = format!("<box><p>{a}</p><box><p size=\"{scale:.2}\">{b}</p></box></box>");
        let right = format!("<box><h2>Head</h2><p>{c}</p></box>");
        let template = match container {
            0 => format!("<row>{left}{right}</row>"),
            1 => format!("<box><row>{left}{right}</row></box>"),
            2 => format!("<row><box><row>{left}{right}</row></box><box width=\"5mm\"></box></row>"),
            _ => format!("<table><tr><th>X</th><th>Y</th></tr><tr><td>{left}</td><td>{right}</td></tr></table>"),
        };
        let pages = layout_handout("size: a6", &template);
        for (prefix, expected) in ['a', 'b', 'c'].into_iter().zip(&columns) {
            let mut actual = Vec::new();
            for page in &pages {
                for word in page.words.iter().filter(|word| word.text.starts_with(prefix)) {
                    let count_borders = |x, y| page.borders.iter().filter(|&&border| contains_point(border, x, y)).count();
                    let depth = 1 + usize::from(prefix == 'b') + usize::from(matches!(container, 1 | 2));
                    prop_assert_eq!(count_borders(word.bounds.left(), word.bounds.top()), depth, "{:?}", word);
                    prop_assert_eq!(count_borders(word.bounds.right(), word.bounds.bottom()), depth, "{:?}", word);
                    actual.push(word.text.clone());
                }
            }
            prop_assert_eq!(&actual, expected);
        }
        // The content area of an A6 page ends above the 0.5in margin.
        prop_assert!(pages.iter().flat_map(|page| &page.borders).all(|border| border.bottom() < 419.6 - MARGIN));
    }
}
