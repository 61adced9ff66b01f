//! ICC profiles and PNG gamma.

use image::ImageFormat;
use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::png::{Png, PngChunk};
use lopdf::{Document, Stream};
use moxcms::ColorProfile;

use super::fixtures::*;
use crate::support::pdf::load_pdf;

const PROFILED_GREEN: [u8; 3] = [40, 160, 60];

/// An 8×8 Adobe CMYK JPEG in full cyan and yellow. The `image` crate encodes no CMYK.
pub(super) fn encode_cmyk_jpeg() -> Vec<u8> {
    // With a quantiser of 8, a block's DC coefficient is its inverted sample minus 128: -128 or 127.
    // The DC codes are `00` (7 bits follow) and `01` (8 bits follow), and `0` ends a block.
    let (full_ink, no_ink) = ("01 01111111 0", "00 1111111 0");
    let bits = [full_ink, no_ink, full_ink, no_ink, "111111"].concat().replace(' ', "");
    let scan = (0..6).flat_map(|index| match u8::from_str_radix(&bits[index * 8..][..8], 2).unwrap() {
        0xff => vec![0xff, 0],
        byte => vec![byte],
    });
    let segments = [
        (markers::APP14, b"Adobe\0\x64\0\0\0\0\0".to_vec()),
        (markers::DQT, [&[0][..], &[8; 64]].concat()),
        (markers::SOF0, vec![8, 0, 8, 0, 8, 4, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0, 4, 0x11, 0]),
        (markers::DHT, [&[0x00, 0, 2][..], &[0; 14], &[7, 8]].concat()),
        (markers::DHT, [&[0x10, 1][..], &[0; 15], &[0]].concat()),
    ];
    let mut jpeg = Jpeg::from_bytes(b"\xff\xd8\xff\xd9"[..].into()).unwrap();
    jpeg.segments_mut()
        .extend(segments.map(|(marker, contents)| JpegSegment::new_with_contents(marker, contents.into())));
    let header = vec![4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0];
    let entropy: Vec<_> = scan.chain([0xff, markers::EOI]).collect();
    jpeg.segments_mut().push(JpegSegment::new_with_entropy(markers::SOS, header.into(), entropy.into()));
    jpeg.encoder().bytes().into()
}

/// A CMYK profile in which full cyan and yellow is [`PROFILED_GREEN`], and the other corners are white.
fn create_cmyk_profile() -> Vec<u8> {
    let identity_curve: Vec<u8> = (0..=255).collect();
    let matrix = [1u32, 0, 0, 0, 1, 0, 0, 0, 1].map(|number| (number << 16).to_be_bytes()).concat();
    let lab_corners: Vec<u8> =
        (0..16).flat_map(|inks| if inks == 0b1010 { [148, 79, 169] } else { [255, 128, 128] }).collect();
    let table = [
        &b"mft1\0\0\0\0\x04\x03\x02\0"[..],
        &matrix,
        &identity_curve.repeat(4),
        &lab_corners,
        &identity_curve.repeat(3),
    ]
    .concat();
    let mut profile = [&[0; 8][..], b"\x02\x10\0\0prtrCMYKLab ", &[0; 12], b"acsp", &[0; 28]].concat();
    profile.extend([0xf6d6u32, 0x1_0000, 0xd32d].map(u32::to_be_bytes).concat());
    profile.resize(128, 0);
    profile.extend([1, u32::from_be_bytes(*b"A2B0"), 144, table.len() as u32].map(u32::to_be_bytes).concat());
    profile.extend(table);
    let length = profile.len() as u32;
    profile[..4].copy_from_slice(&length.to_be_bytes());
    profile
}

fn read_profile(pdf: &Document, image: &Stream) -> Vec<u8> {
    let color_space = image.dict.get(b"ColorSpace").unwrap().as_array().unwrap();
    assert_eq!(color_space[0].as_name().unwrap(), b"ICCBased");
    pdf.dereference(&color_space[1]).unwrap().1.as_stream().unwrap().decompressed_content().unwrap()
}

