//! Groups entries and terms by initial letter, and assigns each an index page and an anchor.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::site_path::{PathRegistry, SitePath};
use crate::data::normalize_name;
use crate::document::TopicId;
use crate::resolve::Book;

/// After this many topics, the next initial letter starts a new index page.
const TOPICS_PER_PAGE: usize = 1500;

#[derive(Default)]
pub(super) struct TopicIndex<'a> {
    pub(super) pages: Vec<SitePath>,
    pub(super) letter_groups: Vec<LetterGroup>,
    /// For each topic id, the position in `pages` and the anchor on that page.
    pub(super) topic_anchors: Vec<(usize, String)>,
    /// Maps a chapter index and an anchor to the topic defined there.
    pub(super) topics_by_location: FxHashMap<(usize, &'a str), TopicId>,
}

pub(super) struct LetterGroup {
    pub(super) name: String,
    pub(super) page_index: usize,
    pub(super) topics: Vec<TopicId>,
}

impl<'a> TopicIndex<'a> {
    pub(super) fn new(book: &'a Book, registry: &mut PathRegistry) -> Self {
        let mut topic_index =
            Self { topic_anchors: vec![(0, String::new()); book.topics.len()], ..Self::default() };
        let locale = book.settings.load_locale();
        let collate = book.settings.create_collator();
        let get_sort_key =
            |topic: &TopicId| book.topics[topic.0].name.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut sorted_ids: Vec<_> = (0..book.topics.len()).map(TopicId).collect();
        sorted_ids.par_sort_by(|a, b| collate(get_sort_key(a), get_sort_key(b)));

        let mut anchor_counts = FxHashMap::default();
        let mut page_topic_count = 0;
        for id in sorted_ids {
            let initial = get_sort_key(&id).chars().next().filter(|c| c.is_alphabetic()).unwrap_or('#');
            let name = locale.to_uppercase(&initial.to_string());
            if topic_index
                .letter_groups
                .last()
                .is_none_or(|last_group| collate(&last_group.name, &name).is_ne())
            {
                if topic_index.pages.is_empty() || page_topic_count >= TOPICS_PER_PAGE {
                    topic_index.pages.push(registry.reserve_path("a-z.html"));
                    page_topic_count = 0;
                }
                topic_index.letter_groups.push(LetterGroup {
                    name,
                    page_index: topic_index.pages.len() - 1,
                    topics: Vec::new(),
                });
            }
            topic_index.letter_groups.last_mut().into_iter().for_each(|group| group.topics.push(id));
            page_topic_count += 1;

            let topic = &book.topics[id.0];
            let anchor =
                normalize_name(&format!("{} {}", topic.kind, topic.name)).replace("_", "-").to_string();
            let count: &mut usize = anchor_counts.entry(anchor.clone()).or_default();
            *count += 1;
            topic_index.topic_anchors[id.0] =
                (topic_index.pages.len() - 1, if *count > 1 { format!("{anchor}:{count}") } else { anchor });
            if let Some(location) = &topic.location {
                topic_index.topics_by_location.insert((location.chapter, &location.anchor), id);
            }
        }
        topic_index
    }
}
