//! The operating system's file system.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{FileProvider, FileType, check_file_size};

/// The operating system's file system.
#[derive(Debug, Clone, Copy)]
pub struct Disk;

impl From<fs::FileType> for FileType {
    fn from(file_type: fs::FileType) -> Self {
        match file_type {
            _ if file_type.is_file() => Self::File,
            _ if file_type.is_dir() => Self::Directory,
            _ if file_type.is_symlink() => Self::Symlink,
            _ => Self::Special,
        }
    }
}

impl FileProvider for Disk {
    fn get_file_type(&self, path: &Path) -> io::Result<FileType> {
        Ok(path.symlink_metadata()?.file_type().into())
    }

    fn list_directory(&self, path: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        let describe_entry = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?.into()));
        path.read_dir()?.map(|entry| describe_entry(entry?)).collect()
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        path.read_link()
    }

    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = path.symlink_metadata()?;
        if !metadata.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        check_file_size(metadata.len())?;
        fs::read(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }
}
