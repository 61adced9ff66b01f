//! Finds a chapter's roll tables and the cells that each roll result selects.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::dice::serialize_roll;
use crate::dice::RollRange;
use crate::dice::table::{RollHeader, RollTable, Segment, TableRoll};
use crate::document::{Block, TableId, TableWithContext};

/// The data that the dice script needs for one table.
#[derive(Default)]
pub(super) struct RollAnnotations {
    /// The rolls that start in this table.
    pub(super) rolls: Vec<Value>,
    /// The HTML attributes of result cells, keyed by row and column index.
    pub(super) cell_attributes: FxHashMap<(usize, usize), String>,
}

/// Returns the annotations of each roll table in `blocks`, keyed by table id.
pub(super) fn collect_roll_annotations(blocks: &[Block]) -> FxHashMap<TableId, RollAnnotations> {
    let mut annotations: FxHashMap<_, RollAnnotations> = FxHashMap::default();
    let mut roll_ids = FxHashMap::default();
    let tables = TableWithContext::collect_all(blocks);
    let get_table_id = |segment: &Segment| tables[segment.grid.index].table.id;
    let grids = TableWithContext::to_grids(&tables);
    for table in RollTable::find_in_grids(&grids) {
        let first_segment = &table.segments[0];
        // A roll for each row would give many buttons with the same label.
        let is_per_row = first_segment.is_transposed && first_segment.column.cells[0].row_index > 0;
        let cell_count: usize = table.segments.iter().map(|segment| segment.column.cells.len()).sum();
        if is_per_row || cell_count < 2 || matches!(table.header, RollHeader::Invalid(_)) {
            continue;
        }
        let RollRange { low, high } = table.extent;
        let Some(roll) = table.infer_roll().or_else(|| TableRoll::from_sides(1, high).filter(|_| low == 1))
        else {
            continue;
        };
        let Some(json) = serialize_roll(&roll.dice) else { continue };
        // An inner roll that restarts in each group has one button.
        let next_id = roll_ids.len();
        let id =
            *roll_ids.entry((first_segment.grid.index, first_segment.column.column_index)).or_insert(next_id);
        if id == next_id {
            let label = first_segment.column.header.roll().unwrap_or(&roll).to_string();
            let takes_modifier = matches!(&table.header, RollHeader::Named(named) if named.has_unknown_modifier)
                || !(roll.bounds.contains(low) && roll.bounds.contains(high));
            let button = json!({ "table": id, "label": label, "roll": json, "modified": takes_modifier });
            annotations.entry(get_table_id(first_segment)).or_default().rolls.push(button);
        }
        for segment in &table.segments {
            annotate_cells(segment, id, annotations.entry(get_table_id(segment)).or_default());
        }
    }
    annotations
}

fn annotate_cells(segment: &Segment, roll_id: usize, annotations: &mut RollAnnotations) {
    let to_finite = |bound: i64| (bound != i64::MIN && bound != i64::MAX).then_some(bound);
    let direction = if segment.is_transposed { " data-down" } else { "" };
    for cell in &segment.column.cells {
        let ranges: Value =
            cell.ranges.iter().map(|range| json!([to_finite(range.low), to_finite(range.high)])).collect();
        let attributes = format!(" data-on=\"{roll_id}\" data-ranges=\"{ranges}\"{direction}");
        annotations.cell_attributes.insert((cell.row_index, cell.column_index), attributes);
    }
}
