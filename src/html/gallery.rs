//! Renders a page for each deck and each handout.

use indexmap::IndexMap;
use rayon::prelude::*;
use tera::Context;

use super::escape::{push_attribute, push_escaped, push_link};
use super::frame_svg::FrameSvgWriter;
use super::page::SafeHtml;
use super::print_outputs::{CardGallery, GallerySource};
use super::site::SiteRenderer;
use super::writer::{HtmlWriter, convert_to_ems};
use crate::artifact::Artifact;
use crate::book::settings::Paper;
use crate::cards::{FaceDrawing, draw_deck, draw_handout};
use crate::document::Block;
use crate::resolve::{Card, contains_zone};
use crate::style::Pt;
use crate::typeset::Typesetter;

/// The minimum display width: about that of a poker card, whose text fits at screen font size.
const MIN_CARD_WIDTH: Pt = Pt::inches(2.3);

/// The minimum display width of a drawn card, whose text is scaled with it.
const MIN_DRAWN_WIDTH: Pt = Pt::inches(1.25);

/// The markup of the faces of one card.
struct RenderedCard {
    fronts: Vec<String>,
    /// Its own, else the deck's common back if it has one.
    backs: Vec<String>,
}

impl CardGallery<'_> {
    /// Whether the faces depend on exact positions, so that they are drawn as in print and not written as HTML.
    fn is_drawn(&self) -> bool {
        matches!(self.source, GallerySource::Deck(deck) if !deck.settings.shape.is_rectangular() || deck.settings.frame.is_some())
            || contains_zone(self.common_back)
            || self.cards.iter().any(Card::has_zones)
    }
}

impl SiteRenderer<'_> {
    pub(super) fn render_gallery_pages(&self) -> Vec<Artifact> {
        let typesetter =
            self.galleries.iter().any(CardGallery::is_drawn).then(|| Typesetter::for_site(self.book));
        let render_page =
            |gallery| self.render_gallery_page(gallery, typesetter.as_ref().filter(|_| gallery.is_drawn()));
        self.galleries.par_iter().map(render_page).collect()
    }

    /// `typesetter` is `Some` if the faces are drawn.
    fn render_gallery_page(&self, gallery: &CardGallery, typesetter: Option<&Typesetter>) -> Artifact {
        let mut writer = HtmlWriter::new(self, &gallery.address);
        writer.includes_definitions = true;
        let cards = match typesetter {
            Some(typesetter) => writer.draw_cards(gallery, typesetter),
            None => gallery.cards.iter().map(|card| writer.render_card(card, gallery.common_back)).collect(),
        };
        writer.html.push_str(&match gallery.source {
            GallerySource::Deck(deck) => {
                let Paper { width, height } = deck.settings.card_size();
                let min_width = if typesetter.is_some() { MIN_DRAWN_WIDTH } else { MIN_CARD_WIDTH };
                let (least, tall) = (convert_to_ems(width.max(min_width)), height / width);
                format!("<div class=\"cards\" style=\"--least:{least}rem;--tall:{tall:.2}\">\n")
            }
            GallerySource::Handout(handout) => match handout.settings.column_count() {
                1 => "<div class=\"sheets\">\n".into(),
                column_count => {
                    format!("<div class=\"sheets in-columns\" style=\"--columns:{column_count}\">\n")
                }
            },
        });
        writer.write_cards(gallery.cards, &cards);
        writer.html.push_str("</div>");
        let mut page = self.create_empty_page(&gallery.address, &gallery.title);
        (page.definitions, page.content) = (writer.render_definitions(), SafeHtml(writer.html));
        let mut context = Context::new();
        context.insert("downloads", &gallery.downloads);
        self.render_page("site/gallery.html", &gallery.address, page, context)
    }
}

