//! Builds pages from flow items and the art that is anchored to them.

use std::collections::VecDeque;

use super::art::{ArtLayer, PageArtLayers};
use super::chapter_opener::ChapterOpener;
use super::column_breaks::get_max_height;
use super::page_plan::{PagePlanner, PageSpace, Reflow, Tier};
use super::{PageGeometry, PageLayouter};
use crate::document::{ImageFit, PagePosition};
use crate::finding::Finding;
use crate::style::{Element, Pt};
use crate::typeset::columns::{ColumnRegion, stack_items};
use crate::typeset::galley::FlowItem;
use crate::typeset::page_art::{ArtImage, PageArt};
use crate::typeset::{Frame, FrameItem, Point};

/// Two pieces of art share a page only if they leave this fraction of the text area's height.
const MIN_TEXT_HEIGHT_RATIO: f32 = 0.25;

/// The fractions of its height to which art may be cropped, in order, if the section then ends on its page.
const CROPPED_HEIGHT_RATIOS: [f32; 3] = [0.89, 0.78, 0.67];

/// A page whose number is not yet assigned.
#[derive(Default)]
pub(super) struct UnnumberedPage {
    /// The title of a chapter that starts on this page. It is positioned at the top of the page, above the text area.
    pub(super) opener: Option<Frame>,
    /// The content inside the margins.
    pub(super) text_area: Frame,
    pub(super) art: PageArtLayers,
    /// Whether the content is turned by a quarter, so that its top is at the left edge.
    pub(super) is_turned: bool,
    /// Whether it is the left page of a spread.
    pub(super) starts_spread: bool,
}

impl UnnumberedPage {
    /// Returns the distance from the top of `text_area` to the bottom of its content.
    pub(super) fn compute_used_height(&self) -> Pt {
        let get_bottom = |(position, item): &(Point, FrameItem)| {
            if let FrameItem::Frame(column) = item { position.y + column.size.height } else { position.y }
        };
        self.text_area.items.iter().map(get_bottom).fold(Pt::ZERO, Pt::max)
    }

    /// Iterates over the frames that contain text, in reading order.
    pub(super) fn iter_frames(&self) -> impl Iterator<Item = &Frame> {
        let [top, bottom] =
            [&self.art.top, &self.art.bottom].map(|layer| layer.as_ref().map(|layer| &layer.text));
        self.opener.iter().chain(top).chain([&self.text_area]).chain(bottom)
    }
}

/// Consumes the flow items of a section, one page at a time.
struct PageComposer<'c> {
    layouter: &'c PageLayouter<'c>,
    planner: PagePlanner<'c>,
    /// The art for the top or the bottom of a page that did not fit on the page of its anchor.
    waiting_art: VecDeque<PageArt>,
    pages: Vec<UnnumberedPage>,
}

impl PageLayouter<'_> {
    /// Breaks `items`, which include no floats, into pages of `geometry`.
    pub(super) fn break_into_pages(
        &self,
        items: Vec<FlowItem>,
        opener: Option<ChapterOpener>,
        geometry: &PageGeometry,
        findings: &mut Vec<Finding>,
    ) -> Vec<UnnumberedPage> {
        self.compose_pages(items, opener, geometry, &mut |_, _, _| None, findings)
    }

    /// Breaks `items` into pages of `geometry`, and calls `reflow` to move their floats.
    pub(super) fn compose_pages<'c>(
        &'c self,
        items: Vec<FlowItem>,
        mut opener: Option<ChapterOpener>,
        geometry: &'c PageGeometry,
        reflow: &'c mut Reflow<'c>,
        findings: &mut Vec<Finding>,
    ) -> Vec<UnnumberedPage> {
        let has_art = items.iter().any(|item| !item.art.is_empty());
        let planner =
            PagePlanner { geometry, line_height: self.style.line_height(), items, start: 0, reflow };
        let mut composer =
            PageComposer { layouter: self, planner, waiting_art: VecDeque::new(), pages: Vec::new() };
        while composer.planner.start < composer.planner.items.len()
            || opener.is_some()
            || !composer.waiting_art.is_empty()
        {
            composer.add_page(opener.take(), has_art, findings);
        }
        composer.pages
    }
}

