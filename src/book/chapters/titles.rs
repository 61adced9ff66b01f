//! The titles of the book, its parts and its chapters.

use rustc_hash::FxHashMap;

use super::ParsedChapter;
use super::project::ProjectSettings;
use super::urls::split_site_path;
use crate::book::Chapter;
use crate::book::anchors::slugify;
use crate::book::file_names::{is_index_page, strip_markdown_extension};
use crate::document::{Block, BlockKind, Heading, Inline, to_plain_text};
use crate::markup::{self, Access};
use crate::source::Span;

/// Infers the book's title from its index page or only chapter, else from the name of its only file.
pub(in crate::book) fn infer_book_title(chapters: &[Chapter]) -> Option<String> {
    let first_chapter = chapters.first()?;
    if let Some(BlockKind::Heading(heading)) = first_chapter.blocks.first().map(|block| &block.kind)
        && heading.style_overrides.classes.iter().any(|class| class == markup::COVER_TITLE_CLASS)
    {
        return Some(first_chapter.title.clone());
    }
    let is_top_heading =
        |block: &&Block| matches!(&block.kind, BlockKind::Heading(heading) if heading.level == 1);
    let has_one_title = first_chapter.blocks.iter().filter(is_top_heading).count() <= 1;
    let is_title_chapter = chapters.len() == 1
        || first_chapter.url == "index.html" && chapters[1].source != first_chapter.source;
    let is_single_file = chapters.iter().all(|chapter| chapter.source == first_chapter.source);
    let chapter_title = (is_title_chapter && has_one_title).then(|| first_chapter.title.clone());
    chapter_title
        .or_else(|| is_single_file.then(|| humanize_name(split_site_path(&first_chapter.source).1)))
        .filter(|title| !is_index_page(title))
}

/// Sets the chapter's title, and makes its first block the heading that gives it.
pub(super) fn assign_title(
    ParsedChapter { chapter, front_matter, file, access, .. }: &mut ParsedChapter,
    labels_content: bool,
) {
    let declared_title = front_matter.get(&["title"]).map(str::to_owned);
    chapter.title = match extract_title_heading(&mut chapter.blocks, declared_title.as_deref()) {
        Some(heading_text) => declared_title.unwrap_or(heading_text),
        None => {
            let title = declared_title
                .or_else(|| front_matter.get(&["name"]).map(str::to_owned))
                .unwrap_or_else(|| {
                    let (parent_path, name) = split_site_path(&chapter.source);
                    humanize_name(
                        parent_path
                            .rsplit('/')
                            .next()
                            .filter(|parent_name| is_index_page(name) && !parent_name.is_empty())
                            .unwrap_or(name),
                    )
                });
            let start_span = Span::new(file.id, 0..0);
            let heading = Heading {
                level: 1,
                anchor: "".into(),
                content: vec![Inline::text(title.as_str(), start_span)],
                ..Heading::default()
            };
            chapter.blocks.insert(0, BlockKind::Heading(heading).at(start_span));
            title
        }
    };
    if let (Access::Included(audience), true) = (&*access, labels_content)
        && let BlockKind::Heading(heading) = &mut chapter.blocks[0].kind
    {
        heading.style_overrides.classes.push(audience.clone());
    }
    chapter.blocks.splice(1..1, front_matter.create_opening_art());
}

/// Returns the text of the title heading of `blocks`, and moves it to the front if only images or anchors precede it.
/// A heading below level 1 qualifies if it is the only one of its level, or matches `declared_title`.
pub(super) fn extract_title_heading(blocks: &mut [Block], declared_title: Option<&str>) -> Option<String> {
    let has_no_text = |block: &Block| matches!(&block.kind, BlockKind::Paragraph(inlines) if to_plain_text(inlines).trim().is_empty());
    let index = blocks.iter().position(|block| !has_no_text(block))?;
    let BlockKind::Heading(first_heading) = &blocks[index].kind else { return None };
    let text = to_plain_text(&first_heading.content);
    let is_peer_heading = |block: &Block| matches!(&block.kind, BlockKind::Heading(heading) if heading.level <= first_heading.level);
    let is_title = first_heading.level == 1
        || declared_title.map_or_else(
            || !blocks[index + 1..].iter().any(is_peer_heading),
            |declared_title| slugify(declared_title) == slugify(&text),
        );
    is_title.then(|| {
        blocks[..=index].rotate_right(1);
        text
    })
}

/// Converts a file name to a title: `03-magic_items` becomes "Magic items".
fn humanize_name(name: &str) -> String {
    let unnumbered = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = unnumbered.trim_start_matches(['-', '_', '.', ' ']);
    let name = if rest.len() < unnumbered.len() && !rest.is_empty() { rest } else { name };
    let text = if name.contains([' ', '_']) { name.replace('_', " ") } else { name.replace('-', " ") };
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Sets each chapter's `parts` to the titles of its directories: the index page's title, else the directory name.
/// Directories common to all chapters are not parts. The parts in `project` take precedence.
pub(super) fn assign_part_titles(chapters: &mut [Chapter], project: &ProjectSettings) {
    let paths: Vec<_> = chapters.iter().map(|chapter| split_site_path(&chapter.source)).collect();
    let index_pages = paths.iter().zip(&*chapters).filter(|((_, name), _)| is_index_page(name));
    let titles: FxHashMap<_, _> =
        index_pages.rev().map(|((directory, _), chapter)| (*directory, &chapter.title)).collect();
    let common_depth = paths.first().map_or(0, |(first_directory, _)| {
        let count_common_components = |(directory, _): &(&str, &str)| {
            directory.split('/').zip(first_directory.split('/')).take_while(|(a, b)| a == b).count()
        };
        paths.iter().map(count_common_components).min().unwrap_or(0)
    });
    let list_part_titles = |(directory, _): &(&str, &str)| {
        let ends = directory
            .match_indices('/')
            .map(|(offset, _)| offset)
            .chain([directory.len()])
            .filter(|&end| end > 0);
        let get_title = |path: &str| match project
            .categories
            .get(path)
            .and_then(|(_, title)| title.as_ref())
            .or(titles.get(path).copied())
        {
            Some(title) => title.clone(),
            None => humanize_name(path.rsplit('/').next().unwrap_or(path)),
        };
        ends.skip(common_depth).map(|end| get_title(&directory[..end])).collect()
    };
    // Quarto may name a part by the file that gives its title.
    let resolve_part = |part: &String| {
        let find_chapter = |_| chapters.iter().find(|chapter| chapter.source == *part);
        strip_markdown_extension(part).and_then(find_chapter).map_or(part, |chapter| &chapter.title).clone()
    };
    let get_parts = |(chapter, path): (&Chapter, _)| match project.get_parts(&chapter.source) {
        Some(parts) => parts.iter().map(resolve_part).collect(),
        None => list_part_titles(path),
    };
    let parts: Vec<Vec<String>> = chapters.iter().zip(&paths).map(get_parts).collect();
    chapters.iter_mut().zip(parts).for_each(|(chapter, parts)| chapter.parts = parts);
}
