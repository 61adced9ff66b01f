//! Decodes raster images.

use std::io::Cursor;

use ::image::ImageDecoder;
use ::image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use ::image::metadata::Orientation;
use img_parts::jpeg::Jpeg;
use img_parts::{ImageEXIF, ImageICC};
use moxcms::Layout;
use tiny_skia::{ColorU8, Pixmap, PixmapPaint};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::orientation::{get_orientation_transform, parse_orientation, swaps_axes};
use super::{IccProfile, ImageError, ImageFormat};
use crate::source::limits::MAX_IMAGE_PIXELS;

/// The meaning of a pixel's colour samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColorModel {
    /// Luminance.
    Gray,
    /// Red, green and blue.
    Rgb,
    /// Cyan, magenta, yellow and black ink.
    Cmyk,
}

impl ColorModel {
    /// The number of samples per pixel, excluding alpha.
    pub fn component_count(self) -> usize {
        match self {
            Self::Gray => 1,
            Self::Rgb => 3,
            Self::Cmyk => 4,
        }
    }
}

/// Pixels as they are stored: neither `orientation` nor `profile` has been applied.
#[derive(Clone)]
pub struct Raster {
    /// The stored width, in pixels.
    pub width: u32,
    /// The stored height, in pixels.
    pub height: u32,
    /// The colour samples of each pixel.
    pub color_model: ColorModel,
    /// Whether an alpha sample follows them. Alpha is not premultiplied.
    pub has_alpha: bool,
    /// 8-bit samples, row by row from the top.
    pub samples: Vec<u8>,
    /// The colour space of the samples; sRGB if absent.
    pub profile: Option<IccProfile>,
    /// The Exif orientation.
    pub orientation: Orientation,
}

/// A JPEG, with its orientation and ICC profile separated from its compressed data.
pub struct EncodedJpeg {
    /// The image's properties. `samples` is empty.
    pub header: Raster,
    /// The JPEG stream. CMYK samples are inverted, so 0 is full ink.
    pub data: Vec<u8>,
}

impl EncodedJpeg {
    pub(super) fn new(bytes: &[u8]) -> Result<Self, ImageError> {
        let header = read_jpeg(bytes, |_| false)?;
        let mut jpeg = Jpeg::from_bytes(bytes.to_vec().into()).map_err(ImageError::malformed)?;
        jpeg.set_icc_profile(None);
        jpeg.set_exif(None);
        Ok(Self { header, data: jpeg.encoder().bytes().into() })
    }
}

impl Raster {
    /// An sRGB image with alpha.
    pub fn from_pixmap(pixmap: Pixmap) -> Self {
        Self {
            width: pixmap.width(),
            height: pixmap.height(),
            color_model: ColorModel::Rgb,
            has_alpha: true,
            samples: pixmap.take_demultiplied(),
            profile: None,
            orientation: Orientation::NoTransforms,
        }
    }

    pub(super) fn decode(bytes: &[u8], format: ImageFormat) -> Result<Self, ImageError> {
        read_raster(bytes, format, |_| true)
    }

    /// The number of samples per pixel, including alpha.
    pub fn channel_count(&self) -> usize {
        self.color_model.component_count() + usize::from(self.has_alpha)
    }

    /// Whether any pixel is not fully opaque.
    pub fn is_translucent(&self) -> bool {
        let alpha_index = self.color_model.component_count();
        self.has_alpha
            && self.samples.chunks_exact(self.channel_count()).any(|pixel| pixel[alpha_index] < u8::MAX)
    }

