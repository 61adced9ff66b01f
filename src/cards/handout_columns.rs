//! Flows the content of a handout through the columns of its pages.

use super::fit::{CardTextArea, TextFitter, report_fit_findings};
use super::title::as_band;
use crate::document::{Block, BlockKind, GroupKind};
use crate::finding::Finding;
use crate::resolve::Card;
use crate::style::Pt;
use crate::typeset::{Frame, Point, Size, TextStyle, Typesetter};

/// The columns of a page, relative to the top left corner of its text area.
pub(super) struct HandoutColumns {
    size: Size,
    column_width: Pt,
    /// The left edge of each column.
    offsets: Vec<Pt>,
    is_folded: bool,
}

impl HandoutColumns {
    /// Divides a text area of `size` among `panel_count` panels, which are `2 * margin` apart.
    pub(super) fn new(size: Size, margin: Pt, gap: Pt, panel_count: usize, column_count: usize) -> Self {
        let panel_pitch = (size.width + margin * 2.0) / panel_count as f32;
        let columns_per_panel = column_count / panel_count;
        let column_pitch = (panel_pitch - margin * 2.0 + gap) / columns_per_panel as f32;
        let compute_offset = |index: usize| {
            panel_pitch * (index / columns_per_panel) as f32
                + column_pitch * (index % columns_per_panel) as f32
        };
        let offsets = (0..column_count).map(compute_offset).collect();
        Self { size, column_width: (column_pitch - gap).max(Pt(1.0)), offsets, is_folded: panel_count > 1 }
    }

    /// Returns the text area of each page of `sheet`, whose flowing content is `blocks`.
    pub(super) fn layout_pages(
        &self,
        typesetter: &Typesetter,
        sheet: &Card,
        blocks: &[Block],
        style: TextStyle,
        max_page_count: usize,
        findings: &mut Vec<Finding>,
    ) -> Vec<Frame> {
        let column_count = self.offsets.len();
        let (header, blocks) = self.layout_header(typesetter, blocks, style, findings);
        let header_height = header.as_ref().map_or(Pt::ZERO, |header| header.size.height + style.size);
        let text_area = CardTextArea {
            first_height: self.size.height - header_height,
            column_count,
            is_balanced: !self.is_folded,
            ..CardTextArea::new(Size::new(self.column_width, self.size.height))
        };
        let fit_result =
            TextFitter { typesetter, blocks, style, text_area }.fit_within(max_page_count * column_count);
        let mut pages = vec![Frame::new(self.size)];
        pages[0].items.extend(header.map(|header| (Point::ZERO, header.into())));
        for (index, column) in
            report_fit_findings(fit_result, &sheet.name, sheet.span, findings).into_iter().enumerate()
        {
            let page_index = index / column_count;
            pages.resize_with(page_index + 1, || Frame::new(self.size));
            let top = if page_index == 0 { header_height } else { Pt::ZERO };
            pages[page_index].push(Point::new(self.offsets[index % column_count], top), column);
        }
        pages
    }

    /// Lays out the leading titles of `blocks` across all columns, and returns them with the other blocks.
    fn layout_header<'b>(
        &self,
        typesetter: &Typesetter,
        blocks: &'b [Block],
        style: TextStyle,
        findings: &mut Vec<Finding>,
    ) -> (Option<Frame>, &'b [Block]) {
        let spans_columns = |(index, block): &(usize, &Block)| match &block.kind {
            BlockKind::Group(group)
                if group.style_overrides.spans_columns && group.kind != GroupKind::Band =>
            {
                true
            }
            BlockKind::Heading(heading) => *index == 0 && heading.level == 1 && !self.is_folded,
            _ => *index == 0 && as_band(block).is_some() && !self.is_folded,
        };
        let (header, body) = blocks.split_at(blocks.iter().enumerate().take_while(spans_columns).count());
        if self.offsets.len() == 1 || header.is_empty() {
            return (None, blocks);
        }
        let mut galley = typesetter.layout_blocks(header, &style, self.size);
        if galley.height() > self.size.height * 0.75 {
            return (None, blocks);
        }
        findings.append(&mut galley.findings);
        (Some(galley.into_frame(Pt::ZERO)), body)
    }
}
