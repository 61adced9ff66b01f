//! Hides each working that would disclose an entry or a field that the book does not render.

use std::cell::OnceCell;

use ecow::EcoString;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::decks::Printables;
use super::topics::appearances::{Appearance, find_appearances};
use super::values::{FieldSelection, Resolver, hide_working, is_metadata_field};
use crate::book::Chapter;
use crate::book::publish::is_private_field;
use crate::data::normalize_name;
use crate::document::{Block, ComputedValue, InlineKind, visit_inline_sequences_mut, visit_inlines_mut};
use crate::formula::{FieldRead, Object};
use crate::rules::Entry;
use crate::source::Span;

/// The rendered appearances and field selections of one entry.
#[derive(Default)]
struct RenderedEntry<'a> {
    appearances: Vec<Appearance<'a>>,
    selections: Vec<&'a FieldSelection>,
    /// The normalized text of `appearances`, with a leading and a trailing `_`.
    normalized_text: OnceCell<String>,
}

impl RenderedEntry<'_> {
    fn contains_phrase(&self, phrase: &str) -> bool {
        let text = self.normalized_text.get_or_init(|| {
            let texts: Vec<_> =
                self.appearances.iter().map(|appearance| appearance.to_plain_text()).collect();
            format!("_{}_", normalize_name(&texts.join(" ")))
        });
        !phrase.contains(char::is_alphanumeric) || text.contains(&format!("_{}_", normalize_name(phrase)))
    }

    fn is_read_rendered(&self, entry: &Entry, read: &FieldRead) -> bool {
        let is_field_rendered = |field: &EcoString| {
            self.selections.iter().any(|selection| match selection {
                FieldSelection::Columns(fields) => fields.contains(field),
                FieldSelection::Template(names) => {
                    let has_outline =
                        ["facts", "passages"].iter().any(|name| names.variables.contains(*name));
                    let is_used = names.variables.contains(field)
                        || names.members.contains(field)
                        || has_outline && !is_private_field(field) && !is_metadata_field(field);
                    // A template may use a field only in a condition, so a numeric value must also occur in the
                    // rendered text.
                    is_used
                        && read.number.as_ref().is_none_or(|number| self.contains_phrase(&number.to_string()))
                }
            })
        };
        self.contains_phrase(&entry.name()) && read.field.as_ref().is_none_or(is_field_rendered)
    }
}

impl Resolver<'_> {
    /// Hides the workings that read an entry or a field not rendered in `chapters` or `printables`. Both must be
    /// fully resolved.
    pub(super) fn hide_revealing_workings(&self, chapters: &mut [Chapter], printables: &mut Printables) {
        let mut block_lists = collect_block_lists(chapters, printables);
        let collect_reads = |blocks: &mut &mut Vec<Block>| {
            let mut reads = FxHashSet::default();
            visit_computed_values(blocks, &mut |computed| reads.extend(computed.reads.iter().cloned()));
            reads
        };
        let mut reads: FxHashSet<FieldRead> =
            block_lists.par_iter_mut().flat_map_iter(collect_reads).collect();
        if reads.is_empty() {
            return;
        }
        let records = self.field_log.take_records();
        let mut rendered_entries = FxHashMap::<Span, RenderedEntry>::default();
        for (span, appearance) in find_appearances(chapters, printables.list_cards()) {
            rendered_entries.entry(span).or_default().appearances.push(appearance);
        }
        for (span, selection) in &records {
            rendered_entries
                .entry(*span)
                .and_modify(|rendered_entry| rendered_entry.selections.push(selection));
        }
        reads.retain(|read| {
            self.rules.find_entry_at(read.owner).is_some_and(|entry| {
                !rendered_entries
                    .get(&entry.span())
                    .is_some_and(|rendered_entry| rendered_entry.is_read_rendered(entry, read))
            })
        });
        drop(rendered_entries);
        collect_block_lists(chapters, printables).into_par_iter().for_each(|blocks| {
            visit_computed_values(blocks, &mut |computed| {
                if std::mem::take(&mut computed.reads).iter().any(|read| reads.contains(read)) {
                    hide_working(computed);
                }
            });
        });
    }
}

fn collect_block_lists<'a>(
    chapters: &'a mut [Chapter],
    printables: &'a mut Printables,
) -> Vec<&'a mut Vec<Block>> {
    chapters.iter_mut().flat_map(Chapter::block_lists_mut).chain(printables.faces_mut()).collect()
}

fn visit_computed_values(blocks: &mut [Block], visit: &mut impl FnMut(&mut ComputedValue)) {
    visit_inline_sequences_mut(blocks, &mut |inlines| {
        visit_inlines_mut(inlines, &mut |inline| {
            if let InlineKind::Value(computed) = &mut inline.kind {
                visit(computed);
            }
        });
    });
}
