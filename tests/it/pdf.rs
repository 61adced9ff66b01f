//! The metadata, structure, page boxes, images and fonts of the PDF book.

use lopdf::{Dictionary, Document, Object};

use crate::support::pdf::{get_first_page, get_page_box};
use crate::support::sandbox::Sandbox;

const TEXT: &str = "# First\n\nAn affliction comes after [the end](#last). [Out](https://example.com/a(b))\n\n\
    ## Inner\n\n| A | B |\n|-|-|\n| 1 |\n\n# Last\n\nDone.\n";

fn create_book(settings: &str) -> Sandbox {
    Sandbox::new()
        .with_file("book.yaml", format!("title: Tähti\nauthors: Ann\n{settings}"))
        .with_file("a.md", TEXT)
}

fn build_bytes(sandbox: &Sandbox, options: &[&str]) -> Vec<u8> {
    sandbox.build(&[&["--only", "pdf"], options].concat());
    std::fs::read(sandbox.path("out/book.pdf")).unwrap()
}

fn build_pdf(sandbox: &Sandbox, options: &[&str]) -> Document {
    Document::load_mem(&build_bytes(sandbox, options)).unwrap()
}

fn extract_page_text(pdf: &Document, page: u32) -> String {
    pdf.extract_text(&[page]).unwrap()
}

/// The dictionaries, those of streams included, whose `key` is the name `value`.
fn find_dictionaries<'a>(pdf: &'a Document, key: &str, value: &str) -> Vec<&'a Dictionary> {
    let to_dictionary =
        |object: &'a Object| object.as_dict().or(object.as_stream().map(|stream| &stream.dict)).ok();
    let has_entry = |entries: &&Dictionary| {
        entries.get(key.as_bytes()).and_then(Object::as_name).is_ok_and(|name| name == value.as_bytes())
    };
    pdf.objects.values().filter_map(to_dictionary).filter(has_entry).collect()
}

#[test]
fn the_same_book_gives_the_same_bytes_on_any_number_of_threads() {
    let sandbox = create_book("").with_file("b.md", TEXT.repeat(120));
    let multi_threaded_bytes = build_bytes(&sandbox, &[]);
    let single_threaded = sandbox
        .create_command(&["build", ".", "--only", "pdf"])
        .env("RAYON_NUM_THREADS", "1")
        .output()
        .unwrap();
    assert!(
        single_threaded.status.success()
            && multi_threaded_bytes == std::fs::read(sandbox.path("out/book.pdf")).unwrap()
    );
}

#[test]
fn ligatures_extract_as_their_letters() {
    let text = extract_page_text(&build_pdf(&create_book(""), &[]), 2).replace(char::is_whitespace, "");
    assert!(text.contains("Anafflictioncomesafter"), "{text}");
}

#[test]
fn metadata_tags_links_and_nested_bookmarks_are_written() {
    let pdf = build_pdf(&create_book("language: fi\n"), &[]);
    let get_string = |entries: &Dictionary, key: &str| {
        lopdf::decode_text_string(entries.get(key.as_bytes()).unwrap()).unwrap()
    };
    let info = pdf.get_dict_in_dict(&pdf.trailer, b"Info").unwrap();
    assert_eq!([get_string(info, "Title"), get_string(info, "Author")], ["Tähti", "Ann"]);
    let catalog = pdf.catalog().unwrap();
    assert_eq!(get_string(catalog, "Lang"), "fi");
    assert!(catalog.has(b"MarkInfo") && catalog.has(b"Metadata"));
    assert_eq!(
        ["Document", "H1", "H2", "Table", "TH", "TD"].map(|role| find_dictionaries(&pdf, "S", role).len()),
        [1, 2, 1, 1, 2, 2]
    );
    let links = find_dictionaries(&pdf, "Subtype", "Link");
    assert!(links.iter().any(|link| link.has(b"Dest")) && links.iter().any(|link| link.has(b"A")));
    let get_nested = |keys: &[&str]| {
        keys.iter().fold(catalog, |entries, key| pdf.get_dict_in_dict(entries, key.as_bytes()).unwrap())
    };
    assert_eq!(get_string(get_nested(&["Outlines", "First", "First"]), "Title"), "Inner");
    assert_eq!(get_string(get_nested(&["Outlines", "First", "Next"]), "Title"), "Last");
}

