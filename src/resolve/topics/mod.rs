//! Resolves entries and terms as link targets, each with a location and a summary.

pub(super) mod appearances;
mod appendix;
mod locations;
mod summary;

use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Topic;
use super::decks::Printables;
use super::values::ResolveWorker;
use crate::book::publish::EntryPolicy;
use crate::book::{Chapter, anchors};
use crate::data::{Node, normalize_name};
use crate::document::{
    Block, Inline, InlineKind, Target, TopicId, to_plain_text, visit_inline_sequences_mut, visit_inlines_mut,
};
use crate::finding::UNKNOWN_NAME;
use crate::formula::{EvalError, Object, Scope, Value};
use crate::rules::{Entry, Rules};
use crate::source::Span;

/// The entries and external names that the book renders or links to.
pub(super) struct TopicRegistry<'a> {
    rules: &'a Rules,
    /// Entries by each name under their `aliases`.
    aliases: FxHashMap<EcoString, Vec<Arc<Entry>>>,
    external: FxHashMap<EcoString, usize>,
    /// Keyed by source span. Their ids follow those of the external names.
    entries: IndexMap<Span, Arc<Entry>, FxBuildHasher>,
    policy: EntryPolicy,
    /// The spans of the entries that have an entry block, a generated row or a term in the glossary.
    spans_in_chapters: FxHashSet<Span>,
    spans_on_cards: FxHashSet<Span>,
    /// The normalized text of every authored or generated heading.
    heading_names: FxHashSet<EcoString>,
}

impl<'a> TopicRegistry<'a> {
    /// Resolves the wiki links to entries and terms in chapters and on cards, adds the glossary and the linked
    /// entries that no chapter renders, and assigns heading anchors.
    pub(super) fn collect(
        chapters: &mut Vec<Chapter>,
        printables: &mut Printables,
        policy: EntryPolicy,
        worker: &mut ResolveWorker<'a>,
    ) -> Vec<Topic> {
        let (rules, settings) = (&**worker.resolver.rules, worker.resolver.settings);
        let mut aliases = FxHashMap::<_, Vec<_>>::default();
        for entry in rules.entries() {
            for alias in
                entry.node.get("aliases").map_or(&[][..], Node::items).iter().filter_map(Node::as_text)
            {
                aliases.entry(normalize_name(alias)).or_default().push(Arc::clone(entry));
            }
        }
        let external = settings
            .external
            .0
            .keys()
            .enumerate()
            .map(|(index, name)| (normalize_name(name), index))
            .collect();
        let mut registry = Self {
            rules,
            aliases,
            external,
            entries: IndexMap::default(),
            policy,
            spans_in_chapters: FxHashSet::default(),
            spans_on_cards: printables.list_cards().map(|card| card.span).collect(),
            heading_names: FxHashSet::default(),
        };
        if rules.is_empty() && registry.external.is_empty() {
            anchors::assign_anchors(chapters);
            return Vec::new();
        }
        if registry.policy.lists_all_entries {
            for entry in rules.entries() {
                if registry.policy.allows_appendix(entry) {
                    registry.register_entry(entry);
                }
            }
            appendix::add_wrapped_lists(chapters, worker);
        }
        registry.add_appendices(chapters, printables, worker);
        anchors::assign_anchors(chapters);
        registry.assign_card_topics(printables);

        let locations = registry.resolve_topic_locations(chapters);
        let glossary = appendix::find_glossary(worker);
        let external = settings
            .external
            .0
            .iter()
            .map(|(name, note)| (name.as_str(), Value::Text(note.as_str().into(), note.span)));
        let mut topics: Vec<_> = external
            .map(|(name, note)| {
                create_topic(
                    name,
                    "",
                    &to_plain_text(&worker.render_inlines(&note, Span::DETACHED, &Scope::Book)),
                )
            })
            .collect();
        let appearances = summary::select_appearances(chapters, printables, &locations);
        topics.extend(worker.map_parallel(
            &registry.entries.values().collect::<Vec<_>>(),
            |worker, entry| {
                let is_term =
                    glossary.as_ref().is_some_and(|glossary| glossary.name() == entry.collection_name());
                let kind = if is_term { "" } else { entry.collection_title() };
                let summary =
                    summary::summarize_entry(entry, appearances.get(&entry.span()).copied(), worker);
                Topic {
                    location: locations.get(&entry.span()).cloned(),
                    ..create_topic(&entry.name(), kind, &summary)
                }
            },
        ));
        topics
    }

    /// Gives a card its entry's topic, if the book lists that entry or has a heading for it.
    fn assign_card_topics(&mut self, printables: &mut Printables) {
        for card in printables.cards_mut() {
            let entry = self.rules.find_entry_at(card.span).filter(|entry| entry.span() == card.span);
            let is_registered = self.entries.contains_key(&card.span)
                || self.heading_names.contains(&normalize_name(&card.name));
            // A link or a page number would identify a card that hides its entry's name.
            card.topic = entry
                .filter(|_| is_registered && card.name == card.entry_name)
                .map(|entry| self.register_entry(entry));
        }
    }

