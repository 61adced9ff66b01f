//! The document tree and its table model, from which the site, the book and the cards are all made.

mod column_kind;
mod footnotes;
mod grid;
mod inline;
mod list_marker;
mod placement;
pub mod rolls;
mod style_overrides;
mod table;
mod table_context;
mod table_id;
mod tree;
mod walk;
mod zone;

pub use column_kind::{CellKind, ColumnKind, ColumnStatistics};
pub use footnotes::collect_footnotes;
pub use grid::{GridSlot, TableGrid};
pub use inline::*;
pub use placement::{CAPTION_CLASS, LANDSCAPE_CLASS, Placement};
pub use style_overrides::*;
pub use table_context::TableWithContext;
pub use table_id::{TableId, assign_table_ids};
pub use tree::*;
pub use walk::*;
pub use zone::{Zone, ZoneExtent, ZoneLength, ZoneMask};
