//! Draws images, resampled to the size at which they appear.

use std::sync::Arc;

use tiny_skia::{FilterQuality, Mask, Pixmap, PixmapPaint, Transform};

use super::{DecodedImage, ImageAsset, ImageFormat, OutputProfile, get_orientation_transform};

/// How many images are cached. Icons and backs recur; a card's own art does not.
const CACHE_CAPACITY: usize = 16;

/// Draws images on pixmaps, and retains the most recent ones at the size at which they were drawn.
#[derive(Default)]
pub struct ScaledImageCache {
    /// Oldest first, each with its size in pixels.
    entries: Vec<(Arc<ImageAsset>, [u32; 2], Option<ScaledImage>)>,
    cmyk_profile: Option<Arc<OutputProfile>>,
}

/// An image in sRGB, less than twice as large as it is drawn.
struct ScaledImage {
    pixmap: Pixmap,
    /// The Exif orientation, in the unit square.
    orientation: Transform,
}

impl ScaledImageCache {
    /// Creates a cache that interprets CMYK images by `cmyk_profile`, instead of by their own profiles.
    pub fn with_cmyk_profile(cmyk_profile: Option<Arc<OutputProfile>>) -> Self {
        Self { entries: Vec::new(), cmyk_profile }
    }

    /// Draws `image`, stretched to `size`, within `mask`. `transform` maps its top left corner to `canvas`.
    pub fn draw(
        &mut self,
        image: &Arc<ImageAsset>,
        size: [f32; 2],
        transform: Transform,
        canvas: &mut Pixmap,
        mask: Option<&Mask>,
    ) {
        let scale = transform.get_scale().0;
        let mut target_size = size.map(|side| ((side * scale).ceil() as u32).max(1));
        if image.format != ImageFormat::Svg {
            // All sizes between two halvings of the image share an entry.
            let halving_count =
                (image.size.0 / target_size[0]).min(image.size.1 / target_size[1]).max(1).ilog2();
            target_size = [image.size.0, image.size.1].map(|side| side >> halving_count);
        }
        let entry = match self
            .entries
            .iter()
            .position(|entry| Arc::ptr_eq(&entry.0, image) && entry.1 == target_size)
        {
            Some(index) => self.entries.remove(index),
            None => {
                (image.clone(), target_size, scale_image(image, target_size, self.cmyk_profile.as_deref()))
            }
        };
        if let Some(ScaledImage { pixmap, orientation }) = &entry.2 {
            let transform = transform.pre_scale(size[0], size[1]).pre_concat(*orientation);
            draw_in_unit_square(pixmap, transform, canvas, mask);
        }
        self.entries.push(entry);
        if self.entries.len() > CACHE_CAPACITY {
            self.entries.remove(0);
        }
    }
}

fn draw_in_unit_square(source: &Pixmap, transform: Transform, canvas: &mut Pixmap, mask: Option<&Mask>) {
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    let transform = transform.pre_scale(1.0 / source.width() as f32, 1.0 / source.height() as f32);
    canvas.draw_pixmap(0, 0, source.as_ref(), &paint, transform, mask);
}

fn scale_image(
    image: &ImageAsset,
    [width, height]: [u32; 2],
    cmyk_profile: Option<&OutputProfile>,
) -> Option<ScaledImage> {
    if image.format == ImageFormat::Svg
        && let DecodedImage::Vector(tree) = image.decode().ok()?
    {
        let mut pixmap = Pixmap::new(width, height)?;
        let size = tree.size();
        let scale_transform =
            Transform::from_scale(width as f32 / size.width(), height as f32 / size.height());
        resvg::render(&tree, scale_transform, &mut pixmap.as_mut());
        return Some(ScaledImage { pixmap, orientation: Transform::identity() });
    }
    let width_by_height = (u64::from(height) * u64::from(image.size.0)).div_ceil(u64::from(image.size.1));
    let required_width = width_by_height.max(width.into()).min(image.size.0.into());
    let mut raster = image.resample_to_width(required_width as u32)?.raster;
    if let Some(profile) = cmyk_profile {
        raster = profile.convert_to_srgb(raster);
    }
    Some(ScaledImage {
        pixmap: raster.to_srgb_pixmap()?,
        orientation: get_orientation_transform(raster.orientation),
    })
}
