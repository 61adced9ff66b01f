//! Finds raster images that are printed too large.

use indexmap::IndexMap;

use super::LOW_RESOLUTION;
use crate::finding::Finding;
use crate::image::{ImageAsset, ImageFormat};
use crate::style::BUILT_IN_IMAGE_PREFIX;
use crate::typeset::{Frame, FrameItem};

/// The resolution that commercial printing needs, in pixels per inch.
pub const DEFAULT_MIN_PPI: f32 = 300.0;
/// An image that was made for the trimmed size loses up to a tenth of its resolution when it is enlarged to the bleed.
const TOLERANCE_RATIO: f32 = 0.9;

/// Collects the largest use of each image that is below a resolution.
pub struct ResolutionCheck<'a> {
    min_ppi: f32,
    uses_by_path: IndexMap<&'a str, ImageUse<'a>>,
}

struct ImageUse<'a> {
    image: &'a ImageAsset,
    ppi: f32,
    location: String,
}

impl<'a> ResolutionCheck<'a> {
    /// Creates a check for images below `min_ppi`.
    pub fn new(min_ppi: f32) -> Self {
        Self { min_ppi, uses_by_path: IndexMap::new() }
    }

    /// Measures the author's images in `frame`. `format_location` returns a name for the frame, such as "page 3".
    pub fn add_frame(&mut self, frame: &'a Frame, format_location: impl Fn() -> String) {
        frame.for_each_item(&mut |item| {
            let FrameItem::Image(image, size) = item else { return };
            let is_generated = image.span.is_detached() || image.path.starts_with(BUILT_IN_IMAGE_PREFIX);
            if is_generated || image.format == ImageFormat::Svg {
                return;
            }
            let ppi = image.compute_ppi([size.width.0, size.height.0]);
            let earlier_use = self.uses_by_path.get(image.path.as_str());
            if ppi < earlier_use.map_or(self.min_ppi * TOLERANCE_RATIO, |earlier_use| earlier_use.ppi) {
                self.uses_by_path.insert(&image.path, ImageUse { image, ppi, location: format_location() });
            }
        });
    }

    /// Returns one finding for each image, at the reference that prints it largest.
    pub fn into_findings(self) -> Vec<Finding> {
        let min_ppi = self.min_ppi;
        let create_finding = |ImageUse { image, ppi, location }| {
            let message = format!(
                "`{}` prints at {ppi:.0} ppi on {location}, but {min_ppi:.0} ppi is expected",
                image.path
            );
            let (width, height) = image.size;
            let [required_width, required_height] = [width, height].map(|side| side as f32 * min_ppi / ppi);
            LOW_RESOLUTION.create_finding(image.span, message).with_help(format!(
                "it has {width} × {height} pixels; use {required_width:.0} × {required_height:.0}, or print it at \
                most {:.2}in wide",
                width as f32 / min_ppi
            ))
        };
        self.uses_by_path.into_values().map(create_finding).collect()
    }
}
