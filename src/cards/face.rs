//! Lays out one side of a card: its background, title band, body text, zones and footer.

use super::card_face::{BandFill, CardFace, create_uniform_bleed};
use super::content::{FaceContent, unwrap_face};
use super::fit::{CardTextArea, TextFitter, report_fit_findings};
use super::footer::CardFooter;
use super::outline::{CardOutline, SAFE_MARGIN};
use super::paint::{
    ImageLayout, compute_border_stroke, convert_path, extend_border, paint_background, stroke_geometry,
};
use super::title::{TitleBand, TitleLayouter, as_band};
use super::zones::{Backdrop, ZoneLayouter};
use crate::book::settings::DeckSettings;
use crate::document::Align;
use crate::finding::Finding;
use crate::resolve::Card;
use crate::source::Span;
use crate::source::limits::MAX_CARD_PARTS;
use crate::style::{Element, Pt, Sides};
use crate::typeset::{BackgroundOptions, ComputedStyle, Frame, OVERFLOW, Point, Size, TextStyle, Typesetter};

/// Lays out the faces of one deck.
pub(super) struct CardLayouter<'a> {
    typesetter: &'a Typesetter<'a>,
    settings: &'a DeckSettings,
    outline: CardOutline,
    /// The style that a face inherits.
    base_style: TextStyle,
    /// How far a face is painted past its cut line. It is the same for every output, so that art is cropped alike.
    max_bleed: Pt,
    footer: CardFooter<'a>,
}

/// The flowing content of one face.
struct FlowPart {
    items: Vec<(Point, Frame)>,
    band_fill: Option<BandFill>,
}

impl<'a> CardLayouter<'a> {
    pub(super) fn new(
        typesetter: &'a Typesetter,
        settings: &'a DeckSettings,
        outline: CardOutline,
        base_style: TextStyle,
        span: Span,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let style = typesetter.compute_element_style(Element::Card, &base_style, outline.size.width);
        let insets = compute_text_insets(&outline, &style);
        let footer_width = outline.size.width - insets.left - insets.right;
        let footer = CardFooter::new(typesetter, &style.text, footer_width, span, findings);
        let max_bleed = settings.bleed.map_or(SAFE_MARGIN, |bleed| bleed.0.max(SAFE_MARGIN));
        Self { typesetter, settings, outline, base_style, max_bleed, footer }
    }

