//! The files and anchors of a book, under every name that an author might use for them.

use std::sync::OnceLock;

use ecow::EcoString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::book::Chapter;
use crate::book::anchors::slugify;
use crate::book::{PathIndex, is_index_page, join_path, strip_markdown_extension, to_fuzzy_key};
use crate::data::normalize_text;
use crate::document::{
    AnchorLocation, BlockKind, InlineKind, to_plain_text, visit_blocks, visit_inline_sequences, visit_inlines,
};

/// Returns the last component of `path`, without a Markdown extension.
pub(super) fn get_file_stem(path: &str) -> &str {
    strip_markdown_extension(path).unwrap_or(path).rsplit('/').find(|name| !name.is_empty()).unwrap_or("")
}

fn strip_number_prefix(name: &str) -> &str {
    let rest = name
        .strip_prefix(|c: char| c.is_ascii_digit())
        .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    rest.and_then(|rest| rest.strip_prefix(['-', '_', '.', ' '])).unwrap_or(name)
}

/// The anchors of one file.
#[derive(Debug, Clone, Default)]
pub(super) struct PageAnchors {
    pub(super) source: String,
    /// The result of [`get_file_stem`] for `source`.
    pub(super) name: String,
    /// Its first chapter.
    pub(super) chapter: usize,
    /// Each anchor's location, with its heading text if it has one.
    pub(super) locations: Vec<(AnchorLocation, String)>,
    exact: FxHashMap<EcoString, usize>,
    /// The index of the first heading with each normalized text.
    headings: FxHashMap<String, usize>,
    fuzzy_keys: FxHashMap<EcoString, usize>,
}

impl PageAnchors {
    fn new(first_index: usize, chapters: &[Chapter]) -> Self {
        let source = chapters[0].source.clone();
        let mut page =
            Self { name: get_file_stem(&source).into(), source, chapter: first_index, ..Self::default() };
        for (chapter, blocks) in (first_index..).zip(chapters).flat_map(|(index, source_chapter)| {
            source_chapter.block_lists().map(move |block_list| (index, block_list))
        }) {
            let mut add_anchor = |anchor: &EcoString, text| {
                page.locations.push((AnchorLocation { chapter, anchor: anchor.clone() }, text))
            };
            visit_blocks(blocks, &mut |block| {
                if let BlockKind::Heading(heading) = &block.kind {
                    add_anchor(&heading.anchor, to_plain_text(&heading.content));
                }
            });
            visit_inline_sequences(blocks, &mut |inlines| {
                visit_inlines(inlines, &mut |inline| {
                    if let InlineKind::Anchor(anchor) = &inline.kind {
                        add_anchor(anchor, String::new());
                    }
                });
            });
        }
        for (index, (location, text)) in page.locations.iter().enumerate() {
            page.exact.insert(location.anchor.clone(), index);
            page.headings.entry(normalize_text(text)).or_insert(index);
            // A generated anchor has lost the punctuation between its heading's numbers.
            if location.anchor != slugify(text) {
                page.fuzzy_keys.entry(to_fuzzy_key(&location.anchor)).or_insert(index);
            }
            page.fuzzy_keys.entry(to_fuzzy_key(text)).or_insert(index);
        }
        page.fuzzy_keys.remove("");
        page.headings.remove("");
        page
    }

    pub(super) fn start_location(&self) -> AnchorLocation {
        AnchorLocation { chapter: self.chapter, anchor: EcoString::new() }
    }

    /// Returns the location whose anchor or heading text matches `name`.
    pub(super) fn find(&self, name: &str) -> Option<AnchorLocation> {
        // A name with a space is a heading's text: `Level 11` must not find the anchor of "Level 1.1".
        let find_by_slug = || self.exact.get(&slugify(name)).filter(|_| !name.trim().contains(' '));
        let index = (self.exact.get(name))
            .or_else(|| self.headings.get(&normalize_text(name)))
            .or_else(find_by_slug)
            .or_else(|| self.fuzzy_keys.get(&to_fuzzy_key(name)))?;
        Some(self.locations[*index].0.clone())
    }
}

