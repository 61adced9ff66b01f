//! Computes the number and positions of card cells on a sheet.

use crate::style::Pt;
use crate::typeset::{Point, Size};

/// A grid of equal, adjacent cells, centered on a sheet so that both sides align for either flip edge.
#[derive(Debug, Clone, Copy)]
pub(super) struct SheetGrid {
    pub(super) paper_size: Size,
    pub(super) cell_size: Size,
    pub(super) column_count: usize,
    pub(super) row_count: usize,
}

impl SheetGrid {
    /// Returns the grid with the most cells, with `paper_size` upright or rotated by 90°. The cell count can be 0.
    pub(super) fn pack(paper_size: Size, margin: Pt, cell_size: Size) -> Self {
        let build_grid = |paper_size: Size| Self {
            paper_size,
            cell_size,
            column_count: count_fitting_cells(paper_size.width, margin, cell_size.width),
            row_count: count_fitting_cells(paper_size.height, margin, cell_size.height),
        };
        let (upright, rotated) =
            (build_grid(paper_size), build_grid(Size::new(paper_size.height, paper_size.width)));
        if rotated.cell_count() > upright.cell_count() { rotated } else { upright }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.column_count * self.row_count
    }

    /// Returns the top left corner of the cell at row-major `index`.
    pub(super) fn get_cell_origin(&self, index: usize) -> Point {
        let compute_offset = |paper_length: Pt, cell_length: Pt, cell_count: usize, index: usize| {
            (paper_length - cell_length * cell_count as f32) / 2.0 + cell_length * index as f32
        };
        Point::new(
            compute_offset(
                self.paper_size.width,
                self.cell_size.width,
                self.column_count,
                index % self.column_count,
            ),
            compute_offset(
                self.paper_size.height,
                self.cell_size.height,
                self.row_count,
                index / self.column_count,
            ),
        )
    }
}

/// Returns how many times `cell_length` fits between the margins of `paper_length`.
pub(super) fn count_fitting_cells(paper_length: Pt, margin: Pt, cell_length: Pt) -> usize {
    // Nine poker cards fill the printable height of Letter exactly; the 0.02pt tolerance prevents rounding from losing
    // a row.
    ((paper_length - margin * 2.0 + Pt(0.02)) / cell_length) as usize
}
