//! The `images` key.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{ColorSpace, Edition, Settings};

const SCREEN_PPI: f32 = 150.0;
const PRINT_PPI: f32 = 300.0;

/// How raster images are reduced to the size at which they are shown.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ImageSettings {
    /// The pixels per inch in the PDF book. The default is 150 in an RGB `screen` edition, and otherwise 300.
    pub ppi: Option<NonZeroU32>,
    /// The pixels per inch in the PDFs of cards and handouts. The default is 300.
    pub card_ppi: Option<NonZeroU32>,
    /// Whether images are reduced, in the PDFs and on the site. The default is `true`.
    pub resample: Option<bool>,
}

impl Settings {
    /// Whether images are reduced to the size at which they are shown.
    pub fn resamples_images(&self) -> bool {
        self.images.resample.unwrap_or(true)
    }

    /// Returns the resolution of the images in the PDF book, or `None` if they are not resampled.
    pub fn get_book_ppi(&self) -> Option<f32> {
        let is_for_screen = self.page.edition == Edition::Screen && self.get_color_space() == ColorSpace::Rgb;
        let default_ppi = if is_for_screen { SCREEN_PPI } else { PRINT_PPI };
        self.resamples_images().then(|| self.images.ppi.map_or(default_ppi, |ppi| ppi.get() as f32))
    }

    /// Returns the resolution of the images on cards and handouts, or `None` if they are not resampled.
    pub fn get_card_ppi(&self) -> Option<f32> {
        self.resamples_images().then(|| self.images.card_ppi.map_or(PRINT_PPI, |ppi| ppi.get() as f32))
    }
}
