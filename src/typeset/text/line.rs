//! Positions the segments of one line.

use std::sync::Arc;

use super::breaks::{LineBreakKind, LineRange, SPACE_SHRINK_RATIO, TOLERANCE};
use super::paragraph::{BreakOpportunity, InlineContent, InlineObject, InlineSegment, Paragraph, RunStyle};
use super::shape::{LineMeasure, ParagraphShape};
use super::word::SOFT_HYPHEN;
use super::{Glyph, PendingLine, Shaper, Word};
use crate::document::Align;
use crate::style::Pt;
use crate::style::mix_colors;
use crate::typeset::{
    Control, Frame, FrameItem, PageNumbers, PlacedWord, Point, Shape, Size, Stroke, StructureRole, Tag,
    TextRun, Widget,
};

/// How far a line may exceed its width, in ems.
pub(super) const OVERFULL_TOLERANCE: f32 = 0.15;

/// A laid-out line.
pub(in crate::typeset) struct LineLayout {
    pub(in crate::typeset) frame: Frame,
    /// The offset of the baseline from the top of `frame`.
    pub(in crate::typeset) baseline: Pt,
    /// Whether it ends inside a word.
    pub(in crate::typeset) is_hyphenated: bool,
    /// Whether the content exceeds the line width.
    pub(in crate::typeset) is_overfull: bool,
}

/// A word or an object on a line.
struct LineItem<'p> {
    content: LineItemContent<'p>,
    run_index: u32,
    x: Pt,
    width: Pt,
    space: Pt,
    stretch: Pt,
    is_flexible: bool,
}

enum LineItemContent<'p> {
    Word(Arc<Word>),
    Object(&'p InlineObject),
}

impl Paragraph {
    /// Breaks and lays out the lines. Also returns whether a word is wider than a line of `shape`.
    pub(in crate::typeset) fn layout_lines(
        self,
        shape: &ParagraphShape,
        shaper: &mut Shaper,
    ) -> (Vec<LineLayout>, bool) {
        let (lines, is_cramped) = self.break_lines(shape, shaper.patterns);
        let paragraph = Arc::new(self);
        let layout_one_line = |(index, line): (usize, LineRange)| {
            let measure = paragraph.get_line_measure(shape, index);
            if paragraph.page_references.is_empty() {
                paragraph.layout_line(line, measure, shaper, None)
            } else {
                PendingLine { paragraph: paragraph.clone(), line, measure }.reserve_space()
            }
        };
        (lines.into_iter().enumerate().map(layout_one_line).collect(), is_cramped)
    }

    /// Returns an upper bound on the height that inline objects add to the lines.
    pub(in crate::typeset) fn compute_extra_height(&self) -> Pt {
        let compute_excess = |object| {
            let (ascent, descent) = self.measure_line_height(std::iter::once(object));
            ascent + descent - self.style.line_height()
        };
        self.segments.iter().filter_map(InlineSegment::as_object).map(compute_excess).sum()
    }

