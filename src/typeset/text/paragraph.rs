//! A paragraph as a sequence of segments, before line breaking.

use std::ops::Range;
use std::sync::Arc;

use super::Word;
use super::shaper::ShapingCacheId;
use crate::document::{AnchorLocation, Field};
use crate::locale::is_east_asian;
use crate::style::{Color, Pt};
use crate::typeset::{Decoration, FontFace, Frame, FrameMark, LinkAnnotation, Tag, TextStyle};

/// Shaped text that has not been broken into lines.
#[derive(Debug, Clone)]
pub(in crate::typeset) struct Paragraph {
    pub(super) style: TextStyle,
    pub(super) tag: Option<Tag>,
    pub(super) runs: Vec<RunStyle>,
    pub(super) links: Vec<(LinkAnnotation, Tag)>,
    /// The backgrounds and borders of badges and spans.
    pub(super) boxes: Vec<Arc<Decoration>>,
    pub(super) segments: Vec<InlineSegment>,
    /// The segments of each page reference, with its parentheses.
    pub(super) page_references: Vec<Range<usize>>,
}

/// The style of a run of text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct RunStyle {
    pub(super) face: FontFace,
    pub(super) size: Pt,
    pub(super) color: Color,
    /// The background color.
    pub(super) background: Color,
    /// The upward offset of the baseline.
    pub(super) baseline_shift: Pt,
    pub(super) is_underlined: bool,
    pub(super) is_struck: bool,
    /// An index into the paragraph's boxes.
    pub(super) box_index: Option<u32>,
    /// An index into the paragraph's links.
    pub(super) link_index: Option<u32>,
}

/// An interned run style and its shaping cache.
#[derive(Debug, Clone, Copy)]
pub(super) struct StyleHandle {
    pub(super) run_index: u32,
    pub(super) cache_id: ShapingCacheId,
    pub(super) size: Pt,
}

/// A word or an inline object, with its trailing space.
#[derive(Debug, Clone)]
pub(super) struct InlineSegment {
    pub(super) content: InlineContent,
    /// An index into the paragraph's runs.
    pub(super) run_index: u32,
    pub(super) width: Pt,
    /// Discarded at the end of a line.
    pub(super) space_width: Pt,
    pub(super) break_after: BreakOpportunity,
}

#[derive(Debug, Clone)]
pub(super) enum InlineContent {
    Word(Arc<Word>),
    InlineObject(Box<InlineObject>),
}

#[derive(Debug, Clone)]
pub(super) enum InlineObject {
    /// An image or a checkbox, and its depth below the baseline.
    Frame(Frame, Pt),
    /// A text field, and its width if that is fixed.
    Field(Field, Option<Pt>),
    /// A dot leader that fills the rest of the line.
    Leader,
    /// The page number of an anchor.
    PageReference(AnchorLocation),
    Mark(FrameMark),
    /// Invisible content that only has a width.
    Spacer,
}

/// Whether a line may break after a segment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BreakOpportunity {
    Forbidden,
    Allowed,
    Mandatory,
}

/// The minimum and maximum content widths.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::typeset) struct IntrinsicWidth {
    /// The width at which no word is split.
    pub(in crate::typeset) min: Pt,
    /// The width at which no line wraps.
    pub(in crate::typeset) max: Pt,
}

impl IntrinsicWidth {
    pub(in crate::typeset) fn max(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.max(other.max) }
    }

    pub(in crate::typeset) fn add_width(self, width: Pt) -> Self {
        Self { min: self.min + width, max: self.max + width }
    }
}

impl InlineSegment {
    pub(super) fn as_object(&self) -> Option<&InlineObject> {
        match &self.content {
            InlineContent::InlineObject(object) => Some(object),
            InlineContent::Word(_) => None,
        }
    }

    /// Whether the segment expands to fill the remaining line width.
    pub(super) fn is_flexible(&self) -> bool {
        matches!(self.as_object(), Some(InlineObject::Leader | InlineObject::Field(_, None)))
    }

    /// Returns the stretchability of the gap after the segment. Chinese and Japanese have no spaces, and stretch
    /// between characters.
    pub(super) fn compute_stretch(&self) -> Pt {
        match &self.content {
            InlineContent::Word(word)
                if self.space_width == Pt::ZERO && self.break_after == BreakOpportunity::Allowed =>
            {
                let is_wide = word.text.starts_with(is_east_asian);
                if is_wide { self.width * (0.06 / word.width.max(1.0)) } else { Pt::ZERO }
            }
            _ => self.space_width * 0.6,
        }
    }
}

impl Paragraph {
    pub(in crate::typeset) fn measure_width(&self) -> IntrinsicWidth {
        let mut widest = IntrinsicWidth::default();
        let mut current_line = IntrinsicWidth::default();
        for segment in &self.segments {
            widest = widest.max(current_line.add_width(segment.width));
            current_line = current_line.add_width(segment.width + segment.space_width);
            match segment.break_after {
                BreakOpportunity::Forbidden => {}
                BreakOpportunity::Allowed => current_line.min = Pt::ZERO,
                BreakOpportunity::Mandatory => current_line = IntrinsicWidth::default(),
            }
        }
        widest
    }
}
