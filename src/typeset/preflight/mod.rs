//! Checks laid-out pages and cards against what a print shop requires.

mod codes;
mod resolution;
mod safe_area;

pub use codes::*;
pub use resolution::{DEFAULT_MIN_PPI, ResolutionCheck};
pub use safe_area::{TextExtent, visit_text_extents};

use crate::style::Pt;

/// Formats `length` in inches, the unit of the shops' specifications.
pub fn format_inches(length: Pt) -> String {
    // Adding 0 turns a negative zero into a positive one.
    format!("{}in", (length / Pt::inches(1.0) * 1000.0).round() / 1000.0 + 0.0)
}
