//! Roll tables that are not typed as tables: lists and lines under "Roll 1d6", and sub-rolls under a table's row.
//!
//! Each is converted to a [`Grid`] of one column, whose header is the sentence that introduces it.

use super::Prose;
use super::lines::{
    compute_line_span, get_first_line, get_last_sentence, get_leading_text, is_listed, is_roll_word,
    split_lines, split_words,
};
use crate::dice::table::{ContextBlock, Grid, GridCell, GridContext};
use crate::dice::{DiceMatch, RollRange, SearchMode, StepBudget, find_dice};
use crate::document::{
    Block, BlockKind, Inline, List, ListMarker, Row, TableWithContext, to_plain_text, visit_blocks,
};
use crate::locale::VOCABULARY;
use crate::source::Span;

/// The maximum length in bytes of the results that start an item.
const MAX_RESULTS_LENGTH: usize = 16;

/// The number of blocks after a numbered list that are searched for its continuation.
const MAX_INTERRUPTION_LENGTH: usize = 3;

/// The highest number at which a numbered list of results starts: that of a d66.
const MAX_FIRST_RESULT: u64 = 11;

/// The number of sentences before a list that are searched for its roll.
const MAX_SENTENCE_COUNT: usize = 2;

/// A list has no caption or neighbors that could change its roll.
struct NoContext;

impl GridContext for NoContext {
    fn get_caption(&self) -> String {
        String::new()
    }

    fn get_preceding_block(&self, _: usize) -> Option<ContextBlock> {
        None
    }

    fn get_following_block(&self) -> Option<ContextBlock> {
        None
    }
}

/// The text of the results that select an item, and the item's span.
type Item = (String, Span);

/// Returns the roll lists in `blocks`, at any depth.
pub(super) fn find_roll_lists(blocks: &[Block]) -> Vec<Grid<'static>> {
    let mut grids = Vec::new();
    find_among_siblings(blocks, &mut grids);
    visit_blocks(blocks, &mut |block| match &block.kind {
        BlockKind::Group(group) => find_among_siblings(&group.blocks, &mut grids),
        BlockKind::List(list) => list.items.iter().for_each(|item| find_among_siblings(item, &mut grids)),
        BlockKind::Table(table) => {
            let cells = table.rows.iter().flat_map(|row| &row.cells);
            cells.for_each(|cell| find_among_siblings(&cell.blocks, &mut grids));
        }
        _ => {}
    });
    grids
}

fn find_among_siblings(blocks: &[Block], grids: &mut Vec<Grid<'static>>) {
    // The line before the current run of items, and whether it is a heading.
    let mut introduction: Option<(&[Inline], bool)> = None;
    let mut items = Vec::new();
    let mut flush = |introduction: Option<(&[Inline], bool)>, items: &mut Vec<Item>, is_numbered: bool| {
        let items = std::mem::take(items);
        if let Some((line, is_heading)) = introduction.filter(|_| items.len() > 1) {
            let text = to_plain_text(line);
            if let Some(sentence) = find_header(&text, is_heading, &items, is_numbered) {
                grids.push(create_grid(sentence, compute_line_span(line), items));
            }
        }
    };
    for (index, block) in blocks.iter().enumerate() {
        match &block.kind {
            BlockKind::Paragraph(inlines) => {
                for line in split_lines(inlines) {
                    if let Some(item) = introduction.and_then(|_| parse_item(line)) {
                        items.push(item);
                    } else {
                        flush(introduction.replace((line, false)), &mut items, false);
                    }
                }
            }
            BlockKind::List(list) if items.is_empty() && introduction.is_some() => {
                let parsed_items = list.items.iter().map(|item| parse_item(get_first_line(item)?));
                items = match list.start {
                    Some(start) if start > MAX_FIRST_RESULT => Vec::new(),
                    Some(_) => number_items(list, &blocks[index + 1..]),
                    None => parsed_items.collect::<Option<_>>().unwrap_or_default(),
                };
                flush(introduction.take(), &mut items, list.start.is_some());
            }
            BlockKind::Heading(heading) => {
                flush(introduction.replace((&heading.content, true)), &mut items, false)
            }
            BlockKind::Break(_) => {}
            _ => flush(introduction.take(), &mut items, false),
        }
    }
    flush(introduction, &mut items, false);
}

