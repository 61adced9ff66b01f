//! Paragraphs and code.

use super::float_context::Exclusion;
use super::{Area, BlockFlow};
use crate::document::{Align, AnchorLocation, Inline, InlineKind, Side, Style, to_plain_text};
use crate::style::{Element, Pt};
use crate::typeset::galley::BreakPenalty;
use crate::typeset::{FrameMark, StructureRole, TextStyle};

/// Text of up to this length has too few lines to benefit from justification.
pub(super) const MAX_SHORT_TEXT_LEN: usize = 110;

impl BlockFlow<'_> {
    pub(super) fn layout_paragraph(&mut self, inlines: &[Inline], area: &Area) {
        if inlines.iter().all(|inline| matches!(inline.kind, InlineKind::Anchor(_))) {
            for inline in inlines {
                if let (InlineKind::Anchor(anchor), Some(chapter)) = (&inline.kind, self.chapter) {
                    self.push_mark(FrameMark::Anchor(AnchorLocation { chapter, anchor: anchor.clone() }));
                }
            }
            return;
        }
        let gap = if area.is_tight { area.style.size * 0.12 } else { area.style.paragraph_gap() };
        // Consecutive fields such as "**Range:** 60 feet" are spaced as one block, even as separate paragraphs.
        let is_field = is_field(inlines);
        if is_field && self.pending.follows_field {
            self.set_fixed_gap(area.style.size * 0.1);
            self.raise_break_penalty(BreakPenalty::Medium);
        }
        self.request_gap(gap);
        let is_justified = area.style.is_justified && !is_field;
        let area = Area {
            style: TextStyle { is_justified, ..area.style },
            ..area.with_role(StructureRole::Paragraph)
        };
        // A line that is all in one style, such as a tagline, is not running text.
        let is_running_text = !is_field && !matches!(inlines, [Inline { kind: InlineKind::Styled(..), .. }]);
        if is_running_text && self.drop_cap_line_count > 0 {
            self.layout_with_drop_cap(inlines, &area);
        } else {
            let is_indented =
                self.pending.follows_paragraph && is_running_text && area.style.align == Align::Left;
            let paragraph = self.build_paragraph(&area, |builder| builder.push_inlines(inlines));
            self.push_paragraph(
                paragraph,
                area.style.size * if is_indented { area.style.indent } else { 0.0 },
                &area,
            );
        }
        self.request_gap(gap);
        (self.pending.follows_field, self.pending.follows_paragraph) =
            (is_field, is_running_text && area.list_depth == 0);
    }

    fn layout_with_drop_cap(&mut self, inlines: &[Inline], area: &Area) {
        let line_count = std::mem::take(&mut self.drop_cap_line_count);
        let style = self.compute_style(Element::DropCap, area);
        let has_room = area.style.align == Align::Left && !self.floats.has_float_on(Side::Left);
        let mut extent = None;
        let paragraph = self.build_paragraph(area, |builder| {
            builder.push_inlines(inlines);
            extent = has_room
                .then(|| builder.enlarge_initial(&style.text, line_count, style.margin.right))
                .flatten();
        });
        if let Some(extent) = extent {
            let line_height = area.style.line_height();
            let height = line_height * extent.line_count as f32 + paragraph.compute_extra_height();
            let exclusion = Exclusion {
                side: Side::Left,
                x: area.x,
                width: extent.width,
                height,
                gap: Pt::ZERO,
                contour: None,
            };
            self.floats.add_exclusion(exclusion, self.pending.gap + line_height);
        }
        self.push_paragraph(paragraph, Pt::ZERO, area);
    }

    pub(super) fn layout_code(&mut self, code: &str, area: &Area) {
        // A monospace character is about 0.6 em wide. Slight shrinking is preferred to wrapping.
        const MIN_SCALE: f32 = 0.68 / 0.84;
        let max_line_len = code.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f32;
        let mut style = self.compute_style(Element::CodeBlock, area);
        let line_width = style.text.size * (0.6 * max_line_len.max(1.0));
        let fit_scale = (area.width - style.padding.left - style.padding.right) / line_width;
        style.text = style.text.with_scale(fit_scale.clamp(MIN_SCALE, 1.0));
        let span = self.span;
        self.layout_spaced_box(&style, Pt::ZERO, &area.with_role(StructureRole::Code), |flow, area| {
            let lines: Vec<_> = code.trim_end().lines().collect();
            for (index, line) in lines.iter().enumerate() {
                flow.raise_break_penalty(if index == 1 || index + 1 == lines.len() {
                    BreakPenalty::Max
                } else {
                    BreakPenalty::Low
                });
                flow.layout_lines(area, |builder| builder.push_verbatim(line, span));
            }
        });
    }
}

/// Whether a paragraph is a bold label with a colon, and a short value.
fn is_field(inlines: &[Inline]) -> bool {
    let [Inline { kind: InlineKind::Styled(Style::Strong, label), .. }, value @ ..] = inlines else {
        return false;
    };
    let starts_with_colon = matches!(value.first().map(|inline| &inline.kind), Some(InlineKind::Text(text)) if text.starts_with(':'));
    !value.is_empty()
        && (starts_with_colon || to_plain_text(label).trim_end().ends_with(':'))
        && to_plain_text(value).len() <= MAX_SHORT_TEXT_LEN
}

/// Whether a paragraph above a table is its caption: it is entirely bold, or starts with `Table:`.
pub(super) fn is_caption(inlines: &[Inline]) -> bool {
    let is_bold = matches!(inlines, [Inline { kind: InlineKind::Styled(Style::Strong, _), .. }]);
    let text = to_plain_text(inlines);
    text.len() < 80 && (is_bold && !text.ends_with('.') || text.starts_with("Table:"))
}
