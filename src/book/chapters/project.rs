//! The settings of other tools that order chapters or leave them out: `_quarto.yml`, `mkdocs.yml`, `hugo.toml`,
//! Docusaurus' `_category_.json` and Nextra's `_meta.json`.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use crate::book::publish::{OmissionReason, get_setting_name};
use crate::book::{is_index_page, join_path, strip_markdown_extension};
use crate::data::{Node, NodeKind, parse_yaml};
use crate::finding::{BROKEN_LINK, Finding};
use crate::markup::ProjectTool;
use crate::source::{MappedText, SourceDirectory, Sources, Span};

/// The directories in which site generators keep files that are only included.
const PARTIAL_DIRECTORIES: [&str; 4] = ["includes", "snippets", "partials", "shared"];

/// What the settings of another tool declare. Empty if the book has none.
#[derive(Default)]
pub(super) struct ProjectSettings {
    pub(super) title: Option<String>,
    pub(super) tool: Option<ProjectTool>,
    /// The content of Quarto's `_variables.yml`.
    pub(super) variables: Node,
    /// The paths of the listed chapters, in order.
    pub(super) paths: Vec<String>,
    /// The titles of the parts that contain each listed chapter, by setting name.
    parts: FxHashMap<String, Vec<String>>,
    /// Whether the tool publishes only the listed chapters, as Quarto does in a book.
    is_exhaustive: bool,
    /// MkDocs' `docs_dir` or Hugo's `content`, with a final `/`.
    docs_prefix: String,
    /// MkDocs' `exclude_docs` and `draft_docs`.
    exclusions: Option<Gitignore>,
    /// The position and the title of each directory that declares them, by path.
    pub(super) categories: FxHashMap<String, (Option<f64>, Option<String>)>,
}

/// Reads the settings files of one book.
struct ProjectReader<'a> {
    directory: &'a SourceDirectory,
    sources: &'a Sources,
    findings: &'a mut Vec<Finding>,
    settings: ProjectSettings,
}

impl ProjectSettings {
    pub(super) fn load(directory: &SourceDirectory, sources: &Sources, findings: &mut Vec<Finding>) -> Self {
        let mut reader = ProjectReader { directory, sources, findings, settings: Self::default() };
        for path in directory.files() {
            let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
            match name {
                "_quarto.yml" | "_quarto.yaml" if parent.is_empty() => reader.read_quarto(path),
                "_variables.yml" if parent.is_empty() => {
                    reader.settings.variables = reader.read_keys(path, &[])
                }
                "mkdocs.yml" | "mkdocs.yaml" if parent.is_empty() => reader.read_mkdocs(path),
                "hugo.toml" | "hugo.yaml" | "hugo.yml" | "config.toml" if parent.is_empty() => {
                    reader.read_hugo(path)
                }
                "_category_.json" | "_category_.yml" | "_category_.yaml" => {
                    let root = reader.read_keys(path, &[]);
                    let get_text = |key| root.get(key).and_then(Node::as_text);
                    let position = get_text("position").and_then(|text| text.parse().ok());
                    reader
                        .settings
                        .categories
                        .insert(parent.into(), (position, get_text("label").map(Into::into)));
                }
                "_meta.json" => {
                    for (index, (key, value)) in reader.read_keys(path, &[]).pairs().iter().enumerate() {
                        let title = value.get("title").unwrap_or(value).as_text().map(Into::into);
                        reader
                            .settings
                            .categories
                            .insert(join_path(path, &key.text), (Some(index as f64), title));
                    }
                }
                _ => {}
            }
        }
        reader.settings
    }

    /// The titles of the parts that the settings put the chapter at `path` in.
    pub(super) fn get_parts(&self, path: &str) -> Option<&Vec<String>> {
        if self.parts.is_empty() { None } else { self.parts.get(&get_setting_name(path)) }
    }

    /// Returns why the other tool does not publish the file at `path` as a page.
    pub(super) fn get_omission(&self, path: &str) -> Option<OmissionReason> {
        let is_underscored = |name: &str| {
            name.starts_with('_') && !is_index_page(strip_markdown_extension(name).unwrap_or(name))
        };
        let hides_underscored =
            self.tool == Some(ProjectTool::Quarto) || path.ends_with(".qmd") || path.ends_with(".mdx");
        let is_excluded =
            |exclusions: &Gitignore| exclusions.matched_path_or_any_parents(path, false).is_ignore();
        if self.exclusions.as_ref().is_some_and(is_excluded) {
            Some(OmissionReason::Unlisted)
        } else if self.get_parts(path).is_some() {
            None
        } else if hides_underscored && path.split('/').any(is_underscored) || path.starts_with("_includes/") {
            Some(OmissionReason::Partial)
        } else {
            let is_outside = !path.starts_with(&self.docs_prefix) && !path.starts_with("text/");
            (self.is_exhaustive || is_outside).then_some(OmissionReason::Unlisted)
        }
    }

    /// Whether the file at `path`, which another file includes, is not also a chapter.
    pub(super) fn is_partial(&self, path: &str) -> bool {
        let has_partial_name =
            path.split('/').any(|name| name.starts_with('_') || PARTIAL_DIRECTORIES.contains(&name));
        self.get_parts(path).is_none() && (has_partial_name || !self.paths.is_empty())
    }
}

