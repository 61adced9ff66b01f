//! Conversion between sRGB and the inks of a press.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock};

use moxcms::{
    ColorProfile, DataColorSpace, Layout, ProfileClass, ProfileText, ProfileVersion, RenderingIntent,
    ToneReprCurve, Transform8BitExecutor, TransformOptions,
};
use tiny_skia::Pixmap;

use super::{ColorModel, Raster};

/// The largest difference between the channels of a pixel of a grey image, which allows for JPEG noise.
const MAX_GRAY_PIXEL_CHROMA: u8 = 2;

/// The highest relative luminance of the darkest inks that is compensated, which is about that of newsprint.
const MAX_BLACK_POINT: f32 = 0.12;

/// Percentages of cyan, magenta, yellow and black ink.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cmyk(pub [u8; 4]);

impl Cmyk {
    /// Returns the total ink coverage, from 0 to 400.
    pub fn compute_total(self) -> u16 {
        sum_inks(&self.0)
    }

    /// Returns the appearance of these inks under the bundled profile.
    pub fn to_srgb(self) -> [u8; 3] {
        let samples = self.0.map(|percent| (f32::from(percent) * 2.55).round() as u8);
        let profile = OutputProfile::get_bundled();
        transform_pixel(&*profile.to_srgb, &samples).map(|level: u8| profile.srgb_curve[usize::from(level)])
    }
}

/// The ICC profile of a press.
pub struct OutputProfile {
    bytes: Cow<'static, [u8]>,
    description: String,
    from_srgb: Arc<Transform8BitExecutor>,
    to_srgb: Arc<Transform8BitExecutor>,
    /// Reverses the black point compensation, for each level that `to_srgb` returns.
    srgb_curve: [u8; 256],
    /// The amount of black ink for each sRGB grey level.
    black_curve: [u8; 256],
}

impl fmt::Debug for OutputProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OutputProfile").field(&self.description).finish()
    }
}

impl OutputProfile {
    /// Returns the SWOP profile in `templates/profiles/`.
    pub fn get_bundled() -> &'static Arc<Self> {
        static PROFILE: LazyLock<Arc<OutputProfile>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../templates/profiles/swop-235.icc");
            Arc::new(OutputProfile::parse(Cow::Borrowed(bytes)).expect("the bundled profile must be valid"))
        });
        &PROFILE
    }

    /// Parses `bytes`, or returns the reason why it cannot be the output intent of a PDF/X-1a file.
    pub fn parse(bytes: Cow<'static, [u8]>) -> Result<Self, String> {
        let profile = ColorProfile::new_from_slice(&bytes).map_err(|_| "it is not a valid ICC profile")?;
        if profile.color_space != DataColorSpace::Cmyk || profile.profile_class != ProfileClass::OutputDevice
        {
            let found = format!("{:?}", profile.color_space).to_uppercase();
            let class = profile.profile_class;
            return Err(format!("expected a CMYK output profile, found {found} in the class {class:?}"));
        }
        if profile.version() >= ProfileVersion::V4_0 {
            return Err("PDF/X-1a requires an ICC version 2 profile, found version 4".into());
        }
        let describe_error = |error| format!("its conversion tables are missing or invalid ({error})");
        let options = TransformOptions {
            rendering_intent: RenderingIntent::RelativeColorimetric,
            ..Default::default()
        };
        let create_from_srgb = |srgb: &ColorProfile| {
            srgb.create_transform_8bit(Layout::Rgba, &profile, Layout::Rgba, options).map_err(describe_error)
        };
        let srgb = ColorProfile::new_srgb();
        let to_srgb = profile
            .create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, options)
            .map_err(describe_error)?;
        // moxcms has no black point compensation for CMYK. Without it, all shades darker than the ink would merge.
        let darkest_inks = transform_pixel(&*create_from_srgb(&srgb)?, &[0, 0, 0, u8::MAX]);
        let black_point = decode_srgb(transform_pixel::<3>(&*to_srgb, &darkest_inks)[1]).min(MAX_BLACK_POINT);
        let luminances: [f32; 256] =
            std::array::from_fn(|level| black_point + (1.0 - black_point) * decode_srgb(level as u8));
        let from_srgb = create_from_srgb(&create_srgb_profile(&luminances))?;
        let srgb_curve = std::array::from_fn(|level| {
            luminances.partition_point(|&luminance| luminance < decode_srgb(level as u8) - 1e-5).min(255)
                as u8
        });
        let description = match profile.description {
            Some(ProfileText::PlainString(text)) => text,
            Some(ProfileText::Description(text)) => text.ascii_string,
            Some(ProfileText::Localizable(texts)) => {
                texts.into_iter().take(1).map(|text| text.value).collect()
            }
            None => String::new(),
        };
        let description = description.trim_end_matches('\0').to_owned();
        Ok(Self {
            bytes,
            description,
            from_srgb,
            srgb_curve,
            black_curve: compute_black_curve(&*to_srgb),
            to_srgb,
        })
    }

    /// Returns the sRGB appearance of the CMYK `raster` on this press. Any other raster is returned unchanged.
    pub(super) fn convert_to_srgb(&self, raster: Raster) -> Raster {
        if raster.color_model != ColorModel::Cmyk {
            return raster;
        }
        let mut samples = vec![0; raster.samples.len() / 4 * 3];
        self.to_srgb
            .transform(&raster.samples, &mut samples)
            .expect("both buffers have the same pixel count");
        samples.iter_mut().for_each(|level| *level = self.srgb_curve[usize::from(*level)]);
        Raster { color_model: ColorModel::Rgb, samples, profile: None, ..raster }
    }

    /// The serialised profile.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Returns the name of the printing condition, which may be empty.
    pub fn get_description(&self) -> &str {
        &self.description
    }
}

