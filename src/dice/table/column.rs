//! Finds the columns and rows of one grid that list the results of a roll.

use std::borrow::Cow;

use super::{Grid, GridCell, NamedRoll, TableRoll};
use crate::dice::range::parse_range_cell;
use crate::dice::{NotationError, RollRange};
use crate::locale::VOCABULARY;
use crate::source::Span;

/// A cell with the index of its row.
type IndexedCell<'a> = (usize, &'a GridCell<'a>);

/// A column of results, or a row of them. A grid may have several: continued side by side, nested, or independent.
#[derive(Debug, Clone, PartialEq)]
pub struct RollColumn {
    /// The index of the column, or 0 for a row.
    pub column_index: usize,
    /// The roll specified by its header.
    pub header: RollHeader,
    /// The source span of the header.
    pub header_span: Span,
    /// The cells that list results, in reading order. Not empty.
    pub cells: Vec<RollCell>,
    /// Whether some cell has words such as "doubles" or "any other" instead of results.
    pub(super) has_text_cells: bool,
}

/// The parsed header of a column of results.
#[derive(Debug, Clone, PartialEq)]
pub enum RollHeader {
    /// The header specifies a roll, or the results range from `01` to `00`.
    Named(NamedRoll),
    /// The header has invalid dice notation. The rows must be adjacent, but no roll is inferred from them.
    Invalid(NotationError),
    /// "Roll", with no dice.
    Generic,
    /// Empty, `#` or "Result". The column lists results only if adjacent columns or the context specify a roll.
    Blank,
}

/// One cell of results.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RollCell {
    /// The index of its row in the grid.
    pub row_index: usize,
    /// The index of its column in the grid.
    pub column_index: usize,
    /// Not empty. `00` is 100, and the `0` of a d10 is 10, unless the column counts from zero.
    pub ranges: Vec<RollRange>,
    /// The source span of the cell.
    pub span: Span,
    /// Whether its text is a range that a spreadsheet auto-converted to a date.
    pub is_date: bool,
}

impl RollCell {
    pub(super) fn first_result(&self) -> i64 {
        self.ranges[0].low
    }
}

impl RollHeader {
    /// The roll that the header specifies.
    pub fn roll(&self) -> Option<&TableRoll> {
        if let Self::Named(named_roll) = self { Some(&named_roll.roll) } else { None }
    }

    fn from_text(text: &str) -> Option<Self> {
        Some(NamedRoll::find(text)?.map_or_else(Self::Invalid, Self::Named))
    }

    fn for_d100() -> Option<Self> {
        let roll = TableRoll::from_sides(1, 100)?;
        Some(Self::Named(NamedRoll { roll, has_unknown_modifier: false, is_whole_text: false }))
    }
}

impl Grid<'_> {
    /// Returns the columns that list results, left to right. With `includes_first_column`, the first column is parsed
    /// regardless of its header.
    pub(super) fn find_roll_columns(&self, includes_first_column: bool) -> Vec<RollColumn> {
        let mut columns: Vec<Vec<IndexedCell>> = Vec::new();
        for (row_index, row) in self.rows.iter().enumerate() {
            for cell in row {
                // A body cell across several columns is a subheading or a note.
                let is_header = row_index < self.header_row_count;
                let end = cell.column
                    + if is_header { cell.column_span } else { usize::from(cell.column_span == 1) };
                columns.resize_with(columns.len().max(end), Vec::new);
                columns[cell.column..end].iter_mut().for_each(|cells| cells.push((row_index, cell)));
            }
        }
        let is_subheading =
            |row_index: usize| self.rows[row_index].iter().filter(|cell| !cell.is_empty).count() < 2;
        let parse_column = |(column_index, cells): (usize, &Vec<IndexedCell>)| {
            let (header, span, body) =
                split_header(cells, self.header_row_count, includes_first_column && column_index == 0)?;
            let body = remove_sub_rolls(body);
            Some(RollColumn { column_index, ..parse_cells(header, span, &body, is_subheading)? })
        };
        columns.iter().enumerate().filter_map(parse_column).collect()
    }

    /// The first row of a transposed table, which has the roll and then its results.
    pub(super) fn find_header_row(&self) -> Option<RollColumn> {
        let (header_cell, rest) = self.rows.first()?.split_first()?;
        let named_roll =
            NamedRoll::find(&header_cell.text)?.ok().filter(|named_roll| named_roll.is_whole_text)?;
        let cells: Vec<_> = rest.iter().map(|cell| (0, cell)).collect();
        parse_cells(RollHeader::Named(named_roll), header_cell.span, &cells, |_| false)
    }

    /// Returns the rows whose cells range from `01` to `00`. Each is a separate d100 roll.
    pub(super) fn find_percentile_rows(&self) -> Vec<RollColumn> {
        let parse_row = |(row_index, row): (usize, &Vec<GridCell>)| {
            let (label_cell, rest) =
                row.split_first().filter(|(_, rest)| rest.len() > 1 && is_percentile(rest.iter()))?;
            let numeric_cells = rest.iter().filter(|cell| cell.text.contains(char::is_numeric));
            let cells: Vec<_> = numeric_cells.map(|cell| (row_index, cell)).collect();
            parse_cells(RollHeader::for_d100()?, label_cell.span, &cells, |_| false)
        };
        self.rows.iter().enumerate().skip(self.header_row_count).filter_map(parse_row).collect()
    }

    /// One of the first two rows, if it has only results, after an optional label.
    pub(super) fn find_results_row(&self) -> Option<RollColumn> {
        self.rows.iter().take(2).enumerate().find_map(|(row_index, row)| {
            let (first_cell, last_cell) = (row.first()?, row.last()?);
            let label_count = usize::from(parse_range_cell(&first_cell.text).is_none());
            let cells: Vec<_> = row[label_count..].iter().map(|cell| (row_index, cell)).collect();
            let column =
                parse_cells(RollHeader::Blank, first_cell.span.union(last_cell.span), &cells, |_| false)?;
            (column.cells.len() == cells.len() && cells.len() > 2).then_some(column)
        })
    }
}

