//! Converts SVG images. Paths and text in solid colors, and fills with gradients, remain vectors. An SVG with patterns,
//! filters, masks or embedded images is rasterized at a resolution sufficient for full-page printing.

use lopdf::{Dictionary, Stream, dictionary};
use resvg::usvg::{self, BlendMode, FillRule, Group, LineCap, LineJoin, Node, Paint, PaintOrder};
use tiny_skia::{Pixmap, Transform};

use super::color::{ColorMode, resolve_svg_color};
use super::document::create_opacity_state;
use super::shading::convert_gradient;
use super::syntax::TokenWriter;
use super::xobject::create_form_xobject;
use crate::image::{ImageAsset, Raster};

/// The maximum length of the longer side of a rasterized SVG, in pixels: 300 dpi on a Letter page.
const MAX_RASTER_SIZE: f32 = 3300.0;

/// Returns a form XObject that fills the unit square, or `None` if `tree` must be rasterized. Each further stream is
/// a soft mask, which the form's graphics state `M<index>` must select.
pub(super) fn convert_svg_to_form(
    tree: &usvg::Tree,
    image: &ImageAsset,
    color_mode: &ColorMode,
) -> Option<(Stream, Vec<Stream>)> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let mut converter = SvgConverter {
        image,
        color_mode,
        output: Vec::new(),
        opacity_states: Dictionary::new(),
        shadings: Dictionary::new(),
        masks: Vec::new(),
    };
    converter.write_group(tree.root(), 1.0)?;
    let matrix = Transform::from_row(1.0 / width, 0.0, 0.0, -1.0 / height, 0.0, 1.0);
    let resources = dictionary! { "ExtGState" => converter.opacity_states, "Shading" => converter.shadings };
    Some((create_form_xobject([width, height], matrix, resources, converter.output), converter.masks))
}

pub(super) fn rasterize_svg(tree: &usvg::Tree) -> Raster {
    let size = tree.size();
    let longer_side = size.width().max(size.height());
    // A small image, such as an icon, does not need the full `MAX_RASTER_SIZE`.
    let scale = MAX_RASTER_SIZE.min((longer_side * 8.0).max(1200.0)) / longer_side;
    let [width, height] = [size.width(), size.height()].map(|side| ((side * scale).round() as u32).max(1));
    let mut pixmap =
        Pixmap::new(width, height).expect("`width` and `height` must be in `1..=MAX_RASTER_SIZE`");
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Raster::from_pixmap(pixmap)
}

/// Converts SVG nodes to PDF operators. Each method returns `None` for a node that it cannot convert exactly.
struct SvgConverter<'i> {
    image: &'i ImageAsset,
    color_mode: &'i ColorMode,
    output: Vec<u8>,
    opacity_states: Dictionary,
    shadings: Dictionary,
    masks: Vec<Stream>,
}

