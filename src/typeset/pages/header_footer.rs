//! Adds the background, running headers, page numbers, the version and the draft watermark to pages.

use super::PageLayouter;
use super::compose::UnnumberedPage;
use crate::document::Align;
use crate::finding::Finding;
use crate::source::Span;
use crate::style::{BoxWidth, Element, Pt, TextAlign};
use crate::typeset::{BackgroundOptions, Frame, Point, Size, Tag, TextStyle};

/// A width large enough that no line wraps.
pub(super) const UNBOUNDED_WIDTH: Pt = Pt(1e6);

impl PageLayouter<'_> {
    /// Formats the version for print: `v1.2` for a bare number, otherwise unchanged.
    pub(super) fn format_version(&self) -> String {
        let version = self.typesetter.book.settings.version.as_deref().unwrap_or_default().trim();
        let is_number =
            version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains([' ', '-', '/']);
        format!("{}{version}", if is_number { "v" } else { "" })
    }

    /// Returns the layout findings for the title and version if there is no cover, since they then appear only in the
    /// footer.
    pub(super) fn check_footer_text(&self) -> Vec<Finding> {
        let text = format!("{} {}", self.typesetter.book.title, self.format_version());
        let has_cover = self.typesetter.book.settings.page.cover.unwrap_or(true);
        if has_cover {
            Vec::new()
        } else {
            self.typesetter.layout_label(&text, Span::DETACHED, &self.style, UNBOUNDED_WIDTH).findings
        }
    }

    /// Returns the trimmed page for `unnumbered_page`, with `running_header` and the footer for `page_number`.
    pub(super) fn add_header_and_footer(
        &self,
        unnumbered_page: UnnumberedPage,
        page_number: usize,
        running_header: &str,
    ) -> Frame {
        let geometry = &self.geometry;
        let mut decorations = self.draw_page_background();
        if self.typesetter.book.is_draft {
            decorations.push(Point::ZERO, self.draw_watermark(Element::Watermark));
        }
        match &unnumbered_page.opener {
            Some(opener) => decorations.push(
                Point::new(Pt::ZERO, unnumbered_page.art.get_opener_offset()),
                self.render_opener_band(opener, page_number),
            ),
            None if unnumbered_page.art.covers_header() => {}
            None => self.draw_running_header(running_header, page_number, &mut decorations),
        }
        if !unnumbered_page.art.covers_footer() {
            self.draw_footer(page_number, &mut decorations);
        }

        let mut page = Frame::new(geometry.trim);
        page.push(Point::ZERO, decorations);
        let is_covered = unnumbered_page.art.covers_page;
        self.push_page_content(unnumbered_page, page_number, &mut page);
        if self.typesetter.book.is_draft && is_covered {
            page.push(Point::ZERO, self.draw_watermark(Element::CoverWatermark));
        }
        page
    }

    /// Returns a frame of the trimmed size with the background and the border of the `page` style.
    pub(super) fn draw_page_background(&self) -> Frame {
        let mut frame = Frame::new(self.geometry.trim).with_tag(Tag::artifact());
        let options =
            BackgroundOptions { bleed: [self.geometry.bleed; 4].into(), ..BackgroundOptions::default() };
        self.page_style.paint_sheet(self.geometry.trim, options, &mut frame);
        frame
    }

    fn draw_running_header(&self, text: &str, page_number: usize, frame: &mut Frame) {
        let geometry = &self.geometry;
        let style =
            self.typesetter.compute_element_style(Element::RunningHead, &self.style, geometry.top_margin);
        let (padding, width) = (style.padding, geometry.text_area_size().width);
        let size = Size::new(width, padding.top + style.text.line_height() + padding.bottom);
        // The bottom border hangs into the margin, so that its width does not move the text.
        let gap = geometry.limit_margin_gap(style.margin.bottom, size.height, geometry.top_margin);
        let bottom = geometry.top_margin - gap + style.decoration.compute_border_widths().bottom;
        let origin = Point::new(geometry.get_left_margin(page_number), bottom - size.height);
        let align = style.properties.text_align.map_or(get_outer_align(page_number), |_| style.text.align);
        style.decoration.paint(origin, size, frame);
        frame.push(
            Point::new(origin.x + padding.left, origin.y + padding.top),
            self.layout_truncated_line(
                text,
                &style.text.with_align(align),
                width - padding.left - padding.right,
            ),
        );
    }

    /// Draws the page number and the title on the outer side, and the version on the inner side.
    fn draw_footer(&self, page_number: usize, frame: &mut Frame) {
        let (geometry, typesetter) = (&self.geometry, self.typesetter);
        let (text_area, outer_align) = (geometry.text_area_size(), get_outer_align(page_number));
        let style = typesetter.compute_element_style(Element::Footer, &self.style, geometry.bottom_margin);
        let padding = style.padding;
        let size = Size::new(text_area.width, padding.top + style.text.line_height() + padding.bottom);
        let gap = geometry.limit_margin_gap(style.margin.top, size.height, geometry.bottom_margin);
        let origin =
            Point::new(geometry.get_left_margin(page_number), geometry.top_margin + text_area.height + gap);
        style.decoration.paint(origin, size, frame);
        let (line_width, y) = (text_area.width - padding.left - padding.right, origin.y + padding.top);
        // The left edge of a box of `width` that is `indent` away from the `align` side.
        let compute_x = |align, indent: Pt, width: Pt| {
            let offset = match align {
                Align::Left => indent,
                Align::Center => (line_width - width) / 2.0,
                Align::Right => line_width - indent - width,
            };
            origin.x + padding.left + offset
        };
        let push_line = |frame: &mut Frame, text: &str, style: TextStyle, align, indent, width, y| {
            let line = self.layout_truncated_line(text, &style.with_align(align), width);
            frame.push(Point::new(compute_x(align, indent, width), y), line);
        };

        let (number, number_text) = (
            typesetter.compute_element_style(Element::PageNumber, &style.text, line_width),
            page_number.to_string(),
        );
        let is_centered = number.properties.text_align == Some(TextAlign::Center);
        let number_align = if is_centered { Align::Center } else { outer_align };
        // A digit is about 0.55 em wide.
        let number_width =
            number.text.size * (0.55 * number_text.len() as f32) + number.padding.left + number.padding.right;
        let number_width = match number.properties.width {
            Some(BoxWidth::Length(width)) => number_width.max(width.resolve(&number.lengths)),
            _ => number_width,
        };
        let number_y = y + number.margin.top;
        if number.decoration.is_empty() {
            push_line(frame, &number_text, number.text, number_align, Pt::ZERO, line_width * 0.3, number_y);
        } else {
            let x = compute_x(number_align, Pt::ZERO, number_width);
            let size = Size::new(
                number_width,
                number.padding.top + number.text.line_height() + number.padding.bottom,
            );
            number.decoration.paint(Point::new(x, number_y), size, frame);
            let line =
                self.layout_truncated_line(&number_text, &number.text.with_align(Align::Center), line_width);
            frame
                .push(Point::new(x + (number_width - line_width) / 2.0, number_y + number.padding.top), line);
        }
        let (indent, title_width) = match is_centered {
            true => {
                (Pt::ZERO, (line_width - number_width) / 2.0 - number.resolve_length(number.properties.gap))
            }
            false => (number_width + number.resolve_length(number.properties.gap), line_width * 0.5),
        };
        let title_style = typesetter.compute_element_text(Element::FooterTitle, &style.text);
        push_line(frame, &typesetter.book.title, title_style, outer_align, indent, title_width, y);
        let (status, status_style) = match typesetter.book.is_draft {
            true => (
                format!("{} {}", typesetter.words.draft.to_uppercase(), self.format_version()),
                typesetter.compute_element_text(Element::Draft, &style.text),
            ),
            false => (self.format_version(), style.text),
        };
        push_line(
            frame,
            &status,
            status_style,
            get_outer_align(page_number + 1),
            Pt::ZERO,
            line_width * 0.36,
            y,
        );
    }

    /// Lays out `text` on one line, truncated with an ellipsis if it exceeds `width`.
    fn layout_truncated_line(&self, text: &str, style: &TextStyle, width: Pt) -> Frame {
        let mut galley = self.typesetter.layout_label(text, Span::DETACHED, style, width);
        let mut character_count = text.chars().count().min((width / style.size * 3.0) as usize);
        while galley.items.len() > 1 && character_count > 0 {
            character_count = character_count * 9 / 10;
            let truncated_text: String = text.chars().take(character_count).collect();
            galley = self.typesetter.layout_label(
                &format!("{}…", truncated_text.trim_end()),
                Span::DETACHED,
                style,
                width,
            );
        }
        galley.into_frame(Pt::ZERO)
    }

    /// Draws the localized word "draft" diagonally across the page.
    pub(super) fn draw_watermark(&self, element: Element) -> Frame {
        let (trim, draft_label) = (self.geometry.trim, self.typesetter.words.draft.to_uppercase());
        let length = trim.width.min(trim.height) * 1.1;
        let size = (length / (draft_label.chars().count() as f32 * 0.72)).min(length / 3.0);
        // A watermark is faint on purpose, so its colour is used as it is given.
        let parent = TextStyle { size, is_over_art: true, ..self.style };
        let style = self.typesetter.compute_element_text(element, &parent).with_align(Align::Center);
        let mut rotated_frame = Frame { angle: -45.0, ..Frame::default() };
        rotated_frame.push(
            Point::new(-length / 2.0, -size / 2.0),
            self.layout_truncated_line(&draft_label, &style, length),
        );
        let mut frame = Frame::new(trim).with_tag(Tag::artifact());
        frame.push(Point::new(trim.width / 2.0, trim.height * 0.55), rotated_frame);
        frame
    }
}

/// Returns the side of page `page_number` that is away from the spine.
fn get_outer_align(page_number: usize) -> Align {
    if page_number % 2 == 1 { Align::Right } else { Align::Left }
}
