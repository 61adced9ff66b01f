//! Renders the glyphs of color fonts as images, since a PDF font can contain only monochrome outlines.

use std::sync::{Arc, PoisonError};

use skrifa::bitmap::BitmapData;
use skrifa::instance::Size;
use skrifa::{GlyphId, MetadataProvider};
use tiny_skia::{FillRule, Paint, Pixmap, Rect, Shader, Transform};

use super::Font;
use super::colr::paint_color_glyph;
use crate::image::ImageAsset;
use crate::style::Color;

/// 1,382 dpi at 10pt, and 288 dpi at 48pt.
const PIXELS_PER_EM: f32 = 192.0;

/// The maximum distance of a glyph's edge from its origin, in ems. It bounds the memory of one image.
const MAX_EXTENT: f32 = 4.0;

/// A rendered glyph.
#[derive(Clone)]
pub(in crate::typeset) struct GlyphImage {
    pub(in crate::typeset) asset: Arc<ImageAsset>,
    /// In ems from the glyph's origin, with y downwards.
    pub(in crate::typeset) bounds: Rect,
}

impl Font {
    /// Whether `glyph` must be printed as an image.
    pub(in crate::typeset) fn is_color_glyph(&self, glyph: u16) -> bool {
        self.has_color_glyphs
            && (!self.has_outlines
                || self.tables().color_glyphs().get(glyph.into()).is_some()
                || self.find_bitmap(glyph.into()).is_some())
    }

    /// The cached image of `glyph` in text of `text_color`. `None` if it would be fully transparent.
    pub(in crate::typeset) fn render_glyph(&self, glyph: u16, text_color: Color) -> Option<GlyphImage> {
        let render_image = || {
            let (png, size, bounds) = self
                .extract_bitmap(glyph.into())
                .or_else(|| self.rasterize_glyph(glyph.into(), text_color))?;
            let asset = ImageAsset::from_png(format!("{} {glyph} {text_color}", self.name), &png, size);
            Some(GlyphImage { asset: Arc::new(asset), bounds })
        };
        let mut cache = self.glyph_images.lock().unwrap_or_else(PoisonError::into_inner);
        cache.entry((glyph, text_color)).or_insert_with(render_image).clone()
    }

    /// The largest PNG strike of `glyph`.
    fn find_bitmap(&self, glyph: GlyphId) -> Option<&[u8]> {
        match self.tables().bitmap_strikes().glyph_for_size(Size::unscaled(), glyph)?.data {
            BitmapData::Png(png) => Some(png),
            _ => None,
        }
    }

    fn extract_bitmap(&self, glyph: GlyphId) -> Option<(Vec<u8>, (u32, u32), Rect)> {
        let png = self.find_bitmap(glyph)?;
        let pixmap = Pixmap::decode_png(png).ok().filter(has_visible_pixel)?;
        let advance = self.get_advance(glyph) / self.units_per_em;
        // Bitmap emoji are wider than an em, and at that size would touch the adjacent lines.
        let width = advance.min(1.1);
        let height = width * pixmap.height() as f32 / pixmap.width() as f32;
        let bounds = Rect::from_xywh((advance - width) / 2.0, height * -0.82, width, height)?;
        Some((png.to_vec(), (pixmap.width(), pixmap.height()), bounds))
    }

    /// Rasterises the `COLR` layers of `glyph`, or its outline if it has none.
    fn rasterize_glyph(
        &self,
        glyph: GlyphId,
        Color { red, green, blue, .. }: Color,
    ) -> Option<(Vec<u8>, (u32, u32), Rect)> {
        let color_glyph = self.tables().color_glyphs().get(glyph);
        let clip_box = color_glyph
            .as_ref()
            .and_then(|colr_glyph| colr_glyph.bounding_box(self.location(), Size::new(1.0)));
        let edges = match clip_box {
            Some(clip_box) => [clip_box.x_min, -clip_box.y_max, clip_box.x_max, -clip_box.y_min],
            None => [-0.5, -1.25, self.get_advance(glyph) / self.units_per_em + 0.5, 0.5],
        };
        let [left, top, right, bottom] =
            edges.map(|edge| (edge.clamp(-MAX_EXTENT, MAX_EXTENT) * PIXELS_PER_EM).round());
        let mut pixmap = Pixmap::new((right - left) as u32, (bottom - top) as u32)?;
        let scale = PIXELS_PER_EM / self.units_per_em;
        let transform = Transform::from_row(scale, 0.0, 0.0, -scale, -left, -top);
        let foreground = tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX);
        match color_glyph {
            Some(color_glyph) => {
                pixmap = paint_color_glyph(self, &color_glyph, pixmap, transform, foreground)?
            }
            None => {
                let paint = Paint { shader: Shader::SolidColor(foreground), ..Paint::default() };
                pixmap.fill_path(&self.build_outline(glyph)?, &paint, FillRule::Winding, transform, None);
            }
        }
        let pixmap = Some(pixmap).filter(has_visible_pixel)?;
        let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| edge / PIXELS_PER_EM);
        Some((
            pixmap.encode_png().ok()?,
            (pixmap.width(), pixmap.height()),
            Rect::from_ltrb(left, top, right, bottom)?,
        ))
    }
}

fn has_visible_pixel(pixmap: &Pixmap) -> bool {
    pixmap.pixels().iter().any(|pixel| pixel.alpha() > 0)
}
