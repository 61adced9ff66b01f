//! `::: chance`: adds a probability column to the roll tables inside it.

use std::collections::BTreeMap;

use crate::dice::table::{RollHeader, RollTable};
use crate::dice::{Distribution, StepBudget};
use crate::document::{
    Align, Block, BlockKind, Cell, GridSlot, Group, Inline, Table, TableGrid, TableId, TableWithContext,
    assign_table_ids, visit_blocks_mut,
};
use crate::finding::Finding;
use crate::formula::BAD_FORMULA;
use crate::locale::Locale;
use crate::number::Number;
use crate::source::Span;

/// The probabilities for one column of results.
struct ProbabilityColumn {
    header: Span,
    /// By the index of the row.
    probabilities: BTreeMap<usize, Number>,
}

/// Adds the probability columns to `group`, with its title as their header. `preceding_blocks` may name the die.
pub(super) fn add_columns(
    group: &mut Group,
    span: Span,
    preceding_blocks: &[Block],
    locale: Locale,
    findings: &mut Vec<Finding>,
) {
    let title = std::mem::take(&mut group.title);
    let title =
        if title.is_empty() { vec![Inline::text(&locale.load_table_messages().chance, span)] } else { title };
    assign_table_ids([&mut group.blocks]);
    let mut tables = TableWithContext::collect_all(&group.blocks);
    if let Some(first) = tables.first_mut().filter(|first| first.preceding_blocks.is_empty()) {
        first.preceding_blocks = preceding_blocks;
    }
    let grids = TableWithContext::to_grids(&tables);
    let mut roll_tables = RollTable::find_in_grids(&grids);
    roll_tables.retain(|table| !table.segments.iter().any(|segment| segment.is_transposed));
    if roll_tables.is_empty() {
        let finding = BAD_FORMULA.create_finding(span, "the `chance` block contains no roll table");
        findings.push(finding.with_help("the table needs a column headed by its dice, such as `2d6`"));
    }
    let mut columns = BTreeMap::new();
    for roll_table in &roll_tables {
        if let Err(message) = compute_columns(roll_table, &tables, &mut columns) {
            findings.push(BAD_FORMULA.create_finding(roll_table.header_span, message));
        }
    }
    visit_blocks_mut(&mut group.blocks, &mut |block| {
        let BlockKind::Table(table) = &mut block.kind else { return };
        // From the right, so that adding one does not move the others.
        for ((_, index), column) in columns.range((table.id, 0)..=(table.id, usize::MAX)).rev() {
            add_column(table, *index, column, &title, locale);
        }
    });
}

/// Adds the probabilities of `roll_table`, which was found in `tables`, to `columns`, keyed by table id and column
/// index.
fn compute_columns(
    roll_table: &RollTable,
    tables: &[TableWithContext],
    columns: &mut BTreeMap<(TableId, usize), ProbabilityColumn>,
) -> Result<(), String> {
    let has_unknown_modifier = match &roll_table.header {
        RollHeader::Named(named) => named.has_unknown_modifier,
        RollHeader::Invalid(error) => return Err(error.to_string()),
        RollHeader::Generic | RollHeader::Blank => roll_table.has_context_modifier(),
    };
    let roll = roll_table.infer_roll().filter(|_| !has_unknown_modifier);
    let roll = roll.ok_or("a `chance` block requires a header with the complete roll, such as `2d6 + 1`")?;
    let distribution = Distribution::new(&roll.dice, &mut StepBudget::default())?;
    for segment in &roll_table.segments {
        let key = (tables[segment.grid.index].table.id, segment.column.column_index);
        let column = columns.entry(key).or_insert(ProbabilityColumn {
            header: segment.column.header_span,
            probabilities: BTreeMap::new(),
        });
        for cell in &segment.column.cells {
            column
                .probabilities
                .insert(cell.row_index, distribution.compute_range_probability(&cell.ranges)?);
        }
    }
    Ok(())
}

fn add_column(
    table: &mut Table,
    column_index: usize,
    ProbabilityColumn { header, probabilities }: &ProbabilityColumn,
    title: &[Inline],
    locale: Locale,
) {
    let is_integer_percent = |probability: &Number| {
        probability.checked_mul(&100.into()).is_some_and(|percent| percent.is_integer())
    };
    let decimal_places = u8::from(!probabilities.values().all(is_integer_percent));

    // In each row: the index of the cell that covers `column_index`, its column span, and whether it ends there.
    let find_covering = |slots: &Vec<GridSlot>| {
        let index = slots.iter().position(|slot| (slot.column..slot.end_column()).contains(&column_index))?;
        Some((index, slots[index].column_span as u16, slots[index].end_column() == column_index + 1))
    };
    let covering: Vec<_> = TableGrid::new(table).rows.iter().map(find_covering).collect();
    for (index, (row, covering)) in table.rows.iter_mut().zip(covering).enumerate() {
        let Some((cell_index, column_span, ends_at_column)) = covering else { continue };
        row.cells[cell_index].column_span = column_span + u16::from(!ends_at_column);
        if !ends_at_column {
            continue;
        }
        let Cell { row_span: rows, span, .. } = row.cells[cell_index];
        let inlines = match probabilities.get(&index) {
            Some(probability) => vec![Inline::text(
                locale.comma().localize_digits(&probability.format_percent(decimal_places)),
                span,
            )],
            None if span == *header => title.to_vec(),
            None => Vec::new(),
        };
        let blocks = Some(inlines)
            .filter(|inlines| !inlines.is_empty())
            .map(|inlines| BlockKind::Paragraph(inlines).at(span));
        let is_header = index < table.header_row_count;
        row.cells.insert(
            cell_index + 1,
            Cell {
                is_header,
                row_span: rows,
                align: Some(Align::Right),
                ..Cell::new(blocks.into_iter().collect(), span)
            },
        );
    }
}
