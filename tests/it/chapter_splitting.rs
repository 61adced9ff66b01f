//! A book of one long file is split into chapters at its top-level headings.

use crate::support::output_text::extract_html_text;
use crate::support::sandbox::Sandbox;

/// Enough text to trigger the split.
fn generate_filler() -> String {
    "word ".repeat(11_000)
}

#[test]
fn links_and_footnotes_follow_their_chapter() {
    let filler = generate_filler();
    let text = format!(
        "# One\n\n[a](#same-1)[^a]\n\n## Same\n\n{filler}\n\n# Two\n\n## Same\n\nb[^b]\n\n[^a]: NoteA\n[^b]: NoteB"
    );
    let book = Sandbox::new().with_file("rules.md", text);
    book.build(&["--only", "html"]);
    let contents = extract_html_text(&book.path("out/contents.html"));
    assert!(
        contents.ends_with(" One Same Two Same Rules"),
        "expected two chapters and the title: {contents}"
    );
    assert!(book.read_file("out/rules.html").contains("href=\"two.html#same-1\""));
    let second_chapter = extract_html_text(&book.path("out/two.html"));
    assert!(second_chapter.contains("NoteB") && !second_chapter.contains("NoteA"), "{second_chapter}");
}

#[test]
fn a_windows_device_name_is_not_used_as_a_file_name() {
    let book = Sandbox::new().with_file("rules.md", format!("# Str\n\n{}\n\n# Con\n\nb", generate_filler()));
    book.build(&["--only", "html"]);
    assert!(book.path("out/_con.html").exists());
}
