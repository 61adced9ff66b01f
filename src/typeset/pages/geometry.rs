//! Page dimensions, margins and columns.

use crate::book::settings::{self, Edition, Settings};
use crate::finding::Finding;
use crate::style::{Pt, Sides};
use crate::typeset::{Frame, OVERFLOW, OutputPage, Size};

/// A narrower page defaults to one column, and in a booklet is treated as half a sheet.
const MIN_WIDE_PAGE_WIDTH: Pt = Pt::inches(7.0);
/// The maximum readable line length, in ems.
const MAX_LINE_EMS: f32 = 40.0;
/// The maximum gap between columns, in ems.
const MAX_GUTTER_EMS: f32 = 10.0;
/// The margin that the running header and the page number require.
const MIN_VERTICAL_MARGIN: Pt = Pt(22.0);
/// The height that the running header or the footer takes, with its gap to the text.
const HEADER_HEIGHT: Pt = Pt(24.0);
/// The widest safe margin of any shop.
const PREFERRED_SAFE_MARGIN: Pt = Pt::inches(0.5);
/// Leaves room for `PREFERRED_SAFE_MARGIN` on both sides, and 0.2 in more at the spine.
const MIN_MEAN_SIDE_MARGIN: Pt = Pt(43.25);
/// How far the text area of a bound book is from the centre of the page.
const BINDING_SHIFT: Pt = Pt(10.0);
/// The safe margin of the `print` edition without a `printer`.
const DEFAULT_SAFE_MARGIN: Pt = Pt::inches(0.25);

/// What a print shop requires around the text. All are zero in the other editions.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct PrintMargins {
    bleed: Pt,
    has_inner_bleed: bool,
    /// The minimum distance between text and the spine.
    pub(super) inner: Pt,
    /// The minimum distance between text and the other edges.
    pub(super) outer: Pt,
}

impl PrintMargins {
    /// Returns the margins of a book of `page_count` pages.
    pub(super) fn select(settings: &Settings, page_count: usize) -> Self {
        match settings.get_book_printer() {
            Some(printer) => Self {
                bleed: printer.bleed,
                has_inner_bleed: printer.has_inner_bleed,
                inner: printer.get_inner_margin(page_count),
                outer: printer.safe_margin,
            },
            None if settings.page.edition == Edition::Print => Self {
                bleed: settings.page.bleed.unwrap_or(Pt::inches(0.125)).max(Pt::ZERO).min(Pt::inches(1.0)),
                has_inner_bleed: true,
                inner: DEFAULT_SAFE_MARGIN,
                outer: DEFAULT_SAFE_MARGIN,
            },
            None => Self::default(),
        }
    }
}

/// Page dimensions. Positions are relative to the top left corner of the trimmed page.
#[derive(Debug, Clone, Copy)]
pub(super) struct PageGeometry {
    pub(super) trim: Size,
    pub(super) bleed: Pt,
    pub(super) print_margins: PrintMargins,
    pub(super) top_margin: Pt,
    pub(super) bottom_margin: Pt,
    pub(super) inner_margin: Pt,
    pub(super) outer_margin: Pt,
    pub(super) column_count: usize,
    gutter_width: Pt,
    /// The font size of body text.
    pub(super) em: Pt,
    /// Whether this is the geometry of a text area that is turned by a quarter on its page.
    pub(super) is_turned: bool,
}

impl PageGeometry {
    pub(super) fn new(
        page_settings: &settings::PageSettings,
        print_margins: PrintMargins,
        gutter_width: Pt,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let settings::Paper { width, height } = page_settings.get_oriented_size();
        let trim = match page_settings.edition {
            Edition::Booklet if width >= MIN_WIDE_PAGE_WIDTH => {
                Size::new(width.max(height) / 2.0, width.min(height))
            }
            _ => Size::new(width, height),
        };
        let em = page_settings.font_size.0;
        let column_count = page_settings.columns.map_or(
            if trim.width >= MIN_WIDE_PAGE_WIDTH && trim.width > em * 42.0 { 2 } else { 1 },
            |configured_columns| configured_columns.0,
        );
        let shorter_side = trim.width.min(trim.height);
        // Every edition has the same text area, and so the same page numbers. It suits the shops from 5.5 × 8.5 in up.
        let side_margin = (shorter_side * 0.06 + Pt(16.0)).max(MIN_MEAN_SIDE_MARGIN).min(shorter_side * 0.11);
        let side_margin = if column_count == 1 {
            side_margin.max((trim.width - em * MAX_LINE_EMS) / 2.0)
        } else {
            side_margin
        };
        let vertical_margin = (shorter_side * 0.035 + Pt(40.0))
            .max(PREFERRED_SAFE_MARGIN + HEADER_HEIGHT)
            .min(trim.height * 0.12)
            .max(print_margins.outer + MIN_VERTICAL_MARGIN);
        let margins = &page_settings.margins;
        let mut outer_margin = side_margin - Pt(3.0);
        if page_settings.edition == Edition::Print && margins.inner.is_none() && margins.outer.is_none() {
            // The text area moves away from the spine, and narrows only if that is not enough.
            let preferred_margin = (side_margin - BINDING_SHIFT).max(PREFERRED_SAFE_MARGIN).min(outer_margin);
            outer_margin = preferred_margin.min(side_margin * 2.0 - print_margins.inner);
        }
        let outer_margin = outer_margin.max(print_margins.outer);
        let inner_margin = (side_margin * 2.0 - outer_margin).max(print_margins.inner);
        let configured_geometry = Self {
            trim,
            bleed: print_margins.bleed,
            print_margins,
            top_margin: margins.top.unwrap_or(vertical_margin).max(MIN_VERTICAL_MARGIN),
            bottom_margin: margins.bottom.unwrap_or(vertical_margin).max(MIN_VERTICAL_MARGIN),
            inner_margin: margins.inner.unwrap_or(inner_margin).max(Pt::ZERO),
            outer_margin: margins.outer.unwrap_or(outer_margin).max(Pt::ZERO),
            column_count,
            em,
            gutter_width: gutter_width.max(Pt::ZERO).min(em * MAX_GUTTER_EMS),
            is_turned: false,
        };
        if configured_geometry.column_width() >= em * 6.0
            && configured_geometry.text_area_size().height >= em * 8.0
        {
            return configured_geometry;
        }
        let message = format!(
            "the page size, margins and columns leave a text column of {:.0} × {:.0}pt, \
but the font size requires at least {:.0} × {:.0}pt",
            configured_geometry.column_width().0,
            configured_geometry.text_area_size().height.0,
            em.0 * 6.0,
            em.0 * 8.0
        );
        findings.push(OVERFLOW.create_finding(margins.span, message).with_help("change `page` in book.yaml"));
        Self::new(&settings::PageSettings::default(), print_margins, gutter_width, findings)
    }

