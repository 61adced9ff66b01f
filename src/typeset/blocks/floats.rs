//! Lays out floats, and the lines and blocks beside them.

use super::float_context::{Exclusion, Float, OuterFloats, TOLERANCE};
use super::{Area, BlockFlow};
use crate::document::{
    Block, BlockKind, GroupKind, Heading, Inline, Side, StyleOverrides, Width, blocks_to_plain_text,
};
use crate::style::{BoxWidth, Element, Pt};
use crate::typeset::columns::{ColumnRegion, stack_items};
use crate::typeset::galley::FlowItem;
use crate::typeset::text::{LineExtent, Paragraph, ParagraphShape};
use crate::typeset::{Frame, Point, Size};

/// The minimum width in ems of the lines beside a float.
const MIN_TEXT_EMS: f32 = 8.0;
/// The minimum width in ems of a box or a table beside a float.
const MIN_BLOCK_EMS: f32 = 14.0;
/// The largest fraction of a column's height that a float takes.
pub(super) const MAX_HEIGHT_RATIO: f32 = 0.75;
/// More waiting floats than this are laid out without text, since the text would outrun them.
const MAX_WAITING_FLOAT_COUNT: usize = 4;
/// A heading up to this level starts below the floats of the preceding section.
const MAX_CLEARING_HEADING_LEVEL: u8 = 3;

