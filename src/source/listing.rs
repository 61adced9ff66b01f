//! Which of the things that lie in a folder are a book's files.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::copies::find_original;
use super::folder::confine;
use super::{FileProvider, FileType, Folder};

/// Files by which programs mark the folders that they fill.
const MARKERS: [&str; 3] = [Folder::OUTPUT_MARKER, "CACHEDIR.TAG", "pyvenv.cfg"];

/// Something that may have been meant as content, and is not read.
#[derive(Debug, Clone)]
pub struct Skipped {
    /// From the book's folder, with `/`.
    pub path: String,
    /// Why, as a clause.
    pub reason: String,
    /// Whether it is named as a copy of another file. Such a file can still be read by its path.
    pub is_copy: bool,
}

/// What a book's folder holds.
#[derive(Debug, Clone, Default)]
pub(super) struct Listing {
    pub(super) files: Vec<String>,
    pub(super) skipped: Vec<Skipped>,
    /// See [`Folder::list_symlinks`].
    pub(super) symlinks: Vec<(String, String)>,
    /// Each subdirectory that has a `.gitignore`, outermost first, with that file's canonical path.
    pub(super) ignore_files: Vec<(PathBuf, PathBuf)>,
}

/// A directory by its path in the book, which may lead through symbolic links, and by its canonical path.
struct Directory {
    path: PathBuf,
    canonical_path: PathBuf,
}

/// A depth-first traversal of a book's directory.
struct Scanner<'a> {
    provider: &'a dyn FileProvider,
    root: &'a Path,
    boundary: &'a Path,
    listing: Listing,
    /// The symbolic links to directories that are still to be followed.
    pending_links: Vec<Directory>,
}

impl Scanner<'_> {
    fn visit_directory(&mut self, directory: &Directory) {
        match self.provider.list_directory(&directory.canonical_path) {
            Ok(entries) if entries.iter().any(|(name, _)| MARKERS.iter().any(|marker| name == marker)) => {}
            Ok(entries) => {
                if entries.iter().any(|(name, _)| name == ".gitignore") {
                    let ignore_file = directory.canonical_path.join(".gitignore");
                    self.listing.ignore_files.push((directory.path.clone(), ignore_file));
                }
                self.visit_entries(directory, entries);
            }
            Err(error) => self.listing.skip(
                &directory.path,
                self.root,
                &format!("it cannot be opened: {}", error.kind()),
            ),
        }
    }

    fn visit_entries(&mut self, parent: &Directory, mut entries: Vec<(OsString, FileType)>) {
        entries.retain(|(name, file_type)| is_content(&name.to_string_lossy(), *file_type));
        entries.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
        for (name, file_type) in entries {
            let (path, canonical_path) = (parent.path.join(&name), parent.canonical_path.join(&name));
            match file_type {
                FileType::Directory => self.visit_directory(&Directory { path, canonical_path }),
                _ if !path.strip_prefix(self.root).ok().and_then(Path::to_str).is_some_and(is_printable) => {
                    self.listing.skip(
                        &path,
                        self.root,
                        "its name is not Unicode, or holds a control character",
                    )
                }
                FileType::File => self.listing.files.push(from_root(&path, self.root)),
                FileType::Symlink => self.visit_symlink(path),
                FileType::Special => {}
            }
        }
    }

    fn visit_symlink(&mut self, path: PathBuf) {
        let target = self.provider.canonicalize(&path);
        if let Some(target) = target.as_ref().ok().filter(|target| target.starts_with(self.root)) {
            self.listing.symlinks.push((from_root(&path, self.root), from_root(target, self.root)));
        }
        match target.and_then(|target| self.provider.get_file_type(&target)) {
            Ok(FileType::File) => self.listing.files.push(from_root(&path, self.root)),
            Ok(FileType::Directory) => match confine(self.provider, &path, self.boundary) {
                Ok(canonical_path) => self.pending_links.push(Directory { path, canonical_path }),
                Err(error) => self.listing.skip(&path, self.root, &error.to_string()),
            },
            _ => self.listing.skip(&path, self.root, "it links to nothing"),
        }
    }
}

impl Listing {
    /// Lists `root`, and the directories inside `boundary` that it links to. Both paths are canonical.
    pub(super) fn scan_directory(
        provider: &dyn FileProvider,
        root: &Path,
        boundary: &Path,
    ) -> io::Result<Self> {
        let mut scanner =
            Scanner { provider, root, boundary, listing: Self::default(), pending_links: Vec::new() };
        // Anything inside the book may be skipped, but not the book itself.
        let entries = provider.list_directory(root)?;
        scanner.visit_entries(&Directory { path: root.into(), canonical_path: root.into() }, entries);
        let mut followed = FxHashSet::default();
        while let Some(link) = scanner.pending_links.pop() {
            let target = &link.canonical_path;
            if target.starts_with(root) || root.starts_with(target) || !followed.insert(target.clone()) {
                scanner.listing.skip(&link.path, root, "it links to a folder that the book holds already");
            } else {
                scanner.visit_directory(&link);
            }
        }
        let mut listing = scanner.listing;
        listing.files.sort_by(|a, b| a.split('/').cmp(b.split('/')));
        listing.skip_copies(|path| {
            provider.read_file(&confine(provider, &root.join(path), boundary).ok()?).ok()
        });
        Ok(listing)
    }

    fn skip(&mut self, path: &Path, root: &Path, reason: &str) {
        let path = from_root(path, root).replace(char::is_control, "\u{fffd}");
        self.skipped.push(Skipped { path, reason: reason.into(), is_copy: false });
    }

    /// Two versions of a chapter would both be printed, and two of a data file make every name ambiguous.
    fn skip_copies(&mut self, read_file: impl Fn(&str) -> Option<Vec<u8>>) {
        let all: FxHashSet<_> = self.files.iter().cloned().collect();
        self.files.retain(|path| {
            let Some(original) = find_original(path, &all, &read_file) else {
                return true;
            };
            let reason = format!("it is named as a copy of {original}");
            self.skipped.push(Skipped { path: path.clone(), reason, is_copy: true });
            false
        });
    }
}

/// A name is printed with each finding, where it must not drive the terminal.
fn is_printable(name: &str) -> bool {
    !name.contains(char::is_control)
}

fn from_root(path: &Path, root: &Path) -> String {
    let steps = path.strip_prefix(root).unwrap_or(path).iter();
    steps.map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn is_content(name: &str, file_type: FileType) -> bool {
    // macOS keeps a folder's icon in `Icon\r`.
    if name.starts_with('.') || matches!(name, "node_modules" | "Icon\r") {
        false
    } else if file_type == FileType::Directory {
        !matches!(name, "__MACOSX" | "lost+found" | "$RECYCLE.BIN" | "System Volume Information")
    } else {
        let is_backup = ["~", "#", ".bak", ".orig", ".swp", ".tmp"].iter().any(|end| name.ends_with(end));
        !(is_backup || name.starts_with("~$") || matches!(name, "Thumbs.db" | "desktop.ini"))
    }
}
