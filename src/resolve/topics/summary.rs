//! An entry's short definition, for pop-ups, the index and the search. It repeats text that the book shows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::appearances::{Appearance, find_appearances};
use crate::book::Chapter;
use crate::data::normalize_name;
use crate::document::{
    AnchorLocation, Block, BlockKind, Inline, InlineKind, Row, Style, blocks_to_plain_text, visit_blocks,
    visit_inlines,
};
use crate::formula::{Object, Scope, Value};
use crate::resolve::decks::Printables;
use crate::resolve::values::ResolveWorker;
use crate::rules::Entry;
use crate::source::Span;

/// A summary is cut at the first space after this many bytes.
const MAX_SUMMARY_BYTES: usize = 320;

/// A cell longer than this, in bytes, reads as a sentence and needs no column header before it.
const MAX_LABELLED_CELL_BYTES: usize = 60;

const SEPARATOR: &str = " · ";

/// Returns the most complete appearance of each entry, by its span. `locations` contains each entry's link target.
pub(super) fn select_appearances<'a>(
    chapters: &'a [Chapter],
    printables: &'a Printables,
    locations: &FxHashMap<Span, AnchorLocation>,
) -> FxHashMap<Span, Appearance<'a>> {
    let mut sections = FxHashMap::default();
    for (chapter_index, chapter) in chapters.iter().enumerate() {
        for section in chapter.blocks.chunk_by(|_, next| !matches!(next.kind, BlockKind::Heading(_))) {
            if let [Block { kind: BlockKind::Heading(heading), .. }, body @ ..] = section {
                sections.insert((chapter_index, heading.anchor.as_str()), body);
            }
        }
    }
    let sections = locations.iter().filter_map(|(span, location)| {
        let body =
            sections.get(&(location.chapter, location.anchor.as_str())).filter(|body| !body.is_empty())?;
        Some((*span, Appearance::Section(body)))
    });
    let mut appearances = find_appearances(chapters, printables.list_cards());
    appearances.extend(sections);
    appearances.sort_by_key(|(_, appearance)| match appearance {
        Appearance::Block(_) => 0,
        Appearance::Row { row, .. } if row.cells.iter().any(|cell| starts_with_anchor(&cell.blocks)) => 1,
        Appearance::Section(_) => 2,
        Appearance::Row { .. } | Appearance::Card(_) => 3,
    });
    // The last insertion for a span wins.
    appearances.into_iter().rev().collect()
}

fn starts_with_anchor(blocks: &[Block]) -> bool {
    let Some(BlockKind::Paragraph(inlines)) = blocks.first().map(|block| &block.kind) else { return false };
    matches!(inlines.first(), Some(Inline { kind: InlineKind::Anchor(_), .. }))
}

/// The `summary` field of `entry` if that is published, else the start of its `appearance`.
pub(super) fn summarize_entry(
    entry: &Arc<Entry>,
    appearance: Option<Appearance<'_>>,
    worker: &mut ResolveWorker<'_>,
) -> String {
    // A `summary` in the data that a table or a card omits stays unpublished, like any other omitted column.
    let is_published = |summary: &String| {
        entry.derived_names().any(|name| name.normalized == "summary")
            || appearance.is_some_and(|appearance| {
                matches!(appearance, Appearance::Block(_)) || appearance.to_plain_text().contains(summary)
            })
    };
    let mut builder = SummaryBuilder { name: &entry.name(), text: String::new(), is_complete: false };
    match (evaluate_summary_field(entry, worker).filter(is_published), appearance) {
        (Some(summary), _) => builder.text = summary,
        (None, Some(Appearance::Block(blocks) | Appearance::Section(blocks))) => builder.push_blocks(blocks),
        (None, Some(Appearance::Card(card))) => builder.push_blocks(&card.front),
        (None, Some(Appearance::Row { header, row })) => builder.push_row(header, row),
        (None, None) => {}
    }
    let text = builder.text;
    let limit = text.ceil_char_boundary(MAX_SUMMARY_BYTES);
    text[limit..].find(' ').map_or(text.clone(), |offset| format!("{}…", &text[..limit + offset]))
}

