//! Each case pairs a source text with a compact representation of the expected tree.

use proptest::prelude::*;

use super::*;
use crate::document::*;
use crate::source::{MappedText, Sources};

fn format_blocks(blocks: &[Block]) -> String {
    let format_block = |block: &Block| match &block.kind {
        BlockKind::Paragraph(content) => format_inlines(content),
        BlockKind::Heading(heading) => {
            format!("h{}{}({})", heading.level, heading.anchor, format_inlines(&heading.content))
        }
        BlockKind::List(list) => {
            format!(
                "list({})",
                list.items.iter().map(|item| format_blocks(item)).collect::<Vec<_>>().join(", ")
            )
        }
        BlockKind::Table(table) => {
            let format_row = |row: &Row| {
                row.cells.iter().map(|cell| format_blocks(&cell.blocks)).collect::<Vec<_>>().join(",")
            };
            format!(
                "table{}({}){}",
                table.header_row_count,
                table.rows.iter().map(format_row).collect::<Vec<_>>().join("/"),
                format_inlines(&table.caption)
            )
        }
        BlockKind::Group(group) => {
            format!("{:?}[{}]({})", group.kind, format_inlines(&group.title), format_blocks(&group.blocks))
        }
        BlockKind::Directive(directive) => format!("{:?}({})", directive.kind, directive.body.trim()),
        other => format!("{other:?}"),
    };
    blocks.iter().map(format_block).collect::<Vec<_>>().join("; ").replace('"', "'")
}

fn format_inlines(content: &[Inline]) -> String {
    let format_inline = |inline: &Inline| match &inline.kind {
        InlineKind::Text(text) => text.to_string(),
        InlineKind::Span(inner) => {
            format!("Span{:?}({})", inner.style_overrides.classes, format_inlines(&inner.content))
        }
        InlineKind::Styled(style, content) => format!("{style:?}({})", format_inlines(content)),
        InlineKind::Link(link) => format!("{:?}({})", link.target, format_inlines(&link.content)),
        InlineKind::Value(value) => format!("{{{}={}}}", format_inlines(&value.content), value.formula),
        InlineKind::Image(image) => format!("image({:?})", image.source),
        InlineKind::Checkbox(tick) => format!("tick({})", tick.is_checked),
        other => format!("<{other:?}>"),
    };
    content.iter().map(format_inline).collect()
}

/// Asserts that `text` parses as a chapter to `expected`, with both LF and CRLF line endings.
#[track_caller]
fn assert_parses_to(text: &str, expected: &str) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let mut findings = Vec::new();
        let (_, document) = parse_chapter(
            &MappedText::from_file(&Sources::default().add_file("a.md", text)),
            &DialectContext::default(),
            &mut findings,
        );
        assert_eq!((format_blocks(&document.blocks).as_str(), findings), (expected, Vec::new()));
    }
}

#[test]
fn parses_claims_and_computed_values() {
    assert_parses_to(
        "[16](= a + b), [42%](=chance(2d6 + 1 >= 9)), `= x.y`",
        "{16=a + b}, {42%=chance(2d6 + 1 >= 9)}, {=x.y}",
    );
    assert_parses_to("[**7**](= s[\"a)\"] * b * c)", "{Strong(7)=s['a)'] * b * c}");
    assert_parses_to("`[1](= a b)` ``= a`` `==`", "<Code('[1](= a b)')> <Code('= a')> <Code('==')>");
    assert_parses_to("    [1](= a b) [[c|d]]", "Code('[1](= a b) [[c|d]]')");
    assert_parses_to("<table><tr><td>[1](= a b) _c_</td></table>", "table0({1=a b} Emphasis(c))");
}

