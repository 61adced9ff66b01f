//! A static font, or one instance of a variable font.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::string::StringId;
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};
use subsetter::GlyphRemapper;

use super::EmbeddingPermissions;
use super::glyph_image::GlyphImage;
use super::variations::{FontInstance, list_instances};
use crate::style::BLACK;
use crate::style::Color;
use crate::typeset::unicode::is_visible;

type FontData = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// One weight and slant of a typeface.
pub struct Font {
    data: FontData,
    /// Its index in a collection; otherwise 0.
    pub index: u32,
    /// The name of its family.
    pub family: String,
    /// Its PostScript name.
    pub name: String,
    /// The number of design units per em.
    pub units_per_em: f32,
    /// 400 is regular and 700 is bold.
    pub weight: u16,
    /// Whether it is italic or oblique.
    pub is_italic: bool,
    /// What its licence allows a document to do with it.
    pub permissions: EmbeddingPermissions,
    /// User-space axis coordinates. Empty for a static font.
    variations: Vec<(Tag, f32)>,
    /// Whether it has a `COLR`, `CBDT` or `sbix` table.
    pub(in crate::typeset) has_color_glyphs: bool,
    /// Whether it has outlines that a PDF can embed.
    pub(super) has_outlines: bool,
    pub(in crate::typeset) shaping_font: harfrust::Font,
    /// Indexed by glyph: whether [`Self::can_draw_glyph`] has already returned true.
    drawable_glyphs: Box<[AtomicBool]>,
    pub(super) glyph_images: Mutex<FxHashMap<(u16, Color), Option<GlyphImage>>>,
}

impl Font {
    /// The styles in font `index` of `data`, with any `opsz` axis set to `optical_size` points.
    /// Empty if the font is malformed or has no printable glyph format.
    pub(super) fn load_instances(data: FontData, index: u32, optical_size: f32) -> Vec<Arc<Self>> {
        let Ok(tables) = FontRef::from_index((*data).as_ref(), index) else { return Vec::new() };
        let instances = list_instances(&tables, optical_size).into_iter();
        instances.filter_map(|instance| Self::new(&data, &tables, index, instance)).map(Arc::new).collect()
    }

    fn new(data: &FontData, tables: &FontRef, index: u32, instance: FontInstance) -> Option<Self> {
        let FontInstance { variations, weight, is_italic } = instance;
        let read_name = |id| Some(tables.localized_strings(id).english_or_first()?.to_string());
        let family = read_name(StringId::TYPOGRAPHIC_FAMILY_NAME)
            .or_else(|| read_name(StringId::FAMILY_NAME))
            .unwrap_or_default();
        // The `name` table describes only the default instance of a variable font.
        let default_name = read_name(StringId::POSTSCRIPT_NAME).unwrap_or_default();
        let name = if variations.is_empty() {
            default_name
        } else {
            let style = match (weight >= super::MIN_BOLD_WEIGHT, is_italic) {
                (false, false) => "Regular",
                (false, true) => "Italic",
                (true, false) => "Bold",
                (true, true) => "BoldItalic",
            };
            format!("{}-{style}", default_name.split('-').next().unwrap_or_default())
        };
        let shaping_font =
            harfrust::Font::new(data.clone(), index)?.instance_builder().variations(&variations).build();
        let font = Self {
            data: data.clone(),
            index,
            family,
            name,
            units_per_em: tables.head().ok()?.units_per_em().max(16).into(),
            weight,
            is_italic,
            permissions: EmbeddingPermissions::from_font(tables),
            variations,
            has_color_glyphs: tables.colr().is_ok() || tables.cbdt().is_ok() || tables.sbix().is_ok(),
            has_outlines: tables.outline_glyphs().format().is_some(),
            drawable_glyphs: (0..shaping_font.num_glyphs()).map(|_| AtomicBool::new(false)).collect(),
            shaping_font,
            glyph_images: Mutex::default(),
        };
        Some(font)
    }

    /// The bytes of the font file.
    pub fn data(&self) -> &[u8] {
        (*self.data).as_ref()
    }

    /// Its tables, for outlines and metrics.
    pub fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(self.data(), self.index).expect("the font data was validated in `load_instances`")
    }

    /// The normalised axis coordinates of this instance.
    pub fn location(&self) -> LocationRef<'_> {
        LocationRef::new(self.shaping_font.normalized_coords())
    }

    /// The glyph for a character.
    pub fn find_glyph(&self, character: char) -> Option<u16> {
        let glyph = self.shaping_font.charmap().map_unicode(character)?;
        u16::try_from(glyph.to_u32()).ok().filter(|&glyph| glyph != 0)
    }

    /// The advance width of `glyph` in whole font units, as a subset stores it.
    pub fn get_advance(&self, glyph: GlyphId) -> f32 {
        let metrics = self.tables().glyph_metrics(Size::unscaled(), self.location());
        metrics.advance_width(glyph).unwrap_or_default().round()
    }

    /// Builds a static font file of this instance that contains only `glyphs`.
    pub fn subset_glyphs(&self, glyphs: &GlyphRemapper) -> Result<Vec<u8>, subsetter::Error> {
        let variations: Vec<_> = self
            .variations
            .iter()
            .map(|(tag, value)| (subsetter::Tag::new(&tag.to_be_bytes()), *value))
            .collect();
        subsetter::subset_with_variations(self.data(), self.index, &variations, glyphs)
    }

    /// Whether the writers support the format of its glyphs.
    pub(super) fn is_printable(&self) -> bool {
        if self.has_outlines {
            self.subset_glyphs(&GlyphRemapper::new()).is_ok()
        } else {
            self.has_color_glyphs
        }
    }

    /// Whether `glyph` prints anything. False for empty and malformed glyphs, and for those only in an `SVG ` table.
    pub(in crate::typeset) fn can_draw_glyph(&self, glyph: u16) -> bool {
        let Some(is_known_drawable) = self.drawable_glyphs.get(usize::from(glyph)) else { return false };
        if is_known_drawable.load(Ordering::Relaxed) {
            return true;
        }
        let is_drawable = match self.is_color_glyph(glyph) {
            true => self.render_glyph(glyph, BLACK).is_some(),
            false => self.build_outline(glyph.into()).is_some(),
        };
        is_known_drawable.store(is_drawable, Ordering::Relaxed);
        is_drawable
    }

    /// Whether it has a glyph for `character`, and that glyph is not empty if the character is visible.
    pub(in crate::typeset) fn can_draw_character(&self, character: char) -> bool {
        self.find_glyph(character).is_some_and(|glyph| !is_visible(character) || self.can_draw_glyph(glyph))
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
