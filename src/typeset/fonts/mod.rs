//! Font selection for each character: theme fonts first, then bundled fonts, then system fonts.

mod colr;
mod embedding;
mod font;
mod glyph_image;
mod input;
mod installed;
mod outline;
mod variations;

use std::sync::{Arc, OnceLock};

pub use crate::style::FontFamily;
pub use embedding::EmbeddingPermissions;
pub use font::Font;
pub use input::InputFont;
pub use variations::find_italic_variation;

use self::installed::SystemFonts;
use crate::book::settings::ThemeFonts;
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::image::BAD_ARTWORK;
use crate::resolve::Book;
use crate::source::Span;
use crate::style::{LetterCase, list_family_files, list_preset_families};

/// The lowest weight that is distinguishable from regular text.
const MIN_BOLD_WEIGHT: u16 = 550;

/// The `opsz` coordinates of variable fonts, in points. They are fixed, since one shaped word serves every size.
const TEXT_OPTICAL_SIZE: f32 = 12.0;
const HEADING_OPTICAL_SIZE: f32 = 24.0;

/// A family, a variant and OpenType features, which together determine a word's glyphs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FontFace {
    /// The family.
    pub family: FontFamily,
    /// Whether it is bold.
    pub is_bold: bool,
    /// Whether it is italic.
    pub is_italic: bool,
    /// Whether lower-case letters become small capitals, with extra tracking.
    pub is_small_caps: bool,
    /// Whether all digits have the same width.
    pub is_tabular: bool,
    /// Whether digits are as tall as capitals, even if the font's default ones are not.
    pub is_lining: bool,
    /// The case in which letters are drawn. The text that a reader copies is unchanged.
    pub case: LetterCase,
    /// The extra space after each letter, in thousandths of an em.
    pub letter_spacing: i16,
}

macro_rules! bundled {
    ($($family:expr => $name:literal,)*) => {
        &[$(($family, include_bytes!(concat!("../../../templates/fonts/", $name, ".ttf")))),*]
    };
}

/// The bundled fonts, each with the family that it serves, in the order of fallback.
static BUNDLED_FONTS: &[(Option<FontFamily>, &[u8])] = bundled![
    Some(FontFamily::Body) => "SourceSerif4-Regular",
    Some(FontFamily::Body) => "SourceSerif4-It",
    Some(FontFamily::Body) => "SourceSerif4-Bold",
    Some(FontFamily::Body) => "SourceSerif4-BoldIt",
    Some(FontFamily::Sans) => "SourceSans3-Regular",
    Some(FontFamily::Sans) => "SourceSans3-It",
    Some(FontFamily::Sans) => "SourceSans3-Bold",
    Some(FontFamily::Sans) => "SourceSans3-BoldIt",
    Some(FontFamily::Heading) => "SourceSerif4Display-Bold",
    None => "NotoSansSymbols2-Regular",
    None => "NotoSansSymbols-Regular",
    None => "NotoSansMath-Regular",
    Some(FontFamily::Code) => "SourceCodePro-Regular",
];

/// Every font that a book may use.
pub(super) struct FontLibrary {
    /// The theme's fonts, each with its family; `None` for a fallback.
    theme_fonts: Vec<(Option<FontFamily>, Arc<Font>)>,
    bundled: Vec<(Option<FontFamily>, Arc<Font>)>,
    installed: OnceLock<SystemFonts>,
    language: String,
}

impl FontLibrary {
    pub(super) fn load(book: &Book, language: &str, findings: &mut Vec<Finding>) -> Self {
        let bundled = BUNDLED_FONTS.iter().flat_map(|&(family, data)| {
            Font::load_instances(Arc::new(data), 0, TEXT_OPTICAL_SIZE)
                .into_iter()
                .map(move |font| (family, font))
        });
        let mut fonts = Self {
            theme_fonts: Vec::new(),
            bundled: bundled.collect(),
            installed: OnceLock::new(),
            language: language.to_owned(),
        };
        let theme = &book.settings.theme.fonts;
        let lists = [
            (Some(FontFamily::Body), &theme.body),
            (Some(FontFamily::Heading), &theme.heading),
            (Some(FontFamily::Sans), &theme.sans),
            (Some(FontFamily::Code), &theme.code),
            (None, &theme.fallback),
        ];
        let custom_lists = (0..=u16::MAX).zip(&book.settings.theme.get_style_sheet().custom_fonts);
        let custom_lists = custom_lists.map(|(index, names)| (Some(FontFamily::Custom(index)), &names[..]));
        for (family, names) in
            lists.into_iter().map(|(family, names)| (family, &names[..])).chain(custom_lists)
        {
            let optical_size =
                if family == Some(FontFamily::Heading) { HEADING_OPTICAL_SIZE } else { TEXT_OPTICAL_SIZE };
            for name in names {
                match fonts.load_by_name(book, name, name.span, optical_size) {
                    Ok(matches) => fonts.theme_fonts.extend(matches.into_iter().map(|font| (family, font))),
                    Err(finding) => findings.push(finding),
                }
            }
        }
        fonts
    }

