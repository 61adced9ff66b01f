//! Finds the translucent images of a document, and splits its SVGs into layers.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use resvg::usvg::{self, Group, Node, PaintOrder};
use rustc_hash::FxHashMap;
use tiny_skia::{FillRule, Rect, Transform};

use super::gradient::GradientPaint;
use super::layer::{ImagePaint, Layer, Paint, Tint};
use super::region::Region;
use crate::image::{DecodedImage, ImageAsset, ImageFormat};
use crate::pdf::color::{ColorMode, resolve_svg_color};
use crate::pdf::svg::convert_svg_to_form;

/// An SVG with more translucent paths or translucent gradients than these is rasterized as a whole.
const MAX_TRANSLUCENT_PATH_COUNT: usize = 500;
const MAX_GRADIENT_COUNT: usize = 32;

/// The precision of the outline of a stroke, as the number of pixels across the image.
const STROKE_RESOLUTION: f32 = 5000.0;

/// How each image of a document is painted, keyed by its path.
pub(in crate::pdf) struct ImageLayers<'p>(FxHashMap<&'p str, ImageContent>);

struct ImageContent {
    /// The paths of an SVG in the unit square, or `None` if the image is painted as pixels.
    layers: Option<Vec<Layer>>,
    is_translucent: bool,
    is_repeated: bool,
}

impl<'p> ImageLayers<'p> {
    /// `images` has one item for each use of an image.
    pub(in crate::pdf) fn new(images: &[&'p Arc<ImageAsset>]) -> Self {
        let mut uses = IndexMap::new();
        for &image in images {
            uses.entry(image.path.as_str()).or_insert((image, 0)).1 += 1;
        }
        let uses: Vec<_> = uses.into_iter().collect();
        let contents = uses.into_par_iter().map(|(path, (image, use_count))| {
            let (layers, is_translucent) = analyze_image(image);
            (path, ImageContent { layers, is_translucent, is_repeated: use_count > 1 })
        });
        Self(contents.collect())
    }

    /// Whether `image` cannot be embedded without transparency.
    pub(in crate::pdf) fn is_translucent(&self, image: &ImageAsset) -> bool {
        self.0[image.path.as_str()].is_translucent
    }

    /// Returns the layers of `image` at `size`, where `transform` maps its top left corner to page space.
    pub(super) fn list_layers(
        &self,
        image: &Arc<ImageAsset>,
        size @ [width, height]: [f32; 2],
        transform: Transform,
        clips: &[Region],
    ) -> Vec<Layer> {
        let content = &self.0[image.path.as_str()];
        if let Some(layers) = &content.layers {
            let transform = transform.pre_scale(width, height);
            return layers.iter().filter_map(|layer| layer.transform_and_clip(transform, clips)).collect();
        }
        let (is_opaque, is_repeated) = (!content.is_translucent, content.is_repeated);
        let paint = Paint::Image(ImagePaint { asset: image.clone(), size, is_opaque, is_repeated });
        let shape = Rect::from_xywh(0.0, 0.0, width, height).map(|rect| Region::from_rect(rect, transform));
        shape.and_then(|shape| Layer::new(clips, shape, paint)).into_iter().collect()
    }
}

/// Returns the layers of `image` if it remains a vector image, and whether it is translucent.
fn analyze_image(image: &Arc<ImageAsset>) -> (Option<Vec<Layer>>, bool) {
    let tree = match (image.format != ImageFormat::Jpeg).then(|| image.decode()) {
        Some(Ok(DecodedImage::Vector(tree))) => tree,
        Some(Ok(DecodedImage::Raster(raster))) => return (None, raster.is_translucent()),
        Some(Err(_)) | None => return (None, false),
    };
    if convert_svg_to_form(&tree, image, &ColorMode::Rgb).is_none() {
        return (None, true);
    }
    let size = tree.size();
    let viewport = size.to_rect(0.0, 0.0).map(|rect| Region::from_rect(rect, Transform::identity()));
    let resolution = STROKE_RESOLUTION / size.width().max(size.height());
    let mut splitter =
        SvgSplitter { image, resolution, clips: viewport.into_iter().collect(), layers: Vec::new() };
    splitter.add_group(tree.root(), Transform::identity(), 1.0);
    let mut layers = splitter.layers;
    let translucent_count = layers.iter().filter(|layer| !layer.paint.is_opaque()).count();
    let gradient_count = layers
        .iter()
        .filter(|layer| matches!(&layer.paint, Paint::Gradient(gradient) if !gradient.is_opaque))
        .count();
    if translucent_count > MAX_TRANSLUCENT_PATH_COUNT || gradient_count > MAX_GRADIENT_COUNT {
        return (None, true);
    }
    let to_unit_square = Transform::from_scale(1.0 / size.width(), 1.0 / size.height());
    for region in layers.iter_mut().flat_map(|layer| &mut layer.regions) {
        region.transform = region.transform.post_concat(to_unit_square);
    }
    (Some(layers), translucent_count > 0)
}

/// Collects the paths of an SVG that `convert_svg_to_form` accepts. Their `bounds` are not computed.
struct SvgSplitter<'i> {
    image: &'i Arc<ImageAsset>,
    resolution: f32,
    clips: Vec<Region>,
    layers: Vec<Layer>,
}

