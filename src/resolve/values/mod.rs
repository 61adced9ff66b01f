//! Resolves computed values, claims, generated tables and entry blocks.

mod chance;
mod claim;
mod context;
mod entry;
mod export;
mod field_log;
mod outline;
mod output_validation;
mod select;
mod table;
mod template;
mod text;

pub use claim::STALE_CLAIM;
pub(super) use entry::{UNNAMED_ANCHOR, create_entry_anchor};
pub(super) use field_log::{FieldSelection, hide_working};
pub(super) use outline::is_metadata_field;
pub use select::{EMPTY_SELECTION, Selection};

use std::sync::Arc;

use rayon::prelude::*;

use super::data_texts::DataTextParser;
use super::templates::Templates;
use crate::book::{Chapter, NoteEmbedder, Settings};
use crate::data;
use crate::document::{Block, BlockKind, Directive, DirectiveKind, GroupKind, visit_children_mut};
use crate::finding::{Finding, Waiver};
use crate::formula::{Evaluator, Scope};
use crate::rules::Rules;
use crate::source::{MappedText, SourceDirectory, Sources, Span};

/// The minimum number of items per parallel batch.
const MIN_BATCH_SIZE: usize = 64;

/// The read-only resolution context, shared between threads.
pub struct Resolver<'a> {
    /// The book's rules.
    pub rules: &'a Arc<Rules>,
    /// The book's files.
    pub sources: &'a Sources,
    /// `book.yaml`.
    pub settings: &'a Settings,
    pub(super) templates: Templates<'a>,
    pub(super) field_log: field_log::FieldLog,
    data_text_parser: &'a DataTextParser,
    note_embedder: NoteEmbedder,
}

/// The per-thread resolution state. Links and images stay unresolved until later passes.
pub struct ResolveWorker<'a> {
    /// The shared context.
    pub resolver: &'a Resolver<'a>,
    /// Its evaluator.
    pub evaluator: Evaluator<'a>,
    /// The findings reported so far.
    pub findings: Vec<Finding>,
    /// The waivers in the fields that it read.
    pub waivers: Vec<Waiver>,
    /// The spans of the texts being expanded, outermost first, and the total expansion count.
    nesting: (Vec<Span>, usize),
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        rules: &'a Arc<Rules>,
        settings: &'a Settings,
        directory: &'a SourceDirectory,
        sources: &'a Sources,
        data_text_parser: &'a DataTextParser,
        chapters: &[Chapter],
    ) -> Self {
        let mut has_embeds = false;
        for (_, file) in rules.files() {
            file.walk(&mut |node| has_embeds |= node.as_text().is_some_and(|text| text.contains("![[")));
        }
        let note_embedder = NoteEmbedder::new(if has_embeds { chapters } else { &[] });
        let templates = Templates::new(directory, sources)
            .with_locale(rules.locale)
            .with_extensions(|tera| template::register_filters(tera, rules));
        Self {
            rules,
            sources,
            settings,
            templates,
            field_log: Default::default(),
            data_text_parser,
            note_embedder,
        }
    }

    /// Creates a worker with no findings.
    pub fn create_worker(&self) -> ResolveWorker<'_> {
        let (findings, waivers, nesting) = Default::default();
        ResolveWorker { resolver: self, evaluator: self.rules.evaluator(), findings, waivers, nesting }
    }

    /// Resolves the values and directives of every chapter.
    pub(super) fn resolve_chapters(
        &self,
        chapters: &mut [Chapter],
        waivers: &mut Vec<Waiver>,
        findings: &mut Vec<Finding>,
    ) {
        let resolve_chapter = |chapter: &mut Chapter| {
            let mut worker = self.create_worker();
            chapter.block_lists_mut().for_each(|blocks| worker.resolve_blocks(blocks, &Scope::Book));
            (worker.findings, worker.waivers)
        };
        for (chapter_findings, chapter_waivers) in
            chapters.par_iter_mut().map(resolve_chapter).collect::<Vec<_>>()
        {
            findings.extend(chapter_findings);
            waivers.extend(chapter_waivers);
        }
    }
}

