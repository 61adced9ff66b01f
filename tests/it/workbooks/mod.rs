//! `.xlsx` and `.ods` files as data. Each file in `fixtures/` is named after the program that wrote it.

use std::fs;

use insta::assert_snapshot;

use crate::support::sandbox::{Sandbox, format_messages, get_repository_path};
use crate::support::workbook::{create_archive, create_xlsx};

fn open_fixture(name: &str) -> Sandbox {
    let bytes = fs::read(get_repository_path("tests/it/workbooks/fixtures").join(name)).unwrap();
    Sandbox::new().with_file(&format!("data/game.{}", name.split_once('.').unwrap().1), bytes)
}

fn create_book(sheets: &[(&str, &str, &str)]) -> Sandbox {
    Sandbox::new().with_file("data/game.xlsx", create_xlsx(sheets))
}

/// Each finding as `CODE SHEET!CELL`.
fn list_cells(book: &Sandbox) -> Vec<String> {
    let findings = book.check(&[]).into_iter();
    findings
        .map(|finding| {
            format!("{} {}!{}", finding["code"], finding["sheet"], finding["cell"]).replace('"', "")
        })
        .collect()
}

#[test]
fn both_formats_give_the_displayed_values_and_publish_nothing_hidden() {
    for name in ["libreoffice.xlsx", "libreoffice.ods"] {
        let book = open_fixture(name);
        for (formula, expected) in [
            ("gear", "Rope, Lamp, Axe"),
            ("gear.kind", "Tool, Tool, Weapon"),
            ("gear.cost", "1,250.50 gp, 2.00 gp, -3.00 gp"),
            ("sum(gear.cost)", "1249.5"),
            ("gear.weight", "0.3, 0.333333333, 2.5"),
            ("lamp.weight * 3", "1"),
            ("rope.chance * 100", "16"),
            ("rope.added", "3/1/2026"),
            ("gear.total", "2501, 4, -6"),
            ("gear where magic", "Rope"),
            ("sum(gear.share)", "25/12"),
            ("bows", "Shortbow, Sling"),
            ("bows.range_long", "320, 30"),
        ] {
            assert_eq!(book.eval(formula), expected, "{name}: {formula}");
        }
        book.build(&["--draft"]);
        assert!(book.read_file("out/gear.html").contains("Draw a card<br>Discard a card &amp; <"), "{name}");
        assert_eq!(book.grep_outputs("SECRET"), [""; 0], "{name}");
    }
}

#[test]
fn a_finding_names_its_sheet_and_cell() {
    let book = open_fixture("libreoffice-errors.ods");
    assert_eq!(list_cells(&book), ["bad-data Bows!D4", "bad-data Bows!D5", "stale-claim Gear!J5"]);
    let finding = &book.check(&[])[2];
    assert_eq!((&finding["line"], &finding["column"]), (&5.into(), &10.into()));
    assert_snapshot!(book.run_with_status(&["check"], 1).stdout);
}

#[test]
fn a_formula_without_a_result_is_an_error() {
    assert_eq!(list_cells(&open_fixture("openpyxl.xlsx")), ["bad-data Gear!H4"]);
    // `C2` was written with its result, and `C3` with the placeholder 0.
    assert_eq!(list_cells(&open_fixture("xlsxwriter.xlsx")), ["bad-data Sheet1!C3"]);
}

#[test]
fn a_number_without_displayed_text_gets_the_general_format() {
    assert_eq!(open_fixture("odfpy.ods").eval("things.cost"), "0.3, 3");
}

#[test]
fn fix_does_not_modify_a_workbook() {
    let book = open_fixture("libreoffice.xlsx");
    let bytes = fs::read(book.path("data/game.xlsx")).unwrap();
    book.run_with_status(&["check", "--fix"], 1);
    assert_eq!(fs::read(book.path("data/game.xlsx")).unwrap(), bytes);
}

