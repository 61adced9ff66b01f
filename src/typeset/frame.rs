//! Positioned content: the output of the typesetter and the input of the writers.
//!
//! Positions are relative to a frame's top left corner, with y increasing downwards.

use std::sync::Arc;

use ecow::EcoString;
use tiny_skia::Transform;

use super::{InputFont, PendingLine, Shape, ShapeGeometry, Tag, Word};
use crate::document::{AnchorLocation, Checkbox, Field, TopicId};
use crate::image::ImageAsset;
use crate::style::{Color, Pt, Sides};

/// A position.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    /// The offset from the left edge.
    pub x: Pt,
    /// The offset from the top edge.
    pub y: Pt,
}

impl Point {
    /// The top left corner.
    pub const ZERO: Self = Self::new(Pt::ZERO, Pt::ZERO);

    /// The point at `x`, `y`.
    pub const fn new(x: Pt, y: Pt) -> Self {
        Self { x, y }
    }
}

/// A width and a height.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Size {
    /// The horizontal extent.
    pub width: Pt,
    /// The vertical extent.
    pub height: Pt,
}

impl Size {
    /// The size `width` by `height`.
    pub const fn new(width: Pt, height: Pt) -> Self {
        Self { width, height }
    }
}

/// One page of a PDF.
#[derive(Debug, Clone)]
pub struct OutputPage {
    /// The page content, including the bleed.
    pub frame: Frame,
    /// The margin that is trimmed from each edge.
    pub bleed: Sides<Pt>,
}

impl OutputPage {
    /// Returns a page that contains `trimmed_frame`, extended by `bleed`.
    pub fn with_bleed(trimmed_frame: Frame, bleed: Sides<Pt>) -> Self {
        let Size { width, height } = trimmed_frame.size;
        let mut frame =
            Frame::new(Size::new(width + (bleed.left + bleed.right), height + (bleed.top + bleed.bottom)));
        frame.push(Point::new(bleed.left, bleed.top), trimmed_frame);
        Self { frame, bleed }
    }
}

impl From<Frame> for OutputPage {
    fn from(frame: Frame) -> Self {
        Self { frame, bleed: Sides::default() }
    }
}

/// A rectangle of content.
#[derive(Debug, Clone, Default)]
pub struct Frame {
    /// The layout size.
    pub size: Size,
    /// The structure element, for screen readers. If `None`, the content belongs to the parent frame's element.
    pub tag: Option<Tag>,
    /// The clockwise rotation about the top left corner, in degrees.
    pub angle: f32,
    /// The outline outside which content is not painted.
    pub clip: Option<Box<ShapeGeometry>>,
    /// The content, in reading order. Later items are painted over earlier ones.
    pub items: Vec<(Point, FrameItem)>,
}

/// An element of a frame.
#[derive(Debug, Clone)]
pub enum FrameItem {
    /// A text run, positioned by the start of its baseline.
    Text(TextRun),
    /// A rectangle or a line.
    Shape(Shape),
    /// An image, stretched to a size.
    Image(Arc<ImageAsset>, Size),
    /// A clickable area.
    Link(Box<LinkAnnotation>, Size),
    /// An area of a fillable form. Its box or rules are drawn by other items.
    Widget(Box<Widget>, Size),
    /// An invisible marker for later passes.
    Mark(FrameMark),
    /// A line with a page reference, until
    /// [`Typesetter::resolve_page_references`](super::Typesetter::resolve_page_references) lays it out.
    Pending(Box<PendingLine>),
    /// A nested frame.
    Frame(Frame),
}

/// Words on one baseline, in one size and colour.
#[derive(Debug, Clone)]
pub struct TextRun {
    /// The font size.
    pub size: Pt,
    /// The text color.
    pub color: Color,
    /// The words, from left to right.
    pub words: Vec<PlacedWord>,
}

/// A word in a run.
#[derive(Debug, Clone)]
pub struct PlacedWord {
    /// The offset from the start of the run.
    pub x: Pt,
    /// Whether a space follows it in the source.
    pub has_trailing_space: bool,
    /// Its font, glyphs and source text.
    pub word: Arc<Word>,
}

/// A link.
#[derive(Debug, Clone)]
pub struct LinkAnnotation {
    /// The link target.
    pub destination: LinkDestination,
    /// The link text, for screen readers.
    pub label: EcoString,
}

