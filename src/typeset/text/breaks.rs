//! Knuth-Plass line breaking: collects the possible breaks of a paragraph, among which `break_search` selects.

use super::break_search::BreakSearch;
use super::paragraph::{BreakOpportunity, InlineContent, InlineSegment, Paragraph};
use super::shape::{LineMeasure, ParagraphShape};
use super::word::WordPosition;
use crate::style::Pt;

/// The fraction of its width by which a space may shrink.
pub(super) const SPACE_SHRINK_RATIO: f32 = 0.22;
/// The approximate width of a hyphen in ems, for selecting breaks. Line layout uses the shaped width.
const HYPHEN_WIDTH: f32 = 0.36;
/// Lengths that differ by less than this are equal.
pub(super) const TOLERANCE: Pt = Pt(0.02);

const HYPHEN_DEMERITS: f64 = 9_000.0;
pub(super) const EMERGENCY_DEMERITS: f64 = 1e15;

/// A position in a paragraph: before a segment, or inside it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct ParagraphPosition {
    pub(super) segment_index: usize,
    /// The byte offset in the segment's word.
    pub(super) offset: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LineBreakKind {
    /// Between words.
    Natural,
    /// Between syllables.
    Hyphen,
    /// Between arbitrary clusters, because a word is wider than the line.
    Emergency,
    /// At a forced break or the paragraph's end.
    Forced,
}

/// One line of a broken paragraph.
#[derive(Debug, Clone, Copy)]
pub(super) struct LineRange {
    pub(super) start: ParagraphPosition,
    pub(super) end: ParagraphPosition,
    pub(super) break_kind: LineBreakKind,
}

/// A possible line break. Lengths are prefix sums from the paragraph's start.
#[derive(Clone, Copy)]
pub(super) struct BreakCandidate {
    pub(super) position: ParagraphPosition,
    pub(super) break_kind: LineBreakKind,
    pub(super) demerits: f64,
    /// The totals for a line that ends here.
    pub(super) before: WidthTotals,
    /// The totals for a line that starts here.
    pub(super) after: WidthTotals,
}

#[derive(Clone, Copy, Default)]
pub(super) struct WidthTotals {
    pub(super) width: f64,
    pub(super) stretch: f64,
    pub(super) shrink: f64,
}

impl Paragraph {
    /// Returns the lines, and whether a word is wider than the narrowest line of `shape`.
    pub(super) fn break_lines(
        &self,
        shape: &ParagraphShape,
        patterns: Option<hypher::Lang>,
    ) -> (Vec<LineRange>, bool) {
        let end = ParagraphPosition { segment_index: self.segments.len(), offset: 0 };
        let Some((last, leading_segments)) = self.segments.split_last() else { return (Vec::new(), false) };
        let natural_width =
            leading_segments.iter().map(|segment| segment.width + segment.space_width).sum::<Pt>()
                + last.width;
        if natural_width <= shape.get_extent(0).width + TOLERANCE
            && leading_segments.iter().all(|segment| segment.break_after != BreakOpportunity::Mandatory)
        {
            return (
                vec![LineRange {
                    start: ParagraphPosition::default(),
                    end,
                    break_kind: LineBreakKind::Forced,
                }],
                false,
            );
        }
        let min_width = shape.leading_lines.iter().map(|line| line.width).fold(shape.width, Pt::min);
        let (candidates, is_cramped) = self.collect_candidates(min_width, patterns);
        let mut search = BreakSearch::new(&candidates, self.style.size);
        let leading_line_count = shape.leading_lines.len();
        (0..leading_line_count).for_each(|index| search.add_line(self.get_line_measure(shape, index)));
        (search.finish_with_any_line_count(self.get_line_measure(shape, leading_line_count)), is_cramped)
    }

    /// Returns exactly one line for each of `measures`, or `None` if the text cannot be broken that way.
    pub(super) fn break_into_measures(
        &self,
        measures: &[LineMeasure],
        patterns: Option<hypher::Lang>,
    ) -> Option<Vec<LineRange>> {
        let min_width = measures.iter().map(|measure| measure.width).reduce(Pt::min)?;
        let (candidates, _) = self.collect_candidates(min_width, patterns);
        let mut search = BreakSearch::new(&candidates, self.style.size);
        measures.iter().for_each(|&measure| search.add_line(measure));
        search.finish_with_exact_line_count()
    }

