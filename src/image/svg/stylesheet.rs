//! The cascade: which declarations apply to an element.

use std::cell::OnceCell;

use resvg::usvg::roxmltree::{Document, Node};
use rustc_hash::FxHashMap;
use simplecss::{AttributeOperator, PseudoClass, Selector};

use super::css::{Declaration, find_delimiter, parse_declarations, split_first, split_list, strip_comments};
use super::names::PRESENTATION_ATTRIBUTES;
use super::xml::{MAX_DEPTH, SVG_NAMESPACE, collect_text, get_namespace};

/// simplecss supports few pseudo-classes, so each is rewritten as an attribute selector with this prefix and
/// an index into [`StyleSource::pseudo_classes`]. Both kinds of selector have the same specificity.
const PSEUDO_ATTRIBUTE: &str = "pseudo-class-";

/// The rules of a document's `style` elements. [`Stylesheet`] borrows from it.
#[derive(Default)]
pub(super) struct StyleSource {
    /// The text of every `style` element, without comments.
    pub(super) text: String,
    rules: Vec<RuleSource>,
    /// Each name and argument. An argument that is a selector list has been rewritten too.
    pseudo_classes: Vec<(String, String)>,
}

struct RuleSource {
    selector: String,
    block: String,
    /// Whether it applies to a static image in the light colour scheme.
    is_active: bool,
}

impl StyleSource {
    pub(super) fn new(document: &Document) -> Self {
        let mut source = Self::default();
        for element in document.descendants().filter(|node| node.tag_name().name() == "style") {
            let text = collect_text(element);
            let text = strip_comments(&text);
            source.add_rules(&text, element.attribute("media").is_none_or(matches_media), 0);
            source.text.push_str(&text);
        }
        source
    }

    fn add_rules(&mut self, mut text: &str, is_active: bool, depth: usize) {
        while let Some(index) = find_delimiter(text, b"{;") {
            let (prelude, has_block) = (text[..index].trim(), text.as_bytes()[index] == b'{');
            text = &text[index + 1..];
            if !has_block {
                continue;
            }
            let (block, rest) = split_first(text, b'}');
            text = rest.unwrap_or_default();
            let is_active = match prelude.strip_prefix('@') {
                None => {
                    for selector in split_list(prelude, b',') {
                        let selector = self.rewrite_pseudo_classes(selector, 0);
                        self.rules.push(RuleSource { selector, block: block.into(), is_active });
                    }
                    continue;
                }
                Some(_) if depth == MAX_DEPTH => continue,
                Some(rule) if let Some(query) = rule.strip_prefix("media") => {
                    is_active && matches_media(query)
                }
                Some(rule) if let Some(condition) = rule.strip_prefix("supports") => {
                    is_active && !condition.trim_start().starts_with("not")
                }
                Some(rule) if rule.starts_with("layer") => is_active,
                Some(_) => continue,
            };
            self.add_rules(block, is_active, depth + 1);
        }
    }

    fn rewrite_pseudo_classes(&mut self, mut selector: &str, depth: usize) -> String {
        let mut output = String::new();
        while let Some(colon_offset) = find_delimiter(selector, b":").filter(|_| depth < MAX_DEPTH) {
            output.push_str(&selector[..colon_offset]);
            let rest = &selector[colon_offset + 1..];
            let name_length = rest.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(rest.len());
            let (name, rest) = rest.split_at(name_length);
            let (argument, rest) = match rest.strip_prefix('(') {
                Some(call) => {
                    find_delimiter(call, b")").map_or((call, ""), |end| (&call[..end], &call[end + 1..]))
                }
                None => ("", rest),
            };
            let arguments: Vec<_> =
                split_list(argument, b',').map(|item| self.rewrite_pseudo_classes(item, depth + 1)).collect();
            output.push_str(&format!("[{PSEUDO_ATTRIBUTE}{}]", self.pseudo_classes.len()));
            self.pseudo_classes.push((name.to_ascii_lowercase(), arguments.join(",")));
            selector = rest;
        }
        output + selector
    }

