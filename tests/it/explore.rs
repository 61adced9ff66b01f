//! `explore`, compared with known results and with brute-force enumeration.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use crate::support::sandbox::Sandbox;

fn run_explore(book: &Sandbox, options: &[&str]) -> Value {
    let output = book.run_with_status(&[&["explore", ".", "--format", "json"], options].concat(), 0);
    serde_json::from_str::<Value>(&output.stdout).unwrap()["builds"][0].take()
}

fn find_value<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["values"].as_array().unwrap().iter().find(|value| value["name"] == name).unwrap()
}

#[test]
fn foresight_has_the_known_set_count_and_its_examples_are_valid_yaml() {
    let book = Sandbox::from_directory("content/foresight");
    let report = run_explore(&book, &[]);
    let check = &report["checks"][0];
    assert_eq!((&report["sets"], &report["complete"]), (&21_656.into(), &true.into()));
    assert_eq!((&check["breaking_sets"], check["lines"].as_array().unwrap().len()), (&1111.into(), 9));
    assert_eq!(find_value(&report, "Theory score")["highest"]["value"], "16");

    let characters = book.read_file("data/characters.yaml");
    let book = book
        .with_file("data/characters.yaml", characters.clone() + check["smallest"]["yaml"].as_str().unwrap());
    let findings = book.check(&["--only", "html"]);
    // The expected text is the `message` of a check in the sample.
    assert!(
        findings.len() == 1 && findings[0]["message"].as_str().unwrap().contains("no level is over its cap"),
        "{findings:#?}"
    );
    let highest = find_value(&report, "Firearms score")["highest"]["yaml"].as_str().unwrap();
    assert_eq!(
        book.with_file("data/characters.yaml", characters + highest).eval("example.firearms.score"),
        "25"
    );
}

#[test]
fn a_search_that_exceeds_its_budget_reports_its_coverage() {
    let book = Sandbox::from_directory("content/foresight");
    let report = run_explore(&book, &["--budget", "2000"]);
    // 1,880 sets have three factors.
    assert_eq!(
        (&report["sets"], &report["complete"], &report["complete_below_picks"]),
        (&2000.into(), &false.into(), &4.into())
    );
    insta::assert_snapshot!(book.run(&["explore", ".", "--budget", "10"]).stdout);
}

const STATS: [&str; 3] = ["A", "B", "C"];

#[derive(Debug, Clone)]
struct Perk {
    fixed_grants: [i64; 3],
    /// 0 is no choice, 1 spreads two points over A and B, and 2 adds 2 to one stat.
    choice: u8,
    repeatable: bool,
    /// The minimum value of B, excluding this perk's grants.
    requires: Option<i64>,
}

#[derive(Debug, Clone)]
struct Game {
    bases: Vec<[i64; 3]>,
    perks: Vec<Perk>,
    min_picks: usize,
    max_picks: usize,
    limit: i64,
}

fn generate_games() -> impl Strategy<Value = Game> {
    let perk =
        ([-1..3i64, -1..2i64, 0..2i64], 0..3u8, any::<bool>(), proptest::option::weighted(0.3, 1..5i64));
    let perk = perk.prop_map(|(fixed_grants, choice, repeatable, requires)| Perk {
        fixed_grants,
        choice,
        repeatable,
        requires,
    });
    let fields = (
        proptest::collection::vec([0..4i64, 0..4i64, 0..4i64], 1..3),
        proptest::collection::vec(perk, 2..6),
        0..2usize,
        2..4usize,
        4..12i64,
    );
    fields.prop_map(|(bases, perks, min_picks, max_picks, limit)| Game {
        bases,
        perks,
        min_picks,
        max_picks,
        limit,
    })
}

impl Perk {
    fn list_grant_options(&self) -> Vec<[i64; 3]> {
        let choices: &[[i64; 3]] = match self.choice {
            0 => &[[0, 0, 0]],
            1 => &[[2, 0, 0], [1, 1, 0], [0, 2, 0]],
            _ => &[[2, 0, 0], [0, 2, 0], [0, 0, 2]],
        };
        choices
            .iter()
            .map(|choice| std::array::from_fn(|stat| choice[stat] + self.fixed_grants[stat]))
            .collect()
    }
}

