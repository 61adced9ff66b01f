//! Images that are not part of a line: figures, floats and page art.

use std::borrow::Cow;
use std::sync::Arc;

use super::floats::MAX_HEIGHT_RATIO;
use super::{Area, BlockFlow};
use crate::document::{
    Align, Image, ImageSource, Inline, InlineKind, PagePosition, Placement, Side, Width, Wrap,
};
use crate::image::ImageAsset;
use crate::style::{Element, Pt, StyleProperties};
use crate::typeset::galley::{BreakPenalty, FlowItem};
use crate::typeset::page_art::ArtImage;
use crate::typeset::text::layout_image;
use crate::typeset::{
    BackgroundOptions, ComputedStyle, Decoration, Frame, Point, Size, StructureRole, Tag, TextStyle,
};

/// Returns the image if it is the only element of `inlines`.
pub(super) fn find_standalone_image(inlines: &[Inline]) -> Option<&Image> {
    match inlines {
        [Inline { kind: InlineKind::Image(image), .. }] => Some(image),
        _ => None,
    }
}

/// Whether an image should span the page: the author says so, its explicit width exceeds 1.3 times `column_width`, or
/// it is a high-resolution landscape image such as a map.
fn needs_full_width(asset: &ImageAsset, image: &Image, column_width: Pt) -> bool {
    let (pixel_width, pixel_height) = (asset.size.0 as f32, asset.size.1 as f32);
    match (image.style_overrides.width, image.style_overrides.height) {
        _ if image.style_overrides.spans_columns => true,
        (Some(Width::Fixed(width)), _) => width > column_width * 1.3,
        (None, None) => pixel_width >= 1400.0 && pixel_width >= pixel_height * 1.5,
        _ => false,
    }
}

impl<'a> BlockFlow<'a> {
    /// Lays out a paragraph, after those of its images that cannot be part of a line.
    pub(super) fn layout_paragraph_with_figures(&mut self, inlines: &[Inline], area: &Area) {
        if let Some(image) = find_standalone_image(inlines) {
            return self.layout_figure(image, area);
        }
        let mut images = inlines.iter().filter_map(Inline::as_detached_image).peekable();
        if images.peek().is_none() {
            return self.layout_paragraph(inlines, area);
        }
        images.for_each(|image| self.layout_figure(image, area));
        let text = inlines.iter().skip_while(|inline| inline.is_detached_or_blank());
        let text: Vec<_> = text.filter(|inline| inline.as_detached_image().is_none()).cloned().collect();
        self.layout_paragraph(&text, area);
    }

    fn layout_figure(&mut self, image: &Image, area: &Area) {
        let asset = self.get_image(image);
        let mut align = image.style_overrides.align.unwrap_or(Align::Center);
        if let Some(asset) = &asset {
            match image.resolve_placement(asset.size) {
                Placement::Page(position) if let Some(page_area) = self.page_area.clone() => {
                    return self.layout_art(image, asset.clone(), position, &page_area);
                }
                Placement::Float(side) if self.float_figure(image, asset, side, area) => return,
                Placement::Float(side) => align = if side == Side::Left { Align::Left } else { Align::Right },
                _ if self.can_request_full_width && needs_full_width(asset, image, area.width) => {
                    self.needs_full_width = true;
                    return;
                }
                _ => {}
            }
        }
        self.skip_active_floats(Some(area));
        // Floats wait for text, which a figure lacks.
        let (first_index, top) = (self.items.len(), self.floats.y);
        let outer_floats = self.floats.enter_block();
        let properties = self.select_figure_style(image, area);
        let style = self.typesetter.compute_style(&properties, &area.style, area.width);
        let [top_margin, bottom_margin] = style.resolve_vertical_margins(area.style.paragraph_gap());
        let area = &group_with_caption(image, area);
        self.request_gap(top_margin);
        match asset {
            Some(asset) => {
                // Reserve height for a preceding heading and for the enclosing boxes.
                let height = self.height * if area.style.is_compact { 0.75 } else { 0.86 } - area.inset * 2.0;
                let height = height - self.estimate_caption_height(image, area).min(height / 2.0);
                let frame = layout_framed_image(asset, image, Size::new(area.width, height), &style, area);
                let overrides = &image.style_overrides;
                let can_shrink = overrides.width.is_none()
                    && overrides.height.is_none()
                    && align == Align::Center
                    && !has_image_frame(&style, image);
                let x = match align {
                    Align::Left => Pt::ZERO,
                    Align::Center => (area.width - frame.size.width) / 2.0,
                    Align::Right => area.width - frame.size.width,
                };
                self.push_item(FlowItem { frame, x, can_shrink, ..FlowItem::default() }, area);
            }
            None => self.layout_placeholder(image, area),
        }
        self.layout_caption(image, align, area);
        self.keep_together(first_index, BreakPenalty::Max, self.height);
        self.request_gap(bottom_margin);
        self.leave_block(outer_floats, first_index, top);
    }

