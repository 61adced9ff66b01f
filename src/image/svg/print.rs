//! Rewrites a sanitised SVG for usvg, which has no HTML and supports only part of CSS.

use std::collections::BTreeSet;
use std::rc::Rc;

use resvg::usvg::roxmltree::Node;
use rustc_hash::FxHashMap;

use super::SvgFonts;
use super::computed_style::{ComputedStyle, Variables};
use super::html_layout::HtmlLayouter;
use super::names::{ANIMATION_ELEMENTS, PRESENTATION_ATTRIBUTES};
use super::stylesheet::{StyleSource, Stylesheet};
use super::text_style::SvgTextStyle;
use super::viewport::{DEFAULT_SIZE, get_intrinsic_size, parse_view_box, round_size};
use super::xml::{
    MAX_DEPTH, SVG_NAMESPACE, XHTML_NAMESPACE, XML_NAMESPACE, decode_text, get_href, get_namespace,
    parse_document, write_attribute, write_text,
};
use crate::image::ImageError;
use crate::source::limits::MAX_FILE_BYTES;

/// The properties that usvg reads only from the `style` attribute.
const STYLE_ONLY_PROPERTIES: [&str; 4] = ["mix-blend-mode", "isolation", "font-kerning", "image-rendering"];
const COLOR_PROPERTIES: [&str; 5] = ["fill", "stroke", "color", "stop-color", "flood-color"];
/// Below this size a document cannot reach usvg's limit of a million nodes, except through references.
const NODE_LIMIT_BYTES: usize = 4_000_000;

pub(super) struct PrintSvg {
    pub(super) text: String,
    /// A description of each feature that print cannot reproduce.
    pub(super) omissions: BTreeSet<String>,
    /// Whether conversion to a usvg tree can fail or encounter a missing glyph.
    pub(super) needs_validation: bool,
}

pub(super) fn rewrite_for_print(bytes: &[u8], fonts: Option<&dyn SvgFonts>) -> Result<PrintSvg, ImageError> {
    let text = decode_text(bytes);
    let document = parse_document(&text)?;
    let root = document.root_element();
    let styles = StyleSource::new(&document);
    let size = get_intrinsic_size(root).unwrap_or(DEFAULT_SIZE);
    let mut rewriter = Rewriter {
        stylesheet: Stylesheet::new(&styles, |_| true),
        elements_by_id: document
            .descendants()
            .rev()
            .filter_map(|node| Some((node.attribute("id")?, node)))
            .collect(),
        fonts,
        size,
        viewport: parse_view_box(root).map_or(size, |view| (view.w, view.h)),
        root_variables: Variables::default(),
        instance_count: 0,
        svg: PrintSvg {
            text: String::with_capacity(text.len()),
            omissions: BTreeSet::new(),
            needs_validation: false,
        },
    };
    if rewriter.stylesheet.has_unsupported_selector {
        rewriter.svg.omissions.insert("a CSS selector is not supported".into());
    }
    rewriter.write_element(root, &Variables::default(), &SvgTextStyle::default(), None, 0)?;
    rewriter.svg.needs_validation |= rewriter.svg.text.len() > NODE_LIMIT_BYTES;
    Ok(rewriter.svg)
}

struct Rewriter<'a, 'input> {
    stylesheet: Stylesheet<'a>,
    elements_by_id: FxHashMap<&'a str, Node<'a, 'input>>,
    fonts: Option<&'a dyn SvgFonts>,
    /// The size of the image, in pixels.
    size: (f64, f64),
    /// The size of the root element, in user units.
    viewport: (f64, f64),
    root_variables: Variables<'a>,
    instance_count: usize,
    svg: PrintSvg,
}

