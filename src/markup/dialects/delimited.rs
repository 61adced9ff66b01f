//! Inline content between two equal delimiters, such as the `^nd^` of a superscript.

use super::rewriter::Rewriter;
use super::scanned_text::ScannedText;

/// Lowers `2^nd^` and `H~2~O`.
pub(super) fn lower_scripts(rewriter: &mut Rewriter, scanned: &ScannedText) {
    for (delimiter, name) in [("^", "sup"), ("~", "sub")] {
        lower_delimited(rewriter, scanned, delimiter, name, |content| !content.contains([' ', '\t']));
    }
}

/// Lowers each text between two of `delimiter` that `is_content` accepts to the element `name`.
pub(super) fn lower_delimited(
    rewriter: &mut Rewriter,
    scanned: &ScannedText,
    delimiter: &'static str,
    name: &str,
    is_content: impl Fn(&str) -> bool,
) {
    let mut end = 0;
    for start in scanned.find_in_prose(delimiter) {
        let before = &scanned.text[..start];
        if start >= end
            && !before.ends_with(delimiter)
            && !before.ends_with(['[', '/'])
            && let Some((content, _)) = scanned.get_line_rest(start)[delimiter.len()..].split_once(delimiter)
            && !content.is_empty()
            && !content.contains('|')
            && content.trim() == content
            && is_content(content)
        {
            end = start + content.len() + 2 * delimiter.len();
            rewriter.replace(start..start + delimiter.len(), format!("<{name}>"));
            rewriter.replace(end - delimiter.len()..end, format!("</{name}>"));
        }
    }
}