    fn collect_candidates(&self, width: Pt, patterns: Option<hypher::Lang>) -> (Vec<BreakCandidate>, bool) {
        let mut totals = WidthTotals::default();
        let mut candidates = Vec::with_capacity(self.segments.len() * 2);
        candidates.push(BreakCandidate {
            position: ParagraphPosition::default(),
            break_kind: LineBreakKind::Forced,
            demerits: 0.0,
            before: totals,
            after: totals,
        });
        let mut has_cramped_group = false;
        let mut index = 0;
        for group in
            self.segments.split_inclusive(|segment| segment.break_after != BreakOpportunity::Forbidden)
        {
            let space_width = group[..group.len() - 1].iter().map(|segment| segment.space_width).sum::<Pt>();
            let is_cramped =
                group.iter().map(|segment| segment.width).sum::<Pt>() + space_width > width + TOLERANCE;
            has_cramped_group |= is_cramped;
            for segment in group {
                if is_cramped || self.style.is_hyphenated {
                    self.push_word_candidates(segment, index, totals, is_cramped, patterns, &mut candidates);
                }
                index += 1;
                totals.width += f64::from(segment.width.0);
                let before = totals;
                totals.width += f64::from(segment.space_width.0);
                totals.stretch += f64::from(segment.compute_stretch().0);
                totals.shrink += f64::from(segment.space_width.0 * SPACE_SHRINK_RATIO);
                let (break_kind, demerits) = match segment.break_after {
                    _ if index == self.segments.len() => (LineBreakKind::Forced, 0.0),
                    BreakOpportunity::Mandatory => (LineBreakKind::Forced, 0.0),
                    BreakOpportunity::Allowed if segment.space_width > Pt::ZERO => {
                        (LineBreakKind::Natural, 0.0)
                    }
                    BreakOpportunity::Allowed => (
                        LineBreakKind::Natural,
                        if segment.compute_stretch() > Pt::ZERO { 0.0 } else { HYPHEN_DEMERITS / 3.0 },
                    ),
                    BreakOpportunity::Forbidden if is_cramped && segment.space_width > Pt::ZERO => {
                        (LineBreakKind::Natural, EMERGENCY_DEMERITS / 100.0)
                    }
                    BreakOpportunity::Forbidden if is_cramped && segment.width > Pt::ZERO => {
                        (LineBreakKind::Emergency, EMERGENCY_DEMERITS)
                    }
                    BreakOpportunity::Forbidden => continue,
                };
                candidates.push(BreakCandidate {
                    position: ParagraphPosition { segment_index: index, offset: 0 },
                    break_kind,
                    demerits,
                    before,
                    after: totals,
                });
            }
        }
        (candidates, has_cramped_group)
    }

    /// Adds the candidates inside one word.
    fn push_word_candidates(
        &self,
        segment: &InlineSegment,
        index: usize,
        totals: WidthTotals,
        is_cramped: bool,
        patterns: Option<hypher::Lang>,
        candidates: &mut Vec<BreakCandidate>,
    ) {
        let InlineContent::Word(word) = &segment.content else { return };
        let run = &self.runs[segment.run_index as usize];
        let first_index = candidates.len();
        let mut push_candidate = |point: WordPosition, break_kind, demerits| {
            let compute_totals =
                |ems: f32| WidthTotals { width: totals.width + f64::from(run.size.0 * ems), ..totals };
            let hyphen_width = if break_kind == LineBreakKind::Hyphen { HYPHEN_WIDTH } else { 0.0 };
            let position = ParagraphPosition { segment_index: index, offset: point.offset };
            candidates.push(BreakCandidate {
                position,
                break_kind,
                demerits,
                before: compute_totals(point.x + hyphen_width),
                after: compute_totals(point.x),
            });
        };
        if run.face.family != crate::typeset::FontFamily::Code {
            // Capitalized words are usually game terms, which are easier to find unhyphenated.
            let is_capitalized = word.text.starts_with(char::is_uppercase);
            let demerits = HYPHEN_DEMERITS
                * if is_capitalized { 4.0 } else { 1.0 }
                * if self.style.is_justified { 1.0 } else { 8.0 };
            word.find_hyphenation_points(patterns)
                .iter()
                .for_each(|&point| push_candidate(point, LineBreakKind::Hyphen, demerits));
        }
        if is_cramped {
            for point in word.iter_cluster_boundaries() {
                let follows_separator =
                    word.text[..point.offset].ends_with(['/', '.', '_', '-', '=', '&', ',', '+']);
                push_candidate(
                    point,
                    LineBreakKind::Emergency,
                    if follows_separator { EMERGENCY_DEMERITS / 100.0 } else { EMERGENCY_DEMERITS },
                );
            }
            candidates[first_index..].sort_by_key(|candidate| candidate.position.offset);
            let mut word_candidates = candidates.split_off(first_index);
            word_candidates.dedup_by_key(|candidate| candidate.position.offset);
            candidates.append(&mut word_candidates);
        }
    }
}
