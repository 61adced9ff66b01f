//! Writes colours and images in the colour space of the file.

use resvg::usvg;

use super::syntax::TokenWriter;
use crate::book::Settings;
use crate::book::settings::ColorSpace;
use crate::image::{Cmyk, CmykConverter, ColorModel, DecodedImage, EncodedJpeg, ImageAsset, Raster};
use crate::style::{Color, Pt, mix_colors};
use crate::typeset::{Shape, ShapeGeometry};

/// Text whose channels differ by at most this is grey.
const MAX_GRAY_CHROMA: u8 = 22;
/// Grey text whose channels are at most this is black.
const MAX_BLACK_LEVEL: u8 = 56;
/// Larger text, such as a watermark, tolerates a shift of the plates, and retains its hue.
const MAX_SMALL_FONT_SIZE: Pt = Pt(48.0);

/// A path whose sides are at most this long, in points, is an icon.
const MAX_ICON_SIZE: f32 = 24.0;

/// How the colours of a PDF are written.
#[derive(Debug, Clone)]
pub enum ColorMode {
    /// sRGB, with transparency.
    Rgb,
    /// sRGB, without transparency.
    FlattenedRgb,
    /// PDF/X-1a:2001: CMYK, without transparency, tags, annotations or bookmarks.
    Cmyk(CmykConverter),
}

impl ColorMode {
    /// Returns the mode that `settings` selects.
    pub fn from_settings(settings: &Settings) -> Self {
        match settings.get_color_space() {
            ColorSpace::Cmyk => Self::Cmyk(settings.color.create_converter()),
            ColorSpace::Rgb if settings.is_flattened() => Self::FlattenedRgb,
            ColorSpace::Rgb => Self::Rgb,
        }
    }

    pub(super) fn is_flattened(&self) -> bool {
        !matches!(self, Self::Rgb)
    }

    pub(super) fn get_converter(&self) -> Option<&CmykConverter> {
        if let Self::Cmyk(converter) = self { Some(converter) } else { None }
    }

    /// Writes the operator that selects `color` for strokes or for fills.
    pub(super) fn write_color<'o>(
        &self,
        output: &'o mut Vec<u8>,
        color: Color,
        is_stroke: bool,
    ) -> &'o mut Vec<u8> {
        let Self::Cmyk(converter) = self else { return output.write_color(color, is_stroke) };
        (convert_color(converter, color).into_iter())
            .fold(output, |output, ink| output.write_decimal(ink, 3))
            .write_raw(if is_stroke { "K " } else { "k " })
    }

    /// Returns `color`, in black ink alone if it is nearly grey. Small type in four inks blurs when the plates shift.
    pub(super) fn select_text_color(&self, color: Color, font_size: Pt) -> Color {
        let (Self::Cmyk(converter), None) = (self, color.cmyk) else { return color };
        let Color { red, green, blue, .. } = color;
        let level = red.max(green).max(blue);
        let chroma = level - red.min(green).min(blue);
        if chroma > if font_size > MAX_SMALL_FONT_SIZE { 0 } else { MAX_GRAY_CHROMA } {
            return color;
        }
        let sample = if level <= MAX_BLACK_LEVEL { u8::MAX } else { converter.convert_gray(green) };
        let black = (f32::from(sample) / 2.55).round() as u8;
        Color { cmyk: Some(Cmyk([0, 0, 0, black])), ..color }
    }

    /// Returns the fill of `shape`. An icon prints like the text around it.
    pub(super) fn select_fill_color(&self, shape: &Shape) -> Option<Color> {
        let is_icon = matches!(&shape.geometry, ShapeGeometry::Path(path, _)
            if path.bounds().width().max(path.bounds().height()) <= MAX_ICON_SIZE);
        shape.fill.map(|color| if is_icon { self.select_text_color(color, Pt(MAX_ICON_SIZE)) } else { color })
    }

    /// Returns the data of `image` if it is a JPEG that needs no conversion.
    pub(super) fn select_encoded_jpeg(&self, image: &ImageAsset) -> Option<EncodedJpeg> {
        let mut jpeg = image.to_encoded_jpeg()?;
        if let Self::Cmyk(converter) = self {
            measure_jpeg_coverage(image, 0.0).filter(|&coverage| coverage <= converter.ink_limit)?;
            jpeg.header.profile = None;
        }
        Some(jpeg)
    }

    pub(super) fn convert_raster(&self, raster: Raster) -> Raster {
        if let Self::Cmyk(converter) = self { converter.convert_raster(raster) } else { raster }
    }
}

