//! The state of block layout.

use std::sync::Arc;

use super::float_context::FloatContext;
use crate::document::{AnchorLocation, Image};
use crate::finding::Finding;
use crate::image::ImageAsset;
use crate::source::Span;
use crate::style::Pt;
use crate::typeset::galley::{BreakPenalty, FlowItem, compute_total_height};
use crate::typeset::page_art::PageArt;
use crate::typeset::panels::Panel;
use crate::typeset::text::{LineLayout, Paragraph, ParagraphBuilder};
use crate::typeset::{
    Font, Frame, FrameMark, Galley, OVERFLOW, Point, Size, StructureRole, Tag, TextStyle, Typesetter,
};

/// The horizontal region and inherited properties of a sequence of blocks.
#[derive(Debug, Clone)]
pub(in crate::typeset) struct Area {
    /// The offset from the left edge of the column.
    pub(in crate::typeset) x: Pt,
    pub(in crate::typeset) width: Pt,
    pub(in crate::typeset) style: TextStyle,
    /// The element that the blocks belong to.
    pub(in crate::typeset) tag: Option<Tag>,
    /// The innermost box.
    pub(in crate::typeset) panel: Option<Arc<Panel>>,
    /// The total padding of the enclosing boxes.
    pub(in crate::typeset) inset: Pt,
    /// The number of enclosing lists.
    pub(in crate::typeset) list_depth: usize,
    /// Whether paragraph gaps are minimal, as in a tight list.
    pub(in crate::typeset) is_tight: bool,
}

impl Area {
    pub(in crate::typeset) fn new(width: Pt, style: TextStyle) -> Self {
        Self {
            x: Pt::ZERO,
            width,
            style,
            tag: None,
            panel: None,
            inset: Pt::ZERO,
            list_depth: 0,
            is_tight: false,
        }
    }

    pub(in crate::typeset) fn with_style(&self, style: TextStyle) -> Self {
        Self { style, ..self.clone() }
    }

    /// This area inside a new element.
    pub(in crate::typeset) fn with_role(&self, role: StructureRole) -> Self {
        Self { tag: Some(Tag::new(role, self.tag.as_ref())), ..self.clone() }
    }

    /// Returns this area with `left` and `right` margins, scaled down if deep nesting would leave too little width.
    pub(in crate::typeset) fn with_indent(&self, left: Pt, right: Pt) -> Self {
        let max_indent = (self.width - self.style.size * 6.0).max(self.width * 0.04);
        let scale = (max_indent / (left + right).max(Pt(0.01))).min(1.0);
        Self { x: self.x + left * scale, width: self.width - (left + right) * scale, ..self.clone() }
    }

    /// Returns an independent area of `width` whose content is stacked separately, such as a table cell.
    pub(in crate::typeset) fn to_detached(&self, width: Pt) -> Self {
        Self { tag: self.tag.clone(), ..Self::new(width, self.style) }
    }
}

/// Lays out blocks as flow items.
pub(in crate::typeset) struct BlockFlow<'a> {
    pub(in crate::typeset) typesetter: &'a Typesetter<'a>,
    pub(in crate::typeset) items: Vec<FlowItem>,
    pub(in crate::typeset) findings: Vec<Finding>,
    /// The height of a whole column.
    pub(in crate::typeset) height: Pt,
    /// The chapter that anchors belong to. If `None`, anchors produce no marks.
    pub(in crate::typeset) chapter: Option<usize>,
    /// The number of the chapter's first footnote.
    pub(in crate::typeset) first_footnote_number: usize,
    /// The offset added to each heading level.
    pub(in crate::typeset) heading_level_offset: i8,
    /// Whether a table or an image that is too wide may skip layout and request the full page width.
    pub(in crate::typeset) can_request_full_width: bool,
    /// Whether the full page width was requested.
    pub(in crate::typeset) needs_full_width: bool,
    /// Whether a word had to be split.
    pub(in crate::typeset) is_cramped: bool,
    /// The source span of the current block.
    pub(in crate::typeset) span: Span,
    /// The anchors that received a page reference since the last heading.
    pub(in crate::typeset) referenced_anchors: Vec<AnchorLocation>,
    /// The state to apply to the next item.
    pub(in crate::typeset) pending: PendingItemState,
    /// The floats that the next items wrap around.
    pub(in crate::typeset) floats: FloatContext,
    /// The page's text area. If `None`, there is no page to position art on.
    pub(in crate::typeset) page_area: Option<Box<Area>>,
    /// The page art, each with the index of the item that it is anchored to.
    pub(in crate::typeset) art: Vec<(usize, PageArt)>,
    /// The first item of the last heading, while only statistics follow it.
    pub(super) stat_block_start: Option<usize>,
    /// The height in lines of the drop cap that the next paragraph of running text gets, or 0.
    pub(in crate::typeset) drop_cap_line_count: u8,
    installed_fonts: Vec<Arc<Font>>,
}

