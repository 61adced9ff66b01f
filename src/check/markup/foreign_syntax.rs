//! HTML, template tags and commands of other tools that are printed as text. A message names only the kind of
//! syntax, so that its repetitions in a file can be merged.

use super::is_in_address;
use crate::check::defect::Defect;
use crate::check::printed_text::get_chunk_at;

const OTHER_TOOL_HELP: &str = "rewrite it in Markdown or delete it; to print it, use a code span";
const HTML_HELP: &str = "check the tag's `<`, `>` and quotes; to print it, use a code span";
const ELEMENT_NAMES: [&str; 22] = [
    "a", "b", "br", "center", "div", "em", "i", "img", "li", "p", "small", "span", "strong", "sub", "sup",
    "table", "td", "th", "tr", "u", "ul", "hr",
];
const MAX_LOOKAHEAD_BYTES: usize = 120;

/// Whether `text` starts with a line that another tool executes.
pub(super) fn starts_with_directive(text: &str) -> bool {
    text.starts_with("::")
        || text.strip_prefix("!!! ").is_some_and(is_box_header)
        || text.strip_prefix("??? ").is_some_and(is_box_header)
        || text.starts_with("import ") && (text.contains(" from '") || text.contains(" from \""))
}

/// Whether `text` is like `note "Title"`.
fn is_box_header(text: &str) -> bool {
    let title = text.trim_start_matches(|c: char| c.is_ascii_lowercase());
    title.len() < text.len() && (title.is_empty() || title.starts_with(" \""))
}

/// Returns each piece of foreign syntax in `text`.
pub(super) fn find_foreign_syntax(text: &str) -> impl Iterator<Item = Defect> {
    let directive = starts_with_directive(text).then(|| {
        let keyword = if text.starts_with("::") { "::" } else { text.split(' ').next().unwrap_or_default() };
        Defect::new(0..keyword.len(), format!("a directive that starts with `{keyword}` is printed as text"))
            .with_help(OTHER_TOOL_HELP)
    });
    let triggers = text.match_indices(['{', '}', '<', '>', '&', '%', '\\', '|', '[', '$', '^', ':']);
    directive.into_iter().chain(triggers.filter_map(|(offset, _)| {
        let (length, description, help) = classify_syntax(text, offset)?;
        Some(
            Defect::new(offset..offset + length, format!("{description} is printed as text")).with_help(help),
        )
    }))
}

