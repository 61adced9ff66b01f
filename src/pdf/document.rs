//! Creates the document with printpdf, and corrects the entries that printpdf writes inexactly or
//! irreproducibly. The content streams and the structure tree are placeholders.

use std::collections::BTreeSet;

use lopdf::{Dictionary, Document, Object, dictionary};
use printpdf::{
    ExtendedGraphicsState, FontId, Op, PdfDocument, PdfFont, PdfFontHandle, PdfPage, PdfSaveOptions, Rect,
    StructElement, StructRole, TextItem, extgstate_to_dict,
};
use rayon::prelude::*;

use super::font_subset::FontSubset;
use super::fonts::FontEncoder;
use super::metadata::Metadata;
use crate::book::settings::Duplex;
use crate::style::Sides;
use crate::typeset::OutputPage;

const UNEXPECTED_LAYOUT_MESSAGE: &str = "printpdf's document must have the expected object layout";

pub(super) fn create_document(pages: &[OutputPage], metadata: &Metadata, fonts: &FontEncoder) -> Document {
    let mut pdf = PdfDocument::new(&metadata.title);
    let info = &mut pdf.metadata.info;
    info.author = metadata.authors.join(", ");
    info.subject = metadata.subject.clone();
    info.creator = "Rulesmith".to_owned();
    info.producer = "printpdf".to_owned();
    pdf.structure.lang = Some(metadata.language.clone());
    pdf.structure.pdf_ua = true;
    // printpdf writes `MarkInfo`, `Lang`, `Tabs` and the PDF/UA identifier only if the tree has an element.
    pdf.structure.add(StructElement::new(StructRole::Document, None));
    pdf.pages = pages.iter().map(create_page).collect();
    let subsets = fonts.list_subsets();
    add_fonts(&mut pdf, &subsets);

    let options = PdfSaveOptions { optimize: false, subset_fonts: false, ..PdfSaveOptions::default() };
    let mut document = pdf.to_lopdf_document(&options, &mut Vec::new());
    set_print_boxes(&mut document, pages).expect(UNEXPECTED_LAYOUT_MESSAGE);
    for (name, subset) in &subsets {
        set_exact_widths(&mut document, name, subset).expect(UNEXPECTED_LAYOUT_MESSAGE);
    }
    remove_generated_metadata(&mut document).expect(UNEXPECTED_LAYOUT_MESSAGE);
    let catalog = document.catalog_mut().expect(UNEXPECTED_LAYOUT_MESSAGE);
    catalog.remove(b"StructTreeRoot");
    catalog.remove(b"PageLayout");
    catalog.set("ViewerPreferences", create_viewer_preferences(metadata));
    document.prune_objects();
    document
}

/// Returns the resource dictionary of `category`, such as `Font`, which all pages share. Panics if `document` has no
/// pages.
pub(super) fn get_shared_resources<'d>(document: &'d mut Document, category: &[u8]) -> &'d mut Dictionary {
    let page_id =
        document.page_iter().next().expect("a document that uses a resource must have at least one page");
    let id = document
        .get_dictionary(page_id)
        .and_then(|page| document.get_dict_in_dict(page, b"Resources")?.get(category)?.as_reference());
    id.and_then(|id| document.get_dictionary_mut(id)).expect(UNEXPECTED_LAYOUT_MESSAGE)
}

/// Adds the graphics state `A<opacity>` for each of `opacities` to the resources of the pages.
pub(super) fn add_opacity_states(document: &mut Document, opacities: BTreeSet<u8>) {
    for opacity in opacities {
        let state = create_opacity_state(f32::from(opacity) / 255.0);
        get_shared_resources(document, b"ExtGState").set(format!("A{opacity}"), state);
    }
}

pub(super) fn create_opacity_state(alpha: f32) -> Dictionary {
    extgstate_to_dict(
        &ExtendedGraphicsState::default().with_current_fill_alpha(alpha).with_current_stroke_alpha(alpha),
    )
}

