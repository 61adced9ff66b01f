//! Serialises the rendered nodes of an SVG as a self-contained file.

use std::borrow::Cow;

use resvg::usvg::roxmltree::{Attribute, Node};

use super::css::{replace_calls, split_list, strip_comments, unquote};
use super::names::{OTHER_ATTRIBUTES, PRESENTATION_ATTRIBUTES};
use super::render::measure_content;
use super::stylesheet::StyleSource;
use super::viewport::{DEFAULT_SIZE, get_intrinsic_size, parse_dimensions, round_size};
use super::visibility::{find_rendered_nodes, is_allowed};
use super::xml::{
    XLINK_NAMESPACE, XML_NAMESPACE, collect_text, decode_text, get_namespace, parse_document,
    write_attribute, write_text,
};
use crate::image::data_url::encode_data_url;
use crate::image::{ImageError, ImageFormat, decode_data_url, sanitize_image};
use crate::source::limits::MAX_FILE_BYTES;

/// The maximum nesting depth of embedded SVGs. This also terminates reference cycles.
const MAX_EMBEDDING_DEPTH: usize = 8;

/// A file that an SVG references.
pub struct LinkedFile {
    /// Its path, relative to the book's directory.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Given the path of an SVG and a URL in it, returns the referenced file or the reason why it is unavailable.
type FileLoader<'a> = dyn Fn(&str, &str) -> Result<LinkedFile, String> + 'a;

/// The options and the diagnostics of sanitising one file.
pub struct SanitizeContext<'a> {
    /// Whether to retain unreferenced definitions that have an `id`, which pages use as `sprites.svg#id`.
    pub retains_fragments: bool,
    /// A description of each piece of visible content that was removed.
    pub omissions: Vec<String>,
    load_file: &'a FileLoader<'a>,
    embedding_depth: usize,
    embedded_byte_count: u64,
}

impl<'a> SanitizeContext<'a> {
    /// `load_file` supplies the images that an SVG references. They are embedded, because a browser loads no
    /// external resource for an SVG in an `img` element.
    pub fn new(load_file: &'a FileLoader<'a>) -> Self {
        Self {
            retains_fragments: false,
            omissions: Vec::new(),
            load_file,
            embedding_depth: 0,
            embedded_byte_count: 0,
        }
    }
}

/// Returns the sanitised file and its size in pixels.
pub(in crate::image) fn sanitize_svg(
    path: &str,
    bytes: &[u8],
    context: &mut SanitizeContext,
) -> Result<(Vec<u8>, (u32, u32)), ImageError> {
    let text = decode_text(bytes);
    let document = parse_document(&text)?;
    let styles = StyleSource::new(&document);
    let mut sanitizer = Sanitizer {
        is_retained: find_rendered_nodes(&document, &styles, context.retains_fragments),
        preserves_sibling_order: styles.depends_on_siblings(),
        styles: &styles,
        path,
        context,
        output: String::with_capacity(text.len()),
        size_override: None,
    };
    let root = document.root_element();
    let size = match get_intrinsic_size(root) {
        Some(size) => round_size(size),
        None => {
            // Without a size the drawing would be cropped, not scaled, to the `img` element.
            let ([width, height], content_size) = (parse_dimensions(root), measure_content(&document));
            let width = width.unwrap_or(content_size.0.max(DEFAULT_SIZE.0));
            let size = round_size((width, height.unwrap_or(content_size.1.max(DEFAULT_SIZE.1))));
            sanitizer.size_override = (!sanitizer.context.retains_fragments).then_some(size);
            size
        }
    };
    sanitizer.write_element(root)?;
    Ok((sanitizer.output.into_bytes(), (size.0.max(1), size.1.max(1))))
}

struct Sanitizer<'a, 'context> {
    path: &'a str,
    context: &'a mut SanitizeContext<'context>,
    styles: &'a StyleSource,
    is_retained: Vec<bool>,
    preserves_sibling_order: bool,
    /// Replaces the `width` and `height` of the root element.
    size_override: Option<(u32, u32)>,
    output: String,
}

