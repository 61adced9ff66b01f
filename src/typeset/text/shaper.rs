//! Shaping text word by word, with a cache.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ecow::EcoString;
use harfrust::{Buffer, BufferFlags, Direction, Feature, Script, ShapeOptions, ShapePlan, ShaperFont, Tag};
use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;
use icu_segmenter::LineSegmenter;
use icu_segmenter::options::LineBreakOptions;
use rustc_hash::FxHashMap;

use super::quotes;
use super::word::{Glyph, GlyphIssue, SOFT_HYPHEN, Word};
use crate::locale::Locale;
use crate::style::LetterCase;
use crate::typeset::fonts::FontLibrary;
use crate::typeset::unicode::{
    is_combining_mark, is_control_or_private_use, is_default_ignorable, is_emoji_modifier, is_right_to_left,
    is_visible,
};
use crate::typeset::{Font, FontFace, FontFamily};

/// The extra space between small capitals, in ems.
const TRACKING: f32 = 0.03;

/// Printed instead of a character that no font can draw.
const PLACEHOLDER: char = '◊';

const ZERO_WIDTH_JOINER: char = '\u{200d}';
const EMOJI_PRESENTATION_SELECTOR: char = '\u{fe0f}';
const COMBINING_KEYCAP: char = '\u{20e3}';
/// Only fonts that support emoji sequences have this character.
const LIGHT_SKIN_TONE: char = '\u{1f3fb}';

/// The test that a font must pass to be selected for a character.
#[derive(Clone, Copy, PartialEq)]
enum GlyphCoverage {
    /// The font maps the character. Icon fonts map letters to empty glyphs, and draw only their ligatures.
    Mapped,
    /// The font maps the character to a glyph that prints something.
    Drawable,
}

/// A substring that is shaped in one font.
struct FontRun {
    range: Range<usize>,
    font: Arc<Font>,
    issue: Option<GlyphIssue>,
}

impl FontRun {
    fn is_placeholder(&self) -> bool {
        matches!(self.issue, Some(GlyphIssue::Missing(_) | GlyphIssue::Nonprinting(_)))
    }
}

/// One word of a token, and whether a line may break after it.
pub(super) struct ShapedPart {
    pub(super) word: Arc<Word>,
    pub(super) is_breakable: bool,
}

/// A script, and whether small capitals are enabled.
type ShapePlanKey = (Option<Script>, bool);

/// The shaped tokens, fonts and shape plans of one face.
struct ShapingCache {
    face: FontFace,
    fallback_fonts: Vec<Arc<Font>>,
    tokens: FxHashMap<EcoString, Range<usize>>,
    system_fonts: FxHashMap<char, Option<Arc<Font>>>,
    plans: Vec<(Arc<Font>, ShapePlanKey, ShapePlan)>,
    space_width: f32,
}

/// The index of a face's cache in a [`Shaper`].
#[derive(Debug, Clone, Copy)]
pub(super) struct ShapingCacheId(usize);

pub(in crate::typeset) struct Shaper {
    fonts: Arc<FontLibrary>,
    language: Option<harfrust::Language>,
    language_id: LanguageIdentifier,
    pub(super) patterns: Option<hypher::Lang>,
    quotes: [char; 2],
    caches: Vec<ShapingCache>,
    parts: Vec<ShapedPart>,
    buffer: Buffer,
}

impl Shaper {
    pub(in crate::typeset) fn new(fonts: Arc<FontLibrary>, locale: Locale) -> Self {
        let language = locale.language();
        Self {
            fonts,
            language: harfrust::Language::new(language.as_str()),
            language_id: language.into(),
            patterns: language.as_str().as_bytes().try_into().ok().and_then(hypher::Lang::from_iso),
            quotes: locale.load_quotes(),
            caches: Vec::new(),
            parts: Vec::new(),
            buffer: Buffer::new(),
        }
    }

    pub(super) fn get_cache_id(&mut self, face: FontFace) -> ShapingCacheId {
        if let Some(index) = self.caches.iter().position(|cache| cache.face == face) {
            return ShapingCacheId(index);
        }
        let cache_id = ShapingCacheId(self.caches.len());
        self.caches.push(ShapingCache {
            face,
            fallback_fonts: self.fonts.build_fallback_stack(face),
            tokens: FxHashMap::default(),
            system_fonts: FxHashMap::default(),
            plans: Vec::new(),
            space_width: 0.0,
        });
        self.caches[cache_id.0].space_width = self.measure_token(" ", cache_id);
        cache_id
    }

