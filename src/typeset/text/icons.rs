//! Lays out icons as inline objects.

use tiny_skia::Transform;

use super::ParagraphBuilder;
use super::paragraph::{BreakOpportunity, InlineObject};
use crate::icon::{ICON_DEPTH, ICON_HEIGHT, Icon, IconGraphic};
use crate::style::Pt;
use crate::typeset::{Frame, FrameItem, Point, Shape, ShapeGeometry, Size, StructureRole, Tag};

/// The space on each side of an icon, in ems.
const SIDE_BEARING: f32 = 0.03;

impl ParagraphBuilder<'_, '_> {
    pub(super) fn push_icon(&mut self, icon: &Icon) {
        let (em, color) = (self.run_style.size, self.run_style.color);
        let bearing = em * SIDE_BEARING;
        let compute_size = |aspect_ratio: f32| {
            let height = (em * ICON_HEIGHT).min((self.width - bearing * 2.0).max(Pt(1.0)) / aspect_ratio);
            Size::new(height * aspect_ratio, height)
        };
        let (size, items): (_, Vec<FrameItem>) = match &icon.graphic {
            IconGraphic::Silhouette(silhouette) => {
                let size = compute_size(silhouette.width);
                let shapes = silhouette.paths.iter().filter_map(|(path, fill_rule)| {
                    let path = path.clone().transform(Transform::from_scale(size.height.0, size.height.0))?;
                    let geometry = ShapeGeometry::Path(path.into(), *fill_rule);
                    Some(Shape { geometry, ..Shape::rect(size, color) }.into())
                });
                (size, shapes.collect())
            }
            IconGraphic::Image(index) => {
                let Some(Some(asset)) = self.flow.typesetter.images.get(*index) else { return };
                let size = compute_size(asset.size.0 as f32 / asset.size.1 as f32);
                (size, vec![FrameItem::Image(asset.clone(), size)])
            }
        };
        let width = size.width + bearing * 2.0;
        let tag = Tag::new(StructureRole::Figure(icon.alt.clone()), self.paragraph.tag.as_ref());
        let mut frame = Frame::new(Size::new(width, size.height)).with_tag(tag);
        frame.items.extend(items.into_iter().map(|item| (Point::new(bearing, Pt::ZERO), item)));
        self.allow_break_if_wider_than(self.width - width);
        self.push_object(InlineObject::Frame(frame, em * ICON_DEPTH - self.run_style.baseline_shift), width);
    }

    /// Allows a break after the last segment if the unbreakable run that it ends is wider than `max_width`.
    fn allow_break_if_wider_than(&mut self, max_width: Pt) {
        let segments = &mut self.paragraph.segments;
        let run =
            segments.iter().rev().take_while(|segment| segment.break_after == BreakOpportunity::Forbidden);
        let run_width: Pt = run.map(|segment| segment.width + segment.space_width).sum();
        if let Some(last) = segments.last_mut().filter(|_| run_width > max_width.max(Pt::ZERO)) {
            last.break_after = BreakOpportunity::Allowed;
        }
    }
}