#[test]
fn a_number_has_its_displayed_text_and_value() {
    for (cell, language, text, value) in [
        ("2.5@0", "en", "3", "3"),
        ("2@+0;-0", "en", "+2", "2"),
        ("7@000", "en", "007", "7"),
        ("-1234.5@#,##0.00;(#,##0.00)", "en", "(1,234.50)", "-1234.5"),
        ("2.499@[$€-407]0.00", "en", "€2.50", "2.5"),
        ("1200@#,##0", "de", "1.200", "1200"),
        ("1.2@0.000", "de", "1,200", "1,2"),
        ("1.2", "de", "1,2", "1,2"),
        ("0.07@0.0%", "en", "7.0%", "0.07"),
        ("12500@0.0,\"k\"", "en", "12.5k", "12500"),
        ("123456789012345", "en", "123456789012345", "123456789012345"),
        ("3@0\"d6\"", "en", "3d6", "3d6"),
    ] {
        let book = create_book(&[("Gear", &format!("Name|Cost\nRope|{cell}"), "")])
            .with_file("book.yaml", format!("language: {language}"));
        assert_eq!(book.eval("rope.cost"), text, "{cell}");
        assert_eq!(book.eval("rope.cost + 0").replace('.', ","), value.replace('.', ","), "{cell}");
    }
}

#[test]
fn a_collection_is_named_after_its_sheet_or_its_file() {
    let table = "Name|Cost\nRope|2";
    assert_eq!(create_book(&[("Tabelle1", table, ""), ("Tabelle2", "", "")]).eval("game"), "Rope");
    assert_eq!(create_book(&[("Gear", table, "")]).eval("count(game) + count(gear)"), "2");
    let book = create_book(&[("Gear", table, ""), ("~Rates", "Name|Rate\nGold|10", "")]);
    book.run_with_status(&["eval", ".", "rates"], 1);
    let book = book.with_file("rules.yaml", "collections:\n  coins: { file: game.xlsx, sheet: Rates }");
    assert_eq!(book.eval("coins.gold.rate"), "10");
    book.with_edit("rules.yaml", "Rates", "Gaer").assert_findings(&["unknown-name rules.yaml:2"]);
}

#[test]
fn groups_above_a_complete_header_prefix_only_its_repeated_names() {
    let rows = "Item||Melee||Ranged\nName|Cost|Hit|Reach|Hit|Range\nSpear|2|+1|2|0|20";
    let merges = "<mergeCell ref='A1:B1'/><mergeCell ref='C1:D1'/><mergeCell ref='E1:F1'/>";
    assert_eq!(
        create_book(&[("Gear", rows, merges)]).eval("[spear.cost, spear.melee_hit, spear.range]"),
        "2, 1, 20"
    );
}

#[test]
fn scratch_and_private_sheets_are_left_out() {
    let book = create_book(&[
        ("Gear", "Name|Cost\nRope|2", ""),
        ("_calc", "1|#REF!", ""),
        ("GM Notes", "Name\nSECRET", ""),
    ]);
    let output = book.build(&[]);
    assert!((output.stdout + &output.stderr).contains("data/game.xlsx:GM Notes, data/game.xlsx:_calc."));
    assert_eq!(book.grep_outputs("SECRET"), [""; 0]);
}

#[test]
fn rows_that_a_filter_hides_are_reported() {
    let rows = "Name|Cost\nRope|2\n~Axe|3";
    let filter = "<autoFilter ref='A1:B3'><filterColumn colId='1'/></autoFilter>";
    assert_eq!(list_cells(&create_book(&[("Gear", rows, filter)])), ["omitted-content Gear!A1"]);
    assert_eq!(list_cells(&create_book(&[("Gear", rows, "<autoFilter ref='A1:B3'/>")])), [""; 0]);
}

