//! The files of the site. `tests/browser/` covers its behaviour in a browser.

use crate::support::sandbox::Sandbox;
use crate::support::site::{assert_links_resolve, read_site_pages};

const ONLY_HTML: &[&str] = &["--only", "html"];
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#;

#[test]
fn the_browser_test_book_has_no_broken_link() {
    let book = Sandbox::from_directory("tests/browser/book");
    book.build(&["--only", "html,cards"]);
    assert_links_resolve(&book);
}

#[test]
fn rendered_and_checked_anchors_agree() {
    let book = Sandbox::new()
        .with_file(
            "a b/Ü #1.md",
            "# Übungen\n\n## Main\n\n## Main\n\n## 50% [off](#main-1)\n\nA[^1]\n\n[^1]: Note\n",
        )
        .with_file(
            "contents.md",
            "# Mine\n\n[one](a%20b/Ü%20%231.md#übungen) ![Map](art/map.svg) [sheet](offline.js)\n",
        )
        .with_file("art/map.svg", SVG)
        .with_file("offline.js", "the author's");
    book.assert_findings(&[]);
    book.build(ONLY_HTML);
    assert_links_resolve(&book);
    assert!(book.read_file("out/contents.html").contains("href=\"a%20b/%C3%9C%20%231.html#%C3%BCbungen\""));
    assert_eq!(book.read_file("out/offline-2.js"), "the author's");
}

#[test]
fn markup_in_a_name_is_escaped() {
    let name = r#"<b>Orc</b> & "Co""#;
    let book = Sandbox::new()
        .with_file("book.yaml", format!("title: '{name}'\nauthors: '{name}'\nversion: '{name}'\n"))
        .with_file("data/foes.yaml", format!("- name: '{name}'\n  rank: 1\n"))
        .with_file("a.md", format!("---\ntitle: '{name}'\n---\n```entry\nfrom: foes\n```\n"))
        .with_file("b.md", format!("# B\n\n[[{name}]]\n"));
    book.build(ONLY_HTML);
    for (page, html) in read_site_pages(&book) {
        assert!(
            html.contains("&lt;b&gt;Orc&lt;/b&gt; &amp; &quot;Co&quot;") && !html.contains("<b>Orc"),
            "{page}"
        );
    }
    assert!(book.read_file("out/rulesmith/search.js").contains(r#"<b>Orc</b> & \"Co\""#));
}

#[test]
fn a_deck_has_a_page_and_only_existing_pdfs_are_linked() {
    let book = Sandbox::new()
        .with_file("book.yaml", "decks:\n  spells:\n    from: spells\n")
        .with_file("data/spells.yaml", "- name: Spark\n  text: Deal 1d4.\n  back: Fizzle\n")
        .with_file("a.md", "# A\n");
    for (outputs, is_linked) in [("html", false), ("html,pdf,cards", true), ("html", true)] {
        book.build(&["--only", outputs]);
        assert_links_resolve(&book);
        let links = ["href=\"book.pdf\"", "href=\"cards/spells.pdf\""];
        assert_eq!(links.map(|link| book.read_file("out/index.html").contains(link)), [is_linked; 2]);
    }
    assert!(
        ["id=\"spark\"", ">1d4<", "Fizzle"]
            .iter()
            .all(|text| book.read_file("out/cards/spells.html").contains(text))
    );
    assert!(book.read_file("out/rulesmith/search.js").contains("Fizzle"));
}

#[test]
fn page_size_is_independent_of_the_chapter_count() {
    let measure_page_size = |chapter_count: usize| {
        let book = (0..chapter_count)
            .fold(Sandbox::new(), |book, index| book.with_file(&format!("{index:03}.md"), "# Page\n"));
        book.build(ONLY_HTML);
        assert_links_resolve(&book);
        assert_eq!(book.read_file("out/contents.html").matches(">Page</a></li>\n").count(), chapter_count);
        book.read_file("out/030.html").len()
    };
    assert!(measure_page_size(300) <= measure_page_size(60) + 2);
}

#[test]
fn a_draft_is_marked_on_every_page_even_with_a_custom_template() {
    let book = Sandbox::new()
        .with_file("one/book.yaml", "")
        .with_file("one/a.md", "# A\n")
        .with_file("two/book.yaml", "");
    let book = book.with_file("two/a.md", "# A\n").with_file(
        "two/templates/site/page.html",
        "{% block kind %}{% endblock %}{% block main %}{% block content %}{% endblock %}{% endblock %}",
    );
    book.build(&["--only", "html", "--draft"]);
    assert!(read_site_pages(&book).values().all(|html| html.contains(">Draft</strong>")));
    assert!(book.read_file("out/index.html").contains("href=\"two/index.html\""));
    assert_links_resolve(&book);
}

#[test]
fn templates_styles_and_the_theme_can_be_overridden() {
    let book = Sandbox::new()
        .with_file("a.md", "# A\n")
        .with_file(
            "book.yaml",
            "theme:\n  accent: teal\n  cover: art/cover.svg\n  fonts:\n    body: Mine-BoldItalic.woff2\n",
        )
        .with_file("art/cover.svg", SVG)
        .with_file("Mine-BoldItalic.woff2", "wOF2")
        .with_file(
            "templates/site/page.html",
            "{% extends 'builtin/site/page.html' %}{% block footer %}CC-BY{% endblock %}",
        )
        .with_file("templates/site/mine.css", "\u{feff}h1 { background: url('paper.svg') } /* } */")
        .with_file("templates/site/paper.svg", SVG);
    book.build(ONLY_HTML);
    assert_links_resolve(&book);
    assert!(book.read_file("out/a.html").contains("CC-BY"));
    assert!(["CC-BY", "cover.svg"].iter().all(|text| book.read_file("out/index.html").contains(text)));
    let css = book.read_file("out/rulesmith/site.css");
    assert!(css.ends_with("\nh1 { background: url('paper.svg') } /* } */") && css.contains("--fill:#008080"));
    assert!(css.contains(
        "italic;\n  font-weight: 700;\n  font-display: swap;\n  src: url(\"../rulesmith/fonts/book-1"
    ));
    assert!(
        book.path("out/rulesmith/paper.svg").exists()
            && book.path("out/rulesmith/fonts/book-1.woff2").exists()
    );
}
