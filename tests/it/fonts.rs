//! Embedding permissions, variable fonts, colour and empty glyphs, and the font of form fields.
//! `tests/fonts/generate.py` describes the test fonts.

use lopdf::{Dictionary, Document};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider, Tag};
use tiny_skia::Pixmap;

use crate::support::pdf::{load_pages, load_pdf};
use crate::support::sandbox::Sandbox;

const STATIC_FONT: &[u8] = include_bytes!("../../templates/fonts/SourceCodePro-Regular.ttf");
const VARIABLE_FONT: &[u8] = include_bytes!("../fonts/variable.ttf");
const COLOR_FONT: &[u8] = include_bytes!("../fonts/color.ttf");
const EMPTY_GLYPH_FONT: &[u8] = include_bytes!("../fonts/empty-glyphs.ttf");

/// A book whose `theme.fonts.<role>` is `font`, on line 3 of `book.yaml`.
fn create_book(role: &str, font: &[u8], text: &str) -> Sandbox {
    let settings = format!(
        "title: T\npage: {{ cover: false, contents: 0 }}\ntheme: {{ fonts: {{ {role}: own.ttf }} }}\n"
    );
    Sandbox::new()
        .with_file("book.yaml", settings)
        .with_file("own.ttf", font)
        .with_file("a.md", format!("# Title\n\n{text}\n"))
}

/// A copy of `font` with `value` at byte `field_offset` of the table `tag`.
fn patch_table(font: &[u8], tag: &[u8; 4], field_offset: usize, value: u16) -> Vec<u8> {
    let tables = FontRef::new(font).unwrap();
    let record = tables.table_directory.table_records().iter().find(|record| record.tag() == Tag::new(tag));
    let offset = record.unwrap().offset() as usize + field_offset;
    let mut patched = font.to_vec();
    patched[offset..offset + 2].copy_from_slice(&value.to_be_bytes());
    patched
}

fn patch_fs_type(font: &[u8], fs_type: u16) -> Vec<u8> {
    patch_table(font, b"OS/2", 8, fs_type)
}

/// The embedded file of the font whose name ends with `name`.
fn extract_font(pdf: &Document, name: &str) -> Option<Vec<u8>> {
    let has_name = |descriptor: &&Dictionary| {
        descriptor.get(b"FontName").is_ok_and(|value| value.as_name().unwrap().ends_with(name.as_bytes()))
    };
    let descriptor = pdf.objects.values().filter_map(|object| object.as_dict().ok()).find(has_name)?;
    Some(
        descriptor.get_deref(b"FontFile2", pdf).unwrap().as_stream().unwrap().decompressed_content().unwrap(),
    )
}

/// Renders `template` as a card, and counts the pixels that are exactly each of `colors`.
fn count_card_pixels<const N: usize>(sandbox: Sandbox, template: &str, colors: [[u8; 3]; N]) -> [usize; N] {
    let settings = sandbox.read_file("book.yaml") + "decks: { moves: { also: [png], font_size: 24pt } }\n";
    let sandbox = sandbox
        .with_file("book.yaml", settings)
        .with_file("data/moves.csv", "name\nRun\n")
        .with_file("templates/cards/moves.html", template);
    sandbox.build(&["--only", "cards"]);
    let image_file = std::fs::read_dir(sandbox.path("out/cards/moves/png")).unwrap().next().unwrap().unwrap();
    let image = Pixmap::load_png(image_file.path()).unwrap();
    colors.map(|color| {
        image.pixels().iter().filter(|pixel| [pixel.red(), pixel.green(), pixel.blue()] == color).count()
    })
}

#[test]
fn a_font_that_forbids_embedding_is_an_error_in_every_output() {
    for fs_type in [0x0002, 0x0208] {
        let sandbox = create_book("body", &patch_fs_type(STATIC_FONT, fs_type), "Text.");
        assert!(sandbox.assert_findings(&["restricted-font book.yaml:3"]).contains("own.ttf"));
        for output in ["html", "pdf"] {
            let stderr = sandbox.run_with_status(&["build", ".", "--only", output], 1).stderr;
            assert!(stderr.contains("restricted-font"), "{stderr}");
        }
        sandbox.build(&["--draft"]);
        assert!(!sandbox.path("out/rulesmith/fonts/book-1.ttf").exists());
        assert!(extract_font(&load_pdf(&sandbox, "book.pdf"), "SourceCodePro-Regular").is_none());
    }
}

