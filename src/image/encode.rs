//! Encodes pixels as JPEG or PNG.

use jpeg_encoder::{ChromaSubsamplingMethod, ColorType, Encoder, SamplingFactor};

use super::{ColorModel, ImageError, Raster};

/// The side of the square of pixels that JPEG compresses together.
const JPEG_BLOCK_SIZE: usize = 16;

/// How much detail a JPEG keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JpegQuality {
    /// Quality 80, with colour at half the resolution.
    Screen,
    /// Quality 92, with colour at the full resolution.
    Print,
}

impl Raster {
    /// Returns the colour samples as a JPEG without a profile or an orientation. CMYK samples are inverted, as in
    /// [`EncodedJpeg`](super::EncodedJpeg). Returns `None` if a side exceeds the format's limit of 65,535 pixels.
    pub fn encode_jpeg(&self, quality: JpegQuality) -> Option<Vec<u8>> {
        let mut output = Vec::new();
        let mut encoder = Encoder::new(&mut output, if quality == JpegQuality::Screen { 80 } else { 92 });
        let is_subsampled = quality == JpegQuality::Screen && self.color_model == ColorModel::Rgb;
        encoder.set_sampling_factor(if is_subsampled {
            SamplingFactor::F_2_2
        } else {
            SamplingFactor::F_1_1
        });
        encoder.set_chroma_subsampling_method(ChromaSubsamplingMethod::Average);
        let color_type = match self.color_model {
            ColorModel::Gray => ColorType::Luma,
            ColorModel::Rgb => ColorType::Rgb,
            ColorModel::Cmyk => ColorType::Cmyk,
        };
        let opaque_samples = self.has_alpha.then(|| self.remove_alpha());
        let samples = opaque_samples.as_deref().unwrap_or(&self.samples);
        encoder
            .encode(samples, self.width.try_into().ok()?, self.height.try_into().ok()?, color_type)
            .ok()?;
        Some(output)
    }

    /// Returns the colour samples. Invisible pixels take the mean colour of their JPEG block, so that their own colour
    /// does not bleed into the edge of a cut-out.
    fn remove_alpha(&self) -> Vec<u8> {
        let (width, component_count) = (self.width as usize, self.color_model.component_count());
        let mut samples = Vec::with_capacity(width * self.height as usize * component_count);
        for band in self.samples.chunks(width * self.channel_count() * JPEG_BLOCK_SIZE) {
            let get_block_index = |pixel_index: usize| pixel_index % width / JPEG_BLOCK_SIZE;
            let pixels = band
                .chunks_exact(self.channel_count())
                .map(|pixel| pixel.split_at(component_count))
                .enumerate();
            let mut block_sums = vec![([0u32; 4], 0u32); width.div_ceil(JPEG_BLOCK_SIZE)];
            for (index, (color, alpha)) in pixels.clone() {
                let ((sums, total_weight), weight) =
                    (&mut block_sums[get_block_index(index)], u32::from(alpha[0]));
                sums.iter_mut().zip(color).for_each(|(sum, sample)| *sum += u32::from(*sample) * weight);
                *total_weight += weight;
            }
            for (index, (color, alpha)) in pixels {
                if alpha[0] == 0 {
                    let (sums, total_weight) = block_sums[get_block_index(index)];
                    samples
                        .extend(sums[..component_count].iter().map(|sum| (sum / total_weight.max(1)) as u8));
                } else {
                    samples.extend_from_slice(color);
                }
            }
        }
        samples
    }

    /// Returns the samples, which must be grey or RGB, as a PNG without a profile or an orientation.
    pub(super) fn encode_png(&self, compression: png::Compression) -> Result<Vec<u8>, ImageError> {
        let mut output = Vec::new();
        let mut encoder = png::Encoder::new(&mut output, self.width, self.height);
        encoder.set_color(match self.channel_count() {
            1 => png::ColorType::Grayscale,
            2 => png::ColorType::GrayscaleAlpha,
            3 => png::ColorType::Rgb,
            _ => png::ColorType::Rgba,
        });
        encoder.set_compression(compression);
        let write_result =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.samples));
        write_result.map_err(ImageError::malformed)?;
        Ok(output)
    }
}
