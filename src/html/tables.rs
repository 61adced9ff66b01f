//! Serializes tables as HTML, with the column classes and attributes that the style sheet and scripts use.

use super::escape::push_attribute;
use super::writer::{HtmlWriter, get_align_keyword};
use crate::document::{ColumnKind, ColumnStatistics, GridSlot, Row, Table, TableGrid};

/// A column with a cell of at least this many characters is treated as prose and is not narrowed.
const MIN_PROSE_LENGTH: usize = 28;
/// A column whose cells have at most this many characters does not wrap, in a table of up to 4 columns on a wide
/// screen.
const MAX_NOWRAP_LENGTH: usize = 16;
/// The first column is sticky during horizontal scrolling if its cells have at most this many characters.
const MAX_STICKY_LENGTH: usize = 24;
/// The number of short columns that fit across a phone screen, above the prose cells that end each row.
const MAX_LEADING_COLUMNS: usize = 4;
/// A column of numbers is centred if no cell has more characters than this, and otherwise right-aligned.
const MAX_CENTERED_LENGTH: usize = 7;

/// The CSS class for the cells of `column`, in a table of `column_count` columns.
fn select_column_class(column: &ColumnStatistics, column_count: usize) -> Option<&'static str> {
    match column.kind() {
        _ if column.max_length >= MIN_PROSE_LENGTH => Some("long"),
        ColumnKind::Text => (column.max_length <= MAX_NOWRAP_LENGTH && column_count <= 4).then_some("brief"),
        ColumnKind::Numbers if column.max_length > MAX_CENTERED_LENGTH => Some("amounts"),
        // Unlike `figures`, this class lets the part in parentheses wrap.
        _ if column.has_parentheses => Some("center"),
        _ => Some("figures"),
    }
}

impl<'a> HtmlWriter<'a> {
    pub(super) fn write_table(&mut self, table: &'a Table) {
        let grid = TableGrid::new(table);
        let columns = grid.analyze_columns();
        let annotations = self.roll_tables.remove(&table.id).unwrap_or_default();
        let column_classes: Vec<_> =
            columns.iter().map(|column| select_column_class(column, columns.len())).collect();
        let header_row_count = table.header_row_count.min(table.rows.len());
        let iter_cells = || table.rows.iter().flat_map(|row| &row.cells);
        let has_no_row_spans = iter_cells().all(|cell| cell.row_span == 1);
        let is_group_row = |row: &Row| matches!(&row.cells[..], [only_cell] if only_cell.column_span > 1);

        self.html.push_str("<div");
        self.write_class_attribute("table", &table.style_overrides.classes);
        let has_uniform_columns = table
            .rows
            .iter()
            .all(|row| is_group_row(row) || row.cells.iter().all(|cell| cell.column_span == 1));
        if table.is_generated
            && header_row_count == 1
            && table.rows.len() > 3
            && has_no_row_spans
            && has_uniform_columns
        {
            self.html.push_str(" data-sortable");
        }
        if !annotations.rolls.is_empty() {
            push_attribute(
                &mut self.html,
                "data-rolls",
                &serde_json::Value::from(annotations.rolls).to_string(),
            );
        }
        self.write_style_overrides(&table.style_overrides);
        self.html.push_str("><div class=\"scroll\"><table");
        let is_first_column_sticky =
            has_no_row_spans && columns.len() > 2 && columns[0].max_length <= MAX_STICKY_LENGTH;
        let width_classes = match columns.len() {
            7.. => Some("wide broad dense"),
            4.. => Some("wide broad"),
            _ => columns.iter().any(|column| column.max_length >= MIN_PROSE_LENGTH).then_some("wide"),
        };
        let leading_column_count =
            column_classes.iter().take_while(|column_class| **column_class != Some("long")).count();
        let ends_in_prose = (1..=MAX_LEADING_COLUMNS.min(column_classes.len().saturating_sub(1)))
            .contains(&leading_column_count)
            && column_classes[leading_column_count..]
                .iter()
                .all(|column_class| *column_class == Some("long"));
        if ends_in_prose
            && (4..=leading_column_count + 2).contains(&column_classes.len())
            && header_row_count == 1
            && has_no_row_spans
            && has_uniform_columns
        {
            self.write_classes([width_classes, Some("stacked")]);
            push_attribute(&mut self.html, "style", &format!("--lead: {leading_column_count}"));
        } else {
            self.write_classes([width_classes, is_first_column_sticky.then_some("held")]);
        }
        self.html.push_str(">\n");
        self.write_element("caption", "", &table.caption);

        // A cell cannot span from `<thead>` into `<tbody>`, so a table with such a cell has only a `<tbody>`.
        let spans_into_body = |(row_index, row): (usize, &Row)| {
            row.cells.iter().any(|cell| row_index + usize::from(cell.row_span) > header_row_count)
        };
        let head_row_count = if table.rows[..header_row_count].iter().enumerate().any(spans_into_body) {
            0
        } else {
            header_row_count
        };
        for (section_tag, range) in
            [("thead", 0..head_row_count), ("tbody", head_row_count..table.rows.len())]
        {
            if range.is_empty() {
                continue;
            }
            self.html.extend(["<", section_tag, ">\n"]);
            for row_index in range {
                let row = &table.rows[row_index];
                let is_group_header =
                    row_index >= header_row_count && is_group_row(row) && row.cells[0].is_header;
                self.html.push_str(if is_group_header { "<tr class=\"group\">" } else { "<tr>" });
                for slot in &grid.rows[row_index] {
                    let roll_attributes =
                        annotations.cell_attributes.get(&(row_index, slot.column)).map_or("", String::as_str);
                    self.write_cell(
                        slot,
                        row_index < header_row_count,
                        column_classes[slot.column].filter(|_| slot.column_span == 1),
                        roll_attributes,
                    );
                }
                self.html.push_str("</tr>\n");
            }
            self.html.extend(["</", section_tag, ">"]);
        }
        self.html.push_str("</table></div></div>\n");
    }

    fn write_cell(
        &mut self,
        slot: &GridSlot<'a>,
        is_in_head: bool,
        column_class: Option<&str>,
        attributes: &str,
    ) {
        let cell = slot.cell;
        let tag_name = if (cell.is_header || is_in_head) && !cell.blocks.is_empty() { "th" } else { "td" };
        self.html.extend(["<", tag_name, attributes]);
        for (attribute, count) in [("colspan", slot.column_span), ("rowspan", slot.row_span)] {
            if count > 1 {
                push_attribute(&mut self.html, attribute, &count.to_string());
            }
        }
        let column_class = column_class.filter(|&class| class == "long" || cell.align.is_none());
        let span_class = (is_in_head && slot.column_span > 1).then_some("center");
        self.write_classes([column_class, cell.align.map(get_align_keyword).or(span_class)]);
        self.html.push('>');
        self.write_compact_blocks(&cell.blocks);
        self.html.extend(["</", tag_name, ">"]);
    }

    fn write_classes(&mut self, classes: [Option<&str>; 2]) {
        match classes {
            [Some(a), Some(b)] => self.html.extend([" class=\"", a, " ", b, "\""]),
            [Some(class), None] | [None, Some(class)] => self.html.extend([" class=\"", class, "\""]),
            [None, None] => {}
        }
    }
}
