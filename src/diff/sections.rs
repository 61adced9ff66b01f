//! Reads resolved chapters and cards into sections of comparable passages.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::StyledText;
use crate::document::{
    AnchorLocation, Block, BlockKind, Cell, Group, GroupKind, ImageSource, Inline, InlineKind, Row, Style,
    Table, visit_inline_sequences, visit_inlines,
};
use crate::formula::Object;
use crate::locale::{Locale, fill_placeholders};
use crate::resolve::{Book, Card};
use crate::source::Span;

/// The text from one heading to the next, as it is printed.
#[derive(Default)]
pub(super) struct ProseSection<'a> {
    pub(super) chapter: &'a str,
    /// The path of the chapter's file.
    pub(super) source: &'a str,
    pub(super) heading: String,
    /// The location of its heading, unless the chapter is only on the site.
    pub(super) location: Option<AnchorLocation>,
    /// Its paragraphs and rows.
    pub(super) passages: Vec<StyledText>,
    /// Those that are made from data, whose order does not count. They end up last in `passages`.
    generated: Vec<StyledText>,
}

/// How the text that is generated from data is read.
#[derive(Clone, Copy)]
pub(super) enum GeneratedText<'a> {
    /// Omitted, because the data of one version failed to load.
    Omitted,
    /// One passage for each entry, except the entries with these names, whose fields are compared instead.
    Summarized(&'a FxHashSet<&'a str>),
    /// Like source text. Each table cell is labelled with its column's header, for a reader without the book.
    Full,
}

struct SectionReader<'a> {
    book: &'a Book,
    generated_text: GeneratedText<'a>,
    /// The hashes of the previous version's images, by path.
    previous_images: FxHashMap<&'a str, u64>,
    /// Whether it reads a card, which is one section and whose images' paths are not published.
    is_card: bool,
    sections: Vec<ProseSection<'a>>,
    current_index: usize,
    printed_chapter_index: Option<usize>,
}

/// The sections of the chapters of `book`. An image that differs in `previous_version` is marked as redrawn.
pub(super) fn read_sections<'a>(
    book: &'a Book,
    previous_version: Option<&'a Book>,
    generated_text: GeneratedText<'a>,
) -> Vec<ProseSection<'a>> {
    let mut reader = SectionReader::new(book, generated_text);
    let previous_images = previous_version.iter().flat_map(|previous| &previous.images);
    reader.previous_images =
        previous_images.map(|image| (image.path.as_str(), hash_image(&image.bytes))).collect();
    for (index, chapter) in book.chapters.iter().enumerate() {
        reader.printed_chapter_index = (!chapter.is_site_only).then_some(index);
        let first_index = reader.sections.len();
        chapter.block_lists().for_each(|blocks| reader.read_blocks(blocks));
        for section in &mut reader.sections[first_index..] {
            (section.chapter, section.source) = (&chapter.title, &chapter.source);
        }
    }
    reader.into_sections()
}

/// The passages on both faces of `card`.
pub(super) fn read_card_passages(book: &Book, card: &Card) -> Vec<StyledText> {
    let sections = vec![ProseSection::default()];
    let mut reader =
        SectionReader { is_card: true, sections, ..SectionReader::new(book, GeneratedText::Full) };
    reader.read_blocks(&card.front);
    reader.read_blocks(&card.back);
    reader.into_sections().into_iter().flat_map(|section| section.passages).collect()
}

/// Hashes an image file. The line endings of an SVG do not count, since git converts them on checkout.
pub(super) fn hash_image(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    match str::from_utf8(bytes) {
        Ok(text) => text.lines().for_each(|line| line.hash(&mut hasher)),
        Err(_) => bytes.hash(&mut hasher),
    }
    hasher.finish()
}

impl<'a> SectionReader<'a> {
    fn new(book: &'a Book, generated_text: GeneratedText<'a>) -> Self {
        let previous_images = FxHashMap::default();
        Self {
            book,
            generated_text,
            previous_images,
            is_card: false,
            sections: Vec::new(),
            current_index: 0,
            printed_chapter_index: None,
        }
    }

