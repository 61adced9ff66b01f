//! Positions in a sheet of a workbook.

use std::fmt;

/// The position of a cell. It is displayed as a spreadsheet does, such as `C5`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellAddress {
    /// The 0-based row index.
    pub row: u32,
    /// The 0-based column index.
    pub column: u32,
}

impl CellAddress {
    /// Parses an address such as `C5`.
    pub fn parse(text: &str) -> Option<Self> {
        let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_uppercase())?);
        let column_number = letters.bytes().try_fold(0_u32, |number, letter| {
            number.checked_mul(26)?.checked_add(u32::from(letter - b'A') + 1)
        })?;
        Some(Self { row: digits.parse::<u32>().ok()?.checked_sub(1)?, column: column_number.checked_sub(1)? })
    }
}

impl fmt::Display for CellAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", format_column_name(self.column), u64::from(self.row) + 1)
    }
}

/// Returns the letters of the 0-based `column`: `A` for 0, `AA` for 26.
pub fn format_column_name(column: u32) -> String {
    let prefix = (column / 26).checked_sub(1).map_or_default(format_column_name);
    format!("{prefix}{}", char::from(b'A' + (column % 26) as u8))
}

/// Maps the offsets of the text that was generated from a sheet to its cells.
#[derive(Debug)]
pub struct SheetMap {
    /// The name of the sheet.
    pub name: String,
    /// The offset at which the text of each cell starts, in ascending order.
    pub cell_starts: Vec<(u32, CellAddress)>,
}

impl SheetMap {
    /// Returns the cell that contains the byte at `offset`.
    pub fn find_cell(&self, offset: u32) -> CellAddress {
        let end_index = self.cell_starts.partition_point(|(start, _)| *start <= offset);
        self.cell_starts[..end_index].last().map_or_default(|(_, address)| *address)
    }
}