impl Game {
    fn create_book(&self) -> Sandbox {
        let format_stats =
            |values: &[i64; 3]| format!("{{ A: {}, B: {}, C: {} }}", values[0], values[1], values[2]);
        let bases: String = self
            .bases
            .iter()
            .enumerate()
            .map(|(index, base)| format!("- name: Base {index}\n  stats: {}\n", format_stats(base)))
            .collect();
        let perks = self.perks.iter().enumerate().map(|(index, perk)| {
            let choice = ["", ", { spread: 2, among: [A, B] }", ", { choose: stat, from: stats, add: 2 }"]
                [perk.choice as usize];
            let requires =
                perk.requires.map_or(String::new(), |minimum| format!("  requires: B >= {minimum}\n"));
            format!(
                "- name: Perk {index}\n  repeatable: {}\n  grants: [{}{choice}]\n{requires}",
                perk.repeatable,
                format_stats(&perk.fixed_grants)
            )
        });
        let rules = format!(
            "builds:\n  heroes:\n    base: bases\n    picks:\n      perks: {}..{}\n    sheet:\n      stats:\n        value: base + granted\n    \
             derived:\n      power: if(A > 3, B * C, A - C) + count(perks)\n    checks:\n      - power + B <= {}\n",
            self.min_picks, self.max_picks, self.limit
        );
        Sandbox::new()
            .with_file("rules.yaml", rules)
            .with_file("data/stats.yaml", format!("[{}]", STATS.join(", ")))
            .with_file("data/bases.yaml", bases)
            .with_file("data/perks.yaml", perks.collect::<String>())
    }

    /// For each set of picks, the `power` of each valid build and whether it violates the check.
    fn enumerate_builds(&self) -> Vec<Vec<(i64, bool)>> {
        let mut sets = vec![Vec::new()];
        for (index, perk) in self.perks.iter().enumerate() {
            let max_count = if perk.repeatable { self.max_picks } else { 1 };
            sets = sets
                .iter()
                .flat_map(|set: &Vec<usize>| {
                    (0..=max_count).map(move |count| [set.clone(), vec![index; count]].concat())
                })
                .collect();
        }
        sets.retain(|set| (self.min_picks..=self.max_picks).contains(&set.len()));
        let list_builds = |base: &[i64; 3], set: &Vec<usize>| {
            let mut builds = vec![Vec::new()];
            for &perk in set {
                builds = builds
                    .iter()
                    .flat_map(|grants: &Vec<[i64; 3]>| {
                        self.perks[perk]
                            .list_grant_options()
                            .into_iter()
                            .map(move |grant| [grants.clone(), vec![grant]].concat())
                    })
                    .collect();
            }
            let evaluate_build = |grants: Vec<[i64; 3]>| {
                let [a, b, c] = std::array::from_fn(|stat| {
                    base[stat] + grants.iter().map(|grant| grant[stat]).sum::<i64>()
                });
                let is_valid = set.iter().zip(&grants).all(|(&perk, grant)| {
                    self.perks[perk].requires.is_none_or(|minimum| b - grant[1] >= minimum)
                });
                let power = if a > 3 { b * c } else { a - c } + set.len() as i64;
                is_valid.then_some((power, power + b > self.limit))
            };
            builds.into_iter().filter_map(evaluate_build).collect::<Vec<_>>()
        };
        self.bases
            .iter()
            .flat_map(|base| sets.iter().map(move |set| list_builds(base, set)))
            .filter(|builds| !builds.is_empty())
            .collect()
    }
}

#[test]
fn random_games_match_brute_force_enumeration() {
    let mut runner = TestRunner::deterministic();
    for _ in 0..150 {
        let game = generate_games().new_tree(&mut runner).unwrap().current();
        let (report, sets) = (run_explore(&game.create_book(), &[]), game.enumerate_builds());
        assert_eq!((&report["sets"], &report["complete"]), (&sets.len().into(), &true.into()), "{game:?}");
        let violating_count =
            sets.iter().filter(|builds| builds.iter().any(|(_, violates)| *violates)).count();
        assert_eq!(report["checks"][0]["breaking_sets"], violating_count, "{game:?}");
        let list_powers = || sets.iter().flatten().map(|(power, _)| power);
        if let Some((lowest, highest)) = list_powers().min().zip(list_powers().max()) {
            let power = find_value(&report, "power");
            assert_eq!(
                (&power["lowest"]["value"], &power["highest"]["value"]),
                (&lowest.to_string().into(), &highest.to_string().into()),
                "{game:?}"
            );
        }
    }
}
