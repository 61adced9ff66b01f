//! Joins side-by-side cells: the columns of a `<row>`, or the cells of a table row.
//!
//! A tall row becomes many thin flow items, called slices, so that a page break can occur inside it. Slices keep
//! every line and box at its position in the unbroken row. A line belongs to the slice in which it starts, and may
//! overhang the next one; a break reserves height for that overhang.

use crate::style::Pt;
use crate::typeset::columns::{ColumnRegion, stack_items};
use crate::typeset::galley::{BreakPenalty, FlowItem, RowSlice, compute_total_height};
use crate::typeset::panels::{PanelExtent, measure_panels};
use crate::typeset::{Frame, Point, Size, Tag};

/// Offsets closer than this are equal.
const TOLERANCE: Pt = Pt(0.01);

/// The laid-out content of one cell of a row.
pub(in crate::typeset) struct RowCell {
    pub(in crate::typeset) x: Pt,
    pub(in crate::typeset) width: Pt,
    pub(in crate::typeset) items: Vec<FlowItem>,
    /// Applied to each fragment, so that even an empty cell is in the structure tree.
    pub(in crate::typeset) tag: Option<Tag>,
}

/// Aligns the first line of each cell to the lowest baseline in `row`, unless the shift would exceed the line's
/// height, as beside an image.
pub(in crate::typeset) fn align_baselines<T>(row: &mut [T], get_cell: impl Fn(&mut T) -> &mut RowCell) {
    let is_text = |item: &&mut FlowItem| item.baseline > Pt::ZERO && item.panel.is_none();
    let baselines = row.iter_mut().filter_map(|element| get_cell(element).items.first_mut().filter(is_text));
    let max_baseline = baselines.map(|line| line.baseline).fold(Pt::ZERO, Pt::max);
    for line in row.iter_mut().filter_map(|element| get_cell(element).items.first_mut().filter(is_text)) {
        let shift = max_baseline - line.baseline;
        if shift > Pt::ZERO && shift < line.height() {
            line.frame.items.iter_mut().for_each(|(position, _)| position.y += shift);
            line.frame.size.height += shift;
            line.baseline = max_baseline;
        }
    }
}

/// Joins `cells` into one item, or into slices if they are taller than `max_item_height`.
pub(in crate::typeset) fn join_cells(cells: Vec<RowCell>, width: Pt, max_item_height: Pt) -> Vec<FlowItem> {
    let height = cells.iter().map(|cell| compute_total_height(&cell.items)).fold(Pt::ZERO, Pt::max);
    if height > max_item_height {
        return slice_cells(cells, Size::new(width, height));
    }
    let baseline = cells.iter().find_map(|cell| cell.items.first()).map_or(Pt::ZERO, |item| item.baseline);
    let mut frame = Frame::new(Size::new(width, height));
    frame.items.reserve_exact(cells.len());
    for RowCell { x, width, items, tag } in cells {
        let content = stack_items(items, ColumnRegion { width, height, ..ColumnRegion::default() });
        frame.push(Point::new(x, Pt::ZERO), Frame { tag, ..content });
    }
    vec![FlowItem { frame, baseline, ..FlowItem::default() }]
}

/// The offset of each item from the top of the first.
fn compute_offsets(items: &[FlowItem]) -> impl Iterator<Item = Pt> {
    let start = items.first().map_or(Pt::ZERO, |item| -item.gap);
    items.iter().scan(start, |bottom, item| {
        let top = *bottom + item.gap;
        *bottom = top + item.height();
        Some(top)
    })
}

/// Starts a slice at the top of every item of every cell.
fn slice_cells(cells: Vec<RowCell>, size: Size) -> Vec<FlowItem> {
    let mut tops: Vec<Pt> = cells.iter().flat_map(|cell| compute_offsets(&cell.items)).collect();
    tops.sort_by(|a, b| a.0.total_cmp(&b.0));
    tops.dedup_by(|next, previous| *next - *previous < TOLERANCE);
    let bottoms = tops.iter().skip(1).chain([&size.height]);
    let mut slices: Vec<FlowItem> = (tops.iter().zip(bottoms).enumerate())
        .map(|(index, (&top, &bottom))| FlowItem {
            frame: Frame::new(Size::new(size.width, bottom - top)),
            slice: Some(Box::new(RowSlice { is_first: index == 0, ..RowSlice::default() })),
            ..FlowItem::default()
        })
        .collect();
    for cell in cells {
        assign_panels(&cell, &tops, &mut slices);
        assign_items(cell, &tops, &mut slices);
    }
    slices
}

/// The index of the slice that contains the offset `y`.
fn find_slice(tops: &[Pt], y: Pt) -> usize {
    tops.partition_point(|&top| top <= y + TOLERANCE).saturating_sub(1)
}

/// Records each box of `cell` in the slices that it spans, and reserves its padding at the breaks between them.
fn assign_panels(cell: &RowCell, tops: &[Pt], slices: &mut [FlowItem]) {
    let start = cell.items.first().map_or(Pt::ZERO, |item| -item.gap);
    for extent in measure_panels(&cell.items, start).extents {
        let first_index = find_slice(tops, extent.top);
        let last_index = find_slice(tops, extent.last_content_top).max(first_index);
        for (index, item) in slices.iter_mut().enumerate().take(last_index + 1).skip(first_index) {
            if index > first_index {
                item.inset = item.inset.max(extent.outer_padding + extent.panel.padding);
            }
            let Some(slice) = &mut item.slice else { continue };
            slice.panels.push(PanelExtent {
                starts_earlier: index > first_index,
                ends_later: index < last_index,
                ..extent.translate(cell.x, -tops[index])
            });
        }
    }
}

/// Adds one frame for `cell` to every slice, and moves each of the cell's items into one of them.
fn assign_items(cell: RowCell, tops: &[Pt], slices: &mut [FlowItem]) {
    let offsets: Vec<Pt> = compute_offsets(&cell.items).collect();
    let mut pending = offsets.into_iter().zip(cell.items).peekable();
    let (mut content_bottom, mut space_bottom) = (Pt::ZERO, Pt::ZERO);
    for (index, (item, &top)) in slices.iter_mut().zip(tops).enumerate() {
        if let (Some(slice), Some((_, next))) = (&mut item.slice, pending.peek()) {
            // The cells' preferred break points rarely coincide, so the penalty is capped.
            item.break_penalty = item.break_penalty.max(if space_bottom > top {
                BreakPenalty::Zero
            } else {
                next.break_penalty.min(BreakPenalty::Medium)
            });
            slice.overhang = slice.overhang.max(content_bottom - top + next.get_overhang());
        } else if let Some(slice) = &mut item.slice {
            slice.overhang = slice.overhang.max(content_bottom - top);
        }
        let mut frame = Frame::new(Size::new(cell.width, item.height()));
        while let Some((y, content)) = pending.next_if(|&(y, _)| find_slice(tops, y) <= index) {
            if content.is_blank() {
                space_bottom = y + content.height();
            } else {
                content_bottom = y + content.height();
                frame.push(Point::new(content.x, y - top), content.frame);
            }
        }
        frame.tag = cell.tag.clone().filter(|_| index == 0 || !frame.items.is_empty());
        item.frame.push(Point::new(cell.x, Pt::ZERO), frame);
    }
}
