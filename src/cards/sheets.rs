//! Imposes cards on sheets, with each back behind or adjacent to its front.

use super::card_face::{Bleed, CardFace, create_uniform_bleed};
use super::deck_layout::{DeckLayout, repeat_cards};
use super::marks::CutLine;
use super::outline::CardOutline;
use super::packing::SheetPacking;
use crate::book::settings::{CardShape, Duplex};
use crate::finding::Finding;
use crate::resolve::Deck;
use crate::style::Pt;
use crate::typeset::{Frame, OVERFLOW, OutputPage, Point, Size, Typesetter};

/// The unprintable margin of typical home printers.
const DEFAULT_MARGIN: Pt = Pt::inches(0.25);

/// The arrangement of a deck on sheets.
pub(super) struct SheetImposition<'a> {
    deck: &'a Deck,
    packing: SheetPacking,
    outline: CardOutline,
    cut_line: CutLine,
    back_placement: BackPlacement,
    bleed: Pt,
    margin: Pt,
}

/// The position of each back relative to its front.
#[derive(Clone, Copy, PartialEq)]
enum BackPlacement {
    Omitted,
    /// On the reverse of a sheet that is flipped about its vertical axis.
    FlipHorizontal,
    /// On the reverse of a sheet that is flipped about its horizontal axis.
    FlipVertical,
    /// To the right of the front.
    FoldRight,
    /// Above the front, rotated by 180°.
    FoldAbove,
}

impl<'a> SheetImposition<'a> {
    pub(super) fn new(typesetter: &Typesetter, deck: &'a Deck) -> Result<Self, Finding> {
        let settings = &deck.settings;
        let paper = settings.paper_size(&typesetter.book.settings);
        let paper_size = Size::new(paper.width, paper.height);
        let margin = settings.margin.map_or(DEFAULT_MARGIN, |margin| margin.0);
        let bleed = settings.bleed.map_or(Pt::ZERO, |bleed| bleed.0);
        let cut_line = CutLine::new(typesetter);
        let outline = cut_line.create_outline(settings);
        let growth = outline.compute_growth(bleed);
        let compute_cell_size = |cards_per_row: f32, cards_per_column: f32| {
            Size::new(
                outline.size.width * cards_per_row + growth.width * 2.0,
                outline.size.height * cards_per_column + growth.height * 2.0,
            )
        };
        let (packing, back_placement) = if deck.duplex() == Some(Duplex::Fold) {
            let [right, above] = [compute_cell_size(2.0, 1.0), compute_cell_size(1.0, 2.0)]
                .map(|cell_size| SheetPacking::from_grid(paper_size, margin, cell_size));
            // Hexagons can be folded only along a side.
            let folds_above = match outline.shape {
                CardShape::Hexagon => outline.has_flat_top(),
                _ => above.origins.len() > right.origins.len(),
            };
            if folds_above { (above, BackPlacement::FoldAbove) } else { (right, BackPlacement::FoldRight) }
        } else {
            let packing = SheetPacking::pack(paper_size, margin, compute_cell_size(1.0, 1.0), &outline);
            let is_upright = packing.paper_size.width <= packing.paper_size.height;
            let back_placement = match deck.duplex() {
                None => BackPlacement::Omitted,
                Some(edge) if (edge == Duplex::LongEdge) == is_upright => BackPlacement::FlipHorizontal,
                Some(_) => BackPlacement::FlipVertical,
            };
            (packing, back_placement)
        };
        let imposition = Self { deck, packing, outline, cut_line, back_placement, bleed, margin };
        if imposition.packing.origins.is_empty() {
            Err(imposition.create_size_finding())
        } else {
            Ok(imposition)
        }
    }

    fn create_size_finding(&self) -> Finding {
        let format_size = |Size { width, height }: Size| {
            let format_in_unit = |unit: Pt, precision: f32| {
                let [width, height] =
                    [width, height].map(|side| (side / unit * precision).round() / precision);
                format!("{width} × {height}")
            };
            format!(
                "{} mm ({} in)",
                format_in_unit(Pt::mm(1.0), 10.0),
                format_in_unit(Pt::inches(1.0), 100.0)
            )
        };
        let paper = self.packing.paper_size;
        let printable_size = Size::new(paper.width - self.margin * 2.0, paper.height - self.margin * 2.0);
        let subject = match (self.back_placement, self.bleed > Pt::ZERO) {
            (BackPlacement::FoldRight | BackPlacement::FoldAbove, _) => "an unfolded card",
            (_, true) => "a card with its bleed",
            _ => "a card",
        };
        let message = format!(
            "{subject} is {}, but paper of {} has a printable area of {}",
            format_size(self.packing.cell_size),
            format_size(paper),
            format_size(printable_size)
        );
        let span = self.deck.settings.size.as_ref().map_or(self.deck.span, |size| size.span);
        OVERFLOW
            .create_finding(span, message)
            .with_help("choose a smaller `size`, a larger `paper` or a smaller `margin`")
    }

    /// Returns the paper size in its print orientation.
    pub(super) fn paper_size(&self) -> Size {
        self.packing.paper_size
    }

