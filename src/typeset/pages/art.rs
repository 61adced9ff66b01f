//! Lays out art across the top or the bottom of a page, on a page of its own, or on a spread.

use super::PageLayouter;
use super::compose::UnnumberedPage;
use super::page_plan::PageSpace;
use crate::document::{ImageFit, PagePosition};
use crate::style::Pt;
use crate::typeset::artwork::{crop_image, stretch_image};
use crate::typeset::page_art::{ArtImage, PageArt};
use crate::typeset::{Frame, Point, Shape, Size, Tag};

/// The largest fraction of the page's height that art across its top or bottom takes, unless it has a `height`.
const MAX_BAND_HEIGHT_RATIO: f32 = 0.5;
/// The same, above a chapter's title.
const MAX_OPENER_HEIGHT_RATIO: f32 = 0.4;
/// The upper limit for an explicit `height`.
const MAX_EXPLICIT_HEIGHT_RATIO: f32 = 0.6;
/// An image on its own page is turned, or else shown whole, rather than lose more than this fraction of its area.
const MAX_CROPPED_RATIO: f32 = 0.36;

/// Art on one page.
pub(super) struct ArtLayer {
    /// The image, relative to the top left corner of the trimmed page.
    pub(super) image: Option<Frame>,
    /// The caption or the block, relative to the top of the page and the left edge of the text area.
    pub(super) text: Frame,
    /// The height of an image across the top or the bottom of the page, inside the trim.
    pub(super) band_height: Pt,
    /// The height that the art takes from the text area.
    pub(super) occupied_height: Pt,
}

/// The art of one page. Art that covers the page is in `top`.
#[derive(Default)]
pub(super) struct PageArtLayers {
    pub(super) top: Option<ArtLayer>,
    pub(super) bottom: Option<ArtLayer>,
    pub(super) covers_page: bool,
}

impl PageArtLayers {
    pub(super) fn get_slot(&mut self, position: PagePosition) -> &mut Option<ArtLayer> {
        if position == PagePosition::Bottom { &mut self.bottom } else { &mut self.top }
    }

    /// Whether an image covers the running header's position.
    pub(super) fn covers_header(&self) -> bool {
        self.top.as_ref().is_some_and(|layer| layer.image.is_some())
    }

    /// Whether an image covers the footer's position.
    pub(super) fn covers_footer(&self) -> bool {
        self.covers_page || self.bottom.as_ref().is_some_and(|layer| layer.image.is_some())
    }

    /// Returns how far an image at the top moves the chapter opener down.
    pub(super) fn get_opener_offset(&self) -> Pt {
        self.top.as_ref().filter(|_| self.covers_header()).map_or(Pt::ZERO, |layer| layer.occupied_height)
    }

    /// Returns the part of `space` that the art leaves for text.
    pub(super) fn reduce_space(&self, space: PageSpace) -> PageSpace {
        let [top, bottom] = [&self.top, &self.bottom]
            .map(|layer| layer.as_ref().map_or(Pt::ZERO, |layer| layer.occupied_height));
        PageSpace { top: space.top + top, bottom: space.bottom - bottom, ..space }
    }
}

