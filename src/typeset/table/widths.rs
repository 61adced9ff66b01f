//! Distributes a table's width among its columns. Lengths are in ems, so they are independent of the font size.

use crate::document::TableGrid;
use crate::style::Element;
use crate::typeset::TextStyle;
use crate::typeset::blocks::BlockFlow;

/// A wider word, such as a URL, is split instead of narrowing the other columns.
const MAX_WORD_WIDTH: f32 = 14.0;
/// Text that wraps in a narrower column is hard to read.
const MIN_READABLE_WIDTH: f32 = 8.0;

/// The width constraints of one column, excluding padding.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ColumnConstraints {
    /// The width at which no word is split.
    pub(super) min_width: f32,
    /// The width at which no body cell wraps.
    pub(super) body_width: f32,
    /// The width at which no cell wraps.
    pub(super) max_width: f32,
    /// The widest cell of the body.
    pub(super) max_body_cell_width: f32,
    /// The sum of the unwrapped widths of the body cells.
    total_text_width: f32,
}

impl ColumnConstraints {
    /// Returns the width below which wrapping reduces readability.
    pub(super) fn compute_preferred_width(&self) -> f32 {
        self.min_width
            .max(self.body_width.min(MIN_READABLE_WIDTH.max(self.body_width.sqrt() * 1.3).min(16.0)))
    }
}

pub(super) fn measure_columns(
    flow: &BlockFlow,
    grid: &TableGrid,
    style: &TextStyle,
    cell_padding: f32,
) -> Vec<ColumnConstraints> {
    let mut constraints = vec![ColumnConstraints::default(); grid.column_count];
    let header_style = flow.typesetter.compute_element_text(Element::TableHeader, style);
    let mut spanning_cells = Vec::new();
    for (index, slots) in grid.rows.iter().enumerate() {
        let is_header = index < grid.header_row_count;
        for slot in slots {
            let cell = slot.cell;
            let content_width = flow.measure_blocks(
                &cell.blocks,
                &if is_header {
                    header_style
                } else if cell.is_header {
                    style.with_bold()
                } else {
                    *style
                },
            );
            let (min_width, max_width) =
                ((content_width.min / style.size).min(MAX_WORD_WIDTH), content_width.max / style.size);
            if slot.column_span > 1 {
                spanning_cells.push((slot.column..slot.end_column(), min_width, max_width));
                continue;
            }
            let constraint = &mut constraints[slot.column];
            constraint.min_width = constraint.min_width.max(min_width);
            constraint.max_width = constraint.max_width.max(max_width);
            if !is_header {
                constraint.max_body_cell_width = constraint.max_body_cell_width.max(max_width);
                constraint.total_text_width += max_width;
            }
        }
    }
    for (columns, min_width, max_width) in spanning_cells {
        let column_count = columns.len() as f32;
        let inner_padding = 2.0 * cell_padding * (column_count - 1.0);
        let constraints = &mut constraints[columns];
        let min_deficit =
            (min_width - inner_padding - sum_widths(constraints, |constraint| constraint.min_width)).max(0.0)
                / column_count;
        let max_deficit =
            (max_width - inner_padding - sum_widths(constraints, |constraint| constraint.max_width)).max(0.0)
                / column_count;
        for constraint in constraints {
            constraint.min_width += min_deficit;
            constraint.max_width += max_deficit;
        }
    }
    for constraint in &mut constraints {
        constraint.min_width = constraint.min_width.max(0.6);
        constraint.body_width = constraint.max_body_cell_width.max(constraint.min_width);
        constraint.max_width = constraint.max_width.max(constraint.body_width);
    }
    constraints
}

pub(super) fn sum_widths(
    constraints: &[ColumnConstraints],
    get_width: impl Fn(&ColumnConstraints) -> f32,
) -> f32 {
    constraints.iter().map(get_width).sum()
}

/// Returns the content width of each column. The widths sum to `available_width`.
pub(super) fn distribute_width(constraints: &[ColumnConstraints], available_width: f32) -> Vec<f32> {
    let interpolate_widths = |low: &dyn Fn(&ColumnConstraints) -> f32,
                              high: &dyn Fn(&ColumnConstraints) -> f32| {
        let ratio = (available_width - sum_widths(constraints, low))
            / (sum_widths(constraints, high) - sum_widths(constraints, low)).max(1e-6);
        constraints
            .iter()
            .map(|constraint| low(constraint) + (high(constraint) - low(constraint)) * ratio)
            .collect()
    };
    if available_width >= sum_widths(constraints, |constraint| constraint.max_width) {
        interpolate_widths(&|constraint| constraint.max_width, &|constraint| {
            constraint.max_width * 2.0 + constraint.max_width.powi(2) * 0.3 + 2.0
        })
    } else if available_width >= sum_widths(constraints, |constraint| constraint.body_width) {
        interpolate_widths(&|constraint| constraint.body_width, &|constraint| constraint.max_width)
    } else if available_width >= sum_widths(constraints, ColumnConstraints::compute_preferred_width) {
        // The table height is minimal when each width is proportional to the square root of `total_text_width`.
        bisect_widths(constraints, available_width, |constraint, scale| {
            (scale * constraint.total_text_width.sqrt())
                .clamp(constraint.compute_preferred_width(), constraint.body_width)
        })
    } else if available_width >= sum_widths(constraints, |constraint| constraint.min_width) {
        interpolate_widths(&|constraint| constraint.min_width, &ColumnConstraints::compute_preferred_width)
    } else {
        bisect_widths(constraints, available_width, |constraint, width_limit| {
            constraint.min_width.min(width_limit)
        })
    }
}

/// Bisects for the `parameter` at which the results of `get_width` sum to `available_width`.
fn bisect_widths(
    constraints: &[ColumnConstraints],
    available_width: f32,
    get_width: impl Fn(&ColumnConstraints, f32) -> f32,
) -> Vec<f32> {
    let (mut low, mut high) = (0.0, available_width.max(1.0) * 2.0);
    for _ in 0..28 {
        let parameter = (low + high) / 2.0;
        *(if sum_widths(constraints, |constraint| get_width(constraint, parameter)) > available_width {
            &mut high
        } else {
            &mut low
        }) = parameter;
    }
    constraints.iter().map(|constraint| get_width(constraint, low)).collect()
}
