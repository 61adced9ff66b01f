//! Positions as many cards as possible on a sheet.

use super::grid::{SheetGrid, count_fitting_cells};
use super::outline::CardOutline;
use crate::book::settings::{CardShape, HEXAGON_RATIO};
use crate::style::Pt;
use crate::typeset::{Point, Size};

/// The positions of the cells of a sheet. Each cell is the bounding box of a card and its bleed.
pub(super) struct SheetPacking {
    /// In its print orientation.
    pub(super) paper_size: Size,
    pub(super) cell_size: Size,
    /// The top left corner of each cell, in the order in which they are filled.
    pub(super) origins: Vec<Point>,
    /// `None` if alternate rows or columns are offset.
    pub(super) grid: Option<SheetGrid>,
}

impl SheetPacking {
    /// Packs the cells in straight rows and columns.
    pub(super) fn from_grid(paper_size: Size, margin: Pt, cell_size: Size) -> Self {
        let grid = SheetGrid::pack(paper_size, margin, cell_size);
        let origins = (0..grid.cell_count()).map(|index| grid.get_cell_origin(index)).collect();
        Self { paper_size: grid.paper_size, cell_size, origins, grid: Some(grid) }
    }

    /// Returns the packing with the most cells. Circles and hexagons may be staggered, so that their cells overlap.
    pub(super) fn pack(paper_size: Size, margin: Pt, cell_size: Size, outline: &CardOutline) -> Self {
        // Each is whether columns are offset and not rows, and the distance between two as a fraction of a cell.
        let staggers: &[(bool, f32)] = match outline.shape {
            CardShape::Rectangle | CardShape::Rounded => &[],
            CardShape::Circle => &[(false, HEXAGON_RATIO), (true, HEXAGON_RATIO)],
            CardShape::Hexagon => &[(outline.has_flat_top(), 0.75)],
        };
        let mut best = Self::from_grid(paper_size, margin, cell_size);
        for paper_size in [paper_size, transpose(paper_size)] {
            for &(offsets_columns, pitch_ratio) in staggers {
                let origins = match offsets_columns {
                    false => stagger_rows(paper_size, margin, cell_size, pitch_ratio),
                    true => stagger_rows(transpose(paper_size), margin, transpose(cell_size), pitch_ratio)
                        .into_iter()
                        .map(|origin| Point::new(origin.y, origin.x))
                        .collect(),
                };
                if origins.len() > best.origins.len() {
                    best = Self { paper_size, cell_size, origins, grid: None };
                }
            }
        }
        best
    }

    /// Returns the corner of the cell that is behind the cell at `origin` when the sheet is flipped horizontally.
    pub(super) fn mirror_origin(&self, origin: Point) -> Point {
        Point::new(self.paper_size.width - origin.x - self.cell_size.width, origin.y)
    }
}

fn transpose(size: Size) -> Size {
    Size::new(size.height, size.width)
}

/// Returns the origins of centred rows of cells, with every second row offset by half a cell.
fn stagger_rows(paper_size: Size, margin: Pt, cell_size: Size, pitch_ratio: f32) -> Vec<Point> {
    let (half_width, pitch) = (cell_size.width / 2.0, cell_size.height * pitch_ratio);
    let half_cell_count = count_fitting_cells(paper_size.width, margin, half_width);
    let row_count = count_fitting_cells(paper_size.height - (cell_size.height - pitch), margin, pitch);
    let left = (paper_size.width - half_width * half_cell_count as f32) / 2.0;
    let top = (paper_size.height - (cell_size.height - pitch) - pitch * row_count as f32) / 2.0;
    let list_row = |row: usize| {
        let steps = (row % 2..half_cell_count.saturating_sub(1)).step_by(2);
        steps.map(move |step| Point::new(left + half_width * step as f32, top + pitch * row as f32))
    };
    (0..row_count).flat_map(list_row).collect()
}
