//! Builds the segments of a paragraph from its inlines.

use std::sync::MutexGuard;

use super::glyph_issues::GlyphIssueReporter;
use super::paragraph::{
    BreakOpportunity, InlineContent, InlineObject, InlineSegment, Paragraph, RunStyle, StyleHandle,
};
use super::quotes::WORD_JOINER;
use super::shaper::{Shaper, find_break_offsets};
use crate::document::{self, AnchorLocation, Inline, InlineKind, Style, Target, to_plain_text};
use crate::source::Span;
use crate::style::{Element, Pt, TextDecoration};
use crate::typeset::blocks::{Area, BlockFlow};
use crate::typeset::{FrameMark, LinkAnnotation, LinkDestination, StructureRole, Tag};

/// Converts inlines to a [`Paragraph`].
pub(in crate::typeset) struct ParagraphBuilder<'f, 'a> {
    pub(super) flow: &'f mut BlockFlow<'a>,
    pub(super) shaper: MutexGuard<'a, Shaper>,
    pub(super) paragraph: Paragraph,
    /// The available line width.
    pub(super) width: Pt,
    /// The current run style.
    pub(super) run_style: RunStyle,
}

impl<'f, 'a> ParagraphBuilder<'f, 'a> {
    pub(in crate::typeset) fn new(flow: &'f mut BlockFlow<'a>, area: &Area) -> Self {
        let style = area.style;
        let run_style = RunStyle {
            face: style.face,
            size: style.size,
            color: style.color,
            background: style.background,
            baseline_shift: Pt::ZERO,
            is_underlined: style.decoration == TextDecoration::Underline,
            is_struck: style.decoration == TextDecoration::LineThrough,
            box_index: None,
            link_index: None,
        };
        let paragraph = Paragraph {
            style,
            tag: area.tag.clone(),
            runs: Vec::new(),
            links: Vec::new(),
            boxes: Vec::new(),
            segments: Vec::new(),
            page_references: Vec::new(),
        };
        Self { shaper: flow.typesetter.lock_shaper(), flow, paragraph, width: area.width, run_style }
    }

    pub(in crate::typeset) fn finish(mut self) -> Paragraph {
        self.mark_nonbreaking_spaces();
        self.paragraph
    }

    pub(in crate::typeset) fn push_inlines(&mut self, inlines: &[Inline]) {
        // The suffix of a word that starts with a link, as in `[[Orc]]s`, precedes the link's page reference.
        let mut consumed_len = 0;
        for (index, inline) in inlines.iter().enumerate() {
            match &inline.kind {
                InlineKind::Text(text) => {
                    self.push_text(&text[std::mem::take(&mut consumed_len)..], inline.span)
                }
                InlineKind::Code(text) => {
                    self.with_element_style(Element::Code, |builder| builder.push_text(text, inline.span))
                }
                InlineKind::Styled(style, content) => self.push_styled(*style, content),
                InlineKind::Span(inner) => self.push_span(inner),
                InlineKind::Break => self.push_line_break(),
                InlineKind::Link(link) => {
                    let suffix = find_word_suffix(inlines.get(index + 1));
                    consumed_len = suffix.0.len();
                    self.push_link(link, suffix);
                }
                InlineKind::Image(image) => self.push_image(image, inline.span),
                InlineKind::Icon(icon) => self.push_icon(icon),
                InlineKind::Footnote(index) => {
                    self.push_footnote_reference(self.flow.first_footnote_number + index)
                }
                InlineKind::Anchor(anchor) => {
                    if let Some(chapter) = self.flow.chapter {
                        self.push_mark(FrameMark::Anchor(AnchorLocation { chapter, anchor: anchor.clone() }));
                    }
                }
                InlineKind::Value(value) => self.push_inlines(&value.content),
                InlineKind::Checkbox(checkbox) => self.push_checkbox(checkbox),
                InlineKind::Field(field) => self.push_field(field, inline.span),
                InlineKind::Placeholder(_) => {}
            }
        }
    }

    pub(super) fn with_run_style(&mut self, run_style: RunStyle, build: impl FnOnce(&mut Self)) {
        let previous_style = std::mem::replace(&mut self.run_style, run_style);
        build(self);
        self.run_style = previous_style;
    }

