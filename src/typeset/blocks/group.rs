//! Containers of blocks: divisions, quotes, callouts, entries, bands and boxes.

use std::borrow::Cow;

use super::{Area, BlockFlow};
use crate::document::{BlockKind, CAPTION_CLASS, Group, GroupKind, Inline};
use crate::source::Span;
use crate::style::{Element, Pt, StyleProperties};
use crate::typeset::galley::BreakPenalty;
use crate::typeset::{StructureRole, TextStyle};

/// The callout kinds that get their name as a title, since colour alone does not identify them in grayscale.
const TITLED_CALLOUT_KINDS: [&str; 11] = [
    "note",
    "important",
    "tip",
    "hint",
    "success",
    "warning",
    "attention",
    "caution",
    "danger",
    "error",
    "example",
];

/// The declared styles of a group and its parts.
pub(super) struct GroupStyles<'a> {
    pub(super) container: Cow<'a, StyleProperties>,
    pub(super) title: Cow<'a, StyleProperties>,
    /// What a heading at the start of the group adds to the style of its level.
    pub(super) heading: Option<&'a StyleProperties>,
}

impl<'a> BlockFlow<'a> {
    /// Returns the styles of `group` inside text of the style `parent`.
    pub(super) fn select_group_styles(&self, group: &Group, parent: &TextStyle) -> GroupStyles<'a> {
        let typesetter = self.typesetter;
        let get_style = |element| typesetter.get_style(element, parent);
        let find_class = |name: &str| typesetter.find_class(name, parent);
        let callout_name = if let GroupKind::Callout(name) = &group.kind { Some(name) } else { None };
        let (container, title) = match &group.kind {
            GroupKind::Plain if group.style_overrides.has_class(CAPTION_CLASS) => {
                (get_style(Element::Caption), Element::Title)
            }
            GroupKind::Plain | GroupKind::Row | GroupKind::Zone(_) => {
                (get_style(Element::Division), Element::Title)
            }
            GroupKind::Entry if parent.is_compact => (get_style(Element::Division), Element::Title),
            GroupKind::Entry => (get_style(Element::Entry), Element::EntryTitle),
            GroupKind::Quote => (get_style(Element::Blockquote), Element::Title),
            GroupKind::Callout(name) => {
                let class = find_class(name).or_else(|| find_class(&format!("callout-{name}")));
                let title = match typesetter.styles.find_callout_base(name) {
                    Some(Element::Entry) => Element::EntryTitle,
                    Some(_) => Element::CalloutTitle,
                    None => Element::Title,
                };
                (class.unwrap_or_else(|| get_style(Element::Callout)), title)
            }
            GroupKind::Details => (get_style(Element::Callout), Element::CalloutTitle),
            GroupKind::Band => (get_style(Element::Band), Element::BandTitle),
            GroupKind::Box if group.blocks.is_empty() => (get_style(Element::EmptyBox), Element::BoxTitle),
            GroupKind::Box => (get_style(Element::Box), Element::BoxTitle),
        };
        let mut styles = GroupStyles {
            container: typesetter.merge_classes(container, &group.style_overrides, parent),
            heading: (title == Element::EntryTitle).then(|| get_style(Element::EntryHeading)),
            title: Cow::Borrowed(get_style(title)),
        };
        for name in callout_name.into_iter().chain(&group.style_overrides.classes) {
            if let Some(title) = find_class(&format!("{name}-title")) {
                styles.title.to_mut().merge(title);
            }
            styles.heading = find_class(&format!("{name}-heading")).or(styles.heading);
        }
        styles
    }

    pub(super) fn layout_group(&mut self, group: &Group, area: &Area) {
        let area = &area.with_style(area.style.with_overrides(&group.style_overrides));
        let styles = self.select_group_styles(group, &area.style);
        let mut style = self.typesetter.compute_style(&styles.container, &area.style, area.width);
        let min_height = group.style_overrides.height;
        let measure_content = || self.measure_group_content(group, &styles, &style.text).max;
        let area = &self.position_box(&style, area, measure_content);
        let is_division = matches!(group.kind, GroupKind::Plain | GroupKind::Row | GroupKind::Zone(_))
            || group.kind == GroupKind::Entry && area.style.is_compact;
        if style.decoration.is_empty()
            && style.padding.into_array() == [Pt::ZERO; 4]
            && group.kind != GroupKind::Band
        {
            let first_index = self.items.len();
            self.request_margin(style.margin.top);
            self.layout_group_content(group, &styles, &area.with_style(style.text));
            if let Some(height) =
                min_height.or(styles.container.min_height.map(|height| height.resolve(&style.lengths)))
            {
                if self.items.len() == first_index {
                    self.push_padding(Pt::ZERO, area);
                }
                self.expand_items(first_index, height);
            }
            return self.request_margin(style.margin.bottom);
        }
        // An explicit height replaces the style's, also if it is smaller.
        let without_height;
        if min_height.is_some() && styles.container.min_height.is_some() {
            without_height = StyleProperties { min_height: None, ..styles.container.as_ref().clone() };
            style.properties = &without_height;
        }
        style.text.is_compact = true;
        style.text.indent = styles.container.text_indent.map_or(0.0, |_| style.text.indent);
        style.text.has_page_references &= group.kind != GroupKind::Band;
        let (area, break_penalty, max_unbroken_height) = match group.kind {
            GroupKind::Quote => (area.with_role(StructureRole::Quote), BreakPenalty::High, self.height * 0.2),
            GroupKind::Band => (area.clone(), BreakPenalty::Max, self.height / 2.0),
            _ if is_division => (area.clone(), BreakPenalty::High, self.height),
            _ => (area.with_role(StructureRole::Division), BreakPenalty::High, self.height),
        };
        let is_on_page = !area.style.is_compact;
        let first_index =
            self.layout_spaced_box(&style, min_height.unwrap_or_default(), &area, |flow, area| {
                let first_index = flow.items.len();
                flow.layout_group_content(group, &styles, area);
                if is_on_page {
                    flow.repeat_box_title(&flow.select_title(group), group, first_index, area);
                }
            });
        self.keep_together(first_index, break_penalty, max_unbroken_height);
        if group.kind == GroupKind::Band {
            self.raise_break_penalty(BreakPenalty::Max);
        }
    }

    fn layout_group_content(&mut self, group: &Group, styles: &GroupStyles, area: &Area) {
        if group.kind == GroupKind::Row {
            return self.layout_row(group, area);
        }
        let title = self.select_title(group);
        self.layout_title_in_style(&title, &styles.title, StructureRole::Paragraph, area);
        let mut blocks = &group.blocks[..];
        if let (Some(extra), [first, rest @ ..], true) = (styles.heading, blocks, title.is_empty())
            && let BlockKind::Heading(heading) = &first.kind
        {
            self.span = first.span.or(self.span);
            self.layout_heading_with(heading, Some(extra), area);
            self.raise_break_penalty(BreakPenalty::Max);
            blocks = rest;
        }
        self.drop_cap_line_count = styles.container.drop_cap.unwrap_or(0);
        self.layout_blocks(blocks, area);
    }

    fn select_title<'g>(&self, group: &'g Group) -> Cow<'g, [Inline]> {
        match &group.kind {
            GroupKind::Callout(name)
                if group.title.is_empty()
                    && TITLED_CALLOUT_KINDS.contains(&name.as_str())
                    && self.typesetter.book.settings.language_id().language.as_str() == "en" =>
            {
                vec![Inline::text(name[..1].to_uppercase() + &name[1..], Span::DETACHED)].into()
            }
            _ => Cow::Borrowed(&group.title),
        }
    }
}
