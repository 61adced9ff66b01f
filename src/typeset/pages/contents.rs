//! The table of contents.

use super::PageLayouter;
use super::compose::UnnumberedPage;
use crate::document::AnchorLocation;
use crate::finding::Finding;
use crate::source::Span;
use crate::style::{Element, Pt};
use crate::typeset::blocks::{Area, BlockFlow};
use crate::typeset::galley::BreakPenalty;
use crate::typeset::{FrameMark, LinkDestination, StructureRole, TextStyle};

/// A heading in the body of the book.
struct ContentsEntry<'a> {
    level: u8,
    title: &'a str,
    location: Option<&'a AnchorLocation>,
    /// The zero-based index among the body pages.
    page_index: usize,
}

impl PageLayouter<'_> {
    /// Lays out the table of contents, which follows `preceding_page_count` pages and precedes `body`.
    pub(super) fn layout_contents(
        &self,
        body: &[UnnumberedPage],
        preceding_page_count: usize,
        has_index: bool,
        findings: &mut Vec<Finding>,
    ) -> Vec<UnnumberedPage> {
        let mut entries = Vec::new();
        let mut location = None;
        for (page_index, frame) in body
            .iter()
            .enumerate()
            .flat_map(|(index, page)| page.iter_frames().map(move |frame| (index, frame)))
        {
            frame.for_each_mark(&mut |mark| match mark {
                FrameMark::Anchor(marked_location) => location = Some(marked_location),
                FrameMark::Heading(level, title) if !title.is_empty() => entries.push(ContentsEntry {
                    level: *level,
                    title,
                    location: location.take(),
                    page_index,
                }),
                _ => {}
            });
        }
        let configured_depth = self.typesetter.book.settings.page.contents;
        let depth = configured_depth.unwrap_or_else(|| compute_default_depth(&entries, body.len()));
        entries.retain(|entry| entry.level <= depth);
        if depth == 0 || configured_depth.is_none() && (entries.len() < 2 || body.len() < 2) {
            return Vec::new();
        }
        if has_index {
            entries.push(ContentsEntry {
                level: 1,
                title: &self.typesetter.words.index,
                location: None,
                page_index: body.len(),
            });
        }
        // The listed page numbers depend on the page count of the contents, so iterate until it is stable.
        let mut page_count = 1;
        loop {
            let mut pass_findings = Vec::new();
            let mut pages = self.layout_contents_pages(
                &entries,
                preceding_page_count + page_count + 1,
                1.0,
                &mut pass_findings,
            );
            // Reduce the font size if that eliminates a last page that is under 20% full.
            if pages.len() > 1
                && pages[pages.len() - 1].compute_used_height() < self.geometry.text_area_size().height * 0.2
            {
                let compact_pages = self.layout_contents_pages(
                    &entries,
                    preceding_page_count + page_count + 1,
                    0.87,
                    &mut Vec::new(),
                );
                pages = if compact_pages.len() < pages.len() { compact_pages } else { pages };
            }
            if pages.len() <= page_count {
                pages.resize_with(page_count, UnnumberedPage::default);
                findings.append(&mut pass_findings);
                return pages;
            }
            page_count = pages.len();
        }
    }

    fn layout_contents_pages(
        &self,
        entries: &[ContentsEntry],
        first_page_number: usize,
        scale: f32,
        findings: &mut Vec<Finding>,
    ) -> Vec<UnnumberedPage> {
        let lines_per_column = (self.geometry.text_area_size().height / self.geometry.em / 1.8) as usize;
        let geometry = self.geometry.with_min_column_width(
            14.0,
            match entries.len() {
                entry_count if entry_count <= lines_per_column * 2 / 3 => 1,
                entry_count if entry_count <= lines_per_column * 2 => 2,
                _ => 3,
            },
        );
        let base_style = TextStyle {
            has_page_references: false,
            ..self.typesetter.compute_element_text(Element::Contents, &self.style)
        };
        let base_style = base_style.with_scale(scale * [1.1, 1.0, 0.92][geometry.column_count - 1]);
        let styles = [
            Element::ContentsPart,
            Element::ContentsChapter,
            Element::ContentsSection,
            Element::ContentsSubsection,
        ]
        .map(|element| self.typesetter.compute_element_style(element, &base_style, geometry.column_width()));
        let list_area = Area::new(geometry.column_width(), base_style).with_role(StructureRole::Contents);
        let top_level = entries.iter().map(|entry| entry.level.max(1)).min().unwrap_or(1);
        let is_flat = entries.len() > 60 && entries.iter().all(|entry| entry.level <= top_level);
        let mut flow = BlockFlow::new(self.typesetter, geometry.text_area_size().height);
        for (index, entry) in entries.iter().enumerate() {
            let rank = (entry.level + 1).saturating_sub(top_level) + u8::from(is_flat);
            let style = &styles[usize::from(rank.min(3))];
            // Each level below the subsections is indented further.
            let indent = style.margin.left + geometry.em * f32::from(rank.saturating_sub(2));
            let area = list_area
                .with_style(style.text)
                .with_role(StructureRole::ContentsItem)
                .with_indent(indent, Pt::ZERO);
            let page_number = first_page_number + entry.page_index;
            let destination = entry.location.map_or(LinkDestination::Page(page_number), |location| {
                LinkDestination::Anchor(location.clone())
            });
            flow.request_gap(style.margin.top);
            if index > 0 && entries[index - 1].level < entry.level {
                flow.raise_break_penalty(BreakPenalty::Max);
            }
            flow.layout_decorated_lines(style, &area, |builder| {
                builder.with_link(destination, entry.title, |builder| {
                    builder.push_text(entry.title, Span::DETACHED);
                    if entry.level > 0 {
                        builder.push_leader();
                        builder.push_text(&page_number.to_string(), Span::DETACHED);
                    }
                });
            });
            flow.request_gap(style.margin.bottom);
        }
        // Findings about heading text were already reported when the body was laid out.
        let opener = self.layout_generated_opener(&self.typesetter.words.contents, findings);
        self.break_into_pages(flow.items, Some(opener), &geometry, findings)
    }
}

/// Returns the deepest heading level that keeps the table of contents short relative to `page_count`.
fn compute_default_depth(entries: &[ContentsEntry], page_count: usize) -> u8 {
    let count_entries = |depth: u8| entries.iter().filter(|entry| entry.level <= depth).count();
    match () {
        _ if count_entries(3) <= 70 && count_entries(2) < 16 => 3,
        _ if count_entries(2) <= (page_count * 3).max(120) || count_entries(1) < 2 => 2,
        _ => 1,
    }
}
