//! Computes the opaque fragments that replace a layer.

use std::sync::Arc;

use tiny_skia::{FillRule, PathBuilder, Rect, Transform};

use super::gradient::GradientPaint;
use super::layer::{Layer, Paint, Tint, apply_tints};
use super::patch::RasterPatch;
use super::region::{Coverage, Region, intersect_areas};
use crate::style::{Color, WHITE};

/// Each overlap can double the number of fragments. Beyond this many steps, the layer is rasterized instead.
const MAX_STEP_COUNT: usize = 400;

/// An opaque paint within `area` and all of `regions`.
pub(super) struct Fragment {
    pub(super) area: Rect,
    pub(super) regions: Vec<Region>,
    pub(super) paint: FragmentPaint,
}

pub(super) enum FragmentPaint {
    Solid(Color),
    /// An opaque gradient beneath tints, and the transform from its coordinates to page space.
    Gradient(Arc<GradientPaint>, Vec<Tint>, Transform),
    /// The pixels, and the rectangle that they fill.
    Patch(Box<RasterPatch>, Rect),
}

/// The layers that are visible in an area, from the bottom, over a uniform colour.
struct Backdrop<'l> {
    base: Color,
    layers: Vec<&'l Layer>,
}

impl<'l> Backdrop<'l> {
    fn select(candidates: impl DoubleEndedIterator<Item = &'l Layer>, area: Rect, base: Color) -> Self {
        let mut backdrop = Self { base, layers: Vec::new() };
        for layer in candidates.rev() {
            match (layer.compute_coverage(area), &layer.paint) {
                (Coverage::Empty, _) => {}
                (Coverage::Full, Paint::Solid(Tint(color, u8::MAX))) => {
                    backdrop.base = *color;
                    break;
                }
                (Coverage::Full, paint) if paint.is_opaque() => {
                    backdrop.layers.push(layer);
                    break;
                }
                _ => backdrop.layers.push(layer),
            }
        }
        backdrop.layers.reverse();
        backdrop
    }
}

/// Where a layer is painted, and the translucent colours above it, from the bottom.
#[derive(Clone)]
struct Window {
    area: Rect,
    regions: Vec<Region>,
    tints: Vec<Tint>,
}

impl Window {
    /// Returns the part of this window that `layer` paints, or `None` if it is empty.
    fn intersect(&self, layer: &Layer) -> Option<Self> {
        let area = intersect_areas(self.area, layer.bounds)?;
        let mut regions = Vec::new();
        for region in self.regions.iter().chain(&layer.regions) {
            match region.compute_coverage(area) {
                Coverage::Empty => return None,
                Coverage::Partial => regions.push(region.clone()),
                Coverage::Full => {}
            }
        }
        Some(Self { area, regions, tints: self.tints.clone() })
    }

    fn create_fragment(&self, paint: FragmentPaint) -> Fragment {
        Fragment { area: self.area, regions: self.regions.clone(), paint }
    }

    fn create_solid_fragment(&self, color: Color) -> Fragment {
        self.create_fragment(FragmentPaint::Solid(apply_tints(color, &self.tints)))
    }

    fn create_patch_fragment(&self, area: Rect, base: Color, backdrop: &[&Layer], top: &Layer) -> Fragment {
        self.create_fragment(FragmentPaint::Patch(
            Box::new(RasterPatch::new(area, base, backdrop, top, &self.tints)),
            area,
        ))
    }
}

/// Returns fragments that look like `layer` painted over `previous_layers` on white paper.
///
/// If `shares_images` is true, a repeated image is tinted as a whole, so that every box in one style uses the same copy.
pub(super) fn flatten_layer(layer: &Layer, previous_layers: &[Layer], shares_images: bool) -> Vec<Fragment> {
    let page_window = Window { area: layer.bounds, regions: Vec::new(), tints: Vec::new() };
    let Some(window) = page_window.intersect(layer) else { return Vec::new() };
    let candidates = if layer.paint.is_opaque() { &[] } else { previous_layers };
    let backdrop = Backdrop::select(candidates.iter(), window.area, WHITE);
    let mut builder = FragmentBuilder { fragments: Vec::new(), step_count: 0, shares_images };
    if builder.add_layer(layer, &window, &backdrop.layers, backdrop.base).is_none() {
        builder.fragments.clear();
        builder.add_patches(layer, &window, &backdrop);
    }
    builder.fragments
}

struct FragmentBuilder {
    fragments: Vec<Fragment>,
    step_count: usize,
    shares_images: bool,
}