    pub(super) fn intern_style(&mut self) -> StyleHandle {
        let runs = &mut self.paragraph.runs;
        if runs.last() != Some(&self.run_style) {
            runs.push(self.run_style);
        }
        StyleHandle {
            run_index: runs.len() as u32 - 1,
            cache_id: self.shaper.get_cache_id(self.run_style.face),
            size: self.run_style.size,
        }
    }

    pub(in crate::typeset) fn push_text(&mut self, text: &str, span: Span) {
        let style_handle = self.intern_style();
        let space_width = style_handle.size * self.shaper.get_space_width(style_handle.cache_id);
        self.allow_break_before(text);
        let mut reporter = GlyphIssueReporter::default();
        for token in text.split_inclusive([' ', '\t', '\n', '\r', '\u{a0}', '\u{2028}', '\u{2029}']) {
            let word = token.trim_end_matches([' ', '\t', '\n', '\r', '\u{a0}', '\u{2028}', '\u{2029}']);
            if word.starts_with(['"', '\'']) && self.is_mid_word() {
                self.push_token(&format!("{WORD_JOINER}{word}"), style_handle, span, &mut reporter);
            } else if !word.is_empty() {
                self.push_token(word, style_handle, span, &mut reporter);
            }
            if word.len() < token.len() {
                self.push_space(
                    space_width,
                    if token.ends_with('\u{a0}') {
                        BreakOpportunity::Forbidden
                    } else {
                        BreakOpportunity::Allowed
                    },
                );
            }
        }
    }

    /// Whether the last segment is a word without a trailing space.
    fn is_mid_word(&self) -> bool {
        matches!(self.paragraph.segments.last(), Some(InlineSegment { content: InlineContent::Word(word), space_width: Pt::ZERO, break_after: BreakOpportunity::Forbidden, .. })
            if !word.text.ends_with(['(', '[', '—']))
    }

    /// Appends `text` with all whitespace preserved, as in a code block.
    pub(in crate::typeset) fn push_verbatim(&mut self, text: &str, span: Span) {
        let style_handle = self.intern_style();
        let space_width = style_handle.size * self.shaper.get_space_width(style_handle.cache_id);
        let mut reporter = GlyphIssueReporter::default();
        self.push_object(InlineObject::Spacer, Pt::ZERO);
        for token in text.replace('\t', "    ").split_inclusive(' ') {
            let word = token.trim_end_matches(' ');
            self.push_token(word, style_handle, span, &mut reporter);
            if let Some(previous) = self.paragraph.segments.last_mut().filter(|_| word.len() < token.len()) {
                previous.space_width += space_width;
                previous.break_after = BreakOpportunity::Allowed;
            }
        }
    }

    fn push_token(
        &mut self,
        text: &str,
        style_handle: StyleHandle,
        span: Span,
        reporter: &mut GlyphIssueReporter,
    ) {
        for part in self.shaper.shape_token(text, style_handle.cache_id) {
            if let Some(issue) = part.word.issue {
                reporter.report_issue(issue, &part.word, span, self.flow);
            }
            self.paragraph.segments.push(InlineSegment {
                content: InlineContent::Word(part.word.clone()),
                run_index: style_handle.run_index,
                width: style_handle.size * part.word.width,
                space_width: Pt::ZERO,
                break_after: if part.is_breakable {
                    BreakOpportunity::Allowed
                } else {
                    BreakOpportunity::Forbidden
                },
            });
        }
    }

    /// Adds a space of `width` after the last visible segment, unless it has one or ends a line.
    pub(super) fn push_space(&mut self, width: Pt, break_kind: BreakOpportunity) {
        let mut segments = self.paragraph.segments.iter_mut().rev();
        let previous = segments.find(|segment| {
            segment.break_after == BreakOpportunity::Mandatory
                || !matches!(segment.as_object(), Some(InlineObject::Mark(_)))
        });
        if let Some(previous) = previous.filter(|previous| {
            previous.break_after != BreakOpportunity::Mandatory && previous.space_width == Pt::ZERO
        }) {
            (previous.space_width, previous.break_after) = (width, break_kind);
        }
    }