impl Sanitizer<'_, '_> {
    fn write_element(&mut self, element: Node) -> Result<(), ImageError> {
        let name = element.tag_name().name();
        self.write_start_tag(element)?;
        let content_offset = self.output.len();
        if name == "style" {
            let css = self.sanitize_urls(&strip_comments(&collect_text(element)))?.into_owned();
            write_text(&mut self.output, &css);
        }
        for child in element.children().filter(|_| name != "style") {
            let child_name = child.tag_name().name();
            let is_retained = self.is_retained[child.id().get_usize()];
            if child.is_text() && is_retained {
                write_text(&mut self.output, child.text().unwrap_or_default());
            } else if child.is_element() && is_retained && is_allowed(child) {
                self.write_element(child)?;
            } else if is_unsupported_content(child) {
                self.context.omissions.push(format!("the `{child_name}` element is not supported"));
            } else if child.is_element()
                && (self.preserves_sibling_order || (name == "switch" && is_allowed(child)))
            {
                // An empty placeholder keeps `:nth-child` and the branch that `switch` selects unchanged.
                self.output.extend(["<", if is_allowed(child) { child_name } else { "desc" }]);
                self.output.push_str(" style=\"display:none!important\"/>");
            }
        }
        if self.output.len() == content_offset {
            self.output.insert(content_offset - 1, '/');
        } else {
            self.output.extend(["</", name, ">"]);
        }
        Ok(())
    }

    fn write_start_tag(&mut self, element: Node) -> Result<(), ImageError> {
        self.output.extend(["<", element.tag_name().name()]);
        let parent = element.parent_element();
        if parent.map(get_namespace) != Some(get_namespace(element)) {
            write_attribute(&mut self.output, "xmlns", get_namespace(element));
        }
        let uses_xlink =
            |node: Node| node.attributes().any(|attribute| attribute.namespace() == Some(XLINK_NAMESPACE));
        if parent.is_none() && element.descendants().any(uses_xlink) {
            write_attribute(&mut self.output, "xmlns:xlink", XLINK_NAMESPACE);
        }
        let size_override = self.size_override.take();
        if let Some((width, height)) = size_override {
            self.output.push_str(&format!(" width=\"{width}\" height=\"{height}\""));
        }
        for attribute in element.attributes() {
            let Some(name) = self.get_allowed_name(attribute) else { continue };
            let value = attribute.value();
            let value = match attribute.name() {
                "width" | "height" if size_override.is_some() => None,
                "href" if element.tag_name().name() == "a" => {
                    is_web_url_or_fragment(value).then(|| value.into())
                }
                "href" | "src" => self.resolve_url(value.trim())?,
                "style" => Some(self.sanitize_urls(&strip_editor_properties(value))?.into_owned().into()),
                _ => Some(self.sanitize_urls(value)?),
            };
            if let Some(value) = value {
                write_attribute(&mut self.output, name, &value);
            }
        }
        self.output.push('>');
        Ok(())
    }

    /// The qualified name under which `attribute` is written, or `None` if it is removed.
    fn get_allowed_name<'input>(&self, attribute: Attribute<'_, 'input>) -> Option<&'input str> {
        match (attribute.namespace(), attribute.name()) {
            (Some(XLINK_NAMESPACE), "href") => Some("xlink:href"),
            (Some(XML_NAMESPACE), "space") => Some("xml:space"),
            (Some(XML_NAMESPACE), "lang") => Some("xml:lang"),
            (None, name) if PRESENTATION_ATTRIBUTES.contains(name) || OTHER_ATTRIBUTES.contains(name) => {
                Some(name)
            }
            (None, name) if name.starts_with("data-") || name.starts_with("aria-") => {
                self.styles.text.contains(&format!("[{name}")).then_some(name)
            }
            _ => None,
        }
    }

