//! Serializes figures, floats and positioned art.

use super::escape::{push_attribute, push_escaped};
use super::writer::{HtmlWriter, convert_to_ems};
use crate::document::{
    Image, ImageSource, Inline, InlineKind, PagePosition, Placement, Side, StyleOverrides, Width, Wrap,
};
use crate::image::Contour;

/// The number of horizontal bands in the polygon of a contour.
const POLYGON_BAND_COUNT: usize = 24;

impl<'a> HtmlWriter<'a> {
    /// Writes a paragraph, after a figure for each of its images that cannot be part of a line.
    pub(super) fn write_paragraph(&mut self, inlines: &'a [Inline]) {
        if let [inline @ Inline { kind: InlineKind::Image(image), .. }] = inlines {
            return self.write_figure(inline, image);
        }
        let mut has_figure = false;
        for (inline, image) in inlines.iter().filter_map(|inline| Some((inline, inline.as_detached_image()?)))
        {
            self.write_figure(inline, image);
            has_figure = true;
        }
        if !has_figure {
            self.write_element("p", "", inlines);
        } else if !inlines.iter().all(Inline::is_detached_or_blank) {
            self.html.push_str("<p>");
            inlines
                .split(|inline| inline.as_detached_image().is_some())
                .for_each(|part| self.write_inlines(part));
            self.write_usage_links();
            self.html.push_str("</p>\n");
        }
    }

    /// Writes `inline`, which is `image` or a link around it, with its caption and credit.
    fn write_figure(&mut self, inline: &'a Inline, image: &Image) {
        let asset = match image.source {
            ImageSource::Asset(index) => Some(&self.site.book.images[index]),
            _ => None,
        };
        let placement = asset.map_or(Placement::InFlow, |asset| image.resolve_placement(asset.size));
        self.html.push_str("<figure");
        self.write_placement(placement);
        if let (Placement::Float(side), Some(asset)) = (placement, asset) {
            let overrides = &image.style_overrides;
            let width_by_height =
                overrides.height.map(|height| height * (asset.size.0 as f32 / asset.size.1 as f32));
            let mut style = match overrides.width.or(width_by_height.map(Width::Fixed)).and_then(format_width)
            {
                Some(width) => format!("width:{width}"),
                None => format!("width:min(45%,{}px)", asset.size.0),
            };
            // A polygon is relative to the whole figure, so it cannot account for a caption.
            if overrides.wrap == Wrap::Contour
                && !image.has_caption()
                && let Some(contour) = asset.get_contour()
            {
                style += &format!(";shape-outside:polygon({}) content-box", format_polygon(&contour, side));
            }
            push_attribute(&mut self.html, "style", &style);
        }
        self.html.push('>');
        self.write_inline_content(std::slice::from_ref(inline));
        if image.has_caption() {
            self.html.push_str("<figcaption>");
            for (class, text) in [("caption", &image.caption), ("credit", &image.credit)] {
                if !text.is_empty() {
                    self.html.extend(["<div class=\"", class, "\">"]);
                    push_escaped(&mut self.html, text);
                    self.html.push_str("</div>");
                }
            }
            self.html.push_str("</figcaption>");
        }
        self.html.push_str("</figure>\n");
    }

    /// Runs `write_block` for a box or a table, inside an element that floats it if `overrides` asks for that.
    pub(super) fn write_placed_block(
        &mut self,
        overrides: &StyleOverrides,
        write_block: impl FnOnce(&mut Self),
    ) {
        let placement @ Placement::Float(_) = overrides.get_placement() else { return write_block(self) };
        self.html.push_str("<div");
        self.write_placement(placement);
        let style = overrides
            .width
            .and_then(format_width)
            .map_or("max-width:45%".into(), |width| format!("width:{width}"));
        push_attribute(&mut self.html, "style", &style);
        self.html.push('>');
        write_block(self);
        self.html.push_str("</div>\n");
    }

    fn write_placement(&mut self, placement: Placement) {
        self.html.push_str(match placement {
            Placement::InFlow => "",
            Placement::Float(Side::Left) => " data-float=\"left\"",
            Placement::Float(Side::Right) => " data-float=\"right\"",
            Placement::Page(PagePosition::Top | PagePosition::Bottom) => " data-art=\"band\"",
            Placement::Page(_) => " data-art=\"page\"",
        });
    }
}

fn format_width(width: Width) -> Option<String> {
    match width {
        Width::Fixed(width) => Some(format!("{}em", convert_to_ems(width))),
        Width::Flex(fraction) if fraction <= 1.0 => Some(format!("{:.0}%", fraction * 100.0)),
        _ => None,
    }
}

/// Returns the vertices of a CSS polygon that covers `contour` from the float's `side`.
fn format_polygon(contour: &Contour, side: Side) -> String {
    let outer_x = if side == Side::Left { 0.0 } else { 1.0 };
    let mut vertices = vec![(outer_x, 0.0)];
    for index in 0..POLYGON_BAND_COUNT {
        let [top, bottom] = [index, index + 1].map(|index| index as f32 / POLYGON_BAND_COUNT as f32);
        let extent = contour.find_extent(top, bottom);
        let x = extent.map_or(outer_x, |(left, right)| if side == Side::Left { right } else { left });
        vertices.extend([(x, top), (x, bottom)]);
    }
    vertices.push((outer_x, 1.0));
    let vertices: Vec<_> =
        vertices.iter().map(|(x, y)| format!("{:.0}% {:.0}%", x * 100.0, y * 100.0)).collect();
    vertices.join(",")
}
