//! Enlarges the first letter of a paragraph.
//!
//! The letter stays a word of the first line, so it keeps its position in the reading order.

use skrifa::MetadataProvider;
use skrifa::instance::Size;

use super::paragraph::{InlineContent, InlineObject, RunStyle};
use super::{ParagraphBuilder, Word};
use crate::locale::is_east_asian;
use crate::source::Span;
use crate::style::Pt;
use crate::typeset::TextStyle;
use crate::typeset::unicode::is_combining_mark;

/// The height of capitals in ems, for a font that does not declare it.
const DEFAULT_CAP_HEIGHT: f32 = 0.68;
/// The largest fraction of the line that a drop cap takes.
const MAX_WIDTH_RATIO: f32 = 0.4;

/// The area that a drop cap takes from the lines after the first.
pub(in crate::typeset) struct DropCapExtent {
    pub(in crate::typeset) width: Pt,
    pub(in crate::typeset) line_count: usize,
}

impl ParagraphBuilder<'_, '_> {
    /// Sets the first letter of the paragraph, with the punctuation before it, in the face and colour of `style` and
    /// `line_count` lines tall, with `gap` after it. Returns `None` if there is no such letter or no room for it.
    pub(in crate::typeset) fn enlarge_initial(
        &mut self,
        style: &TextStyle,
        line_count: u8,
        gap: Pt,
    ) -> Option<DropCapExtent> {
        let segments = &self.paragraph.segments;
        let index = segments
            .iter()
            .position(|segment| !matches!(segment.as_object(), Some(InlineObject::Mark(_))))?;
        let InlineContent::Word(word) = segments[index].content.clone() else { return None };
        let (letter_offset, letter) = word.text.char_indices().take(3).find(|(_, c)| c.is_alphanumeric())?;
        if !(letter.is_uppercase() || is_east_asian(letter)) {
            return None;
        }
        let mut boundaries =
            word.text.char_indices().filter(|&(offset, c)| offset > letter_offset && !is_combining_mark(c));
        let (initial, rest) =
            word.text.split_at(boundaries.next().map_or(word.text.len(), |(offset, _)| offset));

        let run = self.paragraph.runs[segments[index].run_index as usize];
        let cache_id = self.shaper.get_cache_id(style.face);
        let cap_height = get_cap_height(&self.shaper.shape_token(initial, cache_id).last()?.word);
        let depth = self.paragraph.style.line_height() * f32::from(line_count - 1);
        let size = (depth + run.size * get_cap_height(&word)) / cap_height;
        let width = size * self.shaper.measure_token(initial, cache_id) + gap;
        if width > self.width * MAX_WIDTH_RATIO {
            return None;
        }

        let mut later_segments = self.paragraph.segments.split_off(index);
        let original = later_segments.remove(0);
        let initial_run =
            RunStyle { face: style.face, color: style.color, size, baseline_shift: -depth, ..run };
        self.with_run_style(initial_run, |builder| builder.push_text(initial, Span::DETACHED));
        self.paragraph.segments.last_mut()?.width += gap;
        self.with_run_style(run, |builder| builder.push_text(rest, Span::DETACHED));
        let last = self.paragraph.segments.last_mut()?;
        (last.space_width, last.break_after) = (original.space_width, original.break_after);
        let added_count = self.paragraph.segments.len() - index - 1;
        self.paragraph.segments.append(&mut later_segments);
        for range in &mut self.paragraph.page_references {
            *range = range.start + added_count..range.end + added_count;
        }
        let has_descender = matches!(letter, 'J' | 'Q' | 'Ç' | 'Ş' | 'Ș' | 'Ț' | 'Д' | 'Ц' | 'Щ');
        Some(DropCapExtent { width, line_count: usize::from(line_count) - usize::from(!has_descender) })
    }
}

/// Returns the height of the capitals of the font of `word`, in ems.
fn get_cap_height(word: &Word) -> f32 {
    let metrics = word.font.tables().metrics(Size::unscaled(), word.font.location());
    metrics
        .cap_height
        .map(|height| height / word.font.units_per_em)
        .filter(|height| (0.4..1.2).contains(height))
        .unwrap_or(DEFAULT_CAP_HEIGHT)
}
