//! A book's source directory, through which Rulesmith reads all of an author's files.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::listing::{FileListing, SkippedFile};
use super::{Disk, FileProvider, FileType, MemoryFiles, SourceFile, Sources, Span, limits, normalize_path};

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The path does not exist.
    #[error("the file does not exist")]
    Missing,
    /// The path, or a symbolic link in it, resolves outside the book or its shelf.
    #[error("the path is outside the book's directory")]
    Outside,
    /// The path, or a symbolic link in it, resolves to a hidden entry, such as `.env` or `.git/config`.
    #[error("the path is hidden, or is in a hidden directory")]
    Hidden,
    /// The file is larger than [`limits::MAX_FILE_BYTES`].
    #[error("the file size exceeds the limit of {} MB", limits::MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The bytes are not Unicode text. The span is the first character that failed to decode.
    #[error("invalid UTF-8 character; save the file as UTF-8")]
    NotUnicode(Span),
    /// Any other I/O error.
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            io::ErrorKind::FileTooLarge => Self::TooLarge,
            _ => Self::Io(error),
        }
    }
}

/// A file of git ignore patterns.
#[derive(Debug, Clone)]
pub struct IgnoreFile {
    /// The absolute path of the directory that its patterns are relative to.
    pub directory: PathBuf,
    /// Its content.
    pub text: String,
    /// Whether it is outside the book's directory or in `.git`, so that a copy of the book lacks it.
    pub is_outer: bool,
}

/// The directory of one book, with its file listing.
#[derive(Debug, Clone)]
pub struct SourceDirectory {
    provider: Arc<dyn FileProvider>,
    root: PathBuf,
    /// No file outside this directory is read. It is the shelf if there is one, otherwise `root`.
    boundary: PathBuf,
    listing: FileListing,
    is_single_file: bool,
}

impl SourceDirectory {
    /// The file that marks a directory as Rulesmith's output, and lists the files written there.
    pub const OUTPUT_MARKER: &str = ".rulesmith-output";

    /// Lists the book at `root` on the disk, which may read anything inside `boundary`.
    pub fn open(root: &Path, boundary: &Path) -> io::Result<Self> {
        Self::open_in(Arc::new(Disk), root, boundary)
    }

    /// Lists the book at `root` in `provider`, which may read anything inside `boundary`.
    pub fn open_in(provider: Arc<dyn FileProvider>, root: &Path, boundary: &Path) -> io::Result<Self> {
        let (root, boundary) = (provider.canonicalize(root)?, provider.canonicalize(boundary)?);
        Ok(Self {
            listing: FileListing::scan_directory(&*provider, &root, &boundary)?,
            provider,
            root,
            boundary,
            is_single_file: false,
        })
    }

    /// Lists a book from the in-memory `files`.
    pub fn open_in_memory(files: MemoryFiles) -> io::Result<Self> {
        let root = Path::new(MemoryFiles::ROOT);
        Self::open_in(Arc::new(files), root, root)
    }

    /// Creates a book whose only chapter is `path` in `provider`. Its images are read from the parent directory.
    pub fn from_single_file(provider: Arc<dyn FileProvider>, path: &Path) -> io::Result<Self> {
        let path = provider.canonicalize(path)?;
        let root = path.parent().unwrap_or(&path).to_owned();
        let files = path.file_name().map(|name| name.to_string_lossy().into_owned()).into_iter().collect();
        Ok(Self {
            provider,
            boundary: root.clone(),
            root,
            listing: FileListing { files, ..FileListing::default() },
            is_single_file: true,
        })
    }

    /// Returns a copy with an empty listing, which represents a book that does not exist yet.
    pub fn without_files(&self) -> Self {
        Self { listing: FileListing::default(), ..self.clone() }
    }

    /// The same directory, listing only the files that satisfy `predicate`.
    pub fn filter_files(&self, predicate: impl Fn(&str) -> bool) -> Self {
        let mut filtered = self.clone();
        filtered.listing.files.retain(|path| predicate(path));
        filtered
    }

    /// Whether the book is one Markdown file, named on the command line.
    pub fn is_single_file(&self) -> bool {
        self.is_single_file
    }

    /// The canonical path of the book's directory in its provider, which need not be the disk.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The book's files, as `/`-separated paths relative to the root. Hidden files, editor backups and output
    /// directories are omitted.
    pub fn files(&self) -> &[String] {
        &self.listing.files
    }

    /// The entries that may be intended as content but are omitted from [`files`](Self::files).
    pub fn skipped(&self) -> &[SkippedFile] {
        &self.listing.skipped
    }

