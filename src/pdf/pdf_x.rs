//! The document-level requirements of PDF/X-1a:2001, which is based on PDF 1.3.

use lopdf::xref::XrefType;
use lopdf::{Document, Object, Stream, dictionary, text_string};

use super::file::{compress_streams, compute_file_id};
use crate::image::OutputProfile;

/// The standard requires both dates, and the same input must give the same bytes.
const FIXED_DATE: &str = "D:20010101000000Z";

const CATALOG_KEYS: [&str; 2] = ["Type", "Pages"];
const PAGE_KEYS: [&str; 9] =
    ["Type", "Parent", "Resources", "Contents", "MediaBox", "CropBox", "BleedBox", "TrimBox", "Rotate"];

/// Serializes `document`, whose content is opaque and in the inks of `profile`.
pub(super) fn serialize_pdf_x(mut document: Document, profile: &OutputProfile) -> Vec<u8> {
    declare_conformance(&mut document, profile).expect("printpdf writes a catalog, pages and `Info`");
    document.prune_objects();
    compress_streams(document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()));
    let streams = document.objects.values().filter_map(|object| Some(&object.as_stream().ok()?.content[..]));
    let file_id = compute_file_id(streams);
    document.trailer.set("ID", vec![file_id.clone(), file_id]);
    document.version = "1.3".into();
    document.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
    let mut output = Vec::new();
    document.save_to(&mut output).expect("writing to a `Vec` cannot fail");
    output
}

fn declare_conformance(document: &mut Document, profile: &OutputProfile) -> lopdf::Result<()> {
    let retain_keys = |dictionary: &mut lopdf::Dictionary, keys: &[&str]| {
        dictionary.as_hashmap_mut().retain(|key, _| keys.iter().any(|retained| retained.as_bytes() == key));
    };
    for page_id in document.page_iter().collect::<Vec<_>>() {
        retain_keys(document.get_dictionary_mut(page_id)?, &PAGE_KEYS);
    }
    let profile_id = document.add_object(Stream::new(dictionary! { "N" => 4 }, profile.as_bytes().to_vec()));
    let condition =
        text_string(Some(profile.get_description()).filter(|text| !text.is_empty()).unwrap_or("CMYK"));
    let intent = dictionary! {
        "Type" => "OutputIntent",
        "S" => "GTS_PDFX",
        "OutputConditionIdentifier" => text_string("Custom"),
        "OutputCondition" => condition.clone(),
        "Info" => condition,
        "DestOutputProfile" => profile_id,
    };
    let catalog = document.catalog_mut()?;
    retain_keys(catalog, &CATALOG_KEYS);
    catalog.set("OutputIntents", vec![intent.into()]);

    let info = document.get_dictionary_mut(document.trailer.get(b"Info")?.as_reference()?)?;
    let entries = [
        // Some writers omit the `a` in this key, but printpdf's preflight requires it.
        ("GTS_PDFXVersion", "PDF/X-1a:2001"),
        ("GTS_PDFXConformance", "PDF/X-1a:2001"),
        ("CreationDate", FIXED_DATE),
        ("ModDate", FIXED_DATE),
    ];
    for (key, value) in entries {
        info.set(key, Object::string_literal(value));
    }
    info.set("Trapped", "False");
    Ok(())
}