/// Returns the relative luminance of an sRGB `level`.
pub fn decode_srgb(level: u8) -> f32 {
    let value = f32::from(level) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Returns a profile with the primaries of sRGB, in which each level has the given relative luminance.
fn create_srgb_profile(luminances: &[f32; 256]) -> ColorProfile {
    let mut profile = ColorProfile::new_srgb();
    profile.cicp = None;
    for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc] {
        *curve =
            Some(ToneReprCurve::Lut(luminances.map(|luminance| (luminance * 65535.0).round() as u16).into()));
    }
    profile
}

/// Inverts the tone curve of black ink, which is scaled so that solid ink is the grey level 0.
fn compute_black_curve(to_srgb: &Transform8BitExecutor) -> [u8; 256] {
    let levels: [i32; 256] =
        std::array::from_fn(|black| transform_pixel::<3>(to_srgb, &[0, 0, 0, black as u8])[1].into());
    let (paper, solid) = (levels[0], levels[255]);
    let mut curve: [u8; 256] = std::array::from_fn(|gray| {
        let expected_level = solid + (paper - solid) * gray as i32 / 255;
        levels.iter().position(|&level| level <= expected_level).unwrap_or(255) as u8
    });
    curve[0] = u8::MAX;
    curve
}

fn transform_pixel<const N: usize>(transform: &Transform8BitExecutor, samples: &[u8; 4]) -> [u8; N] {
    let mut result = [0; N];
    transform.transform(samples, &mut result).expect("`N` must match the layout of `transform`");
    result
}

fn sum_inks(inks: &[u8; 4]) -> u16 {
    u16::from(inks[0]) + u16::from(inks[1]) + u16::from(inks[2]) + u16::from(inks[3])
}

/// Converts colours to the inks of a press, within a limit on their total. A sample of 255 is solid ink.
#[derive(Debug, Clone)]
pub struct CmykConverter {
    /// The profile of the press.
    pub profile: Arc<OutputProfile>,
    /// The maximum total ink coverage, in percent. At least 100.
    pub ink_limit: u16,
}

impl CmykConverter {
    /// Converts an sRGB colour as it would be converted in a colour image.
    pub fn convert_srgb(&self, rgb @ [red, green, blue]: [u8; 3]) -> [u8; 4] {
        match rgb {
            [u8::MAX, u8::MAX, u8::MAX] => [0; 4],
            _ => self.limit_inks(transform_pixel(&*self.profile.from_srgb, &[red, green, blue, u8::MAX])),
        }
    }