/// Returns the length, the description and the help text of the syntax at `offset`.
fn classify_syntax(text: &str, offset: usize) -> Option<(usize, &'static str, &'static str)> {
    let (before, rest) =
        (&text[..offset], &text[offset..text.floor_char_boundary(offset + MAX_LOOKAHEAD_BYTES)]);
    let name_length = rest[1..].bytes().take_while(u8::is_ascii_alphanumeric).count();
    let (name, after_name) = rest[1..].split_at(name_length);
    let is_word = name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_lowercase());
    Some(match rest.as_bytes() {
        [b'{', b'{' | b'%', ..] => (2, "a template tag", OTHER_TOOL_HELP),
        [b'}', b'}', ..] if !before.contains('{') => (2, "a template tag", OTHER_TOOL_HELP),
        [b'{', b'@', next, ..] | [b'$', b'{', next, ..] if next.is_ascii_alphabetic() => {
            (2, "a template tag", OTHER_TOOL_HELP)
        }
        [b'{', b'#' | b'.' | b':', next, ..] if next.is_ascii_alphabetic() || *next == b' ' => {
            (2, "an attribute list", OTHER_TOOL_HELP)
        }
        [b'{', ..] if is_word && is_attribute_value(after_name) => (1, "an attribute list", OTHER_TOOL_HELP),
        [b'[', b'!', next, ..] if next.is_ascii_alphabetic() => {
            (2, "the marker of a box", "start the first line of a quote with it: `> [!NOTE]`")
        }
        [b':', b':'] if before.ends_with([' ', '\n']) => {
            (2, "an incomplete end of a box", "end a box with `:::`")
        }
        [b'^', ..]
            if before.ends_with(|c: char| c.is_ascii_digit())
                && ["st", "nd", "rd", "th"].contains(&name)
                && !after_name.starts_with('^') =>
        {
            (1, "the `^` of a superscript", "write `2<sup>nd</sup>`")
        }
        [b'<', b'!', b'-', ..] => (3, "a comment's delimiter", "write `<!-- comment -->`"),
        [b'>', ..] if before.ends_with("--") && !before.ends_with("---") && rest.len() == 1 => {
            (1, "a comment's delimiter", "write `<!-- comment -->`")
        }
        [b'<', b'/' | b'\\', next, ..] if next.is_ascii_alphabetic() => {
            (2, "a malformed HTML tag", HTML_HELP)
        }
        [b'<', ..] if is_element_name(name) && (name.len() > 1 || after_name.contains("=\"")) => {
            (1 + name.len(), "a malformed HTML tag", HTML_HELP)
        }
        [b'>', ..] if ends_with_tag_remnant(before) => (1, "a malformed HTML tag", HTML_HELP),
        [b'&', ..]
            if is_word
                && (after_name.starts_with(';')
                    || ["nbsp", "amp", "mdash", "ndash", "emsp"].contains(&name))
                && !is_in_address(text, offset) =>
        {
            (
                1 + name.len(),
                "a malformed HTML entity",
                "check its name and its final `;`, or type the character itself",
            )
        }
        [b'%', b'2', b'0' | b'7' | b'C', ..]
            if before.ends_with(char::is_alphabetic) && !is_in_address(text, offset) =>
        {
            (3, "a URL escape", "type the character itself, such as a space for `%20`")
        }
        [b'\\', b'n', ..] if name == "n" || name[1..].starts_with(char::is_uppercase) => {
            (2, "the escape `\\n`", "start a new line, or put the YAML text in double quotes")
        }
        [b'\\', ..] if is_word && !before.ends_with(|c: char| c.is_alphanumeric() || c == ':') => {
            (1 + name.len(), "a backslash command", OTHER_TOOL_HELP)
        }
        [b'\\'] if !before.is_empty() && !before.ends_with('\\') => (
            1,
            "a backslash at the end of a paragraph",
            "delete it: it forces a line break only inside a paragraph",
        ),
        [b'|', next, ..] if next.is_ascii_alphabetic() && is_wiki_label(text, offset) => {
            (1, "the `|` of a wiki link", "write `[[Name|label]]`, or keep only the label")
        }
        _ => return None,
    })
}

fn is_element_name(name: &str) -> bool {
    ELEMENT_NAMES.contains(&name)
}

/// Whether `text` starts like the `=right}` or the `:20px}` of an attribute.
fn is_attribute_value(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c == '-' || c.is_ascii_lowercase());
    text.strip_prefix([':', '=']).is_some_and(|value| !value.starts_with(' ') && value.contains('}'))
}

/// Whether `text` ends like `/b`, `br` or `br/`, and so is a tag that lost its `<`.
fn ends_with_tag_remnant(text: &str) -> bool {
    let text = text.strip_suffix('/').map_or(text, str::trim_end);
    let before_name = text.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let name = &text[before_name.len()..];
    is_element_name(name)
        && (before_name.ends_with('/') || name.len() > 1 && !before_name.ends_with(char::is_alphanumeric))
}

/// Whether the `|` at `offset` joins words as in `Cover|Book|Total Cover`.
fn is_wiki_label(text: &str, offset: usize) -> bool {
    let chunk = get_chunk_at(text, offset);
    text[..offset].ends_with(|c: char| c.is_lowercase() || c == ']')
        && !chunk.starts_with('|')
        && !text.starts_with('|')
        && !chunk.contains(['{', '}'])
// Alone in its text, it separates options.
&& text.len() > 2 * chunk.len()
}
