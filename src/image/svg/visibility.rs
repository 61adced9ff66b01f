//! Finds the nodes that contribute to the rendered image, directly or through a reference.

use percent_encoding::percent_decode_str;
use resvg::usvg::roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::css::find_fragment_urls;
use super::names::{
    ANIMATION_ELEMENTS, GRAPHICS_ELEMENTS, HTML_BLOCK_ELEMENTS, OTHER_HTML_ELEMENTS, OTHER_SVG_ELEMENTS,
    RESOURCE_ELEMENTS,
};
use super::stylesheet::{StyleSource, Stylesheet};
use super::xml::{MATHML_NAMESPACE, SVG_NAMESPACE, XHTML_NAMESPACE, get_href, get_namespace};

/// Returns a flag per node id: whether the sanitised file retains the node. A hidden element is retained only as the
/// ancestor of a referenced element. With `retains_fragments`, every definition that has an `id` counts as
/// referenced.
pub(super) fn find_rendered_nodes(
    document: &Document,
    styles: &StyleSource,
    retains_fragments: bool,
) -> Vec<bool> {
    let node_count = document.descendants().count();
    let mut marker = ReachabilityMarker {
        stylesheet: Stylesheet::new(styles, |name| {
            matches!(name, "display" | "visibility" | "opacity" | "animation" | "animation-name")
        }),
        is_retained: vec![false; node_count],
        is_visited: vec![false; node_count],
        references: find_fragment_urls(&styles.text).map(|id| (id, SvgReferenceKind::Resource)).collect(),
    };
    let mut elements_by_id = FxHashMap::default();
    for element in document.descendants().filter(Node::is_element) {
        if element.tag_name().name() == "style" && is_allowed(element) {
            marker.retain_with_ancestors(element);
        }
        if let Some(id) = element.attribute("id") {
            elements_by_id.entry(id).or_insert(element);
            if retains_fragments && is_definition(element) {
                marker.references.push((id, SvgReferenceKind::Resource));
            }
        }
    }
    marker.retain_with_ancestors(document.root_element());
    marker.visit_element(document.root_element(), VisibilityState::INITIAL);
    while let Some((id, reference)) = marker.references.pop() {
        let Some(&target) = elements_by_id.get(&*percent_decode_str(id).decode_utf8_lossy()) else {
            continue;
        };
        // `textPath` and `mpath` use the geometry of a path even if it is hidden.
        if reference == SvgReferenceKind::Resource && is_allowed(target) {
            marker.retain_with_ancestors(target);
        }
        marker.visit_element(target, VisibilityState::INITIAL);
    }
    marker.is_retained
}

/// Whether `element` is in the allowlists.
pub(super) fn is_allowed(element: Node) -> bool {
    let name = element.tag_name().name();
    match get_namespace(element) {
        SVG_NAMESPACE if ANIMATION_ELEMENTS.contains(name) => {
            // An animation can assign a `javascript:` URL or an event handler.
            let attribute = element.attribute("attributeName").unwrap_or_default().trim();
            !attribute.ends_with("href") && !attribute.starts_with("on")
        }
        SVG_NAMESPACE => {
            [&GRAPHICS_ELEMENTS, &RESOURCE_ELEMENTS, &OTHER_SVG_ELEMENTS].iter().any(|set| set.contains(name))
        }
        XHTML_NAMESPACE => HTML_BLOCK_ELEMENTS.contains(name) || OTHER_HTML_ELEMENTS.contains(name),
        MATHML_NAMESPACE => !name.starts_with("annotation"),
        _ => false,
    }
}

fn is_definition(element: Node) -> bool {
    RESOURCE_ELEMENTS.contains(element.tag_name().name())
        || element.parent().is_some_and(|parent| parent.tag_name().name() == "defs")
}

#[derive(PartialEq)]
enum SvgReferenceKind {
    /// By `use`, which renders a copy of the target.
    Instance,
    Resource,
}

/// The visibility state that an element inherits from its parent.
#[derive(Clone, Copy)]
struct VisibilityState {
    is_visible: bool,
    /// Opacity has no effect on the geometry of a clip path.
    is_in_clip_path: bool,
    /// Whether character data is rendered.
    is_in_text: bool,
}

impl VisibilityState {
    const INITIAL: Self = Self { is_visible: true, is_in_clip_path: false, is_in_text: false };
}