    fn select_figure_style(&self, image: &Image, area: &Area) -> Cow<'a, StyleProperties> {
        let base = self.typesetter.get_style(Element::Figure, &area.style);
        self.typesetter.merge_classes(base, &image.style_overrides, &area.style)
    }

    /// Floats `image` with its caption. Returns false if it is too wide for that.
    fn float_figure(&mut self, image: &Image, asset: &Arc<ImageAsset>, side: Side, area: &Area) -> bool {
        let overrides = &image.style_overrides;
        // An absolute width was chosen for another tool's columns.
        let has_size =
            (overrides.width.is_some() || overrides.height.is_some()) && overrides.position.is_none();
        let max_width = if has_size { area.width } else { self.get_default_float_width(area) };
        let max_height = self.height * MAX_HEIGHT_RATIO - area.inset * 2.0;
        let figure_area = group_with_caption(image, area);
        let max_size = Size::new(max_width, max_height * if image.has_caption() { 0.85 } else { 1.0 });
        let properties = self.select_figure_style(image, area);
        let style = self.typesetter.compute_style(&properties, &area.style, area.width);
        let image_frame = layout_framed_image(asset.clone(), image, max_size, &style, &figure_area);
        let image_size = image_frame.size;
        let caption_width = if image.has_caption() { area.style.size * 6.0 } else { Pt::ZERO };
        let width = image_size.width.max(caption_width);
        let figure_area = figure_area.to_detached(width);
        if !self.can_float(width, area)
            || image_size.height + self.estimate_caption_height(image, &figure_area) > max_height * 1.1
        {
            return false;
        }
        let frame = self.layout_to_frame(width, |flow| {
            let x = (width - image_size.width) / 2.0;
            flow.push_item(FlowItem { frame: image_frame, x, ..FlowItem::default() }, &figure_area);
            flow.layout_caption(image, Align::Center, &figure_area);
        });
        let has_contour = overrides.wrap == Wrap::Contour && width == image_size.width;
        self.push_float(frame, side, area).contour =
            has_contour.then(|| asset.get_contour()).flatten().map(|contour| (contour, image_size.height));
        true
    }

    /// Positions `image` on the page. `area` is as wide as the page's text.
    fn layout_art(&mut self, image: &Image, asset: Arc<ImageAsset>, position: PagePosition, area: &Area) {
        let area = group_with_caption(image, area);
        let alt = if image.alt.is_empty() { asset.path.as_str().into() } else { image.alt.clone() };
        let tag = Tag::new(StructureRole::Figure(alt), area.tag.as_ref());
        let caption = image.has_caption().then(|| self.layout_art_caption(image, &area));
        let (height, fit) = (image.style_overrides.height, image.style_overrides.fit);
        self.push_art(position, Some(ArtImage { asset, tag, height, fit }), caption);
    }

    /// Lays out the caption and credit of `image` at the width of their text.
    fn layout_art_caption(&mut self, image: &Image, area: &Area) -> Frame {
        let text_widths = self.list_caption_parts(image, area).map(|(text, style)| {
            self.measure_inlines(&[Inline::text(text, self.span)], &style).max + Pt(1.0)
        });
        let width = text_widths.fold(Pt::ZERO, Pt::max).min(area.width);
        let frame = self
            .layout_to_frame(width, |flow| flow.layout_caption(image, Align::Left, &area.to_detached(width)));
        if frame.size.height > self.height * 0.25 {
            let item = FlowItem { frame: Frame::new(frame.size), span: self.span, ..FlowItem::default() };
            self.findings.push(item.create_overflow_finding(self.height * 0.25));
        }
        frame
    }

    /// Returns the caption and the credit of `image`, if it has them, each with its style.
    fn list_caption_parts<'i>(
        &self,
        image: &'i Image,
        area: &Area,
    ) -> impl Iterator<Item = (&'i str, TextStyle)> + use<'i> {
        let style = area.style;
        let credit_style = self.typesetter.compute_element_text(Element::Credit, &style);
        [
            (image.caption.as_str(), self.typesetter.compute_element_text(Element::Caption, &style)),
            (image.credit.as_str(), credit_style),
        ]
        .into_iter()
        .filter(|part| !part.0.is_empty())
    }

    fn estimate_caption_height(&self, image: &Image, area: &Area) -> Pt {
        let estimate_height = |(text, style): (&str, TextStyle)| {
            let text_width = self.measure_inlines(&[Inline::text(text, self.span)], &style).max;
            style.line_height() * (text_width * 1.3 / area.width.max(Pt(1.0)) + 1.0)
        };
        self.list_caption_parts(image, area).map(estimate_height).sum()
    }

    fn layout_caption(&mut self, image: &Image, align: Align, area: &Area) {
        if !image.has_caption() {
            return;
        }
        let (caption_area, span) = (area.with_role(StructureRole::Caption), self.span);
        self.set_fixed_gap(self.compute_style(Element::Caption, area).margin.top.max(Pt::ZERO));
        for (text, style) in self.list_caption_parts(image, area) {
            self.raise_break_penalty(BreakPenalty::Max);
            let area = caption_area.with_style(style.with_align(align)).with_role(StructureRole::Paragraph);
            self.layout_lines(&area, |builder| builder.push_text(text, span));
        }
    }

    /// Lays out a placeholder for a missing or remote `image`.
    fn layout_placeholder(&mut self, image: &Image, area: &Area) {
        let name = match &image.source {
            ImageSource::Unresolved(path) | ImageSource::Missing(path) if image.alt.is_empty() => path,
            _ => &image.alt,
        };
        let style = self.compute_style(Element::MissingImage, area);
        let (first_index, span) = (self.items.len(), self.span);
        self.layout_box(&style, Pt::ZERO, &area.with_role(StructureRole::Paragraph), |flow, area| {
            flow.layout_lines(area, |builder| builder.push_text(name, span));
        });
        self.keep_together(first_index, BreakPenalty::High, self.height);
    }
}

