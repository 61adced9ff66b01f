//! Composites an image or a gradient with its backdrop, as an opaque image.

use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexMap;
use lopdf::{Dictionary, Document, Stream, dictionary};
use rayon::prelude::*;
use tiny_skia::{Pixmap, PixmapPaint, Rect, Transform};

use super::layer::{Layer, Paint, Tint, apply_tints, convert_tint};
use crate::image::{CmykConverter, ImageFormat, Raster, ScaledImageCache};
use crate::pdf::color::{ColorMode, add_ink_offset, compute_ink_offset};
use crate::pdf::document::get_shared_resources;
use crate::pdf::images::encode_channels;
use crate::style::Color;

/// 300 ppi, in pixels per point.
const MAX_RESOLUTION: f32 = 300.0 / 72.0;
/// The resolution of a poster is reduced to this many pixels.
const MAX_PIXEL_COUNT: f32 = 40e6;
/// The number of patches that share the decoded images of one cache.
const PATCHES_PER_TASK: usize = 8;

/// A resource that replaces translucent content.
pub(in crate::pdf) enum Patch {
    Raster(Box<RasterPatch>),
    Shading(Dictionary),
}

/// The recipe for an opaque image. It is rendered only once for all equal uses.
pub(in crate::pdf) struct RasterPatch {
    size: [u32; 2],
    /// Maps page space to pixels.
    transform: Transform,
    base: Color,
    backdrop: Vec<Layer>,
    /// It has no regions, because they clip the patch as vectors.
    top: Layer,
    tints: Vec<Tint>,
    /// Whether a 1-bit mask must leave the backdrop untouched where `top` is fully transparent.
    pub(super) has_stencil: bool,
}

impl RasterPatch {
    pub(super) fn new(area: Rect, base: Color, backdrop: &[&Layer], top: &Layer, tints: &[Tint]) -> Self {
        let backdrop: Vec<_> = backdrop.iter().map(|layer| layer.crop(area)).collect();
        let top = Layer { regions: Vec::new(), ..top.clone() };
        let resolution = backdrop.iter().chain([&top]).map(compute_resolution).fold(0.0, f32::max);
        let resolution =
            resolution.min(MAX_RESOLUTION).min((MAX_PIXEL_COUNT / area.width() / area.height()).sqrt());
        let size = [area.width(), area.height()].map(|side| ((side * resolution).round() as u32).max(1));
        let transform =
            Transform::from_scale(size[0] as f32 / area.width(), -(size[1] as f32) / area.height())
                .pre_translate(-area.left(), -area.bottom());
        Self {
            size,
            transform,
            base,
            has_stencil: !backdrop.is_empty(),
            backdrop,
            top,
            tints: tints.to_vec(),
        }
    }

    /// Returns the resource name, which depends only on the pixels.
    pub(super) fn compute_name(&self) -> String {
        let mut hasher = DefaultHasher::new();
        (self.size, self.base, &self.tints, self.has_stencil).hash(&mut hasher);
        self.backdrop.iter().chain([&self.top]).for_each(|layer| layer.hash_in(self.transform, &mut hasher));
        format!("P{:x}", hasher.finish())
    }

