//! Generates the glossary, and appendices for linked entries that no chapter shows.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{TopicRegistry, locations};
use crate::book::publish::is_private_field;
use crate::book::{Chapter, anchors};
use crate::data::format_label;
use crate::document::{Block, BlockKind, Group, GroupKind, Heading, Inline, InlineKind, Style};
use crate::formula::{Object, Scope, Value};
use crate::resolve::decks::Printables;
use crate::resolve::values::{ResolveWorker, create_entry_anchor};
use crate::rules::{Collection, Entry};
use crate::source::Span;

/// The collection of terms, if the book has one.
pub(super) fn find_glossary(worker: &mut ResolveWorker<'_>) -> Option<Arc<Collection>> {
    let rules = worker.resolver.rules;
    match &worker.resolver.settings.glossary {
        Some(name) => worker.ok_or_report(rules.require_collection(name, name.span)),
        None => rules.require_collection("glossary", Span::DETACHED).ok(),
    }
}

impl TopicRegistry<'_> {
    /// Resolves the links to entries in `chapters` and `printables`, and adds the generated chapters.
    pub(super) fn add_appendices(
        &mut self,
        chapters: &mut Vec<Chapter>,
        printables: &mut Printables,
        worker: &mut ResolveWorker<'_>,
    ) {
        let prints_glossary = self.policy.allows_appendices || worker.resolver.settings.glossary.is_some();
        let mut glossary = find_glossary(worker)
            .filter(|_| prints_glossary)
            .map(|terms| (terms.title().to_owned(), self.render_glossary(&terms, worker)));
        chapters.iter_mut().for_each(|chapter| self.register_chapter_entries(chapter));
        self.heading_names = locations::index_headings(chapters).into_keys().collect();
        let glossary_blocks = glossary.iter_mut().map(|(_, blocks)| blocks);
        for blocks in chapters.iter_mut().flat_map(Chapter::block_lists_mut).chain(glossary_blocks) {
            self.resolve_links(blocks, worker);
        }

        let mut appendices = IndexMap::new();
        self.append_linked_entries(0, false, &mut appendices, worker);
        let chapter_link_count = self.entries.len();
        printables.faces_mut().for_each(|blocks| self.resolve_links(blocks, worker));
        self.append_linked_entries(chapter_link_count, true, &mut appendices, worker);
        for (title, mut blocks) in appendices {
            blocks.sort_by_key(|(span, _)| span.start);
            push_chapter(chapters, title, blocks.into_iter().map(|(_, block)| block).collect());
        }
        glossary.into_iter().for_each(|(title, blocks)| push_chapter(chapters, title, blocks));
    }

    /// Renders into `appendices`, by collection title, each listed entry from `start_index` on that no chapter shows,
    /// and those that they link to. With `skips_cards`, an entry that has a card is skipped.
    fn append_linked_entries(
        &mut self,
        mut start_index: usize,
        skips_cards: bool,
        appendices: &mut IndexMap<String, Vec<(Span, Block)>>,
        worker: &mut ResolveWorker<'_>,
    ) {
        while start_index < self.entries.len() {
            let needs_appendix = |entry: &&Arc<Entry>| {
                self.policy.allows_appendix(entry)
                    && !self.is_in_chapters(entry)
                    && !(skips_cards && self.spans_on_cards.contains(&entry.span()))
            };
            let entries: Vec<_> =
                self.entries[start_index..].values().filter(needs_appendix).cloned().collect();
            start_index = self.entries.len();
            let blocks = worker.map_parallel(&entries, |worker, entry| {
                worker.render_entry(&Value::Object(Arc::clone(entry) as _), None, entry.span(), 1)
            });
            for (entry, mut block) in entries.iter().zip(blocks) {
                self.resolve_links(std::slice::from_mut(&mut block), worker);
                appendices
                    .entry(entry.collection_title().to_owned())
                    .or_default()
                    .push((entry.span(), block));
            }
        }
    }

    /// The terms, and the external names that have a note, in the order of the book's language.
    fn render_glossary(&mut self, terms: &Collection, worker: &mut ResolveWorker<'_>) -> Vec<Block> {
        let settings = worker.resolver.settings;
        let mut items = Vec::new();
        for term in terms.entries() {
            self.register_entry(term);
            self.spans_in_chapters.insert(term.span());
            let item = Value::Object(Arc::clone(term) as _);
            let outline = worker.build_outline(&item);
            let scalar_value = worker
                .evaluator
                .get_field(&item, "value")
                .ok()
                .flatten()
                .filter(|_| term.node.pairs().is_empty());
            let texts = scalar_value
                .into_iter()
                .chain(outline.passages.into_iter().map(|passage| passage.text))
                .chain(outline.facts.into_iter().map(|(_, value)| value));
            let mut blocks = Vec::new();
            for text in
                texts.flat_map(|text| if let Value::List(items) = text { items.to_vec() } else { vec![text] })
            {
                let span = if let Value::Text(_, span) = text { span.or(term.span()) } else { term.span() };
                blocks.extend(worker.render_markdown(&text.to_string(), span, &Scope::from_item(&item)));
            }
            items.push((term.name().to_string(), Some(create_entry_anchor(term)), term.span(), blocks));
        }
        for (name, note) in settings.external.0.iter().filter(|(_, note)| !note.is_empty()) {
            items.push((
                name.clone(),
                None,
                note.span,
                worker.render_markdown(note, note.span, &Scope::Book),
            ));
        }
        let compare = settings.create_collator();
        items.sort_by(|a, b| compare(&a.0, &b.0));
        let build_definition =
            |(name, entry_anchor, span, mut blocks): (String, Option<Inline>, Span, Vec<Block>)| {
                let name =
                    InlineKind::Styled(Style::Strong, vec![Inline::text(format!("{name}."), span)]).at(span);
                let mut prefix: Vec<_> =
                    entry_anchor.into_iter().chain([name, Inline::text(" ", span)]).collect();
                match blocks.first_mut().map(|first| &mut first.kind) {
                    Some(BlockKind::Paragraph(inlines)) => {
                        *inlines = prefix.drain(..).chain(inlines.drain(..)).collect()
                    }
                    _ => blocks.insert(0, BlockKind::Paragraph(prefix).at(span)),
                }
                BlockKind::Group(Group::new(GroupKind::Plain, blocks).into()).at(span)
            };
        items.into_iter().map(build_definition).collect()
    }
}