/// Returns the total ink coverage of all but `ignored_share` of the pixels, or `None` unless `image` is a CMYK JPEG.
pub(super) fn measure_jpeg_coverage(image: &ImageAsset, ignored_share: f32) -> Option<u16> {
    image.to_encoded_jpeg().filter(|jpeg| jpeg.header.color_model == ColorModel::Cmyk)?;
    let DecodedImage::Raster(raster) = image.decode().ok()? else { return None };
    Some(CmykConverter::measure_coverage(&raster, ignored_share))
}

/// Returns the inks of `color`, from 0 to 1.
pub(super) fn convert_color(converter: &CmykConverter, color: Color) -> [f32; 4] {
    let samples = match color.cmyk {
        Some(inks) if inks.compute_total() <= converter.ink_limit => {
            return inks.0.map(|percent| f32::from(percent) / 100.0);
        }
        Some(inks) => converter.limit_inks(inks.0.map(|percent| (f32::from(percent) * 2.55).round() as u8)),
        None if color.is_gray() => [0, 0, 0, converter.convert_gray(color.green)],
        None => converter.convert_srgb(color.to_rgb()),
    };
    // Rounding down keeps the written decimals within the limit.
    samples.map(|sample| (f32::from(sample) / 0.255).floor() / 1000.0)
}

/// Returns the difference between the samples of `color` as a fill and as a pixel. It is not zero for greys and for
/// `cmyk(…)` colours, and a blend that ends in `color` must add it in proportion to leave no visible edge.
pub(super) fn compute_ink_offset(converter: &CmykConverter, color: Color) -> [f32; 4] {
    let (fill, pixel) = (convert_color(converter, color), converter.convert_srgb(color.to_rgb()));
    std::array::from_fn(|index| (fill[index] * 255.0).round() - f32::from(pixel[index]))
}

pub(super) fn add_ink_offset(converter: &CmykConverter, inks: [u8; 4], offset: [f32; 4]) -> [u8; 4] {
    converter.limit_inks(std::array::from_fn(|index| (f32::from(inks[index]) + offset[index]).round() as u8))
}

/// Returns the inks, from 0 to 1, at `ratio` of a gradient from `from` to `to`.
pub(super) fn convert_blend(converter: &CmykConverter, from: Color, to: Color, ratio: f32) -> [f32; 4] {
    let color = mix_colors(from, to, ratio);
    if color.cmyk.is_some() || from.is_gray() && to.is_gray() {
        return convert_color(converter, color);
    }
    let [first, second] = [from, to].map(|color| compute_ink_offset(converter, color));
    let offset = std::array::from_fn(|index| first[index] + (second[index] - first[index]) * ratio);
    add_ink_offset(converter, converter.convert_srgb(color.to_rgb()), offset)
        .map(|sample| f32::from(sample) / 255.0)
}

/// Returns a colour of the SVG `image`, with its inks if a style gave it as `cmyk(…)`.
pub(super) fn resolve_svg_color(image: &ImageAsset, usvg::Color { red, green, blue }: usvg::Color) -> Color {
    let entry = image.ink_palette.iter().find(|(rgb, _)| *rgb == [red, green, blue]);
    Color { red, green, blue, cmyk: entry.map(|&(_, inks)| inks) }
}