    /// Returns the size of the area inside the margins.
    pub(super) fn text_area_size(&self) -> Size {
        Size::new(
            self.trim.width - self.inner_margin - self.outer_margin,
            self.trim.height - self.top_margin - self.bottom_margin,
        )
    }

    pub(super) fn gutter_width(&self) -> Pt {
        self.gutter_width
    }

    pub(super) fn column_width(&self) -> Pt {
        (self.text_area_size().width + self.gutter_width()) / self.column_count as f32 - self.gutter_width()
    }

    /// Returns this geometry with as many columns of at least `min_width_ems` as fit, up to `max_column_count`.
    pub(super) fn with_min_column_width(self, min_width_ems: f32, max_column_count: usize) -> Self {
        let fitting_column_count = (self.text_area_size().width + self.gutter_width())
            / (self.em * min_width_ems + self.gutter_width());
        Self { column_count: (fitting_column_count as usize).clamp(1, max_column_count), ..self }
    }

    /// Returns the geometry of a page whose text area is turned by a quarter, or `self` if it is already wide.
    pub(super) fn to_landscape(self) -> Self {
        if self.trim.width >= self.trim.height {
            return self;
        }
        let landscape = Self {
            trim: Size::new(self.trim.height, self.trim.width),
            top_margin: self.inner_margin,
            bottom_margin: self.outer_margin,
            inner_margin: self.bottom_margin,
            outer_margin: self.top_margin,
            is_turned: true,
            ..self
        };
        landscape.with_min_column_width(20.0, 3)
    }

    /// Returns the left margin of page `page_number`. Odd pages are right-hand pages.
    pub(super) fn get_left_margin(&self, page_number: usize) -> Pt {
        if page_number % 2 == 1 { self.inner_margin } else { self.outer_margin }
    }

    /// Estimates the number of characters that fit on one page.
    pub(super) fn estimate_characters_per_page(&self) -> f32 {
        (self.text_area_size().width / self.em) * (self.text_area_size().height / self.em) / 0.7
    }

    /// Returns the distance of the safe area from each edge of page `page_number`.
    pub(super) fn get_safe_margins(&self, page_number: usize) -> Sides<Pt> {
        create_page_sides(page_number, self.print_margins.inner, self.print_margins.outer)
    }

    /// Returns `gap`, reduced so that a line of `height` at that distance from the text area is inside the safe area
    /// of a vertical `margin`.
    pub(super) fn limit_margin_gap(&self, gap: Pt, height: Pt, margin: Pt) -> Pt {
        if self.print_margins.outer == Pt::ZERO {
            return gap;
        }
        gap.min((margin - self.print_margins.outer - height).max(height * 0.4))
    }

    /// Returns page `page_number` with its bleed.
    pub(super) fn add_bleed(&self, trimmed_frame: Frame, page_number: usize) -> OutputPage {
        let inner_bleed = if self.print_margins.has_inner_bleed { self.bleed } else { Pt::ZERO };
        OutputPage::with_bleed(trimmed_frame, create_page_sides(page_number, inner_bleed, self.bleed))
    }
}

/// Returns `inner` for the side of page `page_number` that is at the spine, and `outer` for the others.
fn create_page_sides(page_number: usize, inner: Pt, outer: Pt) -> Sides<Pt> {
    let sides = Sides::from([outer; 4]);
    if page_number % 2 == 1 { Sides { left: inner, ..sides } } else { Sides { right: inner, ..sides } }
}
