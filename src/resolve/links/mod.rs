//! Resolves links, and reports broken ones.

mod index;
mod portability;
mod report;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use index::{PageAnchors, PageIndex};
use report::LinkError;

use super::Topic;
use crate::book::Chapter;
use crate::book::ParsedAddress;
use crate::book::publish::{FileFilter, OmissionReason};
use crate::book::{PathIndex, join_path, strip_markdown_extension};
use crate::document::*;
use crate::finding::{Code, Finding};
use crate::source::{SourceDirectory, Sources, Span};

/// The codes that this module declares.
pub static CODES: &[&Code] = &[&portability::NONPORTABLE_LINK];

/// The index of all link targets.
#[derive(Debug)]
pub struct Links {
    pages: PageIndex,
    /// Indexes the published files, except Markdown.
    files: PathIndex,
    /// Indexes the omitted files, Markdown without its extension. Used only to explain a broken link.
    omitted_files: PathIndex,
    file_filter: Arc<FileFilter>,
    topic_names: Vec<String>,
    has_rules: bool,
    pub(super) directory: SourceDirectory,
    sources: Arc<Sources>,
    suggestion_count: AtomicUsize,
    /// The spans of the links into each nonexistent directory.
    missing_directory_links: Mutex<FxHashMap<String, Vec<Span>>>,
}

impl Links {
    /// Indexes `chapters`, whose anchors must be assigned. An unresolved wiki link is an error if `has_rules`, else a
    /// warning, because in a plain vault it may refer to a planned note.
    pub fn new(
        chapters: &[Chapter],
        topic_names: Vec<String>,
        directory: &SourceDirectory,
        file_filter: &Arc<FileFilter>,
        sources: &Arc<Sources>,
        has_rules: bool,
    ) -> Self {
        let (mut files, mut omitted_files) = (PathIndex::default(), PathIndex::default());
        for (index, path) in directory.files().iter().enumerate() {
            match (file_filter.get_omission(path), strip_markdown_extension(path)) {
                (Some(_), stem) => omitted_files.add(stem.unwrap_or(path), index),
                (None, None) => files.add(path, index),
                (None, Some(_)) => {}
            }
        }
        Self {
            pages: PageIndex::new(chapters),
            files,
            omitted_files,
            file_filter: Arc::clone(file_filter),
            topic_names,
            has_rules,
            directory: directory.clone(),
            sources: Arc::clone(sources),
            suggestion_count: AtomicUsize::new(0),
            missing_directory_links: Mutex::default(),
        }
    }

    /// Resolves the links of every chapter, and records in each topic the sections that link to it.
    pub fn resolve_chapters(
        &self,
        chapters: &mut [Chapter],
        topics: &mut [Topic],
        findings: &mut Vec<Finding>,
    ) {
        let resolve_chapter = |(index, chapter): (usize, &mut Chapter)| {
            let (mut uses, mut errors, mut notes) = (Vec::new(), Vec::new(), Vec::new());
            let start_section = (AnchorLocation { chapter: index, anchor: "".into() }, chapter.title.clone());
            for blocks in chapter.block_lists_mut() {
                let mut section = start_section.clone();
                for block in blocks {
                    if let BlockKind::Heading(heading) = &block.kind
                        && !topics.is_empty()
                    {
                        section = (
                            AnchorLocation { chapter: index, anchor: heading.anchor.clone() },
                            to_plain_text(&heading.content),
                        );
                    }
                    visit_inline_sequences_mut(std::slice::from_mut(block), &mut |inlines| {
                        visit_inlines(inlines, &mut |inline| notes.extend(self.check_portability(inline)));
                        let mut record_use = |topic| uses.push((topic, section.clone()));
                        self.resolve_inlines(inlines, Some(index), &mut record_use, &mut errors);
                    });
                }
            }
            (uses, errors, notes)
        };
        let resolved: Vec<_> = chapters.par_iter_mut().enumerate().map(resolve_chapter).collect();
        let mut all_notes = Vec::new();
        for (uses, errors, notes) in resolved {
            all_notes.extend(notes);
            findings.extend(errors.into_iter().filter_map(|(error, span)| self.report_once(error, span)));
            for (TopicId(topic), section) in uses {
                if topics[topic].uses.last() != Some(&section) {
                    topics[topic].uses.push(section);
                }
            }
        }
        findings.extend(portability::merge_notes(all_notes));
    }

