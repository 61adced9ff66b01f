//! The geometry of zones, card shapes and the columns of handouts.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rulesmith::style::{BLACK, select_text_color};
use tiny_skia::{Pixmap, Point, Rect, Transform};

use crate::support::layout::{Layout, PageItems, Word};
use crate::support::sandbox::Sandbox;

/// Red on the left half and blue on the right.
const TWO_COLOR_SVG: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">
    <rect width="100" height="100" fill="#f00"/><rect x="100" width="100" height="100" fill="#00f"/></svg>"##;
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];

/// The bleed of a PNG or of a print shop's page, in points.
const BLEED: f32 = 9.0;

fn create_deck(settings: &str, template: &str) -> Sandbox {
    Sandbox::new()
        .with_file("book.yaml", format!("decks:\n  d: {{ from: things, footer: false, {settings} }}\n"))
        .with_file("data/things.csv", "name\nOne\n")
        .with_file("art.svg", TWO_COLOR_SVG)
        .with_file("templates/cards/d.html", template)
}

/// Renders one card at 72 dpi, and returns the colour at a position that is measured from its cut line.
fn render_card(settings: &str, template: &str) -> impl Fn(f32, f32) -> [u8; 3] + use<> {
    let sandbox = create_deck(&format!("also: png, dpi: 72, {settings}"), template);
    sandbox.build(&["--only", "cards"]);
    let file = std::fs::read_dir(sandbox.path("out/cards/d/png")).unwrap().next().unwrap().unwrap();
    let pixmap = Pixmap::load_png(file.path()).unwrap();
    move |x, y| {
        let pixel = pixmap.pixel((x + BLEED) as u32, (y + BLEED) as u32).unwrap();
        [pixel.red(), pixel.green(), pixel.blue()]
    }
}

fn find_word<'a>(page: &'a PageItems, text: &str) -> &'a Word {
    page.words.iter().find(|word| word.text == text).unwrap_or_else(|| panic!("`{text}` is not on the page"))
}

fn get_center(word: &Word) -> Point {
    Point::from_xy(word.bounds.x() + word.bounds.width() / 2.0, word.bounds.y() + word.bounds.height() / 2.0)
}

#[test]
fn later_zones_paint_over_earlier_ones_and_those_at_the_edge_bleed() {
    let get_color = render_card(
        "",
        r#"<zone width="63mm" height="100pt" background="red"></zone>
           <zone x="50pt" y="50pt" width="40pt" height="100pt" background="blue"></zone>"#,
    );
    assert_eq!([get_color(-8.0, -8.0), get_color(188.0, 99.0), get_color(49.0, 60.0)], [RED; 3]);
    assert_eq!([get_color(51.0, 51.0), get_color(89.0, 149.0)], [BLUE; 2]);
    assert_eq!([get_color(20.0, 101.0), get_color(91.0, 120.0)], [WHITE; 2]);
}

