//! Paints the lines and the image frame of a box.

use std::sync::Arc;

use super::{Decoration, convert_alpha, create_fill};
use crate::image::ImageAsset;
use crate::style::{LineStyle, Pt, Rgba, Sides};
use crate::typeset::{Frame, FrameItem, Point, Shape, ShapeGeometry, Size, Stroke, Tag};

/// An outline up to this width is centred on the edge of its box and takes no space.
const HAIRLINE_WIDTH: Pt = Pt(1.0);

/// The most copies of an image frame's edge along one side.
const MAX_TILE_COUNT: f32 = 100.0;

/// A computed border.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::typeset) struct Line {
    pub(in crate::typeset) width: Pt,
    pub(in crate::typeset) style: LineStyle,
    pub(in crate::typeset) color: Rgba,
}

/// A computed `border_image`.
#[derive(Debug, Clone)]
pub(in crate::typeset) struct ImageFrame {
    pub(in crate::typeset) image: Arc<ImageAsset>,
    pub(in crate::typeset) slice: f32,
    pub(in crate::typeset) width: Pt,
    pub(in crate::typeset) is_tiled: bool,
}

impl Line {
    /// Returns the offset of each stroke's centre from the outer edge of the line, and the stroke.
    fn list_strokes(self) -> impl Iterator<Item = (Pt, Stroke)> {
        let (offsets, width_ratio, dash_length): (&[f32], _, _) = match self.style {
            LineStyle::Solid => (&[0.5], 1.0, Pt::ZERO),
            LineStyle::Dashed => (&[0.5], 1.0, (self.width * 3.0).max(Pt(2.0))),
            LineStyle::Dotted => (&[0.5], 1.0, self.width.max(Pt(0.5))),
            LineStyle::Double => (&[1.0 / 6.0, 5.0 / 6.0], 1.0 / 3.0, Pt::ZERO),
        };
        let stroke = Stroke { color: self.color.0, width: self.width * width_ratio, dash_length };
        offsets.iter().map(move |&offset| (self.width * offset, stroke))
    }

    /// Paints a straight line of `length` whose top left corner is at `origin`.
    pub(in crate::typeset) fn paint(self, origin: Point, length: Pt, is_vertical: bool, frame: &mut Frame) {
        let orient = |along, across| if is_vertical { (across, along) } else { (along, across) };
        for (offset, stroke) in self.list_strokes() {
            let (offset, shape) = if stroke.dash_length == Pt::ZERO {
                let (width, height) = orient(length, stroke.width);
                let geometry = ShapeGeometry::Rect(Size::new(width, height), Pt::ZERO);
                (offset - stroke.width / 2.0, create_fill(geometry, self.color))
            } else {
                let (x, y) = orient(length, Pt::ZERO);
                (
                    offset,
                    Shape { opacity: convert_alpha(self.color.1), ..Shape::line(Point::new(x, y), stroke) },
                )
            };
            let (x, y) = orient(Pt::ZERO, offset);
            frame.push(Point::new(origin.x + x, origin.y + y), shape);
        }
    }
}

impl Decoration {
    /// Returns the space that the lines take on each side.
    pub fn compute_border_widths(&self) -> Sides<Pt> {
        let outline_width = self.outline.map_or(Pt::ZERO, |line| (line.width - HAIRLINE_WIDTH).max(Pt::ZERO));
        self.sides
            .into_array()
            .map(|line| line.map_or(outline_width, |line| line.width.max(outline_width)))
            .into()
    }

    /// Paints the lines and the image frame of a box of `size` whose top left corner is at `origin`.
    pub fn paint_borders(&self, origin: Point, size: Size, frame: &mut Frame) {
        if let Some(line) = self.outline {
            self.paint_outline(line, origin, size, frame);
        }
        if self.radius > Pt::ZERO && self.sides.into_array().iter().any(Option::is_some) {
            let mut clip = self.create_clip(size);
            paint_sides(self.sides, Point::ZERO, size, &mut clip);
            frame.push(origin, clip);
        } else {
            paint_sides(self.sides, origin, size, frame);
        }
        if let Some(image_frame) = &self.image_frame {
            frame.push(origin, image_frame.draw(size));
        }
    }

