//! The ancestors and siblings of the open element, for matching CSS selectors.

use std::cell::Cell;

use ecow::EcoString;
use pulldown_cmark::TagEnd;
use simplecss::{AttributeOperator, PseudoClass, Selector};

/// The maximum number of elements that one match may visit. Descendant combinators backtrack exponentially.
const MAX_MATCH_STEPS: usize = 1000;

/// The maximum number of ancestors that an end tag is compared with, which keeps the cost of unmatched end tags
/// linear.
const MAX_END_TAG_DEPTH: usize = 256;

/// Elements that are implicitly closed by a start tag of the same name.
const OPTIONAL_END_TAGS: [&str; 7] = ["p", "li", "dt", "dd", "tr", "td", "th"];

/// The elements parsed so far, inside an implicit `html` and `body`.
#[derive(Debug, Default)]
pub(in crate::markup) struct ElementTree {
    nodes: Vec<ElementNode>,
    open_index: Option<usize>,
    /// The last child of the open element.
    last_child_index: Option<usize>,
}

#[derive(Debug)]
struct ElementNode {
    name: EcoString,
    attributes: Vec<(EcoString, String)>,
    parent_index: Option<usize>,
    previous_index: Option<usize>,
}

#[derive(Clone, Copy)]
struct ElementRef<'a> {
    nodes: &'a [ElementNode],
    index: usize,
    remaining_steps: &'a Cell<usize>,
}

impl ElementTree {
    pub(super) fn open_element(&mut self, name: &str, attributes: &[(EcoString, EcoString)]) {
        if self.nodes.is_empty() {
            self.push_node("html", &[]);
            self.push_node("body", &[]);
        }
        if OPTIONAL_END_TAGS.contains(&name)
            && self.open_index.is_some_and(|index| self.nodes[index].name == name)
        {
            self.close_element(name);
        }
        self.push_node(name, attributes);
    }

    fn push_node(&mut self, name: &str, attributes: &[(EcoString, EcoString)]) {
        let attributes = attributes.iter().map(|(key, value)| (key.clone(), normalize_text(value))).collect();
        let (parent_index, previous_index) =
            (self.open_index.replace(self.nodes.len()), self.last_child_index.take());
        self.nodes.push(ElementNode { name: name.into(), attributes, parent_index, previous_index });
    }

    /// Closes the innermost open element called `name`, if there is one.
    pub(super) fn close_element(&mut self, name: &str) {
        let ancestors = std::iter::successors(self.open_index, |index| self.nodes[*index].parent_index);
        if let Some(index) = ancestors.take(MAX_END_TAG_DEPTH).find(|index| self.nodes[*index].name == name) {
            (self.open_index, self.last_child_index) = (self.nodes[index].parent_index, Some(index));
        }
    }

    /// Whether the element that was opened last matches `selector`, a result of [`normalize_text`].
    pub(super) fn matches_selector(&self, selector: &str) -> bool {
        let remaining_steps = &Cell::new(MAX_MATCH_STEPS);
        let element = self.nodes.len().checked_sub(1).map(|index| ElementRef {
            nodes: &self.nodes,
            index,
            remaining_steps,
        });
        Selector::parse(selector).zip(element).is_some_and(|(selector, element)| selector.matches(&element))
    }
}

/// Collapses the whitespace in a selector or an attribute value. Also moves U+0080 to U+00FF to the private use
/// area, because simplecss rejects most of them in an identifier.
pub(super) fn normalize_text(text: &str) -> String {
    let shift_latin1 = |character: char| match character {
        '\u{80}'..='\u{ff}' => char::from_u32(0xe000 + u32::from(character)).unwrap_or(character),
        _ => character,
    };
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").chars().map(shift_latin1).collect()
}

/// The HTML name of the Markdown element that `tag` ends. `is_in_header` is whether a table's header row is open.
pub(in crate::markup) fn get_html_name(tag: TagEnd, is_in_header: bool) -> Option<&'static str> {
    Some(match tag {
        TagEnd::Paragraph => "p",
        TagEnd::Heading(level) => ["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1],
        TagEnd::BlockQuote(_) => "blockquote",
        TagEnd::List(true) => "ol",
        TagEnd::List(false) => "ul",
        TagEnd::Item => "li",
        TagEnd::Table => "table",
        TagEnd::TableHead | TagEnd::TableRow => "tr",
        TagEnd::TableCell if is_in_header => "th",
        TagEnd::TableCell => "td",
        TagEnd::Emphasis => "em",
        TagEnd::Strong => "strong",
        TagEnd::Strikethrough => "del",
        TagEnd::Link => "a",
        TagEnd::Image => "img",
        _ => return None,
    })
}

impl ElementRef<'_> {
    fn move_to(self, index: Option<usize>) -> Option<Self> {
        self.remaining_steps.set(self.remaining_steps.get().checked_sub(1)?);
        Some(Self { index: index?, ..self })
    }
}

impl simplecss::Element for ElementRef<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.move_to(self.nodes[self.index].parent_index)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.move_to(self.nodes[self.index].previous_index)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.nodes[self.index].name.eq_ignore_ascii_case(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        let attributes = &self.nodes[self.index].attributes;
        attributes.iter().any(|(key, value)| key.eq_ignore_ascii_case(name) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.nodes[self.index].previous_index.is_none()
    }
}
