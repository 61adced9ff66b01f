//! Writes pages of frames as a tagged PDF, or as PDF/X-1a.
//!
//! `document` creates the catalog, the metadata, the pages and the fonts with printpdf. Everything else is added to
//! the resulting lopdf document: `content` writes the content streams, `images` the XObjects, `navigation` the
//! annotations and bookmarks, and `structure` the structure tree. `file` serializes the document.
//! For a print shop, `color` converts to CMYK, `flatten` removes transparency and `pdf_x` serializes the document.

mod color;
mod compression;
mod content;
mod document;
mod file;
mod flatten;
mod font_subset;
mod fonts;
mod form;
mod images;
mod ink_limit;
mod metadata;
mod navigation;
mod pdf_x;
mod roles;
mod shading;
mod structure;
mod svg;
mod syntax;
mod usage;
mod xobject;

use lopdf::{Dictionary, Object, Stream};
use rayon::prelude::*;

pub use self::color::ColorMode;
use self::compression::Compressor;
use self::content::PageContent;
use self::document::{add_opacity_states, create_document};
use self::file::FileWriter;
use self::flatten::{ImageLayers, embed_patches};
use self::fonts::FontEncoder;
use self::images::ImageResources;
pub use self::ink_limit::check_ink_limit;
pub use self::metadata::Metadata;
use self::usage::ResourceUsage;
use crate::finding::Code;
use crate::typeset::OutputPage;

/// The codes that this module declares.
pub static CODES: &[&Code] = &[&ink_limit::INK_LIMIT];

/// The maximum number of content streams that one rayon task compresses.
const PAGES_PER_TASK: usize = 12;

/// Serializes `pages` as a PDF. The output is deterministic.
pub fn render_pdf(pages: &[OutputPage], metadata: &Metadata) -> Vec<u8> {
    let (mut usage, color_mode) = (ResourceUsage::collect(pages), &metadata.color_mode);
    let image_layers = color_mode.is_flattened().then(|| ImageLayers::new(&usage.images));
    if let Some(image_layers) = &image_layers {
        usage.images.retain(|image| !image_layers.is_translucent(image));
    }
    let converter = color_mode.get_converter();
    let input_font = usage.input_font.filter(|_| converter.is_none());
    let (fonts, images) = (FontEncoder::new(usage.words, input_font), ImageResources::new(usage.images));
    let (mut file, (contents, streams)): (_, (Vec<_>, Vec<_>)) = rayon::join(
        || FileWriter::new(create_document(pages, metadata, &fonts)),
        || {
            pages
                .par_iter()
                .map(|page| PageContent::from_page(page, &fonts, &images, image_layers.as_ref(), color_mode))
                .unzip()
        },
    );
    // Object numbers are assigned sequentially, so one thread writes these objects while the others compress.
    let write_objects = || {
        if converter.is_some() {
            return contents.iter().map(|_| Vec::new()).collect();
        }
        let annotations = navigation::write_annotations(&contents, &mut file);
        navigation::write_bookmarks(&contents, &mut file);
        structure::write_structure_tree(&contents, &annotations, &mut file);
        annotations
    };
    let compress_streams = || -> Vec<_> {
        let compress_content = |compressor: &mut Compressor, content| {
            let mut stream = Stream::new(Dictionary::new(), content);
            compressor.compress_stream(&mut stream);
            stream
        };
        streams
            .into_par_iter()
            .with_max_len(PAGES_PER_TASK)
            .map_init(Compressor::new, compress_content)
            .collect()
    };
    let (annotations, streams) = rayon::join(write_objects, compress_streams);

    images.embed_images(&mut file.document, &usage.placed_ppis, metadata.image_ppi, color_mode);
    embed_patches(&mut file.document, contents.iter().flat_map(|content| &content.patches), color_mode);
    add_opacity_states(
        &mut file.document,
        contents.iter().flat_map(|content| &content.opacities).copied().collect(),
    );
    for (index, (stream, annotations)) in streams.into_iter().zip(annotations).enumerate() {
        let page = file.document.get_dictionary_mut(file.page_ids[index]).expect("a page is a dictionary");
        let annotation_ids: Vec<Object> =
            annotations.iter().flatten().map(|annotation| annotation.id.into()).collect();
        if annotation_ids.is_empty() {
            page.remove(b"Annots");
        } else {
            page.set("Annots", annotation_ids);
        }
        page.set("StructParents", index as i64);
        let content_id = page.get(b"Contents").and_then(Object::as_reference);
        file.document.set_object(content_id.expect("printpdf writes one content stream per page"), stream);
    }
    match converter {
        Some(converter) => pdf_x::serialize_pdf_x(file.document, &converter.profile),
        None => file.finish(),
    }
}
