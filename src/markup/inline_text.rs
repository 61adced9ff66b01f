//! Post-processing of inline content: trimming, heading anchors, image labels and autolinks.

use ecow::eco_format;
use linkify::{LinkFinder, LinkKind};

use super::attribute_list::AttributeList;
use super::style_attributes::parse_pixels;
use crate::document::{Heading, Image, Inline, InlineKind, Link, Target, Width};
use crate::finding::Finding;
use crate::source::Span;

/// Removes trailing spaces and line breaks, and leading spaces, from `inlines`.
pub(super) fn trim_inlines(inlines: &mut Vec<Inline>) {
    while let Some(last) = inlines.last_mut() {
        match &mut last.kind {
            InlineKind::Break => {}
            InlineKind::Text(text) => {
                let trimmed_length = text.trim_ascii_end().len();
                if trimmed_length > 0 {
                    text.truncate(trimmed_length);
                    break;
                }
            }
            _ => break,
        }
        inlines.pop();
    }
    if let Some(InlineKind::Text(text)) = inlines.first_mut().map(|first| &mut first.kind)
        && text.starts_with(' ')
    {
        *text = text.trim_ascii_start().into();
    }
}

/// Moves the attribute list at the end of `heading` into its anchor and style overrides.
pub(super) fn take_heading_attributes(heading: &mut Heading, findings: &mut Vec<Finding>) {
    let Some(Inline { kind: InlineKind::Text(text), span }) = heading.content.last_mut() else { return };
    let Some((title, attributes)) = AttributeList::split_suffix(text) else { return };
    // `Damage {x=2}` is text.
    if attributes.get("id").or(attributes.get("class")).is_none() {
        return;
    }
    attributes.apply(&mut heading.style_overrides, *span, findings);
    if let Some(id) = attributes.get("id") {
        heading.anchor = id.into();
    }
    text.truncate(title.len());
    trim_inlines(&mut heading.content);
}

impl Image {
    /// Sets the alternative text from `label`, and the width from Obsidian's suffix `|300` or `|300x200`.
    pub(super) fn with_label(mut self, label: &str) -> Self {
        let alt_and_width = label.rsplit_once('|').and_then(|(alt, size)| {
            let (width, height) = size.trim().split_once('x').unwrap_or((size, "1"));
            Some((alt.trim_end_matches(['\\', ' ']), parse_pixels(height).and(parse_pixels(width))?))
        });
        self.alt = alt_and_width.map_or(label, |(alt, _)| alt).into();
        self.style_overrides.width = alt_and_width.map(|(_, width)| Width::Fixed(width));
        self
    }
}

/// A fast test for text that [`link_urls`] would leave unchanged.
pub(super) fn may_contain_url(text: &str) -> bool {
    memchr::memchr3_iter(b':', b'@', b'.', text.as_bytes()).any(|offset| match text.as_bytes()[offset] {
        b':' => text[offset..].starts_with("://"),
        b'.' => text[..offset].ends_with("www"),
        _ => true,
    })
}

/// Appends `text` to `inlines`, with a link for each URL and email address that GitHub would link.
pub(super) fn link_urls(text: &str, span: Span, inlines: &mut Vec<Inline>) {
    let get_span = |start: usize, end: usize| match span.range().len() == text.len() {
        true => Span::new(span.file, span.start as usize + start..span.start as usize + end),
        false => span,
    };
    let mut copied_length = 0;
    for link in LinkFinder::new().url_must_have_scheme(false).links(text) {
        // The finder accepts non-ASCII punctuation as part of a URL.
        let url =
            link.as_str().split(['“', '”', '«', '»', '。', '，', '）', '」']).next().unwrap_or_default();
        let url = url.trim_end_matches(['’', '…', '.', ',']);
        let target = match link.kind() {
            LinkKind::Email if url.ends_with(char::is_alphabetic) => eco_format!("mailto:{url}"),
            LinkKind::Url if ["http://", "https://", "www."].iter().any(|prefix| url.starts_with(prefix)) => {
                url.into()
            }
            _ => continue,
        };
        let start = link.start();
        if start > copied_length {
            inlines.push(Inline::text(&text[copied_length..start], get_span(copied_length, start)));
        }
        copied_length = start + url.len();
        let url_span = get_span(start, copied_length);
        let link = Link { target: Target::Unresolved(target), content: vec![Inline::text(url, url_span)] };
        inlines.push(InlineKind::Link(Box::new(link)).at(url_span));
    }
    if copied_length < text.len() {
        inlines.push(Inline::text(&text[copied_length..], get_span(copied_length, text.len())));
    }
}
