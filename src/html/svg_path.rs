//! Serializes paths as SVG path data.

use std::fmt::Write;

use tiny_skia::{Path, PathSegment};

/// Returns the value of a `d` attribute for `path`, with coordinates rounded to `precision` decimal places.
pub(super) fn format_path(path: &Path, precision: i32) -> String {
    let (mut data, factor) = (String::new(), 10f32.powi(precision));
    for segment in path.segments() {
        let (command, points): (_, &[_]) = match segment {
            PathSegment::MoveTo(to) => ('M', &[to]),
            PathSegment::LineTo(to) => ('L', &[to]),
            PathSegment::QuadTo(control, to) => ('Q', &[control, to]),
            PathSegment::CubicTo(first, second, to) => ('C', &[first, second, to]),
            PathSegment::Close => ('Z', &[]),
        };
        data.push(command);
        for (index, coordinate) in points.iter().flat_map(|point| [point.x, point.y]).enumerate() {
            // Adding zero turns a negative zero into zero.
            _ = write!(
                data,
                "{}{}",
                if index == 0 { "" } else { " " },
                (coordinate * factor).round() / factor + 0.0
            );
        }
    }
    data
}