/// The target of a link.
#[derive(Debug, Clone, PartialEq)]
pub enum LinkDestination {
    /// A [`FrameMark::Anchor`]. The link is omitted from a file that has no such mark.
    Anchor(AnchorLocation),
    /// A 1-based page number.
    Page(usize),
    /// An external URL.
    Url(EcoString),
}

/// A control of a fillable form.
#[derive(Debug, Clone)]
pub struct Widget {
    /// The kind of input.
    pub control: Control,
    /// The color of the input text or the check mark.
    pub color: Color,
    /// The font of the input text. `Some` only for the text fields of a fillable handout.
    pub input_font: Option<Arc<InputFont>>,
}

impl Widget {
    pub(super) fn new(control: Control, color: Color) -> Self {
        Self { control, color, input_font: None }
    }
}

/// The kind of input that a widget takes.
#[derive(Debug, Clone)]
pub enum Control {
    /// A checkbox.
    Checkbox(Checkbox),
    /// A text field.
    Field(Field),
}

/// An invisible marker for later passes.
#[derive(Debug, Clone, PartialEq)]
pub enum FrameMark {
    /// A link target.
    Anchor(AnchorLocation),
    /// A heading's level in the book and its text. Level 0 is a part.
    Heading(u8, EcoString),
    /// The index lists this page under the topic.
    IndexReference(TopicId),
    /// A reference to the footnote with this number, which must be on the same page.
    Footnote(usize),
}

impl Frame {
    /// An empty frame.
    pub fn new(size: Size) -> Self {
        Self { size, ..Self::default() }
    }

    /// An empty frame that clips its content to `size`.
    pub fn clipped(size: Size) -> Self {
        Self { clip: Some(Box::new(ShapeGeometry::Rect(size, Pt::ZERO))), ..Self::new(size) }
    }

    /// Returns this frame with `tag`.
    pub fn with_tag(self, tag: Tag) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Removes marks and form fields, which must not be duplicated when the frame is repeated.
    pub fn without_marks(mut self) -> Self {
        self.items.retain(|(_, item)| !matches!(item, FrameItem::Mark(_) | FrameItem::Widget(..)));
        for (_, item) in &mut self.items {
            if let FrameItem::Frame(child) = item {
                *child = std::mem::take(child).without_marks();
            }
        }
        self
    }

    /// Appends `item` at `position`, above the existing items.
    pub fn push(&mut self, position: Point, item: impl Into<FrameItem>) {
        self.items.push((position, item.into()));
    }

    /// Returns `parent_transform` combined with this frame's rotation.
    pub fn compute_transform(&self, parent_transform: Transform) -> Transform {
        if self.angle == 0.0 { parent_transform } else { parent_transform.pre_rotate(self.angle) }
    }

    /// Calls `visit` for every item at any depth, with the transform from the item's local coordinates.
    pub fn walk<'a>(&'a self, parent_transform: Transform, visit: &mut impl FnMut(Transform, &'a FrameItem)) {
        let transform = self.compute_transform(parent_transform);
        for (position, item) in &self.items {
            let item_transform = transform.pre_translate(position.x.0, position.y.0);
            visit(item_transform, item);
            if let FrameItem::Frame(frame) = item {
                frame.walk(item_transform, visit);
            }
        }
    }

    /// Calls `visit` for every item at any depth.
    pub fn for_each_item<'a>(&'a self, visit: &mut impl FnMut(&'a FrameItem)) {
        for (_, item) in &self.items {
            visit(item);
            if let FrameItem::Frame(frame) = item {
                frame.for_each_item(visit);
            }
        }
    }

    /// Calls `visit` for every mark at any depth.
    pub fn for_each_mark<'a>(&'a self, visit: &mut impl FnMut(&'a FrameMark)) {
        self.for_each_item(&mut |item| {
            if let FrameItem::Mark(mark) = item {
                visit(mark);
            }
        });
    }
}

impl From<Frame> for FrameItem {
    fn from(frame: Frame) -> Self {
        Self::Frame(frame)
    }
}

impl From<Shape> for FrameItem {
    fn from(shape: Shape) -> Self {
        Self::Shape(shape)
    }
}

impl From<FrameMark> for FrameItem {
    fn from(mark: FrameMark) -> Self {
        Self::Mark(mark)
    }
}
