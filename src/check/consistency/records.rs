//! Finds the table rows and the sections that describe the same thing.

use std::borrow::Cow;
use std::ops::Range;

use ecow::{EcoString, eco_format};
use rustc_hash::{FxHashMap, FxHashSet};

use super::BookModel;
use super::sections::{Field, Section, collect_fields};
use super::tables::TextTable;
use super::value::Quantity;
use crate::check::lines::{compute_line_span, is_listed};
use crate::data::normalize_name;
use crate::document::{BlockKind, Inline, InlineKind, Style, to_plain_text};
use crate::locale::{VOCABULARY, is_total_label};

/// A name with more records than this labels a part of a repeated form, such as a stat block.
const MAX_RECORDS_PER_NAME: usize = 16;

/// The maximum length in bytes of a name.
const MAX_NAME_LENGTH: usize = 60;

/// The maximum number of fields that are read from a record.
const MAX_FIELD_COUNT: usize = 24;

/// The maximum number of blocks of a section that are searched for fields.
const MAX_BLOCK_COUNT: usize = 16;

/// The label of the remark in a heading such as "Torch (1 cp)". No normalized label has parentheses.
const TITLE_LABEL: &str = "(title)";

/// The label of the value in a [`Mention`].
const MENTION_LABEL: &str = "(mention)";

/// The maximum length in bytes of the value in a [`Mention`], with its parentheses.
const MAX_MENTION_LENGTH: usize = 20;

/// The maximum word count of the name in a [`Mention`].
const MAX_NAME_WORD_COUNT: usize = 4;

/// The label of an italic line under a heading.
pub(super) const SUBTITLE_LABEL: &str = "(subtitle)";

/// Where a record is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum RecordSource {
    /// The sections of the book, and the mentions in them.
    Sections,
    /// The table with this index.
    Table(usize),
}

/// A table row or a section, as a name with fields.
pub(super) struct Record<'a> {
    pub(super) source: RecordSource,
    pub(super) name: &'a str,
    /// Whether the name is a number, such as a level.
    pub(super) is_numbered: bool,
    /// Each label occurs once.
    pub(super) fields: Vec<Field<'a>>,
}

/// Returns the groups of two or more records with the same name. In each, sections precede tables.
pub(super) fn group_records<'a>(model: &'a BookModel) -> Vec<Vec<Record<'a>>> {
    let mut locations: FxHashMap<EcoString, Vec<(RecordSource, usize)>> = FxHashMap::default();
    for (index, section) in model.sections.iter().enumerate() {
        let name = normalize_record_name(split_title(&section.title).0);
        locations.entry(name).or_default().push((RecordSource::Sections, index));
    }
    let key_columns: Vec<_> = model.tables.iter().map(find_key_column).collect();
    for (table_index, table) in model.tables.iter().enumerate() {
        let Some(key_column) = key_columns[table_index] else { continue };
        for (row_index, cell) in table.iter_column(key_column).enumerate() {
            let name = match &cell.quantity {
                _ if cell.text.is_empty() || cell.text.len() > MAX_NAME_LENGTH => continue,
                // This form also matches a heading such as "Level 3".
                Some(quantity) if quantity.unit.is_empty() => {
                    eco_format!("{}_{}", table.labels[key_column], quantity.value)
                }
                _ => normalize_record_name(&cell.text),
            };
            locations.entry(name).or_default().push((RecordSource::Table(table_index), row_index));
        }
    }
    let mentions = find_mentions(model, &mut locations);
    let is_comparable = |group: &Vec<(RecordSource, usize)>| {
        let has_row = group.last().is_some_and(|(source, _)| *source != RecordSource::Sections);
        let repeats_in_table =
            group.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].0 != RecordSource::Sections);
        !repeats_in_table
            && (group.len() == 2 || has_row && (2..=MAX_RECORDS_PER_NAME).contains(&group.len()))
    };
    let mut groups: Vec<_> = locations.into_values().filter(is_comparable).collect();
    groups.sort_unstable();
    let create_record = |(source, index): (RecordSource, usize)| match source {
        RecordSource::Sections => Some(match index.checked_sub(model.sections.len()) {
            Some(mention_index) => mentions[mention_index].to_record(model),
            None => convert_section(&model.sections[index]),
        }),
        RecordSource::Table(table) => convert_row(&model.tables[table], source, index, key_columns[table]?),
    };
    groups.into_iter().map(|group| group.into_iter().filter_map(create_record).collect()).collect()
}

/// A value in parentheses after a row's name in a sentence: "a glaive (7 gp)".
struct Mention {
    passage_index: usize,
    value_range: Range<usize>,
}

impl Mention {
    fn to_record<'a>(&self, model: &'a BookModel) -> Record<'a> {
        let text = model.prose.passages[self.passage_index].text[self.value_range.clone()].into();
        let span = model.prose.resolve_span(self.passage_index, self.value_range.clone());
        let fields = vec![Field { label: MENTION_LABEL.into(), text, span }];
        Record { source: RecordSource::Sections, name: "", is_numbered: false, fields }
    }
}