/// Parses a line that starts with results and a delimiter: `1–2: Rats`, `**3** Bats`, `4-6 Owls`.
fn parse_item(line: &[Inline]) -> Option<Item> {
    let text = get_leading_text(line)?.trim();
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let ends = text
        .char_indices()
        .take(MAX_RESULTS_LENGTH)
        .filter(|(_, c)| " :.)=".contains(*c))
        .map(|(offset, _)| offset);
    let mut candidates: Vec<_> =
        ends.chain((text.len() <= MAX_RESULTS_LENGTH).then_some(text.len())).collect();
    // The longest candidate is tried first, because `1 - 3` also starts with `1`.
    candidates.reverse();
    candidates.into_iter().find_map(|end| {
        let results = &text[..end];
        let ranges = RollRange::parse_list(results)
            .filter(|_| results.ends_with(|c: char| c.is_ascii_digit() || c == '+'))?;
        // "2 goblins" is a quantity.
        let is_delimited =
            text[end..].trim_start().chars().next().is_none_or(|next| ":.)=-–—".contains(next));
        (is_delimited
            || ranges[0].low < ranges[0].high
            || !text[end..].trim_start().starts_with(char::is_lowercase))
        .then(|| (results.to_owned(), compute_line_span(line)))
    })
}

/// Returns the printed numbers of `list`, and of the lists in `following_blocks` that continue it.
fn number_items(list: &List, mut following_blocks: &[Block]) -> Vec<Item> {
    let (mut items, mut list) = (Vec::new(), list);
    while let (Some(start), ListMarker::Decimal) = (list.start, list.marker) {
        let spans = list.items.iter().map(|item| item.first().map_or(Span::DETACHED, |block| block.span));
        items.extend((start..).zip(spans).map(|(number, span)| (number.to_string(), span)));
        let next_start = Some(start + list.items.len() as u64);
        let mut candidates = following_blocks.iter().enumerate().take(MAX_INTERRUPTION_LENGTH);
        let Some((index, next)) = candidates.find_map(|(index, block)| match &block.kind {
            BlockKind::List(next) if next.start == next_start => Some((index, next)),
            _ => None,
        }) else {
            break;
        };
        (list, following_blocks) = (next, &following_blocks[index + 1..]);
    }
    items.retain(|(_, span)| !span.is_detached());
    items
}

/// If `sentence` tells the reader to roll on what follows, returns it without any later dice, and the roll's bounds.
pub(super) fn find_introduced_roll(sentence: &str, is_heading: bool) -> Option<(&str, RollRange)> {
    let mut matches = find_dice(sentence, SearchMode::Expected);
    let DiceMatch { range, dice } = matches.next()?;
    let (before, after) = (&sentence[..range.start], &sentence[range.end..]);
    let is_title = is_heading
        || before.ends_with('(') && split_words(after).next().is_none()
        || split_words(before).next().is_none();
    let is_roll = split_words(before).rev().take(4).chain(split_words(after).take(1)).any(is_roll_word);
    let (low, high) =
        dice.ok().filter(|_| is_title || is_roll)?.compute_bounds(&mut StepBudget::default()).ok()?;
    let end = match matches.next() {
        // "Roll 1d6 or 1d8" and "roll 1d6 and 1d8" do not determine the roll.
        Some(next) if split_words(&sentence[range.end..next.range.start]).count() < 2 => return None,
        Some(next) => next.range.start,
        None => sentence.len(),
    };
    Some((&sentence[..end], RollRange { low: low.to_i64()?, high: high.to_i64()? }))
}

