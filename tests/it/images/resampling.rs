//! Images are reduced to the size at which each output shows them.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use lopdf::Stream;
use moxcms::ColorProfile;

use super::fixtures::*;
use crate::support::pdf::load_pdf;
use crate::support::sandbox::Sandbox;

const SETTINGS: &str = "title: T\npage: { size: letter, columns: 1 }\n";

fn encode_image(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// An image with film grain, whose left half is red and whose right half is blue.
fn create_photo(width: u32, height: u32) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(width, height, |x, _| {
        let level = random.u8(190..211);
        Rgb(if x < width / 2 { [level, 40, 40] } else { [40, 40, level] })
    })
}

fn build_chapter(settings: &str, text: &str, files: &[(&str, &[u8])]) -> Sandbox {
    let sandbox =
        Sandbox::new().with_file("book.yaml", settings).with_file("a.md", format!("# A\n\n{text}\n"));
    let sandbox = files.iter().fold(sandbox, |sandbox, (name, bytes)| sandbox.with_file(name, bytes));
    sandbox.build(&[]);
    sandbox
}

fn get_name(stream: &Stream, key: &str) -> String {
    String::from_utf8_lossy(stream.dict.get(key.as_bytes()).unwrap().as_name().unwrap()).into()
}

/// The width and the filter of each image of the PDF at `path`, soft masks included.
fn list_pdf_images(sandbox: &Sandbox, path: &str) -> Vec<(i64, String)> {
    let get_width = |stream: &Stream| stream.dict.get(b"Width").unwrap().as_i64().unwrap();
    let pdf = load_pdf(sandbox, path);
    list_xobjects(&pdf, "Image")
        .into_iter()
        .map(|image| (get_width(image), get_name(image, "Filter")))
        .collect()
}

fn list_book_widths(sandbox: &Sandbox) -> Vec<i64> {
    list_pdf_images(sandbox, BOOK_PATH).into_iter().map(|(width, _)| width).collect()
}

const BOOK_PATH: &str = "book.pdf";

#[test]
fn the_largest_use_and_the_settings_select_the_width() {
    let photo = encode_image(create_photo(1600, 100), ImageFormat::Jpeg);
    let text = "![](p.jpg){width=2in}\n\n![](p.jpg){width=3in}";
    for (settings, expected_width) in [
        ("", 450),
        ("page: { edition: print }", 900),
        ("color: { space: cmyk }", 900),
        ("images: { ppi: 100 }", 300),
        ("images: { ppi: 450 }", 1600),
        ("images: { ppi: 1200 }", 1600),
        ("images: { resample: false }", 1600),
    ] {
        let sandbox = build_chapter(&format!("title: T\n{settings}\n"), text, &[("p.jpg", &photo)]);
        assert_eq!(list_book_widths(&sandbox), [expected_width], "settings: {settings}");
    }
}

#[test]
fn cards_have_print_resolution_in_the_screen_edition() {
    let sandbox = Sandbox::new()
        .with_file("book.yaml", "title: T\ndecks:\n  d: { size: 2x2in, bleed: 0 }\n")
        .with_file("data/d.csv", "name,back\nc,p.jpg\n")
        .with_file("p.jpg", encode_image(create_photo(900, 900), ImageFormat::Jpeg));
    sandbox.build(&[]);
    // A back extends 0.125in past each cut.
    assert_eq!(list_pdf_images(&sandbox, "cards/d.pdf"), [(675, "DCTDecode".into())]);
}

