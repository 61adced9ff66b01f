//! Decides which of a book's files may be published.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::gitignore::{IgnoreRules, IgnoreScope, OUTER_GITIGNORE};
use super::notes::{is_agent_instructions_name, is_drafts_directory, is_notes_name, is_repository_name};
use crate::book::{Settings, strip_markdown_extension};
use crate::data::{Spanned, is_settings_file};
use crate::finding::Finding;
use crate::source::{SourceDirectory, Sources, normalize_path};

/// Why a file is not published.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OmissionReason {
    /// `exclude` names it or one of its directories.
    Excluded,
    /// Its front matter marks it as a draft.
    Draft,
    /// It belongs to an audience that the target does not include.
    Restricted,
    /// Its front matter cannot be parsed, so it may be a draft.
    InvalidFrontMatter,
    /// The `exclude` of `book.yaml` has an error, and may be meant to name the file.
    InvalidSettings,
    /// A table of contents such as `SUMMARY.md` lists it only in a comment.
    CommentedOut,
    /// It is a partial, which another tool publishes only where a page includes it.
    Partial,
    /// The settings of Quarto, MkDocs or Hugo leave it out.
    Unlisted,
    /// It is a template or a drawing of an editor's plug-in.
    PluginFile,
    /// It is in a `_drafts` directory.
    DraftsDirectory,
    /// A `.gitignore` matches it.
    GitIgnored,
    /// Its name, or that of one of its directories, marks notes.
    Notes,
    /// It is named as a copy of the file beside it.
    Copy,
    /// It describes the repository, as `README.md` beside `text/` does.
    Repository,
    /// It is in a directory that has its own `book.yaml`.
    OtherBook,
    /// It is a hidden sheet, row or column of a workbook.
    Hidden,
    /// It is data, settings or a template.
    Source,
}

impl OmissionReason {
    /// The reason as a phrase that follows "it is".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Excluded => "under `exclude`",
            Self::Draft => "a draft",
            Self::Restricted => "restricted to an audience",
            Self::InvalidFrontMatter => "a chapter with invalid front matter",
            Self::InvalidSettings => "withheld until book.yaml is valid",
            Self::CommentedOut => "commented out of the table of contents",
            Self::Partial => "a partial",
            Self::Unlisted => "not a page of its site generator",
            Self::PluginFile => "a plug-in's template or drawing",
            Self::DraftsDirectory => "in `_drafts/`",
            Self::GitIgnored => "git-ignored",
            Self::Notes => "named as notes",
            Self::Copy => "named as a copy",
            Self::Repository => "a repository file",
            Self::OtherBook => "in another book",
            Self::Hidden => "hidden in a workbook",
            Self::Source => "a data, settings or template file",
        }
    }

    /// Whether listing the file under `chapters` publishes it.
    pub fn is_overridable(self) -> bool {
        use OmissionReason::*;
        matches!(
            self,
            CommentedOut
                | Partial
                | Unlisted
                | PluginFile
                | DraftsDirectory
                | GitIgnored
                | Notes
                | Copy
                | Repository
                | OtherBook
        )
    }
}

/// Decides whether a file is published, using only the settings and the files in the book's directory.
#[derive(Debug, Default)]
pub struct FileFilter {
    excluded_paths: PathSet,
    listed_paths: PathSet,
    ignore_rules: IgnoreRules,
    /// The normalized paths of the subdirectories that contain a `book.yaml`.
    nested_books: FxHashSet<String>,
    /// Omission reasons that cannot be derived from the path, keyed by normalized path.
    reasons_by_path: FxHashMap<String, OmissionReason>,
    /// The directory or single file that contains the whole manuscript. Its name is exempt from notes detection.
    manuscript_path: String,
    /// The target of each symbolic link to another path in the book, keyed by the normalized path of the link.
    symlink_targets: FxHashMap<String, String>,
    has_text_directory: bool,
    /// Whether the book has any Markdown that could be a chapter, published or not.
    pub(super) has_prose: bool,
    /// Whether `exclude` is invalid, in which case every chapter is omitted.
    withholds_chapters: bool,
    /// The omitted chapters and data files, keyed by the path that the reason applies to.
    omitted_paths: FxHashMap<String, OmissionReason>,
}

/// The paths of `chapters` or of `exclude`.
#[derive(Debug, Default)]
struct PathSet {
    names: FxHashSet<String>,
    /// The paths without a Markdown extension. `maps.md` does not match the images in `maps/`.
    asset_names: FxHashSet<String>,
}

