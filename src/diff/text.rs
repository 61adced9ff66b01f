//! Text as it is compared: words separated by single spaces, with styles that are kept but do not count.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::document::{
    Block, BlockKind, ImageSource, Inline, InlineKind, Style, visit_blocks, visit_inline_sequences,
};
use crate::icon::IconGraphic;
use crate::markup;
use crate::source::{MappedText, Span};

/// Words with their styles. Equality, hashing and serialisation see only the words.
#[derive(Debug, Clone, Default)]
pub struct StyledText {
    /// Invariant: no leading or repeated space, and no other whitespace. It may end in a space.
    text: String,
    /// Byte ranges of `text`, each after the ranges that it contains.
    styles: Vec<(Range<usize>, Style)>,
    /// The icons whose `:name:` is at these byte ranges of `text`.
    icons: Vec<(Range<usize>, InlineKind)>,
    /// The span of the first text, which locates the passage in its chapter.
    first_span: Option<Span>,
}

impl StyledText {
    pub(super) fn from_plain(text: &str) -> Self {
        let mut styled = Self::default();
        styled.push_str(text);
        styled
    }

    pub(super) fn from_inlines(inlines: &[Inline]) -> Self {
        let mut styled = Self::default();
        styled.push_inlines(inlines);
        styled
    }

    /// The words of a Markdown field. Formulas, directives and image paths stand for what they resolve to.
    pub(super) fn from_markdown(markdown: &str) -> Self {
        let (source_text, findings) = (MappedText::from_generated(markdown, Span::DETACHED), &mut Vec::new());
        if !markdown.trim().contains('\n') {
            return Self::from_inlines(&markup::parse_inlines(&source_text, findings));
        }
        let (document, mut styled) = (markup::parse_markdown(&source_text, findings), Self::default());
        for blocks in std::iter::once(&document.blocks).chain(&document.footnotes) {
            styled.push_blocks(blocks);
        }
        styled
    }

    /// The words, without styles.
    pub fn as_str(&self) -> &str {
        self.text.trim_end()
    }

    /// The bold words that open the text, such as the name of a term or of a row.
    pub(super) fn get_label(&self) -> Option<&str> {
        let is_label = |(range, style): &&(Range<usize>, Style)| range.start == 0 && *style == Style::Strong;
        self.styles.iter().find(is_label).map(|(range, _)| self.text[range.clone()].trim_end())
    }

    pub(super) fn remove_style(&mut self, style: Style) {
        self.styles.retain(|(_, other_style)| *other_style != style);
    }

    pub(super) fn get_first_span(&self) -> Option<Span> {
        self.first_span
    }

    pub(super) fn push_str(&mut self, text: &str) {
        for character in text.chars() {
            if !character.is_whitespace() {
                self.text.push(character);
            } else if !self.text.is_empty() && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    /// Applies `style` to whatever `push_content` appends.
    pub(super) fn push_styled(&mut self, style: Style, push_content: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        push_content(self);
        self.styles.extend((start < self.text.len()).then_some((start..self.text.len(), style)));
    }

    fn push_inlines(&mut self, inlines: &[Inline]) {
        for inline in inlines {
            match &inline.kind {
                InlineKind::Text(text) | InlineKind::Code(text) => {
                    self.first_span =
                        self.first_span.or(Some(inline.span).filter(|span| !span.is_detached()));
                    self.push_str(text)
                }
                InlineKind::Break => self.push_str(" "),
                InlineKind::Styled(style, content) => {
                    self.push_styled(*style, |styled| styled.push_inlines(content))
                }
                InlineKind::Span(inner) => self.push_inlines(&inner.content),
                InlineKind::Link(link) => self.push_inlines(&link.content),
                InlineKind::Value(value) if value.content.is_empty() && value.working.is_empty() => {
                    self.push_str(&format!("= {}", value.formula.trim()))
                }
                InlineKind::Value(value) => self.push_inlines(&value.content),
                InlineKind::Icon(icon) => {
                    let start = self.text.len();
                    self.push_str(&format!(":{}:", icon.alt));
                    // The change sheet has none of the book's image files.
                    if !matches!(icon.graphic, IconGraphic::Image(_)) {
                        self.icons.push((start..self.text.len(), inline.kind.clone()));
                    }
                }
                InlineKind::Field(field) => self.push_str(&field.value),
                InlineKind::Image(image) if let ImageSource::Unresolved(path) = &image.source => {
                    self.push_str(&format!(" {path} "))
                }
                _ => {}
            }
        }
    }

    pub(super) fn push_blocks(&mut self, blocks: &[Block]) {
        visit_inline_sequences(blocks, &mut |inlines| {
            self.push_inlines(inlines);
            self.push_str(" ");
        });
        visit_blocks(blocks, &mut |block| match &block.kind {
            BlockKind::Code(code) => self.push_str(&format!("{code} ")),
            BlockKind::Directive(directive) => self.push_str(&format!("{} ", directive.body)),
            _ => {}
        });
    }

    /// Appends a space and the bytes of `source` in `range`, which neither starts nor ends with a space.
    pub(super) fn push_slice(&mut self, source: &Self, range: Range<usize>) {
        self.push_str(" ");
        let offset = self.text.len();
        self.text.push_str(&source.text[range.clone()]);
        let shift_index = |index: usize| index.clamp(range.start, range.end) - range.start + offset;
        let shifted = source.styles.iter().map(|(style_range, style)| {
            (shift_index(style_range.start)..shift_index(style_range.end), *style)
        });
        self.styles.extend(shifted.filter(|(style_range, _)| !style_range.is_empty()));
        let icons = source
            .icons
            .iter()
            .filter(|(icon_range, _)| range.start <= icon_range.start && icon_range.end <= range.end);
        self.icons.extend(icons.map(|(icon_range, icon)| {
            (shift_index(icon_range.start)..shift_index(icon_range.end), icon.clone())
        }));
        self.first_span = self.first_span.or(source.first_span);
    }

    pub(super) fn concatenate(texts: &[&Self]) -> Self {
        let mut joined = Self::default();
        texts.iter().for_each(|text| joined.push_slice(text, 0..text.as_str().len()));
        joined
    }

    pub(super) fn to_inlines(&self) -> Vec<Inline> {
        let text = self.as_str();
        let style_boundaries =
            self.styles.iter().flat_map(|(range, _)| [range.start, range.end.min(text.len())]);
        let icon_boundaries = self.icons.iter().flat_map(|(range, _)| [range.start, range.end]);
        let mut boundaries: Vec<_> = style_boundaries.chain(icon_boundaries).chain([0, text.len()]).collect();
        boundaries.sort_unstable();
        boundaries.dedup();
        let create_inline = |&[start, end]: &[usize; 2]| {
            let styles = self.styles.iter().filter(|(range, _)| range.contains(&start));
            let content = match self.icons.iter().find(|(range, _)| *range == (start..end)) {
                Some((_, icon)) => icon.clone().at(Span::DETACHED),
                None => Inline::text(&text[start..end], Span::DETACHED),
            };
            styles
                .fold(content, |inner, (_, style)| InlineKind::Styled(*style, vec![inner]).at(Span::DETACHED))
        };
        boundaries.array_windows().map(create_inline).collect()
    }
}

impl PartialEq for StyledText {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for StyledText {}

impl Hash for StyledText {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl Serialize for StyledText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
