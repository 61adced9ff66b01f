//! ICC profiles.

use std::sync::Arc;

use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};

use super::ColorModel;

/// A valid ICC profile that matches the colour model of its image.
#[derive(Clone)]
pub struct IccProfile {
    bytes: Vec<u8>,
    profile: Box<ColorProfile>,
}

impl IccProfile {
    /// Returns `None` if `bytes` is malformed or does not match `color_model`. Browsers also ignore such profiles.
    pub(super) fn parse(bytes: Vec<u8>, color_model: ColorModel) -> Option<Self> {
        let profile = Box::new(ColorProfile::new_from_slice(&bytes).ok()?);
        let expected_color_space = match color_model {
            ColorModel::Gray => DataColorSpace::Gray,
            ColorModel::Rgb => DataColorSpace::Rgb,
            ColorModel::Cmyk => DataColorSpace::Cmyk,
        };
        (profile.color_space == expected_color_space).then_some(Self { bytes, profile })
    }

    /// The profile equivalent to a PNG `gAMA` chunk, or `None` if `gamma` approximates sRGB.
    pub(super) fn from_png_gamma(gamma: f32, color_model: ColorModel) -> Option<Self> {
        let exponent =
            Some(gamma.recip()).filter(|exponent| exponent.is_finite() && (exponent - 2.2).abs() > 0.1)?;
        let profile = if color_model == ColorModel::Gray {
            ColorProfile::new_gray_with_gamma(exponent)
        } else {
            let mut profile = ColorProfile::new_srgb();
            profile.cicp = None;
            for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc] {
                *curve = Some(moxcms::curve_from_gamma(exponent));
            }
            profile
        };
        let mut bytes = profile.encode().ok()?;
        // moxcms writes the current time into these header bytes, which would make builds irreproducible.
        bytes.get_mut(24..36)?.fill(0);
        Some(Self { bytes, profile: Box::new(profile) })
    }

    /// The serialised profile.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The transform from samples in `layout` to sRGB with alpha.
    pub(super) fn create_srgb_transform(&self, layout: Layout) -> Option<Arc<Transform8BitExecutor>> {
        let srgb = ColorProfile::new_srgb();
        self.profile.create_transform_8bit(layout, &srgb, Layout::Rgba, TransformOptions::default()).ok()
    }

    /// Whether converting to sRGB would leave the samples unchanged, to within rounding.
    pub(super) fn is_srgb(&self) -> bool {
        const PROBES: [[u8; 3]; 6] =
            [[200, 60, 60], [60, 200, 60], [60, 60, 200], [20; 3], [128; 3], [235; 3]];
        let mut converted_probes = [[0; 4]; PROBES.len()];
        self.profile.color_space == DataColorSpace::Rgb
            && self.create_srgb_transform(Layout::Rgb).is_some_and(|transform| {
                transform.transform(PROBES.as_flattened(), converted_probes.as_flattened_mut()).is_ok()
            })
            && PROBES
                .iter()
                .zip(converted_probes)
                .all(|(probe, result)| probe.iter().zip(result).all(|(a, b)| a.abs_diff(b) <= 1))
    }
}
