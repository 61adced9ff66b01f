//! Lays out inlines as lines.
//!
//! `shaper` shapes words, `inlines` builds the segments of a paragraph, `breaks` selects the line breaks, and `line`
//! positions the segments.

mod break_search;
mod breaks;
mod drop_cap;
mod glyph_issues;
mod icons;
mod inline_style;
mod inlines;
mod line;
mod objects;
mod page_references;
mod paragraph;
mod quotes;
mod shape;
mod shaper;
mod word;

pub use page_references::PendingLine;
pub use word::{Glyph, Word};

pub(super) use inlines::ParagraphBuilder;
pub(super) use line::LineLayout;
pub(super) use objects::layout_image;
pub(super) use page_references::omit_same_page_references;
pub(super) use paragraph::{IntrinsicWidth, Paragraph};
pub(super) use shape::{LineExtent, ParagraphShape};
pub(super) use shaper::Shaper;
