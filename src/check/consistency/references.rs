//! A reference by number to a chapter, an appendix, a part, a table or a figure that the book does not have.

use std::collections::BTreeMap;

use ecow::EcoString;
use memchr::memmem::Finder;

use super::numbered_labels::{LabelNumber, NumberedLabel, is_division_name};
use super::numbering::NumberedItem;
use super::{BookModel, CheckOutput};
use crate::check::lines::{compute_line_span, get_leading_text, is_listed, split_words};
use crate::data::normalize_name;
use crate::document::{BlockKind, Inline, InlineKind, Style, Target, visit_blocks};
use crate::finding::{BROKEN_LINK, Finding};
use crate::locale::VOCABULARY;
use crate::resolve::Book;
use crate::source::{MappedText, Span};

/// A book with fewer source files may be one part of a larger work, whose appendices are elsewhere.
const MIN_COMPLETE_FILE_COUNT: usize = 5;

/// The number of bytes after a reference that are searched for a title.
const MAX_TITLE_LENGTH: usize = 80;

/// The number of titles that are compared with the text after a reference.
const MAX_TITLE_COUNT: usize = 100;

/// The numbered parts of the book that have one name, such as "appendix", by their parent number and their value.
type Divisions<'a> = BTreeMap<(String, i64), NumberedLabel<'a>>;

fn to_key(number: &LabelNumber) -> (String, i64) {
    (number.parent.replace(['-', '–'], "."), number.value)
}

/// Returns the captions such as "Table 3: Weapons" in reading order, whether they are captions, headings or lines.
pub(super) fn collect_captions(book: &Book) -> Vec<NumberedItem<'_>> {
    let mut captions = Vec::new();
    for chapter in &book.chapters {
        visit_blocks(&chapter.blocks, &mut |block| {
            let (inlines, is_title) = match &block.kind {
                BlockKind::Heading(heading) => (&heading.content, true),
                BlockKind::Table(table) => (&table.caption, true),
                BlockKind::Group(group) => (&group.title, true),
                BlockKind::Paragraph(inlines) => (inlines, false),
                _ => return,
            };
            let (text, is_title) = match inlines.first().map(|inline| &inline.kind) {
                Some(InlineKind::Image(image)) => (Some(image.alt.as_str()), true),
                Some(InlineKind::Link(_)) => return,
                Some(InlineKind::Styled(..)) => (get_leading_text(inlines), is_title || inlines.len() == 1),
                _ => (get_leading_text(inlines), is_title),
            };
            let text = text.map(|text| text.strip_prefix("Table:").unwrap_or(text).trim_start());
            let is_caption = |text: &&str| {
                text.split_once([' ', '\u{a0}']).is_some_and(|(word, rest)| {
                    !rest.starts_with(char::is_lowercase) && is_listed(word, VOCABULARY.caption_labels)
                })
            };
            let label = text.filter(is_caption).and_then(NumberedLabel::parse);
            let label =
                label.filter(|label| is_division_name(&label.name) && (is_title || label.is_delimited()));
            captions.extend(label.map(|label| NumberedItem::new(label, compute_line_span(inlines))));
        });
    }
    captions
}