    /// Returns the ascent and the descent of a line that contains `objects`.
    pub(super) fn measure_line_height<'p>(
        &self,
        objects: impl Iterator<Item = &'p InlineObject>,
    ) -> (Pt, Pt) {
        let (mut ascent, mut descent) =
            (self.style.baseline_offset(), self.style.line_height() - self.style.baseline_offset());
        for object in objects {
            match object {
                InlineObject::Frame(frame, depth) => {
                    (ascent, descent) = (ascent.max(frame.size.height - *depth), descent.max(*depth));
                }
                // Handwriting needs a greater line height than printed text.
                InlineObject::Field(..) => ascent = ascent.max(self.style.size * 1.3),
                _ => {}
            }
        }
        (ascent, descent)
    }

    pub(super) fn layout_line(
        &self,
        line: LineRange,
        measure: LineMeasure,
        shaper: &mut Shaper,
        page_numbers: Option<&PageNumbers>,
    ) -> LineLayout {
        let mut items = self.collect_items(line, shaper, page_numbers);
        let is_overfull = self.position_items(&mut items, line.break_kind, measure);
        let (ascent, descent) =
            self.measure_line_height(items.iter().filter_map(|item| match item.content {
                LineItemContent::Object(object) => Some(object),
                LineItemContent::Word(_) => None,
            }));
        let size = Size::new(measure.width, ascent + descent);
        let mut frame = Frame { tag: self.tag.clone(), ..Frame::new(size) };
        frame.items.reserve_exact(items.chunk_by(|a, b| a.run_index == b.run_index).count());
        let get_run_style = |item: &LineItem| &self.runs[item.run_index as usize];
        for box_items in items.chunk_by(|a, b| get_run_style(a).box_index == get_run_style(b).box_index) {
            self.draw_inline_box(box_items, ascent, &mut frame);
        }
        for link_items in
            items.chunk_by_mut(|a, b| get_run_style(a).link_index == get_run_style(b).link_index)
        {
            let Some(link) = get_run_style(&link_items[0]).link_index else {
                self.draw_items(link_items, ascent, shaper, &mut frame);
                continue;
            };
            let (link, tag) = &self.links[link as usize];
            let mut link_frame = Frame::new(frame.size).with_tag(tag.clone());
            let (x, width) = measure_items(link_items);
            self.draw_items(link_items, ascent, shaper, &mut link_frame);
            link_frame.push(
                Point::new(x, Pt::ZERO),
                FrameItem::Link(Box::new(link.clone()), Size::new(width, ascent + descent)),
            );
            // A pending line is laid out again without its marks, so they stay at the top level.
            frame
                .items
                .extend(link_frame.items.extract_if(.., |(_, item)| matches!(item, FrameItem::Mark(_))));
            frame.push(Point::ZERO, link_frame);
        }
        LineLayout { frame, baseline: ascent, is_hyphenated: line.end.offset > 0, is_overfull }
    }

    /// Returns the items of `line`, reshaping the words that its breaks split.
    fn collect_items(
        &self,
        line: LineRange,
        shaper: &mut Shaper,
        page_numbers: Option<&PageNumbers>,
    ) -> Vec<LineItem<'_>> {
        let end = line.end.segment_index + usize::from(line.end.offset > 0);
        let mut items = Vec::with_capacity(end - line.start.segment_index);
        for (index, segment) in self.segments.iter().enumerate().take(end).skip(line.start.segment_index) {
            let create_item = |content, width| LineItem {
                content,
                run_index: segment.run_index,
                x: Pt::ZERO,
                width,
                space: Pt::ZERO,
                stretch: Pt::ZERO,
                is_flexible: segment.is_flexible(),
            };
            let start_offset = if index == line.start.segment_index { line.start.offset } else { 0 };
            let is_split = index == line.end.segment_index;
            let text = match (&segment.content, segment.as_object(), page_numbers) {
                (InlineContent::Word(word), ..) if is_split || start_offset > 0 => {
                    let part =
                        &word.text[start_offset..if is_split { line.end.offset } else { word.text.len() }];
                    let hyphen = if is_split && line.break_kind == LineBreakKind::Hyphen { "-" } else { "" };
                    format!("{}{hyphen}", part.replace(SOFT_HYPHEN, ""))
                }
                (_, Some(InlineObject::PageReference(location)), Some(page_numbers)) => {
                    page_numbers.find_location_page(location).map_or("–".into(), |page| page.to_string())
                }
                (content, ..) => {
                    items.push(create_item(
                        match content {
                            InlineContent::Word(word) => LineItemContent::Word(word.clone()),
                            InlineContent::InlineObject(object) => LineItemContent::Object(object),
                        },
                        segment.width,
                    ));
                    String::new()
                }
            };
            if !text.is_empty() {
                let run = &self.runs[segment.run_index as usize];
                let cache_id = shaper.get_cache_id(run.face);
                let parts = shaper.shape_token(&text, cache_id).iter();
                items.extend(parts.map(|part| {
                    create_item(LineItemContent::Word(part.word.clone()), run.size * part.word.width)
                }));
            }
            if let Some(last) = items.last_mut().filter(|_| !is_split) {
                (last.space, last.stretch) = (segment.space_width, segment.compute_stretch());
                if segment.break_after == BreakOpportunity::Mandatory || index + 1 == self.segments.len() {
                    last.space = last.space.max(TOLERANCE);
                }
            }
        }
        // PDF readers drop a hyphen that ends a line. A trailing space marks this one as part of the source text.
        if let Some(LineItem { content: LineItemContent::Word(word), .. }) = items.last_mut()
            && line.break_kind != LineBreakKind::Hyphen
            && word.text.ends_with('-')
        {
            Arc::make_mut(word).text.push(' ');
        }
        items
    }

    /// Assigns each item's `x`, and returns whether the items exceed the width of `measure`.
    fn position_items(
        &self,
        items: &mut [LineItem],
        break_kind: LineBreakKind,
        measure: LineMeasure,
    ) -> bool {
        let leading_items = &items[..items.len().saturating_sub(1)];
        let spaces: Pt = leading_items.iter().map(|item| item.space).sum();
        let stretch: Pt = leading_items.iter().map(|item| item.stretch).sum();
        let slack = measure.width - spaces - items.iter().map(|item| item.width).sum();
        let flexible_count = items.iter().filter(|item| item.is_flexible).count() as f32;
        let (mut x, mut extra_width, mut stretch_ratio, mut shrink_ratio) = (Pt::ZERO, Pt::ZERO, 0.0, 0.0);
        if slack < Pt::ZERO {
            shrink_ratio = (-slack / spaces.max(TOLERANCE)).min(2.0 * SPACE_SHRINK_RATIO);
        } else if flexible_count > 0.0 {
            extra_width = slack / flexible_count;
        } else if measure.is_justified && break_kind != LineBreakKind::Forced && slack < stretch * 6.0 {
            stretch_ratio = slack / stretch;
        } else {
            x = match self.style.align {
                Align::Left => Pt::ZERO,
                Align::Center => slack / 2.0,
                Align::Right => slack,
            };
        }
        for item in items {
            item.x = x;
            item.width += if item.is_flexible { extra_width } else { Pt::ZERO };
            x += item.width + item.space * (1.0 - shrink_ratio) + item.stretch * stretch_ratio;
        }
        slack + spaces * shrink_ratio < -self.style.size * OVERFULL_TOLERANCE
    }

    /// Paints the box around `items`, if they have one.
    fn draw_inline_box(&self, items: &[LineItem], baseline: Pt, frame: &mut Frame) {
        let run = &self.runs[items[0].run_index as usize];
        let Some(index) = run.box_index else { return };
        let (x, width) = measure_items(items);
        let origin = Point::new(x, baseline - run.baseline_shift - run.size * 0.95);
        self.boxes[index as usize].paint(origin, Size::new(width, run.size * 1.26), frame);
    }

    fn draw_items(&self, items: &mut [LineItem], baseline: Pt, shaper: &mut Shaper, frame: &mut Frame) {
        let is_text =
            |item: &LineItem| matches!(&item.content, LineItemContent::Word(word) if !word.is_image);
        for items in items.chunk_by_mut(|a, b| a.run_index == b.run_index && is_text(a) && is_text(b)) {
            let run = &self.runs[items[0].run_index as usize];
            let (x, width) = measure_items(items);
            let origin = Point::new(x, baseline - run.baseline_shift);
            match &items[0].content {
                LineItemContent::Object(object) => draw_object(object, origin, width, run, shaper, frame),
                LineItemContent::Word(word) if word.is_image => {
                    draw_color_word(word, items[0].space > Pt::ZERO, origin, run, shaper, frame)
                }
                LineItemContent::Word(_) => {
                    let mut words = Vec::with_capacity(items.len());
                    for item in items {
                        if let LineItemContent::Word(word) = std::mem::replace(
                            &mut item.content,
                            LineItemContent::Object(&InlineObject::Spacer),
                        ) {
                            words.push(PlacedWord {
                                x: item.x - x,
                                has_trailing_space: item.space > Pt::ZERO,
                                word,
                            });
                        }
                    }
                    frame.push(origin, FrameItem::Text(TextRun { size: run.size, color: run.color, words }));
                }
            }
            for (_, height) in
                [(run.is_underlined, -0.12), (run.is_struck, 0.28)].into_iter().filter(|rule| rule.0)
            {
                let rule = Shape::rect(Size::new(width, run.size * 0.05), run.color);
                frame.push(Point::new(x, origin.y - run.size * height), rule);
            }
        }
    }
}

