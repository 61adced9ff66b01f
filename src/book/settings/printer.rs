//! The `printer`, `spine` and `print_cover` keys.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{BookPrinterSpec, Edition, Settings};
use crate::data::Spanned;
use crate::style::Pt;

/// The wrap-around cover of a `printer`. Its front is the book's cover.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PrintCoverSettings {
    /// Markdown for the back, under the title. The default is the subtitle.
    pub back_text: Option<Spanned<String>>,
    /// The text of the spine; `""` for none. The default is the title and the authors, if the book is thick enough.
    pub spine_text: Option<Spanned<String>>,
    /// The path of an image that fills the back.
    pub back_art: Option<Spanned<String>>,
    /// The path of one image that fills the back, the spine and the front, in place of `theme.cover`.
    pub art: Option<Spanned<String>>,
    /// Whether the back has a white area for the barcode. The default is `true`.
    pub barcode: Option<bool>,
    /// The path of an image of the barcode, for a shop that does not add one.
    pub barcode_image: Option<Spanned<String>>,
}

impl PrintCoverSettings {
    /// Iterates over the paths of its images.
    pub fn iter_images(&self) -> impl Iterator<Item = &Spanned<String>> {
        [&self.back_art, &self.art, &self.barcode_image].into_iter().flatten()
    }
}

/// A length above 0, up to 4in.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct SpineWidth(pub Pt);

impl TryFrom<String> for SpineWidth {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let width: Pt = text.parse()?;
        (width > Pt::ZERO && width <= Pt::inches(4.0))
            .then_some(Self(width))
            .ok_or_else(|| format!("`spine` must be above 0 and at most 4in, found {text}"))
    }
}

impl Settings {
    /// Selects the `print` edition if there is a `printer`.
    pub(in crate::book) fn apply_printer(&mut self) {
        if self.printer.is_some() {
            self.page.edition = Edition::Print;
        }
    }

    /// Returns the requirements of the shop that the PDF book is for.
    pub fn get_book_printer(&self) -> Option<&'static BookPrinterSpec> {
        Some(self.printer.as_ref().filter(|_| self.page.edition == Edition::Print)?.value.get_spec())
    }
}