#[test]
fn declarations_and_waivers_apply_to_cells() {
    let book = create_book(&[(
        "Gear",
        "Name|Cost|Tags|waive\nRope|9|light, long|rule-violation: rare\nAxe|8||",
        "",
    )])
    .with_file(
        "rules.yaml",
        "collections:\n  gear:\n    fields: { cost: whole, tags: { list: true } }\n    checks: [cost < 5]",
    );
    assert_eq!(list_cells(&book), ["rule-violation Gear!B3"]);
    assert_eq!(book.eval("count(rope.tags)"), "2");
}

#[test]
fn an_export_beside_a_workbook_is_read_instead() {
    let book =
        create_book(&[("Game", "Name|Cost\nRope|2", "")]).with_file("data/game.csv", "Name,Cost\nAxe,3");
    book.assert_findings(&[]);
    assert_eq!(book.eval("game"), "Axe");
}

#[test]
fn a_link_does_not_publish_a_workbook_that_is_read() {
    let book = Sandbox::new()
        .with_file("sheets/game.xlsx", create_xlsx(&[("Gear", "Name|Cost\nRope|2", "")]))
        .with_file("rules.yaml", "collections: { gear: { file: sheets/game.xlsx } }")
        .with_file("a.md", "# A\n\n[All gear](sheets/game.xlsx)\n");
    book.assert_findings(&["broken-link a.md:3"]);
    book.build(&[]);
    assert!(!book.path("out/sheets/game.xlsx").exists());
}

#[test]
fn damaged_and_oversized_archives_are_refused() {
    let create_ods =
        |rows: &str| create_archive(&[("content.xml".into(), format!("<table name='A'>{rows}</table>"))]);
    let with_declared_size = |size: u32| {
        let mut bytes = create_ods(&" ".repeat(1000));
        let directory_offset = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        bytes[directory_offset + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    let repeated_cells = "<table-row number-rows-repeated='1000000'>\
        <table-cell number-columns-repeated='16000'><p>x</p></table-cell></table-row>";
    let book = Sandbox::new()
        .with_file("data/a.xlsx", "Name,Cost")
        .with_file("data/b.ods", with_declared_size(1 << 30))
        .with_file("data/c.ods", with_declared_size(10))
        .with_file("data/d.ods", create_ods(repeated_cells))
        .with_file("data/e.ods", create_ods(&"<a>".repeat(100)))
        .with_file("data/f.ods", create_ods("<table-row>"));
    assert_snapshot!(format_messages(&book.check(&[])));
}

#[test]
fn emphasis_is_read_only_where_it_varies_inside_a_cell_that_is_not_a_name() {
    let bold_run = "<r><rPr><b/><i val='0'/></rPr><t>Heavy </t></r>";
    let mixed_runs = format!("{bold_run}<r><t>rope</t></r>");
    let book = create_book(&[("Gear", &format!("Name|Kind|Text\n{mixed_runs}|{bold_run}|{mixed_runs}"), "")]);
    assert_eq!(book.eval("heavy_rope.kind"), "Heavy");
    assert_eq!(book.eval("heavy_rope.text"), "<b>Heavy</b> rope");

    let content = "<document><style name='T1'><text-properties font-style='italic'/></style><table name='Gear'>\
        <table-row><table-cell><p>Name</p></table-cell><table-cell><p>Text</p></table-cell></table-row>\
        <table-row><table-cell><p>Rope</p></table-cell>\
        <table-cell><p>Very <span style-name='T1'>long</span>.</p></table-cell></table-row></table></document>";
    let book =
        Sandbox::new().with_file("data/game.ods", create_archive(&[("content.xml".into(), content.into())]));
    assert_eq!(book.eval("rope.text"), "Very <i>long</i>.");
}

#[test]
fn a_number_that_its_format_hides_is_blank() {
    let book = create_book(&[("Gear", "Name|Cost\nRope|2@0;-0;;\nAxe|7@;;;\nPin|0@0;-0;;", "")]);
    assert_eq!(book.eval("gear.cost"), "2");
    assert_eq!(book.eval("sum(gear.cost)"), "2");
}
