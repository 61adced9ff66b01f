//! Table layout.
//!
//! A table that is wider than its column spans the page. If it is still too wide, it is scaled down to a minimum font
//! size, and then split by columns into vertically stacked parts.

mod rows;
mod widths;

use std::borrow::Cow;
use std::sync::Arc;

use self::rows::TableLayout;
use self::widths::{ColumnConstraints, distribute_width, measure_columns, sum_widths};
use super::blocks::{Area, BlockFlow};
use super::galley::BreakPenalty;
use super::text::IntrinsicWidth;
use super::{ComputedStyle, StructureRole, TextStyle};
use crate::document::{Align, Inline, Table, TableGrid, to_plain_text};
use crate::style::{Element, Pt, Sides, StyleProperties};

/// The minimum font size in a table.
const MIN_FONT_SIZE: Pt = Pt(6.5);
/// The minimum fraction of a cell's horizontal padding.
const MIN_PADDING_RATIO: f32 = 0.5;
/// The smallest scale used to fit a table in its column or to reach its preferred widths.
const SOFT_MIN_SCALE: f32 = 0.92;
/// The maximum width in ems of a table of short cells. Wider rows are hard to follow.
const MAX_STRETCHED_WIDTH: f32 = 34.0;

impl<'a> BlockFlow<'a> {
    /// Returns the properties of `table` inside text of the style `parent`, and the style that they apply to.
    fn select_table_style(&self, table: &Table, parent: &TextStyle) -> (Cow<'a, StyleProperties>, TextStyle) {
        let (typesetter, overrides) = (self.typesetter, &table.style_overrides);
        let properties =
            typesetter.merge_classes(typesetter.get_style(Element::Table, parent), overrides, parent);
        let parent = parent.with_align(Align::Left).with_overrides(overrides);
        (properties, TextStyle { is_compact: true, has_page_references: false, indent: 0.0, ..parent })
    }

    /// Returns the mean of the left and the right padding of a cell in `style`, in ems.
    fn compute_cell_padding(&self, style: &TextStyle) -> f32 {
        let padding = self.typesetter.compute_element_style(Element::TableCell, style, Pt::ZERO).padding;
        (padding.left + padding.right) / style.size / 2.0
    }

    /// Lays out `table`. `title` is the paragraph above it that names it, or empty.
    pub(super) fn layout_table(&mut self, table: &Table, title: &[Inline], area: &Area) {
        let (properties, parent) = self.select_table_style(table, &area.style);
        let style = self.typesetter.compute_style(&properties, &parent, area.width);
        let area = &self.position_box(&style, area, || self.measure_table(table, &area.style).max);
        let StyleProperties { padding_top, padding_right, padding_bottom, padding_left, .. } = *properties;
        if [padding_top, padding_right, padding_bottom, padding_left]
            .map(|padding| style.resolve_length(padding))
            == [Pt::ZERO; 4]
        {
            return self.layout_table_parts(table, title, &style, area);
        }
        // With padding, the background and the borders form a box around the rows and the caption.
        let inner_style =
            ComputedStyle { margin: Sides::default(), decoration: Arc::default(), ..style.clone() };
        let first_index = self.layout_spaced_box(&style, Pt::ZERO, area, |flow, area| {
            flow.layout_table_parts(table, title, &inner_style, area)
        });
        self.keep_together(first_index, BreakPenalty::High, self.height / 2.0);
    }

    fn layout_table_parts(
        &mut self,
        table: &Table,
        title: &[Inline],
        table_style: &ComputedStyle,
        area: &Area,
    ) {
        let grid = TableGrid::new(table).into_rectangular();
        let ComputedStyle { text: style, margin, .. } = *table_style;
        let cell_padding = self.compute_cell_padding(&style);
        let constraints = measure_columns(self, &grid, &style, cell_padding);
        let available_width = area.width / style.size;
        // A table of few rows, as in a stat block, is compressed further before it spans the page.
        let (padding_ratio, scale) =
            if grid.rows.len() <= 4 { (MIN_PADDING_RATIO, 0.85) } else { (0.8, SOFT_MIN_SCALE) };
        if self.can_request_full_width
            && sum_widths(&constraints, |constraint| {
                constraint.compute_preferred_width() + 2.0 * cell_padding * padding_ratio
            }) * scale
                > available_width
        {
            self.needs_full_width = true;
            return;
        }
        // Keep a table with its introduction, and a stat block's scores with the preceding lines.
        self.raise_break_penalty(match title {
            [] if grid.rows.len() <= 4 && grid.column_count >= 6 => BreakPenalty::High,
            [] => BreakPenalty::Medium,
            _ => BreakPenalty::Zero,
        });
        if !title.is_empty() {
            self.request_gap(margin.top);
            self.layout_title(title, Element::TableCaption, StructureRole::Paragraph, area);
        }
        let caption_text = to_plain_text(if table.caption.is_empty() { title } else { &table.caption });
        let parts = split_columns(&constraints, available_width, compute_min_scale(&style), cell_padding);
        self.is_cramped |= parts.len() > 1;
        for (index, columns) in parts.iter().enumerate() {
            let part = (parts.len() > 1).then(|| grid.select_columns(columns));
            let grid = part.as_ref().unwrap_or(&grid);
            let constraints: Vec<_> = columns.iter().map(|&column| constraints[column]).collect();
            let layout = self.compute_table_layout(grid, &constraints, style, area);
            let area = Area { width: area.width.min(layout.width()), ..area.with_role(StructureRole::Table) };
            self.request_gap(margin.top);
            let first_index = self.items.len();
            if index == 0 {
                self.layout_title(&table.caption, Element::TableCaption, StructureRole::Caption, &area);
            }
            let first_row_index = self.items.len();
            self.layout_table_rows(grid, &layout, &table_style.decoration, &area);
            self.repeat_title(&caption_text, first_row_index, &area);
            self.keep_together(first_index, BreakPenalty::High, (self.height * 0.26).min(style.size * 19.0));
        }
        self.request_gap(margin.bottom);
    }

