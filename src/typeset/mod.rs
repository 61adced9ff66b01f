//! The layout engine: converts the document tree to positioned [`Frame`]s, which the PDF and PNG writers draw.
//!
//! 1. `fonts` selects a font for each character.
//! 2. `text` shapes words and breaks paragraphs into lines.
//! 3. `blocks` and `table` stack lines into a [`Galley`]: a column of unbounded height with break penalties.
//! 4. `columns` splits a galley at the height of a column or a card.
//! 5. `pages` paginates a book from those columns.
//! 6. `preflight` checks pages and cards that go to a print shop.

mod artwork;
mod blocks;
mod codes;
mod columns;
mod computed_style;
mod computed_text;
mod decoration;
mod drawing;
mod fonts;
mod frame;
mod galley;
mod page_art;
mod page_numbers;
mod pages;
mod panels;
pub mod preflight;
mod style;
mod style_images;
mod svg_fonts;
mod table;
mod tag;
mod text;
mod text_outline;
mod typesetter;
mod unicode;

pub use codes::*;
pub use computed_style::ComputedStyle;
pub use decoration::{BackgroundOptions, Decoration};
pub use drawing::{Shape, ShapeGeometry, Stroke};
pub use fonts::{EmbeddingPermissions, Font, FontFace, FontFamily, InputFont, find_italic_variation};
pub use frame::*;
pub use galley::Galley;
pub use page_numbers::PageNumbers;
pub use pages::{PrintedBook, ShopPages, dedup_installed_font_findings, paginate_book};
pub use style::{Palette, TextStyle};
pub use tag::{StructureRole, Tag};
pub use text::{Glyph, PendingLine, Word};
pub use text_outline::GlyphOutlineCache;
pub use typesetter::Typesetter;