/// The state of a flow between two blocks, from which layout can be retried.
pub(in crate::typeset) struct FlowCheckpoint {
    item_count: usize,
    finding_count: usize,
    art_count: usize,
    pending: PendingItemState,
    floats: FloatContext,
    stat_block_start: Option<usize>,
    drop_cap_line_count: u8,
}

/// The state that preceding blocks apply to the next item.
#[derive(Debug, Clone, Default)]
pub(in crate::typeset) struct PendingItemState {
    pub(super) gap: Pt,
    /// Whether `request_gap` is ignored.
    is_gap_fixed: bool,
    pub(in crate::typeset) break_penalty: BreakPenalty,
    marks: Vec<FrameMark>,
    /// Whether the last block was a label and its value.
    pub(super) follows_field: bool,
    /// Whether the last block was a paragraph of running text.
    pub(in crate::typeset) follows_paragraph: bool,
    /// Whether the last block was a float.
    pub(super) follows_float: bool,
}

impl<'a> BlockFlow<'a> {
    pub(in crate::typeset) fn new(typesetter: &'a Typesetter<'a>, height: Pt) -> Self {
        Self {
            typesetter,
            items: Vec::new(),
            findings: Vec::new(),
            height,
            chapter: None,
            first_footnote_number: 1,
            heading_level_offset: 0,
            can_request_full_width: false,
            needs_full_width: false,
            is_cramped: false,
            span: Span::DETACHED,
            referenced_anchors: Vec::new(),
            pending: PendingItemState::default(),
            floats: FloatContext::default(),
            page_area: None,
            art: Vec::new(),
            stat_block_start: None,
            drop_cap_line_count: 0,
            installed_fonts: Vec::new(),
        }
    }

    pub(in crate::typeset) fn into_galley(mut self, width: Pt) -> Galley {
        self.clear_floats(None);
        self.flush_marks();
        Galley { items: self.items, width, findings: self.findings, is_cramped: self.is_cramped }
    }

    pub(in crate::typeset) fn create_checkpoint(&self) -> FlowCheckpoint {
        FlowCheckpoint {
            item_count: self.items.len(),
            finding_count: self.findings.len(),
            art_count: self.art.len(),
            pending: self.pending.clone(),
            floats: self.floats.clone(),
            stat_block_start: self.stat_block_start,
            drop_cap_line_count: self.drop_cap_line_count,
        }
    }

    /// Discards everything that was laid out since `checkpoint`.
    pub(in crate::typeset) fn restore_checkpoint(&mut self, checkpoint: FlowCheckpoint) {
        self.items.truncate(checkpoint.item_count);
        self.findings.truncate(checkpoint.finding_count);
        self.art.truncate(checkpoint.art_count);
        (self.pending, self.floats) = (checkpoint.pending, checkpoint.floats);
        (self.stat_block_start, self.drop_cap_line_count) =
            (checkpoint.stat_block_start, checkpoint.drop_cap_line_count);
        self.referenced_anchors.clear();
        self.installed_fonts.clear();
    }

    /// Requests at least `gap` before the next item.
    pub(in crate::typeset) fn request_gap(&mut self, gap: Pt) {
        if !self.pending.is_gap_fixed {
            self.pending.gap = self.pending.gap.max(gap);
        }
    }

    /// Sets the space before the next item to exactly `gap`.
    pub(in crate::typeset) fn set_fixed_gap(&mut self, gap: Pt) {
        (self.pending.gap, self.pending.is_gap_fixed) = (gap, true);
    }

    /// Raises the penalty for a break before the next item to at least `break_penalty`.
    pub(in crate::typeset) fn raise_break_penalty(&mut self, break_penalty: BreakPenalty) {
        self.pending.break_penalty = self.pending.break_penalty.max(break_penalty);
    }

    /// Attaches `mark` to the top of the next item.
    pub(in crate::typeset) fn push_mark(&mut self, mark: FrameMark) {
        self.pending.marks.push(mark);
    }

    /// Attaches the pending marks to the last item.
    fn flush_marks(&mut self) {
        if self.items.is_empty() && !self.pending.marks.is_empty() {
            self.items.push(FlowItem::default());
        }
        if let Some(last) = self.items.last_mut() {
            self.pending.marks.drain(..).for_each(|mark| last.frame.push(Point::ZERO, mark));
        }
    }

    pub(in crate::typeset) fn push_item(&mut self, mut item: FlowItem, area: &Area) {
        item.x += area.x;
        item.inset += area.inset;
        item.panel = area.panel.clone();
        self.push_positioned_item(item);
    }

    /// Adds `item`, whose offset and enclosing boxes are already set.
    pub(super) fn push_positioned_item(&mut self, mut item: FlowItem) {
        let pending = std::mem::take(&mut self.pending);
        item.frame.items.splice(0..0, pending.marks.into_iter().map(|mark| (Point::ZERO, mark.into())));
        item.gap += pending.gap;
        item.break_penalty = item.break_penalty.max(pending.break_penalty);
        item.span = self.span;
        if !self.floats.is_empty() {
            self.floats.advance_past(&mut item);
        }
        self.items.push(item);
    }