#[test]
fn claim_has_source_spans_and_unclosed_claim_is_an_error() {
    let file =
        Sources::default().add_file("a.md", "x\n| a |\n|-|\n| [[b|c]] [16](= d + e) |\n\n[16](=a +\n\nthen)");
    let mut findings = Vec::new();
    let document = parse_markdown(&MappedText::from_file(&file), &mut findings);
    let mut source_texts = Vec::new();
    visit_inline_sequences(&document.blocks, &mut |inlines| {
        if let Some(InlineKind::Value(value)) = inlines.last().map(|last| &last.kind) {
            source_texts =
                [value.claim.unwrap(), value.formula_span].map(|span| &file.text[span.range()]).to_vec();
        }
    });
    assert_eq!(source_texts, ["16", "d + e"]);
    assert_eq!(
        findings
            .iter()
            .map(|finding| file.compute_position(finding.span.start as usize).line)
            .collect::<Vec<_>>(),
        [6]
    );
}

#[test]
fn parses_obsidian_syntax() {
    assert_parses_to(
        "[[A]] [[B#C]] [[D|*e*]] ![[f.png|20]]",
        "Wiki('A')(A) Wiki('B#C')(C) Wiki('D')(Emphasis(e)) image(Unresolved('f.png'))",
    );
    assert_parses_to("| a | b |\n|-|-|\n| [[C|d]] | [[E\\|f]] |", "table1(a,b/Wiki('C')(d),Wiki('E')(f))");
    assert_parses_to(
        "a %%secret%% b ^id-1\n\n%%\nmore\n\nsecrets\n%%\n\n==c== [[2d6]]",
        "a  b <Anchor('^id-1')>; Strong(c) [[2d6]]",
    );
}

#[test]
fn asterisk_between_operands_is_literal() {
    assert_parses_to(
        "2d6*10 or 3d6*100, STR*2 or 2*DEX, (1+2)*3",
        "2d6*10 or 3d6*100, STR*2 or 2*DEX, (1+2)*3",
    );
    assert_parses_to(
        "*2d6*10 gold* *DC*15 un*believ*able **2**3",
        "Emphasis(2d6*10 gold) Emphasis(DC)15 unEmphasis(believ)able Strong(2)3",
    );
    assert_parses_to("持续*3*回合 3*rd* 2*d6*", "持续Emphasis(3)回合 3Emphasis(rd) 2Emphasis(d6)");
    assert_parses_to("`2*3`\n\n    4*5", "<Code('2*3')>; Code('4*5')");
}

#[test]
fn stat_block_lines_get_hard_breaks() {
    assert_parses_to(
        "**Held.** It cannot use\n**Dash** or run.",
        "Strong(Held.) It cannot use Strong(Dash) or run.",
    );
    assert_parses_to(
        "**HP:** 4\n**Armor** 1\nand **more**",
        "Strong(HP:) 4<Break>Strong(Armor) 1 and Strong(more)",
    );
    assert_parses_to(
        "**HP** 4<br>\n**Armor** 1\\\n**Luck** 2",
        "Strong(HP) 4<Break>Strong(Armor) 1<Break>Strong(Luck) 2",
    );
}

#[test]
fn parses_paths_with_spaces_and_site_generator_tags() {
    assert_parses_to(
        "![a](art/Big Map.png) [b](c d.md#e)",
        "image(Unresolved('art/Big Map.png')) Unresolved('c d.md#e')(b)",
    );
    assert_parses_to(
        "[a]({% link b.md %}){: .btn } [c]({{< ref \"d\" >}})",
        "Unresolved('b.md')(a) Unresolved('d')(c)",
    );
    assert_parses_to("[a]({{ site.baseurl }}/b#c) [d](e f)", "Unresolved('/b#c')(a) [d](e f)");
    assert_parses_to("- TOC\n{:toc}\n\na {{ b }} {: c}", "a {{ b }} {: c}");
}

#[test]
fn row_outside_a_table_keeps_its_text() {
    assert_parses_to("<tr><td>a</td><td>b</td></tr>\n\n<td>c</td>", "a; b; c");
}

#[test]
fn parses_tables_adjacent_to_text() {
    assert_parses_to("- item\n| a | b |\n|---|---|\n| 1 | 2 |\nafter", "list(item); table1(a,b/1,2); after");
    assert_parses_to(
        "> before\n> a | b\n> --|--\n> 1 | 2\n> after",
        "Quote[](before; table1(a,b/1,2); after)",
    );
    assert_parses_to(
        "::: box\n| a |\n|---|\n<!-- note -->\n| 1 |\n:::\nafter",
        "Callout('box')[](table1(a/1)); after",
    );
}

