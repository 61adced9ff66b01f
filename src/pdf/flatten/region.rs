//! Filled outlines, and how they relate to a rectangle.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use tiny_skia::{FillRule, Path, PathBuilder, PathSegment, Point, Rect, Transform};

/// The distance, in points, within which an edge counts as lying on the side of a rectangle.
const TOLERANCE: f32 = 0.004;

/// The interior of a path.
#[derive(Clone)]
pub(super) struct Region {
    pub(super) path: Arc<Path>,
    pub(super) rule: FillRule,
    /// Maps `path` to page space.
    pub(super) transform: Transform,
}

/// How much of a rectangle is painted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Coverage {
    Empty,
    /// A part, or possibly none or all.
    Partial,
    Full,
}

impl Region {
    pub(super) fn new(path: Path, rule: FillRule, transform: Transform) -> Self {
        Self { path: Arc::new(path), rule, transform }
    }

    pub(super) fn from_rect(rect: Rect, transform: Transform) -> Self {
        Self::new(PathBuilder::from_rect(rect), FillRule::Winding, transform)
    }

    pub(super) fn compute_bounds(&self) -> Option<Rect> {
        self.path.bounds().transform(self.transform)
    }

    pub(super) fn compute_coverage(&self, area: Rect) -> Coverage {
        let (left, right) = (area.left() + TOLERANCE, area.right() - TOLERANCE);
        let (top, bottom) = (area.top() + TOLERANCE, area.bottom() - TOLERANCE);
        let center = Point::from_xy((left + right) / 2.0, (top + bottom) / 2.0);
        let (mut start, mut current, mut winding) = (Point::zero(), Point::zero(), 0);
        for segment in self.path.segments().chain([PathSegment::Close]) {
            let mut points = match segment {
                PathSegment::MoveTo(_) | PathSegment::Close => [current, start, start, start],
                PathSegment::LineTo(to) => [current, to, to, to],
                PathSegment::QuadTo(control, to) => [current, control, to, to],
                PathSegment::CubicTo(first, second, to) => [current, first, second, to],
            };
            let is_degenerate = points.iter().all(|&point| point == current);
            current = points[3];
            if let PathSegment::MoveTo(to) = segment {
                (start, current) = (to, to);
            }
            self.transform.map_points(&mut points);
            let is_outside = points.iter().all(|point| point.x <= left)
                || points.iter().all(|point| point.x >= right)
                || points.iter().all(|point| point.y <= top)
                || points.iter().all(|point| point.y >= bottom);
            if !is_outside && !is_degenerate {
                return Coverage::Partial;
            }
            // The segment lies to one side of `area`, so its end points decide whether it crosses a ray from `center`.
            let [from, _, _, to] = points;
            if from.x > center.x && (from.y > center.y) != (to.y > center.y) {
                winding += if to.y > from.y { 1 } else { -1 };
            }
        }
        let is_inside = if self.rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 };
        if is_inside { Coverage::Full } else { Coverage::Empty }
    }

    /// Hashes the outline as it is after `transform`, in pixels.
    pub(super) fn hash_in(&self, transform: Transform, hasher: &mut impl Hasher) {
        (self.rule == FillRule::EvenOdd).hash(hasher);
        self.path.verbs().iter().for_each(|&verb| hasher.write_u8(verb as u8));
        hash_points(self.path.points(), self.transform.post_concat(transform), hasher);
    }
}

/// Hashes `points` after `transform`, to an eighth of a pixel.
pub(super) fn hash_points(points: &[Point], transform: Transform, hasher: &mut impl Hasher) {
    for mut point in points.iter().copied() {
        transform.map_point(&mut point);
        [point.x, point.y].map(|coordinate| (coordinate * 8.0).round() as i32).hash(hasher);
    }
}

/// Returns the intersection, unless it is too thin to print.
pub(super) fn intersect_areas(first: Rect, second: Rect) -> Option<Rect> {
    first.intersect(&second).filter(|area| area.width().min(area.height()) > TOLERANCE * 2.0)
}
