//! The site's light-scheme and dark-scheme variants of the theme colours.

use crate::style::{
    BLACK, Color, WHITE, brighten_color, compute_contrast, ensure_contrast, mix_colors, mix_until_contrast,
    select_text_color,
};

/// The backgrounds in `templates/site/styles/` on which coloured text has the least contrast.
pub(super) const DARKEST_LIGHT_BACKGROUND: Color = Color::from_rgb(0xe6, 0xdf, 0xd2);
pub(super) const LIGHTEST_DARK_BACKGROUND: Color = Color::from_rgb(0x40, 0x38, 0x30);

/// The CSS properties that make `color` the accent of an element.
pub(super) fn format_accent_properties(color: Color) -> String {
    let on_light = ensure_contrast(color, DARKEST_LIGHT_BACKGROUND);
    // Scaling up first preserves saturation: mixing with white alone turns a deep red to grey pink.
    let on_dark = ensure_contrast(mix_colors(brighten_color(color), WHITE, 0.3), LIGHTEST_DARK_BACKGROUND);
    let on_fill = select_text_color(color);
    format!("--accent:light-dark({on_light},{on_dark});--fill:{color};--on-fill:{on_fill}")
}

/// `tint`, lightened until every text colour of the light scheme is legible on it.
pub(super) fn compute_light_tint(tint: Color) -> Color {
    mix_until_contrast(tint, WHITE, BLACK, compute_contrast(DARKEST_LIGHT_BACKGROUND, BLACK))
}

/// If `tint` needs light text: `tint`, darkened until every text colour of the dark scheme is legible on it.
pub(super) fn compute_dark_tint(tint: Color) -> Option<Color> {
    let min_contrast = compute_contrast(LIGHTEST_DARK_BACKGROUND, WHITE);
    (select_text_color(tint) == WHITE).then(|| mix_until_contrast(tint, BLACK, WHITE, min_contrast))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::style::MIN_CONTRAST;

    #[test]
    fn accent_meets_min_contrast_on_every_tint() {
        let colors = [
            BLACK,
            WHITE,
            Color::from_rgb(255, 230, 0),
            Color::from_rgb(0, 0, 128),
            Color::from_rgb(0, 150, 150),
            Color::from_rgb(99, 99, 99),
        ];
        for (accent, tint) in colors.into_iter().flat_map(|accent| colors.map(|tint| (accent, tint))) {
            let css = format_accent_properties(accent);
            let css_colors: Vec<Color> =
                css.match_indices('#').map(|(offset, _)| css[offset..offset + 7].parse().unwrap()).collect();
            let [on_light, on_dark, fill, on_fill] = css_colors[..] else { panic!("{css}") };
            let dark_tint = compute_dark_tint(tint).unwrap_or(LIGHTEST_DARK_BACKGROUND);
            for (text, background) in
                [(on_light, compute_light_tint(tint)), (on_dark, dark_tint), (on_fill, fill)]
            {
                assert!(compute_contrast(text, background) >= MIN_CONTRAST, "{text} on {background}");
            }
        }
    }
}
