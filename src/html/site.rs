//! The site-wide state that page rendering shares.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use ecow::EcoString;
use serde::Serialize;

use super::image_files::{ImageFiles, create_image_files};
use super::navigation_tree::NavigationTree;
use super::print_outputs::{AvailableDownloads, CardGallery, Download, collect_galleries};
use super::site_path::{PathRegistry, SitePath};
use super::theme_files::{self, SEARCH_INDEX_PATH};
use super::topic_index::TopicIndex;
use crate::artifact::Artifact;
use crate::book::Chapter;
use crate::document::{AnchorLocation, InlineKind, Target, visit_inline_sequences, visit_inlines};
use crate::finding::Finding;
use crate::locale::{Locale, SiteMessages};
use crate::resolve::Book;
use crate::resolve::templates::Templates;
use crate::source::Span;
use crate::style::StyleId;

pub(super) const HOME_PATH: &str = "index.html";

pub(super) struct SiteRenderer<'a> {
    pub(super) book: &'a Book,
    pub(super) templates: Templates<'a>,
    /// The fallback for a custom template that fails, so that a draft still has every page.
    pub(super) built_in_templates: Templates<'a>,
    pub(super) labels: SiteMessages,
    pub(super) locale: Locale,
    /// Whether the book's language can use a dice letter other than `d`.
    pub(super) has_local_dice_letters: bool,
    pub(super) navigation: NavigationTree<'a>,
    pub(super) topic_index: TopicIndex<'a>,
    /// The index of the chapter that is the home page, if any.
    pub(super) home_chapter: Option<usize>,
    pub(super) chapter_paths: Vec<SitePath>,
    pub(super) contents_path: SitePath,
    pub(super) image_files: Vec<ImageFiles>,
    /// Link targets keyed by source path, each with its output path and the span of its first reference.
    pub(super) linked_files: BTreeMap<EcoString, (SitePath, Span)>,
    pub(super) cover: Option<Artifact>,
    pub(super) galleries: Vec<CardGallery<'a>>,
    pub(super) downloads: Vec<Download>,
    /// The `book` and `words` template variables.
    pub(super) shared_context: tera::Context,
    /// The classes that the pages rendered so far use.
    pub(super) used_classes: Mutex<BTreeSet<StyleId>>,
    findings: Mutex<Vec<Finding>>,
}

/// A link in a template context.
#[derive(Serialize)]
pub(super) struct TemplateLink<'a> {
    pub(super) title: Cow<'a, str>,
    pub(super) url: String,
}

impl<'a> SiteRenderer<'a> {
    pub(super) fn new(
        book: &'a Book,
        available_downloads: AvailableDownloads,
        resamples_images: bool,
    ) -> Self {
        let mut findings = Vec::new();
        let labels = book.settings.site.resolve_words(book.settings.load_locale(), &mut findings);
        let templates =
            Templates::new(&book.directory, &book.sources).with_locale(book.settings.load_locale());
        let mut registry = PathRegistry::default();
        let chapter_paths: Vec<_> =
            book.chapters.iter().map(|chapter| registry.reserve_path(&chapter.url)).collect();
        let home_chapter = chapter_paths.iter().position(|site_path| site_path.path == HOME_PATH);
        for path in [HOME_PATH, SEARCH_INDEX_PATH]
            .into_iter()
            .map(String::from)
            .chain(theme_files::list_output_paths(&templates))
        {
            registry.reserve_path(&path);
        }
        let galleries = collect_galleries(book, available_downloads, &labels, &mut registry);
        let path = format!("{}.pdf", book.name);
        let has_pdf = (available_downloads.has_book_pdf || available_downloads.is_retained(&path))
            && book.chapters.iter().any(|chapter| !chapter.is_site_only);
        let pdf = Download::new(&labels["book"], path, has_pdf, &mut registry);
        let downloads =
            pdf.into_iter().chain(galleries.iter().flat_map(|gallery| gallery.downloads.clone())).collect();
        let mut site = Self {
            book,
            built_in_templates: Templates::new(&book.directory, &book.sources).without_custom_files(),
            templates,
            labels,
            locale: book.settings.load_locale(),
            has_local_dice_letters: book.settings.language_id().language.as_str() != "en",
            navigation: NavigationTree::new(&book.chapters),
            home_chapter,
            chapter_paths,
            contents_path: registry.reserve_path("contents.html"),
            topic_index: TopicIndex::new(book, &mut registry),
            image_files: create_image_files(book, resamples_images, &mut registry),
            linked_files: BTreeMap::new(),
            cover: theme_files::load_cover_artifact(book, &mut findings),
            galleries,
            downloads,
            shared_context: tera::Context::new(),
            used_classes: Mutex::default(),
            findings: Mutex::new(findings),
        };
        site.find_linked_files(&mut registry);
        site.shared_context = site.build_shared_context();
        site
    }

    fn find_linked_files(&mut self, registry: &mut PathRegistry) {
        let book = self.book;
        let chapter_flows = book.chapters.iter().flat_map(Chapter::block_lists);
        let mut inline_lists: Vec<_> = book.topics.iter().map(|topic| &topic.summary).collect();
        let cards = self.galleries.iter().flat_map(|gallery| gallery.cards);
        let faces = cards.flat_map(|card| [&card.front[..], &card.back]);
        chapter_flows
            .map(|blocks| &blocks[..])
            .chain(faces)
            .for_each(|blocks| visit_inline_sequences(blocks, &mut |inlines| inline_lists.push(inlines)));
        for inlines in inline_lists {
            visit_inlines(inlines, &mut |inline| {
                if let InlineKind::Link(link) = &inline.kind
                    && let Target::File(path) = &link.target
                {
                    self.linked_files
                        .entry(path.clone())
                        .or_insert_with(|| (registry.reserve_path(path), inline.span));
                }
            });
        }
    }

    /// Returns the URL of `location`, relative to `source_page`.
    pub(super) fn get_location_url(&self, source_page: &SitePath, location: &AnchorLocation) -> String {
        source_page.get_relative_url(&self.chapter_paths[location.chapter], &location.anchor)
    }

    /// Returns the link from `source_page` to the chapter at `index`, or `None` if `index` is out of range.
    pub(super) fn get_chapter_link(&self, source_page: &SitePath, index: usize) -> Option<TemplateLink<'a>> {
        Some(TemplateLink {
            title: self.book.chapters.get(index)?.title.as_str().into(),
            url: source_page.get_relative_url(&self.chapter_paths[index], ""),
        })
    }

    /// Returns the value of `result`, or records its finding and returns `None`.
    pub(super) fn ok_or_report<T>(&self, result: Result<T, Finding>) -> Option<T> {
        result.map_err(|finding| self.report_finding(finding)).ok()
    }

    pub(super) fn report_finding(&self, finding: Finding) {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner).push(finding);
    }

    pub(super) fn into_findings(self) -> Vec<Finding> {
        self.findings.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
