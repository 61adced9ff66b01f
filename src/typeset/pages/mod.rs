//! Paginates a book.
//!
//! `sections` splits the book into sections that each start a new page. `body` lays out each section and `compose`
//! breaks it into pages, with all sections in parallel. Page numbers are known only after that: `contents` and
//! `index` are then generated, page references are resolved, and `header_footer` adds running headers and page
//! numbers.

mod art;
mod batches;
mod body;
mod booklet;
mod chapter_opener;
mod column_breaks;
mod compose;
mod contents;
mod cover;
mod geometry;
mod header_footer;
mod index;
mod page_plan;
mod running_headers;
mod sections;
mod shop;
mod title;

use rayon::prelude::*;

use self::compose::UnnumberedPage;
use self::geometry::{PageGeometry, PrintMargins};
pub use self::shop::ShopPages;
use super::text::omit_same_page_references;
use super::{
    ComputedStyle, Frame, INSTALLED_FONT, OutputPage, PageNumbers, Point, Size, TextStyle, Typesetter,
};
use crate::book::settings::Edition;
use crate::finding::Finding;
use crate::style::{Element, Pt, StyleProperties, select_body_leading};

/// A paginated book.
#[derive(Debug)]
pub struct PrintedBook {
    /// The pages of its PDF.
    pub pages: Vec<OutputPage>,
    /// The page number of each anchor.
    pub numbers: PageNumbers,
    /// The cover and the proof, if the book has a printer.
    pub shop_pages: Option<ShopPages>,
}

/// The context shared by all page layout steps of one book.
#[derive(Clone)]
struct PageLayouter<'a> {
    typesetter: &'a Typesetter<'a>,
    geometry: PageGeometry,
    page_style: ComputedStyle<'a>,
    /// The style of body text.
    style: TextStyle,
}

/// Paginates `typesetter.book` and appends layout findings to `findings`.
pub fn paginate_book(typesetter: &mut Typesetter, findings: &mut Vec<Finding>) -> PrintedBook {
    let settings = &typesetter.book.settings.page;
    let root_style = typesetter.create_text_style(settings.font_size.0);
    let page_style =
        typesetter.compute_element_style(Element::Page, &root_style, settings.get_oriented_size().width);
    let (book, gutter_width) = (typesetter.book, page_style.resolve_length(page_style.properties.gap));
    let mut print_margins = PrintMargins::select(&book.settings, 0);
    let mut geometry = PageGeometry::new(&book.settings.page, print_margins, gutter_width, findings);
    let count_digits = |page_count: usize| page_count.max(1).ilog10() as usize + 1;
    let sections = sections::split_into_sections(typesetter.book, &geometry);
    // Page references reserve width for the digit count of an overestimate of the page count.
    let estimated_page_count: f32 =
        sections.iter().map(|section| section.estimated_page_count * 1.5 + 1.0).sum();
    typesetter.page_digit_count = count_digits(estimated_page_count as usize + 3);
    loop {
        let mut pass_findings = Vec::new();
        let (printed_book, last_citable_page) =
            PageLayouter::new(typesetter, geometry).layout_book(&sections, &mut pass_findings);
        // A thicker book needs a wider inner margin, which can add pages in turn.
        let required_margins = PrintMargins::select(&book.settings, printed_book.pages.len());
        let needs_wider_margin = required_margins.inner > print_margins.inner;
        if !needs_wider_margin && count_digits(last_citable_page) <= typesetter.page_digit_count {
            findings.append(&mut pass_findings);
            return printed_book;
        }
        if needs_wider_margin {
            print_margins = required_margins;
            geometry = PageGeometry::new(&book.settings.page, print_margins, gutter_width, findings);
        }
        typesetter.page_digit_count = typesetter.page_digit_count.max(count_digits(last_citable_page));
    }
}

/// Keeps only the first `INSTALLED_FONT` finding per message. Sections are laid out independently, so each can report
/// the same font.
pub fn dedup_installed_font_findings(findings: &mut Vec<Finding>) {
    let mut seen_messages = std::collections::HashSet::new();
    findings
        .retain(|finding| finding.code != &INSTALLED_FONT || seen_messages.insert(finding.message.clone()));
}

impl<'a> PageLayouter<'a> {
    fn new(typesetter: &'a Typesetter<'a>, geometry: PageGeometry) -> Self {
        let page_settings = &typesetter.book.settings.page;
        let is_cjk = matches!(typesetter.book.settings.language_id().language.as_str(), "ja" | "zh" | "ko");
        let root_style = TextStyle {
            leading: select_body_leading(geometry.column_width() / geometry.em, is_cjk),
            has_page_references: true,
            is_compact: false,
            viewport: geometry.trim,
            ..typesetter.create_text_style(geometry.em)
        };
        let page_style = typesetter.compute_element_style(Element::Page, &root_style, geometry.trim.width);
        // `geometry.em` is the body's `font_size`, and `root_style` has both forms of its `paragraph_spacing`.
        let body = typesetter.get_style(Element::Body, &root_style);
        let body =
            StyleProperties { font_size: None, paragraph_spacing: None, background: None, ..body.clone() };
        let parent = TextStyle { size: geometry.em, ..page_style.text.with_paper() };
        let mut style = typesetter.compute_text_style(&body, &parent, geometry.column_width());
        style.is_justified = page_settings.justify.unwrap_or(style.is_justified);
        Self { typesetter, geometry, page_style, style }
    }