impl PageComposer<'_> {
    /// Adds the next page of text, and the pages of art that are anchored to it.
    fn add_page(&mut self, opener: Option<ChapterOpener>, has_art: bool, findings: &mut Vec<Finding>) {
        let geometry = self.planner.geometry;
        let top = opener.as_ref().map_or(Pt::ZERO, |opener| opener.occupied_height);
        let space = PageSpace { top, bottom: geometry.text_area_size().height, has_opener: opener.is_some() };
        let mut art = PageArtLayers::default();
        if has_art {
            self.select_art(&mut art, space);
        }
        let (start, tiers) = (self.planner.start, self.planner.plan_page(art.reduce_space(space)));
        let end = tiers.last().map_or(start, Tier::end);
        let mut following_pages = Vec::new();
        for (index, item) in self.planner.items[start..end].iter_mut().enumerate().filter(|_| has_art) {
            for page_art in std::mem::take(&mut item.art) {
                match page_art.position {
                    PagePosition::Top | PagePosition::Bottom => self.waiting_art.push_back(page_art),
                    _ if index == 0 && page_art.is_before_item && opener.is_none() => {
                        self.pages.extend(self.layouter.layout_art_pages(page_art));
                    }
                    _ => following_pages.extend(self.layouter.layout_art_pages(page_art)),
                }
            }
        }
        let text_area = self.stack_tiers(&tiers, findings);
        let mut is_empty = opener.is_none() && art.top.is_none() && art.bottom.is_none();
        text_area.for_each_item(&mut |item| is_empty &= matches!(item, FrameItem::Frame(_)));
        if !is_empty {
            let opener = opener.map(|opener| opener.frame);
            self.pages.push(UnnumberedPage { opener, text_area, art, ..UnnumberedPage::default() });
        }
        self.pages.append(&mut following_pages);
    }

    /// Selects the art for the top and the bottom of the next page: what is waiting, and then what leaves room for its
    /// own anchor.
    fn select_art(&mut self, layers: &mut PageArtLayers, space: PageSpace) {
        while let Some(layer) = self.waiting_art.front().and_then(|art| self.try_art(art, layers, space)) {
            let Some(art) = self.waiting_art.pop_front() else { break };
            *layers.get_slot(art.position) = Some(layer);
        }
        let mut end = self.find_page_end(layers, space);
        let mut index = self.planner.start;
        // Art before the first item belongs on this page even if that item then does not fit.
        while index < end.max(self.planner.start + 1).min(self.planner.items.len()) {
            for art in std::mem::take(&mut self.planner.items[index].art) {
                let is_first = index == self.planner.start && art.is_before_item;
                if let Some(layer) = self.try_art(&art, layers, space) {
                    *layers.get_slot(art.position) = Some(layer);
                    let new_end = self.find_page_end(layers, space);
                    // `end` is where the page ends without this art.
                    if new_end < end && end == self.planner.items.len() && self.crop_art(&art, layers, space)
                    {
                        continue;
                    }
                    if is_first || index < new_end {
                        end = new_end;
                        continue;
                    }
                    *layers.get_slot(art.position) = None;
                }
                self.planner.items[index].art.push(art);
            }
            index += 1;
        }
    }

    /// Returns the index of the first item after a page that has `layers`.
    fn find_page_end(&self, layers: &PageArtLayers, space: PageSpace) -> usize {
        let planner = &self.planner;
        planner
            .preview_page(layers.reduce_space(space), planner.items.len())
            .last()
            .map_or(planner.start, Tier::end)
    }

    /// Reduces the height of `art`, which is in `layers`, if the rest of the section then fits the page. Returns whether
    /// it does.
    fn crop_art(&self, art: &PageArt, layers: &mut PageArtLayers, space: PageSpace) -> bool {
        let can_crop =
            |image: &&ArtImage| image.height.is_none() && image.fit.is_none_or(|fit| fit == ImageFit::Cover);
        let Some(image) = art.image.as_ref().filter(can_crop) else { return false };
        let Some(original) = layers.get_slot(art.position).take() else { return false };
        for ratio in CROPPED_HEIGHT_RATIOS {
            let image = Some(ArtImage { height: Some(original.band_height * ratio), ..image.clone() });
            *layers.get_slot(art.position) =
                Some(self.layouter.layout_band(&PageArt { image, ..art.clone() }, space));
            if self.find_page_end(layers, space) == self.planner.items.len() {
                return true;
            }
        }
        *layers.get_slot(art.position) = Some(original);
        false
    }

    /// Lays out `art` for the top or the bottom of a page that has `layers`, if there is room.
    fn try_art(&self, art: &PageArt, layers: &mut PageArtLayers, space: PageSpace) -> Option<ArtLayer> {
        if !matches!(art.position, PagePosition::Top | PagePosition::Bottom)
            || layers.get_slot(art.position).is_some()
        {
            return None;
        }
        let layer = self.layouter.layout_band(art, space);
        let is_alone = layers.top.is_none() && layers.bottom.is_none() && !space.has_opener;
        let free_space = layers.reduce_space(space);
        let text_height = free_space.bottom - free_space.top - layer.occupied_height;
        let min_text_height = if art.position == PagePosition::Top && space.has_opener {
            Pt::ZERO
        } else {
            space.bottom * MIN_TEXT_HEIGHT_RATIO
        };
        (is_alone || text_height >= min_text_height).then_some(layer)
    }

    /// Moves the items of `tiers` into a frame for the text area.
    fn stack_tiers(&mut self, tiers: &[Tier], findings: &mut Vec<Finding>) -> Frame {
        let PagePlanner { geometry, items, start, .. } = &mut self.planner;
        let PageLayouter { typesetter, style, .. } = self.layouter;
        let mut page = Frame::new(geometry.text_area_size());
        for (tier_index, tier) in tiers.iter().enumerate() {
            let available_height = tier.space.height;
            let used_height = if tier.is_complete { get_max_height(&tier.breaks) } else { available_height };
            let width = if tier.space.column_count == 1 { page.size.width } else { geometry.column_width() };
            for (index, column_break) in
                tier.breaks.iter().enumerate().filter(|(_, column_break)| column_break.item_count > 0)
            {
                if column_break.used_height > available_height + Pt(0.05) {
                    findings.push(items[*start].create_overflow_finding(available_height));
                }
                let column_items: Vec<_> =
                    items[*start..][..column_break.item_count].iter_mut().map(std::mem::take).collect();
                *start += column_break.item_count;
                let has_notes = column_items.iter().any(|item| item.footnotes.is_some());
                let column = ColumnRegion {
                    width,
                    height: if has_notes && tier_index + 1 == tiers.len() {
                        available_height
                    } else {
                        used_height
                    },
                    inset: column_break.clearance,
                    footnote_rule_color: has_notes
                        .then(|| typesetter.compute_element_text(Element::Footnote, style).color),
                    is_flush_bottom: !(tier.is_complete && has_notes
                        || column_break.break_penalty.is_forced()),
                };
                let x = (width + geometry.gutter_width()) * index as f32;
                page.push(Point::new(x, tier.y), stack_items(column_items, column));
            }
        }
        page
    }
}
