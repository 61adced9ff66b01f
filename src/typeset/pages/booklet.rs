//! Imposes pages on sheets that are folded once and stapled.

use crate::style::Pt;
use crate::typeset::{Frame, OutputPage, Point, Size};

/// Returns the sheet sides, outermost first, with two pages each. Pads `frames` with blank pages to a multiple of
/// four.
pub(super) fn impose_booklet(mut frames: Vec<Frame>, trim_size: Size) -> Vec<OutputPage> {
    frames.resize_with(frames.len().next_multiple_of(4), Frame::default);
    let page_count = frames.len();
    let impose_side = |index: usize| {
        let (low_index, high_index) = (index, page_count - 1 - index);
        let page_indexes =
            if index.is_multiple_of(2) { [high_index, low_index] } else { [low_index, high_index] };
        let mut frame = Frame::new(Size::new(trim_size.width * 2.0, trim_size.height));
        for (page_index, x) in page_indexes.into_iter().zip([Pt::ZERO, trim_size.width]) {
            // Remove bookmarks and links: they would follow sheet order, which is not reading order.
            frame.push(Point::new(x, Pt::ZERO), std::mem::take(&mut frames[page_index]).without_marks());
        }
        OutputPage::from(frame)
    };
    (0..page_count / 2).map(impose_side).collect()
}
