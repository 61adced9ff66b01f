//! Lays out the `<zone>` elements of a card's face or a handout's sheet.

mod content;
mod geometry;
mod placed;
mod text;

use std::borrow::Cow;

use tiny_skia::{Path, PathBuilder, Rect, Transform};

use self::content::{SplitContent, ZoneSource};
use self::geometry::{Container, ZoneBox, build_mask_path, compute_image_box};
use self::placed::PlacedZone;
pub(super) use self::placed::ZoneLayers;
pub(super) use self::text::add_text_outline;
use super::card_face::{Bleed, create_uniform_bleed};
use super::outline::CardOutline;
use super::paint::{
    ImageLayout, compute_border_stroke, convert_path, extend_border, paint_background, stroke_geometry,
};
use crate::data::Spanned;
use crate::document::{Block, ImageFit};
use crate::finding::Finding;
use crate::resolve::Card;
use crate::source::Span;
use crate::source::limits::MAX_ZONES;
use crate::style::{
    Color, ColorValue, Element, MIN_CONTRAST, Pt, Rgba, StyleProperties, compute_contrast, select_text_color,
};
use crate::typeset::{ComputedStyle, Frame, OVERFLOW, Point, Size, TextStyle, Typesetter};

/// What is painted in an area of the face.
#[derive(Debug, Clone, Copy)]
pub(super) enum Backdrop {
    /// One colour, or the mean of a gradient.
    Color(Color),
    /// An image, whose colours are not known.
    Art,
}

impl Backdrop {
    /// Returns `style` for text that is painted over this backdrop.
    pub(super) fn adapt_style(self, style: TextStyle) -> TextStyle {
        let Self::Color(background) = self else { return TextStyle { is_over_art: true, ..style } };
        let is_legible = compute_contrast(style.color, background) >= MIN_CONTRAST;
        let color = if is_legible { style.color } else { select_text_color(background) };
        TextStyle {
            background,
            color,
            is_over_art: false,
            paper: background,
            is_on_band: background == style.accent,
            ..style
        }
    }
}

/// Lays out the zones of one face, and records what they cover.
pub(super) struct ZoneLayouter<'a> {
    typesetter: &'a Typesetter<'a>,
    outline: CardOutline,
    /// How far a zone at the cut line extends past it.
    bleed: Pt,
    /// The name of the card.
    name: &'a str,
    /// Whether a zone whose text continues prints the number of each part, for a face that has no footer.
    pub(super) has_part_numbers: bool,
    /// In the order of painting, in the coordinates of the face.
    backdrops: Vec<(Rect, Backdrop)>,
    /// The number of `backdrops` that are painted below the flowing content of the face.
    below_flow_count: usize,
    text_bounds: Vec<Rect>,
    /// The edges of each zone, in the coordinates of the face.
    pub(super) zone_outlines: Vec<Path>,
    pub(super) findings: Vec<Finding>,
}

impl<'a> ZoneLayouter<'a> {
    pub(super) fn new(
        typesetter: &'a Typesetter<'a>,
        outline: CardOutline,
        bleed: Pt,
        name: &'a str,
    ) -> Self {
        let (backdrops, text_bounds, zone_outlines, findings) = Default::default();
        Self {
            typesetter,
            outline,
            bleed,
            name,
            has_part_numbers: false,
            backdrops,
            below_flow_count: 0,
            text_bounds,
            zone_outlines,
            findings,
        }
    }

