//! HTML escaping.

use crate::source::find_byte;

/// Appends `text`, escaped for element content or a double-quoted attribute. Control characters map to the Unicode
/// Control Pictures block.
pub(super) fn push_escaped(html: &mut String, text: &str) {
    let needs_escape =
        |byte: u8| (byte < b' ') | (byte == b'&') | (byte == b'<') | (byte == b'>') | (byte == b'"');
    let mut rest = text;
    while let Some(index) = find_byte(rest.as_bytes(), needs_escape) {
        html.push_str(&rest[..index]);
        match rest.as_bytes()[index] {
            b'&' => html.push_str("&amp;"),
            b'<' => html.push_str("&lt;"),
            b'>' => html.push_str("&gt;"),
            b'"' => html.push_str("&quot;"),
            whitespace @ (b'\t' | b'\n' | b'\r') => html.push(whitespace.into()),
            control => html.extend(char::from_u32(0x2400 + u32::from(control))),
        }
        rest = &rest[index + 1..];
    }
    html.push_str(rest);
}

/// Appends ` name="value"`.
pub(super) fn push_attribute(html: &mut String, name: &str, value: &str) {
    html.extend([" ", name, "=\""]);
    push_escaped(html, value);
    html.push('"');
}

/// Appends a link to `href` with the escaped `text`. `attributes` is raw HTML and is not escaped.
pub(super) fn push_link(html: &mut String, href: &str, attributes: &str, text: &str) {
    html.push_str("<a");
    push_attribute(html, "href", href);
    html.extend([attributes, ">"]);
    push_escaped(html, text);
    html.push_str("</a>");
}
