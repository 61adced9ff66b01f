//! Selects the font that a PDF reader uses for text typed into form fields.

use std::sync::Arc;

use icu_locale::exemplar_chars::ExemplarCharacters;
use icu_locale_core::subtags::{Language, language};
use icu_locale_core::{DataLocale, LanguageIdentifier};
use indexmap::IndexSet;

use super::{Font, FontFace, FontFamily, FontLibrary};
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::source::Span;
use crate::typeset::codes::create_installed_font_finding;

/// Players' names are not limited to the book's language. Together, these languages use the common Latin,
/// Greek and Cyrillic letters, which are a third of the bundled font.
const NAME_LANGUAGES: [Language; 15] = [
    language!("az"),
    language!("cs"),
    language!("el"),
    language!("hr"),
    language!("hu"),
    language!("kk"),
    language!("lt"),
    language!("lv"),
    language!("pl"),
    language!("ro"),
    language!("ru"),
    language!("sk"),
    language!("sr"),
    language!("uk"),
    language!("vi"),
];

/// Characters that game sheets need besides Latin-1.
const SYMBOLS: &str = "İŒœ€−–—…•‘’“”←↑→↓✓";

/// The font of a form's text fields.
#[derive(Debug)]
pub struct InputFont {
    /// A field has exactly one font, with no fallback.
    pub font: Arc<Font>,
    /// The characters to embed. Where several share a glyph, the first takes priority.
    pub characters: Vec<char>,
}

impl FontLibrary {
    /// The font and the character set for forms in `language`. Findings point at `span`.
    pub(in crate::typeset) fn select_input_font(
        &self,
        language: &LanguageIdentifier,
        span: Span,
        findings: &mut Vec<Finding>,
    ) -> InputFont {
        let locale = DataLocale::from(language);
        let letters = list_letters(&locale);
        let mut font = self.select_listed_font(&letters);
        // An author's subset font may omit rare letters, such as most of the 11,172 Hangul syllables.
        let covers_language = |font: &Font| count_covered(font, &letters) * 5 >= letters.len();
        if !covers_language(&font)
            && let Some(&missing) = letters.iter().rfind(|&&letter| font.find_glyph(letter).is_none())
        {
            match self
                .find_system_font(missing, SANS)
                .filter(|candidate| is_editable(candidate) && covers_language(candidate))
            {
                Some(installed) => {
                    findings.push(create_installed_font_finding(&installed, span));
                    font = installed;
                }
                None => {
                    let message = format!(
                        "form fields cannot show letters such as {missing}: no font that allows editing covers the language `{language}`"
                    );
                    let help = "list a font for it under `theme.fonts.fallback` in book.yaml";
                    findings.push(OMITTED_CONTENT.create_finding(span, message).with_help(help));
                }
            }
        }

        let mut characters: IndexSet<char> = (' '..='~').chain(letters).collect();
        characters.extend(
            NAME_LANGUAGES
                .iter()
                .flat_map(|&language| list_letters(&LanguageIdentifier::from(language).into())),
        );
        let other_sets = [
            ExemplarCharacters::try_new_auxiliary(&locale),
            ExemplarCharacters::try_new_punctuation(&locale),
            ExemplarCharacters::try_new_numbers(&locale),
        ];
        characters.extend(
            other_sets.iter().flatten().flat_map(|set| set.code_points().iter_chars()).flat_map(list_cases),
        );
        characters.extend(('¡'..='ÿ').chain(SYMBOLS.chars()));
        InputFont {
            characters: characters
                .into_iter()
                .filter(|&character| font.can_draw_character(character))
                .collect(),
            font,
        }
    }

    /// The bundled or theme font that has the most of `letters`. The bundled sans-serif font wins a tie.
    fn select_listed_font(&self, letters: &[char]) -> Arc<Font> {
        let bundled = self.bundled.iter().filter(|(family, _)| *family == Some(FontFamily::Sans));
        let candidates = bundled
            .map(|(_, font)| font.clone())
            .chain(self.build_fallback_stack(SANS))
            .chain(self.build_fallback_stack(FontFace::default()));
        let best = candidates
            .filter(|font| is_editable(font))
            .min_by_key(|font| letters.len() - count_covered(font, letters));
        best.expect("the bundled fonts allow editing")
    }
}

const SANS: FontFace = FontFace {
    family: FontFamily::Sans,
    is_bold: false,
    is_italic: false,
    is_small_caps: false,
    is_tabular: false,
    is_lining: false,
    case: crate::style::LetterCase::Unchanged,
    letter_spacing: 0,
};

fn is_editable(font: &Font) -> bool {
    font.permissions.allows_editing() && !font.has_color_glyphs
}

fn count_covered(font: &Font, letters: &[char]) -> usize {
    letters.iter().filter(|&&letter| font.find_glyph(letter).is_some()).count()
}

/// The letters that CLDR lists for `locale`, in both cases.
fn list_letters(locale: &DataLocale) -> Vec<char> {
    let exemplars = ExemplarCharacters::try_new_main(locale);
    exemplars.iter().flat_map(|set| set.code_points().iter_chars()).flat_map(list_cases).collect()
}

fn list_cases(character: char) -> impl Iterator<Item = char> {
    character.to_uppercase().filter(move |&uppercase| uppercase != character).chain([character])
}