/// Removes each run of indented cells that does not continue from the row above it. Other indentation
/// aligns the digits.
fn remove_sub_rolls<'a, 'b>(cells: &'b [IndexedCell<'a>]) -> Cow<'b, [IndexedCell<'a>]> {
    if !cells.iter().any(|(_, cell)| cell.is_indented) {
        return cells.into();
    }
    let parse_first_result =
        |(_, cell): &IndexedCell| Some(parse_range_cell(cell.unmarked_text())?.ranges[0].low);
    let mut kept: Vec<IndexedCell> = Vec::new();
    for run in cells.chunk_by(|a, b| a.1.is_indented == b.1.is_indented) {
        let results = kept.last().and_then(parse_first_result).zip(parse_first_result(&run[0]));
        if !(run[0].1.is_indented && results.is_some_and(|(parent, first)| first <= parent)) {
            kept.extend(run);
        }
    }
    kept.into()
}

/// Whether the results in `cells` range from `01` to `00` or `100`.
fn is_percentile<'a>(cells: impl DoubleEndedIterator<Item = &'a GridCell<'a>> + Clone) -> bool {
    let iter_numeric_texts =
        || cells.clone().map(GridCell::unmarked_text).filter(|text| text.contains(char::is_numeric));
    iter_numeric_texts().next().is_some_and(|first| first.starts_with("01"))
        && iter_numeric_texts().next_back().is_some_and(|last| last.ends_with("00"))
}

/// Whether more than two thirds of `cells` are multi-result ranges, and they span 1 to 100.
fn are_percent_ranges(cells: &[IndexedCell]) -> bool {
    let parse_first_range = |(_, cell): &IndexedCell| {
        Some(parse_range_cell(&cell.text).filter(|range_cell| !range_cell.has_trailing_words)?.ranges[0])
    };
    cells.iter().rev().find_map(parse_first_range).is_some_and(|last| last.high == 100)
        && cells.iter().find_map(parse_first_range).is_some_and(|first| first.low == 1)
        && cells.iter().filter_map(parse_first_range).filter(|range| range.low < range.high).count() * 3
            > cells.len() * 2
}

/// Splits `cells` into the parsed header, its source span, and the body cells. `None` if the header does not indicate
/// a column of results.
fn split_header<'a, 'b>(
    cells: &'b [IndexedCell<'a>],
    header_row_count: usize,
    accepts_any_header: bool,
) -> Option<(RollHeader, Span, &'b [IndexedCell<'a>])> {
    // HTML tables often have their header in ordinary cells.
    let (header_cells, body) =
        cells.split_at(cells.partition_point(|(row_index, _)| *row_index < header_row_count.max(1)));
    let (_, last_header_cell) = header_cells.last()?;
    if let Some((header, span)) = header_cells
        .iter()
        .rev()
        .find_map(|(_, cell)| Some((RollHeader::from_text(cell.unmarked_text())?, cell.span)))
    {
        return Some((header, span, body));
    }
    let text = last_header_cell.text.to_lowercase();
    if is_percentile(body.iter().map(|(_, cell)| *cell)) {
        Some((RollHeader::for_d100()?, last_header_cell.span, body))
    } else if VOCABULARY
        .roll_headers
        .contains(&text.trim_matches(|character: char| !character.is_alphabetic()))
    {
        Some((RollHeader::Generic, last_header_cell.span, body))
    } else if matches!(text.as_str(), "" | "#" | "no." | "result" | "results") {
        Some((RollHeader::Blank, last_header_cell.span, body))
    } else if parse_range_cell(&text).is_some() {
        // The second half of a split table has a row of results as its header.
        Some((RollHeader::Blank, last_header_cell.span, cells))
    } else if are_percent_ranges(body) {
        Some((RollHeader::for_d100()?, last_header_cell.span, body))
    } else {
        accepts_any_header.then_some((RollHeader::Blank, last_header_cell.span, body))
    }
}

