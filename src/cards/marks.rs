//! Draws cut lines, crop marks and fold lines.

use super::grid::SheetGrid;
use super::outline::CardOutline;
use super::paint::{compute_border_stroke, stroke_geometry};
use crate::book::settings::{CardShape, DeckSettings};
use crate::style::{BoxWidth, Element, Pt, WHITE};
use crate::typeset::{ComputedStyle, Frame, Point, Shape, Size, Stroke, Typesetter};

/// The width of the white line under a crop mark, as a multiple of the mark's.
const HALO_WIDTH_RATIO: f32 = 4.0;

/// The computed `cut-line`, `fold-line` and `crop-mark` styles.
#[derive(Debug, Clone, Copy)]
pub(super) struct CutLine {
    stroke: Option<Stroke>,
    fold_stroke: Option<Stroke>,
    /// The length of a fold mark on a handout.
    pub(super) fold_length: Pt,
    mark_stroke: Option<Stroke>,
    /// The length of a crop mark when space allows.
    mark_length: Pt,
    /// The distance from a crop mark to its card, so that an inaccurate cut leaves no mark on the card.
    pub(super) mark_gap: Pt,
    corner_radius: Pt,
}

impl CutLine {
    pub(super) fn new(typesetter: &Typesetter) -> Self {
        let parent_style = typesetter.create_text_style(Pt(10.0));
        let [cut_style, fold_style, mark_style] = [Element::CutLine, Element::FoldLine, Element::CropMark]
            .map(|element| typesetter.compute_element_style(element, &parent_style, Pt::ZERO));
        let resolve_width = |style: &ComputedStyle| match style.properties.width {
            Some(BoxWidth::Length(length)) => style.resolve_length(Some(length)),
            _ => Pt::ZERO,
        };
        Self {
            stroke: compute_border_stroke(typesetter, &cut_style),
            fold_stroke: compute_border_stroke(typesetter, &fold_style),
            fold_length: resolve_width(&fold_style),
            mark_stroke: compute_border_stroke(typesetter, &mark_style),
            mark_length: resolve_width(&mark_style),
            mark_gap: mark_style.resolve_length(mark_style.properties.gap),
            corner_radius: cut_style.decoration.radius,
        }
    }

    pub(super) fn create_outline(&self, settings: &DeckSettings) -> CardOutline {
        let size = settings.card_size();
        let corner_radius = if settings.shape == CardShape::Rounded { self.corner_radius } else { Pt::ZERO };
        CardOutline { shape: settings.shape, size: Size::new(size.width, size.height), corner_radius }
    }

    /// Draws `outline` with its top left corner at `origin`.
    pub(super) fn draw_outline(&self, outline: CardOutline, origin: Point, sheet: &mut Frame) {
        sheet.items.extend(
            self.stroke.map(|stroke| (origin, stroke_geometry(outline.to_geometry(), stroke).into())),
        );
    }

    /// Draws a fold line from `origin` to `offset` from it.
    pub(super) fn draw_fold(&self, origin: Point, offset: Point, sheet: &mut Frame) {
        sheet.items.extend(self.fold_stroke.map(|stroke| (origin, Shape::line(offset, stroke).into())));
    }

    /// Draws crop marks for the first `card_count` cells of `sheet`. Nothing is drawn within `margin` of the paper's
    /// edge.
    pub(super) fn draw_crop_marks(
        &self,
        sheet: &mut Frame,
        grid: &SheetGrid,
        card_count: usize,
        bleed: Pt,
        margin: Pt,
    ) {
        let trim_size = Size::new(grid.cell_size.width - bleed * 2.0, grid.cell_size.height - bleed * 2.0);
        let (column_count, row_count) =
            (grid.column_count.min(card_count), card_count.div_ceil(grid.column_count));
        for index in 0..card_count {
            let (column, row) = (index % grid.column_count, index / grid.column_count);
            let corner = grid.get_cell_origin(index);
            let (left, top) = (corner.x + bleed, corner.y + bleed);
            let (right, bottom) = (left + trim_size.width, top + trim_size.height);
            // Inner marks are limited to the bleed. Marks at the edge of the grid extend outward.
            let compute_extent = |is_outer: bool, edge_distance: Pt| {
                if is_outer { (self.mark_gap + self.mark_length).min(edge_distance - margin) } else { bleed }
            };
            let top_extent = compute_extent(row == 0, top);
            let bottom_extent = compute_extent(row + 1 == row_count, grid.paper_size.height - bottom);
            let left_extent = compute_extent(column == 0, left);
            let right_extent = compute_extent(column + 1 == column_count, grid.paper_size.width - right);
            for x in [left, right] {
                self.draw_crop_mark(sheet, Point::new(x, top), (0.0, -1.0), top_extent);
                self.draw_crop_mark(sheet, Point::new(x, bottom), (0.0, 1.0), bottom_extent);
            }
            for y in [top, bottom] {
                self.draw_crop_mark(sheet, Point::new(left, y), (-1.0, 0.0), left_extent);
                self.draw_crop_mark(sheet, Point::new(right, y), (1.0, 0.0), right_extent);
            }
        }
    }

    /// Draws a line outward from `corner`, over a white stroke that keeps it visible on a dark bleed.
    fn draw_crop_mark(
        &self,
        sheet: &mut Frame,
        corner: Point,
        (direction_x, direction_y): (f32, f32),
        extent: Pt,
    ) {
        let length = extent - self.mark_gap;
        if let Some(mark_stroke) = self.mark_stroke
            && length > Pt::ZERO
        {
            let start =
                Point::new(corner.x + self.mark_gap * direction_x, corner.y + self.mark_gap * direction_y);
            for stroke in [Stroke::solid(WHITE, mark_stroke.width * HALO_WIDTH_RATIO), mark_stroke] {
                sheet
                    .push(start, Shape::line(Point::new(length * direction_x, length * direction_y), stroke));
            }
        }
    }
}