    fn compute_table_layout(
        &mut self,
        grid: &TableGrid,
        constraints: &[ColumnConstraints],
        style: TextStyle,
        area: &Area,
    ) -> TableLayout {
        let (width, cell_padding) = (area.width, self.compute_cell_padding(&style));
        let available_width = width / style.size;
        let (min_width, preferred_width) = (
            sum_widths(constraints, |constraint| constraint.min_width),
            sum_widths(constraints, ColumnConstraints::compute_preferred_width),
        );
        // Reduce the padding first, then the font size.
        let padding = 2.0 * cell_padding * grid.column_count as f32;
        let padding_ratio =
            ((available_width - preferred_width) / padding.max(0.01)).clamp(MIN_PADDING_RATIO, 1.0);
        let padding = padding * padding_ratio;
        let scale = (available_width / (preferred_width + padding))
            .clamp(SOFT_MIN_SCALE, 1.0)
            .min(available_width / (min_width + padding));
        let scale = scale.max(compute_min_scale(&style));
        let natural_width = sum_widths(constraints, |constraint| constraint.max_width) + padding;
        // In a box or on a handout, a table aligns with the surrounding rules.
        let is_narrow = !area.style.is_compact
            && available_width > MAX_STRETCHED_WIDTH * 1.25
            && natural_width < available_width * 0.45;
        let available_width = if is_narrow {
            available_width.min(MAX_STRETCHED_WIDTH.max(natural_width * 1.2))
        } else {
            available_width / scale
        };
        let widths = distribute_width(constraints, (available_width - padding).max(0.0));
        if widths.iter().any(|&width| width < 0.55) {
            self.report_width_overflow(width);
        }
        let style = style.with_scale(scale);
        let cell_style = self.typesetter.compute_element_style(Element::TableCell, &style, width);
        TableLayout::new(grid, constraints, &widths, cell_padding * padding_ratio, style, &cell_style)
    }

    pub(super) fn measure_table(&self, table: &Table, style: &TextStyle) -> IntrinsicWidth {
        let grid = TableGrid::new(table).into_rectangular();
        let (properties, parent) = self.select_table_style(table, style);
        let style = self.typesetter.compute_text_style(&properties, &parent, Pt::ZERO);
        let cell_padding = self.compute_cell_padding(&style);
        let constraints = measure_columns(self, &grid, &style, cell_padding);
        let content_width = IntrinsicWidth {
            min: style.size * sum_widths(&constraints, |constraint| constraint.min_width),
            max: style.size * sum_widths(&constraints, |constraint| constraint.max_width),
        };
        content_width.add_width(style.size * (2.0 * cell_padding * grid.column_count as f32))
    }
}

/// Returns the minimum scale factor for a table in `style`.
fn compute_min_scale(style: &TextStyle) -> f32 {
    (MIN_FONT_SIZE / style.size).min(SOFT_MIN_SCALE).max(style.min_size / style.size)
}

/// Returns the column indices of each part of a table. There is one part unless the minimum widths exceed
/// `available_width` at `scale`. Every part then repeats the first column, which identifies the rows.
fn split_columns(
    constraints: &[ColumnConstraints],
    available_width: f32,
    scale: f32,
    cell_padding: f32,
) -> Vec<Vec<usize>> {
    if constraints.len() < 4
        || sum_widths(constraints, |constraint| constraint.min_width + 2.0 * cell_padding * MIN_PADDING_RATIO)
            * scale
            <= available_width
    {
        return vec![(0..constraints.len()).collect()];
    }
    let compute_width = |constraint: &ColumnConstraints| {
        constraint.compute_preferred_width() + 2.0 * cell_padding * MIN_PADDING_RATIO
    };
    let key_column_count = usize::from(compute_width(&constraints[0]) < available_width * 0.4);
    let available_width =
        available_width / SOFT_MIN_SCALE - sum_widths(&constraints[..key_column_count], compute_width);
    // Balance the widths of the parts.
    let remaining_width = sum_widths(&constraints[key_column_count..], compute_width);
    let target_width = remaining_width / (remaining_width / available_width).ceil();
    let mut parts: Vec<Vec<usize>> = Vec::new();
    let mut used_width = f32::INFINITY;
    for (column, constraint) in constraints.iter().enumerate().skip(key_column_count) {
        if used_width >= target_width || used_width + compute_width(constraint) > available_width {
            parts.push((0..key_column_count).collect());
            used_width = 0.0;
        }
        parts.last_mut().into_iter().for_each(|part| part.push(column));
        used_width += compute_width(constraint);
    }
    parts
}
