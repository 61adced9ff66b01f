//! XML parsing and serialisation.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};

use crate::image::ImageError;
use crate::source::limits::MAX_NESTING_DEPTH;

pub(super) const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
pub(super) const XHTML_NAMESPACE: &str = "http://www.w3.org/1999/xhtml";
pub(super) const MATHML_NAMESPACE: &str = "http://www.w3.org/1998/Math/MathML";
pub(super) const XLINK_NAMESPACE: &str = "http://www.w3.org/1999/xlink";
pub(super) const XML_NAMESPACE: &str = "http://www.w3.org/XML/1998/namespace";

/// The maximum depth of elements, which bounds every recursive traversal.
pub(super) const MAX_DEPTH: usize = 2 * MAX_NESTING_DEPTH;

/// An XML prolog followed by the start of an `svg` element.
static SVG_ROOT: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"<!--(?:[^-]|-[^-]|--+[^->])*--+>";
    let prolog = format!(r"\s|<\?[^>]*>|{comment}|<!DOCTYPE[^>\[]*(?:\[(?s:.*?)\]\s*)?>");
    Regex::new(&format!(r"^(?:{prolog})*<(?:[A-Za-z0-9]+:)?svg[\s/>]")).expect("the pattern is valid")
});

/// Whether `bytes` starts like an SVG document, even a malformed one.
pub(in crate::image) fn has_svg_root(bytes: &[u8]) -> bool {
    let first_byte = bytes.iter().find(|byte| !byte.is_ascii_whitespace());
    (first_byte == Some(&b'<') || encoding_rs::Encoding::for_bom(bytes).is_some())
        && SVG_ROOT.is_match(&decode_text(bytes))
}

/// Decodes UTF-8, UTF-16 with a byte order mark, or else Latin-1, which Illustrator exports.
pub(super) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => encoding_rs::WINDOWS_1252.decode(bytes).0,
    }
}

pub(super) fn parse_document(text: &str) -> Result<Document<'_>, ImageError> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(ImageError::malformed)?;
    let mut depths = Vec::new();
    for node in document.descendants() {
        let depth = node.parent().map_or(0, |parent| depths[parent.id().get_usize()] + 1);
        if depth > MAX_DEPTH {
            return Err(ImageError::TooDeep(MAX_DEPTH));
        }
        depths.push(depth);
    }
    Ok(document)
}

pub(super) fn get_namespace<'a>(element: Node<'a, '_>) -> &'a str {
    element.tag_name().namespace().filter(|namespace| !namespace.is_empty()).unwrap_or(SVG_NAMESPACE)
}

pub(super) fn get_href<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let find_href = |namespace| {
        element
            .attributes()
            .find(|attribute| attribute.name() == "href" && attribute.namespace() == namespace)
    };
    find_href(None).or_else(|| find_href(Some(XLINK_NAMESPACE))).map(|attribute| attribute.value().trim())
}

/// The concatenated text of `element` and its descendants.
pub(super) fn collect_text(element: Node) -> String {
    element.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

pub(super) fn write_text(output: &mut String, text: &str) {
    let mut start = 0;
    for index in memchr::memchr3_iter(b'&', b'<', b'>', text.as_bytes()) {
        output.push_str(&text[start..index]);
        output.push_str(match text.as_bytes()[index] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            _ => "&gt;",
        });
        start = index + 1;
    }
    output.push_str(&text[start..]);
}

pub(super) fn write_attribute(output: &mut String, name: &str, value: &str) {
    output.extend([" ", name, "=\""]);
    for (index, part) in value.split('"').enumerate() {
        if index > 0 {
            output.push_str("&quot;");
        }
        write_text(output, part);
    }
    output.push('"');
}
