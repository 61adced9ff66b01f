//! Finds roll tables stored as data: lists whose items each have a roll range.

use crate::data::{Key, Node, NodeKind};
use crate::document::{Block, BlockKind, Cell, Inline, Row, Table};
use crate::source::Span;

/// The keys under which exports give a row's lowest and highest result.
const BOUND_KEYS: [[&str; 2]; 2] = [["min", "max"], ["floor", "ceiling"]];

/// Converts each roll table list in `file`, at any depth, to a table of its ranges for the checks.
pub(super) fn find_roll_tables(file: &Node) -> Vec<Block> {
    let mut tables = Vec::from_iter(convert_list(file, None));
    file.walk(&mut |node| {
        // Beside any other list, `dice` may be hit dice or damage.
        let find_die = |key: &Key| {
            node.get("dice").filter(|_| ["rows", "table", "results"].contains(&key.normalized.as_str()))
        };
        tables.extend(node.pairs().iter().filter_map(|(key, list)| convert_list(list, find_die(key))));
    });
    tables
}

fn convert_list(list: &Node, die: Option<&Node>) -> Option<Block> {
    let NodeKind::List(items) = &list.kind else { return None };
    let rows: Vec<_> = items.iter().filter_map(parse_roll_range).collect();
    // Bounds alone may be the levels of a tier, and single numbers under `roll` may be targets.
    let is_table = || {
        rows.first().is_some_and(|(first, _)| first == "1")
            || rows.iter().any(|(row, _)| row.contains(['-', '–']))
    };
    let is_rolled = die.is_some()
        || items.iter().any(|item| item.get("roll").is_some()) && is_table()
        || rows.last().is_some_and(|(last, _)| last.ends_with("–100"));
    if rows.len() < 2 || !is_rolled {
        return None;
    }
    let header = die.and_then(|die| Some((die.as_text()?.to_owned(), die.span)));
    let build_row = |(text, span): (String, Span)| {
        let paragraph = BlockKind::Paragraph(vec![Inline::text(text, span)]).at(span);
        Row { cells: vec![Cell::new(vec![paragraph], span)], span }
    };
    let rows =
        [header.unwrap_or(("Roll".into(), list.span))].into_iter().chain(rows).map(build_row).collect();
    Some(BlockKind::Table(Table { header_row_count: 1, rows, ..Table::default() }.into()).at(list.span))
}

/// Parses the range of `item` from `roll: 1-2`, `roll: { min: 1, max: 2 }`, or top-level bounds.
fn parse_roll_range(item: &Node) -> Option<(String, Span)> {
    let roll = item.get("roll").unwrap_or(item);
    let bounds = BOUND_KEYS.iter().find_map(|[low, high]| roll.get(low).zip(roll.get(high)));
    match bounds {
        Some((low, high)) => Some((format!("{}–{}", low.as_text()?, high.as_text()?), low.span)),
        None => Some((item.get("roll")?.as_text()?.to_owned(), roll.span)),
    }
}