    /// Whether removing an element could change which selectors its siblings match.
    pub(super) fn depends_on_siblings(&self) -> bool {
        self.rules.iter().any(|rule| rule.selector.contains(['+', '~']))
            || self
                .pseudo_classes
                .iter()
                .any(|(name, _)| name.ends_with("-child") || name.ends_with("-of-type"))
    }
}

fn matches_media(queries: &str) -> bool {
    queries.split(',').any(|query| {
        query.split(" and ").all(|condition| {
            let condition = condition.replace(' ', "");
            matches!(&*condition, "" | "all" | "screen" | "onlyscreen" | "(prefers-color-scheme:light)")
        })
    })
}

struct Rule<'a> {
    selector: Selector<'a>,
    declarations: Vec<Declaration<'a>>,
    is_active: bool,
}

/// Parsed rules, in ascending order of precedence.
pub(super) struct Stylesheet<'a> {
    source: &'a StyleSource,
    rules: Vec<Rule<'a>>,
    is_relevant: fn(&str) -> bool,
    /// Per node id: its 1-based index from the first and from the last sibling, among all and among its type.
    sibling_indexes: OnceCell<Vec<[[i64; 2]; 2]>>,
    /// Whether a rule with relevant declarations has a selector that simplecss cannot parse.
    pub(super) has_unsupported_selector: bool,
}

impl<'a> Stylesheet<'a> {
    /// Keeps only the properties whose names satisfy `is_relevant`.
    pub(super) fn new(source: &'a StyleSource, is_relevant: fn(&str) -> bool) -> Self {
        let mut rules = Vec::new();
        let mut has_unsupported_selector = false;
        for rule in &source.rules {
            let declarations: Vec<_> =
                parse_declarations(&rule.block).filter(|declaration| is_relevant(declaration.name)).collect();
            match Selector::parse(&rule.selector) {
                _ if declarations.is_empty() => {}
                Some(selector) => rules.push(Rule { selector, declarations, is_active: rule.is_active }),
                None => has_unsupported_selector |= rule.is_active,
            }
        }
        rules.sort_by_cached_key(|rule| rule.selector.specificity());
        Self { source, rules, is_relevant, sibling_indexes: OnceCell::new(), has_unsupported_selector }
    }

    /// The declarations for `element`, including presentation attributes, in ascending order of precedence.
    pub(super) fn get_declarations(&self, element: Node<'a, '_>) -> Vec<Declaration<'a>> {
        let is_svg = get_namespace(element) == SVG_NAMESPACE;
        let mut declarations: Vec<_> = element
            .attributes()
            .filter(|attribute| {
                is_svg
                    && (self.is_relevant)(attribute.name())
                    && PRESENTATION_ATTRIBUTES.contains(attribute.name())
            })
            .map(|attribute| Declaration {
                name: attribute.name(),
                value: attribute.value().trim(),
                is_important: false,
            })
            .collect();
        let subject = SelectorSubject { element, stylesheet: self, is_interactive: false };
        for rule in self.rules.iter().filter(|rule| rule.is_active && rule.selector.matches(&subject)) {
            declarations.extend(&rule.declarations);
        }
        let inline_declarations = parse_declarations(element.attribute("style").unwrap_or_default());
        declarations.extend(inline_declarations.filter(|declaration| (self.is_relevant)(declaration.name)));
        declarations.sort_by_key(|declaration| declaration.is_important);
        declarations
    }

    /// The declarations that apply to `element` only in other media, or while the user interacts with it.
    pub(super) fn get_conditional_declarations(&self, element: Node) -> Vec<Declaration<'a>> {
        let matches_rule = |rule: &Rule, is_interactive| {
            rule.selector.matches(&SelectorSubject { element, stylesheet: self, is_interactive })
        };
        let rules = self
            .rules
            .iter()
            .filter(|rule| matches_rule(rule, true) && !(rule.is_active && matches_rule(rule, false)));
        rules.flat_map(|rule| rule.declarations.iter().copied()).collect()
    }
}

