//! Outputs one face per page or image, with bleed, as card printing services require.

use super::card_face::CardFace;
use super::deck_layout::DeckLayout;
use super::{PrintContent, PrintFile};
use crate::finding::Finding;
use crate::resolve::Card;
use crate::source::limits::MAX_IMAGE_PIXELS;
use crate::style::Pt;
use crate::typeset::{OVERFLOW, OutputPage};

const DEFAULT_BLEED: Pt = Pt::inches(0.125);

/// `overshoot` extends the right and the bottom bleed past the page.
fn build_page(layout: &DeckLayout, face: CardFace, overshoot: Pt) -> OutputPage {
    let bleed = layout.deck.settings.bleed.map_or(DEFAULT_BLEED, |bleed| bleed.0);
    let far_bleed = if face.outline.shape.is_rectangular() { bleed + overshoot } else { bleed };
    OutputPage::with_bleed(face.into_frame([bleed, far_bleed, far_bleed, bleed].into()), [bleed; 4].into())
}

/// Returns one page per front, each followed by its back if the deck is double-sided.
pub(super) fn build_print_shop_pages(layout: &DeckLayout) -> Vec<OutputPage> {
    let has_backs = layout.deck.duplex().is_some();
    let faces = layout.iter_physical_cards().flat_map(|physical_card| {
        let back = has_backs.then(|| physical_card.back.unwrap_or_else(|| layout.common_back.clone()));
        std::iter::once(physical_card.front).chain(back)
    });
    faces.map(|face| build_page(layout, face, Pt::ZERO)).collect()
}

/// Returns an error if an image of a face at `dpi` would be too large.
pub(super) fn check_image_size(layout: &DeckLayout, dpi: f32) -> Result<(), Finding> {
    let to_pixels = |side: Pt| side / Pt::inches(1.0) * dpi;
    if to_pixels(layout.card_size.width) * to_pixels(layout.card_size.height) > MAX_IMAGE_PIXELS as f32 {
        let message = format!(
            "a card image at {dpi} dpi would exceed the limit of {} million pixels",
            MAX_IMAGE_PIXELS / 1_000_000
        );
        return Err(OVERFLOW.create_finding(layout.deck.span, message).with_help("lower `dpi`"));
    }
    Ok(())
}

/// Returns the file stem of the physical card `index` of `card`. Slugs contain no `.`, so stems cannot collide.
pub(super) fn format_face_stem(card: &Card, index: usize) -> String {
    if index == 0 { card.slug.clone() } else { format!("{}.{}", card.slug, index + 1) }
}

/// Returns one image per distinct face.
pub(super) fn build_face_images(layout: &DeckLayout) -> Result<Vec<PrintFile>, Finding> {
    let dpi = layout.deck.settings.dpi.0 as f32;
    check_image_size(layout, dpi)?;
    // The size of an image is rounded to whole pixels, which must all be painted.
    let pixel_size = Pt::inches(1.0 / dpi);
    let build_image = |stem: String, face: &CardFace| PrintFile {
        path: layout.deck.file_path(&format!("png/{stem}.png")),
        content: PrintContent::Image { frame: build_page(layout, face.clone(), pixel_size).frame, dpi },
    };
    let mut images = Vec::new();
    for (card, physical_cards) in &layout.cards {
        for (index, physical_card) in physical_cards.iter().enumerate() {
            let stem = format_face_stem(card, index);
            images.extend(physical_card.back.iter().map(|back| build_image(format!("{stem}.back"), back)));
            images.push(build_image(stem, &physical_card.front));
        }
    }
    if layout.uses_common_back() && layout.deck.duplex().is_some() {
        images.push(build_image("back.common".into(), &layout.common_back));
    }
    Ok(images)
}
