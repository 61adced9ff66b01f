//! Computes and draws the rectangles of the boxes behind a sequence of flow items.

use std::sync::Arc;

use super::galley::FlowItem;
use super::{BackgroundOptions, Decoration, Frame, Point, Size};
use crate::style::Pt;

/// A box behind flow items. Each fragment of a split box is drawn separately.
#[derive(Debug)]
pub(super) struct Panel {
    pub(super) parent: Option<Arc<Panel>>,
    pub(super) x: Pt,
    pub(super) width: Pt,
    /// The padding on each side of a column break.
    pub(super) padding: Pt,
    pub(super) decoration: Arc<Decoration>,
}

/// The position of one box.
#[derive(Debug, Clone)]
pub(super) struct PanelExtent {
    pub(super) panel: Arc<Panel>,
    pub(super) x: Pt,
    pub(super) top: Pt,
    pub(super) bottom: Pt,
    /// A page break at or above this offset splits the box. A break below it does not.
    pub(super) last_content_top: Pt,
    /// The total padding of the enclosing boxes.
    pub(super) outer_padding: Pt,
    /// In a row slice: whether the box is also in the preceding slice.
    pub(super) starts_earlier: bool,
    /// In a row slice: whether the box is also in the following slice.
    pub(super) ends_later: bool,
}

impl PanelExtent {
    fn get_bounds(&self) -> (Point, Size) {
        (Point::new(self.x, self.top), Size::new(self.panel.width, self.bottom - self.top))
    }

    pub(super) fn translate(&self, dx: Pt, dy: Pt) -> Self {
        Self {
            x: self.x + dx,
            top: self.top + dy,
            bottom: self.bottom + dy,
            last_content_top: self.last_content_top + dy,
            ..self.clone()
        }
    }
}

/// The boxes behind a sequence of flow items.
pub(super) struct PanelLayout {
    /// Each box precedes the boxes inside it.
    pub(super) extents: Vec<PanelExtent>,
    /// The indices in `extents` of the boxes around the last item, outermost first.
    open_indices: Vec<usize>,
    /// The offset at which the last item ends.
    pub(super) bottom: Pt,
}

/// Positions the boxes of `items`, which start at `top`. Boxes continued from an earlier column start at 0.
pub(super) fn measure_panels(items: &[FlowItem], top: Pt) -> PanelLayout {
    let mut extents: Vec<PanelExtent> = Vec::new();
    let mut open_indices: Vec<usize> = Vec::new();
    let mut ancestors = Vec::new();
    let (mut y, mut follows_slice) = (top, false);
    for (index, item) in items.iter().enumerate() {
        y += item.gap;
        ancestors.clear();
        ancestors.extend(std::iter::successors(item.panel.as_ref(), |panel| panel.parent.as_ref()));
        ancestors.reverse();
        let is_same =
            |(open_index, panel): &(&usize, &&Arc<Panel>)| Arc::ptr_eq(&extents[**open_index].panel, panel);
        let shared_count = open_indices.iter().zip(&ancestors).take_while(is_same).count();
        open_indices.truncate(shared_count);
        let mut outer_padding = Pt::ZERO;
        let compute_top = |outer_padding: Pt| if index == 0 { outer_padding.min(y) } else { y };
        for (depth, &panel) in ancestors.iter().enumerate() {
            if depth >= shared_count {
                open_indices.push(extents.len());
                extents.push(PanelExtent {
                    panel: panel.clone(),
                    x: panel.x,
                    top: compute_top(outer_padding),
                    bottom: y,
                    last_content_top: y,
                    outer_padding,
                    starts_earlier: false,
                    ends_later: false,
                });
            }
            outer_padding += panel.padding;
        }
        for extent in item.slice.iter().flat_map(|slice| &slice.panels) {
            if !(extent.starts_earlier && follows_slice) {
                let mut extent = extent.translate(item.x, y);
                extent.outer_padding += outer_padding;
                if extent.starts_earlier {
                    extent.top = compute_top(extent.outer_padding);
                }
                extents.push(extent);
            }
        }
        follows_slice = item.slice.is_some();
        // Empty space can be split anywhere. The margin excludes a break exactly at its end.
        let content_top = if item.is_blank() { y + (item.height() - Pt(0.1)).max(Pt::ZERO) } else { y };
        y += item.height();
        for &open_index in &open_indices {
            (extents[open_index].last_content_top, extents[open_index].bottom) = (content_top, y);
        }
    }
    PanelLayout { extents, open_indices, bottom: y }
}

impl PanelLayout {
    /// Closes the boxes that continue in the next column, within `reserved_height` below `last_item`.
    pub(super) fn close_at_break(&mut self, last_item: &FlowItem, reserved_height: Pt) {
        let open_padding: Pt = self.open_indices.iter().map(|&index| self.extents[index].panel.padding).sum();
        let limit = self.bottom + reserved_height.max(open_padding);
        let is_split = |extent: &PanelExtent| {
            let mut cell_panels = last_item.slice.iter().flat_map(|slice| &slice.panels);
            cell_panels
                .any(|cell_extent| cell_extent.ends_later && Arc::ptr_eq(&cell_extent.panel, &extent.panel))
        };
        for (index, extent) in self.extents.iter_mut().enumerate() {
            if reserved_height > Pt::ZERO && self.open_indices.contains(&index) || is_split(extent) {
                extent.bottom = limit - extent.outer_padding;
            }
        }
    }

    /// Draws all backgrounds, outermost first, and then all borders, innermost first.
    pub(super) fn draw_panels(&self, frame: &mut Frame) {
        for extent in &self.extents {
            let (origin, size) = extent.get_bounds();
            extent.panel.decoration.paint_background(origin, size, BackgroundOptions::default(), frame);
        }
        for extent in self.extents.iter().rev() {
            let (origin, size) = extent.get_bounds();
            extent.panel.decoration.paint_borders(origin, size, frame);
        }
    }
}
