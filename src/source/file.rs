//! The decoded text of a book's source files.

use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use encoding_rs::Encoding;

use super::{FileId, SheetMap, Span};

/// One decoded file, or one sheet of a workbook.
#[derive(Debug)]
pub struct SourceFile {
    /// The id by which spans reference this file.
    pub id: FileId,
    /// The `/`-separated path relative to the book's directory.
    pub path: String,
    /// The text, without a byte order mark. Line endings are not normalized.
    pub text: String,
    /// The encoding named by the file's byte order mark, if it has one.
    pub byte_order_mark: Option<&'static Encoding>,
    /// Set if `text` was generated from a sheet of the workbook at `path`, and so is not the content of that file.
    pub sheet: Option<SheetMap>,
    line_starts: OnceLock<Vec<usize>>,
}

/// A 1-based line and column. Columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl SourceFile {
    /// The span of the whole text.
    pub fn span(&self) -> Span {
        Span::new(self.id, 0..self.text.len())
    }

    /// Returns the line and column of the byte at `offset`.
    pub fn compute_position(&self, offset: usize) -> LineColumn {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts().partition_point(|&start| start <= offset);
        let column = self.text[self.get_line_start(line)..offset].chars().count() + 1;
        LineColumn { line, column }
    }

    /// Returns the offset of the 1-based `line`, or the text's length if `line` is out of range.
    pub fn get_line_start(&self, line: usize) -> usize {
        self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    /// Returns the range of the line that contains the byte at `offset`, with its line ending.
    pub fn find_line_range(&self, offset: usize) -> Range<usize> {
        let line = self.line_starts().partition_point(|&start| start <= offset);
        self.get_line_start(line)..self.get_line_start(line + 1)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let line_ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&offset| bytes[offset] == b'\n' || bytes.get(offset + 1) != Some(&b'\n'));
            std::iter::once(0).chain(line_ends.map(|offset| offset + 1)).collect()
        })
    }
}

/// The files of one book. Any stage may add to it, from any thread, so ids have no stable order.
#[derive(Debug, Default)]
pub struct Sources(RwLock<Vec<Arc<SourceFile>>>);

impl Sources {
    /// Registers text that did not come from the disk, such as a formula on the command line.
    pub fn add_file(&self, path: impl Into<String>, text: impl Into<String>) -> Arc<SourceFile> {
        self.add_decoded(path.into(), text.into(), None, None)
    }

    /// Registers the `text` of a sheet of the workbook at `path`.
    pub fn add_sheet(&self, path: &str, text: String, sheet: SheetMap) -> Arc<SourceFile> {
        self.add_decoded(path.into(), text, None, Some(sheet))
    }

    pub(super) fn add_decoded(
        &self,
        path: String,
        text: String,
        byte_order_mark: Option<&'static Encoding>,
        sheet: Option<SheetMap>,
    ) -> Arc<SourceFile> {
        let mut files = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let id = FileId(files.len() as u32);
        let file =
            Arc::new(SourceFile { id, path, text, byte_order_mark, sheet, line_starts: OnceLock::new() });
        files.push(Arc::clone(&file));
        file
    }

    /// Every file so far, in no stable order.
    pub fn list_files(&self) -> Vec<Arc<SourceFile>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether any file contains `text`.
    pub fn contains_text(&self, text: &str) -> bool {
        self.0.read().unwrap_or_else(PoisonError::into_inner).iter().any(|file| file.text.contains(text))
    }

    /// Returns the file that contains `span`, or `None` if `span` is detached.
    pub fn get_file(&self, span: Span) -> Option<Arc<SourceFile>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(span.file.0 as usize).cloned()
    }
}
