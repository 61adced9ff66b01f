//! Pandoc and Quarto. Syntax that means nothing in CommonMark, such as a grid table, is read in every file. The rest is
//! read only in a `.qmd` file or a Quarto project.

pub(super) mod attributes;
pub(super) mod blocks;
pub(super) mod definitions;
pub(super) mod footnotes;
pub(super) mod grid_tables;
mod html_table;
pub(super) mod inlines;
pub(super) mod latex;
pub(super) mod math;
pub(super) mod simple_tables;

use icu_properties::CodePointMapData;
use icu_properties::props::{EastAsianWidth, GeneralCategory};

/// Iterates over the characters of `line` as pairs of a byte offset and a column. If `has_wide_characters`, an East
/// Asian character takes two columns, as in a terminal.
fn iter_columns(line: &str, has_wide_characters: bool) -> impl Iterator<Item = (usize, usize)> {
    let measure_character = move |character: char| match character {
        _ if character.is_ascii() || !has_wide_characters => 1,
        _ if CodePointMapData::<GeneralCategory>::new().get(character) == GeneralCategory::NonspacingMark => {
            0
        }
        _ => match CodePointMapData::<EastAsianWidth>::new().get(character) {
            EastAsianWidth::Wide | EastAsianWidth::Fullwidth => 2,
            _ => 1,
        },
    };
    line.char_indices().scan(0, move |column, (offset, character)| {
        Some((offset, std::mem::replace(column, *column + measure_character(character))))
    })
}

/// Returns the byte offset in `line` of each of the ascending `columns`, or the length of `line` for one past its end.
fn find_column_offsets(line: &str, columns: &[usize], has_wide_characters: bool) -> Vec<usize> {
    let mut characters = iter_columns(line, has_wide_characters).peekable();
    let find_offset = |&target_column: &usize| {
        while characters.next_if(|(_, column)| *column < target_column).is_some() {}
        // A combining mark has the column of the character after it.
        while let Some(&(offset, column)) = characters.peek() {
            let is_mark = || {
                iter_columns(&line[offset..], has_wide_characters).nth(1).is_some_and(|(_, next)| next == 0)
            };
            if column > target_column || !is_mark() {
                return offset;
            }
            characters.next();
        }
        line.len()
    };
    columns.iter().map(find_offset).collect()
}
