//! The content stream of one page.

use std::collections::BTreeSet;

use tiny_skia::{FillRule, Rect, Transform};

use super::color::ColorMode;
use super::flatten::{ImageLayers, PageFlattener, Patch};
use super::fonts::{FontEncoder, push_code, write_position_adjustment};
use super::images::ImageResources;
use super::roles::get_structure_type;
use super::syntax::TokenWriter;
use crate::style::BLACK;
use crate::style::{Color, Pt};
use crate::typeset::{
    Frame, FrameItem, FrameMark, OutputPage, Shape, ShapeGeometry, Size, StructureRole, Tag, TextRun, Word,
};

/// The structure children, annotations and marks collected while writing the content stream of a page.
#[derive(Default)]
pub(super) struct PageContent<'p> {
    /// Each child with the tag that owns it, in reading order.
    pub(super) tagged_children: Vec<(&'p Tag, StructureChild)>,
    pub(super) annotations: Vec<Annotation<'p>>,
    /// Each mark, with its position relative to the lower left corner of the page.
    pub(super) marks: Vec<(&'p FrameMark, [f32; 2])>,
    /// The opacities whose graphics states the stream selects.
    pub(super) opacities: BTreeSet<u8>,
    /// The images and shadings that replace translucent content, with their resource names.
    pub(super) patches: Vec<(String, Patch)>,
}

/// A child of a structure element on one page.
#[derive(Debug, Clone, Copy)]
pub(super) enum StructureChild {
    /// The next marked-content sequence of the page.
    MarkedContent,
    /// The page's annotation with this index.
    Annotation(usize),
    /// No content. Forces the element to be created, because a table must include its empty cells.
    Empty,
}

pub(super) struct Annotation<'p> {
    /// A link or a widget.
    pub(super) item: &'p FrameItem,
    /// The bounds, relative to the lower left corner of the page.
    pub(super) area: Rect,
}

/// The owner of the content being written.
#[derive(Clone, Copy)]
enum ContentOwner<'p> {
    Untagged,
    Artifact,
    Element(&'p Tag),
}

struct ContentStreamWriter<'p, 'r> {
    content: PageContent<'p>,
    output: Vec<u8>,
    fonts: &'r FontEncoder,
    images: &'r ImageResources<'r>,
    color_mode: &'r ColorMode,
    /// `Some` if the page has transparency that must be flattened.
    flattener: Option<PageFlattener<'r>>,
    /// The tag identity of the open marked-content sequence, or 0 for an artifact.
    open_tag_identity: Option<usize>,
    next_mcid: i64,
    /// The start of the current text line, in hundredths of a point. `None` outside a text object.
    line_start: Option<[i64; 2]>,
    font: Option<(usize, Pt)>,
    fill: Color,
}

/// The position and coordinate system of a frame.
#[derive(Clone, Copy)]
struct FrameOrigin {
    /// The top left corner in the current user space, where y increases upwards.
    x: f32,
    y: f32,
    /// The transform from the current user space to page space.
    page_transform: Transform,
}

impl FrameOrigin {
    /// Returns the transform from the coordinates of the frame, where y increases downwards, to page space.
    fn compute_transform(self) -> Transform {
        self.page_transform.pre_concat(Transform::from_row(1.0, 0.0, 0.0, -1.0, self.x, self.y))
    }
}

