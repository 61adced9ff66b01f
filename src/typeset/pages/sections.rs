//! Splits a book into sections that each start a new page.
//!
//! Each long chapter starts a page. Short chapters are merged into one section, under their directory's opener if
//! they have a directory, so that many small files do not produce many nearly empty pages.

use std::borrow::Cow;

use super::PageGeometry;
use crate::book::Chapter;
use crate::document::{Block, BlockKind, Heading, Inline, InlineKind, visit_inline_sequences, visit_inlines};
use crate::resolve::Book;
use crate::source::Span;

/// The content between two forced page breaks.
#[derive(Default)]
pub(super) struct BookSection<'b> {
    /// Whether the first block is a heading that is laid out as a chapter opener.
    pub(super) has_opener: bool,
    /// The title of the enclosing part, and whether this is the part's first section.
    pub(super) part: Option<(String, bool)>,
    pub(super) sequences: Vec<BlockSequence<'b>>,
    /// Estimated from the character count.
    pub(super) estimated_page_count: f32,
}

/// Consecutive blocks of one chapter, or the heading generated for a directory.
pub(super) struct BlockSequence<'b> {
    pub(super) chapter_index: usize,
    pub(super) blocks: Cow<'b, [Block]>,
    /// Whether `blocks` starts at the beginning of the chapter.
    pub(super) is_chapter_start: bool,
    /// The offset added to each heading level.
    pub(super) heading_level_offset: i8,
    /// The number of the chapter's first footnote. Numbering is continuous across the book.
    pub(super) first_footnote_number: usize,
}

/// A block sequence that starts with a top-level heading.
struct OutlineUnit<'b> {
    sequence: BlockSequence<'b>,
    parts: &'b [String],
    estimated_page_count: f32,
}

pub(super) fn split_into_sections<'b>(book: &'b Book, geometry: &PageGeometry) -> Vec<BookSection<'b>> {
    let mut units = split_into_units(book, geometry, 1);
    // In a long manuscript with a single top-level heading, treat level-2 headings as chapters.
    let has_source_file = |unit: &&OutlineUnit| !book.chapters[unit.sequence.chapter_index].source.is_empty();
    if units.iter().filter(has_source_file).count() == 1 {
        let second_level_units = self::split_into_units(book, geometry, 2);
        if second_level_units.len() > 3 && compute_mean_page_count(&second_level_units) >= 1.5 {
            units = second_level_units;
        }
    }
    // Omit directories that contain every chapter, since they distinguish nothing.
    let common_prefix = units
        .iter()
        .filter(has_source_file)
        .map(|unit| unit.parts)
        .reduce(|prefix, parts| &prefix[..count_common_prefix(prefix, parts)]);
    let prefix_length = common_prefix.map_or(0, <[String]>::len);
    units.iter_mut().for_each(|unit| unit.parts = unit.parts.get(prefix_length..).unwrap_or_default());

    let mut sections = Vec::new();
    let mut units = units.into_iter().peekable();
    while let Some(first_unit) = units.next() {
        let directory = first_unit.parts.first();
        let mut group = vec![first_unit];
        group.extend(std::iter::from_fn(|| units.next_if(|unit| unit.parts.first() == directory)));
        let mean_page_count = compute_mean_page_count(&group);
        if mean_page_count >= 1.5
            || directory.is_none() && (group.len() == 1 || mean_page_count >= 0.35 && group.len() <= 40)
        {
            sections.extend(group.into_iter().enumerate().map(|(index, unit)| BookSection {
                has_opener: true,
                part: directory.map(|directory| (directory.clone(), index == 0)),
                estimated_page_count: unit.estimated_page_count,
                sequences: vec![unit.sequence],
            }));
        } else {
            sections.push(merge_short_chapters(group, book));
        }
    }
    sections
}

