//! Finds the largest font size at which blocks fit, and splits them into parts if none does.

use crate::document::Block;
use crate::finding::Finding;
use crate::source::Span;
use crate::source::limits::MAX_CARD_PARTS;
use crate::style::Pt;
use crate::typeset::{Frame, Galley, OVERFLOW, Size, TextStyle, Typesetter};

/// The search granularity. Smaller differences are not visible.
const FONT_SIZE_STEP: Pt = Pt(0.25);

/// The expected fill ratio of a continued card's parts, since a break rarely falls at the very bottom.
const EXPECTED_FILL_RATIO: f32 = 0.94;

/// The number of heights that are tried, from the mean up to the full height, to balance the columns of a page.
const BALANCING_STEP_COUNT: usize = 24;

/// The text area of a card and of its continuation cards, or the columns of a handout's pages.
#[derive(Debug, Clone, Copy)]
pub(super) struct CardTextArea {
    pub(super) width: Pt,
    pub(super) first_height: Pt,
    pub(super) continuation_height: Pt,
    /// The number of parts on a page. Those of the first page have `first_height`.
    pub(super) column_count: usize,
    /// Whether the columns of the last page are shortened to about the same height.
    pub(super) is_balanced: bool,
}

impl CardTextArea {
    /// Creates an area in which every part has `size`.
    pub(super) fn new(Size { width, height }: Size) -> Self {
        Self { width, first_height: height, continuation_height: height, column_count: 1, is_balanced: false }
    }

    fn compute_total_height(&self, part_count: usize) -> Pt {
        let first_count = self.column_count.min(part_count);
        (self.first_height * first_count as f32
            + self.continuation_height * (part_count - first_count) as f32)
            .max(Pt(1.0))
    }
}

/// Fits `blocks` into `text_area`. `style` specifies the maximum and the minimum font size.
pub(super) struct TextFitter<'a> {
    pub(super) typesetter: &'a Typesetter<'a>,
    pub(super) blocks: &'a [Block],
    pub(super) style: TextStyle,
    pub(super) text_area: CardTextArea,
}

/// Blocks laid out at one font size and split into parts.
pub(super) struct FitResult {
    /// Never empty.
    pub(super) parts: Vec<Frame>,
    /// Whether `parts` contains all the content. False if that would exceed the part limit.
    pub(super) is_complete: bool,
    /// The selected font size.
    pub(super) font_size: Pt,
    /// The height of the content before splitting.
    pub(super) height: Pt,
    pub(super) findings: Vec<Finding>,
}

impl TextFitter<'_> {
    /// Fits at the largest font size that needs at most `max_part_count` parts, or else at the minimum size.
    pub(super) fn fit_within(&self, max_part_count: usize) -> FitResult {
        self.search_font_size(self.style.size, max_part_count)
    }

    /// Fits in one part if possible. Otherwise uses the part count needed at the minimum font size, with the largest
    /// size that fits that count, to avoid a nearly empty last card.
    pub(super) fn fit_fewest_parts(&self) -> FitResult {
        let initial_result = self.fit_within(1);
        let part_count = initial_result.parts.len();
        let height_ratio = self.text_area.compute_total_height(part_count) * EXPECTED_FILL_RATIO
            / initial_result.height.max(Pt(1.0));
        let larger_size = (FONT_SIZE_STEP
            * (self.style.min_size * height_ratio.sqrt() / FONT_SIZE_STEP).floor())
        .min(self.style.size);
        if part_count > 1 && larger_size > self.style.min_size {
            self.search_font_size(larger_size, part_count)
        } else {
            initial_result
        }
    }

    fn search_font_size(&self, mut font_size: Pt, max_part_count: usize) -> FitResult {
        loop {
            let style = TextStyle { size: font_size, ..self.style };
            let region = Size::new(
                self.text_area.width,
                self.text_area.first_height.min(self.text_area.continuation_height),
            );
            let galley = self.typesetter.layout_blocks(self.blocks, &style, region);
            let fill_ratio = galley.height() / self.text_area.compute_total_height(max_part_count);
            if font_size <= style.min_size {
                return self.split_into_parts(galley, font_size);
            }
            if fill_ratio <= 1.0 && !galley.is_cramped {
                let result = self.split_into_parts(galley, font_size);
                if result.parts.len() <= max_part_count
                    && result.findings.iter().all(|finding| finding.code != &OVERFLOW)
                {
                    return result;
                }
            }
            // Text height decreases at most quadratically with font size, so this step skips no size that fits.
            let estimated_size =
                FONT_SIZE_STEP * (font_size / fill_ratio.max(0.01).sqrt() / FONT_SIZE_STEP).ceil();
            font_size = estimated_size.min(font_size - FONT_SIZE_STEP).max(style.min_size);
        }
    }

    fn split_into_parts(&self, mut galley: Galley, font_size: Pt) -> FitResult {
        let CardTextArea { first_height, continuation_height, column_count, is_balanced, .. } =
            self.text_area;
        let height = galley.height();
        let mut parts = Vec::new();
        while parts.is_empty() || !galley.is_empty() && parts.len() < MAX_CARD_PARTS {
            let mut column_height = if parts.is_empty() { first_height } else { continuation_height };
            if is_balanced && column_count > 1 {
                column_height = self.find_balanced_height(&galley, column_height);
            }
            parts.append(&mut take_page(&mut galley, column_height, column_count));
        }
        FitResult { parts, is_complete: galley.is_empty(), font_size, height, findings: galley.findings }
    }

    /// Returns the least height up to `max_height` at which one page holds all of `galley`, else `max_height`.
    fn find_balanced_height(&self, galley: &Galley, max_height: Pt) -> Pt {
        let column_count = self.text_area.column_count;
        let mean_height = galley.height() / column_count as f32;
        if mean_height >= max_height || galley.has_fill() {
            return max_height;
        }
        let step = ((max_height - mean_height) / BALANCING_STEP_COUNT as f32).min(self.style.line_height());
        let holds_all = |height: &Pt| {
            let mut trial = galley.clone();
            take_page(&mut trial, *height, column_count);
            trial.is_empty() && trial.findings.len() == galley.findings.len()
        };
        (1..BALANCING_STEP_COUNT)
            .map(|index| mean_height + step * index as f32)
            .find(holds_all)
            .unwrap_or(max_height)
    }
}

/// Removes the columns of one page from `galley`. Those after a forced page break are empty.
fn take_page(galley: &mut Galley, height: Pt, column_count: usize) -> Vec<Frame> {
    let mut columns = vec![galley.take_frame(height)];
    while columns.len() < column_count && !galley.is_empty() {
        columns.push(if galley.starts_with_page_break() {
            Frame::default()
        } else {
            galley.take_frame(height)
        });
    }
    columns
}

/// Appends the findings of `fit_result` to `findings`, adding `name` to overflow findings, and returns its parts.
pub(super) fn report_fit_findings(
    fit_result: FitResult,
    name: &str,
    span: Span,
    findings: &mut Vec<Finding>,
) -> Vec<Frame> {
    findings.extend(fit_result.findings.into_iter().map(|finding| match finding.code == &OVERFLOW {
        true => finding.with_related_span(span, format!("on `{name}`")),
        false => finding,
    }));
    if !fit_result.is_complete {
        let message = format!("`{name}` exceeds the limit of {MAX_CARD_PARTS} cards or pages");
        findings.push(OVERFLOW.create_finding(span, message).with_help("split it into several entries"));
    }
    fit_result.parts
}