#[test]
fn ragged_rows_keep_their_source_cells() {
    assert_parses_to(
        "| a | b |\n|---|---|\n| 1 | 2 | 3 |\n| 4 |\n| 5 \\| 6 | |",
        "table1(a,b/1,2,3/4/5 | 6,)",
    );
    assert_parses_to("Table: A\n\n| a |\n|---|\n| 1 |", "table1(a/1)Table: A");
    assert_parses_to("| a |\n|---|---|\n| 1 | 2 |", "table1(a/1,2)");
    assert_parses_to("| []() | |\n|---|---|\n| 1 | 2 |", "table0(1,2)");
}

#[test]
fn parses_callouts_and_boxes() {
    assert_parses_to("> [!NOTE]- A *title*\n> body", "Callout('note')[A Emphasis(title)](body)");
    assert_parses_to(
        "a\n:::: Outer Title\n::: inner\n- b\n:::\n::::\nc",
        "a; Callout('outer')[Title](Callout('inner')[](list(b))); c",
    );
    assert_parses_to("!!! tip \"Title\"\n    a\n\n    b\nc", "Callout('tip')[Title](a; b); c");
    assert_parses_to(
        "a\n````ad-tip\ntitle: T\nb\n```\nc\n```\n````\nd",
        "a; Callout('tip')[T](b; Code('c')); d",
    );
    assert_parses_to("# A\n{: .no_toc }\n\nb\n\\pagebreak\nc%%secret%% d%%", "h1(A); b; c d%%");
    assert_parses_to("```table\nfrom: [[a]]\n```", "Table(from: [[a]])");
}

#[test]
fn parses_html_in_markdown() {
    assert_parses_to("<details><summary>S</summary>\n\n- a\n\n</details>\n\nb", "Details[S](list(a)); b");
    assert_parses_to(
        "<table>\n<tr><th>a<th>b\n\n    <tr><td>1 &amp;<br>2<td><b>3</table>",
        "table1(a,b/1 &<Break>2,Strong(3))",
    );
    assert_parses_to(
        "a <script>alert(1)</script><b onclick=x()>b</b>\n\n<style>\np {}\n</style>",
        "a Strong(b)",
    );
    assert_parses_to("Say <your name> to <x-y>me</x-y>.", "Say <your name> to me.");
    assert_parses_to("a<br>  \nb", "a<Break>b");
}

#[test]
fn parses_heading_anchors_urls_and_front_matter() {
    assert_parses_to("# A {#b}\n## Cost {2}", "h1b(A); h2(Cost {2})");
    assert_parses_to(
        "See https://a.example/b_c.",
        "See Unresolved('https://a.example/b_c')(https://a.example/b_c).",
    );
    assert_parses_to("---\nformat: \\| [0-9\n---\na", "a");
    assert_parses_to("name: A\ncr: .5\n\n# B", "h1(B)");
    assert_parses_to("Description: a sword.\n\nb", "Description: a sword.; b");
    assert_parses_to("Range: 60 feet\nDuration: a day", "Range: 60 feet Duration: a day");
    assert_parses_to("---\nJust words.\n\n---", "Rule; Just words.; Rule");
}

#[test]
fn parses_template_elements() {
    let text = "<band title='A &lt;b&gt;'><badge>2</badge></band>\n<md n=\"0\"></md><fill><row><box>a_b_ <md n=\"1\"></md></box>\
        <div><tick checked> <x>c</x></div></row><p color=plaid>d";
    let mut findings = Vec::new();
    let blocks = parse_template_output(
        &MappedText::from_generated(text, crate::source::Span::DETACHED),
        None,
        &mut findings,
    );
    let expected = "Band[A <b>](Badge(2)); Placeholder(0); Fill; Row[](Box[](a_b_ <Placeholder(1)>); Plain[](tick(true) c)); d";
    assert_eq!(format_blocks(&blocks), expected);
    assert!(findings[0].message.contains("`plaid`"));
}

