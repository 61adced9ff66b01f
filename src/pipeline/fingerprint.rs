//! Identifies the sources of a build, so that outputs of different builds are never taken for one edition.

use std::collections::BTreeSet;

use flate2::Crc;

use crate::book::settings::ThemeFonts;
use crate::resolve::Book;
use crate::resolve::templates::BUILT_IN_PREFIX;

/// A checksum of everything that the printed outputs of `book` depend on. It must be computed before the site
/// is rendered, which adds its own templates to the book's sources.
pub(super) fn compute_fingerprint(book: &Book) -> u32 {
    let sources = book.sources.list_files();
    // An empty source only locates a finding, and the version identifies the built-in templates.
    let texts =
        sources.iter().filter(|file| !file.text.is_empty() && !file.path.starts_with(BUILT_IN_PREFIX));
    let mut checksums: BTreeSet<_> =
        texts.map(|file| compute_checksum(&file.path, file.text.as_bytes())).collect();
    checksums.extend(book.images.iter().map(|image| compute_checksum(&image.path, &image.bytes)));

    let fonts = &book.settings.theme.fonts;
    let font_names =
        [&fonts.body, &fonts.heading, &fonts.sans, &fonts.code, &fonts.fallback].into_iter().flatten();
    let styles = book.settings.theme.get_style_sheet();
    let font_names = font_names.chain(styles.custom_fonts.iter().flat_map(|fonts| fonts.iter()));
    let style_images: BTreeSet<_> = styles
        .list_images()
        .filter_map(|image| book.links.find_published_file(&image.path, image.span))
        .collect();
    let font_paths = font_names.filter(|name| ThemeFonts::is_file(name)).map(|name| name.as_str());
    let cover_images = book.settings.theme.cover.iter().chain(book.settings.print_cover.iter_images());
    let cover_paths: Vec<_> =
        cover_images.filter_map(|path| book.links.find_published_file(path, path.span)).collect();
    for path in font_paths.chain(cover_paths.iter().chain(&style_images).map(String::as_str)) {
        // The typesetter reads these files, and reports one that cannot be read.
        checksums.insert(compute_checksum(path, &book.directory.read_bytes(path).unwrap_or_default()));
    }
    let target = book.settings.target_name.as_deref().unwrap_or_default();
    let build_settings = format!("{} {} {}/{target}", env!("CARGO_PKG_VERSION"), book.is_draft, book.name);
    compute_checksum(&build_settings, &checksums.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

fn compute_checksum(name: &str, content: &[u8]) -> u32 {
    let mut crc = Crc::new();
    [name.as_bytes(), b"\0", content].into_iter().for_each(|bytes| crc.update(bytes));
    crc.sum()
}
