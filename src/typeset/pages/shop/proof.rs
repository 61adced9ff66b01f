//! Draws the trim, the safe area, the folds and the barcode area over the cover and the pages.

use super::cover::CoverGeometry;
use crate::source::Span;
use crate::style::{Element, Pt, Sides};
use crate::typeset::pages::PageLayouter;
use crate::typeset::preflight::format_inches;
use crate::typeset::{Frame, OutputPage, Point, Size, Tag};

/// The height of the legend under the cover, in lines.
const LEGEND_LINE_COUNT: f32 = 4.0;

impl PageLayouter<'_> {
    /// Returns copies of the trimmed `cover` and `pages` with their bleed and guides.
    pub(super) fn draw_proof(
        &self,
        cover: &Frame,
        geometry: &CoverGeometry,
        pages: &[Frame],
    ) -> Vec<OutputPage> {
        let draw_page = |(index, page): (usize, &Frame)| {
            let mut guides = Frame::new(page.size).with_tag(Tag::artifact());
            self.draw_guide(Element::ProofTrim, Point::ZERO, page.size, Sides::default(), &mut guides);
            let margins = self.geometry.get_safe_margins(index + 1);
            self.draw_guide(Element::ProofSafeArea, Point::ZERO, page.size, margins, &mut guides);
            self.geometry.add_bleed(overlay_guides(page, guides), index + 1)
        };
        let cover = geometry.add_bleed(overlay_guides(cover, self.draw_cover_guides(cover.size, geometry)));
        std::iter::once(self.append_legend(cover, geometry))
            .chain(pages.iter().enumerate().map(draw_page))
            .collect()
    }

    fn draw_cover_guides(&self, size: Size, geometry: &CoverGeometry) -> Frame {
        let (printer, trim) = (geometry.printer, geometry.trim);
        let mut guides = Frame::new(size).with_tag(Tag::artifact());
        self.draw_guide(Element::ProofTrim, Point::ZERO, size, Sides::default(), &mut guides);
        let margins = Sides::from([printer.cover_safe_margin; 4]);
        for x in [Pt::ZERO, geometry.get_front_x()] {
            self.draw_guide(Element::ProofSafeArea, Point::new(x, Pt::ZERO), trim, margins, &mut guides);
        }
        let (origin, spine_size) =
            (Point::new(trim.width, Pt::ZERO), Size::new(geometry.spine_width, trim.height));
        let spine_margins =
            Sides { left: printer.spine_safe_margin, right: printer.spine_safe_margin, ..margins };
        self.draw_guide(Element::ProofSafeArea, origin, spine_size, spine_margins, &mut guides);
        self.draw_guide(Element::ProofSpine, origin, spine_size, Sides::default(), &mut guides);
        if let Some((origin, size)) = geometry.barcode_area {
            self.draw_guide(Element::ProofBarcode, origin, size, Sides::default(), &mut guides);
        }
        guides
    }

    /// Paints `element` on the box of `size` at `origin`, reduced by `insets`.
    fn draw_guide(&self, element: Element, origin: Point, size: Size, insets: Sides<Pt>, frame: &mut Frame) {
        let size =
            Size::new(size.width - insets.left - insets.right, size.height - insets.top - insets.bottom);
        if size.width > Pt::ZERO && size.height > Pt::ZERO {
            let style = self.typesetter.compute_element_style(element, &self.style, size.width);
            style.decoration.paint(Point::new(origin.x + insets.left, origin.y + insets.top), size, frame);
        }
    }

    /// Extends `page` downwards with a sample and the dimensions of each guide.
    fn append_legend(&self, page: OutputPage, geometry: &CoverGeometry) -> OutputPage {
        let (printer, sheet_size) = (geometry.printer, page.frame.size);
        let style =
            self.typesetter.compute_element_style(Element::ProofLegend, &self.style, sheet_size.width);
        let line_height = style.text.line_height();
        let format_size =
            |size: Size| format!("{} × {}", format_inches(size.width), format_inches(size.height));
        let [cover_margin, page_margin, inner_margin, spine_width] = [
            printer.cover_safe_margin,
            printer.safe_margin,
            printer.get_inner_margin(geometry.page_count),
            geometry.spine_width,
        ]
        .map(format_inches);
        let entries = [
            (
                Element::ProofTrim,
                format!("Trim: {}; cover with bleed {}", format_size(geometry.trim), format_size(sheet_size)),
            ),
            (
                Element::ProofSafeArea,
                format!("Safe area: cover {cover_margin}, pages {page_margin}, gutter {inner_margin}"),
            ),
            (
                Element::ProofSpine,
                format!("Spine: {spine_width} for {} pages at {}", geometry.page_count, printer.name),
            ),
        ];
        let barcode_entry = geometry
            .barcode_area
            .map(|(_, size)| (Element::ProofBarcode, format!("Barcode area: {}", format_size(size))));
        let height = style.padding.top + line_height * LEGEND_LINE_COUNT + style.padding.bottom;
        let mut legend = Frame::new(Size::new(sheet_size.width, height));
        style.decoration.paint(Point::ZERO, legend.size, &mut legend);
        for (index, (element, text)) in entries.into_iter().chain(barcode_entry).enumerate() {
            let origin = Point::new(style.padding.left, style.padding.top + line_height * index as f32);
            let (sample_size, insets) =
                (Size::new(line_height * 2.0, line_height), [line_height * 0.2; 4].into());
            self.draw_guide(element, origin, sample_size, insets, &mut legend);
            let label = self.typesetter.layout_label(&text, Span::DETACHED, &style.text, sheet_size.width);
            legend.push(Point::new(origin.x + line_height * 2.3, origin.y), label.into_frame(Pt::ZERO));
        }
        let mut frame = Frame { size: Size::new(sheet_size.width, sheet_size.height + height), ..page.frame };
        frame.push(Point::new(Pt::ZERO, sheet_size.height), legend);
        OutputPage { frame, bleed: Sides { bottom: page.bleed.bottom + height, ..page.bleed } }
    }
}

fn overlay_guides(content: &Frame, guides: Frame) -> Frame {
    let mut frame = Frame::new(content.size);
    frame.push(Point::ZERO, content.clone());
    frame.push(Point::ZERO, guides);
    frame
}