impl PathSet {
    fn new(paths: &[Spanned<String>]) -> Self {
        let asset_paths = paths.iter().filter(|path| strip_markdown_extension(path).is_none());
        Self {
            names: paths.iter().map(|path| get_setting_name(path)).collect(),
            asset_names: asset_paths.map(|path| get_setting_name(path)).collect(),
        }
    }

    /// Whether the set contains `prefix`, the path of a file or of one of its ancestor directories.
    fn contains(&self, prefix: &str, is_markdown: bool) -> bool {
        let names = if is_markdown { &self.names } else { &self.asset_names };
        if names.is_empty() {
            return false;
        }
        let name = get_setting_name(prefix);
        // The names `data` and `templates` match only chapters, never the source directories.
        !is_source_directory(&name) && names.contains(&name)
            || name.strip_prefix("text/").is_some_and(|name| names.contains(name))
            || strip_markdown_extension(prefix).is_some() && names.contains(&name)
    }
}

impl FileFilter {
    /// Builds the filter. Pass `withholds_chapters` as true if the `exclude` setting in `book.yaml` is invalid.
    pub(crate) fn new(
        source_directory: &SourceDirectory,
        settings: &Settings,
        withholds_chapters: bool,
    ) -> Self {
        let nested_books = source_directory.files().iter().filter_map(|path| {
            let (directory, name) = path.rsplit_once('/')?;
            (is_settings_file(name, "book") && !directory.eq_ignore_ascii_case("text"))
                .then(|| normalize_path(directory))
        });
        let copies = source_directory.skipped().iter().filter(|skipped| skipped.is_copy);
        let list_prose_paths = || source_directory.files().iter().filter(|path| Self::is_prose(path));
        let mut filter = Self {
            excluded_paths: PathSet::new(&settings.exclude),
            listed_paths: PathSet::new(&settings.chapters),
            ignore_rules: IgnoreRules::load(source_directory),
            nested_books: nested_books.collect(),
            reasons_by_path: copies.map(|copy| (normalize_path(&copy.path), OmissionReason::Copy)).collect(),
            manuscript_path: find_manuscript_path(source_directory, settings).unwrap_or_default().into(),
            symlink_targets: source_directory
                .list_symlinks()
                .iter()
                .map(|(link, target)| (normalize_path(link), target.clone()))
                .collect(),
            has_text_directory: list_prose_paths().any(|path| path.to_lowercase().starts_with("text/")),
            has_prose: list_prose_paths().next().is_some(),
            withholds_chapters,
            omitted_paths: FxHashMap::default(),
        };
        let skipped_paths = source_directory.skipped().iter().map(|skipped| &skipped.path);
        let is_content = |path: &&String| Self::is_prose(path) || get_source_directory(path).is_some();
        let omissions =
            source_directory.files().iter().chain(skipped_paths).filter(is_content).filter_map(|path| {
                let (reason, length) = filter.find_omission(path)?;
                Some((path[..path.len().min(length + 1)].to_owned(), reason))
            });
        filter.omitted_paths = omissions.collect();
        filter
    }

    /// Whether `path` is Markdown outside `data/` and `templates/`, and so can be a chapter.
    pub(crate) fn is_prose(path: &str) -> bool {
        strip_markdown_extension(path).is_some() && get_source_directory(path).is_none()
    }

    /// Returns `source_directory` without its omitted files. The settings files are always retained.
    pub(crate) fn filter_directory(&self, source_directory: &SourceDirectory) -> SourceDirectory {
        source_directory.filter_files(|path| is_any_settings_file(path) || self.get_omission(path).is_none())
    }

    /// Returns the reason why the file at `path`, relative to the book's directory, is not published.
    pub fn get_omission(&self, path: &str) -> Option<OmissionReason> {
        self.find_omission(path).map(|(reason, _)| reason)
    }

    /// Returns the reason why the file at `path` must not be copied to the site as a link target.
    pub(crate) fn get_download_omission(&self, path: &str) -> Option<OmissionReason> {
        let is_source = || {
            self.is_source(path) || self.resolve_symlinks(path).is_some_and(|target| self.is_source(&target))
        };
        self.get_omission(path).or_else(|| is_source().then_some(OmissionReason::Source))
    }

    /// Whether a git ignore rule matches the file at `path` or one of its directories, even if `chapters` lists it.
    pub fn is_git_ignored(&self, path: &str) -> bool {
        let mut directories = path.match_indices('/').map(|(index, _)| &path[..index]);
        self.ignore_rules.find_match(path, false).is_some()
            || directories.any(|directory| self.ignore_rules.find_match(directory, true).is_some())
    }