/// Draws the glyphs of `word` as images, over space glyphs that carry its text for copying and search.
fn draw_color_word(
    word: &Word,
    has_trailing_space: bool,
    origin: Point,
    run: &RunStyle,
    shaper: &mut Shaper,
    frame: &mut Frame,
) {
    let mut text_layer = shape_text_run(" ", run, shaper);
    text_layer.words.retain(|placed_word| !placed_word.word.is_image);
    for placed_word in &mut text_layer.words {
        let spaces = Arc::make_mut(&mut placed_word.word);
        // A second space at the word's end gives the text its full width, so readers detect no column gap.
        let advance = (word.width - spaces.width).max(0.0);
        spaces.glyphs = spaces.glyphs.iter().flat_map(|&space| [Glyph { advance, ..space }, space]).collect();
        (spaces.text, spaces.width) = (word.text.clone(), spaces.width + advance);
        placed_word.has_trailing_space = has_trailing_space;
    }
    frame.push(origin, FrameItem::Text(text_layer));
    let mut images = Frame::new(frame.size).with_tag(Tag::new(StructureRole::Artifact, None));
    let mut x = origin.x;
    for glyph in &word.glyphs {
        if let Some(image) = word.font.render_glyph(glyph.id, run.color) {
            let (left, top) = (image.bounds.left() + glyph.x_offset, image.bounds.top() - glyph.y_offset);
            let size = Size::new(run.size * image.bounds.width(), run.size * image.bounds.height());
            images.push(
                Point::new(x + run.size * left, origin.y + run.size * top),
                FrameItem::Image(image.asset, size),
            );
        }
        x += run.size * glyph.advance;
    }
    frame.push(Point::ZERO, images);
}