/// Adds a chapter for each list of named items in a data file that is a single value and has no entries.
pub(super) fn add_wrapped_lists(chapters: &mut Vec<Chapter>, worker: &mut ResolveWorker<'_>) {
    for (stem, file) in worker.resolver.rules.plain_files() {
        let is_only_list = file.find_wrapped_lists().count() == 1;
        for (key, list) in file.find_wrapped_lists().filter(|(key, _)| !is_private_field(&key.text)) {
            let blocks = worker.map_parallel(list.items(), |worker, item| {
                worker.render_entry(&Value::from_node(item, ""), None, item.span, 1)
            });
            push_chapter(chapters, format_label(if is_only_list { stem } else { &key.text }), blocks);
        }
    }
}

fn push_chapter(chapters: &mut Vec<Chapter>, title: String, mut blocks: Vec<Block>) {
    let heading = Heading {
        level: 1,
        anchor: "".into(),
        content: vec![Inline::text(title.as_str(), Span::DETACHED)],
        ..Heading::default()
    };
    blocks.insert(0, BlockKind::Heading(heading).at(Span::DETACHED));
    let stem = anchors::slugify(&title);
    let mut urls =
        std::iter::once(format!("{stem}.html")).chain((1..).map(|number| format!("{stem}-{number}.html")));
    let is_unused = |url: &String| {
        url != "index.html" && !chapters.iter().any(|chapter| chapter.url.eq_ignore_ascii_case(url))
    };
    let url = urls.find(is_unused).unwrap_or_default();
    chapters.push(Chapter { url, title, blocks, ..Chapter::default() });
}
