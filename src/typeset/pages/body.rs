//! Lays out a section, with its footnotes, as pages.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::PageLayouter;
use super::art::turn_frame;
use super::batches::{Batch, split_into_batches};
use super::chapter_opener::ChapterOpener;
use super::compose::UnnumberedPage;
use super::sections::{BlockSequence, BookSection};
use crate::document::{AnchorLocation, Block, BlockKind};
use crate::finding::Finding;
use crate::source::Span;
use crate::style::{Element, Pt};
use crate::typeset::blocks::{Area, BlockFlow};
use crate::typeset::columns::{ColumnRegion, stack_items};
use crate::typeset::galley::{BreakPenalty, FlowItem, compute_total_height};
use crate::typeset::{Frame, FrameMark, StructureRole, TextStyle};

/// The footnotes of a section that wait for a flow item, and those that have one.
#[derive(Default)]
struct FootnoteQueue {
    pending_numbers: Vec<usize>,
    /// The index of the batch that first references each footnote.
    batch_indices: FxHashMap<usize, usize>,
    /// The footnotes that the current layout of a batch has queued.
    queued_numbers: FxHashSet<usize>,
    /// The footnotes that the chapter's title references.
    opener_numbers: Vec<usize>,
}

impl FootnoteQueue {
    fn start_batch(&mut self, batch_index: usize) {
        self.queued_numbers.clear();
        if batch_index == 0 {
            self.opener_numbers.clone().into_iter().for_each(|number| self.queue_number(number, 0));
        }
    }

    fn queue_references(&mut self, frame: &Frame, batch_index: usize) {
        frame.for_each_mark(&mut |mark| {
            if let FrameMark::Footnote(number) = *mark {
                self.queue_number(number, batch_index);
            }
        });
    }

    fn queue_number(&mut self, number: usize, batch_index: usize) {
        if *self.batch_indices.entry(number).or_insert(batch_index) == batch_index
            && self.queued_numbers.insert(number)
        {
            self.pending_numbers.push(number);
        }
    }
}