/// Returns the divisions of the book by name. A name with no divisions is still checked.
fn index_divisions<'a>(model: &'a BookModel) -> BTreeMap<EcoString, Divisions<'a>> {
    let book = model.prose.book;
    let part_titles = book.chapters.iter().flat_map(|chapter| &chapter.parts);
    let titles = || model.sections.iter().map(|section| &section.title).chain(part_titles.clone());
    let chapter_titles = book.chapters.iter().map(|chapter| &chapter.title);
    let labels = titles().chain(chapter_titles.clone()).filter_map(|title| NumberedLabel::parse(title));
    let mut index: BTreeMap<EcoString, Divisions> = BTreeMap::new();
    for label in labels.chain(model.captions.iter().map(|caption| caption.label.clone())) {
        if is_division_name(&label.name) {
            index.entry(label.name.clone()).or_default().entry(to_key(&label.number)).or_insert(label);
        }
    }
    // A book may title its chapters "3. Combat", and refer to "chapter 3".
    let bare_labels =
        chapter_titles.filter_map(|title| NumberedLabel::parse(title)).filter(|label| label.name.is_empty());
    let bare_chapters: Divisions = bare_labels.map(|label| (to_key(&label.number), label)).collect();
    if bare_chapters.len() > 1 {
        for name in VOCABULARY.chapter_labels {
            index.entry((*name).into()).or_default().extend(bare_chapters.clone());
        }
    }
    let file_count = book.chapters.chunk_by(|a, b| a.source == b.source).count();
    let is_appendix_name = |word: &str| {
        VOCABULARY
            .appendix_labels
            .iter()
            .any(|name| word.to_lowercase().starts_with(&name[..name.floor_char_boundary(6)]))
    };
    let mut names = titles().chain(book.chapters.iter().map(|chapter| &chapter.source));
    if file_count >= MIN_COMPLETE_FILE_COUNT {
        let used_names: Vec<_> = VOCABULARY
            .appendix_labels
            .iter()
            .filter(|name| book.sources.contains_text(get_tail(name)))
            .collect();
        if !used_names.is_empty() && !names.any(|text| split_words(text).any(is_appendix_name)) {
            index.extend(used_names.into_iter().map(|name| ((*name).into(), Divisions::new())));
        }
    }
    index
}

/// Returns `name` without its first letter, which may be in either case.
fn get_tail(name: &str) -> &str {
    &name[name.ceil_char_boundary(1)..]
}

pub(super) fn check_references(model: &BookModel, output: &mut CheckOutput) {
    let index = index_divisions(model);
    if index.is_empty() {
        return;
    }
    let finders: Vec<_> =
        index.iter().map(|(name, divisions)| (name, Finder::new(get_tail(name)), divisions)).collect();
    visit_texts(model, &mut |text, span| {
        for (name, finder, divisions) in &finders {
            for offset in finder.find_iter(text.as_bytes()) {
                let start = text.floor_char_boundary(offset.saturating_sub(1));
                let end = offset + finder.needle().len();
                let Some(after_name) = text[end..].strip_prefix([' ', '\u{a0}']) else { continue };
                let Some((number, rest)) = LabelNumber::parse(after_name, name) else { continue };
                let is_whole_word = is_listed(&text[start..end], &[name.as_str()])
                    && !text[..start].ends_with(char::is_alphanumeric);
                // "Table" and "part" are also ordinary nouns: "on the table 5 feet away".
                let is_ordinary_noun = text[start..].starts_with(char::is_lowercase)
                    && !is_listed(name, VOCABULARY.chapter_labels)
                    && !is_listed(name, VOCABULARY.appendix_labels)
                    && rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase));
                if !is_whole_word || is_ordinary_noun || cites_other_work(&text[..start], rest) {
                    continue;
                }
                output.example_count += 1;
                let range = start..text.len() - rest.len();
                let resolve_span = || {
                    MappedText::from_decoded(text, span, &model.prose.book.sources).map_range(range.clone())
                };
                output.findings.extend(check_reference(
                    &text[start..end],
                    &number,
                    rest,
                    divisions,
                    resolve_span,
                ));
            }
        }
    });
}