    fn paint_outline(&self, line: Line, origin: Point, size: Size, frame: &mut Frame) {
        let overhang = line.width.min(HAIRLINE_WIDTH) / 2.0;
        // Strokes have round joins, so a thick rectangle is drawn as four bars to keep its corners square.
        if line.style == LineStyle::Solid && self.radius == Pt::ZERO && line.width > HAIRLINE_WIDTH {
            let origin = Point::new(origin.x - overhang, origin.y - overhang);
            let size = Size::new(size.width + overhang * 2.0, size.height + overhang * 2.0);
            return paint_sides([Some(line); 4].into(), origin, size, frame);
        }
        for (offset, stroke) in line.list_strokes() {
            let inset = offset - overhang;
            let (geometry, opacity) = (self.build_geometry(size, inset), convert_alpha(line.color.1));
            let shape = Shape { geometry, fill: None, stroke: Some(stroke), opacity };
            frame.push(Point::new(origin.x + inset, origin.y + inset), shape);
        }
    }
}

fn paint_sides(sides: Sides<Option<Line>>, origin: Point, size: Size, frame: &mut Frame) {
    if let Some(line) = sides.left {
        line.paint(origin, size.height, true, frame);
    }
    if let Some(line) = sides.right {
        line.paint(Point::new(origin.x + size.width - line.width, origin.y), size.height, true, frame);
    }
    if let Some(line) = sides.top {
        line.paint(origin, size.width, false, frame);
    }
    if let Some(line) = sides.bottom {
        line.paint(Point::new(origin.x, origin.y + size.height - line.width), size.width, false, frame);
    }
}

/// The part of an image frame along one axis.
#[derive(Clone, Copy)]
struct Segment {
    start: Pt,
    length: Pt,
    /// The start and the length in the image, as fractions.
    source: (f32, f32),
    is_edge: bool,
}

impl ImageFrame {
    fn draw(&self, size: Size) -> Frame {
        let corner = self.width.min(size.width.min(size.height) / 2.0).max(Pt(0.01));
        let [columns, rows] = [size.width, size.height].map(|extent| self.split_axis(extent, corner));
        let mut frame = Frame::new(size).with_tag(Tag::artifact());
        for row in &rows {
            for column in columns.iter().filter(|column| !(column.is_edge && row.is_edge)) {
                let image_size = Size::new(column.length / column.source.1, row.length / row.source.1);
                let offset =
                    Point::new(-image_size.width * column.source.0, -image_size.height * row.source.0);
                let mut piece = Frame::clipped(Size::new(column.length, row.length));
                piece.push(offset, FrameItem::Image(self.image.clone(), image_size));
                frame.push(Point::new(column.start, row.start), piece);
            }
        }
        frame
    }

    fn split_axis(&self, extent: Pt, corner: Pt) -> Vec<Segment> {
        let (edge_length, edge_share) = (extent - corner * 2.0, 1.0 - self.slice * 2.0);
        let tile_count = match (edge_length > Pt(0.01), self.is_tiled) {
            (false, _) => 0.0,
            (true, false) => 1.0,
            (true, true) => {
                (edge_length / (corner * (edge_share / self.slice))).round().clamp(1.0, MAX_TILE_COUNT)
            }
        };
        let create_corner = |start, source_start| Segment {
            start,
            length: corner,
            source: (source_start, self.slice),
            is_edge: false,
        };
        let edges = (0..tile_count as usize).map(|index| Segment {
            start: corner + edge_length * (index as f32 / tile_count),
            length: edge_length / tile_count,
            source: (self.slice, edge_share),
            is_edge: true,
        });
        edges
            .chain([create_corner(Pt::ZERO, 0.0), create_corner(extent - corner, 1.0 - self.slice)])
            .collect()
    }
}
