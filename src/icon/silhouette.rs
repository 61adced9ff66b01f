//! The outlines of a one-colour icon.

use resvg::usvg::{self, Group, Node, Paint};
use tiny_skia::{FillRule, Path, PathStroker, Transform};

/// The largest difference between the channels of a colour that counts as black, grey or white.
const MAX_NEUTRAL_CHANNEL_SPREAD: u8 = 16;

/// The height in pixels at which the outline of a stroke must be accurate.
const STROKE_RESOLUTION: f32 = 500.0;

/// Filled outlines in a box of height 1, with y downwards.
#[derive(Debug, Clone, PartialEq)]
pub struct Silhouette {
    /// The width of the box.
    pub width: f32,
    /// The outlines. Their union is the icon.
    pub paths: Vec<(Path, FillRule)>,
}

impl Silhouette {
    /// Converts an SVG that is drawn in one neutral colour, which includes `currentColor`. Returns `None` for any other,
    /// since its colours are part of its design, unless `ignores_colors`.
    pub fn from_svg(tree: &usvg::Tree, ignores_colors: bool) -> Option<Self> {
        let size = tree.size();
        let mut collector = PathCollector { ignores_colors, ..PathCollector::default() };
        collector
            .collect_group(tree.root(), Transform::from_scale(1.0 / size.height(), 1.0 / size.height()))?;
        let width = size.width() / size.height();
        // A silhouette is not clipped to its box.
        let is_inside = |(path, _): &(Path, FillRule)| {
            path.compute_tight_bounds().is_some_and(|bounds| {
                bounds.left().min(bounds.top()) > -0.05
                    && (bounds.right() - width).max(bounds.bottom() - 1.0) < 0.05
            })
        };
        collector.paths.iter().all(is_inside).then_some(Self { width, paths: collector.paths })
    }
}

/// Flattens SVG nodes. Each method returns `None` for a node that a silhouette cannot represent.
#[derive(Default)]
struct PathCollector {
    paths: Vec<(Path, FillRule)>,
    color: Option<usvg::Color>,
    ignores_colors: bool,
}

impl PathCollector {
    fn collect_group(&mut self, group: &Group, parent_transform: Transform) -> Option<()> {
        let is_plain = group.mask().is_none() && group.filters().is_empty() && group.opacity().get() == 1.0;
        (is_plain && !is_clipped(group)).then_some(())?;
        let transform = parent_transform.pre_concat(group.transform());
        for child in group.children() {
            match child {
                Node::Group(child_group) => self.collect_group(child_group, transform)?,
                Node::Path(path) if !path.is_visible() => {}
                Node::Path(path) => self.collect_path(path, transform)?,
                Node::Text(_) | Node::Image(_) => return None,
            }
        }
        Some(())
    }

    fn collect_path(&mut self, path: &usvg::Path, transform: Transform) -> Option<()> {
        if let Some(fill) = path.fill().filter(|fill| fill.opacity().get() > 0.0) {
            self.require_same_color(fill.paint(), fill.opacity().get())?;
            let fill_rule =
                if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::Winding };
            self.paths.push((path.data().clone().transform(transform)?, fill_rule));
        }
        if let Some(stroke) = path.stroke() {
            self.require_same_color(stroke.paint(), stroke.opacity().get())?;
            stroke.dasharray().is_none().then_some(())?;
            let resolution = PathStroker::compute_resolution_scale(&transform) * STROKE_RESOLUTION;
            let outline = path.data().stroke(&stroke.to_tiny_skia(), resolution)?;
            self.paths.push((outline.transform(transform)?, FillRule::Winding));
        }
        Some(())
    }

    fn require_same_color(&mut self, paint: &Paint, opacity: f32) -> Option<()> {
        if self.ignores_colors {
            return Some(());
        }
        let Paint::Color(color @ usvg::Color { red, green, blue }) = *paint else { return None };
        let is_neutral = red.max(green).max(blue) - red.min(green).min(blue) <= MAX_NEUTRAL_CHANNEL_SPREAD;
        (is_neutral && opacity == 1.0 && *self.color.get_or_insert(color) == color).then_some(())
    }
}

/// Whether the clip path of `group` hides any of it. Design tools wrap an export in a rectangle that hides nothing.
fn is_clipped(group: &Group) -> bool {
    group.clip_path().is_some_and(|clip| {
        let [Node::Path(path)] = clip.root().children() else { return true };
        let (outline, Some(content)) = (path.data(), group.stroke_bounding_box()) else { return false };
        let bounds = outline.bounds();
        let is_corner = |point: &tiny_skia::Point| {
            [bounds.left(), bounds.right()].contains(&point.x)
                && [bounds.top(), bounds.bottom()].contains(&point.y)
        };
        let tolerance = bounds.height() * 0.02;
        let covers_content = bounds
            .outset(tolerance, tolerance)
            .is_some_and(|bounds| bounds.intersect(&content) == Some(content));
        !(clip.transform().is_identity()
            && outline.len() >= 5
            && outline.points().iter().all(is_corner)
            && covers_content)
    })
}