/// Splits the printed chapters at each heading whose level is at most `level`.
fn split_into_units<'b>(book: &'b Book, geometry: &PageGeometry, level: u8) -> Vec<OutlineUnit<'b>> {
    let mut units = Vec::new();
    let mut first_footnote_number = 1;
    for (index, chapter) in book.chapters.iter().enumerate().filter(|(_, chapter)| !chapter.is_site_only) {
        let level = if chapter.source.is_empty() { 1 } else { level };
        let is_same_unit = |_: &Block, next_block: &Block| {
            get_heading_level(next_block).is_none_or(|next_block| next_block > level)
        };
        for (position, blocks) in chapter.blocks.chunk_by(is_same_unit).enumerate() {
            let sequence = BlockSequence {
                chapter_index: index,
                blocks: blocks.into(),
                is_chapter_start: position == 0,
                heading_level_offset: 1 - level as i8,
                first_footnote_number,
            };
            units.push(OutlineUnit {
                sequence,
                parts: &chapter.parts,
                estimated_page_count: estimate_character_count(blocks) as f32
                    / geometry.estimate_characters_per_page(),
            });
        }
        first_footnote_number += chapter.footnotes.len();
    }
    units
}

/// Merges the short chapters of `group` into one section, with a heading for each directory.
fn merge_short_chapters<'b>(group: Vec<OutlineUnit<'b>>, book: &Book) -> BookSection<'b> {
    let mut section = BookSection { has_opener: !group[0].parts.is_empty(), ..BookSection::default() };
    // More than 40 short chapters form a catalog, where level-1 headings would be too prominent.
    let is_catalog = !section.has_opener && group.len() > 40;
    let mut open_parts: &[String] = &[];
    for OutlineUnit { mut sequence, parts, estimated_page_count } in group {
        let common_length = count_common_prefix(open_parts, parts);
        let is_introduction =
            common_length < parts.len() && is_directory_introduction(&book.chapters[sequence.chapter_index]);
        let depth = parts.len() - usize::from(is_introduction);
        for (index, directory) in parts.iter().enumerate().take(depth).skip(common_length) {
            // Source anchors never contain a slash, so this anchor cannot collide with one.
            let content = vec![Inline::text(directory, Span::DETACHED)];
            let heading = Heading {
                level: (index + 1).min(6) as u8,
                anchor: format!("/{index}").into(),
                content,
                ..Heading::default()
            };
            let blocks = vec![BlockKind::Heading(heading).at(Span::DETACHED)].into();
            section.sequences.push(BlockSequence {
                blocks,
                is_chapter_start: false,
                heading_level_offset: 0,
                ..sequence
            });
        }
        let level = sequence.blocks.first().and_then(get_heading_level).unwrap_or(1);
        sequence.heading_level_offset = (depth + 1 + usize::from(is_catalog)).min(6) as i8 - level as i8;
        section.sequences.push(sequence);
        section.estimated_page_count += estimated_page_count;
        open_parts = parts;
    }
    section
}

/// Whether the title of `chapter` can replace its directory's heading.
fn is_directory_introduction(chapter: &Chapter) -> bool {
    chapter.url.ends_with("/index.html")
        || chapter.parts.last().is_some_and(|part| part.eq_ignore_ascii_case(&chapter.title))
}

fn count_common_prefix(a: &[String], b: &[String]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn get_heading_level(block: &Block) -> Option<u8> {
    match &block.kind {
        BlockKind::Heading(heading) => Some(heading.level),
        _ => None,
    }
}

fn compute_mean_page_count(units: &[OutlineUnit]) -> f32 {
    units.iter().map(|unit| unit.estimated_page_count).sum::<f32>() / units.len() as f32
}

/// Estimates the character count of `blocks`, including the unused end of each paragraph's last line.
fn estimate_character_count(blocks: &[Block]) -> usize {
    let mut character_count = 0;
    visit_inline_sequences(blocks, &mut |inlines| {
        character_count += 25;
        visit_inlines(inlines, &mut |inline| match &inline.kind {
            InlineKind::Text(text) => character_count += text.len(),
            InlineKind::Image(_) => character_count += 500,
            _ => {}
        });
    });
    character_count
}