impl SvgConverter<'_> {
    fn write_group(&mut self, group: &Group, opacity: f32) -> Option<()> {
        let has_no_effects =
            group.mask().is_none() && group.filters().is_empty() && group.blend_mode() == BlendMode::Normal;
        // Group opacity is applied per child, which is exact only for at most one child, because children may
        // overlap.
        let opacity = opacity * group.opacity().get();
        (has_no_effects && (opacity == 1.0 || group.children().len() <= 1)).then_some(())?;
        self.output.write_raw("q ").write_transform(group.transform());
        if let Some(clip) = group.clip_path() {
            let ([Node::Path(path)], None) = (clip.root().children(), clip.clip_path()) else { return None };
            let is_even_odd = path.fill().is_some_and(|fill| fill.rule() == FillRule::EvenOdd);
            self.output.write_path(path.data(), clip.transform()).write_raw(if is_even_odd {
                "W* n\n"
            } else {
                "W n\n"
            });
        }
        for child in group.children() {
            match child {
                Node::Group(child_group) => self.write_group(child_group, opacity)?,
                Node::Text(text) => self.write_group(text.flattened(), opacity)?,
                Node::Path(path) if !path.is_visible() => {}
                // With per-operation opacity, the fill would be visible through the overlapping stroke.
                Node::Path(path) if opacity < 1.0 && path.fill().is_some() && path.stroke().is_some() => {
                    return None;
                }
                Node::Path(path) if path.paint_order() == PaintOrder::FillAndStroke => {
                    self.write_fill(path, opacity)?;
                    self.write_stroke(path, opacity)?;
                }
                Node::Path(path) => {
                    self.write_stroke(path, opacity)?;
                    self.write_fill(path, opacity)?;
                }
                Node::Image(_) => return None,
            }
        }
        self.output.write_raw("Q\n");
        Some(())
    }

    fn write_fill(&mut self, path: &usvg::Path, opacity: f32) -> Option<()> {
        let Some(fill) = path.fill() else { return Some(()) };
        if !matches!(fill.paint(), Paint::Color(_)) {
            return self.write_gradient(path, fill, fill.opacity().get() * opacity);
        }
        self.set_paint(fill.paint(), fill.opacity().get() * opacity, false)?;
        self.output
            .write_path(path.data(), Transform::identity())
            .write_raw(if fill.rule() == FillRule::EvenOdd { "f*\n" } else { "f\n" });
        Some(())
    }

    fn write_gradient(&mut self, path: &usvg::Path, fill: &usvg::Fill, opacity: f32) -> Option<()> {
        let gradient = convert_gradient(
            fill.paint(),
            &|stop| resolve_svg_color(self.image, stop.color()),
            self.color_mode,
        )?;
        let clip_operator = if fill.rule() == FillRule::EvenOdd { "W* n\n" } else { "W n\n" };
        self.output.write_raw("q ").write_path(path.data(), Transform::identity()).write_raw(clip_operator);
        self.set_opacity(opacity);
        if let Some(shading) = gradient.opacity {
            let bounds = path.data().bounds();
            let (left, top) = (bounds.left(), bounds.top());
            let mut content = Vec::new();
            content.write_transform(gradient.transform.post_translate(-left, -top)).write_raw("/S sh");
            let resources = dictionary! { "Shading" => dictionary! { "S" => shading } };
            let matrix = Transform::from_translate(left, top);
            let mut mask = create_form_xobject([bounds.width(), bounds.height()], matrix, resources, content);
            mask.dict.set("Group", dictionary! { "S" => "Transparency", "CS" => "DeviceGray" });
            self.output.write_raw("/M").write_integer(self.masks.len() as i64).write_raw("gs ");
            self.masks.push(mask);
        }
        let index = self.shadings.len();
        self.shadings.set(format!("S{index}"), gradient.color);
        self.output
            .write_transform(gradient.transform)
            .write_raw("/S")
            .write_integer(index as i64)
            .write_raw("sh Q\n");
        Some(())
    }

    fn write_stroke(&mut self, path: &usvg::Path, opacity: f32) -> Option<()> {
        let Some(stroke) = path.stroke() else { return Some(()) };
        self.set_paint(stroke.paint(), stroke.opacity().get() * opacity, true)?;
        let output = self
            .output
            .write_decimal(stroke.width().get(), 4)
            .write_raw("w ")
            .write_decimal(stroke.miterlimit().get(), 2)
            .write_raw("M ");
        output.write_raw(match stroke.linecap() {
            LineCap::Butt => "0 J ",
            LineCap::Round => "1 J ",
            LineCap::Square => "2 J ",
        });
        output.write_raw(match stroke.linejoin() {
            LineJoin::Miter | LineJoin::MiterClip => "0 j[",
            LineJoin::Round => "1 j[",
            LineJoin::Bevel => "2 j[",
        });
        let output = stroke
            .dasharray()
            .unwrap_or_default()
            .iter()
            .fold(output, |output, dash| output.write_decimal(*dash, 4));
        output
            .write_raw("]")
            .write_decimal(stroke.dashoffset(), 4)
            .write_raw("d ")
            .write_path(path.data(), Transform::identity())
            .write_raw("S\n");
        Some(())
    }

    fn set_paint(&mut self, paint: &Paint, opacity: f32, is_stroke: bool) -> Option<()> {
        let Paint::Color(color) = paint else { return None };
        self.color_mode.write_color(&mut self.output, resolve_svg_color(self.image, *color), is_stroke);
        self.set_opacity(opacity);
        Some(())
    }

    fn set_opacity(&mut self, opacity: f32) {
        // A flattened file has forms only for opaque images.
        if self.color_mode.is_flattened() {
            return;
        }
        let percent = (opacity * 100.0).round();
        let name = format!("A{percent}");
        self.output.write_raw("/").write_raw(&name).write_raw(" gs ");
        if !self.opacity_states.has(name.as_bytes()) {
            self.opacity_states.set(name, create_opacity_state(percent / 100.0));
        }
    }
}