    /// Returns the amount of black ink that prints the sRGB grey `level`.
    pub fn convert_gray(&self, level: u8) -> u8 {
        self.profile.black_curve[usize::from(level)]
    }

    /// Scales cyan, magenta and yellow until `inks` is within the limit. Black, which carries the detail, is retained.
    pub fn limit_inks(&self, inks @ [cyan, magenta, yellow, black]: [u8; 4]) -> [u8; 4] {
        let (total, max_total) = (u32::from(sum_inks(&inks)), self.compute_max_total());
        if total <= max_total {
            return inks;
        }
        let scale =
            |ink: u8| (u32::from(ink) * (max_total - u32::from(black)) / (total - u32::from(black))) as u8;
        [scale(cyan), scale(magenta), scale(yellow), black]
    }

    fn compute_max_total(&self) -> u32 {
        u32::from(self.ink_limit) * 255 / 100
    }

    /// Returns the total coverage, in percent, that all but `ignored_share` of the pixels of the CMYK `raster` are within.
    pub fn measure_coverage(raster: &Raster, ignored_share: f32) -> u16 {
        let pixels = raster.samples.as_chunks::<4>().0;
        let mut counts = [0usize; 4 * 255 + 1];
        pixels.iter().for_each(|inks| counts[usize::from(sum_inks(inks))] += 1);
        let (ignored_count, mut pixel_count) = ((pixels.len() as f32 * ignored_share) as usize, 0);
        let total = counts.iter().rposition(|count| {
            pixel_count += count;
            pixel_count > ignored_count
        });
        (total.unwrap_or(0) * 100).div_ceil(255) as u16
    }

    /// Converts the opaque `raster` to CMYK, or to a grey image that prints in black ink. CMYK samples are only limited.
    pub fn convert_raster(&self, mut raster: Raster) -> Raster {
        if raster.color_model == ColorModel::Cmyk {
            raster.samples.as_chunks_mut().0.iter_mut().for_each(|inks| *inks = self.limit_inks(*inks));
            return Raster { profile: None, ..raster };
        }
        let pixmap = raster.to_srgb_pixmap().expect("a decoded image must be within the pixel limit");
        let orientation = raster.orientation;
        drop(raster);
        Raster {
            orientation,
            ..self.convert_gray_pixmap(&pixmap).unwrap_or_else(|| self.convert_pixmap(&pixmap))
        }
    }

    /// Converts the opaque `pixmap` to black ink, or returns `None` if it has colour. 0 is solid ink.
    pub fn convert_gray_pixmap(&self, pixmap: &Pixmap) -> Option<Raster> {
        let convert_pixel = |&[red, green, blue, _]: &[u8; 4]| {
            (red.abs_diff(green).max(blue.abs_diff(green)) <= MAX_GRAY_PIXEL_CHROMA)
                .then(|| !self.convert_gray(green))
        };
        let samples = pixmap.data().as_chunks().0.iter().map(convert_pixel).collect::<Option<_>>()?;
        Some(create_raster(pixmap, ColorModel::Gray, samples))
    }

    /// Converts the opaque `pixmap` to CMYK.
    pub fn convert_pixmap(&self, pixmap: &Pixmap) -> Raster {
        let mut samples = vec![0; pixmap.data().len()];
        let result = self.profile.from_srgb.transform(pixmap.data(), &mut samples);
        result.expect("RGBA and CMYK buffers have the same length");
        for (inks, pixel) in samples.as_chunks_mut().0.iter_mut().zip(pixmap.data().as_chunks::<4>().0) {
            // Interpolation can leave a trace of ink on white, which would show the bounds of the image.
            *inks = if *pixel == [u8::MAX; 4] { [0; 4] } else { self.limit_inks(*inks) };
        }
        create_raster(pixmap, ColorModel::Cmyk, samples)
    }
}

fn create_raster(pixmap: &Pixmap, color_model: ColorModel, samples: Vec<u8>) -> Raster {
    Raster {
        width: pixmap.width(),
        height: pixmap.height(),
        color_model,
        has_alpha: false,
        samples,
        profile: None,
        orientation: ::image::metadata::Orientation::NoTransforms,
    }
}