    fn into_sections(mut self) -> Vec<ProseSection<'a>> {
        for ProseSection { passages, generated, .. } in &mut self.sections {
            generated.sort_unstable_by(|left, right| left.as_str().cmp(right.as_str()));
            passages.append(generated);
        }
        self.sections
    }

    fn push_passage(&mut self, text: StyledText) {
        if let Some(section) = self.sections.get_mut(self.current_index).filter(|_| !text.as_str().is_empty())
        {
            section.passages.push(text);
        }
    }

    /// Text that was made for the entry at `entry_span` can still change through a value that it prints.
    fn push_generated_passage(&mut self, text: StyledText, entry_span: Span) {
        let is_included = match self.generated_text {
            GeneratedText::Omitted => false,
            GeneratedText::Summarized(reported_names) => {
                let entry = self.book.rules.find_entry_at(entry_span);
                !entry.is_some_and(|entry| reported_names.contains(entry.name().as_str()))
            }
            GeneratedText::Full => true,
        };
        if let Some(section) = self.sections.get_mut(self.current_index).filter(|_| is_included) {
            section.generated.push(text);
        }
    }

    fn push_images(&mut self, inlines: &[Inline]) {
        visit_inlines(inlines, &mut |inline| {
            if let InlineKind::Image(image) = &inline.kind
                && let ImageSource::Asset(index) = image.source
                && !self.is_card
            {
                let image = &self.book.images[index];
                let previous_hash = self.previous_images.get(image.path.as_str());
                let is_redrawn = previous_hash.is_some_and(|hash| *hash != hash_image(&image.bytes));
                let is_for_players = matches!(self.generated_text, GeneratedText::Full);
                let locale =
                    if is_for_players { self.book.settings.load_locale() } else { Locale::default() };
                let words = locale.load_change_sheet_messages();
                let pattern = if is_redrawn { &words.redrawn_picture } else { &words.picture };
                self.push_passage(StyledText::from_plain(&fill_placeholders(
                    pattern,
                    &[("name", &image.path)],
                )));
            }
        });
    }

    fn read_blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            match &block.kind {
                BlockKind::Heading(heading) if self.is_card => {
                    self.push_passage(StyledText::from_inlines(&heading.content))
                }
                BlockKind::Heading(heading) => {
                    let location = self
                        .printed_chapter_index
                        .map(|chapter| AnchorLocation { chapter, anchor: heading.anchor.clone() });
                    let heading = StyledText::from_inlines(&heading.content).as_str().to_owned();
                    self.current_index = self.sections.len();
                    self.sections.push(ProseSection { heading, location, ..ProseSection::default() });
                }
                BlockKind::Paragraph(inlines) => {
                    self.push_passage(StyledText::from_inlines(inlines));
                    self.push_images(inlines);
                }
                BlockKind::Code(text) => self.push_passage(StyledText::from_plain(text)),
                BlockKind::List(list) => list.items.iter().for_each(|item| self.read_blocks(item)),
                BlockKind::Table(table) => self.read_table(table),
                BlockKind::Group(group) => self.read_group(group, block.span),
                _ => {}
            }
        }
    }

    fn read_group(&mut self, group: &Group, span: Span) {
        match (self.find_entry_span(group, span), self.generated_text) {
            (Some(entry_span), GeneratedText::Omitted | GeneratedText::Summarized(_)) => {
                let mut text = StyledText::default();
                text.push_blocks(&group.blocks);
                self.push_generated_passage(text, entry_span);
            }
            (entry_span, _) => {
                let enclosing_index = self.current_index;
                self.push_passage(StyledText::from_inlines(&group.title));
                self.read_blocks(&group.blocks);
                // The text after an entry does not belong to the entry's heading.
                if entry_span.is_some() {
                    self.current_index = enclosing_index;
                }
            }
        }
    }

    fn read_table(&mut self, table: &Table) {
        self.push_passage(StyledText::from_inlines(&table.caption));
        let is_labelled = matches!(self.generated_text, GeneratedText::Full);
        let is_regular = |header: &&Row| table.rows.iter().all(|row| row.cells.len() == header.cells.len());
        let header =
            table.rows.first().filter(|_| is_labelled && table.header_row_count == 1).filter(is_regular);
        let column_labels: Vec<_> = header.iter().flat_map(|row| &row.cells).map(Cell::to_text).collect();
        for row in &table.rows[usize::from(header.is_some())..] {
            let text = if is_labelled { format_labelled_row(row, &column_labels) } else { format_row(row) };
            if table.is_generated {
                self.push_generated_passage(text, row.span)
            } else {
                self.push_passage(text)
            }
        }
    }

    /// The span of the entry or the term that `group`, which is at `span`, renders.
    fn find_entry_span(&self, group: &Group, span: Span) -> Option<Span> {
        if group.kind != GroupKind::Entry {
            return self.book.rules.find_entry_at(span).map(|_| span);
        }
        let mut anchor_span = None;
        visit_inline_sequences(&group.blocks, &mut |inlines| {
            anchor_span = anchor_span.or(inlines.first().map(|first| first.span))
        });
        anchor_span
    }
}

fn format_row(row: &Row) -> StyledText {
    StyledText::from_plain(&row.cells.iter().map(Cell::to_text).collect::<Vec<_>>().join(" | "))
}

/// Formats `row` as "**Rope** · Cost: 2 · Weight: 1". Empty cells are omitted.
fn format_labelled_row(row: &Row, column_labels: &[Cow<str>]) -> StyledText {
    let mut text = StyledText::default();
    for (index, cell) in row.cells.iter().enumerate() {
        if index == 0 {
            text.push_styled(Style::Strong, |text| text.push_blocks(&cell.blocks));
        } else if !cell.to_text().trim().is_empty() {
            let label = column_labels.get(index).filter(|label| !label.is_empty());
            text.push_str(&label.map_or(" · ".into(), |label| format!(" · {label}: ")));
            text.push_blocks(&cell.blocks);
        }
    }
    text
}
