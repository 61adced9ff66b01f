//! Sorts the chapters into reading order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ParsedChapter, ProjectSettings};
use crate::book::ParsedAddress;
use crate::book::Settings;
use crate::book::file_names::{is_index_page, strip_markdown_extension};
use crate::book::publish::{FileFilter, get_setting_name, list_setting_names};
use crate::data::Spanned;
use crate::document::{Inline, InlineKind, Target, to_plain_text, visit_inline_sequences};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::markup::{FrontMatter, format_field};
use crate::source::SourceDirectory;

/// Front matter keys by which site generators order their pages.
const ORDER_KEYS: &[&str] = &["order", "weight", "nav_order", "sidebar_position"];

/// Reports each name under `chapters` or `exclude` that matches no file.
pub(in crate::book) fn report_unknown_names(
    directory: &SourceDirectory,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) {
    if settings.chapters.is_empty() && settings.exclude.is_empty() {
        return;
    }
    let skipped_paths = directory.skipped().iter().map(|skipped| skipped.path.as_str());
    let paths: Vec<_> = directory.files().iter().map(String::as_str).chain(skipped_paths).collect();
    let known_names: FxHashSet<_> = paths.iter().flat_map(|path| list_setting_names(path)).collect();
    let listed_names = settings.chapters.iter().chain(&settings.exclude);
    for listed_name in
        listed_names.filter(|listed_name| !known_names.contains(&get_setting_name(listed_name)))
    {
        let message = format!("there is no chapter or chapter directory named `{}`", listed_name.value);
        let chapter_paths = paths.iter().filter(|path| FileFilter::is_prose(path));
        let candidates = chapter_paths.flat_map(|path| [*path, path.rsplit('/').next().unwrap_or(path)]);
        let stems = candidates.clone().filter_map(strip_markdown_extension);
        findings.push(
            UNKNOWN_NAME
                .create_finding(listed_name.span, message)
                .with_suggestion(&listed_name.value, candidates.chain(stems)),
        );
    }
}

fn is_listed(path: &str, listed_names: &[Spanned<String>]) -> bool {
    let names = if listed_names.is_empty() { Vec::new() } else { list_setting_names(path) };
    listed_names.iter().any(|listed_name| names.contains(&get_setting_name(listed_name)))
}

/// The setting names of the files that a table of contents among `parsed_chapters` lists.
pub(super) fn list_contents_names<'a>(
    parsed_chapters: impl Iterator<Item = &'a ParsedChapter>,
) -> FxHashSet<String> {
    parsed_chapters
        .filter_map(|parsed_chapter| parse_contents_paths(parsed_chapter, 0))
        .flatten()
        .map(|path| get_setting_name(&path))
        .collect()
}

/// Returns the setting names of the files that a table of contents in `parsed_chapters` links to, including links in
/// comments.
pub(super) fn list_mentioned_names<'a>(
    parsed_chapters: impl Iterator<Item = &'a ParsedChapter>,
) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for parsed_chapter in
        parsed_chapters.filter(|parsed_chapter| parse_contents_paths(parsed_chapter, 0).is_some())
    {
        let source = &parsed_chapter.chapter.source;
        let directory = &source[..source.rfind('/').map_or(0, |index| index + 1)];
        let destinations =
            parsed_chapter.file.text.split("](").skip(1).filter_map(|rest| rest.split([')', '"']).next());
        let paths =
            destinations.filter_map(|text| resolve_link(directory, text.trim().trim_matches(['<', '>'])));
        names.extend(paths.map(|path| get_setting_name(&path)));
    }
    names
}

/// Resolves the link `destination` relative to `directory`. Returns `None` if it is not a local path.
fn resolve_link(directory: &str, destination: &str) -> Option<String> {
    let ParsedAddress::Local { path, .. } = ParsedAddress::parse(destination) else { return None };
    Some(format!("{directory}{}", path.trim_start_matches("./").trim_start_matches('/')))
}

