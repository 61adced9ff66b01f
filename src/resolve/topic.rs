//! An entry or a term as the target of links.

use crate::document::{AnchorLocation, Inline};

/// An entry or a term: something with a name that links lead to and the index lists.
#[derive(Debug, Clone)]
pub struct Topic {
    /// The name in its source spelling.
    pub name: String,
    /// The display title of its collection, such as "Skills". Empty for a term.
    pub kind: String,
    /// The location of its definition. `None` if it is external to the book.
    pub location: Option<AnchorLocation>,
    /// A short definition for pop-ups. May be empty.
    pub summary: Vec<Inline>,
    /// The sections that link to it, in reading order, each with its heading text.
    pub uses: Vec<(AnchorLocation, String)>,
}
