//! Where an image or a block goes relative to the text. The book and the site share these rules.

use super::{Align, Image, Inline, InlineKind, Insets, PagePosition, Side, StyleOverrides, Width};
use crate::style::Pt;

/// The class that puts a block on landscape pages.
pub const LANDSCAPE_CLASS: &str = "landscape";
/// The class of a `<figcaption>`.
pub const CAPTION_CLASS: &str = "caption";

/// The width and height of the page that absolute positions refer to: US Letter.
const SOURCE_PAGE: (Pt, Pt) = (Pt::inches(8.5), Pt::inches(11.0));
/// A wider absolutely positioned image has too little of its column left for text.
const MAX_ABSOLUTE_FLOAT_WIDTH: Pt = Pt(180.0);

/// The relation of an element to the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Between the preceding and the following content.
    InFlow,
    /// At one side of the column, with text beside it.
    Float(Side),
    /// On the page. The position is never [`PagePosition::Absolute`].
    Page(PagePosition),
}

impl StyleOverrides {
    /// Whether `name` is one of the classes.
    pub fn has_class(&self, name: &str) -> bool {
        self.classes.iter().any(|class| class == name)
    }

    /// Gives an image's `align` its meaning in a browser, where `left` and `right` float it.
    pub fn convert_alignment_to_float(&mut self) {
        self.float = match self.align {
            Some(Align::Left) => Some(Side::Left),
            Some(Align::Right) => Some(Side::Right),
            _ => self.float,
        };
    }

    /// Returns the placement of a box or a table.
    pub fn get_placement(&self) -> Placement {
        match (self.position, self.float) {
            (Some(PagePosition::Absolute) | None, Some(side)) => Placement::Float(side),
            (Some(PagePosition::Absolute) | None, None) => Placement::InFlow,
            (Some(position), _) => Placement::Page(position),
        }
    }
}

impl Image {
    /// Returns the placement of this image, which is `pixel_size` large.
    pub fn resolve_placement(&self, pixel_size: (u32, u32)) -> Placement {
        match self.style_overrides.get_placement() {
            Placement::InFlow if self.style_overrides.position.is_some() => {
                self.resolve_absolute_position(pixel_size)
            }
            placement => placement,
        }
    }

    /// Returns the placement that is closest to the image's rectangle on the page of the tool that it was written for.
    fn resolve_absolute_position(&self, pixel_size: (u32, u32)) -> Placement {
        let (overrides, (page_width, page_height)) = (&self.style_overrides, SOURCE_PAGE);
        let aspect_ratio = pixel_size.1 as f32 / pixel_size.0 as f32;
        let width = match (overrides.width, overrides.height) {
            (Some(Width::Fixed(width)), _) => width,
            (Some(Width::Flex(fraction)), _) => page_width * fraction,
            (_, Some(height)) => height / aspect_ratio,
            _ => Pt(pixel_size.0 as f32 * 0.75),
        };
        let height = overrides.height.unwrap_or(width * aspect_ratio);
        let Insets { top, right, bottom, left } = overrides.insets.as_deref().copied().unwrap_or_default();
        let is_in_first_half = |start: Option<Pt>, end: Option<Pt>, length: Pt, page_length: Pt| {
            let start = start.or(end.map(|end| page_length - end - length)).unwrap_or_default();
            start + length / 2.0 <= page_length / 2.0
        };
        match (width >= page_width * 0.7, height >= page_height * 0.8) {
            (true, true) => Placement::Page(PagePosition::Page),
            (true, false) if is_in_first_half(top, bottom, height, page_height) => {
                Placement::Page(PagePosition::Top)
            }
            (true, false) => Placement::Page(PagePosition::Bottom),
            _ if width > MAX_ABSOLUTE_FLOAT_WIDTH => Placement::InFlow,
            _ if is_in_first_half(left, right, width, page_width) => Placement::Float(Side::Left),
            _ => Placement::Float(Side::Right),
        }
    }

    /// Whether it has a caption or a credit.
    pub fn has_caption(&self) -> bool {
        !(self.caption.is_empty() && self.credit.is_empty())
    }
}

impl Inline {
    /// Returns the image if it cannot be part of a line: it has a placement or a caption. It may be the only content of
    /// a link or a style.
    pub fn as_detached_image(&self) -> Option<&Image> {
        let content = match &self.kind {
            InlineKind::Image(image) => {
                let overrides = &image.style_overrides;
                let is_detached = overrides.float.is_some()
                    || overrides.position.is_some()
                    || overrides.spans_columns
                    || image.has_caption();
                return is_detached.then_some(image);
            }
            InlineKind::Link(link) => &link.content,
            InlineKind::Styled(_, content) => content,
            _ => return None,
        };
        if let [inline] = &content[..] { inline.as_detached_image() } else { None }
    }

    /// Whether it is a detached image, a line break or whitespace, and so needs no line of its own.
    pub fn is_detached_or_blank(&self) -> bool {
        match &self.kind {
            InlineKind::Text(text) => text.trim().is_empty(),
            InlineKind::Break => true,
            _ => self.as_detached_image().is_some(),
        }
    }
}