/// Returns the paths that `parsed_chapter` lists, if it is an mdBook, GitBook or Docsify table of contents.
fn parse_contents_paths(parsed_chapter: &ParsedChapter, file_count: usize) -> Option<Vec<String>> {
    let source = &parsed_chapter.chapter.source;
    let file = source.rsplit('/').next().filter(|file| ["SUMMARY.md", "_sidebar.md"].contains(file))?;
    let directory = &source[..source.len() - file.len()];
    let (mut paths, mut has_prose) = (Vec::new(), false);
    visit_inline_sequences(&parsed_chapter.chapter.blocks, &mut |inlines| match &inlines[..] {
        [Inline { kind: InlineKind::Link(link), .. }] => {
            if let Target::Unresolved(url) = &link.target {
                paths.extend(resolve_link(directory, url));
            }
        }
        // A short part title does not count as prose.
        _ => {
            has_prose |=
                to_plain_text(inlines).split_whitespace().count() > 5 || to_plain_text(inlines).ends_with('.')
        }
    });
    // A file that lists fewer than half of `file_count` is a section's index page.
    let is_book_contents = !has_prose && paths.len() * 2 >= file_count;
    is_book_contents.then(|| {
        [format!("{directory}README"), format!("{directory}index")].into_iter().chain(paths).collect()
    })
}

/// Sorts the chapters: first those in `settings.chapters`, then those in another tool's settings or table of contents
/// (which is removed), then the rest in natural order.
pub(super) fn sort_chapters(
    parsed_chapters: &mut Vec<ParsedChapter>,
    settings: &Settings,
    project: &ProjectSettings,
) {
    let mut paths: Vec<_> =
        settings.chapters.iter().map(|path| &path.value).chain(&project.paths).cloned().collect();
    let file_count = parsed_chapters.len();
    parsed_chapters.retain(|parsed_chapter| {
        let contents_paths = parse_contents_paths(parsed_chapter, file_count)
            .filter(|_| !is_listed(&parsed_chapter.chapter.source, &settings.chapters));
        contents_paths.map(|listed_paths| paths.extend(listed_paths)).is_none()
    });
    let positions_by_name: FxHashMap<_, _> =
        paths.iter().enumerate().rev().map(|(index, path)| (get_setting_name(path), index)).collect();
    let mut orders_by_path: FxHashMap<_, _> =
        project.categories.iter().filter_map(|(path, (order, _))| Some((path.clone(), (*order)?))).collect();
    for ParsedChapter { chapter, front_matter, .. } in parsed_chapters.iter() {
        let stem = strip_markdown_extension(&chapter.source).unwrap_or(&chapter.source);
        // The order of an index page is that of its directory.
        let path = stem
            .rsplit_once('/')
            .filter(|(_, name)| is_index_page(name))
            .map_or(stem, |(directory, _)| directory);
        orders_by_path.extend(get_declared_order(front_matter).map(|order| (path.to_owned(), order)));
    }
    parsed_chapters.sort_by_cached_key(|parsed_chapter| {
        let path = &parsed_chapter.chapter.source;
        let position = list_setting_names(path).iter().find_map(|name| positions_by_name.get(name).copied());
        let stem = strip_markdown_extension(path).unwrap_or(path);
        let ends = stem.match_indices('/').map(|(offset, _)| offset).chain([stem.len()]);
        let create_key = |(name, end): (&str, usize)| {
            let rank = match orders_by_path.get(&stem[..end]) {
                _ if end == stem.len() && is_index_page(name) => ChapterSortRank::IndexPage,
                Some(order) => ChapterSortRank::Explicit((order * 1000.0) as i64),
                None => ChapterSortRank::ByName,
            };
            (rank, to_natural_sort_key(name))
        };
        let mut components: Vec<_> = stem.split('/').zip(ends).map(create_key).collect();
        // Files outside `text/`, such as an appendix, sort after those inside it.
        if stem.to_lowercase().starts_with("text/") {
            components[0].0 = ChapterSortRank::Explicit(i64::MIN);
        }
        (position.unwrap_or(usize::MAX), components)
    });
}

fn get_declared_order(front_matter: &FrontMatter) -> Option<f64> {
    match front_matter.get(ORDER_KEYS) {
        Some(order) => order.parse().ok(),
        // Starlight nests the key.
        None if front_matter.get_list("sidebar").is_empty() => None,
        None => format_field(&front_matter.to_node(), "sidebar.order")?.parse().ok(),
    }
}

/// The sort key among sibling files, which takes precedence over the file name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ChapterSortRank {
    IndexPage,
    Explicit(i64),
    ByName,
}

/// Returns a case-insensitive key under which `2` sorts before `10`.
fn to_natural_sort_key(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 2);
    for chunk in name.to_lowercase().as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if chunk[0].is_ascii_digit() {
            let digits = &chunk[chunk.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', digits.len() as u8].iter().chain(digits));
        } else {
            key.extend(chunk.iter().map(|&byte| if b"_-".contains(&byte) { b' ' } else { byte }));
        }
    }
    key
}
