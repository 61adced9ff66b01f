//! Makes the files of a paperback: the interior with its blank pages, the wrap-around cover and the proof.

mod checks;
mod cover;
mod proof;
mod spine;

use self::cover::CoverGeometry;
use super::PageLayouter;
use crate::book::settings::BookPrinterSpec;
use crate::finding::Finding;
use crate::typeset::preflight::{DEFAULT_MIN_PPI, ResolutionCheck};
use crate::typeset::{Frame, FrameItem, FrameMark, OutputPage, StructureRole};

/// The files that go with the interior of a paperback.
#[derive(Debug)]
pub struct ShopPages {
    /// The back, the spine and the front.
    pub cover: OutputPage,
    /// The cover and the interior, with the trim, the safe area, the folds and the barcode area drawn over them.
    pub proof: Vec<OutputPage>,
}

impl PageLayouter<'_> {
    /// Checks the trimmed `pages` of the print edition. If the book has a printer, completes them to its rules and
    /// returns the other files.
    pub(super) fn prepare_for_shop(
        &self,
        pages: &mut Vec<Frame>,
        findings: &mut Vec<Finding>,
    ) -> Option<ShopPages> {
        let printer = self.typesetter.book.settings.get_book_printer();
        let cover = printer.map(|printer| {
            self.append_blank_pages(pages, printer);
            if !printer.allows_annotations {
                pages.iter_mut().for_each(remove_annotations);
            }
            let geometry = CoverGeometry::new(self, printer, pages.len());
            findings.extend(self.check_binding(&geometry));
            let mut frame = self.layout_wraparound_cover(&geometry, findings);
            remove_annotations(&mut frame);
            findings.extend(self.check_cover_text(&frame, &geometry));
            (frame, geometry)
        });
        findings.extend(self.check_page_text(pages));
        let mut resolution = ResolutionCheck::new(printer.map_or(DEFAULT_MIN_PPI, |printer| printer.min_ppi));
        for (index, page) in pages.iter().enumerate() {
            resolution.add_frame(page, || format!("page {}", index + 1));
        }
        if let Some((frame, _)) = &cover {
            resolution.add_frame(frame, || "the cover".into());
        }
        findings.extend(resolution.into_findings());
        let (frame, geometry) = cover?;
        let proof = self.draw_proof(&frame, &geometry, pages);
        Some(ShopPages { cover: geometry.add_bleed(frame), proof })
    }

    fn append_blank_pages(&self, pages: &mut Vec<Frame>, printer: &BookPrinterSpec) {
        let trim = self.typesetter.book.settings.page.get_oriented_size();
        let page_count = printer.pad_page_count(pages.len(), trim);
        pages.resize_with(page_count - usize::from(printer.needs_blank_last_page), || {
            self.draw_page_background()
        });
        pages.resize_with(page_count, || Frame::new(self.geometry.trim));
    }
}

/// Removes the links, form fields and bookmarks of `frame`. Their text and boxes stay.
fn remove_annotations(frame: &mut Frame) {
    // A link element without an annotation is invalid in a tagged PDF.
    frame.tag.take_if(|tag| matches!(tag.role(), StructureRole::Link | StructureRole::Form));
    frame.items.retain_mut(|(_, item)| {
        if let FrameItem::Frame(child) = item {
            remove_annotations(child);
        }
        !matches!(item, FrameItem::Link(..) | FrameItem::Widget(..) | FrameItem::Mark(FrameMark::Heading(..)))
    });
}
