//! The paths of chapters on the site.

use crate::book::Chapter;
use crate::book::anchors::{UniqueNames, slugify};
use crate::book::file_names::{is_index_page, strip_markdown_extension};
use crate::source::is_device_name;

/// Splits `source` into its directory and name on the site: without the `text/` prefix and the extension.
pub(super) fn split_site_path(source: &str) -> (&str, &str) {
    let stem = strip_markdown_extension(source).unwrap_or(source);
    let stem = stem
        .split_once('/')
        .filter(|(top_directory, _)| top_directory.eq_ignore_ascii_case("text"))
        .map_or(stem, |(_, rest)| rest);
    stem.rsplit_once('/').unwrap_or(("", stem))
}

/// Gives each chapter a unique path on the site.
pub(super) fn assign_urls(chapters: &mut [Chapter]) {
    let mut used_names = UniqueNames::default();
    for index in 0..chapters.len() {
        let chapter = &chapters[index];
        let (directory, name) = split_site_path(&chapter.source);
        let name = match index > 0 && chapters[index - 1].source == chapter.source {
            true => slugify(&chapter.title.chars().take(50).collect::<String>()),
            false if is_index_page(name) => "index".into(),
            false => name.into(),
        };
        let name = if is_device_name(&name) { format!("_{name}").into() } else { name };
        let path = if directory.is_empty() { name } else { format!("{directory}/{name}").into() };
        chapters[index].url = format!("{}.html", used_names.allocate_name(path));
    }
}
