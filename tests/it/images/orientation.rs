//! The eight Exif orientations.

use image::ImageFormat;

use super::fixtures::*;
use crate::support::pdf::load_pdf;

/// For orientations 1 to 8: the stored quadrant that each displayed quadrant shows, in reading order.
const DISPLAYED_QUADRANTS: [[usize; 4]; 8] = [
    [0, 1, 2, 3],
    [1, 0, 3, 2],
    [3, 2, 1, 0],
    [2, 3, 0, 1],
    [0, 2, 1, 3],
    [2, 0, 3, 1],
    [3, 1, 2, 0],
    [1, 3, 0, 2],
];
const COLORS: [[u8; 3]; 4] = [RED, GREEN, BLUE, WHITE];

fn create_oriented_file(format: ImageFormat, orientation: u8) -> (String, Vec<u8>) {
    let file = add_metadata(encode_quadrants(COLORS, format), Some(create_exif(orientation)), None);
    (format!("o{orientation}.{}", format.extensions_str()[0]), file)
}

#[track_caller]
fn assert_quadrants(back: &tiny_skia::Pixmap, expected: [usize; 4], label: &str) {
    for ((x, y), stored) in [(25, 25), (75, 25), (25, 75), (75, 75)].into_iter().zip(expected) {
        assert_color(get_color(back, x, y), COLORS[stored], label);
    }
}

#[test]
fn every_orientation_is_applied_in_the_site_the_pdf_and_png_cards() {
    for format in [ImageFormat::Jpeg, ImageFormat::Png] {
        let files: Vec<_> = (1..=8).map(|orientation| create_oriented_file(format, orientation)).collect();
        let sandbox = build_book(&files);
        let (page, pdf) = (sandbox.read_file("out/a.html"), load_pdf(&sandbox, "book.pdf"));
        let forms = list_xobjects(&pdf, "Form");
        assert_eq!(forms.len(), 7, "orientation 1 needs no form");
        for (index, ((name, _), expected)) in files.iter().zip(DISPLAYED_QUADRANTS).enumerate() {
            let size = if index < 4 { r#"width="48" height="32""# } else { r#"width="32" height="48""# };
            assert!(page.contains(&format!(r#"{name}" alt="" {size}"#)), "{name} lacks {size}");
            assert_quadrants(&load_card_back(&sandbox, index), expected, name);

            let Some(form) = index.checked_sub(1).map(|index| forms[index]) else { continue };
            let operations = form.decode_content().unwrap().operations;
            let matrix: Vec<_> =
                operations[0].operands.iter().map(|number| number.as_float().unwrap()).collect();
            // The centres of the quadrants in reading order, with y pointing up.
            let centers = [(0.25, 0.75), (0.75, 0.75), (0.25, 0.25), (0.75, 0.25)];
            for (displayed, (x, y)) in centers.into_iter().zip(expected.map(|stored| centers[stored])) {
                let mapped =
                    (matrix[0] * x + matrix[2] * y + matrix[4], matrix[1] * x + matrix[3] * y + matrix[5]);
                assert_eq!(mapped, displayed, "{name}");
            }
        }
    }
}

#[test]
fn an_image_inside_an_svg_is_oriented() {
    let url = encode_data_url(&create_oriented_file(ImageFormat::Jpeg, 7).1);
    let sandbox = build_book(&[("a.svg".into(), wrap_in_svg(&url, 40, 40).into())]);
    assert_quadrants(&load_card_back(&sandbox, 0), DISPLAYED_QUADRANTS[6], "a.svg");
}
