//! One painting operation, in page space.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use tiny_skia::{Mask, Pixmap, Point, Rect, Shader, Transform};

use super::gradient::GradientPaint;
use super::region::{Coverage, Region, hash_points, intersect_areas};
use crate::image::{ImageAsset, ScaledImageCache};
use crate::style::{Color, mix_colors};

/// A colour and its opacity; 255 is opaque.
#[derive(Clone, Copy, Hash)]
pub(super) struct Tint(pub(super) Color, pub(super) u8);

/// Returns the colour that results from painting `tints` over `backdrop`, in order.
pub(super) fn apply_tints(backdrop: Color, tints: &[Tint]) -> Color {
    tints
        .iter()
        .fold(backdrop, |color, &Tint(tint, opacity)| mix_colors(color, tint, f32::from(opacity) / 255.0))
}

#[derive(Clone)]
pub(super) enum Paint {
    Solid(Tint),
    /// The last region of its layer is the outline of the glyphs.
    Text(Color),
    Gradient(Arc<GradientPaint>),
    Image(ImagePaint),
}

#[derive(Clone)]
pub(super) struct ImagePaint {
    pub(super) asset: Arc<ImageAsset>,
    /// The width and height in the layer's coordinates.
    pub(super) size: [f32; 2],
    pub(super) is_opaque: bool,
    /// Whether the document draws the image more than once.
    pub(super) is_repeated: bool,
}

impl Paint {
    pub(super) fn is_opaque(&self) -> bool {
        match self {
            Self::Solid(Tint(_, opacity)) => *opacity == u8::MAX,
            Self::Text(_) => true,
            Self::Gradient(gradient) => gradient.is_opaque,
            Self::Image(image) => image.is_opaque,
        }
    }
}

/// A paint that fills the intersection of some regions.
#[derive(Clone)]
pub(super) struct Layer {
    pub(super) regions: Vec<Region>,
    /// The intersection of the bounds of `regions`.
    pub(super) bounds: Rect,
    pub(super) paint: Paint,
    /// Maps the coordinates of a gradient or an image to page space.
    pub(super) transform: Transform,
}

impl Layer {
    /// Returns `None` if nothing is painted. `paint` has the coordinates of `shape`.
    pub(super) fn new(clips: &[Region], shape: Region, paint: Paint) -> Option<Self> {
        let bounds = (clips.iter()).try_fold(shape.compute_bounds()?, |bounds, clip| {
            intersect_areas(bounds, clip.compute_bounds()?)
        })?;
        let transform = shape.transform;
        let is_visible = !matches!(paint, Paint::Solid(Tint(_, 0)));
        is_visible.then(|| Self {
            regions: clips.iter().cloned().chain([shape]).collect(),
            bounds,
            paint,
            transform,
        })
    }

    /// Returns this layer after `transform`, within `clips`.
    pub(super) fn transform_and_clip(&self, transform: Transform, clips: &[Region]) -> Option<Self> {
        let own_regions = (self.regions.iter())
            .map(|region| Region { transform: region.transform.post_concat(transform), ..region.clone() });
        let mut regions: Vec<_> = clips.iter().cloned().chain(own_regions).collect();
        let shape = regions.pop()?;
        Self::new(&regions, shape, self.paint.clone())
    }

    pub(super) fn compute_coverage(&self, area: Rect) -> Coverage {
        let Some(overlap) = intersect_areas(self.bounds, area) else { return Coverage::Empty };
        let compute_in = |area| self.regions.iter().map(|region| region.compute_coverage(area)).min();
        match compute_in(area).unwrap_or(Coverage::Full) {
            Coverage::Partial if compute_in(overlap) == Some(Coverage::Empty) => Coverage::Empty,
            coverage => coverage,
        }
    }

    /// Returns this layer without the regions that have no effect within `area`.
    pub(super) fn crop(&self, area: Rect) -> Self {
        let mut layer = self.clone();
        layer.regions.retain(|region| region.compute_coverage(area) != Coverage::Full);
        layer
    }

    /// Paints on `canvas`, to whose pixels `transform` maps page space.
    pub(super) fn draw(&self, transform: Transform, canvas: &mut Pixmap, images: &mut ScaledImageCache) {
        let get_path =
            |region: &Region| (*region.path).clone().transform(region.transform.post_concat(transform));
        let paint_transform = self.transform.post_concat(transform);
        let (shape, clips) = match (&self.paint, self.regions.split_last()) {
            (Paint::Image(_), _) | (_, None) => (None, &self.regions[..]),
            (_, Some((shape, clips))) => (Some(shape), clips),
        };
        let mut mask: Option<Mask> = None;
        for (region, path) in clips.iter().filter_map(|region| Some((region, get_path(region)?))) {
            match &mut mask {
                Some(mask) => mask.intersect_path(&path, region.rule, true, Transform::identity()),
                None => {
                    mask = Mask::new(canvas.width(), canvas.height());
                    mask.iter_mut()
                        .for_each(|mask| mask.fill_path(&path, region.rule, true, Transform::identity()));
                }
            }
        }
        let shader = match &self.paint {
            Paint::Image(image) => {
                return images.draw(&image.asset, image.size, paint_transform, canvas, mask.as_ref());
            }
            Paint::Solid(tint) => Shader::SolidColor(convert_tint(*tint)),
            Paint::Text(color) => Shader::SolidColor(convert_tint(Tint(*color, u8::MAX))),
            Paint::Gradient(gradient) => {
                let mut shader = gradient.shader.clone();
                shader.transform(paint_transform);
                shader
            }
        };
        let paint = tiny_skia::Paint { shader, ..tiny_skia::Paint::default() };
        if let Some(shape) = shape {
            let Some(path) = get_path(shape) else { return };
            canvas.fill_path(&path, &paint, shape.rule, Transform::identity(), mask.as_ref());
        } else if let Some(rect) = Rect::from_xywh(0.0, 0.0, canvas.width() as f32, canvas.height() as f32) {
            canvas.fill_rect(rect, &paint, Transform::identity(), None);
        }
    }

    /// Hashes the pixels that [`Self::draw`] paints with `transform`.
    pub(super) fn hash_in(&self, transform: Transform, hasher: &mut impl Hasher) {
        (self.regions.len(), std::mem::discriminant(&self.paint)).hash(hasher);
        self.regions.iter().for_each(|region| region.hash_in(transform, hasher));
        let [width, height] = match &self.paint {
            Paint::Solid(tint) => return tint.hash(hasher),
            Paint::Text(color) => return color.hash(hasher),
            Paint::Gradient(gradient) => {
                gradient.key.hash(hasher);
                [100.0; 2]
            }
            Paint::Image(image) => {
                image.asset.path.hash(hasher);
                image.size
            }
        };
        let corners = [Point::zero(), Point::from_xy(width, 0.0), Point::from_xy(0.0, height)];
        hash_points(&corners, self.transform.post_concat(transform), hasher);
    }
}

pub(super) fn convert_tint(Tint(color, opacity): Tint) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(color.red, color.green, color.blue, opacity)
}
