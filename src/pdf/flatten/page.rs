//! Records the items of a page, and writes the operators that replace the translucent ones.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use tiny_skia::{FillRule, Transform};

use super::fragments::{Fragment, FragmentPaint, flatten_layer};
use super::image_layers::{ImageLayers, outline_stroke};
use super::layer::{Layer, Paint, Tint, apply_tints};
use super::patch::Patch;
use super::region::Region;
use crate::pdf::color::ColorMode;
use crate::pdf::syntax::TokenWriter;
use crate::typeset::{Frame, FrameItem, GlyphOutlineCache, Shape, ShapeGeometry};

/// The precision of the outline of a stroke, in pixels per point.
const STROKE_RESOLUTION: f32 = 16.0;

pub(in crate::pdf) struct PageFlattener<'r> {
    images: &'r ImageLayers<'r>,
    color_mode: &'r ColorMode,
    outlines: GlyphOutlineCache,
    /// The clips of the enclosing frames.
    clips: Vec<Region>,
    layers: Vec<Layer>,
    /// The patches that the operators use, with their resource names.
    pub(in crate::pdf) patches: Vec<(String, Patch)>,
}

impl<'r> PageFlattener<'r> {
    /// Returns `None` if all of `page` is opaque.
    pub(in crate::pdf) fn new(
        page: &Frame,
        images: &'r ImageLayers<'r>,
        color_mode: &'r ColorMode,
    ) -> Option<Self> {
        let mut has_transparency = false;
        page.for_each_item(&mut |item| has_transparency |= is_translucent(item, images));
        has_transparency.then(|| Self {
            images,
            color_mode,
            outlines: GlyphOutlineCache::default(),
            clips: Vec::new(),
            layers: Vec::new(),
            patches: Vec::new(),
        })
    }

    /// Clips the following items to `clip`, which `transform` maps to page space. Returns the argument for
    /// [`Self::restore_clips`].
    pub(in crate::pdf) fn push_clip(&mut self, clip: Option<&ShapeGeometry>, transform: Transform) -> usize {
        let clip_count = self.clips.len();
        self.clips
            .extend(clip.and_then(|clip| Some(Region::new(clip.to_path()?, FillRule::Winding, transform))));
        clip_count
    }

    pub(in crate::pdf) fn restore_clips(&mut self, clip_count: usize) {
        self.clips.truncate(clip_count);
    }

    /// Records `item`, which `transform` maps to page space. If it is translucent, appends its replacement to `output`,
    /// whose user space `user_transform` maps to page space, and returns true.
    pub(in crate::pdf) fn flatten_item(
        &mut self,
        item: &FrameItem,
        transform: Transform,
        user_transform: Transform,
        output: &mut Vec<u8>,
    ) -> bool {
        let is_replaced = is_translucent(item, self.images);
        // The colours of shapes recur, whereas each path of an SVG may have its own.
        let is_shape = matches!(item, FrameItem::Shape(_));
        let to_user_space = user_transform.invert().unwrap_or_default();
        for layer in self.list_layers(item, transform) {
            if is_replaced {
                for fragment in flatten_layer(&layer, &self.layers, is_shape) {
                    self.write_fragment(fragment, to_user_space, output);
                }
            }
            self.layers.push(layer);
        }
        is_replaced
    }

    fn list_layers(&mut self, item: &FrameItem, transform: Transform) -> Vec<Layer> {
        let create_layer =
            |path, rule, paint| Layer::new(&self.clips, Region::new(path, rule, transform), paint);
        match item {
            FrameItem::Text(run) => {
                let paint = Paint::Text(self.color_mode.select_text_color(run.color, run.size));
                let path = self.outlines.build_run_path(run);
                path.and_then(|path| create_layer(path, FillRule::Winding, paint)).into_iter().collect()
            }
            FrameItem::Shape(shape @ Shape { geometry, stroke, opacity, .. }) => {
                let Some(path) = geometry.to_path() else { return Vec::new() };
                let stroke_layer = stroke.and_then(|stroke| {
                    let outline = outline_stroke(&path, &stroke.to_skia_stroke(), STROKE_RESOLUTION)?;
                    create_layer(outline, FillRule::Winding, Paint::Solid(Tint(stroke.color, *opacity)))
                });
                let fill_layer = (self.color_mode.select_fill_color(shape)).and_then(|color| {
                    create_layer(path, geometry.fill_rule(), Paint::Solid(Tint(color, *opacity)))
                });
                fill_layer.into_iter().chain(stroke_layer).collect()
            }
            FrameItem::Image(image, size) => {
                self.images.list_layers(image, [size.width.0, size.height.0], transform, &self.clips)
            }
            _ => Vec::new(),
        }
    }

    fn write_fragment(
        &mut self,
        Fragment { area, mut regions, paint }: Fragment,
        transform: Transform,
        output: &mut Vec<u8>,
    ) {
        if !regions.iter().any(|region| region.compute_bounds() == Some(area)) {
            regions.insert(0, Region::from_rect(area, Transform::identity()));
        }
        let write_region = |output: &mut Vec<u8>, region: &Region, operator: &str| {
            output
                .write_path(&region.path, region.transform.post_concat(transform))
                .write_raw(operator)
                .write_raw(if region.rule == FillRule::EvenOdd { "* " } else { " " });
        };
        let shape = if matches!(paint, FragmentPaint::Solid(_)) { regions.pop() } else { None };
        output.write_raw("q ");
        for region in &regions {
            write_region(output, region, "W");
            output.write_raw("n ");
        }
        match paint {
            FragmentPaint::Solid(color) => {
                self.color_mode.write_color(output, color, false);
                shape.iter().for_each(|shape| write_region(output, shape, "f"));
            }
            FragmentPaint::Gradient(gradient, tints, page_transform) => {
                if let Some(shadings) =
                    gradient.create_shadings(|color| apply_tints(color, &tints), self.color_mode)
                {
                    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((gradient.key, &tints));
                    let name = format!("S{key:x}");
                    let placement = shadings.transform.post_concat(page_transform).post_concat(transform);
                    output.write_transform(placement).write_raw("/").write_raw(&name).write_raw(" sh ");
                    self.patches.push((name, Patch::Shading(shadings.color)));
                }
            }
            FragmentPaint::Patch(patch, rect) => {
                let name = patch.compute_name();
                let placement =
                    Transform::from_row(rect.width(), 0.0, 0.0, rect.height(), rect.left(), rect.top());
                output
                    .write_transform(placement.post_concat(transform))
                    .write_raw("/")
                    .write_raw(&name)
                    .write_raw(" Do ");
                self.patches.push((name, Patch::Raster(patch)));
            }
        }
        output.write_raw("Q\n");
    }
}

fn is_translucent(item: &FrameItem, images: &ImageLayers) -> bool {
    match item {
        FrameItem::Shape(shape) => shape.opacity < u8::MAX,
        FrameItem::Image(image, _) => images.is_translucent(image),
        _ => false,
    }
}
