//! A column of unbounded height: a sequence of flow items with a break penalty between each pair.

use std::sync::Arc;

use ecow::EcoVec;

use super::columns::{ColumnBreak, ColumnRegion, find_column_break, stack_items};
use super::page_art::PageArt;
use super::panels::{Panel, PanelExtent};
use super::{Frame, FrameItem, OVERFLOW, Point, Size};
use crate::finding::Finding;
use crate::source::Span;
use crate::style::Pt;

/// Blocks laid out at a fixed width and not yet split into columns.
#[derive(Debug, Clone)]
pub struct Galley {
    pub(super) items: Vec<FlowItem>,
    pub(super) width: Pt,
    /// The findings at this size: missing glyphs and overflows.
    pub findings: Vec<Finding>,
    /// Whether a word was split because it is wider than its line, so that a smaller font size is preferable.
    pub is_cramped: bool,
}

/// An unbreakable unit of a flow: a line, a table row or an image.
#[derive(Debug, Clone, Default)]
pub(super) struct FlowItem {
    pub(super) frame: Frame,
    /// The offset from the left edge of the column.
    pub(super) x: Pt,
    /// The offset from the top of `frame` to its first baseline.
    pub(super) baseline: Pt,
    /// The space above the item. It is discarded at the top of a column.
    pub(super) gap: Pt,
    /// The penalty for a column break before the item.
    pub(super) break_penalty: BreakPenalty,
    /// The padding that the enclosing boxes need on each side of a break before the item.
    pub(super) inset: Pt,
    /// The innermost enclosing box.
    pub(super) panel: Option<Arc<Panel>>,
    /// The table header or caption to repeat if the item starts a column. Its own `header` is repeated above it.
    pub(super) header: Option<Arc<FlowItem>>,
    /// `Some` if the item is a slice of a tall row.
    pub(super) slice: Option<Box<RowSlice>>,
    /// The footnotes that the item references.
    pub(super) footnotes: Option<Box<Frame>>,
    /// Whether the item spans all columns of the page.
    pub(super) is_full_width: bool,
    /// Whether the item expands to fill the remaining height.
    pub(super) is_fill: bool,
    /// Whether the item is an image without an explicit size.
    pub(super) can_shrink: bool,
    /// How far a float extends below the bottom of the preceding item.
    pub(super) float_overhang: Pt,
    /// The part of `x` that avoids a float.
    pub(super) float_indent: Pt,
    /// The index in its flow of the float that starts at this item, unless that float is delayed.
    pub(super) float_index: Option<u32>,
    /// The index of the batch of blocks that the item was laid out with.
    pub(super) batch_index: u32,
    /// The art that belongs on or beside the item's page.
    pub(super) art: EcoVec<PageArt>,
    /// The source span of its block.
    pub(super) span: Span,
}

/// The metadata of a slice of a tall row. The slice's frame has one nested frame per cell.
#[derive(Debug, Clone, Default)]
pub(super) struct RowSlice {
    /// Whether this is the first slice of its row.
    pub(super) is_first: bool,
    /// How far the content of the preceding slices extends below its top.
    pub(super) overhang: Pt,
    /// The boxes in the cells that the slice intersects, relative to its top left corner.
    pub(super) panels: Vec<PanelExtent>,
}

/// The penalty for a column break between two flow items.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BreakPenalty {
    /// A break has no cost.
    #[default]
    Zero,
    /// Inside a table or a short list: a nearby break is preferred.
    Low,
    /// Inside a hyphenated word: leaving a few lines empty is preferred.
    Medium,
    /// Inside a box: breaks only if the box is taller than a column, or would leave a large hole on a page.
    High,
    /// A break would leave a widow, an orphan or a heading without its text.
    Max,
    /// The author forced a column break.
    ForcedColumn,
    /// The author forced a page break.
    ForcedPage,
}

impl BreakPenalty {
    pub(super) fn is_forced(self) -> bool {
        self > Self::Max
    }

    /// Whether the item is kept with the preceding one.
    pub(super) fn is_kept(self) -> bool {
        matches!(self, Self::High | Self::Max)
    }
}

impl FlowItem {
    pub(super) fn height(&self) -> Pt {
        self.frame.size.height
    }

