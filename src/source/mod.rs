//! Source files, spans and input limits.

mod copies;
mod directory;
mod file;
pub mod limits;
mod listing;
mod mapped_text;
mod path;
mod provider;
mod search;
mod sheet;
mod span;

pub use directory::{IgnoreFile, ReadError, SourceDirectory};
pub use file::{LineColumn, SourceFile, Sources};
pub use listing::{SkippedFile, is_temporary_file};
pub use mapped_text::{MappedText, TextPiece};
pub use path::{is_device_name, normalize_path};
pub use provider::{
    Disk, FileProvider, FileType, GitError, GitRepository, GitRevision, MemoryFiles, UnavailableFile,
};
pub use search::{contains_any, find_byte};
pub use sheet::{CellAddress, SheetMap, format_column_name};
pub use span::{FileId, Span};
