//! Joins the pages of a parsed brew into one flow of blocks.

use std::mem::take;

use rustc_hash::FxHashSet;

use super::Renderer;
use super::classes::has_class;
use super::links::{resolve_links, to_key};
use super::theme::{PageContext, append_blocks, demote_headings, is_anchor_paragraph, join_paragraphs};
use crate::document::*;
use crate::markup::{COVER_TITLE_CLASS, Document};
use crate::source::Span;

const COVER_CLASSES: [&str; 4] = ["frontcover", "insidecover", "partcover", "backcover"];

/// A legacy cover has no class. Its style sheet hides the first page's footer with this selector.
const LEGACY_COVER_SELECTOR: &str = "#p1:after";

/// A first page with more text than this is not a legacy cover.
const MAX_LEGACY_COVER_BYTES: usize = 300;

/// A heading of a higher rank in a box is a section of the book.
const MIN_BOX_TITLE_LEVEL: u8 = 4;

/// Interprets the classes in `document`, and replaces the element of each page with a soft break. `source` is the
/// text that it was parsed from.
pub(in crate::markup) fn restructure_brew(document: &mut Document, renderer: Renderer, source: &str) {
    let (mut pages, mut has_front_cover) = (Vec::new(), false);
    for block in take(&mut document.blocks) {
        let content = match block.kind {
            BlockKind::Group(group) if has_class(&group.style_overrides, &["page", "phb"]) => group.blocks,
            kind => vec![kind.at(block.span)],
        };
        let has_marker = |classes: &[&str]| {
            let is_marker = |block: &Block| matches!(&block.kind, BlockKind::Group(group) if has_class(&group.style_overrides, classes));
            content.iter().any(is_marker)
        };
        let is_front_cover = match pages.len() {
            0 => {
                has_marker(&["frontcover", "insidecover"])
                    || source.contains(LEGACY_COVER_SELECTOR)
                        && blocks_to_plain_text(&content).len() <= MAX_LEGACY_COVER_BYTES
            }
            1 => has_front_cover && has_marker(&["insidecover"]),
            _ => false,
        };
        has_front_cover |= is_front_cover;
        let is_cover = is_front_cover || has_marker(&COVER_CLASSES);
        let mut blocks = Vec::new();
        append_blocks(&mut blocks, content, PageContext { is_cover, ..PageContext::new(renderer) });
        if is_front_cover {
            mark_cover_title(&mut blocks);
        }
        pages.push(blocks);
    }
    for footnote in &mut document.footnotes {
        let content = take(footnote);
        append_blocks(footnote, content, PageContext::new(renderer));
    }
    let linked_keys = resolve_links(&mut pages, &mut document.footnotes);
    for mut page in pages {
        set_box_titles(&mut page, &linked_keys);
        move_anchors_forward(&mut page);
        let mut blocks = page.into_iter();
        if let Some(first) = blocks.next().and_then(|first| join_paragraphs(&mut document.blocks, first)) {
            if !document.blocks.is_empty() {
                let span = Span { end: first.span.start, ..first.span };
                document.blocks.push(BlockKind::Break(BreakKind::SoftPage).at(span));
            }
            document.blocks.push(first);
        }
        document.blocks.extend(blocks);
    }
}

/// Gives the title on the front cover the class that GM Binder's has, and turns its subtitles into text.
fn mark_cover_title(blocks: &mut Vec<Block>) {
    blocks.retain(|block| block.kind != BlockKind::Rule);
    for block in blocks {
        match &mut block.kind {
            BlockKind::Group(group) => demote_headings(&mut group.blocks, 6),
            BlockKind::Heading(heading) if heading.level == 1 => {
                heading.style_overrides.classes.push(COVER_TITLE_CLASS.into());
            }
            _ => demote_headings(std::slice::from_mut(block), 6),
        }
    }
}

/// Makes the minor heading that starts a note its title. It keeps an anchor if its key is one of `linked_keys`.
fn set_box_titles(blocks: &mut [Block], linked_keys: &FxHashSet<String>) {
    visit_blocks_mut(blocks, &mut |block| {
        let BlockKind::Group(group) = &mut block.kind else { return };
        if !has_class(&group.style_overrides, &["note", "descriptive"]) || !group.title.is_empty() {
            return;
        }
        move_anchors_forward(&mut group.blocks);
        if let [Block { kind: BlockKind::Heading(heading), span }, _, ..] = &mut group.blocks[..]
            && heading.level >= MIN_BOX_TITLE_LEVEL
        {
            let text = to_plain_text(&heading.content);
            let anchor = if heading.anchor.is_empty() { text.into() } else { take(&mut heading.anchor) };
            group.title = take(&mut heading.content);
            group
                .title
                .extend(linked_keys.contains(&to_key(&anchor)).then(|| InlineKind::Anchor(anchor).at(*span)));
            group.blocks.remove(0);
        }
    });
}

/// Moves each paragraph of anchors into the heading or the text that follows it, which may start another page.
fn move_anchors_forward(blocks: &mut Vec<Block>) {
    for mut block in take(blocks) {
        let content = match &mut block.kind {
            BlockKind::Heading(heading) => Some(&mut heading.content),
            BlockKind::Paragraph(content) if !is_figure(content) => Some(content),
            _ => None,
        };
        if let Some(content) = content {
            let start =
                blocks.len() - blocks.iter().rev().take_while(|block| is_anchor_paragraph(block)).count();
            let anchors = blocks.drain(start..).flat_map(|block| match block.kind {
                BlockKind::Paragraph(anchors) => anchors,
                _ => Vec::new(),
            });
            content.splice(0..0, anchors);
        }
        blocks.push(block);
    }
}

fn is_figure(content: &[Inline]) -> bool {
    matches!(content, [Inline { kind: InlineKind::Image(_), .. }])
}
