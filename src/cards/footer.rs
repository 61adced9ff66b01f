//! The footer of a card or sheet: the game title and version, the page reference, and the part number.

use super::zones::{Backdrop, add_text_outline};
use crate::document::{Align, BlockKind, Inline, InlineKind, Style};
use crate::finding::Finding;
use crate::source::Span;
use crate::style::{BLACK, Element, Pt, WHITE, select_text_color};
use crate::typeset::{Frame, Point, Size, Tag, TextStyle, Typesetter};

/// The width that the longest page reference and part number need, in ems.
const RESERVED_WIDTH: f32 = 7.5;

/// The width of the line that keeps a footer legible over an image, in ems.
const OUTLINE_WIDTH: f32 = 0.09;

/// Renders the footer for the faces of one deck or handout.
pub(super) struct CardFooter<'a> {
    typesetter: &'a Typesetter<'a>,
    style: TextStyle,
    width: Pt,
    /// The width reserved for the right-hand text, regardless of its content, so that every footer has the same
    /// height.
    reserved_width: Pt,
    edition: Vec<Inline>,
    span: Span,
    /// `edition`, laid out for the background of `style`.
    default_edition_frame: Frame,
}

impl<'a> CardFooter<'a> {
    pub(super) fn new(
        typesetter: &'a Typesetter,
        parent_style: &TextStyle,
        width: Pt,
        span: Span,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let book = typesetter.book;
        let parent_style = TextStyle { min_size: Pt::ZERO, ..parent_style.with_align(Align::Left) };
        let style = typesetter.compute_element_style(Element::CardFooter, &parent_style, width).text;
        let mut footer = Self {
            typesetter,
            style,
            width,
            reserved_width: style.size * RESERVED_WIDTH,
            edition: Vec::new(),
            span,
            default_edition_frame: Frame::default(),
        };
        let version = book.settings.version.as_deref();
        let title_and_version =
            version.map_or(book.title.clone(), |version| format!("{} {version}", book.title));
        // Omit the title if it would wrap: the version is what distinguishes old cards from new ones.
        for text in [&title_and_version, version.unwrap_or_default()] {
            let draft = book
                .is_draft
                .then(|| footer.create_bold_inline(format!("{} ", typesetter.words.draft.to_uppercase())));
            footer.edition = draft.into_iter().chain([Inline::text(text, span)]).collect();
            let mut layout_findings = Vec::new();
            footer.default_edition_frame = footer.layout_edition(&style, &mut layout_findings);
            if footer.default_edition_frame.size.height < style.line_height() * 1.5
                || text != title_and_version
            {
                findings.append(&mut layout_findings);
                break;
            }
        }
        footer
    }

    pub(super) fn size(&self) -> Size {
        Size::new(self.width, self.default_edition_frame.size.height.max(self.style.line_height()))
    }

    /// Renders the footer of one face over `backdrop`. `part_number` is 1-based.
    pub(super) fn render(
        &self,
        page_number: Option<usize>,
        (part_number, part_count): (usize, usize),
        backdrop: Backdrop,
    ) -> Frame {
        let mut frame = Frame::new(self.size()).with_tag(Tag::artifact());
        let style = match backdrop {
            Backdrop::Color(background) if background == self.style.background => self.style,
            Backdrop::Color(background) => {
                TextStyle { background, color: select_text_color(background), ..self.style }
            }
            Backdrop::Art => TextStyle { background: BLACK, color: WHITE, ..self.style },
        };
        let edition_frame = match style == self.style {
            true => self.default_edition_frame.clone(),
            false => self.layout_edition(&style, &mut Vec::new()),
        };
        frame.push(Point::ZERO, edition_frame);
        let page_label = page_number.map(|page_number| {
            Inline::text(format!("{} {page_number}", self.typesetter.words.page), self.span)
        });
        let separator = if page_label.is_some() { " · " } else { "" };
        let part_label = (part_count > 1)
            .then(|| self.create_bold_inline(format!("{separator}{part_number}/{part_count}")));
        let right_inlines: Vec<_> = page_label.into_iter().chain(part_label).collect();
        if !right_inlines.is_empty() {
            let style = style.with_align(Align::Right);
            frame.push(Point::ZERO, self.layout_inlines(right_inlines, &style, self.width, &mut Vec::new()));
        }
        if let Backdrop::Art = backdrop {
            add_text_outline(&mut frame, style.size * OUTLINE_WIDTH, style.background);
        }
        frame
    }

    fn create_bold_inline(&self, text: String) -> Inline {
        InlineKind::Styled(Style::Strong, vec![Inline::text(text, self.span)]).at(self.span)
    }

    fn layout_edition(&self, style: &TextStyle, findings: &mut Vec<Finding>) -> Frame {
        self.layout_inlines(self.edition.clone(), style, self.width - self.reserved_width, findings)
    }

    fn layout_inlines(
        &self,
        inlines: Vec<Inline>,
        style: &TextStyle,
        width: Pt,
        findings: &mut Vec<Finding>,
    ) -> Frame {
        let paragraph = [BlockKind::Paragraph(inlines).at(self.span)];
        let mut galley = self.typesetter.layout_blocks(&paragraph, style, Size::new(width, Pt(f32::MAX)));
        findings.append(&mut galley.findings);
        galley.into_frame(Pt::ZERO)
    }
}
