//! Finds the page of each change in the new version's PDF book.

use rustc_hash::FxHashMap;

use super::{DiffSegment, EditKind, ProseChange};
use crate::document::{AnchorLocation, Inline, InlineKind, visit_inline_sequences_mut};
use crate::pipeline::Output;
use crate::resolve::Book;
use crate::source::Span;
use crate::typeset::{PageNumbers, Typesetter, paginate_book};

/// The pages of the changed sections and passages.
#[derive(Default)]
pub(super) struct ChangePages {
    page_numbers: PageNumbers,
    /// The anchor of each changed passage, keyed by its chapter index and the span of its first text.
    passage_anchors: FxHashMap<(usize, Span), AnchorLocation>,
}

impl ChangePages {
    /// Lays out `book` after adding an anchor to each passage of `sections`. Anchors take no space.
    pub(super) fn paginate(book: &mut Book, sections: &[ProseChange]) -> Self {
        if !book.settings.has_output(Output::Pdf) || sections.iter().all(|section| section.location.is_none())
        {
            return Self::default();
        }
        let keys = sections.iter().flat_map(|section| {
            section.passages.iter().filter_map(|segments| get_passage_key(section, segments))
        });
        let create_anchor = |(index, key): (usize, (usize, Span))| {
            (key, AnchorLocation { chapter: key.0, anchor: format!("change:{index}").into() })
        };
        let passage_anchors: FxHashMap<_, _> = keys.enumerate().map(create_anchor).collect();
        for (index, chapter) in book.chapters.iter_mut().enumerate() {
            let find_anchor = |span| passage_anchors.get(&(index, span));
            for blocks in chapter.block_lists_mut() {
                visit_inline_sequences_mut(blocks, &mut |inlines| insert_anchor(inlines, &find_anchor));
            }
        }
        // The findings of this layout are those of `build`.
        let findings = &mut Vec::new();
        let page_numbers = paginate_book(&mut Typesetter::new(book, findings), findings).numbers;
        Self { page_numbers, passage_anchors }
    }

    /// Returns the page of the heading of `section`, if the new version prints it.
    pub(super) fn find_section_page(&self, section: &ProseChange) -> Option<usize> {
        self.page_numbers.find_location_page(section.location.as_ref()?)
    }

    /// Returns the page on which the passage `segments` starts, if that is after the heading of `section`.
    pub(super) fn find_later_page(&self, section: &ProseChange, segments: &[DiffSegment]) -> Option<usize> {
        let anchor = self.passage_anchors.get(&get_passage_key(section, segments)?)?;
        self.page_numbers
            .find_location_page(anchor)
            .filter(|page| Some(*page) > self.find_section_page(section))
    }
}

fn get_passage_key(section: &ProseChange, segments: &[DiffSegment]) -> Option<(usize, Span)> {
    let mut new_segments = segments.iter().filter(|segment| segment.edit != EditKind::Removed);
    Some((
        section.location.as_ref()?.chapter,
        new_segments.find_map(|segment| segment.text.get_first_span())?,
    ))
}

/// Inserts an anchor after the first text in `inlines` for whose span `find_anchor` returns one.
fn insert_anchor<'a>(inlines: &mut Vec<Inline>, find_anchor: &impl Fn(Span) -> Option<&'a AnchorLocation>) {
    for index in 0..inlines.len() {
        let span = inlines[index].span;
        match &mut inlines[index].kind {
            InlineKind::Text(_) | InlineKind::Code(_) if let Some(location) = find_anchor(span) => {
                return inlines.insert(index + 1, InlineKind::Anchor(location.anchor.clone()).at(span));
            }
            InlineKind::Styled(_, content) => insert_anchor(content, find_anchor),
            InlineKind::Span(inner) => insert_anchor(&mut inner.content, find_anchor),
            InlineKind::Link(link) => insert_anchor(&mut link.content, find_anchor),
            InlineKind::Value(value) => insert_anchor(&mut value.content, find_anchor),
            _ => {}
        }
    }
}