/// Returns the sentence of `text` that has the roll of `items`. A list that `is_numbered` may instead be a procedure.
fn find_header<'a>(text: &'a str, is_heading: bool, items: &[Item], is_numbered: bool) -> Option<&'a str> {
    let mut sentences = text.trim_end().rsplit(". ").take(MAX_SENTENCE_COUNT);
    let (sentence, bounds) = sentences.find_map(|sentence| find_introduced_roll(sentence, is_heading))?;
    let (result_count, item_count) = (bounds.high.abs_diff(bounds.low).saturating_add(1), items.len() as u64);
    let is_last_sentence = text.trim_end().ends_with(sentence);
    let is_plausible = if is_numbered {
        !split_words(text).any(|word| is_listed(word, VOCABULARY.procedure_words))
            && result_count.abs_diff(item_count)
                <= if is_last_sentence { (result_count / 3).max(1) } else { 1 }
            && item_count > 2
            && items[0].0 == bounds.low.to_string()
    } else {
        // A list of the first few results leaves the others without effect.
        let has_ranges = items.iter().any(|(results, _)| results.parse::<u32>().is_err());
        has_ranges || result_count.saturating_sub(item_count) <= (result_count / 5).max(1)
    };
    // A modifier may be in a later sentence.
    let following_text = text.rsplit_once(sentence).map_or("", |(_, rest)| rest);
    let has_modifier = split_words(following_text).any(|word| is_listed(word, VOCABULARY.modifier_words));
    (is_plausible && !has_modifier).then_some(sentence)
}

pub(super) fn create_grid(header: &str, header_span: Span, items: Vec<Item>) -> Grid<'static> {
    let span = items.iter().fold(items[0].1, |span, item| span.union(item.1));
    let create_row = |(text, span): Item| {
        let unmarked_length = text.len();
        vec![GridCell {
            text: text.into(),
            unmarked_length,
            column: 0,
            column_span: 1,
            is_empty: false,
            is_indented: false,
            span,
        }]
    };
    let rows = [(header.to_owned(), header_span)].into_iter().chain(items).map(create_row).collect();
    Grid { index: 0, span, header_row_count: 1, rows, context: &NoContext }
}

/// Returns the sub-rolls of a table: runs of rows that are indented, or whose results start their second cell.
pub(super) fn find_sub_rolls(prose: &Prose, grid: &Grid) -> Vec<Grid<'static>> {
    let TableWithContext { table, .. } = prose.tables[grid.index];
    let parse_sub_row = |row: &Row, cells: &[GridCell]| match cells {
        [first, ..] if first.is_indented && !first.text.is_empty() => {
            parse_item(get_first_line(&row.cells[0].blocks)?)
        }
        [first, second, ..] if first.text.is_empty() && RollRange::parse_list(&second.text).is_none() => {
            parse_item(get_first_line(&row.cells[1].blocks)?)
        }
        _ => None,
    };
    let mut rows = table.rows.iter().zip(&grid.rows).skip(grid.header_row_count).peekable();
    let mut grids = Vec::new();
    while let Some((parent, parent_cells)) = rows.next() {
        let mut items = Vec::new();
        while let Some(item) = rows.peek().and_then(|(row, cells)| parse_sub_row(row, cells)) {
            items.push(item);
            rows.next();
        }
        if items.len() > 1 {
            let sentences = parent_cells.iter().map(|cell| get_last_sentence(&cell.text));
            let header = sentences.rev().find_map(|sentence| Some(find_introduced_roll(sentence, false)?.0));
            // With no die, the results only have to be adjacent.
            let is_generic = header.is_none() && items[0].0.trim_start_matches('0').starts_with('1');
            grids.extend(
                header.or(is_generic.then_some("roll")).map(|header| create_grid(header, parent.span, items)),
            );
        }
    }
    grids
}
