//! The passes of the resolve stage, in order.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::data_texts::{DataTextParser, parse_data_prose};
use super::decks::{EMPTY_DECK, OwningBook, Printables};
use super::icons::IconResolver;
use super::links::Links;
use super::model::Book;
use super::topics::TopicRegistry;
use super::values::Resolver;
use crate::book::LoadedBook;
use crate::book::publish::{EntryPolicy, EntryReference};
use crate::document::{assign_table_ids, visit_inline_sequences_mut};
use crate::finding::Finding;
use crate::formula::Object;
use crate::source::Span;

/// What the caller needs of a resolved book.
#[derive(Debug, Clone, Copy)]
pub struct ResolveOptions {
    /// Whether to mark every output of the book as a draft.
    pub is_draft: bool,
    /// Whether to fill [`Book::data_texts`] and report the broken links in them, for a book that will be checked.
    pub includes_data_texts: bool,
    /// Whether to fill [`Book::data_prose`], for a book that will be proofread.
    pub includes_data_prose: bool,
}

/// Resolves `loaded`.
pub fn resolve_book(loaded: LoadedBook, options: ResolveOptions, findings: &mut Vec<Finding>) -> Book {
    let rules = Arc::clone(&loaded.rules);
    let parser = match options.includes_data_texts {
        true => DataTextParser::with_checked_texts(&rules, &loaded.sources),
        false => DataTextParser::new(&loaded.sources),
    };
    // Unprinted texts are parsed meanwhile, because several of the passes use only one thread.
    let (mut book, extracts) = rayon::join(
        || resolve_printed_content(loaded, &parser, options.is_draft, findings),
        || options.includes_data_texts.then(|| parser.parse_all(&rules)),
    );
    if options.includes_data_prose {
        for mut document in parse_data_prose(&parser, &rules) {
            book.waivers.append(&mut document.waivers);
            book.data_prose.extend(std::iter::once(document.blocks).chain(document.footnotes));
        }
    }
    if let Some(mut extracts) = extracts {
        book.links.resolve(&mut extracts.links, findings);
        book.data_texts = parser.into_blocks(&mut book.waivers);
        book.data_texts.extend(extracts.roll_tables.into_iter().map(|table| vec![table]));
    }
    // A text that is printed several times adds duplicate waivers.
    let mut seen_waivers = FxHashSet::default();
    book.waivers.retain(|waiver| seen_waivers.insert((waiver.span, waiver.name.clone())));
    book
}

/// Resolves the chapters, decks and handouts.
fn resolve_printed_content(
    loaded: LoadedBook,
    data_text_parser: &DataTextParser,
    is_draft: bool,
    findings: &mut Vec<Finding>,
) -> Book {
    let LoadedBook {
        name,
        title,
        settings,
        directory,
        unfiltered_directory,
        file_filter,
        sources,
        rules,
        mut chapters,
        omitted_chapters,
        mut waivers,
    } = loaded;
    let resolver = Resolver::new(&rules, &settings, &directory, &sources, data_text_parser, &chapters);
    resolver.resolve_chapters(&mut chapters, &mut waivers, findings);
    let mut worker = resolver.create_worker();
    worker.check_data();
    let mut printables =
        Printables::resolve(OwningBook { title: &title, directory: &directory }, &mut worker);
    // This worker's findings are discarded, because omitted chapters are not checked.
    let mut omitted_worker = resolver.create_worker();
    let select_entries = move |reference: EntryReference| match reference {
        EntryReference::Directive(directive) => omitted_worker.list_selected_entries(directive),
        EntryReference::Computed(computed) => omitted_worker.list_referenced_entries(computed),
    };
    let entry_policy =
        EntryPolicy::new(&chapters, &omitted_chapters, &file_filter, &rules, &settings, select_entries);
    let mut topics = TopicRegistry::collect(&mut chapters, &mut printables, entry_policy, &mut worker);
    resolver.hide_revealing_workings(&mut chapters, &mut printables);
    findings.append(&mut worker.findings);
    // A failed or empty deck or block never loads its template, which would then be reported as unused.
    if !findings.iter().any(|finding| finding.is_error() || finding.code == &EMPTY_DECK) {
        findings.extend(resolver.templates.report_unused());
    }
    waivers.extend(worker.waivers.into_iter().chain(rules.waivers().cloned()));

    let names = rules.entries().map(|entry| entry.name().into()).chain(settings.external.0.keys().cloned());
    let links = Links::new(
        &chapters,
        names.collect(),
        &unfiltered_directory,
        &file_filter,
        &sources,
        !rules.is_empty(),
    );
    let mut icons = IconResolver::new(&links, &sources);
    for chapter in &mut chapters {
        chapter.block_lists_mut().for_each(|blocks| icons.resolve_blocks(blocks, findings));
        let span = chapter.blocks.first().map_or(Span::DETACHED, |heading| heading.span);
        icons.strip_icon_codes(&mut chapter.title, span, findings);
    }
    for blocks in printables.faces_mut() {
        visit_inline_sequences_mut(blocks, &mut |inlines| links.resolve(inlines, findings));
        icons.resolve_blocks(blocks, findings);
        icons.resolve_masks(blocks, findings);
    }
    printables.cards_mut().for_each(|card| icons.strip_icon_codes(&mut card.name, card.span, findings));
    for topic in &mut topics {
        icons.resolve_inlines(&mut topic.summary, findings);
        icons.strip_icon_codes(&mut topic.name, Span::DETACHED, findings);
    }
    let images = icons.images.into_assets();
    links.resolve_chapters(&mut chapters, &mut topics, findings);
    chapters.par_iter_mut().for_each(|chapter| assign_table_ids(chapter.block_lists_mut()));
    drop(resolver);
    Book {
        name,
        title,
        is_draft,
        settings,
        directory,
        file_filter,
        sources,
        chapters,
        data_texts: Vec::new(),
        data_prose: Vec::new(),
        topics,
        decks: printables.decks,
        handouts: printables.handouts,
        back_cover_text: printables.back_cover_text,
        images,
        links,
        rules,
        waivers,
    }
}
