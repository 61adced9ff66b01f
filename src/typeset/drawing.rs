//! Rectangles, lines, polygons and paths.

use std::sync::Arc;

use tiny_skia::{FillRule, LineJoin, Path, PathBuilder, StrokeDash};

use super::{Point, Size};
use crate::style::{Color, Pt};

/// A vector shape. Screen readers skip it, unless it is part of a figure.
#[derive(Debug, Clone)]
pub struct Shape {
    /// The outline, relative to the item's position.
    pub geometry: ShapeGeometry,
    /// The fill color.
    pub fill: Option<Color>,
    /// The stroke along the outline.
    pub stroke: Option<Stroke>,
    /// The opacity of the fill and the stroke; 255 is opaque.
    pub opacity: u8,
}

/// The outline of a shape.
#[derive(Debug, Clone)]
pub enum ShapeGeometry {
    /// A rectangle, and the radius of its corners.
    Rect(Size, Pt),
    /// A polyline. It is closed if the last point equals the first.
    Lines(Box<[Point]>),
    /// Lines and curves, in points.
    Path(Arc<Path>, FillRule),
}

/// The style of a stroked line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke {
    /// The line color.
    pub color: Color,
    /// The line width.
    pub width: Pt,
    /// The length of each dash and each gap; zero for a solid line.
    pub dash_length: Pt,
}

impl Stroke {
    /// A solid line.
    pub fn solid(color: Color, width: Pt) -> Self {
        Self { color, width, dash_length: Pt::ZERO }
    }

    /// Returns the width, the joins and the dashes for tiny-skia.
    pub fn to_skia_stroke(&self) -> tiny_skia::Stroke {
        tiny_skia::Stroke {
            width: self.width.0,
            line_join: LineJoin::Round,
            dash: StrokeDash::new(vec![self.dash_length.0; 2], 0.0),
            ..tiny_skia::Stroke::default()
        }
    }
}

impl Shape {
    /// A filled rectangle.
    pub fn rect(size: Size, fill: Color) -> Self {
        Self::rounded(size, Pt::ZERO, Some(fill), None)
    }

    /// A rectangle with corners of `radius`.
    pub fn rounded(size: Size, radius: Pt, fill: Option<Color>, stroke: Option<Stroke>) -> Self {
        Self { geometry: ShapeGeometry::Rect(size, radius), fill, stroke, opacity: u8::MAX }
    }

    /// A line from the item's position to `end`.
    pub fn line(end: Point, stroke: Stroke) -> Self {
        Self::lines([Point::ZERO, end], None, Some(stroke))
    }

    /// A polyline through `points`.
    pub fn lines(
        points: impl IntoIterator<Item = Point>,
        fill: Option<Color>,
        stroke: Option<Stroke>,
    ) -> Self {
        Self { geometry: ShapeGeometry::Lines(points.into_iter().collect()), fill, stroke, opacity: u8::MAX }
    }
}

impl ShapeGeometry {
    /// The rule that decides which regions of the outline are filled.
    pub fn fill_rule(&self) -> FillRule {
        if let Self::Path(_, fill_rule) = self { *fill_rule } else { FillRule::Winding }
    }

    /// Converts the outline to a path. Returns `None` if it is empty.
    pub fn to_path(&self) -> Option<Path> {
        let mut path = PathBuilder::new();
        match self {
            Self::Rect(size, radius) if radius.0 <= 0.0 => {
                path.push_rect(tiny_skia::Rect::from_xywh(0.0, 0.0, size.width.0, size.height.0)?);
            }
            Self::Rect(size, radius) => {
                let (width, height) = (size.width.0, size.height.0);
                let corner_radius = radius.0.min(width / 2.0).min(height / 2.0);
                // The distance from the corner to the Bézier control points of a quarter circle.
                let inset = corner_radius * 0.447_715;
                path.move_to(corner_radius, 0.0);
                path.line_to(width - corner_radius, 0.0);
                path.cubic_to(width - inset, 0.0, width, inset, width, corner_radius);
                path.line_to(width, height - corner_radius);
                path.cubic_to(width, height - inset, width - inset, height, width - corner_radius, height);
                path.line_to(corner_radius, height);
                path.cubic_to(inset, height, 0.0, height - inset, 0.0, height - corner_radius);
                path.line_to(0.0, corner_radius);
                path.cubic_to(0.0, inset, inset, 0.0, corner_radius, 0.0);
                path.close();
            }
            Self::Path(path, _) => return Some(Path::clone(path)),
            Self::Lines(points) => {
                let (first, remaining_points) = points.split_first()?;
                path.move_to(first.x.0, first.y.0);
                remaining_points.iter().for_each(|point| path.line_to(point.x.0, point.y.0));
                if remaining_points.last() == Some(first) {
                    path.close();
                }
            }
        }
        path.finish()
    }
}
