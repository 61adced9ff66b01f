//! Character encodings and line endings of source files.

use crate::support::sandbox::Sandbox;

const CHAPTER: &str = "---\ntitle: Règles\n---\n## Élan\n\n[3](= 1 +\n2)\n\n::: box\n- a\n:::\n\n| d4 | a |\n|-|-|\n| 1–4 | b |\n";

fn render_page(chapter: impl AsRef<[u8]>) -> String {
    let book = Sandbox::new().with_file("a.md", chapter);
    book.build(&["--only", "html"]);
    book.read_file("out/a.html")
}

fn encode_utf16(text: &str) -> Vec<u8> {
    std::iter::once(0xFEFF).chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_chapter_gives_the_same_page_in_every_encoding_and_line_ending() {
    let expected = render_page(CHAPTER);
    assert!(expected.contains("id=\"élan\""));
    let with_no_break_spaces = CHAPTER.replace("## ", "##\u{a0}").replace("- a", "-\u{a0}a");
    for chapter in [
        CHAPTER.replace('\n', "\r\n"),
        CHAPTER.replace('\n', "\r"),
        format!("\u{feff}{CHAPTER}"),
        with_no_break_spaces,
    ] {
        assert_eq!(render_page(&chapter), expected, "{chapter:?}");
    }
    assert_eq!(render_page(encode_utf16(CHAPTER)), expected);
}

#[test]
fn csv_is_read_from_utf16() {
    let book = Sandbox::new()
        .with_file(
            "data/Items.CSV",
            encode_utf16("name\tcost\ttext\nRope\t1.5\t\"Long, strong\"\nÉpée\t2\tSharp\n"),
        )
        .with_file("data/gear.csv", encode_utf16("name\tprice\nA\t2"));
    assert_eq!(book.eval("rope.text & (sum(items.cost) + épée.cost)"), "Long, strong5.5");
    assert_eq!(book.eval("a.price"), "2");
}

#[test]
fn invalid_utf8_is_reported_at_its_line() {
    let book = Sandbox::new()
        .with_file("a.md", b"a\n\xc9lan")
        .with_file("data/items.csv", b"name,cost\nRope,1\n\xc9p\xe9e,2\n")
        .with_file("rules.yaml", "values:\n  total: sum(items.cost)\n");
    insta::assert_snapshot!(
        book.assert_findings(&["unreadable-file a.md:2", "unreadable-file data/items.csv:3"])
    );
}
