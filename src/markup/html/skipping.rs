//! Elements whose content is skipped: hidden ones silently, and unsupported ones with a finding.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::StartTag;
use super::css::{Visibility, compute_visibility};
use super::elements::{is_block, is_cell};
use crate::finding::OMITTED_CONTENT;
use crate::markup::parser::MarkupParser;
use crate::source::{Span, limits};

/// Elements whose content a browser does not display.
pub(super) const NON_RENDERED_ELEMENTS: &[&str] =
    &["script", "style", "head", "title", "template", "datalist", "noembed", "noframes"];

/// Elements that a browser displays but that no output format supports.
pub(super) const UNSUPPORTED_ELEMENTS: &[&str] = &[
    "iframe", "frame", "svg", "object", "embed", "applet", "video", "audio", "canvas", "math", "select",
    "input", "meter", "progress", "map",
];

/// Elements that have no end tag.
const VOID_ELEMENTS: &[&str] = &[
    "area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr", "fill", "tick", "field",
];

/// The table elements by rank, outermost first. A tag implicitly closes open elements of the same or a deeper rank.
const TABLE_RANKS: [&[&str]; 4] =
    [&["table"], &["thead", "tbody", "tfoot", "caption", "colgroup"], &["tr"], &["td", "th"]];

/// The open element whose content is being skipped.
#[derive(Debug)]
pub(in crate::markup) struct SkippedElement {
    pub(super) name: EcoString,
    span: Span,
    /// Whether it is a Markdown element, which an HTML tag cannot close.
    is_markdown: bool,
    /// Whether an end tag follows it.
    has_end_tag: bool,
    /// Whether it ends with the Markdown paragraph, cell or HTML block in which it starts.
    ends_with_block: bool,
    /// How many elements of each name are open inside it.
    open_counts: FxHashMap<EcoString, usize>,
}

impl SkippedElement {
    fn has_open_descendant(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.open_counts.get(*name).is_some_and(|count| *count > 0))
    }

    /// Whether the start tag `name` ends this element, in the cases where HTML makes the end tag optional.
    fn is_ended_by_start_tag(&self, name: &str) -> bool {
        if let Some(rank) = get_table_rank(&self.name).filter(|rank| *rank > 0) {
            let ends_caption = matches!(self.name.as_str(), "caption" | "colgroup");
            return get_table_rank(name)
                .is_some_and(|tag_rank| tag_rank > 0 && (tag_rank <= rank || ends_caption))
                && !self.has_open_descendant(&["table"]);
        }
        match self.name.as_str() {
            "li" => name == "li" && !self.has_open_descendant(&["ul", "ol"]),
            "dt" | "dd" => matches!(name, "dt" | "dd") && !self.has_open_descendant(&["dl"]),
            "p" => name == "p" || !self.has_end_tag && is_block(name),
            _ => false,
        }
    }

    /// Whether the end tag of the ancestor `name` closes this element. An unmatched end tag must not expose the
    /// remaining content of an element that has its own end tag.
    fn is_ended_by_ancestor(&self, name: &str) -> bool {
        let has_optional_end_tag = matches!(self.name.as_str(), "li" | "dt" | "dd" | "p");
        !self.has_end_tag || has_optional_end_tag && is_block(name) || is_cell(name) || name == "li"
    }
}

/// Whether `text`, which follows the start tag `name`, has the end tag that matches it.
fn has_matching_end_tag(text: &str, name: &str) -> bool {
    let mut depth = 1;
    for tag in text.split('<').skip(1) {
        let tag_name = tag.trim_start_matches('/').split(|c: char| !c.is_alphanumeric() && c != '-').next();
        if tag_name.is_some_and(|tag_name| tag_name.eq_ignore_ascii_case(name)) {
            depth = if tag.starts_with('/') { depth - 1 } else { depth + 1 };
            if depth == 0 || depth > limits::MAX_NESTING_DEPTH {
                break;
            }
        }
    }
    depth == 0
}

fn get_table_rank(name: &str) -> Option<usize> {
    TABLE_RANKS.iter().position(|names| names.contains(&name))
}

