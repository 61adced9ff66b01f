//! Finds column breaks in a sequence of flow items, and stacks the items into a frame.

use super::galley::{BreakPenalty, FlowItem, compute_total_height};
use super::panels::measure_panels;
use super::{Frame, FrameItem, Point, Size};
use crate::style::{Color, Pt};

/// A column break.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ColumnBreak {
    /// The number of items before the break.
    pub(super) item_count: usize,
    /// The height of those items, including their footnotes.
    pub(super) used_height: Pt,
    /// The penalty at the break.
    pub(super) break_penalty: BreakPenalty,
    /// The part of `used_height` that is below the last item, for the content that continues in the next column.
    pub(super) clearance: Pt,
}

/// The space between the text and its footnotes, which contains the separator rule.
const FOOTNOTE_GAP: Pt = Pt(10.0);

/// Returns the cost of `break_penalty`, on a scale where a completely empty column costs 1.
fn get_break_cost(break_penalty: BreakPenalty) -> f32 {
    match break_penalty {
        BreakPenalty::Zero | BreakPenalty::ForcedColumn | BreakPenalty::ForcedPage => 0.0,
        BreakPenalty::Low => 0.004,
        BreakPenalty::Medium => 0.03,
        BreakPenalty::High => 2.0,
        BreakPenalty::Max => 10.0,
    }
}

/// Returns the height that `item` needs above it when it starts a column.
pub(super) fn compute_top_clearance(item: &FlowItem) -> Pt {
    item.inset + item.iter_headers().map(FlowItem::height).sum()
}

/// Returns the lowest-cost break for a column of `height`. Unless `must_advance` is true, the column may be empty.
pub(super) fn find_column_break(items: &[FlowItem], height: Pt, must_advance: bool) -> ColumnBreak {
    find_cheapest_break(items, height, must_advance, |next_items| get_break_cost(next_items[0].break_penalty))
}

/// Like [`find_column_break`], but prefers a break inside a box to a large hole, provided that at least
/// `min_tail_height` of the box follows the break.
pub(super) fn find_splitting_break(
    items: &[FlowItem],
    height: Pt,
    must_advance: bool,
    min_tail_height: Pt,
) -> ColumnBreak {
    find_cheapest_break(items, height, must_advance, |next_items| {
        let (next, mut tail_height) = (&next_items[0], next_items[0].height());
        let mut tail = next_items[1..].iter().take_while(|item| item.break_penalty.is_kept());
        let can_split = next.break_penalty == BreakPenalty::High
            && (tail_height >= min_tail_height
                || tail.any(|item| {
                    tail_height += item.height();
                    tail_height >= min_tail_height
                }));
        get_break_cost(match next.break_penalty {
            _ if can_split && next.gap > Pt::ZERO => BreakPenalty::Low,
            _ if can_split => BreakPenalty::Medium,
            break_penalty => break_penalty,
        })
    })
}

/// `get_cost` returns the cost of a break, given the items after it.
fn find_cheapest_break(
    items: &[FlowItem],
    height: Pt,
    must_advance: bool,
    get_cost: impl Fn(&[FlowItem]) -> f32,
) -> ColumnBreak {
    let Some(first) = items.first() else { return ColumnBreak::default() };
    let limit = height + Pt(0.01);
    let mut best = (if must_advance { f32::INFINITY } else { 1.5 }, ColumnBreak::default());
    let mut used_height = compute_top_clearance(first) - first.gap;
    let mut has_footnotes = false;
    for (index, item) in items.iter().enumerate() {
        used_height += item.gap + item.height();
        if let Some(footnotes) = &item.footnotes {
            used_height += footnotes.size.height
                + if std::mem::replace(&mut has_footnotes, true) { Pt::ZERO } else { FOOTNOTE_GAP };
        }
        let next = items.get(index + 1);
        let clearance = next.map_or(Pt::ZERO, FlowItem::get_break_clearance);
        let candidate = ColumnBreak {
            item_count: index + 1,
            used_height: used_height + clearance,
            break_penalty: next.map_or(BreakPenalty::Zero, |next| next.break_penalty),
            clearance,
        };
        if candidate.used_height <= limit {
            if next.is_none() || candidate.break_penalty.is_forced() {
                return candidate;
            }
            let unused_ratio = (height - candidate.used_height) / height.max(Pt(1.0));
            let cost = get_cost(&items[index + 1..]) + unused_ratio * unused_ratio;
            if cost <= best.0 {
                best = (cost, candidate);
            }
        } else if best.0.is_infinite() {
            best = (f32::MAX, candidate);
        }
        if used_height > limit || candidate.break_penalty.is_forced() {
            break;
        }
    }
    best.1
}

/// The region that items are stacked in.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ColumnRegion {
    pub(super) width: Pt,
    /// The height that fill items expand to, and at which the footnotes end.
    pub(super) height: Pt,
    /// The height reserved below the last item to close the boxes and rows that continue in the next column.
    pub(super) inset: Pt,
    /// Whether the gaps between blocks may stretch slightly to align the last line with the bottom edge.
    pub(super) is_flush_bottom: bool,
    /// The colour of the rule above the footnotes.
    pub(super) footnote_rule_color: Option<Color>,
}

