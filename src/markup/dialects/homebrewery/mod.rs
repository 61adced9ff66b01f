//! Brews: the manuscripts of Homebrewery, in its V3 and legacy renderers, and of GM Binder.
//!
//! The text passes lower every syntax to the HTML that those tools generate, with one `<main>` for each page.
//! [`restructure_brew`] then interprets the classes of their themes in the parsed tree.

mod arithmetic;
mod attributes;
mod blocks;
mod classes;
mod detect;
mod icons;
mod index;
mod inlines;
mod links;
mod pages;
mod tables;
mod theme;
mod variables;

use std::borrow::Cow;

pub use detect::BrewSyntax;
pub(in crate::markup) use detect::{Renderer, detect_brew_syntax, select_renderer};
pub(in crate::markup) use pages::restructure_brew;

use super::Rewriter;
use super::scanned_text::MAX_LOOKAHEAD_BYTES;
use crate::finding::Finding;
use crate::source::MappedText;

/// Lowers the brew that follows the offset `start` of `source_text`.
pub(in crate::markup) fn lower_brew<'a>(
    mut source_text: Cow<'a, MappedText<'a>>,
    start: usize,
    renderer: Renderer,
    findings: &mut Vec<Finding>,
) -> Cow<'a, MappedText<'a>> {
    // A variable's value may contain any other syntax.
    for lower in [variables::expand_variables, blocks::lower_blocks] {
        let mut rewriter = Rewriter::new(&source_text, start);
        lower(&mut rewriter, renderer);
        if let Some(lowered_text) = rewriter.finish(findings) {
            source_text = Cow::Owned(lowered_text);
        }
    }
    source_text
}

/// Returns the start of `text`, up to the lookahead limit.
fn limit_lookahead(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_LOOKAHEAD_BYTES)]
}

/// Returns the content of the balanced parentheses that start `text`.
fn get_parenthesized(text: &str) -> Option<&str> {
    let (content, mut depth) = (limit_lookahead(text.strip_prefix('(')?), 1);
    let length = content.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    Some(&content[..length])
}
