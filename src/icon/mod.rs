//! Icons: the `:name:` syntax, the bundled set, the generated shapes, and the conversion of a book's SVG files.

mod generated;
mod lucide;
mod silhouette;
mod syntax;

use ecow::EcoString;

pub use silhouette::Silhouette;
pub use syntax::{IconCode, normalize_icon_name, split_icon_codes};

/// The height of an icon, in ems.
pub const ICON_HEIGHT: f32 = 1.0;

/// The distance from the baseline to the bottom of an icon, in ems. It centres the icon on the capitals.
pub const ICON_DEPTH: f32 = 0.16;

/// A graphic that is laid out as a character of the text.
#[derive(Debug, Clone, PartialEq)]
pub struct Icon {
    /// The alternative text.
    pub alt: EcoString,
    /// What is drawn.
    pub graphic: IconGraphic,
}

/// The content of an icon.
#[derive(Debug, Clone, PartialEq)]
pub enum IconGraphic {
    /// Outlines that are filled with the text colour.
    Silhouette(Silhouette),
    /// The book's image asset with this index, in its own colours.
    Image(usize),
}

/// Returns the generated or Lucide icon called `name`, in any spelling that [`normalize_icon_name`] accepts.
pub fn find_bundled_icon(name: &str) -> Option<Icon> {
    let name = normalize_icon_name(name);
    let (alt, silhouette) = generated::generate_icon(&name).or_else(|| {
        let (base_name, is_solid) = name.strip_suffix("-solid").map_or((&*name, false), |base| (base, true));
        Some((format_alt(base_name), lucide::build_silhouette(base_name, is_solid)?))
    })?;
    Some(Icon { alt, graphic: IconGraphic::Silhouette(silhouette) })
}

/// Returns the alternative text for the icon called `name`.
pub fn format_alt(name: &str) -> EcoString {
    name.replace('-', " ").into()
}
