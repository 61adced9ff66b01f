//! The output path of each theme file: the files of `templates/site/`, the generated assets and the cover.

use super::image_files::COLUMN_WIDTH;
use crate::artifact::Artifact;
use crate::finding::Finding;
use crate::resolve::Book;
use crate::resolve::templates::Templates;

pub(super) const SEARCH_INDEX_PATH: &str = "rulesmith/search.js";
pub(super) const STYLE_SHEET_PATH: &str = "rulesmith/site.css";
pub(super) const SCRIPT_PATH: &str = "rulesmith/site.js";
pub(super) const ICON_PATH: &str = "rulesmith/icon.svg";
/// At the site root, because a service worker's scope is limited to its own directory.
pub(super) const SERVICE_WORKER_PATH: &str = "offline.js";

/// How a file in `templates/site/` is processed.
#[derive(PartialEq)]
pub(super) enum ThemeFileRole {
    Style,
    Script,
    Copy,
    /// Loaded on demand by the code that uses it.
    Other,
}

fn classify_file(name: &str) -> ThemeFileRole {
    let name = name.to_lowercase();
    let special_prefixes = ["site/theme.css", "site/icon.svg", "site/offline.js", "site/preview/"];
    match name.rsplit('.').next() {
        _ if special_prefixes.iter().any(|prefix| name.starts_with(prefix)) => ThemeFileRole::Other,
        Some("html") => ThemeFileRole::Other,
        Some("css") => ThemeFileRole::Style,
        Some("js") => ThemeFileRole::Script,
        _ => ThemeFileRole::Copy,
    }
}

/// Returns the names of the files with `role`, built-in files first so that custom files override them.
pub(super) fn list_files_with_role<'a>(templates: &Templates<'a>, role: ThemeFileRole) -> Vec<&'a str> {
    let mut names: Vec<_> =
        templates.list_names("site/").into_iter().filter(|name| classify_file(name) == role).collect();
    names.sort_by_key(|name| Templates::get_built_in(name).is_none());
    names
}

pub(super) fn get_copy_path(name: &str) -> String {
    name.replacen("site/", "rulesmith/", 1)
}

/// Returns the output paths that the theme reserves.
pub(super) fn list_output_paths(templates: &Templates) -> Vec<String> {
    let generated_paths = [STYLE_SHEET_PATH, SCRIPT_PATH, ICON_PATH, SERVICE_WORKER_PATH].map(String::from);
    generated_paths
        .into_iter()
        .chain(list_files_with_role(templates, ThemeFileRole::Copy).into_iter().map(get_copy_path))
        .collect()
}

/// Returns the cover file, if the theme specifies one and it is a valid image.
pub(super) fn load_cover_artifact(book: &Book, findings: &mut Vec<Finding>) -> Option<Artifact> {
    let cover = book.load_cover(findings)?;
    let image = if book.settings.resamples_images() {
        cover.resample_for_web(COLUMN_WIDTH)
    } else {
        cover.to_web_image()
    };
    Some(Artifact {
        path: format!("rulesmith/cover.{}", image.format.extension()),
        bytes: image.bytes.to_vec().into(),
    })
}
