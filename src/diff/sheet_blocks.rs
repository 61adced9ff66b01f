//! The text of the change sheet.

use indexmap::IndexMap;

use super::pages::ChangePages;
use super::reasons::{PendingReasons, list_section_names};
use super::words::get_passage_name;
use super::{
    BookChanges, ChangeKind, DiffSegment, EditKind, ProseChange, PublishedChanges, Reprint, StyledText,
};
use crate::book::Settings;
use crate::document::{
    Block, BlockKind, Cell, Group, GroupKind, Heading, Inline, InlineKind, Row, Style, StyleOverrides, Table,
};
use crate::locale::{ChangeSheetMessages, fill_placeholders};
use crate::source::Span;

const DETACHED_SPAN: Span = Span::DETACHED;

pub(super) struct SheetWriter<'a> {
    words: &'a ChangeSheetMessages,
    /// The prefix of a page number, such as `p.`.
    page_label: String,
    reasons: PendingReasons,
    pages: &'a ChangePages,
    blocks: Vec<Block>,
}

impl<'a> SheetWriter<'a> {
    pub(super) fn new(settings: &Settings, reasons: PendingReasons, pages: &'a ChangePages) -> Self {
        let locale = settings.load_locale();
        let page_label = settings.page.words.resolve_words(locale).page;
        Self { words: locale.load_change_sheet_messages(), page_label, reasons, pages, blocks: Vec::new() }
    }

    /// Takes from `changes` only the versions and the caveats. The rest of it is for the author.
    pub(super) fn write_sheet(
        mut self,
        title: &str,
        changes: &BookChanges,
        published: &PublishedChanges,
    ) -> Vec<Block> {
        self.blocks.push(create_heading(1, title));
        let mut sentences = Vec::new();
        if let [Some(old), Some(new)] = &changes.versions
            && old != new
        {
            sentences.push(fill_placeholders(&self.words.versions, &[("old", old), ("new", new)]));
        }
        if published.chapters.iter().any(|section| self.pages.find_section_page(section).is_some()) {
            sentences.push(self.words.page_numbers.clone());
        }
        sentences.extend(self.words.list_caveats(changes.is_incomplete));
        if published.chapters.is_empty() && published.reprints.is_empty() {
            sentences.push(self.words.no_changes.clone());
        }
        self.blocks.extend(
            (!sentences.is_empty()).then(|| create_paragraph(vec![create_text(&sentences.join(" "))])),
        );
        let mut sections_by_chapter = IndexMap::<_, Vec<_>>::new();
        for section in &published.chapters {
            sections_by_chapter.entry(&section.chapter).or_default().push(section);
        }
        for (chapter, sections) in sections_by_chapter {
            self.write_chapter(chapter, &sections);
        }
        self.write_cards(published);
        self.blocks
    }

    fn write_chapter(&mut self, title: &str, sections: &[&ProseChange]) {
        match sections {
            // The text before a chapter's first section needs no subheading.
            [opening, rest @ ..] if opening.heading == title => {
                self.write_section(2, opening);
                rest.iter().for_each(|section| self.write_section(3, section));
            }
            _ => {
                self.blocks.push(create_heading(2, title));
                if sections.iter().all(|section| section.heading != title) {
                    self.write_reasons(title);
                }
                sections.iter().for_each(|section| self.write_section(3, section));
            }
        }
    }

    fn write_section(&mut self, level: u8, section: &ProseChange) {
        let page = self.pages.find_section_page(section);
        let page_reference = page.map(|page| format!(", {}", self.format_page(page))).unwrap_or_default();
        self.blocks.push(create_heading(level, &(format_heading(section, self.words) + &page_reference)));
        for segments in &section.passages {
            let mut inlines = match &segments[..] {
                // The heading says that all of the text is new.
                [segment] if section.change == ChangeKind::Added => segment.text.to_inlines(),
                _ => format_segments(segments),
            };
            let page = self.pages.find_later_page(section, segments);
            inlines.extend(page.map(|page| create_text(&format!(" ({})", self.format_page(page)))));
            self.blocks.push(create_paragraph(inlines));
            if let Some(name) = get_passage_name(segments) {
                self.write_reasons(name);
            }
        }
        list_section_names(section).iter().for_each(|name| self.write_reasons(name));
    }

    fn format_page(&self, page: usize) -> String {
        format!("{}\u{a0}{page}", self.page_label)
    }

    fn write_reasons(&mut self, name: &str) {
        let reasons = self.reasons.take_reasons(name);
        self.blocks.extend(reasons.iter().map(|reason| create_reason_block(&self.words.reason, reason)));
    }

    fn write_cards(&mut self, published: &PublishedChanges) {
        if published.reprints.is_empty() {
            return;
        }
        let words = self.words;
        self.blocks.push(create_heading(2, &words.cards_heading));
        let actions: Vec<_> = published.reprints.iter().map(|card| format_action(card, words)).collect();
        let rows = actions
            .iter()
            .zip(&published.reprints)
            .map(|(action, card)| [action.as_str(), &card.card, &card.deck_title]);
        self.blocks.push(create_table([&words.action_column, &words.card_column, &words.deck_column], rows));
        published.cards.iter().for_each(|section| self.write_section(3, section));
        // A card that was removed or redrawn has no section, but may have a reason.
        for card in &published.reprints {
            let reasons = self.reasons.take_reasons(&card.card);
            self.blocks.extend((!reasons.is_empty()).then(|| create_heading(3, &card.card)));
            self.blocks.extend(reasons.iter().map(|reason| create_reason_block(&words.reason, reason)));
        }
    }
}

