//! SVGs print as a browser draws them.

use tiny_skia::Pixmap;

use super::fixtures::*;
use crate::support::pdf::load_pdf;
use crate::support::sandbox::Sandbox;

const XHTML: &str = r#"xmlns="http://www.w3.org/1999/xhtml""#;

fn build_svg(attributes: &str, content: &str) -> Sandbox {
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{content}</svg>"#);
    build_book(&[("a.svg".into(), svg.into())])
}

/// Renders `content` at one pixel per user unit. The `viewBox` includes the bleed that a back always covers.
fn render_svg(content: &str) -> Pixmap {
    load_card_back(&build_svg(r#"viewBox="-6.25 -6.25 112.5 112.5""#, content), 0)
}

/// The left, top, right and bottom edges of the pixels that are not white.
fn measure_bounds(pixmap: &Pixmap) -> [u32; 4] {
    let points = (0..100).flat_map(|x| (0..100).map(move |y| (x, y)));
    let painted = points.filter(|&(x, y)| get_color(pixmap, x, y).iter().any(|&level| level < 200));
    painted.fold([100, 100, 0, 0], |[left, top, right, bottom], (x, y)| {
        [left.min(x), top.min(y), right.max(x), bottom.max(y)]
    })
}

#[test]
fn custom_properties_and_modern_selectors_are_resolved() {
    let back = render_svg(
        r##"<style>
          :root { --main: var(--red); --red: #f00 }
          g > rect:nth-child(2n + 1):not(.plain) { fill: var(--main) }
          .plain { fill: light-dark(var(--undefined, lime), black) }
          @media (prefers-color-scheme: dark) { rect { fill: black !important } }
        </style>
        <symbol id="tile"><rect width="50" height="50" fill="var(--tile)"/></symbol>
        <g><rect width="50" height="50"/><rect class="plain" x="50" width="50" height="50"/></g>
        <use href="#tile" y="50" style="--tile: blue"/>
        <g fill="white"><path d="M50 50h50v50h-50z" style="--a: var(--a); fill: var(--a)"/></g>"##,
    );
    assert_eq!(
        [(25, 25), (75, 25), (25, 75), (75, 75)].map(|(x, y)| get_color(&back, x, y)),
        [RED, GREEN, BLUE, WHITE]
    );
}

#[test]
fn an_html_label_is_wrapped_and_centred_and_replaces_its_fallback() {
    let back = render_svg(&format!(
        r#"<switch><foreignObject width="100%" height="100%" requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility">
          <div {XHTML} style="display: flex; align-items: unsafe center; justify-content: unsafe center; width: 50px;
            height: 1px; padding-top: 60px; margin-left: 30px"><div style="font-size: 0; text-align: center"><div
            style="display: inline-block; font-size: 12px; line-height: 1.2">Hold the <b>bridge</b></div></div></div>
        </foreignObject><rect width="100" height="100"/></switch>"#
    ));
    let [left, top, right, bottom] = measure_bounds(&back);
    assert!(
        (left + right).abs_diff(110) <= 3 && (35..=50).contains(&(right - left)),
        "x from {left} to {right}"
    );
    assert!(
        (top + bottom).abs_diff(121) <= 4 && (22..=29).contains(&(bottom - top)),
        "y from {top} to {bottom}"
    );
}

#[test]
fn an_unstyled_html_label_starts_at_the_corner_of_its_box() {
    let label = format!(
        r#"<foreignObject x="20" y="30" width="70" height="30"><div {XHTML}>HILL</div></foreignObject>"#
    );
    let [left, top, _, bottom] = measure_bounds(&render_svg(&label));
    assert!(
        (20..=22).contains(&left) && (32..=35).contains(&top) && (43..=45).contains(&bottom),
        "{left} {top} {bottom}"
    );
}

#[test]
fn an_svg_without_a_size_is_neither_stretched_nor_cropped() {
    let relative = r#"width="100%" height="100%""#;
    let small = build_svg(relative, r#"<circle cx="150" cy="75" r="30"/>"#);
    assert!(small.read_file("out/a.html").contains(r#"width="300" height="150""#));
    let [left, top, right, bottom] = measure_bounds(&load_card_back(&small, 0));
    assert!((right - left).abs_diff(bottom - top) <= 1 && right > left + 30, "{left} {top} {right} {bottom}");

    let large = build_svg(relative, r#"<rect width="800" height="600"/>"#);
    assert!(large.read_file("out/a.svg").contains(r#"width="800" height="600"><rect"#));
}

#[test]
fn a_translucent_shape_hides_its_fill_under_its_stroke() {
    let shape = r#"<rect x="20" y="20" width="60" height="60" fill="red" stroke="blue" stroke-width="20" opacity=".5"/>"#;
    let sandbox = build_svg(r#"width="100" height="100""#, shape);
    let pdf = load_pdf(&sandbox, "book.pdf");
    assert!(
        list_xobjects(&pdf, "Form").is_empty(),
        "separate fill and stroke operators would blend with each other"
    );
    assert_eq!(list_xobjects(&pdf, "Image").len(), 2, "the colours and the soft mask");
    assert_color(get_color(&load_card_back(&sandbox, 0), 25, 50), [128, 128, 255], "stroke over fill");
}
