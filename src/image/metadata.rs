//! Removes metadata from raster files without re-encoding them.
//!
//! Each format has an allowlist of the parts that affect rendering, so vendor-specific parts are removed too.

use ::image::metadata::Orientation;
use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::png::PngChunk;
use img_parts::riff::RiffContent;
use img_parts::webp::WebP;
use img_parts::{Bytes, ImageEXIF};

use super::ImageError;
use super::orientation::{encode_orientation, parse_orientation, read_orientation};

/// The file without metadata, and the orientation in which a browser displays it.
type StripResult = Result<(Vec<u8>, Orientation), ImageError>;

const PNG_SIGNATURE_LENGTH: usize = 8;
const PNG_CHUNKS: [&[u8; 4]; 17] = [
    b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP", b"mDCV",
    b"cLLI", b"sBIT", b"pHYs", b"acTL", b"fcTL", b"fdAT",
];
const WEBP_CHUNKS: [&[u8; 4]; 7] = [b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP"];
const WEBP_XMP_FLAG: u8 = 0x04;
/// The loop count and the ICC profile.
const GIF_APPLICATIONS: [&[u8]; 3] = [b"NETSCAPE2.0", b"ANIMEXTS1.0", b"ICCRGBG1012"];
/// The length of the fixed fields of a JFIF or an Adobe segment.
const JPEG_APP_FIELDS_LENGTH: usize = 12;

pub(super) fn strip_jpeg(bytes: Bytes) -> StripResult {
    let mut jpeg = Jpeg::from_bytes(bytes.clone()).map_err(ImageError::malformed)?;
    let orientation = read_orientation(&jpeg);
    let mut segments = std::mem::take(jpeg.segments_mut());
    let scan = segments.pop_if(|segment| segment.has_entropy());
    let scan = scan.ok_or_else(|| ImageError::malformed("the JPEG has no scan data"))?;
    *jpeg.segments_mut() = segments.into_iter().filter_map(filter_jpeg_segment).collect();
    jpeg.set_exif(encode_orientation(orientation));

    let mut output = Vec::with_capacity(bytes.len());
    output.extend([markers::P, markers::SOI]);
    for segment in jpeg.segments() {
        segment.clone().encoder().write_to(&mut output).map_err(ImageError::malformed)?;
    }
    copy_jpeg_scans(&bytes[bytes.len() - scan.len_with_entropy()..], &mut output);
    output.extend([markers::P, markers::EOI]);
    Ok((output, orientation))
}

fn is_jpeg_metadata(marker: u8) -> bool {
    matches!(marker, markers::APP0..=markers::APP15 | markers::COM)
}

fn filter_jpeg_segment(segment: JpegSegment) -> Option<JpegSegment> {
    let (marker, contents) = (segment.marker(), segment.contents());
    let fields = contents.get(..JPEG_APP_FIELDS_LENGTH).unwrap_or_default();
    let contents = match marker {
        // The two zeros are the size of the thumbnail.
        markers::APP0 if fields.starts_with(b"JFIF\0") => [fields, &[0, 0]].concat(),
        markers::APP14 if fields.starts_with(b"Adobe") => fields.to_vec(),
        markers::APP2 if fields.starts_with(b"ICC_PROFILE\0") => return Some(segment),
        _ => return (!is_jpeg_metadata(marker)).then_some(segment),
    };
    Some(JpegSegment::new_with_contents(marker, contents.into()))
}

/// Copies `scans` up to the end-of-image marker. img-parts treats everything after the first scan header as
/// opaque, including metadata between progressive scans and appended previews or videos.
fn copy_jpeg_scans(mut scans: &[u8], output: &mut Vec<u8>) {
    while let Some(offset) = memchr::memchr(markers::P, scans) {
        let (length, is_retained) = match scans[offset + 1..] {
            [markers::P, ..] => (1, true),
            [markers::Z | markers::RST0..=markers::RST7, ..] => (2, true),
            [marker, high, low, ..] if marker != markers::EOI => {
                (2 + usize::from(u16::from_be_bytes([high, low])), !is_jpeg_metadata(marker))
            }
            _ => return output.extend_from_slice(&scans[..offset]),
        };
        let end = scans.len().min(offset + length);
        output.extend_from_slice(&scans[..if is_retained { end } else { offset }]);
        scans = &scans[end..];
    }
    output.extend_from_slice(scans);
}

pub(super) fn strip_png(mut bytes: Bytes) -> StripResult {
    let mut output = Vec::with_capacity(bytes.len());
    output.extend_from_slice(&bytes.split_to(PNG_SIGNATURE_LENGTH.min(bytes.len())));
    let mut chunks: Vec<PngChunk> = Vec::new();
    while !bytes.is_empty() && chunks.last().is_none_or(|chunk| chunk.kind() != *b"IEND") {
        let is_ancillary = bytes.get(4).is_some_and(u8::is_ascii_lowercase);
        match PngChunk::from_bytes(&mut bytes) {
            Ok(chunk) => chunks.push(chunk),
            // Browsers skip such a chunk, whereas `Png::from_bytes` rejects the file.
            Err(img_parts::Error::BadCRC) if is_ancillary => {}
            Err(error) => return Err(ImageError::malformed(error)),
        }
    }
    let exif = chunks.iter().find(|chunk| chunk.kind() == *b"eXIf");
    let orientation = exif.map_or(Orientation::NoTransforms, |chunk| parse_orientation(chunk.contents()));
    chunks.retain(|chunk| PNG_CHUNKS.contains(&&chunk.kind()));
    // Decoders read `eXIf` only before the pixel data.
    if let Some(exif) = encode_orientation(orientation) {
        chunks.insert(chunks.len().min(1), PngChunk::new(*b"eXIf", exif));
    }
    for chunk in chunks {
        chunk.encoder().write_to(&mut output).map_err(ImageError::malformed)?;
    }
    Ok((output, orientation))
}

pub(super) fn strip_webp(bytes: Bytes) -> StripResult {
    let mut output = Vec::with_capacity(bytes.len());
    let mut webp = WebP::from_bytes(bytes).map_err(ImageError::malformed)?;
    let orientation = read_orientation(&webp);
    webp.chunks_mut().retain(|chunk| WEBP_CHUNKS.contains(&&chunk.id()));
    // img-parts leaves this flag set, and decoders then reject the file for lacking the chunk.
    if let Some(header) = webp.chunks_mut().iter_mut().find(|chunk| chunk.id() == *b"VP8X")
        && let RiffContent::Data(data) = header.content_mut()
        && let [flags, rest @ ..] = &data[..]
    {
        *data = [&[flags & !WEBP_XMP_FLAG], rest].concat().into();
    }
    webp.set_exif(encode_orientation(orientation));
    webp.encoder().write_to(&mut output).map_err(ImageError::malformed)?;
    // Chromium ignores the orientation of a WebP, so print does too. Image viewers still get the tag.
    Ok((output, Orientation::NoTransforms))
}

pub(super) fn strip_gif(bytes: Bytes) -> StripResult {
    let output = copy_gif_blocks(&bytes).ok_or_else(|| ImageError::malformed("a GIF block is truncated"))?;
    Ok((output, Orientation::NoTransforms))
}

fn copy_gif_blocks(mut bytes: &[u8]) -> Option<Vec<u8>> {
    const IMAGE: u8 = 0x2c;
    const EXTENSION: u8 = 0x21;
    const GRAPHIC_CONTROL: u8 = 0xf9;
    const APPLICATION: u8 = 0xff;
    const TRAILER: u8 = 0x3b;
    let get_palette_length = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };

    let header_length = 13 + get_palette_length(*bytes.get(10)?);
    let mut output = bytes.split_off(..header_length)?.to_vec();
    loop {
        // `length` starts at the offset of the block's length-prefixed sub-blocks.
        let (mut length, is_retained) = match bytes {
            [IMAGE, ..] => (11 + get_palette_length(*bytes.get(9)?), true),
            [EXTENSION, APPLICATION, _, name @ ..] => {
                (2, GIF_APPLICATIONS.iter().any(|application| name.starts_with(application)))
            }
            [EXTENSION, label, ..] => (2, *label == GRAPHIC_CONTROL),
            _ => break,
        };
        while let sub_block_length @ 1.. = *bytes.get(length)? {
            length += 1 + usize::from(sub_block_length);
        }
        let block = bytes.split_off(..length + 1)?;
        if is_retained {
            output.extend_from_slice(block);
        }
    }
    output.push(TRAILER);
    Some(output)
}
