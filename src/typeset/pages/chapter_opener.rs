//! Lays out the chapter opener: the title band on a chapter's first page.

use super::PageLayouter;
use super::title::{TitleLimits, layout_fitted_title, layout_label, layout_optional_rule};
use crate::document::{Heading, Inline};
use crate::finding::Finding;
use crate::source::Span;
use crate::style::{BoxWidth, Element, Pt};
use crate::typeset::blocks::{Area, BlockFlow};
use crate::typeset::{
    BackgroundOptions, ComputedStyle, Frame, FrameMark, OVERFLOW, Point, Size, StructureRole, Tag,
};

/// A laid-out chapter title.
pub(super) struct ChapterOpener {
    /// Has the width of the text area and the height of the band, measured from the top of the page.
    pub(super) frame: Frame,
    /// The height that the opener occupies inside the text area.
    pub(super) occupied_height: Pt,
}

impl PageLayouter<'_> {
    fn compute_chapter_style(&self) -> ComputedStyle<'_> {
        self.typesetter.compute_element_style(
            Element::Chapter,
            &self.style,
            self.geometry.text_area_size().width,
        )
    }

    /// Lays out an opener with `title` for a generated section, such as the index.
    pub(super) fn layout_generated_opener(&self, title: &str, findings: &mut Vec<Finding>) -> ChapterOpener {
        let flow = BlockFlow::new(self.typesetter, self.geometry.text_area_size().height);
        let heading = Heading {
            level: 1,
            anchor: "".into(),
            content: vec![Inline::text(title, Span::DETACHED)],
            ..Heading::default()
        };
        self.layout_opener(flow, &heading, None, findings)
    }

    pub(super) fn layout_opener(
        &self,
        mut flow: BlockFlow,
        heading: &Heading,
        part: Option<&(String, bool)>,
        findings: &mut Vec<Finding>,
    ) -> ChapterOpener {
        let (geometry, style) = (&self.geometry, self.compute_chapter_style());
        let text_area = geometry.text_area_size();
        let area =
            Area::new(text_area.width, style.text).with_indent(style.padding.left, style.padding.right);
        match part {
            Some((part, is_first)) => {
                if *is_first {
                    flow.push_mark(FrameMark::Heading(0, part.into()));
                }
                layout_label(&mut flow, part, Element::ChapterPart, &area);
            }
            // A level-0 heading with an empty title ends the previous part.
            None => flow.push_mark(FrameMark::Heading(0, "".into())),
        }
        flow.mark_heading(heading, 1);
        let title_area = area.with_style(style.text.with_overrides(&heading.style_overrides));
        let properties = self.typesetter.get_style(Element::ChapterTitle, &style.text);
        let properties = self.typesetter.merge_classes(properties, &heading.style_overrides, &style.text);
        let limits = TitleLimits { min_size: geometry.em, line_count: 2.2 };
        layout_fitted_title(
            &mut flow,
            &heading.content,
            &properties,
            limits,
            &title_area.with_role(StructureRole::Heading(1)),
        );
        layout_optional_rule(&mut flow, Element::ChapterRule, &area);
        let span = flow.span;
        let mut galley = flow.into_galley(text_area.width);
        findings.append(&mut galley.findings);
        let title_frame = galley.into_frame(Pt::ZERO);

        let bottom_padding = style.padding.bottom;
        let min_height = style.resolve_length(style.properties.min_height)
            + style.decoration.compute_border_widths().bottom;
        let title_top = geometry.top_margin + style.margin.top + style.padding.top;
        let height = min_height.max(title_top + title_frame.size.height + bottom_padding);
        // The text keeps at least half of the page, unless the title itself needs more.
        let height = height.min(
            (geometry.trim.height / 2.0).max(geometry.top_margin + title_frame.size.height + bottom_padding),
        );
        let occupied_height = (height + style.margin.bottom - geometry.top_margin).max(Pt::ZERO);
        if height - bottom_padding > geometry.top_margin + text_area.height {
            findings.push(OVERFLOW.create_finding(
                span,
                format!(
                    "chapter title height {:.0}pt exceeds the available page height {:.0}pt",
                    (height - bottom_padding).0,
                    (geometry.top_margin + text_area.height).0
                ),
            ));
        }
        let mut frame = Frame::new(Size::new(text_area.width, height));
        frame.push(Point::new(Pt::ZERO, height - bottom_padding - title_frame.size.height), title_frame);
        ChapterOpener { frame, occupied_height }
    }

    /// Renders the band behind `opener_frame`. Its origin is the trimmed page's top left corner, and it extends into
    /// the bleed.
    pub(super) fn render_opener_band(&self, opener_frame: &Frame, page_number: usize) -> Frame {
        let (geometry, style) = (&self.geometry, self.compute_chapter_style());
        let (bleed, height) = (geometry.bleed, opener_frame.size.height);
        let mut seed = String::new();
        opener_frame.for_each_mark(&mut |mark| {
            if let FrameMark::Heading(_, title) = mark {
                seed.push_str(title);
            }
        });
        let mut frame = Frame::new(Size::new(geometry.trim.width, height)).with_tag(Tag::artifact());
        let is_full_bleed = matches!(style.properties.width,
            Some(BoxWidth::Length(width)) if width.resolve(&style.lengths) >= geometry.trim.width * 0.999);
        let (origin, size) = if is_full_bleed {
            (Point::new(-bleed, -bleed), Size::new(geometry.trim.width + bleed * 2.0, height + bleed))
        } else {
            let top = geometry.top_margin + style.margin.top;
            (
                Point::new(geometry.get_left_margin(page_number), top),
                Size::new(opener_frame.size.width, height - top),
            )
        };
        let background_size =
            Size::new(size.width, size.height - style.decoration.compute_border_widths().bottom);
        let options = BackgroundOptions { seed: &seed, ..BackgroundOptions::default() };
        style.decoration.paint_background(origin, background_size, options, &mut frame);
        style.decoration.paint_borders(origin, size, &mut frame);
        frame
    }
}
