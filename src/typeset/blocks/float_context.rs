//! The floats that are beside the current position of a flow, or wait for a position.
//!
//! A float is part of the frame of the item at which it starts. The items beside it are unbreakable, so a float never
//! leaves its text. If they do not fit in a column, the page is laid out again with a delay for that float.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::document::Side;
use crate::image::Contour;
use crate::style::Pt;
use crate::typeset::galley::{BreakPenalty, FlowItem};
use crate::typeset::{Frame, Point};

/// Offsets closer than this are equal.
pub(super) const TOLERANCE: Pt = Pt(0.05);

/// The area that a float excludes text from.
#[derive(Debug, Clone)]
pub(super) struct Exclusion {
    pub(super) side: Side,
    /// The offset from the left edge of the column.
    pub(super) x: Pt,
    pub(super) width: Pt,
    /// The height, including the space above and below the content.
    pub(super) height: Pt,
    /// The horizontal distance to the text.
    pub(super) gap: Pt,
    /// The contour of the image at the top of the float, and that image's height.
    pub(super) contour: Option<(Arc<Contour>, Pt)>,
}

impl Exclusion {
    /// Returns the edge of the text between the offsets `top` and `bottom`, or `None` if nothing is excluded there.
    pub(super) fn find_text_edge(&self, top: Pt, bottom: Pt) -> Option<Pt> {
        if bottom <= TOLERANCE || top >= self.height - TOLERANCE {
            return None;
        }
        let (left, right) = match &self.contour {
            Some((contour, image_height))
                if bottom <= *image_height || self.height <= *image_height + self.gap =>
            {
                contour.find_extent(
                    (top - self.gap / 2.0) / *image_height,
                    (bottom + self.gap / 2.0) / *image_height,
                )?
            }
            _ => (0.0, 1.0),
        };
        Some(match self.side {
            Side::Left => self.x + self.width * right + self.gap,
            Side::Right => self.x + self.width * left - self.gap,
        })
    }
}

#[derive(Debug, Clone)]
pub(super) struct Float {
    pub(super) exclusion: Exclusion,
    /// The content, until it is added to an item.
    frame: Option<Frame>,
    /// The offset at which the float starts. For a waiting float, the earliest such offset.
    pub(super) top: Option<Pt>,
    /// The minimum width of the text between this float and one on the other side.
    min_text_width: Pt,
    delay: Option<Pt>,
    is_delayed: bool,
    index: u32,
}

impl Float {
    fn get_bottom(&self) -> Option<Pt> {
        Some(self.top? + self.exclusion.height)
    }
}

#[derive(Debug, Clone, Default)]
pub(in crate::typeset) struct FloatContext {
    /// The floats that have started, or start at the next item.
    pub(super) active: Vec<Float>,
    pub(super) waiting: VecDeque<Float>,
    /// The floats beside the enclosing blocks, which are narrow enough to avoid them.
    enclosing: Vec<Float>,
    /// The bottom of the last item. It is tracked only while there are floats.
    pub(super) y: Pt,
    /// The number of floats that have been added.
    pub(super) float_count: u32,
    /// The value of [`FlowItem::float_index`] for the next item.
    next_float_index: Option<u32>,
    /// The index of each float to delay, and the height of the text that passes it.
    pub(in crate::typeset) delays: Vec<(u32, Pt)>,
    /// The indices of the delayed floats that had too little text left to wrap.
    pub(in crate::typeset) stranded_indices: Vec<u32>,
    /// Whether the current block is inside a float.
    pub(super) is_in_float: bool,
}

/// The floats outside a block that avoids them as a whole.
pub(super) struct OuterFloats {
    active_count: usize,
    waiting: VecDeque<Float>,
}

impl FloatContext {
    pub(super) fn is_empty(&self) -> bool {
        self.active.is_empty()
            && self.waiting.is_empty()
            && self.enclosing.is_empty()
            && self.next_float_index.is_none()
    }

    /// Empties the context for a flow that is stacked separately, and returns the argument for [`Self::resume`].
    pub(super) fn suspend(&mut self) -> Self {
        std::mem::replace(self, Self { is_in_float: self.is_in_float, ..Self::default() })
    }

    pub(super) fn resume(&mut self, outer_context: Self) {
        *self = outer_context;
    }

    /// Hides the current floats from the lines of a block that avoids them as a whole.
    pub(super) fn enter_block(&mut self) -> OuterFloats {
        let active_count = self.active.len();
        self.enclosing.append(&mut self.active);
        OuterFloats { active_count, waiting: std::mem::take(&mut self.waiting) }
    }

    /// Reverts [`Self::enter_block`]. The block ends at the offset `bottom`.
    pub(super) fn leave_block(&mut self, outer_floats: OuterFloats, bottom: Pt) {
        self.active = self.enclosing.split_off(self.enclosing.len() - outer_floats.active_count);
        (self.waiting, self.y) = (outer_floats.waiting, bottom);
        self.remove_ended_floats();
    }