impl ResolveWorker<'_> {
    /// Runs `task` for each of `items` in parallel, and returns the results in order.
    pub fn map_parallel<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        task: impl Fn(&mut ResolveWorker<'_>, &T) -> R + Sync,
    ) -> Vec<R> {
        if items.len() <= MIN_BATCH_SIZE {
            return items.iter().map(|item| task(self, item)).collect();
        }
        let (resolver, nesting) = (self.resolver, &self.nesting);
        let batch = |batch: &[T]| {
            let mut worker = ResolveWorker { nesting: nesting.clone(), ..resolver.create_worker() };
            let results: Vec<_> = batch.iter().map(|item| task(&mut worker, item)).collect();
            (results, worker.findings, worker.waivers)
        };
        // Fewer, larger batches get more hits in the evaluator's cache.
        let batches: Vec<_> =
            items.par_chunks(MIN_BATCH_SIZE.max(items.len().div_ceil(16))).map(batch).collect();
        let mut all_results = Vec::with_capacity(items.len());
        for (results, findings, waivers) in batches {
            all_results.extend(results);
            self.findings.extend(findings);
            self.waivers.extend(waivers);
        }
        all_results
    }

    /// Resolves the values and directives in `blocks`.
    fn resolve_blocks(&mut self, blocks: &mut Vec<Block>, scope: &Scope<'_>) {
        crate::document::visit_inline_sequences_mut(blocks, &mut |inlines| {
            self.resolve_values(inlines, scope)
        });
        self.expand_directives(blocks, &mut 1, scope);
    }

    /// Replaces each directive in `blocks` with its output. `level` is the level of the last heading.
    fn expand_directives(&mut self, blocks: &mut Vec<Block>, level: &mut u8, scope: &Scope<'_>) {
        let mut replacements = Vec::new();
        let mut section_start = 0;
        for index in 0..blocks.len() {
            let (preceding_blocks, [block, ..]) = blocks.split_at_mut(index) else { break };
            match &mut block.kind {
                BlockKind::Heading(heading) => (*level, section_start) = (heading.level, index),
                BlockKind::Directive(directive) => replacements.push((
                    index,
                    self.render_directive(directive, block.span, *level, scope).unwrap_or_default(),
                )),
                kind => visit_children_mut(kind, &mut |children| {
                    self.expand_directives(children, &mut { *level }, scope)
                }),
            }
            if let BlockKind::Group(group) = &mut block.kind
                && matches!(&group.kind, GroupKind::Callout(name) if name == "chance")
            {
                let locale = self.resolver.rules.locale;
                chance::add_columns(
                    group,
                    block.span,
                    &preceding_blocks[section_start..],
                    locale,
                    &mut self.findings,
                );
                replacements.push((index, std::mem::take(&mut group.blocks)));
            }
        }
        if !replacements.is_empty() {
            let mut replacements = replacements.into_iter().peekable();
            let replace_block = |(index, block)| {
                replacements
                    .next_if(|(replacement_index, _)| *replacement_index == index)
                    .map_or_else(|| vec![block], |(_, blocks)| blocks)
            };
            *blocks = std::mem::take(blocks).into_iter().enumerate().flat_map(replace_block).collect();
        }
    }

    fn parse_directive(&mut self, directive: &Directive) -> Option<data::Node> {
        let body =
            MappedText::from_decoded(directive.body.as_str(), directive.body_span, self.resolver.sources);
        data::parse_yaml(&body, &mut self.findings)
    }

    fn render_directive(
        &mut self,
        directive: &Directive,
        span: Span,
        level: u8,
        scope: &Scope<'_>,
    ) -> Option<Vec<Block>> {
        let node = self.parse_directive(directive)?;
        match directive.kind {
            DirectiveKind::Table => self.render_table_block(&node, span, scope),
            DirectiveKind::Entry => self.render_entry_block(&node, span, level, scope),
        }
    }
}
