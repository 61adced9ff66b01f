//! A git revision as a file system, mounted over the work tree.
//!
//! Paths are those of a checkout, so symbolic links and the book's boundary resolve exactly as they do on the
//! disk. Content that the repository cannot give is read from the work tree and recorded as unavailable, so
//! that it is never mistaken for a change.

mod batch;
mod repository;

pub use repository::{GitError, GitRepository};

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashSet;

use super::tree::FileTree;
use super::{Disk, FileProvider, FileType};
use batch::ObjectReader;
use repository::decode_path;

const LFS_POINTER_HEADER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// A file or a submodule whose content in a revision could not be read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnavailableFile {
    /// Its absolute path in the work tree.
    pub path: PathBuf,
    /// The reason, as a clause for a message.
    pub reason: String,
}

/// The files of one revision of a repository and of its submodules.
#[derive(Debug)]
pub struct GitRevision {
    repository: GitRepository,
    /// Object ids by path.
    tree: FileTree<String>,
    submodules: Vec<Submodule>,
    /// The files that a sparse checkout omits from the work tree.
    sparse_paths: FxHashSet<PathBuf>,
    /// The names of the filter drivers that convert a blob on checkout.
    filter_drivers: Vec<String>,
    lfs_object_directory: PathBuf,
    reader: Mutex<ObjectReader>,
    /// Shared with the submodules.
    unavailable_files: Arc<Mutex<BTreeSet<UnavailableFile>>>,
}

#[derive(Debug)]
struct Submodule {
    path: PathBuf,
    commit_id: String,
    /// Opened lazily, since most submodules of a repository are not part of the book.
    revision: OnceLock<Option<GitRevision>>,
}

impl GitRevision {
    /// Lists `revision`, which is in git's syntax.
    pub fn open(repository: GitRepository, revision: &str) -> Result<Self, GitError> {
        let listing = repository.run_git(&["ls-tree", "-r", "-z", "--end-of-options", revision])?;
        let (mut tree, mut submodules) = (FileTree::new(&repository.work_tree), Vec::new());
        for (mode, object_id, relative_path) in listing.split(|&byte| byte == 0).filter_map(parse_tree_entry)
        {
            let path = repository.work_tree.join(relative_path);
            match mode {
                "160000" => {
                    tree.insert(&path, FileType::Directory, String::new());
                    submodules.push(Submodule {
                        path,
                        commit_id: object_id.into(),
                        revision: OnceLock::new(),
                    });
                }
                "120000" => tree.insert(&path, FileType::Symlink, object_id.into()),
                _ => tree.insert(&path, FileType::File, object_id.into()),
            }
        }
        let common_directory = repository.run_git(&["rev-parse", "--git-common-dir"])?;
        let common_directory = repository.work_tree.join(decode_path(common_directory.trim_ascii_end()));
        Ok(Self {
            tree,
            submodules,
            sparse_paths: list_sparse_paths(&repository)?,
            filter_drivers: list_filter_drivers(&repository)?,
            lfs_object_directory: common_directory.join("lfs/objects"),
            reader: Mutex::new(ObjectReader::spawn(&repository)?),
            unavailable_files: Arc::default(),
            repository,
        })
    }

    /// Returns the files requested so far for which the work tree's version was substituted.
    pub fn get_unavailable_files(&self) -> Vec<UnavailableFile> {
        lock_mutex(&self.unavailable_files).iter().cloned().collect()
    }

    fn mark_unavailable(&self, path: &Path, reason: impl Into<String>) {
        lock_mutex(&self.unavailable_files)
            .insert(UnavailableFile { path: path.to_owned(), reason: reason.into() });
    }

    /// The provider of `path`, if it is not this revision's own tree.
    fn find_delegate(&self, path: &Path) -> Option<&dyn FileProvider> {
        let relative_path = path.strip_prefix(&self.repository.work_tree).ok();
        if relative_path.is_none_or(|relative_path| relative_path.starts_with(".git")) {
            return Some(&Disk);
        }
        let submodule = self.submodules.iter().find(|submodule| path.starts_with(&submodule.path))?;
        match submodule.revision.get_or_init(|| self.open_submodule(submodule)) {
            Some(revision) => Some(revision),
            None => Some(&Disk),
        }
    }

    fn open_submodule(&self, Submodule { path, commit_id, .. }: &Submodule) -> Option<Self> {
        let Some(repository) =
            GitRepository::discover(path).ok().filter(|discovered| discovered.work_tree == *path)
        else {
            self.mark_unavailable(path, "the submodule is not checked out");
            return None;
        };
        let Ok(revision) = Self::open(repository, commit_id) else {
            self.mark_unavailable(path, format!("the submodule does not have the commit {commit_id}"));
            return None;
        };
        Some(Self { unavailable_files: Arc::clone(&self.unavailable_files), ..revision })
    }