    /// Resolves the links in `inlines` that are outside any chapter, as on a card.
    pub fn resolve(&self, inlines: &mut [Inline], findings: &mut Vec<Finding>) {
        let mut errors = Vec::new();
        self.resolve_inlines(inlines, None, &mut |_| {}, &mut errors);
        findings.extend(errors.into_iter().filter_map(|(error, span)| self.report_once(error, span)));
    }

    fn resolve_inlines<'a>(
        &'a self,
        inlines: &mut [Inline],
        chapter: Option<usize>,
        record_use: &mut impl FnMut(TopicId),
        errors: &mut Vec<(LinkError<'a>, Span)>,
    ) {
        visit_inlines_mut(inlines, &mut |inline| {
            let InlineKind::Link(link) = &mut inline.kind else { return };
            let current_page = chapter.and_then(|chapter| self.pages.find_by_chapter(chapter));
            let resolved = match &link.target {
                Target::Unresolved(address) => self.resolve_url(address, current_page, inline.span),
                Target::Wiki(name) => self.resolve_wiki_link(name, current_page, inline.span),
                resolved => Ok(resolved.clone()),
            };
            link.target = resolved.unwrap_or_else(|error| {
                errors.push((error, inline.span));
                Target::Broken
            });
            if let Target::Topic(topic) = link.target {
                record_use(topic);
            }
        });
    }

