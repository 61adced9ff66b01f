//! The fields that a card shows, and how its text is fitted.

use crate::support::pdf::{PdfPage, find_enclosing_rect, load_pages, load_pdf};
use crate::support::sandbox::Sandbox;

/// `settings` are added to the mapping of the deck `moves`, whose entries are `data`.
fn create_deck(settings: &str, data: &str) -> Sandbox {
    Sandbox::new()
        .with_file("book.yaml", format!("title: Game\nversion: 1.10\ndecks:\n  moves: {{ {settings} }}\n"))
        .with_file("data/moves.yaml", data)
}

fn build_pages(sandbox: &Sandbox) -> Vec<PdfPage> {
    sandbox.build(&["--only", "cards"]);
    load_pages(sandbox, "cards/moves.pdf")
}

fn build_first_page(sandbox: &Sandbox) -> PdfPage {
    build_pages(sandbox).swap_remove(0)
}

/// `w0x`, `w1x` and so on.
fn generate_words(count: usize, separator: &str) -> String {
    (0..count).map(|index| format!("w{index}x")).collect::<Vec<_>>().join(separator)
}

/// Asserts that `page` has `word_count` generated words in order, inside a card's safe zone, at 7pt or more.
#[track_caller]
fn assert_all_words_fit(page: &PdfPage, word_count: usize) {
    let text = page.text();
    let words: Vec<_> = text.split(' ').filter(|word| word.starts_with('w')).collect();
    assert_eq!(words.join(" "), generate_words(word_count, " "));
    for run in &page.runs {
        let card = find_enclosing_rect(run, &page.stroked_rects);
        assert!(
            run.font_size >= 7.0 && run.start.y > card.top() + 9.0 && run.start.x > card.left() + 8.9,
            "{run:?}"
        );
    }
}

#[track_caller]
fn assert_contains_all(text: &str, expected: &[&str]) {
    for substring in expected {
        assert!(text.contains(substring), "expected {substring:?} in {text:?}");
    }
}

#[test]
fn the_default_template_shows_every_field_and_the_version() {
    let data = "- name: <b>Orc</b> & \"Co\"\n  cost: 2\n  range: Near\n  loud: true\n  quiet: false\n  \
        desc: [First **bold**., Second.]\n  url: /api/orc\n";
    let text = build_first_page(&create_deck("", data)).text();
    assert_contains_all(
        &text,
        &["<b>Orc</b>", "Cost", "Range", "Near", "Loud", "First bold", "Second.", "Game 1.10"],
    );
    assert!(!text.contains("Quiet") && !text.contains("/api"), "{text}");
    let long_url_data = format!("- name: A\n  image: https://example.com/{}.png\n", "x".repeat(70));
    assert_eq!(build_first_page(&create_deck("", &long_url_data)).text(), "A Game 1.10");
}

#[test]
fn a_nested_field_that_only_repeats_the_text_is_omitted() {
    let data = "- name: Leap\n  trigger: { text: When you leap a gap..., using: [edge] }\n  \
        text: When **you leap a gap**, roll. On a hit, you land well.\n  outcomes:\n    \
        hit: { text: 'On a hit, you land well.' }\n    near_miss: { text: You hang by one hand. }\n  \
        boons: [{ name: Vault, text: 'On a hit, you land well.' }]\n";
    assert_eq!(
        build_first_page(&create_deck("", data)).text().replace(" ,", ","),
        "Leap Trigger using: edge. When you leap a gap... When you leap a gap, roll. On a hit, you land well. \
         Outcomes Near miss. You hang by one hand. Boons Vault. On a hit, you land well. Game 1.10"
    );
}