#[test]
fn an_image_is_cropped_contained_or_masked() {
    let render_zone = |attributes: &str| {
        let position = r#"x="20pt" y="20pt" width="100pt" height="100pt""#;
        render_card("", &format!(r#"<zone {position} {attributes}><img src="art.svg" alt="Art"></zone>"#))
    };
    let sample = |attributes: &str| {
        let get_color = render_zone(attributes);
        [get_color(23.0, 23.0), get_color(23.0, 70.0), get_color(117.0, 70.0), get_color(125.0, 70.0)]
    };
    assert_eq!(sample(""), [RED, RED, BLUE, WHITE]);
    assert_eq!(sample(r#"focus="left""#), [RED, RED, RED, WHITE]);
    assert_eq!(sample(r#"fit="contain""#), [WHITE, RED, BLUE, WHITE]);
    assert_eq!(sample(r#"mask="circle""#), [WHITE, RED, BLUE, WHITE]);
    assert_eq!(sample(r#"rotate="180""#), [BLUE, BLUE, RED, WHITE]);
}

#[test]
fn an_image_in_a_zone_keeps_a_size_of_its_own() {
    let get_color = render_card(
        "",
        r#"<zone x="20pt" y="20pt" width="100pt" height="40pt"><img src="art.svg" alt="Art" height="40pt"></zone>"#,
    );
    assert_eq!([28.0, 32.0, 108.0, 112.0].map(|x| get_color(x, 58.0)), [WHITE, RED, BLUE, WHITE]);
}

#[test]
fn a_lone_image_fills_a_front_and_is_cut_to_its_shape() {
    let template = r#"<img src="art.svg" alt="Art">"#;
    let get_color = render_card("", template);
    assert_eq!([get_color(-8.0, -8.0), get_color(188.0, 260.0)], [RED, BLUE]);
    let get_color = render_card("shape: circle, size: 100pt", template);
    assert_eq!([get_color(-7.0, 50.0), get_color(107.0, 50.0), get_color(0.0, 0.0)], [RED, BLUE, WHITE]);
}

#[test]
fn an_image_in_a_sentence_is_as_tall_as_the_text() {
    let sandbox = create_deck("", r#"<p>Above<br>Spend <img src="art.svg" alt="a gem"> now</p>"#);
    let page = &Layout::without_findings(&sandbox).card_pages[0];
    let [above, spend, now] = ["Above", "Spend", "now"].map(|text| find_word(page, text));
    assert!(spend.baseline - above.baseline < spend.font_size * 1.3);
    assert!((2.0..3.0).contains(&((now.bounds.left() - spend.bounds.right()) / spend.font_size)));
}

#[test]
fn circles_and_hexagons_are_staggered_without_overlap_and_their_backs_align() {
    for (settings, pitch, expected_count) in [
        ("shape: circle, size: 1in", 72.0, 90),
        ("shape: circle, size: 1.5in, bleed: 2mm", 119.3, 28),
        ("shape: hexagon, size: 2in", 144.0, 18),
        ("shape: hexagon, size: 2in, orientation: portrait", 144.0, 18),
    ] {
        let rows: String = (0..expected_count + 1).map(|index| format!("f{index},b{index}\n")).collect();
        let centered = |field| format!(r#"<zone align="center" valign="middle">{{{{ {field} }}}}</zone>"#);
        let sandbox = create_deck(&format!("back: d-back, {settings}"), &centered("name"))
            .with_file("templates/cards/d-back.html", centered("reverse"))
            .with_file("data/things.csv", format!("name,reverse\n{rows}"));
        let pages = Layout::without_findings(&sandbox).card_pages;
        // The calibration sheet comes first.
        let [fronts, backs, _, _] = &pages[2..] else { panic!("{settings}: found {} pages", pages.len()) };
        assert_eq!(fronts.words.len(), expected_count, "{settings}");
        for (index, word) in fronts.words.iter().enumerate() {
            let (front, back) = (get_center(word), get_center(find_word(backs, &format!("b{index}"))));
            // A landscape sheet is flipped about its horizontal axis.
            let errors = [(612.0 - front.x, front.y), (front.x, 612.0 - front.y)]
                .map(|(x, y)| back.distance(Point::from_xy(x, y)));
            assert!(errors[0].min(errors[1]) < 1.5, "{settings}: {front:?} and {back:?}");
            assert!(
                fronts.words[..index].iter().all(|other| get_center(other).distance(front) > pitch - 0.2)
            );
        }
    }
}

fn layout_handout(settings: &str, paragraph_count: usize) -> Vec<PageItems> {
    let paragraphs = "Each panel holds its own share of these many words.\n\n".repeat(paragraph_count);
    let sandbox = Sandbox::new()
        .with_file("book.yaml", format!("handouts:\n  h: {{ footer: false, {settings} }}\n"))
        .with_file("templates/handouts/h.md", format!("# Title\n\n{paragraphs}"));
    Layout::without_findings(&sandbox).card_pages
}

#[test]
fn no_word_of_a_tri_fold_is_near_a_fold() {
    let pages = layout_handout("folds: 2", 150);
    assert_eq!(pages.iter().map(|page| page.words.len()).sum::<usize>(), 1501);
    let mut word_counts = [0; 3];
    for word in &pages[0].words {
        let (panel_index, offset) = ((word.bounds.left() / 264.0) as usize, word.bounds.left() % 264.0);
        assert!(offset > 21.5 && offset + word.bounds.width() < 264.0 - 20.5, "{word:?}");
        word_counts[panel_index] += 1;
    }
    assert!(word_counts.iter().all(|&count| count > 100), "{word_counts:?}");
}

#[test]
fn the_columns_of_a_short_handout_are_balanced_below_its_title() {
    let page = layout_handout("columns: 2", 10).remove(0);
    let (left, right): (Vec<_>, Vec<_>) = page.words[1..].iter().partition(|word| word.bounds.left() < 306.0);
    assert_eq!((left.len(), right.len()), (50, 50));
    assert!(right[0].baseline > page.words[0].baseline + 10.0);
}

#[derive(Debug, Clone)]
struct ZoneSpec {
    bounds: Rect,
    angle: f32,
    word_count: usize,
    attributes: String,
}

fn generate_zone() -> impl Strategy<Value = ZoneSpec> {
    let select = |options: &'static [&'static str]| prop::sample::select(options);
    let attributes = (
        select(&["", "align='center'", "align='right'", "size='2.5'"]),
        select(&["", "valign='middle'", "valign='bottom'"]),
        select(&[
            "",
            "",
            "mask='circle'",
            "mask='hexagon'",
            "padding='3pt'",
            "outline='1pt white'",
            "overflow='continue'",
        ]),
    );
    let angle = prop_oneof![3 => Just(0f32), 1 => Just(90f32), 1 => -180f32..180.0];
    ((0f32..120.0, 0f32..180.0, 0.3f32..1.0, 0.2f32..1.0), angle, 1..14usize, attributes).prop_map(
        |((x, y, width_share, height_share), angle, word_count, (first, second, third))| ZoneSpec {
            bounds: Rect::from_xywh(x, y, (180.0 - x) * width_share, (252.0 - y) * height_share).unwrap(),
            angle,
            word_count,
            attributes: format!("{first} {second} {third}"),
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::default() })]

    #[test]
    fn every_word_is_inside_its_zone_and_the_card_or_is_an_overflow(zones in prop::collection::vec(generate_zone(), 1..4)) {
        let format_word = |zone_index: usize, word_index: usize| format!("z{zone_index}w{word_index}");
        let format_zone = |(index, ZoneSpec { bounds, angle, word_count, attributes }): (usize, &ZoneSpec)| {
            let words: Vec<_> = (0..*word_count).map(|word_index| format_word(index, word_index)).collect();
            let [x, y, width, height] = [bounds.x(), bounds.y(), bounds.width(), bounds.height()];
            format!("<zone x='{x}pt' y='{y}pt' width='{width}pt' height='{height}pt' rotate='{angle}' {attributes}>{}</zone>", words.join(" "))
        };
        let template: String = zones.iter().enumerate().map(format_zone).collect();
        let layout = Layout::new(&create_deck("also: shop", &template));
        let findings: Vec<_> = layout.findings.iter().filter(|finding| !finding.contains("unsafe-text")).collect();
        prop_assert!(findings.iter().all(|finding| finding.contains("overflow")), "{findings:?}");
        // The print shop's pages precede the sheet, and have one face each.
        let faces = &layout.card_pages[..layout.card_pages.len() - 1];
        let card = Rect::from_xywh(BLEED, BLEED, 180.0, 252.0).unwrap();
        let contains = |area: Rect, point: Point| crate::support::layout::contains_point(area, point.x, point.y);
        for (index, zone) in zones.iter().enumerate().filter(|_| findings.is_empty()) {
            let center = (zone.bounds.x() + zone.bounds.width() / 2.0, zone.bounds.y() + zone.bounds.height() / 2.0);
            let to_zone = Transform::from_rotate_at(-zone.angle, center.0, center.1).pre_translate(-BLEED, -BLEED);
            // An edge within 1mm of the cut line is moved onto it.
            let zone_area = zone.bounds.outset(2.9, 2.9).unwrap();
            for text in (0..zone.word_count).map(|word_index| format_word(index, word_index)) {
                let word = faces.iter().flat_map(|face| &face.words).find(|word| word.text == text);
                prop_assert!(word.is_some(), "{text} is missing");
                let (bounds, center) = word.map(|word| (word.bounds, get_center(word))).unwrap();
                let corners = [(bounds.left(), bounds.top()), (bounds.right(), bounds.bottom())].map(|(x, y)| Point::from_xy(x, y));
                // The bounds of a slanted word are larger than the word.
                for mut point in if zone.angle % 90.0 == 0.0 { corners } else { [center; 2] } {
                    prop_assert!(contains(card.outset(0.6, 0.6).unwrap(), point), "{text} is outside the card");
                    to_zone.map_point(&mut point);
                    prop_assert!(contains(zone_area, point), "{text} at {point:?} is outside its zone");
                }
            }
        }
    }
}

#[test]
fn the_stripes_of_a_table_on_a_label_are_a_tint_of_the_label() {
    let sandbox = Sandbox::new().with_file("book.yaml", "decks: { lands: { shape: hexagon } }\n").with_file(
        "data/lands.yaml",
        "- name: Bog\n  text: \"| A | B |\\n|-|-|\\n| plain | x |\\n| striped | y |\"\n",
    );
    let layout = Layout::without_findings(&sandbox);
    let [plain, striped] = ["plain", "striped"].map(|text| find_word(&layout.card_pages[0], text));
    assert_eq!(plain.color, striped.color);
    assert!(select_text_color(striped.background) == BLACK, "{:?}", striped.background);
}
