//! Assigns glyph codes, and encodes each word as the operands of a `TJ` operator.

use std::sync::Arc;

use ecow::EcoString;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::font_subset::FontSubset;
use super::syntax::TokenWriter;
use crate::typeset::{InputFont, Word};

/// The resource name of the font that all text fields share.
pub(super) const INPUT_FONT_NAME: &str = "Input";

/// The font subsets and encoded words of one PDF.
pub(super) struct FontEncoder {
    subsets: Vec<FontSubset>,
    input_font: Option<FontSubset>,
    /// Keyed by the address of the word, which is stable because the pages own a reference to it.
    encoded_words: FxHashMap<usize, EncodedWord>,
    /// The operands of all the words.
    operands: Vec<u8>,
}

/// A word as a fragment of a `TJ` array that starts and ends inside an open string. The fields are narrow because
/// cache misses dominate the lookup of each word.
#[derive(Clone, Copy)]
pub(super) struct EncodedWord {
    pub(super) font_index: u16,
    start: u32,
    end: u32,
    /// The total advance, in thousandths of an em.
    pub(super) advance: f32,
    /// Whether the `ToUnicode` mapping of the glyphs differs from the text of the word, or a glyph has a vertical
    /// offset.
    pub(super) needs_actual_text: bool,
}

impl FontEncoder {
    /// Assigns codes to the glyphs of `words` in order of first occurrence.
    pub(super) fn new(words: Vec<&Arc<Word>>, input_font: Option<&InputFont>) -> Self {
        let mut fonts = Self {
            subsets: Vec::new(),
            input_font: input_font.map(FontSubset::from_input_font),
            encoded_words: FxHashMap::with_capacity_and_hasher(words.len() / 2, FxBuildHasher),
            operands: Vec::new(),
        };
        for word in words {
            let address = Arc::as_ptr(word).addr();
            if !fonts.encoded_words.contains_key(&address) {
                let encoded = fonts.encode_word(word);
                fonts.encoded_words.insert(address, encoded);
            }
        }
        fonts
    }

    fn encode_word(&mut self, word: &Word) -> EncodedWord {
        let font_index =
            self.subsets.iter().position(|subset| Arc::ptr_eq(&subset.font, &word.font)).unwrap_or_else(
                || {
                    self.subsets.push(FontSubset::new(word.font.clone()));
                    self.subsets.len() - 1
                },
            );
        let (subset, output) = (&mut self.subsets[font_index], &mut self.operands);
        let (start, mut needs_actual_text) =
            (output.len(), word.glyphs.first().is_some_and(|glyph| glyph.cluster > 0));
        // `text_position` is the PDF reader's position, in thousandths of an em. `x` is the shaped position of the
        // next glyph, in ems.
        let (mut text_position, mut x) = (0.0, 0.0);
        for (glyph, text) in word.iter_glyph_texts() {
            let code = subset.add_glyph(glyph.id);
            let (advance, mapped_text) = &mut subset.glyphs[usize::from(code)];
            if mapped_text.is_empty() {
                // Prefer the character that the font maps to this glyph over the full cluster text.
                // With `text_transform`, that character is in the other case.
                let other_cases = text
                    .chars()
                    .flat_map(|character| character.to_uppercase().chain(character.to_lowercase()));
                let cmap_character = text
                    .chars()
                    .chain(other_cases)
                    .find(|&character| word.font.find_glyph(character) == Some(glyph.id));
                *mapped_text = cmap_character.map_or_else(
                    || text.trim_matches(['\u{ad}', '\u{2060}', '\u{feff}']).into(),
                    EcoString::from,
                );
            }
            needs_actual_text |= mapped_text != text || text.is_empty() || glyph.y_offset != 0.0;
            text_position += write_position_adjustment(output, (x + glyph.x_offset) * 1000.0 - text_position);
            push_code(output, code);
            text_position += *advance;
            x += glyph.advance;
        }
        EncodedWord {
            font_index: font_index as u16,
            start: start as u32,
            end: output.len() as u32,
            advance: text_position,
            needs_actual_text,
        }
    }

    pub(super) fn get_encoded_word(&self, word: &Arc<Word>) -> (EncodedWord, &[u8]) {
        let encoded = self.encoded_words[&Arc::as_ptr(word).addr()];
        (encoded, &self.operands[encoded.start as usize..encoded.end as usize])
    }

    /// Returns the code and advance of `glyph`, which must already be in the subset at `font_index`.
    pub(super) fn get_glyph(&self, font_index: usize, glyph: u16) -> (u16, f32) {
        let code = self.subsets[font_index].codes_by_glyph[usize::from(glyph)];
        (code, self.subsets[font_index].glyphs[usize::from(code)].0)
    }

    /// Returns the code and advance of the space glyph of the subset at `font_index`.
    pub(super) fn get_space_glyph(&self, font_index: usize) -> Option<(u16, f32)> {
        let subset = &self.subsets[font_index];
        subset.space_code.map(|code| (code, subset.glyphs[usize::from(code)].0))
    }

    /// Returns each subset with its resource name.
    pub(super) fn list_subsets(&self) -> Vec<(String, &FontSubset)> {
        let page_fonts = self.subsets.iter().enumerate().map(|(index, subset)| (format!("F{index}"), subset));
        page_fonts.chain(self.input_font.iter().map(|subset| (INPUT_FONT_NAME.to_owned(), subset))).collect()
    }
}

/// Appends a glyph's code to an open string.
pub(super) fn push_code(output: &mut Vec<u8>, code: u16) {
    for byte in code.to_be_bytes() {
        match byte {
            b'(' | b')' | b'\\' => output.extend([b'\\', byte]),
            b'\r' => output.extend(b"\\r"),
            _ => output.push(byte),
        }
    }
}

/// Writes a `TJ` adjustment, inside an open string, that moves the text position right by `distance` thousandths of
/// an em. Returns `distance` rounded to the integer that was applied.
pub(super) fn write_position_adjustment(output: &mut Vec<u8>, distance: f32) -> f32 {
    let distance = (distance + 0.5f32.copysign(distance)) as i64;
    if distance != 0 {
        output.write_raw(")").write_integer(-distance).pop();
        output.push(b'(');
    }
    distance as f32
}
