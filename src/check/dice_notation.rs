//! Mistyped dice: a die with no sides, and a die letter of another language.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{CheckOutput, Prose};
use crate::dice::{Die, NotationError, Term, is_die_letter, is_roll_and_keep};
use crate::finding::{Code, Severity};
use crate::source::find_byte;

/// Dice that cannot be rolled, or that are written unlike the book's other dice.
pub(super) static DICE_NOTATION: Code = Code {
    name: "dice-notation",
    severity: Severity::Warning,
    explanation: "A die has no sides, as in `1d0+4`, or it is written with another letter than nearly all of the \
        book's dice, as is one `W20` among many `1d20` in a translation.\n\n\
        Correct it. If the text is not a die, put `<!-- waive dice-notation: why -->` after it.",
};

/// The number of dice with the usual letter for each one that is reported.
const USUAL_DICE_PER_FINDING: usize = 3;

/// The largest number of dice with another letter that are all mistakes, unless the usual ones far outnumber them.
const MAX_FINDING_COUNT: usize = 2;

/// The side counts that distinguish a die from a label such as `W3`.
const COMMON_SIDE_COUNTS: [u32; 7] = [4, 6, 8, 10, 12, 20, 100];

/// The passage index and the start of a letter followed by digits, and the offset of that letter.
type TermLocation = (usize, usize, usize);

pub(super) fn check_dice_notation(prose: &Prose, output: &mut CheckOutput) {
    let mut locations_by_letter: BTreeMap<char, Vec<TermLocation>> = BTreeMap::new();
    for (passage_index, passage) in prose.passages.iter().enumerate() {
        let text = &*passage.text;
        let find_digit =
            |start: usize| Some(start + find_byte(&text.as_bytes()[start..], |byte| byte.is_ascii_digit())?);
        for offset in std::iter::successors(find_digit(0), |offset| find_digit(offset + 1)) {
            let mut preceding = text[..offset].chars();
            let Some(letter) = preceding.next_back().filter(|c| c.is_alphabetic() && is_die_letter(*c))
            else {
                continue;
            };
            let before_term = preceding.as_str().trim_end_matches(|c: char| c.is_ascii_digit());
            // A part of a word, a color or a URL.
            if before_term.ends_with(|c: char| c.is_alphanumeric() || "#_=/".contains(c)) {
                continue;
            }
            let location = (passage_index, before_term.len(), preceding.as_str().len());
            if text[offset..].starts_with('0') && letter.eq_ignore_ascii_case(&'d') {
                report_missing_sides(prose, location, output);
            }
            locations_by_letter
                .entry(letter.to_lowercase().next().unwrap_or(letter))
                .or_default()
                .push(location);
        }
    }
    let Some((&usual_letter, usual_locations)) =
        locations_by_letter.iter().max_by_key(|(_, locations)| locations.len())
    else {
        return;
    };
    let usual_count = usual_locations.len();
    let is_rare = |count: usize| {
        count <= (usual_count / USUAL_DICE_PER_FINDING).min(MAX_FINDING_COUNT.max(usual_count / 20))
    };
    for locations in locations_by_letter.values().filter(|locations| is_rare(locations.len())) {
        // If any use of a letter is not a die, as with the rooms `K5` and `K6`, none is.
        let are_dice = |locations: &[TermLocation]| {
            locations.iter().filter(|at| parse_common_die(prose, **at).is_some()).count()
        };
        if are_dice(locations) < locations.len() || are_dice(usual_locations) * 4 < usual_count * 3 {
            continue;
        }
        for &location @ (passage_index, start, letter_offset) in locations {
            let Some(range) = parse_common_die(prose, location) else { continue };
            let text = &prose.passages[passage_index].text;
            // Without a count, a small die is as likely a tier or a profile's score: `T4`, `W6`.
            if start == letter_offset
                && range.len() < 3
                && !follows_roll_word(&text[..start])
                && usual_letter == 'd'
            {
                continue;
            }
            let digits = &text[text.ceil_char_boundary(letter_offset + 1)..range.end];
            let (other_index, _, other_offset) = usual_locations[0];
            let letter =
                prose.passages[other_index].text[other_offset..].chars().next().unwrap_or(usual_letter);
            let message = format!(
                "`{}` is written unlike {usual_count} other dice, which use `{letter}`",
                &text[range.clone()]
            );
            let finding = DICE_NOTATION.create_finding(prose.resolve_span(passage_index, range), message);
            output.findings.push(
                finding.with_help(format!("did you mean `{}{letter}{digits}`?", &text[start..letter_offset])),
            );
        }
    }
}

fn follows_roll_word(text: &str) -> bool {
    super::lines::split_words(text).rev().take(2).any(super::lines::is_roll_word)
}

/// Returns the range of the term at `location`, if it is a die with a common side count.
fn parse_common_die(prose: &Prose, (passage_index, start, _): TermLocation) -> Option<Range<usize>> {
    let text = &prose.passages[passage_index].text[start..];
    let term = Term::parse(text).filter(|_| !is_roll_and_keep(text, prose.book.rules.locale))?;
    let is_common =
        matches!(term.pool.ok()?.die, Die::Numbered(sides) if COMMON_SIDE_COUNTS.contains(&sides));
    is_common.then_some(start..start + term.length)
}

fn report_missing_sides(prose: &Prose, (passage_index, start, _): TermLocation, output: &mut CheckOutput) {
    let text = &prose.passages[passage_index].text;
    // Without a count, `d0` is the bottom of a scale of dice, or a label.
    if let Some(Term { pool: Err(NotationError::SideCount), length, has_count: true, .. }) =
        Term::parse(&text[start..])
    {
        let message =
            format!("`{}` cannot be rolled: a die has at least one side", &text[start..start + length]);
        output.findings.push(
            DICE_NOTATION.create_finding(prose.resolve_span(passage_index, start..start + length), message),
        );
    }
}
