//! Splits paragraphs into printed lines, and reads their beginnings without copying text.

use crate::document::{Block, BlockKind, Inline, InlineKind};
use crate::locale::VOCABULARY;
use crate::source::Span;

/// Returns the non-empty lines of a paragraph, which are separated by forced breaks.
pub(super) fn split_lines(inlines: &[Inline]) -> impl Iterator<Item = &[Inline]> {
    inlines.split(|inline| matches!(inline.kind, InlineKind::Break)).filter(|line| !line.is_empty())
}

/// Returns the first line of a list item, if the item starts with a paragraph.
pub(super) fn get_first_line(item: &[Block]) -> Option<&[Inline]> {
    match &item.first()?.kind {
        BlockKind::Paragraph(inlines) => split_lines(inlines).next(),
        _ => None,
    }
}

/// Returns the first text node of `inlines` that is not blank, at any depth, with its leading whitespace.
pub(super) fn get_leading_text(inlines: &[Inline]) -> Option<&str> {
    inlines.iter().find_map(|inline| match &inline.kind {
        InlineKind::Text(text) => Some(text.as_str()).filter(|text| !text.trim_start().is_empty()),
        InlineKind::Styled(_, content) => get_leading_text(content),
        InlineKind::Span(span) => get_leading_text(&span.content),
        InlineKind::Link(link) => get_leading_text(&link.content),
        _ => None,
    })
}

/// Returns the span from the first to the last of `inlines`.
pub(super) fn compute_line_span(inlines: &[Inline]) -> Span {
    inlines.first().zip(inlines.last()).map_or(Span::DETACHED, |(first, last)| first.span.union(last.span))
}

/// Returns the alphanumeric words of `text`.
pub(super) fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether `word`, in any letter case, is in the lower-case `list`.
pub(super) fn is_listed(word: &str, list: &[&str]) -> bool {
    match word.is_ascii() {
        true => list.iter().any(|listed| listed.eq_ignore_ascii_case(word)),
        false => list.contains(&word.to_lowercase().as_str()),
    }
}

/// Returns the last sentence of `text`.
pub(super) fn get_last_sentence(text: &str) -> &str {
    let text = text.trim_end();
    text.rsplit_once(". ").map_or(text, |(_, sentence)| sentence)
}

/// Whether `word` is a form of "roll" or "die" in any language.
pub(super) fn is_roll_word(word: &str) -> bool {
    is_listed(word, VOCABULARY.roll_headers) || is_listed(word, VOCABULARY.roll_verbs)
}
