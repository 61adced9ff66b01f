//! Lays out the rows of a table with computed column widths.

use std::ops::Range;
use std::sync::Arc;

use super::widths::ColumnConstraints;
use crate::document::{Align, Block, BlockKind, ColumnKind, ColumnStatistics, GridSlot, TableGrid};
use crate::style::{Element, Pt};
use crate::typeset::blocks::{Area, BlockFlow, RowCell, align_baselines, join_cells};
use crate::typeset::columns::{ColumnRegion, stack_items};
use crate::typeset::decoration::Line;
use crate::typeset::galley::{BreakPenalty, FlowItem, compute_total_height};
use crate::typeset::panels::Panel;
use crate::typeset::{ComputedStyle, Decoration, Frame, Point, Size, StructureRole, Tag, TextStyle};

/// The column positions and cell style of a table.
pub(super) struct TableLayout {
    /// The left edge of each column, and the right edge of the last.
    edges: Vec<Pt>,
    /// The width of the widest cell in the body of each column.
    body_widths: Vec<Pt>,
    kinds: Vec<ColumnKind>,
    padding: Pt,
    /// The space above and below the content of a row.
    vertical_padding: Pt,
    /// The line between the rows that a cell spans.
    inner_line: Option<Line>,
    style: TextStyle,
}

impl TableLayout {
    pub(super) fn new(
        grid: &TableGrid,
        constraints: &[ColumnConstraints],
        widths: &[f32],
        padding: f32,
        style: TextStyle,
        cell_style: &ComputedStyle,
    ) -> Self {
        let mut edges = vec![Pt::ZERO];
        widths
            .iter()
            .for_each(|width| edges.push(edges[edges.len() - 1] + style.size * (width + 2.0 * padding)));
        let body_widths =
            constraints.iter().map(|constraint| style.size * constraint.max_body_cell_width).collect();
        let kinds = grid.analyze_columns().iter().map(ColumnStatistics::kind).collect();
        let vertical_padding = cell_style.resolve_length(cell_style.properties.padding_top);
        let inner_line = cell_style.decoration.sides.top;
        Self { edges, body_widths, kinds, padding: style.size * padding, vertical_padding, inner_line, style }
    }

    pub(super) fn width(&self) -> Pt {
        self.edges[self.edges.len() - 1]
    }

    /// Returns the x position, width and alignment of the content of `slot`.
    fn compute_cell_position(&self, slot: &GridSlot, is_header: bool) -> (Pt, Pt, Align) {
        let x = self.edges[slot.column] + self.padding;
        let width = self.edges[slot.end_column()] - self.padding - x;
        match (slot.cell.align, self.kinds[slot.column]) {
            (Some(align), _) => (x, width, align),
            _ if slot.column_span > 1 => {
                (x, width, if is_header && slot.column > 0 { Align::Center } else { Align::Left })
            }
            (_, ColumnKind::Text) => (x, width, self.style.align),
            (_, ColumnKind::Numbers) if !is_header => {
                (x, width.min((width + self.body_widths[slot.column]) / 2.0), Align::Right)
            }
            _ => (x, width, Align::Center),
        }
    }
}

