//! Named styles: what they paint, and that any of them keeps the text complete and legible.

use image::RgbImage;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rulesmith::style::{Color, WHITE, compute_contrast, list_presets};

use crate::support::layout::{Layout, PageItems};
use crate::support::sandbox::Sandbox;

fn create_book(page: &str, theme: &str, markdown: &str) -> Sandbox {
    let settings =
        format!("title: Trial\npage: {{ size: a5, cover: false, contents: 0, {page} }}\ntheme: {theme}\n");
    Sandbox::new().with_file("book.yaml", settings).with_file("a.md", markdown)
}

/// Renders `page` with one pixel to the point.
fn render_page(page: &PageItems) -> RgbImage {
    image::load_from_memory(&page.render_png(72.0)).unwrap().into_rgb8()
}

#[track_caller]
fn assert_color(image: &RgbImage, [x, y]: [f32; 2], expected: [u8; 3]) {
    let actual = image.get_pixel(x as u32, y as u32).0;
    assert!((0..3).all(|channel| actual[channel].abs_diff(expected[channel]) <= 8), "{actual:?} at {x}, {y}");
}

#[test]
fn a_translucent_box_is_painted_over_the_gradient_of_the_page() {
    let styles = r##"{ styles: {
        page: { background: "linear-gradient(to right, #ff0000 20%, #0000ff 80%)" },
        veil: { background: "rgb(255 255 255 / 50%)", padding: 20pt } } }"##;
    let layout =
        Layout::without_findings(&create_book("", &styles.replace('\n', ""), "# T\n\n::: veil\nMist\n:::\n"));
    let (image, (_, word)) = (render_page(&layout.pages[0]), layout.find_words("Mist")[0]);
    assert_color(&image, [5.0, 400.0], [255, 0, 0]);
    assert_color(&image, [209.5, 400.0], [128, 0, 128]);
    assert_color(&image, [415.0, 400.0], [0, 0, 255]);
    assert_color(&image, [word.bounds.left() - 10.0, word.baseline], [255, 128, 128]);
}

#[test]
fn a_page_image_covers_the_bleed_and_is_omitted_when_saving_ink() {
    let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9H0z" fill="#102030"/></svg>"##;
    for (edition, paper, text) in
        [("print", [0x10, 0x20, 0x30], WHITE), ("ink-saving", [255; 3], Color::from_rgb(0, 0, 0))]
    {
        let book = create_book(
            &format!("edition: {edition}"),
            "{ styles: { page: { background: night.svg } } }",
            "# T\n\nMist\n",
        );
        let layout = Layout::without_findings(&book.with_file("night.svg", svg));
        let image = render_page(&layout.pages[0]);
        assert_color(&image, [1.0, image.height() as f32 - 2.0], paper);
        assert_eq!(layout.find_words("Mist")[0].1.color, text);
    }
}

#[test]
fn an_image_frame_keeps_its_corners_and_leaves_its_middle_out() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M0 0h40v40H0z" fill="lime"/>
        <path d="M0 0h10v10H0z" fill="red"/></svg>"#;
    let book = create_book(
        "",
        "{ styles: { framed: { border_image: frame.svg 25% / 12pt, padding: 30pt } } }",
        "# T\n\n::: framed\nMist\n:::\n",
    );
    let layout = Layout::without_findings(&book.with_file("frame.svg", svg));
    let (image, (_, word)) = (render_page(&layout.pages[0]), layout.find_words("Mist")[0]);
    let (left, top) = (word.bounds.left() - 30.0, word.baseline - 39.7);
    assert_color(&image, [left + 6.0, top + 6.0], [255, 0, 0]);
    assert_color(&image, [left + 18.0, top + 6.0], [0, 255, 0]);
    assert_color(&image, [left + 6.0, top + 40.0], [0, 255, 0]);
    assert_color(&image, [left + 20.0, top + 20.0], [255; 3]);
}

#[test]
fn gradients_stay_vectors_in_a_pdf() {
    let book = create_book(
        "",
        r#"{ styles: { page: { background: "radial-gradient(transparent, #8884)" } } }"#,
        "# T\n\nMist\n",
    );
    book.build(&["--only", "pdf"]);
    let path = std::fs::read_dir(book.path("out")).unwrap().flatten().map(|entry| entry.path());
    let pdf = lopdf::Document::load(
        path.into_iter().find(|path| path.extension().is_some_and(|extension| extension == "pdf")).unwrap(),
    )
    .unwrap();
    let streams: Vec<_> = pdf
        .objects
        .values()
        .filter_map(|object| Some(format!("{:?}", object.as_stream().ok()?.dict)))
        .collect();
    assert_eq!(
        streams.iter().filter(|dictionary| dictionary.contains("ShadingType")).count(),
        2,
        "the colour and its mask"
    );
    assert!(!streams.iter().any(|dictionary| dictionary.contains("BitsPerComponent")));
}