fn create_page(page: &OutputPage) -> PdfPage {
    let size = page.frame.size;
    let bounds = Rect::from_wh(printpdf::Pt(size.width.0), printpdf::Pt(size.height.0));
    PdfPage { media_box: bounds.clone(), trim_box: bounds.clone(), crop_box: bounds, ops: Vec::new() }
}

/// Adds `subsets` to `pdf`. printpdf embeds only the glyphs that a text operator references, so the placeholder
/// content stream of the first page references every glyph.
fn add_fonts(pdf: &mut PdfDocument, subsets: &[(String, &FontSubset)]) {
    let parsed_fonts: Vec<_> = subsets.par_iter().map(|(_, subset)| subset.to_parsed_font()).collect();
    for ((name, subset), parsed_font) in subsets.iter().zip(parsed_fonts) {
        let id = FontId(name.clone());
        pdf.resources.fonts.map.insert(id.clone(), PdfFont::new(parsed_font));
        pdf.pages[0].ops.extend([
            Op::StartTextSection,
            Op::SetFont { font: PdfFontHandle::External(id), size: printpdf::Pt(1.0) },
            Op::ShowText { items: vec![TextItem::GlyphIds(subset.list_codepoints())] },
            Op::EndTextSection,
        ]);
    }
}

/// printpdf truncates widths to integers, which is inexact unless a font has 1000 units per em.
fn set_exact_widths(document: &mut Document, name: &str, subset: &FontSubset) -> lopdf::Result<()> {
    let font_id = get_shared_resources(document, b"Font").get(name.as_bytes())?.as_reference()?;
    let widths: Vec<Object> = subset.glyphs.iter().map(|&(advance, _)| advance.into()).collect();
    let descendants = document.get_dictionary_mut(font_id)?.get_mut(b"DescendantFonts")?.as_array_mut()?;
    descendants[0].as_dict_mut()?.set("W", vec![0.into(), widths.into()]);
    Ok(())
}

/// printpdf has no `BleedBox`, and writes a box as `x y width height`, which is correct only at the origin.
fn set_print_boxes(document: &mut Document, pages: &[OutputPage]) -> lopdf::Result<()> {
    for (id, page) in document.page_iter().collect::<Vec<_>>().into_iter().zip(pages) {
        let (size, dictionary) = (page.frame.size, document.get_dictionary_mut(id)?);
        for (key, insets) in [("BleedBox", Sides::default()), ("TrimBox", page.bleed)] {
            let sides = [insets.left, insets.bottom, size.width - insets.right, size.height - insets.top];
            dictionary.set(key, sides.map(|side| Object::from(side.0)).to_vec());
        }
    }
    Ok(())
}

/// Removes the placeholder dates, the PDF/X keys, and the XMP identifiers. printpdf derives the identifiers
/// from a process-wide counter, so they depend on the order in which threads create documents.
fn remove_generated_metadata(document: &mut Document) -> lopdf::Result<()> {
    let info_id = document.trailer.get(b"Info")?.as_reference()?;
    let info = document.get_dictionary_mut(info_id)?;
    for key in ["CreationDate", "ModDate", "GTS_PDFXVersion", "Identifier"] {
        info.remove(key.as_bytes());
    }
    let xmp_id = document.catalog()?.get(b"Metadata")?.as_reference()?;
    let xmp = document.get_object_mut(xmp_id)?.as_stream_mut()?;
    let lines = xmp.content.split_inclusive(|&byte| byte == b'\n');
    let retained_lines = lines.filter(|line| !line.trim_ascii_start().starts_with(b"<xmpMM:"));
    xmp.set_content(retained_lines.flatten().copied().collect());
    Ok(())
}

fn create_viewer_preferences(metadata: &Metadata) -> Dictionary {
    let mut preferences = dictionary! { "DisplayDocTitle" => true };
    if metadata.is_actual_size {
        preferences.set("PrintScaling", "None");
    }
    match metadata.duplex {
        Some(Duplex::LongEdge) => preferences.set("Duplex", "DuplexFlipLongEdge"),
        Some(Duplex::ShortEdge) => preferences.set("Duplex", "DuplexFlipShortEdge"),
        Some(Duplex::Fold) | None => {}
    }
    preferences
}
