//! Serializes icons as HTML.

use tiny_skia::{FillRule, Transform};

use super::escape::push_attribute;
use super::svg_path::format_path;
use super::writer::HtmlWriter;
use crate::icon::{Icon, IconGraphic};

/// Coordinates are rounded to integers in a view box of this height.
const VIEW_BOX_HEIGHT: f32 = 480.0;

impl HtmlWriter<'_> {
    pub(super) fn write_icon(&mut self, icon: &Icon) {
        match &icon.graphic {
            IconGraphic::Silhouette(silhouette) => {
                let height = VIEW_BOX_HEIGHT;
                let view_box = format!("0 0 {} {height}", (silhouette.width * height).round());
                self.html.push_str("<svg class=\"icon\" role=\"img\"");
                push_attribute(&mut self.html, "aria-label", &icon.alt);
                push_attribute(&mut self.html, "viewBox", &view_box);
                self.html.push('>');
                for (path, fill_rule) in &silhouette.paths {
                    let Some(path) = path.clone().transform(Transform::from_scale(height, height)) else {
                        continue;
                    };
                    let rule = if *fill_rule == FillRule::EvenOdd { " fill-rule=\"evenodd\"" } else { "" };
                    self.html.extend(["<path", rule, " d=\"", &format_path(&path, 0), "\"/>"]);
                }
                self.html.push_str("</svg>");
            }
            IconGraphic::Image(index) => {
                let url = self.page_path.get_relative_url(&self.site.image_files[*index].full_size.0, "");
                self.html.push_str("<img class=\"icon\"");
                push_attribute(&mut self.html, "src", &url);
                push_attribute(&mut self.html, "alt", &icon.alt);
                self.html.push('>');
            }
        }
    }
}
