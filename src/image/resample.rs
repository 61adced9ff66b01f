//! Reduces raster images to the size at which they are shown.
//!
//! Decoding takes most of the time, so it yields a proxy: a cached copy that is large enough for the site, a screen
//! edition and a card. Only a larger use decodes the file again.

use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, LazyLock};

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8, U8x2, U8x3, U8x4};
use fast_image_resize::{FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};

use super::memory::{BoundedCache, DecodePermit};
use super::orientation::swaps_axes;
use super::{ColorModel, ImageAsset, ImageError, ImageFormat, Raster};

/// The displayed width of a proxy, in pixels.
pub(super) const PROXY_WIDTH: u32 = 1344;
const MAX_PROXY_CACHE_BYTES: usize = 192 << 20;
/// An image that exceeds the required width by at most this factor is not worth a second lossy encoding.
const NEAR_WIDTH_RATIO: f32 = 1.3;
/// The longer side is not reduced below this, since an icon takes few bytes and readers zoom in on it.
const MIN_LONG_SIDE: f32 = 256.0;
const POINTS_PER_INCH: f32 = 72.0;

static PROXIES: LazyLock<BoundedCache<u64, Result<Arc<ResampledImage>, ImageError>>> =
    LazyLock::new(|| BoundedCache::new(MAX_PROXY_CACHE_BYTES));

/// The pixels of an image at a reduced size.
#[derive(Clone)]
pub struct ResampledImage {
    /// The pixels, with the colour model, the profile and the orientation of the original.
    pub raster: Raster,
    /// Whether the original is a JPEG or has continuous tones, so that lossy compression suits it.
    pub is_photo: bool,
}

impl ImageAsset {
    /// Returns the lower of the horizontal and the vertical resolution of the image at `size`, which is in points.
    pub fn compute_ppi(&self, size: [f32; 2]) -> f32 {
        // A single row or column of pixels can be stretched without loss.
        let sides =
            [self.size.0, self.size.1].into_iter().zip(size).filter(|(pixel_count, _)| *pixel_count > 1);
        sides
            .map(|(pixel_count, length)| pixel_count as f32 * POINTS_PER_INCH / length)
            .fold(f32::INFINITY, f32::min)
    }

    /// Returns the image reduced from `placed_ppi` to `target_ppi`, or `None` if the original should be used.
    pub fn resample_to_ppi(&self, placed_ppi: f32, target_ppi: f32) -> Option<ResampledImage> {
        self.resample_to_width(self.select_reduced_width(self.size.0 as f32 * target_ppi / placed_ppi)?)
    }

    /// Returns the width for a use that needs `required_width` pixels, or `None` if the original should be used.
    pub(super) fn select_reduced_width(&self, required_width: f32) -> Option<u32> {
        let (width, long_side) = (self.size.0 as f32, self.size.0.max(self.size.1) as f32);
        let reduced_width = required_width.max(MIN_LONG_SIDE * width / long_side).round().max(1.0);
        (self.format != ImageFormat::Svg && width > reduced_width * NEAR_WIDTH_RATIO)
            .then_some(reduced_width as u32)
    }

    /// Returns the image at the displayed `width`, or `None` if it cannot be decoded.
    pub(super) fn resample_to_width(&self, width: u32) -> Option<ResampledImage> {
        if width > PROXY_WIDTH {
            return self.decode_to_width(width).ok();
        }
        let proxy = self.get_proxy().ok()?;
        let resized_raster = self.resize_raster(&proxy.raster, width, proxy.is_photo);
        Some(ResampledImage {
            raster: resized_raster.unwrap_or_else(|| proxy.raster.clone()),
            is_photo: proxy.is_photo,
        })
    }

    pub(super) fn get_proxy(&self) -> Result<Arc<ResampledImage>, ImageError> {
        PROXIES.get_or_compute(self.hash_content(), || {
            let proxy = self.decode_to_width(PROXY_WIDTH).map(Arc::new);
            let byte_count = proxy.as_ref().map_or(0, |proxy| proxy.raster.samples.len());
            (proxy, byte_count)
        })
    }

