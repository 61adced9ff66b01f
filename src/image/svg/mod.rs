//! SVG.
//!
//! `sanitize` produces the published file. `print` rewrites that file into the subset that usvg renders, by
//! resolving its CSS and laying out its HTML labels.

mod computed_style;
mod css;
mod html_layout;
mod names;
mod print;
mod render;
mod sanitize;
mod stylesheet;
mod text_style;
mod viewport;
mod visibility;
mod xml;

pub use render::SvgFonts;
pub(super) use render::{parse_tree, validate_svg};
pub(super) use sanitize::sanitize_svg;
pub use sanitize::{LinkedFile, SanitizeContext};
pub(super) use xml::has_svg_root;
