//! Classifies table cells and columns by their text, for default alignment and for checks.

use super::{Block, BlockKind, TableGrid};

/// A column is text if it has more than one text cell for this many others.
const CELLS_PER_TEXT_CELL: usize = 6;
/// The limit on the characters after the digits of a [`CellKind::Number`].
const MAX_UNIT_LENGTH: usize = 4;
/// The limit on the characters of a [`CellKind::Expression`].
const MAX_EXPRESSION_LENGTH: usize = 11;
/// The limit on the letters of a [`CellKind::Expression`].
const MAX_EXPRESSION_LETTERS: usize = 4;

/// What the text of a cell contains.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CellKind {
    /// No text.
    Empty,
    /// Only dashes or asterisks, which stand for a missing value.
    Placeholder,
    /// One number with an optional sign and unit: `+2`, `1,500 GP`.
    Number,
    /// A short range or dice expression: `01–20`, `2d6 + 1`.
    Expression,
    /// Longer text that starts with a number or with dice: `1d6 slashing`.
    NumericPhrase,
    /// Any other single character: `✓`.
    Symbol,
    /// Anything else.
    Text,
}

impl CellKind {
    /// Classifies the trimmed `text` of a cell.
    pub fn classify(text: &str) -> Self {
        if text.is_empty() {
            return Self::Empty;
        }
        if text.chars().all(|c| matches!(c, '-' | '−' | '–' | '—' | '*')) {
            return Self::Placeholder;
        }
        let digits =
            text.trim_start_matches(['+', '-', '−', '–', '×', '$', '€', '£', '¥', '<', '>', '≤', '≥', '~']);
        if !digits.strip_prefix(['d', 'D']).unwrap_or(digits).starts_with(char::is_numeric) {
            return if text.chars().nth(1).is_none() { Self::Symbol } else { Self::Text };
        }
        let unit = digits.trim_start_matches(|c: char| c.is_numeric() || ",.\u{a0}\u{202f} /".contains(c));
        if unit.chars().count() <= MAX_UNIT_LENGTH && !unit.contains(|c: char| c.is_numeric() || c == '+') {
            Self::Number
        } else if text.chars().count() <= MAX_EXPRESSION_LENGTH
            && text.chars().filter(|c| c.is_alphabetic()).count() <= MAX_EXPRESSION_LETTERS
        {
            Self::Expression
        } else {
            Self::NumericPhrase
        }
    }
}

/// What the body of a column mostly contains. It determines the alignment of cells that declare none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    /// Non-numeric text.
    Text,
    /// Single numbers, whose digits can be aligned.
    Numbers,
    /// Ranges, dice, symbols or no values.
    Short,
}

/// Statistics of the body cells that cover only one column.
#[derive(Debug, Clone, Copy, Default)]
pub struct ColumnStatistics {
    /// The number of characters in the longest cell.
    pub max_length: usize,
    /// Whether a cell has a part in parentheses, as in `14 (+2)`.
    pub has_parentheses: bool,
    number_count: usize,
    short_count: usize,
    text_count: usize,
}

impl ColumnStatistics {
    /// The column's classification.
    pub fn kind(&self) -> ColumnKind {
        if self.text_count * CELLS_PER_TEXT_CELL > self.number_count + self.short_count {
            ColumnKind::Text
        } else if self.short_count == 0 && self.number_count > 0 {
            ColumnKind::Numbers
        } else {
            ColumnKind::Short
        }
    }
}

impl TableGrid<'_> {
    /// The statistics of each column, from the left.
    pub fn analyze_columns(&self) -> Vec<ColumnStatistics> {
        let mut columns = vec![ColumnStatistics::default(); self.column_count];
        for slot in self.rows[self.header_row_count..].iter().flatten().filter(|slot| slot.column_span == 1) {
            let (column, text) = (&mut columns[slot.column], slot.cell.to_text());
            column.max_length = column.max_length.max(text.chars().count());
            column.has_parentheses |= text.contains(" (");
            let kind = match &slot.cell.blocks[..] {
                [] | [Block { kind: BlockKind::Paragraph(_), .. }] => CellKind::classify(&text),
                _ => CellKind::Text,
            };
            match kind {
                CellKind::Empty | CellKind::Placeholder => {}
                CellKind::Number => column.number_count += 1,
                CellKind::Expression | CellKind::Symbol => column.short_count += 1,
                CellKind::NumericPhrase | CellKind::Text => column.text_count += 1,
            }
        }
        columns
    }
}

#[cfg(test)]
mod tests {
    use super::CellKind;

    #[test]
    fn cells_are_classified_by_their_text() {
        let cases: [(CellKind, &[&str]); 7] = [
            (CellKind::Empty, &[""]),
            (CellKind::Placeholder, &["—", "−", "**"]),
            (CellKind::Number, &["7", "+2", "−1", "1,500 GP", "1/2 lb.", "25%", "3rd", "1½"]),
            (CellKind::Expression, &["01–20", "2d6 + 1", "d8", "+d4", "7+", "14 (+2)"]),
            (CellKind::NumericPhrase, &["3 goblins and a wolf", "1d6 slashing"]),
            (CellKind::Symbol, &["✓", "d"]),
            (CellKind::Text, &["Dagger", "- a"]),
        ];
        for (expected, texts) in cases {
            for text in texts {
                assert_eq!(CellKind::classify(text), expected, "{text}");
            }
        }
    }
}
