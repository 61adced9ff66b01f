//! The geometry of a card's cut line.

use std::f32::consts::FRAC_1_SQRT_2;

use tiny_skia::{FillRule, Path, PathBuilder, Rect, Transform};

use crate::book::settings::{CardShape, HEXAGON_RATIO};
use crate::style::Pt;
use crate::typeset::{Point, ShapeGeometry, Size};

/// The minimum distance between text and the cut line, equal to the cutting tolerance.
pub(super) const SAFE_MARGIN: Pt = Pt::inches(0.125);

/// The cut line of a card, with the origin at the top left corner of its bounding box.
#[derive(Debug, Clone, Copy)]
pub(super) struct CardOutline {
    /// The kind of line.
    pub(super) shape: CardShape,
    /// The bounding box.
    pub(super) size: Size,
    /// The radius of the corners of a rounded card.
    pub(super) corner_radius: Pt,
}

impl CardOutline {
    /// Returns the outline of a rectangle of `size`, or of an ellipse or a hexagon that is stretched to it.
    pub(super) fn new(shape: CardShape, size: Size) -> Self {
        Self { shape, size, corner_radius: Pt::ZERO }
    }

    /// Whether a hexagon has a side at the top, and not a corner.
    pub(super) fn has_flat_top(&self) -> bool {
        self.size.width >= self.size.height
    }

    /// Returns how far the bounding box grows on each side when the line moves outward by `distance`.
    pub(super) fn compute_growth(&self, distance: Pt) -> Size {
        match self.shape {
            CardShape::Hexagon if self.has_flat_top() => Size::new(distance / HEXAGON_RATIO, distance),
            CardShape::Hexagon => Size::new(distance, distance / HEXAGON_RATIO),
            _ => Size::new(distance, distance),
        }
    }

    /// Returns the line, moved outward by `distance`.
    pub(super) fn build_path(&self, distance: Pt) -> Option<Path> {
        let growth = self.compute_growth(distance);
        let size = Size::new(self.size.width + growth.width * 2.0, self.size.height + growth.height * 2.0);
        let path = match self.shape {
            CardShape::Rectangle => ShapeGeometry::Rect(size, Pt::ZERO).to_path(),
            CardShape::Rounded => ShapeGeometry::Rect(size, self.corner_radius + distance).to_path(),
            CardShape::Circle => {
                PathBuilder::from_oval(Rect::from_xywh(0.0, 0.0, size.width.0, size.height.0)?)
            }
            CardShape::Hexagon => {
                let corners = [(0.25, 0.0), (0.75, 0.0), (1.0, 0.5), (0.75, 1.0), (0.25, 1.0), (0.0, 0.5)];
                build_polygon(&corners.map(|(x, y)| if self.has_flat_top() { (x, y) } else { (y, x) }), size)
            }
        };
        path?.transform(Transform::from_translate(-growth.width.0, -growth.height.0))
    }

    /// Returns the line as the geometry of a shape.
    pub(super) fn to_geometry(self) -> ShapeGeometry {
        match self.build_path(Pt::ZERO).filter(|_| !self.shape.is_rectangular()) {
            Some(path) => ShapeGeometry::Path(path.into(), FillRule::Winding),
            None => ShapeGeometry::Rect(self.size, self.corner_radius),
        }
    }

    /// Returns the horizontal and the vertical inset of a large centred rectangle that is `margin` inside the line.
    pub(super) fn compute_text_inset(&self, margin: Pt) -> Point {
        let (width_ratio, height_ratio) = match self.shape {
            CardShape::Rectangle | CardShape::Rounded => return Point::new(margin, margin),
            CardShape::Circle => (FRAC_1_SQRT_2, FRAC_1_SQRT_2),
            CardShape::Hexagon if self.has_flat_top() => (0.625, 0.75),
            CardShape::Hexagon => (0.9, 0.55),
        };
        let growth = self.compute_growth(margin);
        Point::new(
            (self.size.width - (self.size.width - growth.width * 2.0) * width_ratio) / 2.0,
            (self.size.height - (self.size.height - growth.height * 2.0) * height_ratio) / 2.0,
        )
    }

    /// Whether `point` is inside the line, or less than `tolerance` outside it. Rounded corners count as square.
    pub(super) fn contains_point(&self, point: tiny_skia::Point, tolerance: Pt) -> bool {
        let normalize =
            |coordinate: f32, side: Pt| (coordinate - side.0 / 2.0).abs() / (side.0 / 2.0 + tolerance.0);
        let (x, y) = (normalize(point.x, self.size.width), normalize(point.y, self.size.height));
        x.max(y) <= 1.0
            && match self.shape {
                CardShape::Rectangle | CardShape::Rounded => true,
                CardShape::Circle => x.hypot(y) <= 1.0,
                CardShape::Hexagon if self.has_flat_top() => x + y / 2.0 <= 1.0,
                CardShape::Hexagon => y + x / 2.0 <= 1.0,
            }
    }
}

/// Returns the polygon whose `corners` are fractions of `size`.
pub(super) fn build_polygon(corners: &[(f32, f32)], size: Size) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for (x, y) in corners.iter().map(|(x, y)| (x * size.width.0, y * size.height.0)) {
        if builder.is_empty() { builder.move_to(x, y) } else { builder.line_to(x, y) }
    }
    builder.close();
    builder.finish()
}
