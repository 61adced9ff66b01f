//! Splits a long single-file book into chapters.

use crate::book::Chapter;
use crate::document::{BlockKind, collect_footnotes, to_plain_text};

/// A single-file book up to this size stays one page.
pub(super) const MAX_UNSPLIT_BYTES: usize = 50_000;

/// Splits `source_chapter` into one chapter per level-1 heading.
pub(super) fn split_at_top_headings(mut source_chapter: Chapter) -> Vec<Chapter> {
    let (blocks, footnotes) =
        (std::mem::take(&mut source_chapter.blocks), std::mem::take(&mut source_chapter.footnotes));
    let mut chapters = vec![source_chapter];
    for block in blocks {
        if let BlockKind::Heading(heading) = &block.kind
            && heading.level == 1
            && !chapters[0].blocks.is_empty()
        {
            let (source, title) = (chapters[0].source.clone(), to_plain_text(&heading.content));
            chapters.push(Chapter { source, title, ..Chapter::default() });
        }
        let last_index = chapters.len() - 1;
        chapters[last_index].blocks.push(block);
    }
    for chapter in &mut chapters {
        chapter.footnotes = collect_footnotes(&mut chapter.blocks, &footnotes);
    }
    chapters
}
