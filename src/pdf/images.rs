//! Embeds images at the resolution of their largest use, with their color profiles. Each XObject fills the unit square.
//!
//! printpdf's `RawImage` has no ICC profile, CMYK or JPEG pass-through, and its `ExternalXObject` only copies an
//! encoded stream, so the streams are added with lopdf.

use std::sync::Arc;

use indexmap::IndexMap;
use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tiny_skia::Transform;

use super::color::ColorMode;
use super::compression::compress_rows;
use super::document::get_shared_resources;
use super::svg::{convert_svg_to_form, rasterize_svg};
use super::syntax::TokenWriter;
use super::xobject::create_form_xobject;
use crate::image::{
    ColorModel, DecodedImage, EncodedJpeg, IccProfile, ImageAsset, JpegQuality, Raster, ResampledImage,
    get_orientation_transform,
};

/// From this resolution, a photograph is encoded for print.
const MIN_PRINT_PPI: f32 = 200.0;

/// The images that the pages use, deduplicated by path.
pub(super) struct ImageResources<'p>(IndexMap<&'p str, &'p Arc<ImageAsset>>);

/// An XObject, with the objects that it will reference.
struct EncodedImage {
    stream: Stream,
    soft_mask: Option<Stream>,
    /// For a form: the soft masks of its translucent gradients.
    gradient_masks: Vec<Stream>,
    /// The ICC profile and its component count.
    profile: Option<(Vec<u8>, usize)>,
    /// The Exif orientation, in the unit square with y pointing down.
    orientation: Transform,
}

impl From<Stream> for EncodedImage {
    fn from(stream: Stream) -> Self {
        Self {
            stream,
            soft_mask: None,
            gradient_masks: Vec::new(),
            profile: None,
            orientation: Transform::identity(),
        }
    }
}

impl<'p> ImageResources<'p> {
    pub(super) fn new(images: Vec<&'p Arc<ImageAsset>>) -> Self {
        Self(images.into_iter().map(|image| (image.path.as_str(), image)).collect())
    }

    pub(super) fn get_index(&self, image: &ImageAsset) -> usize {
        self.0.get_index_of(image.path.as_str()).unwrap_or_default()
    }

    /// Adds the images to `document` and to the resources of its pages. Each is reduced from its resolution in
    /// `placed_ppis` to `target_ppi`.
    pub(super) fn embed_images(
        &self,
        document: &mut Document,
        placed_ppis: &FxHashMap<&str, f32>,
        target_ppi: Option<f32>,
        color_mode: &ColorMode,
    ) {
        let images: Vec<_> = self.0.values().collect();
        let encode_at_target_ppi = |image: &ImageAsset| {
            let resampled = target_ppi
                .and_then(|ppi| Some((image.resample_to_ppi(placed_ppis[image.path.as_str()], ppi)?, ppi)));
            resampled.map_or_else(
                || encode_image(image, color_mode),
                |(resampled, ppi)| encode_resampled_image(resampled, ppi, color_mode),
            )
        };
        let encoded_images: Vec<_> = images.par_iter().map(|image| encode_at_target_ppi(image)).collect();
        let mut profile_ids = FxHashMap::default();
        for (index, EncodedImage { mut stream, soft_mask, gradient_masks, profile, orientation }) in
            encoded_images.into_iter().enumerate()
        {
            if let Some(mask) = soft_mask {
                stream.dict.set("SMask", document.add_object(mask));
            }
            for (index, mask) in gradient_masks.into_iter().enumerate() {
                let soft_mask = dictionary! { "S" => "Luminosity", "G" => document.add_object(mask) };
                let states = (stream.dict.get_mut(b"Resources").and_then(Object::as_dict_mut))
                    .and_then(|resources| resources.get_mut(b"ExtGState")?.as_dict_mut());
                let states = states.expect("the form of an SVG has graphics states");
                states.set(format!("M{index}"), dictionary! { "SMask" => soft_mask });
            }
            if let Some(profile) = profile {
                let id = *profile_ids.entry(profile).or_insert_with_key(|(bytes, component_count)| {
                    document.add_object(Stream::new(
                        dictionary! { "N" => *component_count as i64 },
                        bytes.clone(),
                    ))
                });
                stream.dict.set("ColorSpace", vec!["ICCBased".into(), id.into()]);
                // Browsers use this intent; the PDF default is relative colorimetric.
                stream.dict.set("Intent", "Perceptual");
            }
            let mut id = document.add_object(stream);
            if !orientation.is_identity() {
                id = document.add_object(create_oriented_form(id.into(), orientation));
            }
            get_shared_resources(document, b"XObject").set(format!("X{index}"), id);
        }
    }
}

