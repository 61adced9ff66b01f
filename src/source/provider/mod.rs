//! The file systems that sources are read from: the disk, a git revision and memory.

mod disk;
mod git;
mod memory;
mod tree;

pub use disk::Disk;
pub use git::{GitError, GitRepository, GitRevision, UnavailableFile};
pub use memory::MemoryFiles;

use std::ffi::OsString;
use std::fmt::Debug;
use std::io;
use std::path::{Component, Path, PathBuf};

/// Linux's limit on the symbolic links in one path.
const MAX_SYMLINK_COUNT: usize = 40;

/// The type of a directory entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    /// A regular file.
    File,
    /// A directory.
    Directory,
    /// A symbolic link.
    Symlink,
    /// A pipe, a socket or a device, which is never read.
    Special,
}

/// A read-only file system. A `path` is absolute, and only [`canonicalize`](Self::canonicalize) need follow
/// symbolic links in it.
pub trait FileProvider: Debug + Send + Sync {
    /// The type of the entry at `path`.
    fn get_file_type(&self, path: &Path) -> io::Result<FileType>;

    /// The name and type of each entry of the directory at `path`, in any order.
    fn list_directory(&self, path: &Path) -> io::Result<Vec<(OsString, FileType)>>;

    /// The target of the symbolic link at `path`.
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;

    /// The content of the regular file at `path`. Fails with [`io::ErrorKind::FileTooLarge`] if it exceeds
    /// [`MAX_FILE_BYTES`](super::limits::MAX_FILE_BYTES).
    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// `path` with every symbolic link, `.` and `..` resolved. Fails if it does not exist.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let (mut resolved, mut remaining) = (PathBuf::new(), path.to_owned());
        for _ in 0..=MAX_SYMLINK_COUNT {
            let mut components = remaining.components();
            let link_target = loop {
                match components.next() {
                    None => return Ok(resolved),
                    Some(Component::CurDir) => {}
                    Some(Component::ParentDir) => _ = resolved.pop(),
                    Some(Component::Normal(name)) => {
                        resolved.push(name);
                        if self.get_file_type(&resolved)? == FileType::Symlink {
                            break self.read_link(&resolved)?;
                        }
                    }
                    Some(root) => resolved.push(root),
                }
            };
            resolved.pop();
            remaining = link_target.join(components.as_path());
        }
        Err(io::Error::other(format!("its path has more than {MAX_SYMLINK_COUNT} symbolic links")))
    }
}

fn check_file_size(byte_count: u64) -> io::Result<()> {
    if byte_count > super::limits::MAX_FILE_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
}
