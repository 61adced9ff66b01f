//! Text with a mapping from its byte offsets to source spans.

use std::borrow::Cow;
use std::ops::Range;

use super::{SourceFile, Sources, Span};

/// Text to parse, with a mapping from its offsets to those of its source file.
///
/// A chapter equals its file verbatim. A YAML value differs from its source by quotes, escapes, line folding and
/// indentation.
#[derive(Debug, Clone)]
pub struct MappedText<'a> {
    text: Cow<'a, str>,
    full_span: Span,
    /// In ascending order of `text_offset`. If empty, every range maps to `full_span`.
    offset_map: Vec<Segment>,
}

/// The mapping of the text from `text_offset` up to the next segment.
#[derive(Debug, Clone, Copy)]
struct Segment {
    text_offset: u32,
    file_offset: u32,
    /// For generated text, the end of the file range that it replaces. Otherwise both offsets advance together.
    replaced_end: Option<u32>,
}

impl Segment {
    fn verbatim(text_offset: u32, file_offset: u32) -> Self {
        Self { text_offset, file_offset, replaced_end: None }
    }
}

/// A part of the text that [`MappedText::concatenate`] builds.
#[derive(Debug, Clone)]
pub enum TextPiece<'a> {
    /// This range of the original text. Each byte keeps its span.
    Copied(Range<usize>),
    /// New text, every part of which maps to this range of the original text.
    Generated(&'a str, Range<usize>),
}

impl<'a> MappedText<'a> {
    /// Maps all of `file`. If it uses only carriage returns as line endings, they become line feeds.
    pub fn from_file(file: &'a SourceFile) -> Self {
        let is_classic_mac = !file.text.contains('\n') && file.text.contains('\r');
        let text =
            if is_classic_mac { file.text.replace('\r', "\n").into() } else { file.text.as_str().into() };
        Self { text, full_span: file.span(), offset_map: vec![Segment::verbatim(0, 0)] }
    }

    /// Wraps generated `text`, every range of which maps to `span`.
    pub fn from_generated(text: impl Into<Cow<'a, str>>, span: Span) -> Self {
        Self { text: text.into(), full_span: span, offset_map: Vec::new() }
    }

    /// Maps `text`, which was decoded from the source at `span` by removing or replacing characters.
    pub fn from_decoded(text: impl Into<Cow<'a, str>>, span: Span, sources: &Sources) -> Self {
        let text = text.into();
        let file = sources.get_file(span);
        let source_text = file.as_ref().and_then(|file| file.text.get(span.range()));
        let offset_map =
            source_text.map_or_else(Vec::new, |source_text| build_offset_map(&text, source_text, span.start));
        Self { text, full_span: span, offset_map }
    }

    /// Returns the concatenation of `ranges`, which must be in ascending order. Each byte keeps its span.
    pub fn select_ranges(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> MappedText<'static> {
        self.concatenate(ranges.into_iter().map(TextPiece::Copied))
    }

