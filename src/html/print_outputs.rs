//! Assigns site paths to the print outputs: a gallery for each deck and handout, and the PDF downloads.

use serde::Serialize;

use super::site_path::{PathRegistry, SitePath};
use crate::document::Block;
use crate::locale::SiteMessages;
use crate::resolve::{Book, Card, Deck, Handout};

/// The print outputs that will exist in the site's output directory, and that the site can therefore link to.
#[derive(Debug, Clone, Copy)]
pub struct AvailableDownloads<'a> {
    /// Whether this build writes the PDF book.
    pub has_book_pdf: bool,
    /// Whether this build writes the cards and handouts.
    pub has_cards: bool,
    /// The files retained from an earlier build, relative to the book's output directory.
    pub retained_paths: &'a [&'a str],
}

impl AvailableDownloads<'_> {
    pub(super) fn is_retained(self, path: &str) -> bool {
        self.retained_paths.contains(&path)
    }
}

/// The site page of a deck or a handout.
pub(super) struct CardGallery<'a> {
    /// Has the kind as a suffix if a chapter or another gallery has the same title.
    pub(super) title: String,
    pub(super) address: SitePath,
    pub(super) cards: &'a [Card],
    /// The back configured for the whole deck, or empty if there is none.
    pub(super) common_back: &'a [Block],
    pub(super) source: GallerySource<'a>,
    pub(super) downloads: Vec<Download>,
}

/// What a gallery shows.
#[derive(Clone, Copy)]
pub(super) enum GallerySource<'a> {
    Deck(&'a Deck),
    Handout(&'a Handout),
}

/// A link to a print output in the site's directory.
#[derive(Clone, Serialize)]
pub(super) struct Download {
    title: String,
    /// Relative to the site root.
    url: String,
}

impl Download {
    /// Reserves `path` in `registry` unconditionally, and returns a download only if `is_available`.
    pub(super) fn new(
        title: &str,
        path: String,
        is_available: bool,
        registry: &mut PathRegistry,
    ) -> Option<Self> {
        registry.reserve_path(&path);
        is_available.then(|| Self { title: title.into(), url: SitePath::new(path).url })
    }
}

pub(super) fn collect_galleries<'a>(
    book: &'a Book,
    available_downloads: AvailableDownloads,
    labels: &SiteMessages,
    registry: &mut PathRegistry,
) -> Vec<CardGallery<'a>> {
    let is_duplicate_title = |title: &str| {
        let gallery_titles = book
            .decks
            .iter()
            .map(|deck| &deck.title)
            .chain(book.handouts.iter().map(|handout| &handout.title));
        let titles = book
            .chapters
            .iter()
            .map(|chapter| chapter.title.as_str())
            .chain(gallery_titles.map(String::as_str));
        titles.filter(|other_title| other_title.eq_ignore_ascii_case(title)).count() > 1
    };
    let mut create_gallery =
        |title: &str, kind_key: &str, cards: &'a [Card], path: String, shop_path: Option<String>, source| {
            let title = if is_duplicate_title(title) {
                format!("{title} ({})", &labels[kind_key])
            } else {
                title.to_owned()
            };
            let address = registry.reserve_path(&format!("{}.html", path.trim_end_matches(".pdf")));
            let shop_file = shop_path.map(|path| (format!("{title} ({})", &labels["print_shop"]), path));
            let files = [(title.clone(), path)].into_iter().chain(shop_file);
            let downloads = files.filter_map(|(title, path)| {
                let is_available = available_downloads.has_cards || available_downloads.is_retained(&path);
                Download::new(&title, path, is_available, registry)
            });
            let downloads = downloads.collect();
            CardGallery { title, address, cards, common_back: &[], source, downloads }
        };
    let mut galleries = Vec::new();
    galleries.extend(book.decks.iter().map(|deck| CardGallery {
        common_back: if deck.settings.back.is_some() { &deck.back } else { &[] },
        ..create_gallery(
            &deck.title,
            "cards",
            &deck.cards,
            deck.path(),
            deck.shop_path(),
            GallerySource::Deck(deck),
        )
    }));
    galleries.extend(book.handouts.iter().map(|handout| {
        create_gallery(
            &handout.title,
            "handout",
            &handout.sheets,
            handout.path(),
            None,
            GallerySource::Handout(handout),
        )
    }));
    galleries
}
