//! The input of roll-table inference: cell texts, and the text around them.

use std::borrow::Cow;

use crate::source::Span;

/// A table as plain text.
pub struct Grid<'a> {
    /// Identifies the table to the caller.
    pub index: usize,
    /// The source span of the table.
    pub span: Span,
    /// The number of leading rows that are headers.
    pub header_row_count: usize,
    /// The cells that start in each row, from the left.
    pub rows: Vec<Vec<GridCell<'a>>>,
    /// The text around the table.
    pub context: &'a dyn GridContext,
}

/// One cell of a [`Grid`].
#[derive(Debug)]
pub struct GridCell<'a> {
    /// The trimmed text.
    pub text: Cow<'a, str>,
    /// The length of `text` without a trailing footnote mark.
    pub unmarked_length: usize,
    /// The index of its first column.
    pub column: usize,
    /// The number of columns that it covers.
    pub column_span: usize,
    /// Whether it has no content, not even an image.
    pub is_empty: bool,
    /// Whether its text starts with a fixed space, such as `&nbsp;`.
    pub is_indented: bool,
    /// The source span of the cell.
    pub span: Span,
}

impl GridCell<'_> {
    pub(super) fn unmarked_text(&self) -> &str {
        &self.text[..self.unmarked_length]
    }
}

/// The text around a table. It is computed lazily, since most tables are not roll tables.
pub trait GridContext: Sync {
    /// The caption, or an empty string.
    fn get_caption(&self) -> String;

    /// The block of the table's section that precedes it, with `distance` other blocks in between.
    fn get_preceding_block(&self, distance: usize) -> Option<ContextBlock>;

    /// The block that follows the table.
    fn get_following_block(&self) -> Option<ContextBlock>;
}

/// A block near a table.
#[derive(Debug)]
pub struct ContextBlock {
    /// Its text, which is empty for another table.
    pub text: String,
    /// Whether it is a heading or a caption.
    pub is_title: bool,
    /// The source span of the block.
    pub span: Span,
}