    /// Identifies the content across the books, targets and rebuilds of one process.
    pub(super) fn hash_content(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(&self.bytes);
        hasher.finish()
    }

    fn decode_to_width(&self, width: u32) -> Result<ResampledImage, ImageError> {
        let _permit = DecodePermit::acquire(self.size);
        let raster = Raster::decode(&self.bytes, self.format)?;
        let is_photo = self.format == ImageFormat::Jpeg || has_continuous_tones(&raster);
        Ok(ResampledImage {
            raster: self.resize_raster(&raster, width, is_photo).unwrap_or(raster),
            is_photo,
        })
    }

    /// Returns the displayed height that keeps the aspect ratio at `width`.
    fn compute_scaled_height(&self, width: u32) -> u32 {
        ((f64::from(self.size.1) * f64::from(width) / f64::from(self.size.0)).round() as u32).max(1)
    }

    /// Returns `raster` at the displayed `width`, or `None` if it is no wider than that.
    fn resize_raster(&self, raster: &Raster, width: u32, is_photo: bool) -> Option<Raster> {
        let height = self.compute_scaled_height(width);
        let (width, height) = if swaps_axes(raster.orientation) { (height, width) } else { (width, height) };
        if width >= raster.width && height >= raster.height {
            return None;
        }
        // The sharper filters overshoot at edges, which rings around lines and adds ink.
        let filter = match (raster.color_model, is_photo) {
            (ColorModel::Cmyk, _) | (_, false) => FilterType::Hamming,
            (_, true) => FilterType::Lanczos3,
        };
        let options =
            ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(raster.has_alpha);
        let samples = match raster.channel_count() {
            1 => resize_samples::<U8>(raster, width, height, &options),
            2 => resize_samples::<U8x2>(raster, width, height, &options),
            3 => resize_samples::<U8x3>(raster, width, height, &options),
            _ => resize_samples::<U8x4>(raster, width, height, &options),
        }?;
        Some(Raster { width, height, samples, profile: raster.profile.clone(), ..*raster })
    }
}

fn resize_samples<P: PixelTrait>(
    raster: &Raster,
    width: u32,
    height: u32,
    options: &ResizeOptions,
) -> Option<Vec<u8>> {
    let source = TypedImageRef::<P>::from_buffer(raster.width, raster.height, &raster.samples).ok()?;
    let mut samples = vec![0; width as usize * height as usize * raster.channel_count()];
    let mut destination = TypedImage::<P>::from_buffer(width, height, &mut samples).ok()?;
    Resizer::new().resize_typed(&source, &mut destination, options).ok()?;
    Some(samples)
}

/// Whether `raster` is a photograph or a painting, in which neighbouring pixels differ slightly. In line art they are
/// equal, except at edges.
fn has_continuous_tones(raster: &Raster) -> bool {
    const SAMPLED_ROW_COUNT: usize = 64;
    const MAX_TONE_STEP: u8 = 48;
    let (channel_count, component_count) = (raster.channel_count(), raster.color_model.component_count());
    let rows = raster.samples.chunks_exact((raster.width as usize * channel_count).max(1));
    let (mut visible_count, mut equal_count, mut tonal_count) = (0u64, 0u64, 0u64);
    for row in rows.step_by((raster.height as usize / SAMPLED_ROW_COUNT).max(1)) {
        let pixels = row.chunks_exact(channel_count);
        for (left, right) in
            pixels.clone().zip(pixels.skip(1)).filter(|(left, _)| left.get(component_count) != Some(&0))
        {
            let step =
                (0..component_count).map(|index| left[index].abs_diff(right[index])).max().unwrap_or(0);
            visible_count += 1;
            equal_count += u64::from(step == 0);
            tonal_count += u64::from((1..=MAX_TONE_STEP).contains(&step));
        }
    }
    tonal_count * 4 > visible_count || equal_count * 10 < visible_count
}
