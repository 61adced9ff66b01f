//! Lines whose page references are known only after pagination.

use std::ops::Range;
use std::sync::Arc;

use super::Shaper;
use super::breaks::{LineRange, ParagraphPosition};
use super::line::{LineLayout, OVERFULL_TOLERANCE};
use super::paragraph::{InlineObject, InlineSegment, Paragraph};
use super::shape::LineMeasure;
use crate::style::Pt;
use crate::typeset::{Frame, FrameItem, PageNumbers, Point, Size};

/// A longer paragraph keeps its line breaks when a reference is removed, since the search is quadratic in this count.
const MAX_REBROKEN_LINE_COUNT: usize = 40;

/// A line of a paragraph that has space reserved for a page number. It is laid out after pagination.
#[derive(Debug, Clone)]
pub struct PendingLine {
    pub(super) paragraph: Arc<Paragraph>,
    pub(super) line: LineRange,
    pub(super) measure: LineMeasure,
}

impl PendingLine {
    /// Returns a line of the final size that contains only this line's marks and `self`.
    pub(super) fn reserve_space(self) -> LineLayout {
        let segments = &self.paragraph.segments[self.line.start.segment_index..self.line.end.segment_index];
        let objects = segments.iter().filter_map(InlineSegment::as_object);
        let (ascent, descent) = self.paragraph.measure_line_height(objects.clone());
        let mut frame = Frame::new(Size::new(self.measure.width, ascent + descent));
        for object in objects {
            if let InlineObject::Mark(mark) = object {
                frame.push(Point::ZERO, mark.clone());
            }
        }
        // A word that is too wide has been split.
        let max_width = self.measure.width + self.paragraph.style.size * OVERFULL_TOLERANCE;
        let is_overfull =
            segments.iter().any(|segment| segment.as_object().is_some() && segment.width > max_width);
        let is_hyphenated = self.line.end.offset > 0;
        frame.tag = self.paragraph.tag.clone();
        frame.push(Point::ZERO, FrameItem::Pending(Box::new(self)));
        LineLayout { frame, baseline: ascent, is_hyphenated, is_overfull }
    }

    pub(in crate::typeset) fn layout_line(&self, shaper: &mut Shaper, page_numbers: &PageNumbers) -> Frame {
        let mut frame = self.paragraph.layout_line(self.line, self.measure, shaper, Some(page_numbers)).frame;
        frame.items.retain(|(_, item)| !matches!(item, FrameItem::Mark(_)));
        frame
    }
}

/// Removes the references to `page_number` from `page`, which has that number.
pub(in crate::typeset) fn omit_same_page_references(
    page: &mut Frame,
    page_number: usize,
    page_numbers: &PageNumbers,
    shaper: &Shaper,
) {
    let mut lines = Vec::new();
    collect_pending_lines(page, &mut lines);
    // A float or a footnote can be between the lines of a paragraph.
    lines.sort_by_key(|line| Arc::as_ptr(&line.paragraph));
    for lines in lines.chunk_by_mut(|a, b| Arc::ptr_eq(&a.paragraph, &b.paragraph)) {
        let paragraph = lines[0].paragraph.clone();
        let is_redundant = |range: &&Range<usize>| {
            let is_inside = |line: &LineRange| {
                line.start.segment_index < range.start && range.end <= line.end.segment_index
            };
            let targets_page = paragraph.segments[(*range).clone()].iter().any(|segment| {
                matches!(segment.as_object(), Some(InlineObject::PageReference(location))
                    if page_numbers.find_location_page(location) == Some(page_number))
            });
            targets_page && lines.iter().any(|pending| is_inside(&pending.line))
        };
        let ranges: Vec<_> = paragraph.page_references.iter().filter(is_redundant).cloned().collect();
        if !ranges.is_empty() {
            remove_segments(lines, &ranges, shaper.patterns);
        }
    }
}

fn collect_pending_lines<'f>(frame: &'f mut Frame, lines: &mut Vec<&'f mut PendingLine>) {
    for (_, item) in &mut frame.items {
        match item {
            FrameItem::Frame(child) => collect_pending_lines(child, lines),
            FrameItem::Pending(line) => lines.push(line),
            _ => {}
        }
    }
}

/// Replaces the paragraph of `lines` with a copy without the segments in `ranges`. The line count
/// stays the same, since the pages are already broken.
fn remove_segments(lines: &mut [&mut PendingLine], ranges: &[Range<usize>], patterns: Option<hypher::Lang>) {
    let mut paragraph = Paragraph::clone(&lines[0].paragraph);
    let is_complete = lines[0].line.start == ParagraphPosition::default()
        && lines[lines.len() - 1].line.end.segment_index == paragraph.segments.len();
    for range in ranges.iter().rev() {
        let last = &paragraph.segments[range.end - 1];
        let trailing_space = (last.space_width, last.break_after);
        let previous = &mut paragraph.segments[range.start - 1];
        (previous.space_width, previous.break_after) = trailing_space;
        paragraph.segments.drain(range.clone());
        for pending in lines.iter_mut() {
            for position in [&mut pending.line.start, &mut pending.line.end] {
                position.segment_index -= if position.segment_index >= range.end { range.len() } else { 0 };
            }
        }
    }
    paragraph.page_references.clear();
    if is_complete && lines.len() <= MAX_REBROKEN_LINE_COUNT && paragraph.compute_extra_height() < Pt(0.01) {
        let measures: Vec<_> = lines.iter().map(|pending| pending.measure).collect();
        let new_lines = paragraph.break_into_measures(&measures, patterns).unwrap_or_default();
        lines.iter_mut().zip(new_lines).for_each(|(pending, line)| pending.line = line);
    }
    let paragraph = Arc::new(paragraph);
    lines.iter_mut().for_each(|pending| pending.paragraph = paragraph.clone());
}
