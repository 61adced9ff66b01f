//! Colour interpolation and WCAG 2 contrast.

use crate::image::{Cmyk, decode_srgb};
use crate::style::Color;

/// `#ffffff`.
pub const WHITE: Color = Color::from_rgb(255, 255, 255);
/// `#000000`.
pub const BLACK: Color = Color::from_rgb(0, 0, 0);

/// The WCAG AA contrast ratio for body text. Either white or black reaches it on every background.
pub const MIN_CONTRAST: f32 = 4.5;

/// Interpolates linearly in sRGB: `ratio` 0 returns `from`, and 1 returns `to`. The inks of a `cmyk(…)` colour are
/// interpolated too, if the other colour has inks or is grey.
pub fn mix_colors(from: Color, to: Color, ratio: f32) -> Color {
    let mix_channel = |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * ratio).round() as u8;
    let get_inks = |color: Color| {
        color
            .cmyk
            .or_else(|| color.is_gray().then(|| Cmyk([0, 0, 0, (f32::from(!color.green) / 2.55) as u8])))
    };
    let cmyk = match from.cmyk.or(to.cmyk).and_then(|_| get_inks(from).zip(get_inks(to))) {
        _ if ratio <= 0.0 => from.cmyk,
        _ if ratio >= 1.0 => to.cmyk,
        inks => inks.map(|(first, second)| {
            Cmyk(std::array::from_fn(|index| mix_channel(first.0[index], second.0[index])))
        }),
    };
    let (red, green) = (mix_channel(from.red, to.red), mix_channel(from.green, to.green));
    Color { red, green, blue: mix_channel(from.blue, to.blue), cmyk }
}

/// Multiplies all channels by one factor from 1 to 3, so that the largest approaches 235. The hue is preserved.
pub fn brighten_color(Color { red, green, blue, .. }: Color) -> Color {
    let gain = (235.0 / f32::from(red.max(green).max(blue).max(1))).clamp(1.0, 3.0);
    let [red, green, blue] = [red, green, blue].map(|channel| (f32::from(channel) * gain) as u8);
    Color::from_rgb(red, green, blue)
}

fn compute_luminance(color: Color) -> f32 {
    let [red, green, blue] = color.to_rgb().map(decode_srgb);
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// The contrast ratio of two colours, from 1 to 21.
pub fn compute_contrast(first: Color, second: Color) -> f32 {
    let [first, second] = [first, second].map(|color| compute_luminance(color) + 0.05);
    first.max(second) / first.min(second)
}

/// White if it reaches [`MIN_CONTRAST`] on `background`, otherwise black.
pub fn select_text_color(background: Color) -> Color {
    if compute_contrast(background, WHITE) >= MIN_CONTRAST { WHITE } else { BLACK }
}

/// Darkens or lightens `color` just enough to reach [`MIN_CONTRAST`] against `other`.
pub fn ensure_contrast(color: Color, other: Color) -> Color {
    // Browsers and contrast checkers round differently.
    const TARGET_CONTRAST: f32 = MIN_CONTRAST + 0.1;
    mix_until_contrast(color, select_text_color(other), other, TARGET_CONTRAST)
}

/// Moves `color` towards `limit` until its contrast with `other` reaches `min_contrast`, or returns `limit`.
pub fn mix_until_contrast(color: Color, limit: Color, other: Color, min_contrast: f32) -> Color {
    const STEP_COUNT: u8 = 25;
    (0..STEP_COUNT)
        .map(|step| mix_colors(color, limit, f32::from(step) / f32::from(STEP_COUNT)))
        .find(|&candidate| compute_contrast(candidate, other) >= min_contrast)
        .unwrap_or(limit)
}

/// A colour for secondary text: `color` moved `ratio` of the way to `background`, as far as contrast allows.
pub fn mute_color(color: Color, background: Color, ratio: f32) -> Color {
    ensure_contrast(mix_colors(color, background, ratio), background)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn contrast_matches_the_wcag_reference_values() {
        assert!((compute_contrast(BLACK, WHITE) - 21.0).abs() < 0.01);
        assert!((compute_contrast(WHITE, Color::from_rgb(0x76, 0x76, 0x76)) - 4.54).abs() < 0.01);
    }

    proptest! {
        #[test]
        fn text_reaches_the_minimum_contrast_on_any_background(text: [u8; 3], background: [u8; 3]) {
            let [text, background] = [text, background].map(|[red, green, blue]| Color::from_rgb(red, green, blue));
            for color in [select_text_color(background), ensure_contrast(text, background)] {
                prop_assert!(compute_contrast(color, background) >= MIN_CONTRAST);
            }
        }
    }
}