    /// Returns as many faces as `content` needs, and at least one.
    pub(super) fn layout_faces(&self, content: FaceContent, findings: &mut Vec<Finding>) -> Vec<CardFace> {
        let (typesetter, size) = (self.typesetter, self.outline.size);
        let element = if content.is_front { Element::Card } else { Element::CardBack };
        let (blocks, properties, parent_style) = unwrap_face(
            typesetter,
            content.blocks,
            element,
            self.base_style,
            self.settings.font_size.is_some(),
        );
        let mut style = typesetter.compute_style(&properties, &parent_style, size.width);
        style.text = style.text.with_paper();
        let mut background = self.paint_face_background(&style);

        let image =
            Card::find_full_face_image(blocks).and_then(|image| Some((image, typesetter.get_image(image)?)));
        let has_footer = content.is_front
            && self.settings.footer.unwrap_or(self.outline.shape.is_rectangular() && image.is_none());
        if let Some((image, asset)) = &image {
            let layout = ImageLayout::new(image, None, create_uniform_bleed(self.max_bleed));
            let alt = if image.alt.is_empty() && content.is_front { content.name } else { &image.alt };
            ImageLayout { includes_bleed: !content.is_front, ..layout }.paint_image(
                asset.clone(),
                alt,
                &mut background,
            );
        }
        let layout_zones = |has_part_numbers: bool| {
            let mut zones = ZoneLayouter::new(typesetter, self.outline, self.max_bleed, content.name);
            zones.has_part_numbers = has_part_numbers;
            let (layers, flow) = zones.layout_face(if image.is_some() { &[] } else { blocks }, style.text);
            (zones, layers, flow)
        };
        let (mut zones, mut layers, flow) = layout_zones(false);

        let mut insets = compute_text_insets(&self.outline, &style);
        let footer_size = self.footer.size();
        let footer_origin = Point::new(
            (size.width - footer_size.width) / 2.0,
            size.height - insets.bottom - footer_size.height,
        );
        if has_footer {
            insets.bottom += footer_size.height + style.text.min_size * 0.5;
        }
        let center = Point::new(size.width / 2.0, size.height / 2.0);
        let flow_style = zones
            .find_backdrop_below_flow(center)
            .map_or(style.text, |backdrop| backdrop.adapt_style(style.text));
        let mut flow_parts = match flow.is_empty() {
            true => Vec::new(),
            false => self.layout_flow(
                FaceContent { blocks: &flow, ..content },
                &style,
                flow_style,
                insets,
                findings,
            ),
        }
        .into_iter();
        let has_footer =
            has_footer && (self.settings.footer.is_some() || !zones.has_text_in(footer_origin, footer_size));
        if !has_footer && layers.count_faces() > 1 {
            (zones, layers, _) = layout_zones(true);
        }
        let footer_backdrop = zones
            .find_backdrop(Point::new(
                footer_origin.x + footer_size.height,
                footer_origin.y + footer_size.height / 2.0,
            ))
            .or(image.is_some().then_some(Backdrop::Art));
        findings.append(&mut zones.findings);

        let face_count = flow_parts.len().max(layers.count_faces()).max(1);
        let build_face = |index: usize| {
            let mut frame = background.clone();
            layers.paint_below(index, &mut frame);
            let item_index = frame.items.len();
            let flow_part = flow_parts.next();
            let band_fill = flow_part
                .as_ref()
                .and_then(|part| part.band_fill)
                .map(|fill| BandFill { item_index, ..fill });
            flow_part
                .into_iter()
                .flat_map(|part| part.items)
                .for_each(|(position, item)| frame.push(position, item));
            layers.paint_above(index, &mut frame);
            if has_footer {
                let fill_color = band_fill.filter(|fill| fill.height >= size.height).map(|fill| fill.color);
                let backdrop =
                    footer_backdrop.unwrap_or(Backdrop::Color(fill_color.unwrap_or(style.text.background)));
                frame.push(
                    footer_origin,
                    self.footer.render(content.page_number, (index + 1, face_count), backdrop),
                );
            }
            CardFace {
                content: frame,
                outline: self.outline,
                band_fill,
                has_overhang: !(background.items.is_empty() && layers.is_empty()),
                zone_outlines: zones.zone_outlines.clone(),
            }
        };
        (0..face_count).map(build_face).collect()
    }

    /// Returns a frame with the background and the border of a face.
    fn paint_face_background(&self, style: &ComputedStyle) -> Frame {
        let mut frame = Frame::new(self.outline.size);
        if style.decoration.is_empty() {
            return frame;
        }
        let (bleed, border) =
            (create_uniform_bleed(self.max_bleed), compute_border_stroke(self.typesetter, style));
        if self.outline.shape.is_rectangular() {
            style.paint_sheet(
                frame.size,
                BackgroundOptions { bleed, ..BackgroundOptions::default() },
                &mut frame,
            );
            extend_border(border.filter(|_| style.margin.top <= Pt::ZERO), bleed, &mut frame);
            return frame;
        }
        paint_background(style, bleed, &mut frame);
        if let Some(mut border) = border {
            let outset = if style.margin.top > Pt::ZERO { -style.margin.top } else { self.max_bleed };
            border.width += outset.max(Pt::ZERO);
            let path = self.outline.build_path(outset - border.width / 2.0);
            frame
                .items
                .extend(path.map(|path| (Point::ZERO, stroke_geometry(convert_path(path), border).into())));
        }
        frame
    }

