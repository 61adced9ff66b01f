//! Lays out the front cover and the title page.

use std::sync::Arc;

use super::PageLayouter;
use super::title::{TitleLimits, layout_fitted_title, layout_label, layout_optional_rule};
use crate::document::Inline;
use crate::finding::Finding;
use crate::image::ImageAsset;
use crate::source::Span;
use crate::style::{Element, Pt, Sides};
use crate::typeset::artwork::{crop_image, prepare_image};
use crate::typeset::blocks::{Area, BlockFlow};
use crate::typeset::{BackgroundOptions, ComputedStyle, Frame, OVERFLOW, Point, Size, StructureRole, Tag};

/// The author's art on the front cover.
pub(super) enum CoverArt {
    /// The `cover` style is the only decoration.
    Absent,
    /// `theme.cover`.
    Front(Arc<ImageAsset>),
    /// The caller has painted wrap-around art.
    Behind,
}

/// The styles of the lines of a title block.
struct TitleElements {
    title: Element,
    subtitle: Element,
    rule: Element,
    authors: Element,
    version: Element,
}

const COVER_ELEMENTS: TitleElements = TitleElements {
    title: Element::CoverTitle,
    subtitle: Element::CoverSubtitle,
    rule: Element::CoverRule,
    authors: Element::CoverAuthors,
    version: Element::CoverVersion,
};

const TITLE_PAGE_ELEMENTS: TitleElements = TitleElements {
    title: Element::TitlePageTitle,
    subtitle: Element::TitlePageSubtitle,
    rule: Element::TitlePageRule,
    authors: Element::TitlePageAuthors,
    version: Element::TitlePageVersion,
};

