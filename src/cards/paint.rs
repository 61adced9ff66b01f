//! Paints the backgrounds, borders and images of faces and zones, into the bleed.

use std::sync::Arc;

use tiny_skia::{FillRule, Path, PathBuilder, Rect};

use super::card_face::{Bleed, extend_box};
use crate::document::{Image, ImageFit};
use crate::image::ImageAsset;
use crate::style::{LineStyle, Pt};
use crate::typeset::{
    BackgroundOptions, ComputedStyle, Frame, FrameItem, Point, Shape, ShapeGeometry, Size, Stroke,
    StructureRole, Tag, Typesetter,
};

/// How far paint in the bleed reaches under the card, so that antialiasing leaves no seam.
const SEAM_OVERLAP: Pt = Pt(0.2);

/// The relative difference up to which an image counts as drawn for the aspect ratio of its box.
const ASPECT_RATIO_TOLERANCE: f32 = 0.01;

/// Returns the `border` of `style` as a stroke, if it has one.
pub(super) fn compute_border_stroke(typesetter: &Typesetter, style: &ComputedStyle) -> Option<Stroke> {
    let border = style.properties.border.as_ref()?;
    let width = border.width.resolve(&style.lengths);
    let color = border.color.resolve(&typesetter.create_color_context(&style.text));
    let dash_length = match border.style? {
        LineStyle::Solid | LineStyle::Double => Pt::ZERO,
        LineStyle::Dashed => (width * 3.0).max(Pt(2.0)),
        LineStyle::Dotted => width,
    };
    (width > Pt::ZERO).then_some(Stroke {
        color: color.composite_over(style.text.background),
        width,
        dash_length,
    })
}

/// Returns a shape that draws `stroke` along `geometry`.
pub(super) fn stroke_geometry(geometry: ShapeGeometry, stroke: Stroke) -> Shape {
    Shape { geometry, ..Shape::lines([], None, Some(stroke)) }
}

pub(super) fn convert_path(path: Path) -> ShapeGeometry {
    ShapeGeometry::Path(path.into(), FillRule::Winding)
}

/// Paints the background of `style` over all of `frame` and its `bleed`.
pub(super) fn paint_background(style: &ComputedStyle, bleed: Bleed, frame: &mut Frame) {
    let options = BackgroundOptions { bleed, ..BackgroundOptions::default() };
    style.decoration.paint_background(Point::ZERO, frame.size, options, frame);
}

/// Fills the `bleed` of `frame` with the colour of a border along its edge, so that an inexact cut keeps the border.
pub(super) fn extend_border(border: Option<Stroke>, bleed: Bleed, frame: &mut Frame) {
    if let Some(border) = border
        && let Some(ring) = build_bleed_ring(frame.size, bleed)
    {
        frame.push(Point::ZERO, Shape { geometry: ring, ..Shape::rect(frame.size, border.color) });
    }
}

/// Returns the area between a box of `size` and the outer edge of its `bleed`, or `None` if there is no bleed.
fn build_bleed_ring(size: Size, bleed: Bleed) -> Option<ShapeGeometry> {
    let (origin, outer_size) = extend_box(size, bleed);
    (outer_size != size).then_some(())?;
    let [top, right, bottom, left] = bleed.into_array().map(|side| side.min(SEAM_OVERLAP).0);
    let (right, bottom) = (size.width.0 - right, size.height.0 - bottom);
    let mut builder = PathBuilder::new();
    builder.push_rect(Rect::from_xywh(origin.x.0, origin.y.0, outer_size.width.0, outer_size.height.0)?);
    // The opposite direction makes a hole.
    builder.move_to(left, top);
    [(left, bottom), (right, bottom), (right, top)].into_iter().for_each(|(x, y)| builder.line_to(x, y));
    builder.close();
    builder.finish().map(convert_path)
}

/// How an image fills a face or a zone.
#[derive(Debug, Clone, Copy)]
pub(super) struct ImageLayout {
    pub(super) fit: ImageFit,
    /// For each axis, the fraction of the difference in size that is before the box.
    pub(super) focus: [f32; 2],
    pub(super) bleed: Bleed,
    /// Whether the image is taken to include the bleed even if it has the aspect ratio of the box.
    pub(super) includes_bleed: bool,
}

impl ImageLayout {
    /// Creates a centred layout with the `fit` of `image`, else `default_fit`, else `cover`.
    pub(super) fn new(image: &Image, default_fit: Option<ImageFit>, bleed: Bleed) -> Self {
        let fit = image.style_overrides.fit.or(default_fit).unwrap_or(ImageFit::Cover);
        Self { fit, focus: [0.5; 2], bleed, includes_bleed: false }
    }

    /// Paints `asset` over `frame`. Screen readers skip it if `alt` is empty.
    pub(super) fn paint_image(&self, asset: Arc<ImageAsset>, alt: &str, frame: &mut Frame) {
        let (size, aspect_ratio) = (frame.size, asset.size.1 as f32 / asset.size.0 as f32);
        let tag =
            if alt.is_empty() { Tag::artifact() } else { Tag::new(StructureRole::Figure(alt.into()), None) };
        let is_exact = (size.height / size.width / aspect_ratio - 1.0).abs() <= ASPECT_RATIO_TOLERANCE;
        let (extended_origin, extended_size) = extend_box(size, self.bleed);
        let (origin, mut figure, width) = match self.fit {
            ImageFit::Contain => (Point::ZERO, Frame::new(size), size.width.min(size.height / aspect_ratio)),
            ImageFit::Cover if self.includes_bleed || !is_exact => {
                let width = extended_size.width.max(extended_size.height / aspect_ratio);
                (extended_origin, Frame::clipped(extended_size), width)
            }
            // None of an image that was drawn for the box is cropped. A larger copy of it fills the bleed.
            ImageFit::Cover | ImageFit::Fill => {
                if let Some(ring) = build_bleed_ring(size, self.bleed) {
                    let mut underlay =
                        Frame { clip: Some(Box::new(ring)), ..Frame::new(size).with_tag(Tag::artifact()) };
                    underlay.push(extended_origin, FrameItem::Image(asset.clone(), extended_size));
                    frame.push(Point::ZERO, underlay);
                }
                let mut figure = Frame::new(size).with_tag(tag);
                figure.push(Point::ZERO, FrameItem::Image(asset, size));
                return frame.push(Point::ZERO, figure);
            }
        };
        let image_size = Size::new(width, width * aspect_ratio);
        let offset = Point::new(
            (figure.size.width - image_size.width) * self.focus[0],
            (figure.size.height - image_size.height) * self.focus[1],
        );
        figure.push(offset, FrameItem::Image(asset, image_size));
        frame.push(origin, figure.with_tag(tag));
    }
}
