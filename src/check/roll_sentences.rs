//! Roll tables that are run into a paragraph: "Roll 1d6: 1–2 rats, 3–5 bats, 6 an owl."

use std::ops::Range;

use super::Prose;
use super::lines::get_last_sentence;
use super::roll_lists::{create_grid, find_introduced_roll};
use crate::dice::RollRange;
use crate::dice::table::Grid;

/// The number of items that distinguish results from the other numbers of a sentence.
const MIN_ITEM_COUNT: usize = 3;

/// The number of bytes before the colon that are searched for the roll.
const MAX_INTRODUCTION_LENGTH: usize = 80;

/// The maximum length in bytes of one item.
const MAX_ITEM_LENGTH: usize = 200;

/// Returns the rolls in the passage at `passage_index`.
pub(super) fn find_roll_sentences(prose: &Prose, passage_index: usize) -> Vec<Grid<'static>> {
    let text = &*prose.passages[passage_index].text;
    let (mut grids, mut scanned_until) = (Vec::new(), 0);
    for colon in memchr::memchr_iter(b':', text.as_bytes()) {
        if colon < scanned_until || !matches!(text.as_bytes()[colon + 1..], [b' ', b'0'..=b'2', ..]) {
            continue;
        }
        let Some((_, first, delimiter)) = parse_results(text, colon + 2) else { continue };
        let start = text.ceil_char_boundary(colon.saturating_sub(MAX_INTRODUCTION_LENGTH));
        let line = text[start..colon].rsplit('\n').next().unwrap_or_default();
        let Some((sentence, bounds)) = find_introduced_roll(get_last_sentence(line), false) else { continue };
        if first.low != bounds.low {
            continue;
        }
        let items = collect_items(text, colon + 2, delimiter, bounds.high);
        scanned_until = items.last().map_or(0, |(range, _)| range.end);
        // Prose may leave the remaining results unstated.
        if items.len() >= MIN_ITEM_COUNT
            && items.last().is_some_and(|(_, results)| results.high >= bounds.high)
        {
            let to_item = |(range, _): (Range<usize>, _)| {
                (text[range.clone()].to_owned(), prose.resolve_span(passage_index, range))
            };
            let header_span = prose.resolve_span(passage_index, colon - line.len()..colon);
            grids.push(create_grid(sentence, header_span, items.into_iter().map(to_item).collect()));
        }
    }
    grids
}

/// Parses the results at `start`. Returns their range in `text`, their value and the delimiter after them.
fn parse_results(text: &str, start: usize) -> Option<(Range<usize>, RollRange, char)> {
    let rest = text[start..].trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '-' | '–'));
    let range = start..text.len() - rest.len();
    let delimiter = rest.trim_start().chars().next().filter(|next| ":=.)".contains(*next));
    let delimiter = delimiter.or(rest.starts_with(' ').then_some(' '))?;
    let results =
        RollRange::parse_list(&text[range.clone()])?.pop().filter(|results| results.low != i64::MIN)?;
    Some((range, results, delimiter))
}

/// Returns the results from `start` on that have `delimiter`, up to those that reach `max_result`.
fn collect_items(
    text: &str,
    start: usize,
    delimiter: char,
    max_result: i64,
) -> Vec<(Range<usize>, RollRange)> {
    let mut items: Vec<(Range<usize>, RollRange)> = Vec::new();
    let mut item_start = start;
    for offset in text[start - 1..].match_indices([' ', '\n']).map(|(offset, _)| start + offset) {
        let is_complete = items.last().is_some_and(|(_, results)| results.high >= max_result);
        if is_complete || offset - item_start > MAX_ITEM_LENGTH || text[..offset].ends_with('\n') {
            break;
        }
        // A number that only a space or a full stop follows may be a quantity, unless it starts a clause.
        let starts_clause = offset == start || text[..offset - 1].ends_with([',', ';', '.']);
        if let Some((range, results, found)) = parse_results(text, offset)
            && found == delimiter
            && (starts_clause || matches!(delimiter, ':' | '='))
        {
            // A lower number starts a nested roll, or is a quantity.
            if items.last().is_some_and(|(_, previous)| results.low < previous.low) {
                return Vec::new();
            }
            item_start = offset;
            items.push((range, results));
        }
    }
    items
}