impl<'a, 'input> Rewriter<'a, 'input> {
    /// Writes `element` with its computed style as attributes. `id_override` replaces its `id`.
    fn write_element(
        &mut self,
        element: Node<'a, 'input>,
        variables: &Variables<'a>,
        text_style: &SvgTextStyle,
        id_override: Option<&str>,
        depth: usize,
    ) -> Result<(), ImageError> {
        let name = element.tag_name().name();
        let extension = element.attribute("requiredExtensions");
        if get_namespace(element) != SVG_NAMESPACE
            || name == "style"
            || ANIMATION_ELEMENTS.contains(name)
            || extension.is_some_and(|extension| extension != XHTML_NAMESPACE)
        {
            return Ok(());
        }
        if depth > MAX_DEPTH {
            return Err(ImageError::TooDeep(MAX_DEPTH));
        }
        if self.svg.text.len() as u64 > 2 * MAX_FILE_BYTES {
            return Err(ImageError::TooLarge);
        }
        let style = ComputedStyle::new(element, &self.stylesheet, variables);
        if depth == 0 {
            self.root_variables = style.variables.clone();
        }
        self.svg.needs_validation |=
            matches!(name, "text" | "foreignObject" | "use" | "image" | "feImage" | "pattern" | "marker");
        let output_name = if name == "foreignObject" { "g" } else { name };
        let instance = get_href(element)
            .and_then(|href| self.elements_by_id.get(href.strip_prefix('#')?).copied())
            .filter(|_| name == "use" && !Rc::ptr_eq(&style.variables, &self.root_variables));
        let instance_id = instance.map(|_| {
            self.instance_count += 1;
            format!("rulesmith-instance-{}", self.instance_count)
        });

        self.svg.text.extend(["<", output_name]);
        if let Some(id) = id_override.or(element.attribute("id")) {
            write_attribute(&mut self.svg.text, "id", id);
        }
        match (&instance_id, get_href(element)) {
            (Some(id), _) => write_attribute(&mut self.svg.text, "href", &format!("#{id}")),
            (None, Some(href)) => write_attribute(&mut self.svg.text, "href", href),
            (None, None) => {}
        }
        self.write_attributes(element, &style, depth == 0);
        self.svg.text.push('>');

        if name == "foreignObject" {
            let mut layouter = HtmlLayouter::new(&self.stylesheet, self.fonts, &mut self.svg.omissions);
            let markup = layouter.layout_foreign_object(element, &style, text_style, self.viewport);
            self.svg.text.push_str(&markup);
        } else if element.has_children() {
            let text_style = text_style.inherit(element, &style);
            for child in element.children() {
                match child.text() {
                    Some(text) if child.is_text() => write_text(&mut self.svg.text, text),
                    _ => self.write_element(child, &style.variables, &text_style, None, depth + 1)?,
                }
            }
        }
        self.svg.text.extend(["</", output_name, ">"]);

        // The target of `use` inherits its custom properties, so it needs a copy in which they are substituted.
        if let Some(target) = instance {
            self.svg.text.push_str("<defs>");
            self.write_element(target, &style.variables, text_style, instance_id.as_deref(), depth + 1)?;
            self.svg.text.push_str("</defs>");
        }
        Ok(())
    }

