//! Selects the sizes in which the site publishes each image.

use rayon::prelude::*;

use super::escape::push_attribute;
use super::site_path::{PathRegistry, SitePath};
use crate::book::Chapter;
use crate::document::{
    Block, Image, ImageSource, InlineKind, Placement, Width, visit_inline_sequences, visit_inlines,
};
use crate::icon::IconGraphic;
use crate::image::{ImageAsset, MAX_WEB_WIDTH, WebImage};
use crate::resolve::{Book, Card};

/// The device pixels for each CSS pixel on the screens that the largest file is for.
const PIXEL_DENSITY: u32 = 2;
/// The widths, in CSS pixels, of the text column, of a card and of an icon.
pub(super) const COLUMN_WIDTH: u32 = MAX_WEB_WIDTH / PIXEL_DENSITY;
const CARD_WIDTH: u32 = 448;
const ICON_WIDTH: u32 = 64;
/// An upper bound of the CSS pixels for each point of print, at the site's font sizes.
const CSS_PIXELS_PER_POINT: f32 = 2.0;

/// The files of one image.
pub(super) struct ImageFiles {
    /// The file for its largest use.
    pub(super) full_size: (SitePath, WebImage),
    /// A smaller file, for screens of low density and for smaller uses.
    pub(super) half_size: Option<(SitePath, WebImage)>,
}

/// The largest use of an image.
#[derive(Clone, Copy, Default)]
struct ImageUse {
    /// In CSS pixels.
    width: Option<u32>,
    /// Whether a chapter shows it. Other images get one file, because itch.io limits the number of files.
    is_in_chapter: bool,
}

impl ImageFiles {
    /// Writes the attributes with which a browser selects a file for a use that is `display_width` CSS pixels wide.
    pub(super) fn write_source_attributes(
        &self,
        html: &mut String,
        page_path: &SitePath,
        display_width: u32,
    ) {
        push_attribute(html, "src", &page_path.get_relative_url(&self.full_size.0, ""));
        if let Some(half_size) = &self.half_size {
            let candidates = [half_size, &self.full_size]
                .map(|(path, image)| format!("{} {}w", page_path.get_relative_url(path, ""), image.width));
            push_attribute(html, "srcset", &candidates.join(", "));
            push_attribute(
                html,
                "sizes",
                &format!("(max-width: {display_width}px) 100vw, {display_width}px"),
            );
        }
    }
}

/// Returns the files of each image of `book`. They are the originals unless `resamples_images` is true.
pub(super) fn create_image_files(
    book: &Book,
    resamples_images: bool,
    registry: &mut PathRegistry,
) -> Vec<ImageFiles> {
    let sizes: Vec<_> = if resamples_images && !book.images.is_empty() {
        book.images.par_iter().zip(find_largest_uses(book)).map(create_web_sizes).collect()
    } else {
        book.images.iter().map(|asset| (asset.to_web_image(), None)).collect()
    };
    let create_files = |(asset, (full_size, half_size)): (&ImageAsset, (WebImage, Option<WebImage>))| {
        let mut reserve_file = |image: WebImage| (registry.reserve_path(&format_path(asset, &image)), image);
        ImageFiles { full_size: reserve_file(full_size), half_size: half_size.map(reserve_file) }
    };
    book.images.iter().zip(sizes).map(create_files).collect()
}

fn create_web_sizes((asset, image_use): (&ImageAsset, ImageUse)) -> (WebImage, Option<WebImage>) {
    let width = image_use.width.unwrap_or(COLUMN_WIDTH);
    let full_size = asset.resample_for_web(width * PIXEL_DENSITY);
    let half_size = image_use.is_in_chapter.then(|| asset.resample_for_web(width));
    let half_size = half_size.filter(|half_size| half_size.width < full_size.width);
    (full_size, half_size)
}

/// A copy has its width in its name, which leaves the name of the original for a link to it.
fn format_path(asset: &ImageAsset, image: &WebImage) -> String {
    if image.width == asset.size.0 {
        return asset.path.clone();
    }
    let stem = asset.path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
    format!("{}-{}w.{}", stem.map_or(&*asset.path, |(stem, _)| stem), image.width, image.format.extension())
}

fn find_largest_uses(book: &Book) -> Vec<ImageUse> {
    fn iter_faces(cards: &[Card]) -> impl Iterator<Item = &[Block]> {
        cards.iter().flat_map(|card| [&card.front[..], &card.back[..]])
    }
    let mut uses = vec![ImageUse::default(); book.images.len()];
    // On a face, the layout determines the size of an image, so the width of the face stands for it.
    let mut record_uses = |blocks: &[Block], face_width: Option<u32>| {
        visit_inline_sequences(blocks, &mut |inlines| {
            visit_inlines(inlines, &mut |inline| {
                let (index, width) = match &inline.kind {
                    InlineKind::Image(image) if let ImageSource::Asset(index) = image.source => {
                        uses[index].is_in_chapter |= face_width.is_none();
                        (
                            index,
                            face_width.unwrap_or_else(|| estimate_display_width(image, &book.images[index])),
                        )
                    }
                    InlineKind::Icon(icon) if let IconGraphic::Image(index) = icon.graphic => {
                        (index, face_width.unwrap_or(ICON_WIDTH))
                    }
                    _ => return,
                };
                uses[index].width = uses[index].width.max(Some(width));
            });
        });
    };
    book.chapters.iter().flat_map(Chapter::block_lists).for_each(|blocks| record_uses(blocks, None));
    for deck in &book.decks {
        iter_faces(&deck.cards).chain([&deck.back[..]]).for_each(|face| record_uses(face, Some(CARD_WIDTH)));
    }
    for handout in &book.handouts {
        iter_faces(&handout.sheets).for_each(|face| record_uses(face, Some(COLUMN_WIDTH)));
    }
    uses
}

/// Returns an upper bound of the width of `image` in a chapter, in CSS pixels.
pub(super) fn estimate_display_width(image: &Image, asset: &ImageAsset) -> u32 {
    let (overrides, column_width) = (&image.style_overrides, COLUMN_WIDTH as f32);
    let aspect_ratio = asset.size.0 as f32 / asset.size.1 as f32;
    let width_by_height = overrides.height.map(|height| height.0 * CSS_PIXELS_PER_POINT * aspect_ratio);
    let width = match (image.resolve_placement(asset.size), overrides.width, width_by_height) {
        (Placement::Page(_), ..) => column_width,
        (_, Some(Width::Fixed(width)), _) => {
            (width.0 * CSS_PIXELS_PER_POINT).max(width_by_height.unwrap_or(0.0))
        }
        (_, Some(Width::Flex(fraction)), _) => column_width * fraction,
        (_, _, Some(width)) => width,
        (Placement::Float(_), ..) => column_width / 2.0,
        _ => column_width,
    };
    (width.ceil() as u32).clamp(1, COLUMN_WIDTH)
}
