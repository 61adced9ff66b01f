//! Breaks flow items into the side-by-side columns of a page.

use crate::style::Pt;
use crate::typeset::columns::{ColumnBreak, compute_top_clearance, find_column_break, find_splitting_break};
use crate::typeset::galley::{BreakPenalty, FlowItem, compute_total_height, get_unbreakable_run};

/// A box that would leave more than this fraction of a page's height empty is split.
pub(super) const MAX_HOLE_RATIO: f32 = 0.3;
/// The minimum height in lines of the last part of a split box.
const MIN_TAIL_LINE_COUNT: f32 = 3.0;

/// Columns of equal height.
#[derive(Debug, Clone, Copy)]
pub(super) struct ColumnSpace {
    pub(super) height: Pt,
    /// The height of a column on a page with nothing else.
    pub(super) page_height: Pt,
    pub(super) line_height: Pt,
    pub(super) column_count: usize,
    /// Whether no flow item is above the columns.
    pub(super) is_at_page_top: bool,
}

impl ColumnSpace {
    /// Returns the breaks of the columns. Boxes are split if that avoids a large hole before a later page.
    pub(super) fn find_breaks(&self, items: &[FlowItem]) -> Vec<ColumnBreak> {
        let has_hole = |column_break: &ColumnBreak| {
            self.height - column_break.used_height > self.page_height * MAX_HOLE_RATIO
        };
        let breaks = self
            .fill_columns(items, |items, must_advance| find_column_break(items, self.height, must_advance));
        if count_items(&breaks) == items.len() || !breaks.iter().any(has_hole) {
            return breaks;
        }
        self.fill_columns(items, |items, must_advance| {
            match find_column_break(items, self.height, must_advance) {
                column_break if has_hole(&column_break) => find_splitting_break(
                    items,
                    self.height,
                    must_advance,
                    self.line_height * MIN_TAIL_LINE_COUNT,
                ),
                column_break => column_break,
            }
        })
    }

    fn fill_columns(
        &self,
        mut items: &[FlowItem],
        find_break: impl Fn(&[FlowItem], bool) -> ColumnBreak,
    ) -> Vec<ColumnBreak> {
        let mut breaks = Vec::with_capacity(self.column_count);
        while breaks.len() < self.column_count && !items.is_empty() {
            let is_whole_column = breaks.is_empty() && self.height >= self.page_height;
            let column_break =
                find_break(items, self.is_at_page_top && (is_whole_column || self.can_start(items)));
            items = &items[column_break.item_count..];
            breaks.push(column_break);
        }
        breaks
    }

    /// Whether a column can start with `items` as well as one on a later page could.
    fn can_start(&self, items: &[FlowItem]) -> bool {
        let run = get_unbreakable_run(items);
        let measure_start = |item_count: usize| {
            let footnotes = items[..item_count].iter().filter_map(|item| item.footnotes.as_ref());
            compute_top_clearance(&items[0])
                + compute_total_height(&items[..item_count])
                + footnotes.map(|footnotes| footnotes.size.height + self.line_height).sum()
                + items.get(item_count).map_or(Pt::ZERO, FlowItem::get_break_clearance)
        };
        let run_height = measure_start(run.len());
        run_height <= self.height || run_height > self.page_height && measure_start(1) <= self.height
    }

    /// Returns the breaks of the shortest columns that contain all `items` with no higher break penalty than
    /// `best_breaks`.
    pub(super) fn balance_columns(
        &self,
        items: &[FlowItem],
        mut best_breaks: Vec<ColumnBreak>,
    ) -> Vec<ColumnBreak> {
        let get_max_penalty = |breaks: &[ColumnBreak]| {
            let penalties = breaks.iter().map(|column_break| column_break.break_penalty);
            penalties.filter(|penalty| !penalty.is_forced()).max().unwrap_or_default()
        };
        let allowed_penalty = get_max_penalty(&best_breaks).max(BreakPenalty::Medium);
        let mut high = get_max_height(&best_breaks);
        let mut low = high / (self.column_count + 1) as f32;
        while self.column_count > 1 && high - low > Pt(1.0) {
            let height = (low + high) / 2.0;
            let trial_breaks = self.fill_columns(items, |items, _| find_column_break(items, height, true));
            if count_items(&trial_breaks) == items.len()
                && get_max_penalty(&trial_breaks) <= allowed_penalty
                && get_max_height(&trial_breaks) <= height + Pt(0.05)
            {
                (best_breaks, high) = (trial_breaks, height);
            } else {
                low = height;
            }
        }
        best_breaks
    }
}

pub(super) fn count_items(breaks: &[ColumnBreak]) -> usize {
    breaks.iter().map(|column_break| column_break.item_count).sum()
}

/// Returns the height of the tallest column.
pub(super) fn get_max_height(breaks: &[ColumnBreak]) -> Pt {
    breaks.iter().map(|column_break| column_break.used_height).fold(Pt::ZERO, Pt::max)
}