    /// The width of a space, in ems.
    pub(super) fn get_space_width(&self, cache_id: ShapingCacheId) -> f32 {
        self.caches[cache_id.0].space_width
    }

    /// The width of a token, in ems.
    pub(super) fn measure_token(&mut self, text: &str, cache_id: ShapingCacheId) -> f32 {
        self.shape_token(text, cache_id).iter().map(|part| part.word.width).sum()
    }

    /// Shapes `text`, the token between two spaces. It is split at font changes and line break opportunities.
    pub(super) fn shape_token(&mut self, text: &str, cache_id: ShapingCacheId) -> &[ShapedPart] {
        if let Some(range) = self.caches[cache_id.0].tokens.get(text) {
            return &self.parts[range.clone()];
        }
        let first_part_index = self.parts.len();
        let mut start = 0;
        for end in find_break_offsets(text) {
            self.shape_segment(&text[start..end], cache_id, GlyphCoverage::Mapped);
            if let Some(last) = self.parts[first_part_index..].last_mut() {
                last.is_breakable = end < text.len();
            }
            start = end;
        }
        self.caches[cache_id.0].tokens.insert(text.into(), first_part_index..self.parts.len());
        &self.parts[first_part_index..]
    }

    /// Shapes `text` and appends its words to `self.parts`. Runs with an empty glyph are retried in other fonts.
    fn shape_segment(&mut self, text: &str, cache_id: ShapingCacheId, coverage: GlyphCoverage) {
        for run in self.split_font_runs(text, cache_id, coverage) {
            let run_text = &text[run.range.clone()];
            if run.is_placeholder() {
                self.push_placeholder(run.issue, cache_id);
                continue;
            }
            let word = self.shape_word(run_text, run.font, run.issue, cache_id);
            let drawable_count =
                word.glyphs.iter().filter(|glyph| word.font.can_draw_glyph(glyph.id)).count();
            let has_empty_glyph = drawable_count < word.glyphs.len().max(1);
            match has_empty_glyph.then(|| run_text.chars().find(|&character| is_visible(character))).flatten()
            {
                Some(_) if coverage == GlyphCoverage::Mapped => {
                    self.shape_segment(run_text, cache_id, GlyphCoverage::Drawable)
                }
                // A partly empty word is valid here: some ligatures are one wide glyph after empty spacers.
                Some(character) if drawable_count == 0 => {
                    self.push_placeholder(Some(GlyphIssue::Missing(character)), cache_id)
                }
                _ => self.parts.push(ShapedPart { word: Arc::new(word), is_breakable: false }),
            }
        }
    }

    fn push_placeholder(&mut self, issue: Option<GlyphIssue>, cache_id: ShapingCacheId) {
        let (font, _) = self.select_font(PLACEHOLDER, cache_id, GlyphCoverage::Drawable);
        let word = self.shape_word(PLACEHOLDER.encode_utf8(&mut [0; 4]), font, issue, cache_id);
        self.parts.push(ShapedPart { word: Arc::new(word), is_breakable: false });
    }

    fn split_font_runs(
        &mut self,
        text: &str,
        cache_id: ShapingCacheId,
        coverage: GlyphCoverage,
    ) -> Vec<FontRun> {
        let mut runs: Vec<FontRun> = Vec::new();
        for (offset, character) in text.char_indices() {
            let end = offset + character.len_utf8();
            let mut previous = runs.last_mut().filter(|run| !run.is_placeholder());
            if let Some(run) = &mut previous {
                let is_joined = run.font.has_color_glyphs && text[..offset].ends_with(ZERO_WIDTH_JOINER);
                if is_default_ignorable(character)
                    || (is_joined || is_combining_mark(character)) && run.font.find_glyph(character).is_some()
                {
                    run.range.end = end;
                    continue;
                }
            }
            // A keycap, or an emoji with a skin tone or joined to another, needs one font for all its parts.
            let starts_sequence =
                text[end..].trim_start_matches(EMOJI_PRESENTATION_SELECTOR).starts_with(|next| {
                    matches!(next, ZERO_WIDTH_JOINER | COMBINING_KEYCAP) || is_emoji_modifier(next)
                });
            let (font, issue) = (starts_sequence && !character.is_alphabetic())
                .then(|| self.select_emoji_font(character, cache_id, coverage))
                .flatten()
                .unwrap_or_else(|| self.select_font(character, cache_id, coverage));
            let next = FontRun { range: offset..end, font, issue };
            let can_extend = |run: &&mut FontRun| {
                !next.is_placeholder()
                    && Arc::ptr_eq(&run.font, &next.font)
                    && run.issue.is_some() == issue.is_some()
            };
            match previous.filter(can_extend) {
                Some(run) => run.range.end = end,
                None => runs.push(next),
            }
        }
        runs
    }

