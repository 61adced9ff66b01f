//! Serializes blocks as HTML.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::dice::SplitDice;
use super::escape::{push_attribute, push_escaped};
use super::palette;
use super::roll_tables::RollAnnotations;
use super::site::SiteRenderer;
use super::site_path::SitePath;
use crate::document::{
    Align, Block, BlockKind, BreakKind, CAPTION_CLASS, Group, GroupKind, Heading, Inline, InlineKind, List,
    ListMarker, StyleOverrides, TableId, TopicId, Width, blocks_to_plain_text, to_plain_text, visit_inlines,
};

/// A row can wrap on a phone screen if one of its columns has more bytes of text than this.
const MAX_NOWRAP_ROW_BYTES: usize = 80;

/// Writes the content of one page, and collects the data that the page layout needs.
pub(super) struct HtmlWriter<'a> {
    pub(super) site: &'a SiteRenderer<'a>,
    pub(super) page_path: &'a SitePath,
    /// The chapter being written. `None` for an excerpt, whose anchors and footnotes are on another page.
    pub(super) chapter_index: Option<usize>,
    /// Whether the page embeds the definitions of the topics that it mentions.
    pub(super) includes_definitions: bool,
    pub(super) html: String,
    /// The source levels of the headings that enclose the current position.
    pub(super) heading_levels: Vec<u8>,
    pub(super) outline_headings: Vec<OutlineHeading<'a>>,
    pub(super) mentioned_topics: BTreeSet<TopicId>,
    pub(super) cited_footnotes: BTreeSet<usize>,
    /// Whether the current position is inside an interactive element, which must not contain another.
    pub(super) is_in_control: bool,
    /// Topics whose anchors have been written, and whose usage links follow the current inlines.
    pub(super) pending_usage_links: Vec<TopicId>,
    pub(super) roll_tables: FxHashMap<TableId, RollAnnotations>,
    /// The split dice ranges of the current inline.
    pub(super) split_dice: SplitDice,
}

/// A heading that the outline can list.
pub(super) struct OutlineHeading<'a> {
    pub(super) rank: usize,
    pub(super) anchor: &'a str,
    pub(super) text: String,
}

impl<'a> HtmlWriter<'a> {
    pub(super) fn new(site: &'a SiteRenderer<'a>, page_path: &'a SitePath) -> Self {
        Self {
            site,
            page_path,
            chapter_index: None,
            includes_definitions: false,
            html: String::new(),
            heading_levels: Vec::new(),
            outline_headings: Vec::new(),
            mentioned_topics: BTreeSet::new(),
            cited_footnotes: BTreeSet::new(),
            is_in_control: false,
            pending_usage_links: Vec::new(),
            roll_tables: FxHashMap::default(),
            split_dice: SplitDice::default(),
        }
    }

    pub(super) fn write_blocks(&mut self, blocks: &'a [Block]) {
        for block in blocks {
            match &block.kind {
                BlockKind::Heading(heading) => self.write_heading(heading),
                BlockKind::Paragraph(inlines) => self.write_paragraph(inlines),
                BlockKind::List(list) => self.write_list(list),
                BlockKind::Table(table) => {
                    self.write_placed_block(&table.style_overrides, |writer| writer.write_table(table))
                }
                BlockKind::Code(text) => {
                    // A browser drops a line break that directly follows the tag.
                    self.html.push_str("<pre>\n");
                    push_escaped(&mut self.html, text);
                    self.html.push_str("</pre>\n");
                }
                BlockKind::Group(group) => {
                    self.write_placed_block(&group.style_overrides, |writer| writer.write_group(group))
                }
                BlockKind::Rule => self.html.push_str("<hr>\n"),
                BlockKind::Fill => self.html.push_str("<div class=\"fill\"></div>\n"),
                BlockKind::Break(BreakKind::Page) => self.html.push_str("<div class=\"page-break\"></div>\n"),
                BlockKind::Break(_) | BlockKind::Directive(_) | BlockKind::Placeholder(_) => {}
            }
        }
    }

