//! Serializes laid-out faces as inline SVG, so that the site shows them exactly as they print.
//!
//! Glyphs are drawn as outlines. Invisible text lies over them, for selection, searching and screen readers.

use std::fmt::Write;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tiny_skia::{FillRule, Transform};

use super::escape::{push_attribute, push_escaped};
use super::site::SiteRenderer;
use super::site_path::SitePath;
use super::svg_path::format_path;
use crate::cards::FaceDrawing;
use crate::image::{ImageAsset, ImageFormat};
use crate::style::Pt;
use crate::typeset::{
    Frame, FrameItem, LinkAnnotation, LinkDestination, Point, Shape, Size, StructureRole, TextRun,
};

/// The font size at which glyphs are defined, with integer coordinates.
const GLYPH_UNITS: f32 = 1000.0;

/// Writes the faces of one page, which share their definitions.
pub(super) struct FrameSvgWriter<'a> {
    site: &'a SiteRenderer<'a>,
    page_path: &'a SitePath,
    image_paths: FxHashMap<&'a str, &'a SitePath>,
    /// Each element without its `id`, as its tag name and the rest. Its index gives the `id`.
    definitions: IndexSet<(&'static str, String)>,
    /// The index of each glyph's definition, by font address and glyph id. `None` for a blank glyph.
    glyph_indexes: FxHashMap<(usize, u16), Option<usize>>,
    svg: String,
}

impl<'a> FrameSvgWriter<'a> {
    pub(super) fn new(site: &'a SiteRenderer<'a>, page_path: &'a SitePath) -> Self {
        let image_paths = site
            .book
            .images
            .iter()
            .map(|image| image.path.as_str())
            .zip(site.image_files.iter().map(|files| &files.full_size.0))
            .collect();
        let (definitions, glyph_indexes, svg) = Default::default();
        Self { site, page_path, image_paths, definitions, glyph_indexes, svg }
    }

    /// Returns `face` as an `svg` element. Equal faces give equal markup.
    pub(super) fn render_face(&mut self, face: &FaceDrawing) -> String {
        let [width, height] = [face.frame.size.width, face.frame.size.height].map(round_length);
        _ = write!(self.svg, "<svg class=\"drawn\" viewBox=\"0 0 {width} {height}\">");
        let trim = face.trim.as_ref().map(|path| format_path(path, 2)).unwrap_or_default();
        let clip_index = self.define_clip(&trim);
        _ = write!(
            self.svg,
            "<g class=\"trimmed\" clip-path=\"url(#d:{clip_index})\"><path d=\"{trim}\" fill=\"#fff\"/>"
        );
        self.write_frame(&face.frame, Point::ZERO, false);
        self.svg.push_str("</g><g class=\"guides\">");
        let zones = face.zone_outlines.iter().map(|path| ("zone", path));
        let outlines = [("safe", &face.safe_area), ("trim", &face.trim)]
            .map(|(class, path)| Some((class, path.as_ref()?)));
        for (class, path) in zones.chain(outlines.into_iter().flatten()) {
            _ = write!(self.svg, "<path class=\"{class}\" d=\"{}\"/>", format_path(path, 2));
        }
        std::mem::take(&mut self.svg) + "</g></svg>"
    }

    /// Returns the element that defines the glyphs, clips and images of the faces rendered so far.
    pub(super) fn render_definitions(&self) -> String {
        let mut svg = String::from("<svg class=\"definitions\" aria-hidden=\"true\"><defs>");
        for (index, (tag_name, rest)) in self.definitions.iter().enumerate() {
            _ = write!(svg, "<{tag_name} id=\"d:{index}\"{rest}");
        }
        svg + "</defs></svg>\n"
    }

    fn define_clip(&mut self, path_data: &str) -> usize {
        self.definitions.insert_full(("clipPath", format!("><path d=\"{path_data}\"/></clipPath>"))).0
    }

    fn write_frame(&mut self, frame: &Frame, mut origin: Point, is_artifact: bool) {
        let role = frame.tag.as_ref().map(|tag| tag.role());
        let is_artifact = is_artifact || role == Some(&StructureRole::Artifact);
        let mut attributes = String::new();
        if frame.clip.is_some() || frame.angle != 0.0 {
            let [x, y] = [origin.x, origin.y].map(round_length);
            _ = write!(attributes, " transform=\"translate({x} {y})");
            if frame.angle != 0.0 {
                _ = write!(attributes, "rotate({})", frame.angle);
            }
            attributes.push('"');
            origin = Point::ZERO;
        }
        if let Some(path) = frame.clip.as_ref().and_then(|clip| clip.to_path()) {
            _ = write!(attributes, " clip-path=\"url(#d:{})\"", self.define_clip(&format_path(&path, 2)));
        }
        if let Some(StructureRole::Figure(alt)) = role.filter(|_| !is_artifact) {
            attributes.push_str(" role=\"img\"");
            push_attribute(&mut attributes, "aria-label", alt);
        }
        if !attributes.is_empty() {
            self.svg.extend(["<g", &attributes, ">"]);
        }
        for (offset, item) in &frame.items {
            let position = Point::new(origin.x + offset.x, origin.y + offset.y);
            match item {
                FrameItem::Frame(child) => self.write_frame(child, position, is_artifact),
                FrameItem::Shape(shape) => self.write_shape(shape, position),
                FrameItem::Image(image, size) => self.write_image(image, position, *size),
                FrameItem::Text(run) => self.write_text_run(run, position, is_artifact),
                FrameItem::Link(link, size) if !is_artifact => self.write_link(link, position, *size),
                _ => {}
            }
        }
        if !attributes.is_empty() {
            self.svg.push_str("</g>");
        }
    }