impl PageLayouter<'_> {
    /// Lays out `section` as pages. If its last page has only a few lines, retries with smaller gaps to eliminate
    /// that page.
    pub(super) fn layout_section(&self, section: &BookSection) -> (Vec<UnnumberedPage>, Vec<Finding>) {
        let default_layout = self.layout_with_spacing(section, 1.0);
        let has_short_last_page = |pages: &[UnnumberedPage]| {
            (2..=12).contains(&pages.len())
                && !pages[pages.len() - 1].art.covers_page
                && pages[pages.len() - 1].compute_used_height() < self.geometry.text_area_size().height * 0.12
        };
        let compact_layout =
            has_short_last_page(&default_layout.0).then(|| self.layout_with_spacing(section, 0.65));
        compact_layout
            .filter(|compact_layout| compact_layout.0.len() < default_layout.0.len())
            .unwrap_or(default_layout)
    }

    /// Lays out `section` as pages, with the gaps between blocks multiplied by `gap_scale`.
    fn layout_with_spacing(
        &self,
        section: &BookSection,
        gap_scale: f32,
    ) -> (Vec<UnnumberedPage>, Vec<Finding>) {
        let mut findings = Vec::new();
        let first_sequence = section.sequences.first().filter(|_| section.has_opener);
        let title =
            first_sequence.and_then(|sequence| match sequence.blocks.first().map(|block| &block.kind) {
                Some(BlockKind::Heading(heading)) => Some((sequence, heading)),
                _ => None,
            });
        let mut opener = title.map(|(sequence, heading)| {
            let mut flow = self.create_flow(sequence, true);
            flow.span = sequence.blocks[0].span;
            self.layout_opener(flow, heading, section.part.as_ref(), &mut findings)
        });

        let sequences = section.sequences.iter().enumerate();
        let batches: Vec<_> = sequences
            .flat_map(|(index, sequence)| split_into_batches(sequence, index == 0 && opener.is_some()))
            .collect();
        let mut footnotes = FootnoteQueue::default();
        if let Some(opener) = &opener {
            footnotes.queue_references(&opener.frame, 0);
            footnotes.opener_numbers = std::mem::take(&mut footnotes.pending_numbers);
        }
        let mut pages = Vec::new();
        if batches.first().is_none_or(|batch| batch.is_landscape) {
            pages = self.break_into_pages(Vec::new(), opener.take(), &self.geometry, &mut findings);
        }
        let landscape_layouter = {
            let geometry = self.geometry.to_landscape();
            PageLayouter {
                geometry,
                style: TextStyle { viewport: geometry.trim, ..self.style },
                ..self.clone()
            }
        };
        let mut first_index = 0;
        for run in batches.chunk_by(|a, b| a.is_landscape == b.is_landscape) {
            let layouter = if run[0].is_landscape { &landscape_layouter } else { self };
            let run_pages = layouter.layout_batches(
                run,
                first_index,
                opener.take(),
                gap_scale,
                &mut footnotes,
                &mut findings,
            );
            pages.extend(run_pages.into_iter().map(|page| match layouter.geometry.is_turned {
                true => UnnumberedPage { text_area: turn_frame(page.text_area), is_turned: true, ..page },
                false => page,
            }));
            first_index += run.len();
        }
        (pages, findings)
    }

    /// Lays out `batches` as pages. `first_index` is the index of the first in its section.
    fn layout_batches(
        &self,
        batches: &[Batch],
        first_index: usize,
        opener: Option<ChapterOpener>,
        gap_scale: f32,
        footnotes: &mut FootnoteQueue,
        findings: &mut Vec<Finding>,
    ) -> Vec<UnnumberedPage> {
        let mut finish_items = |items: Vec<FlowItem>, index: usize, findings: &mut Vec<Finding>| {
            let mut items = self.attach_footnotes(
                items,
                batches[index].sequence,
                first_index + index,
                footnotes,
                findings,
            );
            for item in &mut items {
                item.batch_index = index as u32;
                // The space beside a float is as tall as the float.
                item.gap = item.gap * if item.float_overhang > Pt::ZERO { 1.0 } else { gap_scale };
            }
            items
        };
        let layouts: Vec<_> = batches.par_iter().map(|batch| self.layout_batch(batch, &[])).collect();
        let mut items = Vec::with_capacity(layouts.iter().map(|layout| layout.items.len()).sum());
        let mut pending_penalty = BreakPenalty::Zero;
        for (index, mut layout) in layouts.into_iter().enumerate() {
            findings.append(&mut layout.findings);
            if let Some(first_item) = layout.items.first_mut() {
                if pending_penalty == BreakPenalty::Max {
                    first_item.gap = first_item.gap.min(self.style.paragraph_gap());
                }
                first_item.break_penalty = first_item.break_penalty.max(std::mem::take(&mut pending_penalty));
            }
            pending_penalty = pending_penalty.max(layout.trailing_penalty);
            items.append(&mut finish_items(layout.items, index, findings));
        }
        let mut float_delays = FxHashMap::<u32, Vec<(u32, Pt)>>::default();
        let mut reflow = |batch_index: u32, float_index: u32, delay: Pt| {
            let accepted_delays = float_delays.entry(batch_index).or_default();
            let earlier_delays = accepted_delays.iter().copied().filter(|delay| delay.0 < float_index);
            let delays: Vec<_> = earlier_delays.chain([(float_index, delay)]).collect();
            let layout = self.layout_batch(&batches[batch_index as usize], &delays);
            if layout.stranded_float_indices.contains(&float_index) {
                return None;
            }
            // The findings were reported for the first layout.
            let mut items = finish_items(layout.items, batch_index as usize, &mut Vec::new());
            let anchor_index = items.iter().position(|item| item.float_index == Some(float_index))?;
            *accepted_delays = delays;
            Some(items.split_off(anchor_index))
        };
        self.compose_pages(items, opener, &self.geometry, &mut reflow, findings)
    }

    /// Creates a flow for the blocks of `sequence`.
    pub(super) fn create_flow(&self, sequence: &BlockSequence, is_sequence_start: bool) -> BlockFlow<'_> {
        let mut flow = BlockFlow::new(self.typesetter, self.geometry.text_area_size().height);
        (flow.chapter, flow.first_footnote_number, flow.heading_level_offset) =
            (Some(sequence.chapter_index), sequence.first_footnote_number, sequence.heading_level_offset);
        if is_sequence_start && sequence.is_chapter_start {
            flow.push_mark(FrameMark::Anchor(AnchorLocation {
                chapter: sequence.chapter_index,
                anchor: "".into(),
            }));
        }
        flow
    }

    /// Attaches each footnote to the first item of `batch` that references it. Footnotes taller than 35% of the text
    /// area are inserted after the paragraph instead.
    fn attach_footnotes(
        &self,
        batch: Vec<FlowItem>,
        sequence: &BlockSequence,
        batch_index: usize,
        queue: &mut FootnoteQueue,
        findings: &mut Vec<Finding>,
    ) -> Vec<FlowItem> {
        if self.typesetter.book.chapters[sequence.chapter_index].footnotes.is_empty() {
            return batch;
        }
        queue.start_batch(batch_index);
        let (mut items, mut inline_footnote_items) = (Vec::with_capacity(batch.len()), Vec::new());
        for mut item in batch {
            if item.gap > Pt::ZERO && !item.break_penalty.is_kept() && item.float_overhang == Pt::ZERO {
                items.append(&mut inline_footnote_items);
            }
            let art_frames = item.art.iter().filter_map(|art| art.text.as_ref());
            std::iter::once(&item.frame)
                .chain(art_frames)
                .for_each(|frame| queue.queue_references(frame, batch_index));
            let width = if item.is_full_width {
                self.geometry.text_area_size().width
            } else {
                self.geometry.column_width()
            };
            let mut footnote_items = Vec::new();
            while !queue.pending_numbers.is_empty() {
                let note_items =
                    self.layout_footnote(queue.pending_numbers.remove(0), sequence, width, findings);
                note_items.iter().for_each(|item| queue.queue_references(&item.frame, batch_index));
                footnote_items.extend(note_items);
            }
            if compute_total_height(&footnote_items) > self.geometry.text_area_size().height * 0.35 {
                inline_footnote_items.extend(
                    footnote_items
                        .into_iter()
                        .map(|note_item| FlowItem { is_full_width: item.is_full_width, ..note_item }),
                );
            } else if !footnote_items.is_empty() {
                item.footnotes = Some(Box::new(stack_items(
                    footnote_items,
                    ColumnRegion { width, ..ColumnRegion::default() },
                )));
            }
            items.push(item);
        }
        items.append(&mut inline_footnote_items);
        items
    }

    fn layout_footnote(
        &self,
        footnote_number: usize,
        sequence: &BlockSequence,
        width: Pt,
        findings: &mut Vec<Finding>,
    ) -> Vec<FlowItem> {
        let footnotes = &self.typesetter.book.chapters[sequence.chapter_index].footnotes;
        let blocks =
            footnotes.get(footnote_number - sequence.first_footnote_number).map_or(&[][..], Vec::as_slice);
        let style = TextStyle {
            is_compact: true,
            ..self.typesetter.compute_element_text(Element::Footnote, &self.style)
        };
        let area = Area { is_tight: true, ..Area::new(width, style).with_role(StructureRole::Note) };
        let mut flow = self.create_flow(sequence, false);
        let (first_paragraph, rest) = match blocks {
            [Block { kind: BlockKind::Paragraph(inlines), span }, rest @ ..] => {
                flow.span = *span;
                (&inlines[..], rest)
            }
            _ => (&[][..], blocks),
        };

        flow.layout_lines(&area.with_role(StructureRole::Paragraph), |builder| {
            builder.push_footnote_number(&footnote_number.to_string());
            builder.push_text("\u{a0}", Span::DETACHED);
            builder.push_inlines(first_paragraph);
        });
        flow.layout_blocks(rest, &area);
        flow.clear_floats(None);
        // Only the floats of a batch can be delayed.
        flow.items.iter_mut().for_each(|item| item.float_index = None);
        findings.append(&mut flow.findings);
        flow.items
    }
}
