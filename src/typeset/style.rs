//! The inherited style of text.

use super::{FontFace, FontFamily, Size};
use crate::book::settings::{Edition, Settings};
use crate::document::{Align, StyleOverrides};
use crate::style::{BLACK, Color, LengthContext, Pt, TextDecoration, WHITE, ensure_contrast};

/// The style of text. Blocks inherit it and derive their spacing from it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextStyle {
    /// The font and its features.
    pub face: FontFace,
    /// The font size.
    pub size: Pt,
    /// The lower bound on scaled font sizes, such as those of tables and small print.
    pub min_size: Pt,
    /// The distance between baselines, as a multiple of the size.
    pub leading: f32,
    /// The text color.
    pub color: Color,
    /// The background color.
    pub background: Color,
    /// The colour of the page or card.
    pub paper: Color,
    /// Whether the text is over an image, so that `background` is unknown and colours are used as they are given.
    pub is_over_art: bool,
    /// Whether the background is the fill of a band, where headings and links use the text color.
    pub is_on_band: bool,
    /// The colour of headings, rules and bands.
    pub accent: Color,
    /// The alignment of lines that are narrower than the available width.
    pub align: Align,
    /// Whether lines are justified. Ignored in narrow columns.
    pub is_justified: bool,
    /// Whether optional hyphenation is enabled. A word wider than a line is always split.
    pub is_hyphenated: bool,
    /// Whether internal links are followed by their page number.
    pub has_page_references: bool,
    /// Whether headings and spacing are reduced, as inside a box or on a card.
    pub is_compact: bool,
    /// The line under or through the text.
    pub decoration: TextDecoration,
    /// The indent of a paragraph that follows another, in ems.
    pub indent: f32,
    /// The space between paragraphs in ems, indexed by `is_compact`.
    pub paragraph_spacing: [f32; 2],
    /// The size of the page or card, which `vw`, `vh` and `vmin` refer to.
    pub viewport: Size,
}

impl TextStyle {
    /// Returns the style before any property applies.
    pub(super) fn new(size: Pt, accent: Color, viewport: Size) -> Self {
        Self {
            face: FontFace::default(),
            size,
            min_size: Pt::ZERO,
            leading: 1.25,
            color: BLACK,
            background: WHITE,
            paper: WHITE,
            is_over_art: false,
            is_on_band: false,
            accent,
            align: Align::Left,
            is_justified: false,
            is_hyphenated: false,
            has_page_references: false,
            is_compact: true,
            decoration: TextDecoration::None,
            indent: 0.0,
            paragraph_spacing: [0.0; 2],
            viewport,
        }
    }

    /// Returns what relative lengths refer to in this style, inside `parent` and a container of `width`.
    pub fn create_length_context(&self, parent: &Self, width: Pt) -> LengthContext {
        let viewport = [self.viewport.width, self.viewport.height];
        LengthContext {
            em: self.size,
            parent_em: parent.size,
            percent_basis: width,
            container_width: width,
            viewport,
        }
    }

    /// The height of one line.
    pub fn line_height(&self) -> Pt {
        self.size * self.leading
    }

    /// The offset from the top of a line to its baseline.
    pub fn baseline_offset(&self) -> Pt {
        self.line_height() / 2.0 + self.size * 0.29
    }

    /// The space between paragraphs.
    pub fn paragraph_gap(&self) -> Pt {
        self.size * self.paragraph_spacing[usize::from(self.is_compact)]
    }

    /// Returns this style with its size multiplied by `factor`.
    pub fn with_scale(self, factor: f32) -> Self {
        Self { size: self.scale_size(self.size, factor), ..self }
    }

    /// Returns `size * factor`, without shrinking below `min_size`.
    pub fn scale_size(&self, size: Pt, factor: f32) -> Pt {
        (size * factor).max(self.min_size.min(size))
    }

    /// Returns this style with the font family `family`.
    pub fn with_family(self, family: FontFamily) -> Self {
        Self { face: FontFace { family, ..self.face }, ..self }
    }

    /// This style in bold.
    pub fn with_bold(self) -> Self {
        Self { face: FontFace { is_bold: true, ..self.face }, ..self }
    }

    /// Returns this style with the text color `color`.
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Returns this style with its background as the colour of the page or card.
    pub fn with_paper(self) -> Self {
        Self { paper: self.background, ..self }
    }

    /// The colour of headings, links and list markers: the accent, adjusted to contrast with the background.
    pub fn select_accent_color(&self) -> Color {
        if self.is_on_band { self.color } else { ensure_contrast(self.accent, self.background) }
    }

    /// Returns this style with justification and hyphenation disabled.
    pub fn without_justification(self) -> Self {
        Self { is_justified: false, is_hyphenated: false, ..self }
    }

    /// Returns this style with `align`, and with justification and hyphenation disabled.
    pub fn with_align(self, align: Align) -> Self {
        Self { align, ..self.without_justification() }
    }

    /// Returns this style with a template element's `overrides` applied.
    pub fn with_overrides(self, overrides: &StyleOverrides) -> Self {
        let style = overrides.align.map_or(self, |align| self.with_align(align));
        let size = style.scale_size(style.size, overrides.scale.unwrap_or(1.0)).max(Pt(1.0)).min(Pt(1000.0));
        Self { size, accent: overrides.color.unwrap_or(style.accent), ..style }
    }
}

/// The colours of one edition.
#[derive(Debug, Clone, Copy)]
pub struct Palette {
    /// Whether color fills are replaced by rules.
    pub saves_ink: bool,
    /// The theme's accent.
    pub accent: Color,
}

impl Palette {
    pub(super) fn new(settings: &Settings) -> Self {
        let saves_ink = matches!(settings.page.edition, Edition::InkSaving | Edition::Booklet);
        Self { saves_ink, accent: settings.theme.get_accent() }
    }

    /// Returns the fill of a band for `accent`, or `None` if `saves_ink` is true.
    pub fn select_band_fill(&self, accent: Color) -> Option<Color> {
        (!self.saves_ink).then_some(accent)
    }
}