    /// Writes the `blocks` of a cell or a tight list item, omitting `<p>` around a single leading paragraph.
    pub(super) fn write_compact_blocks(&mut self, blocks: &'a [Block]) {
        let is_paragraph = |block: &Block| matches!(block.kind, BlockKind::Paragraph(_));
        match blocks {
            [Block { kind: BlockKind::Paragraph(inlines), .. }, rest @ ..]
                if !rest.iter().any(is_paragraph)
                    && inlines.iter().all(|inline| inline.as_detached_image().is_none()) =>
            {
                self.write_inline_content(inlines);
                self.write_blocks(rest);
            }
            _ => self.write_blocks(blocks),
        }
    }

    /// Writes `inlines` in a `tag_name` element, unless `inlines` is empty. `attributes` is raw HTML and is not
    /// escaped.
    pub(super) fn write_element(&mut self, tag_name: &str, attributes: &str, inlines: &'a [Inline]) {
        if !inlines.is_empty() {
            self.html.extend(["<", tag_name, attributes, ">"]);
            self.write_inline_content(inlines);
            self.html.extend(["</", tag_name, ">\n"]);
        }
    }

    /// Writes `heading` with a rank derived from its nesting depth, so that screen readers encounter no skipped
    /// level.
    fn write_heading(&mut self, heading: &'a Heading) {
        let is_title = self.heading_levels.is_empty();
        // Only a level-1 heading can have the same rank as the title.
        let min_depth = usize::from(heading.level > 1 || self.heading_levels.first() != Some(&1));
        while self.heading_levels.len() > min_depth && self.heading_levels.last() >= Some(&heading.level) {
            self.heading_levels.pop();
        }
        self.heading_levels.push(heading.level);
        let rank = self.heading_levels.len().min(6);
        let text = to_plain_text(&heading.content);
        let anchor =
            Some(heading.anchor.as_str()).filter(|anchor| !anchor.is_empty() && self.chapter_index.is_some());

        let tag_name =
            if text.trim().is_empty() { "div" } else { ["h1", "h2", "h3", "h4", "h5", "h6"][rank - 1] };
        self.html.extend(["<", tag_name]);
        if let Some(anchor) = anchor {
            self.write_anchor(anchor);
        }
        let has_level_class = !is_title && usize::from(heading.level) > rank;
        let level_class = if has_level_class { format!("h{}", heading.level) } else { String::new() };
        self.write_class_attribute(&level_class, &heading.style_overrides.classes);
        self.html.push('>');
        match anchor.filter(|_| !is_title && tag_name != "div" && !contains_control(&heading.content)) {
            Some(anchor) => self.write_link(
                &self.page_path.get_relative_url(self.page_path, anchor),
                " class=\"self\"",
                &heading.content,
            ),
            None => self.write_inlines(&heading.content),
        }
        self.write_usage_links();
        self.html.extend(["</", tag_name, ">\n"]);
        if let Some(anchor) = anchor.filter(|_| !is_title && tag_name != "div") {
            self.outline_headings.push(OutlineHeading { rank, anchor, text });
        }
    }

    fn write_list(&mut self, list: &'a List) {
        let tag_name = if list.start.is_some() { "ol" } else { "ul" };
        self.html.extend(["<", tag_name]);
        if let Some(start) = list.start.filter(|&start| start != 1) {
            push_attribute(&mut self.html, "start", &start.to_string());
        }
        if list.marker != ListMarker::Decimal {
            push_attribute(&mut self.html, "type", &list.marker.format_number(1));
        }
        self.html.push_str(">\n");
        for item in &list.items {
            let is_task = matches!(item.first().map(|block| &block.kind), Some(BlockKind::Paragraph(inlines))
                if matches!(inlines.first(), Some(Inline { kind: InlineKind::Checkbox(_), .. })));
            self.html.push_str(if is_task && list.start.is_none() { "<li class=\"task\">" } else { "<li>" });
            if list.is_tight {
                self.write_compact_blocks(item)
            } else {
                self.write_blocks(item)
            }
            self.html.push_str("</li>\n");
        }
        self.html.extend(["</", tag_name, ">\n"]);
    }

