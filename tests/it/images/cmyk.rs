//! PDF/X-1a, conversion to CMYK, and flattened transparency.

use image::{ImageFormat, Rgba, RgbaImage};
use lopdf::{Document, Object, Stream};
use printpdf::preflight::{PreflightProfile, Severity, preflight_bytes};

use super::color::encode_cmyk_jpeg;
use super::fixtures::*;
use crate::support::pdf::{get_first_page, get_page_box, load_pages, load_pdf};
use crate::support::sandbox::{Sandbox, get_repository_path};

const CHAPTER: &str = "# Tides\n\nSee [the docks](#docks) or [the web](https://example.com).\n\n\
    > [!note] Warning\n> The water rises.\n\n![Fog](fog.png)\n\n![Flags](flags.jpg)\n\n\
    ## Docks\n\n| Pier | Depth |\n|-|-|\n| North | 3 |\n| South | 5 |\n| West | 8 |\n";

/// A blue image whose left, middle and right thirds are transparent, half transparent and opaque.
fn encode_fog() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(30, 10, |x, _| Rgba([0, 0, 255, [0, 128, 255][x as usize / 10]]));
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

fn create_book(settings: &str, chapter: &str) -> Sandbox {
    Sandbox::new()
        .with_file("book.yaml", format!("title: Harbour\n{settings}"))
        .with_file("a.md", chapter)
        .with_file("fog.png", encode_fog())
        .with_file("flags.jpg", encode_quadrants([RED, [0; 3], BLUE, [20, 0, 40]], ImageFormat::Jpeg))
}

fn build_pdf(sandbox: &Sandbox) -> Document {
    sandbox.build(&["--only", "pdf"]);
    load_pdf(sandbox, "book.pdf")
}

/// Each painting or text operator of the pages, with the components of the fill colour in percent.
fn list_fills(pdf: &Document) -> Vec<(String, Vec<i32>)> {
    let mut fills = Vec::new();
    for page_id in pdf.page_iter() {
        let (mut color, mut stack) = (vec![0, 0, 0, 100], Vec::new());
        for operation in pdf.get_and_decode_page_content(page_id).unwrap().operations {
            let to_percent = |operand: &Object| (operand.as_float().unwrap() * 100.0).round() as i32;
            match operation.operator.as_str() {
                "k" | "rg" | "g" => color = operation.operands.iter().map(to_percent).collect(),
                "q" => stack.push(color.clone()),
                "Q" => color = stack.pop().unwrap(),
                "f" | "f*" | "B" | "TJ" => fills.push((operation.operator, color.clone())),
                _ => {}
            }
        }
    }
    fills
}

#[track_caller]
fn assert_fill(pdf: &Document, operator: &str, color: &[i32]) {
    let fills = list_fills(pdf);
    assert!(fills.contains(&(operator.into(), color.into())), "no `{operator}` in {color:?}: {fills:?}");
}

fn list_images<'a>(pdf: &'a Document, color_space: &str) -> Vec<&'a Stream> {
    let mut images = list_xobjects(pdf, "Image");
    images.retain(|image| {
        image.dict.get(b"ColorSpace").and_then(Object::as_name).ok() == Some(color_space.as_bytes())
    });
    images
}

/// The highest ink total of any fill or CMYK pixel, in percent.
fn measure_coverage(pdf: &Document) -> i32 {
    let pixel_totals = list_images(pdf, "DeviceCMYK").into_iter().flat_map(|image| {
        let samples = image.decompressed_content().unwrap();
        samples.chunks(4).map(|inks| inks.iter().map(|&ink| i32::from(ink)).sum::<i32>() * 100 / 255).max()
    });
    list_fills(pdf).iter().map(|(_, inks)| inks.iter().sum()).chain(pixel_totals).max().unwrap()
}

fn read_output_profile(pdf: &Document) -> Vec<u8> {
    let intent =
        pdf.catalog().unwrap().get(b"OutputIntents").unwrap().as_array().unwrap()[0].as_dict().unwrap();
    assert_eq!(intent.get(b"S").unwrap().as_name().unwrap(), b"GTS_PDFX");
    intent.get_deref(b"DestOutputProfile", pdf).unwrap().as_stream().unwrap().decompressed_content().unwrap()
}

fn read_bundled_profile() -> Vec<u8> {
    std::fs::read(get_repository_path("templates/profiles/swop-235.icc")).unwrap()
}

/// The rules that the file at `path` violates.
fn list_violations(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let bytes = std::fs::read(sandbox.path(&format!("out/{path}"))).unwrap();
    let findings = preflight_bytes(&bytes, PreflightProfile::PdfX1a_2001).findings.into_iter();
    findings
        .filter(|finding| finding.severity != Severity::Info)
        .map(|finding| finding.rule.to_string())
        .collect()
}

