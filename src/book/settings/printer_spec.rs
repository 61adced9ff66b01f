//! The requirements of print shops, as `templates/printers.toml` states them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{CardShape, CardSize, Orientation, Paper};
use crate::style::Pt;

/// Two sizes are equal if no side differs by more than this, which absorbs the rounding of inches to millimetres.
const SIZE_TOLERANCE: Pt = Pt::mm(0.3);

static PRINTER_SPECS: LazyLock<PrinterSpecs> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../templates/printers.toml")).expect("printers.toml must be valid")
});

#[derive(Deserialize)]
struct PrinterSpecs {
    books: BTreeMap<BookPrinter, BookPrinterSpec>,
    cards: BTreeMap<CardPrinter, CardPrinterSpec>,
}

/// A shop that prints paperbacks on demand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BookPrinter {
    /// Lulu.
    Lulu,
    /// Amazon's Kindle Direct Publishing.
    Kdp,
    /// DriveThruRPG.
    Drivethru,
}

/// A shop that prints cards on demand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CardPrinter {
    /// DriveThruCards.
    Drivethrucards,
    /// The Game Crafter.
    GameCrafter,
}

/// The paper of a book's interior.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PaperStock {
    /// White paper, for black ink or standard colour.
    #[default]
    White,
    /// Cream paper.
    Cream,
    /// The paper for premium colour.
    Color,
}

/// What a shop requires of a paperback. Margins are measured from the trim.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BookPrinterSpec {
    /// The shop's name in messages.
    pub name: String,
    /// The bleed of the interior and the cover.
    pub bleed: Pt,
    /// Whether an interior page has bleed at the spine too.
    pub has_inner_bleed: bool,
    /// The minimum distance between text and the top, bottom and outer edges.
    pub safe_margin: Pt,
    inner_margins: Vec<(usize, Pt)>,
    /// The resolution that images should have.
    pub min_ppi: f32,
    /// The minimum and the maximum page count.
    pub page_count_range: (usize, usize),
    page_multiple: usize,
    small_trim: Option<SmallTrim>,
    /// Whether the shop prints its own marks on the last page.
    pub needs_blank_last_page: bool,
    page_thickness: PageThickness,
    spine_allowance: Pt,
    /// Whether the shop publishes no formula for the spine.
    pub is_spine_estimated: bool,
    /// A book with fewer pages must have no text on its spine.
    pub spine_text_min_page_count: usize,
    /// The minimum distance between spine text and each fold.
    pub spine_safe_margin: Pt,
    /// The minimum distance between text and the edges of the front and the back cover.
    pub cover_safe_margin: Pt,
    /// The area of the back cover that is reserved for the barcode.
    pub barcode: BarcodeArea,
    /// Whether the PDF may have links, form fields and bookmarks.
    pub allows_annotations: bool,
    /// Whether transparency must be flattened.
    pub forbids_transparency: bool,
    /// Whether the files must be PDF/X-1a in CMYK.
    pub needs_pdf_x: bool,
    /// The only sizes that the shop cuts. Empty if it has a `trim_range`.
    pub trim_sizes: Vec<String>,
    /// The smallest and the largest size that the shop cuts.
    pub trim_range: Option<(Paper, Paper)>,
}

/// A rectangle at the bottom of the back cover, beside the spine.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
pub struct BarcodeArea {
    /// The horizontal extent.
    pub width: Pt,
    /// The vertical extent.
    pub height: Pt,
    /// The distance from the spine and from the bottom edge.
    pub margin: Pt,
}

/// The page multiple of books up to `max_size`, of which more pages fit on a sheet.
#[derive(Debug, Deserialize)]
struct SmallTrim {
    max_size: Paper,
    page_multiple: usize,
}

/// In inches. An absent stock is as thick as `white`.
#[derive(Debug, Default, Deserialize)]
struct PageThickness {
    white: f32,
    cream: Option<f32>,
    color: Option<f32>,
}

