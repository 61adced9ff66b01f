//! Finds a file by any path that an author might write for it.

use ecow::EcoString;
use icu_normalizer::DecomposingNormalizerBorrowed;
use rustc_hash::FxHashMap;

/// Strips case, accents, spaces and punctuation from `name`, so that the anchors of all tools match. Adjacent numbers
/// stay separated, so that `1.1` differs from `11`.
pub(crate) fn to_fuzzy_key(name: &str) -> EcoString {
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize(name);
    let mut key = EcoString::new();
    for word in decomposed.split(|c: char| !c.is_alphanumeric()) {
        if key.ends_with(|c: char| c.is_ascii_digit()) && word.starts_with(|c: char| c.is_ascii_digit()) {
            key.push('.');
        }
        key.extend(word.chars().flat_map(char::to_lowercase));
    }
    key
}

/// Maps paths to indexes, with the same fuzzy matching as other authoring tools.
#[derive(Debug, Clone, Default)]
pub(crate) struct PathIndex {
    exact: FxHashMap<String, usize>,
    /// Every suffix of every path, with [`to_fuzzy_key`] applied to each component. Full paths start with `/`.
    suffixes: FxHashMap<String, usize>,
}

impl PathIndex {
    pub(crate) fn add(&mut self, path: &str, index: usize) {
        self.exact.entry(path.into()).or_insert(index);
        let key = format!("/{}", Self::to_path_key(path));
        for (offset, _) in key.match_indices('/') {
            self.suffixes.entry(key[offset + 1..].into()).or_insert(index);
        }
        self.suffixes.entry(key).or_insert(index);
    }

    fn to_path_key(path: &str) -> String {
        let components = path.split('/').filter(|component| !matches!(*component, "" | "." | ".."));
        let key = |component: &str| {
            Some(to_fuzzy_key(component)).filter(|key| !key.is_empty()).unwrap_or_else(|| component.into())
        };
        components.map(key).collect::<Vec<_>>().join("/")
    }

    /// Resolves `path` relative to the directory of `base_path`. Unless it starts with `./` or `../`, falls back to
    /// the root and then to a suffix match.
    pub(crate) fn find(&self, path: &str, base_path: &str) -> Option<usize> {
        let is_relative = path.starts_with("./") || path.starts_with("../");
        // MkDocs serves each page as a directory, so a link without an extension may start one level deeper.
        let alternate_base = if is_relative { format!("{base_path}/") } else { String::new() };
        let paths = [join_path(base_path, path), join_path(&alternate_base, path)];
        let find_fuzzy = |path: &String| self.suffixes.get(&format!("/{}", Self::to_path_key(path)));
        let path_match = paths.iter().find_map(|path| self.exact.get(path).or_else(|| find_fuzzy(path)));
        path_match.or_else(|| self.suffixes.get(&Self::to_path_key(path)).filter(|_| !is_relative)).copied()
    }
}

/// Resolves `path` in the file `base_path` to a root-relative path, which starts with `..` if it is outside the root.
pub(crate) fn join_path(base_path: &str, path: &str) -> String {
    let directory = if path.starts_with('/') {
        ""
    } else {
        base_path.rsplit_once('/').map_or("", |(directory, _)| directory)
    };
    let mut components = Vec::new();
    for component in directory.split('/').chain(path.split('/')) {
        match component {
            "" | "." => {}
            ".." if components.pop_if(|last| *last != "..").is_some() => {}
            _ => components.push(component),
        }
    }
    components.join("/")
}