impl BlockFlow<'_> {
    pub(super) fn layout_table_rows(
        &mut self,
        grid: &TableGrid,
        layout: &TableLayout,
        decoration: &Arc<Decoration>,
        area: &Area,
    ) {
        let typesetter = self.typesetter;
        let add_panel = |parent: &Area, decoration: &Arc<Decoration>| Area {
            panel: Some(Arc::new(Panel {
                parent: parent.panel.clone(),
                x: area.x,
                width: layout.width(),
                padding: Pt::ZERO,
                decoration: decoration.clone(),
            })),
            ..parent.clone()
        };
        // Cells are always compact, so the `compact` properties of rows apply only to a table in a box.
        let context =
            TextStyle { is_compact: area.inset > Pt::ZERO && area.style.is_compact, ..layout.style };
        let [header_style, first_row_style, row_style, stripe_style] =
            [Element::TableHeader, Element::TableFirstRow, Element::TableRow, Element::TableStripe].map(
                |element| {
                    typesetter.compute_style(
                        typesetter.get_style(element, &context),
                        &layout.style,
                        layout.width(),
                    )
                },
            );
        let area = &add_panel(area, decoration);
        let first_index = self.items.len();
        if grid.header_row_count > 0 {
            let header_area = add_panel(area, &header_style.decoration);
            let items = self.layout_row_group(
                grid,
                0..grid.header_row_count,
                layout,
                &area.with_style(header_style.text),
            );
            items.into_iter().for_each(|item| self.push_item(item, &header_area));
            self.keep_together(first_index, BreakPenalty::Max, self.height / 2.0);
            self.raise_break_penalty(BreakPenalty::Max);
        }
        let header = match &self.items[first_index..] {
            [item] if item.height() < self.height / 4.0 => {
                let frame = item.frame.clone().without_marks().with_tag(Tag::artifact());
                Some(Arc::new(FlowItem { frame, gap: Pt::ZERO, ..item.clone() }))
            }
            _ => None,
        };
        let groups = find_row_groups(grid);
        for (index, rows) in groups.iter().enumerate() {
            let style = match index {
                0 if grid.header_row_count == 0 => &first_row_style,
                _ if index % 2 == 1 => &stripe_style,
                _ => &row_style,
            };
            let row_area = add_panel(area, &style.decoration);
            if index > 0 {
                self.raise_break_penalty(if index == 1 || index + 1 == groups.len() {
                    BreakPenalty::High
                } else {
                    BreakPenalty::Low
                });
            }
            let group_start = self.items.len();
            for item in self.layout_row_group(grid, rows.clone(), layout, &area.with_style(style.text)) {
                self.push_item(FlowItem { header: header.clone(), ..item }, &row_area);
            }
            self.keep_together(group_start, BreakPenalty::High, self.height);
        }
    }

    /// Lays out the group `rows` as one item, or as slices if it exceeds 40% of the column height.
    fn layout_row_group(
        &mut self,
        grid: &TableGrid,
        rows: Range<usize>,
        layout: &TableLayout,
        area: &Area,
    ) -> Vec<FlowItem> {
        let is_header = rows.start < grid.header_row_count;
        let layout_cells = |slots: &Vec<GridSlot>| {
            let row = area.with_role(StructureRole::Row);
            let mut cells: Vec<_> = slots
                .iter()
                .map(|slot| (self.layout_cell(slot, is_header, layout, &row), slot.row_span))
                .collect();
            align_baselines(&mut cells, |cell| &mut cell.0);
            cells
        };
        let cells: Vec<_> = grid.rows[rows].iter().map(layout_cells).collect();
        let max_item_height = self.height * 0.4;
        let heights = compute_row_heights(&cells, layout);
        if heights.iter().copied().sum::<Pt>() <= max_item_height {
            return vec![join_rows(cells, &heights, is_header, layout)];
        }
        let create_padding = |break_penalty| FlowItem {
            frame: Frame::new(Size::new(layout.width(), layout.vertical_padding)),
            break_penalty,
            ..FlowItem::default()
        };
        let mut items = Vec::new();
        for row in cells {
            items.push(create_padding(BreakPenalty::Low));
            let first_index = items.len();
            items.extend(join_cells(
                row.into_iter().map(|cell| cell.0).collect(),
                layout.width(),
                max_item_height,
            ));
            items[first_index..].iter_mut().take(2).for_each(|item| item.break_penalty = BreakPenalty::Max);
            items.push(create_padding(BreakPenalty::Max));
        }
        items
    }

    fn layout_cell(&mut self, slot: &GridSlot, is_header: bool, layout: &TableLayout, row: &Area) -> RowCell {
        let (x, width, align) = layout.compute_cell_position(slot, is_header);
        let is_row_header = !is_header && slot.cell.is_header;
        let role = StructureRole::Cell {
            is_column_header: is_header,
            is_row_header,
            column_span: slot.column_span as u16,
            row_span: slot.row_span as u16,
        };
        let style = TextStyle { align, ..if is_row_header { row.style.with_bold() } else { row.style } };
        let area = Area { style, tag: Some(Tag::new(role, row.tag.as_ref())), ..Area::new(width, style) };
        let items = self.layout_nested(|flow| match &slot.cell.blocks[..] {
            // A single paragraph needs no structure element, which halves the tag count of a large table.
            [block @ Block { kind: BlockKind::Paragraph(inlines), .. }]
                if inlines.iter().all(|inline| inline.as_detached_image().is_none()) =>
            {
                flow.span = block.span.or(flow.span);
                flow.layout_lines(&area, |builder| builder.push_inlines(inlines));
            }
            blocks => flow.layout_blocks(blocks, &area),
        });
        RowCell { x, width, items, tag: area.tag }
    }
}