impl<'a> HtmlWriter<'a> {
    /// Writes each of `cards` with its back. A shared back is written once, after all cards.
    fn write_cards(&mut self, cards: &[Card], rendered_cards: &[RenderedCard]) {
        let mut back_counts: IndexMap<&str, usize> = IndexMap::new();
        for back in rendered_cards.iter().flat_map(|rendered| &rendered.backs) {
            *back_counts.entry(back).or_default() += 1;
        }
        for (card, rendered) in cards.iter().zip(rendered_cards) {
            for (index, front) in rendered.fronts.iter().enumerate() {
                self.write_card_side(front, Some(card), true, index == 0);
            }
            for back in rendered.backs.iter().filter(|back| back_counts[back.as_str()] == 1) {
                self.write_card_side(back, Some(card), false, false);
            }
        }
        for (back, _) in back_counts.iter().filter(|(_, card_count)| **card_count > 1) {
            self.write_card_side(back, None, false, false);
        }
    }

    /// Renders the faces of `gallery` as SVG, and writes the definitions that they share.
    fn draw_cards(&mut self, gallery: &CardGallery, typesetter: &Typesetter) -> Vec<RenderedCard> {
        let (drawings, common_back) = match gallery.source {
            GallerySource::Deck(deck) => {
                let (drawings, common_back) = draw_deck(typesetter, deck);
                (drawings, (!gallery.common_back.is_empty()).then_some(common_back))
            }
            GallerySource::Handout(handout) => (draw_handout(typesetter, handout), None),
        };
        let mut svg_writer = FrameSvgWriter::new(self.site, self.page_path);
        let mut render_faces =
            |faces: &[FaceDrawing]| faces.iter().map(|face| svg_writer.render_face(face)).collect();
        let common_back: Vec<_> = render_faces(common_back.as_slice());
        let cards = drawings.iter().map(|drawing| RenderedCard {
            fronts: render_faces(&drawing.fronts),
            backs: if drawing.backs.is_empty() { common_back.clone() } else { render_faces(&drawing.backs) },
        });
        let cards = cards.collect();
        self.html.push_str(&svg_writer.render_definitions());
        cards
    }

    fn render_card(&mut self, card: &'a Card, common_back: &'a [Block]) -> RenderedCard {
        let back = if card.back.is_empty() { common_back } else { &card.back };
        let backs = Vec::from_iter((!back.is_empty()).then(|| self.render_face(back)));
        RenderedCard { fronts: vec![self.render_face(&card.front)], backs }
    }

    fn render_face(&mut self, blocks: &'a [Block]) -> String {
        let is_filled = Card::find_full_face_image(blocks).is_some();
        let start_tag = format!("<div class=\"face{}\">\n", if is_filled { " filled" } else { "" });
        let page_html = std::mem::replace(&mut self.html, start_tag);
        // Card headings rank below the page title.
        self.heading_levels = vec![0];
        self.write_blocks(blocks);
        std::mem::replace(&mut self.html, page_html) + "</div>"
    }

    /// Writes `face_html` with a footer that links to the card's location in the book. `card` is `None` for a shared
    /// back.
    fn write_card_side(&mut self, face_html: &str, card: Option<&Card>, is_front: bool, has_anchor: bool) {
        self.html.push_str("<div class=\"card\"");
        if let Some(card) = card.filter(|_| has_anchor) {
            push_attribute(&mut self.html, "id", &card.slug);
        }
        self.html.extend([">", face_html, "<p class=\"stamp\">"]);
        if let Some(card) = card {
            match card.topic.and_then(|topic| self.site.book.topics[topic.0].location.as_ref()) {
                Some(location) => push_link(
                    &mut self.html,
                    &self.site.get_location_url(self.page_path, location),
                    "",
                    &card.name,
                ),
                None => push_escaped(&mut self.html, &card.name),
            }
        }
        let copy_label = card.filter(|card| card.copy_count > 1).map(|card| format!("×{}", card.copy_count));
        let side_label = (!is_front).then_some(&self.site.labels["reverse"]);
        let footer_items = [side_label, copy_label.as_deref(), self.site.book.settings.version.as_deref()];
        for (index, footer_item) in footer_items.into_iter().flatten().enumerate() {
            self.html.push_str(if card.is_some() || index > 0 { " · " } else { "" });
            push_escaped(&mut self.html, footer_item);
        }
        self.html.push_str("</p></div>\n");
    }
}