    /// Allows a break before `text` if the style change is at a Unicode line break opportunity.
    fn allow_break_before(&mut self, text: &str) {
        let Some(InlineSegment {
            content: InlineContent::Word(word),
            break_after: after @ BreakOpportunity::Forbidden,
            space_width: Pt::ZERO,
            ..
        }) = self.paragraph.segments.last_mut()
        else {
            return;
        };
        if let (Some(previous), Some(next)) = (word.text.chars().next_back(), text.chars().next())
            && !(previous.is_ascii() && next.is_ascii())
            && find_break_offsets(&format!("{previous}{next}")).len() > 1
        {
            *after = BreakOpportunity::Allowed;
        }
    }

    /// Forbids breaks at the spaces in `2d6 + 3`, `3 – 5` and `DC 15`, and before a dash or French punctuation.
    fn mark_nonbreaking_spaces(&mut self) {
        let segments = &mut self.paragraph.segments;
        for index in 1..segments.len() {
            let get_text = |index: usize| match segments.get(index).map(|segment| &segment.content) {
                Some(InlineContent::Word(word)) => word.text.as_str(),
                _ => "",
            };
            let has_digit = |index: usize| get_text(index).contains(|c: char| c.is_ascii_digit());
            let (joins_previous, joins_next) = match get_text(index) {
                "+" | "-" | "−" | "–" | "×" | "x" | "÷" | "/" | "*" if has_digit(index - 1) => {
                    (true, has_digit(index + 1))
                }
                "–" | "—" | ":" | ";" | "!" | "?" | "»" | "%" => (true, false),
                "«" => (false, true),
                signed_term if signed_term.starts_with(['+', '−']) => {
                    (has_digit(index - 1) && get_text(index - 1).ends_with(char::is_numeric), false)
                }
                number if number.starts_with(|c: char| c.is_ascii_digit()) => {
                    (is_abbreviation(get_text(index - 1)), false)
                }
                _ => continue,
            };
            for (segment, is_joined) in segments[index - 1..].iter_mut().zip([joins_previous, joins_next]) {
                if is_joined
                    && segment.break_after == BreakOpportunity::Allowed
                    && segment.space_width > Pt::ZERO
                {
                    segment.break_after = BreakOpportunity::Forbidden;
                }
            }
        }
    }

    pub(super) fn push_line_break(&mut self) {
        if self
            .paragraph
            .segments
            .last()
            .is_none_or(|previous| previous.break_after == BreakOpportunity::Mandatory)
        {
            self.push_object(InlineObject::Spacer, Pt::ZERO);
        }
        if let Some(previous) = self.paragraph.segments.last_mut() {
            previous.break_after = BreakOpportunity::Mandatory;
        }
    }

    fn push_styled(&mut self, style: Style, content: &[Inline]) {
        let mut run_style = self.run_style;
        match style {
            Style::Emphasis => run_style.face.is_italic = !run_style.face.is_italic,
            Style::Strong => {
                return self.with_element_style(Element::Strong, |builder| builder.push_inlines(content));
            }
            Style::Strike => run_style.is_struck = true,
            Style::Underline => run_style.is_underlined = true,
            Style::Superscript => {
                (run_style.baseline_shift, run_style.size) =
                    (run_style.baseline_shift + run_style.size * 0.33, run_style.size * 0.68)
            }
            Style::Subscript => {
                (run_style.baseline_shift, run_style.size) =
                    (run_style.baseline_shift - run_style.size * 0.12, run_style.size * 0.68)
            }
            Style::Small => {
                return self.with_element_style(Element::Small, |builder| builder.push_inlines(content));
            }
            Style::SmallCaps => run_style.face.is_small_caps = true,
            Style::Badge => return self.push_badge(content),
        }
        self.with_run_style(run_style, |builder| builder.push_inlines(content));
    }

