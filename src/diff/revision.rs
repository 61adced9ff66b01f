//! One side of a comparison: a path on the disk, or a git revision.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::pipeline::{Error, Shelf, find_default_path};
use crate::resolve::Book;
use crate::source::{FileProvider, GitError, GitRepository, GitRevision};

/// The books of one version.
#[derive(Debug)]
pub struct Version {
    /// Its books.
    pub shelf: Shelf,
    git_source: Option<GitSource>,
}

#[derive(Debug)]
struct GitSource {
    /// The revision as given on the command line.
    revision: String,
    work_tree: PathBuf,
    provider: Arc<GitRevision>,
}

/// A file or a submodule whose content in a revision is unknown.
#[derive(Debug, Clone, Serialize)]
pub struct UncomparedFile {
    /// The revision as given on the command line.
    pub revision: String,
    /// The path from the top of the repository.
    pub path: String,
    /// The reason, as a lower-case clause.
    pub reason: String,
}

impl Version {
    /// Opens both sides. A side that is no path is a revision, or `REVISION:PATH`. Without a path it has the
    /// other side's path, or else the default one.
    pub fn open_pair(old: &str, new: &str) -> Result<(Self, Self), Error> {
        let find_path = |version_spec: &str| match version_spec {
            "." => Some(find_default_path()),
            _ => Some(PathBuf::from(version_spec)).filter(|path| path.exists()),
        };
        let book_path = find_path(new).or(find_path(old)).unwrap_or_else(find_default_path);
        let open_side = |version_spec| match find_path(version_spec) {
            Some(path) => Ok(Self { shelf: Shelf::open(&path)?, git_source: None }),
            None => Self::open_revision(version_spec, &book_path),
        };
        Ok((open_side(old)?, open_side(new)?))
    }

    fn open_revision(version_spec: &str, book_path: &Path) -> Result<Self, Error> {
        let canonicalize = |path: &Path| path.canonicalize().map_err(Error::wrap_io("read", path));
        let explain_failure = |error| match error {
            GitError::Io(source) => Error::wrap_io("run", "git")(source),
            GitError::Failed(message) => Error::InvalidRequest(format!(
                "`{version_spec}` is neither a directory nor a git revision ({message})"
            )),
        };
        let book_path = canonicalize(book_path)?;
        let directory = book_path.parent().filter(|_| book_path.is_file()).unwrap_or(&book_path);
        let repository = GitRepository::discover(directory).map_err(explain_failure)?;
        let work_tree = repository.work_tree().to_owned();
        let (revision, path_argument) = split_revision(version_spec);
        let path = match path_argument {
            None => book_path.clone(),
            Some(path) if matches!(path.split('/').next(), Some("." | "..")) => {
                canonicalize(".".as_ref())?.join(path)
            }
            Some(path) => work_tree.join(path),
        };
        let provider = Arc::new(GitRevision::open(repository, revision).map_err(explain_failure)?);
        if !provider.canonicalize(&path).is_ok_and(|path| path.starts_with(&work_tree)) {
            let path = path.strip_prefix(&work_tree).unwrap_or(&path).display();
            return Err(Error::InvalidRequest(format!(
                "`{revision}` has no {path}; if it was elsewhere then, write `{revision}:PATH`"
            )));
        }
        let shelf = Shelf::open_in(provider.clone(), &path)?;
        Ok(Self { shelf, git_source: Some(GitSource { revision: revision.into(), work_tree, provider }) })
    }

    /// The files requested so far whose content is unavailable in the revision.
    pub fn list_uncompared_files(&self) -> Vec<UncomparedFile> {
        let Some(GitSource { revision, work_tree, provider }) = &self.git_source else { return Vec::new() };
        let files = provider.get_unavailable_files().into_iter().map(|file| UncomparedFile {
            revision: revision.clone(),
            path: file.path.strip_prefix(work_tree).unwrap_or(&file.path).display().to_string(),
            reason: file.reason,
        });
        files.collect()
    }

    /// The files that `other_book` publishes although git ignores them, and that `book` in this revision lacks.
    pub fn list_ignored_files(&self, book: &Book, other_book: &Book) -> Vec<UncomparedFile> {
        let Some(GitSource { revision, work_tree, .. }) = &self.git_source else { return Vec::new() };
        let root = other_book.directory.root();
        let is_absent =
            |path: &&String| other_book.file_filter.is_git_ignored(path) && !book.directory.is_file(path);
        let files = other_book.directory.files().iter().filter(is_absent).map(|path| UncomparedFile {
            revision: revision.clone(),
            path: root.strip_prefix(work_tree).unwrap_or(root).join(path).display().to_string(),
            reason: "git ignores it, so its content is reported as added or removed".into(),
        });
        files.collect()
    }
}

/// Splits `REVISION:PATH` as git does: at the first colon outside braces, and nowhere in `:/message`.
fn split_revision(version_spec: &str) -> (&str, Option<&str>) {
    let mut brace_depth = 0_usize;
    let separator_index = version_spec.bytes().position(|byte| {
        match byte {
            b'{' => brace_depth += 1,
            b'}' => brace_depth = brace_depth.saturating_sub(1),
            _ => {}
        }
        byte == b':' && brace_depth == 0
    });
    match separator_index {
        None | Some(0) => (version_spec, None),
        Some(index) => (&version_spec[..index], Some(&version_spec[index + 1..])),
    }
}
