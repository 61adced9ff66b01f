//! Separates the zones of a face from the blocks that flow.

use std::borrow::Cow;

use crate::document::{Block, BlockKind, Group, GroupKind, Zone, ZoneLength, blocks_to_plain_text};
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::resolve::contains_zone;
use crate::source::Span;
use crate::style::{Element, Pt};
use crate::typeset::{TextStyle, Typesetter};

/// The number of words by which a message identifies a zone.
const QUOTED_WORD_COUNT: usize = 4;

/// A zone, with the style that it inherits.
pub(super) struct ZoneSource<'b> {
    pub(super) zone: &'b Zone,
    pub(super) group: &'b Group,
    pub(super) span: Span,
    pub(super) style: TextStyle,
    /// Whether it precedes every block that flows.
    pub(super) is_below_flow: bool,
}

impl ZoneSource<'_> {
    /// Identifies the zone by its first words, else by its position.
    pub(super) fn describe(&self) -> String {
        let text = blocks_to_plain_text(&self.group.blocks);
        let words: Vec<_> = text.split_whitespace().take(QUOTED_WORD_COUNT + 1).collect();
        let format_offset = |offset: Option<ZoneLength>| match offset {
            Some(ZoneLength::Absolute(length)) => {
                format!("{}mm", (length / Pt::mm(1.0) * 10.0).round() / 10.0)
            }
            Some(ZoneLength::Fraction(fraction)) => format!("{}%", (fraction * 1000.0).round() / 10.0),
            None => "0".into(),
        };
        match words.len() {
            0 => {
                let [x, y] = [self.zone.horizontal.start, self.zone.vertical.start].map(format_offset);
                format!("the zone at x={x} y={y}")
            }
            1..=QUOTED_WORD_COUNT => format!("the zone “{}”", words.join(" ")),
            _ => format!("the zone “{}…”", words[..QUOTED_WORD_COUNT].join(" ")),
        }
    }
}

/// The content of a face or of a zone.
pub(super) struct SplitContent<'b> {
    /// The blocks that are in no zone.
    pub(super) flow: Cow<'b, [Block]>,
    pub(super) zones: Vec<ZoneSource<'b>>,
}

impl<'b> SplitContent<'b> {
    /// Extracts the zones that are among `blocks` or in their `<div>` elements, and reports any other.
    pub(super) fn new(
        typesetter: &Typesetter,
        blocks: &'b [Block],
        style: TextStyle,
        findings: &mut Vec<Finding>,
    ) -> Self {
        if !contains_zone(blocks) {
            return Self { flow: Cow::Borrowed(blocks), zones: Vec::new() };
        }
        let mut splitter = Splitter { typesetter, zones: Vec::new(), has_flow: false, findings };
        Self { flow: Cow::Owned(splitter.extract_zones(blocks, style)), zones: splitter.zones }
    }
}

struct Splitter<'a, 'b> {
    typesetter: &'a Typesetter<'a>,
    zones: Vec<ZoneSource<'b>>,
    has_flow: bool,
    findings: &'a mut Vec<Finding>,
}

impl<'b> Splitter<'_, 'b> {
    /// Returns `blocks` without their zones.
    fn extract_zones(&mut self, blocks: &'b [Block], style: TextStyle) -> Vec<Block> {
        let mut flow = Vec::new();
        for block in blocks {
            let has_zone = contains_zone(std::slice::from_ref(block));
            match &block.kind {
                BlockKind::Group(group) if let GroupKind::Zone(zone) = &group.kind => {
                    self.zones.push(ZoneSource {
                        zone,
                        group,
                        span: block.span,
                        style,
                        is_below_flow: !self.has_flow,
                    });
                }
                BlockKind::Group(group) if has_zone && group.kind == GroupKind::Plain => {
                    let parent_style = style.with_overrides(&group.style_overrides);
                    let base = self.typesetter.get_style(Element::Division, &style);
                    let mut properties = self.typesetter.merge_classes(base, &group.style_overrides, &style);
                    // The background of a `<div>` is only behind its own flow.
                    properties.to_mut().background = None;
                    let style =
                        self.typesetter.compute_text_style(&properties, &parent_style, style.viewport.width);
                    let blocks = self.extract_zones(&group.blocks, style);
                    if !blocks.is_empty() {
                        let group = Group {
                            style_overrides: group.style_overrides.clone(),
                            ..Group::new(GroupKind::Plain, blocks)
                        };
                        flow.push(BlockKind::Group(group.into()).at(block.span));
                    }
                }
                _ => {
                    if has_zone {
                        let message =
                            "a `<zone>` inside a row, a box, a band, a list or a table has no position";
                        let finding = OMITTED_CONTENT.create_finding(block.span, message);
                        self.findings.push(finding.with_help("put that element inside the zone"));
                    }
                    self.has_flow = true;
                    flow.push(block.clone());
                }
            }
        }
        flow
    }
}
