//! Selects the line breaks that minimize the total demerits of a paragraph.
//!
//! If lines differ in width, the best way to continue from a break depends on the number of lines before it. The
//! search therefore has one layer of paths for each line count, and a last layer for all higher counts. A rectangular
//! paragraph needs only the last.

use super::breaks::{BreakCandidate, EMERGENCY_DEMERITS, LineBreakKind, LineRange, TOLERANCE};
use super::shape::LineMeasure;
use crate::style::Pt;

const DOUBLE_HYPHEN_DEMERITS: f64 = 60_000.0;
/// For a tight line adjacent to a loose line.
const ADJACENT_DEMERITS: f64 = 6_000.0;
/// For a last line shorter than 3 ems.
const SHORT_LAST_LINE_DEMERITS: f64 = 25_000.0;
const OVERFULL_DEMERITS: f64 = 1e19;
/// A line has a few dozen candidates. This limit bounds the search in text of zero-width characters.
const MAX_LINE_CANDIDATES: usize = 500;

/// The lowest-demerit path to a candidate.
#[derive(Clone, Copy)]
struct BreakPath {
    demerits: f64,
    previous: usize,
    /// The adjustment ratio of the last line, where 1 is its full stretchability.
    ratio: f64,
    /// Whether the path to `previous` is in the same layer, rather than in the preceding one.
    is_in_same_layer: bool,
}

const UNREACHABLE: BreakPath =
    BreakPath { demerits: f64::INFINITY, previous: 0, ratio: 0.0, is_in_same_layer: false };

pub(super) struct BreakSearch<'c> {
    candidates: &'c [BreakCandidate],
    em: f64,
    /// `layers[n][i]` reaches candidate `i` in `n` lines. A layer ends at the last candidate that it can reach.
    layers: Vec<Vec<BreakPath>>,
}

impl<'c> BreakSearch<'c> {
    pub(super) fn new(candidates: &'c [BreakCandidate], font_size: Pt) -> Self {
        let start = BreakPath { demerits: 0.0, ..UNREACHABLE };
        Self { candidates, em: f64::from(font_size.0), layers: vec![vec![start]] }
    }

    /// Adds the layer whose paths end with a line of `measure`.
    pub(super) fn add_line(&mut self, measure: LineMeasure) {
        let sources = &self.layers[self.layers.len() - 1];
        let mut scanner = LineScanner::new(self, measure);
        let mut paths = vec![UNREACHABLE];
        for index in 1..self.candidates.len() {
            let path = scanner.find_best_path(index, sources);
            if index > sources.len() && scanner.first_index >= sources.len() {
                break;
            }
            paths.push(path);
        }
        self.layers.push(paths);
    }

    /// Returns the best lines, given that every line after the added ones has `measure`.
    pub(super) fn finish_with_any_line_count(mut self, measure: LineMeasure) -> Vec<LineRange> {
        let mut scanner = LineScanner::new(&self, measure);
        let (last_layer, last_index) = (self.layers.len() - 1, self.candidates.len() - 1);
        let paths = &mut self.layers[last_layer];
        let reached_count = paths.len();
        paths.resize(self.candidates.len(), UNREACHABLE);
        for index in 1..=last_index {
            let path = scanner.find_best_path(index, paths);
            if path.demerits < paths[index].demerits {
                paths[index] = BreakPath { is_in_same_layer: true, ..path };
            }
            // Every remaining path includes this break, so resetting the total is safe and preserves precision.
            if self.candidates[index].break_kind == LineBreakKind::Forced
                && (reached_count..last_index).contains(&index)
            {
                paths[index].demerits = 0.0;
            }
        }
        let get_demerits =
            |layer: &usize| self.layers[*layer].get(last_index).unwrap_or(&UNREACHABLE).demerits;
        let best_layer = (0..=last_layer).min_by(|a, b| get_demerits(a).total_cmp(&get_demerits(b)));
        self.trace_lines(best_layer.unwrap_or(last_layer))
    }

    /// Returns the best lines that are exactly the added ones, unless one would overflow or split a word.
    pub(super) fn finish_with_exact_line_count(self) -> Option<Vec<LineRange>> {
        let path = self.layers.last()?.get(self.candidates.len() - 1)?;
        (path.demerits < EMERGENCY_DEMERITS).then(|| self.trace_lines(self.layers.len() - 1))
    }

