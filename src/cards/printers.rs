//! Outputs a deck as DriveThruCards and The Game Crafter take it.

use super::card_face::{CardFace, create_uniform_bleed};
use super::deck_layout::DeckLayout;
use super::single_faces::{check_image_size, format_face_stem};
use super::{PrintContent, PrintFile};
use crate::book::settings::{CardPrinter, CardPrinterSpec, Paper};
use crate::finding::Finding;
use crate::style::Pt;
use crate::typeset::preflight::{TRIM_SIZE, format_inches};
use crate::typeset::{Frame, OutputPage, Point, Size};

/// Lays out faces at the size and with the bleed of one shop.
struct FacePlacer<'a> {
    layout: &'a DeckLayout<'a>,
    spec: &'a CardPrinterSpec,
    /// In portrait orientation.
    trim: Size,
}

/// Returns the files of `layout` for `printer`.
pub(super) fn build_printer_files(
    layout: &DeckLayout,
    printer: CardPrinter,
    findings: &mut Vec<Finding>,
) -> Vec<PrintFile> {
    let (spec, deck, Size { width, height }) = (printer.get_spec(), layout.deck, layout.card_size);
    let offered_size =
        spec.find_size(Paper { width, height }).filter(|_| deck.settings.shape.is_rectangular());
    if offered_size.is_none() {
        let (name, [width, height]) = (&spec.name, [width, height].map(format_inches));
        let message = match deck.settings.shape.is_rectangular() {
            true => format!("{name} has no card size of {width} x {height}"),
            false => format!("the sizes that are known for {name} are all rectangular"),
        };
        let span = deck.settings.size.as_ref().map_or(deck.span, |size| size.span);
        let help = format!("set `size` to one of {}", spec.sizes.join(", "));
        findings.push(TRIM_SIZE.create_finding(span, message).with_help(help));
    }
    let trim = offered_size
        .map_or(Size::new(width.min(height), width.max(height)), |size| Size::new(size.width, size.height));
    let placer = FacePlacer { layout, spec, trim };
    match printer {
        CardPrinter::Drivethrucards => vec![placer.build_pdf()],
        CardPrinter::GameCrafter => {
            placer.build_images().map_err(|finding| findings.push(finding)).unwrap_or_default()
        }
    }
}

impl FacePlacer<'_> {
    /// Returns a PDF in which the back of every card precedes its front.
    fn build_pdf(&self) -> PrintFile {
        let (deck, common_back) = (self.layout.deck, &self.layout.common_back);
        let pages = self.layout.iter_physical_cards().flat_map(|card| {
            let mut front = card.front;
            front.content = front.content.without_marks();
            [
                self.place_face(card.back.unwrap_or_else(|| common_back.clone()), true),
                self.place_face(front, false),
            ]
        });
        let (title, needs_pdf_x) = (deck.title.clone(), self.spec.needs_pdf_x);
        PrintFile {
            path: deck.file_path("drivethrucards.pdf"),
            content: PrintContent::Pages { title, pages: pages.collect(), duplex: None, needs_pdf_x },
        }
    }

    /// Returns an image of each distinct face. The file names pair fronts with backs and give the number of copies.
    fn build_images(&self) -> Result<Vec<PrintFile>, Finding> {
        let (layout, dpi) = (self.layout, self.spec.ppi);
        check_image_size(layout, dpi)?;
        let build_image = |stem: String, face: &CardFace, is_back| PrintFile {
            path: layout.deck.file_path(&format!("game-crafter/{stem}.png")),
            content: PrintContent::Image { frame: self.place_face(face.clone(), is_back).frame, dpi },
        };
        let mut images = Vec::new();
        for (card, physical_cards) in &layout.cards {
            for (index, physical_card) in physical_cards.iter().enumerate() {
                let stem = format_face_stem(card, index);
                images.push(build_image(
                    format!("{stem}[face,{}]", card.copy_count),
                    &physical_card.front,
                    false,
                ));
                images.extend(
                    physical_card.back.iter().map(|back| build_image(format!("{stem}[back]"), back, true)),
                );
            }
        }
        if layout.uses_common_back() {
            images.push(build_image("back".into(), &layout.common_back, true));
        }
        Ok(images)
    }

    /// Centres `face` on a portrait page. The two faces of a landscape card turn in opposite directions, so that
    /// their tops are at the same edge of the card.
    fn place_face(&self, face: CardFace, is_back: bool) -> OutputPage {
        let Size { width, height } = self.layout.card_size;
        let angle = match width > height {
            true if is_back => -90.0,
            true => 90.0,
            false => 0.0,
        };
        let mut rotated_face = Frame { angle, ..Frame::default() };
        // The shop's size may exceed the deck's by a rounding error, which the bleed must cover too.
        let bleed = create_uniform_bleed(self.spec.bleed + Pt(1.0));
        rotated_face.push(Point::new(-width / 2.0, -height / 2.0), face.into_frame(bleed));
        let mut frame = Frame::new(self.trim);
        frame.push(Point::new(self.trim.width / 2.0, self.trim.height / 2.0), rotated_face);
        OutputPage::with_bleed(frame, create_uniform_bleed(self.spec.bleed))
    }
}
