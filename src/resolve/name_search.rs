//! Detects whether rendered blocks already show an entry's name.

use crate::data::normalize_name;
use crate::document::{Block, InlineKind, visit_inline_sequences, visit_inlines};

/// Whether the text or the image descriptions of `blocks` contain `name`, ignoring case and punctuation.
pub(super) fn contains_name(blocks: &[Block], name: &str) -> bool {
    let mut text = String::new();
    let mut is_found = false;
    visit_inline_sequences(blocks, &mut |inlines| {
        if is_found {
            return;
        }
        let start = text.len();
        visit_inlines(inlines, &mut |inline| match &inline.kind {
            InlineKind::Text(content) | InlineKind::Code(content) => text.push_str(content),
            InlineKind::Image(image) => text.extend([" ", &image.alt, " ", &image.caption, " "]),
            InlineKind::Field(field) => text.extend([" ", &field.value, " "]),
            InlineKind::Break => text.push(' '),
            _ => {}
        });
        is_found = text[start..].trim() == name;
        text.push(' ');
    });
    is_found || text.contains(name) || normalize_name(&text).contains(normalize_name(name).as_str())
}
