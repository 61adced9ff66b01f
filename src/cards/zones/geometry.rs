//! Computes the position, the bleed and the mask of a zone.

use tiny_skia::{Path, PathBuilder, Transform};

use crate::book::settings::CardShape;
use crate::cards::card_face::Bleed;
use crate::cards::outline::{CardOutline, build_polygon};
use crate::document::{Align, Image, Width, Zone, ZoneMask};
use crate::style::Pt;
use crate::typeset::{Point, Size};

/// An edge this near to the cut line is moved onto it, since a 63.5mm card is usually measured as 63mm.
const SNAP_DISTANCE: Pt = Pt::mm(0.95);

/// The face or the zone that a zone is positioned in.
#[derive(Debug, Clone, Copy)]
pub(super) struct Container {
    pub(super) size: Size,
    /// From its coordinates to those of the face.
    pub(super) transform: Transform,
}

/// The computed box of a zone.
pub(super) struct ZoneBox {
    /// The top left corner after rotation, in the container.
    pub(super) position: Point,
    pub(super) size: Size,
    /// From its coordinates to those of the face.
    pub(super) transform: Transform,
    /// Whether each side, in CSS's order, is on or past the cut line.
    pub(super) touches_edge: [bool; 4],
    pub(super) bleed: Bleed,
}

impl ZoneBox {
    /// `bleed` is how far past the cut line a side that reaches it is extended.
    pub(super) fn new(zone: &Zone, container: Container, face_size: Size, bleed: Pt) -> Self {
        let is_upright = zone.angle == 0.0 && !container.transform.has_skew() && container.transform.sx > 0.0;
        let resolve_axis = |(start, size): (Pt, Pt), container_start: f32, face_length: Pt| {
            let gaps = [start + Pt(container_start), face_length - (start + Pt(container_start) + size)];
            let touches_edge = gaps.map(|gap| is_upright && gap < SNAP_DISTANCE);
            let can_snap = zone.mask.is_none() && size > SNAP_DISTANCE;
            let [before, after] = [0, 1]
                .map(|side| if touches_edge[side] && can_snap { gaps[side].max(Pt::ZERO) } else { Pt::ZERO });
            let bleeds = [0, 1].map(|side| match touches_edge[side] {
                true => (bleed + gaps[side].min(Pt::ZERO)).max(Pt::ZERO),
                false => Pt::ZERO,
            });
            (start - before, size + before + after, touches_edge, bleeds)
        };
        let (x, width, [touches_left, touches_right], [left, right]) = resolve_axis(
            zone.horizontal.resolve(container.size.width),
            container.transform.tx,
            face_size.width,
        );
        let (y, height, [touches_top, touches_bottom], [top, bottom]) = resolve_axis(
            zone.vertical.resolve(container.size.height),
            container.transform.ty,
            face_size.height,
        );
        let local_transform = match zone.angle {
            0.0 => Transform::from_translate(x.0, y.0),
            angle => Transform::from_rotate_at(angle, width.0 / 2.0, height.0 / 2.0).post_translate(x.0, y.0),
        };
        Self {
            position: Point::new(Pt(local_transform.tx), Pt(local_transform.ty)),
            size: Size::new(width, height),
            transform: container.transform.pre_concat(local_transform),
            touches_edge: [touches_top, touches_right, touches_bottom, touches_left],
            bleed: [top, right, bottom, left].into(),
        }
    }
}

/// Returns the position and the size of the box for `image`, of `pixel_size`, alone in a zone of `zone_size`. It is the
/// whole zone, unless the image has a smaller size of its own.
pub(super) fn compute_image_box(
    image: &Image,
    pixel_size: (u32, u32),
    zone_size: Size,
    vertical_align: f32,
) -> (Point, Size) {
    let (overrides, aspect_ratio) = (&image.style_overrides, pixel_size.1 as f32 / pixel_size.0 as f32);
    let width = match overrides.width {
        Some(Width::Fixed(width)) => Some(width),
        Some(Width::Flex(fraction)) => Some(zone_size.width * fraction),
        Some(Width::Fit) | None => None,
    };
    let limit = |length: Option<Pt>, max: Pt| length.map_or(max, |length| length.max(Pt(0.1)).min(max));
    let size = Size::new(
        limit(width.or(overrides.height.map(|height| height / aspect_ratio)), zone_size.width),
        limit(overrides.height.or(width.map(|width| width * aspect_ratio)), zone_size.height),
    );
    let horizontal_align = match overrides.align {
        Some(Align::Left) => 0.0,
        Some(Align::Right) => 1.0,
        Some(Align::Center) | None => 0.5,
    };
    let origin = Point::new(
        (zone_size.width - size.width) * horizontal_align,
        (zone_size.height - size.height) * vertical_align,
    );
    (origin, size)
}

/// Returns `mask`, stretched to `size`.
pub(super) fn build_mask_path(mask: &ZoneMask, size: Size) -> Option<Path> {
    match mask {
        ZoneMask::Ellipse => CardOutline::new(CardShape::Circle, size).build_path(Pt::ZERO),
        ZoneMask::Hexagon => CardOutline::new(CardShape::Hexagon, size).build_path(Pt::ZERO),
        ZoneMask::Diamond => build_polygon(&[(0.5, 0.0), (1.0, 0.5), (0.5, 1.0), (0.0, 0.5)], size),
        ZoneMask::Unresolved(_) => None,
        ZoneMask::Silhouette(silhouette) => {
            let mut builder = PathBuilder::new();
            silhouette.paths.iter().for_each(|(path, _)| builder.push_path(path));
            let path = builder.finish()?;
            let bounds = path.compute_tight_bounds()?;
            let scale = Transform::from_scale(size.width.0 / bounds.width(), size.height.0 / bounds.height());
            path.transform(scale.pre_translate(-bounds.x(), -bounds.y()))
        }
    }
}

/// Returns the horizontal and the vertical inset that keeps text inside `mask` in a zone of `size`.
pub(super) fn compute_mask_inset(mask: &ZoneMask, size: Size) -> Point {
    match mask {
        ZoneMask::Hexagon => CardOutline::new(CardShape::Hexagon, size).compute_text_inset(Pt::ZERO),
        ZoneMask::Diamond => Point::new(size.width * 0.22, size.height * 0.22),
        _ => CardOutline::new(CardShape::Circle, size).compute_text_inset(Pt::ZERO),
    }
}
