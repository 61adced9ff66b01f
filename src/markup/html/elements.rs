//! Maps HTML tags to elements of the document tree.

use super::StartTag;
use super::inline_style::apply_inline_style;
use super::skipping::{NON_RENDERED_ELEMENTS, UNSUPPORTED_ELEMENTS};
use crate::document::*;
use crate::markup::builder::OpenElement;
use crate::markup::parser::MarkupParser;
use crate::markup::style_attributes::add_classes;
use crate::markup::{BAD_MARKUP, IGNORED_MARKUP};
use crate::source::{Span, limits};

/// Generic block containers.
pub(super) const SECTIONS: &[&str] = &[
    "p",
    "div",
    "center",
    "section",
    "article",
    "main",
    "header",
    "footer",
    "nav",
    "figure",
    "figcaption",
    "address",
    "dl",
    "dd",
    "dt",
    "form",
    "fieldset",
];

/// HTML elements that have no effect, and that authors often leave unclosed.
const IGNORED: &[&str] = &[
    "span", "font", "col", "colgroup", "wbr", "meta", "link", "source", "html", "body", "thead", "tbody",
    "tfoot", "a",
];

/// Element names that are also placeholders in prose, as in `Write to <address>`.
const PROSE_PLACEHOLDERS: &[&str] =
    &["address", "article", "figure", "form", "link", "mark", "section", "source", "summary"];

/// The attributes that HTML writes without a value.
const BOOLEAN_ATTRIBUTES: &[&str] = &[
    "hidden", "open", "checked", "disabled", "controls", "reversed", "markdown", "border", "nowrap",
    "noshade",
];

/// The non-HTML elements that templates support.
pub(super) const CUSTOM_ELEMENTS: [&str; 9] =
    ["band", "row", "box", "fill", "badge", "caps", "tick", "field", "zone"];

const CELLS: &[&str] = &["td", "th"];
pub(super) const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6"];
const TABLE: &[&str] = &["table"];

/// The tag of the group that wraps a heading to apply its style overrides.
const HEADING_WRAPPER_TAG: &str = "<heading>";

/// The tag of the group that wraps a cell's content to apply its size.
const CELL_WRAPPER_TAG: &str = "<cell>";