/// The first paragraph of the `summary` field, as plain text.
fn evaluate_summary_field(entry: &Arc<Entry>, worker: &mut ResolveWorker<'_>) -> Option<String> {
    let item = Value::Object(Arc::clone(entry) as _);
    let value = worker.evaluator.get_field(&item, "summary").ok()??;
    let value = worker.evaluator.resolve_printable(value).ok().filter(|value| !value.is_empty())?;
    let first_value = if let Value::List(items) = &value { items.first()? } else { &value };
    Some(match first_value {
        Value::Text(text, span) if !span.is_detached() => {
            let mut blocks = worker.render_markdown(text, *span, &Scope::from_item(&item));
            blocks.truncate(1);
            blocks_to_plain_text(&blocks)
        }
        scalar => scalar.to_string(),
    })
}

struct SummaryBuilder<'a> {
    /// The entry's name, which is shown beside the summary and is therefore omitted from it.
    name: &'a str,
    text: String,
    /// Whether `text` has its first paragraph of prose, or is long enough.
    is_complete: bool,
}

impl SummaryBuilder<'_> {
    fn push_blocks(&mut self, blocks: &[Block]) {
        visit_blocks(blocks, &mut |block| match &block.kind {
            _ if self.is_complete => {}
            BlockKind::Heading(heading) => self.push_part(&join_lines(&heading.content)),
            BlockKind::Group(group) => self.push_part(&join_lines(&group.title)),
            BlockKind::Paragraph(inlines) => {
                let text = join_lines(inlines);
                // The glossary starts each definition with its term.
                let definition = text.strip_prefix(self.name).and_then(|rest| rest.strip_prefix('.'));
                self.push_part(definition.unwrap_or(&text));
                let first_inline =
                    inlines.iter().find(|inline| !matches!(inline.kind, InlineKind::Anchor(_)));
                let has_label = first_inline
                    .is_some_and(|inline| matches!(inline.kind, InlineKind::Styled(Style::Strong, _)));
                self.is_complete |=
                    text.ends_with(['.', '!', '?', '。']) && (!has_label || definition.is_some());
            }
            _ => {}
        });
    }

    fn push_row(&mut self, header: &Row, row: &Row) {
        for (header_cell, cell) in header.cells.iter().zip(&row.cells) {
            let [label, value] = [header_cell, cell].map(|cell| blocks_to_plain_text(&cell.blocks));
            let is_prose = value.len() > MAX_LABELLED_CELL_BYTES
                || ["", "text"].contains(&normalize_name(&label).as_str());
            match value.as_str() {
                "✓" => self.push_part(&label),
                _ if value.is_empty() || value == self.name || is_prose => self.push_part(&value),
                _ => self.push_part(&format!("{label}: {value}")),
            }
        }
    }

    fn push_part(&mut self, part: &str) {
        let part = part.trim();
        if self.is_complete || part.is_empty() || part == self.name {
            return;
        }
        for (index, word) in part.split_whitespace().enumerate() {
            let separator = if index > 0 { " " } else { SEPARATOR };
            self.text.extend([if self.text.is_empty() { "" } else { separator }, word]);
        }
        self.is_complete = self.text.len() > MAX_SUMMARY_BYTES;
    }
}

/// The plain text of `inlines`, with [`SEPARATOR`] between its lines.
fn join_lines(inlines: &[Inline]) -> String {
    let mut text = String::new();
    visit_inlines(inlines, &mut |inline| match &inline.kind {
        InlineKind::Text(content) | InlineKind::Code(content) => text.push_str(content),
        InlineKind::Break => text.push_str(SEPARATOR),
        _ => {}
    });
    text
}
