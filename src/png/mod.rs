//! Rasterizes frames as PNG images.

use png::{BitDepth, ColorType, Compression, Encoder, PixelDimensions, Unit};
use tiny_skia::{FillRule, FilterQuality, IntRect, Paint, Pattern, Pixmap, SpreadMode, Transform};

use crate::image::ScaledImageCache;
use crate::style::{Color, Pt};
use crate::typeset::{Frame, FrameItem, GlyphOutlineCache, Shape, ShapeGeometry};

const INCHES_PER_METER: f32 = 1000.0 / 25.4;

/// Rasterizes frames, caching glyph outlines and recently drawn images.
#[derive(Default)]
pub struct PngRenderer {
    outlines: GlyphOutlineCache,
    images: ScaledImageCache,
}

impl PngRenderer {
    /// Renders `frame` on white at `dpi` and returns a PNG file with resolution metadata.
    pub fn render_png(&mut self, frame: &Frame, dpi: f32) -> Vec<u8> {
        let scale = dpi / Pt::inches(1.0).0;
        let to_pixels = |side: Pt| ((side.0 * scale).round() as u32).max(1);
        let (width, height) = (to_pixels(frame.size.width), to_pixels(frame.size.height));
        let mut canvas =
            Pixmap::new(width, height).expect("card size and dpi are validated against the pixel limit");
        canvas.fill(tiny_skia::Color::WHITE);
        self.draw_frame(frame, Transform::from_scale(scale, scale), &mut canvas);

        let mut png_bytes = Vec::new();
        let mut encoder = Encoder::new(&mut png_bytes, width, height);
        encoder.set_color(ColorType::Rgb);
        encoder.set_depth(BitDepth::Eight);
        encoder.set_compression(Compression::Fast);
        let pixels_per_meter = (dpi * INCHES_PER_METER).round() as u32;
        encoder.set_pixel_dims(Some(PixelDimensions {
            xppu: pixels_per_meter,
            yppu: pixels_per_meter,
            unit: Unit::Meter,
        }));
        let mut samples = Vec::with_capacity(canvas.pixels().len() * 3);
        canvas.data().as_chunks::<4>().0.iter().for_each(|pixel| samples.extend_from_slice(&pixel[..3]));
        let write_result = encoder.write_header().and_then(|mut writer| writer.write_image_data(&samples));
        write_result.expect("writing to memory cannot fail");
        png_bytes
    }

    fn draw_frame(&mut self, frame: &Frame, parent_transform: Transform, canvas: &mut Pixmap) {
        let transform = frame.compute_transform(parent_transform);
        match &frame.clip {
            Some(clip) => _ = self.draw_clipped(frame, clip, transform, canvas),
            None => self.draw_items(frame, transform, canvas),
        }
    }

    /// Draws on a copy of the clipped area and fills `clip` with that, since a mask would be as large as `canvas`.
    /// Returns `None` if nothing is visible.
    fn draw_clipped(
        &mut self,
        frame: &Frame,
        clip: &ShapeGeometry,
        transform: Transform,
        canvas: &mut Pixmap,
    ) -> Option<()> {
        let path = clip.to_path()?.transform(transform)?;
        let bounds = path.bounds().round_out()?.intersect(&IntRect::from_xywh(
            0,
            0,
            canvas.width(),
            canvas.height(),
        )?)?;
        let mut layer = canvas.clone_rect(bounds)?;
        let (x, y) = (bounds.x() as f32, bounds.y() as f32);
        self.draw_items(frame, transform.post_translate(-x, -y), &mut layer);
        let shader = Pattern::new(
            layer.as_ref(),
            SpreadMode::Pad,
            FilterQuality::Nearest,
            1.0,
            Transform::from_translate(x, y),
        );
        canvas.fill_path(
            &path,
            &Paint { shader, ..Paint::default() },
            FillRule::Winding,
            Transform::identity(),
            None,
        );
        Some(())
    }

    fn draw_items(&mut self, frame: &Frame, transform: Transform, canvas: &mut Pixmap) {
        for (position, item) in &frame.items {
            let item_transform = transform.pre_translate(position.x.0, position.y.0);
            match item {
                FrameItem::Frame(child_frame) => self.draw_frame(child_frame, item_transform, canvas),
                FrameItem::Shape(shape) => draw_shape(shape, item_transform, canvas),
                FrameItem::Image(image, size) => {
                    self.images.draw(image, [size.width.0, size.height.0], item_transform, canvas, None)
                }
                FrameItem::Text(run) => {
                    if let Some(path) = self.outlines.build_run_path(run) {
                        canvas.fill_path(
                            &path,
                            &create_paint(run.color, u8::MAX),
                            FillRule::Winding,
                            item_transform,
                            None,
                        );
                    }
                }
                FrameItem::Link(..) | FrameItem::Widget(..) | FrameItem::Mark(_) | FrameItem::Pending(_) => {}
            }
        }
    }
}

fn create_paint(Color { red, green, blue, .. }: Color, opacity: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

fn draw_shape(shape: &Shape, transform: Transform, canvas: &mut Pixmap) {
    let Some(path) = shape.geometry.to_path() else { return };
    if let Some(fill) = shape.fill {
        canvas.fill_path(
            &path,
            &create_paint(fill, shape.opacity),
            shape.geometry.fill_rule(),
            transform,
            None,
        );
    }
    if let Some(stroke) = shape.stroke {
        canvas.stroke_path(
            &path,
            &create_paint(stroke.color, shape.opacity),
            &stroke.to_skia_stroke(),
            transform,
            None,
        );
    }
}
