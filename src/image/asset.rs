//! A sanitised image and its format.

use std::sync::{Arc, OnceLock};

use imagesize::ImageType;
use memchr::memmem;
use resvg::usvg;
use tiny_skia::{Pixmap, Transform};

use super::orientation::swaps_axes;
use super::{Cmyk, Contour, EncodedJpeg, ImageError, Raster, SanitizeContext, SvgFonts, metadata, svg};
use crate::source::Span;

/// The supported image formats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageFormat {
    /// PNG.
    Png,
    /// JPEG.
    Jpeg,
    /// GIF; print shows its first frame.
    Gif,
    /// WebP.
    Webp,
    /// SVG.
    Svg,
}

impl ImageFormat {
    /// Detects the format from the content. File extensions are often wrong.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        match imagesize::image_type(bytes) {
            Ok(ImageType::Png) => Some(Self::Png),
            Ok(ImageType::Jpeg) => Some(Self::Jpeg),
            Ok(ImageType::Gif) => Some(Self::Gif),
            Ok(ImageType::Webp) => Some(Self::Webp),
            _ => svg::has_svg_root(bytes).then_some(Self::Svg),
        }
    }

    /// The file extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpeg",
            Self::Gif => "gif",
            Self::Webp => "webp",
            Self::Svg => "svg",
        }
    }
}

/// A sanitised image.
#[derive(Debug, Clone)]
pub struct ImageAsset {
    /// Its path, relative to the book's directory.
    pub path: String,
    /// Its content, without metadata.
    pub bytes: Arc<[u8]>,
    /// Its format.
    pub format: ImageFormat,
    /// Its displayed width and height in pixels (CSS pixels for SVG), after Exif orientation. Neither is 0.
    pub size: (u32, u32),
    /// The span of the first reference to the image.
    pub span: Span,
    /// For a generated SVG: the colours that a style gave as `cmyk(…)`, with their inks.
    pub ink_palette: Vec<([u8; 3], Cmyk)>,
    /// The fonts for text in an SVG, set by [`Self::prepare_for_print`].
    fonts: Option<Arc<dyn SvgFonts>>,
    contour: OnceLock<Option<Arc<Contour>>>,
}

/// The result of [`ImageAsset::decode`].
pub enum DecodedImage {
    /// Pixels.
    Raster(Raster),
    /// An SVG, with its text converted to outlines.
    Vector(Box<usvg::Tree>),
}

impl ImageAsset {
    /// Sanitises the file at `path`, whose content is `bytes`.
    pub fn new(
        path: String,
        bytes: Vec<u8>,
        span: Span,
        context: &mut SanitizeContext,
    ) -> Result<Self, ImageError> {
        let format = ImageFormat::detect(&bytes).ok_or(ImageError::UnknownFormat)?;
        let (bytes, size) = sanitize_and_measure(&path, bytes, format, context)?;
        Ok(Self {
            path,
            bytes: bytes.into(),
            format,
            size,
            span,
            ink_palette: Vec::new(),
            fonts: None,
            contour: OnceLock::new(),
        })
    }

    /// Wraps the PNG of a bitmap glyph. `path` identifies it within a document.
    pub fn from_png(path: String, bytes: &[u8], size: (u32, u32)) -> Self {
        let size = (size.0.max(1), size.1.max(1));
        Self {
            path,
            bytes: bytes.into(),
            format: ImageFormat::Png,
            size,
            span: Span::DETACHED,
            ink_palette: Vec::new(),
            fonts: None,
            contour: OnceLock::new(),
        }
    }

    /// Wraps a generated SVG without text. `path` identifies it within a document.
    pub fn from_svg(path: String, bytes: &[u8], size: (u32, u32)) -> Self {
        Self { format: ImageFormat::Svg, ..Self::from_png(path, bytes, size) }
    }

    /// Returns this image with `ink_palette`.
    pub fn with_ink_palette(self, ink_palette: Vec<([u8; 3], Cmyk)>) -> Self {
        Self { ink_palette, ..self }
    }

    /// Returns the mean sRGB colour of the visible pixels, and the mean opacity from 0 to 1.
    pub fn compute_mean_color(&self) -> Option<([u8; 3], f32)> {
        const SVG_SAMPLE_SIZE: u32 = 32;
        let pixmap = match self.decode().ok()? {
            DecodedImage::Raster(raster) => raster.to_srgb_pixmap()?,
            DecodedImage::Vector(tree) => {
                let mut pixmap = Pixmap::new(SVG_SAMPLE_SIZE, SVG_SAMPLE_SIZE)?;
                let [x, y] =
                    [tree.size().width(), tree.size().height()].map(|side| SVG_SAMPLE_SIZE as f32 / side);
                resvg::render(&tree, Transform::from_scale(x, y), &mut pixmap.as_mut());
                pixmap
            }
        };
        let pixels = pixmap.data().as_chunks::<4>().0;
        let [red, green, blue, alpha] = pixels.iter().fold([0u64; 4], |sums, pixel| {
            [0, 1, 2, 3].map(|channel| sums[channel] + u64::from(pixel[channel]))
        });
        // The samples are premultiplied.
        let color = [red, green, blue].map(|sum| (sum * 255 / alpha.max(1)) as u8);
        Some((color, alpha as f32 / 255.0 / pixels.len() as f32))
    }

