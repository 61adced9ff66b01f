//! Semantic diff of two versions of a book.

mod entries;
mod fields;
mod pages;
mod pairing;
mod prose;
mod published;
mod reasons;
mod reprint;
mod restricted;
mod revision;
mod sections;
mod sheet;
mod sheet_blocks;
mod text;
mod values;
mod words;

pub use revision::{UncomparedFile, Version};
pub use sheet::compile_change_sheet;
pub use text::StyledText;
pub use words::{DiffSegment, EditKind};

use serde::Serialize;

use crate::book::Settings;
use crate::data;
use crate::document::AnchorLocation;
use crate::finding::Finding;
use crate::formula::Globals;
use crate::locale::Locale;
use crate::resolve::Book;
use published::PublishedChanges;
use sections::GeneratedText;

/// What changed between two versions of one book.
#[derive(Debug, Default, Serialize)]
pub struct BookChanges {
    /// The name of the book's directory.
    pub book: String,
    /// Its title.
    pub title: String,
    /// The `version` of each side.
    pub versions: [Option<String>; 2],
    /// The changes in `rules.yaml`.
    pub rules: Vec<Change>,
    /// The changed entries.
    pub entries: Vec<EntryChange>,
    /// The resulting changes in derived values and sheets.
    pub effects: Vec<Effect>,
    /// The changes in the chapters.
    pub prose: Vec<ProseChange>,
    /// The cards and handouts that differ.
    pub reprint: Vec<Reprint>,
    /// The load errors that made the comparison incomplete.
    pub caveats: Vec<String>,
    /// Whether the rules or data of each side failed to load. `caveats` says so in English.
    #[serde(skip)]
    pub is_incomplete: [bool; 2],
}

/// The kind of change to an entry, a section or a card.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// It is only in the new version.
    Added,
    /// It is only in the old one.
    Removed,
    /// It has a new name, and may have changed too.
    Renamed,
    /// It has the same name.
    Changed,
}

/// A changed value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Change {
    /// The display name of the field or derived value.
    pub name: String,
    /// The old value, or `None` if it was added.
    pub old: Option<String>,
    /// The new value, or `None` if it was removed.
    pub new: Option<String>,
}

/// One entry that differs.
#[derive(Debug, Serialize)]
pub struct EntryChange {
    /// The title of its collection.
    pub collection: String,
    /// Its name, the new one if it has two.
    pub name: String,
    /// Its old name, if it was renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_name: Option<String>,
    /// The kind of change.
    pub change: ChangeKind,
    /// Its fields that differ; for a new entry, all of them.
    pub fields: Vec<Change>,
}

/// The derived values of one entry that differ.
#[derive(Debug, Serialize)]
pub struct Effect {
    /// The entry's name, or empty for book-level values.
    pub of: String,
    /// The values.
    pub values: Vec<Change>,
}

/// The text under one heading that differs.
#[derive(Debug, Serialize)]
pub struct ProseChange {
    /// The chapter's title.
    pub chapter: String,
    /// The heading text.
    pub heading: String,
    /// The old heading, if it was renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_heading: Option<String>,
    /// The kind of change.
    pub change: ChangeKind,
    /// Each paragraph or row that differs, word by word.
    pub passages: Vec<Vec<DiffSegment>>,
    /// Its heading in the new version, if the PDF book has it.
    #[serde(skip)]
    location: Option<AnchorLocation>,
    /// Whether the new version does not publish the chapter that it was in.
    #[serde(skip)]
    is_chapter_withdrawn: bool,
}

/// A card or a handout's sheet that differs.
#[derive(Debug, Clone, Serialize)]
pub struct Reprint {
    /// The name of its deck or handout.
    pub deck: String,
    /// Its name.
    pub card: String,
    /// Whether it is a handout's sheet.
    pub is_handout: bool,
    /// Added and changed cards must be printed; removed cards must be discarded.
    pub change: ChangeKind,
    /// How many copies are added or removed, if nothing else about the card has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<usize>,
    #[serde(skip)]
    deck_title: String,
    #[serde(skip)]
    slug: String,
}

impl BookChanges {
    /// Compares two books, either of which may have errors.
    pub fn compare_books(old: &Book, new: &Book) -> Self {
        let ((entries, pairs), reprint) = rayon::join(
            || entries::compare_entries(&old.rules, &new.rules),
            || reprint::find_reprints(old, new),
        );
        let effects = values::compare_derived_values(&old.rules, &new.rules, &pairs);
        let names = entries.iter().flat_map(|entry| entry.old_name.iter().chain([&entry.name]));
        let reported_names = names
            .chain(effects.iter().map(|effect| &effect.of))
            .map(String::as_str)
            .filter(|name| !name.is_empty());
        let prose = prose::compare_chapters(old, new, GeneratedText::Summarized(&reported_names.collect()));
        let is_incomplete = [old, new].map(|book| book.rules.is_incomplete());
        Self {
            book: new.name.clone(),
            title: new.title.clone(),
            versions: [old, new].map(|book| book.settings.version.clone()),
            rules: fields::compare_rules(&old.rules, &new.rules),
            effects,
            entries,
            prose,
            // Cards missing because of a load error are not reported as removed.
            reprint: reprint
                .into_iter()
                .filter(|card| card.change != ChangeKind::Removed || !new.rules.is_incomplete())
                .collect(),
            caveats: Locale::default().load_change_sheet_messages().list_caveats(is_incomplete),
            is_incomplete,
        }
    }

    /// Whether the versions are semantically equal.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
            && self.entries.is_empty()
            && self.effects.is_empty()
            && self.prose.is_empty()
            && self.reprint.is_empty()
    }
}

/// Whether the `book.yaml` of `book`, if it has one, was read. If not, its `exclude` and `chapters` were not applied.
pub fn has_readable_settings(book: &Book) -> bool {
    let mut findings = Vec::new();
    let node = data::load_settings(&book.directory, "book", &book.sources, &mut findings);
    let _ = node.and_then(|node| data::deserialize_node::<Settings>(&node, &mut findings));
    !findings.iter().any(Finding::is_error)
}