impl PageLayouter<'_> {
    /// Adds the opener, the art and the text of `page` to `frame`, in reading order.
    pub(super) fn push_page_content(&self, page: UnnumberedPage, page_number: usize, frame: &mut Frame) {
        let left_margin = self.geometry.get_left_margin(page_number);
        let push_layer = |layer: Option<ArtLayer>, frame: &mut Frame| {
            if let Some(ArtLayer { image, text, .. }) = layer {
                frame.items.extend(image.map(|image| (Point::ZERO, image.into())));
                frame.push(Point::new(left_margin, Pt::ZERO), text);
            }
        };
        if let Some(opener) = page.opener {
            frame.push(Point::new(left_margin, page.art.get_opener_offset()), opener);
        }
        push_layer(page.art.top, frame);
        frame.push(Point::new(left_margin, self.geometry.top_margin), page.text_area);
        push_layer(page.art.bottom, frame);
    }

    /// Lays out `art` across the top or the bottom of a page. An image at the top is above the page's opener,
    /// which moves down by the occupied height, and a block is below it.
    pub(super) fn layout_band(&self, art: &PageArt, space: PageSpace) -> ArtLayer {
        let (geometry, is_top) = (&self.geometry, art.position == PagePosition::Top);
        let (trim, bleed, em) = (geometry.trim, geometry.bleed, geometry.em);
        let is_above_opener = is_top && space.has_opener && art.image.is_some();
        let margin = if is_top { geometry.top_margin + space.top } else { geometry.bottom_margin };
        // All distances are measured from the page's edge on the side of the art.
        let convert_to_y =
            |distance: Pt, height: Pt| if is_top { distance } else { trim.height - distance - height };
        let mut distance = margin;
        let image = art.image.as_ref().map(|image| {
            let width = trim.width + bleed * 2.0;
            let max_height =
                trim.height * if is_above_opener { MAX_OPENER_HEIGHT_RATIO } else { MAX_BAND_HEIGHT_RATIO };
            distance = match image.height {
                Some(height) => height.max(em).min(trim.height * MAX_EXPLICIT_HEIGHT_RATIO),
                None => (width * get_aspect_ratio(image) - bleed).max(em).min(max_height),
            };
            let mut frame = Frame::new(trim);
            let content =
                fit_image(image, Size::new(width, distance + bleed), image.fit.unwrap_or(ImageFit::Cover));
            frame.push(Point::new(-bleed, convert_to_y(-bleed, distance + bleed)), content);
            frame
        });
        let band_height = if image.is_some() { distance } else { Pt::ZERO };
        let mut text = Frame::new(trim);
        if is_above_opener {
            text = self.layout_overlaid_caption(art.text.clone(), distance - em * 0.8);
            // The image covers most of the empty space above the title.
            return ArtLayer {
                image,
                text,
                band_height,
                occupied_height: (distance - geometry.top_margin + em * 1.2).max(Pt::ZERO),
            };
        }
        if let Some(content) = art.text.clone() {
            distance += if image.is_some() { em * 0.45 } else { Pt::ZERO };
            let height = content.size.height;
            text.push(Point::new(Pt::ZERO, convert_to_y(distance, height)), content);
            distance += height;
        }
        ArtLayer { image, text, band_height, occupied_height: (distance + em * 1.4 - margin).max(Pt::ZERO) }
    }

    /// Returns the page or the two pages that `art` covers.
    pub(super) fn layout_art_pages(&self, art: PageArt) -> Vec<UnnumberedPage> {
        let Some(image) = &art.image else { return Vec::new() };
        let (trim, bleed) = (self.geometry.trim, self.geometry.bleed);
        let sheet_size = Size::new(trim.width + bleed * 2.0, trim.height + bleed * 2.0);
        let select_fit = |size: Size| {
            let is_cropped = compute_cropped_ratio(image, size) <= MAX_CROPPED_RATIO;
            image.fit.unwrap_or(if is_cropped { ImageFit::Cover } else { ImageFit::Contain })
        };
        let create_page = |sheet: Frame, text: Frame| {
            let mut image = Frame::new(trim);
            image.push(Point::new(-bleed, -bleed), sheet);
            let layer =
                ArtLayer { image: Some(image), text, band_height: Pt::ZERO, occupied_height: Pt::ZERO };
            UnnumberedPage {
                art: PageArtLayers { top: Some(layer), bottom: None, covers_page: true },
                ..UnnumberedPage::default()
            }
        };
        let caption_bottom =
            trim.height - (self.geometry.bottom_margin * 0.6).max(self.geometry.print_margins.outer);
        if art.position == PagePosition::Spread {
            let size = Size::new(sheet_size.width + trim.width, sheet_size.height);
            let content = fit_image(image, size, select_fit(size));
            let crop_half = |x: Pt| {
                let mut sheet = Frame::clipped(sheet_size);
                sheet.push(Point::new(x, Pt::ZERO), content.clone());
                sheet
            };
            let left_page =
                create_page(crop_half(Pt::ZERO), self.layout_overlaid_caption(art.text, caption_bottom));
            let right_page = create_page(crop_half(-trim.width).with_tag(Tag::artifact()), Frame::default());
            return vec![UnnumberedPage { starts_spread: true, ..left_page }, right_page];
        }
        let landscape = self.geometry.to_landscape();
        if image.fit.is_none()
            && landscape.is_turned
            && select_fit(sheet_size) == ImageFit::Contain
            && get_aspect_ratio(image) < 1.0
        {
            let size = Size::new(sheet_size.height, sheet_size.width);
            let text_area = landscape.text_area_size();
            let caption = self.layout_overlaid_caption(art.text, text_area.height);
            let mut text = Frame::new(trim);
            text.push(
                Point::new(Pt::ZERO, self.geometry.top_margin),
                turn_frame(Frame { size: text_area, ..caption }),
            );
            let page = create_page(turn_frame(fit_image(image, size, select_fit(size))), text);
            return vec![UnnumberedPage { is_turned: true, ..page }];
        }
        let sheet = fit_image(image, sheet_size, select_fit(sheet_size));
        vec![create_page(sheet, self.layout_overlaid_caption(art.text, caption_bottom))]
    }

    /// Returns a frame with `caption` on a plate that ends at `bottom`, so that it is legible over any image.
    fn layout_overlaid_caption(&self, caption: Option<Frame>, bottom: Pt) -> Frame {
        let mut frame = Frame::new(self.geometry.trim);
        if let Some(caption) = caption {
            let padding = self.geometry.em * 0.4;
            let size = Size::new(caption.size.width + padding * 3.0, caption.size.height + padding * 2.0);
            let plate = Shape::rect(size, self.style.paper);
            frame.push(Point::new(-padding * 1.5, bottom - size.height), plate);
            frame.push(Point::new(Pt::ZERO, bottom - size.height + padding), caption);
        }
        frame
    }
}

