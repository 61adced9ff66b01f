//! The logical structure of a document, for screen readers.
//!
//! Each tag references only its parent. A paragraph that is split across pages needs no extra state: its lines share
//! a tag, and the writer builds the tree in traversal order.

use std::sync::Arc;

use ecow::EcoString;

/// The type of a structure element.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StructureRole {
    /// Headers, footers and repeated content, which screen readers skip. It applies to all descendants.
    Artifact,
    /// A group of blocks, such as a box or a card.
    Division,
    /// A heading, with its level.
    Heading(u8),
    /// A paragraph.
    Paragraph,
    /// A block quote.
    Quote,
    /// Preformatted text.
    Code,
    /// A list.
    List,
    /// An item of a list.
    ListItem,
    /// The bullet or number of an item.
    Label,
    /// The content of an item.
    ListBody,
    /// A table.
    Table,
    /// The caption of a table.
    Caption,
    /// A row of a table.
    Row,
    /// A cell of a table.
    Cell {
        /// Whether the cell is a column header.
        is_column_header: bool,
        /// Whether the cell is a row header.
        is_row_header: bool,
        /// The number of columns that the cell spans.
        column_span: u16,
        /// The number of rows that the cell spans.
        row_span: u16,
    },
    /// An image, with its alt text.
    Figure(EcoString),
    /// A link.
    Link,
    /// A footnote.
    Note,
    /// A checkbox or a text field.
    Form,
    /// A table of contents.
    Contents,
    /// One line of a table of contents.
    ContentsItem,
}

/// A structure element. Clones refer to the same element.
#[derive(Debug, Clone)]
pub struct Tag(Arc<(StructureRole, Option<Tag>)>);

impl Tag {
    /// A new element inside `parent`, or at the top level of the document.
    pub fn new(role: StructureRole, parent: Option<&Tag>) -> Self {
        Self(Arc::new((role, parent.cloned())))
    }

    /// Creates a tag for content that screen readers skip.
    pub fn artifact() -> Self {
        Self::new(StructureRole::Artifact, None)
    }

    /// Returns the element's type.
    pub fn role(&self) -> &StructureRole {
        &self.0.0
    }

    /// Returns the parent element.
    pub fn parent(&self) -> Option<&Tag> {
        self.0.1.as_ref()
    }

    /// Returns an ID that is equal for clones and differs from that of every other live tag.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}
