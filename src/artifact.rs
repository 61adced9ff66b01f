//! An in-memory output file.

use std::borrow::Cow;

/// One finished output file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Artifact {
    /// The `/`-separated path relative to the book's output directory.
    pub path: String,
    /// The file's content.
    pub bytes: Cow<'static, [u8]>,
}
