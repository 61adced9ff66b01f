//! Lays out the band at the top of a card.

use super::card_face::BandFill;
use super::content::FaceContent;
use super::fit::{CardTextArea, TextFitter};
use crate::document::{Block, BlockKind, Group, GroupKind, Inline, InlineKind, Style, StyleOverrides};
use crate::finding::Finding;
use crate::style::{BackgroundLayer, Color, Element, Pt, Sides};
use crate::typeset::{Frame, Point, Size, TextStyle, Typesetter};

/// The maximum fraction of the card height that a band can occupy and still be treated as the title.
const MAX_HEIGHT_RATIO: f32 = 0.5;

/// How far the band starts above the text area, in ems of the minimum font size. Its padding and the space above its
/// glyphs can overlap the safe margin.
const TOP_OVERLAP: f32 = 0.4;

/// How far the fill extends below the band, in ems, to balance the space above it.
const FILL_EXTENSION: f32 = 0.15;

/// A laid-out title band.
pub(super) struct TitleBand {
    pub(super) frame: Frame,
    pub(super) position: Point,
    fill: Option<Color>,
    /// The y coordinate of the band's bottom edge.
    pub(super) bottom: Pt,
}

impl TitleBand {
    pub(super) fn to_fill(&self) -> Option<BandFill> {
        self.fill.map(|color| BandFill { color, height: self.bottom, item_index: 0 })
    }
}

pub(super) struct TitleLayouter<'a> {
    pub(super) typesetter: &'a Typesetter<'a>,
    pub(super) card_size: Size,
    /// From the edges of the card to its text.
    pub(super) insets: Sides<Pt>,
    /// Whether a band may extend to the edges of the card, which it may not across a border.
    pub(super) can_reach_edges: bool,
}

impl TitleLayouter<'_> {
    /// Returns the style of the text in `band`, and the colour with which the band extends to the edges of the card.
    pub(super) fn compute_band_colors(&self, band: &Group, style: &TextStyle) -> (TextStyle, Option<Color>) {
        let base = self.typesetter.get_style(Element::Band, style);
        let properties = self.typesetter.merge_classes(base, &band.style_overrides, style);
        let parent_style = style.with_overrides(&band.style_overrides);
        let text = self.typesetter.compute_text_style(&properties, &parent_style, self.card_size.width);
        // A gradient, an image or a border would show the edges of the band inside the fill.
        let is_solid = matches!(properties.background.as_deref(), Some([BackgroundLayer::Color(_)]));
        (text, (is_solid && self.can_reach_edges && !properties.has_border()).then_some(text.background))
    }

    /// Lays out `band` at the top of a card, with its text aligned to the body text. Returns `None` if it exceeds
    /// `MAX_HEIGHT_RATIO`.
    pub(super) fn layout_title(
        &self,
        band: &[Block],
        style: TextStyle,
        findings: &mut Vec<Finding>,
    ) -> Option<TitleBand> {
        let (typesetter, insets, group) = (self.typesetter, self.insets, as_band(band.first()?)?);
        let (_, fill) = self.compute_band_colors(group, &style);
        let parent_style = style.with_overrides(&group.style_overrides);
        let band_style = typesetter.compute_element_style(Element::Band, &parent_style, self.card_size.width);
        let is_inset = fill.is_none() && (band_style.decoration.has_background() || !self.can_reach_edges);
        let overhang = if is_inset { Pt::ZERO } else { band_style.padding.left };
        let width = self.card_size.width - insets.left - insets.right + overhang * 2.0;
        let text_area =
            CardTextArea::new(Size::new(width, self.card_size.height * MAX_HEIGHT_RATIO - insets.top));
        // A title is larger than the body text, so a title-only band can use a proportionally lower minimum size.
        let title_scale = typesetter.compute_element_text(Element::BandTitle, &style).size / style.size;
        let min_size =
            if group.blocks.is_empty() { style.min_size / title_scale.max(1.0) } else { style.min_size };
        let fitter =
            TextFitter { typesetter, blocks: band, style: TextStyle { min_size, ..style }, text_area };
        let mut fit_result = fitter.fit_within(1);
        if fit_result.font_size < style.size {
            // `overhang` depends on the font size, so lay out again at the reduced size.
            return self.layout_title(band, TextStyle { size: fit_result.font_size, ..style }, findings);
        }
        let frame = fit_result.parts.pop().filter(|_| fit_result.parts.is_empty())?;
        findings.append(&mut fit_result.findings);
        let top_overlap = if is_inset { Pt::ZERO } else { style.min_size * TOP_OVERLAP };
        let position = Point::new(insets.left - overhang, insets.top - top_overlap);
        let bottom = position.y + frame.size.height + fill.map_or(Pt::ZERO, |_| style.size * FILL_EXTENSION);
        Some(TitleBand { frame, position, fill, bottom })
    }

    /// Lays out the title of a continuation face, in the colour of the first face's `band`.
    pub(super) fn layout_continuation(
        &self,
        FaceContent { name, span, is_front, .. }: FaceContent,
        band: Option<&Group>,
        (part_number, part_count): (usize, usize),
        style: TextStyle,
        findings: &mut Vec<Finding>,
    ) -> Option<TitleBand> {
        let part_label = InlineKind::Styled(
            Style::Small,
            vec![Inline::text(format!("({part_number}/{part_count})"), span)],
        );
        // Omit the name on a back, which must not reveal its front.
        let name = is_front.then(|| Inline::text(format!("{name} "), span));
        let title = name.into_iter().chain([part_label.at(span)]).collect();
        let style_overrides = band.map_or_else(StyleOverrides::default, |band| StyleOverrides {
            color: band.style_overrides.color,
            classes: band.style_overrides.classes.clone(),
            ..StyleOverrides::default()
        });
        let group = Group { title, style_overrides, ..Group::new(GroupKind::Band, Vec::new()) };
        let style = self.typesetter.compute_element_text(Element::CardContinued, &style);
        self.layout_title(&[BlockKind::Group(group.into()).at(span)], style, findings)
    }
}

pub(super) fn as_band(block: &Block) -> Option<&Group> {
    match &block.kind {
        BlockKind::Group(group) if group.kind == GroupKind::Band => Some(group),
        _ => None,
    }
}