    pub(super) fn add_float(&mut self, frame: Frame, exclusion: Exclusion, min_text_width: Pt) {
        if self.is_empty() {
            self.y = Pt::ZERO;
        }
        let index = self.float_count;
        self.float_count += 1;
        let delay = self.delays.iter().find(|delay| delay.0 == index).map(|delay| delay.1);
        let frame = Some(frame);
        self.waiting.push_back(Float {
            exclusion,
            frame,
            top: None,
            min_text_width,
            delay,
            is_delayed: false,
            index,
        });
    }

    /// Excludes text from an area that starts `offset` below the last item and whose content is already laid out.
    pub(super) fn add_exclusion(&mut self, exclusion: Exclusion, offset: Pt) {
        self.active.push(Float {
            exclusion,
            frame: None,
            top: Some(self.y + offset),
            min_text_width: Pt::ZERO,
            delay: None,
            is_delayed: false,
            index: self.float_count,
        });
        self.float_count += 1;
    }

    /// Whether `float` can start at the offset `top`: its side is free, and enough width remains for text.
    pub(super) fn has_room_for(&self, float: &Float, top: Pt) -> bool {
        let new = &float.exclusion;
        let has_not_ended = |other: &&Float| other.get_bottom().is_none_or(|bottom| bottom > top + TOLERANCE);
        self.active.iter().filter(has_not_ended).all(|Float { exclusion: other, .. }| {
            let (left, right) = if new.side == Side::Left { (new, other) } else { (other, new) };
            new.side != other.side
                && right.x - right.gap - (left.x + left.width + left.gap) >= float.min_text_width
        })
    }

    /// Starts the waiting floats that can start at the next item, whose offset is `top`. Only at a line can a float be
    /// delayed, because the layout of other blocks depends on whether it starts.
    pub(super) fn start_due_floats(&mut self, top: Pt, is_line: bool) {
        while self.waiting.front().is_some_and(|float| self.has_room_for(float, top)) {
            let float = &mut self.waiting[0];
            if is_line && !float.is_delayed {
                self.next_float_index.get_or_insert(float.index);
                if let Some(delay) = float.delay {
                    (float.top, float.is_delayed) = (Some(top + delay), true);
                }
            }
            if float.top.is_some_and(|min_top| min_top > top + TOLERANCE) {
                break;
            }
            self.start_next_float();
        }
    }

    /// Starts the first waiting float at the next item.
    pub(super) fn start_next_float(&mut self) {
        self.active.extend(self.waiting.pop_front().map(|float| Float { top: None, ..float }));
    }

    pub(super) fn has_float_on(&self, side: Side) -> bool {
        self.active.iter().chain(&self.waiting).any(|float| float.exclusion.side == side)
    }

    /// Whether a float starts at the next item.
    pub(super) fn has_starting_float(&self) -> bool {
        self.active.iter().any(|float| float.top.is_none())
    }

    /// Returns the height between the last item and the bottom of the active floats.
    pub(super) fn compute_remaining_height(&self) -> Pt {
        self.compute_height_below(&self.active)
    }

    /// Returns the height between the last item and the bottom of the floats beside the enclosing blocks.
    pub(super) fn compute_enclosing_height(&self) -> Pt {
        self.compute_height_below(&self.enclosing)
    }

    fn compute_height_below(&self, floats: &[Float]) -> Pt {
        let get_height =
            |float: &Float| float.get_bottom().map_or(float.exclusion.height, |bottom| bottom - self.y);
        floats.iter().map(get_height).fold(Pt::ZERO, Pt::max)
    }

    /// Records the delayed floats that would have no text beside most of their height if they were cleared now.
    pub(super) fn record_stranded_floats(&mut self) {
        let is_stranded = |float: &&Float| {
            float.is_delayed && float.top.is_none_or(|top| self.y - top < float.exclusion.height * 0.4)
        };
        let indices = self.active.iter().chain(&self.waiting).filter(is_stranded).map(|float| float.index);
        self.stranded_indices.extend(indices);
    }

    /// Adds the floats that start at `item` to its frame, and keeps it with the floats that started earlier.
    pub(super) fn advance_past(&mut self, item: &mut FlowItem) {
        let top = self.y + item.gap;
        item.float_index = self.next_float_index.take();
        for float in self.enclosing.iter_mut().chain(&mut self.active) {
            let float_top = *float.top.get_or_insert(top);
            if let Some(content) = float.frame.take() {
                let mut frame = Frame::new(item.frame.size);
                frame.push(Point::new(float.exclusion.x - item.x, Pt::ZERO), content);
                frame.push(Point::ZERO, std::mem::take(&mut item.frame));
                (item.frame, item.can_shrink) = (frame, false);
            } else if float_top <= top + TOLERANCE {
                let bottom = float_top + float.exclusion.height;
                item.float_overhang = item.float_overhang.max(bottom - self.y);
                if bottom > top + TOLERANCE {
                    (item.break_penalty, item.can_shrink) =
                        (item.break_penalty.max(BreakPenalty::Max), false);
                }
            }
        }
        self.y = top + item.height();
        self.remove_ended_floats();
    }

    fn remove_ended_floats(&mut self) {
        self.active.retain(|float| float.get_bottom().is_none_or(|bottom| bottom > self.y + TOLERANCE));
    }
}
