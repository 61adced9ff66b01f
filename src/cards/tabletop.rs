//! Deck sheets for Tabletop Simulator.

use super::card_face::{Bleed, CardFace, create_uniform_bleed};
use super::deck_layout::{DeckLayout, PhysicalCard};
use super::grid::SheetGrid;
use super::{PrintContent, PrintFile};
use crate::style::Pt;
use crate::typeset::{Frame, Size};

/// The maximum width and height of a sheet that Tabletop Simulator loads.
const MAX_SIDE_PIXELS: f32 = 4096.0;
const MAX_COLUMNS: usize = 10;
const MAX_ROWS: usize = 7;
/// The minimum column count and row count that its importer accepts.
const MIN_GRID_DIMENSION: usize = 2;

/// Returns one face sheet and one back sheet per 69 cards. Each file name contains the importer's inputs: column
/// count, row count and card count.
pub(super) fn build_tabletop_sheets(layout: &DeckLayout) -> Vec<PrintFile> {
    let physical_cards: Vec<_> = layout.iter_physical_cards().collect();
    let mut images = Vec::new();
    // The last cell is reserved for the image of a card hidden in another player's hand.
    for (index, physical_cards) in physical_cards.chunks(MAX_COLUMNS * MAX_ROWS - 1).enumerate() {
        let (grid, dpi) = select_grid(layout, physical_cards.len() + 1);
        let mut push_sheet = |side_name: &str, select_face: &dyn Fn(&PhysicalCard) -> Option<&CardFace>| {
            let faces =
                physical_cards.iter().map(select_face).enumerate().chain([(grid.cell_count() - 1, None)]);
            let mut frame = Frame::new(grid.paper_size);
            for (cell_index, face) in faces {
                let face = face.unwrap_or(&layout.common_back).clone();
                // Cell sizes are rounded up to whole pixels, so a cell can be slightly larger than its card.
                let (right, bottom) = (
                    grid.cell_size.width - layout.card_size.width,
                    grid.cell_size.height - layout.card_size.height,
                );
                frame.push(
                    grid.get_cell_origin(cell_index),
                    face.into_frame(Bleed { right, bottom, ..create_uniform_bleed(Pt::ZERO) }),
                );
            }
            let file_name = format!(
                "{}-{side_name}-{}x{}-{}.png",
                index + 1,
                grid.column_count,
                grid.row_count,
                physical_cards.len()
            );
            let path = layout.deck.file_path(&format!("tabletop-simulator/{file_name}"));
            images.push(PrintFile { path, content: PrintContent::Image { frame, dpi } });
        };
        push_sheet("faces", &|physical_card| Some(&physical_card.front));
        push_sheet("backs", &|physical_card| physical_card.back.as_ref());
    }
    images
}

/// Returns the grid of at least `cell_count` cells with the highest resolution, and that resolution in dpi.
fn select_grid(layout: &DeckLayout, cell_count: usize) -> (SheetGrid, f32) {
    let to_inches = |side: Pt| side / Pt::inches(1.0);
    let build_grid = |column_count: usize| {
        let row_count = cell_count.div_ceil(column_count).max(MIN_GRID_DIMENSION);
        let compute_max_dpi =
            |side: Pt, count: usize| (MAX_SIDE_PIXELS / count as f32).floor() / to_inches(side);
        let requested_dpi = layout.deck.settings.dpi.0 as f32;
        let dpi = requested_dpi
            .min(compute_max_dpi(layout.card_size.width, column_count))
            .min(compute_max_dpi(layout.card_size.height, row_count));
        let round_up_to_pixels = |side: Pt| Pt::inches((to_inches(side) * dpi - 0.01).ceil() / dpi);
        let cell_size = Size::new(
            round_up_to_pixels(layout.card_size.width),
            round_up_to_pixels(layout.card_size.height),
        );
        let sheet_size =
            Size::new(cell_size.width * column_count as f32, cell_size.height * row_count as f32);
        (SheetGrid { paper_size: sheet_size, cell_size, column_count, row_count }, dpi)
    };
    let candidates =
        (MIN_GRID_DIMENSION..MAX_COLUMNS).map(build_grid).filter(|(grid, _)| grid.row_count <= MAX_ROWS);
    candidates.fold(build_grid(MAX_COLUMNS), |best, candidate| {
        if (candidate.1, best.0.cell_count()) > (best.1, candidate.0.cell_count()) { candidate } else { best }
    })
}