    fn resolve_url<'a>(
        &'a self,
        address: &str,
        current_page: Option<&'a PageAnchors>,
        span: Span,
    ) -> Result<Target, LinkError<'a>> {
        let (path, anchor) = match ParsedAddress::parse(address) {
            ParsedAddress::Web(url) => return Ok(Target::Url(url)),
            ParsedAddress::Unsafe(scheme) => return Err(LinkError::UnsafeScheme(scheme)),
            ParsedAddress::Foreign => return Ok(Target::Broken),
            ParsedAddress::Local { path, anchor } => (path, anchor),
        };
        let base_path = self.get_source_path(span);
        let page = if path.is_empty() { current_page } else { self.pages.find_by_path(&path, &base_path) };
        if page.is_some() || path.is_empty() {
            // Quarto's identifiers belong to the whole book.
            let is_elsewhere = |page: &&PageAnchors| {
                path.is_empty()
                    && base_path.ends_with(".qmd")
                    && page.find(&anchor).is_none()
                    && self.pages.find_by_name(&anchor).is_some()
            };
            let page = page.filter(|page| !is_elsewhere(page));
            return self.resolve_anchor(page, &anchor);
        }
        if let Some(file) = self.find_published_file(&path, span).filter(|file| !file.starts_with("../")) {
            return match strip_markdown_extension(&file) {
                None => self.resolve_download(&file),
                Some(_) if self.directory.files().contains(&file) => Err(LinkError::NotAChapter(path)),
                // A single file is being checked without its sibling files.
                Some(_) => Ok(Target::Broken),
            };
        }
        let page = self
            .pages
            .find_first_in_directory(&path, &base_path)
            .map(|page| Target::Location(page.start_location()));
        page.ok_or_else(|| match self.find_omitted_file(&path, span) {
            Some((file, reason)) => LinkError::Omitted(file, reason),
            None => LinkError::MissingFile(path),
        })
    }

    fn resolve_download<'a>(&self, file: &str) -> Result<Target, LinkError<'a>> {
        match self.file_filter.get_download_omission(file) {
            Some(reason) => Err(LinkError::Omitted(file.into(), reason)),
            None => Ok(Target::File(file.into())),
        }
    }

    fn resolve_wiki_link<'a>(
        &'a self,
        name: &str,
        current_page: Option<&'a PageAnchors>,
        span: Span,
    ) -> Result<Target, LinkError<'a>> {
        let base_path = self.get_source_path(span);
        let (path, anchor) = name
            .split_once('#')
            .map_or((name, ""), |(path, rest)| (path, rest.rsplit('#').next().unwrap_or(rest)));
        if path.is_empty() {
            return self.resolve_anchor(current_page, anchor);
        }
        if let Some(page) = self
            .pages
            .find_by_path(path, &base_path)
            .or_else(|| self.pages.find_by_name(path).filter(|_| !anchor.is_empty()))
        {
            return self.resolve_anchor(Some(page), anchor);
        }
        let find_in_other_pages = || {
            self.pages.find_by_name(name).map(|page| page.find(name).unwrap_or_else(|| page.start_location()))
        };
        match current_page.and_then(|page| page.find(name)).or_else(find_in_other_pages) {
            Some(location) => Ok(Target::Location(location)),
            None => match self.files.find(path, &base_path) {
                Some(index) => self.resolve_download(&self.directory.files()[index]),
                None => Err(match self.find_omitted_file(path, span) {
                    Some((file, reason)) => LinkError::Omitted(file, reason),
                    None => LinkError::UnknownName(path.into()),
                }),
            },
        }
    }

    /// Resolves `anchor` in `page`, or in any page if `page` is `None`.
    fn resolve_anchor<'a>(
        &'a self,
        page: Option<&'a PageAnchors>,
        anchor: &str,
    ) -> Result<Target, LinkError<'a>> {
        let anchor_location =
            page.or_else(|| self.pages.find_by_name(anchor)).and_then(|page| page.find(anchor));
        match anchor_location {
            Some(location) => Ok(Target::Location(location)),
            None if matches!(anchor, "" | "top") => {
                Ok(page.map_or(Target::Broken, |page| Target::Location(page.start_location())))
            }
            None => Err(LinkError::MissingAnchor(page, anchor.into())),
        }
    }

    fn get_source_path(&self, span: Span) -> String {
        self.sources.get_file(span).map_or_else(String::new, |file| file.path.clone())
    }

    /// Resolves `path`, referenced at `span`, relative to the book's directory. Returns `None` for hidden and
    /// unpublished files.
    pub(crate) fn find_published_file(&self, path: &str, span: Span) -> Option<String> {
        self.locate_file(path, span).filter(|file| self.file_filter.get_omission(file).is_none())
    }

    /// Returns why [`Self::find_published_file`] fails for `path`, as a clause.
    pub(super) fn explain_missing_file(&self, path: &str, span: Span) -> String {
        match self.find_omitted_file(path, span) {
            Some((_, reason)) => format!("it is {}, and so is not published", reason.describe()),
            None => "the book has no such file".into(),
        }
    }

    /// An exact path is found even if it is omitted, so that another file of that name does not replace it.
    fn locate_file(&self, path: &str, span: Span) -> Option<String> {
        let base_path = self.get_source_path(span);
        let indexed_path =
            self.files.find(path, &base_path).map(|index| self.directory.files()[index].clone());
        let file = [join_path(&base_path, path), join_path("", path)]
            .into_iter()
            .chain(indexed_path)
            .find(|path| self.directory.is_file(path))?;
        // A file system that ignores case opens `gm/map.png` as `GM/map.png`, which `.gitignore` does not match.
        let omitted =
            self.omitted_files.find(&format!("/{file}"), "").map(|index| &self.directory.files()[index]);
        Some(omitted.filter(|omitted| omitted.eq_ignore_ascii_case(&file)).cloned().unwrap_or(file))
    }

    fn find_omitted_file(&self, path: &str, span: Span) -> Option<(String, OmissionReason)> {
        let find_index = || {
            self.omitted_files
                .find(strip_markdown_extension(path).unwrap_or(path), &self.get_source_path(span))
        };
        let file =
            self.locate_file(path, span).or_else(|| Some(self.directory.files()[find_index()?].clone()))?;
        let reason = self.file_filter.get_omission(&file)?;
        Some((file, reason))
    }
}
