//! The embedding permissions in the `fsType` field of a font's `OS/2` table.

use skrifa::FontRef;
use skrifa::raw::TableProvider;

use crate::finding::Finding;
use crate::source::Span;
use crate::typeset::RESTRICTED_FONT;

const RESTRICTED: u16 = 0x0002;
const PREVIEW_AND_PRINT: u16 = 0x0004;
const EDITABLE: u16 = 0x0008;
const NO_SUBSETTING: u16 = 0x0100;
const BITMAP_ONLY: u16 = 0x0200;

/// A font's `fsType`. If several usage bits are set, the least restrictive applies, as OpenType specifies.
#[derive(Debug, Clone, Copy)]
pub struct EmbeddingPermissions(u16);

impl EmbeddingPermissions {
    /// A font without an `OS/2` table has no restrictions.
    pub fn from_font(font: &FontRef) -> Self {
        Self(font.os2().map_or(0, |table| table.fs_type()))
    }

    /// Whether the outlines may be included in a document.
    pub fn allows_embedding(self) -> bool {
        self.0 & (RESTRICTED | PREVIEW_AND_PRINT | EDITABLE) != RESTRICTED && self.0 & BITMAP_ONLY == 0
    }

    /// Whether a reader may type new text in the embedded font.
    pub fn allows_editing(self) -> bool {
        self.0 & EDITABLE != 0 || self.0 & (RESTRICTED | PREVIEW_AND_PRINT) == 0
    }

    /// Whether unused glyphs may be removed before embedding.
    pub fn allows_subsetting(self) -> bool {
        self.0 & NO_SUBSETTING == 0
    }

    /// Fails with `restricted-font` at `span` if the font called `name` must not be embedded.
    pub fn require_embedding(self, name: &str, span: Span) -> Result<(), Finding> {
        if self.allows_embedding() {
            return Ok(());
        }
        let message = format!("the font `{name}` forbids embedding (fsType is {:#06x})", self.0);
        Err(RESTRICTED_FONT
            .create_finding(span, message)
            .with_help("use another font, or a copy that is licensed for embedding"))
    }
}
