//! A reference by title to a table or a chapter that the book does not have: "see the Travel Pace table".
//!
//! It is reported only in a book whose other such references match a title.

use std::ops::Range;

use ecow::EcoString;
use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::references::{cites_other_work, visit_texts};
use super::{BookModel, CheckOutput};
use crate::check::lines::split_words;
use crate::document::{BlockKind, to_plain_text};
use crate::finding::BROKEN_LINK;
use crate::locale::VOCABULARY;
use crate::source::MappedText;

/// The number of titles that must resolve for each one that is reported.
const RESOLVED_TITLES_PER_FINDING: usize = 4;

/// The maximum word count of a title in a reference.
const MAX_TITLE_WORD_COUNT: usize = 6;

/// The maximum length in bytes of a paragraph that serves as the title of the table below it.
const MAX_CAPTION_LENGTH: usize = 80;

/// The number of titles with a reference's rarest word that are compared with it.
const MAX_CANDIDATE_COUNT: usize = 256;

pub(super) fn check_title_references(model: &BookModel, output: &mut CheckOutput) {
    let finders: Vec<_> = VOCABULARY.titled_labels.iter().map(|noun| (*noun, Finder::new(noun))).collect();
    let mut references = Vec::new();
    visit_texts(model, &mut |text, span| {
        for (noun, finder) in finders.iter().filter(|(noun, _)| text.len() >= "the X ".len() + noun.len()) {
            let ranges = finder
                .find_iter(text.as_bytes())
                .filter_map(|offset| find_title(text, offset..offset + noun.len()));
            references.extend(ranges.map(|range| (text, span, range, *noun)));
        }
    });
    if references.len() <= RESOLVED_TITLES_PER_FINDING {
        return;
    }
    let titles = TitleIndex::new(model);
    let (resolved, unresolved): (Vec<_>, Vec<_>) =
        references.into_iter().partition(|(text, _, range, _)| titles.contains(&text[range.clone()]));
    let [resolved_count, unresolved_count] = [&resolved, &unresolved].map(|references| {
        references.iter().map(|(text, _, range, _)| &text[range.clone()]).collect::<FxHashSet<_>>().len()
    });
    if resolved_count < unresolved_count * RESOLVED_TITLES_PER_FINDING {
        return;
    }
    output.example_count += resolved.len() + unresolved.len();
    for (text, span, range, noun) in unresolved {
        let message = format!("no {noun} or heading is titled “{}”", &text[range.clone()]);
        let span = MappedText::from_decoded(text, span, &model.prose.book.sources).map_range(range);
        output.findings.push(BROKEN_LINK.create_finding(span, message));
    }
}

/// Returns the range of the capitalized title between "the" and the word at `noun` in `text`.
fn find_title(text: &str, noun: Range<usize>) -> Option<Range<usize>> {
    let (before, after) = (text[..noun.start].strip_suffix(' ')?, &text[noun.end..]);
    let is_capitalized = |word: &str| word.trim_start_matches(['“', '"']).starts_with(char::is_uppercase);
    if after.starts_with(char::is_alphanumeric) || !is_capitalized(before.rsplit(' ').next()?) {
        return None;
    }
    let mut start = before.len();
    for word in before.rsplit(' ').take(MAX_TITLE_WORD_COUNT + 1) {
        if word.eq_ignore_ascii_case("the") {
            let title = before.get(start + 1..).filter(|title| is_capitalized(title))?;
            return (!cites_other_work("", after)).then_some(before.len() - title.len()..before.len());
        }
        if !(is_capitalized(word) || word.len() <= 3) || word.ends_with(['.', ',', ':', ';', ')']) {
            return None;
        }
        start = start.checked_sub(word.len() + 1)?;
    }
    None
}

/// The words of everything that may title a table or a chapter.
#[derive(Default)]
struct TitleIndex {
    /// The ascending indexes of the titles that have each word stem.
    titles_by_stem: FxHashMap<EcoString, Vec<usize>>,
    title_count: usize,
}

/// Returns the first letters of each significant word, so that inflected forms match.
fn iter_stems(text: &str) -> impl Iterator<Item = EcoString> {
    let words = split_words(text).filter(|word| word.len() > 3 || word.starts_with(char::is_uppercase));
    words.map(|word| word.trim_end_matches('s').chars().take(4).flat_map(char::to_lowercase).collect())
}

impl TitleIndex {
    fn new(model: &BookModel) -> Self {
        let mut index = Self::default();
        let mut ancestors: Vec<&super::Section> = Vec::new();
        for section in &model.sections {
            while ancestors.pop_if(|ancestor| ancestor.level >= section.level).is_some() {}
            // "The Ranger Features table" may be under "Features" in "Ranger".
            let parent_title = ancestors.last().map_or("", |parent| parent.title.as_str());
            index.add_title([&section.title, parent_title]);
            ancestors.push(section);
        }
        for chapter in &model.prose.book.chapters {
            index.add_title(chapter.parts.iter().chain([&chapter.title]).map(String::as_str));
        }
        for table in &model.prose.tables {
            let mut texts = vec![to_plain_text(&table.table.caption)];
            texts.extend(
                table
                    .table
                    .rows
                    .iter()
                    .take(1)
                    .flat_map(|row| &row.cells)
                    .map(|cell| cell.to_text().into_owned()),
            );
            for block in table.preceding_blocks.first().into_iter().chain(table.preceding_blocks.last()) {
                match &block.kind {
                    BlockKind::Heading(heading) => texts.push(to_plain_text(&heading.content)),
                    BlockKind::Paragraph(inlines) if block.span.range().len() <= MAX_CAPTION_LENGTH => {
                        texts.push(to_plain_text(inlines))
                    }
                    // The sentence that introduces a table without a caption also names it.
                    BlockKind::Paragraph(inlines) if table.table.caption.is_empty() => {
                        let text = to_plain_text(inlines);
                        let titles =
                            VOCABULARY.titled_labels.iter().flat_map(|noun| text.match_indices(noun));
                        for range in
                            titles.filter_map(|(offset, noun)| find_title(&text, offset..offset + noun.len()))
                        {
                            index.add_title([&text[range]]);
                        }
                    }
                    _ => {}
                }
            }
            index.add_title(texts.iter().map(String::as_str));
        }
        index
    }

    fn add_title<'a>(&mut self, parts: impl IntoIterator<Item = &'a str>) {
        for stem in parts.into_iter().flat_map(iter_stems) {
            self.titles_by_stem.entry(stem).or_default().push(self.title_count);
        }
        self.title_count += 1;
    }

    /// Whether one title has every word of `name`.
    fn contains(&self, name: &str) -> bool {
        let lists: Option<Vec<_>> = iter_stems(name).map(|stem| self.titles_by_stem.get(&stem)).collect();
        let Some(lists) = lists else { return false };
        lists.iter().min_by_key(|titles| titles.len()).is_none_or(|candidates| {
            candidates.len() > MAX_CANDIDATE_COUNT
                || candidates
                    .iter()
                    .any(|title| lists.iter().all(|titles| titles.binary_search(title).is_ok()))
        })
    }
}
