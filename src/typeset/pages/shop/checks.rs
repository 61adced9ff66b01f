//! Checks the size, the page count and the safe areas of a book.

use super::cover::CoverGeometry;
use crate::book::settings::Paper;
use crate::finding::Finding;
use crate::source::Span;
use crate::style::Pt;
use crate::typeset::Frame;
use crate::typeset::pages::PageLayouter;
use crate::typeset::preflight::{
    ESTIMATED_SPINE, PAGE_COUNT, TRIM_SIZE, TextExtent, UNSAFE_TEXT, format_inches, visit_text_extents,
};

/// How far text may cross the edge of the safe area, since punctuation hangs into the margin.
const TOLERANCE: Pt = Pt(2.5);

/// Text that is outside a safe area.
struct Intrusion<'a> {
    text: TextExtent<'a>,
    edge_name: &'static str,
    distance: Pt,
    min_distance: Pt,
}

impl Intrusion<'_> {
    /// `edges` has the name of each edge, the distance of `text` from it, and the minimum distance.
    fn find<'a>(text: TextExtent<'a>, edges: [(&'static str, Pt, Pt); 4]) -> Option<Intrusion<'a>> {
        let (edge_name, distance, min_distance) =
            edges.into_iter().find(|&(_, distance, min_distance)| distance + TOLERANCE < min_distance)?;
        Some(Intrusion { text, edge_name, distance, min_distance })
    }

    fn create_finding(&self, span: Span, location: &str) -> Finding {
        let message = format!(
            "`{}` on {location} is {} from the {}, but the safe area starts at {}",
            self.text.quote_text(),
            format_inches(self.distance.max(Pt::ZERO)),
            self.edge_name,
            format_inches(self.min_distance)
        );
        UNSAFE_TEXT.create_finding(span, message)
    }
}

impl PageLayouter<'_> {
    pub(super) fn get_printer_span(&self) -> Span {
        self.typesetter.book.settings.printer.as_ref().map_or(Span::DETACHED, |printer| printer.span)
    }

    /// Returns the findings for a book that the printer cannot bind, or whose spine width is unknown.
    pub(super) fn check_binding(&self, cover: &CoverGeometry) -> Vec<Finding> {
        let (settings, span) = (&self.typesetter.book.settings, self.get_printer_span());
        let CoverGeometry { printer, page_count, spine_width, .. } = *cover;
        let (name, (min_page_count, max_page_count)) = (&printer.name, printer.page_count_range);
        let mut findings = Vec::new();
        if !(min_page_count..=max_page_count).contains(&page_count) {
            let message = format!(
                "{name} binds from {min_page_count} to {max_page_count} pages, but the book has {page_count}"
            );
            findings.push(PAGE_COUNT.create_finding(span, message));
        }
        let trim = settings.page.get_oriented_size();
        if !printer.offers_trim(trim) {
            let format_size =
                |size: Paper| format!("{} x {}", format_inches(size.width), format_inches(size.height));
            let sizes = match printer.trim_range {
                Some((min, max)) => format!("a size from {} to {}", format_size(min), format_size(max)),
                None => format!("one of {}", printer.trim_sizes.join(", ")),
            };
            let finding =
                TRIM_SIZE.create_finding(span, format!("{name} has no page size of {}", format_size(trim)));
            findings.push(finding.with_help(format!("set `page.size` to {sizes}")));
        }
        if printer.is_spine_estimated && settings.spine.is_none() {
            let message = format!("the spine width of {} is an estimate", format_inches(spine_width));
            let help = format!("set `spine` to the width in {name}'s cover template for {page_count} pages");
            findings.push(ESTIMATED_SPINE.create_finding(span, message).with_help(help));
        }
        findings
    }

    /// Returns one finding if any of the trimmed `pages` has text outside its safe area.
    pub(super) fn check_page_text(&self, pages: &[Frame]) -> Option<Finding> {
        let find_intrusion = |(index, page): (usize, _)| {
            let (page_number, trim) = (index + 1, self.geometry.trim);
            let margins = self.geometry.get_safe_margins(page_number);
            let [left_name, right_name] =
                if page_number % 2 == 1 { ["spine", "outer edge"] } else { ["outer edge", "spine"] };
            let mut intrusion = None;
            visit_text_extents(page, |text| {
                let edges = [
                    (left_name, Pt(text.bounds.left()), margins.left),
                    (right_name, trim.width - Pt(text.bounds.right()), margins.right),
                    ("top edge", Pt(text.bounds.top()), margins.top),
                    ("bottom edge", trim.height - Pt(text.bounds.bottom()), margins.bottom),
                ];
                intrusion = intrusion.take().or_else(|| Intrusion::find(text, edges));
            });
            Some((page_number, intrusion?))
        };
        let mut intrusions = pages.iter().enumerate().filter_map(find_intrusion);
        let (page_number, intrusion) = intrusions.next()?;
        let settings = &self.typesetter.book.settings;
        let span = settings.page.margins.span.or(settings.theme.styles.span).or(self.get_printer_span());
        let help = format!(
            "increase `page.margins`; {} of {} pages are affected",
            intrusions.count() + 1,
            pages.len()
        );
        Some(intrusion.create_finding(span, &format!("page {page_number}")).with_help(help))
    }

    /// Returns one finding if the front or the back of the trimmed `cover` has text outside its safe area.
    pub(super) fn check_cover_text(&self, cover: &Frame, geometry: &CoverGeometry) -> Option<Finding> {
        let (trim, margin) = (geometry.trim, geometry.printer.cover_safe_margin);
        let mut intrusion = None;
        visit_text_extents(cover, |text| {
            let (left, right) = (Pt(text.bounds.left()), Pt(text.bounds.right()));
            let (edge_distance, spine_distance) = match (left + right) / 2.0 {
                center if center < trim.width => (left, trim.width - right),
                center if center > geometry.get_front_x() => {
                    (cover.size.width - right, left - geometry.get_front_x())
                }
                // Spine text is fitted to its safe area.
                _ => return,
            };
            let edges = [
                ("spine", spine_distance, margin),
                ("outer edge", edge_distance, margin),
                ("top edge", Pt(text.bounds.top()), margin),
                ("bottom edge", trim.height - Pt(text.bounds.bottom()), margin),
            ];
            intrusion = intrusion.take().or_else(|| Intrusion::find(text, edges));
        });
        let span = self.typesetter.book.settings.theme.styles.span.or(self.get_printer_span());
        Some(
            intrusion?
                .create_finding(span, "the cover")
                .with_help("increase the `padding` of the cover's style"),
        )
    }
}
