//! Expresses a gradient as an SVG image, which both writers can draw.

use std::fmt::Write;
use std::sync::Arc;

use crate::image::ImageAsset;
use crate::style::{GradientShape, Rgba};
use crate::typeset::Size;

/// The width and height of the image, in SVG units.
const SIDE: u32 = 100;

/// Returns a square image that shows the gradient once it is stretched to `size`.
pub(super) fn create_gradient_image(
    shape: GradientShape,
    stops: &[(Rgba, f32)],
    size: Size,
) -> Arc<ImageAsset> {
    let (tag_name, geometry) = match shape {
        GradientShape::Linear(degrees) => {
            // The direction in which the offset grows, in the unit square. As in CSS, two corners get 0 and 1.
            let (sin, cos) = degrees.to_radians().sin_cos();
            let (x, y) = (sin * size.width.0, -cos * size.height.0);
            let scale = (x.abs() + y.abs()) / (x * x + y * y) / 2.0;
            let [x1, y1, x2, y2] = [-x, -y, x, y].map(|component| 0.5 + component * scale);
            ("linearGradient", format!(r#"x1="{x1:.3}" y1="{y1:.3}" x2="{x2:.3}" y2="{y2:.3}""#))
        }
        GradientShape::Radial => ("radialGradient", r#"r="0.7071""#.into()),
    };
    let mut gradient = format!(r#"<{tag_name} id="g" {geometry}>"#);
    for (index, &(Rgba(color, alpha), offset)) in stops.iter().enumerate() {
        // CSS fades to `transparent` without darkening, so such a stop takes the colour of each neighbour in turn.
        let neighbours = [index.wrapping_sub(1), index + 1].map(|index| Some(stops.get(index)?.0.0));
        for color in if alpha == 0.0 { neighbours } else { [Some(color), None] }.into_iter().flatten() {
            _ = write!(gradient, r#"<stop offset="{offset}" stop-color="{color}" stop-opacity="{alpha}"/>"#);
        }
    }
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{SIDE}" height="{SIDE}">{gradient}</{tag_name}><rect width="{SIDE}" height="{SIDE}" fill="url(#g)"/></svg>"#
    );
    let ink_palette: Vec<_> =
        stops.iter().filter_map(|(Rgba(color, _), _)| color.to_palette_entry()).collect();
    let path = format!("{gradient}{ink_palette:?}");
    Arc::new(ImageAsset::from_svg(path, svg.as_bytes(), (SIDE, SIDE)).with_ink_palette(ink_palette))
}
