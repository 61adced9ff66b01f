//! Replaces translucent content with opaque content that looks the same.
//!
//! Opaque items are written unchanged, and `page` records them as `layer`s. In place of a translucent item,
//! `fragments` paints the layers beneath it again, clipped to its outline and mixed with its colour, so paths and
//! gradients remain vectors. For an image or a translucent gradient, `patch` composites the pixels. Blending is in sRGB, as on screen.

mod fragments;
mod gradient;
mod image_layers;
mod layer;
mod page;
mod patch;
mod region;

pub(super) use image_layers::ImageLayers;
pub(super) use page::PageFlattener;
pub(super) use patch::{Patch, embed_patches};