fn format_action(card: &Reprint, words: &ChangeSheetMessages) -> String {
    let action = match card.change {
        ChangeKind::Added => &words.add,
        ChangeKind::Removed => &words.remove,
        _ => &words.replace,
    };
    card.copies.map_or(action.into(), |copies| {
        fill_placeholders(&words.action_with_count, &[("action", action), ("count", &copies.to_string())])
    })
}

fn create_reason_block(label: &str, reason: &StyledText) -> Block {
    let mut inlines =
        vec![InlineKind::Styled(Style::Strong, vec![create_text(label)]).at(DETACHED_SPAN), create_text(" ")];
    inlines.extend(reason.to_inlines());
    let blocks = vec![create_paragraph(inlines)];
    let group = Group {
        kind: GroupKind::Quote,
        title: Vec::new(),
        style_overrides: StyleOverrides::default(),
        blocks,
    };
    BlockKind::Group(group.into()).at(DETACHED_SPAN)
}

fn format_heading(section: &ProseChange, words: &ChangeSheetMessages) -> String {
    let (pattern, old_heading) = match (section.change, section.old_heading.as_deref()) {
        (ChangeKind::Added, _) => (&words.added_heading, ""),
        (ChangeKind::Removed, _) => (&words.removed_heading, ""),
        (_, Some(old_heading)) => (&words.renamed_heading, old_heading),
        _ => return section.heading.clone(),
    };
    fill_placeholders(pattern, &[("heading", &section.heading), ("old", old_heading)])
}

/// Old words are struck and new ones bold and underlined, which also reads in grey.
fn format_segments(segments: &[DiffSegment]) -> Vec<Inline> {
    let groups =
        segments.chunk_by(|left, right| (left.edit, right.edit) == (EditKind::Removed, EditKind::Added));
    groups.map(format_segment_group).collect::<Vec<_>>().join(&create_text(" "))
}

/// `segments` is one segment, or removed words and their replacement. Shared punctuation is printed once.
fn format_segment_group(segments: &[DiffSegment]) -> Vec<Inline> {
    let (prefix, suffix) = match segments {
        [old, new] => find_shared_punctuation(old.text.as_str(), new.text.as_str()),
        _ => ("", ""),
    };
    let format_segment = |segment: &DiffSegment| {
        let styles: &[Style] = match segment.edit {
            EditKind::Same => &[],
            EditKind::Removed => &[Style::Strike],
            EditKind::Added => &[Style::Strong, Style::Underline],
        };
        let mut words = StyledText::default();
        words.push_slice(&segment.text, prefix.len()..segment.text.as_str().len() - suffix.len());
        if segment.edit != EditKind::Same {
            // The background of a badge would hide the line through or under it.
            words.remove_style(Style::Badge);
        }
        styles.iter().fold(words.to_inlines(), |inner, style| {
            vec![InlineKind::Styled(*style, inner).at(DETACHED_SPAN)]
        })
    };
    let mut inlines = segments.iter().map(format_segment).collect::<Vec<_>>().join(&create_text(" "));
    inlines.splice(..0, (!prefix.is_empty()).then(|| create_text(prefix)));
    inlines.extend((!suffix.is_empty()).then(|| create_text(suffix)));
    inlines
}

/// The punctuation that opens both texts, and that closes both.
fn find_shared_punctuation<'a>(old: &'a str, new: &'a str) -> (&'a str, &'a str) {
    let split_punctuation = |text: &'a str| {
        let start = text.len() - text.trim_start_matches(['(', '[']).len();
        let words = text[start..].trim_end_matches([',', '.', ';', ':', '!', '?', ')', ']']);
        let is_attached = !words.is_empty() && words.trim() == words;
        if is_attached { (&text[..start], &text[start + words.len()..]) } else { ("", "") }
    };
    let (old, new) = (split_punctuation(old), split_punctuation(new));
    (if old.0 == new.0 { old.0 } else { "" }, if old.1 == new.1 { old.1 } else { "" })
}

fn create_text(text: &str) -> Inline {
    Inline::text(text, DETACHED_SPAN)
}

fn create_paragraph(inlines: Vec<Inline>) -> Block {
    BlockKind::Paragraph(inlines).at(DETACHED_SPAN)
}

fn create_heading(level: u8, text: &str) -> Block {
    BlockKind::Heading(Heading {
        level,
        anchor: "".into(),
        content: vec![create_text(text)],
        ..Heading::default()
    })
    .at(DETACHED_SPAN)
}

fn create_table<'a, const N: usize>(header: [&'a str; N], body: impl Iterator<Item = [&'a str; N]>) -> Block {
    let create_row = |(index, cell_texts): (usize, [&str; N])| {
        let create_cell = |cell_text| Cell {
            is_header: index == 0,
            ..Cell::new(vec![create_paragraph(vec![create_text(cell_text)])], DETACHED_SPAN)
        };
        Row { cells: cell_texts.map(create_cell).into(), span: DETACHED_SPAN }
    };
    let rows: Vec<_> = std::iter::once(header).chain(body).enumerate().map(create_row).collect();
    let table = Table { header_row_count: 1, rows, is_generated: true, ..Table::default() };
    BlockKind::Table(table.into()).at(DETACHED_SPAN)
}