/// Groups the body rows into ranges that no row span crosses.
fn find_row_groups(grid: &TableGrid) -> Vec<Range<usize>> {
    let mut groups: Vec<Range<usize>> = Vec::new();
    for (index, slots) in grid.rows.iter().enumerate().skip(grid.header_row_count) {
        let end = index + slots.iter().map(|slot| slot.row_span).max().unwrap_or(1);
        match groups.last_mut() {
            Some(group) if group.end > index => group.end = group.end.max(end),
            _ => groups.push(index..end),
        }
    }
    groups
}

/// Returns the height of each row. A multi-row cell adds its excess height to its last row.
fn compute_row_heights(cells: &[Vec<(RowCell, usize)>], layout: &TableLayout) -> Vec<Pt> {
    let padding = layout.vertical_padding * 2.0;
    let mut heights = vec![layout.style.line_height() + padding; cells.len()];
    for is_spanning in [false, true] {
        for (index, row) in cells.iter().enumerate() {
            for (row_cell, row_span) in row.iter().filter(|cell| (cell.1 > 1) == is_spanning) {
                let spanned_height: Pt = heights[index..index + row_span].iter().copied().sum();
                heights[index + row_span - 1] +=
                    (compute_total_height(&row_cell.items) + padding - spanned_height).max(Pt::ZERO);
            }
        }
    }
    heights
}

/// Joins the rows in `cells` into one item. Header cells are bottom-aligned.
fn join_rows(
    cells: Vec<Vec<(RowCell, usize)>>,
    heights: &[Pt],
    is_header: bool,
    layout: &TableLayout,
) -> FlowItem {
    let mut frame = Frame::new(Size::new(layout.width(), heights.iter().copied().sum()));
    frame.items.reserve_exact(cells.iter().map(Vec::len).sum());
    let mut y = Pt::ZERO;
    for (index, row) in cells.into_iter().enumerate() {
        for (RowCell { x, width, mut items, tag }, row_span) in row {
            let content_height =
                heights[index..index + row_span].iter().copied().sum::<Pt>() - layout.vertical_padding * 2.0;
            let y_offset = if is_header { content_height - compute_total_height(&items) } else { Pt::ZERO };
            if let Some(line) = layout.inner_line.filter(|_| index > 0 && !is_header) {
                line.paint(
                    Point::new(x - layout.padding, y),
                    width + layout.padding * 2.0,
                    false,
                    &mut frame,
                );
            }
            let is_one_line = matches!(&items[..], [line] if line.frame.tag.as_ref().map(Tag::identity) == tag.as_ref().map(Tag::identity));
            let content = match items.pop_if(|_| is_one_line) {
                Some(line) => line.frame,
                None => {
                    Frame { tag, ..stack_items(items, ColumnRegion { width, ..ColumnRegion::default() }) }
                }
            };
            frame.push(Point::new(x, y + layout.vertical_padding + y_offset), content);
        }
        y += heights[index];
    }
    FlowItem {
        frame,
        baseline: layout.vertical_padding + layout.style.baseline_offset(),
        ..FlowItem::default()
    }
}
