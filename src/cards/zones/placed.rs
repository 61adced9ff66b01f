//! Laid-out zones, which are painted on each face that their card needs.

use crate::typeset::{Frame, Point, Tag};

/// The zones of a face or of a zone.
#[derive(Default)]
pub(in crate::cards) struct ZoneLayers {
    /// Those that are painted below the flowing content.
    pub(super) below: Vec<PlacedZone>,
    pub(super) above: Vec<PlacedZone>,
}

pub(super) struct PlacedZone {
    pub(super) position: Point,
    /// The background, the image and the border, with the zone's size and rotation.
    pub(super) base: Frame,
    pub(super) layers: ZoneLayers,
    /// The text of each face. If not `can_continue`, there is at most one, which every face repeats.
    pub(super) text_parts: Vec<Frame>,
    pub(super) can_continue: bool,
}

impl ZoneLayers {
    pub(in crate::cards) fn is_empty(&self) -> bool {
        self.below.is_empty() && self.above.is_empty()
    }

    /// Returns the number of faces that the text of the zones needs.
    pub(in crate::cards) fn count_faces(&self) -> usize {
        let zones = self.below.iter().chain(&self.above);
        zones.map(|zone| zone.text_parts.len().max(zone.layers.count_faces())).max().unwrap_or_default()
    }

    /// Paints the zones that are below the flowing content of the face with the 0-based `face_index`.
    pub(in crate::cards) fn paint_below(&self, face_index: usize, frame: &mut Frame) {
        self.below.iter().for_each(|zone| zone.paint(face_index, frame));
    }

    /// Paints the other zones.
    pub(in crate::cards) fn paint_above(&self, face_index: usize, frame: &mut Frame) {
        self.above.iter().for_each(|zone| zone.paint(face_index, frame));
    }
}

impl PlacedZone {
    fn paint(&self, face_index: usize, parent: &mut Frame) {
        let repeat_frame = |frame: &Frame| match face_index {
            0 => frame.clone(),
            _ => frame.clone().without_marks().with_tag(Tag::artifact()),
        };
        let mut frame = Frame { angle: self.base.angle, ..Frame::new(self.base.size) };
        frame.push(Point::ZERO, Frame { angle: 0.0, ..repeat_frame(&self.base) });
        self.layers.paint_below(face_index, &mut frame);
        let text = match self.can_continue {
            true => self.text_parts.get(face_index).cloned(),
            false => self.text_parts.first().map(repeat_frame),
        };
        frame.items.extend(text.map(|text| (Point::ZERO, text.into())));
        self.layers.paint_above(face_index, &mut frame);
        parent.push(self.position, frame);
    }
}