    /// Whether `chapters` lists the file at `path` itself.
    pub(crate) fn is_listed(&self, path: &str) -> bool {
        self.listed_paths.contains(path, Self::is_prose(path))
    }

    /// Records a `reason` that depends on the content of the file at `path`.
    pub(crate) fn omit_file(&mut self, path: &str, reason: OmissionReason) {
        self.reasons_by_path.insert(normalize_path(path), reason);
        self.omitted_paths.insert(path.into(), reason);
    }

    /// Publishes the file at `path` as if `chapters` listed it.
    pub(crate) fn include_file(&mut self, path: &str) {
        self.listed_paths.names.insert(get_setting_name(path));
        self.omitted_paths.remove(path);
    }

    /// Records that a collection reads the file at `path`, which may be outside `data/`.
    pub(crate) fn add_data_file(&mut self, path: &str) {
        self.reasons_by_path.entry(normalize_path(path)).or_insert(OmissionReason::Source);
    }

    /// Reports each omitted chapter, data file or template that a copy of the book's directory would publish.
    pub(crate) fn report_outer_ignore_rules(&self, sources: &Sources, findings: &mut Vec<Finding>) {
        for (path, _) in self.list_omitted_paths().filter(|(_, reason)| *reason == OmissionReason::GitIgnored)
        {
            let scope = self.ignore_rules.find_match(path.trim_end_matches('/'), path.ends_with('/'));
            if scope == Some(IgnoreScope::Outer) {
                let message = format!("{path} is git-ignored only by a rule outside the book's directory");
                let help = "to keep it private in every copy of the book, match it in a `.gitignore` inside the book; \
                    to publish it, list it under `chapters`";
                findings.push(
                    OUTER_GITIGNORE
                        .create_finding(sources.add_file(path, "").span(), message)
                        .with_help(help),
                );
            }
        }
    }

    pub(super) fn list_omitted_paths(&self) -> impl Iterator<Item = (&str, OmissionReason)> {
        self.omitted_paths.iter().map(|(path, reason)| (path.as_str(), *reason))
    }

    /// [`Self::find_path_omission`] for `path`, or else for the target of the symbolic links on it.
    fn find_omission(&self, path: &str) -> Option<(OmissionReason, usize)> {
        use OmissionReason::{Copy, OtherBook, Repository};
        self.find_path_omission(path).or_else(|| {
            let (reason, _) = self.find_path_omission(&self.resolve_symlinks(path)?)?;
            // A link to a file that is not private, such as `README.md`, is a request to publish it.
            let is_requested = matches!(reason, Copy | OtherBook | Repository)
                || reason.is_overridable() && self.is_listed(path);
            (!is_requested).then_some((reason, path.len()))
        })
    }

    /// Returns `path` with its symbolic links resolved, or `None` if it contains none.
    fn resolve_symlinks(&self, path: &str) -> Option<String> {
        if self.symlink_targets.is_empty() {
            return None;
        }
        let resolved_path = path.split('/').fold(String::new(), |parent, name| {
            let prefix = if parent.is_empty() { name.to_owned() } else { format!("{parent}/{name}") };
            self.symlink_targets.get(&normalize_path(&prefix)).cloned().unwrap_or(prefix)
        });
        (resolved_path != path).then_some(resolved_path)
    }

    /// Returns the omission reason for `path`, and the length of the prefix that it applies to. Listing a prefix
    /// under `chapters` overrides only the reasons found up to that prefix, so `text/` does not publish
    /// `text/_drafts/`.
    fn find_path_omission(&self, path: &str) -> Option<(OmissionReason, usize)> {
        let is_markdown = Self::is_prose(path);
        if is_markdown && self.withholds_chapters {
            return Some((OmissionReason::InvalidSettings, path.len()));
        }
        let recorded_reason = self.reasons_by_path.get(&normalize_path(path)).copied();
        let mut omission = None;
        for length in path.match_indices('/').map(|(index, _)| index).chain([path.len()]) {
            let (prefix, is_directory) = (&path[..length], length < path.len());
            if self.excluded_paths.contains(prefix, is_markdown) {
                return Some((OmissionReason::Excluded, length));
            }
            if self.listed_paths.contains(prefix, is_markdown) {
                omission = None;
            } else if omission.is_none() {
                let reason = self.classify_prefix(prefix, is_directory, is_markdown);
                let is_copy = !is_directory && recorded_reason == Some(OmissionReason::Copy);
                omission = reason.or(recorded_reason.filter(|_| is_copy)).map(|reason| (reason, length));
            }
        }
        let is_draft = |reason: &OmissionReason| {
            matches!(
                reason,
                OmissionReason::Draft
                    | OmissionReason::Restricted
                    | OmissionReason::InvalidFrontMatter
                    | OmissionReason::CommentedOut
                    | OmissionReason::Partial
                    | OmissionReason::Unlisted
                    | OmissionReason::PluginFile
            )
        };
        omission.or(recorded_reason.filter(is_draft).map(|reason| (reason, path.len())))
    }