/// Finds the mentions of rows, and adds each to `locations` with an index that follows those of the sections.
fn find_mentions(
    model: &BookModel,
    locations: &mut FxHashMap<EcoString, Vec<(RecordSource, usize)>>,
) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let passages = model.prose.passages[..model.prose.chapter_passage_count].iter().enumerate();
    for (passage_index, passage) in passages.filter(|(_, passage)| passage.is_body_text) {
        let text = &*passage.text;
        for offset in memchr::memchr_iter(b'(', text.as_bytes()) {
            let before =
                text[text.ceil_char_boundary(offset.saturating_sub(MAX_NAME_LENGTH))..offset].trim_end();
            let after = &text[offset + 1..text.floor_char_boundary(offset + MAX_MENTION_LENGTH)];
            // A number with no unit is usually a count.
            let has_unit = |value: &str| {
                Quantity::parse(value, model.comma).is_some_and(|quantity| !quantity.unit.is_empty())
            };
            let Some((value, _)) = after
                .split_once(')')
                .filter(|(value, _)| before.ends_with(char::is_alphabetic) && has_unit(value))
            else {
                continue;
            };
            let starts =
                before.rmatch_indices(' ').map(|(start, _)| start + 1).chain([0]).take(MAX_NAME_WORD_COUNT);
            let names = starts.map(|start| normalize_record_name(&before[start..]));
            let longest_name = names.filter(|name| locations.contains_key(name)).last();
            if let Some(group) = longest_name.and_then(|name| locations.get_mut(&name))
                && group.len() < MAX_RECORDS_PER_NAME
                && let Some(position) = group.iter().position(|(source, _)| *source != RecordSource::Sections)
            {
                group.insert(position, (RecordSource::Sections, model.sections.len() + mentions.len()));
                mentions.push(Mention { passage_index, value_range: offset + 1..offset + 1 + value.len() });
            }
        }
    }
    mentions
}

/// Normalizes `name` so that "The Reavers" matches "Reaver", and "Crossbow, light" matches "Light Crossbow".
fn normalize_record_name(name: &str) -> EcoString {
    let name = name.strip_prefix("The ").unwrap_or(name);
    let mut normalized = match name.split_once(", ") {
        Some((noun, adjective)) => normalize_name(&format!("{adjective} {noun}")),
        None => normalize_name(name),
    };
    if normalized.ends_with('s') {
        normalized.pop();
    }
    normalized
}

/// Splits a heading into its name and its final remark in parentheses, if that has a number.
fn split_title(title: &str) -> (&str, Option<&str>) {
    match title.strip_suffix(')').and_then(|title| title.rsplit_once(" (")) {
        Some((name, remark)) if remark.contains(char::is_numeric) => (name, Some(remark)),
        _ => (title, None),
    }
}

/// Returns the column that names the rows. `None` if the rows are the attributes of one creature.
fn find_key_column(table: &TextTable) -> Option<usize> {
    // A category before the names is repeated, or is blank after its first row.
    let has_category = table.labels.len() > 2
        && table.iter_column(1).all(|cell| cell.text.starts_with(char::is_alphabetic))
        && table.rows.windows(2).any(|rows| rows[1][0].text.is_empty() || rows[0][0].text == rows[1][0].text);
    let column = usize::from(
        has_category || table.is_roll_column(0) || matches!(table.labels[0].as_str(), "#" | "no"),
    );
    let is_abbreviation = |text: &str| text.len() <= 3 && text.chars().all(char::is_uppercase);
    let lists_attributes = table.iter_column(column).all(|cell| is_abbreviation(&cell.text))
        || table.labels.len() == 2 && is_listed(&table.labels[0], VOCABULARY.score_labels);
    (column + 1 < table.labels.len() && !lists_attributes).then_some(column)
}

fn convert_row<'a>(
    table: &'a TextTable,
    source: RecordSource,
    row_index: usize,
    key_column: usize,
) -> Option<Record<'a>> {
    let row = &table.rows[row_index];
    let is_field = |&column: &usize| {
        let label = &table.labels[column];
        !label.is_empty()
            && !row[column].is_computed
            && table.labels.iter().filter(|other| *other == label).count() == 1
            && !table.is_roll_column(column)
    };
    let fields = (key_column + 1..row.len()).take(MAX_FIELD_COUNT).filter(is_field).map(|column| Field {
        label: table.labels[column].clone(),
        text: Cow::Borrowed(&*row[column].text),
        span: row[column].span,
    });
    let key = &row[key_column];
    let is_numbered = key.text.starts_with(char::is_numeric) || key.quantity.is_some();
    (!is_total_label(&key.text)).then(|| Record {
        source,
        name: &key.text,
        is_numbered,
        fields: fields.collect(),
    })
}

fn convert_section<'a>(section: &'a Section) -> Record<'a> {
    let (name, remark) = split_title(&section.title);
    let mut fields = collect_fields(&section.blocks[..section.blocks.len().min(MAX_BLOCK_COUNT)]);
    let mut seen_labels = FxHashSet::default();
    fields.retain(|field| seen_labels.insert(field.label.clone()));
    fields.truncate(MAX_FIELD_COUNT);
    fields.extend(remark.map(|text| Field {
        label: TITLE_LABEL.into(),
        text: text.into(),
        span: section.span,
    }));
    if let Some(BlockKind::Paragraph(inlines)) = section.blocks.first().map(|block| &block.kind)
        && let [Inline { kind: InlineKind::Styled(Style::Emphasis, content), .. }] = &inlines[..]
    {
        let (text, span) = (to_plain_text(content).into(), compute_line_span(content));
        fields.push(Field { label: SUBTITLE_LABEL.into(), text, span });
    }
    Record { source: RecordSource::Sections, name, is_numbered: false, fields }
}
