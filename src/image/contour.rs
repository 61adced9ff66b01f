//! The outline of an image's opaque pixels, for text to wrap around.

use tiny_skia::{Pixmap, Point, Transform};

use super::{DecodedImage, get_orientation_transform};

/// The number of horizontal bands. A float has at most about half as many lines beside it.
const BAND_COUNT: usize = 96;
/// The maximum number of pixels that are sampled along each axis.
const SAMPLE_COUNT: u32 = 384;
/// A pixel with a lower alpha, such as the edge of a shadow, does not exclude text.
const MIN_ALPHA: u8 = 24;

/// The left and right edges of the opaque pixels in each horizontal band, as fractions of the width.
#[derive(Debug)]
pub struct Contour([Option<(f32, f32)>; BAND_COUNT]);

impl Contour {
    pub(super) fn trace(image: DecodedImage) -> Option<Self> {
        let (pixmap, orientation) = match image {
            DecodedImage::Raster(raster) => {
                (raster.to_srgb_pixmap()?, get_orientation_transform(raster.orientation))
            }
            DecodedImage::Vector(tree) => {
                let (mut pixmap, side) = (Pixmap::new(SAMPLE_COUNT, SAMPLE_COUNT)?, SAMPLE_COUNT as f32);
                let transform =
                    Transform::from_scale(side / tree.size().width(), side / tree.size().height());
                resvg::render(&tree, transform, &mut pixmap.as_mut());
                (pixmap, Transform::identity())
            }
        };
        let iter_samples = || (0..SAMPLE_COUNT).map(|index| (index as f32 + 0.5) / SAMPLE_COUNT as f32);
        let mut bands = [None; BAND_COUNT];
        for (x, y) in iter_samples().flat_map(|y| iter_samples().map(move |x| (x, y))) {
            let pixel =
                pixmap.pixel((x * pixmap.width() as f32) as u32, (y * pixmap.height() as f32) as u32)?;
            if pixel.alpha() >= MIN_ALPHA {
                let mut point = Point::from_xy(x, y);
                orientation.map_point(&mut point);
                let band = &mut bands[((point.y * BAND_COUNT as f32) as usize).min(BAND_COUNT - 1)];
                *band = Some(merge_extents(band.unwrap_or((point.x, point.x)), (point.x, point.x)));
            }
        }
        Some(Self(bands))
    }

    /// Returns the left and right edges of the opaque pixels between `top` and `bottom`, or `None` if there are none.
    /// All values are fractions of the image's size.
    pub fn find_extent(&self, top: f32, bottom: f32) -> Option<(f32, f32)> {
        let (start, end) = ((top * BAND_COUNT as f32) as usize, (bottom * BAND_COUNT as f32).ceil() as usize);
        self.0.iter().take(end).skip(start).flatten().copied().reduce(merge_extents)
    }
}

fn merge_extents(a: (f32, f32), b: (f32, f32)) -> (f32, f32) {
    (a.0.min(b.0), a.1.max(b.1))
}