#[test]
fn text_that_only_resembles_a_duplicate_or_a_wrapper_is_printed() {
    let data = "- name: '**Aim**'\n  text: You **gain** +1 to hit when flanking.\n  \
        ranks: [{ cost: 300, text: You gain +1 to hit }]\n  curse: { text: You gain -1 to hit }\n  \
        armour: { front: Soft belly., back: Plates cover it. }\n  acts: [{ name: Bite, text: Ow }, { name: Claw }]";
    let text = build_first_page(&create_deck("", data)).text();
    assert_contains_all(&text, &["**Aim**", "300", "-1 to hit", "Plates cover it."]);
    assert!(
        build_first_page(&create_deck("", "Rest: Heal.\nAttack: [{ name: Melee }]")).text().contains("Rest")
    );
}

#[test]
fn nested_fields_are_printed_and_stats_are_not_parsed_as_markdown() {
    let data = "- name: Knight\n  shot: '-'\n  save: '>4'\n  attacks: [{ name: Sword, damage: 2d10 }]\n  \
        tags: [{ id: loud, val: 2 }]\n  actions:\n  - name: Guard\n    cost: 1\n    effect: You <b>block</b> a blow.\n    \
        more: [{ when: You are *down*. }]\n    options: {}\n";
    let text = build_first_page(&create_deck("", data)).text().replace('\u{a0}', "").replace("  ", " ");
    let expected =
        ["Shot - ", ">4", "Sword (damage 2d10)", "loud (2)", "cost 1", "You block a blow.", "You are down"];
    assert_contains_all(&text, &expected);
}

#[test]
fn a_list_inside_a_wrapper_mapping_is_the_collection() {
    let book = create_deck("", "meta: { count: 2 }\ndata: [{ name: Orc }, { name: Ogre }]");
    assert_eq!(build_first_page(&book).text(), "Orc Game 1.10 Ogre Game 1.10");
    let book = book.with_file("book.yaml", "title: Game\n");
    book.build(&["--only", "html"]);
    assert!(book.read_file("out/moves.html").contains("Ogre"));
}

#[test]
fn color_and_image_come_from_the_entry() {
    let data = "- {name: A, color: '#00ff00', image: /art/a.svg}\n- {name: B, image: /api/b.png}\n";
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9" fill="blue"/></svg>"#;
    let sandbox = create_deck("also: png, dpi: 72, bleed: 0", data).with_file("art/a.svg", svg);
    assert!(sandbox.assert_findings(&["omitted-content data/moves.yaml:2"]).contains("/api/b.png"));
    assert_eq!(build_first_page(&sandbox).text(), "A Game 1.10 B Game 1.10");
    let card = tiny_skia::Pixmap::load_png(sandbox.path("out/cards/moves/png/a.png")).unwrap();
    let colors = [(90, 2), (90, 70)]
        .map(|(x, y)| card.pixel(x, y).map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]));
    assert_eq!(colors, [Some([0, 255, 0]), Some([0, 0, 255])]);
}

#[test]
fn a_deck_is_filtered_sorted_and_counted() {
    let data =
        "- {name: Aa, n: 1}\n- {name: Bb, n: 2}\n- {name: Cc, n: 0}\n- {name: Dd, n: 9}\n- {name: Ee}\n";
    let list_names = |sandbox| build_first_page(&sandbox).text().replace("Game 1.10", "").replace(' ', "");
    assert_eq!(list_names(create_deck("where: name != \"Dd\", sort: -name, count: n", data)), "EeBbBbAa");
    assert_eq!(list_names(create_deck("", "- {name: Aa, copies: 2}\n")), "AaAa");
}

#[test]
fn font_size_is_reduced_only_as_far_as_needed() {
    let measure_font_size = |word_count| {
        let data = format!("- name: Move\n  text: {}\n", generate_words(word_count, " "));
        let page = build_first_page(&create_deck("", &data));
        assert_all_words_fit(&page, word_count);
        assert_eq!(page.stroked_rects.len(), 1);
        page.find_run("w0x").font_size
    };
    assert_eq!(measure_font_size(20), 9.0);
    assert!((7.25..9.0).contains(&measure_font_size(130)));
}