    /// Whether the frame has no content.
    pub(super) fn is_blank(&self) -> bool {
        self.frame.items.is_empty()
    }

    /// Returns how far the content of the preceding items extends below this item's top.
    pub(super) fn get_overhang(&self) -> Pt {
        self.slice.as_ref().map_or(Pt::ZERO, |slice| slice.overhang).max(self.float_overhang)
    }

    /// Returns the height that a column must reserve below its last item if it breaks before this item.
    pub(super) fn get_break_clearance(&self) -> Pt {
        self.inset + self.get_overhang()
    }

    /// Returns the items that are repeated above this one if it starts a column, from the bottom up.
    pub(super) fn iter_headers(&self) -> impl Iterator<Item = &FlowItem> {
        std::iter::successors(self.header.as_deref(), |header| header.header.as_deref())
    }

    /// Scales an image item to `height`, preserving its horizontal center.
    pub(super) fn shrink_to(&mut self, height: Pt) {
        fn scale_frame(frame: &mut Frame, factor: f32) {
            let scale_size = |size: Size| Size::new(size.width * factor, size.height * factor);
            frame.size = scale_size(frame.size);
            for (position, item) in &mut frame.items {
                *position = Point::new(position.x * factor, position.y * factor);
                match item {
                    FrameItem::Frame(child) => scale_frame(child, factor),
                    FrameItem::Image(_, size) => *size = scale_size(*size),
                    _ => {}
                }
            }
        }
        let factor = height / self.height();
        self.x += self.frame.size.width * ((1.0 - factor) / 2.0);
        scale_frame(&mut self.frame, factor);
    }

    /// Creates the `overflow` finding for an item that is taller than `max_height`.
    pub(super) fn create_overflow_finding(&self, max_height: Pt) -> Finding {
        let message = format!(
            "content height {:.0}pt cannot be split and exceeds the available height {:.0}pt",
            self.height().0,
            max_height.0.max(0.0)
        );
        OVERFLOW.create_finding(self.span, message)
    }
}

/// Returns the total height of `items`, including the gaps between them.
pub(super) fn compute_total_height(items: &[FlowItem]) -> Pt {
    let gaps = items.iter().skip(1).map(|item| item.gap);
    items.iter().map(FlowItem::height).chain(gaps).sum()
}

/// Returns the leading items of `items` between which a break has the penalty `Max`.
pub(super) fn get_unbreakable_run(items: &[FlowItem]) -> &[FlowItem] {
    items.chunk_by(|_, next| next.break_penalty == BreakPenalty::Max).next().unwrap_or_default()
}

impl Galley {
    /// Returns the height without column breaks.
    pub fn height(&self) -> Pt {
        compute_total_height(&self.items)
    }

    /// Whether no items remain.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Whether a forced page break precedes the first item.
    pub fn starts_with_page_break(&self) -> bool {
        self.items.first().is_some_and(|item| item.break_penalty == BreakPenalty::ForcedPage)
    }

    /// Whether any item expands to the height of its column.
    pub fn has_fill(&self) -> bool {
        self.items.iter().any(|item| item.is_fill)
    }

    /// Stacks all items into one frame. A `Fill` block expands until the frame is `min_height` tall.
    pub fn into_frame(self, min_height: Pt) -> Frame {
        stack_items(
            self.items,
            ColumnRegion { width: self.width, height: min_height, ..ColumnRegion::default() },
        )
    }

    /// Removes the leading items that fit `max_height`, up to the lowest-cost break, and stacks them. Boxes are
    /// closed and table headers repeated. At least one item is removed; if it is too tall, an `overflow` is added to
    /// `findings`.
    pub fn take_frame(&mut self, max_height: Pt) -> Frame {
        let ColumnBreak { item_count: count, used_height: used, .. } =
            find_column_break(&self.items, max_height, true);
        if used > max_height + Pt(0.05) {
            self.findings.extend(self.items.first().map(|item| item.create_overflow_finding(max_height)));
        }
        let column = ColumnRegion {
            width: self.width,
            height: max_height,
            ..ColumnRegion::ending_before(self.items.get(count))
        };
        stack_items(self.items.drain(..count).collect(), column)
    }
}