    fn trace_lines(&self, mut layer: usize) -> Vec<LineRange> {
        let mut lines = Vec::new();
        let mut index = self.candidates.len() - 1;
        while index > 0 {
            let path = self.layers[layer][index];
            lines.push(LineRange {
                start: self.candidates[path.previous].position,
                end: self.candidates[index].position,
                break_kind: self.candidates[index].break_kind,
            });
            (index, layer) = (path.previous, layer - usize::from(!path.is_in_same_layer));
        }
        lines.reverse();
        lines
    }
}

/// Finds the best line of one measure that ends at each candidate, in ascending order.
struct LineScanner<'c> {
    candidates: &'c [BreakCandidate],
    width: f64,
    em: f64,
    is_justified: bool,
    ragged_stretch: f64,
    /// The earliest candidate from which a line reaches the current one.
    first_index: usize,
    /// The last forced break.
    forced_index: usize,
}

impl<'c> LineScanner<'c> {
    fn new(
        search: &BreakSearch<'c>,
        LineMeasure { width, is_justified, ragged_stretch }: LineMeasure,
    ) -> Self {
        let (candidates, em, width) = (search.candidates, search.em, f64::from((width + TOLERANCE).0));
        let ragged_stretch = f64::from(ragged_stretch.0);
        Self { candidates, width, em, is_justified, ragged_stretch, first_index: 0, forced_index: 0 }
    }

    /// Returns the natural width and the shrinkability of the line from `start` to `end`.
    fn measure_line(&self, start: &BreakCandidate, end: &BreakCandidate) -> (f64, f64) {
        let shrink = if self.is_justified { end.before.shrink - start.after.shrink } else { 0.0 };
        (end.before.width - start.after.width, shrink)
    }

    /// Updates `first_index` for the lines that end at candidate `index`.
    fn advance_to(&mut self, index: usize) {
        let is_fitting = |start: usize| {
            let (natural_width, shrink) = self.measure_line(&self.candidates[start], &self.candidates[index]);
            natural_width - shrink <= self.width
        };
        let min_index = self.forced_index.max(index.saturating_sub(MAX_LINE_CANDIDATES));
        let mut first_index = self.first_index.max(min_index);
        while first_index > min_index && is_fitting(first_index - 1) {
            first_index -= 1;
        }
        while first_index < index && !is_fitting(first_index) {
            first_index += 1;
        }
        self.first_index = first_index;
        if self.candidates[index].break_kind == LineBreakKind::Forced {
            self.forced_index = index;
        }
    }

    /// Returns the best extension of one of `sources` by a line that ends at candidate `index`.
    fn find_best_path(&mut self, index: usize, sources: &[BreakPath]) -> BreakPath {
        self.advance_to(index);
        let (end, width, em) = (&self.candidates[index], self.width, self.em);
        let mut best = BreakPath { previous: index - 1, ..UNREACHABLE };
        if self.first_index == index {
            best.demerits = sources.get(index - 1).unwrap_or(&UNREACHABLE).demerits + OVERFULL_DEMERITS;
        }
        let starts = self.candidates.iter().zip(sources).enumerate().take(index).skip(self.first_index);
        for (previous, (start, source)) in starts {
            let (natural_width, shrink) = self.measure_line(start, end);
            let ratio = match end.break_kind {
                _ if natural_width > width => (width - natural_width) / shrink,
                LineBreakKind::Forced => 0.0,
                _ if self.is_justified => {
                    (width - natural_width) / (end.before.stretch - start.after.stretch + 0.05 * em)
                }
                _ => (width - natural_width) / self.ragged_stretch,
            };
            let badness = (100.0 * ratio.abs().powi(3)).min(1e6 + ratio);
            let line_demerits = (10.0 + badness).powi(2);
            // The remaining lines are shorter, so their demerits are higher.
            if ratio > 0.0 && line_demerits > best.demerits {
                break;
            }
            let mut demerits = source.demerits + line_demerits + end.demerits;
            if start.break_kind == LineBreakKind::Hyphen
                && matches!(end.break_kind, LineBreakKind::Hyphen | LineBreakKind::Forced)
            {
                demerits += DOUBLE_HYPHEN_DEMERITS;
            }
            if end.break_kind == LineBreakKind::Forced
                && start.break_kind != LineBreakKind::Forced
                && natural_width < 3.0 * em
            {
                demerits += SHORT_LAST_LINE_DEMERITS
                    * if start.break_kind == LineBreakKind::Hyphen { 40.0 } else { 1.0 };
            }
            if self.is_justified && (ratio - source.ratio).abs() > 1.3 {
                demerits += ADJACENT_DEMERITS;
            }
            if demerits <= best.demerits {
                best = BreakPath { demerits, previous, ratio, ..best };
            }
        }
        best
    }
}
