//! Selects the instances of a variable font that the typesetter uses.

use skrifa::attribute::Style;
use skrifa::{FontRef, MetadataProvider, Tag};

const WEIGHT_AXIS: Tag = Tag::new(b"wght");
const WIDTH_AXIS: Tag = Tag::new(b"wdth");
const ITALIC_AXIS: Tag = Tag::new(b"ital");
const SLANT_AXIS: Tag = Tag::new(b"slnt");
const OPTICAL_SIZE_AXIS: Tag = Tag::new(b"opsz");

/// The CSS default for `font-style: oblique`. Negative `slnt` values lean to the right.
const OBLIQUE_SLANT: f32 = -14.0;

/// One style that a font file provides.
pub(super) struct FontInstance {
    /// User-space axis coordinates. Empty for a static font.
    pub(super) variations: Vec<(Tag, f32)>,
    pub(super) weight: u16,
    pub(super) is_italic: bool,
}

/// The axis coordinate that turns an upright variable font into its italic, if it has such an axis.
pub fn find_italic_variation(font: &FontRef) -> Option<(Tag, f32)> {
    let axes = font.axes();
    let has_upright =
        |tag| axes.get_by_tag(tag).is_some_and(|axis| (axis.min_value()..=axis.max_value()).contains(&0.0));
    [(ITALIC_AXIS, 1.0), (SLANT_AXIS, OBLIQUE_SLANT)]
        .into_iter()
        .filter(|&(tag, _)| has_upright(tag))
        .find_map(|(tag, value)| clamp_to_axis(font, tag, value).filter(|&(_, clamped)| clamped != 0.0))
}

/// The regular, bold and italic instances that the font's axes allow. A static font has one instance.
pub(super) fn list_instances(font: &FontRef, optical_size: f32) -> Vec<FontInstance> {
    let attributes = font.attributes();
    let mut weights = [400.0, 700.0].map(|weight| clamp_to_axis(font, WEIGHT_AXIS, weight)).to_vec();
    weights.dedup();
    let slants = match find_italic_variation(font) {
        Some((tag, value)) => vec![(Some((tag, 0.0)), false), (Some((tag, value)), true)],
        None => vec![(None, attributes.style != Style::Normal)],
    };
    let width = clamp_to_axis(font, WIDTH_AXIS, 100.0);
    let optical_size = clamp_to_axis(font, OPTICAL_SIZE_AXIS, optical_size);
    let mut instances = Vec::new();
    for (slant, is_italic) in slants {
        instances.extend(weights.iter().map(|&weight| FontInstance {
            variations: [weight, slant, width, optical_size].into_iter().flatten().collect(),
            weight: weight.map_or(attributes.weight.value(), |(_, value)| value).min(1000.0) as u16,
            is_italic,
        }));
    }
    instances
}

fn clamp_to_axis(font: &FontRef, tag: Tag, value: f32) -> Option<(Tag, f32)> {
    // `f32::clamp` would panic on a malformed axis whose minimum exceeds its maximum.
    font.axes().get_by_tag(tag).map(|axis| (tag, value.max(axis.min_value()).min(axis.max_value())))
}