impl ColumnRegion {
    /// Creates a region that ends before the item `next`.
    pub(super) fn ending_before(next: Option<&FlowItem>) -> Self {
        Self { inset: next.map_or(Pt::ZERO, FlowItem::get_break_clearance), ..Self::default() }
    }
}

/// Stacks `items` into a frame, with their boxes behind them and their footnotes below.
pub(super) fn stack_items(mut items: Vec<FlowItem>, column: ColumnRegion) -> Frame {
    let footnotes: Vec<_> = items.iter_mut().filter_map(|item| item.footnotes.take()).collect();
    let footnotes_height = footnotes.iter().map(|footnote| footnote.size.height).sum::<Pt>();
    let top = items.first().map_or(Pt::ZERO, |item| item.inset);
    if let Some(first) = items.first_mut() {
        first.gap = Pt::ZERO;
        while let Some(header) = items[0].header.take() {
            items.insert(0, FlowItem::clone(&header));
        }
    }
    let footnote_area_height = if footnotes.is_empty() { Pt::ZERO } else { footnotes_height + FOOTNOTE_GAP };
    let natural_height = top + compute_total_height(&items) + column.inset + footnote_area_height;
    distribute_extra_height(&mut items, column.height - natural_height, column.is_flush_bottom);

    let mut frame = Frame::new(Size::new(column.width, Pt::ZERO));
    let mut panels = measure_panels(&items, top);
    if let Some(last_item) = items.last() {
        panels.close_at_break(last_item, column.inset);
    }
    panels.draw_panels(&mut frame);
    push_items(items, top, &mut frame);
    frame.size.height = panels.bottom + column.inset;
    if !footnotes.is_empty() {
        let mut y = (column.height - footnotes_height).max(frame.size.height + FOOTNOTE_GAP);
        if let Some(color) = column.footnote_rule_color {
            let rule = super::Shape::rect(Size::new(column.width.min(Pt(60.0)), Pt(0.4)), color);
            frame.push(Point::new(Pt::ZERO, y - FOOTNOTE_GAP * 0.3), rule);
        }
        for footnote in footnotes {
            let position = Point::new(Pt::ZERO, y);
            y += footnote.size.height;
            frame.push(position, *footnote);
        }
        frame.size.height = y;
    }
    frame
}

/// Distributes `extra_height` among the fill items, or else among the gaps if none grows by more than 60%.
fn distribute_extra_height(items: &mut [FlowItem], extra_height: Pt, is_flush_bottom: bool) {
    if extra_height <= Pt::ZERO {
        return;
    }
    let fill_count = items.iter().filter(|item| item.is_fill).count();
    if fill_count > 0 {
        items
            .iter_mut()
            .filter(|item| item.is_fill)
            .for_each(|item| item.frame.size.height += extra_height / fill_count as f32);
    } else if is_flush_bottom {
        // Weighting by the squared gap assigns most of the height to the space above headings.
        let compute_weight = |item: &FlowItem| {
            if item.break_penalty == BreakPenalty::Max { 0.0 } else { item.gap.0 * item.gap.0 }
        };
        let total_weight: f32 = items.iter().map(compute_weight).sum();
        if total_weight > 0.0
            && items.iter().all(|item| extra_height * (compute_weight(item) / total_weight) <= item.gap * 0.6)
        {
            items
                .iter_mut()
                .for_each(|item| item.gap += extra_height * (compute_weight(item) / total_weight));
        }
    }
}

/// Adds the content of `items` to `frame`, starting at the offset `top`. The slices of a row are reordered by cell,
/// because the order of frame items is the reading order.
fn push_items(items: Vec<FlowItem>, top: Pt, frame: &mut Frame) {
    frame.items.reserve_exact(items.len());
    let mut cell_items = Vec::new();
    let mut y = top;
    let mut items = items.into_iter().peekable();
    while let Some(item) = items.next() {
        let origin = Point::new(item.x, y + item.gap);
        y = origin.y + item.height();
        if item.slice.is_none() {
            if !item.is_blank() {
                frame.push(origin, item.frame);
            }
            continue;
        }
        let mut cell_index = 0;
        for (offset, frame_item) in item.frame.items {
            cell_index += usize::from(matches!(frame_item, FrameItem::Frame(_)));
            cell_items.push((cell_index, Point::new(origin.x + offset.x, origin.y + offset.y), frame_item));
        }
        if items.peek().and_then(|next| next.slice.as_ref()).is_none_or(|slice| slice.is_first) {
            cell_items.sort_by_key(|&(cell_index, ..)| cell_index);
            frame.items.extend(cell_items.drain(..).map(|(_, position, frame_item)| (position, frame_item)));
        }
    }
}
