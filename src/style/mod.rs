//! Lengths, colours and named styles, shared by the print and site writers.

mod background;
mod border;
mod cmyk;
mod color;
mod color_value;
mod definition;
mod element;
mod length;
mod preset;
mod properties;
mod sheet;
mod text;
mod tokens;
mod units;

pub use background::{BackgroundLayer, GradientShape, ImagePlacement, ImageReference, ImageSize};
pub use border::{Border, BorderImage, LineStyle, Ornament, OrnamentShape, Shadow};
pub use color::{
    BLACK, MIN_CONTRAST, WHITE, brighten_color, compute_contrast, ensure_contrast, mix_colors,
    mix_until_contrast, mute_color, select_text_color,
};
pub use color_value::{ColorContext, ColorValue, Rgba};
pub use definition::StylesSchema;
pub use element::Element;
pub use length::{Dimension, Length, LengthContext, Sides, Unit};
pub use preset::{
    BUILT_IN_IMAGE_PREFIX, STANDARD_PRESET, get_preset_file, list_family_files, list_preset_families,
    list_presets, load_preset,
};
pub use properties::{BoxWidth, StyleProperties};
pub use sheet::{Medium, StyleId, StyleSheet};
pub use text::{
    FontFamily, FontSelection, LetterCase, NumericVariant, TextAlign, TextDecoration, select_body_leading,
};
pub use tokens::split_list;
pub use units::{Color, Pt};
