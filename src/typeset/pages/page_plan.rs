//! Selects the flow items of one page, and the column breaks between them.
//!
//! A page is a stack of tiers. Each tier holds items that are either all in columns or all as wide as the page.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::PageGeometry;
use super::column_breaks::{ColumnSpace, MAX_HOLE_RATIO, count_items, get_max_height};
use crate::style::Pt;
use crate::typeset::FrameMark;
use crate::typeset::columns::ColumnBreak;
use crate::typeset::galley::{BreakPenalty, FlowItem, compute_total_height};

/// A float that would leave more than this fraction of a column empty lets text pass it.
const MAX_FLOAT_HOLE_RATIO: f32 = 0.04;

/// The fractions of that hole to fill with text, in the order in which they are tried. A short section needs some of
/// its text beside the float.
const DELAY_RATIOS: [f32; 3] = [1.0, 0.7, 0.4];

/// Lays out a batch again, given its index, the index of a float and the height of the text that passes the float.
/// Returns the items from that float's anchor on, or `None` if the float would lose its text.
pub(super) type Reflow<'r> = dyn FnMut(u32, u32, Pt) -> Option<Vec<FlowItem>> + 'r;

/// Columns that start at one offset.
pub(super) struct Tier {
    /// The index of the first item.
    pub(super) start: usize,
    pub(super) y: Pt,
    pub(super) space: ColumnSpace,
    pub(super) breaks: Vec<ColumnBreak>,
    /// Whether the next item, if there is one, belongs to another tier.
    pub(super) is_complete: bool,
}

impl Tier {
    pub(super) fn end(&self) -> usize {
        self.start + count_items(&self.breaks)
    }
}

/// The part of a page's text area that is free for flow items.
#[derive(Debug, Clone, Copy)]
pub(super) struct PageSpace {
    pub(super) top: Pt,
    pub(super) bottom: Pt,
    pub(super) has_opener: bool,
}

/// The items of a section that are not yet on a page.
pub(super) struct PagePlanner<'p> {
    pub(super) geometry: &'p PageGeometry,
    pub(super) line_height: Pt,
    pub(super) items: Vec<FlowItem>,
    /// The index of the first remaining item.
    pub(super) start: usize,
    pub(super) reflow: &'p mut Reflow<'p>,
}

