//! Converts link errors to findings with suggestions.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;

use super::Links;
use super::index::{PageAnchors, get_file_stem};
use crate::book::publish::OmissionReason;
use crate::data::DataFormat;
use crate::finding::{BROKEN_LINK, Finding, UNKNOWN_NAME, find_closest_name};
use crate::source::Span;

/// Each suggestion searches the whole book, so only this many broken links get one.
const MAX_SUGGESTION_COUNT: usize = 500;

/// Further links into one missing directory are probably another program's identifiers, and share one finding.
const MAX_FINDINGS_PER_DIRECTORY: usize = 10;

/// The reason that a link cannot be resolved.
pub(super) enum LinkError<'a> {
    UnsafeScheme(String),
    MissingFile(String),
    NotAChapter(String),
    Omitted(String, OmissionReason),
    MissingAnchor(Option<&'a PageAnchors>, String),
    UnknownName(String),
}

impl Links {
    /// Returns the finding for `error`, or `None` if an earlier finding covers it.
    pub(super) fn report_once(&self, error: LinkError, span: Span) -> Option<Finding> {
        let LinkError::MissingFile(path) = &error else { return Some(self.create_finding(error, span)) };
        let Some((directory, _)) = path.split_once('/').filter(|(directory, _)| {
            !directory.is_empty()
                && !path.contains('.')
                && self.pages.find_first_in_directory(directory, &self.get_source_path(span)).is_none()
        }) else {
            return Some(self.create_finding(error, span));
        };
        let mut spans_by_directory =
            self.missing_directory_links.lock().unwrap_or_else(PoisonError::into_inner);
        let spans = spans_by_directory.entry(directory.into()).or_default();
        if spans.len() <= MAX_FINDINGS_PER_DIRECTORY && !spans.contains(&span) {
            spans.push(span);
        }
        Some(match spans.iter().position(|recorded_span| *recorded_span == span)? {
            MAX_FINDINGS_PER_DIRECTORY => BROKEN_LINK
                .create_finding(span, format!("the book has no directory `{directory}/`"))
                .with_help(
                    "this link and all further ones into it are printed as plain text, and not reported",
                ),
            _ => self.create_finding(error, span),
        })
    }

    fn create_finding(&self, error: LinkError, span: Span) -> Finding {
        let pages = match self.suggestion_count.fetch_add(1, Ordering::Relaxed) < MAX_SUGGESTION_COUNT {
            true => &self.pages.items[..],
            false => &[],
        };
        let list_file_names = || pages.iter().map(|page| page.name.as_str());
        match error {
            LinkError::UnsafeScheme(scheme) => BROKEN_LINK
                .create_finding(span, format!("a `{scheme}:` link is not safe to publish, and is omitted")),
            LinkError::NotAChapter(path) => {
                BROKEN_LINK.create_finding(span, format!("`{path}` is not one of the book's chapters"))
            }
            LinkError::Omitted(path, reason) => {
                let finding = BROKEN_LINK
                    .create_finding(span, format!("`{path}` is not published: it is {}", reason.describe()));
                finding.with_help(match reason {
                    OmissionReason::Source => {
                        "to offer it for download, link to a copy outside `data/` and `templates/`"
                    }
                    OmissionReason::Restricted => "restrict the link to the same audience, or remove it",
                    _ if reason.is_overridable() => {
                        "remove the link, or list the file under `chapters` in book.yaml"
                    }
                    _ => "remove the link, or publish the file",
                })
            }
            LinkError::MissingFile(path) => {
                let finding = BROKEN_LINK.create_finding(span, format!("the book has no file `{path}`"));
                let name = find_closest_name(get_file_stem(&path), list_file_names());
                match name.and_then(|name| self.pages.find_by_path(name, "")) {
                    Some(page) => finding.with_help(format!("did you mean `{}`?", page.source)),
                    None => finding,
                }
            }
            LinkError::MissingAnchor(page, anchor) => {
                let page_name = page.map_or("the book", |page| &page.source);
                let finding = BROKEN_LINK
                    .create_finding(span, format!("{page_name} has no heading or anchor `#{anchor}`"));
                let candidates =
                    page.filter(|_| !pages.is_empty()).into_iter().flat_map(|page| &page.locations);
                match self.pages.find_by_name(&anchor).and_then(|page| Some((page, page.find(&anchor)?))) {
                    Some((page, location)) => {
                        finding.with_help(format!("did you mean `{}#{}`?", page.source, location.anchor))
                    }
                    None => {
                        finding.with_suggestion(&anchor, candidates.map(|(location, _)| &location.anchor))
                    }
                }
            }
            LinkError::UnknownName(name) => {
                let headings = pages.iter().flat_map(|page| &page.locations).map(|(_, text)| text);
                let topics =
                    self.topic_names.iter().filter(|_| !pages.is_empty() || self.pages.items.is_empty());
                // JSON comes from other programs, for which double brackets may mean anything.
                let is_exported =
                    matches!(DataFormat::from_path(&self.get_source_path(span)), Some((DataFormat::Json, _)));
                let finding = match self.has_rules && !is_exported {
                    true => UNKNOWN_NAME.create_finding(
                        span,
                        format!("no entry, term, heading or chapter is named `{name}`"),
                    ),
                    false => {
                        BROKEN_LINK.create_finding(span, format!("no heading or chapter is named `{name}`"))
                    }
                };
                finding.with_suggestion(
                    &name,
                    topics.chain(headings).map(String::as_str).chain(list_file_names()),
                )
            }
        }
    }
}
