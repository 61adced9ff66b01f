//! Sections, and the labelled fields in them: `**Hit Die:** d10`.

use std::borrow::Cow;

use ecow::EcoString;
use rayon::prelude::*;

use super::tables::normalize_label;
use super::value::MAX_VALUE_LENGTH;
use crate::check::lines::{compute_line_span, get_leading_text, split_lines, split_words};
use crate::document::{Block, BlockKind, GroupKind, Inline, InlineKind, Style, Table, to_plain_text};
use crate::resolve::Book;
use crate::source::Span;

/// The maximum word count of a field's label.
const MAX_LABEL_WORD_COUNT: usize = 4;

/// A heading and its content.
pub(super) struct Section<'a> {
    pub(super) title: String,
    pub(super) level: u8,
    /// The span of the heading.
    pub(super) span: Span,
    /// The index of its chapter.
    pub(super) chapter: usize,
    /// The sibling blocks after the heading, subsections included.
    pub(super) blocks: &'a [Block],
}

/// A value with a label.
pub(super) struct Field<'a> {
    /// The result of [`normalize_label`].
    pub(super) label: EcoString,
    pub(super) text: Cow<'a, str>,
    pub(super) span: Span,
}

impl<'a> Section<'a> {
    /// Returns the sections of all chapters, except those that templates generate.
    pub(super) fn collect_all(book: &'a Book) -> Vec<Self> {
        let chapters = book.chapters.par_iter().enumerate();
        let sections = chapters.flat_map_iter(|(index, chapter)| {
            let mut sections = Vec::new();
            collect_sections(&chapter.blocks, index, &mut sections);
            sections
        });
        sections.collect()
    }

    /// The blocks before its first subsection.
    pub(super) fn get_own_blocks(&self) -> &'a [Block] {
        let end = self.blocks.iter().position(|block| matches!(block.kind, BlockKind::Heading(_)));
        &self.blocks[..end.unwrap_or(self.blocks.len())]
    }
}

fn collect_sections<'a>(blocks: &'a [Block], chapter: usize, sections: &mut Vec<Section<'a>>) {
    for (index, block) in blocks.iter().enumerate() {
        match &block.kind {
            BlockKind::Heading(heading) => {
                let rest = &blocks[index + 1..];
                let ends_section = |block: &Block| matches!(&block.kind, BlockKind::Heading(next) if next.level <= heading.level);
                sections.push(Section {
                    title: to_plain_text(&heading.content),
                    level: heading.level,
                    span: block.span,
                    chapter,
                    blocks: &rest[..rest.iter().position(ends_section).unwrap_or(rest.len())],
                });
            }
            BlockKind::Group(group) if group.kind != GroupKind::Entry => {
                collect_sections(&group.blocks, chapter, sections)
            }
            _ => {}
        }
    }
}

/// Calls `visit` for each line of the paragraphs in `blocks`, including those in lists and boxes.
pub(super) fn visit_lines<'a>(blocks: &'a [Block], visit: &mut impl FnMut(&'a [Inline])) {
    for block in blocks {
        match &block.kind {
            BlockKind::Paragraph(inlines) => split_lines(inlines).for_each(&mut *visit),
            BlockKind::List(list) => list.items.iter().for_each(|item| visit_lines(item, visit)),
            BlockKind::Group(group) if group.kind != GroupKind::Entry => visit_lines(&group.blocks, visit),
            _ => {}
        }
    }
}

/// Returns the fields in the lines of `blocks`, and then those in its tables.
pub(super) fn collect_fields(blocks: &[Block]) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    visit_lines(blocks, &mut |line| fields.extend(parse_line_fields(line)));
    for block in blocks {
        if let BlockKind::Table(table) = &block.kind {
            collect_table_fields(table, &mut fields);
        }
    }
    fields
}

fn is_strong(inline: &Inline) -> bool {
    match &inline.kind {
        InlineKind::Styled(style, content) => {
            *style == Style::Strong || content.first().is_some_and(is_strong)
        }
        _ => false,
    }
}

/// Parses `**AC** 17 **Speed:** 30 ft.` and `Speed: 30 ft.`
pub(super) fn parse_line_fields<'a>(line: &[Inline]) -> impl Iterator<Item = Field<'a>> {
    let starts_with_label = line.first().is_some_and(is_strong);
    // Bold text is a label if it has a colon, or if it is in a line of labels.
    let is_label = move |index: usize| {
        let has_colon = || {
            to_plain_text(&line[index..=index]).contains(':')
                || get_leading_text(&line[index + 1..]).is_some_and(|text| text.starts_with(':'))
        };
        is_strong(&line[index]) && (starts_with_label || has_colon())
    };
    let mut start = 0;
    (1..=line.len()).filter(move |&end| end == line.len() || is_label(end)).filter_map(move |end| {
        let inlines = &line[std::mem::replace(&mut start, end)..end];
        let text = to_plain_text(inlines);
        let bold_text = if is_strong(&inlines[0]) { to_plain_text(&inlines[..1]) } else { String::new() };
        let (label, value) = match bold_text.is_empty() || bold_text.contains(':') {
            true => text.split_once(':')?,
            false => text.split_at(bold_text.len()),
        };
        let mut value = value.trim_matches(|c: char| c.is_whitespace() || ":,;|·•".contains(c));
        // Without a forced break, the next line of the source continues the value.
        if value.len() > MAX_VALUE_LENGTH {
            let (first_word, rest) = value.split_once(' ')?;
            value = (first_word.contains(char::is_numeric) && rest.starts_with(char::is_uppercase))
                .then_some(first_word)?;
        }
        (!value.is_empty() && split_words(label).count() <= MAX_LABEL_WORD_COUNT).then(|| Field {
            label: normalize_label(label),
            text: value.to_owned().into(),
            span: compute_line_span(inlines),
        })
    })
}

/// Reads a table that describes one thing: one row under its labels, or two columns of labels and values.
fn collect_table_fields<'a>(table: &'a Table, fields: &mut Vec<Field<'a>>) {
    let cell_pairs: Vec<_> = match &table.rows[..] {
        _ if table.is_generated => return,
        [header, row] if table.header_row_count == 1 => header.cells.iter().zip(&row.cells).collect(),
        rows => (rows.iter())
            .filter_map(|row| if let [label, value] = &row.cells[..] { Some((label, value)) } else { None })
            .collect(),
    };
    fields.extend(cell_pairs.into_iter().filter_map(|(label, value)| {
        let label = Some(label.to_text()).filter(|label| label.starts_with(char::is_alphabetic))?;
        Some(Field { label: normalize_label(&label), text: value.to_text(), span: value.span })
    }));
}
