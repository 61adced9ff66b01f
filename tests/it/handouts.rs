//! The layout and form fields of handouts.

use lopdf::Object;

use crate::support::pdf::{PdfPage, load_pages, load_pdf};
use crate::support::sandbox::Sandbox;

/// `settings` are added to the mapping of the handout `sheet`.
fn create_handout(settings: &str, template: &str) -> Sandbox {
    Sandbox::new()
        .with_file("book.yaml", format!("title: Game\nhandouts:\n  sheet:\n    {{ {settings} }}\n"))
        .with_file("templates/handouts/sheet.html", template)
}

fn build_pages(sandbox: &Sandbox) -> Vec<PdfPage> {
    sandbox.build(&["--only", "cards"]);
    load_pages(sandbox, "handouts/sheet.pdf")
}

#[test]
fn text_shrinks_to_the_page_limit_or_overflows() {
    let create_one_page_handout = |line_count| {
        let lines: Vec<_> = (0..line_count).map(|index| format!("w{index}x")).collect();
        create_handout("pages: 1", &lines.join("<br>"))
    };
    let pages = build_pages(&create_one_page_handout(70));
    assert!(pages.len() == 1 && pages[0].find_run("w69x").font_size < 10.0);
    insta::assert_snapshot!(create_one_page_handout(120).assert_findings(&["overflow book.yaml:4"]));
}

#[test]
fn empty_fields_become_form_fields_with_unique_names() {
    let template = "<p>{{ name }} <field name=\"Class\" value=\"Bard\"/></p>\
        <p><field name=\"Notes\" lines=\"2\"/></p><p><tick name=\"Hurt\"/> <tick checked/></p>";
    let sandbox =
        create_handout("from: heroes", template).with_file("data/heroes.yaml", "- name: Ann\n- name: Bo\n");
    let pages = build_pages(&sandbox);
    assert!(pages[0].text().starts_with("Ann Bard") && pages[1].text().starts_with("Bo Bard"));
    let pdf = load_pdf(&sandbox, "handouts/sheet.pdf");
    let form = pdf.get_dict_in_dict(pdf.catalog().unwrap(), b"AcroForm").unwrap();
    let describe_field = |field: &Object| {
        let field = pdf.get_dictionary(field.as_reference().unwrap()).unwrap();
        let field_type = String::from_utf8_lossy(field.get(b"FT").unwrap().as_name().unwrap());
        format!("{field_type} {}", lopdf::decode_text_string(field.get(b"T").unwrap()).unwrap())
    };
    let fields: Vec<_> =
        form.get(b"Fields").unwrap().as_array().unwrap().iter().map(describe_field).collect();
    assert_eq!(fields, ["Tx Notes", "Tx Notes #2", "Btn Hurt", "Tx Notes #3", "Tx Notes #4", "Btn Hurt #2"]);
}

#[test]
fn markdown_templates_and_glossary_texts_are_rendered() {
    let sandbox = Sandbox::new()
        .with_file("book.yaml", "title: Game\nhandouts:\n  rules: {}\n  terms: {}\n  each: { from: moves }")
        .with_file("data/moves.yaml", "- { name: A, cost: 2 }")
        .with_file("data/glossary.yaml", "Slow: Cannot run.")
        .with_file("templates/handouts/rules.md", "**Pay** `= a.cost` {{ now }}")
        .with_file("templates/handouts/each.md", "Pay `= cost + 1`")
        .with_file(
            "templates/handouts/terms.html",
            "{% for it in eval(formula='glossary') %}{{ it.text | markdown }}{% endfor %}",
        );
    sandbox.build(&["--only", "cards"]);
    for (name, expected) in [("rules", "Pay 2 {{ now }}"), ("each", "Pay 3"), ("terms", "Cannot run.")] {
        let text = load_pages(&sandbox, &format!("handouts/{name}.pdf"))[0].text();
        assert!(text.starts_with(expected), "{name}: {text}");
    }
}

#[test]
fn table_cells_use_their_width_and_height_attributes() {
    let table = "<table><tr height=\"72pt\"><td width=\"400pt\">a</td><td></td></tr><tr><td></td><td>b</td></tr></table>";
    let page = &build_pages(&create_handout("", table))[0];
    let [first, second] = [0, 1].map(|index| page.runs[index].start);
    assert!((72.0..90.0).contains(&(first.y - second.y)), "{first:?} {second:?}");
    assert!((400.0..530.0).contains(&(second.x - first.x)), "{first:?} {second:?}");
}

#[test]
fn an_empty_box_has_a_minimum_height_and_a_table_has_the_full_width() {
    let template = "<box title=\"Brawn\"></box><table><tr><th>A</th><th>B</th></tr><tr><td>1</td><td>2</td></tr></table>";
    let page = &build_pages(&create_handout("", template))[0];
    let find_baseline = |prefix: &str| {
        page.runs.iter().find(|run| run.text.to_lowercase().starts_with(prefix)).unwrap().start.y
    };
    assert!(find_baseline("brawn") - find_baseline("a") > 40.0);
    assert!(page.filled_rects.iter().any(|header| header.width() > page.width - 73.0));
}
