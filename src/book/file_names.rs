//! Classifies a book's files by name.

use crate::data::is_settings_file;
use crate::source::SourceDirectory;

/// Whether `directory` has a chapter, settings or a file in `data/`.
pub fn has_sources(directory: &SourceDirectory) -> bool {
    let mut paths = directory.files().iter().chain(directory.skipped().iter().map(|skipped| &skipped.path));
    paths.any(|path| {
        strip_markdown_extension(path).is_some()
            || ["book", "rules"].iter().any(|stem| is_settings_file(path, stem))
            || path.split('/').next().is_some_and(|name| name.eq_ignore_ascii_case("data"))
    })
}

/// A Markdown file's path without its extension. None for any other file.
pub fn strip_markdown_extension(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    ["md", "markdown", "mdx", "qmd"]
        .iter()
        .any(|candidate| extension.eq_ignore_ascii_case(candidate))
        .then_some(stem)
}

/// Whether `name`, a file name without its extension, is that of a directory's index page.
pub(crate) fn is_index_page(name: &str) -> bool {
    ["index", "_index", "readme"].iter().any(|candidate| name.eq_ignore_ascii_case(candidate))
}
