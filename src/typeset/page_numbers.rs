//! Maps anchors and topics to page numbers.

use rustc_hash::FxHashMap;

use super::{Frame, FrameMark};
use crate::document::{AnchorLocation, TopicId};
use crate::resolve::Book;

/// The page number of every anchor in a book. Numbers are 1-based, as printed.
#[derive(Debug, Clone, Default)]
pub struct PageNumbers(FxHashMap<AnchorLocation, usize>);

impl PageNumbers {
    /// Maps every anchor in `frame` to `page`, unless it is already mapped.
    pub(super) fn record_anchors(&mut self, frame: &Frame, page: usize) {
        frame.for_each_mark(&mut |mark| {
            if let FrameMark::Anchor(location) = mark {
                self.0.entry(location.clone()).or_insert(page);
            }
        });
    }

    /// Returns the page of `location`, or the first page of its chapter if the anchor is not printed.
    pub fn find_location_page(&self, location: &AnchorLocation) -> Option<usize> {
        let find_chapter_start =
            || self.0.get(&AnchorLocation { chapter: location.chapter, anchor: "".into() });
        self.0.get(location).or_else(find_chapter_start).copied()
    }

    /// Returns the page on which the entry or term `topic` is rendered, if the book includes it.
    pub fn find_topic_page(&self, book: &Book, topic: TopicId) -> Option<usize> {
        self.find_location_page(book.topics.get(topic.0)?.location.as_ref()?)
    }
}