    fn register_entry(&mut self, entry: &Arc<Entry>) -> TopicId {
        let map_entry = self.entries.entry(entry.span());
        let index = map_entry.index();
        map_entry.or_insert_with(|| Arc::clone(entry));
        TopicId(self.external.len() + index)
    }

    /// Turns wiki links to entries and external names into links to topics. Others are left for headings.
    fn resolve_links(&mut self, blocks: &mut [Block], worker: &mut ResolveWorker<'_>) {
        visit_inline_sequences_mut(blocks, &mut |inlines| {
            visit_inlines_mut(inlines, &mut |inline| {
                let InlineKind::Link(link) = &mut inline.kind else { return };
                let Target::Wiki(name) = &link.target else { return };
                match self.find_topic(name, inline.span).map_err(|error| error.with_default_span(inline.span))
                {
                    Ok(Some(topic)) => {
                        // `[[skills.Climb]]` reads "Climb".
                        let entry =
                            topic.0.checked_sub(self.external.len()).map(|index| &self.entries[index]);
                        if let Some(entry) = entry.filter(|entry| {
                            to_plain_text(&link.content) == *name
                                && normalize_name(name) == normalize_name(&entry.qualified_name())
                        }) {
                            link.content = vec![Inline::text(entry.name(), inline.span)];
                        }
                        link.target = Target::Topic(topic);
                    }
                    Ok(None) => {}
                    Err(error) => {
                        error.report(&mut worker.findings);
                        link.target = Target::Broken;
                    }
                }
            });
        });
    }

    /// Whether a chapter has an entry block, a generated row or a heading for `entry`.
    fn is_in_chapters(&self, entry: &Entry) -> bool {
        self.spans_in_chapters.contains(&entry.span())
            || self.heading_names.contains(&normalize_name(&entry.name()))
    }

    /// The topic for the link at `span` to `entry`, or the finding if the entry is not published.
    fn resolve_entry_link(&mut self, entry: &Arc<Entry>, span: Span) -> Result<Option<TopicId>, EvalError> {
        let is_published = self.policy.allows_appendix(entry)
            || self.spans_on_cards.contains(&entry.span())
            || self.is_in_chapters(entry);
        if is_published {
            Ok(Some(self.register_entry(entry)))
        } else {
            Err(self.policy.create_broken_link_finding(entry, span).into())
        }
    }

    fn find_topic(&mut self, name: &str, span: Span) -> Result<Option<TopicId>, EvalError> {
        let normalized = normalize_name(name);
        if let Some(&index) = self.external.get(&normalized) {
            return Ok(Some(TopicId(index)));
        }
        let qualified = name.split_once('.').and_then(|(collection, name)| {
            let collection = self
                .rules
                .collections()
                .iter()
                .find(|candidate| normalize_name(&candidate.name()) == collection.to_lowercase())?;
            Some(collection.find_entry(name))
        });
        if let Some(entry) = qualified.transpose()?.flatten() {
            return self.resolve_entry_link(&entry, span);
        }
        let candidates =
            Some(self.rules.find_entries_by_name(&normalized)).filter(|candidates| !candidates.is_empty());
        let candidates = candidates.or(self.aliases.get(&normalized).map(Vec::as_slice)).unwrap_or_default();
        let exact_matches: Vec<_> = candidates.iter().filter(|entry| entry.name() == name).cloned().collect();
        match if exact_matches.len() == 1 { exact_matches } else { candidates.to_vec() }.as_slice() {
            [] if crate::formula::Globals::is_incomplete(self.rules) => Err(EvalError::Reported),
            [] => Ok(None),
            [entry] => self.resolve_entry_link(entry, span),
            ambiguous @ [first, ..] => {
                let finding = UNKNOWN_NAME
                    .create_finding(Span::DETACHED, format!("more than one entry is named `{name}`"));
                let finding = finding.with_help(format!(
                    "qualify the name with its collection, as in `[[{}]]`",
                    first.qualified_name()
                ));
                Err(ambiguous
                    .iter()
                    .take(4)
                    .fold(finding, |finding, entry| {
                        finding.with_related_span(entry.span(), format!("in {}", entry.collection_name()))
                    })
                    .into())
            }
        }
    }
}

fn create_topic(name: &str, kind: &str, summary: &str) -> Topic {
    let summary = Some(summary)
        .filter(|summary| !summary.is_empty())
        .map(|summary| Inline::text(summary, Span::DETACHED));
    Topic {
        name: name.into(),
        kind: kind.into(),
        location: None,
        summary: summary.into_iter().collect(),
        uses: Vec::new(),
    }
}