impl SvgSplitter<'_> {
    fn add_group(&mut self, group: &Group, parent_transform: Transform, parent_opacity: f32) {
        let transform = parent_transform.pre_concat(group.transform());
        let (opacity, clip_count) = (parent_opacity * group.opacity().get(), self.clips.len());
        if let Some(clip) = group.clip_path()
            && let [Node::Path(path)] = clip.root().children()
        {
            let rule = path.fill().map_or(FillRule::Winding, convert_fill_rule);
            self.clips.push(Region::new(path.data().clone(), rule, transform.pre_concat(clip.transform())));
        }
        for child in group.children() {
            match child {
                Node::Group(child_group) => self.add_group(child_group, transform, opacity),
                Node::Text(text) => self.add_group(text.flattened(), transform, opacity),
                Node::Path(path) if path.is_visible() => self.add_path(path, transform, opacity),
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        self.clips.truncate(clip_count);
    }

    fn add_path(&mut self, path: &usvg::Path, transform: Transform, opacity: f32) {
        let fill = (path.fill())
            .map(|fill| (path.data().clone(), convert_fill_rule(fill), fill.paint(), fill.opacity()));
        let stroke = path.stroke().and_then(|stroke| {
            let resolution = self.resolution * transform.get_scale().0;
            let outline = outline_stroke(path.data(), &stroke.to_tiny_skia(), resolution)?;
            Some((outline, FillRule::Winding, stroke.paint(), stroke.opacity()))
        });
        let parts =
            if path.paint_order() == PaintOrder::FillAndStroke { [fill, stroke] } else { [stroke, fill] };
        for (outline, rule, paint, paint_opacity) in parts.into_iter().flatten() {
            let opacity = opacity * paint_opacity.get();
            let paint = match paint {
                usvg::Paint::Color(color) => Some(Paint::Solid(Tint(
                    resolve_svg_color(self.image, *color),
                    (opacity * 255.0).round() as u8,
                ))),
                gradient => {
                    let key = BuildHasherDefault::<DefaultHasher>::new()
                        .hash_one((&self.image.path, self.layers.len()));
                    GradientPaint::new(gradient, self.image, opacity, key).map(Arc::new).map(Paint::Gradient)
                }
            };
            let bounds = outline.bounds();
            let regions = self.clips.iter().cloned().chain([Region::new(outline, rule, transform)]).collect();
            self.layers.extend(paint.map(|paint| Layer { regions, bounds, paint, transform }));
        }
    }
}

fn convert_fill_rule(fill: &usvg::Fill) -> FillRule {
    if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::Winding }
}

/// Returns the area that `stroke` paints along `path`, with `resolution` pixels for each unit.
pub(super) fn outline_stroke(
    path: &tiny_skia::Path,
    stroke: &tiny_skia::Stroke,
    resolution: f32,
) -> Option<tiny_skia::Path> {
    match &stroke.dash {
        Some(dash) => path.dash(dash, resolution)?.stroke(stroke, resolution),
        None => path.stroke(stroke, resolution),
    }
}
