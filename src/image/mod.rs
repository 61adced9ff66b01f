//! Image files: format detection, sanitising, decoding, resampling, orientation and colour profiles.
//!
//! An [`ImageAsset`] is sanitised when it is constructed, so no writer has access to the original bytes.

mod asset;
mod cmyk;
mod color;
mod contour;
mod data_url;
mod encode;
mod memory;
mod metadata;
mod orientation;
mod raster;
mod resample;
mod scaled_cache;
mod svg;
mod web;

pub use asset::{
    DecodedImage, ImageAsset, ImageFormat, has_image_extension, has_unsupported_metadata, sanitize_image,
};
pub use cmyk::{Cmyk, CmykConverter, OutputProfile, decode_srgb};
pub use color::IccProfile;
pub use contour::Contour;
pub use data_url::{decode_data_url, sanitize_data_urls};
pub use encode::JpegQuality;
pub use orientation::get_orientation_transform;
pub use raster::{ColorModel, EncodedJpeg, Raster};
pub use resample::ResampledImage;
pub use scaled_cache::ScaledImageCache;
pub use svg::{LinkedFile, SanitizeContext, SvgFonts};
pub use web::{MAX_WEB_WIDTH, WebImage};

use crate::finding::{Code, Severity};
use crate::source::limits::{MAX_FILE_BYTES, MAX_IMAGE_PIXELS};

/// A font or an image cannot be used.
pub static BAD_ARTWORK: Code = Code {
    name: "bad-artwork",
    severity: Severity::Error,
    explanation: "A font or an image is damaged, is too large, or is in a format that cannot be printed, or from \
        which the metadata cannot be removed.\n\n\
        Fonts are TrueType or OpenType files (`.ttf`, `.otf`), not web fonts. Images are PNG, JPEG, \
        GIF, WebP or SVG. Export the file again from the program that made it.",
};

/// The codes that this module declares.
pub static CODES: &[&Code] = &[&BAD_ARTWORK];

/// Why an image cannot be sanitised or decoded.
#[derive(Debug, Clone, thiserror::Error)]
pub enum ImageError {
    /// The content matches no [`ImageFormat`].
    #[error("unknown image format, expected PNG, JPEG, GIF, WebP or SVG")]
    UnknownFormat,
    /// The content violates its format.
    #[error("the file is malformed: {0}")]
    Malformed(String),
    /// The pixel count exceeds [`MAX_IMAGE_PIXELS`].
    #[error("the image exceeds the limit of {} million pixels", MAX_IMAGE_PIXELS / 1_000_000)]
    TooManyPixels,
    /// An SVG exceeds [`MAX_FILE_BYTES`] once its references are expanded.
    #[error("the SVG exceeds the limit of {} MB once its references are expanded", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// Elements, or images within SVGs, are nested beyond the given limit.
    #[error("the nesting depth exceeds the limit of {0}")]
    TooDeep(usize),
}

impl ImageError {
    fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}