/// The pages of a book.
#[derive(Debug, Clone, Default)]
pub(super) struct PageIndex {
    pub(super) items: Vec<PageAnchors>,
    paths: PathIndex,
    /// The paths without number prefixes, indexed on first use.
    routes: OnceLock<PathIndex>,
    /// The first page with each title, or else with each heading.
    names: FxHashMap<EcoString, usize>,
}

impl PageIndex {
    pub(super) fn new(chapters: &[Chapter]) -> Self {
        let mut end_index = 0;
        let files = chapters.chunk_by(crate::book::anchors::is_same_file).map(|file| {
            end_index += file.len();
            (end_index - file.len(), file)
        });
        let items: Vec<_> = files
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(|(first_index, file)| PageAnchors::new(first_index, file))
            .collect();
        let mut pages = Self::default();
        let list_stems = || {
            items
                .iter()
                .enumerate()
                .filter_map(|(index, page)| Some((index, strip_markdown_extension(&page.source)?)))
        };
        list_stems().for_each(|(index, stem)| pages.paths.add(stem, index));
        for (index, stem) in list_stems() {
            let (directory, name) = stem.rsplit_once('/').unwrap_or(("", stem));
            if is_index_page(name) {
                pages.paths.add(directory, index);
            }
        }
        for (index, chapter) in items.iter().map(|page| &chapters[page.chapter]).enumerate() {
            chapter.aliases.iter().for_each(|alias| pages.paths.add(alias, index));
            pages.names.entry(to_fuzzy_key(&chapter.title)).or_insert(index);
        }
        for (index, page) in items.iter().enumerate() {
            for name in page.fuzzy_keys.keys() {
                pages.names.entry(name.clone()).or_insert(index);
            }
        }
        Self { items, ..pages }
    }

    /// The page that a chapter is part of.
    pub(super) fn find_by_chapter(&self, chapter: usize) -> Option<&PageAnchors> {
        self.items.get(self.items.partition_point(|page| page.chapter <= chapter).checked_sub(1)?)
    }

    /// The page at a path, which may end in `.md`, in `.html` or in neither.
    pub(super) fn find_by_path(&self, path: &str, base_path: &str) -> Option<&PageAnchors> {
        let stem = strip_markdown_extension(path).or_else(|| path.strip_suffix(".html")).unwrap_or(path);
        let strip_index_name =
            || stem.strip_suffix("index").filter(|strip_index_name| strip_index_name.ends_with('/'));
        let index =
            self.paths.find(stem, base_path).or_else(|| self.paths.find(strip_index_name()?, base_path));
        Some(&self.items[index.or_else(|| self.find_by_route(path))?])
    }

    /// Finds the page at a Docusaurus route: `/docs/rules/combat` is `02-rules/01-combat.md`.
    fn find_by_route(&self, path: &str) -> Option<usize> {
        let route = path.strip_prefix("/docs/")?;
        let index_routes = || {
            let mut routes = PathIndex::default();
            for (index, page) in self.items.iter().enumerate() {
                let names = strip_markdown_extension(&page.source).unwrap_or_default().split('/');
                let names = names.filter(|name| !is_index_page(name)).map(strip_number_prefix);
                routes.add(&names.collect::<Vec<_>>().join("/"), index);
            }
            routes
        };
        self.routes.get_or_init(index_routes).find(route, "")
    }

    /// The first page with this title or heading.
    pub(super) fn find_by_name(&self, name: &str) -> Option<&PageAnchors> {
        Some(&self.items[*self.names.get(&to_fuzzy_key(name))?])
    }

    /// Returns the first page in the directory at `path`.
    pub(super) fn find_first_in_directory(&self, path: &str, base_path: &str) -> Option<&PageAnchors> {
        let directories = [join_path(base_path, path) + "/", join_path("", path) + "/"];
        directories.iter().find_map(|directory| {
            self.items.iter().find(|page| page.source.starts_with(directory) || directory == "/")
        })
    }
}
