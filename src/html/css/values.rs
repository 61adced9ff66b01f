//! Converts lengths and images to CSS.

use super::{CssWriter, IMAGE_DIRECTORY, SiteImage};
use crate::artifact::Artifact;
use crate::style::{
    BUILT_IN_IMAGE_PREFIX, Dimension, ImagePlacement, ImageReference, ImageSize, Length, Rgba,
    StyleProperties, Unit,
};

/// The size of body text on the site, in rems. It corresponds to 10pt in print.
const BODY_FONT_SIZE: f32 = 1.125;

/// The width and the height in rems of the page that `vw` and `vh` refer to.
const PAGE_SIZE: [f32; 2] = [42.0, 56.0];

/// Converts the lengths of one style.
#[derive(Debug, Clone, Copy)]
pub(super) struct LengthFormat {
    /// The element's font size divided by its parent's, if that is known.
    font_scale: Option<f32>,
}

impl LengthFormat {
    /// The format for `font_size`, in which an em is the parent's.
    pub(super) const PARENT: Self = Self { font_scale: Some(1.0) };

    pub(super) fn new(properties: &StyleProperties) -> Self {
        let font_scale = match properties.font_size {
            None => Some(1.0),
            Some(Length { value: Dimension(scale, Unit::Em | Unit::ParentEm), min: None, max: None }) => {
                Some(scale)
            }
            Some(_) => None,
        };
        Self { font_scale }
    }

    pub(super) fn format_length(self, length: Length) -> String {
        let value = self.format_dimension(length.value);
        match [length.min, length.max].map(|bound| bound.map(|bound| self.format_dimension(bound))) {
            [None, None] => value,
            [Some(min), None] => format!("max({value}, {min})"),
            [None, Some(max)] => format!("min({value}, {max})"),
            [Some(min), Some(max)] => format!("clamp({min}, {value}, {max})"),
        }
    }

    fn format_dimension(self, Dimension(number, unit): Dimension) -> String {
        let format = |number: f32, unit| format!("{}{unit}", (number * 1000.0).round() / 1000.0);
        match (unit, self.font_scale) {
            (Unit::Auto, _) => "auto".into(),
            (Unit::Point, _) => format(number / 10.0 * BODY_FONT_SIZE, "rem"),
            (Unit::Em, _) => format(number, "em"),
            (Unit::ParentEm, Some(font_scale)) => format(number / font_scale, "em"),
            (Unit::ParentEm, None) => format(number * BODY_FONT_SIZE, "rem"),
            (Unit::Percent, _) => format(number, "%"),
            (Unit::ViewportHeight, _) => format(number / 100.0 * PAGE_SIZE[1], "rem"),
            (Unit::ContainerWidth | Unit::ViewportWidth | Unit::ViewportMin, _) => {
                format!("calc({number} * min({}, 1vw))", format(PAGE_SIZE[0] / 100.0, "rem"))
            }
        }
    }

    /// Formats `POSITION / SIZE REPEAT`.
    pub(super) fn format_placement(self, placement: &ImagePlacement) -> String {
        let [x, y] = placement.position.map(|(alignment, offset)| {
            let (percent, sign) = (alignment * 100.0, if alignment > 0.5 { '-' } else { '+' });
            offset.map_or(format!("{percent}%"), |offset| {
                format!("calc({percent}% {sign} {})", self.format_length(offset))
            })
        });
        let size = match placement.size {
            ImageSize::Cover => "cover".into(),
            ImageSize::Contain => "contain".into(),
            ImageSize::Explicit(lengths) => lengths
                .map(|length| length.map_or("auto".into(), |length| self.format_length(length)))
                .join(" "),
        };
        let repeats = placement.repeats.map(|repeats| if repeats { "repeat" } else { "no-repeat" }).join(" ");
        format!("{x} {y} / {size} {repeats}")
    }
}

impl CssWriter<'_> {
    /// Loads `reference` once. Its file gets a generated name, so that no text of the book reaches the CSS.
    pub(super) fn load_image(&mut self, reference: &ImageReference) -> Option<&SiteImage> {
        let (site, number) = (self.site, self.images.len() + 1);
        let load = || {
            let mut findings = Vec::new();
            let image = site.book.load_style_image(reference, &mut findings);
            findings.into_iter().for_each(|finding| site.report_finding(finding));
            let image = image?;
            let is_built_in = reference.path.starts_with(BUILT_IN_IMAGE_PREFIX);
            let path = format!("{IMAGE_DIRECTORY}/{number}.{}", image.format.extension());
            Some(SiteImage {
                artifact: Artifact { path, bytes: image.bytes.to_vec().into() },
                aspect_ratio: image.size.0 as f32 / image.size.1 as f32,
                mean_color: (!is_built_in).then(|| Rgba::from_image(&image)).flatten(),
            })
        };
        self.images.entry(reference.path.clone()).or_insert_with(load).as_ref()
    }

    pub(super) fn format_image_url(&mut self, reference: &ImageReference) -> Option<String> {
        Some(format!("url(\"../{}\")", self.load_image(reference)?.artifact.path))
    }
}
