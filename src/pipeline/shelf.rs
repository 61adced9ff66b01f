//! Detects whether a path is a shelf, a book directory or a single chapter.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Error;
use crate::book::settings::TargetList;
use crate::finding::find_closest_name;
use crate::source::{Disk, FileProvider, FileType, SourceDirectory};
use crate::{book, data};

/// The books at a path.
#[derive(Debug, Clone)]
pub struct Shelf {
    /// Each book's name and source directory.
    pub books: Vec<(String, SourceDirectory)>,
    /// Whether the books are subdirectories of the path, in which case each has its own output directory.
    pub is_shelf: bool,
}

/// The path that a command uses when it is given none.
pub fn find_default_path() -> PathBuf {
    let content = Path::new("content");
    if content.is_dir() && !has_settings(Path::new(".")) { content.into() } else { ".".into() }
}

impl Shelf {
    /// Lists the books at `path` on the disk, and their files.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_in(Arc::new(Disk), path)
    }

    /// Lists the books at `path` in `provider`, and their files.
    pub fn open_in(provider: Arc<dyn FileProvider>, path: &Path) -> Result<Self, Error> {
        let map_read_error = |path: &Path| Error::wrap_io("read", path.to_owned());
        let canonical_path = provider.canonicalize(path).map_err(map_read_error(path))?;
        let name = |name: Option<&std::ffi::OsStr>| {
            name.map_or("book".into(), |name| name.to_string_lossy().into_owned())
        };
        if provider.get_file_type(&canonical_path).map_err(map_read_error(path))? == FileType::File {
            let file_name = name(canonical_path.file_name());
            if ["book", "rules"].iter().any(|stem| data::is_settings_file(&file_name, stem)) {
                return Self::open_in(provider, canonical_path.parent().unwrap_or(&canonical_path));
            }
            if book::strip_markdown_extension(&file_name).is_none() {
                return Err(Error::InvalidRequest(format!(
                    "{file_name} is not a Markdown file; expected a book directory or a `.md` file"
                )));
            }
            let directory =
                SourceDirectory::from_single_file(provider, &canonical_path).map_err(map_read_error(path))?;
            return Ok(Self { books: vec![(name(canonical_path.file_stem()), directory)], is_shelf: false });
        }
        let open_directory = |root: &Path| {
            SourceDirectory::open_in(Arc::clone(&provider), root, &canonical_path)
                .map_err(map_read_error(path))
        };
        let root_directory = open_directory(&canonical_path)?;
        let names = list_book_directories(&root_directory);
        if names.is_empty() {
            return Ok(Self {
                books: vec![(name(canonical_path.file_name()), root_directory)],
                is_shelf: false,
            });
        }
        let open_book = |name: &str| Ok((name.to_owned(), open_directory(&canonical_path.join(name))?));
        Ok(Self { books: names.into_iter().map(open_book).collect::<Result<_, _>>()?, is_shelf: true })
    }

    /// The path prefix of the book `name`: `name/` on a shelf, otherwise empty.
    pub fn format_prefix(&self, name: &str) -> String {
        if self.is_shelf { format!("{name}/") } else { String::new() }
    }

    /// Keeps only the books that have the target `name`. Returns an error if none has.
    pub fn select_target(mut self, name: Option<&str>) -> Result<Self, Error> {
        let Some(name) = name else { return Ok(self) };
        let mut known_names = indexmap::IndexSet::new();
        self.books.retain(|(_, directory)| {
            let list = TargetList::load(directory);
            known_names.extend(list.targets.iter().map(|target| target.name.clone()));
            // Loading the book reports why its targets are unknown.
            list.is_invalid || list.find_target(name).is_some()
        });
        if !self.books.is_empty() {
            return Ok(self);
        }
        let known_names: Vec<_> = known_names.iter().map(String::as_str).collect();
        let hint = match find_closest_name(name, known_names.iter().copied()) {
            Some(closest_name) => format!("did you mean `{closest_name}`?"),
            None => format!("expected one of: {}", known_names.join(", ")),
        };
        Err(Error::InvalidRequest(format!("unknown target `{name}`; {hint}")))
    }

    /// The only book, for a command that works on one.
    pub fn require_single_book(&self) -> Result<&(String, SourceDirectory), Error> {
        match self.books.as_slice() {
            [book] => Ok(book),
            books => {
                let names: Vec<_> = books.iter().map(|(name, _)| name.as_str()).collect();
                Err(Error::InvalidRequest(format!(
                    "the path is a shelf; specify the directory of one of its books: {}",
                    names.join(", ")
                )))
            }
        }
    }
}

fn has_settings(directory: &Path) -> bool {
    let mut entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.any(|entry| data::is_settings_file(&entry.file_name().to_string_lossy(), "book"))
}

/// The subdirectories that are books, or none if `root_directory` is itself a book. A shelf may also contain
/// directories of shared images and fonts, but no chapters outside its books.
fn list_book_directories(root_directory: &SourceDirectory) -> Vec<&str> {
    let iter_nested_paths = || root_directory.files().iter().filter_map(|path| path.split_once('/'));
    let books: Vec<_> = iter_nested_paths()
        .filter(|(_, rest)| data::is_settings_file(rest, "book"))
        .map(|(subdirectory, _)| subdirectory)
        .collect();
    let has_loose_chapters = iter_nested_paths()
        .any(|(subdirectory, rest)| !books.contains(&subdirectory) && rest.to_lowercase().ends_with(".md"));
    if data::find_settings_file(root_directory, "book").is_some() || has_loose_chapters {
        Vec::new()
    } else {
        books
    }
}
