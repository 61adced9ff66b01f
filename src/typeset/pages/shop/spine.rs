//! Lays out the spine of a wrap-around cover.

use tiny_skia::{PathBuilder, Transform};

use super::cover::CoverGeometry;
use crate::document::Align;
use crate::finding::Finding;
use crate::source::Span;
use crate::style::{Element, Pt, Sides};
use crate::typeset::pages::PageLayouter;
use crate::typeset::pages::header_footer::UNBOUNDED_WIDTH;
use crate::typeset::preflight::{SPINE_TEXT, format_inches};
use crate::typeset::{
    BackgroundOptions, ComputedStyle, Frame, FrameItem, GlyphOutlineCache, Point, Size, TextStyle,
};

/// The smallest legible size of spine text.
const MIN_FONT_SIZE: Pt = Pt(5.0);
/// The height that ascenders and descenders need, in ems.
const INK_HEIGHT: f32 = 1.04;
/// The authors are omitted rather than shrink the title below this fraction of its size.
const MIN_SCALE_WITH_AUTHORS: f32 = 0.75;

/// One unwrapped line.
struct SpineLine {
    frame: Frame,
    length: Pt,
    /// The distance from the top of `frame` to the axis of the spine.
    center_y: Pt,
}

impl PageLayouter<'_> {
    /// Returns the spine, painted into the top and the bottom bleed. If `is_over_art`, it is empty unless it has text.
    pub(super) fn layout_spine(
        &self,
        geometry: &CoverGeometry,
        is_over_art: bool,
        findings: &mut Vec<Finding>,
    ) -> Frame {
        let size = Size::new(geometry.spine_width, geometry.trim.height);
        let style = self.typesetter.compute_element_style(Element::Spine, &self.style, size.height);
        let text = self.layout_spine_text(&style, geometry, findings);
        let mut spine = Frame::new(size);
        if text.is_some() || !is_over_art {
            let bleed =
                Sides { top: geometry.printer.bleed, bottom: geometry.printer.bleed, ..Sides::default() };
            style.paint_sheet(size, BackgroundOptions { bleed, ..BackgroundOptions::default() }, &mut spine);
        }
        spine.items.extend(text.map(|text| (Point::new(size.width / 2.0, Pt::ZERO), text.into())));
        spine
    }

    /// Returns a frame that reads from top to bottom, centred on its left edge.
    fn layout_spine_text(
        &self,
        style: &ComputedStyle,
        geometry: &CoverGeometry,
        findings: &mut Vec<Finding>,
    ) -> Option<Frame> {
        let (book, printer) = (self.typesetter.book, geometry.printer);
        let custom_text = book.settings.print_cover.spine_text.as_ref();
        let title = custom_text.map_or(book.title.as_str(), |text| text.trim());
        if title.is_empty() {
            return None;
        }
        let span = custom_text.map_or(self.get_printer_span(), |text| text.span);
        let max_size = (geometry.spine_width - printer.spine_safe_margin * 2.0) / INK_HEIGHT;
        let (page_count, min_page_count) = (geometry.page_count, printer.spine_text_min_page_count);
        if page_count < min_page_count || max_size < MIN_FONT_SIZE {
            let message = if page_count < min_page_count {
                format!(
                    "{} prints spine text from {min_page_count} pages, but the book has {page_count}",
                    printer.name
                )
            } else {
                let min_width = MIN_FONT_SIZE * INK_HEIGHT + printer.spine_safe_margin * 2.0;
                let [width, min_width] = [geometry.spine_width, min_width].map(format_inches);
                format!("legible text needs a spine of {min_width}, but it is {width} wide")
            };
            findings.extend(custom_text.map(|_| SPINE_TEXT.create_finding(span, message)));
            return None;
        }
        let [start, end_margin] =
            [style.padding.top, style.padding.bottom].map(|padding| padding.max(printer.cover_safe_margin));
        let available_length = geometry.trim.height - start - end_margin;
        let base_style = TextStyle { size: style.text.size.min(max_size), min_size: Pt::ZERO, ..style.text };
        let [title_style, authors_style] = [Element::SpineTitle, Element::SpineAuthors].map(|element| {
            let style = self.typesetter.compute_element_text(element, &base_style).with_align(Align::Left);
            TextStyle { size: style.size.max(MIN_FONT_SIZE).min(max_size), ..style }
        });
        let authors = if custom_text.is_some() { String::new() } else { self.format_authors() };
        let measure_line = |text, style| self.layout_spine_line(text, span, style, &mut Vec::new()).length;
        let title_length = measure_line(title, title_style);
        let gap = style.resolve_length(style.properties.gap);
        let shared_scale =
            ((available_length - gap) / (title_length + measure_line(&authors, authors_style))).min(1.0);
        let has_authors = !authors.is_empty()
            && shared_scale >= MIN_SCALE_WITH_AUTHORS
            && authors_style.size * shared_scale >= MIN_FONT_SIZE;
        let scale = if has_authors { shared_scale } else { (available_length / title_length).min(1.0) };
        if title_style.size * scale < MIN_FONT_SIZE {
            let message = format!("the text does not fit the spine's length at {}pt", MIN_FONT_SIZE.0);
            findings.push(
                SPINE_TEXT.create_finding(span, message).with_help("set a shorter `print_cover.spine_text`"),
            );
            return None;
        }
        let mut frame = Frame { angle: 90.0, ..Frame::default() };
        let line = self.layout_spine_line(title, span, title_style.with_scale(scale), findings);
        let indent = if has_authors { Pt::ZERO } else { (available_length - line.length) / 2.0 };
        frame.push(Point::new(start + indent, -line.center_y), line.frame);
        if has_authors {
            let line = self.layout_spine_line(&authors, span, authors_style.with_scale(scale), findings);
            frame.push(Point::new(start + available_length - line.length, -line.center_y), line.frame);
        }
        Some(frame)
    }

    fn layout_spine_line(
        &self,
        text: &str,
        span: Span,
        style: TextStyle,
        findings: &mut Vec<Finding>,
    ) -> SpineLine {
        let mut galley =
            self.typesetter.layout_label(&text.replace('\n', " "), span, &style, UNBOUNDED_WIDTH);
        findings.append(&mut galley.findings);
        let frame = galley.into_frame(Pt::ZERO);
        // The outlines are centred, because the heights of letters differ widely between display fonts.
        let (mut outlines, mut line_path) = (GlyphOutlineCache::default(), PathBuilder::new());
        frame.walk(Transform::identity(), &mut |transform, item| {
            if let FrameItem::Text(run) = item
                && let Some(path) = outlines.build_run_path(run).and_then(|path| path.transform(transform))
            {
                line_path.push_path(&path);
            }
        });
        let bounds = line_path.finish().map(|path| path.bounds());
        SpineLine {
            length: bounds.map_or(Pt::ZERO, |bounds| Pt(bounds.right())),
            center_y: bounds.map_or(frame.size.height, |bounds| Pt(bounds.top() + bounds.bottom())) / 2.0,
            frame,
        }
    }
}
