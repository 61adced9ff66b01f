//! Reduced copies of images for browsers, in sRGB and in their displayed orientation.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use ::image::codecs::webp::WebPDecoder;

use super::memory::BoundedCache;
use super::resample::{PROXY_WIDTH, ResampledImage};
use super::{ColorModel, ImageAsset, ImageFormat, JpegQuality, Raster};

/// The width of the largest copy, in pixels.
pub const MAX_WEB_WIDTH: u32 = PROXY_WIDTH;
const MAX_COPY_CACHE_BYTES: usize = 128 << 20;

/// Keyed by content hash and width, so that `serve` does not encode the images again after each edit.
static COPIES: LazyLock<BoundedCache<(u64, u32), Option<WebImage>>> =
    LazyLock::new(|| BoundedCache::new(MAX_COPY_CACHE_BYTES));

/// An image file for browsers.
#[derive(Debug, Clone)]
pub struct WebImage {
    /// Its content.
    pub bytes: Arc<[u8]>,
    /// Its format.
    pub format: ImageFormat,
    /// Its displayed width, in pixels.
    pub width: u32,
}

impl ImageAsset {
    /// Returns the sanitised original.
    pub fn to_web_image(&self) -> WebImage {
        WebImage { bytes: self.bytes.clone(), format: self.format, width: self.size.0 }
    }

    /// Returns a copy that is `required_width` pixels wide. Returns the original if that is about as wide, is animated,
    /// takes fewer bytes or cannot be decoded.
    pub fn resample_for_web(&self, required_width: u32) -> WebImage {
        let width = self.select_reduced_width(required_width as f32).filter(|_| !self.may_be_animated());
        let copy = width.and_then(|width| {
            COPIES.get_or_compute((self.hash_content(), width), || {
                let copy = self.encode_web_copy(width).filter(|copy| copy.bytes.len() < self.bytes.len());
                let byte_count = copy.as_ref().map_or(0, |copy| copy.bytes.len());
                (copy, byte_count)
            })
        });
        copy.unwrap_or_else(|| self.to_web_image())
    }

    fn encode_web_copy(&self, width: u32) -> Option<WebImage> {
        let ResampledImage { mut raster, is_photo } = self.resample_to_width(width)?;
        if raster.needs_normalizing() || raster.color_model == ColorModel::Cmyk {
            raster = Raster::from_pixmap(raster.to_oriented_pixmap()?);
        }
        let (bytes, format) = if is_photo && !raster.is_translucent() {
            (raster.encode_jpeg(JpegQuality::Screen)?, ImageFormat::Jpeg)
        } else {
            (raster.encode_png(png::Compression::Balanced).ok()?, ImageFormat::Png)
        };
        Some(WebImage { bytes: bytes.into(), format, width })
    }

    fn may_be_animated(&self) -> bool {
        let reader = Cursor::new(&*self.bytes);
        match self.format {
            ImageFormat::Gif | ImageFormat::Svg => true,
            ImageFormat::Png => {
                png::Decoder::new(reader).read_info().is_ok_and(|png| png.info().is_animated())
            }
            ImageFormat::Webp => WebPDecoder::new(reader).is_ok_and(|webp| webp.has_animation()),
            ImageFormat::Jpeg => false,
        }
    }
}
