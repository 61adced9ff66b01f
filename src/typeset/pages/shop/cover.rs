//! Lays out the wrap-around cover: the back, the spine and the front, from left to right.

use std::sync::Arc;

use crate::book::settings::BookPrinterSpec;
use crate::data::Spanned;
use crate::document::Inline;
use crate::finding::Finding;
use crate::image::ImageAsset;
use crate::source::Span;
use crate::style::{Element, ImageReference, Pt, Sides, WHITE};
use crate::typeset::artwork::{crop_image, prepare_image, stretch_image};
use crate::typeset::blocks::{Area, BlockFlow};
use crate::typeset::pages::PageLayouter;
use crate::typeset::pages::cover::CoverArt;
use crate::typeset::pages::title::{TitleLimits, layout_fitted_title, layout_label, layout_optional_rule};
use crate::typeset::preflight::format_inches;
use crate::typeset::{
    BackgroundOptions, ComputedStyle, Frame, OVERFLOW, OutputPage, Point, Shape, Size, StructureRole, Tag,
    TextStyle,
};

/// The back's text shrinks to fit, down to this size.
const MIN_BACK_FONT_SIZE: Pt = Pt(7.0);

/// The dimensions of a wrap-around cover. Positions are relative to the top left corner of the trimmed back.
#[derive(Clone, Copy)]
pub(super) struct CoverGeometry {
    pub(super) printer: &'static BookPrinterSpec,
    /// The page count of the interior, with its blank pages.
    pub(super) page_count: usize,
    /// The size of the front, and of the back.
    pub(super) trim: Size,
    pub(super) spine_width: Pt,
    /// The top left corner and the size of the barcode area.
    pub(super) barcode_area: Option<(Point, Size)>,
}

impl CoverGeometry {
    pub(super) fn new(layouter: &PageLayouter, printer: &'static BookPrinterSpec, page_count: usize) -> Self {
        let (settings, trim) = (&layouter.typesetter.book.settings, layouter.geometry.trim);
        let spine_width = settings
            .spine
            .map_or_else(|| printer.compute_spine_width(page_count, settings.stock), |spine| spine.0);
        let barcode = printer.barcode;
        let origin = Point::new(
            trim.width - barcode.margin - barcode.width,
            trim.height - barcode.margin - barcode.height,
        );
        let barcode_area = (settings.print_cover.barcode != Some(false))
            .then(|| (origin, Size::new(barcode.width, barcode.height)));
        Self { printer, page_count, trim, spine_width, barcode_area }
    }

    /// Returns the left edge of the front.
    pub(super) fn get_front_x(&self) -> Pt {
        self.trim.width + self.spine_width
    }

    pub(super) fn add_bleed(&self, cover: Frame) -> OutputPage {
        OutputPage::with_bleed(cover, [self.printer.bleed; 4].into())
    }
}

