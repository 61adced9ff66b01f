//! The `decks` and `handouts` keys.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{CardPrinter, CardShape, CardSize, FontSize, Orientation, Paper, Settings};
use crate::data::Spanned;
use crate::style::Pt;

/// A deck of cards: one for each entry of a collection.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DeckSettings {
    /// The display title of the deck. The default is its name.
    pub title: Option<String>,
    /// The audience that the deck is restricted to, such as `gm`.
    pub audience: Vec<Spanned<String>>,
    /// Collections, entries, or formulas that give lists. The default is the deck's name.
    pub from: Vec<Spanned<String>>,
    /// A formula: only the entries for which it is true get a card.
    #[serde(rename = "where")]
    pub filter: Option<Spanned<String>>,
    /// Formulas to sort the cards by. The default is the order of the data.
    pub sort: Vec<Spanned<String>>,
    /// A formula: how many copies of each card. The default is the entry's `copies`, or else 1.
    pub count: Option<Spanned<String>>,
    /// The template of the front, such as `spell` for `templates/cards/spell.html`. The default is the
    /// one with the deck's name, or else the built-in one. `trading-card`, `stat-card`, `token` and `tile` are
    /// built in too.
    pub template: Option<Spanned<String>>,
    /// The back: short text, an image, or a template in `templates/cards/`. The default is the titles of deck and
    /// book. An entry's `back` field overrides text or an image.
    pub back: Option<Spanned<String>>,
    /// `poker` (the default), `bridge`, `tarot`, `index`, `large-index`, `a6`, `a5`, `half-letter`, a width and
    /// a height such as `44mm x 68mm`, or one length: a side, a diameter, or the distance between a hexagon's sides.
    pub size: Option<Spanned<CardSize>>,
    /// The line along which a card is cut. The default is `rectangle`.
    pub shape: CardShape,
    /// A directory of images. An entry without an `image` field gets the one that has its name.
    pub art: Option<Spanned<String>>,
    /// A formula that names each card's frame, such as `faction`. The frame `red` is the style `frame-red`, over the
    /// image called `red` in `frames/`. Each frame has a colour of its own by default.
    pub frame: Option<Spanned<String>>,
    /// Whether a front has the book's title, version and page number. The default is `true`, except on a circle, a
    /// hexagon or a front that is only an image.
    pub footer: Option<bool>,
    /// The card's orientation. The default follows the width and height in `size`.
    pub orientation: Option<Orientation>,
    /// The font size before shrinking to fit. The default is 9pt, or 10pt on a card at least 3 inches wide.
    pub font_size: Option<FontSize>,
    /// The minimum font size when shrinking to fit. The default is 7pt.
    pub min_font_size: Option<FontSize>,
    /// What happens to text that does not fit at `min_font_size`.
    pub overflow: Overflow,
    /// Whether a card prints the page number of its entry in the book. The default is `true`.
    pub page_references: Option<bool>,
    /// The sheets to print on. The default is `a4` if the book's page is a metric size, else `letter`.
    pub paper: Option<Paper>,
    /// The unprintable margin of a sheet. The default is 0.25in.
    pub margin: Option<EdgeLength>,
    /// How far colour extends past the cut line. The default is 0 on sheets, and 0.125in for `shop` and `png`.
    pub bleed: Option<EdgeLength>,
    /// Whether sheets show where to cut. The default is `true`.
    pub crop_marks: Option<bool>,
    /// How backs are printed. The default is `long-edge` if the deck or a card has a `back`, else no backs.
    pub duplex: Option<Duplex>,
    /// How far to move the backs, as read from the calibration sheet.
    pub back_offset: BackOffset,
    /// Whether lines replace colour fills. The default follows `page.edition`.
    pub ink_saving: Option<bool>,
    /// The outputs to generate in addition to the sheets.
    pub also: Vec<DeckExportTarget>,
    /// The resolution of images, from 36 to 1200. The default is 300.
    pub dpi: Dpi,
}

/// Pages for the table: a reference, a blank sheet, or a sheet for each entry of a collection.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HandoutSettings {
    /// The display title of the handout. The default is its name.
    pub title: Option<String>,
    /// The audience that the handout is restricted to, such as `gm`.
    pub audience: Vec<Spanned<String>>,
    /// The template. The default is the one in `templates/handouts/` with the handout's name.
    pub template: Option<Spanned<String>>,
    /// A collection, to make a sheet for each entry. Without it, there is one sheet.
    pub from: Vec<Spanned<String>>,
    /// A formula: only the entries for which it is true get a sheet.
    #[serde(rename = "where")]
    pub filter: Option<Spanned<String>>,
    /// Formulas to sort the sheets by. The default is the order of the data.
    pub sort: Vec<Spanned<String>>,
    /// The maximum page count of one sheet. Text shrinks to fit. The default is no limit.
    pub pages: Option<Spanned<std::num::NonZeroU16>>,
    /// The page. The default is `a4` if the book's page is a metric size, else `letter`.
    pub size: Option<Paper>,
    /// The page's orientation. The default is `landscape` with `folds`, and else follows `size`.
    pub orientation: Option<Orientation>,
    /// The space around the content, and on each side of a fold. The default is 0.5in, or 0.3in with `folds`.
    pub margin: Option<EdgeLength>,
    /// The number of columns on a page, from 1 to 12. The default is one for each panel.
    pub columns: Option<Spanned<u8>>,
    /// The number of vertical folds, which divide a page into equal panels: 2 for a tri-fold. The default is 0.
    pub folds: Option<Spanned<u8>>,
    /// Whether a page has the book's title, version and page number. The default is `true`.
    pub footer: Option<bool>,
    /// The font size before shrinking to fit. The default is 10pt.
    pub font_size: Option<FontSize>,
    /// The minimum font size when shrinking to fit. The default is 7pt.
    pub min_font_size: Option<FontSize>,
    /// Whether a sheet and its links print page numbers of the book. The default is `true`.
    pub page_references: Option<bool>,
    /// Whether empty fields and tick boxes can be filled in with a PDF reader. The default is `true`.
    pub fillable: Option<bool>,
    /// Whether lines replace colour fills. The default follows `page.edition`.
    pub ink_saving: Option<bool>,
}