impl PageLayouter<'_> {
    /// Returns the first page of a paperback's interior.
    pub(super) fn layout_title_page(&self, findings: &mut Vec<Finding>) -> Frame {
        let (geometry, text_area) = (&self.geometry, self.geometry.text_area_size());
        let style = self.typesetter.compute_element_style(Element::TitlePage, &self.style, text_area.width);
        let padding = style.padding;
        let width = (text_area.width - padding.left - padding.right).max(text_area.width * 0.2);
        let title_block = self.fit_title_block(&style, &TITLE_PAGE_ELEMENTS, width, findings);
        let free_height = text_area.height - padding.top - padding.bottom - title_block.size.height;
        let origin = Point::new(geometry.get_left_margin(1), geometry.top_margin);
        let mut page = Frame::new(geometry.trim);
        page.push(Point::ZERO, self.draw_page_background());
        style.decoration.paint(origin, text_area, &mut page);
        let y = origin.y + (padding.top + free_height / 2.0).max(Pt::ZERO);
        page.push(Point::new(origin.x + padding.left, y), title_block);
        if self.typesetter.book.is_draft {
            page.push(Point::ZERO, self.draw_watermark(Element::Watermark));
        }
        page
    }

    pub(super) fn layout_cover(&self, art: CoverArt, findings: &mut Vec<Finding>) -> Frame {
        let book = self.typesetter.book;
        let (trim, bleed) = (self.geometry.trim, self.geometry.bleed);
        let sheet_size = Size::new(trim.width + bleed * 2.0, trim.height + bleed * 2.0);
        let bleed_origin = Point::new(-bleed, -bleed);
        let element = if matches!(art, CoverArt::Absent) { Element::Cover } else { Element::CoverPanel };
        let style = self.typesetter.compute_element_style(element, &self.style, trim.width);
        let properties = style.properties;
        // A border does not move the title.
        let paddings = [
            properties.padding_top,
            properties.padding_right,
            properties.padding_bottom,
            properties.padding_left,
        ];
        let padding = Sides::from(paddings.map(|padding| style.resolve_length(padding)));
        let width = (trim.width - padding.left - padding.right).max(trim.width * 0.2);
        let title_block = self.fit_title_block(&style, &COVER_ELEMENTS, width, findings);
        let (x, height) = (padding.left.min(trim.width - width), title_block.size.height);
        let crop_image = |image, size| {
            crop_image(image, size)
                .with_tag(Tag::new(StructureRole::Figure(book.title.as_str().into()), None))
        };
        let mut page = Frame::new(trim);
        let options = BackgroundOptions { bleed: [bleed; 4].into(), seed: &book.title, clear_ratio: 0.0 };
        if !style.decoration.has_background() && !matches!(art, CoverArt::Behind) {
            self.page_style.decoration.paint_background(Point::ZERO, trim, options, &mut page);
        }
        let has_title = book.settings.page.cover_title != Some(false);
        match art {
            CoverArt::Absent => {
                let free_height = trim.height - padding.top - padding.bottom - height;
                let top = (padding.top + free_height / 2.0)
                    .min(trim.height * 0.95 - height)
                    .max(trim.height * 0.05);
                style.paint_sheet(
                    trim,
                    BackgroundOptions { clear_ratio: (top + height) / trim.height, ..options },
                    &mut page,
                );
                page.push(Point::new(x, top), title_block);
            }
            CoverArt::Front(image) if !has_title => page.push(bleed_origin, crop_image(image, sheet_size)),
            CoverArt::Behind if !has_title => {}
            CoverArt::Front(_) | CoverArt::Behind => {
                let top = (trim.height - height - padding.top - padding.bottom).max(trim.height * 0.2);
                if let CoverArt::Front(image) = art {
                    page.push(bleed_origin, crop_image(image, Size::new(sheet_size.width, top + bleed)));
                }
                let panel_size = Size::new(sheet_size.width, trim.height - top + bleed);
                style.decoration.paint(Point::new(-bleed, top), panel_size, &mut page);
                page.push(Point::new(x, (top + padding.top).min(trim.height - height)), title_block);
            }
        }
        if book.is_draft {
            page.push(Point::ZERO, self.draw_watermark(Element::CoverWatermark));
        }
        page
    }

    pub(super) fn load_cover_art(&self, findings: &mut Vec<Finding>) -> CoverArt {
        let image = self.typesetter.book.load_cover(findings);
        let image = image.and_then(|image| prepare_image(image, &self.typesetter.fonts, findings));
        image.map_or(CoverArt::Absent, CoverArt::Front)
    }

    pub(super) fn format_authors(&self) -> String {
        self.typesetter.book.settings.authors.join("\u{a0}· ")
    }

    /// Lays out the title, subtitle, authors and version at `width`, shrinking them until they fit half the cover's
    /// height.
    fn fit_title_block(
        &self,
        style: &ComputedStyle,
        elements: &TitleElements,
        width: Pt,
        findings: &mut Vec<Finding>,
    ) -> Frame {
        let (trim, mut scale) = (self.geometry.trim, 1.0);
        loop {
            let mut galley = self
                .layout_title_block(elements, &Area::new(width, style.text.with_scale(scale)))
                .into_galley(width);
            let does_fit = galley.height() <= trim.height * 0.5;
            if does_fit || scale < 0.25 {
                findings.append(&mut galley.findings);
                findings.extend((!does_fit).then(|| {
                    OVERFLOW.create_finding(
                        Span::DETACHED,
                        format!(
                            "the title, subtitle and authors exceed the cover's available height of {:.0}pt",
                            trim.height.0 * 0.5
                        ),
                    )
                }));
                return galley.into_frame(Pt::ZERO);
            }
            scale *= 0.85;
        }
    }

    fn layout_title_block(&self, elements: &TitleElements, area: &Area) -> BlockFlow<'_> {
        let book = self.typesetter.book;
        let mut flow = BlockFlow::new(self.typesetter, self.geometry.trim.height);
        layout_fitted_title(
            &mut flow,
            &[Inline::text(&book.title, Span::DETACHED)],
            self.typesetter.get_style(elements.title, &area.style),
            TitleLimits { min_size: area.style.size * 1.5, line_count: 2.1 },
            &area.with_role(StructureRole::Paragraph),
        );
        if let Some(subtitle) = &book.settings.subtitle {
            layout_label(&mut flow, subtitle, elements.subtitle, area);
        }
        layout_optional_rule(&mut flow, elements.rule, area);
        layout_label(&mut flow, &self.format_authors(), elements.authors, area);
        layout_label(&mut flow, &self.format_version(), elements.version, area);
        flow
    }
}