/// Returns `area` inside an element that groups `image` with its caption, if it has one.
fn group_with_caption(image: &Image, area: &Area) -> Area {
    if image.has_caption() { area.with_role(StructureRole::Division) } else { area.clone() }
}

/// Whether `style` draws anything around `image`. A cut-out that text wraps around has no rectangle to draw.
fn has_image_frame(style: &ComputedStyle, image: &Image) -> bool {
    image.style_overrides.wrap == Wrap::Box
        && !(style.decoration.is_empty() && style.decoration.radius == Pt::ZERO)
}

/// Lays out `image` inside the padding, borders and rounded corners of `style`, at most `max_size` large.
fn layout_framed_image(
    asset: Arc<ImageAsset>,
    image: &Image,
    max_size: Size,
    style: &ComputedStyle,
    area: &Area,
) -> Frame {
    let padding = style.padding;
    let extra_size = Size::new(padding.left + padding.right, padding.top + padding.bottom);
    if !has_image_frame(style, image)
        || extra_size.width > max_size.width / 2.0
        || extra_size.height > max_size.height / 2.0
    {
        return layout_image(asset, image, max_size, area.tag.as_ref());
    }
    let max_size = Size::new(max_size.width - extra_size.width, max_size.height - extra_size.height);
    let mut content = layout_image(asset, image, max_size, area.tag.as_ref());
    let mut frame =
        Frame::new(Size::new(content.size.width + extra_size.width, content.size.height + extra_size.height));
    let radius = (style.decoration.radius - padding.left).max(Pt::ZERO);
    content.clip = Some(Box::new(
        Decoration { radius, ..Decoration::clone(&style.decoration) }.build_geometry(content.size, Pt::ZERO),
    ));
    style.decoration.paint_background(Point::ZERO, frame.size, BackgroundOptions::default(), &mut frame);
    frame.push(Point::new(padding.left, padding.top), content);
    style.decoration.paint_borders(Point::ZERO, frame.size, &mut frame);
    frame
}