    fn write_group(&mut self, group: &'a Group) {
        let (tag_name, own_classes) = match &group.kind {
            GroupKind::Plain if group.style_overrides.has_class(CAPTION_CLASS) => ("div", "caption"),
            GroupKind::Plain | GroupKind::Zone(_) => ("div", "plain"),
            GroupKind::Quote => ("blockquote", ""),
            GroupKind::Callout(name) => ("div", self.select_callout_class(name)),
            GroupKind::Details => ("details", ""),
            GroupKind::Entry => ("section", "entry"),
            GroupKind::Band => ("div", "band"),
            GroupKind::Row
                if group
                    .blocks
                    .chunks(1)
                    .any(|column| blocks_to_plain_text(column).len() > MAX_NOWRAP_ROW_BYTES) =>
            {
                ("div", "row wordy")
            }
            GroupKind::Row => ("div", "row"),
            GroupKind::Box => ("div", "box"),
        };
        self.html.extend(["<", tag_name]);
        let callout_name = if let GroupKind::Callout(name) = &group.kind { Some(name) } else { None };
        self.write_class_attribute(
            own_classes,
            callout_name.into_iter().chain(&group.style_overrides.classes),
        );
        if let Some(kind) = callout_name {
            self.html.push_str(" role=\"note\"");
            push_attribute(&mut self.html, "data-kind", kind);
        }
        self.write_style_overrides(&group.style_overrides);
        self.html.push_str(">\n");
        match group.kind {
            GroupKind::Details if group.title.is_empty() => {
                self.html.push_str("<summary>");
                push_escaped(&mut self.html, &self.site.labels["details"]);
                self.html.push_str("</summary>\n");
            }
            GroupKind::Details => self.write_element("summary", "", &group.title),
            _ => self.write_element("p", " class=\"title\"", &group.title),
        }
        self.write_blocks(&group.blocks);
        self.html.extend(["</", tag_name, ">\n"]);
    }

    /// Writes the `style` attribute for `overrides`, if any property is set.
    pub(super) fn write_style_overrides(&mut self, look: &StyleOverrides) {
        let properties = [
            look.color.map(palette::format_accent_properties),
            look.align.map(|align| format!("text-align:{}", get_align_keyword(align))),
            look.scale.map(|scale| format!("font-size:{scale}em")),
            look.height.map(|height| format!("min-height:{}em", convert_to_ems(height))),
            look.width.map(|width| match width {
                Width::Fixed(width) => format!("flex:0 1 {}em", convert_to_ems(width)),
                Width::Flex(share) => format!("flex-grow:{share}"),
                Width::Fit => "flex:0 1 auto".into(),
            }),
        ];
        if properties.iter().any(Option::is_some) {
            let properties: Vec<_> = properties.into_iter().flatten().collect();
            push_attribute(&mut self.html, "style", &properties.join(";"));
        }
    }
}

/// Converts a print `length` to ems, so that it scales with the larger screen font size.
pub(super) fn convert_to_ems(length: crate::style::Pt) -> f32 {
    const PRINT_FONT_SIZE: f32 = 10.0;
    (length.0 / PRINT_FONT_SIZE * 100.0).round() / 100.0
}

pub(super) fn get_align_keyword(align: Align) -> &'static str {
    match align {
        Align::Left => "left",
        Align::Center => "center",
        Align::Right => "right",
    }
}

fn contains_control(inlines: &[Inline]) -> bool {
    use InlineKind::{Checkbox, Field, Footnote, Link, Value};
    let mut has_control = false;
    visit_inlines(inlines, &mut |inline| {
        has_control |= matches!(inline.kind, Link(_) | Footnote(_) | Value(_) | Checkbox(_) | Field(_))
    });
    has_control
}
