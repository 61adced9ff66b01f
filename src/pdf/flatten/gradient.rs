//! A gradient of an SVG, which can be rasterized or written as a shading.

use std::sync::Arc;

use resvg::usvg::{self, BaseGradient, Stop};
use tiny_skia::{GradientStop, LinearGradient, Point, RadialGradient, Shader, SpreadMode};

use crate::image::ImageAsset;
use crate::pdf::color::{ColorMode, resolve_svg_color};
use crate::pdf::shading::{GradientShadings, convert_gradient};
use crate::style::Color;

pub(super) struct GradientPaint {
    paint: usvg::Paint,
    image: Arc<ImageAsset>,
    pub(super) shader: Shader<'static>,
    pub(super) is_opaque: bool,
    /// Identifies the gradient within the document.
    pub(super) key: u64,
}

impl GradientPaint {
    /// Returns `None` unless `paint`, which is from `image`, is a gradient.
    pub(super) fn new(paint: &usvg::Paint, image: &Arc<ImageAsset>, opacity: f32, key: u64) -> Option<Self> {
        let convert_stop = |stop: &Stop| {
            let usvg::Color { red, green, blue } = stop.color();
            let alpha = (stop.opacity().get() * opacity * 255.0).round() as u8;
            GradientStop::new(stop.offset().get(), tiny_skia::Color::from_rgba8(red, green, blue, alpha))
        };
        let gradient: &BaseGradient = match paint {
            usvg::Paint::LinearGradient(line) => line,
            usvg::Paint::RadialGradient(circle) => circle,
            usvg::Paint::Color(_) | usvg::Paint::Pattern(_) => return None,
        };
        let (stops, transform) = (gradient.stops().iter().map(convert_stop).collect(), gradient.transform());
        let shader = match paint {
            usvg::Paint::LinearGradient(line) => {
                let start = Point::from_xy(line.x1(), line.y1());
                LinearGradient::new(
                    start,
                    Point::from_xy(line.x2(), line.y2()),
                    stops,
                    SpreadMode::Pad,
                    transform,
                )
            }
            usvg::Paint::RadialGradient(circle) => {
                let (focus, focus_radius) = (Point::from_xy(circle.fx(), circle.fy()), circle.fr().get());
                let (center, radius) = (Point::from_xy(circle.cx(), circle.cy()), circle.r().get());
                RadialGradient::new(focus, focus_radius, center, radius, stops, SpreadMode::Pad, transform)
            }
            usvg::Paint::Color(_) | usvg::Paint::Pattern(_) => None,
        }?;
        let is_opaque = opacity == 1.0 && gradient.stops().iter().all(|stop| stop.opacity().get() == 1.0);
        Some(Self { paint: paint.clone(), image: image.clone(), shader, is_opaque, key })
    }

    /// Returns the shadings, with `map_color` applied to each stop.
    pub(super) fn create_shadings(
        &self,
        map_color: impl Fn(Color) -> Color,
        color_mode: &ColorMode,
    ) -> Option<GradientShadings> {
        convert_gradient(
            &self.paint,
            &|stop| map_color(resolve_svg_color(&self.image, stop.color())),
            color_mode,
        )
    }
}