/// What a shop requires of a deck.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CardPrinterSpec {
    /// The shop's name in messages.
    pub name: String,
    /// The bleed of each face.
    pub bleed: Pt,
    /// The resolution of images.
    pub ppi: f32,
    /// Whether the file must be PDF/X-1a in CMYK.
    #[serde(default)]
    pub needs_pdf_x: bool,
    /// The sizes that the shop cuts, as values of a deck's `size`.
    pub sizes: Vec<String>,
}

impl BookPrinter {
    /// Returns the shop's requirements.
    pub fn get_spec(self) -> &'static BookPrinterSpec {
        &PRINTER_SPECS.books[&self]
    }
}

impl CardPrinter {
    /// Returns the shop's requirements.
    pub fn get_spec(self) -> &'static CardPrinterSpec {
        &PRINTER_SPECS.cards[&self]
    }
}

impl BookPrinterSpec {
    /// Returns the minimum distance between text and the spine in a book of `page_count` pages.
    pub fn get_inner_margin(&self, page_count: usize) -> Pt {
        let row = self.inner_margins.iter().rfind(|(min_page_count, _)| page_count >= *min_page_count);
        row.map_or(self.safe_margin, |(_, margin)| *margin)
    }

    /// Returns `page_count` with the blank pages that a book of the size `trim` needs at its end.
    pub fn pad_page_count(&self, page_count: usize, trim: Paper) -> usize {
        let small_trim = self.small_trim.as_ref().filter(|small_trim| fits_within(trim, small_trim.max_size));
        let multiple = small_trim.map_or(self.page_multiple, |small_trim| small_trim.page_multiple);
        (page_count + usize::from(self.needs_blank_last_page)).next_multiple_of(multiple)
    }

    /// Returns the width of the spine of `page_count` pages of `stock`.
    pub fn compute_spine_width(&self, page_count: usize, stock: PaperStock) -> Pt {
        let PageThickness { white, cream, color } = self.page_thickness;
        let thickness = match stock {
            PaperStock::White => white,
            PaperStock::Cream => cream.unwrap_or(white),
            PaperStock::Color => color.unwrap_or(white),
        };
        Pt::inches(thickness * page_count as f32) + self.spine_allowance
    }

    /// Whether the shop cuts books to `trim`.
    pub fn offers_trim(&self, trim: Paper) -> bool {
        let mut sizes = self.trim_sizes.iter().flat_map(|name| Paper::try_from(name.clone()));
        self.trim_range.is_some_and(|(min, max)| fits_within(min, trim) && fits_within(trim, max))
            || sizes.any(|size| is_same_size(size, trim))
    }
}

impl CardPrinterSpec {
    /// Returns the shop's size that equals `size` in either orientation, in portrait orientation.
    pub fn find_size(&self, size: Paper) -> Option<Paper> {
        let portrait = Some(Orientation::Portrait);
        let sizes = self.sizes.iter().flat_map(|name| CardSize::try_from(name.clone()));
        sizes
            .map(|offered_size| CardShape::Rectangle.compute_bounds(Some(offered_size), portrait))
            .find(|&offered_size| is_same_size(offered_size, size.with_orientation(portrait)))
    }
}

fn fits_within(inner: Paper, outer: Paper) -> bool {
    inner.width <= outer.width + SIZE_TOLERANCE && inner.height <= outer.height + SIZE_TOLERANCE
}

fn is_same_size(first: Paper, second: Paper) -> bool {
    fits_within(first, second) && fits_within(second, first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_in_the_data_file_parses() {
        for name in PRINTER_SPECS.books.values().flat_map(|spec| &spec.trim_sizes) {
            assert!(Paper::try_from(name.clone()).is_ok(), "{name}");
        }
        for name in PRINTER_SPECS.cards.values().flat_map(|spec| &spec.sizes) {
            assert!(CardSize::try_from(name.clone()).is_ok(), "{name}");
        }
    }
}