/// Parses the `cells` under `header`. `None` unless most of them list results.
fn parse_cells(
    header: RollHeader,
    header_span: Span,
    cells: &[IndexedCell],
    is_subheading: impl Fn(usize) -> bool,
) -> Option<RollColumn> {
    let is_signed = header.roll().is_some_and(|roll| roll.bounds.low < 0);
    let (mut roll_cells, mut indices_with_words, mut text_cell_count) = (Vec::new(), Vec::new(), 0);
    for &(row_index, cell) in cells {
        let text = cell.unmarked_text();
        if let Some(range_cell) =
            parse_range_cell(&if is_signed { remove_plus_signs(text).into() } else { Cow::from(text) })
        {
            indices_with_words.extend(range_cell.has_trailing_words.then_some(roll_cells.len()));
            roll_cells.push(RollCell {
                row_index,
                column_index: cell.column,
                ranges: range_cell.ranges,
                span: cell.span,
                is_date: range_cell.is_date,
            });
        } else if text.contains(char::is_alphanumeric)
            && !is_subheading(row_index)
            && !matches!(NamedRoll::find(text), Some(Ok(named_roll)) if named_roll.is_whole_text)
        {
            text_cell_count += 1;
        }
    }
    if roll_cells.len() <= text_cell_count || indices_with_words.len() > 2 {
        return None;
    }
    if !is_signed {
        resolve_zeros(&mut roll_cells, header.roll());
    }
    roll_cells.iter_mut().flat_map(|cell| &mut cell.ranges).for_each(|range| *range = range.to_ascending());
    let iter_first_results = || roll_cells.iter().map(RollCell::first_result);
    let (min_result, max_result) = (iter_first_results().min()?, iter_first_results().max()?);
    for index in indices_with_words {
        match &mut roll_cells[index].ranges[..] {
            [range] if range.low == min_result => range.low = i64::MIN,
            [range] if range.low == max_result => range.high = i64::MAX,
            _ => {}
        }
    }
    Some(RollColumn {
        column_index: 0,
        header,
        header_span,
        cells: roll_cells,
        has_text_cells: text_cell_count > 0,
    })
}

/// Removes each `+` that is the sign of a number, as in `+1 to +2`, and keeps the one in `3+`.
fn remove_plus_signs(text: &str) -> String {
    let is_sign =
        |index: usize| text[index..].strip_prefix('+').is_some_and(|rest| rest.starts_with(char::is_numeric));
    text.char_indices().filter(|&(index, _)| !is_sign(index)).map(|(_, character)| character).collect()
}

/// Replaces a zero that ends a range, or that follows the highest results, by the highest face of the die.
fn resolve_zeros(cells: &mut [RollCell], roll: Option<&TableRoll>) {
    let mut ranges: Vec<_> = cells.iter_mut().flat_map(|cell| &mut cell.ranges).collect();
    let max_bound =
        ranges.iter().map(|range| range.low.max(range.high)).filter(|&n| n < i64::MAX).max().unwrap_or(0);
    let power_of_ten = [10, 100, 1000, 10_000].into_iter().find(|&power| max_bound <= power).unwrap_or(0);
    let max_face = roll
        .map(|roll| roll.bounds.high)
        .filter(|max_face| [10, 100, 1000].contains(max_face) && *max_face >= max_bound)
        .unwrap_or(power_of_ten);
    let is_ascending = ranges.len() < 3 || ranges[0].low < ranges[ranges.len() - 2].low;
    let is_second_below_max =
        ranges.get(1).is_some_and(|second| second.high.max(second.low) == max_face - 1 && second.low > 1);
    let last_index = ranges.len().saturating_sub(1);
    for (index, range) in ranges.iter_mut().enumerate() {
        let is_max = if is_ascending {
            index == last_index && max_bound > max_face / 2
        } else {
            index == 0 && is_second_below_max
        };
        match (range.low, range.high) {
            (0, 0) if is_max => **range = RollRange { low: max_face, high: max_face },
            (1.., 0) => range.high = max_face,
            _ => {}
        }
    }
}
