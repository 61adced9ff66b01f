//! Decides which entries may be added to generated chapters, beyond those that chapters, decks and handouts render.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::FileFilter;
use crate::book::{Chapter, Settings};
use crate::data::{Key, Node, normalize_name};
use crate::document::{
    BlockKind, ComputedValue, Directive, InlineKind, to_plain_text, visit_blocks, visit_inline_sequences,
    visit_inlines,
};
use crate::finding::BROKEN_LINK;
use crate::finding::Finding;
use crate::formula::Object;
use crate::locale::Locale;
use crate::markup::Audiences;
use crate::rules::{Entry, Rules};
use crate::source::Span;

/// A directive or a formula in a chapter that selects entries when it is evaluated.
pub(crate) enum EntryReference<'a> {
    Directive(&'a Directive),
    Computed(&'a ComputedValue),
}

/// Decides whether an entry that no chapter renders may be added to a generated chapter.
#[derive(Debug)]
pub(crate) struct EntryPolicy {
    /// Whether the book has only data (no chapter, draft, deck or handout), in which case every entry is listed.
    pub(crate) lists_all_entries: bool,
    /// Whether generated chapters may be added. False for a project that has only cards.
    pub(crate) allows_appendices: bool,
    /// Maps the span of each withheld entry to the span at which an omitted file shows or defines it.
    withheld_spans: FxHashMap<Span, Span>,
    audiences: Audiences,
}

impl EntryPolicy {
    /// Withholds the entries that `omitted_chapters` select, use in a formula or have a heading for, and those of omitted data files.
    pub(crate) fn new(
        chapters: &[Chapter],
        omitted_chapters: &[Chapter],
        file_filter: &FileFilter,
        rules: &Rules,
        settings: &Settings,
        mut select_entries: impl FnMut(EntryReference) -> Vec<Arc<Entry>>,
    ) -> Self {
        let mut spans = FxHashMap::default();
        for blocks in omitted_chapters.iter().flat_map(Chapter::block_lists) {
            visit_blocks(blocks, &mut |block| {
                let entries = match &block.kind {
                    BlockKind::Directive(directive) => select_entries(EntryReference::Directive(directive)),
                    BlockKind::Heading(heading) => {
                        rules.find_entries_by_name(&normalize_name(&to_plain_text(&heading.content))).to_vec()
                    }
                    _ => return,
                };
                entries.iter().for_each(|entry| _ = spans.entry(entry.span()).or_insert(block.span));
            });
            visit_inline_sequences(blocks, &mut |inlines| {
                visit_inlines(inlines, &mut |inline| {
                    if let InlineKind::Value(computed) = &inline.kind {
                        for entry in select_entries(EntryReference::Computed(computed)) {
                            spans.entry(entry.span()).or_insert(inline.span);
                        }
                    }
                });
            });
        }
        // `file` in rules.yaml can name an omitted file.
        for (_, node) in rules.files().iter().filter(|(path, _)| file_filter.get_omission(path).is_some()) {
            let entries = rules.entries().filter(|entry| entry.span().file == node.span.file);
            spans.extend(entries.map(|entry| (entry.span(), entry.span())));
        }
        let audiences = settings.selected_audiences.clone();
        // A private flag such as `gm_spoiler: true` applies even if the target leaves the field out.
        for entry in rules.get_complete_rules().entries().filter(|_| audiences.excludes_any()) {
            spans.extend(find_private_flag(entry, &audiences).map(|key| (entry.span(), key.span)));
        }
        let lists_all_entries = !file_filter.has_prose && !settings.is_invalid && !settings.has_printables;
        let allows_appendices = lists_all_entries || !chapters.is_empty();
        Self { lists_all_entries, allows_appendices, withheld_spans: spans, audiences }
    }

    /// Whether a link to `entry` may add it to a generated chapter.
    pub(crate) fn allows_appendix(&self, entry: &Entry) -> bool {
        self.allows_appendices
            && !self.withheld_spans.contains_key(&entry.span())
            && find_private_flag(entry, &self.audiences).is_none()
    }

    /// Returns the finding for the link at `span` to `entry`, which is neither rendered nor added to an appendix.
    pub(crate) fn create_broken_link_finding(&self, entry: &Entry, span: Span) -> Finding {
        let name = entry.name();
        if let Some(key) = find_private_flag(entry, &self.audiences) {
            let message =
                format!("the entry `{name}` is not published, because its `{}` field is true", key.text);
            let finding =
                BROKEN_LINK.create_finding(span, message).with_related_span(key.span, "the private field");
            return finding.with_help("remove the link, or show the entry in a published chapter");
        }
        match self.withheld_spans.get(&entry.span()) {
            Some(&location) => BROKEN_LINK
                .create_finding(
                    span,
                    format!(
                        "the entry `{name}` is not published: it appears only in content that is left out"
                    ),
                )
                .with_related_span(location, "not published")
                .with_help("remove the link, or show the entry in a published chapter"),
            None => BROKEN_LINK
                .create_finding(
                    span,
                    format!("the entry `{name}` is not published: no deck or handout shows it"),
                )
                .with_help(
                    "remove the link or show the entry; to print a glossary, set `glossary` in book.yaml",
                ),
        }
    }
}

/// The key of a private field of `entry` that is true, such as `secret: true`.
fn find_private_flag<'a>(entry: &'a Entry, audiences: &Audiences) -> Option<&'a Key> {
    let is_true =
        |value: &Node| value.as_text().and_then(|text| Locale::default().parse_boolean(text)) == Some(true);
    let pairs = entry.node.pairs();
    pairs.iter().find(|(key, value)| is_true(value) && audiences.hides_field(&key.text)).map(|(key, _)| key)
}
