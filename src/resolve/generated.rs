//! Resolves a document that the program generates about a book, such as a change sheet.

use super::links::Links;
use super::model::Book;
use crate::book::{Chapter, anchors};
use crate::document::{Block, assign_table_ids};

/// Builds a one-chapter book from `blocks`, which must start with a heading and contain no formula, directive, link
/// or image. It has the settings, language, fonts and templates of `parent`, and none of its content.
pub fn resolve_generated_document(parent: Book, name: &str, title: String, blocks: Vec<Block>) -> Book {
    let Book {
        is_draft: draft, settings, directory, file_filter, sources, rules, links: parent_links, ..
    } = parent;
    let mut chapter =
        Chapter { url: "index.html".into(), title: title.clone(), blocks, ..Chapter::default() };
    assign_table_ids(chapter.block_lists_mut());
    let mut chapters = vec![chapter];
    anchors::assign_anchors(&mut chapters);
    let links = Links::new(&chapters, Vec::new(), &parent_links.directory, &file_filter, &sources, false);
    Book {
        name: name.into(),
        title,
        is_draft: draft,
        settings,
        directory,
        file_filter,
        sources,
        rules,
        chapters,
        data_texts: Vec::new(),
        data_prose: Vec::new(),
        topics: Vec::new(),
        decks: Vec::new(),
        handouts: Vec::new(),
        back_cover_text: Vec::new(),
        images: Vec::new(),
        links,
        waivers: Vec::new(),
    }
}
