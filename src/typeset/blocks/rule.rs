//! Horizontal rules and their ornaments.

use super::{Area, BlockFlow};
use crate::style::{BoxWidth, Element, OrnamentShape, Pt};
use crate::typeset::decoration::draw_polygon;
use crate::typeset::galley::{BreakPenalty, FlowItem};
use crate::typeset::{BackgroundOptions, ComputedStyle, Frame, FrameItem, Point, Size, Tag};

impl BlockFlow<'_> {
    pub(super) fn layout_rule(&mut self, area: &Area) {
        let style = self.compute_style(Element::Rule, area);
        let [top, bottom] = style.resolve_vertical_margins(area.style.paragraph_gap());
        self.request_margin(top);
        self.raise_break_penalty(BreakPenalty::Medium);
        self.push_rule(&style, area);
        self.request_margin(bottom);
    }

    /// Lays out a rule in `style` without its vertical margins: `border_top` on each side of the ornament, centred in
    /// `min_height`.
    pub(in crate::typeset) fn push_rule(&mut self, style: &ComputedStyle, area: &Area) {
        let properties = style.properties;
        let ornament = properties.ornament.iter().flatten().find_map(|ornament| {
            let height = ornament.height.resolve(&style.lengths);
            Some(match &ornament.shape {
                OrnamentShape::Polygon(vertex_count) => {
                    let colors = self.typesetter.create_color_context(&style.text);
                    let fill = ornament.color.resolve(&colors).composite_over(colors.background);
                    let polygon = draw_polygon(*vertex_count, height / 2.0, Some(fill));
                    (Size::new(height, height), Point::new(height / 2.0, height / 2.0), polygon.into())
                }
                OrnamentShape::Image(image) => {
                    let asset = self.typesetter.get_style_image(image)?.asset.clone();
                    let aspect_ratio = asset.size.0 as f32 / asset.size.1 as f32;
                    let width = (height * aspect_ratio).min(area.width);
                    let size = Size::new(width, width / aspect_ratio);
                    (size, Point::ZERO, FrameItem::Image(asset, size))
                }
            })
        });
        let ornament_size = ornament.as_ref().map_or(Size::default(), |(size, ..)| *size);
        let gap = style.resolve_length(properties.gap);
        let width = match properties.width {
            Some(BoxWidth::Length(length)) if !length.is_auto() => Some(length.resolve(&style.lengths)),
            _ => None,
        };
        // With an ornament, `width` is the length of the line on each side of it.
        let add_ornament =
            |length| if ornament.is_some() { (length + gap) * 2.0 + ornament_size.width } else { length };
        let area = &Self::align_box(style, area, width.map(add_ornament));
        let height = style.resolve_length(properties.min_height).max(ornament_size.height);
        let line = style.decoration.sides.top.or(style.decoration.outline);
        let size = Size::new(area.width, height.max(line.map_or(Pt::ZERO, |line| line.width)));
        let mut frame = Frame::new(size);
        style.decoration.paint_background(Point::ZERO, size, BackgroundOptions::default(), &mut frame);
        if let Some(line) = line {
            let y = (size.height - line.width) / 2.0;
            let length = (size.width - ornament_size.width) / 2.0 - gap;
            if ornament.is_none() {
                line.paint(Point::new(Pt::ZERO, y), size.width, false, &mut frame);
            } else if length > Pt::ZERO {
                line.paint(Point::new(Pt::ZERO, y), length, false, &mut frame);
                line.paint(Point::new(size.width - length, y), length, false, &mut frame);
            }
        }
        if let Some((_, offset, item)) = ornament {
            let mut ornament_frame = Frame::new(ornament_size).with_tag(Tag::artifact());
            ornament_frame.push(offset, item);
            let position = Point::new(
                (size.width - ornament_size.width) / 2.0,
                (size.height - ornament_size.height) / 2.0,
            );
            frame.push(position, ornament_frame);
        }
        self.push_item(FlowItem { frame, ..FlowItem::default() }, area);
    }
}