    /// Returns the concatenation of `pieces`, which may be in any order.
    pub fn concatenate<'p>(&self, pieces: impl IntoIterator<Item = TextPiece<'p>>) -> MappedText<'static> {
        let (mut text, mut offset_map) = (String::new(), Vec::new());
        for piece in pieces {
            let text_offset = text.len() as u32;
            text.push_str(match &piece {
                TextPiece::Copied(range) => &self.text[range.clone()],
                TextPiece::Generated(generated_text, _) => generated_text,
            });
            match piece {
                _ if self.offset_map.is_empty() => {}
                TextPiece::Copied(range) => {
                    let start = range.start as u32;
                    let index = self.find_segment_index(start);
                    let file_offset = self.map_offset(start);
                    offset_map.push(Segment { text_offset, file_offset, ..self.offset_map[index] });
                    let inner_segments = self.offset_map[index + 1..]
                        .iter()
                        .take_while(|segment| (segment.text_offset as usize) < range.end);
                    offset_map.extend(inner_segments.map(|segment| Segment {
                        text_offset: text_offset + segment.text_offset - start,
                        ..*segment
                    }));
                }
                TextPiece::Generated(_, range) => {
                    let span = self.map_range(range);
                    offset_map.push(Segment {
                        text_offset,
                        file_offset: span.start,
                        replaced_end: Some(span.end),
                    });
                }
            }
        }
        MappedText { text: text.into(), full_span: self.full_span, offset_map }
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The source span of the entire text.
    pub fn full_span(&self) -> Span {
        self.full_span
    }

    /// Returns the source span of `range`, a byte range of the text.
    pub fn map_range(&self, range: Range<usize>) -> Span {
        if self.offset_map.is_empty() {
            return self.full_span;
        }
        let start = self.map_offset(range.start as u32);
        let end = if range.is_empty() {
            start
        } else {
            let last_offset = range.end as u32 - 1;
            let segment = &self.offset_map[self.find_segment_index(last_offset)];
            segment
                .replaced_end
                .unwrap_or(segment.file_offset + last_offset.saturating_sub(segment.text_offset) + 1)
        };
        Span { file: self.full_span.file, start, end: end.clamp(start, self.full_span.end) }
    }

    fn find_segment_index(&self, offset: u32) -> usize {
        self.offset_map.partition_point(|segment| segment.text_offset <= offset).max(1) - 1
    }

    fn map_offset(&self, offset: u32) -> u32 {
        let segment = &self.offset_map[self.find_segment_index(offset)];
        let distance =
            if segment.replaced_end.is_some() { 0 } else { offset.saturating_sub(segment.text_offset) };
        (segment.file_offset + distance).min(self.full_span.end)
    }
}

/// Builds the offset map by searching `source_text` for each word of `text`, in order. A word whose source contains
/// an escape is not found, and keeps the mapping of the preceding words.
fn build_offset_map(text: &str, source_text: &str, base_offset: u32) -> Vec<Segment> {
    /// In bytes. Allows for a block's indentation and a few escaped words between two matches.
    const MAX_SEARCH_DISTANCE: usize = 256;
    if let Some(quote_length) = [0, 1]
        .into_iter()
        .find(|&quote_length| source_text.get(quote_length..).is_some_and(|rest| rest.starts_with(text)))
    {
        return vec![Segment::verbatim(0, base_offset + quote_length as u32)];
    }
    let mut offset_map = vec![Segment::verbatim(0, base_offset)];
    let (mut text_offset, mut source_offset) = (0, 0);
    for segment in text.split_inclusive(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\')) {
        let word = segment.trim_end_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\'));
        let window = &source_text[source_offset
            ..source_text.floor_char_boundary(source_offset + word.len() + MAX_SEARCH_DISTANCE)];
        if let Some(match_offset) = window.find(word).filter(|_| !word.is_empty()) {
            let mapping =
                Segment::verbatim(text_offset as u32, base_offset + (source_offset + match_offset) as u32);
            if offset_map.last().is_none_or(|last| {
                mapping.file_offset + last.text_offset != last.file_offset + mapping.text_offset
            }) {
                offset_map.push(mapping);
            }
            source_offset += match_offset + word.len();
        }
        text_offset += segment.len();
    }
    offset_map
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_words_of_a_folded_yaml_scalar_to_their_source_lines() {
        let sources = Sources::default();
        let file = sources.add_file("a.yaml", "text: >\n  one \"two\"\n  three 4\n");
        let mapped_text = MappedText::from_decoded(
            "one \"two\" three 4\n",
            Span::new(file.id, 6..file.text.len()),
            &sources,
        );
        assert_eq!(&file.text[mapped_text.map_range(10..17).range()], "three 4");
        assert_eq!(&file.text[mapped_text.map_range(5..8).range()], "two");
    }
}