#[test]
fn inline_parsing_ignores_block_syntax() {
    let parse_and_format = |text| {
        format_inlines(&parse_inlines(
            &MappedText::from_generated(text, crate::source::Span::DETACHED),
            &mut Vec::new(),
        ))
    };
    assert_eq!(
        ["- 1", "# *3*", "1. [[a]]"].map(parse_and_format),
        ["- 1", "# Emphasis(3)", "1. Wiki(\"a\")(a)"]
    );
}

#[test]
fn deep_nesting_is_one_error_and_keeps_the_text() {
    for opening in ["> ", "<blockquote>", "<b>"] {
        let mut findings = Vec::new();
        let text = opening.repeat(5000) + "deep";
        let document =
            parse_markdown(&MappedText::from_generated(text, crate::source::Span::DETACHED), &mut findings);
        assert_eq!((blocks_to_plain_text(&document.blocks).as_str(), findings.len()), ("deep", 1));
    }
}

const FRAGMENTS: &[&str] = &[
    "\n",
    "\n",
    "\r\n",
    " ",
    "    ",
    "\t",
    "|",
    "| a | b |\n|-|-|\n",
    "> ",
    "- ",
    "[",
    "]",
    "[[",
    "]]",
    "](=",
    "(",
    ")",
    "!",
    "`",
    "```",
    "`= ",
    "```ad-a",
    "title:",
    "{:}",
    ":::",
    "!!! a",
    "[!a]",
    "%%",
    "==",
    " ^abc",
    "<table>",
    "<td>",
    "</table>",
    "<b>",
    "</div>",
    "<div>",
    "<!--",
    "-->",
    "<!-- waive a: b -->",
    "é",
    "\\",
    "*",
    "#",
    "[^a]",
    "[^a]: ",
    "&amp;",
    "\u{FDD0}0\u{FDD1}",
    "http://a",
    "---",
    "\0",
    "<summary>",
    "<div hidden>",
    "<span hidden>",
    "</span>",
    "<td hidden>",
    "<style>b{display:none}</style>",
    "{/*",
    "*/}",
    "[//]: # (",
    "d%%",
    "a: b",
    "+++",
    "www.a.b",
];

const BREW_FRAGMENTS: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "    ",
    "é",
    "a",
    "{{",
    "{{note",
    "}}",
    "{",
    "}",
    "{color:red}",
    ":",
    "::",
    ":-: ",
    ":>",
    ":fas_skull:",
    "^",
    "^^",
    "|",
    "||",
    "|-|-|",
    "> ",
    "- ",
    "#",
    "**",
    "___",
    "\\page",
    "\\",
    "[a]",
    "$",
    "(",
    ")",
    "![b](c)",
    "<div class='toc'>",
    "</div>",
    "<",
    ">",
    "<style>",
    "```",
    "\"",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn brews_keep_valid_spans(
        header in prop::sample::select(&["\\column\n", "\\pagebreakNum\n"][..]),
        pieces in prop::collection::vec(prop::sample::select(BREW_FRAGMENTS), 0..60),
    ) {
        let file = Sources::default().add_file("a.md", [header, &pieces.concat()].concat());
        let mut findings = Vec::new();
        let blocks = parse_chapter(&MappedText::from_file(&file), &DialectContext::default(), &mut findings).1.blocks;
        visit_inline_sequences(&blocks, &mut |inlines| visit_inlines(inlines, &mut |inline| assert!(file.text.get(inline.span.range()).is_some())));
        assert!(findings.iter().all(|finding| file.text.get(finding.span.range()).is_some()));
    }

    #[test]
    fn spans_are_within_the_source_text(pieces in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..30)) {
        let file = Sources::default().add_file("a.md", pieces.concat());
        let excerpt = MappedText::from_file(&file);
        let mut blocks = parse_chapter(&excerpt, &DialectContext::default(), &mut Vec::new()).1.blocks;
        blocks.extend(parse_template_output(&excerpt, Some(&file), &mut Vec::new()));
        blocks.push(BlockKind::Paragraph(parse_inlines(&excerpt, &mut Vec::new())).at(file.span()));
        visit_inline_sequences(&blocks, &mut |inlines| visit_inlines(inlines, &mut |inline| assert!(inline.span.end as usize <= file.text.len())));
    }
}
