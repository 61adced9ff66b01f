//! The search index: the book's plain text, by section. `templates/site/scripts/ranking.js` reads it.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::site::SiteRenderer;
use super::site_path::{SitePath, encode_anchor};
use super::theme_files::SEARCH_INDEX_PATH;
use crate::artifact::Artifact;
use crate::book::Chapter;
use crate::document::{
    Block, BlockKind, Inline, InlineKind, TopicId, blocks_to_plain_text, to_plain_text, visit_blocks,
    visit_inlines,
};

/// A percent-encoded anchor, a title and the section's text.
type SearchSection = (String, String, String);

impl SiteRenderer<'_> {
    pub(super) fn build_search_index(&self) -> Artifact {
        let chapters = self.book.chapters.par_iter().enumerate().map(|(index, chapter)| {
            let (sections, heading_anchors) = extract_sections(chapter);
            (
                serialize_entry(
                    &self.chapter_paths[index].url,
                    &self.navigation.get_ancestor_titles(index).join(" › "),
                    &sections,
                ),
                heading_anchors,
            )
        });
        let (mut entries, heading_anchors): (Vec<_>, Vec<_>) = chapters.unzip();
        // Skip cards whose topic is defined in a chapter, since they would duplicate its search result.
        let has_location = |topic: TopicId| self.book.topics[topic.0].location.is_some();
        let mut card_topics = FxHashSet::default();
        for gallery in &self.galleries {
            let mut sections = vec![(String::new(), gallery.title.clone(), String::new())];
            for card in gallery.cards.iter().filter(|card| !card.topic.is_some_and(has_location)) {
                let text = [&card.front, &card.back].map(|face| blocks_to_plain_text(face)).join(" ");
                sections.push((encode_anchor(&card.slug).collect(), card.name.clone(), text));
                card_topics.extend(card.topic);
            }
            entries.push(serialize_entry(&gallery.address.url, "", &sections));
        }
        // Index topics that have no heading, such as table rows, by name.
        for (id, topic) in self.book.topics.iter().enumerate() {
            if !card_topics.contains(&TopicId(id))
                && !topic.location.as_ref().is_some_and(|location| {
                    heading_anchors[location.chapter].contains(location.anchor.as_str())
                })
            {
                let url = self.get_topic_url(&SitePath::default(), TopicId(id));
                entries.push(serialize_entry(
                    &url,
                    &topic.kind,
                    &[(String::new(), topic.name.clone(), to_plain_text(&topic.summary))],
                ));
            }
        }
        let script = ["rulesmithIndex([\n", &entries.join(",\n"), "\n]);\n"].concat();
        Artifact { path: SEARCH_INDEX_PATH.into(), bytes: script.into_bytes().into() }
    }
}

fn serialize_entry(url: &str, breadcrumbs: &str, sections: &[SearchSection]) -> String {
    serde_json::to_string(&(url, breadcrumbs, sections)).unwrap_or_default()
}

/// Returns the sections of `chapter` and the anchors in their headings.
fn extract_sections(chapter: &Chapter) -> (Vec<SearchSection>, FxHashSet<&str>) {
    let mut sections = vec![(String::new(), chapter.title.clone(), String::new())];
    let mut heading_anchors = FxHashSet::from_iter([""]);
    let mut is_title = true;
    for blocks in chapter.block_lists() {
        visit_blocks(blocks, &mut |block: &Block| {
            let Some((.., text)) = sections.last_mut() else { return };
            match &block.kind {
                BlockKind::Heading(heading) => {
                    heading_anchors.insert(&heading.anchor);
                    visit_inlines(&heading.content, &mut |inline| {
                        if let InlineKind::Anchor(anchor) = &inline.kind {
                            heading_anchors.insert(anchor);
                        }
                    });
                    let title = to_plain_text(&heading.content);
                    if !std::mem::take(&mut is_title) {
                        sections.push((encode_anchor(&heading.anchor).collect(), title, String::new()));
                    } else if title != chapter.title {
                        push_plain_text(text, &heading.content);
                    }
                }
                BlockKind::Paragraph(inlines) => push_plain_text(text, inlines),
                BlockKind::Table(table) => push_plain_text(text, &table.caption),
                BlockKind::Group(group) => push_plain_text(text, &group.title),
                BlockKind::Code(code) => text.extend([" ", code.as_str()]),
                _ => {}
            }
        });
    }
    (sections, heading_anchors)
}

fn push_plain_text(text: &mut String, inlines: &[Inline]) {
    if !text.is_empty() && !inlines.is_empty() {
        text.push(' ');
    }
    text.push_str(&to_plain_text(inlines));
}
