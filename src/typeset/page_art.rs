//! Images and blocks that are positioned on a page, outside the flow of the text.

use std::sync::Arc;

use super::{Frame, Tag};
use crate::document::{ImageFit, PagePosition};
use crate::image::ImageAsset;
use crate::style::Pt;

/// Art that is anchored to a flow item.
#[derive(Debug, Clone)]
pub(super) struct PageArt {
    /// The index among the art of its flow.
    pub(super) index: usize,
    pub(super) position: PagePosition,
    /// Whether the art precedes its flow item in the source.
    pub(super) is_before_item: bool,
    pub(super) image: Option<ArtImage>,
    /// The image's caption and credit, or the block. It is at most as wide as the text area.
    pub(super) text: Option<Frame>,
}

/// An image that extends into the bleed.
#[derive(Debug, Clone)]
pub(super) struct ArtImage {
    pub(super) asset: Arc<ImageAsset>,
    pub(super) tag: Tag,
    /// The explicit height.
    pub(super) height: Option<Pt>,
    pub(super) fit: Option<ImageFit>,
}
