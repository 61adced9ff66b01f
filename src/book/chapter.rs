//! A chapter: its location in the book and its content.

use crate::document::Block;

/// One chapter: a page of the site.
#[derive(Debug, Clone, Default)]
pub struct Chapter {
    /// The source path, relative to the book's directory. Empty for a generated chapter.
    pub source: String,
    /// Its page's path from the site's root, such as `spells/fireball.html`. Not percent-encoded.
    pub url: String,
    /// From its front matter, its opening heading or its file name.
    pub title: String,
    /// Other names that links may use for it, from its front matter.
    pub aliases: Vec<String>,
    /// The titles of its parent directories, outermost first.
    pub parts: Vec<String>,
    /// The content. The first block is always a heading that gives the title.
    pub blocks: Vec<Block>,
    /// The footnotes, indexed by [`InlineKind::Footnote`](crate::document::InlineKind::Footnote).
    pub footnotes: Vec<Vec<Block>>,
    /// Whether the printed book omits it. Printed output never links to such a chapter.
    pub is_site_only: bool,
}

impl Chapter {
    /// Iterates over `blocks`, then over the blocks of each footnote.
    pub fn block_lists(&self) -> impl Iterator<Item = &Vec<Block>> {
        std::iter::once(&self.blocks).chain(&self.footnotes)
    }

    /// The mutable version of [`Self::block_lists`].
    pub fn block_lists_mut(&mut self) -> impl Iterator<Item = &mut Vec<Block>> {
        std::iter::once(&mut self.blocks).chain(&mut self.footnotes)
    }
}
