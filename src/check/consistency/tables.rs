//! Handwritten tables as rectangles of text with parsed quantities.

use std::borrow::Cow;

use ecow::EcoString;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::value::Quantity;
use crate::check::lines::{is_listed, split_words};
use crate::data::normalize_name;
use crate::dice::{SearchMode, find_dice};
use crate::document::{Cell, InlineKind, TableGrid, TableWithContext, visit_inline_sequences, visit_inlines};
use crate::locale::{Comma, VOCABULARY};
use crate::source::Span;

/// A table in which every row has one cell for each heading. Columns that repeat side by side are stacked.
pub(super) struct TextTable<'a> {
    pub(super) span: Span,
    /// Empty cells if the table has no header.
    pub(super) headings: Vec<TextCell<'a>>,
    /// The result of [`normalize_label`] for each heading.
    pub(super) labels: Vec<EcoString>,
    pub(super) rows: Vec<Vec<TextCell<'a>>>,
}

/// A cell of a [`TextTable`]. A body cell that spans several columns is empty.
#[derive(Clone, Default)]
pub(super) struct TextCell<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) quantity: Option<Quantity>,
    /// Whether it has a claim or a computed value, which a formula already determines.
    pub(super) is_computed: bool,
    pub(super) span: Span,
}

/// Returns the comparable form of a heading or a field's label, without a remark in parentheses.
pub(super) fn normalize_label(text: &str) -> EcoString {
    normalize_name(text.split_once('(').map_or(text, |(label, _)| label))
}

impl<'a> TextCell<'a> {
    fn new(cell: &'a Cell, comma: Comma) -> Self {
        let text = cell.to_text();
        let mut is_computed = false;
        if matches!(text, Cow::Owned(_)) {
            visit_inline_sequences(&cell.blocks, &mut |inlines| {
                visit_inlines(inlines, &mut |inline| {
                    is_computed |= matches!(inline.kind, InlineKind::Value(_))
                })
            });
        }
        Self { quantity: Quantity::parse(&text, comma), text, is_computed, span: cell.span }
    }

    pub(super) fn get_value(&self) -> Option<f64> {
        self.quantity.as_ref().map(|quantity| quantity.value)
    }
}

impl<'a> TextTable<'a> {
    /// Converts the handwritten `tables` that have at least two columns and a body.
    pub(super) fn collect_all(tables: &[TableWithContext<'a>], comma: Comma) -> Vec<Self> {
        let mut seen_spans = FxHashSet::default();
        let tables: Vec<_> = tables
            .iter()
            .filter(|table| !table.table.is_generated && seen_spans.insert(table.span))
            .collect();
        tables.par_iter().filter_map(|table| Self::new(table, comma)).collect()
    }

    fn new(table: &TableWithContext<'a>, comma: Comma) -> Option<Self> {
        let grid = TableGrid::new(table.table);
        let mut headings = vec![TextCell::default(); grid.column_count];
        let mut rows = Vec::with_capacity(grid.rows.len());
        for (row_index, slots) in grid.rows.iter().enumerate() {
            if row_index < grid.header_row_count {
                for slot in slots {
                    headings[slot.column..slot.end_column()].fill(TextCell::new(slot.cell, comma));
                }
                continue;
            }
            let mut row = vec![TextCell::default(); grid.column_count];
            for slot in slots.iter().filter(|slot| slot.column_span == 1) {
                row[slot.column] = TextCell::new(slot.cell, comma);
            }
            rows.push(row);
        }
        let labels = headings.iter().map(|heading| normalize_label(&heading.text)).collect();
        let mut table = Self { span: table.span, headings, labels, rows };
        table.stack_repeated_columns();
        (table.labels.len() > 1 && !table.rows.is_empty()).then_some(table)
    }

    /// Converts `Item | Cost | Item | Cost` to two columns.
    fn stack_repeated_columns(&mut self) {
        let width = self.labels.len();
        let is_period = |&period: &usize| {
            width.is_multiple_of(period)
                && (period..width)
                    .all(|column| self.headings[column].text == self.headings[column - period].text)
                && self.labels[1..period].iter().any(|label| *label != self.labels[0])
        };
        let Some(period) = (2..=width / 2).find(is_period) else { return };
        let rows = std::mem::take(&mut self.rows);
        for start in (0..width).step_by(period) {
            let parts = rows.iter().map(|row| &row[start..start + period]);
            self.rows
                .extend(parts.filter(|part| part.iter().any(|cell| !cell.text.is_empty())).map(Vec::from));
        }
        self.headings.truncate(period);
        self.labels.truncate(period);
    }

    pub(super) fn iter_column(&self, column: usize) -> impl Iterator<Item = &TextCell<'a>> {
        self.rows.iter().map(move |row| &row[column])
    }

    /// Whether the heading of `column` names a roll, so that its cells are results and not values.
    pub(super) fn is_roll_column(&self, column: usize) -> bool {
        let heading = &self.headings[column].text;
        is_listed(heading, VOCABULARY.roll_headers)
            || split_words(heading).next().is_some_and(|word| word.eq_ignore_ascii_case("roll"))
            || find_dice(heading, SearchMode::Expected).next().is_some()
    }
}