    /// Lays out the blocks that are in no zone, inside `insets`.
    fn layout_flow(
        &self,
        content: FaceContent,
        face_style: &ComputedStyle,
        style: TextStyle,
        insets: Sides<Pt>,
        findings: &mut Vec<Finding>,
    ) -> Vec<FlowPart> {
        let (typesetter, size, blocks) = (self.typesetter, self.outline.size, content.blocks);
        let band = blocks.first().and_then(as_band);
        // If the only block is a band, its color fills the whole face.
        let full_face_band = band.filter(|_| blocks.len() == 1);
        let is_centered = full_face_band.is_some() || !self.outline.shape.is_rectangular();
        let style =
            if is_centered && style.align == Align::Left { style.with_align(Align::Center) } else { style };
        let has_border = face_style.properties.has_border();
        let titles = TitleLayouter { typesetter, card_size: size, insets, can_reach_edges: !has_border };
        let mut title = band
            .filter(|_| full_face_band.is_none())
            .and_then(|_| titles.layout_title(&blocks[..1], style, findings));

        let bottom = size.height - insets.bottom;
        let gap = face_style.resolve_length(face_style.properties.gap);
        let get_body_top =
            |title: &Option<TitleBand>| title.as_ref().map_or(insets.top, |title| title.bottom + gap);
        let body_size = Size::new(size.width - insets.left - insets.right, bottom - get_body_top(&title));
        let blocks = &blocks[usize::from(title.is_some())..];
        let mut fitter = TextFitter { typesetter, blocks, style, text_area: CardTextArea::new(body_size) };
        let mut fit_result = fitter.fit_within(1);
        let mut name_findings = Vec::new();
        if fit_result.parts.len() > 1 {
            let longest_title = titles.layout_continuation(
                content,
                band,
                (MAX_CARD_PARTS, MAX_CARD_PARTS),
                style,
                &mut name_findings,
            );
            fitter.text_area.continuation_height = bottom - get_body_top(&longest_title);
            fit_result = fitter.fit_fewest_parts();
        }
        let bodies = report_fit_findings(fit_result, content.name, content.span, findings);
        // Skip duplicates: the template usually renders the name too, so its missing glyphs are already reported.
        name_findings.retain(|name_finding| {
            name_finding.code != &OVERFLOW
                && findings.iter().all(|existing| existing.message != name_finding.message)
        });
        findings.append(&mut name_findings);

        let part_count = bodies.len();
        let build_part = |(index, body): (usize, Frame)| {
            let title = match index {
                0 => title.take(),
                _ => {
                    titles.layout_continuation(content, band, (index + 1, part_count), style, &mut Vec::new())
                }
            };
            let mut position = Point::new(insets.left, get_body_top(&title));
            if is_centered && part_count == 1 {
                position.y += (body_size.height - body.size.height) / 2.0;
            }
            let mut part =
                FlowPart { band_fill: title.as_ref().and_then(TitleBand::to_fill), items: Vec::new() };
            part.items.extend(title.map(|title| (title.position, title.frame)));
            part.items.push((position, body));
            if let Some(band) = full_face_band.filter(|_| part_count == 1) {
                let (band_style, fill) = titles.compute_band_colors(band, &style);
                part.band_fill = fill.map(|color| BandFill { color, height: size.height, item_index: 0 });
                part.items.push((Point::ZERO, self.draw_panel(&band_style, insets)));
            }
            part
        };
        bodies.into_iter().enumerate().map(build_part).collect()
    }

    /// Draws the line around the text of a face that is only a band.
    fn draw_panel(&self, band_style: &TextStyle, insets: Sides<Pt>) -> Frame {
        let size = self.outline.size;
        let style = self.typesetter.compute_element_style(Element::CardPanel, band_style, size.width);
        let mut frame = Frame::new(size);
        if self.outline.shape.is_rectangular() {
            let panel_size =
                Size::new(size.width - insets.left - insets.right, size.height - insets.top - insets.bottom);
            style.decoration.paint_borders(Point::new(insets.left, insets.top), panel_size, &mut frame);
        } else if let Some(border) = compute_border_stroke(self.typesetter, &style)
            && let Some(path) = self.outline.build_path(-SAFE_MARGIN * 0.75)
        {
            frame.push(Point::ZERO, stroke_geometry(convert_path(path), border));
        }
        frame
    }
}

/// Returns the distance from each side of the bounding box of a card to its flowing text.
fn compute_text_insets(outline: &CardOutline, style: &ComputedStyle) -> Sides<Pt> {
    let (margins, paddings) = (style.margin.into_array(), style.padding.into_array());
    let compute_inset = |side: usize| {
        let inset = outline.compute_text_inset(SAFE_MARGIN.max(margins[side] + paddings[side]));
        if side.is_multiple_of(2) { inset.y } else { inset.x }
    };
    std::array::from_fn(compute_inset).into()
}