    /// Returns the imposed pages of `layout`. In duplex, each sheet's back side follows its front side.
    pub(super) fn impose(&self, layout: DeckLayout) -> Vec<OutputPage> {
        let DeckLayout { cards, common_back, .. } = layout;
        let mut physical_cards = cards
            .into_iter()
            .flat_map(|(card, physical_cards)| repeat_cards(physical_cards, card.copy_count))
            .peekable();
        let mut sheets = Vec::new();
        while physical_cards.peek().is_some() {
            let (mut fronts, mut backs) =
                (Frame::new(self.packing.paper_size), Frame::new(self.packing.paper_size));
            let mut card_count = 0;
            for (&origin, physical_card) in self.packing.origins.iter().zip(physical_cards.by_ref()) {
                let get_back = || physical_card.back.unwrap_or_else(|| common_back.clone());
                let add_bleed = |face: CardFace| face.into_frame(create_uniform_bleed(self.bleed));
                match self.back_placement {
                    BackPlacement::Omitted => {
                        fronts.push(self.get_card_origin(origin), add_bleed(physical_card.front))
                    }
                    BackPlacement::FoldRight | BackPlacement::FoldAbove => fronts.push(
                        self.get_card_origin(origin),
                        self.join_for_folding(physical_card.front, get_back()),
                    ),
                    BackPlacement::FlipHorizontal | BackPlacement::FlipVertical => {
                        fronts.push(self.get_card_origin(origin), add_bleed(physical_card.front));
                        backs.push(
                            self.get_card_origin(self.packing.mirror_origin(origin)),
                            add_bleed(get_back()),
                        );
                    }
                }
                card_count += 1;
            }
            // Backs have no crop marks: the duplex offset could move a mark inside the trimmed card.
            if self.deck.settings.crop_marks != Some(false) {
                self.draw_marks(card_count, &mut fronts);
            }
            sheets.push(fronts);
            sheets.extend((!backs.items.is_empty()).then(|| self.build_back_side(backs)));
        }
        sheets.into_iter().map(OutputPage::from).collect()
    }

    /// Returns the top left corner of the trimmed card in the cell at `cell_origin`.
    fn get_card_origin(&self, cell_origin: Point) -> Point {
        let growth = self.outline.compute_growth(self.bleed);
        Point::new(cell_origin.x + growth.width, cell_origin.y + growth.height)
    }

    /// Marks where to cut the first `card_count` cells of `sheet`.
    fn draw_marks(&self, card_count: usize, sheet: &mut Frame) {
        let (outline, Size { width, height }) = (self.outline, self.outline.size);
        let back_offset = match self.back_placement {
            BackPlacement::FoldRight => Point::new(width, Pt::ZERO),
            BackPlacement::FoldAbove => Point::new(Pt::ZERO, height),
            _ => Point::ZERO,
        };
        for origin in self.packing.origins[..card_count].iter().map(|&origin| self.get_card_origin(origin)) {
            if outline.shape != CardShape::Rectangle {
                self.cut_line.draw_outline(outline, origin, sheet);
                if back_offset != Point::ZERO {
                    self.cut_line.draw_outline(
                        outline,
                        Point::new(origin.x + back_offset.x, origin.y + back_offset.y),
                        sheet,
                    );
                }
            } else if self.bleed <= self.cut_line.mark_gap {
                // Adjacent cards have no space for crop marks between them, and often none around them.
                let size = Size::new(width + back_offset.x, height + back_offset.y);
                self.cut_line.draw_outline(CardOutline { size, ..outline }, origin, sheet);
            }
        }
        if let Some(grid) = self.packing.grid.filter(|_| outline.shape.is_rectangular()) {
            self.cut_line.draw_crop_marks(sheet, &grid, card_count, self.bleed, self.margin);
        }
    }

    /// Builds a sheet's back side from `backs`, which are positioned for a horizontal flip.
    fn build_back_side(&self, backs: Frame) -> Frame {
        let offset = self.deck.settings.back_offset;
        let position = Point::new(offset.right.0, offset.down.0);
        let mut side = Frame::new(self.packing.paper_size);
        match self.back_placement {
            BackPlacement::FlipVertical => push_rotated_180(&mut side, position, backs),
            _ => side.push(position, backs),
        }
        side
    }

    /// Joins `front` and `back` along the fold line.
    fn join_for_folding(&self, front: CardFace, back: CardFace) -> Frame {
        let Size { width, height } = front.content.size;
        let bleed = create_uniform_bleed(self.bleed);
        let mut pair = Frame::new(Size::new(self.packing.cell_size.width, self.packing.cell_size.height));
        if self.back_placement == BackPlacement::FoldRight {
            let fold_position = Point::new(width, Pt::ZERO);
            pair.push(Point::ZERO, front.into_frame(Bleed { right: Pt::ZERO, ..bleed }));
            pair.push(fold_position, back.into_frame(Bleed { left: Pt::ZERO, ..bleed }));
            self.cut_line.draw_fold(fold_position, Point::new(Pt::ZERO, height), &mut pair);
        } else {
            let (fold_position, bleed) = (Point::new(Pt::ZERO, height), Bleed { top: Pt::ZERO, ..bleed });
            pair.push(fold_position, front.into_frame(bleed));
            push_rotated_180(&mut pair, Point::ZERO, back.into_frame(bleed));
            self.cut_line.draw_fold(fold_position, Point::new(width, Pt::ZERO), &mut pair);
        }
        pair
    }
}

/// Adds `frame` to `parent` at `position`, rotated by 180° about its center.
fn push_rotated_180(parent: &mut Frame, position: Point, frame: Frame) {
    let corner = Point::new(position.x + frame.size.width, position.y + frame.size.height);
    parent.push(corner, Frame { angle: 180.0, ..frame });
}
