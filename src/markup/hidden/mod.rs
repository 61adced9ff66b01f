//! Text that the author has hidden: comments, and elements that a browser would not display.

mod comments;
mod percent;

use std::borrow::Cow;

pub(super) use comments::{CommentSyntax, remove_comments, skip_code_element, skip_leading_comments};

use super::markdown::parse_inline_markup;
use crate::document::to_plain_text;
use crate::source::{MappedText, Span};

/// Removes comments and hidden elements from `text` that is otherwise printed verbatim, such as a title.
pub(super) fn remove_hidden_text(text: &str) -> Cow<'_, str> {
    if memchr::memchr3(b'%', b'{', b'<', text.as_bytes()).is_none() {
        return text.into();
    }
    let source_text = MappedText::from_generated(text, Span::DETACHED);
    if text.contains('<')
        && let (inlines, true) = parse_inline_markup(&source_text, &mut Vec::new())
    {
        return to_plain_text(&inlines).into();
    }
    match remove_comments(&source_text, 0, CommentSyntax::PlainText, &mut Vec::new()) {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(visible) => visible.text().to_owned().into(),
    }
}

/// Returns the Markdown `text` without its hidden parts, or `None` if it has none.
pub fn extract_visible_text(text: &str) -> Option<String> {
    if memchr::memchr3(b'%', b'{', b'<', text.as_bytes()).is_none() && !text.contains("]:") {
        return None;
    }
    let source_text = MappedText::from_generated(text, Span::DETACHED);
    let uncommented = remove_comments(&source_text, 0, CommentSyntax::Markdown, &mut Vec::new());
    let visible = remove_hidden_text(uncommented.text());
    (visible != text).then(|| match visible.trim() {
        lines if lines.contains('\n') => lines.to_owned(),
        line => line.split_ascii_whitespace().collect::<Vec<_>>().join(" "),
    })
}
