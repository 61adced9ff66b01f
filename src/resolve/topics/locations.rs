//! Finds the location at which each entry is rendered.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::TopicRegistry;
use crate::book::Chapter;
use crate::data::normalize_name;
use crate::document::*;
use crate::formula::Object;
use crate::resolve::values::UNNAMED_ANCHOR;
use crate::source::Span;

/// The kind of an entry's appearance, most complete first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum AppearanceRank {
    Block,
    Row,
}

impl TopicRegistry<'_> {
    /// Calls `visit` for each inline list that starts with an entry's anchor, with that entry's source span.
    fn visit_entry_anchors(
        &self,
        chapter: &mut Chapter,
        visit: &mut impl FnMut(Span, AppearanceRank, &mut Vec<Inline>),
    ) {
        let mut visit_inlines = |inlines: &mut Vec<Inline>, rank| {
            if let Some(Inline { kind: InlineKind::Anchor(_), span }) = inlines.first()
                && self.rules.find_entry_at(*span).is_some_and(|entry| entry.span() == *span)
            {
                visit(*span, rank, inlines);
            }
        };
        for block in chapter.block_lists_mut().flatten() {
            let rank = if matches!(block.kind, BlockKind::Table(_)) {
                AppearanceRank::Row
            } else {
                AppearanceRank::Block
            };
            visit_inline_sequences_mut(std::slice::from_mut(block), &mut |inlines| {
                visit_inlines(inlines, rank)
            });
        }
    }

    /// Records the entries that `chapter` renders, and registers those whose names it shows.
    pub(super) fn register_chapter_entries(&mut self, chapter: &mut Chapter) {
        let mut entry_anchors = Vec::new();
        self.visit_entry_anchors(chapter, &mut |span, _, inlines| {
            entry_anchors.push((
                span,
                !matches!(&inlines[0].kind, InlineKind::Anchor(name) if name == UNNAMED_ANCHOR),
            ));
        });
        let rules = self.rules;
        for (span, shows_name) in entry_anchors {
            self.spans_in_chapters.insert(span);
            if let Some(entry) = rules.find_entry_at(span).filter(|_| shows_name) {
                self.register_entry(entry);
            }
        }
    }

    /// Returns each entry's location: its first entry block, else its first row, else a heading with its name. Any
    /// other row that names the entry becomes a link to that location.
    pub(super) fn resolve_topic_locations(
        &self,
        chapters: &mut [Chapter],
    ) -> FxHashMap<Span, AnchorLocation> {
        let mut best_locations = FxHashMap::<Span, (AppearanceRank, AnchorLocation)>::default();
        let get_location = |chapter, inlines: &[Inline]| match &inlines[0].kind {
            InlineKind::Anchor(anchor) => AnchorLocation { chapter, anchor: anchor.clone() },
            _ => AnchorLocation { chapter, anchor: EcoString::new() },
        };
        for (index, chapter) in chapters.iter_mut().enumerate() {
            self.visit_entry_anchors(chapter, &mut |span, rank, inlines| {
                if best_locations.get(&span).is_none_or(|(best_rank, _)| rank < *best_rank) {
                    best_locations.insert(span, (rank, get_location(index, inlines)));
                }
            });
        }
        for (index, chapter) in chapters.iter_mut().enumerate() {
            self.visit_entry_anchors(chapter, &mut |span, rank, inlines| {
                if let (AppearanceRank::Row, Some(topic)) = (rank, self.entries.get_index_of(&span))
                    && best_locations[&span].1 != get_location(index, inlines)
                {
                    let link = Link {
                        target: Target::Topic(TopicId(self.external.len() + topic)),
                        content: inlines.split_off(1),
                    };
                    *inlines = vec![InlineKind::Link(link.into()).at(span)];
                }
            });
        }
        let mut locations: FxHashMap<_, _> =
            best_locations.into_iter().map(|(span, (_, location))| (span, location)).collect();
        if self.entries.keys().any(|span| !locations.contains_key(span)) {
            let headings = index_headings(chapters);
            for (span, entry) in &self.entries {
                if let (false, Some(location)) =
                    (locations.contains_key(span), headings.get(&normalize_name(&entry.name())))
                {
                    locations.insert(*span, location.clone());
                }
            }
        }
        locations
    }
}

/// Maps each normalized heading text to the location of its first occurrence.
pub(super) fn index_headings(chapters: &[Chapter]) -> FxHashMap<EcoString, AnchorLocation> {
    let mut headings = FxHashMap::default();
    for (index, chapter) in chapters.iter().enumerate() {
        visit_blocks(&chapter.blocks, &mut |block| {
            if let BlockKind::Heading(heading) = &block.kind {
                let get_location = || AnchorLocation { chapter: index, anchor: heading.anchor.clone() };
                headings.entry(normalize_name(&to_plain_text(&heading.content))).or_insert_with(get_location);
            }
        });
    }
    headings
}
