//! Parses `cmyk(…)` and CSS's `device-cmyk(…)`.

use super::Color;
use super::tokens::{parse_number, split_function};
use crate::image::Cmyk;

/// Returns the colour and its opacity from 0 to 1, or `None` if `text` calls neither function.
pub(super) fn parse_cmyk(text: &str) -> Option<Result<(Color, f32), String>> {
    let (name, arguments) = split_function(text.trim())?;
    // The percentage that the number 1 means.
    let unit = match name {
        _ if name.eq_ignore_ascii_case("cmyk") => 1.0,
        _ if name.eq_ignore_ascii_case("device-cmyk") => 100.0,
        _ => return None,
    };
    Some(parse_arguments(arguments, unit).ok_or_else(|| {
        format!("expected four percentages from 0% to 100%, such as `cmyk(0% 50% 100% 10%)`, found `{text}`")
    }))
}

fn parse_arguments(arguments: &str, unit: f32) -> Option<(Color, f32)> {
    let parse_percentage = |text: &str, unit: f32| {
        let percent = parse_number(text, "%").or_else(|| Some(parse_number(text, "")? * unit));
        percent.filter(|percent| (0.0..=100.0).contains(percent))
    };
    let (ink_text, alpha_text) = arguments.split_once('/').unwrap_or((arguments, "1"));
    let words = ink_text.split([',', ' ']).filter(|word| !word.is_empty());
    let percentages: Vec<_> = words.map(|word| parse_percentage(word, unit)).collect::<Option<_>>()?;
    let percentages: [f32; 4] = percentages.try_into().ok()?;
    // `cmyk(0, 0, 0, 1)` means solid black in some programs and 1% in others.
    let largest = percentages.into_iter().fold(0.0, f32::max);
    let is_ambiguous = unit == 1.0 && !ink_text.contains('%') && largest > 0.0 && largest <= 1.0;
    let alpha = parse_percentage(alpha_text.trim(), 100.0)? / 100.0;
    (!is_ambiguous).then(|| (Color::from_cmyk(Cmyk(percentages.map(|percent| percent.round() as u8))), alpha))
}