    /// Adds empty space that is not dropped at the top of a column.
    pub(in crate::typeset) fn push_padding(&mut self, height: Pt, area: &Area) {
        self.push_item(
            FlowItem { frame: Frame::new(Size::new(area.width, height)), ..FlowItem::default() },
            area,
        );
    }

    /// Raises the break penalty between the items from `first_index` on, if they are no taller than `max_height`.
    pub(in crate::typeset) fn keep_together(
        &mut self,
        first_index: usize,
        break_penalty: BreakPenalty,
        max_height: Pt,
    ) {
        if compute_total_height(&self.items[first_index..]) <= max_height {
            self.items
                .iter_mut()
                .skip(first_index + 1)
                .for_each(|item| item.break_penalty = item.break_penalty.max(break_penalty));
        }
    }

    /// Runs `layout_content` on an empty item list and returns the items that it produces.
    pub(in crate::typeset) fn layout_nested(
        &mut self,
        layout_content: impl FnOnce(&mut Self),
    ) -> Vec<FlowItem> {
        let saved_state = (std::mem::take(&mut self.items), std::mem::take(&mut self.pending), self.span);
        let outer_state = (self.floats.suspend(), self.page_area.take(), self.stat_block_start.take());
        layout_content(self);
        self.clear_floats(None);
        self.flush_marks();
        self.floats.resume(outer_state.0);
        (self.page_area, self.stat_block_start) = (outer_state.1, outer_state.2);
        (self.pending, self.span) = (saved_state.1, saved_state.2);
        std::mem::replace(&mut self.items, saved_state.0)
    }

    /// Shapes a paragraph.
    pub(in crate::typeset) fn build_paragraph(
        &mut self,
        area: &Area,
        build: impl FnOnce(&mut ParagraphBuilder),
    ) -> Paragraph {
        let mut builder = ParagraphBuilder::new(self, area);
        build(&mut builder);
        builder.finish()
    }

    /// Lays out a paragraph, with penalties against widows and orphans.
    pub(in crate::typeset) fn layout_lines(
        &mut self,
        area: &Area,
        build: impl FnOnce(&mut ParagraphBuilder),
    ) {
        let paragraph = self.build_paragraph(area, build);
        self.push_paragraph(paragraph, Pt::ZERO, area);
    }

    /// Breaks `paragraph` into lines that avoid the floats. The first is indented by `indent`.
    pub(super) fn push_paragraph(&mut self, paragraph: Paragraph, indent: Pt, area: &Area) {
        let (mut shape, delayed_float_line) = self.compute_paragraph_shape(&paragraph, area);
        shape.indent_first_line(indent);
        let (lines, is_cramped) = paragraph.layout_lines(&shape, &mut self.typesetter.lock_shaper());
        self.is_cramped |= is_cramped;
        if lines.iter().any(|line| line.is_overfull) {
            self.report_width_overflow(area.width);
        }
        let line_count = lines.len();
        let mut follows_hyphen = false;
        for (index, line) in lines.into_iter().enumerate() {
            let break_penalty = match index {
                0 => BreakPenalty::Zero,
                _ if index == 1 || index + 1 == line_count => BreakPenalty::Max,
                _ if follows_hyphen => BreakPenalty::Medium,
                _ => BreakPenalty::Zero,
            };
            follows_hyphen = line.is_hyphenated;
            if delayed_float_line == Some(index) {
                self.floats.start_next_float();
            }
            let (LineLayout { frame, baseline, .. }, x) = (line, shape.get_extent(index).x);
            self.push_item(
                FlowItem { frame, x, float_indent: x, baseline, break_penalty, ..FlowItem::default() },
                area,
            );
        }
    }

    /// Reports that the current block exceeds `width`.
    pub(in crate::typeset) fn report_width_overflow(&mut self, width: Pt) {
        if self.findings.last().is_none_or(|last| last.code != &OVERFLOW) {
            self.findings.push(OVERFLOW.create_finding(
                self.span,
                format!("content exceeds the available width of {:.0}pt", width.0.max(0.0)),
            ));
        }
    }

    pub(in crate::typeset) fn get_image(&self, image: &Image) -> Option<Arc<ImageAsset>> {
        self.typesetter.get_image(image)
    }

    /// Records a reference to `location`. Returns false if it was referenced recently.
    pub(in crate::typeset) fn register_page_reference(&mut self, location: &AnchorLocation) -> bool {
        const MAX_RECENT_REFERENCES: usize = 24;
        let is_referenced = self
            .referenced_anchors
            .iter()
            .rev()
            .take(MAX_RECENT_REFERENCES)
            .any(|referenced_anchors| referenced_anchors == location);
        if !is_referenced {
            self.referenced_anchors.push(location.clone());
        }
        !is_referenced
    }

    /// Records a use of the installed `font`. Returns true for the first use of its family.
    pub(in crate::typeset) fn register_installed_font(&mut self, font: &Arc<Font>) -> bool {
        let is_used = self.installed_fonts.iter().any(|used_font| used_font.family == font.family);
        if !is_used {
            self.installed_fonts.push(font.clone());
        }
        !is_used
    }
}