/// Creates a form XObject that draws `image` in `orientation`, so that its data needs no re-encoding.
fn create_oriented_form(image: Object, orientation: Transform) -> Stream {
    let flip_y = Transform::from_row(1.0, 0.0, 0.0, -1.0, 0.0, 1.0);
    let mut content = Vec::new();
    content.write_transform(orientation.pre_concat(flip_y).post_concat(flip_y)).write_raw("/X Do");
    let resources = dictionary! { "XObject" => dictionary! { "X" => image } };
    // Two operators are shorter uncompressed.
    create_form_xobject([1.0, 1.0], Transform::identity(), resources, content).with_compression(false)
}

fn encode_image(image: &ImageAsset, color_mode: &ColorMode) -> EncodedImage {
    if let Some(jpeg) = color_mode.select_encoded_jpeg(image) {
        return encode_jpeg(jpeg);
    }
    match image.decode() {
        Ok(DecodedImage::Raster(raster)) => encode_raster(color_mode.convert_raster(raster)),
        Ok(DecodedImage::Vector(tree)) => match convert_svg_to_form(&tree, image, color_mode) {
            Some((form, gradient_masks)) => EncodedImage { gradient_masks, ..form.into() },
            None => encode_raster(rasterize_svg(&tree)),
        },
        // The typesetter accepts only images that decode successfully.
        Err(_) => Stream::new(create_image_dictionary(1, 1, ColorModel::Gray), vec![u8::MAX]).into(),
    }
}

fn encode_resampled_image(
    ResampledImage { raster, is_photo }: ResampledImage,
    ppi: f32,
    color_mode: &ColorMode,
) -> EncodedImage {
    let quality = if ppi < MIN_PRINT_PPI { JpegQuality::Screen } else { JpegQuality::Print };
    // JPEG noise could raise a pixel above the ink limit of a PDF/X file.
    match (is_photo && color_mode.get_converter().is_none()).then(|| raster.encode_jpeg(quality)).flatten() {
        Some(data) => {
            let soft_mask = encode_soft_mask(&raster);
            EncodedImage {
                soft_mask,
                ..encode_jpeg(EncodedJpeg { header: Raster { samples: Vec::new(), ..raster }, data })
            }
        }
        None => encode_raster(color_mode.convert_raster(raster)),
    }
}

fn create_image_dictionary(width: u32, height: u32, color_model: ColorModel) -> Dictionary {
    dictionary! {
        "Type" => "XObject",
        "Subtype" => "Image",
        "Width" => width,
        "Height" => height,
        "BitsPerComponent" => 8,
        "ColorSpace" => match color_model {
            ColorModel::Gray => "DeviceGray",
            ColorModel::Rgb => "DeviceRGB",
            ColorModel::Cmyk => "DeviceCMYK",
        },
    }
}

fn attach_properties(stream: Stream, soft_mask: Option<Stream>, raster: Raster) -> EncodedImage {
    let component_count = raster.color_model.component_count();
    let profile = raster.profile.map(IccProfile::into_bytes).map(|bytes| (bytes, component_count));
    EncodedImage {
        soft_mask,
        profile,
        orientation: get_orientation_transform(raster.orientation),
        ..stream.into()
    }
}

fn encode_jpeg(EncodedJpeg { header, data }: EncodedJpeg) -> EncodedImage {
    let mut entries = create_image_dictionary(header.width, header.height, header.color_model);
    entries.set("Filter", "DCTDecode");
    if header.color_model == ColorModel::Cmyk {
        entries.set("Decode", [1, 0, 1, 0, 1, 0, 1, 0].map(Object::from).to_vec());
    }
    attach_properties(Stream::new(entries, data), None, header)
}

fn encode_raster(raster: Raster) -> EncodedImage {
    attach_properties(encode_channels(&raster, 0, raster.color_model), encode_soft_mask(&raster), raster)
}

fn encode_soft_mask(raster: &Raster) -> Option<Stream> {
    let alpha_index = raster.color_model.component_count();
    raster.is_translucent().then(|| encode_channels(raster, alpha_index, ColorModel::Gray))
}

/// Compresses the channels of `raster` that start at `first_channel` as an image in `color_model`.
pub(super) fn encode_channels(raster: &Raster, first_channel: usize, color_model: ColorModel) -> Stream {
    let (channel_count, component_count) = (raster.channel_count(), color_model.component_count());
    let width = raster.width as usize;
    let rows = raster.samples.chunks_exact((width * channel_count).max(1));
    let dictionary = create_image_dictionary(raster.width, raster.height, color_model);
    compress_rows(dictionary, width, component_count, rows, |row, buffer| {
        for component in 0..component_count {
            for (target, pixel) in
                buffer.chunks_exact_mut(component_count).zip(row.chunks_exact(channel_count))
            {
                target[component] = pixel[first_channel + component];
            }
        }
    })
}
