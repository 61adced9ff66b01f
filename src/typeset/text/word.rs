//! A shaped word.

use std::sync::{Arc, OnceLock};

use ecow::EcoString;

use crate::typeset::Font;

pub(super) const SOFT_HYPHEN: char = '\u{ad}';

/// Characters that are shaped together in one font. Lengths are in ems, so a word is valid at every font size.
#[derive(Debug, Clone)]
pub struct Word {
    /// The font.
    pub font: Arc<Font>,
    /// The source text.
    pub text: EcoString,
    /// The glyphs, from left to right.
    pub glyphs: Box<[Glyph]>,
    /// The sum of the advances.
    pub width: f32,
    /// Whether it has a colour glyph, and is therefore printed as images.
    pub(super) is_image: bool,
    pub(super) issue: Option<GlyphIssue>,
    pub(super) hyphenation_points: OnceLock<Box<[WordPosition]>>,
}

/// One glyph of a word. Lengths are in ems.
#[derive(Debug, Clone, Copy)]
pub struct Glyph {
    /// Its index in the font.
    pub id: u16,
    /// The byte offset of its characters in the word's text.
    pub cluster: u32,
    /// The distance to the origin of the next glyph.
    pub advance: f32,
    /// The rightward offset.
    pub x_offset: f32,
    /// The upward offset.
    pub y_offset: f32,
}

/// A problem with a word's first character that must be reported as a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum GlyphIssue {
    Missing(char),
    Nonprinting(char),
    Installed(char),
    RightToLeft(char),
}

/// A position inside a word.
#[derive(Debug, Clone, Copy)]
pub(super) struct WordPosition {
    /// In bytes.
    pub(super) offset: usize,
    /// The width of the preceding text, in ems.
    pub(super) x: f32,
}

impl Word {
    /// Iterates over each glyph with its source text. In a multi-glyph cluster, the last glyph gets the text.
    pub fn iter_glyph_texts(&self) -> impl Iterator<Item = (&Glyph, &str)> {
        let ends = self.glyphs.iter().skip(1).map(|glyph| glyph.cluster as usize).chain([self.text.len()]);
        let get_cluster_text =
            |glyph: &Glyph, end| self.text.get(glyph.cluster as usize..end).unwrap_or_default();
        self.glyphs.iter().zip(ends).map(move |(glyph, end)| (glyph, get_cluster_text(glyph, end)))
    }

    /// Returns the positions of the soft hyphens, or else those that the patterns of `language` allow.
    pub(super) fn find_hyphenation_points(&self, language: Option<hypher::Lang>) -> &[WordPosition] {
        self.hyphenation_points.get_or_init(|| {
            let text = self.text.as_str();
            if text.contains(SOFT_HYPHEN) {
                let offsets = text.match_indices(SOFT_HYPHEN).map(|(offset, _)| offset);
                return offsets
                    .filter(|&offset| offset > 0 && offset + 2 < text.len())
                    .map(|offset| self.compute_position(offset))
                    .collect();
            }
            let rest = text.trim_start_matches(|c: char| !c.is_alphanumeric());
            let letters = &rest[..rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len())];
            // Abbreviations, dice and identifiers such as `hit_points` are not hyphenated.
            let is_plain_word = letters.chars().skip(1).all(|c| !c.is_uppercase())
                && !rest[letters.len()..].contains(|c: char| c.is_numeric() || c == '_');
            let Some(language) = language.filter(|_| is_plain_word && (6..=45).contains(&letters.len()))
            else {
                return Box::default();
            };
            let (min_prefix_len, min_suffix_len) = language.bounds();
            let mut offset = text.len() - rest.len();
            let mut positions: Vec<_> =
                hypher::hyphenate_bounded(letters, language, min_prefix_len.max(2), min_suffix_len.max(3))
                    .map(|syllable| {
                        offset += syllable.len();
                        self.compute_position(offset)
                    })
                    .collect();
            positions.pop();
            positions.into()
        })
    }

    /// The position at `offset`. Inside a ligature, it is an estimate.
    fn compute_position(&self, offset: usize) -> WordPosition {
        let compute_partial_advance = |(glyph, text): (&Glyph, &str)| {
            let prefix_len = offset.saturating_sub(glyph.cluster as usize) as f32;
            glyph.advance * (prefix_len / text.len().max(1) as f32).min(1.0)
        };
        WordPosition { offset, x: self.iter_glyph_texts().map(compute_partial_advance).sum() }
    }

    /// Iterates over the boundaries between glyph clusters.
    pub(super) fn iter_cluster_boundaries(&self) -> impl Iterator<Item = WordPosition> {
        let mut x = 0.0;
        self.glyphs.windows(2).filter_map(move |pair| {
            x += pair[0].advance;
            (pair[0].cluster < pair[1].cluster)
                .then_some(WordPosition { offset: pair[1].cluster as usize, x })
        })
    }
}
