//! Text has at least `MIN_CONTRAST` against its background for any theme colours.

use rulesmith::style::{MIN_CONTRAST, compute_contrast};

use crate::support::layout::Layout;
use crate::support::sandbox::Sandbox;

const CONTENT: &str = "<h3>Heading</h3>\
    <p>Text <a href=\"https://example.org\">link</a> <small>small</small> <badge>badge <small>note</small></badge></p>\
    <ul><li>Item</li></ul><pre>code</pre>\
    <table><tr><th>Name <badge>new</badge></th></tr><tr><td>odd</td></tr><tr><td><small>even</small></td></tr></table>";

#[test]
fn every_word_contrasts_with_its_background() {
    let colors = ["#111111", "#ffffff", "#ffd400", "#ff0000", "#777777", "#1f4e5f"];
    let template = format!("<band title=\"Band\">{CONTENT}</band><box title=\"Box\">{CONTENT}</box>");
    let chapter = format!("# Title <small>small</small>\n\n::: note\n{CONTENT}\n:::\n\n{CONTENT}\n");
    for (accent, tint) in colors.into_iter().flat_map(|accent| colors.map(|tint| (accent, tint))) {
        let edition = if accent == tint { "ink-saving" } else { "screen" };
        let settings = format!(
            "title: T\npage: {{ edition: {edition} }}\ntheme: {{ accent: \"{accent}\", tint: \"{tint}\" }}\n\
            handouts: {{ aid: {{}} }}\ndecks: {{ moves: {{ size: a5 }} }}\n"
        );
        let sandbox = Sandbox::new()
            .with_file("book.yaml", settings)
            .with_file("a.md", &chapter)
            .with_file("data/moves.csv", "name\nRun\n")
            .with_file("templates/cards/moves.html", &template)
            .with_file("templates/handouts/aid.html", &template);
        let layout = Layout::without_findings(&sandbox);
        let words: Vec<_> =
            layout.pages.iter().chain(&layout.card_pages).flat_map(|page| &page.words).collect();
        assert_eq!(words.iter().filter(|word| word.text == "even").count(), 6);
        for word in words {
            assert!(
                compute_contrast(word.color, word.background) >= MIN_CONTRAST,
                "{accent} {tint}: {word:?}"
            );
        }
    }
}
