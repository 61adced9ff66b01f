//! Renders a chapter's page: its content, footnotes and outline.

use tera::Context;

use super::escape::{push_attribute, push_link};
use super::page::{PageContext, SafeHtml};
use super::roll_tables;
use super::site::SiteRenderer;
use super::writer::{HtmlWriter, OutlineHeading};
use crate::artifact::Artifact;
use crate::document::Block;

/// The outline includes a second heading level only if it then has at most this many lines.
const MAX_OUTLINE_LINES: usize = 600;

impl SiteRenderer<'_> {
    pub(super) fn render_chapter_page(&self, index: usize) -> Artifact {
        let page = self.build_chapter_page(index, &self.book.chapters[index].blocks);
        self.render_page("site/page.html", &self.chapter_paths[index], page, Context::new())
    }

    /// Builds the page data for the chapter at `index`. On the home page, `blocks` omits a title that the cover
    /// already shows.
    pub(super) fn build_chapter_page<'s>(&'s self, index: usize, blocks: &'s [Block]) -> PageContext<'s> {
        let (chapter, address) = (&self.book.chapters[index], &self.chapter_paths[index]);
        let mut writer = HtmlWriter::new(self, address);
        writer.chapter_index = Some(index);
        writer.includes_definitions = true;
        writer.roll_tables = roll_tables::collect_roll_annotations(blocks);
        if blocks.len() < chapter.blocks.len() {
            writer.heading_levels.push(1);
        }
        writer.write_blocks(blocks);
        let outline = render_outline(&writer);
        write_footnotes(&mut writer, &chapter.footnotes);
        self.push_child_list(&mut writer.html, address, index);
        // In a single-chapter book, the outline replaces the sidebar.
        let (navigation, outline) = match self.book.chapters.len() {
            1 => (outline, SafeHtml::default()),
            _ => (self.render_sidebar(address, Some(index)), outline),
        };
        PageContext {
            title: &chapter.title,
            url: &address.url,
            definitions: writer.render_definitions(),
            content: SafeHtml(writer.html),
            outline,
            navigation,
            trail: self.build_breadcrumbs(address, index),
            previous: index
                .checked_sub(1)
                .and_then(|previous_index| self.get_chapter_link(address, previous_index)),
            next: self.get_chapter_link(address, index + 1),
        }
    }
}

fn render_outline(writer: &HtmlWriter) -> SafeHtml {
    let headings = &writer.outline_headings;
    let top_rank = headings.iter().map(|heading| heading.rank).min().unwrap_or(0);
    let filter_by_max_rank = |rank| headings.iter().filter(move |heading| heading.rank <= rank);
    let max_rank = if filter_by_max_rank(top_rank + 1).count() > MAX_OUTLINE_LINES
        && filter_by_max_rank(top_rank).count() > 1
    {
        top_rank
    } else {
        top_rank + 1
    };
    if headings.len() < 2 {
        return SafeHtml::default();
    }
    let mut html = String::from("<ol class=\"places\">");
    for OutlineHeading { rank, anchor, text } in filter_by_max_rank(max_rank) {
        html.push_str(if *rank == top_rank { "<li>" } else { "<li class=\"inner\">" });
        push_link(&mut html, &writer.page_path.get_relative_url(writer.page_path, anchor), "", text);
        html.push_str("</li>");
    }
    SafeHtml(html + "</ol>")
}

fn write_footnotes<'a>(writer: &mut HtmlWriter<'a>, notes: &'a [Vec<Block>]) {
    if notes.is_empty() {
        return;
    }
    let labels = &writer.site.labels;
    writer.html.push_str("<section class=\"notes\"");
    push_attribute(&mut writer.html, "aria-label", &labels["notes"]);
    writer.html.push_str("><ol>\n");
    for (number, blocks) in (1..).zip(notes) {
        writer.html.push_str(&format!("<li id=\"note:{number}\">"));
        writer.write_blocks(blocks);
        if writer.cited_footnotes.contains(&number) {
            writer.html.push_str(&format!("<a href=\"#cite:{number}\""));
            push_attribute(&mut writer.html, "aria-label", &labels["back"]);
            writer.html.push_str(">↑</a>");
        }
        writer.html.push_str("</li>\n");
    }
    writer.html.push_str("</ol></section>\n");
}
