//! Reads the pages of a built site, and validates their links.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::output_text::{has_extension, list_files};
use super::sandbox::Sandbox;

/// The HTML of each page, by its path relative to `out`.
#[track_caller]
pub(crate) fn read_site_pages(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let root = sandbox.path("out");
    let to_url_path = |path: &Path| path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
    let paths = list_files(&root).into_iter().filter(|path| has_extension(path, "html"));
    let pages: BTreeMap<_, _> =
        paths.map(|path| (to_url_path(&path), fs::read_to_string(path).unwrap())).collect();
    assert!(!pages.is_empty(), "the build wrote no page");
    pages
}

/// Asserts that ids are unique in each page, and that each internal URL is relative and its file and id exist.
#[track_caller]
pub(crate) fn assert_links_resolve(sandbox: &Sandbox) {
    let pages = read_site_pages(sandbox);
    let [id_pattern, url_pattern] =
        [r#" id="([^"]*)""#, r#" (?:href|src)="([^"]*)""#].map(|pattern| Regex::new(pattern).unwrap());
    let mut anchors = BTreeSet::new();
    for (page, html) in &pages {
        for id in id_pattern.captures_iter(html) {
            assert!(anchors.insert(format!("{page}#{}", &id[1])), "{page} has the duplicate id {}", &id[1]);
        }
    }
    for (page, html) in &pages {
        let is_local =
            |url: &regex::Captures| !url[0].starts_with(" href=\"http") && !url[1].starts_with("data:image/");
        for url in url_pattern.captures_iter(html).filter(is_local) {
            let url = &url[1];
            let (path, fragment) = url.split_once('#').unwrap_or((url, ""));
            let [path, fragment] =
                [path, fragment].map(|part| percent_decode_str(part).decode_utf8().unwrap());
            let mut segments: Vec<_> = page.split('/').collect();
            if !path.is_empty() {
                segments.pop();
                for segment in path.split('/') {
                    match segment {
                        ".." => assert!(segments.pop().is_some(), "{page}: {url} is outside the site"),
                        _ => segments.push(segment),
                    }
                }
            }
            let target = segments.join("/");
            assert!(!path.starts_with('/') && sandbox.path("out").join(&target).is_file(), "{page}: {url}");
            assert!(
                fragment.is_empty() || anchors.contains(&format!("{target}#{fragment}")),
                "{page}: {url}"
            );
        }
    }
}
