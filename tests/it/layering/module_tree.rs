//! The modules of a crate, with the names that each defines and the paths that it refers to.
//!
//! Works on tokens rather than a syntax tree, so that paths in macro arguments count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Segments from the crate root, without `crate`.
pub(super) type ModulePath = Vec<String>;

const ITEM_KEYWORDS: [&str; 7] = ["const", "enum", "fn", "static", "struct", "trait", "type"];

#[derive(Default)]
pub(super) struct ModuleTree(BTreeMap<ModulePath, Module>);

#[derive(Default)]
struct Module {
    definitions: BTreeSet<String>,
    /// Each name that a module-level `use` binds, and its path as written. A glob's name is `*`.
    imports: Vec<(String, Vec<String>)>,
    /// Every path in the module, as written.
    references: Vec<Vec<String>>,
}

impl ModuleTree {
    /// Follows the `mod` declarations from `lib.rs`, omitting items marked `#[cfg(test)]`.
    pub(super) fn load(source_directory: &Path) -> Self {
        let mut tree = Self::default();
        tree.add_module(source_directory, Vec::new(), read_tokens(&source_directory.join("lib.rs")));
        tree
    }

    fn add_module(&mut self, directory: &Path, path: ModulePath, stream: TokenStream) {
        let mut module = Module::default();
        let tokens = strip_test_items(stream);
        let mut remaining = &tokens[..];
        while let [first, rest @ ..] = remaining {
            remaining = match (first, rest) {
                (TokenTree::Ident(keyword), [TokenTree::Ident(name), body, rest @ ..])
                    if keyword == "mod" =>
                {
                    let child_directory = directory.join(name.to_string());
                    let stream = match body {
                        TokenTree::Group(group) => group.stream(),
                        _ if child_directory.join("mod.rs").exists() => {
                            read_tokens(&child_directory.join("mod.rs"))
                        }
                        _ => read_tokens(&child_directory.with_extension("rs")),
                    };
                    self.add_module(&child_directory, [&path[..], &[name.to_string()]].concat(), stream);
                    rest
                }
                (TokenTree::Ident(keyword), _) if keyword == "use" => {
                    let mut imports = Vec::new();
                    let rest = parse_use_tree(rest, Vec::new(), &mut imports);
                    module.references.extend(imports.iter().map(|(_, path)| path.clone()));
                    module.imports.extend(imports);
                    rest
                }
                (TokenTree::Ident(keyword), [TokenTree::Ident(name), ..])
                    if ITEM_KEYWORDS.iter().any(|expected| keyword == expected) =>
                {
                    module.definitions.insert(name.to_string());
                    rest
                }
                _ => collect_references(remaining, &mut module.references),
            };
        }
        self.0.insert(path, module);
    }

    /// Each module, paired with the absolute form of each path in it that points into this crate.
    pub(super) fn list_references(&self) -> impl Iterator<Item = (&ModulePath, Vec<String>)> {
        self.0.iter().flat_map(move |(importer, module)| {
            module
                .references
                .iter()
                .filter_map(move |path| Some((importer, self.to_absolute(importer, path)?)))
        })
    }

    fn to_absolute(&self, importer: &[String], path: &[String]) -> Option<Vec<String>> {
        let mut absolute = importer.to_vec();
        let is_child = self.0.contains_key(&[importer, &path[..1]].concat());
        if !is_child && !matches!(path[0].as_str(), "crate" | "super" | "self") {
            return None;
        }
        for segment in path {
            match segment.as_str() {
                "crate" => absolute.clear(),
                "super" => drop(absolute.pop()),
                "self" | "*" => {}
                _ => absolute.push(segment.clone()),
            }
        }
        (!absolute.is_empty()).then_some(absolute)
    }

    /// The module that defines the item at the absolute `path`, following re-exports.
    pub(super) fn find_defining_module(&self, path: &[String]) -> Option<ModulePath> {
        self.resolve_path(path, &mut BTreeSet::new())
    }