    /// Applies [`Self::resolve_url`] to each `url()` in `css`, except web URLs: browsers do not request them for an
    /// image, and `@namespace` needs them.
    fn sanitize_urls<'css>(&mut self, css: &'css str) -> Result<Cow<'css, str>, ImageError> {
        let mut first_error = None;
        let css = replace_calls(css, "url", |argument| {
            let url = Some(unquote(argument))
                .filter(|url| !is_web_url_or_fragment(url) && first_error.is_none())?;
            let url = self.resolve_url(url).map_err(|error| first_error = Some(error)).ok()?;
            Some(format!("url(\"{}\")", url.unwrap_or_default()))
        });
        first_error.map_or(Ok(css), Err)
    }

    /// The URL that replaces `url`: a fragment, or a `data:` URL with sanitised content.
    fn resolve_url<'url>(&mut self, url: &'url str) -> Result<Option<Cow<'url, str>>, ImageError> {
        if url.is_empty() || url.starts_with('#') {
            return Ok(Some(url.into()));
        }
        let file = match decode_data_url(url) {
            Some(bytes) if is_font(&bytes) => return Ok(Some(url.into())),
            Some(bytes) => Ok(LinkedFile { path: self.path.into(), bytes }),
            None if url.contains('#') => {
                Err("references to an element of another file are not supported".into())
            }
            None => (self.context.load_file)(self.path, url),
        };
        let detect_format = |file: LinkedFile| match ImageFormat::detect(&file.bytes) {
            Some(format) => Ok((format, file)),
            None => Err(ImageError::UnknownFormat.to_string()),
        };
        match file.and_then(detect_format) {
            Ok((format, file)) => self.embed_image(file, format).map(|url| Some(url.into())),
            Err(reason) => {
                let url = &url[..url.floor_char_boundary(100)];
                self.context.omissions.push(format!("cannot load `{url}`: {reason}"));
                Ok(None)
            }
        }
    }

    fn embed_image(&mut self, file: LinkedFile, format: ImageFormat) -> Result<String, ImageError> {
        self.context.embedded_byte_count += file.bytes.len() as u64;
        if self.context.embedded_byte_count > MAX_FILE_BYTES {
            return Err(ImageError::TooLarge);
        }
        if self.context.embedding_depth == MAX_EMBEDDING_DEPTH {
            return Err(ImageError::TooDeep(MAX_EMBEDDING_DEPTH));
        }
        self.context.embedding_depth += 1;
        let bytes = sanitize_image(&file.path, file.bytes, format, self.context);
        self.context.embedding_depth -= 1;
        Ok(encode_data_url(&bytes?, format))
    }
}

/// Whether `node` is outside the allowlists although an editor or a browser displays it.
fn is_unsupported_content(node: Node) -> bool {
    match node.tag_name().name() {
        // Inkscape's flowed text, which no browser renders. Inkscape often leaves empty ones behind.
        "flowRoot" => !collect_text(node).trim().is_empty(),
        name => matches!(
            name,
            "iframe" | "object" | "embed" | "video" | "button" | "input" | "select" | "textarea"
        ),
    }
}

fn is_web_url_or_fragment(url: &str) -> bool {
    let url = url.trim_start();
    ["#", "http://", "https://", "mailto:", "tel:"]
        .iter()
        .any(|prefix| url.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)))
}

fn is_font(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"wOFF" | b"wOF2" | b"OTTO" | b"true" | b"ttcf" | b"\0\x01\0\0"))
}

/// Removes comments and Inkscape's own properties from a `style` attribute.
fn strip_editor_properties(style: &str) -> Cow<'_, str> {
    let style = strip_comments(style);
    if !style.contains("-inkscape") {
        return style;
    }
    let declarations: Vec<_> =
        split_list(&style, b';').filter(|declaration| !declaration.starts_with("-inkscape")).collect();
    declarations.join(";").into()
}