#[test]
fn a_book_in_each_preset_is_pdf_x_1a() {
    for preset in ["standard", "parchment", "minimal", "terminal"] {
        let settings =
            format!("color: {{ space: cmyk }}\npage: {{ size: a6 }}\ntheme: {{ preset: {preset} }}\n");
        let sandbox = create_book(&settings, CHAPTER);
        let pdf = build_pdf(&sandbox);
        assert_eq!(list_violations(&sandbox, "book.pdf"), [""; 0], "{preset}");
        assert_eq!(pdf.version, "1.3");
        assert!(read_output_profile(&pdf) == read_bundled_profile());
        assert!((200..=240).contains(&measure_coverage(&pdf)), "{preset}: {}", measure_coverage(&pdf));
        assert!(pdf.page_iter().all(|id| !pdf.get_dictionary(id).unwrap().has(b"Annots")));
        let text: String = load_pages(&sandbox, "book.pdf").iter().map(|page| page.text()).collect();
        assert_eq!(text.matches("rises").count(), 1, "{preset}");
    }
}

#[test]
fn a_deck_is_pdf_x_1a_with_its_page_boxes() {
    let settings = "color: { space: cmyk }\ndecks:\n  d: { size: 2x2in, also: shop }\n";
    let sandbox =
        create_book(settings, "# A\n").with_file("data/d.csv", "name,image,back\nFog,fog.png,flags.jpg\n");
    sandbox.build(&["--only", "cards"]);
    let path = "cards/d/shop.pdf";
    assert_eq!(list_violations(&sandbox, path), [""; 0]);
    let pdf = load_pdf(&sandbox, path);
    assert_eq!(get_page_box(get_first_page(&pdf), "BleedBox"), [0.0, 0.0, 162.0, 162.0]);
    assert_eq!(get_page_box(get_first_page(&pdf), "TrimBox"), [9.0, 9.0, 153.0, 153.0]);
    assert!(measure_coverage(&pdf) <= 240);
}

#[test]
fn black_and_gray_text_uses_only_black_ink() {
    let settings = "color: { space: cmyk }\ntheme:\n  accent: \"#666\"\n  styles:\n    \
        body: { color: \"#261c13\" }\n    strong: { color: \"#56585b\" }\n";
    let fills = list_fills(&build_pdf(&create_book(settings, "# A\n\nDark and **grey**.\n")));
    let text_colors: Vec<_> =
        fills.iter().filter(|(operator, _)| operator == "TJ").map(|(_, inks)| inks).collect();
    assert!(text_colors.iter().all(|inks| inks[..3] == [0; 3]), "{text_colors:?}");
    assert!(text_colors.iter().any(|inks| inks[3] == 100));
    assert!(text_colors.iter().any(|inks| (60..90).contains(&inks[3])), "{text_colors:?}");
}

#[test]
fn cmyk_colors_keep_their_inks_in_fills_tints_and_gradients() {
    let settings = "color: { space: cmyk }\ntheme:\n  styles:\n    strong: { color: \"cmyk(0, 80, 100, 10)\" }\n    \
        solid: { background: \"device-cmyk(0.2 0 0.1 0)\" }\n    pale: { background: cmyk(40% 0% 20% 0% / 25%) }\n    \
        ramp: { background: \"linear-gradient(cmyk(0% 0% 50% 0%), white)\" }\n";
    let chapter = "# A\n\n**Red**\n\n::: solid\nOne\n:::\n\n::: pale\nTwo\n:::\n\n::: ramp\nThree\n:::\n";
    let pdf = build_pdf(&create_book(settings, chapter));
    assert_fill(&pdf, "TJ", &[0, 80, 100, 10]);
    assert_fill(&pdf, "f", &[20, 0, 10, 0]);
    assert_fill(&pdf, "f", &[10, 0, 5, 0]);
    let resources = format!("{:?}", list_xobjects(&pdf, "Form")[0].dict);
    assert!(resources.contains("DeviceCMYK") && resources.contains("[0 0 0.5 0]"), "{resources}");
}

#[test]
fn a_cmyk_jpeg_is_kept_within_the_limit_and_reduced_beyond_it() {
    let create =
        |settings| create_book(settings, "# A\n\n![Ink](ink.jpg)\n").with_file("ink.jpg", encode_cmyk_jpeg());
    let sandbox = create("color: { space: cmyk }\n");
    sandbox.assert_findings(&[]);
    assert_eq!(list_images(&build_pdf(&sandbox), "DeviceCMYK")[0].content, encode_cmyk_jpeg());

    let sandbox = create("color: { space: cmyk, ink_limit: 150% }\n");
    sandbox.assert_findings(&["ink-limit a.md:3"]);
    let pdf = build_pdf(&sandbox);
    assert_eq!(list_images(&pdf, "DeviceCMYK")[0].decompressed_content().unwrap()[..4], [191, 0, 191, 0]);
}

#[test]
fn a_custom_profile_is_the_output_intent_and_is_limited() {
    let mut profile = read_bundled_profile();
    // The creator's signature.
    profile[80..84].copy_from_slice(b"shop");
    let sandbox = create_book("color: { profile: shop.icc, ink_limit: 180% }\n", CHAPTER)
        .with_file("shop.icc", &profile);
    let pdf = build_pdf(&sandbox);
    assert!(read_output_profile(&pdf) == profile);
    assert!((175..=181).contains(&measure_coverage(&pdf)));

    profile[8] = 4;
    let rgb_profile = moxcms::ColorProfile::new_srgb().encode().unwrap();
    for (bytes, reason) in [(profile, "version 2"), (rgb_profile, "found RGB")] {
        let sandbox = create_book("color: { profile: shop.icc }\n", "# A\n").with_file("shop.icc", bytes);
        assert!(sandbox.assert_findings(&["bad-data book.yaml:2"]).contains(reason));
    }
}

