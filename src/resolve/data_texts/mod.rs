//! The Markdown in a book's data that the checks read, at any depth, whether or not anything prints it.

mod prose;
mod roll_tables;

use std::sync::{Arc, OnceLock};

use ecow::EcoString;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub(super) use prose::parse_data_prose;

use crate::data::{Node, NodeKind};
use crate::document::{Block, Inline, InlineKind, Target, visit_inline_sequences, visit_inlines};
use crate::finding::{Finding, Waiver};
use crate::markup::{self, Document};
use crate::rules::Rules;
use crate::source::{MappedText, Sources, Span};

/// Parses the Markdown in data. Caches the texts that the checks read, so that printing one does not parse it again.
pub(super) struct DataTextParser {
    sources: Arc<Sources>,
    /// In source order. A YAML alias repeats a text with its span, and so adds no item.
    cache: IndexMap<Span, CachedText, FxBuildHasher>,
}

struct CachedText {
    text: EcoString,
    parsed: OnceLock<(Document, Vec<Finding>)>,
}

/// What [`DataTextParser::parse_all`] extracts from the data.
#[derive(Default)]
pub(super) struct DataExtracts {
    /// A copy of each Markdown or HTML link in the cached texts, unresolved.
    pub(super) links: Vec<Inline>,
    /// A table for each list that is a roll table.
    pub(super) roll_tables: Vec<Block>,
}

impl DataTextParser {
    /// A parser that caches nothing.
    pub(super) fn new(sources: &Arc<Sources>) -> Self {
        Self { sources: Arc::clone(sources), cache: IndexMap::default() }
    }

    /// A parser that caches each text of `rules` in which a check could find something.
    pub(super) fn with_checked_texts(rules: &Rules, sources: &Arc<Sources>) -> Self {
        let has_patterns = !rules.patterns().is_empty();
        let texts = rules.files().par_iter().flat_map_iter(|(_, node)| {
            let mut texts = Vec::new();
            collect_texts(node, rules, &mut texts);
            texts.into_iter().filter(|(text, _)| is_checkable(text, has_patterns))
        });
        let mut parser = Self::new(sources);
        for (text, span) in texts.collect::<Vec<_>>() {
            parser.cache.entry(span).or_insert(CachedText { text, parsed: OnceLock::new() });
        }
        parser
    }

    /// Parses `text`, whose source is at `span`, and reports its malformed markup.
    pub(super) fn parse_text(&self, text: &str, span: Span, findings: &mut Vec<Finding>) -> Document {
        match self.cache.get(&span).filter(|cached| cached.text == text) {
            Some(cached) => {
                let (document, parse_findings) = self.get_or_parse(cached, span);
                findings.extend_from_slice(parse_findings);
                document.clone()
            }
            None => markup::parse_markdown(&MappedText::from_decoded(text, span, &self.sources), findings),
        }
    }

    fn get_or_parse<'a>(&self, cached: &'a CachedText, span: Span) -> &'a (Document, Vec<Finding>) {
        cached.parsed.get().unwrap_or_else(|| {
            // Parsed outside `get_or_init`, so that no thread of the pool blocks on another.
            let mut findings = Vec::new();
            let excerpt = MappedText::from_decoded(cached.text.as_str(), span, &self.sources);
            let document = markup::parse_markdown(&excerpt, &mut findings);
            cached.parsed.get_or_init(|| (document, findings))
        })
    }

    /// Parses the cached texts that nothing has printed yet, and extracts the links and the roll tables.
    pub(super) fn parse_all(&self, rules: &Rules) -> DataExtracts {
        let links = (0..self.cache.len()).into_par_iter().filter_map(|index| self.cache.get_index(index));
        let links = links.flat_map_iter(|(&span, cached)| list_links(&self.get_or_parse(cached, span).0));
        let mut table_spans = FxHashSet::default();
        let roll_tables = rules.files().iter().flat_map(|(_, node)| roll_tables::find_roll_tables(node));
        let roll_tables = roll_tables
            .filter(|table| !self.cache.contains_key(&table.span) && table_spans.insert(table.span));
        DataExtracts { links: links.collect(), roll_tables: roll_tables.collect() }
    }

    /// The blocks of each parsed text, followed by its footnotes. Appends the texts' waivers to `waivers`.
    ///
    /// Malformed markup is reported only where it is printed: other text may be in another program's syntax.
    pub(super) fn into_blocks(self, waivers: &mut Vec<Waiver>) -> Vec<Vec<Block>> {
        let parsed = self.cache.into_values().filter_map(|cached| cached.parsed.into_inner());
        let take_blocks = |(mut document, _): (Document, _)| {
            waivers.append(&mut document.waivers);
            document.blocks.extend(document.footnotes.into_iter().flatten());
            document.blocks
        };
        parsed.map(take_blocks).collect()
    }
}

fn list_links(document: &Document) -> Vec<Inline> {
    let mut links = Vec::new();
    for blocks in std::iter::once(&document.blocks).chain(&document.footnotes) {
        visit_inline_sequences(blocks, &mut |inlines| {
            visit_inlines(inlines, &mut |inline| {
                if let InlineKind::Link(link) = &inline.kind
                    && matches!(link.target, Target::Unresolved(_))
                {
                    links.push(inline.clone());
                }
            });
        });
    }
    links
}

/// Whether `text` may contain a link, or a number that a check reads. A pattern may match any number.
fn is_checkable(text: &str, has_patterns: bool) -> bool {
    let has_operators = has_patterns || text.contains(['(', '=', '|', '<']) || text.contains("equals");
    text.contains("](") || has_operators && text.bytes().any(|byte| byte.is_ascii_digit())
}

fn collect_texts(node: &Node, rules: &Rules, texts: &mut Vec<(EcoString, Span)>) {
    let is_row = |item: &Node| item.as_text().is_some_and(|text| text.starts_with('|'));
    match &node.kind {
        NodeKind::Text(text) => {
            let source = rules.get_source_text(text, node.span);
            texts.push((if source == text.as_str() { text.clone() } else { source.into() }, node.span));
        }
        // Some data stores a text as a list of paragraphs, and therefore a table as a list of rows.
        NodeKind::List(items) => {
            for chunk in items.chunk_by(|previous, next| is_row(previous) && is_row(next)) {
                match chunk {
                    [first, .., last] => {
                        let rows: Vec<_> = chunk
                            .iter()
                            .filter_map(|row| Some(rules.get_source_text(row.as_text()?, row.span)))
                            .collect();
                        texts.push((rows.join("\n").into(), first.span.union(last.span)));
                    }
                    _ => chunk.iter().for_each(|item| collect_texts(item, rules, texts)),
                }
            }
        }
        NodeKind::Map(pairs) => pairs.iter().for_each(|(_, value)| collect_texts(value, rules, texts)),
        _ => {}
    }
}
