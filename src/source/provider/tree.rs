//! A directory tree built from a flat list of paths.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::FileType;

/// The entries of each directory, by the directory's path. A `T` is an entry's content or a reference to it.
#[derive(Debug)]
pub(super) struct FileTree<T>(FxHashMap<PathBuf, BTreeMap<OsString, (FileType, T)>>);

impl<T: Default> FileTree<T> {
    /// A tree of only the empty directory `root`.
    pub(super) fn new(root: &Path) -> Self {
        let mut tree = Self(FxHashMap::default());
        tree.insert(root, FileType::Directory, T::default());
        tree
    }

    /// Adds an entry and its missing ancestors.
    pub(super) fn insert(&mut self, path: &Path, file_type: FileType, content: T) {
        if file_type == FileType::Directory {
            self.0.entry(path.to_owned()).or_default();
        }
        let Some((parent, name)) = path.parent().zip(path.file_name()) else { return };
        if !self.0.contains_key(parent) {
            self.insert(parent, FileType::Directory, T::default());
        }
        self.0.entry(parent.to_owned()).or_default().insert(name.to_owned(), (file_type, content));
    }

    fn get_entry(&self, path: &Path) -> Option<&(FileType, T)> {
        self.0.get(path.parent()?)?.get(path.file_name()?)
    }

    pub(super) fn get_file_type(&self, path: &Path) -> io::Result<FileType> {
        match self.get_entry(path) {
            Some((file_type, _)) => Ok(*file_type),
            None if self.0.contains_key(path) => Ok(FileType::Directory),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    pub(super) fn get_content(&self, path: &Path, expected_type: FileType) -> io::Result<&T> {
        let entry = self.get_entry(path).filter(|(file_type, _)| *file_type == expected_type);
        Ok(&entry.ok_or(io::ErrorKind::NotFound)?.1)
    }

    pub(super) fn list_directory(&self, path: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        let entries = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(entries.iter().map(|(name, (file_type, _))| (name.clone(), *file_type)).collect())
    }
}
