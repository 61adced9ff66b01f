//! What applies to a brew as a whole: its renderer, and the cover and the contents list that the book's own replace.

use std::mem::take;

use super::{ParsedChapter, titles::extract_title_heading};
use crate::book::Settings;
use crate::book::anchors::slugify;
use crate::data::Spanned;
use crate::document::*;
use crate::markup::{BrewSyntax, COVER_TITLE_CLASS};

/// A cover with more text than this, apart from its title, stays a chapter.
const MAX_SUBTITLE_CHARACTERS: usize = 240;

/// The content of a brew's cover pages.
#[derive(Default)]
pub(in crate::book) struct BrewCover {
    pub(in crate::book) title: String,
    /// The other headings and paragraphs.
    lines: Vec<String>,
    image: Option<Spanned<String>>,
    /// The anchors and the other images, which move to the first chapter.
    remaining_inlines: Vec<Inline>,
}

impl BrewCover {
    /// Gives `settings` the subtitle and the image, for a book with `book_title`.
    pub(in crate::book) fn apply_to_settings(self, settings: &mut Settings, book_title: &str) {
        let has_other_title = slugify(&self.title) != slugify(book_title);
        let lines: Vec<_> = has_other_title.then_some(self.title).into_iter().chain(self.lines).collect();
        settings.subtitle = (!lines.is_empty()).then(|| lines.join(" · "));
        settings.theme.cover = settings.theme.cover.take().or(self.image);
    }

    /// Returns `None` if `blocks` have content that the book's cover cannot show.
    fn add_blocks(&mut self, blocks: &[Block]) -> Option<()> {
        for block in blocks {
            let content = match &block.kind {
                BlockKind::Heading(heading) => &heading.content,
                BlockKind::Paragraph(content) => content,
                BlockKind::Group(group) if group.kind == GroupKind::Plain => {
                    self.add_blocks(&group.blocks)?;
                    continue;
                }
                BlockKind::Rule | BlockKind::Break(_) => continue,
                _ => return None,
            };
            let mut text = String::new();
            self.add_inlines(content, &mut text)?;
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            if self.title.is_empty() && is_cover_title(block) {
                self.title = text;
            } else if !text.is_empty() && text != self.title && !self.lines.contains(&text) {
                self.lines.push(text);
            }
            if self.lines.iter().map(|line| line.chars().count()).sum::<usize>() > MAX_SUBTITLE_CHARACTERS {
                return None;
            }
        }
        Some(())
    }

    fn add_inlines(&mut self, inlines: &[Inline], text: &mut String) -> Option<()> {
        for inline in inlines {
            match &inline.kind {
                InlineKind::Text(part) => text.push_str(part),
                InlineKind::Break => text.push(' '),
                InlineKind::Styled(_, content) => self.add_inlines(content, text)?,
                InlineKind::Span(inner) => self.add_inlines(&inner.content, text)?,
                InlineKind::Image(image)
                    if self.image.is_none()
                        && image.style_overrides.position.is_some()
                        && let ImageSource::Unresolved(url) = &image.source =>
                {
                    self.image = Some(Spanned { value: url.into(), span: inline.span });
                }
                InlineKind::Image(_) | InlineKind::Anchor(_) => self.remaining_inlines.push(inline.clone()),
                _ => return None,
            }
        }
        Some(())
    }
}

/// Returns the syntax of the book, if at least a third of its `chapters` are brews.
pub(super) fn detect_book_syntax<'a>(
    chapters: impl Iterator<Item = &'a ParsedChapter> + Clone,
) -> Option<BrewSyntax> {
    let syntaxes = chapters.clone().filter_map(|chapter| chapter.brew_syntax);
    syntaxes.clone().max().filter(|_| syntaxes.count() * 3 >= chapters.count())
}

fn is_cover_title(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Heading(heading) if has_class(&heading.style_overrides, COVER_TITLE_CLASS))
}

fn has_class(overrides: &StyleOverrides, name: &str) -> bool {
    overrides.classes.iter().any(|class| class == name)
}