    /// A font that has `character` and supports emoji sequences.
    fn select_emoji_font(
        &mut self,
        character: char,
        cache_id: ShapingCacheId,
        coverage: GlyphCoverage,
    ) -> Option<(Arc<Font>, Option<GlyphIssue>)> {
        let fallback_fonts = &self.caches[cache_id.0].fallback_fonts;
        if let Some(font) =
            fallback_fonts.iter().find(|font| font.has_color_glyphs && font.find_glyph(character).is_some())
        {
            return Some((font.clone(), None));
        }
        let (font, issue) = self.select_font(LIGHT_SKIN_TONE, cache_id, coverage);
        (matches!(issue, None | Some(GlyphIssue::Installed(_))) && font.find_glyph(character).is_some())
            .then_some((font, issue))
    }

    /// The first font that covers `character`. With `GlyphIssue::Missing` or `GlyphIssue::Nonprinting`, the font is unused.
    fn select_font(
        &mut self,
        character: char,
        cache_id: ShapingCacheId,
        coverage: GlyphCoverage,
    ) -> (Arc<Font>, Option<GlyphIssue>) {
        let ShapingCache { fallback_fonts, system_fonts, face, .. } = &mut self.caches[cache_id.0];
        // harfrust removes default ignorables, and derives every kind of space from U+0020.
        let lookup_char =
            if is_default_ignorable(character) || character.is_whitespace() { ' ' } else { character };
        let is_covered = |font: &&Arc<Font>| match coverage {
            GlyphCoverage::Mapped => font.find_glyph(lookup_char).is_some(),
            GlyphCoverage::Drawable => font.can_draw_character(lookup_char),
        };
        let direction_issue = is_right_to_left(character).then_some(GlyphIssue::RightToLeft(character));
        if let Some(font) = fallback_fonts.iter().find(is_covered).filter(|_| !character.is_control()) {
            return (font.clone(), direction_issue);
        }
        if is_control_or_private_use(character) {
            return (fallback_fonts[0].clone(), Some(GlyphIssue::Nonprinting(character)));
        }
        match system_fonts.entry(character).or_insert_with(|| self.fonts.find_system_font(character, *face)) {
            Some(font) => (font.clone(), direction_issue.or(Some(GlyphIssue::Installed(character)))),
            None => (fallback_fonts[0].clone(), Some(GlyphIssue::Missing(character))),
        }
    }

    fn shape_word(
        &mut self,
        text: &str,
        font: Arc<Font>,
        issue: Option<GlyphIssue>,
        cache_id: ShapingCacheId,
    ) -> Word {
        let ShapingCache { face, plans, .. } = &mut self.caches[cache_id.0];
        let buffer = &mut self.buffer;
        buffer.clear();
        for (offset, character) in text.char_indices() {
            let substitute =
                Some(quotes::substitute_quote(text, offset, character, self.quotes)).filter(|&substitute| {
                    substitute != character
                        && face.family != FontFamily::Code
                        && font.find_glyph(substitute).is_some()
                });
            let character = substitute.unwrap_or(character);
            let converted = convert_case(character, face.case, &self.language_id)
                .filter(|converted| converted.chars().all(|character| font.find_glyph(character).is_some()));
            match converted {
                Some(converted) => {
                    converted.chars().for_each(|character| buffer.push(character.into(), offset as u32))
                }
                None => buffer.push(character.into(), offset as u32),
            }
        }
        buffer.set_direction(Direction::LeftToRight);
        buffer.set_language(self.language.clone());
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        buffer.guess_segment_properties();
        let script = buffer.script();
        // Standalone digits keep their full height next to small capitals.
        let small_caps = face.is_small_caps && text.contains(char::is_alphabetic);
        let features = build_features(FontFace { is_small_caps: small_caps, ..*face });
        let cached_plan_index =
            plans.iter().position(|plan| Arc::ptr_eq(&plan.0, &font) && plan.1 == (script, small_caps));
        let plan_index = cached_plan_index.unwrap_or_else(|| {
            let plan = ShapePlan::new(
                &font.shaping_font,
                Direction::LeftToRight,
                script,
                self.language.as_ref(),
                &features,
            );
            plans.push((font.clone(), (script, small_caps), plan));
            plans.len() - 1
        });
        let options = ShapeOptions::new().plan(Some(&plans[plan_index].2)).features(&features);
        let is_shaped = harfrust::shape(&ShaperFont::new(&font.shaping_font), buffer, options).is_ok();
        let tracking =
            if face.is_small_caps { TRACKING } else { 0.0 } + f32::from(face.letter_spacing) / 1000.0;
        let to_ems = |units: i32| units as f32 / font.units_per_em;
        let glyphs: Box<[Glyph]> = (buffer.glyph_infos().iter().zip(buffer.glyph_positions()))
            .filter(|(info, _)| is_shaped && info.glyph_id != 0)
            .map(|(info, position)| Glyph {
                id: info.glyph_id as u16,
                cluster: info.cluster,
                advance: to_ems(position.x_advance) + if position.x_advance == 0 { 0.0 } else { tracking },
                x_offset: to_ems(position.x_offset),
                y_offset: to_ems(position.y_offset),
            })
            .collect();
        let width = glyphs.iter().map(|glyph| glyph.advance).sum();
        let is_image = glyphs.iter().any(|glyph| font.is_color_glyph(glyph.id));
        Word { font, text: text.into(), glyphs, width, is_image, issue, hyphenation_points: OnceLock::new() }
    }
}

