//! The background and borders of a box, with every length and colour computed.

mod background;
mod borders;
mod gradient;
mod hexagons;

use std::sync::Arc;

use tiny_skia::{FillRule, PathBuilder};

pub(super) use background::Layer;
pub(super) use borders::{ImageFrame, Line};
pub(super) use hexagons::HexagonPattern;

use super::{Frame, Point, Shape, ShapeGeometry, Size, Tag};
use crate::style::{Color, Pt, Rgba, Sides};

/// What is painted behind and around the content of a box.
#[derive(Debug, Clone, Default)]
pub struct Decoration {
    /// The bottommost first.
    pub(super) layers: Vec<Layer>,
    /// The line around the whole box.
    pub(super) outline: Option<Line>,
    /// The lines along single sides, which are painted over `outline`.
    pub(super) sides: Sides<Option<Line>>,
    pub(super) image_frame: Option<ImageFrame>,
    pub(super) shadow: Option<(Point, Rgba)>,
    /// The size of the corners.
    pub radius: Pt,
    pub(super) is_beveled: bool,
}

/// The surroundings of a background that reaches the edge of a sheet.
#[derive(Debug, Clone, Copy, Default)]
pub struct BackgroundOptions<'a> {
    /// How far the background extends beyond each side of the box.
    pub bleed: Sides<Pt>,
    /// Selects one of the variations of a pattern.
    pub seed: &'a str,
    /// The fraction of the height, from the top, that a pattern leaves clear for text.
    pub clear_ratio: f32,
}

impl Decoration {
    /// Whether nothing is painted.
    pub fn is_empty(&self) -> bool {
        self.is_underline_only() && self.sides.bottom.is_none()
    }

    /// Whether nothing but the bottom border is painted.
    pub(super) fn is_underline_only(&self) -> bool {
        let lines = [self.outline, self.sides.top, self.sides.right, self.sides.left];
        self.layers.is_empty()
            && self.image_frame.is_none()
            && self.shadow.is_none()
            && lines.iter().all(Option::is_none)
    }

    /// Whether there is a background layer.
    pub fn has_background(&self) -> bool {
        !self.layers.is_empty()
    }

    /// Paints a box of `size` whose top left corner is at `origin`.
    pub fn paint(&self, origin: Point, size: Size, frame: &mut Frame) {
        self.paint_background(origin, size, BackgroundOptions::default(), frame);
        self.paint_borders(origin, size, frame);
    }

    /// Returns the outline of a box of `size`, reduced by `inset` on every side, at the origin.
    pub fn build_geometry(&self, size: Size, inset: Pt) -> ShapeGeometry {
        let size = Size::new(size.width - inset * 2.0, size.height - inset * 2.0);
        // A diagonal edge that moves inwards by `inset` gets shorter by less than an arc's radius does.
        let radius = self.radius - inset * if self.is_beveled { 0.586 } else { 1.0 };
        let radius = radius.min(size.width.min(size.height) / 2.0).max(Pt::ZERO);
        if !self.is_beveled || radius == Pt::ZERO {
            return ShapeGeometry::Rect(size, radius);
        }
        let (width, height, cut) = (size.width.0, size.height.0, radius.0);
        let mut path = PathBuilder::new();
        path.move_to(cut, 0.0);
        let top_right = [(width - cut, 0.0), (width, cut), (width, height - cut), (width - cut, height)];
        let bottom_left = [(cut, height), (0.0, height - cut), (0.0, cut)];
        top_right.into_iter().chain(bottom_left).for_each(|(x, y)| path.line_to(x, y));
        path.close();
        let to_geometry = |path| ShapeGeometry::Path(Arc::new(path), FillRule::Winding);
        path.finish().map_or(ShapeGeometry::Rect(size, radius), to_geometry)
    }

    /// Returns an empty frame that clips to the box, and that screen readers skip.
    fn create_clip(&self, size: Size) -> Frame {
        let clip = Some(Box::new(self.build_geometry(size, Pt::ZERO)));
        Frame { clip, ..Frame::new(size).with_tag(Tag::artifact()) }
    }
}

fn create_fill(geometry: ShapeGeometry, Rgba(color, alpha): Rgba) -> Shape {
    Shape { geometry, fill: Some(color), stroke: None, opacity: convert_alpha(alpha) }
}

fn convert_alpha(alpha: f32) -> u8 {
    (alpha * 255.0).round() as u8
}

/// Draws a regular polygon whose first vertex is `radius` above the item's position.
pub(super) fn draw_polygon(vertex_count: u8, radius: Pt, fill: Option<Color>) -> Shape {
    let compute_vertex = |index: u8| {
        let angle = std::f32::consts::TAU * f32::from(index % vertex_count) / f32::from(vertex_count);
        Point::new(radius * angle.sin(), -radius * angle.cos())
    };
    Shape::lines((0..=vertex_count).map(compute_vertex), fill, None)
}
