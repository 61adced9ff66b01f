//! Computes the lengths and colours of a named style for one element.

use std::borrow::Cow;
use std::sync::Arc;

use super::decoration::{BackgroundOptions, Decoration, HexagonPattern, ImageFrame, Layer, Line};
use super::{Frame, Point, Size, TextStyle, Typesetter};
use crate::document::StyleOverrides;
use crate::style::{
    BackgroundLayer, Border, Color, ColorContext, Element, Length, LengthContext, Medium, Pt, Sides, StyleId,
    StyleProperties,
};

/// The style of one element.
#[derive(Debug, Clone)]
pub struct ComputedStyle<'s> {
    /// The properties as they were declared.
    pub properties: &'s StyleProperties,
    /// The style of the element's text, which its children inherit.
    pub text: TextStyle,
    /// The space outside the box.
    pub margin: Sides<Pt>,
    /// The space between the edge of the box and its content, including the borders.
    pub padding: Sides<Pt>,
    /// The background and the borders.
    pub decoration: Arc<Decoration>,
    /// What the element's relative lengths refer to.
    pub lengths: LengthContext,
}

impl ComputedStyle<'_> {
    /// Converts one of `properties`' lengths to points. An absent length is 0.
    pub fn resolve_length(&self, length: Option<Length>) -> Pt {
        length.map_or(Pt::ZERO, |length| length.resolve(&self.lengths))
    }

    /// Returns the top and the bottom margin, with `default` for one that the style does not set.
    pub fn resolve_vertical_margins(&self, default: Pt) -> [Pt; 2] {
        [self.properties.margin_top, self.properties.margin_bottom]
            .map(|margin| margin.map_or(default, |margin| margin.resolve(&self.lengths)))
    }

    /// Paints a page or a card of `size`: the background up to the bleed, and the borders inside `margin`.
    pub fn paint_sheet(&self, size: Size, options: BackgroundOptions, frame: &mut Frame) {
        // The radius is that of the borders, since the sheet's own corners are cut.
        let background = Decoration { radius: Pt::ZERO, ..Decoration::clone(&self.decoration) };
        background.paint_background(Point::ZERO, size, options, frame);
        let Sides { top, right, bottom, left } = self.margin;
        let inner_size = Size::new(size.width - left - right, size.height - top - bottom);
        self.decoration.paint_borders(Point::new(left, top), inner_size, frame);
    }
}

