//! Paints the shadow and the background layers of a box.

use std::sync::Arc;

use super::gradient::create_gradient_image;
use super::{BackgroundOptions, Decoration, HexagonPattern, create_fill};
use crate::image::ImageAsset;
use crate::style::{GradientShape, ImagePlacement, ImageSize, Length, LengthContext, Pt, Rgba};
use crate::typeset::{Frame, FrameItem, Point, Size};

/// The most copies of a tiled image along one axis. A smaller tile is enlarged.
const MAX_TILE_COUNT: f32 = 64.0;

/// One layer of a background.
#[derive(Debug, Clone)]
pub(in crate::typeset) enum Layer {
    Color(Rgba),
    Gradient(GradientShape, Vec<(Rgba, f32)>),
    /// Percentages refer to the box, so the lengths are resolved when it is painted.
    Image(Arc<ImageAsset>, Box<(ImagePlacement, LengthContext)>),
    Hexagons(HexagonPattern),
}

impl Decoration {
    /// Paints the shadow and the background of a box of `size` whose top left corner is at `origin`.
    pub fn paint_background(&self, origin: Point, size: Size, options: BackgroundOptions, frame: &mut Frame) {
        if let Some((offset, color)) = self.shadow {
            let position = Point::new(origin.x + offset.x, origin.y + offset.y);
            frame.push(position, create_fill(self.build_geometry(size, Pt::ZERO), color));
        }
        let bleed = options.bleed;
        let origin = Point::new(origin.x - bleed.left, origin.y - bleed.top);
        let outer_size =
            Size::new(bleed.left + size.width + bleed.right, bleed.top + size.height + bleed.bottom);
        if outer_size.width <= Pt::ZERO || outer_size.height <= Pt::ZERO {
            return;
        }
        for layer in &self.layers {
            let items = match layer {
                Layer::Color(color) => {
                    frame.push(origin, create_fill(self.build_geometry(outer_size, Pt::ZERO), *color));
                    continue;
                }
                Layer::Gradient(shape, stops) => {
                    let image = create_gradient_image(*shape, stops, outer_size);
                    vec![(Point::ZERO, FrameItem::Image(image, outer_size))]
                }
                Layer::Image(image, placement) => {
                    place_image(image, placement, size, outer_size, Point::new(bleed.left, bleed.top))
                }
                Layer::Hexagons(pattern) => pattern.draw(outer_size, options),
            };
            frame.push(origin, Frame { items, ..self.create_clip(outer_size) });
        }
    }
}

/// Returns the copies of `image` in an area of `outer_size`, in which the box of `size` starts at `box_origin`.
fn place_image(
    image: &Arc<ImageAsset>,
    (placement, context): &(ImagePlacement, LengthContext),
    size: Size,
    outer_size: Size,
    box_origin: Point,
) -> Vec<(Point, FrameItem)> {
    let outer_extents = [outer_size.width, outer_size.height];
    // An image at an edge must reach the edge of the bleed, whereas an offset is measured from the box.
    let has_offset = placement.position.map(|(_, offset)| offset.is_some());
    let extents = [0, 1]
        .map(|axis| if has_offset[axis] { [size.width, size.height][axis] } else { outer_extents[axis] });
    let starts =
        [0, 1].map(|axis| if has_offset[axis] { [box_origin.x, box_origin.y][axis] } else { Pt::ZERO });
    let resolve = |length: Length, axis: usize| {
        length.resolve(&LengthContext { percent_basis: extents[axis], ..*context })
    };
    // A pixel is a 96th of an inch, as in a browser.
    let natural = [image.size.0, image.size.1].map(|pixels| Pt(pixels as f32 * 0.75));
    let scales = match placement.size {
        ImageSize::Cover => [(extents[0] / natural[0]).max(extents[1] / natural[1]); 2],
        ImageSize::Contain => [(extents[0] / natural[0]).min(extents[1] / natural[1]); 2],
        ImageSize::Explicit(lengths) => {
            let [x, y] = [0, 1].map(|axis| lengths[axis].map(|length| resolve(length, axis) / natural[axis]));
            [x.or(y), y.or(x)].map(|scale| scale.unwrap_or(1.0))
        }
    };
    let tile = [0, 1].map(|axis| (natural[axis] * scales[axis]).max(Pt(0.01)));
    let tiled_axes = (0..2).filter(|&axis| placement.repeats[axis]);
    let growth = tiled_axes.map(|axis| outer_extents[axis] / tile[axis] / MAX_TILE_COUNT).fold(1.0, f32::max);
    let tile = tile.map(|side| side * growth);
    let [columns, rows] = [0, 1].map(|axis| {
        let (alignment, offset) = placement.position[axis];
        let offset = offset.map_or(Pt::ZERO, |offset| resolve(offset, axis)) * (1.0 - alignment * 2.0);
        let start = starts[axis] + (extents[axis] - tile[axis]) * alignment + offset;
        if !placement.repeats[axis] {
            return vec![start];
        }
        let first = start - tile[axis] * (start / tile[axis]).ceil();
        let count = ((outer_extents[axis] - first) / tile[axis]).ceil().min(MAX_TILE_COUNT + 2.0);
        (0..count as usize).map(|index| first + tile[axis] * index as f32).collect()
    });
    let create_tile = |x, y| (Point::new(x, y), FrameItem::Image(image.clone(), Size::new(tile[0], tile[1])));
    rows.iter().flat_map(|&y| columns.iter().map(move |&x| create_tile(x, y))).collect()
}