impl FragmentBuilder {
    /// Paints `layer` in `window`, over `candidates` and `base`. Returns `None` beyond `MAX_STEP_COUNT`.
    fn add_layer(
        &mut self,
        layer: &Layer,
        window: &Window,
        candidates: &[&Layer],
        base: Color,
    ) -> Option<()> {
        self.step_count += 1;
        (self.step_count <= MAX_STEP_COUNT).then_some(())?;
        let select_backdrop = || Backdrop::select(candidates.iter().copied(), window.area, base);
        match &layer.paint {
            Paint::Solid(Tint(color, u8::MAX)) | Paint::Text(color) => {
                self.fragments.push(window.create_solid_fragment(*color));
            }
            Paint::Solid(tint) => self.add_tinted_backdrop(*tint, window.clone(), select_backdrop())?,
            Paint::Gradient(gradient) if gradient.is_opaque => {
                let paint = FragmentPaint::Gradient(gradient.clone(), window.tints.clone(), layer.transform);
                self.fragments.push(window.create_fragment(paint));
            }
            Paint::Image(image) if image.is_opaque && image.is_repeated && self.shares_images => {
                let area = layer.regions.last()?.compute_bounds()?;
                self.fragments.push(window.create_patch_fragment(area, WHITE, &[], layer));
            }
            Paint::Image(image) if image.is_opaque => {
                self.fragments.push(window.create_patch_fragment(window.area, WHITE, &[], layer));
            }
            _ => self.add_patches(layer, window, &select_backdrop()),
        }
        Some(())
    }

    fn add_tinted_backdrop(&mut self, tint: Tint, mut window: Window, mut backdrop: Backdrop) -> Option<()> {
        let is_covering = |layer: &Layer| layer.compute_coverage(window.area) == Coverage::Full;
        let mut tints = vec![tint];
        while let Some(&layer) = backdrop.layers.last()
            && let Paint::Solid(lower_tint) = layer.paint
            && is_covering(layer)
        {
            tints.insert(0, lower_tint);
            backdrop.layers.pop();
        }
        let is_base_visible =
            !backdrop.layers.first().is_some_and(|layer| layer.paint.is_opaque() && is_covering(layer));
        window.tints.splice(0..0, tints);
        if is_base_visible {
            self.fragments.push(window.create_solid_fragment(backdrop.base));
        }
        for (index, layer) in backdrop.layers.iter().enumerate() {
            if let Some(layer_window) = window.intersect(layer) {
                self.add_layer(layer, &layer_window, &backdrop.layers[..index], backdrop.base)?;
            }
        }
        Some(())
    }

    /// Composites `layer` as pixels. The text beneath it keeps its outlines: they clip one more patch for each colour.
    fn add_patches(&mut self, layer: &Layer, window: &Window, backdrop: &Backdrop) {
        let get_text_color =
            |layer: &Layer| if let Paint::Text(color) = layer.paint { Some(color) } else { None };
        let other_layers: Vec<_> =
            backdrop.layers.iter().copied().filter(|layer| get_text_color(layer).is_none()).collect();
        let has_text = other_layers.len() < backdrop.layers.len();
        let mut fragment = window.create_patch_fragment(window.area, backdrop.base, &other_layers, layer);
        if let FragmentPaint::Patch(patch, _) = &mut fragment.paint {
            patch.has_stencil |= has_text;
        }
        self.fragments.push(fragment);
        let colors: indexmap::IndexSet<_> =
            backdrop.layers.iter().filter_map(|layer| get_text_color(layer)).collect();
        for color in colors {
            let layers = backdrop
                .layers
                .iter()
                .filter(|layer| get_text_color(layer).is_none_or(|other| other == color));
            self.fragments.extend(create_text_patch(
                layer,
                window,
                backdrop.base,
                layers.map(|&layer| layer.clone()).collect(),
            ));
        }
    }
}

/// Returns the patch of `top` over `layers`, clipped to the glyphs of their text.
fn create_text_patch(top: &Layer, window: &Window, base: Color, mut layers: Vec<Layer>) -> Option<Fragment> {
    let mut outline = PathBuilder::new();
    for layer in layers.iter_mut().filter(|layer| matches!(layer.paint, Paint::Text(_))) {
        let glyphs = layer.regions.last_mut()?;
        outline.push_path(&(*glyphs.path).clone().transform(glyphs.transform)?);
        *glyphs = Region::from_rect(glyphs.compute_bounds()?.outset(1.0, 1.0)?, Transform::identity());
    }
    let outline = outline.finish()?;
    let mut window = Window { area: intersect_areas(window.area, outline.bounds())?, ..window.clone() };
    window.regions.push(Region::new(outline, FillRule::Winding, Transform::identity()));
    Some(window.create_patch_fragment(window.area, base, &layers.iter().collect::<Vec<_>>(), top))
}