    /// Converts the pixels to premultiplied sRGB. The caller applies `orientation`.
    pub fn to_srgb_pixmap(&self) -> Option<Pixmap> {
        let layout = match self.channel_count() {
            1 => Layout::Gray,
            2 => Layout::GrayAlpha,
            3 => Layout::Rgb,
            _ => Layout::Rgba,
        };
        let profile = self.profile.as_ref().filter(|profile| !profile.is_srgb());
        let transform = profile.and_then(|profile| profile.create_srgb_transform(layout));
        let mut pixmap = Pixmap::new(self.width, self.height)?;
        let width = self.width as usize;
        let mut converted_row = vec![0; width * 4];
        let rows = self.samples.chunks_exact(width * self.channel_count());
        for (pixels, row) in pixmap.pixels_mut().chunks_exact_mut(width).zip(rows) {
            let (row, channel_count, is_cmyk) = match &transform {
                Some(transform) => {
                    transform.transform(row, &mut converted_row).ok()?;
                    (&converted_row[..], 4, false)
                }
                None => (row, self.channel_count(), self.color_model == ColorModel::Cmyk),
            };
            for (pixel, samples) in pixels.iter_mut().zip(row.chunks_exact(channel_count)) {
                let [red, green, blue, alpha] = match *samples {
                    [gray] => [gray, gray, gray, u8::MAX],
                    [gray, alpha] => [gray, gray, gray, alpha],
                    [red, green, blue] => [red, green, blue, u8::MAX],
                    [cyan, magenta, yellow, black] if is_cmyk => {
                        let to_rgb_sample =
                            |cmyk_sample: u8| (u16::from(!cmyk_sample) * u16::from(!black) / 255) as u8;
                        [to_rgb_sample(cyan), to_rgb_sample(magenta), to_rgb_sample(yellow), u8::MAX]
                    }
                    _ => samples.try_into().ok()?,
                };
                *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
            }
        }
        Some(pixmap)
    }

    /// Whether a renderer that ignores `orientation` and `profile` would draw the image incorrectly.
    pub(super) fn needs_normalizing(&self) -> bool {
        self.orientation != Orientation::NoTransforms
            || self.profile.as_ref().is_some_and(|profile| !profile.is_srgb())
    }

    pub(super) fn to_oriented_pixmap(&self) -> Option<Pixmap> {
        let stored_pixmap = self.to_srgb_pixmap()?;
        let (width, height) =
            if swaps_axes(self.orientation) { (self.height, self.width) } else { (self.width, self.height) };
        let transform = get_orientation_transform(self.orientation)
            .pre_scale(1.0 / self.width as f32, 1.0 / self.height as f32)
            .post_scale(width as f32, height as f32);
        let mut oriented_pixmap = Pixmap::new(width, height)?;
        oriented_pixmap.draw_pixmap(0, 0, stored_pixmap.as_ref(), &PixmapPaint::default(), transform, None);
        Some(oriented_pixmap)
    }
}

/// Converts an image to an sRGB PNG in its displayed orientation, or returns `None` if it needs no conversion.
/// resvg applies neither orientations nor profiles to the images in an SVG.
pub(super) fn normalize_to_png(bytes: &[u8], format: ImageFormat) -> Result<Option<Vec<u8>>, ImageError> {
    let raster = read_raster(bytes, format, Raster::needs_normalizing)?;
    if raster.samples.is_empty() {
        return Ok(None);
    }
    let pixmap = raster.to_oriented_pixmap().ok_or(ImageError::TooManyPixels)?;
    Raster::from_pixmap(pixmap).encode_png(png::Compression::Fastest).map(Some)
}

