//! Places a block: in the column, beside the text, across the columns or on the page.

use super::{Area, BlockFlow};
use crate::document::{Block, BlockKind, Inline, PagePosition, Placement};
use crate::style::Pt;
use crate::typeset::Frame;
use crate::typeset::galley::BreakPenalty;
use crate::typeset::page_art::{ArtImage, PageArt};

/// The largest fraction of the text area's height that a block at its top or bottom takes.
const MAX_ART_BLOCK_HEIGHT_RATIO: f32 = 0.6;

impl BlockFlow<'_> {
    /// Lays out `block` where its attributes place it. `caption` is the paragraph above a table that names it.
    pub(super) fn layout_block(&mut self, block: &Block, caption: &[Inline], area: &Area) {
        let (overrides, mut spans_columns) = match &block.kind {
            BlockKind::Group(group) => (Some(&group.style_overrides), group.style_overrides.spans_columns),
            BlockKind::Table(table) => (Some(&table.style_overrides), table.style_overrides.spans_columns),
            BlockKind::Heading(heading) => (None, heading.style_overrides.spans_columns),
            _ => (None, false),
        };
        let mut has_own_page = false;
        if let Some(overrides) = overrides {
            match overrides.get_placement() {
                Placement::Float(side) if self.float_block(block, caption, overrides, side, area) => return,
                Placement::Page(position) if let Some(page_area) = self.page_area.clone() => {
                    has_own_page = matches!(position, PagePosition::Page | PagePosition::Spread);
                    if !has_own_page && self.position_block(block, caption, position, &page_area) {
                        return;
                    }
                    spans_columns = true;
                }
                _ => {}
            }
        }
        if spans_columns && self.can_request_full_width {
            self.needs_full_width = true;
        } else if has_own_page {
            self.force_break(BreakPenalty::ForcedPage, area);
            self.layout_content(block, caption, area);
            self.force_break(BreakPenalty::ForcedPage, area);
        } else {
            self.layout_beside_floats(block, area, |flow, area| flow.layout_content(block, caption, area));
        }
    }

    /// Positions `block` at the top or the bottom of the page. Returns false if it is too tall for that.
    fn position_block(
        &mut self,
        block: &Block,
        caption: &[Inline],
        position: PagePosition,
        page_area: &Area,
    ) -> bool {
        let checkpoint = self.create_checkpoint();
        let frame =
            self.layout_to_frame(page_area.width, |flow| flow.layout_content(block, caption, page_area));
        let is_fitting = frame.size.height <= self.height * MAX_ART_BLOCK_HEIGHT_RATIO;
        if is_fitting {
            self.push_art(position, None, Some(frame));
        } else {
            self.restore_checkpoint(checkpoint);
        }
        is_fitting
    }

    /// Anchors art to the preceding item, or to the next if a break or nothing precedes the art.
    pub(super) fn push_art(&mut self, position: PagePosition, image: Option<ArtImage>, text: Option<Frame>) {
        let is_before_item = self.items.is_empty() || self.pending.break_penalty.is_forced();
        let art = PageArt { index: self.art.len(), position, is_before_item, image, text };
        self.art.push((self.items.len() - usize::from(!is_before_item), art));
    }

    /// Forces a break of the kind `break_penalty` before the next item.
    pub(super) fn force_break(&mut self, break_penalty: BreakPenalty, area: &Area) {
        self.clear_floats(Some(area));
        let enclosing_height = self.floats.compute_enclosing_height();
        if enclosing_height > Pt::ZERO {
            self.push_padding(enclosing_height, area);
        }
        self.raise_break_penalty(break_penalty);
    }
}