#[test]
fn a_cmyk_jpeg_keeps_its_inks_and_its_profile() {
    let (jpeg, profile) = (encode_cmyk_jpeg(), create_cmyk_profile());
    let profiled = add_metadata(jpeg.clone(), None, Some(profile.clone()));
    let svg = wrap_in_svg("profiled.jpg", 9, 9);
    let sandbox = build_book(&[
        ("profiled.jpg".into(), profiled),
        ("plain.jpg".into(), jpeg.clone()),
        ("nested.svg".into(), svg.into()),
    ]);
    for (index, expected) in [PROFILED_GREEN, GREEN, PROFILED_GREEN].into_iter().enumerate() {
        assert_color(get_color(&load_card_back(&sandbox, index), 50, 50), expected, &format!("file {index}"));
    }
    let pdf = load_pdf(&sandbox, "book.pdf");
    let images = list_xobjects(&pdf, "Image");
    assert_eq!([&images[0].content, &images[1].content], [&jpeg, &jpeg]);
    assert_eq!(read_profile(&pdf, images[0]), profile);
    assert_eq!(images[1].dict.get(b"ColorSpace").unwrap().as_name().unwrap(), b"DeviceCMYK");
    assert_eq!(images[0].dict.get(b"Decode").unwrap().as_array().unwrap()[..2], [1.into(), 0.into()]);
}

#[test]
fn an_rgb_profile_is_embedded_once_and_applied_to_png_cards() {
    let profile = ColorProfile::new_adobe_rgb().encode().unwrap();
    let files = [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP].map(|format| {
        let file = add_metadata(encode_quadrants([[100, 160, 80]; 4], format), None, Some(profile.clone()));
        (format!("a.{}", format.extensions_str()[0]), file)
    });
    let sandbox = build_book(&files);
    let pdf = load_pdf(&sandbox, "book.pdf");
    let images = list_xobjects(&pdf, "Image");
    for (index, (name, _)) in files.iter().enumerate() {
        assert_color(get_color(&load_card_back(&sandbox, index), 50, 50), [55, 161, 73], name);
        assert_eq!(read_profile(&pdf, images[index]), profile, "{name}");
        assert_eq!(
            images[index].dict.get(b"ColorSpace").unwrap(),
            images[0].dict.get(b"ColorSpace").unwrap()
        );
    }
}

#[test]
fn png_gamma_is_applied_and_an_invalid_profile_is_ignored() {
    let gray = encode_quadrants([[55; 3]; 4], ImageFormat::Png);
    let mut linear = Png::from_bytes(gray.clone().into()).unwrap();
    linear.chunks_mut().insert(1, PngChunk::new(*b"gAMA", 100_000u32.to_be_bytes().to_vec().into()));
    let sandbox = build_book(&[
        ("linear.png".into(), linear.encoder().bytes().into()),
        ("damaged.png".into(), add_metadata(gray.clone(), None, Some(vec![7; 200]))),
        ("mismatched.png".into(), add_metadata(gray, None, Some(create_cmyk_profile()))),
    ]);
    for (index, level) in [128, 55, 55].into_iter().enumerate() {
        assert_color(
            get_color(&load_card_back(&sandbox, index), 50, 50),
            [level; 3],
            &format!("file {index}"),
        );
    }
    let pdf = load_pdf(&sandbox, "book.pdf");
    let has_profile = |image: &Stream| image.dict.get(b"ColorSpace").unwrap().as_array().is_ok();
    assert_eq!(
        list_xobjects(&pdf, "Image").into_iter().map(has_profile).collect::<Vec<_>>(),
        [true, false, false]
    );
}

#[test]
fn sixteen_bit_samples_keep_their_high_byte() {
    let mut file = std::io::Cursor::new(Vec::new());
    let image = image::ImageBuffer::from_pixel(4, 4, image::Rgb([0x20f0u16, 0x80f0, 0xe010]));
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    let sandbox = build_book(&[("deep.png".into(), file.into_inner())]);
    assert_eq!(get_color(&load_card_back(&sandbox, 0), 50, 50), [0x20, 0x80, 0xe0]);
}