/// Reads the header, and then the samples if `needs_samples` returns true for it.
fn read_raster(
    bytes: &[u8],
    format: ImageFormat,
    needs_samples: fn(&Raster) -> bool,
) -> Result<Raster, ImageError> {
    let size = imagesize::blob_size(bytes).map_err(ImageError::malformed)?;
    if (size.width as u64).saturating_mul(size.height as u64) > MAX_IMAGE_PIXELS {
        return Err(ImageError::TooManyPixels);
    }
    let reader = Cursor::new(bytes);
    let raster = match format {
        ImageFormat::Svg => return Err(ImageError::UnknownFormat),
        // The `image` crate converts CMYK to RGB without the profile.
        ImageFormat::Jpeg => return read_jpeg(bytes, needs_samples),
        ImageFormat::Png => PngDecoder::new(reader).and_then(|mut png| {
            // `PngDecoder::gamma_value` reads a field that the png crate leaves empty.
            let header = png::Decoder::new(Cursor::new(bytes)).read_info().ok();
            let gamma = header.and_then(|header| header.info().gamma()).map(png::ScaledFloat::into_value);
            let orientation = png.orientation()?;
            read_with_decoder(png, orientation, gamma, needs_samples)
        }),
        ImageFormat::Gif => GifDecoder::new(reader)
            .and_then(|gif| read_with_decoder(gif, Orientation::NoTransforms, None, needs_samples)),
        ImageFormat::Webp => WebPDecoder::new(reader)
            .and_then(|webp| read_with_decoder(webp, Orientation::NoTransforms, None, needs_samples)),
    };
    raster.map_err(ImageError::malformed)
}

fn read_with_decoder(
    mut decoder: impl ImageDecoder,
    orientation: Orientation,
    gamma: Option<f32>,
    needs_samples: fn(&Raster) -> bool,
) -> ::image::ImageResult<Raster> {
    let (width, height) = decoder.dimensions();
    let color_type = decoder.color_type();
    let color_model = if color_type.has_color() { ColorModel::Rgb } else { ColorModel::Gray };
    let profile = decoder.icc_profile()?.and_then(|bytes| IccProfile::parse(bytes, color_model));
    let mut raster = Raster {
        width,
        height,
        color_model,
        has_alpha: color_type.has_alpha(),
        samples: Vec::new(),
        profile: profile.or_else(|| IccProfile::from_png_gamma(gamma?, color_model)),
        orientation,
    };
    if needs_samples(&raster) {
        let mut samples = vec![0; decoder.total_bytes() as usize];
        decoder.read_image(&mut samples)?;
        if color_type.bytes_per_pixel() > color_type.channel_count() {
            // Keep the high byte of each native-endian 16-bit sample, in place.
            let mut is_high_byte = cfg!(target_endian = "little");
            samples.retain(|_| {
                is_high_byte = !is_high_byte;
                is_high_byte
            });
            samples.shrink_to_fit();
        }
        raster.samples = samples;
    }
    Ok(raster)
}

fn read_jpeg(bytes: &[u8], needs_samples: fn(&Raster) -> bool) -> Result<Raster, ImageError> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers().map_err(ImageError::malformed)?;
    let info = decoder.info().ok_or_else(|| ImageError::malformed("the JPEG has no frame header"))?;
    let (color_model, color_space) = match info.components {
        1 => (ColorModel::Gray, ColorSpace::Luma),
        3 => (ColorModel::Rgb, ColorSpace::RGB),
        4 => (ColorModel::Cmyk, ColorSpace::CMYK),
        component_count => {
            return Err(ImageError::malformed(format_args!(
                "expected 1, 3 or 4 colour components, found {component_count}"
            )));
        }
    };
    let mut raster = Raster {
        width: info.width.into(),
        height: info.height.into(),
        color_model,
        has_alpha: false,
        samples: Vec::new(),
        profile: decoder.icc_profile().and_then(|bytes| IccProfile::parse(bytes, color_model)),
        orientation: decoder.exif().map_or(Orientation::NoTransforms, |exif| parse_orientation(exif)),
    };
    if needs_samples(&raster) {
        let options = options.jpeg_set_out_colorspace(color_space);
        let samples = JpegDecoder::new_with_options(Cursor::new(bytes), options).decode();
        raster.samples = samples.map_err(ImageError::malformed)?;
        if color_model == ColorModel::Cmyk {
            raster.samples.iter_mut().for_each(|sample| *sample = !*sample);
        }
    }
    Ok(raster)
}
