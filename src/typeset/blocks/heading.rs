//! Headings.

use std::borrow::Cow;

use super::{Area, BlockFlow};
use crate::document::{AnchorLocation, Heading, to_plain_text};
use crate::style::{Element, StyleProperties};
use crate::typeset::galley::BreakPenalty;
use crate::typeset::{FrameMark, StructureRole};

impl BlockFlow<'_> {
    pub(in crate::typeset) fn layout_heading(&mut self, heading: &Heading, area: &Area) {
        self.layout_heading_with(heading, None, area);
    }

    /// Lays out `heading` in the style of its level, with `extra_properties` merged over it.
    pub(super) fn layout_heading_with(
        &mut self,
        heading: &Heading,
        extra_properties: Option<&StyleProperties>,
        area: &Area,
    ) {
        let level = heading.level.saturating_add_signed(self.heading_level_offset).clamp(1, 6);
        let parent = area.style.with_overrides(&heading.style_overrides);
        let mut properties =
            Cow::Borrowed(self.typesetter.get_style(Element::HEADINGS[usize::from(level) - 1], &parent));
        if let Some(extra_properties) = extra_properties {
            properties.to_mut().merge(extra_properties);
        }
        let properties = self.typesetter.merge_classes(&properties, &heading.style_overrides, &parent);
        let style = self.typesetter.compute_style(&properties, &parent, area.width);
        self.request_margin(style.margin.top);
        if self.chapter.is_some() {
            self.mark_heading(heading, level);
        }
        let first_index = self.items.len();
        self.layout_styled_line(&heading.content, &style, &area.with_role(StructureRole::Heading(level)));
        self.keep_together(first_index, BreakPenalty::Max, self.height);
        self.set_fixed_gap(style.margin.bottom);
    }

    /// Marks the next flow item as the location of `heading`.
    pub(in crate::typeset) fn mark_heading(&mut self, heading: &Heading, level: u8) {
        if let Some(chapter) = self.chapter {
            let location = AnchorLocation { chapter, anchor: heading.anchor.clone() };
            // A link to the current section needs no page reference.
            self.referenced_anchors = vec![location.clone()];
            self.push_mark(FrameMark::Anchor(location));
        }
        self.push_mark(FrameMark::Heading(level, to_plain_text(&heading.content).trim().into()));
    }
}