    /// Each symbolic link whose target is inside the book, with that target. Both are paths from the root.
    pub fn list_symlinks(&self) -> &[(String, String)] {
        &self.listing.symlinks
    }

    /// Returns the listed file that equals `requested_path`, exactly or after [`normalize_path`].
    pub fn find_file(&self, requested_path: &str) -> Option<&str> {
        let (iter_files, normalized_path) =
            (|| self.files().iter().map(String::as_str), normalize_path(requested_path));
        iter_files()
            .find(|path| *path == requested_path)
            .or_else(|| iter_files().find(|path| normalize_path(path) == normalized_path))
    }

    /// Returns the canonical form of the root-relative `path`. Fails if it is hidden or outside `boundary`.
    pub fn resolve_path(&self, path: &str) -> Result<PathBuf, ReadError> {
        // Reject an escaping path before any system call: on Windows, `\\host\share` would connect to the host.
        let mut depth = self.root.components().count().saturating_sub(self.boundary.components().count());
        for component in Path::new(path).components() {
            depth = match component {
                Component::Normal(_) => depth + 1,
                Component::CurDir => depth,
                Component::ParentDir if depth > 0 => depth - 1,
                _ => return Err(ReadError::Outside),
            };
        }
        canonicalize_within(&*self.provider, &self.root.join(path), &self.boundary)
    }

    /// Whether `path` (from the root) is a regular file that the book may read.
    pub fn is_file(&self, path: &str) -> bool {
        let file_type = self
            .resolve_path(path)
            .ok()
            .and_then(|canonical_path| self.provider.get_file_type(&canonical_path).ok());
        file_type == Some(FileType::File)
    }

    /// The bytes of a file, such as an image or a font.
    pub fn read_bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let canonical_path = match self.resolve_path(path) {
            Err(ReadError::Missing) => self.resolve_path(self.find_file(path).ok_or(ReadError::Missing)?),
            result => result,
        }?;
        Ok(self.provider.read_file(&canonical_path)?)
    }

    /// The ignore files that apply to the book, in ascending precedence: the repository's `info/exclude`, then
    /// each `.gitignore` from the top of the repository (without one, the boundary) down through the book.
    pub fn read_ignore_files(&self) -> Vec<IgnoreFile> {
        let is_work_tree = |directory: &&Path| self.provider.get_file_type(&directory.join(".git")).is_ok();
        let top_directory = self.root.ancestors().find(is_work_tree).unwrap_or(&self.boundary);
        let mut ancestors: Vec<_> =
            self.root.ancestors().take_while(|path| path.starts_with(top_directory)).collect();
        ancestors.reverse();
        let outer_files = ancestors.into_iter().map(|directory| (directory, directory.join(".gitignore")));
        let inner_files =
            self.listing.ignore_files.iter().map(|(directory, path)| (&**directory, path.clone()));
        let read_ignore_file = |(directory, path): (&Path, PathBuf)| {
            let text = UTF_8.decode(&self.provider.read_file(&path).ok()?).0.into_owned();
            let is_outer = !directory.starts_with(&self.root) || path.ends_with("info/exclude");
            Some(IgnoreFile { directory: directory.to_owned(), text, is_outer })
        };
        let candidates = std::iter::once((top_directory, top_directory.join(".git/info/exclude")))
            .chain(outer_files)
            .chain(inner_files);
        candidates.filter_map(read_ignore_file).collect()
    }

    /// Decodes a file and adds it to `sources`.
    pub fn read_text(&self, path: &str, sources: &Sources) -> Result<Arc<SourceFile>, ReadError> {
        let bytes = self.read_bytes(path)?;
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        let byte_order_mark = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let file = sources.add_decoded(path.to_owned(), text.into_owned(), byte_order_mark, None);
        match is_malformed.then(|| file.text.find(char::REPLACEMENT_CHARACTER)).flatten() {
            Some(offset) => Err(ReadError::NotUnicode(Span::new(file.id, offset..offset + 3))),
            None => Ok(file),
        }
    }
}

/// Canonicalizes `path`. Fails if the result is outside `boundary` or has a hidden component below it. `.gitbook` is
/// allowed, because GitBook stores images there.
pub(super) fn canonicalize_within(
    provider: &dyn FileProvider,
    path: &Path,
    boundary: &Path,
) -> Result<PathBuf, ReadError> {
    let canonical_path = provider.canonicalize(path)?;
    let relative_path = canonical_path.strip_prefix(boundary).map_err(|_| ReadError::Outside)?;
    let is_hidden = relative_path
        .iter()
        .any(|component| component.as_encoded_bytes().starts_with(b".") && component != ".gitbook");
    if is_hidden { Err(ReadError::Hidden) } else { Ok(canonical_path) }
}