#[test]
fn flattened_rgb_mixes_colors_and_pixels_and_keeps_its_links() {
    let settings = "color: { flatten: true }\ntheme:\n  styles:\n    page: { background: \"#ffff00\" }\n    \
        glass: { background: \"#ff000080\" }\n";
    let sandbox =
        create_book(settings, "# A\n\n::: glass\n[Out](https://example.com)\n\n![Fog](fog.png)\n:::\n");
    let pdf = build_pdf(&sandbox);
    assert!(list_violations(&sandbox, "book.pdf").iter().all(|rule| !rule.starts_with("transparency")));
    assert!(pdf.page_iter().any(|id| pdf.get_dictionary(id).unwrap().has(b"Annots")));
    assert_fill(&pdf, "f", &[100, 50, 0]);
    let image = list_images(&pdf, "DeviceRGB")[0];
    let width = image.dict.get(b"Width").unwrap().as_i64().unwrap() as usize;
    let samples = image.decompressed_content().unwrap();
    for (sixths, expected) in [(1, [255, 127, 0]), (3, [127, 63, 128]), (5, BLUE)] {
        assert_color(
            samples.as_chunks().0[width * sixths / 6],
            expected,
            &format!("{sixths}/6 of the width"),
        );
    }
}

#[test]
fn a_transparent_pixel_has_the_inks_of_the_page() {
    for (background, expected) in [("black", [0, 0, 0, 255]), ("cmyk(20% 0% 40% 0%)", [51, 0, 102, 0])] {
        let settings = format!(
            "color: {{ space: cmyk }}\ntheme:\n  styles:\n    page: {{ background: {background} }}\n"
        );
        let pdf = build_pdf(&create_book(&settings, "# A\n\n![Fog](fog.png)\n"));
        assert_eq!(list_images(&pdf, "DeviceCMYK")[0].decompressed_content().unwrap()[..4], expected);
    }
}

#[test]
fn a_gradient_beneath_a_translucent_path_stays_a_shading() {
    let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">
        <linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>
        <rect width="90" height="30" fill="url(#g)"/><circle cx="40" cy="15" r="12" fill="#fff" opacity=".5"/></svg>"##;
    let sandbox =
        create_book("color: { space: cmyk }\n", "# A\n\n![Map](map.svg)\n").with_file("map.svg", svg);
    let pdf = build_pdf(&sandbox);
    assert_eq!(list_violations(&sandbox, "book.pdf"), [""; 0]);
    assert!(list_xobjects(&pdf, "Image").is_empty());
    let is_shading = |object: &&Object| object.as_dict().is_ok_and(|entries| entries.has(b"ShadingType"));
    assert_eq!(pdf.objects.values().filter(is_shading).count(), 2);
}

#[test]
fn text_beneath_a_translucent_image_is_painted_through_its_outlines() {
    let template = r#"<zone y="8mm">{{ name }}</zone><zone><img src="fog.png" alt="" /></zone>"#;
    let sandbox =
        create_book("color: { flatten: true }\ndecks:\n  d: { size: 2x1in, also: shop }\n", "# A\n")
            .with_file("data/d.csv", "name\nLighthouse keeper\n")
            .with_file("templates/cards/d.html", template);
    sandbox.build(&["--only", "cards"]);
    assert!(load_pages(&sandbox, "cards/d/shop.pdf")[0].text().contains("Lighthouse"));
    let pdf = load_pdf(&sandbox, "cards/d/shop.pdf");
    let [paper_patch, text_patch] = list_images(&pdf, "DeviceRGB")[..] else {
        panic!("expected two patches")
    };
    let has_pixel = |patch: &Stream, expected: [u8; 3]| {
        let is_close =
            |pixel: &[u8]| pixel.iter().zip(expected).all(|(level, expected)| level.abs_diff(expected) < 24);
        patch.decompressed_content().unwrap().chunks(3).any(is_close)
    };
    assert!(paper_patch.dict.has(b"Mask") && !has_pixel(paper_patch, [0, 0, 128]));
    assert!(has_pixel(text_patch, [0, 0, 128]));
}

#[test]
fn pages_share_the_tinted_copy_of_their_background() {
    let settings = "color: { space: cmyk }\ntheme:\n  styles:\n    page: { background: url(flags.jpg) / cover }\n    \
        glass: { background: \"#ffffffcc\" }\n";
    let count_images = |box_count| {
        let chapter = format!("# A\n\n{}", "::: glass\nText\n:::\n\n".repeat(box_count));
        list_images(&build_pdf(&create_book(settings, &chapter)), "DeviceCMYK").len()
    };
    assert_eq!(count_images(200), count_images(100));
}