fn is_page_break(block: &Block) -> bool {
    block.kind == BlockKind::Break(BreakKind::SoftPage)
}

/// Removes the cover pages and the contents list from `chapters`, where the book prints its own. Returns the cover.
pub(super) fn extract_front_pages(
    chapters: &mut Vec<ParsedChapter>,
    settings: &Settings,
) -> Option<BrewCover> {
    if settings.page.contents != Some(0) {
        let brews = chapters.iter_mut().filter(|parsed_chapter| parsed_chapter.brew_syntax.is_some());
        brews.for_each(|parsed_chapter| remove_contents(&mut parsed_chapter.chapter.blocks));
    }
    let has_cover = settings.page.cover != Some(false) && settings.subtitle.is_none();
    let (blocks, mut cover, mut cover_length) = (&chapters.first()?.chapter.blocks, BrewCover::default(), 0);
    // An inside cover may follow the front cover.
    let pages = blocks.split_inclusive(is_page_break).take(2);
    for page in pages.take_while(|page| has_cover && page.iter().any(is_cover_title)) {
        if BrewCover::default().add_blocks(&blocks[..cover_length + page.len()]).is_some() {
            cover_length += page.len();
        } else {
            break;
        }
    }
    cover.add_blocks(&blocks[..cover_length])?;
    let is_whole_chapter = cover_length == blocks.len();
    if cover.title.is_empty() || is_whole_chapter && chapters.len() == 1 {
        return None;
    }
    if is_whole_chapter {
        chapters.remove(0);
    } else {
        let chapter = &mut chapters[0].chapter;
        let cover_blocks: Vec<_> = chapter.blocks.drain(..cover_length).collect();
        match extract_title_heading(&mut chapter.blocks, Some("")) {
            Some(title) => chapter.title = title,
            None => chapter.blocks.insert(0, cover_blocks.into_iter().next()?),
        }
    }
    let paragraphs = take(&mut cover.remaining_inlines).into_iter();
    let paragraphs =
        paragraphs.map(|inline| Block { span: inline.span, kind: BlockKind::Paragraph(vec![inline]) });
    chapters[0].chapter.blocks.splice(1..1, paragraphs);
    Some(cover)
}

/// Removes each `toc` group that has only headings and links, and the heading of a section that has nothing else.
fn remove_contents(blocks: &mut Vec<Block>) {
    let mut remaining_blocks = take(blocks).into_iter().peekable();
    while let Some(block) = remaining_blocks.next() {
        if !is_contents_list(&block) {
            blocks.push(block);
            continue;
        }
        // The first block is the chapter's title.
        if let [_, .., Block { kind: BlockKind::Heading(heading), .. }] = &blocks[..]
            && !has_class(&heading.style_overrides, COVER_TITLE_CLASS)
            && (has_class(&heading.style_overrides, "toc")
                || remaining_blocks.peek().is_none_or(is_page_break))
        {
            blocks.pop();
        } else if blocks.len() == 1 {
            blocks.push(block);
            continue;
        }
        if blocks.last().is_some_and(is_page_break) {
            remaining_blocks.next_if(is_page_break);
        }
    }
}

fn is_contents_list(block: &Block) -> bool {
    let BlockKind::Group(group) = &block.kind else { return false };
    let mut is_list = has_class(&group.style_overrides, "toc");
    if !is_list {
        return group.kind == GroupKind::Plain
            && matches!(&group.blocks[..], [inner] if is_contents_list(inner));
    }
    visit_blocks(&group.blocks, &mut |block| match &block.kind {
        BlockKind::Paragraph(content) => {
            let mut has_link = false;
            visit_inlines(content, &mut |inline| has_link |= matches!(inline.kind, InlineKind::Link(_)));
            is_list &= has_link;
        }
        kind => is_list &= matches!(kind, BlockKind::Heading(_) | BlockKind::List(_) | BlockKind::Rule),
    });
    is_list
}
