//! Rasterises `COLR` glyphs, versions 0 and 1.

use skrifa::color::{Brush, ColorGlyph, ColorPainter, ColorStop, CompositeMode, Extend};
use skrifa::raw::types::BoundingBox;
use skrifa::{GlyphId, MetadataProvider};
use tiny_skia::{
    BlendMode, FillRule, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder, Pixmap, PixmapPaint,
    Point, RadialGradient, Rect, Shader, SpreadMode, SweepGradient, Transform,
};

use super::Font;

/// Paints `glyph` on `canvas`. `transform` maps font units to pixels, and `foreground` is the text colour.
pub(super) fn paint_color_glyph(
    font: &Font,
    glyph: &ColorGlyph,
    canvas: Pixmap,
    transform: Transform,
    foreground: tiny_skia::Color,
) -> Option<Pixmap> {
    let palettes = font.tables().color_palettes();
    let palette = palettes.get(0);
    let mut painter = GlyphPainter {
        font,
        palette: palette.as_ref().map_or(&[], |palette| palette.colors()),
        foreground,
        transform,
        saved_transforms: Vec::new(),
        clips: Vec::new(),
        layer: canvas,
        saved_layers: Vec::new(),
    };
    glyph.paint(font.location(), &mut painter).ok()?;
    Some(painter.layer)
}

struct GlyphPainter<'a> {
    font: &'a Font,
    palette: &'a [skrifa::color::Color],
    foreground: tiny_skia::Color,
    transform: Transform,
    saved_transforms: Vec<Transform>,
    /// Each mask is the intersection of its own path and the preceding mask.
    clips: Vec<Mask>,
    layer: Pixmap,
    saved_layers: Vec<(Pixmap, CompositeMode)>,
}

impl GlyphPainter<'_> {
    /// A `path` of `None` clips everything.
    fn push_clip(&mut self, path: Option<Path>) {
        let mut mask =
            Mask::new(self.layer.width(), self.layer.height()).expect("a pixmap has a non-zero size");
        match (path, self.clips.last()) {
            (Some(path), Some(parent)) => {
                mask.clone_from(parent);
                mask.intersect_path(&path, FillRule::Winding, true, self.transform);
            }
            (Some(path), None) => mask.fill_path(&path, FillRule::Winding, true, self.transform),
            (None, _) => {}
        }
        self.clips.push(mask);
    }

    /// The index 0xFFFF, which is outside every palette, selects the text colour.
    fn resolve_color(&self, palette_index: u16, alpha: f32) -> tiny_skia::Color {
        let mut color = self.palette.get(usize::from(palette_index)).map_or(self.foreground, |entry| {
            tiny_skia::Color::from_rgba8(entry.red, entry.green, entry.blue, entry.alpha)
        });
        color.apply_opacity(alpha);
        color
    }

    fn create_shader(&self, brush: Brush) -> Option<Shader<'static>> {
        let convert_point = |point: skrifa::raw::types::Point<f32>| Point::from_xy(point.x, point.y);
        let convert_stops = |stops: &[ColorStop]| {
            let convert_stop = |stop: &ColorStop| {
                GradientStop::new(stop.offset, self.resolve_color(stop.palette_index, stop.alpha))
            };
            stops.iter().map(convert_stop).collect()
        };
        let convert_extend = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        match brush {
            Brush::Solid { palette_index, alpha } => {
                Some(Shader::SolidColor(self.resolve_color(palette_index, alpha)))
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => LinearGradient::new(
                convert_point(p0),
                convert_point(p1),
                convert_stops(color_stops),
                convert_extend(extend),
                self.transform,
            ),
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => RadialGradient::new(
                convert_point(c0),
                r0.max(0.0),
                convert_point(c1),
                r1.max(0.0),
                convert_stops(color_stops),
                convert_extend(extend),
                self.transform,
            ),
            // skrifa's angles run clockwise, and tiny-skia's towards positive y, which is upwards here.
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => SweepGradient::new(
                Point::zero(),
                start_angle,
                end_angle,
                convert_stops(color_stops),
                convert_extend(extend),
                self.transform.pre_translate(c0.x, c0.y).pre_scale(1.0, -1.0),
            ),
        }
    }
}

impl ColorPainter for GlyphPainter<'_> {
    fn push_transform(&mut self, matrix: skrifa::color::Transform) {
        self.saved_transforms.push(self.transform);
        let local = Transform::from_row(matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.dx, matrix.dy);
        self.transform = self.transform.pre_concat(local);
    }

    fn pop_transform(&mut self) {
        self.transform = self.saved_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(self.font.build_outline(glyph));
    }

    fn push_clip_box(&mut self, bounds: BoundingBox<f32>) {
        let rect = Rect::from_ltrb(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max);
        self.push_clip(rect.map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        let area = Rect::from_xywh(0.0, 0.0, self.layer.width() as f32, self.layer.height() as f32);
        if let (Some(shader), Some(area)) = (self.create_shader(brush), area) {
            let paint = Paint { shader, ..Paint::default() };
            self.layer.fill_rect(area, &paint, Transform::identity(), self.clips.last());
        }
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        self.saved_layers.push((self.layer.clone(), mode));
        self.layer.fill(tiny_skia::Color::TRANSPARENT);
    }

    fn pop_layer(&mut self) {
        let Some((backdrop, mode)) = self.saved_layers.pop() else { return };
        let source = std::mem::replace(&mut self.layer, backdrop);
        let paint = PixmapPaint { blend_mode: convert_composite_mode(mode), ..PixmapPaint::default() };
        self.layer.draw_pixmap(0, 0, source.as_ref(), &paint, Transform::identity(), None);
    }
}

fn convert_composite_mode(mode: CompositeMode) -> BlendMode {
    match mode {
        CompositeMode::Clear => BlendMode::Clear,
        CompositeMode::Src => BlendMode::Source,
        CompositeMode::Dest => BlendMode::Destination,
        CompositeMode::DestOver => BlendMode::DestinationOver,
        CompositeMode::SrcIn => BlendMode::SourceIn,
        CompositeMode::DestIn => BlendMode::DestinationIn,
        CompositeMode::SrcOut => BlendMode::SourceOut,
        CompositeMode::DestOut => BlendMode::DestinationOut,
        CompositeMode::SrcAtop => BlendMode::SourceAtop,
        CompositeMode::DestAtop => BlendMode::DestinationAtop,
        CompositeMode::Xor => BlendMode::Xor,
        CompositeMode::Plus => BlendMode::Plus,
        CompositeMode::Screen => BlendMode::Screen,
        CompositeMode::Overlay => BlendMode::Overlay,
        CompositeMode::Darken => BlendMode::Darken,
        CompositeMode::Lighten => BlendMode::Lighten,
        CompositeMode::ColorDodge => BlendMode::ColorDodge,
        CompositeMode::ColorBurn => BlendMode::ColorBurn,
        CompositeMode::HardLight => BlendMode::HardLight,
        CompositeMode::SoftLight => BlendMode::SoftLight,
        CompositeMode::Difference => BlendMode::Difference,
        CompositeMode::Exclusion => BlendMode::Exclusion,
        CompositeMode::Multiply => BlendMode::Multiply,
        CompositeMode::HslHue => BlendMode::Hue,
        CompositeMode::HslSaturation => BlendMode::Saturation,
        CompositeMode::HslColor => BlendMode::Color,
        CompositeMode::HslLuminosity => BlendMode::Luminosity,
        _ => BlendMode::SourceOver,
    }
}
