//! The document tree, from which the site, the book and the cards are rendered.
//!
//! The parsers leave formulas, directives, links and images unresolved. The `resolve` module resolves them in place, so
//! a renderer never receives a variant marked "unresolved".

use ecow::EcoString;

use super::{Align, Inline, StyleOverrides, TableId, Zone};
use crate::source::Span;

/// A block-level element with its source span.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    /// The element type and content.
    pub kind: BlockKind,
    /// The source span.
    pub span: Span,
}

/// The kinds of block.
#[derive(Debug, Clone, PartialEq)]
pub enum BlockKind {
    /// A heading.
    Heading(Heading),
    /// Inline content. A paragraph that contains only an image is a figure.
    Paragraph(Vec<Inline>),
    /// A bulleted or numbered list.
    List(List),
    /// A table, parsed or generated.
    Table(Box<Table>),
    /// Preformatted text.
    Code(EcoString),
    /// A container of blocks: a quote, a callout, an entry, a card's band.
    Group(Box<Group>),
    /// A thematic break.
    Rule,
    /// A page or column break.
    Break(BreakKind),
    /// In a template: a spacer that takes the remaining height, so that later blocks align to the bottom.
    Fill,
    /// Unresolved: a fenced `table` or `entry` block. Its body is YAML.
    Directive(Box<Directive>),
    /// Unresolved: in a template's output, the placeholder for the Markdown field with this index.
    Placeholder(usize),
}

/// The kinds of break between blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BreakKind {
    /// `\newpage`.
    Page,
    /// `\newcolumn`.
    Column,
    /// The end of a page in another tool, whose pages fill differently. It forces nothing.
    SoftPage,
}

/// A heading.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Heading {
    /// From 1 to 6.
    pub level: u8,
    /// Its anchor, unique in its chapter once the book is resolved.
    pub anchor: EcoString,
    /// The heading text.
    pub content: Vec<Inline>,
    /// Its classes and alignment.
    pub style_overrides: StyleOverrides,
}

/// A list.
#[derive(Debug, Clone, PartialEq)]
pub struct List {
    /// The first item's number, or none for bullets.
    pub start: Option<u64>,
    /// The notation of the numbers.
    pub marker: ListMarker,
    /// Whether the items have no spacing between them.
    pub is_tight: bool,
    /// The blocks of each item.
    pub items: Vec<Vec<Block>>,
}

/// The notation of a numbered list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ListMarker {
    /// 1, 2, 3.
    #[default]
    Decimal,
    /// a, b, c.
    LowerAlpha,
    /// A, B, C.
    UpperAlpha,
    /// i, ii, iii.
    LowerRoman,
    /// I, II, III.
    UpperRoman,
}

/// A table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// Unique in its chapter once the book is resolved.
    pub id: TableId,
    /// Empty if there is none.
    pub caption: Vec<Inline>,
    /// The number of leading header rows. May be 0.
    pub header_row_count: usize,
    /// Rows may differ in cell count: no cell is dropped.
    pub rows: Vec<Row>,
    /// Whether a directive or a template generated the table from data.
    pub is_generated: bool,
    /// The style attributes from a template.
    pub style_overrides: StyleOverrides,
    /// The preceding `compare` comment, which names the data to compare the table with.
    pub compare_comment: Option<CompareComment>,
}

/// The YAML of a `<!-- compare: … -->` comment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CompareComment {
    /// The content without the comment delimiters.
    pub text: String,
    /// The source span of `text`.
    pub span: Span,
}

/// A row of a table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    /// The cells that start in this row, as in HTML.
    pub cells: Vec<Cell>,
    /// The source span of the row, or of the entry that it was generated from.
    pub span: Span,
}

/// A cell of a table.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    /// Usually one paragraph; none if the cell is empty.
    pub blocks: Vec<Block>,
    /// Whether the cell is a row or column header.
    pub is_header: bool,
    /// The number of columns spanned, at least 1.
    pub column_span: u16,
    /// The number of rows spanned, at least 1.
    pub row_span: u16,
    /// The explicit alignment. If `None`, renderers align numeric columns automatically.
    pub align: Option<Align>,
    /// The source span.
    pub span: Span,
}

/// A container of blocks.
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    /// The container type.
    pub kind: GroupKind,
    /// Empty if there is none.
    pub title: Vec<Inline>,
    /// The style attributes from a template.
    pub style_overrides: StyleOverrides,
    /// The content.
    pub blocks: Vec<Block>,
}

/// The kinds of group.
#[derive(Debug, Clone, PartialEq)]
pub enum GroupKind {
    /// `<div>`: no decoration of its own.
    Plain,
    /// A block quote.
    Quote,
    /// `> [!NOTE]` or `::: name`, with that name in lower case.
    Callout(EcoString),
    /// `<details>`: collapsed on the site, expanded in print. The title is its summary.
    Details,
    /// One entry rendered by a template, such as a stat block. Not split across pages if it fits on one.
    Entry,
    /// `<band>`: a full-width colored background, usually with a title.
    Band,
    /// `<row>`: its blocks are laid out horizontally.
    Row,
    /// `<box>`: a bordered box, with the title as its small label.
    Box,
    /// `<zone>`: content at a fixed position on a card or a handout.
    Zone(Box<Zone>),
}

/// A fenced block that generates content from data.
#[derive(Debug, Clone, PartialEq)]
pub struct Directive {
    /// The type, from the fence's info string.
    pub kind: DirectiveKind,
    /// The YAML between the fences.
    pub body: String,
    /// The source span of `body`.
    pub body_span: Span,
}

/// The kinds of directive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DirectiveKind {
    /// A table generated from data.
    Table,
    /// Entries rendered by a template.
    Entry,
}

impl BlockKind {
    /// The block of this kind at `span`.
    pub fn at(self, span: Span) -> Block {
        Block { kind: self, span }
    }
}

impl Heading {
    /// Creates a heading without style overrides.
    pub fn new(level: u8, anchor: impl Into<EcoString>, content: Vec<Inline>) -> Self {
        Self { level, anchor: anchor.into(), content, style_overrides: StyleOverrides::default() }
    }
}

impl List {
    /// Creates an empty, tight list that is numbered in decimal from `start`, or bulleted.
    pub fn new(start: Option<u64>) -> Self {
        Self { start, marker: ListMarker::Decimal, is_tight: true, items: Vec::new() }
    }
}

impl Cell {
    /// An ordinary cell that covers one row and one column.
    pub fn new(blocks: Vec<Block>, span: Span) -> Self {
        Self { blocks, is_header: false, column_span: 1, row_span: 1, align: None, span }
    }
}

impl Group {
    /// Creates an untitled group without style overrides.
    pub fn new(kind: GroupKind, blocks: Vec<Block>) -> Self {
        Self { kind, title: Vec::new(), style_overrides: StyleOverrides::default(), blocks }
    }
}