#[test]
fn a_font_that_allows_embedding_is_subset_unless_it_forbids_that() {
    let total_count = FontRef::new(STATIC_FONT)
        .unwrap()
        .glyph_metrics(Size::unscaled(), LocationRef::default())
        .glyph_count();
    for (fs_type, is_complete) in [(0x0004, false), (0x000a, false), (0x0100, true)] {
        let sandbox = create_book("body", &patch_fs_type(STATIC_FONT, fs_type), "Text.");
        sandbox.build(&[]);
        let file = extract_font(&load_pdf(&sandbox, "book.pdf"), "SourceCodePro-Regular").unwrap();
        let glyph_count = FontRef::new(&file)
            .unwrap()
            .glyph_metrics(Size::unscaled(), LocationRef::default())
            .glyph_count();
        assert_eq!(glyph_count == total_count, is_complete, "{fs_type:#x}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_installed_font_that_forbids_embedding_is_not_a_fallback() {
    for (fs_type, expected_code) in [(0, "installed-font"), (2, "missing-glyph")] {
        let sandbox = Sandbox::new().with_file("a.md", "# Title\n\n\u{1f409}\n");
        let font_directory = Sandbox::new().with_file("color.ttf", patch_fs_type(COLOR_FONT, fs_type));
        let config = format!("<fontconfig><dir>{}</dir></fontconfig>", font_directory.path("").display());
        let font_directory = font_directory.with_file("fonts.conf", config);
        let mut command = sandbox.create_command(&["check", ".", "--format", "json"]);
        let output = command.env("FONTCONFIG_FILE", font_directory.path("fonts.conf")).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["findings"][0]["code"], expected_code);
    }
}

#[test]
fn glyph_widths_are_exact_at_2048_units_per_em() {
    let sandbox = create_book("body", &patch_table(STATIC_FONT, b"head", 18, 2048), "ab");
    sandbox.build(&["--only", "pdf"]);
    let pdf = load_pdf(&sandbox, "book.pdf");
    let fonts = pdf.get_page_fonts(pdf.get_pages()[&1]).unwrap();
    let has_name = |font: &&Dictionary| {
        font.get(b"BaseFont").unwrap().as_name().unwrap().ends_with(b"+SourceCodePro-Regular")
    };
    let font = fonts.into_values().find(has_name).unwrap();
    let descendant = font.get(b"DescendantFonts").unwrap().as_array().unwrap()[0].as_dict().unwrap();
    let widths = descendant.get(b"W").unwrap().as_array().unwrap()[1].as_array().unwrap();
    // Codes 1 to 3 are the space, `a` and `b`. Every glyph of this font is 600 units wide.
    let actual: Vec<_> = widths[1..4].iter().map(|width| width.as_float().unwrap()).collect();
    assert_eq!(actual, [600.0 * 1000.0 / 2048.0; 3]);
}

#[test]
fn a_variable_font_is_embedded_at_each_weight_and_slant() {
    let sandbox = create_book("body", VARIABLE_FONT, "I **I** *I* ***I***");
    sandbox.build(&[]);
    let pdf = load_pdf(&sandbox, "book.pdf");
    for (style, expected) in [
        ("Regular", [400.0, 350.0, 600.0]),
        ("Bold", [700.0, 350.0, 900.0]),
        ("Italic", [400.0, 700.0, 600.0]),
        ("BoldItalic", [700.0, 700.0, 900.0]),
    ] {
        let file = extract_font(&pdf, &format!("Stem-{style}")).unwrap();
        let metrics = FontRef::new(&file).unwrap().glyph_metrics(Size::unscaled(), LocationRef::default());
        // Glyph 1 of every subset is the space.
        let (bounds, advance) =
            (metrics.bounds(2u16.into()).unwrap(), metrics.advance_width(2u16.into()).unwrap());
        assert_eq!([bounds.x_max, bounds.y_max, advance], expected, "{style}");
    }
    // At 10pt, a regular `I` advances by 6pt, a bold one by 9pt, and a space by 3pt.
    let page = &load_pages(&sandbox, "book.pdf")[0];
    let starts: Vec<_> =
        page.runs.iter().filter(|run| run.text.trim() == "I").map(|run| run.start.x).collect();
    assert_eq!(
        starts.windows(2).map(|pair| (pair[1] - pair[0]).round()).collect::<Vec<_>>(),
        [9.0, 12.0, 9.0]
    );
    let css = sandbox.read_file("out/rulesmith/site.css");
    assert!(
        css.contains("italic;\n  font-weight: 100 900;\n  font-variation-settings: \"ital\" 1;"),
        "{css}"
    );
}

#[test]
fn a_variable_font_is_rasterized_at_the_requested_weight() {
    // 24pt is 100 pixels at 300 dpi. Antialiasing takes up to one pixel from each dimension.
    for (template, width) in [("<p>I</p>", 40), ("<p><b>I</b></p>", 70)] {
        let [pixel_count] = count_card_pixels(create_book("body", VARIABLE_FONT, ""), template, [[0, 0, 0]]);
        assert!(((width - 1) * 34..=width * 35).contains(&pixel_count), "{template}: {pixel_count}");
    }
}

#[test]
fn colr_glyphs_are_printed_in_color() {
    for template in ["<p>\u{1f409}\u{1f40d}</p>", "<p><field value=\"\u{1f409}\u{1f40d}\"/></p>"] {
        let sandbox = create_book("fallback", COLOR_FONT, "");
        for pixel_count in count_card_pixels(sandbox, template, [[255, 0, 0], [0, 0, 255]]) {
            assert!((75 * 75..=80 * 80).contains(&pixel_count), "{template}: {pixel_count}");
        }
    }
}

#[test]
fn an_empty_glyph_falls_back_to_the_next_font_or_is_reported() {
    let list_embedded = |text| {
        let sandbox = create_book("body", EMPTY_GLYPH_FONT, text);
        sandbox.build(&[]);
        ["Empty-Regular", "SourceSerif4-Regular"]
            .map(|name| extract_font(&load_pdf(&sandbox, "book.pdf"), name).is_some())
    };
    assert_eq!(list_embedded("xa"), [false, true]);
    assert_eq!(list_embedded("ax"), [true, false], "a ligature of empty glyphs is drawable");
    let sandbox = create_book("body", EMPTY_GLYPH_FONT, "One.\n\nTwo \u{40000}.");
    assert!(sandbox.assert_findings(&["missing-glyph a.md:5"]).contains("U+40000"));
}

#[test]
fn form_fields_use_an_embedded_font_and_a_legible_color() {
    let sandbox =
        Sandbox::new().with_file("book.yaml", "title: T\nlanguage: mt\nhandouts: { sheet: {} }\n").with_file(
            "templates/handouts/sheet.html",
            "<p><field name=\"A\"/></p><band><p><field name=\"B\"/></p></band>",
        );
    sandbox.build(&[]);
    let pdf = load_pdf(&sandbox, "handouts/sheet.pdf");
    let form = pdf.get_dict_in_dict(pdf.catalog().unwrap(), b"AcroForm").unwrap();
    for (field, color) in form.get(b"Fields").unwrap().as_array().unwrap().iter().zip([" 0 g ", " 1 g "]) {
        let appearance = pdf.get_dictionary(field.as_reference().unwrap()).unwrap().get(b"DA").unwrap();
        let appearance = String::from_utf8_lossy(appearance.as_str().unwrap());
        assert!(appearance.starts_with("/Input ") && appearance.ends_with(color), "{appearance}");
    }
    let font = [&b"DR"[..], b"Font", b"Input"]
        .iter()
        .fold(form, |parent, key| pdf.get_dict_in_dict(parent, key).unwrap());
    let name = String::from_utf8_lossy(font.get(b"BaseFont").unwrap().as_name().unwrap());
    let file = extract_font(&pdf, &name).unwrap();
    let glyph_count =
        FontRef::new(&file).unwrap().glyph_metrics(Size::unscaled(), LocationRef::default()).glyph_count();
    let encoding = font.get_font_encoding(&pdf).unwrap();
    let codes: Vec<u8> = (1..glyph_count as u16).flat_map(u16::to_be_bytes).collect();
    let repertoire = Document::decode_text(&encoding, &codes).unwrap();
    for character in "Ħamrun Ċ Żółć Şükrü İ Їжак Ωμέγα Nguyễn ß 2×d6−1".chars() {
        assert!(repertoire.contains(character), "{character}");
    }
    assert!(std::fs::metadata(sandbox.path("out/handouts/sheet.pdf")).unwrap().len() < 64_000);
}

#[test]
fn a_site_asset_that_forbids_embedding_is_not_copied() {
    let sandbox = Sandbox::new()
        .with_file("a.md", "# Title\n")
        .with_file("templates/site/own.ttf", patch_fs_type(STATIC_FONT, 0x0002));
    let codes: Vec<_> = sandbox.check(&[]).iter().map(|finding| finding["code"].clone()).collect();
    assert_eq!(codes, ["restricted-font"]);
    sandbox.build(&["--draft", "--only", "html"]);
    let output_paths = crate::support::output_text::list_files(&sandbox.path("out"));
    assert!(!output_paths.iter().any(|path| path.ends_with("own.ttf")), "{output_paths:?}");
}