    fn write_attributes(&mut self, element: Node, style: &ComputedStyle, is_root: bool) {
        let output = &mut self.svg.text;
        if is_root {
            // With whole-pixel dimensions, the image is not distorted when it is scaled to `ImageAsset::size`.
            let (width, height) = round_size(self.size);
            output.push_str(&format!(
                " xmlns=\"{SVG_NAMESPACE}\" width=\"{}\" height=\"{}\"",
                width.max(1),
                height.max(1)
            ));
            if !element.has_attribute("viewBox") {
                output.push_str(&format!(" viewBox=\"0 0 {} {}\"", self.size.0, self.size.1));
            }
        }
        for attribute in element.attributes() {
            match (attribute.namespace(), attribute.name()) {
                (Some(XML_NAMESPACE), "space") => write_attribute(output, "xml:space", attribute.value()),
                (Some(_), _) | (_, "id" | "href" | "style" | "class") => {}
                // Browsers pass these tests and usvg does not, so `switch` would select the fallback.
                (_, "requiredExtensions" | "requiredFeatures") => {}
                (_, name) if PRESENTATION_ATTRIBUTES.contains(name) => {}
                (_, name) => write_attribute(output, name, attribute.value()),
            }
        }
        let is_preformatted =
            style.get("white-space").is_some_and(|value| matches!(value, "pre" | "pre-wrap"));
        if is_preformatted && !element.has_attribute((XML_NAMESPACE, "space")) {
            write_attribute(output, "xml:space", "preserve");
        }
        let mut inline_style = String::new();
        for (name, value) in &style.properties {
            if is_root && matches!(*name, "width" | "height") {
                continue;
            }
            if STYLE_ONLY_PROPERTIES.contains(name) {
                inline_style.extend([name, ":", value, ";"]);
            } else if let Some(color) = convert_color(name, value) {
                write_attribute(output, name, &color);
            } else if !is_supported_declaration(name, value, style) {
                self.svg.omissions.insert(format!("`{name}: {value}` is not supported"));
            } else if *name == "transform" {
                write_attribute(output, name, &strip_transform_units(value));
            } else if *name == "d" {
                write_attribute(
                    output,
                    name,
                    value.trim_start_matches("path(").trim_matches(['"', '\'', ')']),
                );
            } else if PRESENTATION_ATTRIBUTES.contains(name) {
                write_attribute(output, name, value);
            }
        }
        if !inline_style.is_empty() {
            write_attribute(output, "style", &inline_style);
        }
    }
}

/// `value` in hexadecimal, if it is a colour whose syntax usvg lacks, such as `rgb(0 0 0 / 50%)` or `oklch(…)`.
fn convert_color(property: &str, value: &str) -> Option<String> {
    let is_unparsed = COLOR_PROPERTIES.contains(&property) && svgtypes::Paint::from_str(value).is_err();
    let [red, green, blue, alpha] = is_unparsed.then(|| csscolorparser::parse(value).ok())??.to_rgba8();
    Some(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"))
}

/// Converts a CSS transform list to the syntax of the `transform` attribute.
fn strip_transform_units(value: &str) -> String {
    value.replace("px", "").replace("deg", "")
}

/// Whether usvg renders the declaration as a browser does, or the property has no visible effect.
fn is_supported_declaration(property: &str, value: &str, style: &ComputedStyle) -> bool {
    match property {
        "d" => true,
        _ if COLOR_PROPERTIES.contains(&property) => {
            !value.contains('(') || svgtypes::Paint::from_str(value).is_ok()
        }
        "vector-effect" => value == "none",
        "transform" => {
            value == "none"
                || !value.contains(['%', 'X', 'Y', 'Z'])
                || strip_transform_units(value).parse::<svgtypes::Transform>().is_ok()
        }
        "transform-box" => value == "view-box" || style.get("transform").is_none(),
        "rotate" | "scale" | "translate" | "text-transform" | "text-shadow" => {
            matches!(value, "none" | "inherit")
        }
        "clip-path" => !value.contains('(') || value.starts_with("url("),
        _ => !(PRESENTATION_ATTRIBUTES.contains(property) && value.contains("calc(")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modern_colors_are_converted_and_unsupported_effects_are_reported() {
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg"><g fill="rebeccapurple" stroke="rgb(0 0 255 / 20%)"/>
            <g fill="url(#a) red" stroke="color-mix(in srgb, red, blue)" vector-effect="non-scaling-stroke"/></svg>"#;
        let print_svg = rewrite_for_print(svg.as_bytes(), None).unwrap();
        for attribute in [r##"fill="#663399ff""##, r##"stroke="#0000ff33""##, r#"fill="url(#a) red""#] {
            assert!(print_svg.text.contains(attribute), "{}", print_svg.text);
        }
        assert_eq!(print_svg.omissions.len(), 2, "{:?}", print_svg.omissions);
    }
}