    /// `visited` ends the search when glob imports form a cycle.
    fn resolve_path(&self, path: &[String], visited: &mut BTreeSet<Vec<String>>) -> Option<ModulePath> {
        if !visited.insert(path.to_vec()) {
            return None;
        }
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth]))?;
        let (module_path, item_path) = path.split_at(depth);
        let module = &self.0[module_path];
        let Some(name) = item_path.first().filter(|name| !module.definitions.contains(*name)) else {
            return Some(module_path.to_vec());
        };
        module.imports.iter().find_map(|(binding, source)| {
            let suffix = match binding {
                _ if binding == name => &item_path[1..],
                _ if binding == "*" => item_path,
                _ => return None,
            };
            self.resolve_path(&[&self.to_absolute(module_path, source)?[..], suffix].concat(), visited)
        })
    }
}

fn read_tokens(path: &Path) -> TokenStream {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).parse().unwrap()
}

fn is_punctuation(token: &TokenTree, expected: char) -> bool {
    matches!(token, TokenTree::Punct(punctuation) if punctuation.as_char() == expected)
}

/// Removes each `#[cfg(test)]` and the item after it, which ends at a semicolon or a block.
fn strip_test_items(stream: TokenStream) -> Vec<TokenTree> {
    let mut retained = Vec::new();
    let mut tokens = stream.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_test_attribute = |next: &TokenTree| next.to_string().replace(' ', "") == "[cfg(test)]";
        if is_punctuation(&token, '#') && tokens.peek().is_some_and(is_test_attribute) {
            tokens.find(|token| match token {
                TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                _ => is_punctuation(token, ';'),
            });
        } else {
            retained.push(token);
        }
    }
    retained
}

/// Records the paths in the path or group at the start of `tokens`, and returns the tokens after it.
fn collect_references<'a>(tokens: &'a [TokenTree], references: &mut Vec<Vec<String>>) -> &'a [TokenTree] {
    match tokens {
        [TokenTree::Ident(_), first, second, ..]
            if is_punctuation(first, ':') && is_punctuation(second, ':') =>
        {
            let mut leaves = Vec::new();
            let rest = parse_use_tree(tokens, Vec::new(), &mut leaves);
            references.extend(leaves.into_iter().map(|(_, path)| path));
            rest
        }
        [TokenTree::Group(group), rest @ ..] => {
            let nested = strip_test_items(group.stream());
            let mut remaining = &nested[..];
            while !remaining.is_empty() {
                remaining = collect_references(remaining, references);
            }
            rest
        }
        _ => &tokens[1..],
    }
}

/// Parses `a::b`, `a::*`, `a as b` or `a::{…}` into bound names and paths, and returns the tokens after it.
fn parse_use_tree<'a>(
    tokens: &'a [TokenTree],
    mut prefix: Vec<String>,
    leaves: &mut Vec<(String, Vec<String>)>,
) -> &'a [TokenTree] {
    let rest = match tokens {
        [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
            for branch in Vec::from_iter(group.stream()).split(|token| is_punctuation(token, ',')) {
                if !branch.is_empty() {
                    parse_use_tree(branch, prefix.clone(), leaves);
                }
            }
            return rest;
        }
        [segment, rest @ ..] if matches!(segment, TokenTree::Ident(_)) || is_punctuation(segment, '*') => {
            prefix.push(segment.to_string());
            rest
        }
        _ => tokens,
    };
    match rest {
        [first, second, rest @ ..] if is_punctuation(first, ':') && is_punctuation(second, ':') => {
            parse_use_tree(rest, prefix, leaves)
        }
        [TokenTree::Ident(keyword), alias, rest @ ..] if keyword == "as" => {
            leaves.push((alias.to_string(), prefix));
            rest
        }
        _ => {
            let name = prefix.iter().rfind(|segment| *segment != "self").cloned();
            leaves.extend(name.map(|name| (name, prefix)));
            rest
        }
    }
}
