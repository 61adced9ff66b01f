//! Output paths of site files, and relative URLs between them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashSet;

const PATH_ENCODE_SET: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'/');
const ANCHOR_ENCODE_SET: &AsciiSet = &PATH_ENCODE_SET.remove(b':');

/// The path and URL of a site file.
#[derive(Debug, Clone, Default)]
pub(super) struct SitePath {
    /// The file path, relative to the site root.
    pub(super) path: String,
    /// `path`, percent-encoded.
    pub(super) url: String,
}

impl SitePath {
    pub(super) fn new(path: impl Into<String>) -> Self {
        let path = path.into();
        Self { url: utf8_percent_encode(&path, PATH_ENCODE_SET).to_string(), path }
    }

    /// Returns the relative prefix from this file to the site root, such as `../../`.
    pub(super) fn get_root_prefix(&self) -> String {
        "../".repeat(self.url.matches('/').count())
    }

    /// Returns the URL of `anchor` in `target`, relative to this file. An empty `anchor` omits the fragment.
    pub(super) fn get_relative_url(&self, target: &Self, anchor: &str) -> String {
        let mut url = String::new();
        if anchor.is_empty() || target.url != self.url {
            let common_length = self.url.bytes().zip(target.url.bytes()).take_while(|(a, b)| a == b).count();
            let directory_length =
                self.url[..common_length].rfind('/').map_or(0, |slash_index| slash_index + 1);
            url.extend(self.url[directory_length..].matches('/').map(|_| "../"));
            url.push_str(&target.url[directory_length..]);
        }
        if !anchor.is_empty() {
            url.push('#');
            url.extend(encode_anchor(anchor));
        }
        url
    }
}

pub(super) fn encode_anchor(anchor: &str) -> impl Iterator<Item = &str> {
    utf8_percent_encode(anchor, ANCHOR_ENCODE_SET)
}

/// Allocates output paths that are unique even on a case-insensitive file system.
#[derive(Default)]
pub(super) struct PathRegistry(FxHashSet<String>);

impl PathRegistry {
    /// Reserves an unused path derived from `requested_path` that is inside the site root and has no hidden segment.
    pub(super) fn reserve_path(&mut self, requested_path: &str) -> SitePath {
        let segments = requested_path.split(['/', '\\']).filter(|segment| !matches!(*segment, "" | "."));
        let segments =
            segments.map(|segment| if segment == ".." { "shelf" } else { segment.trim_start_matches('.') });
        let normalized_path = segments.filter(|segment| !segment.is_empty()).collect::<Vec<_>>().join("/");
        let dot_index =
            normalized_path.rfind('.').filter(|&dot_index| !normalized_path[dot_index..].contains('/'));
        let (stem, extension) = normalized_path.split_at(dot_index.unwrap_or(normalized_path.len()));
        let (mut path, mut suffix) = (normalized_path.clone(), 1);
        while !self.0.insert(path.to_lowercase()) {
            suffix += 1;
            path = format!("{stem}-{suffix}{extension}");
        }
        SitePath::new(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_urls_are_minimal_and_percent_encoded() {
        let get_url =
            |source, target, anchor| SitePath::new(source).get_relative_url(&SitePath::new(target), anchor);
        assert_eq!(get_url("a/b/c.html", "a/bc/d e.html", "ü"), "../bc/d%20e.html#%C3%BC");
        assert_eq!(get_url("a/b.html", "a/b.html", "x"), "#x");
        assert_eq!(get_url("a/b.html", "a/b.html", ""), "b.html");
        assert_eq!(get_url("index.html", "javascript:x.html", ""), "javascript%3Ax.html");
    }

    #[test]
    fn reserved_paths_are_unique_and_inside_the_site_root() {
        let mut registry = PathRegistry::default();
        let reserved_paths =
            ["Map.png", "map.png", "../art/.a.png", "/etc/x"].map(|path| registry.reserve_path(path).path);
        assert_eq!(reserved_paths, ["Map.png", "map-2.png", "shelf/art/a.png", "etc/x"]);
    }
}
