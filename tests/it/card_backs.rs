//! Text and images on the backs of cards.

use tiny_skia::Pixmap;

use crate::support::pdf::load_pages;
use crate::support::sandbox::Sandbox;

const RED_SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9H0z" fill="red"/></svg>"#;

fn create_deck(settings: &str, csv: &str) -> Sandbox {
    Sandbox::new()
        .with_file("book.yaml", format!("title: Game\ndecks:\n  gear: {{ {settings} }}\n"))
        .with_file("data/gear.csv", csv)
}

#[test]
fn the_deck_back_is_the_default_for_cards_without_one() {
    let book = create_deck("title: Things, back: Gear", "name,back\nAxe,\nBow,\nCup,Cursed\n")
        .with_file("templates/cards/gear.html", "{{ name }}")
        .with_file("a.md", "# Things\n");
    book.build(&[]);
    let text = load_pages(&book, "cards/gear.pdf")[1].text();
    assert_eq!(["Gear", "Cursed", "Axe"].map(|word| text.matches(word).count()), [2, 1, 0], "{text}");
    assert_eq!(book.read_file("out/cards/gear.html").matches("class=\"card\"").count(), 5);
    assert!(book.read_file("out/index.html").contains("Things (cards)"));
}

#[test]
fn a_back_image_extends_into_the_bleed() {
    for (settings, csv, file_stem) in
        [("back: map.svg,", "name\nAxe\n", "back.common"), ("", "name,back\nAxe,map.svg\n", "axe.back")]
    {
        let book = create_deck(&format!("{settings} also: png, dpi: 72"), csv).with_file("map.svg", RED_SVG);
        book.build(&["--only", "cards"]);
        let back = Pixmap::load_png(book.path(&format!("out/cards/gear/png/{file_stem}.png"))).unwrap();
        assert!(back.pixels().iter().all(|pixel| pixel.red() > 250 && pixel.green() < 5));
    }
}
