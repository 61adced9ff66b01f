//! Byte ranges in source files.

use std::ops::Range;

/// Identifies one file in a book's [`Sources`](super::Sources).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(super) u32);

/// A range of bytes in the decoded text of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The file that contains the range.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The span of content with no source file, such as a generated heading.
    pub const DETACHED: Self = Self { file: FileId(u32::MAX), start: 0, end: 0 };

    /// Offsets fit in 32 bits because files are limited to [`MAX_FILE_BYTES`](super::limits::MAX_FILE_BYTES).
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// Whether this span has no source file.
    pub fn is_detached(self) -> bool {
        self.file == Self::DETACHED.file
    }

    /// This span, or `other` if this one is detached.
    pub fn or(self, other: Self) -> Self {
        if self.is_detached() { other } else { self }
    }

    /// The bytes covered.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both. A span in another file is ignored.
    pub fn union(self, other: Self) -> Self {
        if self.file != other.file {
            return self.or(other);
        }
        Self { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    /// Whether `other` starts inside this span.
    pub fn contains(self, other: Self) -> bool {
        !self.is_detached()
            && self.file == other.file
            && (self.start..self.end.max(self.start + 1)).contains(&other.start)
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::DETACHED
    }
}
