//! Seeded property tests of the parsers: no input causes a panic, and valid input is parsed correctly.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rulesmith::check::{self, CoverageDetail};
use rulesmith::dice::table::RollTable;
use rulesmith::dice::{Dice, Distribution, RollRange, SearchMode, StepBudget, find_dice};
use rulesmith::document::TableWithContext;
use rulesmith::markup;
use rulesmith::number::Number;
use rulesmith::resolve::Book;
use rulesmith::source::{MappedText, SourceDirectory, Span};

use crate::support::sandbox::Sandbox;

/// Each of these lists tokens, separated by `¦`.
const FORMULA_TOKENS: &str = "1¦0¦2.5¦9223372036854775807¦d6¦2d6kh¦4dF¦d%¦a¦gear¦.cost¦ ¦+¦-¦*¦/¦^¦&¦(¦)¦[¦]¦,¦..¦=¦<¦ in ¦ not ¦\
    \"é\"¦\"¦ where ¦ for x in ¦sum(¦if(¦chance(¦average(¦max(¦round(¦percent(¦count(¦join(¦results(";
const TABLE_TOKENS: &str = "\n¦\n|¦|¦|¦ ¦1¦00¦6¦-¦–¦+¦,¦≤¦ or less¦d66¦2d6¦d100¦99999999999999999999¦é¦\\|¦[[a]]¦5 (2d4)¦ = ¦\
    <td colspan=3>¦<td rowspan=2>¦<tr>¦<table>¦</table>";
const DICE_TOKENS: &str =
    "1¦12¦0¦000¦d6¦2W6¦2к6¦4dF¦d66¦d%¦2D¦kh¦kl2¦!¦r1¦ ¦ ¦+¦ + ¦-¦ – ¦−¦x¦×¦*¦/¦^¦(¦)¦,¦.¦½¦é¦rats";
const DATA_TOKENS: &str = "\n¦\r\n¦  ¦\t¦- ¦name¦a¦: ¦,¦;¦\"¦'¦1.000¦1,5¦é¦\u{a0}¦[¦]¦{¦}¦[[a]]¦&a ¦*a¦<<: ¦ #1¦|¦>¦---¦Total¦`= a`";

fn generate_text(tokens: &'static str) -> impl Strategy<Value = String> {
    let tokens: Vec<_> = tokens.split('¦').collect();
    prop::collection::vec(prop::sample::select(tokens), 0..16).prop_map(|tokens| tokens.concat())
}

/// Loads and checks a book, and asserts that each finding's span is inside its file.
fn load_and_check(book: &Sandbox) -> Book {
    let mut findings = Vec::new();
    let book = rulesmith::pipeline::load_book(
        "book",
        SourceDirectory::open(&book.path(""), &book.path("")).unwrap(),
        &rulesmith::pipeline::TargetSelection::Base,
        &mut findings,
    );
    check::run_checks(&book, CoverageDetail::Locations, true, &mut findings);
    for finding in findings {
        let file = book.sources.get_file(finding.span);
        assert!(file.is_none_or(|file| finding.span.end as usize <= file.text.len()), "{finding:?}");
    }
    book
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_formula_gives_a_value_or_a_finding(formulas in prop::collection::vec(generate_text(FORMULA_TOKENS), 8)) {
        let values: String = formulas.iter().map(|formula| format!("`= {formula}`\n\n")).collect();
        load_and_check(&Sandbox::new().with_file("data/gear.csv", "name,cost\nA,2").with_file("a.md", values));
    }

    #[test]
    fn any_table_is_parsed_and_checked(rows in generate_text(TABLE_TOKENS), die in generate_text(TABLE_TOKENS)) {
        load_and_check(&Sandbox::new().with_file("a.md", format!("|d6|a|\n|-|-|\n|{rows}\n\n|{die}|a|\n|-|-|\n|1|a|\n|3|b|")));
    }

    #[test]
    fn any_data_is_parsed_or_rejected(text in generate_text(DATA_TOKENS)) {
        load_and_check(&Sandbox::new().with_file("data/a.yaml", &text).with_file("data/b.csv", &text));
    }

    #[test]
    fn malformed_csv_gives_cells_with_valid_spans(text in "(sep=.\n)?[aé1.,;|\t\"\r\n \u{feff}]{0,40}") {
        let book = load_and_check(&Sandbox::new().with_file("data/a.csv", text));
        for (_, cell) in book.rules.entries().flat_map(|entry| entry.node.pairs()) {
            prop_assert!(book.sources.get_file(cell.span).is_some_and(|file| file.text.get(cell.span.range()).is_some()));
        }
    }

    #[test]
    fn csv_cells_round_trip(
        cells in prop::collection::vec("[a-z][a-z,;\"\n é]{0,8}[a-z]", 2..8),
        separator in prop::sample::select(&[",", ";", "\t"]),
    ) {
        let format_row = |(index, cell): (usize, &String)| format!("e{index}{separator}\"{}\"\r\n", cell.replace('"', "\"\""));
        let rows: String = cells.iter().enumerate().map(format_row).collect();
        let book = load_and_check(&Sandbox::new().with_file("data/a.csv", format!("name{separator}text\r\n{rows}")));
        let actual: Vec<_> = book.rules.entries().filter_map(|entry| entry.node.get("text")?.as_text()).collect();
        prop_assert_eq!(actual, cells);
    }

    #[test]
    fn a_distribution_is_symmetric_about_its_mean(count in 1..6i64, sides in 2..13i64, modifier in -9..9i64) {
        let dice = Dice::parse(&format!("{count}d{sides} + {modifier}")).unwrap();
        let budget = &mut StepBudget::default();
        let (distribution, mean) = (Distribution::new(&dice, budget).unwrap(), dice.compute_mean(budget).unwrap());
        prop_assert_eq!(mean.checked_add(&mean), Some(Number::from(count * (sides + 1) + 2 * modifier)));
        prop_assert_eq!(distribution.compute_probability(|result| *result < mean), distribution.compute_probability(|result| *result > mean));
        prop_assert_eq!(Dice::parse(&dice.to_string()), Some(dice));
    }

    #[test]
    fn a_range_is_parsed_with_any_separator(boundary in 1..99i64, dash in prop::sample::select(&["-", "–", " - ", " to ", ".."])) {
        let text = format!("|d100|a|\n|-|-|\n|01{dash}{boundary:02}|a|\n|{}{dash}00|b|", boundary + 1);
        let blocks = markup::parse_markdown(&MappedText::from_generated(text, Span::DETACHED), &mut Vec::new()).blocks;
        let tables = TableWithContext::collect_all(&blocks);
        let grids = TableWithContext::to_grids(&tables);
        let cells = RollTable::find_in_grids(&grids).remove(0).segments.remove(0).column.cells;
        let ranges: Vec<_> = cells.into_iter().flat_map(|cell| cell.ranges).collect();
        prop_assert_eq!(ranges, [RollRange { low: 1, high: boundary }, RollRange { low: boundary + 1, high: 100 }]);
    }

    #[test]
    fn dice_in_prose_have_the_value_of_their_own_text(texts in prop::collection::vec(generate_text(DICE_TOKENS), 32)) {
        for text in &texts {
            for dice_match in find_dice(text, SearchMode::Prose { has_local_letters: true }) {
                if let Ok(dice) = dice_match.dice {
                    prop_assert_eq!(Dice::parse(&text[dice_match.range]), Some(dice), "{}", text);
                }
            }
        }
    }
}
