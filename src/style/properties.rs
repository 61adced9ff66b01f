//! The properties of a style.

use std::sync::Arc;

use ecow::EcoString;

use super::background::parse_background;
use super::length::expand_sides;
use super::text::{parse_font_size, parse_font_weight, parse_line_height};
use super::tokens::{parse_keyword, split_words, strip_quotes};
use super::{
    BackgroundLayer, Border, BorderImage, ColorValue, Dimension, FontSelection, ImageReference, ImageSize,
    Length, LetterCase, NumericVariant, Ornament, OrnamentShape, Shadow, TextAlign, TextDecoration,
};
use crate::data::Spanned;
use crate::source::Span;

/// The longest property value, in bytes. It bounds the nesting of functions and the number of layers.
const MAX_VALUE_LEN: usize = 1000;

/// The properties that set others, with their descriptions.
const SHORTHANDS: &[(&str, &str)] = &[
    ("margin", "The space outside the box: one to four lengths, as in CSS."),
    ("padding", "The space inside the box: one to four lengths, as in CSS."),
    ("background_color", "The same as `background`."),
    ("background_image", "Layers to paint over this style's `background`."),
    ("border_radius", "The same as `radius`."),
];

macro_rules! define_properties {
    ($text:ident, $span:ident; $(#[doc = $description:literal] $name:ident: $type:ty = $parse:expr,)*) => {
        /// The properties that one style sets. `None` inherits a text property, and omits any other.
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct StyleProperties {
            $(#[doc = $description] pub $name: Option<$type>,)*
        }

        impl StyleProperties {
            /// The name and the description of every property.
            pub fn list_properties() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
                [$((stringify!($name), $description.trim_ascii_start()),)*].into_iter().chain(SHORTHANDS.iter().copied())
            }

            fn set_longhand(&mut self, name: &str, $text: &str, $span: Span) -> Result<(), String> {
                match name {
                    $(stringify!($name) => self.$name = Some($parse),)*
                    _ => return Err(format!("unknown key `{name}`")),
                }
                Ok(())
            }

            /// Unsets each property that `other` does not set.
            pub(super) fn retain_set_in(&mut self, other: &Self) {
                $(if other.$name.is_none() {
                    self.$name = None;
                })*
            }

            fn overwrite_with(&mut self, other: &Self) {
                $(if other.$name.is_some() {
                    self.$name.clone_from(&other.$name);
                })*
            }
        }
    };
}

define_properties! {
    text, span;
    /// `body`, `heading`, `sans` or `code`; or font files, or the name of a bundled or installed family.
    font_family: FontSelection = FontSelection::parse(text, span),
    /// A length, such as `11pt` or `1.2em`.
    font_size: Length = parse_font_size(text)?,
    /// `normal` or `bold`.
    font_weight: bool = parse_font_weight(text)?,
    /// `normal` or `italic`.
    font_style: bool = parse_keyword(text, &[("normal", false), ("italic", true)])?,
    /// `normal` or `small-caps`.
    font_variant: bool = parse_keyword(text, &[("normal", false), ("small-caps", true)])?,
    /// `normal`, `tabular-nums`, `proportional-nums` or `lining-nums`.
    font_variant_numeric: NumericVariant = NumericVariant::parse(text)?,
    /// `none`, `uppercase` or `lowercase`.
    text_transform: LetterCase = parse_keyword(
        text,
        &[("none", LetterCase::Unchanged), ("uppercase", LetterCase::Upper), ("lowercase", LetterCase::Lower)],
    )?,
    /// The extra space after each letter, such as `0.05em`.
    letter_spacing: Length = text.parse()?,
    /// The distance between baselines: a length, or a multiple of the font size.
    line_height: Length = parse_line_height(text)?,
    /// The text colour.
    color: Spanned<ColorValue> = Spanned { value: ColorValue::parse(text)?, span },
    /// The colour that `accent` refers to inside the element.
    accent_color: ColorValue = ColorValue::parse(text)?,
    /// `left`, `center`, `right` or `justify`.
    text_align: TextAlign = parse_keyword(
        text,
        &[
            ("left", TextAlign::Left),
            ("center", TextAlign::Center),
            ("right", TextAlign::Right),
            ("justify", TextAlign::Justify),
        ],
    )?,
    /// `none` turns off justification and keeps the surrounding alignment; `auto` keeps both.
    text_justify: bool = parse_keyword(text, &[("none", false), ("auto", true)])?,
    /// `auto` or `none`.
    hyphens: bool = parse_keyword(text, &[("none", false), ("manual", false), ("auto", true)])?,
    /// `none`, `underline` or `line-through`.
    text_decoration: TextDecoration = parse_keyword(
        text,
        &[
            ("none", TextDecoration::None),
            ("underline", TextDecoration::Underline),
            ("line-through", TextDecoration::LineThrough),
        ],
    )?,
    /// The indent of the first line of a paragraph that follows another.
    text_indent: Length = Length::parse_non_negative(text)?,
    /// The space between paragraphs.
    paragraph_spacing: Length = Length::parse_non_negative(text)?,
    /// The height in lines of the first letter of the text, from 2 to 8, or `none`.
    drop_cap: u8 = parse_drop_cap(text)?,
    /// The bullets of nested lists, separated by spaces.
    list_style_type: Arc<[EcoString]> = split_words(text).into_iter().map(|word| parse_bullet(word).into()).collect(),
    /// A colour, a gradient or the path of an image; or a list of them, the topmost first.
    background: Arc<[BackgroundLayer]> = parse_background(text, span)?,
    /// The line around the box, such as `1pt solid teal`, or `none`.
    border: Border = Border::parse(text)?,
    /// The line along the top.
    border_top: Border = Border::parse(text)?,
    /// The line along the right side.
    border_right: Border = Border::parse(text)?,
    /// The line along the bottom.
    border_bottom: Border = Border::parse(text)?,
    /// The line along the left side.
    border_left: Border = Border::parse(text)?,
    /// A frame cut from an image, such as `frame.png 25% / 12pt`: the corners' share of the image, and their size.
    border_image: Option<BorderImage> = BorderImage::parse(text, span)?,
    /// The size of the box's corners.
    radius: Length = Length::parse_non_negative(text)?,
    /// `round` or `bevel`.
    corner_shape: bool = parse_keyword(text, &[("round", false), ("bevel", true)])?,
    /// Two offsets and a colour, such as `3pt 3pt black`, or `none`.
    box_shadow: Option<Shadow> = Shadow::parse(text)?,
    /// The space inside the top of the box.
    padding_top: Length = Length::parse_non_negative(text)?,
    /// The space inside the right side of the box.
    padding_right: Length = Length::parse_non_negative(text)?,
    /// The space inside the bottom of the box.
    padding_bottom: Length = Length::parse_non_negative(text)?,
    /// The space inside the left side of the box.
    padding_left: Length = Length::parse_non_negative(text)?,
    /// The space above the box.
    margin_top: Length = text.parse()?,
    /// The space to the right of the box, or `auto`.
    margin_right: Length = text.parse()?,
    /// The space below the box.
    margin_bottom: Length = text.parse()?,
    /// The space to the left of the box, or `auto`.
    margin_left: Length = text.parse()?,
    /// A length, a percentage, `fit-content` or `auto`.
    width: BoxWidth = match text {
        "fit-content" => BoxWidth::FitContent,
        _ => BoxWidth::Length(Length::parse_non_negative(text)?),
    },
    /// The least height of the box.
    min_height: Length = Length::parse_non_negative(text)?,
    /// On `page`, the space between columns. On a rule, the space on each side of its ornament.
    gap: Length = Length::parse_non_negative(text)?,
    /// On a rule: `triangle`, `diamond`, `pentagon`, `hexagon` or an image, then its height and colour.
    ornament: Option<Ornament> = Ornament::parse(text, span)?,
}

/// The value of `width`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BoxWidth {
    /// A length, or `auto`.
    Length(Length),
    /// As wide as the content.
    FitContent,
}

