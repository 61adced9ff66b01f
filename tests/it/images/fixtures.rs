//! Generates image files, and reads images back from the outputs.

use std::io::Cursor;

use base64::Engine;
use image::{ImageFormat, Rgb, RgbImage};
use img_parts::{DynImage, ImageEXIF, ImageICC};
use lopdf::{Document, Stream};
use tiny_skia::Pixmap;

use crate::support::sandbox::Sandbox;

pub(super) const RED: [u8; 3] = [255, 0, 0];
pub(super) const GREEN: [u8; 3] = [0, 255, 0];
pub(super) const BLUE: [u8; 3] = [0, 0, 255];
pub(super) const WHITE: [u8; 3] = [255; 3];

/// A 48×32 image whose quadrants, in reading order, have `colors`.
pub(super) fn encode_quadrants(colors: [[u8; 3]; 4], format: ImageFormat) -> Vec<u8> {
    let image = RgbImage::from_fn(48, 32, |x, y| Rgb(colors[(x / 24 + y / 16 * 2) as usize]));
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Little-endian Exif data with `orientation` and the artist `SECRET-exif`.
pub(super) fn create_exif(orientation: u8) -> Vec<u8> {
    let orientation_entry = [0x12, 0x01, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0];
    let artist_entry = [0x3b, 0x01, 2, 0, 12, 0, 0, 0, 38, 0, 0, 0];
    [&b"II*\0\x08\0\0\0\x02\0"[..], &orientation_entry, &artist_entry, &[0; 4], b"SECRET-exif\0"].concat()
}

pub(super) fn add_metadata(file: Vec<u8>, exif: Option<Vec<u8>>, profile: Option<Vec<u8>>) -> Vec<u8> {
    let mut image = DynImage::from_bytes(file.into()).unwrap().unwrap();
    image.set_exif(exif.map(Into::into));
    image.set_icc_profile(profile.map(Into::into));
    image.encoder().bytes().into()
}

pub(super) fn encode_data_url(file: &[u8]) -> String {
    format!("data:image/jpeg;base64,{}", base64::engine::general_purpose::STANDARD.encode(file))
}

/// An SVG of `width` by `height` that the image at `url` is stretched to fill.
pub(super) fn wrap_in_svg(url: &str, width: u32, height: u32) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">
        <image href="{url}" width="{width}" height="{height}" preserveAspectRatio="none"/></svg>"#
    )
}

/// A built book that shows each of `files` in a chapter, and as the back of a card named `c<index>`.
pub(super) fn build_book(files: &[(String, Vec<u8>)]) -> Sandbox {
    let rows: String =
        files.iter().enumerate().map(|(index, (name, _))| format!("c{index},{name}\n")).collect();
    let figures: String = files.iter().map(|(name, _)| format!("![]({name})\n\n")).collect();
    let sandbox = Sandbox::new()
        .with_file("book.yaml", "title: T\ndecks:\n  d: { size: 2x2in, also: png, dpi: 50, bleed: 0 }\n")
        .with_file("data/d.csv", format!("name,back\n{rows}"))
        .with_file("a.md", format!("# A\n\n{figures}"));
    let sandbox = files.iter().fold(sandbox, |sandbox, (name, bytes)| sandbox.with_file(name, bytes));
    sandbox.assert_findings(&[]);
    sandbox.build(&[]);
    sandbox
}

/// The 100×100 PNG of the card back that shows the file at `index`.
pub(super) fn load_card_back(sandbox: &Sandbox, index: usize) -> Pixmap {
    Pixmap::load_png(sandbox.path(&format!("out/cards/d/png/c{index}.back.png"))).unwrap()
}

pub(super) fn get_color(pixmap: &Pixmap, x: u32, y: u32) -> [u8; 3] {
    let pixel = pixmap.pixel(x, y).unwrap();
    [pixel.red(), pixel.green(), pixel.blue()]
}

#[track_caller]
pub(super) fn assert_color(actual: [u8; 3], expected: [u8; 3], label: &str) {
    let is_close = actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= 6);
    assert!(is_close, "{label}: expected {expected:?}, found {actual:?}");
}

/// The XObjects of `subtype`, in the order in which the book shows them.
pub(super) fn list_xobjects<'a>(pdf: &'a Document, subtype: &str) -> Vec<&'a Stream> {
    let has_subtype = |stream: &&Stream| {
        stream.dict.get(b"Subtype").and_then(|name| name.as_name()).ok() == Some(subtype.as_bytes())
    };
    pdf.objects.values().filter_map(|object| object.as_stream().ok()).filter(has_subtype).collect()
}