    fn write_shape(&mut self, shape: &Shape, position: Point) {
        let translation = Transform::from_translate(position.x.0, position.y.0);
        let Some(path) = shape.geometry.to_path().and_then(|path| path.transform(translation)) else {
            return;
        };
        let fill = shape.fill.map_or("none".into(), |color| color.to_string());
        _ = write!(self.svg, "<path d=\"{}\" fill=\"{fill}\"", format_path(&path, 2));
        if shape.geometry.fill_rule() == FillRule::EvenOdd {
            self.svg.push_str(" fill-rule=\"evenodd\"");
        }
        if let Some(stroke) = shape.stroke {
            _ = write!(
                self.svg,
                " stroke=\"{}\" stroke-width=\"{}\"",
                stroke.color,
                round_length(stroke.width)
            );
            if stroke.dash_length > Pt::ZERO {
                _ = write!(self.svg, " stroke-dasharray=\"{}\"", round_length(stroke.dash_length));
            }
        }
        if shape.opacity < u8::MAX {
            _ = write!(self.svg, " opacity=\"{:.3}\"", f32::from(shape.opacity) / 255.0);
        }
        self.svg.push_str("/>");
    }

    fn write_image(&mut self, image: &ImageAsset, position: Point, size: Size) {
        let url = match self.image_paths.get(image.path.as_str()) {
            Some(path) => self.page_path.get_relative_url(path, ""),
            // A gradient, a colour glyph or an image of a style.
            None => {
                let subtype =
                    if image.format == ImageFormat::Svg { "svg+xml" } else { image.format.extension() };
                format!("data:image/{subtype};base64,{}", BASE64_STANDARD.encode(&image.bytes))
            }
        };
        // A browser keeps the aspect ratio of an SVG whatever its box, so the image is stretched by a transform.
        let (width, height) = image.size;
        let mut definition = format!(" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\"");
        push_attribute(&mut definition, "href", &url);
        let (index, _) = self.definitions.insert_full(("image", definition + "/>"));
        let (scale_x, scale_y) = (size.width.0 / width as f32, size.height.0 / height as f32);
        let [x, y] = [position.x, position.y].map(round_length);
        _ = write!(
            self.svg,
            "<use href=\"#d:{index}\" transform=\"matrix({scale_x} 0 0 {scale_y} {x} {y})\"/>"
        );
    }

    fn write_text_run(&mut self, run: &TextRun, position: Point, is_artifact: bool) {
        let (Some(first), Some(last)) = (run.words.first(), run.words.last()) else { return };
        let [x, y] = [position.x, position.y].map(round_length);
        _ = write!(
            self.svg,
            "<g fill=\"{}\" transform=\"translate({x} {y})scale({})\">",
            run.color,
            run.size.0 / GLYPH_UNITS
        );
        for placed in &run.words {
            let (font, mut advance) = (&placed.word.font, placed.x / run.size);
            for glyph in &placed.word.glyphs {
                let index =
                    *self.glyph_indexes.entry((Arc::as_ptr(font).addr(), glyph.id)).or_insert_with(|| {
                        let scale = GLYPH_UNITS / font.units_per_em;
                        let path = font
                            .build_outline(glyph.id.into())?
                            .transform(Transform::from_scale(scale, -scale))?;
                        Some(
                            self.definitions
                                .insert_full(("path", format!(" d=\"{}\"/>", format_path(&path, 0))))
                                .0,
                        )
                    });
                if let Some(index) = index {
                    _ = write!(
                        self.svg,
                        "<use href=\"#d:{index}\" x=\"{:.0}\"",
                        (advance + glyph.x_offset) * GLYPH_UNITS
                    );
                    if glyph.y_offset != 0.0 {
                        _ = write!(self.svg, " y=\"{:.0}\"", -glyph.y_offset * GLYPH_UNITS);
                    }
                    self.svg.push_str("/>");
                }
                advance += glyph.advance;
            }
        }
        self.svg.push_str("</g>");
        if !is_artifact {
            let [x, size, length] =
                [position.x + first.x, run.size, last.x - first.x + run.size * last.word.width]
                    .map(round_length);
            _ = write!(self.svg, "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" textLength=\"{length}\">");
            for placed in &run.words {
                push_escaped(&mut self.svg, &placed.word.text);
                self.svg.push_str(if placed.has_trailing_space { " " } else { "" });
            }
            self.svg.push_str("</text>");
        }
    }

    fn write_link(&mut self, link: &LinkAnnotation, position: Point, size: Size) {
        let url = match &link.destination {
            LinkDestination::Anchor(location) => self.site.get_location_url(self.page_path, location),
            LinkDestination::Url(url) => url.to_string(),
            LinkDestination::Page(_) => return,
        };
        self.svg.push_str("<a");
        push_attribute(&mut self.svg, "href", &url);
        push_attribute(&mut self.svg, "aria-label", &link.label);
        let [x, y, width, height] = [position.x, position.y, size.width, size.height].map(round_length);
        _ = write!(self.svg, "><rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"/></a>");
    }
}

fn round_length(length: Pt) -> f32 {
    (length.0 * 100.0).round() / 100.0
}
