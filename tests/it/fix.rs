//! `check --fix`.

use std::fs;

use insta::assert_snapshot;

use crate::support::sandbox::Sandbox;

#[test]
fn stale_claims_are_rewritten_and_every_other_byte_is_preserved() {
    let format_chapter = |first: u8, second: u8| {
        format!(
            "\u{feff}# Ö  \r\n\r\n[{first}](= reach) and [{second}+](=reach * 2),\t9 (2d6)\r\n\r\n[1](= reach) <!-- waive stale-claim: old -->"
        )
    };
    let encoders: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    let [utf8_stdout, utf16_stdout] = encoders.map(|encode| {
        let book = Sandbox::new()
            .with_file("rules.yaml", "values:\n  reach: 5")
            .with_file("a.md", encode(format_chapter(4, 8)));
        let output = book.run_with_status(&["check", ".", "--fix"], 1);
        assert_eq!(fs::read(book.path("a.md")).unwrap(), encode(format_chapter(5, 10)));
        book.assert_findings(&["dice-average a.md:3"]);
        output.stdout
    });
    assert_eq!(utf8_stdout, utf16_stdout);
    assert_snapshot!(utf8_stdout);
}

#[test]
fn a_claim_in_a_folded_yaml_scalar_is_fixed() {
    let format_moves = |reach: u8| {
        format!("- name: Lunge  # \"old\"\n  text: >\n    It's \"long\":\n    [{reach}](= reach) paces.\n")
    };
    let book = Sandbox::new()
        .with_file("rules.yaml", "values:\n  reach: 12")
        .with_file("data/moves.yaml", format_moves(4));
    book.run_with_status(&["check", ".", "--fix"], 0);
    assert_eq!(book.read_file("data/moves.yaml"), format_moves(12));
}

#[test]
fn fixing_continues_after_a_read_only_file() {
    let chapter = "# Title\n\nIt costs [3](= 1 + 1).\n";
    let book = Sandbox::new().with_file("a.md", chapter).with_file("b.md", chapter);
    let mut permissions = book.path("a.md").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(book.path("a.md"), permissions).unwrap();
    let output = book.run_with_status(&["check", ".", "--fix"], 2);
    assert_eq!([book.read_file("a.md"), book.read_file("b.md")], [chapter.into(), chapter.replace('3', "2")]);
    assert_snapshot!(output.stdout + &output.stderr);
}
