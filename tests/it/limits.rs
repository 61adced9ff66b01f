//! Input that exceeds a resource limit gives a finding. The snapshots show which limit was reached.

use insta::assert_snapshot;
use rulesmith::source::limits;

use crate::support::sandbox::{Sandbox, format_messages};

/// A book with the values `a0` to `a<length>`. Each is `step`, with `@` replaced by the previous name.
fn create_value_chain(first: &str, step: &str, length: usize) -> Sandbox {
    let format_step = |index| format!("  a{index}: '{}'\n", step.replace('@', &format!("a{}", index - 1)));
    let steps: String = (1..=length).map(format_step).collect();
    Sandbox::new().with_file("rules.yaml", format!("values:\n  a0: '{first}'\n{steps}"))
}

/// Asserts that `formula` fails, and returns it with the first line of the error.
#[track_caller]
fn describe_eval_error(book: &Sandbox, formula: &str) -> String {
    let stderr = book.run_with_status(&["eval", ".", formula], 1).stderr;
    format!("{formula:.40}\n  {:.300}\n", stderr.lines().next().unwrap())
}

#[test]
fn formula_limits() {
    let book = Sandbox::new();
    let formulas = [
        &*format!("{}d6", limits::MAX_DICE_COUNT + 1),
        &format!("d{}", limits::MAX_DICE_SIDES + 1),
        &format!("2^{}", limits::MAX_NUMBER_BITS),
        &format!("count(0..{})", limits::MAX_FORMULA_ITEMS),
        &format!("{}1", "1+".repeat(limits::MAX_FORMULA_TOKENS / 2)),
        &format!("{}1", "-".repeat(limits::MAX_NESTING_DEPTH + 1)),
        "average(1000d1000000kh999)",
        "average(1000d2000kh1)",
        "average(d100^d1000)",
        "count(3^9000 + x for x in 1..9000)",
    ];
    assert_snapshot!(formulas.map(|formula| describe_eval_error(&book, formula)).concat());
}

#[test]
fn chained_value_limits() {
    let chains = [
        ("1", "@ for x in 1..20", 12, "@"),
        ("1", "@ for x in 1..1", limits::MAX_NESTING_DEPTH + 1, "@"),
        ("\"ab\"", "@ & @", 40, "@"),
        ("1", "sum(@, 1)", limits::MAX_FORMULA_DEPTH, "@"),
        ("\"ab\"", "@ & @", 16, "@ for x in 1..900"),
    ];
    let errors = chains.map(|(first, step, length, formula)| {
        describe_eval_error(
            &create_value_chain(first, step, length),
            &formula.replace('@', &format!("a{length}")),
        )
    });
    assert_snapshot!(errors.concat());
}

#[test]
fn file_content_limits() {
    let aliases: String =
        (1..40).map(|index| format!("a{index}: &a{index} [*a{0}, *a{0}]\n", index - 1)).collect();
    let format_entry =
        |index| format!("- {{ name: e{index}, text: '`= e{0}.text` `= e{0}.text`' }}\n", index - 1);
    let entries: String = (1..7).map(format_entry).collect();
    let column_count = usize::from(limits::MAX_TABLE_COLUMNS) + 1;
    // The bulk of the nested text is a comment, which counts towards the limit and is cheap to resolve.
    let files = [
        (
            "YAML nesting",
            "data/a.yaml",
            "[".repeat(limits::MAX_NESTING_DEPTH + 1) + &"]".repeat(limits::MAX_NESTING_DEPTH + 1),
        ),
        ("YAML aliases", "data/a.yaml", format!("a0: &a0 [x]\n{aliases}")),
        (
            "nested texts",
            "data/a.yaml",
            format!("- {{ name: e0, text: a<!-- {} --> }}\n{entries}", "a".repeat(1 << 18)),
        ),
        ("CSV cells", "data/a.csv", "a,b\n1,2\n".to_owned() + &",".repeat(limits::MAX_DATA_VALUES)),
        ("Markdown nesting", "a.md", ">".repeat(limits::MAX_NESTING_DEPTH + 1) + " a"),
        ("table columns", "a.md", format!("{}|\n{}|", "|a".repeat(column_count), "|-".repeat(column_count))),
        ("merged cells", "a.md", format!("<table>{}", "<tr><td colspan=200 rowspan=999>a".repeat(999))),
        ("selected entries", "a.md", format!("```entry\nfrom: 0..{}\n```", limits::MAX_SELECTED_ENTRIES)),
        ("generated cells", "a.md", "```table\nfrom: 1..90000\ncolumns:\n  - each: 1..99\n```".into()),
    ];
    let errors = files.map(|(label, path, text)| {
        let findings = Sandbox::new().with_file(path, text).check(&["--only", "html"]);
        assert!(!findings.is_empty(), "{label}");
        format!("{label}\n{}", format_messages(&findings))
    });
    assert_snapshot!(errors.join("\n"));
}

#[test]
fn file_size_limit() {
    let book = Sandbox::new();
    std::fs::File::create(book.path("a.md")).unwrap().set_len(limits::MAX_FILE_BYTES + 1).unwrap();
    assert_snapshot!(book.assert_findings(&["unreadable-file a.md:1"]));
}

#[test]
fn a_check_that_exceeds_the_step_limit_is_one_finding() {
    let entries: String = (1..500).map(|cost| format!("- cost: {cost}\n")).collect();
    let rules = "collections:\n  a:\n    checks: count(3^9000 + cost for x in 1..9000)";
    let book = Sandbox::new().with_file("data/a.yaml", entries).with_file("rules.yaml", rules);
    assert_snapshot!(book.assert_findings(&["bad-formula rules.yaml:3"]));
}

#[test]
fn an_entry_shows_its_fields_in_a_collection_of_many_distinct_keys() {
    let entries: String =
        (1..100).map(|index| format!("- {{ name: e{index}, k{index}: v{index} }}\n")).collect();
    let book = Sandbox::new().with_file("data/a.yaml", entries).with_file("a.md", "```entry\nfrom: e70\n```");
    book.build(&["--only", "html"]);
    assert!(book.read_file("out/a.html").contains("v70"));
}