#[test]
fn overflowing_text_continues_on_numbered_cards() {
    let data = format!("- name: Move\n  text: {}\n", generate_words(400, " "));
    let page = build_first_page(&create_deck("", &data));
    assert_all_words_fit(&page, 400);
    assert_eq!(page.stroked_rects.len(), 3);
    assert_contains_all(&page.text(), &["1/3", "Move (2/3)", "Move (3/3)"]);

    let duplex_pages = build_pages(&create_deck("overflow: back", &data));
    assert!(duplex_pages[0].stroked_rects.len() == 2 && duplex_pages[1].text().contains("Move (2/3)"));
    insta::assert_snapshot!(
        create_deck("overflow: error", &data).assert_findings(&["overflow data/moves.yaml:1"])
    );
}

#[test]
fn an_overflowing_back_continues_on_another_card() {
    let pages =
        build_pages(&create_deck("", &format!("- name: Move\n  back: {}\n", generate_words(300, " "))));
    assert!(pages[0].stroked_rects.len() == 2 && pages[1].text().contains("w299x"));
}

#[test]
fn many_short_lines_and_one_long_word_are_fitted() {
    let data = format!("- name: List\n  text: {}\n", generate_words(30, "<br>"));
    assert_all_words_fit(&build_first_page(&create_deck("", &data)), 30);
    let word = "Donaudampfschiffahrtsgesellschaftskapitn";
    let page = build_first_page(&create_deck("", &format!("- name: {word}\n  text: A {word} sails.\n")));
    assert_eq!(page.text().matches(word).count(), 2, "{}", page.text());
}

#[test]
fn min_font_size_applies_to_every_template_element() {
    let template = "<band title=\"T\"></band><p size=\"0.5\">w0x <small>w1x</small> <badge>w2x</badge></p>\
        <box title=\"w3x\"><table><tr><td>w4x</td></tr></table></box>";
    let sandbox =
        create_deck("min_font_size: 9pt", "- name: A\n").with_file("templates/cards/moves.html", template);
    let page = build_first_page(&sandbox);
    assert_eq!(["w0x", "w1x", "w2x", "w3x", "w4x"].map(|word| page.find_run(word).font_size), [9.0; 5]);
}

#[test]
fn the_title_of_a_band_that_fills_the_card_is_centered() {
    let sandbox =
        create_deck("", "- name: Axe\n").with_file("templates/cards/moves.html", "<band title=\"I\"></band>");
    let page = build_first_page(&sandbox);
    let title = page.runs.iter().find(|run| run.text.trim() == "I").unwrap();
    let card = find_enclosing_rect(title, &page.stroked_rects);
    assert!((title.start.x - (card.left() + card.right()) / 2.0).abs() < 5.0, "{title:?}");
}

#[test]
fn a_card_cites_the_book_page_of_its_entry() {
    let sandbox = create_deck("", "- name: Dodge\n- name: Parry\n- name: Feint\n")
        .with_file("a.md", "# Start\n\nWords.\n")
        .with_file("b.md", "# Moves\n\n```entry\nfrom: Dodge\n```\n\n## Parry\n\nWords.\n");
    sandbox.build(&[]);
    let pdf = load_pdf(&sandbox, "book.pdf");
    let has_entry = |page_number: &u32| pdf.extract_text(&[*page_number]).unwrap().contains("Words.");
    let page_number = pdf.get_pages().into_keys().rfind(has_entry).unwrap();
    assert_eq!(build_first_page(&sandbox).text().matches(&format!("p. {page_number}")).count(), 2);
}

#[test]
fn only_cards_gives_the_same_bytes_as_a_full_build() {
    for text in ["Move twice.", "As [[Walk]], twice."] {
        let sandbox = create_deck("", &format!("- name: Walk\n  text: Move.\n- name: Run\n  text: {text}\n"));
        let build_deck = |options: &[&str]| {
            sandbox.build(options);
            std::fs::read(sandbox.path("out/cards/moves.pdf")).unwrap()
        };
        assert!(build_deck(&["--only", "cards"]) == build_deck(&[]), "{text}");
    }
}