    /// Returns the trimmed page for `page`, with its page references resolved.
    fn finish_page(
        &self,
        page: UnnumberedPage,
        page_number: usize,
        running_header: &str,
        page_numbers: &PageNumbers,
    ) -> Frame {
        let is_turned = page.is_turned;
        let mut frame = self.add_header_and_footer(page, page_number, running_header);
        omit_same_page_references(&mut frame, page_number, page_numbers, &self.typesetter.lock_shaper());
        self.typesetter.resolve_page_references(&mut frame, page_numbers);
        if !is_turned || self.typesetter.book.settings.page.edition != Edition::Screen {
            return frame;
        }
        // A screen cannot be turned as a printed book can.
        let mut upright_frame = Frame::new(Size::new(frame.size.height, frame.size.width));
        upright_frame.push(Point::new(frame.size.height, Pt::ZERO), Frame { angle: 90.0, ..frame });
        upright_frame
    }

    /// Returns the paginated book and the highest page number that a reference can target.
    fn layout_book(
        &self,
        sections: &[sections::BookSection],
        findings: &mut Vec<Finding>,
    ) -> (PrintedBook, usize) {
        let settings = &self.typesetter.book.settings.page;
        let mut body: Vec<UnnumberedPage> = Vec::new();
        for (section_pages, section_findings) in
            sections.par_iter().map(|section| self.layout_section(section)).collect::<Vec<_>>()
        {
            body.extend(section_pages);
            findings.extend(section_findings);
        }
        let has_cover = settings.cover.unwrap_or(true) || body.is_empty();
        // A paperback's cover is a separate file. A title page replaces it, so that the page numbers stay the same.
        let cover = has_cover.then(|| match self.typesetter.book.settings.get_book_printer() {
            Some(_) => self.layout_title_page(findings),
            None => self.layout_cover(self.load_cover_art(findings), findings),
        });
        let preceding_page_count = usize::from(has_cover);
        let has_index = settings.index.unwrap_or(true) && self.has_index(&body);
        let mut unnumbered_pages = self.layout_contents(&body, preceding_page_count, has_index, findings);
        if body.iter().any(|page| page.starts_spread) {
            // The spreads depend on the page count of the contents, whose page numbers depend on the spreads.
            let contents_page_count = unnumbered_pages.len();
            art::align_spreads(&mut body, preceding_page_count + contents_page_count + 1);
            let contents = self.layout_contents(&body, preceding_page_count, has_index, &mut Vec::new());
            if contents.len() == contents_page_count {
                unnumbered_pages = contents;
            }
        }
        unnumbered_pages.append(&mut body);

        let mut page_numbers = PageNumbers::default();
        for (index, page) in unnumbered_pages.iter().enumerate() {
            page.iter_frames()
                .for_each(|frame| page_numbers.record_anchors(frame, preceding_page_count + index + 1));
        }
        let last_citable_page = preceding_page_count + unnumbered_pages.len();
        if has_index {
            unnumbered_pages.extend(self.layout_index(
                &unnumbered_pages,
                preceding_page_count,
                &page_numbers,
                findings,
            ));
        }
        let running_headers = running_headers::compute_running_headers(&unnumbered_pages);
        let finish_page = |(index, (page, running_header)): (usize, (UnnumberedPage, String))| {
            self.finish_page(page, preceding_page_count + index + 1, &running_header, &page_numbers)
        };
        let interior_frames: Vec<Frame> =
            unnumbered_pages.into_par_iter().zip(running_headers).enumerate().map(finish_page).collect();
        findings.extend(self.check_footer_text());
        let mut frames: Vec<_> = cover.into_iter().chain(interior_frames).collect();
        let is_for_shop = settings.edition == Edition::Print;
        let shop_pages = is_for_shop.then(|| self.prepare_for_shop(&mut frames, findings)).flatten();
        let pages = match settings.edition {
            Edition::Booklet => booklet::impose_booklet(frames, self.geometry.trim),
            _ => frames
                .into_iter()
                .zip(1..)
                .map(|(frame, number)| self.geometry.add_bleed(frame, number))
                .collect(),
        };
        (PrintedBook { pages, numbers: page_numbers, shop_pages }, last_citable_page)
    }
}