/// An element that selectors are matched against.
#[derive(Clone, Copy)]
struct SelectorSubject<'a, 'input> {
    element: Node<'a, 'input>,
    stylesheet: &'a Stylesheet<'a>,
    /// The result of every state pseudo-class, such as `:hover` and `:target`.
    is_interactive: bool,
}

impl SelectorSubject<'_, '_> {
    fn matches_pseudo_class(&self, name: &str, argument: &str) -> bool {
        let matches_argument =
            || split_list(argument, b',').filter_map(Selector::parse).any(|selector| selector.matches(self));
        let (position, scope) = match name {
            "root" => return self.element.parent_element().is_none(),
            "not" => return !matches_argument(),
            "is" | "where" => return matches_argument(),
            _ if let Some(position) = name.strip_suffix("-child") => (position, 0),
            _ if let Some(position) = name.strip_suffix("-of-type") => (position, 1),
            _ => return self.is_interactive,
        };
        let indexes = self.stylesheet.sibling_indexes.get_or_init(|| index_siblings(self.element.document()));
        let [from_first, from_last] = indexes[self.element.id().get_usize()][scope];
        match position {
            "first" => from_first == 1,
            "last" => from_last == 1,
            "only" => from_first == 1 && from_last == 1,
            "nth" => matches_nth(argument, from_first) == Some(true),
            "nth-last" => matches_nth(argument, from_last) == Some(true),
            _ => false,
        }
    }
}

impl simplecss::Element for SelectorSubject<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.element.parent_element().map(|element| Self { element, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.element.prev_sibling_element().map(|element| Self { element, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.element.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        let index = name.strip_prefix(PSEUDO_ATTRIBUTE).and_then(|index| index.parse::<usize>().ok());
        match index.and_then(|index| self.stylesheet.source.pseudo_classes.get(index)) {
            Some((name, argument)) => self.matches_pseudo_class(name, argument),
            None => self.element.attribute(name).is_some_and(|value| operator.matches(value)),
        }
    }

    fn pseudo_class_matches(&self, _: PseudoClass) -> bool {
        false
    }
}

fn index_siblings(document: &Document) -> Vec<[[i64; 2]; 2]> {
    let mut indexes = vec![[[0; 2]; 2]; document.descendants().count()];
    for parent in document.descendants() {
        let mut children: Vec<_> = parent.children().filter(Node::is_element).collect();
        for direction in [0, 1] {
            let mut type_counts = FxHashMap::default();
            for (index, child) in (1..).zip(&children) {
                let type_count = type_counts.entry(child.tag_name().name()).or_insert(0);
                *type_count += 1;
                let [sibling_index, type_index] = &mut indexes[child.id().get_usize()];
                (sibling_index[direction], type_index[direction]) = (index, *type_count);
            }
            children.reverse();
        }
    }
    indexes
}

/// Whether the 1-based `index` satisfies `formula`, in CSS's `An+B` notation.
fn matches_nth(formula: &str, index: i64) -> Option<bool> {
    let formula = formula.replace(' ', "").replace("odd", "2n+1").replace("even", "2n");
    let (step, offset) = formula.split_once('n').unwrap_or(("0", &formula));
    let step: i32 =
        if matches!(step, "" | "+" | "-") { format!("{step}1").parse() } else { step.parse() }.ok()?;
    let offset: i32 = if offset.is_empty() { 0 } else { offset.parse().ok()? };
    let (step, distance) = (i64::from(step), index - i64::from(offset));
    Some(if step == 0 { distance == 0 } else { distance % step == 0 && distance / step >= 0 })
}
