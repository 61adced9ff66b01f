//! One laid-out side of a card, and its bleed.

use tiny_skia::{FillRule, Path};

use super::outline::CardOutline;
use crate::book::settings::CardShape;
use crate::style::{Color, Pt, Sides};
use crate::typeset::{Frame, Point, Shape, ShapeGeometry, Size, Tag};

/// The distance that a face extends past each side of its cut line.
pub(super) type Bleed = Sides<Pt>;

/// Returns a bleed of `distance` on every side.
pub(super) fn create_uniform_bleed(distance: Pt) -> Bleed {
    [distance; 4].into()
}

/// Returns the top left corner and the size of a box of `size` that is extended by `bleed`.
pub(super) fn extend_box(size: Size, bleed: Bleed) -> (Point, Size) {
    let extended_size =
        Size::new(bleed.left + size.width + bleed.right, bleed.top + size.height + bleed.bottom);
    (Point::new(-bleed.left, -bleed.top), extended_size)
}

/// One side of a card.
#[derive(Debug, Clone)]
pub(super) struct CardFace {
    /// Has the trimmed size of the card.
    pub(super) content: Frame,
    pub(super) outline: CardOutline,
    pub(super) band_fill: Option<BandFill>,
    /// Whether `content` is painted past the cut line, up to the widest bleed of any output.
    pub(super) has_overhang: bool,
    /// The edges of the zones, for the preview.
    pub(super) zone_outlines: Vec<Path>,
}

/// The colour of a band that reaches the top and both sides of a card.
#[derive(Debug, Clone, Copy)]
pub(super) struct BandFill {
    pub(super) color: Color,
    /// Measured from the top of the card.
    pub(super) height: Pt,
    /// The number of items of the content that are painted below it.
    pub(super) item_index: usize,
}

impl CardFace {
    /// Returns a frame of the trimmed size that is painted up to `bleed` past the cut line.
    pub(super) fn into_frame(self, bleed: Bleed) -> Frame {
        let mut frame = self.content;
        let (origin, extended_size) = extend_box(frame.size, bleed);
        if let Some(BandFill { color, height, item_index }) = self.band_fill {
            let height = if height < frame.size.height { bleed.top + height } else { extended_size.height };
            let fill = Shape::rect(Size::new(extended_size.width, height), color);
            frame.items.insert(item_index, (origin, fill.into()));
        }
        let max_bleed = bleed.into_array().into_iter().fold(Pt::ZERO, Pt::max);
        // A printer that rounds the corners expects a rectangular bleed.
        let is_rectangular = match self.outline.shape {
            CardShape::Rounded => bleed.left.max(bleed.top) > Pt::ZERO,
            shape => shape == CardShape::Rectangle,
        };
        if !is_rectangular {
            let path = self.outline.build_path(max_bleed);
            frame.clip = path.map(|path| Box::new(ShapeGeometry::Path(path.into(), FillRule::Winding)));
        }
        let is_cropped = !is_rectangular && bleed == create_uniform_bleed(max_bleed);
        if is_cropped || is_rectangular && !self.has_overhang {
            return frame;
        }
        let (mut cropped, mut trimmed) = (Frame::clipped(extended_size), Frame::new(frame.size));
        cropped.push(Point::new(bleed.left, bleed.top), frame);
        trimmed.push(origin, cropped);
        trimmed
    }

    /// Removes the bookmarks and tags the face as an artifact, so that screen readers read only the original.
    pub(super) fn into_duplicate(mut self) -> Self {
        self.content = self.content.without_marks().with_tag(Tag::artifact());
        self
    }
}