impl ProjectReader<'_> {
    /// Parses the top-level `keys` of the file at `path`, or all of it if `keys` is empty. Other keys may have tags
    /// that only their own tool can read.
    fn read_keys(&mut self, path: &str, keys: &[&str]) -> Node {
        let file = match self.directory.read_text(path, self.sources) {
            Ok(file) => file,
            Err(error) => {
                self.findings.push(Finding::from_read_error(path, &error, Span::DETACHED, self.sources));
                return Node::default();
            }
        };
        let text = MappedText::from_file(&file);
        let (mut end, mut is_selected) = (0, keys.is_empty());
        let ranges = text.text().split_inclusive('\n').filter_map(|line| {
            end += line.len();
            if !keys.is_empty() && line.starts_with(char::is_alphabetic) {
                is_selected = line.split_once(':').is_some_and(|(key, _)| keys.contains(&key));
            }
            is_selected.then(|| end - line.len()..end)
        });
        let mut findings = Vec::new();
        parse_yaml(&text.select_ranges(ranges), &mut findings).unwrap_or_else(|| {
            self.findings.append(&mut findings);
            Node::default()
        })
    }

    fn read_quarto(&mut self, path: &str) {
        self.settings.tool = Some(ProjectTool::Quarto);
        let root = self.read_keys(path, &["book"]);
        let Some(book) = root.get("book") else { return };
        self.settings.title = book.get("title").and_then(Node::as_text).map(Into::into);
        for list in ["chapters", "appendices"].into_iter().filter_map(|key| book.get(key)) {
            self.add_quarto_chapters(list, &[]);
        }
        self.settings.is_exhaustive = !self.settings.paths.is_empty();
    }

    fn add_quarto_chapters(&mut self, list: &Node, parts: &[String]) {
        for item in list.items() {
            let Some(part) = item.get("part") else {
                self.add_chapter(item.get("href").or(item.get("file")).unwrap_or(item), "", parts);
                continue;
            };
            // A part is a title, or a file that gives the title.
            let parts = [parts, &[part.as_text().unwrap_or_default().into()]].concat();
            self.add_chapter(item.get("href").unwrap_or(part), "", &parts);
            item.get("chapters").into_iter().for_each(|chapters| self.add_quarto_chapters(chapters, &parts));
        }
    }

    fn read_mkdocs(&mut self, path: &str) {
        self.settings.tool = Some(ProjectTool::MkDocs);
        let root = self.read_keys(path, &["site_name", "docs_dir", "nav", "exclude_docs", "draft_docs"]);
        let get_text = |key| root.get(key).and_then(Node::as_text);
        let docs_directory = join_path("", get_text("docs_dir").unwrap_or("docs"));
        self.settings.title = get_text("site_name").map(Into::into);
        let docs_prefix = format!("{docs_directory}/");
        if self.directory.files().iter().any(|path| path.starts_with(&docs_prefix)) {
            self.settings.docs_prefix = docs_prefix;
        }
        let mut builder = GitignoreBuilder::new(&docs_directory);
        let patterns = ["exclude_docs", "draft_docs"].into_iter().filter_map(get_text).flat_map(str::lines);
        patterns.for_each(|line| _ = builder.add_line(None, line.split(" #").next().unwrap_or(line).trim()));
        self.settings.exclusions = builder.build().ok();
        root.get("nav").into_iter().for_each(|nav| self.add_navigation(nav, &docs_directory, &[]));
    }

    /// Hugo publishes only `content/`. Its other Markdown is archetypes and the examples of themes.
    fn read_hugo(&mut self, path: &str) {
        const CONTENT_PREFIX: &str = "content/";
        let is_content =
            |path: &String| path.starts_with(CONTENT_PREFIX) && strip_markdown_extension(path).is_some();
        if !self.directory.files().iter().any(is_content) {
            return;
        }
        let Ok(file) = self.directory.read_text(path, self.sources) else { return };
        let mut top_level_lines = file.text.lines().take_while(|line| !line.starts_with('['));
        let title = top_level_lines
            .find_map(|line| line.strip_prefix("title")?.trim_start().strip_prefix(['=', ':']));
        self.settings.title = title.map(str::trim).and_then(|title| match title.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split_once(&title[..1]).map(|(title, _)| title.into()),
            None => Some(title.into()),
        });
        self.settings.docs_prefix = CONTENT_PREFIX.into();
    }

    fn add_navigation(&mut self, list: &Node, docs_directory: &str, parts: &[String]) {
        for item in list.items() {
            self.add_chapter(item, docs_directory, parts);
            for (title, value) in item.pairs() {
                match value.kind {
                    NodeKind::List(_) => self.add_navigation(
                        value,
                        docs_directory,
                        &[parts, &[title.text.to_string()]].concat(),
                    ),
                    _ => self.add_chapter(value, docs_directory, parts),
                }
            }
        }
    }

    /// Lists the chapter that `node` names, if it is the path of a Markdown file relative to `base_directory`.
    fn add_chapter(&mut self, node: &Node, base_directory: &str, parts: &[String]) {
        let Some(name) =
            node.as_text().filter(|name| strip_markdown_extension(name).is_some() && !name.contains("://"))
        else {
            return;
        };
        let path = join_path(&format!("{base_directory}/"), name.trim_start_matches('/'));
        if self.directory.find_file(&path).is_none() {
            self.findings
                .push(BROKEN_LINK.create_finding(node.span, format!("the book has no file `{path}`")));
        }
        self.settings.parts.entry(get_setting_name(&path)).or_insert_with(|| parts.to_vec());
        self.settings.paths.push(path);
    }
}
