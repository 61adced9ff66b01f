//! An in-memory file system.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::tree::FileTree;
use super::{FileProvider, FileType, check_file_size};

/// In-memory regular files under [`MemoryFiles::ROOT`].
#[derive(Debug)]
pub struct MemoryFiles(FileTree<Vec<u8>>);

impl MemoryFiles {
    /// The directory that the files' paths are relative to.
    pub const ROOT: &str = "/book";
}

impl<P: AsRef<Path>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let root = Path::new(Self::ROOT);
        let mut tree = FileTree::new(root);
        for (path, content) in files {
            tree.insert(&root.join(path), FileType::File, content.into());
        }
        Self(tree)
    }
}

impl FileProvider for MemoryFiles {
    fn get_file_type(&self, path: &Path) -> io::Result<FileType> {
        self.0.get_file_type(path)
    }

    fn list_directory(&self, path: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        self.0.list_directory(path)
    }

    fn read_link(&self, _: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        let content = self.0.get_content(path, FileType::File)?;
        check_file_size(content.len() as u64)?;
        Ok(content.clone())
    }
}
