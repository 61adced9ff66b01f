//! Converts glyph outlines to paths.

use skrifa::instance::Size;
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

use super::Font;

impl Font {
    /// The outline of `glyph` in font units, with y upwards. `None` if it is empty or malformed.
    pub fn build_outline(&self, glyph: GlyphId) -> Option<Path> {
        let mut pen = PathPen(PathBuilder::new());
        let outline = self.tables().outline_glyphs().get(glyph)?;
        outline.draw(DrawSettings::unhinted(Size::unscaled(), self.location()), &mut pen).ok()?;
        // Bitmap fonts use two-point outlines as bounding boxes. Those enclose no area.
        pen.0.finish().filter(|path| path.points().len() > 2)
    }
}

struct PathPen(PathBuilder);

impl OutlinePen for PathPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.0.quad_to(control_x, control_y, x, y);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.0.cubic_to(first_x, first_y, second_x, second_y, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
