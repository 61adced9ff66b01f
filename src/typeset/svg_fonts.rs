//! Selects fonts for the text in an SVG.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use resvg::usvg::{self, FontKey};

use super::fonts::{Font, FontFace, FontFamily, FontLibrary};
use crate::image::SvgFonts;

/// Resolves the fonts of one SVG. A family that the book does not have maps to the most similar bundled family, so
/// the output is independent of the host.
pub(super) struct SvgFontResolver {
    fonts: Arc<FontLibrary>,
    usage: Mutex<FontUsage>,
}

/// The queries and results of an [`SvgFontResolver`].
#[derive(Default)]
pub(super) struct FontUsage {
    /// Indexed by [`FontKey`].
    selected_fonts: Vec<Arc<Font>>,
    /// The fonts that are tried in order, for each `font-family` value, weight and slant.
    stacks: Vec<(FontQuery, Arc<[Arc<Font>]>)>,
    pub(super) missing_characters: BTreeSet<char>,
    pub(super) installed_families: BTreeSet<String>,
}

#[derive(Clone, PartialEq)]
struct FontQuery {
    /// A lower-case CSS `font-family` value.
    families: String,
    face: FontFace,
}

impl FontQuery {
    fn new(families: &str, is_bold: bool, is_italic: bool) -> Self {
        let families = families.to_lowercase();
        let contains_any = |words: &[&str]| words.iter().any(|word| families.contains(word));
        let family = match () {
            _ if contains_any(&["mono", "courier", "code"]) => FontFamily::Code,
            _ if contains_any(&["serif", "times", "georgia"]) && !contains_any(&["sans"]) => FontFamily::Body,
            _ => FontFamily::Sans,
        };
        Self { families, face: FontFace { family, is_bold, is_italic, ..FontFace::default() } }
    }

    fn from_usvg(font: &usvg::Font) -> Self {
        let families: Vec<_> = font.families().iter().map(ToString::to_string).collect();
        Self::new(&families.join(","), font.weight() >= 600, font.style() != usvg::FontStyle::Normal)
    }
}

impl SvgFontResolver {
    pub(super) fn new(fonts: Arc<FontLibrary>) -> Self {
        Self { fonts, usage: Mutex::default() }
    }

    pub(super) fn lock_usage(&self) -> MutexGuard<'_, FontUsage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the fallback order for `query`: the fonts that it names, the bundled fonts, then the other theme
    /// fonts.
    fn get_stack(&self, query: &FontQuery) -> Arc<[Arc<Font>]> {
        let mut usage = self.lock_usage();
        if let Some((_, stack)) = usage.stacks.iter().find(|(cached, _)| cached == query) {
            return stack.clone();
        }
        let families =
            [query.face.family, FontFamily::Body, FontFamily::Heading, FontFamily::Sans, FontFamily::Code];
        let mut stack: Vec<_> = families
            .iter()
            .flat_map(|&family| self.fonts.build_fallback_stack(FontFace { family, ..query.face }))
            .collect();
        stack.sort_by_cached_key(|font| {
            let is_named = |name: &str| name.trim_matches([' ', '"', '\'']) == font.family.to_lowercase();
            (
                query.families.split(',').position(is_named).unwrap_or(usize::MAX),
                !font.family.starts_with("Source "),
            )
        });
        let stack: Arc<[_]> = stack.into();
        usage.stacks.push((query.clone(), stack.clone()));
        stack
    }

    fn find_font(&self, character: char, query: &FontQuery) -> Option<Arc<Font>> {
        let stack = self.get_stack(query);
        stack.iter().find(|font| font.can_draw_character(character)).cloned().or_else(|| {
            let font = self.fonts.find_system_font(character, query.face)?;
            self.lock_usage().installed_families.insert(font.family.clone());
            Some(font)
        })
    }

    fn get_key(&self, font: &Arc<Font>) -> FontKey {
        let fonts = &mut self.lock_usage().selected_fonts;
        let index = fonts.iter().position(|selected| Arc::ptr_eq(selected, font)).unwrap_or_else(|| {
            fonts.push(font.clone());
            fonts.len() - 1
        });
        FontKey(index as u64)
    }
}

impl usvg::FontResolver for SvgFontResolver {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(self.get_key(self.get_stack(&FontQuery::from_usvg(font)).first()?))
    }

    fn select_fallback(&self, character: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        let fallback = self.find_font(character, &FontQuery::from_usvg(font));
        if fallback.is_none() {
            self.lock_usage().missing_characters.insert(character);
        }
        Some(self.get_key(&fallback?))
    }

    fn load(&self, key: FontKey) -> Option<usvg::FontData> {
        let font = self.lock_usage().selected_fonts.get(key.0 as usize)?.clone();
        let index = font.index;
        Some(usvg::FontData::new(FontBytes(font), index))
    }
}

impl SvgFonts for SvgFontResolver {
    fn measure_text(&self, text: &str, families: &str, is_bold: bool, is_italic: bool) -> f64 {
        let query = FontQuery::new(families, is_bold, is_italic);
        let get_advance = |character| {
            let font = self.find_font(character, &query)?;
            Some(f64::from(font.get_advance(font.find_glyph(character)?.into()) / font.units_per_em))
        };
        text.chars().filter_map(get_advance).sum()
    }
}

impl fmt::Debug for SvgFontResolver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SvgFontResolver").finish_non_exhaustive()
    }
}

struct FontBytes(Arc<Font>);

impl AsRef<[u8]> for FontBytes {
    fn as_ref(&self) -> &[u8] {
        self.0.data()
    }
}