    /// Lays out the zones among `blocks`, and returns them with the blocks that flow.
    pub(super) fn layout_face<'b>(
        &mut self,
        blocks: &'b [Block],
        style: TextStyle,
    ) -> (ZoneLayers, Cow<'b, [Block]>) {
        let container = Container { size: self.outline.size, transform: Transform::identity() };
        let (layers, flow, below_flow_count) = self.layout_content(blocks, style, container);
        self.below_flow_count = below_flow_count;
        (layers, flow)
    }

    /// Returns what the zones paint at `point` of the face, if anything.
    pub(super) fn find_backdrop(&self, point: Point) -> Option<Backdrop> {
        find_topmost_backdrop(&self.backdrops, point)
    }

    /// Returns what the zones paint at `point` below the flowing content of the face, if anything.
    pub(super) fn find_backdrop_below_flow(&self, point: Point) -> Option<Backdrop> {
        find_topmost_backdrop(&self.backdrops[..self.below_flow_count], point)
    }

    /// Whether any zone has text in the area of `size` at `origin`.
    pub(super) fn has_text_in(&self, origin: Point, size: Size) -> bool {
        let area = Rect::from_xywh(origin.x.0, origin.y.0, size.width.0, size.height.0);
        area.is_some_and(|area| self.text_bounds.iter().any(|bounds| bounds.intersect(&area).is_some()))
    }

    /// Returns the zones, the blocks that flow, and the number of backdrops below those.
    fn layout_content<'b>(
        &mut self,
        blocks: &'b [Block],
        style: TextStyle,
        container: Container,
    ) -> (ZoneLayers, Cow<'b, [Block]>, usize) {
        let SplitContent { flow, zones } =
            SplitContent::new(self.typesetter, blocks, style, &mut self.findings);
        let (mut layers, mut below_flow_count) = (ZoneLayers::default(), self.backdrops.len());
        for source in zones {
            let zones = if source.is_below_flow { &mut layers.below } else { &mut layers.above };
            zones.extend(self.layout_zone(&source, container));
            if source.is_below_flow {
                below_flow_count = self.backdrops.len();
            }
        }
        (layers, flow, below_flow_count)
    }

    fn report_overflow(&mut self, span: Span, message: String, help: &str) {
        self.findings.push(OVERFLOW.create_finding(span, message).with_help(help));
    }

    fn layout_zone(&mut self, source: &ZoneSource, container: Container) -> Option<PlacedZone> {
        let ZoneSource { zone, group, span, .. } = *source;
        if self.zone_outlines.len() == MAX_ZONES {
            let message = format!("`{}` exceeds the limit of {MAX_ZONES} zones", self.name);
            self.report_overflow(span, message, "draw a repeated pattern as an image");
            return None;
        }
        let zone_box = ZoneBox::new(zone, container, self.outline.size, self.bleed);
        let Size { width, height } = zone_box.size;
        if width < Pt::ZERO || height < Pt::ZERO || width.min(height) == Pt::ZERO && !group.blocks.is_empty()
        {
            let message =
                format!("{} has a size of {}", self.describe_zone(source), format_size(zone_box.size));
            self.report_overflow(
                span,
                message,
                "check its `x`, `y`, `width`, `height`, `right` and `bottom`",
            );
        }
        let edges = Rect::from_xywh(0.0, 0.0, width.0, height.0).filter(|_| width.min(height) > Pt::ZERO)?;
        let bounds = edges.transform(zone_box.transform)?;
        self.zone_outlines.extend(PathBuilder::from_rect(edges).transform(zone_box.transform));

        let center =
            Point::new(Pt(bounds.x() + bounds.width() / 2.0), Pt(bounds.y() + bounds.height() / 2.0));
        let parent_style =
            self.find_backdrop(center).map_or(source.style, |backdrop| backdrop.adapt_style(source.style));
        let parent_style =
            TextStyle { min_size: zone.min_font_size.unwrap_or(parent_style.min_size), ..parent_style };
        let properties = self.merge_properties(source, &parent_style);
        // `color` is applied to the accent afterwards, so that `background="accent"` keeps the card's.
        let parent_style =
            TextStyle { accent: parent_style.accent, ..parent_style.with_overrides(&group.style_overrides) };
        let mut style = self.typesetter.compute_style(&properties, &parent_style, width);
        let mut base = Frame::new(zone_box.size);
        let has_image = self.paint_zone(source, &style, zone_box.bleed, &mut base);
        style.text.accent = group.style_overrides.color.unwrap_or(style.text.accent);
        if has_image || style.decoration.has_background() {
            style.text = style.text.with_paper();
            let is_art = has_image || style.text.is_over_art;
            self.backdrops
                .push((bounds, if is_art { Backdrop::Art } else { Backdrop::Color(style.text.background) }));
        }

        let blocks = if has_image { &[] } else { &group.blocks[..] };
        let inner_container = Container { size: zone_box.size, transform: zone_box.transform };
        let backdrop_count = self.backdrops.len();
        let (layers, flow, below_flow_count) = self.layout_content(blocks, style.text, inner_container);
        let inner_backdrop = find_topmost_backdrop(&self.backdrops[backdrop_count..below_flow_count], center);
        style.text = inner_backdrop.map_or(style.text, |backdrop| backdrop.adapt_style(style.text));
        let text_parts = self.layout_text(source, &flow, &style, &zone_box);
        base.angle = zone.angle;
        Some(PlacedZone {
            position: zone_box.position,
            base,
            layers,
            text_parts,
            can_continue: zone.can_continue,
        })
    }

    /// Returns the zone's classes and then its attributes, as one style.
    fn merge_properties(&self, source: &ZoneSource, parent_style: &TextStyle) -> StyleProperties {
        let ZoneSource { zone, group, span, .. } = *source;
        let base = self.typesetter.get_style(Element::Zone, parent_style);
        let mut properties =
            self.typesetter.merge_classes(base, &group.style_overrides, parent_style).into_owned();
        let saves_ink = self.typesetter.palette.saves_ink;
        for (name, value) in zone.declarations.iter().filter(|(name, _)| !(saves_ink && name == "background"))
        {
            properties.set(name, value, span).expect("the parser has validated each declaration");
        }
        if let Some(color) = group.style_overrides.color {
            properties.color = Some(Spanned { value: ColorValue::Literal(Rgba(color, 1.0)), span });
        }
        properties
    }

    /// Paints the background, the image and the border of a zone. Returns whether its content is one image.
    fn paint_zone(
        &self,
        source: &ZoneSource,
        style: &ComputedStyle,
        bleed: Bleed,
        frame: &mut Frame,
    ) -> bool {
        let ZoneSource { zone, group, .. } = *source;
        let image = Card::find_only_image(&group.blocks)
            .and_then(|image| Some((image, self.typesetter.get_image(image)?)));
        let mask = zone.mask.as_ref().and_then(|mask| build_mask_path(mask, frame.size)).map(convert_path);
        let has_rounded_image = image.is_some() && style.decoration.radius > Pt::ZERO;
        let bleed = if mask.is_some() || has_rounded_image { create_uniform_bleed(Pt::ZERO) } else { bleed };
        let mut layer = Frame::new(frame.size);
        paint_background(style, bleed, &mut layer);
        if let Some((image, asset)) = &image {
            let (origin, size) = compute_image_box(image, asset.size, frame.size, zone.vertical_align);
            let layout = match size == frame.size {
                true => ImageLayout::new(image, group.style_overrides.fit, bleed),
                false => ImageLayout::new(
                    image,
                    group.style_overrides.fit.or(Some(ImageFit::Contain)),
                    Bleed::default(),
                ),
            };
            let layout = ImageLayout { focus: zone.focus.unwrap_or(layout.focus), ..layout };
            let mut image_layer = Frame::new(size);
            if has_rounded_image && layout.fit != ImageFit::Contain {
                image_layer.clip = Some(Box::new(style.decoration.build_geometry(size, Pt::ZERO)));
            }
            layout.paint_image(asset.clone(), &image.alt, &mut image_layer);
            layer.push(origin, image_layer);
        }
        if !layer.items.is_empty() {
            frame.push(Point::ZERO, Frame { clip: mask.clone().map(Box::new), ..layer });
        }
        let border = compute_border_stroke(self.typesetter, style);
        match (mask, border) {
            (Some(mask), Some(border)) => frame.push(Point::ZERO, stroke_geometry(mask, border)),
            (Some(_), None) => {}
            (None, _) => {
                extend_border(border, bleed, frame);
                style.decoration.paint_borders(Point::ZERO, frame.size, frame);
            }
        }
        image.is_some()
    }

    /// Identifies a zone in a message, by its position and its card.
    fn describe_zone(&self, source: &ZoneSource) -> String {
        format!("{} of `{}`", source.describe(), self.name)
    }
}

fn find_topmost_backdrop(backdrops: &[(Rect, Backdrop)], point: Point) -> Option<Backdrop> {
    let contains_point = |bounds: &Rect| {
        (bounds.left()..=bounds.right()).contains(&point.x.0)
            && (bounds.top()..=bounds.bottom()).contains(&point.y.0)
    };
    backdrops.iter().rfind(|(bounds, _)| contains_point(bounds)).map(|(_, backdrop)| *backdrop)
}

fn format_size(size: Size) -> String {
    let [width, height] = [size.width, size.height].map(|side| (side / Pt::mm(1.0) * 10.0).round() / 10.0);
    format!("{width} × {height} mm")
}
