use super::*;
use crate::number::Number;

fn compute_mean(text: &str) -> Option<String> {
    Some(Dice::parse(text)?.compute_mean(&mut StepBudget::default()).unwrap().to_string())
}

/// Returns the dice matches in the English prose `text`, joined by `|`. A match with a `NotationError` is prefixed
/// with `?`.
fn format_matches(text: &str) -> String {
    let matches = find_dice(text, SearchMode::Prose { has_local_letters: false });
    let format_match = |dice_match: DiceMatch| {
        format!("{}{}", if dice_match.dice.is_ok() { "" } else { "?" }, &text[dice_match.range])
    };
    matches.map(format_match).collect::<Vec<_>>().join("|")
}

#[test]
fn computes_the_mean_of_each_notation() {
    for (text, expected) in [
        ("d66", "38.5"),
        ("2d66 + 1", "78"),
        ("d666", "388.5"),
        ("d%", "50.5"),
        ("D00", "50.5"),
        ("4dF + 1", "1"),
        ("2d20KH", "13.825"),
        ("2D", "7"),
        ("3D+2", "12.5"),
        ("2W6+4", "11"),
        ("1w3", "2"),
        ("2к6", "7"),
        ("T20", "10.5"),
        ("2d6x10", "70"),
        ("10x1d6", "35"),
        ("(1d4 + 1) × 10", "35"),
        ("1d4 × 1,000", "2500"),
        ("1W4 x 1.000", "2500"),
        ("1d4 * 1.5", "3.75"),
        ("10 – 1d6", "6.5"),
        ("2d6 + -1", "6"),
        (" +1d6 / 2 ", "1.75"),
    ] {
        assert_eq!(compute_mean(text).as_deref(), Some(expected), "{text}");
    }
}

#[test]
fn try_parse_rejects_non_dice_text() {
    for text in
        ["", "12", "d", "2days", "5k3", "T3", "d6s", "1d6/1d8", "1d4–1d8", "2d6 + Wits", "2d6 fire", "(d6"]
    {
        assert!(Dice::try_parse(text).is_none(), "{text}");
    }
}

#[test]
fn an_unsupported_modifier_invalidates_the_whole_expression() {
    for term in ["3d6!", "3d6!!", "3d6!>5", "4d6dl1", "2d6r1", "2d6ro<2", "4d6kh3r1", "4d6k3", "d%%", "1d6x"]
    {
        let error = NotationError::Unsupported(term.into());
        assert_eq!(Dice::try_parse(&format!("1d4 + {term} + 2")), Some(Err(error)));
    }
}

#[test]
fn prose_matches_are_whole_expressions() {
    for (text, expected) in [
        ("Hit: 12 (2d6 + 1d4 − 1) fire", "2d6 + 1d4 − 1"),
        ("7 (2d6) + 3 (1d6) fire", "2d6|1d6"),
        ("gain 10 + 1d6 coins", "10 + 1d6"),
        ("lasts 1d10 x 10 hours, or 2d6x10.", "1d10 x 10|2d6x10"),
        ("worth (1d4 + 1) × 10 gp", "(1d4 + 1) × 10"),
        ("1d6 × 1,000gp", "1d6 × 1,000"),
        ("1d6+1,1d8+2 100 ft., 1d4 x 10t", "1d6+1|1d8+2|1d4 x 10"),
        ("2d6 + Wits, 1d8 + 2d6s", "2d6|1d8"),
        ("Wits − 2 + 1d6", "1d6"),
        ("1d6 + 2 × level, 1d8 + 1/level", "1d6|1d8"),
        ("a 1d6-foot drop", "1d6"),
        ("1d4–1d8, 1d6/1d10", "1d4|1d8|1d6|1d10"),
        ("roll d%.", "d%"),
        ("を1d6回", "1d6"),
        ("roll 2D, then 3D+1 and 2W6", "2D|3D+1|2W6"),
        ("the 2nd 3D map, 50% of room K10, id20, +1d, DF 3, 6k4, (level)d6, 1.5d6", ""),
        ("3d6! + 1d4, 4d6-L, 4d6 drop lowest, 5d10>7", "?3d6! + 1d4|?4d6-L|?4d6 drop|?5d10>7"),
        ("99999999d6", "?99999999d6"),
    ] {
        assert_eq!(format_matches(text), expected);
    }
}

#[test]
fn classifies_prose_dashes_as_subtraction_or_punctuation() {
    for (text, expected) in [
        ("2d6 – 12 goblins appear", "2d6"),
        ("2d6 - 12 goblins appear", "2d6"),
        ("2d6 -- 1 goblin appears", "2d6"),
        ("2d6 — 1 goblin appears", "2d6"),
        ("2d6 – 5 goblins appear", "?2d6 – 5"),
        ("2d6 − 5 damage", "2d6 − 5"),
        ("1d6 - 2 damage", "1d6 - 2"),
        ("it has 1d4 – 1 charges", "1d4 – 1"),
        ("1 (1d4 – 3) damage", "1d4 – 3"),
        ("d6 - 1-2 rats", "d6"),
        ("Room 12 – 2d6 goblins", "2d6"),
        ("3–4 – 1d4 wolves", "1d4"),
        ("lasts 20-1d6 days", "20-1d6"),
    ] {
        assert_eq!(format_matches(text), expected);
    }
}

#[test]
fn pool_distributions_match_enumeration() {
    for text in
        ["4d4kh3", "4d4kl1", "5d3kh4kl2", "5d3kl3kh1", "3dFkh2", "2d33", "3d33kl2", "2d4kh5", "2d4kh0"]
    {
        let pool = Term::parse(text).unwrap().pool.unwrap();
        let outcomes = (0..pool.count).fold(vec![Vec::new()], |outcomes: Vec<Vec<i64>>, _| {
            outcomes
                .iter()
                .flat_map(|faces| pool.die.iter_faces().map(|face| [&faces[..], &[face]].concat()))
                .collect()
        });
        let sum_kept_faces = |mut faces: Vec<i64>| {
            for modifier in &pool.modifiers {
                let (sign, count) = match *modifier {
                    Modifier::KeepHighest(count) => (-1, count),
                    Modifier::KeepLowest(count) => (1, count),
                };
                faces.sort_by_key(|face| sign * face);
                faces.truncate(count as usize);
            }
            faces.iter().sum::<i64>()
        };
        let sums: Vec<_> = outcomes.into_iter().map(sum_kept_faces).collect();
        let distribution = Distribution::new(&pool.clone().into(), &mut StepBudget::default()).unwrap();
        for result in -4..70 {
            let outcome_count = sums.iter().filter(|sum| **sum == result).count();
            let expected =
                Number::from(outcome_count as i64).checked_div(&Number::from(sums.len() as i64)).unwrap();
            let range = RollRange { low: result, high: result };
            assert_eq!(distribution.compute_range_probability(&[range]), Ok(expected), "{text} = {result}");
        }
    }
}