#[test]
fn every_preset_has_an_ink_saving_form() {
    for preset in list_presets() {
        let theme = format!("edition: ink-saving }}\ntheme: {{ preset: {preset}, accent:");
        let book = Sandbox::from_directory("tests/books/showcase").with_edit(
            "book.yaml",
            " }\ntheme: { accent:",
            &format!(", {theme}"),
        );
        for page in &Layout::without_findings(&book).pages {
            let image = render_page(page);
            let ink: f32 = image.as_raw().iter().map(|&channel| f32::from(255 - channel) / 255.0).sum();
            assert!(ink / (image.as_raw().len() as f32) < 0.12, "{preset}");
            assert!(
                page.words.iter().all(|word| compute_contrast(word.color, word.background) >= 3.0),
                "{preset}"
            );
        }
    }
}

const STYLE_NAMES: [&str; 10] = [
    "h2",
    "h3",
    "callout",
    "callout-title",
    "blockquote",
    "table",
    "table-header",
    "aside",
    "mark",
    "code-block",
];

const DECLARATIONS: [&str; 18] = [
    "font_size: 1.4em",
    "font_size: 7pt",
    "font_family: code",
    "text_transform: uppercase",
    "letter_spacing: 0.12em",
    "line_height: 1.8",
    "text_align: right",
    "text_align: justify",
    "background: navy",
    "background: 'linear-gradient(30deg, tint, #fed8)'",
    "border: 5pt double accent",
    "border_left: 9pt dashed",
    "radius: 2em",
    "padding: 1.5em",
    "margin: 1em 12%",
    "width: fit-content",
    "width: 70%",
    "box_shadow: 2pt 2pt gray",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(11), failure_persistence: None, max_shrink_iters: 100, ..ProptestConfig::default() })]

    #[test]
    fn any_styles_print_every_word_inside_the_page_without_overlap(
        preset in prop::sample::select(list_presets().collect::<Vec<_>>()),
        styles in prop::collection::vec(prop::sample::subsequence(&DECLARATIONS[..], 0..5), STYLE_NAMES.len()),
        column_count in 1..=2,
    ) {
        let format_style = |(name, mut declarations): (&str, Vec<&str>)| {
            declarations.dedup_by_key(|declaration| declaration.split(':').next().map(String::from));
            format!("{name}: {{ {} }}", declarations.join(", "))
        };
        let styles: Vec<_> = STYLE_NAMES.into_iter().zip(styles).map(format_style).collect();
        let template = "## @ @\n\n@ @ <span class=\"mark\">@ @ @ @ @</span> @ @ @ @\n\n::: note @\n@ @ @ @ @ @\n\n### @\n\n- @ @\n:::\n\n\
            > @ @ @ @ @ @ @ @\n\n::: aside\n@ @ @ @ @\n\n| @ | @ |\n|-|-|\n| @ @ | @ |\n:::\n\n```\n@ @\n```\n\n".repeat(3);
        let words: Vec<_> = (0..template.matches('@').count()).map(|index| format!("w{index}x")).collect();
        let text: String = template.split('@').zip(words.iter().map(String::as_str).chain([""])).flat_map(<[_; 2]>::from).collect();
        let theme = format!("{{ preset: {preset}, styles: {{ {} }} }}", styles.join(", "));
        let layout = Layout::new(&create_book(&format!("columns: {column_count}"), &theme, &format!("# Title\n\n{text}")));
        prop_assert!(layout.findings.is_empty(), "{:?}", layout.findings);

        let printed_text = layout.collect_element_texts().concat().replace(' ', "");
        prop_assert_eq!(words.iter().find(|word| !printed_text.contains(word.as_str())), None);
        let overlap = layout.find_overlapping_words();
        prop_assert!(overlap.is_none(), "{overlap:?}");
        for word in layout.pages.iter().flat_map(|page| &page.words) {
            prop_assert!(word.bounds.left() > 20.0 && word.bounds.right() < 400.0 && word.baseline < 585.0, "{word:?}");
        }
    }
}
