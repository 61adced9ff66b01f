//! The `hexagons()` background: a pseudorandom grid that fades in.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{BackgroundOptions, draw_polygon};
use crate::style::{Color, Pt, mix_colors};
use crate::typeset::{FrameItem, Point, Shape, Size, Stroke};

/// The longer side of the box is at most this many radii. A smaller radius is enlarged.
const MAX_RADIUS_COUNT: f32 = 120.0;

/// A computed `hexagons()` layer.
#[derive(Debug, Clone, Copy)]
pub(in crate::typeset) struct HexagonPattern {
    pub(in crate::typeset) radius: Pt,
    pub(in crate::typeset) is_vertical: bool,
    pub(in crate::typeset) color: Color,
    /// If `None`, the hexagons are outlines.
    pub(in crate::typeset) highlight: Option<Color>,
    /// The colour of the layers below.
    pub(in crate::typeset) backdrop: Color,
}

impl HexagonPattern {
    /// Returns the hexagons in an area of `size`. The result is deterministic for a given `options.seed`.
    pub(super) fn draw(&self, size: Size, options: BackgroundOptions) -> Vec<(Point, FrameItem)> {
        let radius = self.radius.max(size.width.max(size.height) / MAX_RADIUS_COUNT);
        let (column_spacing, row_spacing) = (radius * 3f32.sqrt(), radius * 1.5);
        let hexagon = draw_polygon(6, radius * 0.92, None);
        let mut items = Vec::new();
        for row in 0..=(size.height / row_spacing) as u32 + 1 {
            for column in 0..=(size.width / column_spacing) as u32 + 1 {
                let center = Point::new(
                    column_spacing * (column as f32 + (row % 2) as f32 / 2.0),
                    row_spacing * row as f32,
                );
                let (x, y) = (center.x / size.width, center.y / size.height);
                let density = match self.is_vertical {
                    true => (y - options.clear_ratio - 0.05 + (x - 0.5).abs() * 0.1) * 2.4,
                    false => (x - 0.38 - y * 0.2) * 2.1,
                };
                let density = density.min(1.0);
                let sample_random = |salt: u8| {
                    let mut hasher = FxHasher::default();
                    (options.seed, row, column, salt).hash(&mut hasher);
                    (hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32
                };
                if density * 1.6 <= sample_random(0) {
                    continue;
                }
                let mix_with_backdrop = |ratio| mix_colors(self.backdrop, self.color, ratio);
                let fill = self.highlight.map(|highlight| match sample_random(1) < 0.07 * density {
                    true => highlight,
                    false => mix_with_backdrop((0.15 + sample_random(2) * 0.85) * density),
                });
                let create_outline =
                    || Stroke::solid(mix_with_backdrop(0.15 + 0.4 * density * sample_random(2)), Pt(0.5));
                let stroke = fill.is_none().then(create_outline);
                items.push((center, Shape { fill, stroke, ..hexagon.clone() }.into()));
            }
        }
        items
    }
}