impl StyleProperties {
    /// Sets the property `name`, which must be normalized, to the value in `text`. A detached `span` marks the value
    /// as built in.
    pub fn set(&mut self, name: &str, text: &str, span: Span) -> Result<(), String> {
        let text = text.trim();
        if !(1..=MAX_VALUE_LEN).contains(&text.len()) {
            return Err(format!("expected a value of 1 to {MAX_VALUE_LEN} bytes, found {}", text.len()));
        }
        let side_names = match name {
            "margin" => ["margin_top", "margin_right", "margin_bottom", "margin_left"],
            "padding" => ["padding_top", "padding_right", "padding_bottom", "padding_left"],
            "border_radius" => return self.set_longhand("radius", text, span),
            "background_color" | "background_image" => {
                let (layers, existing) = (parse_background(text, span)?, self.background.take());
                let mut parts = [&layers[..], existing.as_deref().unwrap_or_default()];
                parts.rotate_left(usize::from(name == "background_color"));
                self.background = Some(parts.concat().into());
                return Ok(());
            }
            _ => return self.set_longhand(name, text, span),
        };
        let mut sides = side_names.into_iter().zip(expand_sides(text)?);
        sides.try_for_each(|(name, text)| self.set_longhand(name, text, span))
    }

    /// Overrides these properties with those that `other` sets. Its `border` replaces all four sides.
    pub fn merge(&mut self, other: &Self) {
        if other.border.is_some() {
            (self.border_top, self.border_right, self.border_bottom, self.border_left) = Default::default();
        }
        self.overwrite_with(other);
    }