impl MarkupParser<'_> {
    /// Returns whether `tag` is inside a skipped element.
    pub(super) fn skip_start_tag(&mut self, tag: &StartTag) -> bool {
        if self.skipped.as_ref().is_some_and(|skipped| skipped.is_markdown) {
            return true;
        }
        self.skipped.take_if(|skipped| skipped.is_ended_by_start_tag(&tag.name));
        let Some(skipped) = &mut self.skipped else { return false };
        if !tag.is_self_closing {
            *skipped.open_counts.entry(tag.name.clone()).or_default() += 1;
        }
        true
    }

    /// Returns whether the end tag `name` belongs to a skipped element or is inside one.
    pub(super) fn skip_end_tag(&mut self, name: &str) -> bool {
        let Some(skipped) = &mut self.skipped else { return false };
        if skipped.is_markdown {
            return true;
        }
        if let Some(count) = skipped.open_counts.get_mut(name).filter(|count| **count > 0) {
            *count -= 1;
            return true;
        }
        let is_own_end_tag = skipped.name == name;
        let is_ancestor = match (get_table_rank(name), get_table_rank(&skipped.name)) {
            (Some(rank), Some(skipped_rank)) => {
                skipped_rank > 0 && rank <= skipped_rank && !skipped.has_open_descendant(&["table"])
            }
            _ => skipped.is_ended_by_ancestor(name) && self.tree.find_open_tag(&[name], &[]).is_some(),
        };
        if is_own_end_tag || is_ancestor {
            self.skipped = None;
        }
        is_own_end_tag || !is_ancestor
    }

    /// Starts to skip the element that `tag` opens, if it is hidden or unsupported. Returns whether it is.
    pub(super) fn skip_element(&mut self, tag: &StartTag) -> bool {
        let name = tag.name.as_str();
        if !self.visibility_rules.is_empty() {
            self.elements.open_element(name, &tag.attributes);
        }
        let visibility = self.get_visibility(tag);
        let is_hidden = visibility != Visibility::Visible;
        let is_unsupported = UNSUPPORTED_ELEMENTS.contains(&name) && !tag.is_checkbox();
        let is_rendered = !is_hidden && !is_unsupported && !NON_RENDERED_ELEMENTS.contains(&name);
        if !is_rendered || tag.is_self_closing || VOID_ELEMENTS.contains(&name) {
            self.elements.close_element(name);
        }
        if is_rendered {
            return false;
        }
        if is_unsupported && !is_hidden {
            let help = match name {
                "svg" => "save it as an `.svg` file, and show that as an image",
                "input" | "select" => "use `<field />` or `<tick />`",
                _ => "replace it with an image, a link or text",
            };
            self.report_omitted(tag, "", format!("`<{name}>` is not supported, so it is omitted"), help);
        }
        if visibility == Visibility::Invisible && is_cell(name) {
            self.add_empty_cell(tag);
        }
        self.skipped_count += 1;
        if !tag.is_self_closing && !VOID_ELEMENTS.contains(&name) {
            let has_end_tag = self.has_end_tag(name)
                && (!self.is_in_inline_html
                    || has_matching_end_tag(
                        self.source_text.text().get(tag.end_offset..).unwrap_or_default(),
                        name,
                    ));
            let ends_with_block = !has_end_tag && (name == "p" || self.is_in_inline_html && !is_block(name));
            self.skipped = (is_hidden || has_end_tag).then(|| SkippedElement {
                name: tag.name.clone(),
                span: tag.span,
                is_markdown: false,
                has_end_tag,
                ends_with_block,
                open_counts: FxHashMap::default(),
            });
        }
        true
    }

    fn get_visibility(&self, tag: &StartTag) -> Visibility {
        let has_hidden_attribute =
            if self.is_template { tag.is_flag_set("hidden") } else { tag.has_attribute("hidden") };
        if has_hidden_attribute
            || tag.name == "dialog" && !tag.has_attribute("open")
            || tag.name == "input" && tag.get("type") == Some("hidden")
        {
            return Visibility::Removed;
        }
        compute_visibility(&self.elements, &self.visibility_rules, tag.get("style").unwrap_or_default())
    }

    /// Called at the start of a Markdown element that is `name` in HTML. Skips it if a style sheet hides it.
    pub(in crate::markup) fn open_markdown_element(&mut self, name: &str, span: Span) {
        if let Some(skipped) = &mut self.skipped {
            if skipped.is_markdown {
                *skipped.open_counts.entry(name.into()).or_default() += 1;
            }
            return;
        }
        self.elements.open_element(name, &[]);
        if compute_visibility(&self.elements, &self.visibility_rules, "") != Visibility::Visible {
            self.skipped_count += 1;
            self.skipped = Some(SkippedElement {
                name: name.into(),
                span,
                is_markdown: true,
                has_end_tag: true,
                ends_with_block: false,
                open_counts: FxHashMap::default(),
            });
        }
    }

    /// Called after the end of a Markdown element that is `name` in HTML.
    pub(in crate::markup) fn close_markdown_element(&mut self, name: &str) {
        if let Some(skipped) = self.skipped.as_mut().filter(|skipped| skipped.is_markdown) {
            match skipped.open_counts.get_mut(name).filter(|count| **count > 0) {
                Some(count) => *count -= 1,
                None if skipped.name == name => self.skipped = None,
                None => {}
            }
        }
        if self.skipped.is_none() {
            self.elements.close_element(name);
        }
    }

    /// Called at the end of a Markdown paragraph, cell or HTML block.
    pub(in crate::markup) fn end_skipping_with_block(&mut self) {
        self.skipped.take_if(|skipped| skipped.ends_with_block);
    }

    /// Called at the end of the text.
    pub(in crate::markup) fn report_unclosed_element(&mut self) {
        if let Some(SkippedElement { name, span, ends_with_block: false, .. }) = self.skipped.take() {
            let message = format!("`<{name}>` is never closed, so the rest of the text is omitted");
            self.findings
                .push(OMITTED_CONTENT.create_finding(span, message).with_help(format!("add `</{name}>`")));
        }
    }
}
