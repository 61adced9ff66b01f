//! Generates the static site, which works from the file system, under any base path, and without JavaScript.
//!
//! `site` first assigns every output path. Each page is then rendered independently: `writer`, `inlines` and `tables`
//! serialize the document tree, and the Tera templates in `templates/site/` wrap it in the page layout.

mod assets;
mod chapter;
mod css;
mod dice;
mod escape;
mod figures;
mod frame_svg;
mod gallery;
mod home;
mod icons;
mod image_files;
mod inlines;
mod navigation;
mod navigation_tree;
mod page;
mod palette;
mod print_outputs;
mod roll_tables;
mod search;
mod site;
mod site_path;
mod styles;
mod svg_path;
mod tables;
mod theme;
mod theme_files;
mod topic_index;
mod topics;
mod writer;

use rayon::prelude::*;

pub use home::render_shelf;
pub use print_outputs::AvailableDownloads;

use crate::artifact::Artifact;
use crate::finding::{Code, Finding};
use crate::resolve::Book;
use crate::resolve::templates::UNUSED_TEMPLATE;
use site::SiteRenderer;

/// The finding codes that only site generation can report.
pub static CODES: &[&Code] = &[&styles::BAD_STYLE, &UNUSED_TEMPLATE];

/// Renders the site of `book` and returns its files. Its images are the originals unless `resamples_images` is true.
pub fn render_site(
    book: &Book,
    available_downloads: AvailableDownloads,
    resamples_images: bool,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    let site = SiteRenderer::new(book, available_downloads, resamples_images);
    let chapter_indexes =
        (0..book.chapters.len()).into_par_iter().filter(|&index| Some(index) != site.home_chapter);
    let (mut files, search_index): (Vec<_>, _) = rayon::join(
        || chapter_indexes.map(|index| site.render_chapter_page(index)).collect(),
        || site.build_search_index(),
    );
    files.extend([search_index, site.render_home_page(), site.render_contents_page()]);
    files.extend(site.render_topic_pages());
    files.extend(site.render_gallery_pages());
    files.extend(site.collect_assets());
    files.push(site.build_service_worker(&files));
    site.check_custom_templates();
    findings.extend(site.into_findings());
    files
}