impl<'a> Typesetter<'a> {
    /// Returns the properties of an element or a class inside text of the style `parent`.
    pub fn get_style(&self, id: impl Into<StyleId>, parent: &TextStyle) -> &'a StyleProperties {
        let medium = if self.palette.saves_ink { Medium::InkSaving } else { Medium::Print };
        self.styles.get_style(id, medium, parent.is_compact)
    }

    /// Returns the properties for `class="name"`, if a style has that name.
    pub fn find_class(&self, name: &str, parent: &TextStyle) -> Option<&'a StyleProperties> {
        self.styles.find_class(name).map(|id| self.get_style(id, parent))
    }

    /// Returns `base` with the classes of `overrides` merged over it, and without the properties that the other
    /// attributes of `overrides` replace. Those must be applied to the parent style.
    pub fn merge_classes<'s>(
        &self,
        base: &'s StyleProperties,
        overrides: &StyleOverrides,
        parent: &TextStyle,
    ) -> Cow<'s, StyleProperties> {
        let mut properties = Cow::Borrowed(base);
        for class in overrides.classes.iter().filter_map(|name| self.find_class(name, parent)) {
            properties.to_mut().merge(class);
        }
        if overrides.color.is_some() && properties.accent_color.is_some() {
            properties.to_mut().accent_color = None;
        }
        if overrides.align.is_some() && properties.text_align.is_some() {
            properties.to_mut().text_align = None;
        }
        properties
    }

    /// Computes the style of `element` inside a container of `width` whose text has the style `parent`.
    pub fn compute_element_style(
        &self,
        element: Element,
        parent: &TextStyle,
        width: Pt,
    ) -> ComputedStyle<'a> {
        self.compute_style(self.get_style(element, parent), parent, width)
    }

    /// Computes `properties` inside a container of `width` whose text has the style `parent`.
    pub fn compute_style<'s>(
        &self,
        properties: &'s StyleProperties,
        parent: &TextStyle,
        width: Pt,
    ) -> ComputedStyle<'s> {
        let text = self.compute_text_style(properties, parent, width);
        let lengths = text.create_length_context(parent, width);
        let resolve = |length: Option<Length>| length.map_or(Pt::ZERO, |length| length.resolve(&lengths));
        let decoration = self.compute_decoration(properties, &text, parent, &lengths);
        let StyleProperties { margin_top, margin_right, margin_bottom, margin_left, .. } = *properties;
        let StyleProperties { padding_top, padding_right, padding_bottom, padding_left, .. } = *properties;
        let paddings = [padding_top, padding_right, padding_bottom, padding_left];
        let border_widths = decoration.compute_border_widths().into_array();
        ComputedStyle {
            properties,
            text,
            margin: [margin_top, margin_right, margin_bottom, margin_left].map(resolve).into(),
            padding: std::array::from_fn(|side| resolve(paddings[side]) + border_widths[side]).into(),
            decoration: Arc::new(decoration),
            lengths,
        }
    }

    /// Returns the colours that keywords refer to in text of `style`.
    pub fn create_color_context(&self, style: &TextStyle) -> ColorContext {
        ColorContext {
            accent: style.accent,
            tint: self.book.settings.theme.tint.filter(|_| style.accent == self.palette.accent),
            paper: style.paper,
            background: style.background,
            text: style.color,
        }
    }

    fn compute_decoration(
        &self,
        properties: &StyleProperties,
        text: &TextStyle,
        parent: &TextStyle,
        lengths: &LengthContext,
    ) -> Decoration {
        let colors = self.create_color_context(text);
        let outer_colors = ColorContext { background: parent.background, text: parent.color, ..colors };
        let mut backdrop = parent.background;
        let compute_layer = |layer| {
            let computed_layer = self.compute_layer(layer, backdrop, &outer_colors, lengths);
            backdrop = self.composite_layer(layer, backdrop, &outer_colors);
            computed_layer
        };
        let layers = properties.background.iter().flat_map(|layers| layers.iter().rev());
        let compute_line = |border: &Border| {
            let (width, color) = (border.width.resolve(lengths), border.color.resolve(&colors));
            Some(Line { width, style: border.style?, color }).filter(|line| line.width > Pt::ZERO)
        };
        let outline = properties.border.as_ref().and_then(compute_line);
        let sides = [
            &properties.border_top,
            &properties.border_right,
            &properties.border_bottom,
            &properties.border_left,
        ];
        let sides = sides.map(|border| border.as_ref().map(compute_line));
        // An outline that one side turns off is drawn as its other sides.
        let is_open = sides.contains(&Some(None));
        Decoration {
            layers: layers.filter_map(compute_layer).collect(),
            outline: outline.filter(|_| !is_open),
            sides: sides.map(|line| line.unwrap_or(outline.filter(|_| is_open))).into(),
            image_frame: properties.border_image.iter().flatten().find_map(|border| {
                let image = self.get_style_image(&border.image)?.asset.clone();
                let width = border.width.resolve(lengths);
                Some(ImageFrame { image, slice: border.slice, width, is_tiled: border.is_tiled })
            }),
            shadow: properties.box_shadow.iter().flatten().next().map(|shadow| {
                let [x, y] = shadow.offset.map(|offset| offset.resolve(lengths));
                (Point::new(x, y), shadow.color.resolve(&outer_colors))
            }),
            radius: properties.radius.map_or(Pt::ZERO, |radius| radius.resolve(lengths)),
            is_beveled: properties.corner_shape == Some(true),
        }
    }

    fn compute_layer(
        &self,
        layer: &BackgroundLayer,
        backdrop: Color,
        colors: &ColorContext,
        lengths: &LengthContext,
    ) -> Option<Layer> {
        Some(match layer {
            BackgroundLayer::Color(color) => {
                Layer::Color(Some(color.resolve(colors)).filter(|color| color.1 > 0.0)?)
            }
            BackgroundLayer::Gradient(shape, stops) => Layer::Gradient(
                *shape,
                stops.iter().map(|(color, offset)| (color.resolve(colors), *offset)).collect(),
            ),
            BackgroundLayer::Image(image, placement) => {
                Layer::Image(self.get_style_image(image)?.asset.clone(), Box::new((*placement, *lengths)))
            }
            BackgroundLayer::Hexagons { radius, is_vertical, color, highlight } => {
                Layer::Hexagons(HexagonPattern {
                    radius: radius.resolve(lengths),
                    is_vertical: *is_vertical,
                    color: color.resolve(colors).composite_over(backdrop),
                    highlight: highlight.as_ref().map(|color| color.resolve(colors).composite_over(backdrop)),
                    backdrop,
                })
            }
        })
    }

    /// Returns the one colour that best represents `layer` painted over `backdrop`.
    pub(super) fn composite_layer(
        &self,
        layer: &BackgroundLayer,
        backdrop: Color,
        colors: &ColorContext,
    ) -> Color {
        layer.composite_over(backdrop, colors, |image| self.get_style_image(image)?.mean_color)
    }
}