impl MarkupParser<'_> {
    pub(super) fn handle_start_tag(&mut self, tag: &StartTag, source: &str) {
        let name = tag.name.as_str();
        if self.skip_start_tag(tag) {
            return;
        }
        if !self.is_template && self.is_prose(tag) {
            return self.tree.push_text(&self.restore_source(source), tag.span);
        }
        if self.skip_element(tag) {
            return;
        }
        if self.is_template {
            self.validate_attributes(tag);
        }
        self.open_page_breaks(tag);
        let anchor = tag.get("id").or_else(|| tag.get("name").filter(|_| name == "a"));
        if let Some(kind) = self.create_void_inline(tag) {
            self.tree.push_inline(kind, tag.span);
        } else if name == "hr" || name == "fill" {
            self.tree.push_block(if name == "hr" { BlockKind::Rule } else { BlockKind::Fill }, tag.span);
        } else if self.is_template && matches!(name, "newpage" | "newcolumn") {
            let kind = if name == "newpage" { BreakKind::Page } else { BreakKind::Column };
            self.tree.push_block(BlockKind::Break(kind), tag.span);
        } else if let Some(element) = self.create_element(tag) {
            self.open_tag(element, tag);
        } else if name == "img" && !self.is_template {
            self.report_omitted(tag, "", "`<img>` has no `src`, so it is omitted".into(), "add `src`");
        } else if !is_known_element(name) {
            self.report_unknown_element(tag);
        }
        if let Some(anchor) = anchor.filter(|_| !HEADINGS.contains(&name)) {
            self.tree.push_inline(InlineKind::Anchor(anchor.into()), tag.span);
        }
    }

    /// Whether the angle brackets are the author's text, as in `Say <your name> aloud` or `Name <a target>`.
    fn is_prose(&mut self, tag: &StartTag) -> bool {
        let name = tag.name.as_str();
        let has_values = tag.attributes.iter().any(|(_, value)| !value.is_empty());
        let has_bare_words =
            !has_values && tag.attributes.iter().any(|(key, _)| !BOOLEAN_ATTRIBUTES.contains(&key.as_str()));
        if tag.is_self_closing || is_cell(name) || matches!(name, "tr" | "li" | "p" | "br" | "hr") {
            return false;
        }
        if has_bare_words && name.len() == 1 {
            return true;
        }
        let is_placeholder_name = || {
            [PROSE_PLACEHOLDERS, NON_RENDERED_ELEMENTS, UNSUPPORTED_ELEMENTS]
                .iter()
                .any(|names| names.contains(&name))
        };
        let may_be_prose = has_bare_words
            || name == "zone"
            || !is_known_element(name)
            || tag.attributes.is_empty() && is_placeholder_name();
        may_be_prose && !self.has_end_tag(name)
    }

    /// Adds the cell that `tag` opens, without its content.
    pub(super) fn add_empty_cell(&mut self, tag: &StartTag) {
        if let Some(cell) = self.create_element(tag) {
            self.open_tag(cell, tag);
            self.tree.close_tag(CELLS, TABLE, tag.span);
        }
    }

    pub(super) fn handle_end_tag(&mut self, name: &str, span: Span) {
        if self.skip_end_tag(name) {
            return;
        }
        self.elements.close_element(name);
        if name == "br" {
            self.tree.push_inline(InlineKind::Break, span);
        } else if name == "thead" {
            self.tree.close_tag(&["tr"], TABLE, Span::DETACHED);
            if let OpenElement::Table(table) = self.tree.current_element_mut() {
                table.rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|cell| cell.is_header = true);
                // As in a browser, a row span ends with its row group.
                table.clamp_row_spans();
            }
        } else {
            let names = [CELLS, HEADINGS].into_iter().find(|names| names.contains(&name));
            self.tree.close_tag(names.unwrap_or(&[name]), TABLE, span);
            if names == Some(HEADINGS) {
                self.tree.close_tag(&[HEADING_WRAPPER_TAG], TABLE, span);
            }
            self.close_page_breaks(name, span);
        }
    }

    fn open_tag(&mut self, element: OpenElement, tag: &StartTag) {
        if !element.is_inline() {
            if self.tree.is_inside(|ancestor| matches!(ancestor, OpenElement::Title))
                && !matches!(element, OpenElement::Row(_))
            {
                return self.tree.push_space(tag.span);
            }
            self.apply_implied_tags(&element, tag);
        }
        let is_group = matches!(element, OpenElement::Group(_));
        let element_id = self.tree.open(element, &tag.name, tag.span);
        if is_group && tag.get("title").is_some() && !SECTIONS.contains(&tag.name.as_str()) {
            let element_id = self.tree.open(OpenElement::Title, "", tag.span);
            self.tree.push_text(&tag.get_visible_text("title"), tag.span);
            self.tree.close(element_id);
        }
        if self.is_template && (tag.name == "tr" || CELLS.contains(&tag.name.as_str())) {
            self.apply_cell_size(tag);
        }
        if tag.name == "dt" {
            self.tree.open(OpenElement::Styled(Style::Strong), "", tag.span);
        }
        if tag.is_self_closing {
            self.tree.close(element_id);
        }
    }

    /// Wraps a cell's content in a group that has the size specified on the cell or its row.
    fn apply_cell_size(&mut self, tag: &StartTag) {
        let (StyleOverrides { width, height, .. }, errors) = tag.parse_style_overrides();
        if !errors.is_empty() || matches!(width, Some(Width::Flex(_))) {
            self.findings.push(
                IGNORED_MARKUP.create_finding(tag.span, "a cell's size must be a length, such as `40mm`"),
            );
        }
        if tag.name == "tr" {
            return self.row_height = height;
        }
        let style_overrides =
            StyleOverrides { width, height: height.or(self.row_height), ..StyleOverrides::default() };
        if style_overrides != StyleOverrides::default() {
            self.tree.open(
                OpenElement::Group(Group { style_overrides, ..Group::new(GroupKind::Plain, Vec::new()) }),
                CELL_WRAPPER_TAG,
                tag.span,
            );
        }
    }

    /// Closes the elements whose end tags are optional in HTML, and opens the implied ones.
    fn apply_implied_tags(&mut self, element: &OpenElement, tag: &StartTag) {
        let mut close_tags =
            |tags: &[&str], boundary_tags: &[&str]| self.tree.close_tag(tags, boundary_tags, Span::DETACHED);
        close_tags(&["p"], TABLE);
        match element {
            OpenElement::Item => _ = close_tags(&["li"], &["ul", "ol", "table"]),
            OpenElement::Row(_) => _ = close_tags(&["tr"], TABLE),
            OpenElement::Cell(_) => {
                close_tags(CELLS, TABLE);
                if self.tree.find_open_tag(&["tr"], TABLE).is_none() {
                    self.tree.open(OpenElement::Row(Vec::new()), "tr", tag.span);
                }
            }
            OpenElement::Heading(..) => {
                let mut style_overrides = self.resolve_style_overrides(tag);
                style_overrides.classes.clear();
                if style_overrides != StyleOverrides::default() && self.is_template {
                    let group = Group { style_overrides, ..Group::new(GroupKind::Plain, Vec::new()) };
                    self.tree.open(OpenElement::Group(group), HEADING_WRAPPER_TAG, tag.span);
                }
            }
            _ if tag.name == "dt" || tag.name == "dd" => _ = close_tags(&["dt", "dd"], &["dl"]),
            _ => {}
        }
    }

    /// Returns the inline for `tag` if it is a void element.
    fn create_void_inline(&mut self, tag: &StartTag) -> Option<InlineKind> {
        let create_checkbox = || {
            InlineKind::Checkbox(Checkbox {
                is_checked: tag.is_flag_set("checked"),
                name: tag.get_visible_text("name"),
            })
        };
        Some(match tag.name.as_str() {
            "br" => InlineKind::Break,
            "tick" => create_checkbox(),
            "input" if tag.is_checkbox() => create_checkbox(),
            "md" if self.is_template => InlineKind::Placeholder(tag.get("n")?.parse().ok()?),
            "img" => {
                let image = Image::new(tag.get("src")?);
                InlineKind::Image(Box::new(Image {
                    alt: tag.get_visible_text("alt"),
                    caption: tag.get_visible_text("caption"),
                    credit: tag.get_visible_text("credit"),
                    style_overrides: self.resolve_style_overrides(tag),
                    ..image
                }))
            }
            "field" => {
                let width = if let Some(Width::Fixed(width)) = self.resolve_style_overrides(tag).width {
                    Some(width)
                } else {
                    None
                };
                let line_count = tag.parse_count("lines", u8::MAX.into()) as u8;
                InlineKind::Field(Box::new(Field {
                    name: tag.get_visible_text("name"),
                    value: tag.get_visible_text("value"),
                    width,
                    line_count,
                }))
            }
            _ => return None,
        })
    }

    fn create_element(&mut self, tag: &StartTag) -> Option<OpenElement> {
        let name = tag.name.as_str();
        if let Some(style) = get_inline_style(name) {
            return Some(OpenElement::Styled(style));
        }
        if name == "zone" && self.is_template {
            return Some(OpenElement::Group(self.create_zone(tag)));
        }
        if let Some(kind) = get_group_kind(name) {
            let style_overrides = self.resolve_style_overrides(tag);
            let is_needed = kind != GroupKind::Plain
                || style_overrides != StyleOverrides::default()
                || self.is_template && name == "div";
            let group = Group { style_overrides, ..Group::new(kind, Vec::new()) };
            return Some(if is_needed { OpenElement::Group(group) } else { OpenElement::Section });
        }
        Some(match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let mut heading =
                    Heading::new(name.as_bytes()[1] - b'0', tag.get_visible_text("id"), Vec::new());
                add_classes(&mut heading.style_overrides, tag.get("class").unwrap_or_default());
                OpenElement::Heading(heading)
            }
            "span" if tag.get("class").is_some() || self.reads_inline_styles => {
                OpenElement::Span(self.resolve_style_overrides(tag))
            }
            // An inner `</span>` must not close an outer span.
            "span" if self.tree.find_open_tag(&["span"], TABLE).is_some() => {
                OpenElement::Span(StyleOverrides::default())
            }
            "a" => OpenElement::Link(Target::Unresolved(tag.get("href")?.into())),
            "code" | "kbd" | "tt" | "samp" => OpenElement::Code,
            "pre" => OpenElement::Preformatted,
            "summary" | "caption" | "legend" => OpenElement::Title,
            "ul" => OpenElement::List(List::new(None)),
            "ol" => OpenElement::List(List {
                marker: ListMarker::from_html_type(tag.get("type").unwrap_or_default()),
                ..List::new(Some(
                    tag.get("start").and_then(|start| start.parse::<u32>().ok()).map_or(1, u64::from),
                ))
            }),
            "li" => OpenElement::Item,
            "table" => OpenElement::Table(Table {
                is_generated: self.is_template,
                style_overrides: self.resolve_style_overrides(tag),
                ..Table::default()
            }),
            "tr" => OpenElement::Row(Vec::new()),
            "td" | "th" => OpenElement::Cell(Cell {
                is_header: name == "th",
                column_span: tag.parse_count("colspan", limits::MAX_TABLE_COLUMNS),
                row_span: tag.parse_count("rowspan", u16::MAX),
                align: tag.get_alignment(),
                ..Cell::new(Vec::new(), tag.span)
            }),
            _ => return None,
        })
    }

    /// In a template, an invalid attribute is an error. A manuscript's attributes target a browser, so only classes,
    /// alignment, placement and image sizes apply.
    fn resolve_style_overrides(&mut self, tag: &StartTag) -> StyleOverrides {
        let (mut style_overrides, errors) = tag.parse_style_overrides();
        if tag.name == "img" && tag.get("align").is_some() && !self.is_template {
            style_overrides.convert_alignment_to_float();
        }
        if tag.name == "figcaption" {
            style_overrides.classes.insert(0, CAPTION_CLASS.into());
        }
        if tag.name == "center" || tag.name == "figcaption" && style_overrides.align.is_none() {
            style_overrides.align = Some(Align::Center);
        }
        if self.is_template {
            self.findings.extend(errors.into_iter().map(|error| BAD_MARKUP.create_finding(tag.span, error)));
        } else if self.reads_inline_styles && tag.name != "table" {
            apply_inline_style(&mut style_overrides, tag.get("style").unwrap_or_default());
        } else if tag.name == "table" || tag.name == "span" {
            return StyleOverrides { classes: style_overrides.classes, ..StyleOverrides::default() };
        } else if SECTIONS.contains(&tag.name.as_str()) {
            let width = style_overrides.width.filter(|_| style_overrides.float.is_some());
            return StyleOverrides { color: None, scale: None, width, height: None, ..style_overrides };
        }
        style_overrides
    }
}