/// Returns `frame` turned counterclockwise by a quarter.
pub(super) fn turn_frame(frame: Frame) -> Frame {
    let mut turned = Frame::new(Size::new(frame.size.height, frame.size.width));
    turned.push(Point::new(Pt::ZERO, frame.size.width), Frame { angle: -90.0, ..frame });
    turned
}

/// Moves each spread that would start on a right-hand page by one page, given the number of the first of `pages`.
pub(super) fn align_spreads(pages: &mut Vec<UnnumberedPage>, first_page_number: usize) {
    let is_movable = |page: &UnnumberedPage| page.opener.is_none() && !page.art.covers_page;
    let mut index = 0;
    while index < pages.len() {
        if pages[index].starts_spread && (first_page_number + index) % 2 == 1 {
            if pages.get(index + 2).is_some_and(is_movable) {
                pages[index..index + 3].rotate_right(1);
            } else if index > 0 && is_movable(&pages[index - 1]) {
                pages[index - 1..index + 2].rotate_left(1);
            } else {
                pages.insert(index, UnnumberedPage::default());
            }
        }
        index += 1;
    }
}

/// Returns the height of `image` divided by its width.
fn get_aspect_ratio(image: &ArtImage) -> f32 {
    image.asset.size.1 as f32 / image.asset.size.0 as f32
}

/// Returns the fraction of `image` that is lost if it covers `size`.
fn compute_cropped_ratio(image: &ArtImage, size: Size) -> f32 {
    let ratio = get_aspect_ratio(image) / (size.height / size.width);
    1.0 - ratio.min(1.0 / ratio)
}

/// Returns a frame of `size` with `image` centered in it.
fn fit_image(image: &ArtImage, size: Size, fit: ImageFit) -> Frame {
    if fit == ImageFit::Cover {
        return crop_image(image.asset.clone(), size).with_tag(image.tag.clone());
    }
    if fit == ImageFit::Fill {
        return stretch_image(image.asset.clone(), size).with_tag(image.tag.clone());
    }
    let width = size.width.min(size.height / get_aspect_ratio(image));
    let image_size = Size::new(width, width * get_aspect_ratio(image));
    let mut frame = Frame::new(size).with_tag(image.tag.clone());
    let origin = Point::new((size.width - width) / 2.0, (size.height - image_size.height) / 2.0);
    frame.push(origin, stretch_image(image.asset.clone(), image_size));
    frame
}
