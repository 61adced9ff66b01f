//! Measures where text is printed.

use tiny_skia::{Rect, Transform};

use crate::typeset::{Frame, FrameItem, TextRun};

/// The height of a capital letter in most fonts, in ems.
const CAP_HEIGHT: f32 = 0.66;
/// The number of words that a finding quotes.
const QUOTED_WORD_COUNT: usize = 4;

/// The position of one text run.
#[derive(Clone, Copy)]
pub struct TextExtent<'a> {
    /// From the baseline to the top of the capitals, relative to the top left corner of the frame.
    pub bounds: Rect,
    run: &'a TextRun,
}

impl TextExtent<'_> {
    /// Returns the first words of the run.
    pub fn quote_text(&self) -> String {
        let pieces =
            self.run.words.iter().flat_map(|placed| {
                [placed.word.text.as_str(), if placed.has_trailing_space { " " } else { "" }]
            });
        pieces.collect::<String>().split_whitespace().take(QUOTED_WORD_COUNT).collect::<Vec<_>>().join(" ")
    }
}

/// Calls `visit` for every text run at any depth of `frame`.
pub fn visit_text_extents<'a>(frame: &'a Frame, mut visit: impl FnMut(TextExtent<'a>)) {
    frame.walk(Transform::identity(), &mut |transform, item| {
        if let FrameItem::Text(run) = item
            && let (Some(first), Some(last)) = (run.words.first(), run.words.last())
            && let right = last.x + run.size * last.word.width
            && let Some(bounds) = Rect::from_ltrb(first.x.0, -run.size.0 * CAP_HEIGHT, right.0, 0.0)
            && let Some(bounds) = bounds.transform(transform)
        {
            visit(TextExtent { bounds, run });
        }
    });
}