    /// Returns the image and its stencil mask.
    fn render(&self, color_mode: &ColorMode, images: &mut ScaledImageCache) -> (Stream, Option<Stream>) {
        let mut top =
            Pixmap::new(self.size[0], self.size[1]).expect("`size` must be within `MAX_PIXEL_COUNT`");
        let mut backdrop = top.clone();
        backdrop.fill(convert_tint(Tint(self.base, u8::MAX)));
        self.backdrop.iter().for_each(|layer| layer.draw(self.transform, &mut backdrop, images));
        self.top.draw(self.transform, &mut top, images);
        let mut composite = backdrop.clone();
        composite.draw_pixmap(0, 0, top.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
        for &tint in &self.tints {
            let layer = Layer { paint: Paint::Solid(tint), ..self.top.clone() };
            layer.draw(self.transform, &mut composite, images);
        }
        let raster = match color_mode.get_converter() {
            Some(converter) => self.convert_composite(converter, &composite, &backdrop, &top),
            None => Raster::from_pixmap(composite),
        };
        (
            encode_channels(&raster, 0, raster.color_model),
            self.has_stencil.then(|| create_stencil(&top)).flatten(),
        )
    }

    /// Converts `composite` so that, where a solid colour of `backdrop` shows through `top`, it has that colour's inks.
    fn convert_composite(
        &self,
        converter: &CmykConverter,
        composite: &Pixmap,
        backdrop: &Pixmap,
        top: &Pixmap,
    ) -> Raster {
        let layer_colors = self.backdrop.iter().rev().filter_map(|layer| match layer.paint {
            Paint::Solid(Tint(color, u8::MAX)) | Paint::Text(color) => Some(color),
            _ => None,
        });
        let colors: indexmap::IndexSet<_> = layer_colors.chain([self.base]).collect();
        let has_colored_ink = |color: &Color| color.cmyk.is_some_and(|inks| inks.0[..3] != [0; 3]);
        if !colors.iter().any(has_colored_ink)
            && let Some(raster) = converter.convert_gray_pixmap(composite)
        {
            return raster;
        }
        let mut raster = converter.convert_pixmap(composite);
        for color in colors {
            let offset = compute_ink_offset(converter, apply_tints(color, &self.tints));
            if offset == [0.0; 4] {
                continue;
            }
            let pixels = backdrop.data().as_chunks::<4>().0.iter().zip(top.pixels());
            for (inks, (lower, upper)) in raster.samples.as_chunks_mut().0.iter_mut().zip(pixels) {
                if lower[..3] == color.to_rgb() {
                    let share = f32::from(!upper.alpha()) / 255.0;
                    *inks = add_ink_offset(converter, *inks, offset.map(|sample| sample * share));
                }
            }
        }
        raster
    }
}

/// Returns the resolution that retains the detail of `layer`, in pixels per point.
fn compute_resolution(layer: &Layer) -> f32 {
    match &layer.paint {
        _ if !layer.regions.is_empty() => MAX_RESOLUTION,
        Paint::Solid(_) | Paint::Text(_) => 0.0,
        Paint::Gradient(_) => MAX_RESOLUTION,
        Paint::Image(image) if image.asset.format == ImageFormat::Svg => MAX_RESOLUTION,
        Paint::Image(image) => {
            let (width, height) = image.asset.size;
            (width as f32 / image.size[0]).max(height as f32 / image.size[1])
        }
    }
}

/// Returns a mask of the fully transparent pixels of `pixmap`, or `None` if it has none. PDF 1.3 allows such a mask.
fn create_stencil(pixmap: &Pixmap) -> Option<Stream> {
    let pack_byte = |pixels: &[tiny_skia::PremultipliedColorU8]| {
        pixels
            .iter()
            .zip((0..8).rev())
            .fold(0, |byte, (pixel, bit)| byte | u8::from(pixel.alpha() == 0) << bit)
    };
    let rows = pixmap.pixels().chunks(pixmap.width() as usize);
    let bits: Vec<u8> = rows.flat_map(|row| row.chunks(8).map(pack_byte)).collect();
    let entries = dictionary! {
        "Type" => "XObject",
        "Subtype" => "Image",
        "Width" => pixmap.width(),
        "Height" => pixmap.height(),
        "ImageMask" => true,
        "BitsPerComponent" => 1,
    };
    bits.iter().any(|&byte| byte != 0).then(|| Stream::new(entries, bits))
}

/// Renders each distinct patch, and adds it to `document` and to the resources of its pages.
pub(in crate::pdf) fn embed_patches<'a>(
    document: &mut Document,
    patches: impl Iterator<Item = &'a (String, Patch)>,
    color_mode: &ColorMode,
) {
    let patches_by_name: IndexMap<_, _> = patches.map(|(name, patch)| (name, patch)).collect();
    let mut patches = Vec::new();
    for (name, patch) in patches_by_name {
        match patch {
            Patch::Raster(patch) => patches.push((name, &**patch)),
            Patch::Shading(shading) => {
                let id = document.add_object(shading.clone());
                get_shared_resources(document, b"Shading").set(name.as_str(), id);
            }
        }
    }
    let patches_per_task = patches.len().div_ceil(rayon::current_num_threads()).clamp(1, PATCHES_PER_TASK);
    let render_patches = |patches: &[(&String, &RasterPatch)]| -> Vec<_> {
        let profile = color_mode.get_converter().map(|converter| converter.profile.clone());
        let mut images = ScaledImageCache::with_cmyk_profile(profile);
        patches.iter().map(|(_, patch)| patch.render(color_mode, &mut images)).collect()
    };
    let streams: Vec<_> = patches.par_chunks(patches_per_task).flat_map_iter(render_patches).collect();
    for ((name, _), (mut image, stencil)) in patches.into_iter().zip(streams) {
        if let Some(stencil) = stencil {
            image.dict.set("Mask", document.add_object(stencil));
        }
        let id = document.add_object(image);
        get_shared_resources(document, b"XObject").set(name.as_str(), id);
    }
}
