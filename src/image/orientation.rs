//! Exif orientation: the rotation or reflection that a viewer applies to the stored pixels.

use ::image::metadata::Orientation;
use img_parts::{Bytes, ImageEXIF};
use tiny_skia::Transform;

pub(super) fn read_orientation(container: &impl ImageEXIF) -> Orientation {
    container.exif().map_or(Orientation::NoTransforms, |exif| parse_orientation(&exif))
}

pub(super) fn parse_orientation(exif: &[u8]) -> Orientation {
    Orientation::from_exif_chunk(exif).unwrap_or(Orientation::NoTransforms)
}

/// Exif data whose only tag is `orientation`. The default orientation needs none.
pub(super) fn encode_orientation(orientation: Orientation) -> Option<Bytes> {
    /// A big-endian TIFF header and a directory of one entry (tag 0x0112, one SHORT), up to the value's low byte.
    const PREFIX: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    (orientation != Orientation::NoTransforms)
        .then(|| [PREFIX, &[orientation.to_exif()], &[0; 6]].concat().into())
}

/// Whether the displayed width is the stored height.
pub(super) fn swaps_axes(orientation: Orientation) -> bool {
    get_orientation_transform(orientation).sx == 0.0
}

/// Maps the unit square of the stored pixels to that of the displayed image, with y pointing down.
pub fn get_orientation_transform(orientation: Orientation) -> Transform {
    let [sx, ky, kx, sy, tx, ty] = match orientation {
        Orientation::NoTransforms => [1, 0, 0, 1, 0, 0],
        Orientation::FlipHorizontal => [-1, 0, 0, 1, 1, 0],
        Orientation::Rotate180 => [-1, 0, 0, -1, 1, 1],
        Orientation::FlipVertical => [1, 0, 0, -1, 0, 1],
        Orientation::Rotate90FlipH => [0, 1, 1, 0, 0, 0],
        Orientation::Rotate90 => [0, 1, -1, 0, 1, 0],
        Orientation::Rotate270FlipH => [0, -1, -1, 0, 1, 1],
        Orientation::Rotate270 => [0, -1, 1, 0, 0, 1i8],
    }
    .map(f32::from);
    Transform::from_row(sx, ky, kx, sy, tx, ty)
}