    /// Links the content that `build` appends to `destination`.
    pub(in crate::typeset) fn with_link(
        &mut self,
        destination: LinkDestination,
        label: &str,
        build: impl FnOnce(&mut Self),
    ) {
        let link = Some(self.paragraph.links.len() as u32);
        let tag = Tag::new(StructureRole::Link, self.paragraph.tag.as_ref());
        self.paragraph.links.push((LinkAnnotation { destination, label: label.into() }, tag));
        self.with_run_style(RunStyle { link_index: link, ..self.run_style }, build);
    }

    fn push_link(&mut self, link: &document::Link, (suffix, suffix_span): (&str, Span)) {
        let book = self.flow.typesetter.book;
        let destination = match &link.target {
            Target::Url(url) => Some(LinkDestination::Url(url.clone())),
            Target::Location(location) => Some(LinkDestination::Anchor(location.clone())),
            Target::Topic(topic) => {
                self.push_mark(FrameMark::IndexReference(*topic));
                book.topics.get(topic.0).and_then(|topic| topic.location.clone()).map(LinkDestination::Anchor)
            }
            _ => None,
        };
        let is_printed = |destination: &LinkDestination| match destination {
            LinkDestination::Anchor(location) => {
                book.chapters.get(location.chapter).is_some_and(|chapter| !chapter.is_site_only)
            }
            _ => true,
        };
        let push_link_text = |builder: &mut Self| {
            builder.push_inlines(&link.content);
            if !suffix.is_empty() {
                builder.push_text(suffix, suffix_span);
            }
        };
        let Some(destination) = destination.filter(is_printed) else { return push_link_text(self) };
        let style = self.paragraph.style;
        self.with_link(destination.clone(), &to_plain_text(&link.content), |builder| {
            builder.with_element_style(Element::Link, push_link_text);
            if let LinkDestination::Anchor(location) = destination
                && style.has_page_references
                && builder.flow.register_page_reference(&location)
            {
                builder.push_page_reference(location);
            }
        });
    }

    /// Appends a page reference to `location`, such as "(p. 12)".
    fn push_page_reference(&mut self, location: AnchorLocation) {
        let (style, first_index) = (self.paragraph.style, self.paragraph.segments.len());
        self.with_run_style(
            RunStyle { face: style.face, is_underlined: false, ..self.run_style },
            |builder| {
                builder.push_text(
                    &format!("\u{a0}({}\u{a0}", builder.flow.typesetter.words.page),
                    Span::DETACHED,
                );
                let style_handle = builder.intern_style();
                let digit_count = builder.flow.typesetter.page_digit_count as f32;
                let width = style_handle.size
                    * (builder.shaper.measure_token("0", style_handle.cache_id) * digit_count);
                builder.push_object(InlineObject::PageReference(location), width);
                builder.push_text(")", Span::DETACHED);
            },
        );
        self.paragraph.page_references.push(first_index..self.paragraph.segments.len());
    }

    fn push_footnote_reference(&mut self, number: usize) {
        self.push_mark(FrameMark::Footnote(number));
        self.push_footnote_number(&number.to_string());
    }

    /// Appends the footnote `number` as a superscript.
    pub(in crate::typeset) fn push_footnote_number(&mut self, number: &str) {
        // A comma separates consecutive references, which would otherwise read as one number.
        let follows_superscript = self.paragraph.segments.iter().rev().nth(1).is_some_and(|segment| {
            segment.space_width == Pt::ZERO
                && self.paragraph.runs[segment.run_index as usize].baseline_shift > Pt::ZERO
        });
        let text = format!("{}{number}", if follows_superscript { "," } else { "" });
        self.push_styled(Style::Superscript, &[Inline::text(text, Span::DETACHED)]);
    }
}

/// Returns the leading lower-case letters and apostrophes of `next`, and its span.
fn find_word_suffix(next: Option<&Inline>) -> (&str, Span) {
    let Some(Inline { kind: InlineKind::Text(text), span }) = next else { return ("", Span::DETACHED) };
    let rest = text.trim_start_matches(|c: char| c.is_lowercase() || matches!(c, '\'' | '’'));
    (&text[..text.len() - rest.len()], *span)
}

fn is_abbreviation(word: &str) -> bool {
    let letters = word.trim_start_matches('(');
    (2..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_uppercase())
}
