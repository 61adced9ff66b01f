//! The pipeline stage that builds the PDF book, cards and handouts.

use super::cards::{self, SELECTION_DIRECTORY};
use super::{BuildOptions, Output};
use crate::artifact::Artifact;
use crate::cards::{CardFilter, PrintContent, has_page_references, layout_print_files};
use crate::finding::Finding;
use crate::pdf;
use crate::resolve::{Book, Card};
use crate::typeset::{PageNumbers, ShopPages, Typesetter, dedup_installed_font_findings, paginate_book};

/// The printable files of one book.
#[derive(Debug, Default)]
pub struct PrintArtifacts {
    /// The PDF book, if it was requested and has chapters.
    pub book: Option<Artifact>,
    /// The cover and the proof, if the PDF book is for a `printer`.
    pub shop_files: Vec<Artifact>,
    /// The files of the decks and handouts.
    pub cards: Vec<Artifact>,
}

/// Lays out and serializes the print outputs that `options` selects.
pub(super) fn build_print_artifacts(
    book: &Book,
    options: &BuildOptions,
    findings: &mut Vec<Finding>,
) -> PrintArtifacts {
    let names = &options.cards;
    let card_filter = |deck: &str, card: &Card| {
        names.is_empty() || names.iter().any(|selector| cards::matches_selector(selector, deck, card))
    };
    render_print_outputs(
        book,
        options,
        &card_filter,
        if names.is_empty() { "" } else { SELECTION_DIRECTORY },
        findings,
    )
}

/// Renders the cards and handout sheets that `card_filter` accepts, under the same paths as the full decks.
pub fn render_selected_cards(
    book: &Book,
    card_filter: CardFilter,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    render_print_outputs(
        book,
        &BuildOptions { selected_outputs: vec![Output::Cards], ..BuildOptions::default() },
        card_filter,
        "",
        findings,
    )
    .cards
}

fn render_print_outputs(
    book: &Book,
    options: &BuildOptions,
    card_filter: CardFilter,
    card_directory: &str,
    findings: &mut Vec<Finding>,
) -> PrintArtifacts {
    let includes_cards =
        options.includes_output(Output::Cards) && !(book.decks.is_empty() && book.handouts.is_empty());
    let includes_book = options.includes_output(Output::Pdf) && !book.chapters.is_empty();
    if !includes_book && !includes_cards {
        return PrintArtifacts::default();
    }
    let mut typesetter = Typesetter::new(book, findings);
    let (mut pages, mut shop_pages, mut page_numbers) = (None, None, PageNumbers::default());
    if includes_book {
        let pagination = paginate_book(&mut typesetter, findings);
        (pages, shop_pages, page_numbers) =
            (Some(pagination.pages), pagination.shop_pages, pagination.numbers);
    } else if has_page_references(book) {
        // Only the page numbers are needed. The PDF book is not selected, so its layout findings are discarded.
        page_numbers = paginate_book(&mut typesetter, &mut Vec::new()).numbers;
    }
    let color_mode = pdf::ColorMode::from_settings(&book.settings);
    findings.extend(pdf::check_ink_limit(pages.as_deref().unwrap_or_default(), &color_mode, &book.sources));
    if let Some(ShopPages { cover, .. }) = &shop_pages {
        findings.extend(pdf::check_ink_limit(std::slice::from_ref(cover), &color_mode, &book.sources));
    }
    let write_book = || {
        let pages = pages.as_ref().filter(|_| !options.findings_only)?;
        let bytes = pdf::render_pdf(pages, &pdf::Metadata::from_book(book));
        Some(Artifact { path: format!("{}.pdf", book.name), bytes: bytes.into() })
    };
    let write_cards = || {
        let (typesetter, page_numbers) = (typesetter, page_numbers);
        let printouts =
            includes_cards.then(|| layout_print_files(&typesetter, &page_numbers, card_filter, findings));
        for printout in printouts.iter().flatten() {
            if let PrintContent::Pages { pages, needs_pdf_x, .. } = &printout.content {
                let color_mode = cards::select_color_mode(book, *needs_pdf_x);
                findings.extend(pdf::check_ink_limit(pages, &color_mode, &book.sources));
            }
        }
        findings.extend(typesetter.list_low_contrast_findings());
        printouts
            .filter(|_| !options.findings_only)
            .map(|printouts| cards::serialize_printouts(book, printouts, card_directory))
    };
    let write_shop_files = || {
        let shop_pages = shop_pages.filter(|_| !options.findings_only);
        shop_pages.map(|shop_pages| serialize_shop_pages(book, shop_pages)).unwrap_or_default()
    };
    let ((book_file, shop_files), card_files) =
        rayon::join(|| rayon::join(write_book, write_shop_files), write_cards);
    // Deallocating a long book's pages takes about 5% of the build time, so do it on a background thread.
    rayon::spawn(move || drop(pages));
    dedup_installed_font_findings(findings);
    PrintArtifacts { book: book_file, shop_files, cards: card_files.unwrap_or_default() }
}

fn serialize_shop_pages(book: &Book, ShopPages { cover, proof }: ShopPages) -> Vec<Artifact> {
    let create_artifact = |stem: &str, bytes: Vec<u8>| {
        // The interior has the book's name.
        let suffix = if book.name.eq_ignore_ascii_case(stem) { "-2" } else { "" };
        Artifact { path: format!("{stem}{suffix}.pdf"), bytes: bytes.into() }
    };
    let metadata = pdf::Metadata::from_book(book);
    vec![
        create_artifact("cover", pdf::render_pdf(&[cover], &metadata)),
        create_artifact(
            "proof",
            pdf::render_pdf(&proof, &pdf::Metadata { color_mode: pdf::ColorMode::Rgb, ..metadata }),
        ),
    ]
}