pub(super) fn is_cell(name: &str) -> bool {
    CELLS.contains(&name)
}

/// Whether the element `name` ends a paragraph.
pub(in crate::markup) fn is_block(name: &str) -> bool {
    get_group_kind(name).is_some()
        || HEADINGS.contains(&name)
        || matches!(name, "table" | "tr" | "td" | "th" | "ul" | "ol" | "li" | "pre" | "hr" | "zone")
}

/// Whether the parser recognizes the element `name`.
fn is_known_element(name: &str) -> bool {
    is_block(name)
        || get_inline_style(name).is_some()
        || matches!(name, "br" | "img" | "code" | "kbd" | "tt" | "samp" | "summary" | "caption" | "legend")
        || [IGNORED, NON_RENDERED_ELEMENTS, UNSUPPORTED_ELEMENTS, &CUSTOM_ELEMENTS]
            .iter()
            .any(|names| names.contains(&name))
}

fn get_inline_style(name: &str) -> Option<Style> {
    Some(match name {
        "em" | "i" | "cite" | "var" | "dfn" => Style::Emphasis,
        "strong" | "b" | "mark" => Style::Strong,
        "s" | "del" | "strike" => Style::Strike,
        "u" | "ins" => Style::Underline,
        "sup" => Style::Superscript,
        "sub" => Style::Subscript,
        "small" => Style::Small,
        "caps" => Style::SmallCaps,
        "badge" => Style::Badge,
        _ => return None,
    })
}

fn get_group_kind(name: &str) -> Option<GroupKind> {
    Some(match name {
        "blockquote" => GroupKind::Quote,
        "aside" => GroupKind::Callout("aside".into()),
        "details" => GroupKind::Details,
        "band" => GroupKind::Band,
        "row" => GroupKind::Row,
        "box" => GroupKind::Box,
        _ if SECTIONS.contains(&name) => GroupKind::Plain,
        _ => return None,
    })
}