impl PagePlanner<'_> {
    /// Plans the next page, after shrinking images and moving floats and wide tables to avoid holes.
    pub(super) fn plan_page(&mut self, space: PageSpace) -> Vec<Tier> {
        let mut tiers = Vec::new();
        while let Some((start, y)) = self.find_next_tier(&tiers, space, self.items.len()) {
            let mut tier = self.plan_tier(start, y, space, self.items.len());
            while self.shrink_image(&tier) || self.delay_float(&tier) {
                tier = self.plan_tier(start, y, space, self.items.len());
            }
            let tier = self.delay_wide_block(&tier, space).unwrap_or(tier);
            tiers.push(tier);
        }
        tiers.retain(|tier| tier.end() > tier.start);
        match tiers.last().and_then(|tier| self.find_kept_tail(tier)) {
            Some(limit) => self.preview_page(space, limit),
            None => tiers,
        }
    }

    /// Plans the next page from the items before `limit`, without changing them.
    pub(super) fn preview_page(&self, space: PageSpace, limit: usize) -> Vec<Tier> {
        let mut tiers = Vec::new();
        while let Some((start, y)) = self.find_next_tier(&tiers, space, limit) {
            tiers.push(self.plan_tier(start, y, space, limit));
        }
        tiers
    }

    /// Returns the first item and the offset of the tier below `tiers`, or `None` if the page ends.
    fn find_next_tier(&self, tiers: &[Tier], space: PageSpace, limit: usize) -> Option<(usize, Pt)> {
        let start = tiers.last().map_or(self.start, Tier::end);
        let item = self.items[..limit].get(start)?;
        let starts_page = item.break_penalty == BreakPenalty::ForcedPage;
        let Some(last) = tiers.last() else {
            return (!(starts_page && space.has_opener)).then_some((start, space.top));
        };
        let y = last.y + get_max_height(&last.breaks) + self.get_tier_gap(item);
        (last.is_complete && !starts_page && space.bottom - y >= self.line_height * 3.0).then_some((start, y))
    }

    /// Returns the space above a tier that starts with `item`.
    fn get_tier_gap(&self, item: &FlowItem) -> Pt {
        let em = self.geometry.em;
        if item.break_penalty == BreakPenalty::Max { em * 0.6 } else { item.gap.max(em * 1.3) }
    }

    /// Returns the items from `start` on that can share a tier, and whether they are all such items. They are cut off
    /// well after the end of a page, so that the work for one page does not depend on the length of the section.
    fn find_tier_items(&self, start: usize, limit: usize) -> (Range<usize>, bool) {
        let page_height = self.geometry.text_area_size().height;
        let mut remaining_height = page_height * (self.geometry.column_count as f32 + 1.5);
        for (index, item) in self.items.iter().enumerate().take(limit).skip(start) {
            let starts_tier = item.is_full_width != self.items[start].is_full_width
                || index > start && item.break_penalty == BreakPenalty::ForcedPage;
            if starts_tier || remaining_height < Pt::ZERO {
                return (start..index, starts_tier);
            }
            remaining_height -= item.height().min(page_height);
        }
        (start..limit, true)
    }

    fn plan_tier(&self, start: usize, y: Pt, page_space: PageSpace, limit: usize) -> Tier {
        let (range, has_all_items) = self.find_tier_items(start, limit);
        let space = ColumnSpace {
            height: page_space.bottom - y,
            page_height: self.geometry.text_area_size().height,
            line_height: self.line_height,
            column_count: if self.items[start].is_full_width { 1 } else { self.geometry.column_count },
            is_at_page_top: start == self.start,
        };
        let items = &self.items[range.clone()];
        let mut breaks = space.find_breaks(items);
        let is_complete = has_all_items && count_items(&breaks) == items.len();
        if is_complete {
            breaks = space.balance_columns(items, breaks);
            // A forced break can be inside a box.
            if let (Some(last), Some(next)) = (breaks.last_mut(), self.items.get(range.end)) {
                last.clearance = next.inset;
            }
        }
        Tier { start, y, space, breaks, is_complete }
    }

    /// Returns the index of the first item after each column of `tier` that breaks, and the height left in that column.
    fn list_holes(&self, tier: &Tier) -> Vec<(usize, Pt)> {
        let holes = tier.breaks.iter().scan(tier.start, |index, column_break| {
            *index += column_break.item_count;
            Some((*index, tier.space.height - column_break.used_height))
        });
        let is_natural =
            |&(index, _): &(usize, Pt)| !self.items[index].break_penalty.is_forced() || index == tier.start;
        if tier.is_complete { Vec::new() } else { holes.filter(is_natural).collect() }
    }

    /// Returns the first of the items that are kept together from `index` on for which `is_match` is true, and the part
    /// of `hole_height` that remains below its top.
    fn find_kept_item(
        &self,
        index: usize,
        mut hole_height: Pt,
        is_match: impl Fn(&FlowItem) -> bool,
    ) -> Option<(usize, Pt)> {
        for (item_index, item) in self.items.iter().enumerate().skip(index) {
            hole_height -= item.gap;
            if hole_height < Pt::ZERO || item_index > index && !item.break_penalty.is_kept() {
                break;
            }
            if is_match(item) {
                return Some((item_index, hole_height));
            }
            hole_height -= item.height();
        }
        None
    }

    /// Shrinks the first image that would leave over 25% of a column empty, if two thirds of its height fits there.
    /// Returns whether an image was shrunk.
    fn shrink_image(&mut self, tier: &Tier) -> bool {
        for (index, hole_height) in self.list_holes(tier) {
            let Some((index, height)) = self.find_kept_item(index, hole_height, |item| item.can_shrink)
            else {
                continue;
            };
            let caption =
                self.items[index + 1..].iter().take_while(|item| item.break_penalty == BreakPenalty::Max);
            let caption_height: Pt = caption.map(|item| item.gap + item.height()).sum();
            let item = &mut self.items[index];
            let height = height - caption_height - item.inset * 2.0;
            if height > tier.space.height * 0.25 && (0.66..1.0).contains(&(height / item.height())) {
                item.shrink_to(height);
                item.can_shrink = false;
                return true;
            }
        }
        false
    }

    /// Moves the first float that would leave a hole to the top of the next column, and lets text fill the hole.
    /// Returns whether a float was moved.
    fn delay_float(&mut self, tier: &Tier) -> bool {
        let min_height = (tier.space.page_height * MAX_FLOAT_HOLE_RATIO).max(self.line_height * 2.0);
        for (index, hole_height) in self.list_holes(tier) {
            let anchor = self.find_kept_item(index, hole_height, |item| item.float_index.is_some());
            let Some((index, height)) = anchor.filter(|&(_, height)| height > min_height) else { continue };
            let Some(float_index) = self.items[index].float_index.take() else { continue };
            let max_delay = height - self.line_height + Pt(0.1);
            let min_delay = (self.line_height * 2.0).min(max_delay);
            let mut delays =
                DELAY_RATIOS.iter().map(|&ratio| max_delay * ratio).filter(|&delay| delay >= min_delay);
            let Some(delay) = delays.find(|&delay| self.reflow_from(index, float_index, delay)) else {
                continue;
            };
            // If the column ends early to avoid a widow or a hyphen, stray lines would be above the float.
            let (range, _) = self.find_tier_items(tier.start, self.items.len());
            let breaks = tier.space.find_breaks(&self.items[range]);
            let mut ends = (1..=breaks.len()).map(|count| tier.start + count_items(&breaks[..count]));
            if let Some(end) = ends.find(|&end| end >= index).filter(|&end| end > index) {
                let shorter_delay = compute_total_height(&self.items[index..end]) - Pt(0.1);
                if shorter_delay < delay - Pt(0.5) {
                    self.reflow_from(index, float_index, shorter_delay);
                }
            }
            return true;
        }
        false
    }

    /// Replaces the rest of the batch from `index` on, where the float with `float_index` is anchored, with a layout in
    /// which text of the height `delay` passes that float. Returns false if there is no such layout.
    fn reflow_from(&mut self, index: usize, float_index: u32, delay: Pt) -> bool {
        let batch_index = self.items[index].batch_index;
        let Some(mut new_items) = (self.reflow)(batch_index, float_index, delay) else { return false };
        let old_count = self.items[index..].iter().take_while(|item| item.batch_index == batch_index).count();
        let old_items = &self.items[index..index + old_count];
        // The art that is already on this page must not return.
        let art_indices: FxHashSet<_> =
            old_items.iter().flat_map(|item| &item.art).map(|art| art.index).collect();
        new_items.iter_mut().for_each(|item| item.art.retain(|art| art_indices.contains(&art.index)));
        if let Some(first) = new_items.first_mut() {
            (first.gap, first.break_penalty, first.float_index) =
                (old_items[0].gap, old_items[0].break_penalty, None);
        }
        self.items.splice(index..index + old_count, new_items);
        true
    }

    /// If the wide table or image after `tier` does not fit below it, moves it to the top of the next page, provided
    /// that the rest of its section fills this page. Returns the tier with that text.
    fn delay_wide_block(&mut self, tier: &Tier, page_space: PageSpace) -> Option<Tier> {
        let first_item = self.items.get(tier.end()).filter(|item| tier.is_complete && item.is_full_width)?;
        // Only a caption identifies a table that is apart from its text. A header row has a panel.
        if first_item.break_penalty > BreakPenalty::Medium
            || first_item.panel.is_some()
            || starts_section(first_item, 3)
        {
            return None;
        }
        let (block, _) = self.find_tier_items(tier.end(), self.items.len());
        let block_height = compute_total_height(&self.items[block.clone()]);
        let free_height = tier.space.height - get_max_height(&tier.breaks) - self.get_tier_gap(first_item);
        let next_item = self.items.get(block.end)?;
        if block_height <= free_height
            || block_height > tier.space.page_height
            || next_item.break_penalty > BreakPenalty::Medium
            || self.items[block.clone()].iter().any(|item| starts_section(item, 6))
        {
            return None;
        }
        let (text, _) = self.find_tier_items(block.end, self.items.len());
        let section_len = self.items[text.clone()].iter().take_while(|item| !starts_section(item, 6)).count();
        let text_end = text.start + section_len;
        if section_len == 0 || self.items.get(text_end).is_some_and(|item| item.float_overhang > Pt::ZERO) {
            return None;
        }
        self.items[block.start..text_end].rotate_left(block.len());
        let mut longer_tier = self.plan_tier(tier.start, tier.y, page_space, self.items.len());
        let hole_height = tier.space.height - get_max_height(&longer_tier.breaks);
        let is_filled = longer_tier.end() > block.start
            && (!longer_tier.is_complete || hole_height < tier.space.page_height * MAX_HOLE_RATIO / 2.0);
        let block_start = if is_filled { longer_tier.end() } else { block.start };
        self.items[block_start..text_end].rotate_right(block.len());
        if is_filled {
            // A reflow would repeat the text that passed the block.
            self.items[block_start..block_start + block.len()]
                .iter_mut()
                .for_each(|item| item.float_index = None);
            longer_tier.is_complete = false;
        }
        is_filled.then_some(longer_tier)
    }

    /// If the item after the page's last `tier` is kept with the preceding ones, such as a heading, returns the index
    /// of the first of those.
    fn find_kept_tail(&self, tier: &Tier) -> Option<usize> {
        let mut index = tier.end();
        let mut remaining_height = tier.space.page_height * MAX_HOLE_RATIO;
        while tier.is_complete && self.items.get(index)?.break_penalty.is_kept() && index > self.start {
            index -= 1;
            remaining_height -= self.items[index].height();
            if remaining_height < Pt::ZERO {
                return None;
            }
        }
        (self.start + 1..tier.end())
            .contains(&index)
            .then_some(index)
            .filter(|&index| self.items[index].float_overhang == Pt::ZERO)
    }
}

/// Whether `item` is the first line of a heading whose level is at most `max_level`.
fn starts_section(item: &FlowItem, max_level: u8) -> bool {
    let mut has_heading = false;
    item.frame.for_each_mark(&mut |mark| {
        has_heading |= matches!(mark, FrameMark::Heading(level, _) if *level <= max_level)
    });
    has_heading
}
