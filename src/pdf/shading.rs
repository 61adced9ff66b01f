//! Converts SVG gradients to shadings.

use lopdf::{Dictionary, Object, dictionary};
use resvg::usvg::{BaseGradient, Paint, SpreadMethod, Stop};
use tiny_skia::Transform;

use super::color::{ColorMode, convert_blend};
use crate::image::CmykConverter;
use crate::style::Color;

/// The shadings of one gradient.
pub(super) struct GradientShadings {
    pub(super) color: Dictionary,
    /// A gray shading of the opacity, unless every stop is opaque.
    pub(super) opacity: Option<Dictionary>,
    /// Maps the shadings' coordinates to those of the path.
    pub(super) transform: Transform,
}

/// Returns `None` if `paint` is not a gradient, or is one that repeats.
pub(super) fn convert_gradient(
    paint: &Paint,
    get_color: &dyn Fn(&Stop) -> Color,
    color_mode: &ColorMode,
) -> Option<GradientShadings> {
    let (gradient, shading_type, coordinates): (&BaseGradient, _, _) = match paint {
        Paint::LinearGradient(line) => (line, 2, vec![line.x1(), line.y1(), line.x2(), line.y2()]),
        Paint::RadialGradient(circle) => (
            circle,
            3,
            vec![circle.fx(), circle.fy(), circle.fr().get(), circle.cx(), circle.cy(), circle.r().get()],
        ),
        Paint::Color(_) | Paint::Pattern(_) => return None,
    };
    let stops = gradient.stops();
    (gradient.spread_method() == SpreadMethod::Pad && stops.len() >= 2).then_some(())?;
    let create_shading = |color_space: &str, points: Vec<(f32, Vec<f32>)>| {
        dictionary! {
            "ShadingType" => shading_type,
            "ColorSpace" => color_space,
            "Coords" => to_array(&coordinates),
            "Extend" => vec![true.into(), true.into()],
            "Function" => create_function(points),
        }
    };
    let list_points = |get_components: &dyn Fn(&Stop) -> Vec<f32>| {
        stops.iter().map(|stop| (stop.offset().get(), get_components(stop))).collect()
    };
    let get_rgb = |stop: &Stop| get_color(stop).to_rgb().map(|channel| f32::from(channel) / 255.0).to_vec();
    let is_translucent = stops.iter().any(|stop| stop.opacity().get() < 1.0);
    Some(GradientShadings {
        color: match color_mode.get_converter() {
            Some(converter) => create_shading("DeviceCMYK", list_cmyk_points(stops, get_color, converter)),
            None => create_shading("DeviceRGB", list_points(&get_rgb)),
        },
        opacity: is_translucent
            .then(|| create_shading("DeviceGray", list_points(&|stop| vec![stop.opacity().get()]))),
        transform: gradient.transform(),
    })
}

/// Subdivides the gradient, because a line between two colours in sRGB is a curve in CMYK.
fn list_cmyk_points(
    stops: &[Stop],
    get_color: &dyn Fn(&Stop) -> Color,
    converter: &CmykConverter,
) -> Vec<(f32, Vec<f32>)> {
    const STEP_COUNT: u8 = 12;
    let list_segment_points = |[from, to]: &[Stop; 2]| {
        let [start, end] = [from, to].map(|stop| stop.offset().get());
        let [from, to] = [from, to].map(get_color);
        let ratios = (0..=STEP_COUNT).map(|step| f32::from(step) / f32::from(STEP_COUNT));
        ratios.map(move |ratio| {
            (start + (end - start) * ratio, convert_blend(converter, from, to, ratio).to_vec())
        })
    };
    stops.array_windows().flat_map(list_segment_points).collect()
}

/// Creates a function over 0 to 1 that interpolates between `points`, of which there must be at least one.
fn create_function(mut points: Vec<(f32, Vec<f32>)>) -> Dictionary {
    points.insert(0, (0.0, points[0].1.clone()));
    points.push((1.0, points[points.len() - 1].1.clone()));
    // The bounds of a stitching function must increase strictly.
    let segments: Vec<_> = points.windows(2).filter(|pair| pair[1].0 - pair[0].0 > 1e-4).collect();
    let functions = segments.iter().map(|pair| {
        let (from, to) = (to_array(&pair[0].1), to_array(&pair[1].1));
        dictionary! { "FunctionType" => 2, "Domain" => to_array(&[0.0, 1.0]), "N" => 1, "C0" => from, "C1" => to }.into()
    });
    dictionary! {
        "FunctionType" => 3,
        "Domain" => to_array(&[0.0, 1.0]),
        "Functions" => functions.collect::<Vec<Object>>(),
        "Bounds" => segments.iter().skip(1).map(|pair| pair[0].0.into()).collect::<Vec<Object>>(),
        "Encode" => to_array(&[0.0, 1.0].repeat(segments.len())),
    }
}

fn to_array(numbers: &[f32]) -> Vec<Object> {
    numbers.iter().map(|&number| number.into()).collect()
}