    /// Checks that the image decodes, and stores `fonts` for [`Self::decode`]. Returns a description of each SVG
    /// feature that print cannot reproduce.
    pub fn prepare_for_print(&mut self, fonts: Arc<dyn SvgFonts>) -> Result<Vec<String>, ImageError> {
        match self.format {
            ImageFormat::Svg => svg::validate_svg(&self.bytes, &**self.fonts.insert(fonts)),
            _ => self.get_proxy().map(|_| Vec::new()),
        }
    }

    /// Decodes the pixels, or parses the SVG.
    pub fn decode(&self) -> Result<DecodedImage, ImageError> {
        Ok(match self.format {
            ImageFormat::Svg => {
                DecodedImage::Vector(Box::new(svg::parse_tree(&self.bytes, self.fonts.as_deref())?))
            }
            format => DecodedImage::Raster(Raster::decode(&self.bytes, format)?),
        })
    }

    /// Returns the outline of the opaque pixels, or `None` if the image cannot be decoded.
    pub fn get_contour(&self) -> Option<Arc<Contour>> {
        self.contour.get_or_init(|| Contour::trace(self.decode().ok()?).map(Arc::new)).clone()
    }

    /// The undecoded data of a JPEG, for a writer that embeds it.
    pub fn to_encoded_jpeg(&self) -> Option<EncodedJpeg> {
        (self.format == ImageFormat::Jpeg).then(|| EncodedJpeg::new(&self.bytes).ok()).flatten()
    }
}

/// Returns the image `bytes`, which is in `format`, without metadata, scripts or hidden content.
pub fn sanitize_image(
    path: &str,
    bytes: Vec<u8>,
    format: ImageFormat,
    context: &mut SanitizeContext,
) -> Result<Vec<u8>, ImageError> {
    sanitize_and_measure(path, bytes, format, context).map(|(bytes, _)| bytes)
}

fn sanitize_and_measure(
    path: &str,
    bytes: Vec<u8>,
    format: ImageFormat,
    context: &mut SanitizeContext,
) -> Result<(Vec<u8>, (u32, u32)), ImageError> {
    let strip_metadata = match format {
        ImageFormat::Svg => return svg::sanitize_svg(path, &bytes, context),
        ImageFormat::Png => metadata::strip_png,
        ImageFormat::Jpeg => metadata::strip_jpeg,
        ImageFormat::Gif => metadata::strip_gif,
        ImageFormat::Webp => metadata::strip_webp,
    };
    let (bytes, orientation) = strip_metadata(bytes.into())?;
    let size = imagesize::blob_size(&bytes).map_err(ImageError::malformed)?;
    match (u32::try_from(size.width), u32::try_from(size.height)) {
        (Ok(width @ 1..), Ok(height @ 1..)) if swaps_axes(orientation) => Ok((bytes, (height, width))),
        (Ok(width @ 1..), Ok(height @ 1..)) => Ok((bytes, (width, height))),
        _ => Err(ImageError::malformed(format_args!(
            "invalid image size {}×{} pixels",
            size.width, size.height
        ))),
    }
}

/// Whether the extension of `path` maps to an `image/*` media type, supported or not.
pub fn has_image_extension(path: &str) -> bool {
    mime_guess::from_path(path).iter().any(|mime| mime.type_() == mime_guess::mime::IMAGE)
}

/// Whether a file that matches no [`ImageFormat`] is an image with metadata, such as a HEIC or TIFF photograph.
pub fn has_unsupported_metadata(path: &str, bytes: &[u8]) -> bool {
    let contains_signature = |signature: &[u8]| memmem::find(bytes, signature).is_some();
    // TIFF and camera raw files are themselves Exif structures, and gzip conceals the content of an SVGZ.
    let signatures: [&[u8]; 3] = [b"II*\0", b"MM\0*", b"\x1f\x8b"];
    (has_image_extension(path)
        || matches!(imagesize::image_type(bytes), Ok(ImageType::Heif(_) | ImageType::Tiff)))
        && (signatures.iter().any(|signature| bytes.starts_with(signature))
            || contains_signature(b"Exif")
            || contains_signature(b"<x:xmpmeta"))
}
