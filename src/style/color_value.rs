//! Colours that are derived from the accent, the paper or the surrounding text.

use std::sync::Arc;

use super::cmyk::parse_cmyk;
use super::tokens::{parse_number, split_function, split_list, split_words, strip_quotes};
use super::{BLACK, Color, WHITE, compute_contrast, ensure_contrast, mix_colors, select_text_color};
use crate::image::ImageAsset;

/// A background whose contrast with the paper exceeds this has a `tint` of its own.
const MAX_TINTED_CONTRAST: f32 = 2.0;

/// A colour and its opacity, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rgba(pub Color, pub f32);

impl Rgba {
    /// Returns the mean colour and opacity of `image`.
    pub fn from_image(image: &ImageAsset) -> Option<Self> {
        image
            .compute_mean_color()
            .map(|([red, green, blue], alpha)| Self(Color::from_rgb(red, green, blue), alpha))
    }

    /// Returns the opaque colour that results from painting this one over `backdrop`.
    pub fn composite_over(self, backdrop: Color) -> Color {
        mix_colors(backdrop, self.0, self.1)
    }
}

/// A colour as a style gives it.
#[derive(Debug, Clone, PartialEq)]
pub enum ColorValue {
    /// Any CSS colour.
    Literal(Rgba),
    /// `accent`.
    Accent,
    /// `tint`: the background of boxes.
    Tint,
    /// `paper`: the colour of the page or card.
    Paper,
    /// `background`: the colour directly behind the element.
    Background,
    /// `currentcolor`: the text colour.
    Text,
    /// `color-mix(first, second 30%)`, with the second colour's share.
    Mix(Arc<[ColorValue; 2]>, f32),
    /// `legible(color, background)`: the nearest shade with enough contrast.
    Legible(Arc<[ColorValue; 2]>),
    /// `contrast-color(background)`: black or white.
    Contrast(Arc<ColorValue>),
}

/// The colours that keywords refer to.
#[derive(Debug, Clone, Copy)]
pub struct ColorContext {
    /// The element's accent.
    pub accent: Color,
    /// `theme.tint`, if it is set and `accent` is the theme's.
    pub tint: Option<Color>,
    /// The colour of the page or card.
    pub paper: Color,
    /// The colour directly behind the element.
    pub background: Color,
    /// The text colour.
    pub text: Color,
}

impl ColorContext {
    /// Returns the colours of black text on a white page.
    pub fn on_white(accent: Color, tint: Option<Color>) -> Self {
        Self { accent, tint, paper: WHITE, background: WHITE, text: BLACK }
    }

    fn compute_tint(&self) -> Color {
        let Color { red, blue, .. } = self.accent;
        // A tint of the paper would clash with a plate that is much lighter or darker, such as a label on a tile.
        if compute_contrast(self.paper, self.background) > MAX_TINTED_CONTRAST
            && self.tint != Some(self.background)
        {
            return mix_colors(self.background, self.accent, 0.055);
        }
        self.tint.unwrap_or_else(|| match self.paper {
            // A warm base colour would desaturate a cool accent.
            WHITE if red >= blue => mix_colors(Color::from_rgb(0xfb, 0xf8, 0xf0), self.accent, 0.055),
            WHITE => mix_colors(Color::from_rgb(0xfa, 0xfc, 0xfd), self.accent, 0.055),
            paper => mix_colors(paper, self.accent, 0.08),
        })
    }
}

impl ColorValue {
    /// Evaluates the colour.
    pub fn resolve(&self, context: &ColorContext) -> Rgba {
        let resolve_opaque = |value: &Self| value.resolve(context).composite_over(context.background);
        let color = match self {
            Self::Literal(rgba) => return *rgba,
            Self::Accent => context.accent,
            Self::Tint => context.compute_tint(),
            Self::Paper => context.paper,
            Self::Background => context.background,
            Self::Text => context.text,
            Self::Mix(colors, ratio) => {
                let [first, second] = colors.each_ref().map(|color| color.resolve(context));
                // Premultiplied, as in CSS, so that mixing with `transparent` changes only the opacity.
                let alpha = first.1 + (second.1 - first.1) * ratio;
                let share = if alpha > 0.0 { second.1 * ratio / alpha } else { 0.0 };
                return Rgba(mix_colors(first.0, second.0, share), alpha);
            }
            Self::Legible(colors) => ensure_contrast(resolve_opaque(&colors[0]), resolve_opaque(&colors[1])),
            Self::Contrast(background) => select_text_color(resolve_opaque(background)),
        };
        Rgba(color, 1.0)
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let text = strip_quotes(text);
        if let Some(result) = parse_cmyk(text) {
            return result.map(|(color, alpha)| Self::Literal(Rgba(color, alpha)));
        }
        let create_error =
            || format!("`{text}` is not a colour; write one such as \"#7a1f1f\", teal or accent");
        let (name, arguments) = split_function(text)
            .map_or((text, Vec::new()), |(name, arguments)| (name, split_list(arguments)));
        Ok(match (name, &arguments[..]) {
            ("accent", []) => Self::Accent,
            ("tint", []) => Self::Tint,
            ("paper", []) => Self::Paper,
            ("background", []) => Self::Background,
            ("currentcolor" | "currentColor", []) => Self::Text,
            ("color-mix", ["in srgb", first, second] | [first, second]) => {
                let [(first, first_share), (second, second_share)] =
                    [Self::parse_with_percentage(first)?, Self::parse_with_percentage(second)?];
                let ratio = match (first_share, second_share) {
                    (Some(first), Some(second)) => second / (first + second).max(f32::EPSILON),
                    (Some(first), None) => 1.0 - first,
                    (None, second) => second.unwrap_or(0.5),
                };
                Self::Mix(Arc::new([first, second]), ratio)
            }
            ("legible", [color]) => Self::Legible(Arc::new([Self::parse(color)?, Self::Background])),
            ("legible", [color, background]) => {
                Self::Legible(Arc::new([Self::parse(color)?, Self::parse(background)?]))
            }
            ("contrast-color", [background]) => Self::Contrast(Arc::new(Self::parse(background)?)),
            _ => {
                let color = csscolorparser::parse(text).map_err(|_| create_error())?;
                let [red, green, blue, alpha] = color.to_rgba8();
                Self::Literal(Rgba(Color::from_rgb(red, green, blue), f32::from(alpha) / 255.0))
            }
        })
    }

    /// Parses `COLOR [PERCENTAGE]`. The percentage is returned as a fraction from 0 to 1.
    pub(super) fn parse_with_percentage(text: &str) -> Result<(Self, Option<f32>), String> {
        let [color, percentage] = split_words(text)[..] else { return Ok((Self::parse(text)?, None)) };
        let number = parse_number(percentage, "%").filter(|number| (0.0..=100.0).contains(number));
        let number = number.ok_or_else(|| format!("expected 0% to 100%, found `{percentage}`"))?;
        Ok((Self::parse(color)?, Some(number / 100.0)))
    }
}
