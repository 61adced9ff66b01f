//! Expands the embeds in the text of an entry, such as the body of a note that is printed as a card.

use std::mem::take;

use rustc_hash::FxHashSet;

use super::sections::SectionIndex;
use super::{
    MIN_EMBED_BYTES, demote_headings, qualify_local_links, shift_footnotes, split_paragraph, strip_extension,
};
use crate::book::{Chapter, PathIndex};
use crate::document::*;
use crate::finding::Finding;
use crate::markup::{BAD_MARKUP, Document, EmbedKind};
use crate::source::Span;
use crate::source::limits::MAX_EMBEDDED_BYTES;

/// The level of the heading that names an entry.
const ENTRY_HEADING_LEVEL: u8 = 3;

/// The published chapters, whose own embeds are already expanded.
pub(crate) struct NoteEmbedder {
    chapters: Vec<Chapter>,
    paths: PathIndex,
}

impl NoteEmbedder {
    /// Copies `chapters`, which must be unresolved.
    pub(crate) fn new(chapters: &[Chapter]) -> Self {
        let mut paths = PathIndex::default();
        for (index, chapter) in chapters.iter().enumerate() {
            paths.add(strip_extension(&chapter.source), index);
            chapter.aliases.iter().for_each(|alias| paths.add(alias, index));
        }
        Self { chapters: chapters.to_vec(), paths }
    }

    /// Expands the embeds of `document`, a text in the file `base_path`. One that names no chapter remains a link.
    pub(crate) fn expand_embeds(
        &self,
        document: &mut Document,
        base_path: &str,
        findings: &mut Vec<Finding>,
    ) {
        let Document { blocks, footnotes, embeds, .. } = document;
        let note_embeds = embeds.iter().filter(|(_, kind)| matches!(kind, EmbedKind::Note));
        let starts: FxHashSet<_> = note_embeds.map(|(span, _)| span.start).collect();
        let mut embedded_bytes = 0;
        expand_blocks(blocks, &mut |inline| {
            let InlineKind::Link(link) = &inline.kind else { return None };
            let Target::Wiki(name) = &link.target else { return None };
            if !starts.contains(&inline.span.start) || embedded_bytes > MAX_EMBEDDED_BYTES {
                return None;
            }
            let mut names = name.split('#');
            let path = names.next().filter(|path| !path.is_empty()).or(base_path.rsplit('/').next())?;
            let chapter = &self.chapters[self.paths.find(strip_extension(path.trim()), base_path)?];
            // A title that was made from the file's name is not part of the note.
            let note = &chapter.blocks[usize::from(chapter.blocks.first()?.span.range().is_empty())..];
            let section = names.try_fold(note, |blocks, name| SectionIndex::new(blocks).find(name))?;
            let span = section.iter().fold(Span::DETACHED, |span, block| span.union(block.span));
            embedded_bytes += span.range().len().max(MIN_EMBED_BYTES);
            if embedded_bytes > MAX_EMBEDDED_BYTES {
                let message =
                    format!("the embedded text exceeds the limit of {} MB", MAX_EMBEDDED_BYTES >> 20);
                findings.push(
                    BAD_MARKUP.create_finding(inline.span, message).with_help("replace it with a link"),
                );
                return None;
            }
            let mut blocks = section.to_vec();
            let mut notes = collect_footnotes(&mut blocks, &chapter.footnotes);
            notes.iter_mut().chain([&mut blocks]).for_each(|blocks| shift_footnotes(blocks, footnotes.len()));
            footnotes.append(&mut notes);
            demote_headings(&mut blocks, ENTRY_HEADING_LEVEL);
            qualify_local_links(&mut blocks, &chapter.source);
            Some(blocks)
        });
    }
}

/// Splits each paragraph in `blocks` at the inlines for which `expand_embed` returns blocks.
fn expand_blocks(blocks: &mut Vec<Block>, expand_embed: &mut dyn FnMut(&Inline) -> Option<Vec<Block>>) {
    for mut block in take(blocks) {
        let BlockKind::Paragraph(inlines) = block.kind else {
            visit_children_mut(&mut block.kind, &mut |children| expand_blocks(children, expand_embed));
            blocks.push(block);
            continue;
        };
        split_paragraph(inlines, blocks, expand_embed);
    }
}
