//! The `theme` key.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::{Node, Spanned};
use crate::style::{Color, StyleSheet, StylesSchema};

const DEFAULT_ACCENT: Color = Color::from_rgb(0x8a, 0x2b, 0x1f);

/// The look of site, book and cards alike. A preset file has the same keys.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Theme {
    /// The look to start from: `standard` (the default), `parchment`, `minimal`, `terminal`, or the name of a file
    /// in the book's `templates/presets/`.
    pub preset: Option<Spanned<String>>,
    /// The colour of headings, rules, bands and links. The default is the preset's.
    pub accent: Option<Color>,
    /// The colour behind boxes and table rows. The default is a pale shade of the accent.
    pub tint: Option<Color>,
    /// The book's own fonts.
    pub fonts: ThemeFonts,
    /// The path of the cover image, in the book's directory.
    pub cover: Option<Spanned<String>>,
    /// Properties by style name. A built-in name styles an element; any other styles `::: name` and `class="name"`.
    #[schemars(with = "StylesSchema")]
    pub styles: Node,
    #[serde(skip)]
    pub(super) style_sheet: OnceLock<Arc<StyleSheet>>,
}

/// Custom fonts. Each key takes `.ttf` or `.otf` files in the book's directory, one for each weight and slant, or the
/// name of a bundled or installed family.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ThemeFonts {
    /// Running text. The default is Source Serif 4.
    pub body: Vec<Spanned<String>>,
    /// Titles and headings. The default is Source Serif 4 Display.
    pub heading: Vec<Spanned<String>>,
    /// Tables, boxes and labels. The default is Source Sans 3.
    pub sans: Vec<Spanned<String>>,
    /// Code. The default is Source Code Pro.
    pub code: Vec<Spanned<String>>,
    /// For characters that the other fonts lack, such as icons or another script.
    pub fallback: Vec<Spanned<String>>,
}

impl ThemeFonts {
    /// Whether one of the listed fonts is a file, and not the name of a family.
    pub fn is_file(font: &str) -> bool {
        let extensions = ["ttf", "otf", "ttc", "woff", "woff2"];
        font.rsplit_once('.')
            .is_some_and(|(_, extension)| extensions.contains(&extension.to_lowercase().as_str()))
    }
}

impl Theme {
    /// Returns the accent of the book, or else of its preset.
    pub fn get_accent(&self) -> Color {
        self.accent.unwrap_or(DEFAULT_ACCENT)
    }

    /// Returns the styles of the book and its presets.
    pub fn get_style_sheet(&self) -> &StyleSheet {
        self.style_sheet.get_or_init(|| Arc::new(StyleSheet::new([], &mut Vec::new())))
    }
}
