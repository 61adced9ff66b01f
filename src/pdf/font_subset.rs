//! The glyphs of one font that a PDF uses. printpdf embeds the subset, but does not create it.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ecow::EcoString;
use printpdf::{Codepoint, FontMetrics, ParsedFont, PdfFontMetricsStub};
use rustc_hash::FxHasher;
use skrifa::MetadataProvider;
use skrifa::instance::Size;
use skrifa::raw::TableProvider;
use subsetter::GlyphRemapper;

use crate::typeset::{Font, InputFont};

/// The units per em of PDF glyph space.
const GLYPH_SPACE_UNITS: u16 = 1000;

/// The used glyphs of one font. The code of a glyph is its glyph ID in the subset.
pub(super) struct FontSubset {
    pub(super) font: Arc<Font>,
    remapper: GlyphRemapper,
    /// Indexed by the glyph ID in `font`. An unused glyph has code 0.
    pub(super) codes_by_glyph: Vec<u16>,
    /// Indexed by code: the advance in glyph space, and the text for the `ToUnicode` map.
    pub(super) glyphs: Vec<(f32, EcoString)>,
    pub(super) space_code: Option<u16>,
}

impl FontSubset {
    pub(super) fn new(font: Arc<Font>) -> Self {
        let mut subset = Self {
            font,
            remapper: GlyphRemapper::new(),
            codes_by_glyph: Vec::new(),
            glyphs: vec![(0.0, EcoString::new())],
            space_code: None,
        };
        subset.space_code = subset.add_character(' ');
        subset
    }

    /// Creates the subset for text fields. PDF readers find the code of an input character by inverting the
    /// `ToUnicode` map of this subset.
    pub(super) fn from_input_font(input_font: &InputFont) -> Self {
        let mut subset = Self::new(input_font.font.clone());
        for &character in &input_font.characters {
            subset.add_character(character);
        }
        subset
    }

    /// Returns the code of `glyph`, assigning the next one on first use.
    pub(super) fn add_glyph(&mut self, glyph: u16) -> u16 {
        let index = usize::from(glyph);
        if self.codes_by_glyph.len() <= index {
            self.codes_by_glyph.resize(index + 1, 0);
        }
        if self.codes_by_glyph[index] == 0 && glyph != 0 {
            self.codes_by_glyph[index] = self.remapper.remap(glyph);
            let advance = self.font.get_advance(glyph.into()) * f32::from(GLYPH_SPACE_UNITS);
            self.glyphs.push((advance / self.font.units_per_em, EcoString::new()));
        }
        self.codes_by_glyph[index]
    }

    /// Returns the code of `character`. Where characters share a glyph, it maps to the first one added.
    fn add_character(&mut self, character: char) -> Option<u16> {
        let code = self.add_glyph(self.font.find_glyph(character)?);
        let (_, text) = &mut self.glyphs[usize::from(code)];
        if text.is_empty() {
            text.push(character);
        }
        Some(code)
    }

    /// Returns each code with its text, from which printpdf writes the `ToUnicode` map.
    pub(super) fn list_codepoints(&self) -> Vec<Codepoint> {
        let create_codepoint = |(code, (_, text)): (u16, &(f32, EcoString))| {
            // A glyph without text occurs only inside an `ActualText` span, but PDF/UA requires a mapping.
            let text = if text.is_empty() && code != 0 { "\u{200b}" } else { text };
            Codepoint::with_cid(code, 0.0, text.to_owned())
        };
        (0..=u16::MAX).zip(&self.glyphs).map(create_codepoint).collect()
    }

    /// Returns the font program of the subset, and the metrics from which printpdf writes the font descriptor.
    pub(super) fn to_parsed_font(&self) -> ParsedFont {
        let metrics = self.font.tables().metrics(Size::new(GLYPH_SPACE_UNITS.into()), self.font.location());
        let bounds = metrics.bounds.unwrap_or_default();
        let (run, rise) = (-metrics.italic_angle).to_radians().sin_cos();
        ParsedFont {
            pdf_font_metrics: PdfFontMetricsStub {
                units_per_em: GLYPH_SPACE_UNITS,
                x_min: bounds.x_min.floor() as i16,
                y_min: bounds.y_min.floor() as i16,
                x_max: bounds.x_max.ceil() as i16,
                y_max: bounds.y_max.ceil() as i16,
                caret_slope_rise: (rise * f32::from(GLYPH_SPACE_UNITS)) as i16,
                caret_slope_run: (run * f32::from(GLYPH_SPACE_UNITS)) as i16,
                us_weight_class: self.font.weight,
            },
            ..ParsedFont::with_glyph_data(
                self.create_font_program(),
                0,
                Some(self.create_font_name()),
                BTreeMap::new(),
                BTreeMap::new(),
                GLYPH_SPACE_UNITS,
                measure_letter_extents(&self.font),
            )
        }
    }

    fn create_font_program(&self) -> Vec<u8> {
        let mut remapper = self.remapper.clone();
        if !self.font.permissions.allows_subsetting() {
            for glyph in 0..self.font.tables().maxp().map_or(0, |table| table.num_glyphs()) {
                remapper.remap(glyph);
            }
        }
        // The typesetter accepts only fonts that can be subset.
        self.font.subset_glyphs(&remapper).unwrap_or_default()
    }

    /// Returns the font name, prefixed with the six-letter subset tag.
    fn create_font_name(&self) -> String {
        let mut hasher = FxHasher::default();
        (&self.font.name, &self.codes_by_glyph).hash(&mut hasher);
        let tag: String =
            hasher.finish().to_le_bytes()[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect();
        format!("{tag}+{}", self.font.name.replace(|character: char| !character.is_ascii_graphic(), ""))
    }
}

/// Returns the ascent of `d` and the descent of `p`, in glyph space. The metrics declared by `font` include line
/// spacing, which makes the selection highlights of adjacent lines overlap.
fn measure_letter_extents(font: &Font) -> FontMetrics {
    let tables = font.tables();
    let glyph_metrics = tables.glyph_metrics(Size::new(GLYPH_SPACE_UNITS.into()), font.location());
    let get_bounds = |letter| font.find_glyph(letter).and_then(|glyph| glyph_metrics.bounds(glyph.into()));
    let is_cjk = tables.os2().is_ok() && font.find_glyph('一').is_some();
    let (ascent, descent) = match (get_bounds('d'), get_bounds('p')) {
        _ if is_cjk => (880, -120),
        (Some(ascender), Some(descender)) => (ascender.y_max.round() as i16, descender.y_min.round() as i16),
        _ => (750, -220),
    };
    FontMetrics { ascent, descent }
}
