//! Inline objects: images, checkboxes and fields.

use std::sync::Arc;

use super::ParagraphBuilder;
use super::glyph_issues::GlyphIssueReporter;
use super::paragraph::{BreakOpportunity, InlineContent, InlineObject, InlineSegment, RunStyle};
use crate::document::{Checkbox, Field, Image, ImageFit, ImageSource, Width};
use crate::image::ImageAsset;
use crate::source::Span;
use crate::style::Pt;
use crate::style::mute_color;
use crate::typeset::artwork::{crop_image, stretch_image};
use crate::typeset::{
    Control, FontFace, Frame, FrameItem, FrameMark, Point, Shape, Size, Stroke, StructureRole, Tag, Widget,
};

impl ParagraphBuilder<'_, '_> {
    pub(super) fn push_object(&mut self, object: InlineObject, width: Pt) {
        let run_index = self.intern_style().run_index;
        let content = InlineContent::InlineObject(Box::new(object));
        self.paragraph.segments.push(InlineSegment {
            content,
            run_index,
            width,
            space_width: Pt::ZERO,
            break_after: BreakOpportunity::Forbidden,
        });
    }

    pub(in crate::typeset) fn push_mark(&mut self, mark: FrameMark) {
        self.push_object(InlineObject::Mark(mark), Pt::ZERO);
    }

    /// Appends a dot leader, which right-aligns the following content.
    pub(in crate::typeset) fn push_leader(&mut self) {
        self.push_object(InlineObject::Leader, self.run_style.size);
    }

    pub(super) fn push_image(&mut self, image: &Image, span: Span) {
        let Some(asset) = self.flow.get_image(image) else {
            let name = match &image.source {
                ImageSource::Unresolved(path) | ImageSource::Missing(path) if image.alt.is_empty() => path,
                _ => &image.alt,
            };
            let face = FontFace { is_italic: true, ..self.run_style.face };
            let run_style = RunStyle {
                face,
                color: mute_color(self.run_style.color, self.run_style.background, 0.35),
                ..self.run_style
            };
            return self.with_run_style(run_style, |builder| builder.push_text(&format!("[{name}]"), span));
        };
        // A small inline image is treated as an icon and scaled to the font size.
        let is_icon = asset.size.1 <= 128
            && image.style_overrides.width.is_none()
            && image.style_overrides.height.is_none();
        let max_size =
            Size::new(self.width, if is_icon { self.run_style.size * 1.05 } else { self.flow.height * 0.8 });
        let frame = layout_image(asset, image, max_size, self.paragraph.tag.as_ref());
        let width = frame.size.width;
        self.push_object(InlineObject::Frame(frame, self.run_style.size * 0.18), width);
    }

    pub(super) fn push_checkbox(&mut self, tick: &Checkbox) {
        let side = self.run_style.size * 0.76;
        let size = Size::new(side, side);
        let stroke = Stroke::solid(self.run_style.color, side * 0.08);
        let mut frame = Frame::new(Size::new(side * 1.45, side));
        let origin = Point::new(side * 0.1, Pt::ZERO);
        frame.push(origin, Shape::rounded(size, side * 0.14, None, Some(stroke)));
        if tick.is_checked {
            let check_mark =
                [(0.2, 0.52), (0.42, 0.76), (0.82, 0.22)].map(|(x, y)| Point::new(side * x, side * y));
            frame.push(origin, Shape::lines(check_mark, None, Some(Stroke { width: side * 0.14, ..stroke })));
        }
        frame.push(
            origin,
            FrameItem::Widget(
                Box::new(Widget::new(Control::Checkbox(tick.clone()), self.run_style.color)),
                size,
            ),
        );
        let width = frame.size.width;
        self.push_object(InlineObject::Frame(frame, side * 0.07), width);
        if let Some(last) = self.paragraph.segments.last_mut() {
            last.break_after = BreakOpportunity::Allowed;
        }
    }

    pub(super) fn push_field(&mut self, field: &Field, span: Span) {
        let style_handle = self.intern_style();
        let fixed_width = field.width.map(|width| width.max(Pt::ZERO).min(self.width));
        let value_width =
            style_handle.size * (self.shaper.measure_token(&field.value, style_handle.cache_id) + 0.5);
        let width = fixed_width.unwrap_or(style_handle.size * 3.0).min(self.width);
        if value_width > self.width {
            self.push_text(&field.value, span);
        } else {
            let mut reporter = GlyphIssueReporter::default();
            for part in self.shaper.shape_token(&field.value, style_handle.cache_id) {
                if let Some(issue) = part.word.issue {
                    reporter.report_issue(issue, &part.word, span, self.flow);
                }
            }
            self.push_object(
                InlineObject::Field(
                    field.clone(),
                    fixed_width.map(|fixed_width| fixed_width.max(value_width)),
                ),
                width.max(value_width),
            );
        }
        for _ in 1..field.line_count {
            self.push_line_break();
            let empty_field = Field { value: "".into(), line_count: 1, ..field.clone() };
            self.push_object(InlineObject::Field(empty_field, fixed_width), width);
        }
    }
}

/// Lays out `asset` at the size that `image` specifies, or else at its intrinsic size, scaled down to fit `max_size`.
pub(in crate::typeset) fn layout_image(
    asset: Arc<ImageAsset>,
    image: &Image,
    max_size: Size,
    parent: Option<&Tag>,
) -> Frame {
    let (pixel_width, pixel_height) = (asset.size.0 as f32, asset.size.1 as f32);
    let overrides = &image.style_overrides;
    let aspect_ratio = match (overrides.width, overrides.height, overrides.fit) {
        (Some(Width::Fixed(width)), Some(height), Some(ImageFit::Cover | ImageFit::Fill))
            if width.min(height) > Pt::ZERO =>
        {
            height / width
        }
        _ => pixel_height / pixel_width,
    };
    let width = match (image.style_overrides.width, image.style_overrides.height) {
        (Some(Width::Fixed(width)), Some(height)) => width.min(height / aspect_ratio),
        (Some(Width::Fixed(width)), None) => width,
        (_, Some(height)) => height / aspect_ratio,
        (Some(Width::Flex(fraction)), None) => max_size.width * fraction,
        // A pixel is a 96th of an inch, as in a browser.
        _ => Pt(pixel_width * 0.75),
    };
    let width = width.min(max_size.width).min(max_size.height / aspect_ratio).max(Pt(0.1));
    let size = Size::new(width, width * aspect_ratio);
    let alt = if image.alt.is_empty() { asset.path.as_str().into() } else { image.alt.clone() };
    let frame = if overrides.fit == Some(ImageFit::Cover) {
        crop_image(asset, size)
    } else {
        stretch_image(asset, size)
    };
    frame.with_tag(Tag::new(StructureRole::Figure(alt), parent))
}