#[test]
fn photos_become_jpeg_and_line_art_stays_lossless() {
    let photo = create_photo(1000, 100);
    let line_art = RgbImage::from_fn(1000, 100, |x, y| Rgb(if (x + y) % 50 < 3 { [0; 3] } else { WHITE }));
    // The invisible pixels are green, which must not tint the edge.
    let cutout = RgbaImage::from_fn(1000, 100, |x, y| {
        let [red, green, blue] = photo.get_pixel(x, y).0;
        Rgba(if x < 340 { [red, green, blue, 255] } else { [0, 255, 0, 0] })
    });
    let files = [DynamicImage::from(photo), line_art.into(), cutout.into()]
        .map(|image| encode_image(image, ImageFormat::Png));
    let text = "![](0.png){width=2in}\n\n![](1.png){width=2in}\n\n![](2.png){width=2in}";
    let sandbox =
        build_chapter(SETTINGS, text, &[("0.png", &files[0]), ("1.png", &files[1]), ("2.png", &files[2])]);
    let expected =
        ["DCTDecode", "FlateDecode", "FlateDecode", "DCTDecode"].map(|filter| (300, filter.to_owned()));
    assert_eq!(list_pdf_images(&sandbox, BOOK_PATH), expected);
    let pdf = load_pdf(&sandbox, BOOK_PATH);
    let cutout = list_xobjects(&pdf, "Image")[3];
    assert!(cutout.dict.has(b"SMask"));
    assert_color(
        image::load_from_memory(&cutout.content).unwrap().to_rgb8().get_pixel(101, 8).0,
        [200, 40, 40],
        "edge",
    );
}

#[test]
fn a_cmyk_jpeg_keeps_its_inks() {
    let mut file = Vec::new();
    let samples = [255, 0, 255, 0].repeat(1000 * 100);
    jpeg_encoder::Encoder::new(&mut file, 100)
        .encode(&samples, 1000, 100, jpeg_encoder::ColorType::Cmyk)
        .unwrap();
    let sandbox = build_chapter(SETTINGS, "![](p.jpg){width=2in}", &[("p.jpg", &file)]);
    assert_eq!(list_pdf_images(&sandbox, BOOK_PATH), [(300, "DCTDecode".into())]);
    let pdf = load_pdf(&sandbox, BOOK_PATH);
    let image = list_xobjects(&pdf, "Image")[0];
    assert_eq!(get_name(image, "ColorSpace"), "DeviceCMYK");
    assert_color(
        image::load_from_memory(&image.content).unwrap().to_rgb8().get_pixel(9, 9).0,
        GREEN,
        "cyan and yellow",
    );
}

#[test]
fn orientation_and_profile_survive() {
    let profile = ColorProfile::new_display_p3().encode().unwrap();
    // Orientation 6 turns the left half to the top.
    let photo = add_metadata(
        encode_image(create_photo(100, 1000), ImageFormat::Jpeg),
        Some(create_exif(6)),
        Some(profile),
    );
    let sandbox = build_chapter(SETTINGS, "![](p.jpg){width=2in}", &[("p.jpg", &photo)]);
    assert_eq!(list_book_widths(&sandbox), [30]);
    let pdf = load_pdf(&sandbox, BOOK_PATH);
    assert!(list_xobjects(&pdf, "Image")[0].dict.get(b"ColorSpace").unwrap().as_array().is_ok());
    let copy = image::open(sandbox.path("out/p-576w.jpeg")).unwrap().to_rgb8();
    assert_eq!(copy.dimensions(), (576, 58));
    assert_color(copy.get_pixel(100, 8).0, [218, 0, 24], "Display P3 red in sRGB");
}

#[test]
fn the_site_has_web_sizes_and_only_linked_originals() {
    let [photo, small_photo] =
        [2000, 800].map(|width| encode_image(create_photo(width, 100), ImageFormat::Png));
    let text = "![](a.png)\n\n[![](b.png)](b.png)\n\n![](c.png)";
    let sandbox =
        build_chapter(SETTINGS, text, &[("a.png", &photo), ("b.png", &photo), ("c.png", &small_photo)]);
    let html = sandbox.read_file("out/a.html");
    let expected = r#"src="a-1344w.jpeg" srcset="a-672w.jpeg 672w, a-1344w.jpeg 1344w" sizes="(max-width: 672px) 100vw, 672px""#;
    assert!(html.contains(expected) && html.contains(r#"<img src="c.png" alt"#), "{html}");
    assert!(!sandbox.path("out/a.png").exists());
    assert_eq!(image::image_dimensions(sandbox.path("out/a-672w.jpeg")).unwrap(), (672, 34));
    assert_eq!(image::image_dimensions(sandbox.path("out/b.png")).unwrap(), (2000, 100));
}
