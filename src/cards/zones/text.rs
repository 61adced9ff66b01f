//! Fits text into a zone, and outlines it.

use tiny_skia::{Path, Rect, Transform};

use super::content::ZoneSource;
use super::geometry::{ZoneBox, compute_mask_inset};
use super::{ZoneLayouter, format_size};
use crate::cards::fit::{CardTextArea, FitResult, TextFitter, report_fit_findings};
use crate::cards::outline::SAFE_MARGIN;
use crate::cards::paint::{convert_path, stroke_geometry};
use crate::document::{Align, Block};
use crate::style::{Color, Element, Pt};
use crate::typeset::{
    ComputedStyle, Frame, FrameItem, GlyphOutlineCache, OVERFLOW, Point, ShapeGeometry, Size, Stroke, Tag,
    TextStyle,
};

/// The extent of letters above and below the baseline, in ems.
const GLYPH_EXTENT: (f32, f32) = (0.68, 0.2);

/// How far the box of a line may cross the cut line, since its corners have no ink.
const TRIM_TOLERANCE: Pt = Pt(0.5);

impl ZoneLayouter<'_> {
    /// Returns the text of each face, in frames that have the zone's origin.
    pub(super) fn layout_text(
        &mut self,
        source: &ZoneSource,
        blocks: &[Block],
        style: &ComputedStyle,
        zone_box: &ZoneBox,
    ) -> Vec<Frame> {
        if blocks.is_empty() {
            return Vec::new();
        }
        let zone = source.zone;
        let min_size = style.text.min_size.min(style.text.size);
        let text_style = TextStyle { min_size, has_page_references: false, ..style.text };
        let number_style =
            (zone.can_continue && self.has_part_numbers).then(|| self.compute_part_number_style(&text_style));
        let number_height = number_style.map_or(Pt::ZERO, |style| style.line_height());
        let fit_text = |[top, right, bottom, left]: [Pt; 4]| {
            let height = zone_box.size.height - top - bottom - number_height;
            let size = Size::new(zone_box.size.width - left - right, height);
            let text_area = CardTextArea::new(Size::new(size.width.max(Pt(1.0)), size.height.max(Pt(1.0))));
            let fitter = TextFitter { typesetter: self.typesetter, blocks, style: text_style, text_area };
            let result = if zone.can_continue { fitter.fit_fewest_parts() } else { fitter.fit_within(1) };
            (Point::new(left, top), size, result)
        };
        let fits = |result: &FitResult| {
            (zone.can_continue || result.parts.len() == 1)
                && result.findings.iter().all(|finding| finding.code != &OVERFLOW)
        };
        let mask_inset =
            zone.mask.as_ref().map_or(Point::ZERO, |mask| compute_mask_inset(mask, zone_box.size));
        let mask_insets = [mask_inset.y, mask_inset.x, mask_inset.y, mask_inset.x];
        let insets = std::array::from_fn(|side| style.padding.into_array()[side].max(mask_insets[side]));
        let safe_insets = self.compute_safe_insets(insets, zone_box);
        // Text keeps clear of the cut line unless the zone is too small for that.
        let (origin, size, mut result) = Some(fit_text(safe_insets))
            .filter(|(.., result)| safe_insets == insets || fits(result))
            .unwrap_or_else(|| fit_text(insets));

        let is_overflowing = !fits(&result);
        if is_overflowing {
            result.findings.retain(|finding| finding.code != &OVERFLOW);
            let message = format!(
                "the text does not fit {} at {}pt: it needs {}, and has {}",
                self.describe_zone(source),
                (min_size.0 * 100.0).round() / 100.0,
                format_size(Size::new(size.width, result.height)),
                format_size(size)
            );
            let help = "shorten it, enlarge the zone, or give the zone a lower `min-font-size` or `overflow=\"continue\"`";
            self.report_overflow(source.span, message, help);
        }
        let stack_parts = |parts: Vec<Frame>| {
            let mut frame = Frame::new(zone_box.size);
            let height: Pt = parts.iter().map(|part| part.size.height).sum();
            let mut y = origin.y + (size.height - height).max(Pt::ZERO) * zone.vertical_align;
            for part in parts {
                let position = Point::new(origin.x, y);
                y += part.size.height;
                frame.push(position, part);
            }
            frame
        };
        let parts = report_fit_findings(result, self.name, source.span, &mut self.findings);
        let mut frames: Vec<Frame> = match zone.can_continue {
            true => parts.into_iter().map(|part| stack_parts(vec![part])).collect(),
            // A draft shows the text that does not fit below the rest.
            false => vec![stack_parts(parts)],
        };
        let part_count = frames.len();
        if let Some(style) = number_style.filter(|_| part_count > 1) {
            for (index, frame) in frames.iter_mut().enumerate() {
                let text = format!("{}/{part_count}", index + 1);
                let label = self.typesetter.layout_label(&text, source.span, &style, size.width);
                let position = Point::new(origin.x, origin.y + size.height);
                frame.push(position, label.into_frame(Pt::ZERO).with_tag(Tag::artifact()));
            }
        }
        if !self.record_text_bounds(&frames, zone_box.transform) && !is_overflowing {
            let message = format!("the text of {} crosses the cut line", self.describe_zone(source));
            self.report_overflow(source.span, message, "move the zone inside the card, or make it smaller");
        }
        if let Some((width, color)) = zone.text_outline {
            frames.iter_mut().for_each(|frame| add_text_outline(frame, width, color));
        }
        frames
    }

    fn compute_part_number_style(&self, zone_style: &TextStyle) -> TextStyle {
        let parent_style = TextStyle { min_size: Pt::ZERO, ..*zone_style };
        let style = self.typesetter.compute_element_style(
            Element::CardFooter,
            &parent_style,
            self.outline.size.width,
        );
        style.text.with_bold().with_align(Align::Right)
    }

    /// Returns `insets`, increased so that a zone at the cut line has its text in the safe area.
    fn compute_safe_insets(&self, insets: [Pt; 4], zone_box: &ZoneBox) -> [Pt; 4] {
        let (face_size, safe_inset) = (self.outline.size, self.outline.compute_text_inset(SAFE_MARGIN));
        let (left, top) = (Pt(zone_box.transform.tx), Pt(zone_box.transform.ty));
        let required_insets = [
            safe_inset.y - top,
            safe_inset.x - (face_size.width - left - zone_box.size.width),
            safe_inset.y - (face_size.height - top - zone_box.size.height),
            safe_inset.x - left,
        ];
        std::array::from_fn(|side| {
            if zone_box.touches_edge[side] { insets[side].max(required_insets[side]) } else { insets[side] }
        })
    }

    /// Records the bounds of each line of `frames`. Returns whether all are inside the cut line.
    fn record_text_bounds(&mut self, frames: &[Frame], transform: Transform) -> bool {
        let mut is_inside = true;
        let mut record_run = |transform: Transform, item: &FrameItem| {
            let FrameItem::Text(run) = item else { return };
            let (Some(first), Some(last)) = (run.words.first(), run.words.last()) else { return };
            let (left, right) = (first.x.0, last.x.0 + last.word.width * run.size.0);
            let (top, bottom) = (-GLYPH_EXTENT.0 * run.size.0, GLYPH_EXTENT.1 * run.size.0);
            let mut corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
                .map(|(x, y)| tiny_skia::Point::from_xy(x, y));
            transform.map_points(&mut corners);
            is_inside &= corners.iter().all(|corner| self.outline.contains_point(*corner, TRIM_TOLERANCE));
            self.text_bounds.extend(Rect::from_points(&corners));
        };
        frames.iter().for_each(|frame| frame.walk(transform, &mut record_run));
        is_inside
    }
}

/// Paints a line of `width` around the glyphs and the icons of `frame`.
pub(in crate::cards) fn add_text_outline(frame: &mut Frame, width: Pt, color: Color) {
    let mut glyph_outlines = GlyphOutlineCache::default();
    let mut underlay = Frame::new(frame.size).with_tag(Tag::artifact());
    frame.walk(Transform::identity(), &mut |transform, item| {
        let path = match item {
            FrameItem::Text(run) => glyph_outlines.build_run_path(run),
            FrameItem::Shape(shape) if let ShapeGeometry::Path(path, _) = &shape.geometry => {
                Some(Path::clone(path))
            }
            _ => None,
        };
        if let Some(path) = path.and_then(|path| path.transform(transform)) {
            // The glyphs cover the inner half of the stroke.
            underlay
                .push(Point::ZERO, stroke_geometry(convert_path(path), Stroke::solid(color, width * 2.0)));
        }
    });
    frame.items.insert(0, (Point::ZERO, underlay.into()));
}
