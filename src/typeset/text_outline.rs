//! Converts text to glyph outlines.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiny_skia::{Path, PathBuilder, Transform};

use super::{Font, TextRun};

/// Glyph outlines in font units, keyed by font address and glyph id. Each value retains its font, so that the address
/// cannot be reused.
#[derive(Default)]
pub struct GlyphOutlineCache(FxHashMap<(usize, u16), (Arc<Font>, Option<Path>)>);

impl GlyphOutlineCache {
    /// Returns `run` as one path, with the origin at the start of its baseline.
    pub fn build_run_path(&mut self, run: &TextRun) -> Option<Path> {
        let mut builder = PathBuilder::new();
        let font_size = run.size.0;
        for positioned_word in &run.words {
            let font = &positioned_word.word.font;
            let scale = font_size / font.units_per_em;
            let mut x = positioned_word.x.0;
            for glyph in &positioned_word.word.glyphs {
                let cache_entry = self.0.entry((Arc::as_ptr(font).addr(), glyph.id));
                let (_, outline) =
                    cache_entry.or_insert_with(|| (font.clone(), font.build_outline(glyph.id.into())));
                let transform = Transform::from_row(
                    scale,
                    0.0,
                    0.0,
                    -scale,
                    x + glyph.x_offset * font_size,
                    -glyph.y_offset * font_size,
                );
                if let Some(path) = outline.clone().and_then(|path| path.transform(transform)) {
                    builder.push_path(&path);
                }
                x += glyph.advance * font_size;
            }
        }
        builder.finish()
    }
}