#[test]
fn the_print_edition_has_bleed_around_its_trim() {
    let pdf = build_pdf(&create_book("page: { size: 6x9, edition: print }\n"), &[]);
    assert_eq!(get_page_box(get_first_page(&pdf), "MediaBox"), [0.0, 0.0, 450.0, 666.0]);
    assert_eq!(get_page_box(get_first_page(&pdf), "BleedBox"), [0.0, 0.0, 450.0, 666.0]);
    assert_eq!(get_page_box(get_first_page(&pdf), "TrimBox"), [9.0, 9.0, 441.0, 657.0]);
}

#[test]
fn a_booklet_is_imposed_for_folding() {
    let filler = "Some words to fill the page. ".repeat(50);
    let chapters: String = ["Two", "Three", "Four"].map(|name| format!("# {name}\n\n{filler}\n\n")).concat();
    let pdf =
        build_pdf(&create_book("page: { edition: booklet, contents: 0 }\n").with_file("a.md", chapters), &[]);
    assert_eq!(
        (pdf.get_pages().len(), get_page_box(get_first_page(&pdf), "MediaBox")),
        (2, vec![0.0, 0.0, 792.0, 612.0])
    );
    let is_before = |page, left, right| {
        extract_page_text(&pdf, page).find(left).unwrap() < extract_page_text(&pdf, page).find(right).unwrap()
    };
    assert!(is_before(1, "Four", "Ann") && is_before(2, "Two", "Three"));
}

#[test]
fn a_draft_is_marked_on_every_page() {
    let pdf = build_pdf(&create_book(""), &["--draft"]);
    assert!(
        pdf.get_pages()
            .into_keys()
            .all(|page| extract_page_text(&pdf, page).replace(' ', "").contains("DRAFT"))
    );
}

fn encode_png(width: u32, height: u32) -> Vec<u8> {
    let mut pixmap = tiny_skia::Pixmap::new(width, height).unwrap();
    pixmap.fill(tiny_skia::Color::from_rgba8(200, 0, 0, 128));
    pixmap.encode_png().unwrap()
}

#[test]
fn rasters_keep_their_resolution_and_an_svg_stays_vector_without_external_files() {
    let sandbox = create_book("theme: { cover: big.png }\n")
        .with_file("big.png", encode_png(2400, 90))
        .with_file("private.png", encode_png(7, 7));
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><circle r='4'/><image width='7' height='7' href='{}'/></svg>",
        sandbox.path("private.png").display()
    );
    let pdf = build_pdf(
        &sandbox
            .with_file("map.svg", svg)
            .with_file("a.md", "# Title\n\n![Red](big.png)\n\n![Map](map.svg)\n"),
        &[],
    );
    let widths: Vec<_> = find_dictionaries(&pdf, "Subtype", "Image")
        .iter()
        .map(|image| image.get(b"Width").unwrap().as_i64().unwrap())
        .collect();
    assert_eq!(widths, [2400, 2400], "expected one image and its soft mask");
    assert_eq!(
        (find_dictionaries(&pdf, "Subtype", "Form").len(), find_dictionaries(&pdf, "S", "Figure").len()),
        (1, 3)
    );
}

#[test]
fn a_custom_font_is_embedded_and_corrupt_files_are_reported() {
    let font = include_bytes!("../../templates/fonts/SourceCodePro-Regular.ttf");
    let sandbox = create_book("theme:\n  fonts:\n    body: own.ttf\n").with_file("own.ttf", font);
    let pdf = build_pdf(&sandbox, &[]);
    let get_base_font = |font: &&Dictionary| {
        String::from_utf8_lossy(font.get(b"BaseFont").unwrap().as_name().unwrap()).into_owned()
    };
    assert!(
        find_dictionaries(&pdf, "Subtype", "Type0")
            .iter()
            .map(get_base_font)
            .any(|name| name.ends_with("+SourceCodePro-Regular"))
    );
    let sandbox = sandbox
        .with_file("own.ttf", "not a font")
        .with_file("cut.png", &encode_png(50, 50)[..60])
        .with_file("a.md", "# Title\n\n![](cut.png)\n");
    sandbox.assert_findings(&["bad-artwork a.md:3", "bad-artwork book.yaml:5"]);
}