fn check_reference(
    name: &str,
    number: &LabelNumber,
    rest: &str,
    divisions: &Divisions,
    resolve_span: impl Fn() -> Span,
) -> Option<Finding> {
    let is_introduced = rest.trim_start().starts_with([':', ',', '(', '-', '–', '—', '“', '"']);
    let following_name = normalize_name(&rest[..rest.floor_char_boundary(MAX_TITLE_LENGTH)]);
    let has_title = |label: &&NumberedLabel| {
        let title = normalize_name(label.get_title());
        let remainder =
            following_name.strip_prefix(title.as_str()).filter(|_| is_introduced && !title.is_empty());
        remainder.is_some_and(|remainder| remainder.is_empty() || remainder.starts_with('_'))
    };
    // "Chapter 2.3" is a section of chapter 2.
    let chapter_key =
        number.parent.split('.').next().and_then(|digits| Some((String::new(), digits.parse().ok()?)));
    let target = divisions.get(&to_key(number)).or_else(|| divisions.get(&chapter_key?));
    if target.is_some_and(|target| has_title(&target)) {
        return None;
    }
    let starts_with_capital =
        rest.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(char::is_uppercase);
    let titled_division = divisions
        .values()
        .take(if is_introduced && starts_with_capital { MAX_TITLE_COUNT } else { 0 })
        .find(has_title);
    let message = match (target, titled_division) {
        (_, Some(other)) => {
            format!("“{}” is {name} {}, not {name} {}", other.get_title(), other.number.text, number.text)
        }
        (None, None) => format!("the book has no {name} {}", number.text),
        (Some(_), None) => return None,
    };
    let finding = BROKEN_LINK.create_finding(resolve_span(), message);
    let last = divisions.values().next_back().filter(|_| titled_division.is_none());
    Some(finding.with_working(last.map(|last| format!("the last is {name} {}", last.number.text))))
}

/// Whether the words around a reference name another book: "chapter 5 of the Core Rules", "PHB, chapter 5".
pub(super) fn cites_other_work(before: &str, after: &str) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_TITLE_LENGTH))..];
    let after = &after[..after.floor_char_boundary(MAX_TITLE_LENGTH)];
    let clause = after.split(['.', ';', ')']).next().unwrap_or_default();
    let mut following_words =
        split_words(clause).take(8).skip_while(|word| word.starts_with(char::is_uppercase) || *word == "and");
    let names_source =
        following_words.next().is_some_and(|word| is_listed(word, VOCABULARY.source_prepositions))
            && following_words.find(|word| word.len() > 3 || word.starts_with(char::is_uppercase)).map_or(
                // The title follows in another style.
                clause.len() == after.len(),
                |word| word.starts_with(char::is_uppercase) || is_listed(word, VOCABULARY.work_labels),
            );
    let sentence = before.rsplit(['.', ':', ';']).next().unwrap_or_default();
    let is_title_word = |word: &str| {
        is_listed(word, VOCABULARY.work_labels) && word.starts_with(char::is_uppercase)
            || (3..=4).contains(&word.len()) && word.chars().all(char::is_uppercase)
    };
    names_source || split_words(sentence).next_back().is_some_and(is_title_word)
}

/// Calls `visit` for each text node of the chapters' paragraphs, except in links to the web and directly after an
/// italic title.
pub(super) fn visit_texts<'a>(model: &'a BookModel, visit: &mut impl FnMut(&'a str, Span)) {
    fn visit_nodes<'a>(inlines: &'a [Inline], visit: &mut impl FnMut(&'a str, Span)) {
        let mut follows_title = false;
        for inline in inlines {
            match &inline.kind {
                InlineKind::Text(text) if follows_title && text.starts_with(", ") => {}
                InlineKind::Text(text) => visit(text, inline.span),
                InlineKind::Styled(_, content) => visit_nodes(content, visit),
                InlineKind::Span(span) => visit_nodes(&span.content, visit),
                // A broken link has its own finding.
                InlineKind::Link(link) if matches!(link.target, Target::Location(_)) => {
                    visit_nodes(&link.content, visit)
                }
                _ => {}
            }
            follows_title = matches!(inline.kind, InlineKind::Styled(Style::Emphasis, _));
        }
    }
    for blocks in model.prose.book.chapters.iter().flat_map(|chapter| chapter.block_lists()) {
        visit_blocks(blocks, &mut |block| {
            if let BlockKind::Paragraph(inlines) = &block.kind {
                visit_nodes(inlines, visit);
            }
        });
    }
}