    /// Applies `convert` to the margins, the padding, the height, the border widths and the background placements.
    pub fn map_lengths(&mut self, convert: impl Fn(Dimension) -> Dimension) {
        let convert_length = |length: &mut Length| {
            *length = Length {
                value: convert(length.value),
                min: length.min.map(&convert),
                max: length.max.map(&convert),
            };
        };
        let margins =
            [&mut self.margin_top, &mut self.margin_right, &mut self.margin_bottom, &mut self.margin_left];
        let paddings = [
            &mut self.padding_top,
            &mut self.padding_right,
            &mut self.padding_bottom,
            &mut self.padding_left,
        ];
        margins
            .into_iter()
            .chain(paddings)
            .chain([&mut self.min_height, &mut self.radius])
            .flatten()
            .for_each(convert_length);
        let borders = [
            &mut self.border,
            &mut self.border_top,
            &mut self.border_right,
            &mut self.border_bottom,
            &mut self.border_left,
        ];
        borders.into_iter().flatten().for_each(|border| convert_length(&mut border.width));
        self.border_image.iter_mut().flatten().for_each(|border| convert_length(&mut border.width));
        for layer in self.background.iter_mut().flat_map(Arc::make_mut) {
            if let BackgroundLayer::Image(_, placement) = layer {
                placement.position.iter_mut().flat_map(|(_, offset)| offset).for_each(convert_length);
                if let ImageSize::Explicit(lengths) = &mut placement.size {
                    lengths.iter_mut().flatten().for_each(convert_length);
                }
            }
        }
    }

    /// Whether there is a background layer.
    pub fn has_background(&self) -> bool {
        self.background.as_ref().is_some_and(|layers| !layers.is_empty())
    }

    /// Whether there is a line on any side, or an image frame.
    pub fn has_border(&self) -> bool {
        let borders =
            [&self.border, &self.border_top, &self.border_right, &self.border_bottom, &self.border_left];
        borders.into_iter().flatten().any(|border| border.style.is_some())
            || matches!(self.border_image, Some(Some(_)))
    }

    /// Returns the images that the properties name.
    pub fn list_images(&self) -> impl Iterator<Item = &ImageReference> {
        let layer_images =
            self.background.iter().flat_map(|layers| layers.iter()).filter_map(|layer| match layer {
                BackgroundLayer::Image(image, _) => Some(image),
                _ => None,
            });
        let ornament_image = match &self.ornament {
            Some(Some(Ornament { shape: OrnamentShape::Image(image), .. })) => Some(image),
            _ => None,
        };
        layer_images
            .chain(self.border_image.iter().flatten().map(|border| &border.image))
            .chain(ornament_image)
    }
}

fn parse_drop_cap(text: &str) -> Result<u8, String> {
    match (text, text.parse()) {
        ("none" | "false", _) | (_, Ok(0)) => Ok(0),
        (_, Ok(line_count @ 2..=8)) => Ok(line_count),
        _ => Err(format!("expected a number of lines from 2 to 8, or `none`, found `{text}`")),
    }
}

fn parse_bullet(word: &str) -> &str {
    match word {
        "disc" => "•",
        "circle" => "◦",
        "square" => "▪",
        "none" => "",
        _ => strip_quotes(word),
    }
}
