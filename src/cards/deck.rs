//! Builds the output files of one deck.

use super::deck_layout::DeckLayout;
use super::{PrintContent, PrintFile, calibration, preflight, printers, sheets, single_faces, tabletop};
use crate::book::settings::{DeckExportTarget, Duplex, Edition};
use crate::finding::Finding;
use crate::resolve::{Card, Deck};
use crate::typeset::{PageNumbers, Typesetter};

pub(super) fn layout_deck(
    typesetter: &Typesetter,
    page_numbers: &PageNumbers,
    deck: &Deck,
    cards: &[&Card],
    findings: &mut Vec<Finding>,
) -> Vec<PrintFile> {
    let imposition = sheets::SheetImposition::new(typesetter, deck).map_err(|finding| findings.push(finding));
    let Ok(imposition) = imposition else { return Vec::new() };
    let layout = DeckLayout::new(typesetter, page_numbers, deck, cards, findings);
    let create_pdf = |path, pages, duplex| PrintFile {
        path,
        content: PrintContent::Pages { title: deck.title.clone(), pages, duplex, needs_pdf_x: false },
    };
    let mut print_files = Vec::from_iter(
        deck.shop_path().map(|path| create_pdf(path, single_faces::build_print_shop_pages(&layout), None)),
    );
    if deck.settings.also.contains(&DeckExportTarget::Png) {
        print_files.extend(single_faces::build_face_images(&layout).unwrap_or_else(|finding| {
            findings.push(finding);
            Vec::new()
        }));
    }
    if deck.settings.also.contains(&DeckExportTarget::TabletopSimulator) {
        print_files.extend(tabletop::build_tabletop_sheets(&layout));
    }
    for printer in deck.settings.iter_printers() {
        print_files.extend(printers::build_printer_files(&layout, printer, findings));
    }
    let is_for_shop = deck.shop_path().is_some()
        || deck.settings.iter_printers().next().is_some()
        || typesetter.book.settings.page.edition == Edition::Print;
    if is_for_shop {
        findings.extend(preflight::check_faces(&layout));
    }
    let flip_edge = deck.duplex().filter(|&duplex| duplex != Duplex::Fold);
    if flip_edge.is_some() {
        print_files.push(create_pdf(
            deck.file_path("calibration.pdf"),
            calibration::build_calibration_pages(typesetter, deck, imposition.paper_size()),
            flip_edge,
        ));
    }
    print_files.push(create_pdf(deck.path(), imposition.impose(layout), flip_edge));
    print_files
}