/// Returns `character` in `case`, or `None` if `case` changes nothing.
fn convert_case(character: char, case: LetterCase, language: &LanguageIdentifier) -> Option<String> {
    let buffer = &mut [0; 4];
    match case {
        LetterCase::Unchanged => None,
        LetterCase::Upper => {
            Some(CaseMapper::new().uppercase_to_string(character.encode_utf8(buffer), language).into())
        }
        LetterCase::Lower => {
            Some(CaseMapper::new().lowercase_to_string(character.encode_utf8(buffer), language).into())
        }
    }
}

fn build_features(face: FontFace) -> Vec<Feature> {
    let digit_feature = if face.is_tabular { b"tnum" } else { b"pnum" };
    // A ligature would keep its letters together while the others are spaced.
    let is_spaced = face.is_small_caps || face.letter_spacing > 20;
    let optional_features =
        [(b"smcp", 1, face.is_small_caps), (b"liga", 0, is_spaced), (b"lnum", 1, face.is_lining)];
    (optional_features.into_iter().filter_map(|(tag, value, is_set)| is_set.then_some((tag, value))))
        .chain([(digit_feature, 1)])
        .map(|(tag, value)| Feature::new(Tag::new(tag), value, ..))
        .collect()
}

/// Returns the offsets of the line break opportunities in `text`, which has no spaces, including `text.len()`.
pub(super) fn find_break_offsets(text: &str) -> Vec<usize> {
    let trimmed_text = text.trim_matches(|c: char| c.is_ascii_punctuation());
    if trimmed_text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return vec![text.len()];
    }
    let is_allowed = |&offset: &usize| {
        let (prefix, suffix) = text.split_at(offset);
        let mut preceding_chars = prefix.chars().rev();
        let (last, second_last) = (preceding_chars.next(), preceding_chars.next());
        let is_at_operator =
            last.is_some_and(|c| "-–−/+×".contains(c)) || suffix.starts_with(['+', '−', '×']);
        // Ranges, fractions, sums and short prefixes such as `d-` or `5-` are not split.
        let is_numeric = suffix.starts_with(|c: char| c.is_numeric() || "+−×".contains(c))
            || second_last.is_none_or(char::is_numeric);
        let has_short_side = preceding_chars.next().is_none() || suffix.chars().nth(2).is_none();
        suffix.is_empty()
            || !(prefix.is_empty()
                || last == Some(SOFT_HYPHEN)
                || suffix.starts_with('—')
                || is_at_operator && (is_numeric || has_short_side))
    };
    LineSegmenter::new_for_non_complex_scripts(LineBreakOptions::default())
        .segment_str(text)
        .filter(is_allowed)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::find_break_offsets;

    #[test]
    fn ranges_and_dice_have_no_break_inside() {
        for token in ["3–5", "01-97", "2d6+1", "1d4−1", "(3d8+12)", "1/2", "d6×10", "30/120"] {
            assert_eq!(find_break_offsets(token), [token.len()], "{token}");
        }
        assert_eq!(find_break_offsets("long-range"), [5, 10]);
        assert_eq!(find_break_offsets("日本語。"), [3, 6, 12]);
    }
}