/// What happens to text that does not fit a card.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Overflow {
    /// It continues on further, numbered cards.
    #[default]
    Continue,
    /// It continues on the back, unless the card has a back of its own, and then on further cards.
    Back,
    /// It is an error.
    Error,
}

/// How backs are printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Duplex {
    /// On both sides of a sheet that is turned over its long edge.
    LongEdge,
    /// On both sides of a sheet that is turned over its short edge.
    ShortEdge,
    /// Beside the fronts, to fold over and glue.
    Fold,
}

/// An additional output format of a deck.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DeckExportTarget {
    /// A PDF with one face a page, with bleed and page boxes.
    Shop,
    /// An image of each face.
    Png,
    /// Deck sheets for Tabletop Simulator.
    TabletopSimulator,
    /// A PDF for DriveThruCards.
    Drivethrucards,
    /// Images for The Game Crafter.
    GameCrafter,
}

/// The offset of the backs on a sheet.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BackOffset {
    /// To the right; negative for the left.
    pub right: DuplexOffset,
    /// Downwards; negative for upwards.
    pub down: DuplexOffset,
}

/// A length from -10mm to 10mm.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct DuplexOffset(pub Pt);

impl TryFrom<String> for DuplexOffset {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let length: Pt = text.replace('−', "-").parse()?;
        let is_in_range = length.0.abs() <= Pt::mm(10.0).0;
        is_in_range
            .then_some(Self(length))
            .ok_or_else(|| format!("an offset must be from -10mm to 10mm, found {text}"))
    }
}

/// A length from 0 to 2in.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct EdgeLength(pub Pt);

impl TryFrom<String> for EdgeLength {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let length = text.parse()?;
        let is_allowed = (Pt::ZERO..=Pt::inches(2.0)).contains(&length);
        is_allowed
            .then_some(Self(length))
            .ok_or_else(|| format!("a margin or bleed must be from 0 to 2in, found {text}"))
    }
}

/// Pixels per inch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
pub struct Dpi(pub u32);

impl Default for Dpi {
    fn default() -> Self {
        Self(300)
    }
}

impl TryFrom<u32> for Dpi {
    type Error = String;

    fn try_from(dpi: u32) -> Result<Self, String> {
        (36..=1200)
            .contains(&dpi)
            .then_some(Self(dpi))
            .ok_or(format!("`dpi` must be from 36 to 1200, found {dpi}"))
    }
}

impl Paper {
    /// Returns A4 if this size is metric, else Letter.
    fn to_printer_paper(self) -> Self {
        let is_integer = |units: f32| (units - units.round()).abs() < 0.01;
        let is_metric = [self.width, self.height].iter().all(|&side| is_integer(side / Pt::mm(1.0)));
        if is_metric { Self::mm(210.0, 297.0) } else { Self::default() }
    }
}

impl DeckSettings {
    /// Iterates over the shops that `also` names.
    pub fn iter_printers(&self) -> impl Iterator<Item = CardPrinter> {
        let printers = [
            (DeckExportTarget::Drivethrucards, CardPrinter::Drivethrucards),
            (DeckExportTarget::GameCrafter, CardPrinter::GameCrafter),
        ];
        printers.into_iter().filter(|(target, _)| self.also.contains(target)).map(|(_, printer)| printer)
    }

    /// The trimmed size of a card, in its reading orientation.
    pub fn card_size(&self) -> Paper {
        self.shape.compute_bounds(self.size.as_ref().map(|size| size.value), self.orientation)
    }

    /// The paper size of the sheets, in portrait orientation.
    pub fn paper_size(&self, book: &Settings) -> Paper {
        self.paper.unwrap_or(book.page.size.to_printer_paper()).with_orientation(Some(Orientation::Portrait))
    }
}

impl HandoutSettings {
    /// The page size, in its reading orientation.
    pub fn paper_size(&self, book: &Settings) -> Paper {
        let orientation = self.orientation.or((self.panel_count() > 1).then_some(Orientation::Landscape));
        self.size.unwrap_or(book.page.size.to_printer_paper()).with_orientation(orientation)
    }

    /// The number of panels that the folds divide a page into.
    pub fn panel_count(&self) -> usize {
        self.folds.as_ref().map_or(0, |folds| usize::from(folds.value)) + 1
    }

    /// The number of columns on a page.
    pub fn column_count(&self) -> usize {
        self.columns.as_ref().map_or(self.panel_count(), |columns| columns.value.into())
    }
}
