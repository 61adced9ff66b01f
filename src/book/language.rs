//! The book's language: its detection, and the rules loaded under its locale.

use std::sync::Arc;

use whatlang::Lang;

use super::{Chapter, Settings};
use crate::document::{BlockKind, to_plain_text};
use crate::finding::Finding;
use crate::rules::Rules;
use crate::source::{SourceDirectory, Sources};

/// The detectable languages and their tags. Each has its own hyphenation, collation or quotation marks.
#[rustfmt::skip]
const LANGUAGE_TAGS: [(Lang, &str); 29] = [
    (Lang::Bul, "bg"), (Lang::Cat, "ca"), (Lang::Ces, "cs"), (Lang::Cmn, "zh"), (Lang::Dan, "da"),
    (Lang::Deu, "de"), (Lang::Ell, "el"), (Lang::Est, "et"), (Lang::Fin, "fi"), (Lang::Fra, "fr"),
    (Lang::Hrv, "hr"), (Lang::Hun, "hu"), (Lang::Ita, "it"), (Lang::Jpn, "ja"), (Lang::Kor, "ko"),
    (Lang::Lit, "lt"), (Lang::Nld, "nl"), (Lang::Nob, "no"), (Lang::Pol, "pl"), (Lang::Por, "pt"),
    (Lang::Ron, "ro"), (Lang::Rus, "ru"), (Lang::Slk, "sk"), (Lang::Slv, "sl"), (Lang::Spa, "es"),
    (Lang::Srp, "sr"), (Lang::Swe, "sv"), (Lang::Tur, "tr"), (Lang::Ukr, "uk"),
];

/// The number of paragraphs sampled, evenly across the book.
const SAMPLE_PARAGRAPH_COUNT: usize = 16;
const MAX_SAMPLE_PARAGRAPH_BYTES: usize = 200;

/// Returns the language tag of `chapters` if detection is reliable and the language is not English.
pub(super) fn detect_language(chapters: &[Chapter]) -> Option<&'static str> {
    let blocks = chapters.iter().flat_map(|chapter| &chapter.blocks);
    let paragraphs: Vec<_> = blocks
        .filter_map(
            |block| if let BlockKind::Paragraph(inlines) = &block.kind { Some(inlines) } else { None },
        )
        .collect();
    let mut sample = String::new();
    for chunk in paragraphs.chunks(paragraphs.len().div_ceil(SAMPLE_PARAGRAPH_COUNT).max(1)) {
        let longest = chunk.iter().take(8).map(|inlines| to_plain_text(inlines)).max_by_key(String::len)?;
        sample.extend([&longest[..longest.floor_char_boundary(MAX_SAMPLE_PARAGRAPH_BYTES)], " "]);
    }
    let detection = whatlang::detect(&sample)
        .filter(|detection| detection.is_reliable() && sample.len() > MAX_SAMPLE_PARAGRAPH_BYTES)?;
    LANGUAGE_TAGS.iter().find(|(language, _)| *language == detection.lang()).map(|(_, tag)| *tag)
}

/// Loads the rules and the data in the language of `settings`.
pub(super) fn load_rules(
    directory: &SourceDirectory,
    settings: &Settings,
    sources: &Arc<Sources>,
    findings: &mut Vec<Finding>,
) -> Arc<Rules> {
    Rules::load(directory, settings.load_locale(), &settings.selected_audiences, sources, findings)
}