impl<'p> PageContent<'p> {
    /// Returns the collected data of `page` and its content stream. `image_layers` is `Some` if `color_mode` is flattened.
    pub(super) fn from_page(
        page: &'p OutputPage,
        fonts: &FontEncoder,
        images: &ImageResources,
        image_layers: Option<&ImageLayers>,
        color_mode: &ColorMode,
    ) -> (Self, Vec<u8>) {
        let output = Vec::with_capacity(32 << 10);
        let mut writer = ContentStreamWriter {
            content: Self::default(),
            output,
            fonts,
            images,
            color_mode,
            flattener: image_layers.and_then(|layers| PageFlattener::new(&page.frame, layers, color_mode)),
            open_tag_identity: None,
            next_mcid: 0,
            line_start: None,
            font: None,
            fill: BLACK,
        };
        let origin =
            FrameOrigin { x: 0.0, y: page.frame.size.height.0, page_transform: Transform::identity() };
        // An artifact has no structure elements and no annotations, as PDF/X-1a requires.
        let owner = if color_mode.get_converter().is_some() {
            ContentOwner::Artifact
        } else {
            ContentOwner::Untagged
        };
        writer.write_frame(&page.frame, origin, owner);
        writer.end_marked_content();
        writer.content.patches = writer.flattener.map(|flattener| flattener.patches).unwrap_or_default();
        writer.output.shrink_to_fit();
        (writer.content, writer.output)
    }
}

