//! Generates the site's CSS from the book's named styles.
//!
//! The files in `templates/site/styles/` are the screen form of `standard`. A built-in element gets a rule for the
//! properties that a preset or the book sets, and a class gets one for all of its properties.

mod colors;
mod declarations;
mod elements;
mod page;
mod rule;
mod values;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::PoisonError;

use ecow::EcoString;
use indexmap::IndexMap;

use super::escape::push_attribute;
use super::site::SiteRenderer;
use super::writer::HtmlWriter;
use crate::artifact::Artifact;
use crate::data::is_letter;
use crate::style::{ColorContext, Element, Medium, Rgba, StyleId, StyleProperties, StyleSheet};

/// The directory of the images that styles name.
const IMAGE_DIRECTORY: &str = "rulesmith/art";

/// The state of one generated style sheet.
struct CssWriter<'a> {
    site: &'a SiteRenderer<'a>,
    styles: &'a StyleSheet,
    /// The colours of body text on the page.
    page_colors: ColorContext,
    /// By the path that styles give. `None` if the image cannot be loaded.
    images: IndexMap<EcoString, Option<SiteImage>>,
    css: String,
}

/// An image that a rule refers to.
struct SiteImage {
    artifact: Artifact,
    aspect_ratio: f32,
    mean_color: Option<Rgba>,
}

impl SiteRenderer<'_> {
    /// Returns the generated rules, and appends their images to `files`. All pages must be rendered first, because
    /// only the classes that they use are published.
    pub(super) fn generate_style_rules(&self, files: &mut Vec<Artifact>) -> String {
        let theme = &self.book.settings.theme;
        let mut writer = CssWriter {
            site: self,
            styles: theme.get_style_sheet(),
            page_colors: ColorContext::on_white(theme.get_accent(), theme.tint),
            images: IndexMap::new(),
            css: String::new(),
        };
        writer.write_page();
        writer.write_elements();
        writer.write_classes(&self.used_classes.lock().unwrap_or_else(PoisonError::into_inner));
        files.extend(writer.images.into_values().flatten().map(|image| image.artifact));
        writer.css
    }
}

impl CssWriter<'_> {
    fn push_rule(&mut self, selector: &str, declarations: &str) {
        if !declarations.is_empty() {
            _ = write!(self.css, "\n{selector} {{\n{declarations}}}\n");
        }
    }

    fn write_classes(&mut self, used_classes: &BTreeSet<StyleId>) {
        let styles = self.styles;
        for (name, id) in styles.list_classes().filter(|(_, id)| used_classes.contains(id)) {
            // The class is repeated to outrank the rules for its element.
            let selector = format!(".{0}.{0}", format_class_name(name));
            let properties = styles.get_style(id, Medium::Site, false);
            self.write_style(&selector, properties);
            if properties.has_background() || properties.has_border() {
                // Vertical padding would cover the neighbouring lines.
                self.push_rule(&format!("span{selector}"), "  padding-block: 0;\n");
                let inner_blocks = format!(":is(div, section, blockquote){selector} > ");
                self.push_rule(&format!("{inner_blocks}:first-child"), "  margin-top: 0;\n");
                self.push_rule(&format!("{inner_blocks}:last-child"), "  margin-bottom: 0;\n");
                if properties.margin_top.is_none() && properties.margin_bottom.is_none() {
                    self.push_rule(&format!("div{selector}"), "  margin-block: var(--gap, 0.9em);\n");
                }
            }
            self.write_drop_cap(&format!("{selector} > p:first-of-type:not(.title)"), properties);
            for (suffix, part) in [("title", ".title"), ("heading", ":is(h2, h3, h4, h5, h6):first-child")] {
                if let Some(id) = styles.find_class(&format!("{name}_{suffix}")) {
                    self.write_style(
                        &format!("{selector}{selector} > {part}"),
                        styles.get_style(id, Medium::Site, false),
                    );
                }
            }
        }
    }

    /// Enlarges the first letter of `selector`, if `properties` has a `drop_cap`.
    fn write_drop_cap(&mut self, selector: &str, properties: &StyleProperties) {
        if let Some(line_count @ 1..) = properties.drop_cap {
            let selector = format!("{selector}::first-letter");
            self.push_rule(
                &selector,
                &format!("  initial-letter: {line_count};\n  margin-inline-end: 0.3em;\n"),
            );
            self.write_style(&selector, self.styles.get_style(Element::DropCap, Medium::Site, false));
        }
    }
}

/// Returns the HTML class for the style with the normalized `name`. The prefix keeps it apart from the site's own.
fn format_class_name(name: &str) -> String {
    name.chars().fold("style-".into(), |mut class, character| {
        match character {
            '_' => class.push('-'),
            _ if is_letter(character) => class.push(character),
            _ => _ = write!(class, "_{:x}", u32::from(character)),
        }
        class
    })
}

impl HtmlWriter<'_> {
    /// Writes a `class` attribute with `own_classes`, and the class of each of `names` that is a style.
    pub(super) fn write_class_attribute<'n>(
        &mut self,
        own_classes: &str,
        names: impl IntoIterator<Item = &'n EcoString>,
    ) {
        let mut classes = EcoString::from(own_classes);
        let mut audience = None;
        for name in names {
            audience = audience.or_else(|| self.site.book.settings.selected_audiences.find_label(name));
            let styles = self.site.book.settings.theme.get_style_sheet();
            let Some(id) = styles.find_class(name) else { continue };
            self.site.used_classes.lock().unwrap_or_else(PoisonError::into_inner).insert(id);
            classes.push(' ');
            classes.push_str(&format_class_name(styles.get_name(id)));
        }
        if let Some(audience) = audience {
            push_attribute(&mut self.html, "data-audience", &audience);
        }
        if !classes.is_empty() {
            push_attribute(&mut self.html, "class", classes.trim_start());
        }
    }

    /// Returns the site's own class for `::: name`: that of the element which its style extends, if any.
    pub(super) fn select_callout_class(&self, name: &str) -> &'static str {
        match self.site.book.settings.theme.get_style_sheet().find_callout_base(name) {
            Some(Element::Entry) => "entry",
            Some(_) => "callout",
            None => "",
        }
    }
}
