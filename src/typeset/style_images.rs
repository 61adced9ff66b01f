//! The images that styles name.

use std::sync::Arc;

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::artwork::prepare_image;
use super::fonts::FontLibrary;
use crate::finding::Finding;
use crate::image::ImageAsset;
use crate::resolve::Book;
use crate::style::{BUILT_IN_IMAGE_PREFIX, Rgba};

/// A printable image of a style.
pub(super) struct StyleImage {
    pub(super) asset: Arc<ImageAsset>,
    /// The colour that text over the image must contrast with. `None` for a preset's image, which its preset paints
    /// over a matching colour.
    pub(super) mean_color: Option<Rgba>,
}

/// Loads each image of the styles of `book`, keyed by the path that they give. An unprintable image is `None`.
pub(super) fn load_style_images(
    book: &Book,
    fonts: &Arc<FontLibrary>,
    findings: &mut Vec<Finding>,
) -> FxHashMap<EcoString, Option<StyleImage>> {
    let mut images = FxHashMap::default();
    for reference in book.settings.theme.get_style_sheet().list_images() {
        images.entry(reference.path.clone()).or_insert_with(|| {
            let image = book.load_style_image(reference, findings)?;
            if reference.path.starts_with(BUILT_IN_IMAGE_PREFIX) {
                let ink_palette = book.settings.theme.get_accent().to_palette_entry().into_iter().collect();
                return Some(StyleImage {
                    asset: Arc::new(image.with_ink_palette(ink_palette)),
                    mean_color: None,
                });
            }
            let asset = prepare_image(image, fonts, findings)?;
            Some(StyleImage { mean_color: Rgba::from_image(&asset), asset })
        });
    }
    images
}
