//! The index of entries and terms.

use std::cmp::Ordering;

use super::PageLayouter;
use super::compose::UnnumberedPage;
use crate::book::settings::Edition;
use crate::document::{Inline, InlineKind, Style, TopicId};
use crate::finding::Finding;
use crate::locale::is_east_asian;
use crate::source::Span;
use crate::style::Element;
use crate::typeset::blocks::{Area, BlockFlow};
use crate::typeset::galley::BreakPenalty;
use crate::typeset::text::ParagraphBuilder;
use crate::typeset::{FrameMark, LinkDestination, PageNumbers, StructureRole, TextStyle};

struct IndexEntry<'a> {
    name: &'a str,
    kind: &'a str,
    /// The page that defines the topic.
    definition_page: Option<usize>,
    /// The other pages that mention the topic, in ascending order.
    mention_pages: Vec<usize>,
}

impl PageLayouter<'_> {
    pub(super) fn has_index(&self, body: &[UnnumberedPage]) -> bool {
        let book = self.typesetter.book;
        let mut has_entries = book
            .topics
            .iter()
            .flat_map(|topic| &topic.location)
            .any(|location| !book.chapters[location.chapter].is_site_only);
        if !has_entries && !book.topics.is_empty() {
            body.iter().flat_map(UnnumberedPage::iter_frames).for_each(|frame| {
                frame.for_each_mark(&mut |mark| has_entries |= matches!(mark, FrameMark::IndexReference(_)))
            });
        }
        has_entries
    }

    /// Lays out the index of `pages`, whose numbering starts at `preceding_page_count + 1`.
    pub(super) fn layout_index(
        &self,
        pages: &[UnnumberedPage],
        preceding_page_count: usize,
        page_numbers: &PageNumbers,
        findings: &mut Vec<Finding>,
    ) -> Vec<UnnumberedPage> {
        let mut entries = self.collect_index_entries(pages, preceding_page_count, page_numbers);
        let compare_names = self.typesetter.book.settings.create_collator();
        entries.sort_by(|a, b| {
            compare_names(get_sort_key(a.name), get_sort_key(b.name))
                .then_with(|| compare_names(a.kind, b.kind))
        });

        let geometry = self.geometry.with_min_column_width(13.0, 3);
        let style = TextStyle {
            has_page_references: false,
            ..self.typesetter.compute_element_text(Element::Index, &self.style)
        };
        let letter_style =
            self.typesetter.compute_element_style(Element::IndexLetter, &style, geometry.column_width());
        let hanging_indent = style.size;
        let area = Area::new(geometry.column_width() - hanging_indent, style);

        let mut flow = BlockFlow::new(self.typesetter, geometry.text_area_size().height);
        let locale = self.typesetter.book.settings.load_locale();
        let mut current_letter = String::new();
        for (index, entry) in entries.iter().enumerate() {
            let initial =
                get_sort_key(entry.name).chars().next().filter(|&c| c.is_alphabetic() && !is_east_asian(c));
            let initial = locale.to_uppercase(&String::from_iter(initial));
            if compare_names(&initial, &current_letter) != Ordering::Equal {
                flow.request_gap(letter_style.margin.top);
                let letter = [Inline::text(&initial, Span::DETACHED)];
                flow.layout_styled_line(&letter, &letter_style, &area.with_role(StructureRole::Paragraph));
                flow.request_gap(letter_style.margin.bottom);
                flow.raise_break_penalty(BreakPenalty::Max);
                current_letter = initial;
            }
            let has_same_name = |other_index: usize| {
                entries
                    .get(other_index)
                    .is_some_and(|other_entry| other_entry.name.eq_ignore_ascii_case(entry.name))
            };
            let is_ambiguous = has_same_name(index.wrapping_sub(1)) || has_same_name(index + 1);
            let first_item_index = flow.items.len();
            flow.layout_lines(&area.with_role(StructureRole::Paragraph), |builder| {
                self.push_index_line(builder, entry, is_ambiguous)
            });
            flow.items.iter_mut().skip(first_item_index + 1).for_each(|item| item.x = hanging_indent);
        }
        findings.append(&mut flow.findings);
        let opener = self.layout_generated_opener(&self.typesetter.words.index, findings);
        self.break_into_pages(flow.items, Some(opener), &geometry, findings)
    }

    fn collect_index_entries(
        &self,
        pages: &[UnnumberedPage],
        preceding_page_count: usize,
        page_numbers: &PageNumbers,
    ) -> Vec<IndexEntry<'_>> {
        let book = self.typesetter.book;
        let mut entries: Vec<_> = (book.topics.iter().enumerate())
            .map(|(id, topic)| IndexEntry {
                name: &topic.name,
                kind: &topic.kind,
                definition_page: page_numbers.find_topic_page(book, TopicId(id)),
                mention_pages: Vec::new(),
            })
            .collect();
        for (unnumbered_page, page) in pages.iter().zip(preceding_page_count + 1..) {
            for frame in unnumbered_page.iter_frames() {
                frame.for_each_mark(&mut |mark| {
                    if let FrameMark::IndexReference(topic) = mark
                        && let Some(entry) = entries.get_mut(topic.0)
                        && entry.definition_page != Some(page)
                        && entry.mention_pages.last() != Some(&page)
                    {
                        entry.mention_pages.push(page);
                    }
                });
            }
        }
        entries.retain(|entry| entry.definition_page.is_some() || !entry.mention_pages.is_empty());
        entries
    }

    /// Appends the name of `entry`, its definition page in bold, and then its mention pages.
    fn push_index_line(&self, builder: &mut ParagraphBuilder, entry: &IndexEntry, is_ambiguous: bool) {
        builder.push_text(entry.name, Span::DETACHED);
        if is_ambiguous && !entry.kind.is_empty() {
            builder.push_text(&format!(" ({})", entry.kind), Span::DETACHED);
        }
        let definition_reference = entry.definition_page.map(|page| {
            (page, InlineKind::Styled(Style::Strong, vec![Inline::text(page.to_string(), Span::DETACHED)]))
        });
        let mention_references =
            entry.mention_pages.chunk_by(|a, b| a + 1 == *b).map(|page_range| match page_range {
                [first, .., last] => (*first, InlineKind::Text(format!("{first}–{last}").into())),
                _ => (page_range[0], InlineKind::Text(page_range[0].to_string().into())),
            });
        for (page, text) in definition_reference.into_iter().chain(mention_references) {
            builder.push_text(", ", Span::DETACHED);
            let text = [text.at(Span::DETACHED)];
            // In a booklet, PDF pages are imposed sheets, so a link by page number would target the wrong page.
            if self.typesetter.book.settings.page.edition == Edition::Booklet {
                builder.push_inlines(&text);
            } else {
                builder.with_link(LinkDestination::Page(page), entry.name, |builder| {
                    builder.push_inlines(&text)
                });
            }
        }
    }
}

/// Returns `name` without its leading non-alphanumeric characters, which the index ignores when sorting.
fn get_sort_key(name: &str) -> &str {
    name.trim_start_matches(|c: char| !c.is_alphanumeric())
}