/// Returns the start position and the total width of `items`.
fn measure_items(items: &[LineItem]) -> (Pt, Pt) {
    let (first, last) = (&items[0], &items[items.len() - 1]);
    (first.x, last.x + last.width - first.x)
}

fn shape_text_run(text: &str, run: &RunStyle, shaper: &mut Shaper) -> TextRun {
    let cache_id = shaper.get_cache_id(run.face);
    let mut x = Pt::ZERO;
    let words = shaper.shape_token(text, cache_id).iter().map(|part| {
        let placed_word = PlacedWord { x, has_trailing_space: false, word: part.word.clone() };
        x += run.size * part.word.width;
        placed_word
    });
    TextRun { size: run.size, color: run.color, words: words.collect() }
}

fn draw_object(
    object: &InlineObject,
    origin: Point,
    width: Pt,
    run: &RunStyle,
    shaper: &mut Shaper,
    frame: &mut Frame,
) {
    let rule_color = mix_colors(run.color, run.background, 0.5);
    match object {
        InlineObject::Frame(child, depth) => {
            frame.push(Point::new(origin.x, origin.y + *depth - child.size.height), child.clone())
        }
        InlineObject::Field(field, fixed_width) => {
            let (rule_y, height) = (origin.y + run.size * 0.18, run.size * 1.4);
            frame.push(Point::new(origin.x, rule_y), Shape::rect(Size::new(width, Pt(0.5)), rule_color));
            if !field.value.is_empty() {
                let mut value = shape_text_run(&field.value, run, shaper);
                let value_width: Pt =
                    value.words.iter().map(|placed_word| run.size * placed_word.word.width).sum();
                let indent = fixed_width.map_or(run.size * 0.25, |_| (width - value_width) / 2.0);
                let color_words: Vec<_> =
                    value.words.extract_if(.., |placed_word| placed_word.word.is_image).collect();
                frame.push(Point::new(origin.x + indent, origin.y), FrameItem::Text(value));
                for PlacedWord { x, word, .. } in color_words {
                    draw_color_word(
                        &word,
                        false,
                        Point::new(origin.x + indent + x, origin.y),
                        run,
                        shaper,
                        frame,
                    );
                }
            }
            let widget = Box::new(Widget::new(Control::Field(field.clone()), run.color));
            frame.push(
                Point::new(origin.x, rule_y - height),
                FrameItem::Widget(widget, Size::new(width, height)),
            );
        }
        InlineObject::Leader => {
            let inset = run.size * 0.35;
            let dots = Stroke { color: rule_color, width: Pt(0.5), dash_length: Pt(1.0) };
            frame.push(
                Point::new(origin.x + inset, origin.y - Pt(0.25)),
                Shape::line(Point::new(width - inset * 2.0, Pt::ZERO), dots),
            );
        }
        InlineObject::Mark(mark) => frame.push(Point::new(origin.x, Pt::ZERO), mark.clone()),
        InlineObject::PageReference(_) | InlineObject::Spacer => {}
    }
}