    /// Loads `name`, which is either a font file in the book directory or a family name.
    fn load_by_name(
        &self,
        book: &Book,
        name: &str,
        span: Span,
        optical_size: f32,
    ) -> Result<Vec<Arc<Font>>, Finding> {
        if ThemeFonts::is_file(name) {
            let create_read_finding = |error| Finding::from_read_error(name, &error, span, &book.sources);
            let data = book.directory.read_bytes(name).map_err(create_read_finding)?;
            let instances = Font::load_instances(Arc::new(data), 0, optical_size);
            let font = instances.first().filter(|font| font.is_printable()).ok_or_else(|| {
                BAD_ARTWORK.create_finding(
                    span,
                    format!("{name} is not a TrueType or OpenType font that can be printed"),
                )
            })?;
            font.permissions.require_embedding(name, span)?;
            return Ok(instances);
        }
        let bundled = self.bundled.iter().map(|(_, font)| font);
        let mut matches: Vec<_> =
            bundled.clone().filter(|font| font.family.eq_ignore_ascii_case(name)).cloned().collect();
        if matches.is_empty() {
            let load_file = |(_, data)| Font::load_instances(Arc::new(data), 0, optical_size);
            matches = list_family_files(name).flat_map(load_file).collect();
        }
        if matches.is_empty() {
            matches = self.get_system_fonts().load_family(name);
        }
        if matches.is_empty() {
            let family_names =
                bundled.map(|font| font.family.as_str()).chain(self.get_system_fonts().families());
            let family_names = family_names.map(String::from).chain(list_preset_families());
            let finding =
                UNKNOWN_NAME.create_finding(span, format!("no font called `{name}` is bundled or installed"));
            return Err(finding
                .with_help("add its .ttf or .otf files to the book directory, and list their paths")
                .with_suggestion(name, family_names));
        }
        matches.iter().try_for_each(|font| font.permissions.require_embedding(name, span))?;
        Ok(matches)
    }

    fn get_system_fonts(&self) -> &SystemFonts {
        self.installed.get_or_init(|| SystemFonts::load(&self.language))
    }

    /// Returns the theme and bundled fonts in the fallback order for `face`.
    pub(super) fn build_fallback_stack(&self, face: FontFace) -> Vec<Arc<Font>> {
        let filter_by_family = |fonts: &[(Option<FontFamily>, Arc<Font>)], family| -> Vec<Arc<Font>> {
            fonts.iter().filter(|font| font.0 == family).map(|font| font.1.clone()).collect()
        };
        let sort_by_distance = |mut fonts: Vec<Arc<Font>>| {
            fonts.sort_by_key(|font| compute_style_distance(face, font.weight, font.is_italic));
            fonts
        };
        let mut theme_fonts = sort_by_distance(filter_by_family(&self.theme_fonts, Some(face.family)));
        let mut bundled = sort_by_distance(filter_by_family(&self.bundled, Some(face.family)));
        // Emphasis must be visible, so a text family without an italic or a bold falls back to the next font.
        if matches!(face.family, FontFamily::Body | FontFamily::Sans) {
            theme_fonts.retain(|font| {
                (font.is_italic || !face.is_italic) && (font.weight >= MIN_BOLD_WEIGHT || !face.is_bold)
            });
        } else if face.family == FontFamily::Heading && face.is_italic {
            bundled.clear();
        }
        let other_fonts = [Some(FontFamily::Body), Some(FontFamily::Sans), None, Some(FontFamily::Code)];
        let other_fonts = other_fonts.map(|family| sort_by_distance(filter_by_family(&self.bundled, family)));
        let fallback = sort_by_distance(filter_by_family(&self.theme_fonts, None));
        theme_fonts
            .into_iter()
            .chain(bundled)
            .chain(fallback)
            .chain(other_fonts.into_iter().flatten())
            .collect()
    }

    /// Returns the system font closest to `face` among those that can draw `character` and allow embedding.
    pub(super) fn find_system_font(&self, character: char, face: FontFace) -> Option<Arc<Font>> {
        self.get_system_fonts().find_font_for_character(character, face)
    }
}

/// Returns how much `weight` and `is_italic` differ from `face`; 0 is an exact match.
fn compute_style_distance(face: FontFace, weight: u16, is_italic: bool) -> u16 {
    weight.abs_diff(if face.is_bold { 700 } else { 400 }) + if is_italic == face.is_italic { 0 } else { 1000 }
}