    /// Returns the omission reason implied by the last component of `prefix`.
    fn classify_prefix(&self, prefix: &str, is_directory: bool, is_markdown: bool) -> Option<OmissionReason> {
        let (parent, name) = prefix.rsplit_once('/').unwrap_or(("", prefix));
        let stem = strip_markdown_extension(name).filter(|_| !is_directory).unwrap_or(name);
        let is_top_level = parent.is_empty() || parent.eq_ignore_ascii_case("text");
        Some(match () {
            _ if is_directory && is_drafts_directory(name) => OmissionReason::DraftsDirectory,
            _ if self.ignore_rules.find_match(prefix, is_directory).is_some() => OmissionReason::GitIgnored,
            _ if !is_markdown => return None,
            _ if is_directory && self.nested_books.contains(&normalize_path(prefix)) => {
                OmissionReason::OtherBook
            }
            _ if prefix != self.manuscript_path && is_notes_name(stem, is_top_level) => OmissionReason::Notes,
            _ if !is_directory && prefix != self.manuscript_path && is_agent_instructions_name(stem) => {
                OmissionReason::Repository
            }
            _ if self.has_text_directory
                && parent.is_empty()
                && !is_directory
                && is_repository_name(stem) =>
            {
                OmissionReason::Repository
            }
            _ => return None,
        })
    }

    /// Whether `path` is a data, settings or template file of this book or of a nested book. Images and PDFs in the
    /// data and template directories are not sources.
    fn is_source(&self, path: &str) -> bool {
        let path = normalize_path(path);
        let nested_paths =
            self.nested_books.iter().filter_map(|book| path.strip_prefix(book)?.strip_prefix('/'));
        let mime_type = mime_guess::from_path(&path).first_or_octet_stream();
        let is_media = mime_type.type_() == "image" || mime_type.subtype() == "pdf";
        self.reasons_by_path.contains_key(&path)
            || nested_paths
                .chain([path.as_str()])
                .any(|path| is_any_settings_file(path) || get_source_directory(path).is_some() && !is_media)
    }
}

/// The file of a single-file book, or the top directory that contains all the Markdown of a book without cards.
fn find_manuscript_path<'a>(source_directory: &'a SourceDirectory, settings: &Settings) -> Option<&'a str> {
    let mut paths = source_directory.files().iter().filter(|path| FileFilter::is_prose(path));
    let first_path = paths.next()?;
    if source_directory.is_single_file() {
        return Some(first_path);
    }
    let (directory, _) = first_path.split_once('/')?;
    let is_common_directory =
        paths.all(|path| path.split_once('/').is_some_and(|(top_directory, _)| top_directory == directory));
    (is_common_directory && !settings.has_printables).then_some(directory)
}

fn is_any_settings_file(path: &str) -> bool {
    ["book", "rules"].iter().any(|stem| is_settings_file(path, stem))
}

fn is_source_directory(name: &str) -> bool {
    ["data", "templates"].iter().any(|directory| name.eq_ignore_ascii_case(directory))
}

fn get_source_directory(path: &str) -> Option<&str> {
    path.split_once('/')
        .map(|(top_directory, _)| top_directory)
        .filter(|top_directory| is_source_directory(top_directory))
}

/// Returns `path` in the form used to match `chapters` and `exclude`: normalized, without a Markdown extension.
pub(crate) fn get_setting_name(path: &str) -> String {
    let path = normalize_path(path);
    let path = path.trim_matches('/');
    strip_markdown_extension(path).unwrap_or(path).to_owned()
}

/// Returns the names by which the settings can refer to `path`, most specific first: the path and its ancestor
/// directories, each with and without `text/`.
pub(crate) fn list_setting_names(path: &str) -> Vec<String> {
    let path = get_setting_name(path);
    let lengths = [path.len()].into_iter().chain(path.rmatch_indices('/').map(|(index, _)| index));
    let prefixes = lengths.map(|length| &path[..length]);
    prefixes.flat_map(|path| [Some(path), path.strip_prefix("text/")]).flatten().map(str::to_owned).collect()
}