struct ReachabilityMarker<'a> {
    stylesheet: Stylesheet<'a>,
    is_retained: Vec<bool>,
    /// Whether a node has been visited in a visible state, after which another visit adds nothing.
    is_visited: Vec<bool>,
    /// The ids that retained elements reference and that have not been visited yet.
    references: Vec<(&'a str, SvgReferenceKind)>,
}

impl<'a> ReachabilityMarker<'a> {
    fn visit_element(&mut self, element: Node<'a, '_>, inherited_state: VisibilityState) {
        let index = element.id().get_usize();
        if self.is_visited[index] || !is_allowed(element) {
            return;
        }
        self.is_visited[index] = inherited_state.is_visible;
        let Some(state) = self.compute_state(element, inherited_state) else { return };
        let name = element.tag_name().name();
        if state.is_visible || !(GRAPHICS_ELEMENTS.contains(name) || matches!(name, "g" | "a" | "img")) {
            self.retain_with_ancestors(element);
        }
        for child in element.children() {
            if child.is_text() {
                self.is_retained[child.id().get_usize()] |= state.is_in_text && state.is_visible;
            } else if child.is_element() && !is_definition(child) {
                self.visit_element(child, state);
            }
        }
    }

    /// Returns `None` if `element` and all its descendants are hidden.
    fn compute_state(
        &self,
        element: Node<'a, '_>,
        inherited_state: VisibilityState,
    ) -> Option<VisibilityState> {
        let name = element.tag_name().name();
        let mut state = VisibilityState {
            is_in_clip_path: inherited_state.is_in_clip_path || name == "clipPath",
            is_in_text: inherited_state.is_in_text || matches!(name, "text" | "foreignObject"),
            ..inherited_state
        };
        let declarations = self.stylesheet.get_declarations(element);
        let get_value = |property: &str| {
            declarations
                .iter()
                .rfind(|declaration| declaration.name == property)
                .map(|declaration| declaration.value)
        };
        let is_hidden_by = |property: &str| {
            get_value(property).is_some_and(|value| is_hiding_value(property, value))
                && get_value("animation").or(get_value("animation-name")).is_none_or(|value| value == "none")
                && !self.can_be_revealed(element, property)
        };
        let has_hidden_attribute = get_namespace(element) == XHTML_NAMESPACE
            && element.has_attribute("hidden")
            && get_value("display").is_none();
        // These properties do not apply to a resource itself.
        if !RESOURCE_ELEMENTS.contains(name)
            && name != "defs"
            && (has_hidden_attribute
                || is_hidden_by("display")
                || (is_hidden_by("opacity") && !state.is_in_clip_path))
        {
            return None;
        }
        if get_value("visibility").is_some_and(|value| value != "inherit") {
            state.is_visible = !is_hidden_by("visibility");
        }
        Some(state)
    }

    /// Whether an animation, a media query or a state such as `:target` overrides the hiding value of `property`.
    fn can_be_revealed(&self, element: Node, property: &str) -> bool {
        element.children().any(|child| child.attribute("attributeName") == Some(property))
            || (self.stylesheet.get_conditional_declarations(element).iter()).any(|declaration| {
                declaration.name == property && !is_hiding_value(property, declaration.value)
            })
    }

    fn retain_with_ancestors(&mut self, element: Node<'a, '_>) {
        for node in element.ancestors() {
            if std::mem::replace(&mut self.is_retained[node.id().get_usize()], true) {
                break;
            }
            let urls = node.attributes().flat_map(|attribute| find_fragment_urls(attribute.value()));
            self.references.extend(urls.map(|id| (id, SvgReferenceKind::Resource)));
            if let Some(id) = get_href(node).and_then(|href| href.strip_prefix('#')) {
                match node.tag_name().name() {
                    "use" => self.references.push((id, SvgReferenceKind::Instance)),
                    name if name == "a" || ANIMATION_ELEMENTS.contains(name) => {}
                    _ => self.references.push((id, SvgReferenceKind::Resource)),
                }
            }
        }
    }
}

fn is_hiding_value(property: &str, value: &str) -> bool {
    match property {
        "display" => value.eq_ignore_ascii_case("none"),
        "visibility" => value.eq_ignore_ascii_case("hidden") || value.eq_ignore_ascii_case("collapse"),
        _ => value.trim_end_matches('%').parse::<f32>().is_ok_and(|opacity| opacity <= 0.0),
    }
}