impl PageLayouter<'_> {
    /// Returns the trimmed cover, painted into its bleed.
    pub(super) fn layout_wraparound_cover(
        &self,
        geometry: &CoverGeometry,
        findings: &mut Vec<Finding>,
    ) -> Frame {
        let settings = &self.typesetter.book.settings;
        let (trim, bleed, front_x) = (geometry.trim, geometry.printer.bleed, geometry.get_front_x());
        let mut cover = Frame::new(Size::new(front_x + trim.width, trim.height));
        let sheet_height = trim.height + bleed * 2.0;
        let art = self.load_art(&settings.print_cover.art, findings);
        let has_wraparound_art = art.is_some();
        let back_art = self.load_art(&settings.print_cover.back_art, findings);
        let has_back_art = has_wraparound_art || back_art.is_some();
        let back_element = if has_back_art { Element::BackCoverPanel } else { Element::BackCover };
        let back_style = self.typesetter.compute_element_style(back_element, &self.style, trim.width);
        if !has_wraparound_art {
            // The back's background continues under the spine, which then needs none of its own.
            let bleed = Sides { right: geometry.spine_width, ..[bleed; 4].into() };
            let options = BackgroundOptions { bleed, seed: &self.typesetter.book.title, clear_ratio: 0.62 };
            let style = self.typesetter.compute_element_style(Element::BackCover, &self.style, trim.width);
            if !style.decoration.has_background() {
                self.page_style.decoration.paint_background(Point::ZERO, trim, options, &mut cover);
            }
            style.paint_sheet(trim, options, &mut cover);
        }
        for (image, width) in [(art, cover.size.width + bleed * 2.0), (back_art, trim.width + bleed)] {
            let frame = image
                .map(|image| crop_image(image, Size::new(width, sheet_height)).with_tag(Tag::artifact()));
            cover.items.extend(frame.map(|frame| (Point::new(-bleed, -bleed), frame.into())));
        }

        let front_art = if has_wraparound_art { CoverArt::Behind } else { self.load_cover_art(findings) };
        let mut front = Frame::clipped(Size::new(trim.width + bleed, sheet_height));
        front.push(Point::new(Pt::ZERO, bleed), self.layout_cover(front_art, findings));
        cover.push(Point::new(front_x, -bleed), front);

        let has_lettered_art = has_wraparound_art && settings.page.cover_title == Some(false);
        if !has_lettered_art || settings.print_cover.spine_text.is_some() {
            cover.push(
                Point::new(trim.width, Pt::ZERO),
                self.layout_spine(geometry, has_wraparound_art, findings),
            );
        }
        if !has_back_art || !self.typesetter.book.back_cover_text.is_empty() {
            self.push_back_text(&back_style, has_back_art, geometry, &mut cover, findings);
        }
        self.push_barcode(geometry, &mut cover, findings);
        cover
    }

    fn load_art(
        &self,
        path: &Option<Spanned<String>>,
        findings: &mut Vec<Finding>,
    ) -> Option<Arc<ImageAsset>> {
        let reference =
            path.as_ref().map(|path| ImageReference { path: path.as_str().into(), span: path.span })?;
        prepare_image(
            self.typesetter.book.load_style_image(&reference, findings)?,
            &self.typesetter.fonts,
            findings,
        )
    }

    /// Adds the text of the back, centred between the top padding and the bottom padding or the barcode area. If
    /// `is_panel`, `style` is that of a box around the text, inside its margin.
    fn push_back_text(
        &self,
        style: &ComputedStyle,
        is_panel: bool,
        geometry: &CoverGeometry,
        cover: &mut Frame,
        findings: &mut Vec<Finding>,
    ) {
        let (trim, padding) = (geometry.trim, style.padding);
        let margin = if is_panel { style.margin } else { Sides::default() };
        let box_width = trim.width - margin.left - margin.right;
        let width = (box_width - padding.left - padding.right).max(trim.width * 0.2);
        let barcode_top = geometry.barcode_area.map_or(trim.height, |(origin, _)| origin.y);
        let barcode_gap = style.text.line_height() + if is_panel { padding.bottom } else { Pt::ZERO };
        let top = margin.top + padding.top;
        let bottom = (trim.height - margin.bottom - padding.bottom).min(barcode_top - barcode_gap);
        let text = self.fit_back_text(style.text, Size::new(width, bottom - top), findings);
        // The optical centre is above the geometric one.
        let y = top + (bottom - top - text.size.height).max(Pt::ZERO) * 0.35;
        if is_panel {
            let size = Size::new(box_width, padding.top + text.size.height + padding.bottom);
            style.decoration.paint(Point::new(margin.left, y - padding.top), size, cover);
        }
        cover.push(Point::new(margin.left + padding.left, y), text);
    }

    fn fit_back_text(&self, style: TextStyle, size: Size, findings: &mut Vec<Finding>) -> Frame {
        let mut style = TextStyle { has_page_references: false, ..style };
        loop {
            let mut galley =
                self.layout_back_text(&Area::new(size.width, style), size.height).into_galley(size.width);
            let smaller_style = style.with_scale(0.94);
            if galley.height() > size.height && smaller_style.size >= MIN_BACK_FONT_SIZE {
                style = smaller_style;
                continue;
            }
            if galley.height() > size.height {
                let back_text = self.typesetter.book.settings.print_cover.back_text.as_ref();
                let message = format!(
                    "the text of the back cover is {} high at its smallest size, but only {} is available",
                    format_inches(galley.height()),
                    format_inches(size.height.max(Pt::ZERO))
                );
                let span = back_text.map_or(self.get_printer_span(), |text| text.span);
                findings.push(
                    OVERFLOW.create_finding(span, message).with_help("shorten `print_cover.back_text`"),
                );
            }
            findings.append(&mut galley.findings);
            return galley.into_frame(Pt::ZERO);
        }
    }

    fn layout_back_text(&self, area: &Area, height: Pt) -> BlockFlow<'_> {
        let book = self.typesetter.book;
        let mut flow = BlockFlow::new(self.typesetter, height.max(area.style.line_height()));
        layout_fitted_title(
            &mut flow,
            &[Inline::text(&book.title, Span::DETACHED)],
            self.typesetter.get_style(Element::BackCoverTitle, &area.style),
            TitleLimits { min_size: area.style.size * 1.2, line_count: 1.8 },
            &area.with_role(StructureRole::Paragraph),
        );
        layout_optional_rule(&mut flow, Element::BackCoverRule, area);
        match &book.settings.subtitle {
            Some(subtitle) if book.back_cover_text.is_empty() => {
                layout_label(&mut flow, subtitle, Element::BackCoverSubtitle, area);
            }
            _ => {
                let style = self.typesetter.compute_element_text(Element::BackCoverText, &area.style);
                flow.layout_blocks(&book.back_cover_text, &Area::new(area.width, style));
            }
        }
        flow
    }

    fn push_barcode(&self, geometry: &CoverGeometry, cover: &mut Frame, findings: &mut Vec<Finding>) {
        let Some((origin, size)) = geometry.barcode_area else { return };
        cover.push(origin, Shape::rect(size, WHITE));
        if let Some(image) = self.load_art(&self.typesetter.book.settings.print_cover.barcode_image, findings)
        {
            let (pixel_width, pixel_height) = (image.size.0 as f32, image.size.1 as f32);
            let pixel_size = (size.width / pixel_width).min(size.height / pixel_height);
            let image_size = Size::new(pixel_size * pixel_width, pixel_size * pixel_height);
            let position = Point::new(
                origin.x + (size.width - image_size.width) / 2.0,
                origin.y + (size.height - image_size.height) / 2.0,
            );
            cover.push(position, stretch_image(image, image_size).with_tag(Tag::artifact()));
        }
    }
}