impl BlockFlow<'_> {
    /// Returns the horizontal distance between a float and the text of `area`.
    fn get_float_gap(&self, area: &Area) -> Pt {
        let style = self.compute_style(Element::Float, area);
        style.resolve_length(style.properties.gap).max(Pt::ZERO)
    }

    /// Returns the maximum width of a float in `area` that has no `width` of its own.
    pub(super) fn get_default_float_width(&self, area: &Area) -> Pt {
        let style = self.compute_style(Element::Float, area);
        match style.properties.width {
            Some(BoxWidth::Length(width)) if !width.is_auto() => {
                width.resolve(&style.lengths).max(area.style.size)
            }
            _ => area.width,
        }
    }

    /// Whether a float of `width` leaves enough of `area` for text.
    pub(super) fn can_float(&self, width: Pt, area: &Area) -> bool {
        area.width - width - self.get_float_gap(area) >= area.style.size * MIN_TEXT_EMS
    }

    /// Floats `content` to `side` of `area`. It starts beside the next block for which that side is free.
    pub(super) fn push_float(&mut self, content: Frame, side: Side, area: &Area) -> &mut Exclusion {
        if self.floats.waiting.len() >= MAX_WAITING_FLOAT_COUNT {
            self.clear_floats(Some(area));
        }
        let (Size { width, height }, gap) = (content.size, self.get_float_gap(area));
        // The content is level with the capitals of the first line.
        let top_offset = (area.style.baseline_offset() - area.style.size * 0.7).max(Pt::ZERO);
        let mut frame = Frame::new(Size::new(width, top_offset + height));
        frame.push(Point::new(Pt::ZERO, top_offset), content);
        let x = if side == Side::Left { area.x } else { area.x + area.width - width };
        let margin =
            self.compute_style(Element::Float, area).margin.bottom.max(Pt::ZERO).min(self.height * 0.05);
        let exclusion = Exclusion { side, x, width, height: frame.size.height + margin, gap, contour: None };
        self.floats.add_float(frame, exclusion, area.style.size * MIN_TEXT_EMS);
        self.pending.follows_float = true;
        let last_index = self.floats.waiting.len() - 1;
        &mut self.floats.waiting[last_index].exclusion
    }

    /// Floats a box or a table. Returns false if it is too wide or too tall for that.
    pub(super) fn float_block(
        &mut self,
        block: &Block,
        caption: &[Inline],
        overrides: &StyleOverrides,
        side: Side,
        area: &Area,
    ) -> bool {
        if self.floats.is_in_float {
            return false;
        }
        let content_width = self.measure_blocks(std::slice::from_ref(block), &area.style);
        let width = match overrides.width {
            Some(Width::Fixed(width)) => width,
            Some(Width::Flex(fraction)) => area.width * fraction,
            Some(Width::Fit) | None => (content_width.max + Pt(1.0)).min(self.get_default_float_width(area)),
        };
        let width = width.max(content_width.min).max(area.style.size * 2.0);
        if !self.can_float(width, area) {
            return false;
        }
        let checkpoint = self.create_checkpoint();
        let frame = self.layout_to_frame(width, |flow| {
            flow.floats.is_in_float = true;
            flow.layout_content(block, caption, &area.to_detached(width));
        });
        let is_fitting = frame.size.height <= self.height * MAX_HEIGHT_RATIO - area.inset * 2.0;
        if is_fitting {
            self.push_float(frame, side, area);
        } else {
            self.restore_checkpoint(checkpoint);
        }
        is_fitting
    }

    /// Stacks the items that `layout_content` produces into a frame of `width`.
    pub(super) fn layout_to_frame(&mut self, width: Pt, layout_content: impl FnOnce(&mut Self)) -> Frame {
        let can_request_full_width = std::mem::take(&mut self.can_request_full_width);
        let items = self.layout_nested(layout_content);
        self.can_request_full_width = can_request_full_width;
        stack_items(items, ColumnRegion { width, ..ColumnRegion::default() })
    }

    /// Returns the extents of the lines of `paragraph`, and the index of the line at which a delayed float starts.
    pub(super) fn compute_paragraph_shape(
        &mut self,
        paragraph: &Paragraph,
        area: &Area,
    ) -> (ParagraphShape, Option<usize>) {
        let mut shape = ParagraphShape::rectangle(area.width);
        if self.floats.is_empty() {
            return (shape, None);
        }
        let (top, line_height) = (self.floats.y + self.pending.gap, area.style.line_height().max(Pt(1.0)));
        self.floats.start_due_floats(top, true);
        let mut exclusions: Vec<_> = self
            .floats
            .active
            .iter()
            .map(|float| (&float.exclusion, float.top.unwrap_or(top) - top))
            .collect();
        let find_start_line = |float: &Float| {
            let line_index = ((float.top? - top) / line_height).ceil().max(0.0);
            let offset = line_height * line_index;
            self.floats.has_room_for(float, top + offset).then_some((line_index as usize, offset))
        };
        let delayed_float =
            self.floats.waiting.front().and_then(|float| Some((float, find_start_line(float)?)));
        let active_count = exclusions.len();
        exclusions.extend(delayed_float.map(|(float, (_, offset))| (&float.exclusion, offset)));

        // A tall inline object moves the later lines down, by at most this height.
        let extra_height = paragraph.compute_extra_height();
        let bottom =
            exclusions.iter().map(|(exclusion, offset)| *offset + exclusion.height).fold(Pt::ZERO, Pt::max);
        let delayed_line = delayed_float.map(|(_, (line_index, _))| line_index);
        let compute_extent = |line_index: usize| {
            let line_top = line_height * line_index as f32;
            let has_started = delayed_line.is_some_and(|delayed_line| line_index >= delayed_line);
            let started = if has_started { &exclusions[..] } else { &exclusions[..active_count] };
            let edges = started.iter().filter_map(|&(exclusion, offset)| {
                let top = line_top - offset;
                let extra_height = if top < -TOLERANCE { Pt::ZERO } else { extra_height };
                Some((exclusion, exclusion.find_text_edge(top, top + line_height + extra_height)?))
            });
            narrow_area(area, edges)
        };
        let line_count = ((bottom - TOLERANCE) / line_height).ceil().max(0.0) as usize;
        shape.leading_lines = (0..line_count).map(compute_extent).collect();
        (shape, delayed_line)
    }

    /// Runs `layout_content` for `block`. A block that does not wrap line by line is narrowed to fit beside the floats,
    /// or else starts below them.
    pub(super) fn layout_beside_floats(
        &mut self,
        block: &Block,
        area: &Area,
        layout_content: impl FnOnce(&mut Self, &Area),
    ) {
        if self.floats.active.is_empty() && self.floats.waiting.is_empty()
            || self.wraps_line_by_line(block, area)
        {
            return layout_content(self, area);
        }
        if let BlockKind::Heading(heading) = &block.kind
            && clears_floats(heading, self.heading_level_offset)
        {
            // A float directly before a heading illustrates that heading's section.
            let own_float = self.floats.waiting.pop_back_if(|_| self.pending.follows_float);
            self.clear_floats(Some(area));
            self.floats.waiting.extend(own_float);
        }
        let floats_before = self.floats.clone();
        self.floats.start_due_floats(self.floats.y, false);
        let edges = self.floats.active.iter().map(|Float { exclusion, .. }| match exclusion.side {
            Side::Left => (exclusion, exclusion.x + exclusion.width + exclusion.gap),
            Side::Right => (exclusion, exclusion.x - exclusion.gap),
        });
        let extent = narrow_area(area, edges);
        let mut block_area = Area { x: area.x + extent.x, width: extent.width, ..area.clone() };
        if extent.width < area.width && !self.fits_beside_floats(block, &block_area) {
            self.floats = floats_before;
            self.skip_active_floats(Some(area));
            block_area = area.clone();
        }
        let (first_index, top) = (self.items.len(), self.floats.y);
        let outer_floats = self.floats.enter_block();
        layout_content(self, &block_area);
        self.clear_floats(Some(&block_area));
        self.leave_block(outer_floats, first_index, top);
        // The label of a list item keeps its distance to the block.
        self.items[first_index..].iter_mut().for_each(|item| item.float_indent += block_area.x - area.x);
    }

    /// Ends a block that avoids `outer_floats` as a whole. It starts at `first_index`, below the offset `top`.
    pub(super) fn leave_block(&mut self, outer_floats: OuterFloats, first_index: usize, top: Pt) {
        let height: Pt = self.items[first_index..].iter().map(|item| item.gap + item.height()).sum();
        self.floats.leave_block(outer_floats, top + height);
    }

    /// Whether the lines of `block` have no background or rule that would run behind a float.
    fn wraps_line_by_line(&self, block: &Block, area: &Area) -> bool {
        match &block.kind {
            BlockKind::Group(group) if group.kind == GroupKind::Plain && group.title.is_empty() => {
                let styles = self.select_group_styles(group, &area.style);
                let style = self.typesetter.compute_style(&styles.container, &area.style, area.width);
                style.decoration.is_empty()
                    && style.padding.into_array() == [Pt::ZERO; 4]
                    && styles.container.min_height.is_none()
                    && styles.heading.is_none()
                    && group.style_overrides.height.is_none()
            }
            BlockKind::Paragraph(_) | BlockKind::List(_) | BlockKind::Break(_) => true,
            _ => false,
        }
    }

    fn fits_beside_floats(&self, block: &Block, area: &Area) -> bool {
        let content_width = self.measure_blocks(std::slice::from_ref(block), &area.style);
        // A block that is much taller than the float would leave an empty strip below it.
        let max_line_count = 2.0 * (self.floats.compute_remaining_height() / area.style.line_height());
        match &block.kind {
            BlockKind::Heading(_) => content_width.min * 1.2 <= area.width,
            BlockKind::Rule => true,
            BlockKind::Table(table) => {
                content_width.max <= area.width && table.rows.len() as f32 <= max_line_count
            }
            BlockKind::Group(group) if !group.style_overrides.spans_columns => {
                let text_len = blocks_to_plain_text(&group.blocks).len() as f32;
                area.width >= area.style.size * MIN_BLOCK_EMS
                    && content_width.min <= area.width
                    && area.style.size * (0.5 * text_len) / area.width <= max_line_count
            }
            BlockKind::Code(code) => {
                content_width.max <= area.width && code.lines().count() as f32 <= max_line_count
            }
            _ => false,
        }
    }

    /// Lays out all waiting floats, and continues below them. `area` is `None` at the end of the flow.
    pub(in crate::typeset) fn clear_floats(&mut self, area: Option<&Area>) {
        self.floats.record_stranded_floats();
        self.skip_active_floats(area);
        while !self.floats.waiting.is_empty() {
            self.floats.start_next_float();
            if self.floats.waiting.front().is_some_and(|float| self.floats.has_room_for(float, self.floats.y))
            {
                self.floats.start_next_float();
            }
            self.skip_active_floats(area);
        }
    }

    /// Adds empty space down to the bottom of the active floats.
    pub(super) fn skip_active_floats(&mut self, area: Option<&Area>) {
        if self.floats.active.is_empty() {
            return;
        }
        let frame = Frame::new(Size::new(Pt::ZERO, self.floats.compute_remaining_height()));
        // The space beside a started float precedes the gap, the marks and the penalty of the next block.
        let next_block_state = (!self.floats.has_starting_float()).then(|| std::mem::take(&mut self.pending));
        let gap = self.pending.gap;
        let item = FlowItem { frame, ..FlowItem::default() };
        match area {
            Some(area) => self.push_item(item, area),
            None => self.push_positioned_item(item),
        }
        match next_block_state {
            Some(state) => self.pending = state,
            None => self.request_gap(gap),
        }
    }
}

/// Whether `heading`, whose level is shifted by `level_offset`, starts below the floats before it.
pub(in crate::typeset) fn clears_floats(heading: &Heading, level_offset: i8) -> bool {
    heading.level.saturating_add_signed(level_offset) <= MAX_CLEARING_HEADING_LEVEL
}

/// Returns the part of `area` between `edges`. Beside a left float, the area keeps its indent.
fn narrow_area<'e>(area: &Area, edges: impl Iterator<Item = (&'e Exclusion, Pt)>) -> LineExtent {
    let (mut left, mut right) = (area.x, area.x + area.width);
    let mut indent = Pt::ZERO;
    for (exclusion, edge) in edges {
        match exclusion.side {
            Side::Left => {
                (left, indent) = (left.max(edge), (edge + area.x - exclusion.x - left.max(edge)).max(indent))
            }
            Side::Right => right = right.min(edge),
        }
    }
    // A deep indent gives way before the line becomes too narrow.
    let left = left + indent.min(right - left - area.style.size * MIN_TEXT_EMS * 0.75).max(Pt::ZERO);
    LineExtent { x: left - area.x, width: (right - left).max(Pt::ZERO) }
}