impl<'p> ContentStreamWriter<'p, '_> {
    fn write_frame(&mut self, frame: &'p Frame, mut origin: FrameOrigin, parent_owner: ContentOwner<'p>) {
        let owner = match (&frame.tag, parent_owner) {
            (None, _) | (_, ContentOwner::Artifact) => parent_owner,
            (Some(tag), _) if *tag.role() == StructureRole::Artifact => ContentOwner::Artifact,
            (Some(tag), _) => ContentOwner::Element(tag),
        };
        if let ContentOwner::Element(tag) = owner
            && matches!(tag.role(), StructureRole::Cell { .. })
        {
            self.content.tagged_children.push((tag, StructureChild::Empty));
        }
        let saved_state = (frame.clip.is_some() || frame.angle != 0.0).then_some((self.font, self.fill));
        if saved_state.is_some() {
            self.end_marked_content();
            let transform = Transform::from_translate(origin.x, origin.y).pre_rotate(-frame.angle);
            self.output.write_raw("q ").write_transform(transform);
            origin =
                FrameOrigin { x: 0.0, y: 0.0, page_transform: origin.page_transform.pre_concat(transform) };
            if let Some(path) = frame.clip.as_ref().and_then(|clip| clip.to_path()) {
                self.output.write_path(&path, Transform::from_scale(1.0, -1.0)).write_raw("W n\n");
            }
        }
        let clip_count = (self.flattener.as_mut())
            .map(|flattener| flattener.push_clip(frame.clip.as_deref(), origin.compute_transform()));
        for (offset, item) in &frame.items {
            self.write_item(
                item,
                FrameOrigin { x: origin.x + offset.x.0, y: origin.y - offset.y.0, ..origin },
                owner,
            );
        }
        if let Some((flattener, clip_count)) = self.flattener.as_mut().zip(clip_count) {
            flattener.restore_clips(clip_count);
        }
        if let Some(saved_state) = saved_state {
            self.end_marked_content();
            self.output.write_raw("Q\n");
            (self.font, self.fill) = saved_state;
        }
    }

    fn write_item(&mut self, item: &'p FrameItem, origin: FrameOrigin, owner: ContentOwner<'p>) {
        match item {
            FrameItem::Frame(frame) => self.write_frame(frame, origin, owner),
            FrameItem::Text(run) => {
                self.begin_marked_content(owner);
                self.flatten_item(item, origin);
                self.write_text_run(run, origin);
            }
            FrameItem::Shape(shape) => {
                let is_figure = matches!(owner, ContentOwner::Element(tag) if matches!(tag.role(), StructureRole::Figure(_)));
                self.begin_marked_content(if is_figure { owner } else { ContentOwner::Artifact });
                self.end_text();
                if self.flatten_item(item, origin) {
                    return;
                }
                self.set_opacity(shape.opacity, u8::MAX);
                self.write_shape(shape, origin);
                self.set_opacity(u8::MAX, shape.opacity);
            }
            FrameItem::Image(image, Size { width, height }) => {
                self.begin_marked_content(owner);
                self.end_text();
                if self.flatten_item(item, origin) {
                    return;
                }
                let image_transform =
                    Transform::from_row(width.0, 0.0, 0.0, height.0, origin.x, origin.y - height.0);
                self.output
                    .write_raw("q ")
                    .write_transform(image_transform)
                    .write_raw("/X")
                    .write_integer(self.images.get_index(image) as i64)
                    .write_raw("Do Q\n");
            }
            // A widget without a `Role::Form` owner is drawn as ruled lines only and gets no annotation.
            FrameItem::Widget(..) if !matches!(owner, ContentOwner::Element(tag) if *tag.role() == StructureRole::Form) =>
                {}
            FrameItem::Link(_, size) | FrameItem::Widget(_, size) => {
                let area = Rect::from_xywh(origin.x, origin.y - size.height.0, size.width.0, size.height.0);
                if let (ContentOwner::Element(tag), Some(area)) =
                    (owner, area.and_then(|area| area.transform(origin.page_transform)))
                {
                    self.content
                        .tagged_children
                        .push((tag, StructureChild::Annotation(self.content.annotations.len())));
                    self.content.annotations.push(Annotation { item, area });
                }
            }
            FrameItem::Mark(mark) => {
                let mut point = tiny_skia::Point::from_xy(origin.x, origin.y);
                origin.page_transform.map_point(&mut point);
                self.content.marks.push((mark, [point.x, point.y]));
            }
            FrameItem::Pending(_) => {}
        }
    }

    /// Returns whether opaque content was written in place of `item`.
    fn flatten_item(&mut self, item: &FrameItem, origin: FrameOrigin) -> bool {
        self.flattener.as_mut().is_some_and(|flattener| {
            flattener.flatten_item(item, origin.compute_transform(), origin.page_transform, &mut self.output)
        })
    }

    /// Begins a marked-content sequence for `owner`, unless one is already open for it. Untagged content is marked as
    /// an artifact.
    fn begin_marked_content(&mut self, owner: ContentOwner<'p>) {
        let identity = if let ContentOwner::Element(tag) = owner { tag.identity() } else { 0 };
        if self.open_tag_identity == Some(identity) {
            return;
        }
        self.end_marked_content();
        self.open_tag_identity = Some(identity);
        if let ContentOwner::Element(tag) = owner {
            self.output
                .write_raw("/")
                .write_raw(get_structure_type(tag.role()))
                .write_raw("<</MCID ")
                .write_integer(self.next_mcid)
                .write_raw(">>BDC ");
            self.content.tagged_children.push((tag, StructureChild::MarkedContent));
            self.next_mcid += 1;
        } else {
            self.output.write_raw("/Artifact BMC ");
        }
    }

    fn end_marked_content(&mut self) {
        self.end_text();
        if self.open_tag_identity.take().is_some() {
            self.output.write_raw("EMC\n");
        }
    }

    fn end_text(&mut self) {
        if self.line_start.take().is_some() {
            self.output.write_raw("ET ");
        }
    }

    fn set_fill(&mut self, color: Color) {
        if std::mem::replace(&mut self.fill, color) != color {
            self.color_mode.write_color(&mut self.output, color, false);
        }
    }

    fn set_opacity(&mut self, opacity: u8, previous_opacity: u8) {
        if opacity != previous_opacity {
            self.content.opacities.insert(opacity);
            self.output.write_raw("/A").write_integer(opacity.into()).write_raw("gs ");
        }
    }

    fn write_shape(&mut self, shape: &Shape, origin: FrameOrigin) {
        if let Some(fill) = self.color_mode.select_fill_color(shape) {
            self.set_fill(fill);
        }
        if let Some(stroke) = shape.stroke {
            let output = self
                .color_mode
                .write_color(&mut self.output, stroke.color, true)
                .write_lengths([stroke.width.0])
                .write_raw("w 1 j[");
            if stroke.dash_length > Pt::ZERO { output.write_lengths([stroke.dash_length.0]) } else { output }
                .write_raw("]0 d ");
        }
        match &shape.geometry {
            ShapeGeometry::Rect(size, Pt::ZERO) => self
                .output
                .write_lengths([origin.x, origin.y - size.height.0, size.width.0, size.height.0])
                .write_raw("re "),
            geometry => match geometry.to_path() {
                Some(path) => self
                    .output
                    .write_path(&path, Transform::from_row(1.0, 0.0, 0.0, -1.0, origin.x, origin.y)),
                None => return,
            },
        }
        .write_raw(match (shape.fill, shape.stroke) {
            (Some(_), Some(_)) if shape.geometry.fill_rule() == FillRule::EvenOdd => "B*\n",
            (Some(_), None) if shape.geometry.fill_rule() == FillRule::EvenOdd => "f*\n",
            (Some(_), Some(_)) => "B\n",
            (Some(_), None) => "f\n",
            (None, Some(_)) => "S\n",
            (None, None) => "n\n",
        });
    }

    fn write_text_run(&mut self, run: &TextRun, origin: FrameOrigin) {
        self.set_fill(self.color_mode.select_text_color(run.color, run.size));
        let previous_start = self.line_start.unwrap_or_else(|| {
            self.output.write_raw("BT ");
            [0, 0]
        });
        let next_start = [origin.x, origin.y].map(|length| (length * 100.0 + 0.5) as i64);
        self.output
            .write_lengths([0, 1].map(|axis| (next_start[axis] - previous_start[axis]) as f32 / 100.0))
            .write_raw("Td");
        self.line_start = Some(next_start);
        // The offset from the start of `run`, in thousandths of an em.
        let mut text_position = 0.0;
        let mut is_in_string = false;
        for positioned_word in &run.words {
            let (encoded_word, operands) = self.fonts.get_encoded_word(&positioned_word.word);
            let font_index = usize::from(encoded_word.font_index);
            if self.font != Some((font_index, run.size)) {
                self.font = Some((font_index, run.size));
                self.output.write_raw(if std::mem::take(&mut is_in_string) { ")]TJ/F" } else { "/F" });
                self.output.write_integer(font_index as i64).write_decimal(run.size.0, 3).write_raw("Tf");
            }
            if !std::mem::replace(&mut is_in_string, true) {
                self.output.write_raw("[(");
            }
            text_position += write_position_adjustment(
                &mut self.output,
                positioned_word.x / run.size * 1000.0 - text_position,
            );
            if encoded_word.needs_actual_text {
                text_position += self.write_actual_text_span(&positioned_word.word, font_index, run.size);
            } else {
                self.output.extend_from_slice(operands);
                text_position += encoded_word.advance;
            }
            if let Some((code, advance)) =
                self.fonts.get_space_glyph(font_index).filter(|_| positioned_word.has_trailing_space)
            {
                push_code(&mut self.output, code);
                text_position += advance;
            }
        }
        self.output.write_raw(if is_in_string { ")]TJ\n" } else { "\n" });
    }

    /// Writes `word` glyph by glyph in an `ActualText` span, and returns the advance in thousandths of an em. The
    /// output starts and ends inside an open `TJ` string.
    fn write_actual_text_span(&mut self, word: &Word, font_index: usize, font_size: Pt) -> f32 {
        self.output
            .write_raw(")]TJ/Span<</ActualText")
            .write_text_string(
                &word.text.chars().filter(|c| !"\u{ad}\u{2060}".contains(*c)).collect::<String>(),
            )
            .write_raw(">>BDC[(");
        let (mut text_position, mut x, mut rise) = (0.0, 0.0, 0.0);
        for glyph in &word.glyphs {
            if std::mem::replace(&mut rise, glyph.y_offset) != glyph.y_offset {
                self.output.write_raw(")]TJ ").write_lengths([font_size.0 * rise]).write_raw("Ts[(");
            }
            let (code, advance) = self.fonts.get_glyph(font_index, glyph.id);
            text_position +=
                write_position_adjustment(&mut self.output, (x + glyph.x_offset) * 1000.0 - text_position)
                    + advance;
            push_code(&mut self.output, code);
            x += glyph.advance;
        }
        self.output.write_raw(if rise == 0.0 { ")]TJ EMC[(" } else { ")]TJ 0 Ts EMC[(" });
        text_position
    }
}
