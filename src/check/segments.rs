//! Maps the byte ranges of a text that was joined from inlines back to their source.

use std::ops::Range;

use crate::source::{MappedText, Sources, Span};

/// Each segment of a joined text, with its offset in that text.
pub(super) struct SegmentMap<'a>(Vec<(usize, MappedText<'a>)>);

impl<'a> SegmentMap<'a> {
    /// Maps the concatenation of `segments`, at least one of which must be non-empty.
    pub(super) fn new(segments: impl IntoIterator<Item = (&'a str, Span)>, sources: &Sources) -> Self {
        let mut end = 0;
        let mapped = segments.into_iter().filter(|(text, _)| !text.is_empty()).map(|(text, span)| {
            end += text.len();
            (end - text.len(), MappedText::from_decoded(text, span, sources))
        });
        Self(mapped.collect())
    }

    /// Returns the source span of `range`.
    pub(super) fn resolve_span(&self, range: Range<usize>) -> Span {
        let resolve_byte_span = |byte_offset: usize| {
            let (offset, mapped_text) = &self.0[self.find_segment_index(byte_offset)];
            mapped_text.map_range(byte_offset - offset..byte_offset - offset + 1)
        };
        resolve_byte_span(range.start).union(resolve_byte_span(range.end.max(range.start + 1) - 1))
    }

    /// Returns the index of the segment that contains `byte_offset`.
    pub(super) fn find_segment_index(&self, byte_offset: usize) -> usize {
        self.0.partition_point(|(offset, _)| *offset <= byte_offset).max(1) - 1
    }
}
