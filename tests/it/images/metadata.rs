//! Metadata is removed on every route by which an image is published.

use std::sync::LazyLock;

use base64::Engine;
use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat, ImageReader};
use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::png::{Png, PngChunk};
use img_parts::riff::{RiffChunk, RiffContent};
use img_parts::webp::WebP;
use regex::Regex;

use super::fixtures::*;
use crate::support::output_text::{find_files_containing, list_files};
use crate::support::pdf::load_pdf;
use crate::support::sandbox::Sandbox;

static PROFILE: LazyLock<Vec<u8>> =
    LazyLock::new(|| moxcms::ColorProfile::new_display_p3().encode().unwrap());

fn encode_clean_file(format: ImageFormat) -> Vec<u8> {
    encode_quadrants([RED, GREEN, BLUE, WHITE], format)
}

/// An image with the word `SECRET` in every kind of metadata that `format` has.
fn encode_marked_file(format: ImageFormat) -> Vec<u8> {
    let mut file = encode_clean_file(format);
    if format != ImageFormat::Gif {
        file = add_metadata(file, Some(create_exif(6)), Some(PROFILE.clone()));
    }
    let mut file: Vec<u8> = match format {
        ImageFormat::Jpeg => {
            // A comment after the scan, where a progressive file may have one.
            file.splice(file.len() - 2..file.len() - 2, *b"\xff\xfe\0\x08SECRET");
            let mut jpeg = Jpeg::from_bytes(file.into()).unwrap();
            let segments: [(u8, &'static [u8]); 6] = [
                (markers::APP0, b"JFIF\0\x01\x02\0\0\x01\0\x01\x02\x01SECRET"),
                (markers::APP0, b"JFXX\0\x10SECRET-thumbnail"),
                (markers::APP1, b"http://ns.adobe.com/xap/1.0/\0SECRET-xmp"),
                (markers::APP2, b"MPF\0SECRET-preview"),
                (markers::APP13, b"Photoshop 3.0\0SECRET-iptc"),
                (markers::COM, b"SECRET-comment"),
            ];
            let segments =
                segments.map(|(marker, contents)| JpegSegment::new_with_contents(marker, contents.into()));
            jpeg.segments_mut().splice(0..1, segments);
            jpeg.encoder().bytes().into()
        }
        ImageFormat::Png => {
            let mut png = Png::from_bytes(file.into()).unwrap();
            let chunks = [b"tEXt", b"iTXt", b"zTXt", b"mkBF"]
                .map(|kind| PngChunk::new(*kind, "Author\0SECRET".into()));
            png.chunks_mut().splice(1..1, chunks);
            let mut file: Vec<u8> = png.encoder().bytes().into();
            // An ancillary chunk with a wrong checksum, after the header chunk.
            file.splice(33..33, *b"\0\0\0\x06tEXtSECRET\0\0\0\0");
            file
        }
        ImageFormat::WebP => {
            let mut webp = WebP::from_bytes(file.into()).unwrap();
            let chunks = [b"XMP ", b"PSAI"].map(|id| RiffChunk::new(*id, RiffContent::Data("SECRET".into())));
            webp.chunks_mut().extend(chunks);
            let mut file: Vec<u8> = webp.encoder().bytes().into();
            // The XMP flag of the `VP8X` chunk.
            file[20] |= 0x04;
            file
        }
        _ => {
            [&file[..file.len() - 1], b"\x21\xfe\x06SECRET\0\x21\xff\x0bXMP DataXMP\x06SECRET\0\x3b"].concat()
        }
    };
    file.extend(b"SECRET-trailer");
    file
}

/// Every raster image that is a `data:` URL in `text`, decoded.
fn decode_data_urls(text: &str) -> Vec<Vec<u8>> {
    let pattern = Regex::new("data:image/[a-z]+;base64,([A-Za-z0-9+/=]+)").unwrap();
    pattern
        .captures_iter(text)
        .map(|url| base64::engine::general_purpose::STANDARD.decode(&url[1]).unwrap())
        .collect()
}

#[test]
fn no_route_publishes_metadata_and_none_changes_the_image() {
    for format in [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif] {
        let (file, extension) = (encode_marked_file(format), format.extensions_str()[0]);
        let url = encode_data_url(&file);
        let chapter = format!(
            "# A\n\n![](shown.{extension})\n\n![]({url})\n\n![](embeds.svg)\n\n![](art/refers.svg)\n\n\
            [File](linked.{extension}) [Misnamed](misnamed.dat) [Page](handout.html)\n"
        );
        let sandbox = Sandbox::new()
            .with_file("book.yaml", format!("title: T\ntheme: {{ cover: cover.{extension} }}\ndecks: {{ d: {{ also: png, dpi: 50 }} }}\n"))
            .with_file("data/d.csv", format!("name,image,back\nAxe,front.{extension},back.{extension}\n"))
            .with_file("a.md", chapter)
            .with_file("embeds.svg", wrap_in_svg(&url, 9, 9))
            .with_file("art/refers.svg", wrap_in_svg(&format!("../referenced.{extension}"), 9, 9))
            .with_file("handout.html", format!("<img src='{url}'>"))
            .with_file("misnamed.dat", &file)
            .with_file("templates/site/mine.css", format!("h1 {{ background: url(paper.{extension}), url({url}) }}"));
        let stems = ["shown", "linked", "cover", "front", "back", "referenced", "templates/site/paper"];
        let sandbox = stems
            .iter()
            .fold(sandbox, |sandbox, stem| sandbox.with_file(&format!("{stem}.{extension}"), &file));
        sandbox.assert_findings(&[]);
        sandbox.build(&[]);
        assert_eq!(find_files_containing(&sandbox.path("out"), "SECRET"), [] as [std::path::PathBuf; 0]);

        let published = std::fs::read(sandbox.path(&format!("out/shown.{extension}"))).unwrap();
        let outputs: Vec<_> =
            list_files(&sandbox.path("out")).iter().map(|path| std::fs::read(path).unwrap()).collect();
        let embedded: Vec<_> =
            outputs.iter().flat_map(|bytes| decode_data_urls(&String::from_utf8_lossy(bytes))).collect();
        assert_eq!(outputs.iter().filter(|bytes| **bytes == published).count(), 8, "{format:?} files");
        assert_eq!(
            embedded.iter().map(|bytes| *bytes == published).collect::<Vec<_>>(),
            [true; 4],
            "{format:?} data URLs"
        );

        let decode = |file: &[u8]| image::load_from_memory(file).unwrap();
        assert_eq!(decode(&published).into_rgb8(), decode(&encode_clean_file(format)).into_rgb8());
        if format != ImageFormat::Gif {
            let mut decoder =
                ImageReader::with_format(std::io::Cursor::new(&published), format).into_decoder().unwrap();
            assert_eq!(decoder.orientation().unwrap(), Orientation::Rotate90, "{format:?}");
            assert_eq!(decoder.icc_profile().unwrap().as_ref(), Some(&*PROFILE), "{format:?}");
        }
    }
}

#[test]
fn a_jpeg_is_not_re_encoded() {
    let clean = encode_clean_file(ImageFormat::Jpeg);
    let scan = &clean[clean.windows(2).position(|marker| marker == [0xff, markers::SOS]).unwrap()..];
    let sandbox = build_book(&[("a.jpg".into(), encode_marked_file(ImageFormat::Jpeg))]);
    assert!(std::fs::read(sandbox.path("out/a.jpg")).unwrap().ends_with(scan));
    assert!(list_xobjects(&load_pdf(&sandbox, "book.pdf"), "Image")[0].content.ends_with(scan));
}

#[test]
fn a_file_that_cannot_be_sanitised_is_an_error_and_is_not_published() {
    let marked = encode_marked_file(ImageFormat::Png);
    let sandbox = Sandbox::new()
        .with_file("a.md", "# A\n\n[Scan](scan.tif)\n\n[Cut](cut.png)\n\n[Map](map.svg)\n")
        .with_file("scan.tif", create_exif(1))
        .with_file("cut.png", &marked[..marked.len() - 40])
        .with_file("map.svg", "<svg xmlns='http://www.w3.org/2000/svg'><desc>SECRET</svg>");
    insta::assert_snapshot!(sandbox.assert_findings(&[
        "bad-artwork a.md:3",
        "bad-artwork a.md:5",
        "bad-artwork a.md:7"
    ]));
    sandbox.run(&["build", "--draft", "--out", "out"]);
    assert!(sandbox.path("out/a.html").exists());
    assert_eq!(find_files_containing(&sandbox.path("out"), "SECRET"), [] as [std::path::PathBuf; 0]);
}
