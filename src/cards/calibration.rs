//! A calibration sheet that measures a printer's duplex offset.

use crate::book::settings::Duplex;
use crate::document::Align;
use crate::locale::{CalibrationMessages, Locale, fill_placeholders};
use crate::resolve::Deck;
use crate::style::BLACK;
use crate::style::Pt;
use crate::typeset::{FontFamily, Frame, OutputPage, Point, Shape, Size, Stroke, TextStyle, Typesetter};

/// The extent of each scale in both directions.
const SCALE_RANGE_MM: i8 = 10;
const SCALE_STROKE: Stroke = Stroke { color: BLACK, width: Pt(0.4), dash_length: Pt::ZERO };

/// One side of the sheet, with coordinates relative to its center.
struct CalibrationSide<'a> {
    typesetter: &'a Typesetter<'a>,
    deck: &'a Deck,
    frame: Frame,
    /// The distance from the center to the end of each arm of the cross.
    arm_length: Pt,
}

/// Returns a front with a cross and a back with scales. The cross, seen through the paper, indicates `back_offset` on
/// the scales.
pub(super) fn build_calibration_pages(
    typesetter: &Typesetter,
    deck: &Deck,
    paper_size: Size,
) -> Vec<OutputPage> {
    let arm_length = Pt::mm(50.0).min(paper_size.width.min(paper_size.height) * 0.3);
    let create_side = || CalibrationSide { typesetter, deck, frame: Frame::new(paper_size), arm_length };
    let (mut front, mut back) = (create_side(), create_side());
    let labels = front.select_words();
    let edge_label =
        if deck.duplex() == Some(Duplex::ShortEdge) { &labels.short_edge } else { &labels.long_edge };
    let length_text = format!("{:.0}", arm_length * 2.0 / Pt::mm(1.0));
    front.draw_instructions(&fill_placeholders(
        &labels.front,
        &[("edge", edge_label), ("length", &length_text)],
    ));
    front.draw_line(Point::new(-arm_length, Pt::ZERO), Point::new(arm_length * 2.0, Pt::ZERO), Pt(0.8));
    front.draw_line(Point::new(Pt::ZERO, -arm_length), Point::new(Pt::ZERO, arm_length * 2.0), Pt(0.8));

    back.draw_instructions(&fill_placeholders(&labels.back, &[("deck", &deck.name)]));
    back.draw_scales(labels);
    [front, back].map(|side| OutputPage::from(side.frame)).into()
}

impl CalibrationSide<'_> {
    fn to_page_position(&self, center_offset: Point) -> Point {
        Point::new(
            self.frame.size.width / 2.0 + center_offset.x,
            self.frame.size.height / 2.0 + center_offset.y,
        )
    }

    fn draw_line(&mut self, start: Point, delta: Point, width: Pt) {
        self.frame.push(self.to_page_position(start), Shape::line(delta, Stroke { width, ..SCALE_STROKE }));
    }

    fn create_style(&self, size: Pt) -> TextStyle {
        self.typesetter.create_text_style(size).with_family(FontFamily::Sans).with_align(Align::Center)
    }

    /// The words in the book's language if the bundled and the book's fonts cover them, else the English ones.
    fn select_words(&self) -> &'static CalibrationMessages {
        let english = Locale::default().load_calibration_messages();
        let words = self.typesetter.book.settings.load_locale().load_calibration_messages();
        let is_printable = || {
            let CalibrationMessages { front, long_edge, short_edge, back, right, down } = words;
            let text = [front, long_edge, short_edge, back, right, down].map(String::as_str).join(" ");
            self.typesetter
                .layout_label(&text, self.deck.span, &self.create_style(Pt(11.0)), Pt::mm(200.0))
                .findings
                .is_empty()
        };
        if std::ptr::eq(words, english) || is_printable() { words } else { english }
    }

    fn draw_instructions(&mut self, text: &str) {
        let width = self.frame.size.width * 0.7;
        let style = self.create_style(Pt(11.0).min(self.arm_length / 12.0));
        let text_frame =
            self.typesetter.layout_label(text, self.deck.span, &style, width).into_frame(Pt::ZERO);
        self.frame.push(
            self.to_page_position(Point::new(
                -width / 2.0,
                -self.arm_length - Pt(12.0) - text_frame.size.height,
            )),
            text_frame,
        );
    }

    /// Draws `text` centered at `center`.
    fn draw_label(&mut self, text: &str, center: Point, size: Pt) {
        let width = size * 8.0;
        let text_frame = self
            .typesetter
            .layout_label(text, self.deck.span, &self.create_style(size), width)
            .into_frame(Pt::ZERO);
        self.frame.push(
            self.to_page_position(Point::new(
                center.x - width / 2.0,
                center.y - text_frame.size.height / 2.0,
            )),
            text_frame,
        );
    }

    fn draw_scales(&mut self, labels: &CalibrationMessages) {
        let distance = self.arm_length * 0.6;
        for millimeters in -SCALE_RANGE_MM..=SCALE_RANGE_MM {
            let tick_offset = Pt::mm(millimeters.into());
            let is_numbered = millimeters % 5 == 0;
            let tick_length = if is_numbered { Pt(16.0) } else { Pt(9.0) };
            self.draw_line(
                Point::new(tick_offset, distance),
                Point::new(Pt::ZERO, tick_length),
                SCALE_STROKE.width,
            );
            self.draw_line(
                Point::new(distance, tick_offset),
                Point::new(tick_length, Pt::ZERO),
                SCALE_STROKE.width,
            );
            if is_numbered {
                let number = millimeters.to_string().replace('-', "−");
                self.draw_label(&number, Point::new(tick_offset, distance + Pt(22.0)), Pt(7.0));
                self.draw_label(&number, Point::new(distance + Pt(24.0), tick_offset), Pt(7.0));
            }
        }
        self.draw_label(&labels.right, Point::new(Pt::ZERO, distance + Pt(36.0)), Pt(10.0));
        self.draw_label(&labels.down, Point::new(distance + Pt(50.0), Pt::ZERO), Pt(10.0));
        let (offset, radius) = (self.deck.settings.back_offset, Pt::mm(0.75));
        let ring = Shape::rounded(Size::new(radius * 2.0, radius * 2.0), radius, None, Some(SCALE_STROKE));
        self.frame
            .push(self.to_page_position(Point::new(offset.right.0 - radius, offset.down.0 - radius)), ring);
    }
}
