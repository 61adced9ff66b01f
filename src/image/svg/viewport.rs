//! The size of an SVG.

use resvg::usvg::roxmltree::Node;
use svgtypes::{Length, LengthUnit, ViewBox};

/// The size that browsers give an image that has no intrinsic size.
pub(super) const DEFAULT_SIZE: (f64, f64) = (300.0, 150.0);
pub(super) const DEFAULT_FONT_SIZE: f64 = 16.0;

/// Converts a CSS length to pixels. A percentage is relative to `reference`.
pub(super) fn parse_length(text: &str, font_size: f64, reference: Option<f64>) -> Option<f64> {
    if let Some(number) = text.strip_suffix("rem") {
        return Some(number.parse::<f64>().ok()? * DEFAULT_FONT_SIZE);
    }
    let length: Length = text.trim().parse().ok()?;
    let pixels_per_unit = match length.unit {
        LengthUnit::None | LengthUnit::Px => 1.0,
        LengthUnit::Em => font_size,
        LengthUnit::Ex => font_size / 2.0,
        LengthUnit::Pc => 16.0,
        LengthUnit::In => 96.0,
        LengthUnit::Cm => 96.0 / 2.54,
        LengthUnit::Mm => 96.0 / 25.4,
        LengthUnit::Pt => 96.0 / 72.0,
        LengthUnit::Percent => reference? / 100.0,
    };
    Some(length.number * pixels_per_unit)
}

pub(super) fn parse_view_box(root: Node) -> Option<ViewBox> {
    root.attribute("viewBox")?.parse().ok()
}

/// The absolute `width` and `height` of `root`, in pixels.
pub(super) fn parse_dimensions(root: Node) -> [Option<f64>; 2] {
    ["width", "height"].map(|name| parse_length(root.attribute(name)?, DEFAULT_FONT_SIZE, None))
}

/// The size of `root` in pixels, or `None` if it depends on the container.
pub(super) fn get_intrinsic_size(root: Node) -> Option<(f64, f64)> {
    match (parse_dimensions(root), parse_view_box(root)) {
        ([Some(width), Some(height)], _) => Some((width, height)),
        ([Some(width), None], Some(view_box)) => Some((width, width * view_box.h / view_box.w)),
        ([None, Some(height)], Some(view_box)) => Some((height * view_box.w / view_box.h, height)),
        (_, view_box) => view_box.map(|view_box| (view_box.w, view_box.h)),
    }
}

/// Rounds `size` up to whole pixels.
pub(super) fn round_size((width, height): (f64, f64)) -> (u32, u32) {
    (width.ceil() as u32, height.ceil() as u32)
}
