//! The load stage: parses `book.yaml`, the chapters and the rules, without resolving them.

mod address;
pub mod anchors;
mod chapter;
mod chapters;
mod file_names;
mod language;
mod load;
mod path_index;
pub mod publish;
pub mod settings;
mod unread_data;
mod unread_files;

pub(crate) use address::ParsedAddress;
pub use chapter::Chapter;
pub(crate) use chapters::NoteEmbedder;
pub(crate) use file_names::is_index_page;
pub use file_names::{has_sources, strip_markdown_extension};
pub use load::{LoadedBook, load_rules};
pub(crate) use path_index::{PathIndex, join_path, to_fuzzy_key};
pub use settings::Settings;

use crate::finding::Code;

/// The codes that this module declares.
pub static CODES: &[&Code] =
    &[&unread_files::UNREAD_FILE, &settings::UNUSED_REASON, &publish::OUTER_GITIGNORE];
