//! Merges the segments of a roll table that is split across columns or grids.

use super::{Grid, RollHeader, RollTable, TableRoll};
use crate::dice::RollRange;

/// The number of earlier roll tables that a segment may continue.
const MAX_LOOKBACK: usize = 12;

impl RollTable<'_> {
    /// Appends each of `candidates` to the earlier table that it continues, and discards those that are not valid
    /// standalone roll tables.
    pub fn merge_continuations(candidates: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut tables: Vec<Self> = Vec::new();
        for candidate in candidates {
            let continued_table = tables
                .iter_mut()
                .rev()
                .take(MAX_LOOKBACK)
                .filter(|table| table.is_continued_by(&candidate))
                .min_by_key(|table| (table.extent.high + 1).abs_diff(candidate.extent.low));
            match continued_table {
                Some(table) => {
                    table.extent = RollRange {
                        low: table.extent.low.min(candidate.extent.low),
                        high: table.extent.high.max(candidate.extent.high),
                    };
                    table.has_text_cells |= candidate.has_text_cells;
                    table.ranges.extend(candidate.ranges);
                    table.segments.extend(candidate.segments);
                }
                None if candidate.header == RollHeader::Blank && !candidate.starts_context_roll() => {}
                None => tables.push(candidate),
            }
        }
        tables.iter_mut().for_each(Self::sort_ranges);
        tables
    }

    /// The roll that the header or the context specifies.
    fn stated_roll(&self) -> Option<&TableRoll> {
        self.header.roll().or(self.context_roll.as_ref())
    }

    fn last_grid(&self) -> &Grid<'_> {
        self.segments[self.segments.len() - 1].grid
    }

    /// Whether `self` is in the first column and starts at the minimum of `context_roll`.
    fn starts_context_roll(&self) -> bool {
        self.is_in_first_column()
            && self.context_roll.as_ref().is_some_and(|roll| roll.bounds.low == self.extent.low)
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        let is_same_grid = self.last_grid().span == next.segments[0].grid.span;
        let distance = next.extent.low - self.extent.high;
        // On a d66, 41 follows 36.
        let is_adjacent =
            distance == 1 || distance == 5 && self.extent.high % 10 == 6 && self.extent.low > 10;
        let (roll, next_roll) = (self.header.roll(), next.header.roll());
        let is_same_roll = roll.is_some() && next_roll.is_some();
        if is_same_roll && roll != next_roll {
            return false;
        }
        let is_complete = roll.is_some_and(|roll| roll.bounds == self.extent);
        let is_start_uncovered = || !self.ranges.iter().any(|(range, _)| range.contains(next.extent.low));
        let starts_later = next.extent.low > self.extent.low;
        let (lower_table, upper_table) = if starts_later { (self, next) } else { (next, self) };
        let is_continued = match &next.header {
            RollHeader::Blank if !is_same_grid || self.header != RollHeader::Blank => {
                is_adjacent && !is_complete
            }
            // Columns in row-major order, 1 | 2 and 3 | 4, interleave.
            _ if is_same_grid && starts_later && is_start_uncovered() => true,
            _ if is_complete => is_same_grid && is_adjacent,
            _ if starts_later => {
                next.extent.high > self.extent.high
                    && (is_same_grid || is_adjacent || self.is_nearly_adjacent(next))
            }
            _ => next.extent.high + 1 == self.extent.low,
        };
        is_continued
            && (is_same_roll || !upper_table.is_standalone())
            && (is_same_grid || lower_table.can_precede(upper_table))
    }

    /// Whether it starts at the minimum of a roll, so that lower results must belong to another roll.
    fn is_standalone(&self) -> bool {
        self.stated_roll().is_some_and(|roll| roll.bounds.low == self.extent.low)
            || self.segments.len() == 1 && self.find_exact_roll().is_some()
    }

    /// Whether `self` and `upper_table` can share a roll: neither is open-ended towards the other, their rolls match,
    /// and `self` does not end at the maximum of `context_roll`.
    fn can_precede(&self, upper_table: &Self) -> bool {
        let has_open_end = self.ranges.iter().any(|(range, _)| range.high == i64::MAX)
            || upper_table.ranges.iter().any(|(range, _)| range.low == i64::MIN);
        let is_different_roll = match (&self.header, &upper_table.header) {
            (RollHeader::Named(a), RollHeader::Named(b)) => a.has_unknown_modifier != b.has_unknown_modifier,
            _ => self.stated_roll().zip(upper_table.stated_roll()).is_some_and(|(a, b)| a != b),
        };
        let is_complete = self.context_roll.as_ref().is_some_and(|roll| roll.bounds.high == self.extent.high);
        !(has_open_end || is_different_roll || is_complete)
    }

    /// Whether the gap or overlap before `next` is small enough to be a typo.
    fn is_nearly_adjacent(&self, next: &Self) -> bool {
        let count_results = |table: &Self| table.extent.high - table.extent.low + 1;
        let offset = (next.extent.low - self.extent.high - 1).abs();
        let (grid, next_grid) = (self.last_grid(), next.segments[0].grid);
        match &self.header {
            _ if grid.span.file != next_grid.span.file => false,
            RollHeader::Named(named) if !named.has_unknown_modifier => {
                self.extent.high < named.roll.bounds.high
                    && offset <= (count_results(self).min(count_results(next)) / 3).max(1)
            }
            // Without a bounded roll to detect missing results, the grids must be at most one block apart and have
            // identical headers.
            _ => {
                let mut preceding_blocks =
                    (0..2).map_while(|distance| next_grid.context.get_preceding_block(distance));
                offset <= 1
                    && grid.rows[0]
                        .iter()
                        .map(|cell| &*cell.text)
                        .eq(next_grid.rows[0].iter().map(|cell| &*cell.text))
                    && preceding_blocks.any(|block| block.span == grid.span)
            }
        }
    }
}