    /// The content that a checkout would give the file at `path`, or the reason why that is unknown.
    fn read_checkout_content(&self, path: &Path) -> io::Result<Result<Vec<u8>, String>> {
        let object_id = self.tree.get_content(path, FileType::File)?;
        let relative_path = path.strip_prefix(&self.repository.work_tree).unwrap_or(path);
        let Some(blob) = lock_mutex(&self.reader).read_blob(object_id)? else {
            return Ok(Err("this partial clone does not have its content".into()));
        };
        let is_checked_out_verbatim = || Disk.read_file(path).is_ok_and(|content| content == blob);
        if let Some(lfs_path) = parse_lfs_pointer(&blob) {
            if is_checked_out_verbatim() {
                self.mark_unavailable(path, "it is a Git LFS pointer in the work tree too");
                return Ok(Ok(blob));
            }
            return match Disk.read_file(&self.lfs_object_directory.join(lfs_path)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    Ok(Err("its Git LFS object has not been fetched".into()))
                }
                result => result.map(Ok),
            };
        }
        let attributes = lock_mutex(&self.reader).read_attributes(relative_path)?;
        if self.filter_drivers.contains(&attributes.filter) {
            // Git LFS checks out a blob that is not a pointer unchanged.
            return Ok(if attributes.filter == "lfs" || is_checked_out_verbatim() {
                Ok(blob)
            } else {
                Err(format!("it needs the git filter `{}`, which Rulesmith does not run", attributes.filter))
            });
        }
        if attributes.has_ident && memchr::memmem::find(&blob, b"$Id").is_some() {
            let path_option = format!("--path={}", relative_path.display());
            let content = self.repository.run_git(&["cat-file", "--filters", &path_option, object_id]);
            return content.map(Ok).map_err(io::Error::other);
        }
        Ok(Ok(blob))
    }
}

impl FileProvider for GitRevision {
    fn get_file_type(&self, path: &Path) -> io::Result<FileType> {
        self.find_delegate(path)
            .map_or_else(|| self.tree.get_file_type(path), |delegate| delegate.get_file_type(path))
    }

    fn list_directory(&self, path: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        if let Some(delegate) = self.find_delegate(path) {
            return delegate.list_directory(path);
        }
        let mut entries = self.tree.list_directory(path)?;
        let is_sparse = |name: &OsString| self.sparse_paths.contains(&path.join(name));
        for (name, _) in entries.extract_if(.., |(name, _)| is_sparse(name)) {
            self.mark_unavailable(&path.join(name), "it is outside the sparse checkout");
        }
        Ok(entries)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        if let Some(delegate) = self.find_delegate(path) {
            return delegate.read_link(path);
        }
        let blob = lock_mutex(&self.reader).read_blob(self.tree.get_content(path, FileType::Symlink)?)?;
        Ok(decode_path(&blob.ok_or(io::ErrorKind::NotFound)?))
    }

    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(delegate) = self.find_delegate(path) {
            return delegate.read_file(path);
        }
        self.read_checkout_content(path)?.or_else(|reason| {
            self.mark_unavailable(path, reason);
            Disk.read_file(path)
        })
    }
}

fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The mode, object id and path in one record of `git ls-tree -z`, if the path stays inside the tree.
fn parse_tree_entry(record: &[u8]) -> Option<(&str, &str, PathBuf)> {
    let tab_index = memchr::memchr(b'\t', record)?;
    let mut fields = str::from_utf8(&record[..tab_index]).ok()?.split(' ');
    let path = decode_path(&record[tab_index + 1..]);
    let is_inside = path.components().all(|component| matches!(component, Component::Normal(_)));
    is_inside.then_some((fields.next()?, fields.nth(1)?, path))
}

/// The path under `lfs/objects` of the object that `blob` points to, if it is a Git LFS pointer.
fn parse_lfs_pointer(blob: &[u8]) -> Option<String> {
    let text = str::from_utf8(blob.strip_prefix(LFS_POINTER_HEADER)?).ok()?;
    let digest = text.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
    let is_valid = digest.len() == 64 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_valid.then(|| format!("{}/{}/{digest}", &digest[..2], &digest[2..4]))
}

fn list_sparse_paths(repository: &GitRepository) -> Result<FxHashSet<PathBuf>, GitError> {
    let listing = repository.run_git(&["ls-files", "-t", "-z"])?;
    let skipped = listing.split(|&byte| byte == 0).filter_map(|record| record.strip_prefix(b"S "));
    let paths = skipped.map(|path| repository.work_tree.join(decode_path(path)));
    Ok(paths.filter(|path| path.symlink_metadata().is_err()).collect())
}

fn list_filter_drivers(repository: &GitRepository) -> Result<Vec<String>, GitError> {
    let keys = repository.run_git(&["config", "--list", "--name-only", "-z"])?;
    let parse_driver = |key: &str| {
        let (driver, setting) = key.strip_prefix("filter.")?.rsplit_once('.')?;
        matches!(setting, "clean" | "smudge" | "process").then(|| driver.to_owned())
    };
    Ok(String::from_utf8_lossy(&keys).split('\0').filter_map(parse_driver).collect())
}
